//! Shows a character's capsule and limits, the ground that it can walk on, the level's pieces and
//! its navmesh. It only reads the scene.

pub(crate) mod gauges;
pub(crate) mod navigation;
mod outlines;
mod overlay;
mod slopes;

pub use navigation::NavigationDrawing;
pub use slopes::{Footing, Mark};

use crate::scene::nodes::ancestry;
use fyrox::{
    core::pool::Handle,
    engine::{Engine, GraphicsContext},
    graph::SceneGraph,
    scene::{
        debug::{Line, SceneDrawingContext},
        graph::Graph,
        node::Node,
    },
};
use fyroxed_base::scene::GameScene;
use gauges::Readings;
use overlay::Overlay;
use std::{
    cell::{Ref, RefCell},
    rc::Rc,
};
use surefoot::{FitPreview, GravityZone, SlopeMovement};

/// What is painted over the editor's view.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drawing {
    /// The selected character's capsule, points, ground probe, step, ramp and reach, the selected
    /// gravity zone's arrows, and the marked edges that can be climbed, in world space.
    pub lines: Vec<Line>,
    /// The level's surfaces, while they are being marked.
    pub marks: Vec<Mark>,
    /// The outline of each ladder, water, gravity zone and moving platform, with a platform's travel.
    pub outlines: Vec<Line>,
    /// The selected navmesh, or the selected follower's.
    pub navigation: NavigationDrawing,
}

#[derive(Default)]
pub(crate) struct Preview {
    overlay: Rc<RefCell<Overlay>>,
    is_registered: bool,
    fitter: FitPreview,
    /// Where the level was when it was marked.
    marked: Option<u64>,
    edges: Vec<Line>,
    /// The navmeshes that are drawn.
    navmeshes: Option<Vec<Handle<Node>>>,
}

impl Preview {
    pub fn drawing(&self) -> Ref<'_, Drawing> {
        Ref::map(self.overlay.borrow(), |overlay| &overlay.drawing)
    }

    /// Call after the scene has been edited. The caches are cheap to fill once, but not each frame.
    pub fn forget(&mut self) {
        self.fitter = Default::default();
        self.marked = Default::default();
        self.navmeshes = None;
    }

    /// Draws the pieces of the level under `root`, and these navmeshes.
    pub fn update_level(&mut self, graph: &Graph, root: Handle<Node>, navmeshes: &[Handle<Node>]) {
        let mut overlay = self.overlay.borrow_mut();
        overlay.drawing.outlines = outlines::draw(graph, root);
        if self.navmeshes.as_deref() != Some(navmeshes) {
            self.navmeshes = Some(navmeshes.to_vec());
            overlay.drawing.navigation = NavigationDrawing::of(graph, navmeshes);
            overlay.has_new_navigation = true;
        }
    }

    /// Draws the lines round `gauged`, marks the level for `marked`, and shows the direction of a
    /// gravity zone that is `selected`. Any of them may be no node.
    pub fn update(
        &mut self,
        engine: &mut Engine,
        game: &GameScene,
        gauged: Handle<Node>,
        marked: Handle<Node>,
        selected: Handle<Node>,
    ) -> Readings {
        // There is no renderer yet when a plugin starts.
        if let GraphicsContext::Initialized(graphics) = &mut engine.graphics_context {
            if !std::mem::replace(&mut self.is_registered, true) {
                graphics.renderer.add_render_pass(self.overlay.clone());
            }
        }
        let (graph, mut overlay) = (&engine.scenes[game.scene].graph, self.overlay.borrow_mut());
        overlay.view = (game.scene, game.camera_controller.camera.to_base());

        let mut canvas = SceneDrawingContext::default();
        let readings = gauges::draw(graph, gauged, &mut self.fitter, &mut canvas);
        // A zone's script is on its sensor or on that sensor's body, and either may be selected.
        let children = graph
            .try_get_node(selected)
            .map_or(&[][..], |node| node.children());
        let above = ancestry(graph, selected).take(2).map(|(handle, _)| handle);
        for node in above.chain(children.iter().copied()) {
            if let Some(zone) = graph[node].try_get_script::<GravityZone>() {
                zone.draw(graph, node, &mut canvas);
            }
        }
        let is_finite = |line: &Line| (line.begin + line.end).sum().is_finite();
        canvas.lines.retain(is_finite);
        overlay.drawing.lines = canvas.lines;

        let movement = graph.try_get_node(marked).ok();
        match movement.and_then(|node| node.try_get_script::<SlopeMovement>()) {
            Some(movement) => {
                let placement = Some(slopes::placement(graph, marked));
                if std::mem::replace(&mut self.marked, placement) != placement {
                    overlay.drawing.marks = slopes::marks(graph, marked, movement);
                    overlay.has_new_marks = true;
                    self.edges = slopes::edges(graph, marked);
                }
                overlay.drawing.lines.extend_from_slice(&self.edges);
            }
            None => (overlay.drawing.marks, self.marked) = Default::default(),
        }
        readings
    }
}
