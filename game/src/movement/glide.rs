//! How far from the body to show the model and the cameras, so that they glide over steps.

use super::{
    footing::{Footing, Support, Walker},
    motor::Path,
    SlopeMovement,
};
use crate::{
    math::{ease, level, Vec3},
    physics::SKIN,
};

/// On stairs a round foot rides the edges, on average this share of a step above the treads.
const MEAN_STAIR_GAP: f32 = 0.75;
/// Metres per second. Faster than this, the treads pass too quickly for the feet to follow each.
const BRISK: f32 = 1.0;
/// Metres. An offset this small is over; ending it lets the nodes rest.
const SETTLED: f32 = 1.0e-4;

/// Offsets in metres along the up axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    pub shown_view: f32,
    pub shown_model: f32,
    view: f32,
    model: f32,
    /// How far the camera has followed a crouch down.
    duck: f32,
    /// The smoothed speed at which steps are climbed, in m/s.
    climb_rate: f32,
}

/// The character at the end of a tick.
pub struct Stand<'a> {
    pub path: &'a Path,
    pub support: Option<&'a Support>,
    /// The body's origin, over which the model stands.
    pub origin: Vec3,
    /// Metres by which crouching has lowered the capsule's top.
    pub crouched_by: f32,
}

impl Glide {
    /// Shows the last tick's offsets. A frame draws the body where it was before that tick's
    /// physics step, so the offsets that belong to its move are due a tick later too.
    pub fn publish(&mut self, duck: bool) {
        self.shown_view = self.view + if duck { self.duck } else { 0.0 };
        self.shown_model = self.model;
    }

    pub fn update(&mut self, walker: &Walker, settings: &SlopeMovement, stand: &Stand, dt: f32) {
        let lag = *settings.ground.step_smoothing;
        let share = ease(dt, lag);
        let jolt = stand.path.jolt;
        self.climb_rate += (jolt / dt - self.climb_rate) * share;
        let planted = match stand.support.filter(|_| *settings.ground.plant_feet) {
            Some(support) => self.planted(walker, support, stand, lag),
            None => 0.0,
        };
        let limit = walker.max_step + walker.clearance();
        let follow = |offset: &mut f32, target: f32| {
            let missing = (target - *offset) * (1.0 - share);
            *offset = target
                - if missing.abs() < SETTLED {
                    0.0
                } else {
                    missing
                };
        };
        for (offset, target) in [(&mut self.view, 0.0), (&mut self.model, planted)] {
            *offset = (*offset - jolt).clamp(-limit, limit);
            follow(offset, target);
        }
        follow(&mut self.duck, -stand.crouched_by);
    }

    /// The model's offset with its feet on the ground.
    fn planted(&self, walker: &Walker, support: &Support, stand: &Stand, lag: f32) -> f32 {
        let foot = stand.path.foot;
        let reach = walker.max_step + walker.clearance();
        let gap = walker.floor_gap(foot, stand.origin, reach);
        match support.footing {
            Footing::Slope => {
                // Beside a drop, the floor that the ray finds is not the one that is stood on.
                let most = walker.clearance() / walker.min_upness;
                -gap.filter(|gap| gap.abs() < most).unwrap_or(SKIN)
            }
            Footing::Perch => support.top - (walker.height(foot) - walker.pill.radius),
            Footing::Step { height } => {
                let pace = (level(stand.path.velocity, walker.up).norm() / BRISK).min(1.0);
                let gap = gap.unwrap_or(SKIN) * (1.0 - pace) + MEAN_STAIR_GAP * height * pace;
                // Smoothing trails a steady climb by its rate times the lag; aim that far ahead.
                self.climb_rate * lag - gap
            }
        }
    }
}
