//! How far from the body to show the model and the cameras, so that they glide over steps, ease
//! across the corrections of a replay, and give way to walls.

use super::Shifts;
use crate::{
    engine::nodes,
    geometry::{direction, ease, horizontal, rise, Fit, Vec3},
    sim::{Footing, MoveResult, Mover, State, Support},
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::{graph::Graph, node::Node},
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
/// Metres. An offset this small is set to zero, so that the nodes are no longer written to.
const SETTLED: f32 = 1.0e-4;

/// Seconds in which all but a third of a correction is made up.
const CORRECTION_TIME: f32 = 0.08;
/// Seconds in which a model that gives way to a wall covers all but a third of the distance.
const GIVE_WAY_TIME: f32 = 0.03;
/// In character heights. A longer correction is shown at once: easing would fly through the level.
const LONGEST_CORRECTION: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// Seconds that the model and the cameras take to follow a step.
    pub lag: f32,
    pub plants_feet: bool,
    pub lowers_camera: bool,
}

/// Offsets in metres along the up axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit)]
#[visit(optional)]
pub struct StepSmoothing {
    /// The offsets that are drawn now. They are the `view` and `model` of the tick before.
    pub shown_view: f32,
    shown_model: f32,
    view: f32,
    model: f32,
    /// How far the camera has followed a crouch down.
    duck: f32,
    /// In world axes: from the body to where the character is shown, after a replay has moved the body.
    pub correction: Vec3,
    /// In world axes: how far the model is shown from a wall that it leans towards.
    giving_way: Vec3,
}

impl StepSmoothing {
    pub fn is_finite(&self) -> bool {
        let heights = self.shown_view + self.shown_model + self.view + self.model + self.duck;
        (heights + self.correction.norm() + self.giving_way.norm()).is_finite()
    }

    /// Shows the character at this `offset` from its body, and then eases the offset away.
    pub fn ease_from(&mut self, offset: Vec3, size: f32) {
        let total = self.correction + offset;
        self.correction = if total.norm() < LONGEST_CORRECTION * size {
            total
        } else {
            Vec3::zeros()
        };
    }

    /// For a body that has been put this much higher at once, rather than by its move.
    pub fn absorb(&mut self, rise: f32) {
        for offset in [
            &mut self.view,
            &mut self.model,
            &mut self.shown_view,
            &mut self.shown_model,
        ] {
            *offset -= rise;
        }
    }

    pub fn give_way(&mut self, wanted: Vec3, dt: f32) {
        let missing = (wanted - self.giving_way) * (1.0 - ease(dt, GIVE_WAY_TIME));
        self.giving_way = if missing.norm() <= SETTLED {
            wanted
        } else {
            wanted - missing
        };
    }

    pub fn shifts(&self, graph: &Graph, body: Handle<Node>, up: Vec3) -> Shifts {
        let is_on_body = self.shown_model == 0.0
            && self.shown_view == 0.0
            && self.correction == Vec3::zeros()
            && self.giving_way == Vec3::zeros();
        if is_on_body {
            return Shifts::default();
        }
        let to_world = nodes::world_matrix(graph, body);
        let to_body = to_world
            .fixed_view::<3, 3>(0, 0)
            .try_inverse()
            .unwrap_or_default();
        Shifts {
            model: to_body * (up * self.shown_model + self.correction + self.giving_way),
            view: to_body * (up * self.shown_view + self.correction),
            tilt: Vec3::zeros(),
        }
    }

