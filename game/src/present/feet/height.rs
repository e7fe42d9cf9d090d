//! The height that a foot's lift is measured from. It follows a slope exactly, and glides over steps.
//!
//! ```text
//!                 . . . .___
//!           . .  ____|          The foot rises before a riser, and waits
//!     . .   ____|               at a riser that it is too low for.
//!   _______|
//! ```

use super::{
    contact::{Contact, Support},
    gait::PLANT_HEIGHT,
    ground::{extent, Facet, Patch},
};
use crate::geometry::{ease, saved_fields};
use parry3d::glamx::Vec3A;

/// Seconds that a planted foot takes to follow a step in the ground.
const PLANTED_FOLLOW_TIME: f32 = 0.008;
/// Seconds that a swinging foot takes.
const SWINGING_FOLLOW_TIME: f32 = 0.05;
/// The fastest that a foot follows a step, in m/s, beyond what the stairs as a whole ask for.
const FOLLOW_SPEED: f32 = 4.0;
/// The multiple of the body's speed that a foot may follow a step at, if that is faster.
const FOLLOW_SPEED_GAIN: f32 = 1.45;
/// Seconds in which a swinging foot gets up to its full speed as it rises or sinks.
const SPEED_UP_TIME: f32 = 0.031;
/// Metres by which a foot may cut into the lift that the clip gives it.
const CORNER_CUT: f32 = 0.03;
/// Seconds that a foot takes to go back to the clip, in the air or over a drop.
const FADE_TIME: f32 = 0.06;
/// Seconds ahead that a swinging foot looks for a step.
const LOOK_AHEAD_TIME: f32 = 0.08;
/// The most metres ahead that it looks.
const MAX_LOOK_AHEAD: f32 = 0.25;
/// Metres of lift with which a foot clears a first step without looking.
const SAFE_LIFT: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default)]
pub struct FootHeight {
    /// The point at this height under the middle of the sole. `None` before the first tick.
    point: Option<Vec3A>,
    /// The m/s at which the height last rose, beyond the slope under the foot.
    climb: f32,
    /// Metres over the clip's floor.
    pub rise: f32,
    /// What the sole would rest on.
    pub ground: Option<Facet>,
    /// Whether there is a step close ahead.
    pub sees_step: bool,
}

saved_fields!(FootHeight: point, climb, rise, ground, sees_step);

/// The heights that a foot would have at its new place, if it made no effort to follow a step.
#[derive(Clone, Copy)]
struct Coasting {
    /// By going parallel to the ground under the foot.
    along_ground: f32,
    /// By going parallel to the whole flight of stairs, as a swinging foot does.
    along_flight: f32,
}

impl Coasting {
    fn at(height: f32) -> Self {
        Self {
            along_ground: height,
            along_flight: height,
        }
    }
}

impl FootHeight {
    /// Moves to this tick's height. Returns how far an edge has pushed the sole.
    pub fn follow(&mut self, contact: &mut Contact) -> Vec3A {
        let context = contact.context;
        let start = contact.plane.point;
        let last_point = self.point.map(|point| contact.ground_move.apply(point));
        if let Some(last_point) = last_point.filter(|_| contact.is_down || contact.is_landing) {
            contact.leave_brink(last_point);
        }
        let mut support = contact.support();
        self.sees_step = matches!(contact.patch, Some(Patch::Step { .. }));
        let height = match (last_point, support) {
            (None, None) => context.floor,
            (None, Some(under)) => under.height,
            (Some(_), None) => context.floor + self.rise * (1.0 - ease(context.dt, FADE_TIME)),
            (Some(last_point), Some(under)) => {
                let coasting = self.coasting(contact, last_point, &under.facet);
                let mut height = self.approach(contact, coasting, under);
                let sole_height = height + contact.lift.max(0.0);
                let is_too_low = sole_height + PLANT_HEIGHT * context.probe.unit < under.height;
                if let Some(riser) = contact.new_riser().filter(|_| is_too_low) {
                    contact.stop_at(riser);
                    support = contact.support();
                    if contact.is_down {
                        let tread = support.unwrap_or(under).height;
                        height = glide(contact, Coasting::at(coasting.along_ground), tread, tread);
                    }
                }
                height
            }
        };
        self.point =
            Some(context.probe.horizontal(contact.plane.point) + context.probe.up * height);
        self.rise = height - context.floor;
        self.ground = support.map(|support| support.facet);
        contact.plane.point - start
    }

