//! A camera that follows a character.

mod arm;
mod demands;
mod follow;
mod scenery;
mod stature;
mod veil;

pub use demands::release_characters;

use super::{
    checked::Checked,
    cursor,
    movement::{character_at, find_capsule},
};
use crate::{
    engine::{self, find, FaultKind, Named, Reported, Reporter, Saved},
    geometry::Vec3,
    scripts::scene_link::SceneLink,
    PlayerInput,
};
use demands::Demands;
use fyrox::{
    core::{
        algebra::Vector2, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    event::{DeviceEvent, Event, MouseButton, MouseScrollDelta, WindowEvent},
    graph::SceneGraph,
    keyboard::KeyCode,
    plugin::error::GameResult,
    scene::{camera::Camera, graph::Graph, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use smart_default::SmartDefault;
use stature::Stature;
use std::mem::take;
use veil::Veil;

/// Pixels of a touchpad's scrolling that count as a notch of a wheel.
const NOTCH: f32 = 50.0;

/// Orbits a character with the mouse and stays out of walls. Attach it to a camera.
///
/// Esc frees the cursor and a click takes it again.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "d05c7e29-3b84-41a6-9f72-6e1b8c4a5d30")]
#[visit(optional)]
pub struct FollowCamera {
    /// How far from the character the camera is when nothing is in the way, in metres (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(4.0.into())]
    pub distance: InheritableVariable<f32>,
    /// How fast the mouse turns the view, in degrees per pixel (0 to 5).
    #[reflect(min_value = 0.0, max_value = 5.0, step = 0.01)]
    #[default(0.15.into())]
    pub sensitivity: InheritableVariable<f32>,
    /// Moving the mouse forward looks down.
    pub invert_y: InheritableVariable<bool>,
    /// The point looked at, as a share of the capsule's height (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[default(0.85.into())]
    pub focus_height: InheritableVariable<f32>,
    /// How far the camera keeps from walls, in metres (0.01 to 2). Keep it above the near plane.
    #[reflect(min_value = 0.01, max_value = 2.0, step = 0.01)]
    #[default(0.15.into())]
    pub wall_clearance: InheritableVariable<f32>,
    /// Hides the cursor and keeps it in the window. Off leaves the cursor and the mouse to your code.
    #[default(true.into())]
    pub capture_cursor: InheritableVariable<bool>,
    /// The character's body. Unassigned: the character above this node, or else the first with
    /// a PlayerInput.
    pub target: InheritableVariable<Handle<Node>>,
    /// How far to the character's right the camera is, in metres (-10 to 10).
    #[reflect(min_value = -10.0, max_value = 10.0, step = 0.05)]
    #[default(0.0.into())]
    pub shoulder_offset: InheritableVariable<f32>,
    /// The mouse wheel moves the camera in and out.
    pub wheel_zooms: InheritableVariable<bool>,
    /// The nearest that zooming takes it, in metres (0.1 to 100).
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.1)]
    #[default(1.2.into())]
    pub min_distance: InheritableVariable<f32>,
    /// The furthest that zooming takes it, in metres (0.1 to 100).
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.1)]
    #[default(10.0.into())]
    pub max_distance: InheritableVariable<f32>,
    /// The distance while aiming, in metres (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(1.8.into())]
    pub aim_distance: InheritableVariable<f32>,
    /// The shoulder offset while aiming, in metres (-10 to 10).
    #[reflect(min_value = -10.0, max_value = 10.0, step = 0.05)]
    #[default(0.55.into())]
    pub aim_shoulder_offset: InheritableVariable<f32>,
    /// Looks from the character's eyes, and makes it face the way of the view.
    pub first_person: InheritableVariable<bool>,
    /// Hides the model from this camera in first person, and when a wall presses the camera against it.
    #[default(true.into())]
    pub hide_model: InheritableVariable<bool>,

    #[reflect(hidden)]
    veil: Veil,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// What lasts from tick to tick, and through a save or a copy.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Live {
    /// The level direction of the view, and its tilt in degrees, downwards.
    heading: Option<Vec3>,
    pitch: f32,
    /// Degrees to the right and downwards that are yet to be turned.
    turn: Vector2<f32>,
    /// The view's own up, which follows the character's.
    up: Option<Vec3>,
    /// The smoothed point looked at, in world space, and the distance from it.
    focus: Option<Vec3>,
    distance: Option<f32>,
    /// Metres by which that point is over the one that it follows.
    trail: f32,
    stature: Stature,
    /// Metres to the right and back at which the camera would be with nothing in its way.
    framing: Option<Vector2<f32>>,
    /// The share of `distance` that it is zoomed to, and the notches that are yet to be zoomed by.
    zoom: Option<f32>,
    notches: f32,
    is_aiming: bool,
    /// Whether the character was told which way to face.
    sets_facing: bool,

    /// The character that was followed last.
    #[visit(skip)]
    target: Handle<Node>,
    #[visit(skip)]
    has_just_started: bool,
    /// Whether the player has freed the cursor, by Esc or by leaving the window.
    #[visit(skip)]
    is_cursor_freed: bool,
    /// While the tuning panel has the cursor: whether the right button is down.
    #[visit(skip)]
    lent: Option<bool>,
    #[visit(skip)]
    holds_cursor: bool,
    #[visit(skip)]
    reported: Reported<FollowCamera>,
}

