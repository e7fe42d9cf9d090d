//! Chooses the capsule for a pose.

use super::{skeleton::Pose, DynamicCapsule};
use crate::{
    math::{direction, ease, level, Vec3},
    physics::Pill,
};
use std::f32::consts::FRAC_1_SQRT_2;

/// Metres. Anything thinner slips into cracks.
const MIN_RADIUS: f32 = 0.05;
/// Metres. A smaller change is not worth giving physics a new shape.
const NEGLIGIBLE: f32 = 0.0005;
/// Metres that the radius and the centre may be off before they follow. On a slope each of them
/// moves the body, so breathing must not.
const SLACK: f32 = 0.03;
/// Metres off at which they stop following again.
const CAUGHT_UP: f32 = 0.004;
/// Seconds that the radius and the centre take to follow, which evens out the swing of the limbs.
const FOLLOW_TIME: f32 = 0.15;
/// Seconds after the first fit during which there is no slack, while the first clip takes over
/// from the rest pose.
const SETTLING_TIME: f32 = 0.1;
/// Metres per second at which a height that was only a stretch or a wave is forgotten.
const FORGET_SPEED: f32 = 0.05;

/// The lowest and highest of the points along `axis`.
pub fn extent(points: impl Iterator<Item = Vec3>, axis: Vec3) -> (f32, f32) {
    points.fold((f32::MAX, f32::MIN), |(low, high), point| {
        let along = point.dot(&axis);
        (low.min(along), high.max(along))
    })
}

/// The box around a pose, turned as the model is.
pub struct Bounds {
    low: f32,
    high: f32,
    floor: f32,
    centre: Vec3,
    /// The narrowest horizontal extent.
    width: f32,
}

impl Bounds {
    pub fn of(pose: &Pose, up: Vec3) -> Option<Self> {
        let model_axes = (0..3).filter_map(|i| direction(pose.model.column(i).xyz()));
        let most_level = model_axes.min_by(|a, b| a.dot(&up).abs().total_cmp(&b.dot(&up).abs()))?;
        let side = direction(level(most_level, up))?;
        let front = side.cross(&up);
        let reach = |axis: Vec3| extent(pose.points.iter().copied(), axis);
        let [(low, high), across, along] = [up, side, front].map(reach);
        // Not only across and along: a fighting stance is narrowest on a diagonal.
        let [left, right] = [side + front, side - front].map(|way| reach(way * FRAC_1_SQRT_2));
        let widths = [across, along, left, right].map(|(near, far)| far - near);
        let bounds = Self {
            low,
            high,
            floor: pose.floor,
            centre: side * (across.0 + across.1) / 2.0 + front * (along.0 + along.1) / 2.0,
            width: widths.into_iter().fold(f32::MAX, f32::min),
        };
        let sum = high - low + bounds.floor + bounds.width + bounds.centre.norm();
        (high > low && sum.is_finite()).then_some(bounds)
    }
}

/// An upright capsule, measured from the body's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub bottom: f32,
    pub top: f32,
    pub radius: f32,
    /// Horizontal.
    pub centre: Vec3,
}

impl Fit {
    pub fn of(foot: Vec3, pill: Pill, up: Vec3) -> Self {
        Self {
            bottom: foot.dot(&up) - pill.radius,
            top: (foot + pill.spine).dot(&up) + pill.radius,
            radius: pill.radius,
            centre: level(foot + pill.spine / 2.0, up),
        }
    }

    /// The foot and the shape.
    pub fn shape(&self, up: Vec3) -> (Vec3, Pill) {
        let height = self.top - self.bottom;
        let radius = self.radius.min(height / 2.0);
        let foot = self.centre + up * (self.bottom + radius);
        (foot, Pill::upright(height, radius, up))
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let changes = [
            self.bottom - other.bottom,
            self.top - other.top,
            self.radius - other.radius,
            (self.centre - other.centre).norm(),
        ];
        changes.iter().any(|change| change.abs() > NEGLIGIBLE)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fitter {
    /// Seconds since the first fit.
    age: f32,
    is_following: bool,
    /// How tall the capsule is when the character stands, in metres.
    pub standing_height: f32,
}

impl Fitter {
    /// The capsule to have after `dt`, were there room for it.
    pub fn next(
        &mut self,
        settings: &DynamicCapsule,
        pose: &Bounds,
        now: &Fit,
        grounded: bool,
        crouching: bool,
        dt: f32,
    ) -> Fit {
        let is_settling = self.age < SETTLING_TIME;
        let bottom = if self.age == 0.0 {
            pose.floor
        } else if grounded {
            // Following the feet here would bounce the body with every stride.
            pose.floor.max(now.bottom - *settings.untuck_speed * dt)
        } else {
            pose.low.max(pose.floor)
        };
        self.age += dt;
        let top = (pose.high + *settings.height_padding).max(bottom + 2.0 * MIN_RADIUS);
        let radius = (pose.width / 2.0 + *settings.radius_padding).max(MIN_RADIUS);

        if is_settling {
            self.standing_height = top - pose.floor;
        } else if grounded && !crouching {
            self.standing_height = (top - pose.floor).max(self.standing_height - FORGET_SPEED * dt);
        }
        let (widening, shift) = (radius - now.radius, pose.centre - now.centre);
        let off = widening.abs().max(shift.norm());
        self.is_following = off > if self.is_following { CAUGHT_UP } else { SLACK };
        let share = match (is_settling, self.is_following) {
            (true, _) => 1.0,
            (false, true) => ease(dt, FOLLOW_TIME).max(2.0 * NEGLIGIBLE / off),
            (false, false) => 0.0,
        };
        Fit {
            bottom,
            top,
            // A lying body is as wide as it is high.
            radius: (now.radius + widening * share).min((top - bottom) / 2.0),
            centre: now.centre + shift * share,
        }
    }
}
