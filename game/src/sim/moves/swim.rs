//! Wading, swimming and diving.
//!
//! Depths are those of the feet under the water line, as shares of the character's height.

use super::{climb::Climb, names, Act};
use crate::{
    geometry::{ease, level, Vec3},
    sim::{Immersion, Mode, ModeContext, ModeFlow},
};

/// Swimming begins at the first depth, floats at the last, and ends on ground that is no deeper than
/// the second. The gap between the first two is what keeps it from flickering.
const SWIMS: f32 = 0.78;
const STANDS: f32 = 0.74;
const FLOATS: f32 = 0.72;
/// A swimmer that is thrown higher than this is in the air.
const THROWN_CLEAR: f32 = 0.45;
/// Wading is slower from this depth on.
const KNEE_DEEP: f32 = 0.2;
/// Between these depths a diver's capsule shrinks to this share of its height, as it lies along the water.
const DIVING: (f32, f32) = (0.8, 1.3);
const DIVER_HEIGHT: f32 = 0.5;
/// Seconds in which the water takes most of any other velocity.
const DRAG_TIME: f32 = 0.2;
/// Seconds in which a float makes up most of its distance from the water line. With less it would bob.
const FLOAT_TIME: f32 = 0.6;
/// The share of its speed at which an idle diver drifts up.
const BUOYANCY: f32 = 0.5;
/// A stroke with less of a down part than this is no dive.
const LEVEL: f32 = 0.05;
/// The gap to an edge from which it is climbed.
const REACH: f32 = 0.2;

pub struct Swim;

impl ModeContext<'_> {
    /// The foot, or the middle of a capsule that lies: on a slope its ends are at different depths.
    fn sole(&self) -> Vec3 {
        self.path.foot + self.mover.shape.spine * f32::from(!self.build.is_upright) / 2.0
    }

    /// Ends a swim if the feet touch ground that is not too deep to stand on.
    fn wade_out(&mut self, depth: f32) -> bool {
        let mover = self.mover;
        // An animal that touches a beach with one end would sink as it came to lie along it.
        let reach = mover.clearance() + (STANDS - depth) * self.build.stature;
        let is_shallow =
            || self.build.is_upright || mover.world.ray(self.sole(), -mover.up, reach).is_some();
        depth < STANDS && is_shallow() && self.set_down(3.0 * mover.gap())
    }

    /// With its depth as a share of the character's height.
    #[inline]
    fn water(&self) -> Option<(f32, Immersion)> {
        let (mover, stature) = (self.mover, self.build.stature);
        let feet = mover.world.origin + self.sole() - mover.up * mover.clearance();
        let source = Some(mover.world.source).filter(|_| self.moves.swims)?;
        let water = source.water(feet, mover.up, FLOATS * stature)?;
        Some((water.depth / stature, water))
    }

    pub(super) fn is_out_of_its_depth(&self) -> bool {
        self.water().is_some_and(|(depth, _)| depth > SWIMS)
    }

    /// Slows a walk down to a swim's speed as the water gets deeper.
    pub(super) fn wade(&mut self) {
        let water = self.water().filter(|_| self.travel.support.is_some());
        if let Some((depth, _)) = water {
            let slowest = (self.moves.swim_speed / self.wish.top_speed).min(1.0);
            let share = ((depth - KNEE_DEEP) / (FLOATS - KNEE_DEEP)).clamp(0.0, 1.0);
            let factor = 1.0 + (slowest - 1.0) * share;
            self.wish.velocity *= factor;
            self.wish.top_speed *= factor;
            self.wish.exact_on_ground = self.wish.exact_on_ground.map(|exact| exact * factor);
        }
    }

    /// Counts a level part of its velocity as its pool's, as a rider's is its ground's. The ship
    /// that holds the pool then becomes its frame as it nears a wall.
    fn inherit(&mut self, part: Vec3) {
        self.travel.velocity.own -= part;
        self.travel.velocity.inherited += part;
        self.path.velocity -= part;
    }

    /// By a ladder or over an edge.
    fn climb_out(&mut self) -> Option<ModeFlow> {
        let heading = self
            .pushing()
            .filter(|_| self.travel.regrip_in <= 0.0 && self.build.is_upright)?;
        if let Some(climb) = self.ladder_ahead() {
            return Some(self.hand_over(Climb, climb));
        }
        let climber = self.climber();
        let heights = (climber.bottom(), climber.limit(self.moves.mantle_height));
        let wall = climber.wall_ahead(heading, REACH * climber.scale, heights)?;
        let plan = self.plan_mantle(&wall, heights)?;
        Some(self.mantle(plan))
    }

    /// What input asks for, up to 1 long. At the surface there is no higher to go.
    fn stroke(&self, is_up: bool, is_rising: bool) -> Vec3 {
        let (up, speed) = (self.up(), self.moves.swim_speed);
        let given = self.command.velocity.map(|velocity| velocity / speed);
        let way = given.unwrap_or(self.move_direction());
        let rise = way.dot(&up)
            + if self.wants_to_crouch() {
                -1.0
            } else {
                f32::from(is_rising)
            };
        let is_allowed = if rise > 0.0 {
            !is_up
        } else {
            self.moves.can_dive
        };
        (level(way, up) + up * rise * f32::from(is_allowed)).cap_magnitude(1.0)
    }
}

impl Mode for Swim {
    const NAME: &'static str = names::SWIM;
    const CAN_CROUCH: bool = false;
    /// Whether jump has been pressed in the water, and is still held.
    type Data = bool;

    fn wants_to_start(&self, character: &ModeContext) -> Option<bool> {
        character.is_out_of_its_depth().then_some(false)
    }

    fn step(&self, character: &mut ModeContext, is_rising: &mut bool) -> ModeFlow {
        let Some((depth, water)) = character.water().filter(|(depth, _)| *depth > THROWN_CLEAR)
        else {
            return ModeFlow::End;
        };
        let (up, speed, build) = (character.up(), character.moves.swim_speed, *character.build);
        let is_up = depth < DIVING.0;
        *is_rising = (character.take_jump_press() || *is_rising) && character.is_jump_held();
        let stroke = character.stroke(is_up, *is_rising);
        let dives = stroke.dot(&up) < -LEVEL;
        if character.wade_out(depth) {
            return ModeFlow::End;
        } else if let Some(flow) = (is_up && !dives).then(|| character.climb_out()).flatten() {
            return flow;
        }

        let to_float = (depth - FLOATS) * build.stature / FLOAT_TIME;
        let rise = match dives {
            true => stroke.dot(&up) * speed,
            false => to_float.min(speed * stroke.dot(&up).max(BUOYANCY)),
        };
        let carried = water.carried - character.frame.velocity;
        let flow = carried + water.current;
        let wanted = water.current + level(stroke, up) * speed + up * rise;
        let in_pool = (character.velocity() - carried).lerp(&wanted, ease(character.dt, DRAG_TIME));
        character.slide(carried + in_pool.cap_magnitude(character.top_speed()));
        character.inherit(level(carried, up));

        // Against a wall it treads water.
        let made = (character.velocity() - flow).dot(&stroke) / speed;
        let stroke = stroke.cap_magnitude(made.max(0.0).sqrt());
        let sunk = ((depth - DIVING.0) / (DIVING.1 - DIVING.0)).clamp(0.0, 1.0);
        character.perform(
            Act::Swim(stroke),
            build.standing * (1.0 - sunk * (1.0 - DIVER_HEIGHT)),
        );
        ModeFlow::Continue
    }
}