impl FollowCamera {
    /// Turns the view by these degrees to the right and downwards, for a drag or a cutscene.
    pub fn orbit(&mut self, right: f32, down: f32) {
        let turn = self.live.turn + Vector2::new(right, down);
        if turn.x.is_finite() && turn.y.is_finite() {
            self.live.turn = turn;
        }
    }

    /// Moves the camera in by this many notches of a mouse wheel, or out if it is negative.
    pub fn zoom(&mut self, notches: f32) {
        if (self.live.notches + notches).is_finite() {
            self.live.notches += notches;
        }
    }

    /// While on, the camera is close over the shoulder, and the character faces the way of the view
    /// and strafes.
    pub fn set_aiming(&mut self, is_aiming: bool) {
        self.live.is_aiming = is_aiming;
    }

    /// True while aiming is asked for, by code or by a [`PlayerInput`].
    pub fn is_aiming(&self) -> bool {
        self.live.is_aiming
    }

    /// While it is lent, the view turns only with the right button held.
    pub(crate) fn lend_cursor(&mut self, is_lent: bool) {
        self.live.lent = is_lent.then(|| self.live.lent.unwrap_or(false));
    }

    fn update_cursor(&mut self, ctx: &ScriptContext) {
        let (graph, live) = (&ctx.scene.graph, &mut self.live);
        let camera = graph[ctx.handle].cast::<Camera>();
        let is_playing = camera.is_none_or(Camera::is_enabled) && !engine::is_paused(graph);
        let is_wanted = *self.capture_cursor && !live.is_cursor_freed;
        let holds = is_playing && live.lent.unwrap_or(is_wanted);
        if holds {
            cursor::hold(ctx.graphics_context);
        } else if live.holds_cursor {
            cursor::free(ctx.graphics_context);
        }
        live.holds_cursor = holds;
    }
}

impl Live {
    fn has_mouse(&self) -> bool {
        self.holds_cursor && cursor::is_granted()
    }

    /// Notes whether the player wants the cursor.
    fn hear(&mut self, event: &WindowEvent) {
        match (event, &mut self.lent) {
            (WindowEvent::MouseInput { state, button, .. }, Some(is_looking)) => {
                *is_looking = *button == MouseButton::Right && state.is_pressed();
            }
            (WindowEvent::Focused(false), Some(is_looking)) => *is_looking = false,
            (_, Some(_)) => {}
            (WindowEvent::MouseInput { state, .. }, None) if state.is_pressed() => {
                self.is_cursor_freed = false;
            }
            (WindowEvent::KeyboardInput { event, .. }, None) => {
                self.is_cursor_freed |=
                    event.physical_key == KeyCode::Escape && event.state.is_pressed();
            }
            (WindowEvent::Focused(false), None) => self.is_cursor_freed = true,
            _ => {}
        }
    }
}

