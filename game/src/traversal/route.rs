//! Follows the route of a mantle or a vault.

use super::{
    climber::Climber,
    geometry::{direction, Vec3},
    hands::right_of,
    speed_limit,
};
use serde::{Deserialize, Serialize};
use surefoot::{Handhold, ModeContext};

/// The share of a step that must be made. With less, something has come in the way.
const LEAST_PROGRESS: f32 = 0.3;
/// A capsule that is this much taller than planned has yet to be drawn up.
const TUCK_SLACK: f32 = 0.1;
/// Metres. A route that is read from a snapshot with a greater length in it is damaged.
const LONGEST: f32 = 2000.0;

/// Where the foot is to go, in the axes of the handhold, which the route moves and turns with.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Route {
    /// Out from the wall, up, and to the right.
    corners: [Vec3; 4],
    /// The corner that the foot is heading for.
    next: u8,
    /// Metres in all.
    pub length: f32,
    /// The height over the handhold that the capsule's top keeps while its bottom rises.
    head: f32,
    /// Metres from the soles up to the handhold, at the start.
    pub rise: f32,
    /// Radians from upright by which the body leans at the start.
    pub lean: f32,
    /// Whether there is no room to stand at the end.
    pub ends_low: bool,
}

/// How a step along a route has gone.
pub enum Progress {
    /// With the share of the route that is behind the character.
    UnderWay(f32),
    Arrived,
    Blocked,
}

fn axes(handhold: &Handhold, up: Vec3) -> [Vec3; 3] {
    [handhold.normal, up, right_of(handhold, up)]
}

fn length_from(start: Vec3, corners: &[Vec3]) -> f32 {
    let legs = [&start].into_iter().chain(corners).zip(corners);
    legs.map(|(from, to)| (to - from).norm()).sum()
}

impl Route {
    /// From where the climber is, with the capsule's top kept at the height `head`.
    pub fn new(climber: &Climber, handhold: &Handhold, corners: [Vec3; 4], head: f32) -> Self {
        let (axes, held) = (axes(handhold, climber.up), handhold.local_point);
        let in_axes = |corner: Vec3| Vec3::from(axes.map(|axis| (corner - held).dot(&axis)));
        Self {
            corners: corners.map(in_axes),
            next: 0,
            length: length_from(climber.foot, &corners),
            head: head - climber.height(held),
            rise: climber.rise_to(held),
            lean: 0.0,
            ends_low: false,
        }
    }

    /// False for the default, and for a route that no plan could have made.
    pub fn is_sound(&self) -> bool {
        let lengths = [self.length, self.head, self.rise].into_iter();
        let mut lengths = lengths.chain(self.corners.map(|corner| corner.norm()));
        usize::from(self.next) < self.corners.len()
            && self.length > 0.0
            && lengths.all(|metres| metres.abs() <= LONGEST)
    }

    /// A `share` of the route's length, as a share of a clip that is at these `phases` at the corners.
    pub fn phase_at(&self, share: f32, phases: [f32; 4]) -> f32 {
        let mut left = (1.0 - share) * self.length;
        for corner in (1..4).rev() {
            let leg = (self.corners[corner] - self.corners[corner - 1]).norm();
            if left < leg {
                return phases[corner] + (phases[corner - 1] - phases[corner]) * left / leg;
            }
            left -= leg;
        }
        phases[0] * (1.0 - left / (left + share * self.length).max(f32::MIN_POSITIVE))
    }

    /// The horizontal direction of the last leg.
    pub fn heading(&self, handhold: &Handhold, up: Vec3) -> Vec3 {
        let leg = self.corners[3] - self.corners[2];
        let way = handhold.normal * leg.x + right_of(handhold, up) * leg.z;
        direction(way).unwrap_or(-handhold.normal)
    }

    /// Goes on at `speed` m/s for one step, and draws the capsule up as the foot rises.
    pub fn follow(
        &mut self,
        character: &mut ModeContext,
        handhold: &Handhold,
        speed: f32,
    ) -> Progress {
        let (from, dt, held) = (character.local_foot(), character.dt(), handhold.local_point);
        let [out, up, right] = axes(handhold, character.up());
        let corners = self
            .corners
            .map(|at| held + out * at.x + up * at.y + right * at.z);
        let (mut to, mut left) = (from, speed.min(speed_limit(character)) * dt);
        for corner in &corners[self.next.into()..] {
            let leg = corner - to;
            to += leg.cap_magnitude(left);
            left -= leg.norm();
            if left < 0.0 {
                break;
            }
            self.next += 1;
        }
        character.slide((to - from) / dt);

        let (climber, ahead) = (Climber::of(character), &corners[self.next.into()..]);
        if ahead.is_empty() {
            return Progress::Arrived;
        }
        let (planned, made) = (to - from, climber.foot - from);
        let remaining = length_from(climber.foot, ahead);
        // A body that something else holds back is left behind by a ledge that moves.
        let is_left_behind = remaining > self.length + climber.radius;
        let height = climber.tucked_height(climber.foot, climber.height(held) + self.head);
        // The route was swept with a lower capsule than the first tick has.
        let is_too_tall = character.height() > height + TUCK_SLACK * climber.scale;
        let is_stopped = made.dot(&planned) < LEAST_PROGRESS * planned.norm_squared();
        if is_stopped && !is_too_tall || is_left_behind {
            return Progress::Blocked;
        }
        character.set_height(height);
        Progress::UnderWay((1.0 - remaining / self.length).max(0.0))
    }
}
