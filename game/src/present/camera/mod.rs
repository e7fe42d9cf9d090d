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
mod eyes;
mod focus;
mod jolts;
mod lock;
mod model;
mod recentring;
mod scenery;
mod subject;
mod view;

pub use focus::Posture;
pub use jolts::Lens;
pub use model::{BodyView, Bones, HiddenModel, ModelHider, StandIn, TrunkJoints};
pub use subject::{Framing, Shot, Step, Subject, Viewpoint};

use crate::{
    engine::{self, nodes, Nearby, SceneState, Time},
    geometry::{direction, ease, horizontal, Capsule, Vec3},
    sim::Solid,
};
use arm::Arm;
use eyes::Eyes;
use focus::{Fall, Lag, Span, Stature};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2},
        pool::Handle,
        visitor::prelude::*,
    },
    scene::{graph::Graph, node::Node},
};
use jolts::{FovKick, Shake};
use lock::{Lock, Sighting};
use recentring::Recentring;
use scenery::Scenery;
use std::mem::{replace, take};
use view::Look;

/// Metres in a tick that are a teleport, and no move to smooth.
const TELEPORT: f32 = 3.0;
/// Seconds that the camera takes to go where aiming or zooming puts it.
const REFRAME_TIME: f32 = 0.09;
/// A notch of the wheel takes the camera to this share of its distance.
const ZOOM_STEP: f32 = 0.87;
/// The thickness of a fallen body about its spine, as a share of its height.
const TRUNK_RADIUS: f32 = 0.1;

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
    /// Degrees that have been set, and are yet to be turned to.
    pending_yaw: Option<f32>,
    pending_pitch: Option<f32>,
    /// The view's own up, which follows the character's.
    up: Option<Vec3>,
    /// The smoothed point that is looked at on a character that stands, in world space.
    focus: Option<Vec3>,
    /// The body's origin in the last tick, in world space, and the step that it was about to make.
    position: Option<Vec3>,
    step: Step,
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
    lag: Lag,
    recentring: Recentring,
    lock: Lock,
    eyes: Eyes,
    fall: Fall,
    pub shake: Shake,
    pub kick: FovKick,
    /// Whether aiming is asked for.
    pub is_aiming: bool,
    /// Whether the character has been told to face the way of the view.
    pub sets_facing: bool,
}

/// The character as the rig has measured it in one tick.
struct Stance {
    /// The body's origin, in world space.
    position: Vec3,
    /// How far that has gone since the last tick, without any shift of the world's origin.
    moved: Vec3,
    /// The step that it was to make.
    step: Step,
    foot: Vec3,
    shape: Capsule,
    span: Span,
    up: Vec3,
}

impl CameraRig {
    /// Returns false, and does not zoom, unless the notches are finite.
    pub fn zoom(&mut self, notches: f32) -> bool {
        let is_finite = (self.pending_notches + notches).is_finite();
        if is_finite {
            self.pending_notches += notches;
        }
        is_finite
    }

    /// True from going limp until the character is up again.
    pub fn is_down(&self) -> bool {
        self.fall.is_down()
    }

    /// The way that the character's head is when it stands. A fallen body does not say.
    pub fn subject_up(&self, graph: &Graph, subject: &Subject) -> Vec3 {
        let standing_up = || engine::standing_up(graph, subject.body, subject.capsule, self.up);
        let up = subject.up.or(self.up.filter(|_| subject.is_limp));
        up.unwrap_or_else(standing_up)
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
        let stance = self.measure(graph, subject, dt)?;
        let Stance { position, up, .. } = stance;
        let height = stance.span.height;
        if subject.lock_point.is_some() {
            self.pending_turn = Vector2::zeros();
        }
        let first_look = || nodes::world_pose(graph, camera).rotation * Vec3::z();
        let look = self.asked_look(first_look, subject.ground_turn, up);
        let focus = self.follow(&stance, look, subject, framing, dt);

        let sighting = subject.lock_point.map(|point| Sighting {
            to_target: point - position - focus,
            focus_height: (focus.dot(&up) - stance.span.bottom).max(0.0),
            height,
            fov: framing.lens.fov,
        });
        let look = self.steer(look, &stance, sighting.as_ref(), framing, dt);
        let framed = sighting.as_ref();
        let framed = framed.filter(|_| framing.viewpoint == Viewpoint::Behind);
        let offset = self.reframe(look, framed, framing, dt);

        let nearby = Nearby::new(graph, scene, subject.capsule, position, Time::Still);
        let world = nearby.world(stance.shape.length());
        let scenery = Scenery::new(graph, position + stance.middle(), world.scale);
        let is_scenery = |solid: &Solid| scenery.includes(solid);
        let scenery = world.only(&is_scenery);

        let clearance = framing.wall_clearance.max(framing.lens.near_corner);
        let ball = Capsule::ball(clearance.min(stance.shape.radius));
        let to_camera = look.right() * offset.x - look.forward() * offset.y;
        let arm = Arm {
            from: self.clear_focus(&scenery, ball, focus, &stance, subject, framing),
            scenery,
            ball,
            way: direction(to_camera).unwrap_or(-look.forward()),
            length: to_camera.norm(),
            up,
        };
        let distance = arm.extend(self.distance, dt);
        self.distance = Some(distance);
        let place = arm.from + arm.way * distance;

        let forward = self.lock.frame(look, framed, distance, dt).forward();
        let rotation = UnitQuaternion::face_towards(&forward, &up);
        let rotation = self.shake.apply(rotation, dt);
        set_world_pose(graph, camera, position + place, rotation);

        let sees_body = |joints: TrunkJoints| eyes::sees_body(&joints, place, distance, height);
        Some(Shot {
            forward,
            heading: look.heading,
            to_target: sighting.map(|sighting| {
                let way = direction(horizontal(sighting.to_target + focus, up));
                look.heading
                    .lerp(&way.unwrap_or(look.heading), sighting.clarity(up))
            }),
            gap: match subject.joints.filter(|_| self.is_down()) {
                Some(joints) => joints.distance_to_trunk(place) - TRUNK_RADIUS * height,
                None => stance.gap_to(place),
            },
            subject_height: height,
            sees_body: framing.shows_body && subject.joints.is_some_and(sees_body),
        })
    }