    pub fn update(
        &mut self,
        mover: &Mover,
        smoothing: &Smoothing,
        state: &State,
        move_result: &MoveResult,
        has_feet: bool,
        dt: f32,
    ) {
        self.absorb(move_result.pitched_up);
        // A frame draws the body where it was before the physics step, so the offsets that belong
        // to a move are shown a tick later too.
        let duck = if smoothing.lowers_camera {
            self.duck
        } else {
            0.0
        };
        self.shown_view = self.view + duck;
        self.shown_model = self.model;
        let is_correcting = self.correction.norm() > SETTLED;
        self.correction *= if is_correcting {
            1.0 - ease(dt, CORRECTION_TIME)
        } else {
            0.0
        };

        let share = ease(dt, smoothing.lag);
        let plants = has_feet && smoothing.plants_feet && state.attitude.turn_speed.is_none();
        let planted = match state.move_state.support.filter(|_| plants) {
            Some(support) => planted(mover, &support, move_result, state, smoothing.lag),
            None => 0.0,
        };
        let standing = state.crouch.standing_height;
        let crouched_by = standing.map_or(0.0, |height| height - mover.shape.length());
        let limit =
            mover.max_step + mover.clearance() + horizontal(mover.shape.spine, mover.up).norm();
        let follow = |offset: &mut f32, target: f32| {
            let missing = (target - *offset) * (1.0 - share);
            *offset = if missing.abs() < SETTLED {
                target
            } else {
                target - missing
            };
        };
        for (offset, target) in [(&mut self.view, 0.0), (&mut self.model, planted)] {
            *offset = (*offset - move_result.stepped_up).clamp(-limit, limit);
            follow(offset, target);
        }
        follow(&mut self.duck, -crouched_by);
    }
}

/// The offset that puts the model's feet on the ground. The model stands over the body's origin.
fn planted(
    mover: &Mover,
    support: &Support,
    move_result: &MoveResult,
    state: &State,
    lag: f32,
) -> f32 {
    let (foot, up) = (move_result.foot, mover.up);
    let origin = foot - state.foot_offset;
    let bottom = Fit::of(foot, mover.shape, up, state.is_row).bottom;
    // A row lies along a flight of stairs, and may rest on a step that is far from its middle.
    let mut top = support.top;
    if state.is_row && mover.shape.leans(up) {
        let along = horizontal(mover.shape.spine, up);
        let ahead = (origin - support.hit.point).dot(&along) / along.norm_squared();
        top += ahead * mover.height(mover.shape.spine);
    }
    let on_plane = match support.footing {
        Footing::Perch => return top - bottom,
        Footing::Slope if mover.shape.leans(up) => {
            let (contact, normal) = (support.hit.point, support.normal);
            mover.height(contact) + rise(horizontal(origin - contact, up), normal, up) - bottom
        }
        Footing::Slope => -mover.gap() - mover.clearance() * (1.0 / support.normal.dot(&up) - 1.0),
        Footing::Step => top - bottom,
    };
    // The height of the floor `ahead` of the origin, less what the slope accounts for, if it is
    // within some `steps` of the height `near`.
    let floor = |ahead: Vec3, near: f32, steps: f32| {
        let slope = rise(ahead, support.normal, up);
        let reach = steps * mover.max_step + mover.gap();
        let from = mover.at_height(origin + ahead, bottom + near + slope + reach);
        let ray = mover.world.ray(from, -up, 2.0 * reach)?;
        let is_tread = mover.is_floor(&ray) && ray.normal.dot(&support.normal) > PARALLEL_FLOORS;
        is_tread.then_some(mover.height(ray.point) - slope - bottom)
    };
    let is_on_step = support.footing == Footing::Step;
    let steps_in = |distance: f32| {
        if is_on_step {
            1.0 + (distance / (SHORT_TREAD * mover.unit)).floor()
        } else {
            1.0
        }
    };
    let here = floor(Vec3::zeros(), on_plane, steps_in(mover.clearance())).unwrap_or(on_plane);
    let velocity = horizontal(move_result.velocity, up);
    let Some(heading) = direction(velocity) else {
        return here;
    };
    // Smoothing trails by its lag, so the floor is taken from where the feet will be by then.
    let pace = (velocity.norm() / BRISK).min(mover.unit);
    let mut last_ahead = 0.0;
    let mut height = here;
    let samples = STRIDE_SAMPLES.map(|along| {
        let ahead = velocity.norm() * lag + along * pace;
        let steps = steps_in((ahead - last_ahead).abs());
        height = floor(heading * ahead, height, steps).unwrap_or(height);
        last_ahead = ahead;
        height
    });
    samples.iter().sum::<f32>() / samples.len() as f32
}
