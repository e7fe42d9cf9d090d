//! Places a camera that follows a character.
//!
//! ```text
//!   camera o - - - - - - - x focus      The focus follows the character's height smoothly.
//!               arm       /|\           The arm goes from there along the view, and
//!                         / \           is shortened by whatever is in its way.
//! ```
//!
//! Positions are in world axes from the character's origin, unless a comment says otherwise.

mod arm;
mod hider;
mod scenery;
mod stature;

pub use hider::ModelHider;
pub use stature::Posture;

use crate::{
    engine::{self, nodes, Nearby, SceneState, Time},
    geometry::{direction, ease, horizontal, shortest_turn, turn_about, Capsule, Vec3},
    sim::Solid,
};
use arm::Arm;
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2},
        pool::Handle,
        visitor::prelude::*,
    },
    scene::{graph::Graph, node::Node},
};
use scenery::Scenery;
use stature::{Span, Stature};
use std::mem::take;

/// Degrees above and below the horizontal that the view may tilt by. At 90 the view would flip.
const MAX_LOOK_UP: f32 = 70.0;
const MAX_LOOK_DOWN: f32 = 85.0;
/// Seconds that the focus takes to follow a change of height.
const HEIGHT_TIME: f32 = 0.1;
/// Metres that the focus may trail by, so that a long fall stays in view.
const MAX_TRAIL: f32 = 0.8;
/// Metres that the eyes may trail by in first person, so that a step is smoothed and a jump is felt.
const MAX_EYE_TRAIL: f32 = 0.25;
/// Metres up or down in a tick that are a teleport, and no move to smooth.
const TELEPORT: f32 = 3.0;
/// Degrees per second at which the view follows a character that is turned over at once.
const TURN_OVER_RATE: f32 = 720.0;
/// Seconds that the camera takes to go where aiming or zooming puts it.
const REFRAME_TIME: f32 = 0.09;
/// The eyes' share of the capsule's height.
const EYE_HEIGHT: f32 = 0.93;
/// A notch of the wheel takes the camera to this share of its distance.
const ZOOM_STEP: f32 = 0.87;

/// The character that is followed, as of this tick.
pub struct Subject {
    pub body: Handle<Node>,
    pub capsule: Handle<Node>,
    /// `None` for a body whose movement does not say.
    pub up: Option<Vec3>,
    /// Radians by which the ground has turned the character about its up axis.
    pub ground_turn: f32,
    /// How far the ground, and any shift of the world's origin, have moved the character.
    pub carried: Vec3,
    /// How far from its body the character is drawn, while a correction is smoothed.
    pub correction: Vec3,
    /// `None` unless the capsule follows the pose, and so bobs.
    pub posture: Option<Posture>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Viewpoint {
    Behind,
    Aiming,
    FirstPerson,
}

/// The script's settings for one tick. Lengths are in metres.
pub struct Framing {
    pub viewpoint: Viewpoint,
    pub distance: f32,
    pub min_distance: f32,
    pub max_distance: f32,
    pub shoulder_offset: f32,
    pub aim_distance: f32,
    pub aim_shoulder_offset: f32,
    /// The height of the focus, as a share of the capsule's.
    pub focus_height: f32,
    pub wall_clearance: f32,
}

/// Where the camera has been put.
pub struct Shot {
    /// The direction of the view, and that direction made horizontal.
    pub forward: Vec3,
    pub heading: Vec3,
    /// Metres from the camera to the capsule.
    pub gap: f32,
    /// The character's steady height, in metres.
    pub subject_height: f32,
}

/// What lasts from tick to tick, and through a save or a copy.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct CameraRig {
    /// The horizontal direction of the view.
    heading: Option<Vec3>,
    /// Degrees by which the view is tilted down.
    pitch: f32,
    /// Degrees to the right and downwards that are yet to be turned.
    #[visit(rename = "Turn")]
    pending_turn: Vector2<f32>,
    /// The view's own up, which follows the character's.
    up: Option<Vec3>,
    /// The smoothed point that is looked at, in world space.
    focus: Option<Vec3>,
    /// Metres from the focus to the camera.
    distance: Option<f32>,
    /// Metres by which the focus is over the point that it follows.
    trail: f32,
    stature: Stature,
    /// Metres to the right of the focus and back at which the camera would be with nothing in its way.
    #[visit(rename = "Framing")]
    offset: Option<Vector2<f32>>,
    /// The share of the set distance that the camera is zoomed to.
    zoom: Option<f32>,
    /// Notches of the wheel that are yet to be zoomed by.
    #[visit(rename = "Notches")]
    pending_notches: f32,
    /// Whether aiming is asked for.
    pub is_aiming: bool,
    /// Whether the character has been told to face the way of the view.
    pub sets_facing: bool,
}