    fn measure(&mut self, graph: &Graph, subject: &Subject, dt: f32) -> Option<Stance> {
        let up = self.turn_over(self.subject_up(graph, subject), dt);
        let (foot, shape) = Capsule::read(graph, subject.capsule, up)?;
        let mut span = Span {
            bottom: foot.dot(&up) - shape.radius,
            height: shape.height(up),
        };
        if let Some(mut posture) = subject.posture {
            posture.is_on_its_feet &= !self.is_down();
            span = self.stature.steady(span, posture, dt);
        }
        let position = nodes::world_pose(graph, subject.body).translation.vector;
        let last = self.position.replace(position);
        Some(Stance {
            position,
            moved: last.map_or(Vec3::zeros(), |last| position - last - subject.origin_shift),
            step: replace(&mut self.step, subject.step),
            foot,
            shape,
            span,
            up,
        })
    }

    /// Makes the turns that the camera makes by itself, and keeps the result for the next tick.
    fn steer(
        &mut self,
        look: Look,
        stance: &Stance,
        sighting: Option<&Sighting>,
        framing: &Framing,
        dt: f32,
    ) -> Look {
        if sighting.is_some() || framing.viewpoint != Viewpoint::Behind || self.is_down() {
            self.recentring.interrupt();
        }
        let look = match sighting {
            Some(sighting) => self.lock.turn(look, sighting, stance.step, framing, dt),
            None => {
                let look = self.lock.coast(look, dt);
                self.recentring
                    .turn(look, stance.step, framing, stance.span.height)
            }
        };
        (self.heading, self.pitch) = (Some(look.heading), look.pitch);
        look
    }

    /// Zooms, and eases the camera's offset towards that of the viewpoint. Returns the offset.
    fn reframe(
        &mut self,
        look: Look,
        framed: Option<&Sighting>,
        framing: &Framing,
        dt: f32,
    ) -> Vector2<f32> {
        let distance = framing.distance;
        let notches = take(&mut self.pending_notches);
        if notches != 0.0 && distance > 0.0 {
            let zoomed = distance * self.zoom.unwrap_or(1.0) * ZOOM_STEP.powf(notches);
            let nearest = framing.min_distance.min(distance);
            let furthest = framing.max_distance.max(distance);
            self.zoom = Some(zoomed.clamp(nearest, furthest) / distance);
        }
        let behind = Vector2::new(framing.shoulder_offset, distance * self.zoom.unwrap_or(1.0));
        let shift = self.lock.shift(look, framed, behind, framing, dt);
        let wanted = match framing.viewpoint {
            Viewpoint::Behind => behind + shift,
            Viewpoint::Aiming => Vector2::new(framing.aim_shoulder_offset, framing.aim_distance),
            Viewpoint::FirstPerson => Vector2::zeros(),
        };
        let offset = self
            .offset
            .map_or(wanted, |last| last.lerp(&wanted, ease(dt, REFRAME_TIME)));
        *self.offset.insert(offset)
    }
}

impl Stance {
    fn middle(&self) -> Vec3 {
        self.foot + self.shape.middle()
    }

    /// Metres from the capsule.
    fn gap_to(&self, place: Vec3) -> f32 {
        (place - self.shape.axis_near(self.foot, place)).norm() - self.shape.radius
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