impl ScriptTrait for FollowCamera {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        // A copy has the original's character and cursor.
        *self.live = Live {
            target: Handle::NONE,
            has_just_started: true,
            is_cursor_freed: false,
            lent: None,
            holds_cursor: false,
            reported: Reported::default(),
            ..take(&mut *self.live)
        };
        self.live
            .report_damage(|live| live.reported.on(&ctx.scene.graph[ctx.handle]));
        self.veil.restart();
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, ctx: &mut ScriptContext) -> GameResult {
        match event {
            Event::DeviceEvent {
                event: DeviceEvent::MouseMotion { delta },
                ..
            } if self.live.has_mouse() => {
                let flip = if *self.invert_y { -1.0 } else { 1.0 };
                let degrees = |pixels: f64| pixels as f32 * *self.sensitivity;
                self.orbit(degrees(delta.0), degrees(delta.1) * flip);
            }
            Event::WindowEvent {
                event: WindowEvent::MouseWheel { delta, .. },
                ..
            } if *self.wheel_zooms && self.live.has_mouse() => self.zoom(match delta {
                MouseScrollDelta::LineDelta(_, lines) => *lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
            }),
            Event::WindowEvent { event, .. } => {
                self.live.hear(event);
                // At once, since a browser gives the cursor only in answer to a click.
                if let WindowEvent::MouseInput { state, .. } = event {
                    if state.is_pressed() {
                        cursor::retry();
                    }
                    self.update_cursor(ctx);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.update_cursor(ctx);
        self.link.update_late(ctx);
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        if self.live.holds_cursor {
            cursor::free(ctx.graphics_context);
        }
        if let Some(scene) = self.link.shared() {
            let (scene, graph) = (scene.lock(), &mut ctx.scene.graph);
            self.impose(
                Demands::default(),
                graph,
                scene.directory.cameras(),
                ctx.node_handle,
            );
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(scene) = self.link.late(message) {
            let (mut live, graph) = (take(&mut self.live), &mut ctx.scene.graph);
            let scene = &mut *scene.lock();
            let demands = self.follow(&mut live, scene, graph, ctx.handle, ctx.dt);
            self.live = live;
            self.impose(
                demands.unwrap_or_default(),
                graph,
                scene.directory.cameras(),
                ctx.handle,
            );
        }
        Ok(())
    }
}

impl Named for FollowCamera {
    const NAME: &'static str = "FollowCamera";
}

impl Checked for FollowCamera {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        let all = graph.pair_iter().map(|(handle, _)| handle);
        if let Some(target) = find_camera_target(graph, node, *self.target, all, reporter) {
            find_capsule(graph, target, Handle::NONE, reporter);
        }
    }
}

/// The body that a FollowCamera on `node` follows. `players` are the nodes that may have a PlayerInput.
fn find_camera_target(
    graph: &Graph,
    node: Handle<Node>,
    target: Handle<Node>,
    mut players: impl Iterator<Item = Handle<Node>>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || target != node && graph[target].is_rigid_body();
    let has_input = |node: &_| {
        graph
            .try_get_node(*node)
            .is_ok_and(|node| node.has_script::<PlayerInput>())
    };
    let player = || character_at(graph, players.find(has_input)?);
    let wanted = "a character's body";
    let found = find::assigned(graph, "target", target, wanted, fits, reporter)
        .or_else(|| character_at(graph, node))
        .or_else(player)
        .filter(|found| *found != node);
    if found.is_none() {
        let message = "there is no character to follow. Put this script on a camera, and that \
                       under the character or assign `target`.";
        reporter.fault_about(FaultKind::NoCharacter, "target", message);
    }
    found
}
