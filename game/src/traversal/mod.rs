//! `Traversal`'s moves. Each is a [`Mode`](surefoot::Mode), written as a game's own would be: with
//! the crate's exported names and plain vector maths. A test compiles this folder outside the crate.
//!
//! Lengths are in metres for a character of 1.8 m, and are multiplied by its scale. Points are local:
//! see [`Surroundings`](surefoot::Surroundings).

mod climb;
mod climber;
mod hands;
mod hang;
mod ledge;
mod mantle;
mod planning;
mod route;
mod slide;
mod swim;
mod vault;

pub use climb::Climb;
pub use hang::Hang;
pub use ledge::ledge_at;
pub use mantle::Mantle;
pub use slide::{Crawl, Slide};
pub use swim::{Swim, FLOATS};
pub use vault::Vault;

use super::geometry;

/// How high over the feet the hands get.
pub const FULL_REACH: f32 = 2.25;
/// Under the default, so that a game's own modes are asked first and can take a move's place.
const PRIORITY: i8 = -1;
/// Metres per second. No move is faster, so that it can be followed by eye.
const TOP_SPEED: f32 = 11.0;
/// A character with a faster sprint may make its moves at this many times that sprint.
const OVER_A_SPRINT: f32 = 1.15;
/// The cosine of 52°: how far off square a wall may be approached.
const SQUARE_ENOUGH: f32 = 0.615;
/// The cosine of 30°. Input that has turned by less still asks for what it did, as round a corner.
const SAME_INPUT: f32 = 0.866;

/// The most that a move's speed may be, in m/s.
fn speed_limit(character: &surefoot::ModeContext) -> f32 {
    let by_size = TOP_SPEED * (character.size().scale() / 2.0).max(1.0);
    by_size.max(OVER_A_SPRINT * character.settings().sprint_speed)
}

/// The horizontal unit vector that input asks for.
fn pushing(character: &surefoot::ModeContext) -> Option<geometry::Vec3> {
    geometry::direction(character.wanted_velocity())
}
