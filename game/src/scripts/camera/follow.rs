//! Places the camera for one tick.

use super::{
    arm::Arm, demands::Demands, find_camera_target, scenery::Scenery, stature::Span, FollowCamera,
    Live,
};
use crate::{
    engine::{self, nodes, Nearby, SceneState, Time},
    geometry::{direction, ease, level, shortest_turn, turn_about, Capsule, Vec3},
    scripts::movement::find_capsule,
    sim::Solid,
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Degrees below and above level that the view may tilt by. At 90 it would flip.
const PITCH_RANGE: (f32, f32) = (-70.0, 85.0);
/// Seconds that the point looked at takes to follow a change of height.
const HEIGHT_TIME: f32 = 0.1;
/// Metres that it may trail by, so that a long fall stays in view, and in first person, so that a
/// step is smoothed and a jump is felt at once.
const MAX_TRAIL: f32 = 0.8;
const MAX_EYE_TRAIL: f32 = 0.25;
/// Metres up or down in a tick that are a teleport, and no move to smooth.
const CUT: f32 = 3.0;
/// Degrees per second at which the view follows a character that is turned over at once.
const TURN_OVER_RATE: f32 = 720.0;
/// Seconds that the camera takes to go where aiming or zooming puts it.
const REFRAME_TIME: f32 = 0.09;
/// The eyes' share of the capsule's height.
const EYE_HEIGHT: f32 = 0.93;
/// A notch of the wheel takes the camera to this share of its distance.
const ZOOM_STEP: f32 = 0.87;
/// The gap to the capsule, as a share of its height, under which the model fills the view, and the
/// one over which a hidden model is shown again.
const TOO_NEAR: (f32, f32) = (0.16, 0.2);

impl FollowCamera {
    /// Metres to the right of the point looked at, and back from it.
    fn framing(&self, live: &mut Live, is_aiming: bool) -> Vector2<f32> {
        let (distance, notches) = (*self.distance, take(&mut live.notches));
        if notches != 0.0 && distance > 0.0 {
            let zoomed = distance * live.zoom.unwrap_or(1.0) * ZOOM_STEP.powf(notches);
            let (least, most) = (
                self.min_distance.min(distance),
                self.max_distance.max(distance),
            );
            live.zoom = Some(zoomed.clamp(least, most) / distance);
        }
        match (*self.first_person, is_aiming) {
            (true, _) => Vector2::zeros(),
            (_, true) => Vector2::new(*self.aim_shoulder_offset, *self.aim_distance),
            _ => Vector2::new(*self.shoulder_offset, distance * live.zoom.unwrap_or(1.0)),
        }
    }

    pub(super) fn follow(
        &self,
        live: &mut Live,
        scene: &mut SceneState,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<Demands> {
        let mut reporter = live.reported.on(&graph[node]);
        let settings = engine::in_range(self, &mut reporter);
        let players = scene.directory.players().iter().copied();
        let target = find_camera_target(graph, node, *self.target, players, &mut reporter)?;
        let capsule = find_capsule(graph, target, Handle::NONE, &mut reporter)?;
        let movement = graph[target].try_get_script::<SlopeMovement>();
        let own_up = movement.and_then(SlopeMovement::up);
        let up = live.turn_over(
            own_up.unwrap_or_else(|| engine::standing_up(graph, target, capsule, live.up)),
            dt,
        );
        let (foot, shape) = Capsule::read(graph, capsule, up)?;
        let first_look = || nodes::world_pose(graph, node).rotation * Vec3::z();
        let (heading, look) =
            live.turn_view(first_look, movement.map_or(0.0, |m| m.ground_turn()), up);

        let mut span = Span {
            bottom: foot.dot(&up) - shape.radius,
            height: shape.height(up),
        };
        let is_held = movement.is_some_and(SlopeMovement::holds_capsule);
        let fitter = graph[target].try_get_script::<DynamicCapsule>();
        if let Some(fitter) = fitter.filter(|fitter| *fitter.enabled && !is_held) {
            let is_low = fitter.is_stooped() || movement.is_some_and(|m| m.is_crouching());
            let is_settled = movement.is_none_or(|m| m.is_on_its_feet());
            live.stature.follow_size(fitter.standing_height());
            span = live.stature.steady(span, is_low, is_settled, dt);
        }
        let (share, max_trail) = match *self.first_person {
            true => (EYE_HEIGHT, MAX_EYE_TRAIL),
            false => (*settings.focus_height, MAX_TRAIL),
        };
        // Over the body's origin, not the capsule's centre, which sways with the pose.
        let wanted = up * (span.bottom + span.height * share);
        let position = nodes::world_pose(graph, target).translation.vector;
        let carried = movement.map_or(Vec3::zeros(), |m| {
            (m.velocity() - m.relative_velocity()) * dt + m.origin_shift()
        });
        let trail = live
            .focus
            .map_or(0.0, |last| (last + carried - position - wanted).dot(&up));
        let trail = if trail.abs() < CUT { trail } else { live.trail };
        let trail = trail.clamp(-max_trail, max_trail) * (1.0 - ease(dt, HEIGHT_TIME));
        live.trail = trail;
        live.focus = Some(position + wanted + up * trail);
        let correction = movement.map_or(Vec3::zeros(), SlopeMovement::correction_offset);

        // The camera starts inside the capsule, which is known to be free, and is swept out.
        let nearby = Nearby::new(graph, scene, capsule, position, Time::Still);
        let world = nearby.world(shape.length());
        let middle = foot + shape.middle();
        let scenery = Scenery::new(graph, position + middle, world.scale);
        let is_scenery = |solid: &Solid| scenery.includes(solid);
        let scenery = world.only(&is_scenery);
        let ball = Capsule::ball(settings.wall_clearance.min(shape.radius));
        let to_focus = wanted + up * trail + correction - middle;
        let room =
            direction(to_focus).map_or(0.0, |way| scenery.room(ball, middle, way, to_focus.norm()));
        let focus = middle + to_focus.cap_magnitude(room);

        let is_aiming = live.is_aiming && live.lent.is_none();
        let wanted = settings.framing(live, is_aiming);
        let framing = live
            .framing
            .map_or(wanted, |now| now.lerp(&wanted, ease(dt, REFRAME_TIME)));
        let out = heading.cross(&up) * framing.x - look * framing.y;
        let arm = Arm {
            scenery,
            ball,
            from: focus,
            way: direction(out).unwrap_or(-look),
            length: out.norm(),
            up,
        };
        let distance = arm.extend(live.distance, dt);
        (live.framing, live.distance) = (Some(framing), Some(distance));
        let place = focus + arm.way * distance;

        let gap = (place - shape.axis_near(foot, place)).norm() - shape.radius;
        let too_near = if self.veil.is_drawn() {
            TOO_NEAR.1
        } else {
            TOO_NEAR.0
        };
        let is_pressed = gap < too_near * span.height;
        let to_parent = nodes::world_to_parent(graph, node);
        let place = to_parent.transform_point(&(position + place).into());
        let rotation =
            nodes::without_scale(&to_parent).rotation * UnitQuaternion::face_towards(&look, &up);
        let transform = graph[node].local_transform_mut();
        let place = place.coords - **transform.rotation_offset();
        transform.set_position(place).set_rotation(rotation);
        Some(Demands {
            target,
            facing: (is_aiming || *self.first_person).then_some(heading),
            hides_model: *self.hide_model && (is_pressed || *self.first_person),
        })
    }
}

impl Live {
    /// Makes the turns that were asked for, and the ground's of `yaw` radians. Returns the view's
    /// level direction and its true one.
    fn turn_view(&mut self, first_look: impl Fn() -> Vec3, yaw: f32, up: Vec3) -> (Vec3, Vec3) {
        let (heading, pitch) = self
            .heading
            .map(|heading| (heading, self.pitch))
            .unwrap_or_else(|| {
                let look = first_look();
                (look, -look.dot(&up).clamp(-1.0, 1.0).asin().to_degrees())
            });
        let [right, down] = take(&mut self.turn).into();
        let heading = direction(level(
            turn_about(up, yaw - right.to_radians()) * heading,
            up,
        ));
        let heading = heading
            .or_else(|| direction(up.cross(&Vec3::x())))
            .unwrap_or_else(Vec3::z);
        let pitch = (pitch + down).clamp(PITCH_RANGE.0, PITCH_RANGE.1);
        (self.heading, self.pitch) = (Some(heading), pitch);
        (
            heading,
            heading * pitch.to_radians().cos() - up * pitch.to_radians().sin(),
        )
    }

    /// Turns the view's up towards `wanted`, and its heading with it. Returns the new up.
    fn turn_over(&mut self, wanted: Vec3, dt: f32) -> Vec3 {
        let (Some(up), Some(heading)) = (self.up.replace(wanted), &mut self.heading) else {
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
}
