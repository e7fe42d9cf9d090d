//! Chooses the capsule for a pose, and evens it out over time.

use super::{
    bounds::Bounds,
    girth::{Girth, Limits},
    outline::Envelope,
};
use crate::geometry::{ease, saved_fields, scale_of, Fit, NEGLIGIBLE};

/// Metres that the capsule's radius, centre and length may be off before they follow the pose. On a
/// slope each of the three moves the body, so breathing must not change them.
pub const SLACK: f32 = 0.02;
/// Seconds for which the capsule then follows the pose. It ends up at what the new pose asks for,
/// whatever pose came before.
const FOLLOW_SPELL: f32 = 1.2;
/// Metres by which the capsule may be wider than the pose, to hold the poses just before.
const MAX_HOLD: f32 = 0.08;
/// The time constant of the following, in seconds. It evens out the swing of the limbs.
const FOLLOW_TIME: f32 = 0.15;
/// Metres that the capsule may fall behind by, where the head or the torso would be left outside.
const MAX_LAG: f32 = 0.04;
/// Seconds after the first fit during which there is no slack, while the first clip takes over
/// from the rest pose.
const SETTLING_TIME: f32 = 0.1;
/// A body lies down when it is flatter than this.
const LIES: Flatness = Flatness {
    aspect: 1.25,
    sprawl: 1.2,
};
/// A lying body gets up when it is no longer flatter than this.
const GETS_UP: Flatness = Flatness {
    aspect: 1.05,
    sprawl: 0.8,
};
/// Half way between lying down and getting up.
const UNDECIDED: Flatness = Flatness {
    aspect: (LIES.aspect + GETS_UP.aspect) / 2.0,
    sprawl: (LIES.sprawl + GETS_UP.sprawl) / 2.0,
};
/// Seconds for which a pose between `GETS_UP` and `LIES` must stay on one side of `UNDECIDED`, for
/// that side to decide the stance. A pose that wavers changes nothing.
const DECIDING_TIME: f32 = 0.6;
/// Seconds that a pose must lie for before the capsule lies down, so that a lunge does not flip the
/// capsule.
const LIE_DELAY: f32 = 0.06;
/// Seconds after getting up during which the capsule does not lie again, so that a roll flips it only
/// once.
const STAY_UP: f32 = 0.7;
/// A pose has leapt if it spreads by more than this share of the body's size in a tick. A leap counts
/// only if it lasts.
const LEAP: f32 = 0.22;
/// Body sizes a second. In a long tick, a slower spread is no leap.
const LEAP_SPEED: f32 = 4.0;

/// A pose is flatter than this if it passes both limits.
struct Flatness {
    /// The body's length over its height.
    aspect: f32,
    /// As [`Bounds::sprawl`].
    sprawl: f32,
}

/// `DynamicCapsule`'s settings as plain numbers, each in its range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FitConfig {
    pub height_padding: f32,
    pub radius_padding: f32,
    pub untuck_speed: f32,
    pub max_tuck: f32,
    pub keep_upright: bool,
    pub min_height: f32,
    pub max_height: f32,
    pub min_radius: f32,
    pub max_radius: f32,
}

/// How the body is placed in one tick.
#[derive(Clone, Copy)]
pub struct Posture {
    pub grounded: bool,
    pub is_idle: bool,
    /// The height of the capsule's bottom now.
    pub bottom: f32,
    pub dt: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Fitter {
    /// Seconds since the first fit.
    age: f32,
    girth: Girth,
    follows_for: f32,
    was_idle: bool,
    envelope: Envelope,
    pub is_lying: bool,
    /// Seconds for which the pose has been nearer to the other stance.
    doubted_for: f32,
    lain_for: f32,
    stays_up_for: f32,
    /// The last pose, and whether it was reached by a leap.
    last: Option<(Bounds, bool)>,
}

saved_fields!(
    Fitter: age, girth, follows_for, was_idle, envelope, is_lying, doubted_for, lain_for, stays_up_for, last
);

impl FitConfig {
    /// The capsule's height for a pose that is this tall, in metres.
    pub fn height(&self, pose: f32) -> f32 {
        let min_radius = self.min_radius.min(self.max_radius);
        (pose + self.height_padding)
            .max(self.min_height.max(2.0 * min_radius))
            .min(self.max_height)
    }
}

impl Fitter {
    pub fn is_settling(&self) -> bool {
        self.age < SETTLING_TIME
    }

