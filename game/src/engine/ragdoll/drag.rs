//! Brings a fall to its end. Rigid limbs would roll down a gentle slope for ever, and take many seconds
//! to slither off a crate. Flesh and cloth do neither.

use super::{Limbs, Step};
use crate::geometry::{horizontal, saved_fields, Vec3};

/// The cosine of 42°. A body goes on sliding down a steeper face.
const FLOOR: f32 = 0.74;
/// Metres per second, for a person. Slower hips are no longer tumbling.
const SLOW: f32 = 1.5;

/// A drag that sets in after a while.
struct Onset {
    /// Seconds.
    after: f32,
    /// The drag is per second. It grows by this much in every second, up to the most.
    growth: f32,
    most: f32,
}

/// On the whole body's travel over a floor. The limbs still fall freely.
const TRAVEL: Onset = Onset {
    after: 0.5,
    growth: 7.0,
    most: 16.0,
};
/// On all motion of a body that is slow.
const ALL: Onset = Onset {
    after: 1.3,
    growth: 20.0,
    most: 30.0,
};

impl Onset {
    /// The share of a velocity that is left after `dt` seconds, at this `time`.
    fn kept(&self, time: f32, dt: f32) -> f32 {
        (-(self.growth * (time - self.after)).clamp(0.0, self.most) * dt).exp()
    }
}

/// Both times are in seconds since the last hit.
#[derive(Clone, Debug, Default)]
pub struct Drag {
    on_floor_for: f32,
    slow_for: f32,
}

saved_fields!(Drag: on_floor_for, slow_for);

impl Drag {
    /// For a body that is off the ground but near it. One that cartwheels down a slope mostly is.
    pub fn bounce(&mut self, dt: f32) {
        if self.on_floor_for > 0.0 {
            self.on_floor_for += dt;
        }
    }

    /// For a body on ground with this `normal`, in a coming step of `dt` seconds.
    pub fn apply(&mut self, limbs: &mut Limbs, step: &Step, normal: Vec3, up: Vec3, dt: f32) {
        if normal.dot(&up) > FLOOR {
            self.on_floor_for += dt;
            let lost = horizontal(limbs.velocity(&step.flow), up)
                * (1.0 - TRAVEL.kept(self.on_floor_for, dt * step.grip));
            limbs
                .list
                .iter_mut()
                .for_each(|limb| limb.motion.velocity -= lost);
        }
        if limbs.hip_speed(&step.flow) < SLOW * step.scale {
            self.slow_for += dt;
            let kept = ALL.kept(self.slow_for, dt);
            // On ice the limbs stop flailing as soon, but the body slides on.
            let slide = horizontal(limbs.velocity(&step.flow), normal);
            let spared = slide * (1.0 - kept) * (1.0 - step.grip);
            limbs.scale_motion(&step.flow, kept);
            for limb in &mut limbs.list {
                limb.motion.velocity += spared;
            }
        }
    }
}
