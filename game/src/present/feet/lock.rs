//! Foot locking: keeps a planted foot where it was put, and steps when the body has left it behind.
//!
//! A foot is locked whenever it is low, and drifts back to the clip whenever it is not. So a step
//! is only a lift. A foot's strain is its distance or its yaw from where it belongs, as a share of
//! the most that it bears.

use super::context::Activity;
use crate::geometry::{ease, visit_field, VisitState};
use fyrox::core::visitor::{VisitResult, Visitor};
use parry3d::glamx::Vec3A;

/// Metres of lift under which a foot is locked.
const LOCK_HEIGHT: f32 = 0.03;
/// Metres that a step lifts a foot, and the seconds that the lift takes.
const STEP_HEIGHT: f32 = 0.07;
const LIFT_TIME: f32 = 0.045;
/// Seconds in which a lifted foot makes up all but a third of its way back.
const RETURN_TIME: f32 = 0.05;
/// The most that a foot speeds up by on its way back, in m/s².
const RETURN_ACCELERATION: f32 = 50.0;
/// The m/s² that are added to that for each m/s of the body.
const RETURN_ACCELERATION_GAIN: f32 = 25.0;
/// Seconds after which a step ends, even if the body is still going.
const LONGEST_STEP: f32 = 0.35;
/// Metres that a foot may be left behind before it must step: a strain of 1.
const MAX_SHIFT: f32 = 0.3;
/// Radians that a foot may be left turned before it must step: a strain of 1 too.
const MAX_YAW: f32 = 0.9;
/// The strain at which a locked foot is dragged along.
const DRAG_STRAIN: f32 = 1.5;
/// The strain at which a foot takes its turn to step, while the body turns on the spot.
const TURNING_STRAIN: f32 = 0.4;
/// The strain at which a foot takes its turn to step, once the body is at rest.
const RESTING_STRAIN: f32 = 0.12;
/// The strain under which a step has arrived.
const ARRIVED_STRAIN: f32 = 0.04;
/// The strain that a foot makes up in a second once the body has long been at rest. That is too
/// slow to see, and leaves no trace of how the body came to rest.
const CREEP_RATE: f32 = 0.08;
/// Metres of lead at which a clip is far too slow for the body. With less, a foot is dragged only
/// at the very end of its stance, where a step would do more harm than good.
const OUTRUN_LEAD: f32 = 0.48;
/// Seconds ahead that the strain is judged, since a foot takes that long to lift.
const FORESIGHT: f32 = 0.04;

/// The shift and the yaw that would keep a foot where it was in the last tick.
#[derive(Clone, Copy)]
pub struct Pin {
    pub shift: Vec3A,
    pub yaw: f32,
}

/// One tick's facts about a foot.
pub struct LockInput {
    /// The clip's own lift, in metres.
    pub lift: f32,
    /// Whether the clip swings the foot forward.
    pub is_swinging: bool,
    /// `None` where the foot is left to the clip.
    pub pin: Option<Pin>,
    /// Whether enough other feet are down for this foot to step.
    pub has_turn: bool,
    /// Metres ahead of the clip's place that the foot is put down, and so may lose before it is dragged.
    pub lead: f32,
    pub is_climbing_steps: bool,
}

/// How a foot is moved from where the clip has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct FootLock {
    /// A horizontal offset, in metres.
    pub shift: Vec3A,
    /// Radians about the up axis.
    pub yaw: f32,
    /// Metres that a step has lifted the foot.
    pub lift: f32,
    /// The shift at which the foot belongs. It is zero unless the foot has a better foothold.
    pub goal: Vec3A,
    pub is_locked: bool,
    /// Whether the pose plants the foot itself in this tick. The lock then lets go, and takes no step.
    pub yields: bool,
    /// The m/s at which the foot is going back to its goal.
    return_speed: f32,
    /// Seconds since the current step began.
    step_age: Option<f32>,
}

// Written out, since the saved names are not all those of the fields.
impl VisitState for FootLock {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let Self {
            shift,
            yaw,
            lift,
            goal,
            is_locked,
            yields: _,
            return_speed,
            step_age,
        } = self;
        let region = &mut *visitor.enter_region(name)?;
        visit_field(shift, "shift", region)?;
        visit_field(yaw, "yaw", region)?;
        visit_field(lift, "lift", region)?;
        visit_field(goal, "goal", region)?;
        visit_field(is_locked, "is_held", region)?;
        visit_field(return_speed, "speed", region)?;
        visit_field(step_age, "step", region)
    }
}

