//! Commands and snapshots on their way through serde. What is read may come from anywhere, so it
//! is refused unless the simulation can run on it.

use super::{
    influences::attachment::Attachment,
    state::{Fitted, MoveState},
    Command, ShapeRequest, State, Support, GRAVITY_LIMIT, SPEED_LIMIT,
};
use crate::geometry::{finite_within, rounding_at, Capsule, Vec3};
use serde::{de::Error, Deserialize, Deserializer, Serialize};

/// Raise it with any change to what either form holds.
const VERSION: u32 = 6;

// The limits, which docs/networking.md lists.

/// Metres. No radius, height or length is less.
pub(super) const SMALLEST: f32 = 1.0e-4;
/// Metres. These take a human model whose centimetres were read as metres.
const LARGEST_RADIUS: f32 = 100.0;
const LARGEST_SIZE: f32 = 400.0;
/// Metres from the body's origin to its capsule, or from that to what it touches.
const FURTHEST_OFFSET: f32 = 2000.0;
/// Metres from the world's origin. An `f32` counts whole metres only to a sixtieth of this.
const FURTHEST_POSITION: f32 = 1.0e9;
/// Metres per second. Knockbacks add up, and a snapshot of a faster character has this speed.
const FASTEST: f32 = 10.0 * SPEED_LIMIT;
/// Seconds. A clock that adds up ticks in an `f32` stops short of this.
const LONGEST: f32 = 1.0e7;
/// Seconds. A longer tick, as after a spell in another browser tab, is recorded as this long.
pub const LONGEST_TICK: f32 = 10.0;
/// Radians per second, well over the greatest `turn_over_rate`.
const FASTEST_TURN: f32 = 1000.0;
/// The rise over a metre of a slope of 89.4°.
const STEEPEST: f32 = 100.0;
/// How many times its own size a character takes from a snapshot or a command. A capsule costs as
/// many triangles as it covers, so one far larger than the level was made for freezes a replay.
const LARGEST_GROWTH: f32 = 4.0;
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
/// Reading one fails if it is of another version, or holds a number that is not finite or is past
/// its limit, such as a radius over 100 m, a length over 400 m or a speed over 10 km/s.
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
    #[serde(deserialize_with = "direction")]
    pub(crate) front: Option<Vec3>,
}

impl Snapshot {
    pub(crate) fn new(mut state: State, relative_velocity: Vec3, ground_velocity: Vec3) -> Self {
        state.weight = Default::default();
        state.solver_error = None;
        if let Some(support) = &mut state.move_state.support {
            support.hit.owner = Default::default();
        }
        if let Some(attachment) = &mut state.move_state.attachment {
            attachment.body = Default::default();
        }
        let velocity = &mut state.move_state.velocity;
        velocity.vertical = velocity.vertical.clamp(-FASTEST, FASTEST);
        for part in [&mut velocity.knockback, &mut velocity.inherited] {
            *part = finite_within(*part, FASTEST);
        }
        Self {
            version: Version,
            state,
            relative_velocity: finite_within(relative_velocity, FASTEST),
            ground_velocity: finite_within(ground_velocity, FASTEST),
            front: None,
        }
    }

    /// Where the body's origin was, in world space.
    pub fn position(&self) -> Vec3 {
        self.state.position
    }

    /// The way that its model looked, in world space. `None` if it had no model.
    pub fn front(&self) -> Option<Vec3> {
        self.front
    }

    /// Its velocity in the world, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.relative_velocity + self.ground_velocity
    }
}

impl State {
    /// Whether every number is within its limits, so that the simulation can go on from it.
    pub fn is_sound(&self) -> bool {
        let (attitude, crouch) = (&self.attitude, &self.crouch);
        is_position(self.position)
            && is_within(self.remainder, rounding_at(self.position))
            && is_offset(self.foot_offset)
            && is_capsule(self.shape)
            && [self.up, attitude.head_axis, attitude.aim]
                .into_iter()
                .all(is_unit)
            && (attitude.rotation.norm() - 1.0).abs() < SLACK
            && attitude
                .turn_speed
                .is_none_or(|speed| (0.0..=FASTEST_TURN).contains(&speed))
            && crouch.standing_height.is_none_or(is_size)
            && crouch.height_lock.is_none_or(|height_lock| {
                height_lock.height.is_none_or(is_size) && is_time(height_lock.idle_for)
            })
            && self.fitted.is_none_or(|fitted| fitted.is_sound())
            && self.move_state.is_sound()
            && self.mode.is_none_or(|mode| !mode.has_nan())
    }

    /// The greatest of the state's lengths and heights, in metres.
    fn extent(&self) -> f32 {
        let fitted = self.fitted.iter().flat_map(|f| [f.size, f.standing_height]);
        fitted
            .chain(self.crouch.standing_height)
            .chain(
                self.crouch
                    .height_lock
                    .and_then(|height_lock| height_lock.height),
            )
            .fold(self.shape.length() + self.shape.stack.norm(), f32::max)
    }

