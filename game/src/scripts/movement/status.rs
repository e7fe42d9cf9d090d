//! What game code can read.

use super::contacts::Contacts;
use fyrox::{
    core::{algebra::Vector3, arrayvec::ArrayVec, pool::Handle},
    scene::{collider::Collider, node::Node},
};

/// What is under the character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroundState {
    /// Standing or walking, or in a drop smaller than the fall threshold.
    Walkable,
    /// Sliding on something too steep to stand on.
    Steep,
    /// Jumping or falling.
    #[default]
    InAir,
}

/// The surface that the character stands or slides on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The surface's unit normal in world space. On a stair's edge, that of the tread.
    pub normal: Vector3<f32>,
    /// Where the capsule meets it, in world space.
    pub point: Vector3<f32>,
    /// The collider that it belongs to.
    pub collider: Handle<Collider>,
    /// The surface's own velocity there, in m/s.
    pub velocity: Vector3<f32>,
    /// Its angle from level, in degrees.
    pub slope_angle: f32,
}

/// Something that happened during an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MovementEvent {
    /// A jump began, from the ground or in the air.
    Jumped,
    /// The character stopped being grounded, by a jump, a fall or a launch.
    LeftGround,
    /// The character became grounded again.
    Landed {
        /// How fast it came down, relative to the ground, in m/s.
        impact_speed: f32,
    },
}

/// The outcome of the last update.
#[derive(Clone, Debug, Default)]
pub struct Status {
    pub state: GroundState,
    pub ground: Option<Ground>,
    pub velocity: Vector3<f32>,
    pub relative_velocity: Vector3<f32>,
    pub wanted_velocity: Vector3<f32>,
    pub ground_velocity: Vector3<f32>,
    pub ground_turn: f32,
    pub crouching: bool,
    pub crushed_by: Option<Handle<Node>>,
    /// False while the body is handed back, and until the script has had a look at the world.
    pub active: bool,
    pub events: Events,
    pub contacts: Contacts,
}

pub type Events = ArrayVec<MovementEvent, 12>;
