//! A third-person camera.

use super::{
    checked::Checked,
    cursor,
    movement::{character_at, find_capsule},
};
use crate::{
    engine::{self, find, nodes, FaultKind, Named, Nearby, Reported, Reporter, SceneState, Time},
    geometry::{direction, ease, level, shortest_turn, turn_about, Capsule, Vec3},
    scripts::{late_update::LateUpdate, scene_link::SceneLink},
    PlayerInput, SlopeMovement,
};
use fyrox::{
    core::{
        algebra::UnitQuaternion, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    event::{DeviceEvent, Event, MouseButton, WindowEvent},
    graph::SceneGraph,
    keyboard::KeyCode,
    plugin::error::GameResult,
    scene::{camera::Camera, graph::Graph, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use std::mem::take;

/// Degrees below and above level that the view may tilt by. At 90 it would flip.
const PITCH_RANGE: (f32, f32) = (-70.0, 85.0);
/// Seconds that the camera takes to move back out once a wall is gone.
const RETURN_TIME: f32 = 0.3;
/// Seconds that the point looked at takes to follow a change of height.
const HEIGHT_TIME: f32 = 0.1;
/// Metres that it may trail by, so that a long fall stays in view.
const MAX_TRAIL: f32 = 0.8;
/// Degrees per second at which the view follows a character that is turned over at once.
const TURN_OVER_RATE: f32 = 720.0;

/// Orbits a character with the mouse and stays out of walls. Attach it to a camera.
///
/// Esc frees the cursor and a click takes it again.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "d05c7e29-3b84-41a6-9f72-6e1b8c4a5d30")]
#[visit(optional)]
pub struct FollowCamera {
    /// How far from the character the camera is when nothing is in the way, in metres (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    pub distance: InheritableVariable<f32>,
    /// How fast the mouse turns the view, in degrees per pixel (0 to 5).
    #[reflect(min_value = 0.0, max_value = 5.0, step = 0.01)]
    pub sensitivity: InheritableVariable<f32>,
    /// Moving the mouse forward looks down.
    pub invert_y: InheritableVariable<bool>,
    /// The point looked at, as a share of the capsule's height (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub focus_height: InheritableVariable<f32>,
    /// How far the camera keeps from walls, in metres (0.01 to 2). Keep it above the near plane.
    #[reflect(min_value = 0.01, max_value = 2.0, step = 0.01)]
    pub wall_clearance: InheritableVariable<f32>,
    /// Hides the cursor and keeps it in the window. Off leaves the cursor and the mouse to your code.
    pub capture_cursor: InheritableVariable<bool>,
    /// The character's body. Unassigned: the character above this node, or else the first with
    /// a PlayerInput.
    pub target: InheritableVariable<Handle<Node>>,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

#[derive(Debug, Clone, Default)]
struct Live {
    /// The level direction of the view, and its tilt in degrees, downwards.
    view: Option<(Vec3, f32)>,
    /// Degrees to the right and downwards that are yet to be turned.
    turn: (f32, f32),
    /// The view's own up, which follows the character's.
    up: Option<Vec3>,
    /// The smoothed point looked at, in world space, and the distance from it.
    focus: Option<Vec3>,
    distance: Option<f32>,
    /// Whether the player has freed the cursor, by Esc or by leaving the window.
    is_cursor_freed: bool,
    /// While the tuning panel has the cursor: whether the right button is down.
    lent: Option<bool>,
    holds_cursor: bool,
    late_update: LateUpdate,
    reported: Reported<FollowCamera>,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self {
            distance: 4.0.into(),
            sensitivity: 0.15.into(),
            invert_y: false.into(),
            focus_height: 0.85.into(),
            wall_clearance: 0.15.into(),
            capture_cursor: true.into(),
            target: Default::default(),
            link: Default::default(),
            live: Default::default(),
        }
    }
}

impl FollowCamera {
    /// Turns the view by these degrees to the right and downwards, for a gamepad or a cutscene.
    pub fn orbit(&mut self, right: f32, down: f32) {
        let turn = (self.live.turn.0 + right, self.live.turn.1 + down);
        if turn.0.is_finite() && turn.1.is_finite() {
            self.live.turn = turn;
        }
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

    fn follow(
        &self,
        live: &mut Live,
        scene: &mut SceneState,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<()> {
        let mut reporter = live.reported.on(&graph[node]);
        let settings = engine::in_range(self, &mut reporter);
        let target = find_camera_target(graph, node, *self.target, &mut reporter)?;
        let capsule = find_capsule(graph, target, Handle::NONE, &mut reporter)?;
        let movement = graph[target].try_get_script::<SlopeMovement>();
        let own_up = movement.and_then(SlopeMovement::up);
        let up = live.turn_over(
            own_up.unwrap_or_else(|| engine::standing_up(graph, target, capsule, live.up)),
            dt,
        );
        let (foot, shape) = Capsule::read(graph, capsule, up)?;

        let (heading, pitch) = live.view.unwrap_or_else(|| {
            let look = nodes::world_pose(graph, node).rotation * Vec3::z();
            (look, -look.dot(&up).clamp(-1.0, 1.0).asin().to_degrees())
        });
        let (right, down) = take(&mut live.turn);
        let yaw = movement.map_or(0.0, |m| m.ground_turn()) - right.to_radians();
        let heading = direction(level(turn_about(up, yaw) * heading, up));
        let heading = heading
            .or_else(|| direction(up.cross(&Vec3::x())))
            .unwrap_or_else(Vec3::z);
        let pitch = (pitch + down).clamp(PITCH_RANGE.0, PITCH_RANGE.1);
        live.view = Some((heading, pitch));
        let look = heading * pitch.to_radians().cos() - up * pitch.to_radians().sin();

        // The camera starts inside the capsule, which is known to be free, and is swept out.
        let position = nodes::world_pose(graph, target).translation.vector;
        let nearby = Nearby::new(graph, scene, capsule, position, Time::Still);
        let scenery = nearby.world(shape.length()).level();
        let ball = Capsule::ball(settings.wall_clearance.min(shape.radius));
        let sweep = |from: Vec3, motion: Vec3| {
            direction(motion).map_or(0.0, |way| scenery.room(ball, from, way, motion.norm()))
        };
        let middle = foot + shape.middle();
        let above_bottom = shape.height(up) * *settings.focus_height - shape.radius;
        // Over the body's origin, not the capsule's centre, which sways with the pose.
        let wanted = up * (foot.dot(&up) + above_bottom);
        let carried = movement.map_or(Vec3::zeros(), |m| {
            (m.velocity() - m.relative_velocity()) * dt
        });
        let trail = live
            .focus
            .map_or(0.0, |last| (last + carried - position - wanted).dot(&up));
        let trail = trail.clamp(-MAX_TRAIL, MAX_TRAIL) * (1.0 - ease(dt, HEIGHT_TIME));
        live.focus = Some(position + wanted + up * trail);
        let correction = movement.map_or(Vec3::zeros(), SlopeMovement::correction_offset);
        let to_focus = wanted + up * trail + correction - middle;
        let focus = middle + to_focus.cap_magnitude(sweep(middle, to_focus));

        let free = sweep(focus, -look * *settings.distance);
        let eased = live
            .distance
            .map(|now| now + (free - now) * ease(dt, RETURN_TIME));
        let distance = eased.map_or(free, |eased| eased.min(free));
        live.distance = Some(distance);

        let to_parent = nodes::world_to_parent(graph, node);
        let place = to_parent.transform_point(&(position + focus - look * distance).into());
        let rotation =
            nodes::without_scale(&to_parent).rotation * UnitQuaternion::face_towards(&look, &up);
        let transform = graph[node].local_transform_mut();
        let place = place.coords - **transform.rotation_offset();
        transform.set_position(place).set_rotation(rotation);
        Some(())
    }
}

impl Live {
    /// Turns the view's up towards `wanted`, and its heading with it. Returns the new up.
    fn turn_over(&mut self, wanted: Vec3, dt: f32) -> Vec3 {
        let (Some(up), Some((heading, _))) = (self.up.replace(wanted), &mut self.view) else {
            return wanted;
        };
        let turn = shortest_turn(up, wanted, *heading);
        let share = TURN_OVER_RATE.to_radians() * dt / turn.angle();
        if share < 1.0 {
            *heading = turn.powf(share) * *heading;
            return *self.up.insert((turn.powf(share) * up).normalize());
        }
        *heading = turn * *heading;
        wanted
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
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        self.live = Live::default();
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, ctx: &mut ScriptContext) -> GameResult {
        match event {
            Event::DeviceEvent {
                event: DeviceEvent::MouseMotion { delta },
                ..
            } if self.live.holds_cursor => {
                let flip = if *self.invert_y { -1.0 } else { 1.0 };
                let degrees = |pixels: f64| pixels as f32 * *self.sensitivity;
                self.orbit(degrees(delta.0), degrees(delta.1) * flip);
            }
            Event::WindowEvent { event, .. } => {
                self.live.hear(event);
                // At once, since a browser gives the cursor only in answer to a click.
                if matches!(event, WindowEvent::MouseInput { .. }) {
                    self.update_cursor(ctx);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.update_cursor(ctx);
        self.link.update(ctx);
        self.live.late_update.request(ctx);
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        if self.live.holds_cursor {
            cursor::free(ctx.graphics_context);
        }
        self.link.leave(ctx);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        self.link.hear(message, ctx);
        let is_due = self.live.late_update.is_due(message);
        if let Some(scene) = self.link.shared().filter(|_| is_due) {
            let (mut live, graph) = (take(&mut self.live), &mut ctx.scene.graph);
            self.follow(&mut live, &mut scene.lock(), graph, ctx.handle, ctx.dt);
            self.live = live;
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
        if let Some(target) = find_camera_target(graph, node, *self.target, reporter) {
            find_capsule(graph, target, Handle::NONE, reporter);
        }
    }
}

/// The body that a FollowCamera on `node` follows.
fn find_camera_target(
    graph: &Graph,
    node: Handle<Node>,
    target: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let fits = || target != node && graph[target].is_rigid_body();
    let player = || {
        let mut all = graph.pair_iter();
        let (input, _) = all.find(|(_, node)| node.has_script::<PlayerInput>())?;
        character_at(graph, input)
    };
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
