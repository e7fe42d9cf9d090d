//! How far from the body to show the model and the cameras, so that they glide over steps.

use super::{
    footing::{Footing, Support, Walker},
    motor::Path,
    SlopeMovement,
};
use crate::{
    engine::CONTACT_GAP,
    geometry::{direction, ease, level, rise, Vec3},
};

/// Metres along the way at which the floor is sampled. They span about one tread, so that their mean
/// is the line through the middle of a flight's steps.
const STRIDE_SAMPLES: [f32; 4] = [-0.105, -0.035, 0.035, 0.105];
/// Metres. Stairs seldom have more than one step in this distance.
const SHORT_TREAD: f32 = 0.25;
/// The cosine of 5°. Floors this nearly parallel are treads; a change of slope is no step.
const PARALLEL_FLOORS: f32 = 0.996;
/// Metres per second. Faster than this, the treads pass too quickly for the feet to follow each.
const BRISK: f32 = 1.0;
/// Metres. An offset this small is over; ending it lets the nodes rest.
const SETTLED: f32 = 1.0e-4;

/// Offsets in metres along the up axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepSmoothing {
    pub shown_view: f32,
    pub shown_model: f32,
    view: f32,
    model: f32,
    /// How far the camera has followed a crouch down.
    duck: f32,
}

/// The character at the end of a tick.
pub struct Stand<'a> {
    pub path: &'a Path,
    /// `None` in the air, and where there are no feet to plant.
    pub support: Option<&'a Support>,
    /// The body's origin, over which the model stands.
    pub origin: Vec3,
    /// Metres by which crouching has lowered the capsule's top.
    pub crouched_by: f32,
}

impl StepSmoothing {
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

        let planted = match stand.support.filter(|_| *settings.ground.plant_feet) {
            Some(support) => planted(walker, support, stand, lag),
            None => 0.0,
        };
        let limit =
            walker.max_step + walker.clearance() + level(walker.shape.spine, walker.up).norm();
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
}

/// The model's offset with its feet on the ground.
fn planted(walker: &Walker, support: &Support, stand: &Stand, lag: f32) -> f32 {
    let (foot, up) = (stand.path.foot, walker.up);
    let bottom = walker.height(foot) - walker.shape.radius;
    let on_plane = match support.footing {
        Footing::Perch => return support.top - bottom,
        Footing::Slope if walker.shape.leans(up) => {
            let (contact, normal) = (support.hit.point, support.normal);
            walker.height(contact) + rise(level(stand.origin - contact, up), normal, up) - bottom
        }
        Footing::Slope => -CONTACT_GAP - walker.clearance() * (1.0 / support.normal.dot(&up) - 1.0),
        Footing::Step => support.top - bottom,
    };
    // The height of the floor `ahead` of the origin, less what the slope accounts for, if it is
    // within some `steps` of the height `near`.
    let floor = |ahead: Vec3, near: f32, steps: f32| {
        let (slope, reach) = (
            rise(ahead, support.normal, up),
            steps * walker.max_step + CONTACT_GAP,
        );
        let from = walker.at_height(stand.origin + ahead, bottom + near + slope + reach);
        let ray = walker.solids.ray(from, -up, 2.0 * reach)?;
        let is_tread = walker.is_floor(&ray) && ray.normal.dot(&support.normal) > PARALLEL_FLOORS;
        is_tread.then_some(walker.height(ray.point) - slope - bottom)
    };
    let is_on_step = support.footing == Footing::Step;
    let steps_in = |distance: f32| {
        if is_on_step {
            1.0 + (distance / SHORT_TREAD).floor()
        } else {
            1.0
        }
    };
    let here = floor(Vec3::zeros(), on_plane, steps_in(walker.clearance())).unwrap_or(on_plane);
    let velocity = level(stand.path.velocity, up);
    let Some(heading) = direction(velocity) else {
        return here;
    };
    // Smoothing trails by its lag, so the floor is taken from where the feet will be by then.
    let pace = (velocity.norm() / BRISK).min(1.0);
    let mut last = (0.0, here);
    let samples = STRIDE_SAMPLES.map(|along| {
        let ahead = velocity.norm() * lag + along * pace;
        let height = floor(heading * ahead, last.1, steps_in((ahead - last.0).abs()));
        last = (ahead, height.unwrap_or(last.1));
        last.1
    });
    samples.iter().sum::<f32>() / samples.len() as f32
}