    /// Whether a replay of these would keep the character anywhere near its present size.
    pub fn can_replay(&self, snapshot: &Snapshot, commands: &[Command]) -> bool {
        let requests = commands.iter().filter_map(|command| command.shape);
        let sizes = requests.flat_map(|request| {
            let fit = request.wanted;
            let length = 2.0 * (fit.radius + fit.reach.norm());
            [
                request.size,
                request.standing_height,
                fit.top - fit.bottom,
                length,
            ]
        });
        sizes.fold(snapshot.state.extent(), f32::max) <= LARGEST_GROWTH * self.extent()
    }
}

impl MoveState {
    fn is_sound(&self) -> bool {
        let velocity = &self.velocity;
        let velocities = [
            velocity.own,
            velocity.knockback,
            velocity.inherited,
            self.arrival.velocity,
            self.air_heading,
        ];
        let speeds = [velocity.vertical, self.free_rise].map(f32::abs);
        let normals = [self.steep, self.blocked_by, self.avoidance.away];
        let mut times = [self.arrival.waited, self.hold_cooldown]
            .into_iter()
            .chain(self.jump.clocks())
            .chain(self.avoidance.clocks());
        velocities.into_iter().all(|part| is_within(part, FASTEST))
            && speeds.into_iter().all(is_speed)
            && is_speed(self.take_off_speed)
            && normals.into_iter().flatten().all(is_unit)
            && times.all(is_time)
            && self.drop_left.is_none_or(is_distance)
            && self.support.is_none_or(|support| support.is_sound())
            && self
                .ground_cache
                .is_none_or(|ground_cache| ground_cache.is_sound())
            && self
                .attachment
                .is_none_or(|attachment| attachment.is_sound())
    }
}

impl Support {
    fn is_sound(&self) -> bool {
        is_unit(self.normal)
            && is_unit(self.hit.normal)
            && is_position(self.hit.point)
            && self.top.abs() <= FURTHEST_POSITION
    }
}

impl Attachment {
    fn is_sound(&self) -> bool {
        is_offset(self.offset) && is_unit(self.normal)
    }
}

impl Fitted {
    fn is_sound(&self) -> bool {
        is_size(self.size) && is_size(self.standing_height) && is_distance(self.floor)
    }
}

impl ShapeRequest {
    fn is_sound(&self) -> bool {
        let fit = &self.wanted;
        let sizes = [fit.top - fit.bottom, self.size, self.standing_height];
        is_unit(self.up)
            && is_radius(fit.radius)
            && sizes.into_iter().all(is_size)
            && is_distance(fit.bottom)
            && is_distance(self.floor)
            && is_offset(fit.centre)
            && is_within(fit.reach, LARGEST_SIZE / 2.0)
            && fit.row_slope.is_none_or(|slope| is_within(slope, STEEPEST))
            && self.lift_speed.is_none_or(is_speed)
    }
}

// Each of these is false for NaN.

pub(super) fn is_unit(vector: Vec3) -> bool {
    (vector.norm() - 1.0).abs() < SLACK
}

fn is_within(vector: Vec3, length: f32) -> bool {
    vector.norm() * (1.0 - SLACK) <= length
}

pub(super) fn is_position(point: Vec3) -> bool {
    is_within(point, FURTHEST_POSITION)
}

pub(super) fn is_offset(vector: Vec3) -> bool {
    is_within(vector, FURTHEST_OFFSET)
}

/// Either way.
fn is_distance(metres: f32) -> bool {
    metres.abs() <= FURTHEST_OFFSET
}

fn is_radius(metres: f32) -> bool {
    (SMALLEST..=LARGEST_RADIUS).contains(&metres)
}

fn is_size(metres: f32) -> bool {
    (SMALLEST..=LARGEST_SIZE).contains(&metres)
}

pub(super) fn is_capsule(shape: Capsule) -> bool {
    is_radius(shape.radius) && is_size(shape.length()) && is_within(shape.stack, LARGEST_SIZE)
}

fn is_speed(speed: f32) -> bool {
    (0.0..=FASTEST).contains(&speed)
}

fn is_time(seconds: f32) -> bool {
    (0.0..=LONGEST).contains(&seconds)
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
            checked(from, |read: &T| (*read).into().is_none_or(|read| is_within(read, $length)))
        }
    )*};
}

vector_readers!(direction: 1.0, velocity: SPEED_LIMIT, gravity: GRAVITY_LIMIT, position: FURTHEST_POSITION, any_velocity: FASTEST);

pub fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    checked(from, |seconds| (0.0..=LONGEST_TICK).contains(seconds))
}

pub fn shape<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ShapeRequest>, D::Error> {
    checked(from, |read: &Option<_>| {
        read.as_ref().is_none_or(ShapeRequest::is_sound)
    })
}

fn state<'de, D: Deserializer<'de>>(from: D) -> Result<State, D::Error> {
    checked(from, State::is_sound)
}