/// The directions of the view.
struct Look {
    heading: Vec3,
    forward: Vec3,
}

impl CameraRig {
    /// Takes degrees. A turn that is not finite is ignored.
    pub fn orbit(&mut self, right: f32, down: f32) {
        let turn = self.pending_turn + Vector2::new(right, down);
        if turn.x.is_finite() && turn.y.is_finite() {
            self.pending_turn = turn;
        }
    }

    pub fn zoom(&mut self, notches: f32) {
        if (self.pending_notches + notches).is_finite() {
            self.pending_notches += notches;
        }
    }

    /// Moves the `camera` node for one tick. `None` if the subject's collider is no capsule.
    pub fn place(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        camera: Handle<Node>,
        subject: &Subject,
        framing: &Framing,
        dt: f32,
    ) -> Option<Shot> {
        let standing_up = || engine::standing_up(graph, subject.body, subject.capsule, self.up);
        let subject_up = subject.up.unwrap_or_else(standing_up);
        let up = self.turn_over(subject_up, dt);
        let (foot, shape) = Capsule::read(graph, subject.capsule, up)?;
        let first_look = || nodes::world_pose(graph, camera).rotation * Vec3::z();
        let look = self.turn_view(first_look, subject.ground_turn, up);

        let mut span = Span {
            bottom: foot.dot(&up) - shape.radius,
            height: shape.height(up),
        };
        if let Some(posture) = subject.posture {
            span = self.stature.steady(span, posture, dt);
        }
        let position = nodes::world_pose(graph, subject.body).translation.vector;
        let wanted_focus = self.follow_height(position, span, up, subject, framing, dt);

        let nearby = Nearby::new(graph, scene, subject.capsule, position, Time::Still);
        let world = nearby.world(shape.length());
        let middle = foot + shape.middle();
        let scenery = Scenery::new(graph, position + middle, world.scale);
        let is_scenery = |solid: &Solid| scenery.includes(solid);
        let scenery = world.only(&is_scenery);

        // The camera starts inside the capsule, which is known to be free, and is swept out.
        let ball = Capsule::ball(framing.wall_clearance.min(shape.radius));
        let to_focus = wanted_focus + subject.correction - middle;
        let room =
            direction(to_focus).map_or(0.0, |way| scenery.room(ball, middle, way, to_focus.norm()));
        let focus = middle + to_focus.cap_magnitude(room);

        let offset = self.reframe(framing, dt);
        let to_camera = look.heading.cross(&up) * offset.x - look.forward * offset.y;
        let arm = Arm {
            scenery,
            ball,
            from: focus,
            way: direction(to_camera).unwrap_or(-look.forward),
            length: to_camera.norm(),
            up,
        };
        let distance = arm.extend(self.distance, dt);
        self.distance = Some(distance);
        let place = focus + arm.way * distance;

        let rotation = UnitQuaternion::face_towards(&look.forward, &up);
        set_world_pose(graph, camera, position + place, rotation);
        Some(Shot {
            forward: look.forward,
            heading: look.heading,
            gap: (place - shape.axis_near(foot, place)).norm() - shape.radius,
            subject_height: span.height,
        })
    }

