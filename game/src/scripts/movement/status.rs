//! What game code can read.

use super::LastMove;
use crate::{
    geometry::Vec3,
    sim::{
        Config, ContactKind, Events, GroundState, Hit, Mover, Neighbour, Output, Shove, ShownCue,
        Snapshot, State, SurfaceTag, MAX_CONTACTS,
    },
};
use fyrox::{
    core::{algebra::Vector3, arrayvec::ArrayVec, pool::Handle, visitor::prelude::*},
    scene::{collider::Collider, node::Node},
};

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
    /// The tag of its [`Surface`](crate::Surface).
    pub tag: SurfaceTag,
}

/// Something that the character touched during an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it is to the character.
    pub kind: ContactKind,
    /// The collider. Its parent is its body.
    pub collider: Handle<Collider>,
    /// A point on its surface, in world space.
    pub point: Vector3<f32>,
    /// The unit normal there, towards the character, in world space.
    pub normal: Vector3<f32>,
}

impl Contact {
    /// True if this is `earlier` still: the same collider, touched as the same kind of thing.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        (self.collider, self.kind) == (earlier.collider, earlier.kind)
    }
}

/// The outcome of the last update. What is not saved with it is worked out by [`Self::restore`].
#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct Status {
    #[visit(skip)]
    pub state: GroundState,
    #[visit(skip)]
    pub ground: Option<Ground>,
    pub relative_velocity: Vec3,
    pub wanted_velocity: Vec3,
    steered_velocity: Vec3,
    shove: Shove,
    is_stuck: bool,
    pub ground_velocity: Vec3,
    ground_moves_first: bool,
    pub ground_turn: f32,
    pub gravity: Vec3,
    #[visit(skip)]
    pub crushed_by: Option<Handle<Node>>,
    /// False while the body is handed back, and until the script has had a look at the world.
    pub active: bool,
    pub cue: Option<ShownCue>,
    /// How little the feet have to do with the body's motion, from 0 to 1.
    pub slip: f32,
    /// The ground's grip.
    pub grip: f32,
    pub is_conveyed: bool,
    #[visit(skip)]
    pub events: Events,
    #[visit(skip)]
    pub contacts: ArrayVec<Contact, MAX_CONTACTS>,
}

impl Status {
    pub fn velocity(&self) -> Vec3 {
        self.relative_velocity + self.ground_velocity
    }

    /// What other characters are told.
    pub fn as_neighbour(&self, last_move: &LastMove, dt: f32) -> Neighbour {
        Neighbour {
            velocity: self.relative_velocity,
            mean_velocity: last_move.own / dt.max(f32::MIN_POSITIVE),
            wanted_velocity: self.wanted_velocity,
            steered_velocity: self.steered_velocity,
            shove: self.shove,
            is_stuck: self.is_stuck,
            ground_velocity: self.ground_velocity,
            ground_moves_first: self.ground_moves_first,
            ahead: last_move.ahead,
            is_active: self.active,
            has_right_of_way: false,
        }
    }

    pub fn record(&mut self, mover: &Mover, state: &State, output: &Output) {
        let (move_state, result) = (&state.move_state, &output.move_result);
        self.active = true;
        self.state = move_state.ground_state();
        self.relative_velocity = result.velocity;
        self.wanted_velocity = result.wanted_velocity;
        self.steered_velocity = result.steered_velocity;
        self.shove = result.shove;
        self.is_stuck = move_state.avoidance.is_stuck();
        self.gravity = output.gravity;
        self.crushed_by = output.crushed_by.map(Into::into);
        self.cue.clone_from(&result.cue);
        self.events.clone_from(&result.events);
        let contacts = output.contacts.iter(mover, move_state.support);
        self.contacts.clear();
        self.contacts.extend(contacts.map(|(kind, hit)| Contact {
            kind,
            collider: hit.owner.collider.into(),
            point: mover.world.origin + hit.point,
            normal: hit.normal,
        }));
        self.record_ground(mover, state, output);
    }

    fn record_ground(&mut self, mover: &Mover, state: &State, output: &Output) {
        let support = state.move_state.support;
        self.ground_velocity = output.ground_velocity;
        self.ground_moves_first = output.ground_moves_first;
        self.ground_turn = output.ground_turn;
        let material = support.and_then(|support| mover.material(&support.hit.owner));
        self.slip = material.map_or(0.0, |material| material.slip());
        self.grip = material.map_or(1.0, |material| material.grip);
        self.is_conveyed = output.move_result.conveyor != Vec3::zeros();
        self.ground = match (support, output.move_result.steep) {
            (Some(it), _) => Some(Ground::of(mover, &it.hit, it.normal, self.ground_velocity)),
            (None, Some(face)) => Some(Ground::of(mover, &face, face.normal, Vec3::zeros())),
            // Through a small drop the character counts as grounded, on the ground that it left.
            (None, None) => self.ground.filter(|_| state.move_state.is_grounded()),
        };
    }

    /// `mover` is where the snapshot puts the character.
    pub fn restore(&mut self, snapshot: &Snapshot, mover: &Mover, config: &Config) {
        let move_state = &snapshot.state.move_state;
        self.state = move_state.ground_state();
        self.relative_velocity = snapshot.relative_velocity;
        self.ground_velocity = snapshot.ground_velocity;
        let below = move_state
            .support
            .and_then(|_| mover.probe_within(Vec3::zeros(), mover.snap(config)));
        self.ground = below.map(|s| Ground::of(mover, &s.hit, s.normal, self.ground_velocity));
        self.contacts.clear();
        self.crushed_by = None;
    }
}

impl Ground {
    fn of(mover: &Mover, hit: &Hit, normal: Vec3, velocity: Vec3) -> Self {
        Self {
            normal,
            point: mover.world.origin + hit.point,
            collider: hit.owner.collider.into(),
            velocity,
            slope_angle: normal.angle(&mover.up).to_degrees(),
            tag: mover
                .material(&hit.owner)
                .map(|material| material.tag)
                .unwrap_or_default(),
        }
    }
}