    /// The capsule to have after this tick, if there is room for it.
    pub fn next(&mut self, config: &FitConfig, pose: Bounds, now: Posture) -> Fit {
        let pose = self.without_glitch(pose, &now);
        let is_settling = self.is_settling();
        // The distances above are for a person, and would be most of a mouse.
        let unit = scale_of(pose.rest.length).min(1.0);
        let bottom = if is_settling {
            pose.floor
        } else if now.grounded {
            // Following the feet here would bounce the body with every stride.
            pose.floor.max(now.bottom - config.untuck_speed * now.dt)
        } else if pose.is_submerged {
            pose.low
        } else {
            // Pointed toes would make a landing early.
            pose.low.clamp(pose.floor, pose.floor + config.max_tuck)
        };
        let height = config.height(pose.high - bottom);

        self.choose_stance(&pose, config.keep_upright, now.dt);
        let limits = Limits {
            config,
            bottom,
            height,
            unit,
        };
        if is_settling {
            self.envelope = Envelope::default();
        }
        let held = self.envelope.hold(pose.outline, MAX_HOLD * unit, now.dt);
        let is_row = self.is_lying && pose.animal_axis.is_some();
        let girth_of = |pose: &Bounds| {
            if self.is_lying {
                Girth::lying(pose, &limits)
            } else {
                Girth::upright(pose, &limits)
            }
        };
        let mut target = girth_of(&Bounds {
            outline: held,
            ..pose
        });
        let least = girth_of(&Bounds {
            limb_radius: 0.0,
            ..pose
        });
        // Which end is the higher may change, and the capsule must not swing round for that.
        if target.reach.dot(&self.girth.reach) < 0.0 {
            target.reach = -target.reach;
        }
        // The slack must leave no trace of what the character did before it stood still.
        if now.is_idle && !self.was_idle {
            self.follows_for = FOLLOW_SPELL;
        }
        self.was_idle = now.is_idle;
        self.follow(target, unit, now.dt);
        // However fast the torso moves, it is not left behind.
        let girth = &mut self.girth;
        let lag = MAX_LAG * unit;
        girth.centre = target.centre + (girth.centre - target.centre).cap_magnitude(lag);
        let reach_lag = if self.is_lying { lag } else { 0.0 };
        girth.reach = target.reach + (girth.reach - target.reach).cap_magnitude(reach_lag);
        girth.radius = if self.is_lying && !is_row {
            target.radius
        } else {
            girth.radius.max(least.radius - lag)
        };
        if !self.is_lying {
            girth.hold_spine(&pose, &limits);
        }
        self.age += now.dt;
        Fit {
            bottom,
            top: bottom + height,
            radius: limits.radius(self.girth.radius).min(height / 2.0),
            centre: pose.heading.to_world(self.girth.centre),
            reach: pose.heading.to_world(self.girth.reach),
            row_slope: is_row.then(Default::default),
        }
    }

    /// A pose that leaps is held back for a tick, in case it is a T-pose between two clips.
    fn without_glitch(&mut self, pose: Bounds, now: &Posture) -> Bounds {
        let limit = pose.rest.length * LEAP.max(LEAP_SPEED * now.dt);
        let leapt = self
            .last
            .is_some_and(|(last, _)| pose.spread_since(&last) > limit);
        match self.last.replace((pose, leapt)) {
            Some((last, false)) if leapt && !self.is_settling() => Bounds {
                heading: pose.heading,
                rest: pose.rest,
                high: last.high.min(pose.high),
                ..last
            },
            _ => pose,
        }
    }

    fn choose_stance(&mut self, pose: &Bounds, keep_upright: bool, dt: f32) {
        let aspect = 2.0 * pose.half_length.norm() / (pose.high - pose.low);
        let passes = |least: Flatness| aspect > least.aspect && pose.sprawl > least.sprawl;
        let is_doubted = passes(UNDECIDED) != self.is_lying;
        self.doubted_for = if is_doubted {
            self.doubted_for + dt
        } else {
            0.0
        };
        let limits = if self.doubted_for > DECIDING_TIME || self.is_settling() {
            UNDECIDED
        } else if self.is_lying {
            GETS_UP
        } else {
            LIES
        };
        let lies = !keep_upright && (pose.animal_axis.is_some() || passes(limits));
        self.lain_for = if lies { self.lain_for + dt } else { 0.0 };
        self.stays_up_for = if self.is_lying {
            STAY_UP
        } else {
            self.stays_up_for - dt
        };
        let is_due = self.lain_for > LIE_DELAY && self.stays_up_for <= 0.0;
        self.is_lying = lies && (self.is_lying || self.is_settling() || is_due);
    }

    fn follow(&mut self, target: Girth, unit: f32, dt: f32) {
        let is_settling = self.is_settling();
        let girth = &mut self.girth;
        let widening = target.radius - girth.radius;
        let shift = target.centre - girth.centre;
        let stretch = target.reach - girth.reach;
        let off = widening.abs().max(shift.norm() + stretch.norm());
        self.follows_for = if is_settling || off > unit * SLACK {
            FOLLOW_SPELL
        } else {
            self.follows_for - dt
        };
        let share = if is_settling {
            1.0
        } else if self.follows_for > 0.0 && off > 2.0 * NEGLIGIBLE {
            ease(dt, FOLLOW_TIME).max((2.0 * NEGLIGIBLE / off).min(1.0))
        } else {
            0.0
        };
        girth.radius += widening * share;
        girth.centre += shift * share;
        girth.reach += stretch * share;
    }
}