impl FootLock {
    pub fn is_stepping(&self) -> bool {
        self.step_age.is_some() || self.lift > 0.0
    }

    fn strain(&self, unit: f32) -> f32 {
        (self.shift.distance(self.goal) / (MAX_SHIFT * unit)).max(self.yaw.abs() / MAX_YAW)
    }

    pub fn update(&mut self, foot: &LockInput, body: &Activity, unit: f32, dt: f32) {
        let last_strain = self.strain(unit);
        let is_low = foot.lift + self.lift < LOCK_HEIGHT * unit;
        let may_step = foot.pin.is_some() && body.is_changing;
        let stays = !self.yields && body.is_grounded && is_low && (may_step || !foot.is_swinging);
        self.is_locked = stays && foot.pin.is_some();
        if stays {
            self.stay(foot.pin, body, unit, dt);
        } else {
            self.go_back(body, unit, dt);
        }

        let tether = DRAG_STRAIN * MAX_SHIFT * unit + foot.lead;
        // A foot that was dragged up stairs would catch on the next riser.
        let trail = -self.shift.dot(body.velocity.normalize_or_zero());
        let is_outrun = foot.lead >= OUTRUN_LEAD * unit;
        let would_trip = foot.is_climbing_steps && is_outrun && self.is_locked && trail > tether;
        self.shift = self.shift.clamp_length_max(tether);
        self.yaw = self
            .yaw
            .clamp(-DRAG_STRAIN * MAX_YAW, DRAG_STRAIN * MAX_YAW);

        let strain = self.strain(unit);
        let coming_strain = strain + (strain - last_strain).max(0.0) * FORESIGHT / dt;
        let must_step = would_trip || may_step && (foot.is_swinging || coming_strain > 1.0);
        let bearable = if body.is_at_rest {
            RESTING_STRAIN
        } else {
            TURNING_STRAIN
        };
        let wants_step = body.is_on_the_spot && foot.has_turn && strain > bearable;
        let has_arrived = !is_low && strain < ARRIVED_STRAIN && !(may_step && foot.is_swinging);
        self.step_age = match self.step_age {
            _ if !body.is_grounded || self.yields => None,
            Some(age) if !has_arrived && age < LONGEST_STEP => Some(age + dt),
            None if is_low && (must_step || wants_step) => Some(0.0),
            _ => None,
        };
        self.update_lift(foot.lift, unit, dt);
    }

    fn stay(&mut self, pin: Option<Pin>, body: &Activity, unit: f32, dt: f32) {
        if let Some(pin) = pin {
            self.shift = pin.shift;
            self.yaw = pin.yaw;
        }
        self.return_speed = 0.0;
        if body.has_long_rested {
            let creep = CREEP_RATE * dt;
            self.shift = self.shift.move_towards(self.goal, creep * MAX_SHIFT * unit);
            self.yaw -= self.yaw.clamp(-creep * MAX_YAW, creep * MAX_YAW);
        }
    }

    fn go_back(&mut self, body: &Activity, unit: f32, dt: f32) {
        let share = ease(dt, RETURN_TIME);
        let acceleration =
            RETURN_ACCELERATION * unit + RETURN_ACCELERATION_GAIN * body.velocity.length();
        let eased_speed = self.shift.distance(self.goal) * share / dt;
        self.return_speed = (self.return_speed + acceleration * dt).min(eased_speed);
        self.shift = self.shift.move_towards(self.goal, self.return_speed * dt);
        self.yaw *= 1.0 - share;
    }

    fn update_lift(&mut self, clip_lift: f32, unit: f32, dt: f32) {
        let height = STEP_HEIGHT * unit;
        let wanted = match self.step_age {
            Some(_) => height - clip_lift,
            // The foot is aimed past the floor, so that it comes down and does not hover.
            None => -height / 4.0,
        };
        self.lift = (self.lift + (wanted - self.lift) * ease(dt, LIFT_TIME)).max(0.0);
    }
}
