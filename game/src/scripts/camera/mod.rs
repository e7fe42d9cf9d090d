//! A camera that follows a character.

mod capture;
mod commands;
mod effects;
mod follow;
mod lock;

use super::{
    movement::{character_at, find_capsule},
    shared::{checked::Checked, cursor, keeper::CameraCleanup},
};
use crate::{
    engine::{self, find, nodes, rig::Tracker, FaultKind, Named, Reported, Reporter, Saved},
    present::camera::{CameraRig, ModelHider},
    scripts::shared::scene_link::SceneLink,
    PlayerInput,
};
use capture::CursorCapture;
use effects::Effects;
use fyrox::{
    core::{
        algebra::UnitQuaternion, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    event::{DeviceEvent, Event, MouseScrollDelta, WindowEvent},
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{camera::Camera, graph::Graph, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use smart_default::SmartDefault;
use std::mem::take;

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
    /// Its shadow stays.
    #[default(true.into())]
    pub hide_model: InheritableVariable<bool>,
    /// In first person, hides only the head, so that the player sees the body.
    #[default(true.into())]
    pub show_body: InheritableVariable<bool>,
    /// How long the camera takes to catch up with the character, in seconds (0 to 2). 0 is off.
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    #[default(0.0.into())]
    pub lag: InheritableVariable<f32>,
    /// How fast the view swings round behind a moving character, in degrees per second (0 to 720).
    /// 0 is off.
    #[reflect(min_value = 0.0, max_value = 720.0, step = 5.0)]
    #[default(0.0.into())]
    pub recentre_speed: InheritableVariable<f32>,
    /// How long recentring waits after the view has been turned, in seconds (0 to 60).
    #[reflect(min_value = 0.0, max_value = 60.0, step = 0.1)]
    #[default(1.0.into())]
    pub recentre_delay: InheritableVariable<f32>,
    /// The node that the view is locked on and the character faces. It is unassigned again when that
    /// node is removed or disabled.
    pub lock_target: InheritableVariable<Handle<Node>>,

    #[reflect(hidden)]
    #[visit(rename = "Veil")]
    hider: ModelHider,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    #[default(CameraCleanup(effects::release_characters))]
    cleanup: CameraCleanup,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// The running state. Only the rig lasts through a save or a copy.
#[derive(Clone, Debug, Default)]
struct Live {
    rig: CameraRig,
    capture: CursorCapture,
    /// The character that was followed last.
    target: Handle<Node>,
    /// Its model, which is read only in first person and after a fall.
    model: Tracker,
    has_just_started: bool,
    /// The messages about bad arguments that the next update is to report.
    complaints: Vec<&'static str>,
    reported: Reported<FollowCamera>,
}

impl Visit for Live {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.rig.visit(name, visitor)
    }
}

impl FollowCamera {
    /// While the cursor is lent, the view turns only with the right button held.
    pub(crate) fn lend_cursor(&mut self, is_lent: bool) {
        self.live.capture.lend(is_lent);
    }

    fn update_cursor(&mut self, ctx: &ScriptContext) {
        let graph = &ctx.scene.graph;
        let camera = graph[ctx.handle].cast::<Camera>();
        let is_playing = camera.is_none_or(Camera::is_enabled) && !engine::is_paused(graph);
        let captures = *self.capture_cursor;
        self.live
            .capture
            .update(ctx.graphics_context, is_playing, captures);
    }
}

impl ScriptTrait for FollowCamera {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        // A copy has come with its original's character and cursor.
        *self.live = Live {
            rig: take(&mut self.live.rig),
            complaints: take(&mut self.live.complaints),
            has_just_started: true,
            ..Live::default()
        };
        self.live
            .report_damage(|live| live.reported.on(&ctx.scene.graph[ctx.handle]));
        self.hider.restart();
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, ctx: &mut ScriptContext) -> GameResult {
        match event {
            Event::DeviceEvent {
                event: DeviceEvent::MouseMotion { delta },
                ..
            } if self.live.capture.has_mouse() => {
                let flip = if *self.invert_y { -1.0 } else { 1.0 };
                let per_pixel = *self.sensitivity * cursor::motion_share();
                let [right, down] = [delta.0, delta.1].map(|pixels| pixels as f32 * per_pixel);
                // A bad sensitivity has a message of its own.
                self.live.rig.orbit(right, down * flip);
            }
            Event::WindowEvent {
                event: WindowEvent::MouseWheel { delta, .. },
                ..
            } if *self.wheel_zooms && self.live.capture.has_mouse() => self.zoom(match delta {
                MouseScrollDelta::LineDelta(_, lines) => *lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
            }),
            Event::WindowEvent { event, .. } => {
                self.live.capture.on_event(event);
                // The cursor is asked for at once, since a browser gives it only in answer to a click.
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
        self.live.capture.release(ctx.graphics_context);
        if let Some(camera) = camera_mut(&mut ctx.scene.graph, ctx.node_handle) {
            self.live.rig.kick.restore(camera);
        }
        if let Some(scene) = self.link.shared() {
            let scene = scene.lock();
            let graph = &mut ctx.scene.graph;
            self.apply_effects(Effects::default(), graph, &scene, ctx.node_handle);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(scene) = self.link.late(message) {
            let graph = &mut ctx.scene.graph;
            self.drop_lost_lock(graph);
            let mut live = take(&mut self.live);
            let scene = &mut *scene.lock();
            let effects = self.follow(&mut live, scene, graph, ctx.handle, ctx.dt);
            self.live = live;
            self.apply_effects(effects.unwrap_or_default(), graph, scene, ctx.handle);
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
            self.find_lock_target(graph, node, target, reporter);
        }
    }
}

/// The camera that a script on `node` moves: the node itself, or the first camera that it carries.
fn camera_at(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let found = graph.find(node, &mut |node| find::is_camera(node));
    found.map(|(camera, _)| camera)
}

fn camera_mut(graph: &mut Graph, node: Handle<Node>) -> Option<&mut Camera> {
    let camera = camera_at(graph, node)?;
    graph[camera].cast_mut()
}

/// A camera's rotation in the world without any shake, which must not steer the character.
pub(super) fn steady_rotation(graph: &Graph, camera: Handle<Node>) -> UnitQuaternion<f32> {
    let rotation = nodes::world_pose(graph, camera).rotation;
    let mut above = nodes::ancestry(graph, camera);
    let script = above.find_map(|(_, node)| node.try_get_script::<FollowCamera>());
    script.map_or(rotation, |script| script.live.rig.shake.undo(rotation))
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
