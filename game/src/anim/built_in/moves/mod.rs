//! The clips of `Traversal`'s moves. In play they are placed by their hands, so only their shapes count.

mod climbing;
mod low;
mod swimming;

use super::{
    clips::{clip, Clip},
    get_up,
    pose::{smooth, Pose},
    v, Vec3,
};
use std::f32::consts::PI;
use strum::IntoEnumIterator;
use strum_macros::{AsRefStr, EnumIter};

/// The edge that is held: high enough for no foot to be near the floor.
const EDGE: Vec3 = v(0.0, 2.2, 0.0);
/// Seconds, for a clip that is played by progress or by distance. It only sets how many poses it has.
const UNTIMED: f32 = 0.5;

/// A built-in clip for a [`Cue`](crate::Cue) to show on any humanoid. A name under the animator's
/// [`move_clips`](crate::MoveClips) takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, EnumIter)]
#[strum(prefix = "move_clips.", serialize_all = "snake_case")]
#[non_exhaustive]
pub enum MoveClip {
    /// From hanging to standing on the top.
    Mantle,
    /// Over an obstacle.
    Vault,
    /// Hanging still.
    Hang,
    /// Hanging and moving to the right.
    Shimmy,
    /// Up a ladder.
    Climb,
    /// Sliding feet first.
    Slide,
    /// Crawling forwards.
    Crawl,
    /// Swimming forwards.
    Swim,
    /// Treading water.
    Tread,
    /// From lying on the back, feet to the front, to standing.
    GetUpFaceUp,
    /// From lying face down, head to the front, to standing.
    GetUpFaceDown,
}

impl MoveClip {
    /// The clip that a cue means by `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::iter().find(|clip| clip.as_ref() == name)
    }

    pub(crate) fn clip(self) -> Clip {
        let (seconds, pose): (_, fn(f32) -> Pose) = match self {
            Self::Mantle => (UNTIMED, climbing::mantle),
            Self::Vault => (UNTIMED, climbing::vault),
            Self::Hang => (3.0, climbing::hang),
            Self::Shimmy => (UNTIMED, climbing::shimmy),
            Self::Climb => (UNTIMED, climbing::climb),
            Self::Slide => (0.5, low::slide),
            Self::Crawl => (UNTIMED, low::crawl),
            Self::Swim => (1.1, swimming::swim),
            Self::Tread => (1.6, swimming::tread),
            Self::GetUpFaceUp => return get_up::face_up(),
            Self::GetUpFaceDown => return get_up::face_down(),
        };
        clip("", seconds, pose)
    }
}

/// Each key has the share of the clip at which it is reached.
fn through(keys: &[(f32, Pose)], share: f32) -> Pose {
    let at = |share: f32| {
        let next = keys
            .partition_point(|(at, _)| *at < share)
            .clamp(1, keys.len() - 1);
        let (from, a) = keys[next - 1];
        let (to, b) = keys[next];
        a.towards(&b, ((share - from) / (to - from)).clamp(0.0, 1.0))
    };
    // The mean of three rounds the corners off.
    let width = 0.04f32.min(share).min(1.0 - share);
    at(share - width)
        .towards(&at(share + width), 0.5)
        .towards(&at(share), 1.0 / 3.0)
}

/// A hand or a foot that is planted for the first half of a cycle: how far ahead it is, from 1 to -1
/// and back, and how far it is lifted, from 0 to 1.
fn tread_cycle(phase: f32) -> (f32, f32) {
    match 2.0 * phase.rem_euclid(1.0) {
        half if half < 1.0 => (1.0 - 2.0 * half, 0.0),
        half => (2.0 * smooth(half - 1.0) - 1.0, (PI * (half - 1.0)).sin()),
    }
}
