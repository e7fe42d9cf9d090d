//! What one tick of the simulation did.

use super::{world::Contacts, Hit, Id, ModeFault, Pushes, ShownCue};
use crate::geometry::{Vec3, TINY};
use fyrox::core::arrayvec::ArrayVec;

const MAX_OBSTACLES: usize = 12;

pub type Events = ArrayVec<MovementEvent, 12>;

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
    /// A [`Mode`](crate::Mode) began: flight, one of a [`Traversal`](crate::Traversal)'s moves or
    /// a mode of your own.
    MoveStarted {
        /// Its name, as [`SlopeMovement::mode`](crate::SlopeMovement::mode) gives it.
        mode: &'static str,
    },
    /// A mode ended, for whatever reason.
    MoveEnded {
        /// Its name.
        mode: &'static str,
    },
}

/// Vectors are in world axes.
#[derive(Debug, Default)]
pub struct Output {
    /// How far to put the body before the physics step.
    pub warp: Vec3,
    /// The body's own move during the step.
    pub own_move: Vec3,
    /// How far other bodies take it during the step.
    pub carry: Vec3,
    /// Whether the carrying body will be put at its next pose before the step, as the character then
    /// must be. Otherwise the solver would find the two overlapping.
    pub is_carried_at_once: bool,
    /// Whether the solver has nothing to add in this step, and would only get in the way.
    pub bypass_solver: bool,
    /// Whether the body has a new rotation.
    pub has_turned: bool,
    /// Whether the capsule has a new size.
    pub is_resized: bool,
    pub pushes: Pushes,

    pub move_result: MoveResult,
    /// What pulls the character, in m/s², before the body's gravity scale.
    pub gravity: Vec3,

    /// The velocity of the ground that is stood on, or that was left.
    pub ground_velocity: Vec3,
    /// Whether that ground makes its move before the character's update.
    pub ground_moves_first: bool,
    /// Radians that the ground has turned the character by.
    pub ground_turn: f32,
    /// The body that there is no room to get out of.
    pub crushed_by: Option<Id>,
    pub contacts: Contacts,
}

impl Output {
    /// Whether the tick did nothing, to the character or to anything else.
    pub fn is_uneventful(&self) -> bool {
        [self.warp, self.own_move, self.carry, self.ground_velocity]
            .iter()
            .all(|motion| motion.amax() <= TINY)
            && !(self.has_turned || self.is_resized)
            && self.ground_turn == 0.0
            && self.crushed_by.is_none()
            && self.pushes.is_empty()
            && self.move_result.events.is_empty()
    }
}

/// The character's own motion, as seen from the ground that carries it.
#[derive(Clone, Debug, Default)]
pub struct MoveResult {
    pub foot: Vec3,
    /// Metres of height that steps, rather than slopes, account for.
    pub stepped_up: f32,
    /// Metres that a row has risen by, at once, as it pitched.
    pub pitched_up: f32,
    /// The velocity at the end, relative to the ground.
    pub velocity: Vec3,
    /// The velocity that input asks for.
    pub wanted_velocity: Vec3,
    /// That velocity, as changed to get past other characters.
    pub steered_velocity: Vec3,
    pub shove: super::Shove,
    /// The way the model should face; zero to leave it.
    pub heading: Vec3,
    /// The last few solids that the capsule ran into.
    pub obstacles: ArrayVec<Hit, MAX_OBSTACLES>,
    /// The face, too steep to stand on, that the capsule ended against.
    pub steep: Option<Hit>,
    /// Seconds spent off the ground.
    pub air_time: f32,
    pub events: Events,
    /// What a mode wants shown.
    pub cue: Option<ShownCue>,
    /// The velocity that a belt gives the ground that the move ended on.
    pub conveyor: Vec3,
    pub mode_fault: Option<ModeFault>,
}

impl MoveResult {
    pub(super) fn meet(&mut self, hits: &[Hit]) {
        for hit in hits {
            if self.obstacles.is_full() {
                self.obstacles.remove(0);
            }
            self.obstacles.push(*hit);
        }
    }

    pub(super) fn note(&mut self, event: MovementEvent) {
        // Only a freeze of many seconds could hold more.
        let _ = self.events.try_push(event);
    }
}
