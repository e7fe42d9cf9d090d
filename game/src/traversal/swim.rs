//! Wading, swimming and diving.
//!
//! Depths are those of the feet under the water line, as shares of the character's stature.

use super::{
    climb::{ladder_ahead, Climb},
    climber::{Climber, Heights},
    geometry::{ease, horizontal, Vec3},
    mantle::switch_to_mantle,
    pushing, speed_limit,
    vault::switch_to_vault,
};
use surefoot::{Cue, Immersion, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

/// Swimming begins at this depth.
const SWIMS: f32 = 0.78;
/// It ends on ground that is no deeper than this. The gap between the two keeps it from flickering.
const STANDS: f32 = 0.74;
/// A swimmer floats at this depth.
pub const FLOATS: f32 = 0.72;
/// A swimmer that is thrown higher than this is in the air.
const THROWN_CLEAR: f32 = 0.45;
/// Wading is slower from this depth on.
const KNEE_DEEP: f32 = 0.2;
/// From this depth on a swimmer is diving, and its capsule shrinks as it lies along the water.
const DIVING: f32 = 0.8;
/// The depth at which the capsule has shrunk fully.
const SUBMERGED: f32 = 1.3;
/// The share of its height that is then left.
const DIVER_HEIGHT: f32 = 0.5;
/// Seconds in which the water takes most of any other velocity.
const DRAG_TIME: f32 = 0.2;
/// Seconds in which a float makes up most of its distance from the water line. With less it would bob.
const FLOAT_TIME: f32 = 0.6;
/// The share of its speed at which an idle diver drifts up.
const BUOYANCY: f32 = 0.5;
/// A stroke with less of a down part than this is no dive.
const LEAST_DIVE: f32 = 0.05;
/// The gap to an edge from which it is climbed.
const REACH: f32 = 0.2;
/// The share of a dive's angle that the model takes.
const DIVE_TILT: f32 = 0.75;
/// Radians of dive that there is water for, for each share by which the diver's capsule has shrunk.
const DIVE_ROOM: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swim {
    pub is_allowed: bool,
    pub speed: f32,
    pub can_dive: bool,
    /// The highest edge over the feet that a swimmer climbs out by.
    pub max_ledge_height: f32,
    pub takes_ladders: bool,
}

fn depth_in(water: &Immersion, character: &ModeContext) -> f32 {
    water.depth / character.size().stature
}

pub fn is_out_of_its_depth(character: &ModeContext) -> bool {
    let water = character.water();
    water.is_some_and(|water| depth_in(&water, character) > SWIMS)
}

/// Stands up if the feet touch ground that is not too deep. Returns whether they do.
fn wade_out(character: &mut ModeContext, depth: f32) -> bool {
    let climber = Climber::of(character);
    // An animal that touches a beach with one end would sink as it came to lie along it.
    let is_shallow_under_middle = || {
        let middle = climber.foot + climber.near.capsule().spine() / 2.0;
        let reach = climber.clearance() + (STANDS - depth) * climber.size.stature;
        climber.near.ray(middle, -climber.up, reach).is_some()
    };
    depth < STANDS
        && (climber.size.is_upright || is_shallow_under_middle())
        && character.land(3.0 * climber.gap())
}

/// Treading water, and over that swimming as hard as the `stroke` says.
fn cue(character: &ModeContext, stroke: Vec3) -> Cue {
    let (up, effort) = (character.up(), stroke.norm());
    let dive = (-stroke.dot(&up)).atan2(horizontal(stroke, up).norm());
    // The model turns about its head, so at the surface its legs would be in the air.
    let shrunk = 1.0 - character.height() / character.size().stature;
    Cue::new(MoveClip::Tread)
        .blended_with(MoveClip::Swim, Timing::Looping, 2.0 * effort)
        .placed(Placement::Afloat)
        .pitched(dive.min(DIVE_ROOM * shrunk.max(0.0)) * DIVE_TILT * effort)
}

impl Swim {
    /// By a ladder, onto an edge or over a rim.
    fn climb_out(&self, character: &mut ModeContext) -> Option<ModeFlow> {
        let climber = Climber::of(character);
        let heading =
            pushing(character).filter(|_| character.can_hold() && climber.size.is_upright)?;
        if let Some(climb) = ladder_ahead(character, heading).filter(|_| self.takes_ladders) {
            return Some(character.switch_to::<Climb>(climb));
        }
        let heights = Heights {
            low: climber.bottom(),
            high: climber.limit(self.max_ledge_height),
        };
        let wall = climber.wall_ahead(heading, REACH * climber.scale, heights)?;
        if let Some(plan) = climber.route_up(&wall, heights) {
            return Some(switch_to_mantle(character, plan));
        }
        let plan = climber.route_across(&wall, heights)?;
        Some(switch_to_vault(character, plan))
    }

    /// What input asks for, up to 1 long. At the surface there is no higher to go.
    fn stroke(&self, character: &ModeContext, is_at_surface: bool, is_rising: bool) -> Vec3 {
        let given = character.move_velocity().map(|it| it / self.speed);
        let (up, way) = (character.up(), given.unwrap_or(character.move_direction()));
        let mut rise = way.dot(&up);
        if character.wants_to_crouch() {
            rise -= 1.0;
        } else if is_rising {
            rise += 1.0;
        }
        if rise > 0.0 && is_at_surface || rise < 0.0 && !self.can_dive {
            rise = 0.0;
        }
        (horizontal(way, up) + up * rise).cap_magnitude(1.0)
    }
}

impl Mode for Swim {
    const NAME: &'static str = "swim";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    /// Whether jump has been pressed in the water, and is still held.
    type Data = bool;

    fn wants_to_start(&self, character: &ModeContext) -> Option<bool> {
        (is_out_of_its_depth(character) && self.is_allowed).then_some(false)
    }

    /// Wading slows a walk down to a swim's speed as the water gets deeper.
    fn speed_factor(&self, character: &ModeContext) -> f32 {
        let water = character.water();
        let Some(water) = water.filter(|_| character.is_supported() && self.is_allowed) else {
            return 1.0;
        };
        let slowest = (self.speed / character.full_speed()).min(1.0);
        let share = (depth_in(&water, character) - KNEE_DEEP) / (FLOATS - KNEE_DEEP);
        1.0 + (slowest - 1.0) * share.clamp(0.0, 1.0)
    }

    fn step(&self, character: &mut ModeContext, is_rising: &mut bool) -> ModeFlow {
        let Some(water) = character.water().filter(|_| self.is_allowed) else {
            return ModeFlow::End;
        };
        let (up, size, depth) = (
            character.up(),
            character.size(),
            depth_in(&water, character),
        );
        if depth <= THROWN_CLEAR {
            return ModeFlow::End;
        }
        let is_at_surface = depth < DIVING;
        *is_rising = (character.take_jump_press() || *is_rising) && character.is_jump_held();
        let stroke = self.stroke(character, is_at_surface, *is_rising);
        let dives = stroke.dot(&up) < -LEAST_DIVE;
        if wade_out(character, depth) {
            return ModeFlow::End;
        }
        if is_at_surface && !dives {
            if let Some(flow) = self.climb_out(character) {
                return flow;
            }
        }

        let to_float = (depth - FLOATS) * size.stature / FLOAT_TIME;
        let rise = match dives {
            true => stroke.dot(&up) * self.speed,
            false => to_float.min(self.speed * stroke.dot(&up).max(BUOYANCY)),
        };
        let wanted = water.current + horizontal(stroke, up) * self.speed + up * rise;
        let drag = ease(character.dt(), DRAG_TIME);
        let in_pool = (character.velocity() - water.velocity).lerp(&wanted, drag);
        character.slide(water.velocity + in_pool.cap_magnitude(speed_limit(character)));
        // The ship that holds a pool then takes the swimmer along as it nears a wall.
        character.count_as_carried(water.velocity);

        let sunk = ((depth - DIVING) / (SUBMERGED - DIVING)).clamp(0.0, 1.0);
        character.set_height(size.standing * (1.0 - sunk * (1.0 - DIVER_HEIGHT)));
        // Against a wall the swimmer treads water.
        let through_water = character.velocity() - (water.velocity + water.current);
        let made = (through_water.dot(&stroke) / self.speed).max(0.0);
        character.show(cue(character, stroke.cap_magnitude(made.sqrt())));
        ModeFlow::Continue
    }
}
