//! Commands and snapshots on their way through serde. What is read may come from anywhere, so it
//! is refused unless the simulation can run on it.

use super::{gravity::GRAVITY_LIMIT, ShapeRequest, State, SPEED_LIMIT};
use crate::geometry::{rounding_at, Vec3};
use serde::{de::Error, Deserialize, Deserializer, Serialize};

/// Raise it with any change to what either form holds.
const VERSION: u32 = 4;
/// Metres. No character is larger, and no step higher.
const SIZE_LIMIT: f32 = 2000.0;
/// Metres per second, or seconds. Knockbacks add up, but never to this.
const FASTEST: f32 = 1.0e7;
/// Rounding allowed in a length, as a share of it.
const SLACK: f32 = 1.0e-3;

/// Comes first, so that data of another version is refused as such.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let advice = "Build both ends with the same Surefoot";
        let refusal =
            || format!("this is version {version}, and only {VERSION} can be read. {advice}");
        (version == VERSION).then_some(Self).ok_or_else(refusal)
    }
}

/// A character's whole simulated state after a tick: see [`snapshot`](crate::snapshot).
///
/// It goes through serde and names no node, so it can be restored in another scene or program.
/// Reading one fails if it is of another version, or holds a number that is not finite or that no
/// character could have made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    version: Version,
    #[serde(deserialize_with = "state")]
    pub(crate) state: State,
    /// Relative to the ground, and the ground's own.
    #[serde(deserialize_with = "any_velocity")]
    pub(crate) relative_velocity: Vec3,
    #[serde(deserialize_with = "any_velocity")]
    pub(crate) ground_velocity: Vec3,
}

impl Snapshot {
    pub(crate) fn new(mut state: State, relative_velocity: Vec3, ground_velocity: Vec3) -> Self {
        (state.weight, state.stray) = Default::default();
        if let Some(support) = &mut state.travel.support {
            support.hit.owner = Default::default();
        }
        if let Some(grip) = &mut state.travel.grip {
            grip.body = Default::default();
        }
        Self {
            version: Version,
            state,
            relative_velocity,
            ground_velocity,
        }
    }

    /// Where the body's origin was, in world space.
    pub fn position(&self) -> Vec3 {
        self.state.position
    }

    /// Its velocity in the world, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.relative_velocity + self.ground_velocity
    }
}

impl State {
    fn is_sound(&self) -> bool {
        let travel = &self.travel;
        let (velocity, attitude) = (&travel.velocity, &self.attitude);
        let support = travel.support.iter();
        let normals = support.clone().flat_map(|s| [s.normal, s.hit.normal]);
        let directions = [self.up, attitude.head_axis, attitude.aim]
            .into_iter()
            .chain(normals);
        let speeds = [
            velocity.own,
            velocity.thrown,
            velocity.inherited,
            travel.arrival.velocity,
            travel.reaching,
        ];
        let sizes = self.fitted.iter().flat_map(|f| [f.size, f.standing_height]);
        let sizes = sizes
            .chain(self.crouch.standing_height)
            .chain(self.crouch.hold.and_then(|hold| hold.height))
            .chain([self.shape.radius]);
        let others = [
            velocity.vertical,
            travel.take_off_speed,
            travel.free_rise,
            travel.arrival.waited,
            travel.regrip_in,
        ];
        self.position.norm().is_finite()
            && (attitude.rotation.norm() - 1.0).abs() < SLACK
            && directions
                .chain(travel.steep)
                .chain(travel.blocked_by)
                .chain(travel.avoidance.away)
                .chain(travel.grip.map(|grip| grip.normal))
                .all(is_unit)
            && travel.foothold.is_none_or(|foothold| foothold.is_finite())
            && self.remainder.norm() <= rounding_at(self.position)
            && are_within(speeds, FASTEST)
            && are_within(
                [self.foot_offset, self.shape.spine, self.shape.stack],
                SIZE_LIMIT,
            )
            && are_within(support.clone().map(|s| s.hit.point), f32::MAX)
            && are_within(travel.grip.map(|grip| grip.point), SIZE_LIMIT)
            && sizes.into_iter().all(is_size)
            && others
                .into_iter()
                .chain(attitude.turn_speed)
                .chain(travel.drop_left)
                .chain(self.fitted.map(|fitted| fitted.floor))
                .chain(self.crouch.hold.map(|hold| hold.idle_for))
                .chain(support.map(|s| s.top))
                .chain(travel.jump.clocks())
                .chain(travel.avoidance.clocks())
                .all(|number| number.abs() <= FASTEST)
    }
}

impl ShapeRequest {
    fn is_sound(&self) -> bool {
        let fit = &self.wanted;
        let sizes = [fit.radius, fit.top - fit.bottom, self.size];
        let others = [fit.bottom, self.floor, self.standing_height];
        is_unit(self.up)
            && are_within([fit.centre, fit.reach], SIZE_LIMIT)
            && are_within(fit.row_slope, SIZE_LIMIT)
            && sizes.into_iter().chain(self.lift_speed).all(is_size)
            && others.iter().all(|height| height.abs() <= SIZE_LIMIT)
    }
}

fn is_unit(vector: Vec3) -> bool {
    (vector.norm() - 1.0).abs() < SLACK
}

fn is_size(metres: f32) -> bool {
    metres.is_normal() && (0.0..=SIZE_LIMIT).contains(&metres)
}

fn are_within(vectors: impl IntoIterator<Item = Vec3>, length: f32) -> bool {
    vectors
        .into_iter()
        .all(|vector| vector.norm() * (1.0 - SLACK) <= length)
}

const DAMAGED: &str = "the data is damaged: a number is not finite, or is out of its range";

fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    is_sound: impl FnOnce(&T) -> bool,
) -> Result<T, D::Error> {
    Some(T::deserialize(from)?)
        .filter(is_sound)
        .ok_or_else(|| D::Error::custom(DAMAGED))
}

/// Each defines a function that reads a vector, or perhaps none, of at most that length.
macro_rules! vector_readers {
    ($($name:ident: $length:expr),*) => {$(
        pub fn $name<'de, D: Deserializer<'de>, T>(from: D) -> Result<T, D::Error>
        where
            T: Deserialize<'de> + Copy + Into<Option<Vec3>>,
        {
            checked(from, |read: &T| are_within((*read).into(), $length))
        }
    )*};
}

vector_readers!(direction: 1.0, velocity: SPEED_LIMIT, gravity: GRAVITY_LIMIT, position: f32::MAX, any_velocity: FASTEST);

pub fn shape<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ShapeRequest>, D::Error> {
    checked(from, |read: &Option<_>| {
        read.as_ref().is_none_or(ShapeRequest::is_sound)
    })
}

fn state<'de, D: Deserializer<'de>>(from: D) -> Result<State, D::Error> {
    checked(from, State::is_sound)
}