    fn coasting(&self, contact: &Contact, last_point: Vec3A, ground: &Facet) -> Coasting {
        let probe = &contact.context.probe;
        if self.ground.is_none() {
            return Coasting::at(contact.context.floor + self.rise);
        }
        let along = |plane: &Facet| {
            let parallel = plane.through(last_point);
            parallel
                .under(contact.plane.point, probe.up)
                .point
                .dot(probe.up)
        };
        if probe.is_on_steps && !contact.is_down && !contact.is_landing {
            Coasting {
                along_ground: along(ground),
                along_flight: along(&probe.base),
            }
        } else {
            Coasting::at(along(ground))
        }
    }

    /// The next height on the way to the ground or to a step ahead. A swinging foot speeds up gently.
    fn approach(&mut self, contact: &Contact, coasting: Coasting, under: Support) -> f32 {
        let dt = contact.context.dt;
        let from = coasting.along_ground;
        let wanted = self.look_ahead(contact, under);
        let mut height = glide(contact, coasting, wanted, under.height);
        if !contact.is_low() {
            let speed_change = follow_speed(contact) * dt / SPEED_UP_TIME;
            let lowest = from + (self.climb - speed_change) * dt;
            let highest = from + (self.climb + speed_change) * dt;
            height = height.max(lowest.min(from)).min(highest.max(from));
        }
        self.climb = (height - from) / dt;
        height
    }

    /// The height to make for: that of the ground under the foot, or in a swing that of a step ahead.
    fn look_ahead(&mut self, contact: &Contact, under: Support) -> f32 {
        let context = contact.context;
        let probe = &context.probe;
        let centre = contact.plane.point;
        let (way, speed) = contact.velocity.normalize_and_length();
        let distance = (speed * LOOK_AHEAD_TIME).min(MAX_LOOK_AHEAD * context.stair_unit);
        let is_safe = probe.is_smooth && contact.lift > SAFE_LIFT * context.stair_unit;
        if contact.is_down || is_safe || distance < PLANT_HEIGHT * probe.unit {
            return under.height;
        }
        let toe = extent(&contact.sole, |point| (point - centre).dot(way)).most;
        let ahead = probe.below(centre + way * (toe + distance));
        let step = ahead.map_or(0.0, |ahead| under.facet.clearance(ahead.point));
        if step.abs() > PLANT_HEIGHT * probe.unit {
            self.sees_step = true;
        }
        if contact.is_low() {
            return under.height;
        }
        under.height + (step - contact.lift.max(0.0) / 2.0).max(0.0)
    }
}

/// The fastest that a foot follows a step, in m/s.
fn follow_speed(contact: &Contact) -> f32 {
    let body_speed = contact.context.activity.velocity.length();
    (FOLLOW_SPEED * contact.context.stair_unit).max(FOLLOW_SPEED_GAIN * body_speed)
}

/// Eases towards the height that is `wanted`, and keeps the foot out of the ground at `ground_height`.
fn glide(contact: &Contact, coasting: Coasting, mut wanted: f32, ground_height: f32) -> f32 {
    let context = contact.context;
    let was = coasting.along_ground;
    let mut from = coasting.along_flight;
    let mut time = SWINGING_FOLLOW_TIME;
    if contact.is_low() {
        time = PLANTED_FOLLOW_TIME;
    } else if let Some(landing) = contact.landing {
        // The foot goes no further than the tread that it lands on, and is there in time.
        from = from.clamp(was.min(landing.height), was.max(landing.height));
        wanted = wanted.min(landing.height.max(ground_height));
        time = (landing.seconds_left / 2.0).clamp(PLANTED_FOLLOW_TIME, SWINGING_FOLLOW_TIME);
    }
    let eased = from + (wanted - from) * ease(context.dt, time);
    let most_down = follow_speed(contact) * context.dt;
    // A planted foot waits at a riser.
    let most_up = if contact.is_down && contact.new_riser().is_some() {
        0.0
    } else {
        most_down
    };
    let lowest = ground_height - contact.lift.clamp(0.0, CORNER_CUT * context.probe.unit);
    eased
        .max(lowest)
        .clamp(from.min(was) - most_down, from.max(was) + most_up)
}
