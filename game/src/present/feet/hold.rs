//! Keeps a planted foot where it was put, and takes a step when it has been left too far behind.
//!
//! The foot is held whenever it is low, and drifts back to the clip whenever it is not. So a step
//! is only a lift.

use crate::geometry::{ease, saved_fields};
use parry3d::glamx::Vec3A;

/// Metres under which a foot is held.
const LOW: f32 = 0.03;
/// Metres that a step lifts it, and the seconds that takes.
const STEP_HEIGHT: f32 = 0.07;
const LIFT_TIME: f32 = 0.045;
/// Seconds in which a lifted foot makes up all but a third of its way back.
const RETURN_TIME: f32 = 0.05;
/// The most that it speeds up by as it does, in m/s², and how much more for each m/s of the body.
const RETURN_ACCELERATION: (f32, f32) = (50.0, 25.0);
/// Seconds after which a step ends, even if the body is still going.
const LONGEST_STEP: f32 = 0.35;
/// How far a foot may be left behind before it must step, in metres and in radians.
const STRAIN: (f32, f32) = (0.3, 0.9);
/// The multiple of that at which it is dragged.
const DRAG: f32 = 1.5;
/// The share of it at which a foot steps if it is its turn: while the body turns on the spot, and
/// once that is still.
const TURNING: f32 = 0.4;
const TIDYING: f32 = 0.12;
/// The share of it at which a step has arrived.
const ARRIVED: f32 = 0.04;
/// The share of it that a foot makes up in a second once the body has long been at rest. That is too
/// slow to see, and leaves no trace of how the body came to rest.
const CREEP: f32 = 0.08;
/// Metres of lead at which a clip is far too slow for the body. With less, a foot is dragged only
/// at the very end of its stance, where a step would do more harm than good.
const OUTRUN_LEAD: f32 = 0.48;
/// Seconds ahead that the strain is judged, since a foot takes that long to lift.
const FORESIGHT: f32 = 0.04;

/// What the body is doing, as far as a foot cares.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub is_grounded: bool,
    /// Its level velocity over the ground, in m/s.
    pub velocity: Vec3A,
    /// True during a start, a stop or a turn, and a little after. The clips cannot know of those.
    pub is_changing: bool,
    /// Whether it stays on the spot, and whether it has also stopped turning.
    pub is_on_the_spot: bool,
    pub is_at_rest: bool,
    pub has_long_rested: bool,
}

/// One tick's facts about a foot.
pub struct Footfall {
    /// The clip's own lift, in metres, and whether it swings the foot forward.
    pub lift: f32,
    pub is_swinging: bool,
    /// The shift and the yaw that would keep it where it was, if it is to be kept there.
    pub held: Option<(Vec3A, f32)>,
    pub has_turn: bool,
    /// How far ahead of the clip's place it is put down, which it may lose beyond its usual strain.
    pub lead: Vec3A,
    pub is_climbing_steps: bool,
}

/// How a foot is moved from where the clip has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    /// Level, in metres.
    pub shift: Vec3A,
    /// Radians about the up axis.
    pub yaw: f32,
    pub lift: f32,
    /// The shift that gives it a better foothold.
    pub goal: Vec3A,
    pub is_held: bool,
    /// The m/s at which it is going back.
    speed: f32,
    /// Seconds since a step began.
    step: Option<f32>,
}

saved_fields!(Hold: shift, yaw, lift, goal, is_held, speed, step);

impl Hold {
    pub fn is_stepping(&self) -> bool {
        self.step.is_some() || self.lift > 0.0
    }

    fn strain(&self, unit: f32) -> f32 {
        (self.shift.distance(self.goal) / (STRAIN.0 * unit)).max(self.yaw.abs() / STRAIN.1)
    }

    pub fn update(&mut self, foot: &Footfall, body: &Activity, unit: f32, dt: f32) {
        let (before, is_low) = (self.strain(unit), foot.lift + self.lift < LOW * unit);
        let may_step = foot.held.is_some() && body.is_changing;
        let stays = body.is_grounded && is_low && (may_step || !foot.is_swinging);
        self.is_held = stays && foot.held.is_some();
        if stays {
            (self.shift, self.yaw) = foot.held.unwrap_or((self.shift, self.yaw));
            self.speed = 0.0;
            if body.has_long_rested {
                let share = CREEP * dt;
                self.shift = self.shift.move_towards(self.goal, share * STRAIN.0 * unit);
                self.yaw -= self.yaw.clamp(-share * STRAIN.1, share * STRAIN.1);
            }
        } else {
            let share = ease(dt, RETURN_TIME);
            let acceleration =
                RETURN_ACCELERATION.0 * unit + RETURN_ACCELERATION.1 * body.velocity.length();
            self.speed =
                (self.speed + acceleration * dt).min(self.shift.distance(self.goal) * share / dt);
            self.shift = self.shift.move_towards(self.goal, self.speed * dt);
            self.yaw *= 1.0 - share;
        }
        let tether = DRAG * STRAIN.0 * unit + foot.lead.length();
        // A foot that was dragged up stairs would catch on the next riser.
        let trail = -self.shift.dot(body.velocity.normalize_or_zero());
        let is_outrun = foot.lead.length() >= OUTRUN_LEAD * unit;
        let would_trip = foot.is_climbing_steps && is_outrun && self.is_held && trail > tether;
        self.shift = self.shift.clamp_length_max(tether);
        self.yaw = self.yaw.clamp(-DRAG * STRAIN.1, DRAG * STRAIN.1);

        let strain = self.strain(unit);
        let coming = strain + (strain - before).max(0.0) * FORESIGHT / dt;
        let must_move = may_step && (foot.is_swinging || coming > 1.0);
        let bearable = if body.is_at_rest { TIDYING } else { TURNING };
        let would_move = body.is_on_the_spot && foot.has_turn && strain > bearable;
        self.step = match self.step {
            _ if !body.is_grounded => None,
            Some(age) => {
                let has_arrived = !is_low && strain < ARRIVED && !(may_step && foot.is_swinging);
                (!has_arrived && age < LONGEST_STEP).then_some(age + dt)
            }
            None => (is_low && (must_move || would_move || would_trip)).then_some(0.0),
        };
        // Aimed past the floor, so that it comes down and does not hover.
        let height = STEP_HEIGHT * unit;
        let wanted = self.step.map_or(-height / 4.0, |_| height - foot.lift);
        self.lift = (self.lift + (wanted - self.lift) * ease(dt, LIFT_TIME)).max(0.0);
    }
}
