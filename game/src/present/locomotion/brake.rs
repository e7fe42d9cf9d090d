//! The foot that is planted ahead to stop a run, or to turn it round.

use super::{stride::Footing, Gaits, LocomotionInput};
use crate::{
    geometry::{saved_fields, smoothstep},
    present::animation::OverlayStack,
};
use parry3d::glamx::Vec3A;
use std::f32::consts::PI;

/// Metres per second under which a person stops with no braking step.
const LEAST_SPEED: f32 = 2.0;
/// The cosine of 110°. Input that turns further from the velocity is a reversal.
const REVERSAL: f32 = -0.34;
/// Seconds in which the foot comes down.
const PLANT_TIME: f32 = 0.12;
/// The share of that time after which it only has to sink.
const OVER_PLACE: f32 = 0.8;
/// Radians that the hips may turn over the foot before it pushes off, and before it is dragged round.
const TWISTED: f32 = 1.1;
const MOST_YAW: f32 = 1.5;
/// Seconds in which the other foot follows it, unless the run goes on.
const LOWER_TIME: f32 = 0.16;
/// Seconds from the stop until the foot steps back under the body, and the seconds of that step.
const HOLD_TIME: f32 = 0.4;
const STEP_TIME: f32 = 0.22;
/// Metres that the step lifts the foot.
const STEP_HEIGHT: f32 = 0.06;
/// Seconds in which the foot goes back to its clip as the body leaves it behind.
const PUSH_OFF_TIME: f32 = 0.14;
/// Metres beyond the place where the body will stop at which the foot comes down.
const LEAD: f32 = 0.24;
/// The most metres ahead of the body that the foot is put.
const REACH: f32 = 0.55;
/// The phase of a gait at which its first foot has just come down.
const STRIKE: f32 = 0.1;
/// The share of a cycle after that for which the foot is still ahead enough to brake with.
const STILL_AHEAD: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default)]
pub struct Brake {
    pub side: usize,
    /// The direction of the run.
    way: Vec3A,
    /// Metres along it from the body to where the foot is planted, and the way from that line to there.
    ahead: f32,
    aside: Option<Vec3A>,
    age: f32,
    /// How far the foot has gone to its place, from 0 to 1.
    progress: f32,
    /// How far the other foot has come down, from 0 to 1.
    lowered: f32,
    /// Radians that the planted foot is turned from the hips, which have gone on turning over it.
    yaw: f32,
    /// Whether the body has moved off again.
    is_left_behind: bool,
}

saved_fields!(Brake: side, way, ahead, aside, age, progress, lowered, yaw, is_left_behind);

/// Whether input asks for about the way that the character is going.
pub fn is_driving(input: &LocomotionInput) -> bool {
    let (velocity, wanted) = (input.velocity, input.wanted_velocity);
    wanted != Vec3A::ZERO && velocity.dot(wanted) >= REVERSAL * velocity.length() * wanted.length()
}

impl Brake {
    /// Cuts the gait to the next foot's strike. `None` if there is no speed or no grip to brake with.
    pub fn start(
        input: &LocomotionInput,
        gaits: &mut Gaits,
        stack: &mut OverlayStack,
    ) -> Option<Self> {
        let (way, speed) = input.velocity.normalize_and_length();
        if speed < LEAST_SPEED * input.unit.sqrt() || !input.is_grounded || !input.has_firm_footing
        {
            return None;
        }
        let steps = ((gaits.phase - STRIKE - STILL_AHEAD) * 2.0).ceil();
        let strike = STRIKE + steps / 2.0;
        if strike > gaits.phase {
            gaits.set_phase(strike, stack);
        }
        let distance = speed * speed / (2.0 * input.braking.max(f32::MIN_POSITIVE));
        Some(Self {
            side: steps.rem_euclid(2.0) as usize,
            way,
            // The body goes on for this tick too.
            ahead: (distance + LEAD * input.unit).min(REACH * input.unit) + speed * input.dt,
            ..Default::default()
        })
    }

    /// `hips_turn` is the radians that the hips have turned by. False once the foot is back with its clip.
    pub fn update(&mut self, input: &LocomotionInput, hips_turn: f32) -> bool {
        if self.age > PLANT_TIME * OVER_PLACE {
            self.yaw = (self.yaw - hips_turn).clamp(-MOST_YAW, MOST_YAW);
        }
        let (moved, dt) = (input.velocity * input.dt, input.dt);
        self.age += dt;
        self.ahead -= moved.dot(self.way);
        if let Some(aside) = &mut self.aside {
            *aside -= moved.reject_from_normalized(self.way);
        }
        let is_leaving = self.place().dot(input.velocity) < 0.0;
        let is_out_of_reach =
            (self.place() - input.velocity * PUSH_OFF_TIME / 2.0).length() > REACH * input.unit;
        self.is_left_behind |=
            !input.is_grounded || self.yaw.abs() > TWISTED || is_leaving && is_out_of_reach;
        self.progress += if self.is_left_behind {
            -dt / PUSH_OFF_TIME
        } else if self.age > HOLD_TIME {
            -dt / STEP_TIME
        } else {
            dt / PLANT_TIME
        };
        self.progress = self.progress.min(1.0);
        let has_stopped = self.age > PLANT_TIME / 2.0 && input.wanted_velocity == Vec3A::ZERO;
        let change = if has_stopped { dt } else { -dt } / LOWER_TIME;
        self.lowered = (self.lowered + change).clamp(0.0, self.progress.max(0.0));
        self.progress > 0.0
    }

    pub fn is_landing(&self) -> bool {
        self.is_holding() && self.progress < 1.0
    }

    fn is_holding(&self) -> bool {
        self.age <= HOLD_TIME && !self.is_left_behind
    }

    fn place(&self) -> Vec3A {
        self.way * self.ahead + self.aside.unwrap_or_default()
    }

    /// For the other foot, which the run has left in the air.
    pub fn bring_down(&self, foot: &mut Footing, weight: f32) {
        foot.set_down(smoothstep(self.lowered) * weight);
    }

    pub fn plant(&mut self, foot: &mut Footing, weight: f32, input: &LocomotionInput) {
        self.aside
            .get_or_insert(foot.place.reject_from_normalized(self.way));
        let share = smoothstep(self.progress) * weight;
        let place = self
            .place()
            .reject_from_normalized(input.up)
            .clamp_length_max(REACH * input.unit);
        // The foot is over its place before it is down, and up before it leaves, so that it does not skid.
        let travel = smoothstep(self.progress / OVER_PLACE) * weight;
        let way_to_go = foot.place.distance(place);
        foot.place = foot.place.lerp(place, travel);
        let lift = foot.lift;
        foot.set_down(travel);
        foot.twist(input.up, self.yaw * travel);
        let step_height = (STEP_HEIGHT * input.unit).min(way_to_go / 2.0);
        foot.lift = lift * (1.0 - share) + step_height * (PI * share).sin().max(0.0);
    }
}
