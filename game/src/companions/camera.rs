//! A third-person camera.

use crate::{
    checks::{self, Checked},
    late_update::LateUpdate,
    math::{direction, ease, level, turn_about, Vec3},
    nodes,
    physics::{self, Nearby, Pill, Surroundings},
    setup::{self, Reported},
    SlopeMovement,
};
use fyrox::{
    core::{
        algebra::UnitQuaternion, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    engine::GraphicsContext,
    event::{DeviceEvent, Event, MouseButton, WindowEvent},
    keyboard::KeyCode,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
    window::CursorGrabMode,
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
    /// Hides the cursor and keeps it in the window from the start.
    pub capture_cursor: InheritableVariable<bool>,
    /// The character's body. Unassigned: the character above this node, or else the first with
    /// a PlayerInput.
    pub target: InheritableVariable<Handle<Node>>,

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
    /// The smoothed height of the point looked at, and the distance from it.
    focus_height: Option<f32>,
    distance: Option<f32>,
    /// `None` until there is a window to capture the cursor in.
    captured: Option<bool>,
    /// While the tuning panel has the cursor: whether to capture it again afterwards.
    lent: Option<bool>,
    surroundings: Surroundings,
    late_update: LateUpdate,
    reported: Reported,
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
    pub(crate) fn lend_cursor(&mut self, is_lent: bool, graphics: &GraphicsContext) {
        if is_lent && self.live.lent.is_none() {
            self.live.lent = Some(self.live.captured.unwrap_or(*self.capture_cursor));
            self.capture(graphics, false);
        } else if let Some(captured) = self.live.lent.take_if(|_| !is_lent) {
            self.capture(graphics, captured);
        }
    }

    fn capture(&mut self, graphics: &GraphicsContext, captured: bool) {
        let GraphicsContext::Initialized(graphics) = graphics else {
            return;
        };
        // Each platform supports only one of the two modes, and the view turns without either.
        let modes: &[_] = match captured {
            true => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
            false => &[CursorGrabMode::None],
        };
        let window = &graphics.window;
        let _ = modes
            .iter()
            .any(|mode| window.set_cursor_grab(*mode).is_ok());
        window.set_cursor_visible(!captured);
        self.live.captured = Some(captured);
    }

    fn follow(
        &self,
        live: &mut Live,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<()> {
        let mut reporter = live.reported.on(Self::NAME, &graph[node]);
        let settings = setup::in_range(self, &mut reporter);
        let target = checks::find_camera_target(graph, node, *self.target, &mut reporter)?;
        let capsule = setup::find_capsule(graph, target, Handle::NONE, &mut reporter)?;
        let up = physics::up(graph);
        let (foot, pill) = Pill::read(graph, capsule, up)?;
        let movement = graph[target].try_get_script::<SlopeMovement>();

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
        let limbs = movement.map_or(&[][..], |movement| movement.limbs());
        let nearby = Nearby::new(graph, capsule, limbs, position, &mut live.surroundings);
        let is_scenery = |body| !physics::is_dynamic(graph, body);
        let solids = nearby.solids().only(&is_scenery);
        let ball = Pill::ball(settings.wall_clearance.min(pill.radius));
        let sweep = |from: Vec3, motion: Vec3| {
            direction(motion).map_or(0.0, |way| solids.room(ball, from, way, motion.norm()))
        };
        let middle = foot + pill.spine / 2.0;
        let above_bottom = pill.height(up) * *settings.focus_height - pill.radius;
        let wanted = (position + foot).dot(&up) + above_bottom;
        let trail = live.focus_height.map_or(0.0, |height| height - wanted);
        let trail = trail.clamp(-MAX_TRAIL, MAX_TRAIL) * (1.0 - ease(dt, HEIGHT_TIME));
        live.focus_height = Some(wanted + trail);
        // Over the body's origin, not the capsule's centre, which sways with the pose.
        let to_focus = up * (wanted + trail - position.dot(&up)) - middle;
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
            } if self.live.captured == Some(true) => {
                let flip = if *self.invert_y { -1.0 } else { 1.0 };
                let degrees = |pixels: f64| pixels as f32 * *self.sensitivity;
                self.orbit(degrees(delta.0), degrees(delta.1) * flip);
            }
            Event::WindowEvent { event, .. } => match event {
                WindowEvent::KeyboardInput { event, .. }
                    if event.physical_key == KeyCode::Escape =>
                {
                    self.capture(ctx.graphics_context, false);
                }
                WindowEvent::Focused(false) => self.capture(ctx.graphics_context, false),
                WindowEvent::MouseInput { state, button, .. } if self.live.lent.is_some() => {
                    let is_looking = *button == MouseButton::Right && state.is_pressed();
                    self.capture(ctx.graphics_context, is_looking);
                }
                WindowEvent::MouseInput { state, .. } if state.is_pressed() => {
                    self.capture(ctx.graphics_context, true);
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        if self.live.captured.is_none() && *self.capture_cursor {
            self.capture(ctx.graphics_context, true);
        }
        self.live.late_update.request(ctx);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if self.live.late_update.is_due(message) {
            let mut live = take(&mut self.live);
            self.follow(&mut live, &mut ctx.scene.graph, ctx.handle, ctx.dt);
            self.live = live;
        }
        Ok(())
    }
}