    /// Turns the view's up towards `wanted`, and the heading with it. Returns the new up.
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

    /// Makes the turns that were asked for, and the ground's turn, which is in radians.
    fn turn_view(&mut self, first_look: impl Fn() -> Vec3, ground_turn: f32, up: Vec3) -> Look {
        let last_heading = self.heading.unwrap_or_else(|| {
            let look = first_look();
            self.pitch = -look.dot(&up).clamp(-1.0, 1.0).asin().to_degrees();
            look
        });
        let [right, down] = take(&mut self.pending_turn).into();
        let turned = turn_about(up, ground_turn - right.to_radians()) * last_heading;
        let heading = direction(horizontal(turned, up))
            .or_else(|| direction(up.cross(&Vec3::x())))
            .unwrap_or_else(Vec3::z);
        self.heading = Some(heading);
        self.pitch = (self.pitch + down).clamp(-MAX_LOOK_UP, MAX_LOOK_DOWN);
        let pitch = self.pitch.to_radians();
        Look {
            heading,
            forward: heading * pitch.cos() - up * pitch.sin(),
        }
    }

    /// Returns the focus, for a character whose origin is at `position` in world space. The focus is
    /// over that origin and not over the capsule's centre, which sways with the pose.
    fn follow_height(
        &mut self,
        position: Vec3,
        span: Span,
        up: Vec3,
        subject: &Subject,
        framing: &Framing,
        dt: f32,
    ) -> Vec3 {
        let (share, max_trail) = match framing.viewpoint {
            Viewpoint::FirstPerson => (EYE_HEIGHT, MAX_EYE_TRAIL),
            Viewpoint::Behind | Viewpoint::Aiming => (framing.focus_height, MAX_TRAIL),
        };
        let wanted = up * (span.bottom + span.height * share);
        let trail = self.focus.map_or(0.0, |last| {
            (last + subject.carried - position - wanted).dot(&up)
        });
        if trail.abs() < TELEPORT {
            self.trail = trail;
        }
        self.trail = self.trail.clamp(-max_trail, max_trail) * (1.0 - ease(dt, HEIGHT_TIME));
        self.focus = Some(position + wanted + up * self.trail);
        wanted + up * self.trail
    }

    /// Zooms, and eases the camera's offset towards that of the viewpoint. Returns the offset.
    fn reframe(&mut self, framing: &Framing, dt: f32) -> Vector2<f32> {
        let distance = framing.distance;
        let notches = take(&mut self.pending_notches);
        if notches != 0.0 && distance > 0.0 {
            let zoomed = distance * self.zoom.unwrap_or(1.0) * ZOOM_STEP.powf(notches);
            let nearest = framing.min_distance.min(distance);
            let furthest = framing.max_distance.max(distance);
            self.zoom = Some(zoomed.clamp(nearest, furthest) / distance);
        }
        let zoomed = distance * self.zoom.unwrap_or(1.0);
        let wanted = match framing.viewpoint {
            Viewpoint::Behind => Vector2::new(framing.shoulder_offset, zoomed),
            Viewpoint::Aiming => Vector2::new(framing.aim_shoulder_offset, framing.aim_distance),
            Viewpoint::FirstPerson => Vector2::zeros(),
        };
        let offset = self
            .offset
            .map_or(wanted, |last| last.lerp(&wanted, ease(dt, REFRAME_TIME)));
        *self.offset.insert(offset)
    }
}

fn set_world_pose(
    graph: &mut Graph,
    node: Handle<Node>,
    place: Vec3,
    rotation: UnitQuaternion<f32>,
) {
    let to_parent = nodes::world_to_parent(graph, node);
    let place = to_parent.transform_point(&place.into());
    let rotation = nodes::without_scale(&to_parent).rotation * rotation;
    let transform = graph[node].local_transform_mut();
    let place = place.coords - **transform.rotation_offset();
    transform.set_position(place).set_rotation(rotation);
}
