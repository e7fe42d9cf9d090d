//! Tells when a ragdoll has come to rest, and keeps it so.
//!
//! The solver never quite settles a chain of joints: limbs tremble and creep until they sleep, and
//! trembling keeps them awake. So a ragdoll at rest is drawn in one pose, and stopped after every step.
//! The velocity that the next step gives it then shows what acts on it. Its limbs stay dynamic, and give
//! way to the first thing that hits them.

use super::{Flow, Limbs, Site};
use crate::geometry::{ease, saved_fields};
use fyrox::core::algebra::Isometry3;

// Lengths and speeds are for a person.
/// A ragdoll whose limbs all stay within that many metres for this many seconds is at rest.
const STILL: f32 = 0.03;
const STILL_TIME: f32 = 0.3;
/// Seconds after a hit from which those metres grow ever faster, up to that many times over. A slow roll
/// could go on for long.
const PATIENCE: f32 = 1.0;
const MOST_SLACK: f32 = 7.0;
/// Metres from a limb's middle at which a turn is measured.
const LEVER: f32 = 0.15;

/// A limb has been hit if it gains this many times what gravity gives in a step, and that many m/s more.
const JOLT: f32 = 2.5;
const LEAST_JOLT: f32 = 0.25;
/// The body has lost its support if it gains this share of that, and that many m/s more, for about this
/// many seconds.
const SAG: f32 = 0.4;
const LEAST_SAG: f32 = 0.01;
const SAG_TIME: f32 = 0.05;
/// Metres from where it is drawn that physics has a limb which may be being pushed, and one which has
/// sagged too far for that to go on.
const NUDGED: f32 = 0.04;
const SAGGED: f32 = 0.2;

/// Metres per second through the water under which a body that floats is at rest, and over which it no
/// longer is.
const DRIFTING: f32 = 0.2;
const STIRRED: f32 = 1.0;

/// The step that has just been made.
pub struct Step {
    pub dt: f32,
    /// In m/s².
    pub gravity: f32,
    /// How what the ragdoll lies on or floats in moves.
    pub flow: Flow,
    /// The body's size over a person's.
    pub scale: f32,
    /// The grip of what the ragdoll lies on, from 0 to 1.
    pub grip: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Rest {
    /// The limbs' poses under the holder, which they have kept near for that many seconds.
    poses: Vec<Isometry3<f32>>,
    still_for: f32,
    /// Seconds.
    since_hit: f32,
    /// The speed that recent steps have given the whole body at rest.
    sag: f32,
}

saved_fields!(Rest: poses, still_for, since_hit, sag);

impl Rest {
    /// Seconds for which it has been at rest, if it is.
    pub fn time(&self) -> Option<f32> {
        Some(self.still_for - STILL_TIME).filter(|time| *time >= 0.0)
    }

    /// Whether the limbs are being stopped.
    pub fn is_held(&self) -> bool {
        self.time().is_some() && !self.poses.is_empty()
    }

    /// For a ragdoll that is not afloat.
    pub fn hold(&mut self, site: &mut Site, limbs: &mut Limbs, step: &Step) {
        let gaps = limbs.list.iter().zip(&self.poses).map(|(limb, pose)| {
            let now = &limb.motion.pose;
            let turn = 2.0 * (now.rotation * pose.rotation.inverse()).imag().norm();
            (now.translation.vector - pose.translation.vector).norm() / step.scale + LEVER * turn
        });
        let gap = gaps.reduce(f32::max).unwrap_or(f32::MAX);
        self.since_hit += step.dt;
        let was_held = self.is_held();
        let is_still = if was_held {
            let is_moved = self.is_moved(limbs, step);
            // The engine passes a pose on to physics only if the node's has changed since the last step.
            // That would wake the limb, and this does not.
            limbs.put_at(site.graph, &self.poses);
            let is_still = !is_moved && (gap < NUDGED || !limbs.are_pressed(site));
            if !is_still || gap > SAGGED {
                limbs.prepare_return(site.graph);
            }
            is_still
        } else {
            let late = (self.since_hit - PATIENCE).max(0.0);
            let slack = (late * late.max(1.0)).min(MOST_SLACK - 1.0);
            // A slow slide over ice is not to be cut short.
            gap < STILL * (1.0 + slack * step.grip)
        };
        self.still_for = if is_still {
            self.still_for + step.dt
        } else {
            0.0
        };
        if !is_still || self.is_held() && !was_held {
            self.sag = 0.0;
            self.poses.clear();
            self.poses
                .extend(limbs.list.iter().map(|limb| limb.motion.pose));
        }
        if self.is_held() {
            limbs.scale_motion(&step.flow, 0.0);
        }
    }

    fn is_moved(&mut self, limbs: &Limbs, step: &Step) -> bool {
        let gains = limbs
            .list
            .iter()
            .map(|it| (it.motion.velocity - step.flow.at(it.centre())).norm());
        let fastest = gains.fold(0.0, f32::max);
        self.sag += (limbs.velocity(&step.flow).norm() - self.sag) * ease(step.dt, SAG_TIME);
        let fall = step.gravity * step.dt;
        fastest > JOLT * fall + LEAST_JOLT * step.scale
            || self.sag > SAG * fall + LEAST_SAG * step.scale
    }

    /// For a ragdoll that is afloat, which drifts and so is never stopped.
    pub fn watch(&mut self, limbs: &Limbs, step: &Step) {
        let most = if self.time().is_some() {
            STIRRED
        } else {
            DRIFTING
        };
        let is_still = limbs.top_speed(&step.flow) < most * step.scale;
        self.since_hit += step.dt;
        self.still_for = if is_still {
            self.still_for + step.dt
        } else {
            0.0
        };
        self.poses.clear();
    }
}
