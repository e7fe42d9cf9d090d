//! Works the editor as a person does: finds a widget by what it says, and clicks where it is.

use super::{
    remote::{until, Remote},
    Vec3,
};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    gui::{menu::MenuItem, text::Text, UiNode, UserInterface},
};
use fyroxed_base::Editor;

pub type Point = Vector2<f32>;

/// A mouse.
pub trait Hand {
    fn move_to(&self, editor: &Remote, point: Point);
    fn set_button(&self, editor: &Remote, is_down: bool);
    /// Returns once the editor has seen what came before.
    fn settle(&self, editor: &Remote);
}

pub struct User<H> {
    pub editor: Remote,
    pub hand: H,
    /// A drag counts as one.
    pub clicks: usize,
}

fn says(node: &UiNode) -> Option<String> {
    node.cast::<Text>().map(Text::text)
}

/// Every text that is shown, scrolled into view or not.
pub fn texts(editor: &mut Editor) -> Vec<String> {
    let ui = editor.engine.user_interfaces.first();
    let nodes = ui.traverse_iter(ui.root()).map(|(_, node)| node);
    nodes
        .filter(|node| node.is_globally_visible())
        .filter_map(says)
        .collect()
}

/// The middle of a widget that nothing covers and that is switched on.
fn clickable(ui: &UserInterface, handle: Handle<UiNode>) -> Option<Point> {
    let lineage =
        |from| std::iter::successors(Some(from), |h| Some(ui.try_get_node(*h).ok()?.parent()));
    let bounds = ui[handle].screen_bounds();
    // The very middle of a rounded border is on the edge of all its triangles, and in none.
    let middle = (bounds.center() + Point::new(3.0, 1.0)).map(f32::round);

    let hit = ui.hit_test(middle);
    // A text lets clicks through to what it is written on.
    let is_hit = hit.is_some()
        && ui[handle].clip_bounds().contains(middle)
        && (lineage(hit).any(|h| h == handle) || lineage(handle).any(|h| h == hit));
    let is_enabled = lineage(handle).all(|h| ui.try_get_node(h).map_or(true, |n| n.enabled()));
    (ui[handle].is_globally_visible() && is_hit && is_enabled).then_some(middle)
}

/// By its text, its name or its tooltip. Of several, the last drawn, which is on top.
fn find(editor: &mut Editor, label: &str) -> Option<Point> {
    let ui = editor.engine.user_interfaces.first();
    let reads = |node: &UiNode| says(node).is_some_and(|text| text == label);
    let has_tip = |node: &UiNode| {
        let tip = node
            .tooltip()
            .filter(|tip| ui.is_valid_handle(tip.handle()));
        tip.is_some_and(|tip| ui.traverse_iter(tip.handle()).any(|(_, node)| reads(node)))
    };
    let nodes = ui.traverse_iter(ui.root());
    let matches: Vec<_> = nodes
        .filter(|(_, n)| reads(n) || n.name() == label || has_tip(n))
        .collect();
    // An open menu comes first. A label stands beside the widget that is named after it.
    let is_in_menu = |handle| {
        ui.find_up(handle, &mut |n| n.cast::<MenuItem>().is_some())
            .is_some()
    };
    let rank = |handle, node: &UiNode| (is_in_menu(handle), node.name() == label);
    let best = matches
        .iter()
        .filter_map(|(h, n)| Some((rank(*h, n), clickable(ui, *h)?)));
    best.max_by_key(|(rank, _)| *rank).map(|(_, point)| point)
}

impl<H: Hand> User<H> {
    /// Waits until the widget is there and has stopped moving.
    #[track_caller]
    pub fn locate(&self, label: &str) -> Point {
        let mut last = None;
        until(&format!("\"{label}\" to be shown"), || {
            let label = label.to_owned();
            let now = self.editor.ask(move |editor| find(editor, &label));
            now.filter(|_| std::mem::replace(&mut last, now) == now)
        })
    }

    /// Waits for a text that holds `part`, and returns all of it.
    #[track_caller]
    pub fn read(&self, part: &str) -> String {
        until(&format!("a text with \"{part}\""), || {
            self.editor
                .ask(texts)
                .into_iter()
                .find(|text| text.contains(part))
        })
    }

    pub fn point_at(&self, point: Point) {
        let point = point.map(f32::round);
        self.hand.move_to(&self.editor, point);
        self.editor
            .wait_for("the pointer to arrive", move |editor| {
                editor.engine.user_interfaces.first().cursor_position() == point
            });
    }

    pub fn click_at(&mut self, point: Point) {
        self.point_at(point);
        self.hand.set_button(&self.editor, true);
        self.hand.set_button(&self.editor, false);
        self.hand.settle(&self.editor);
        self.clicks += 1;
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.locate(label));
    }

    /// In a tree of files, which shows a name with the slash before it, except on Windows.
    #[track_caller]
    pub fn click_file(&mut self, name: &str) {
        self.click(&format!("{}{name}", if cfg!(windows) { "" } else { "/" }));
    }

    pub fn look(&self, from: Vec3, to: Vec3) {
        self.editor.ask(move |editor| super::look(editor, from, to));
        // One frame turns the camera, and the next works out its view.
        (0..2).for_each(|_| self.editor.ask(|_| ()));
    }

    /// Where a point of the world is on the screen. With none, the middle of the scene's view.
    pub fn on_screen(&self, point: Option<Vec3>) -> Point {
        self.editor.ask(move |editor| {
            let view = editor
                .scene_viewer
                .frame_bounds(editor.engine.user_interfaces.first());
            let camera = super::game_scene(editor).unwrap().camera_controller.camera;
            point.map_or(view.center(), |point| {
                view.position
                    + super::graph(editor)[camera]
                        .project(point, view.size)
                        .unwrap()
            })
        })
    }

    /// Carries a file from the asset browser to a point of the scene's view, and holds it there.
    fn carry_to_scene(&mut self, file: &str, place: Option<Vec3>) {
        let (from, to) = (self.locate(file), self.on_screen(place));
        self.point_at(from);
        self.hand.set_button(&self.editor, true);
        for point in [from - Point::y() * 20.0, to - Point::x() * 4.0, to] {
            self.point_at(point);
        }
        self.clicks += 1;
    }

    pub fn drag_into_scene(&mut self, file: &str) {
        self.drag_to(file, None);
    }

    pub fn drag_to(&mut self, file: &str, place: Option<Vec3>) {
        self.carry_to_scene(file, place);
        self.editor
            .wait_for("the model to follow the pointer", |editor| {
                super::game_scene(editor).is_some_and(|scene| scene.preview_instance.is_some())
            });
        self.hand.set_button(&self.editor, false);
        self.editor.wait_for("the model to be selected", |editor| {
            let selection = &editor.scenes.current_scene_entry_ref().selection;
            let is_carried = super::game_scene(editor)
                .unwrap()
                .preview_instance
                .is_some();
            selection.as_graph().is_some() && !is_carried
        });
    }

    /// The same for a file that the engine may fail to load.
    pub fn try_dragging(&mut self, file: &str) {
        self.carry_to_scene(file, None);
        self.hand.set_button(&self.editor, false);
        self.hand.settle(&self.editor);
    }
}
