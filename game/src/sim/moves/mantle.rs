//! Climbing onto a ledge.

use super::{
    ledge::{Ledge, Wall},
    names,
    route::{Plan, Progress, Route},
    Act, FULL_REACH,
};
use crate::{
    geometry::{direction, level, onto_plane, Vec3},
    sim::{Mode, ModeContext, ModeFlow},
};

/// The gap to a wall from which it is caught in the air.
const CATCH_GAP: f32 = 0.12;
/// The same for a jump at it from the ground, and the seconds of running that it may be instead.
const RUN_UP: (f32, f32) = (0.35, 0.16);
/// The route of the highest mantle, which takes the whole of `mantle_time`…
const FULL_LENGTH: f32 = 2.7;
/// …and the share of that time which even the lowest takes.
const LEAST_TIME: f32 = 0.25;
/// The share of its radius by which the round foot gets over an edge by itself.
const ROLLS_OVER: f32 = 0.4;

pub struct Mantle;

impl ModeContext<'_> {
    /// The wall that the character is jumping at along `heading`, up to `reach` over its feet. From
    /// the ground, it may be as far as `run_up`: metres, or seconds of running if that is more.
    pub(super) fn wall_jumped_at(
        &self,
        heading: Vec3,
        reach: f32,
        run_up: (f32, f32),
    ) -> Option<Wall> {
        let (climber, up) = (self.climber(), self.up());
        let speed = self.travel.velocity.own.dot(&heading).max(0.0);
        let (low, high) = (climber.bottom(), climber.limit(reach));
        if !self.is_grounded() {
            let gap = CATCH_GAP * climber.scale + speed * self.dt;
            // Three moves ask in each step of a jump, and one sweep answers them all in the open.
            let highest = climber.limit(self.moves.mantle_height.max(FULL_REACH));
            let look = || climber.solid_ahead(heading, gap, (low, highest)).is_some();
            let is_near = *self.has_solid_ahead.get_or_init(look);
            return is_near.then(|| climber.wall_ahead(heading, gap, (low, high)))?;
        }
        let along = direction(onto_plane(heading, self.floor_normal(), up))?;
        let gap = (run_up.0 * climber.scale).max(run_up.1 * speed);
        climber.wall_ahead(along, gap, (low + self.mover.max_step, high))
    }

    /// The height that gets onto a ledge with no hands, in the jump that is made or about to be.
    pub(super) fn jump_clears(&self) -> f32 {
        let to_come = match self.is_grounded() {
            true => self.config.jump_height,
            false => {
                let rise = self.velocity().dot(&self.up()).max(0.0);
                rise * rise / (2.0 * self.gravity) + ROLLS_OVER * self.radius()
            }
        };
        self.climber().bottom() + to_come + self.mover.gap()
    }

    /// Onto the wall's first ledge between two heights that there is a way onto.
    pub(super) fn plan_mantle(&self, wall: &Wall, (low, high): (f32, f32)) -> Option<Plan> {
        let climber = self.climber();
        let accept = |ledge: Ledge| {
            let is_high = self.mover.height(ledge.grip.point) > low;
            (is_high && !climber.is_step(&ledge.grip)).then(|| climber.route_onto(&ledge))?
        };
        climber.ledge(wall, high, accept).or_else(|| {
            // Where the run leads may be too near a corner, and straight ahead of the body may not.
            let along = self.up().cross(&wall.normal);
            let aside = (climber.foot - wall.point).dot(&along);
            let point = wall.point + along * aside;
            (aside.abs() > self.radius() / 10.0)
                .then(|| climber.ledge(&Wall { point, ..*wall }, high, accept))?
        })
    }

    pub(super) fn mantle(&mut self, plan: Plan) -> ModeFlow {
        self.travel.grip = Some(plan.grip);
        self.hand_over(Mantle, Some(plan.route))
    }

    fn find_mantle(&self) -> Option<Plan> {
        let reach = self.moves.mantle_height;
        let wall = self.wall_jumped_at(self.pushing()?, reach, RUN_UP)?;
        self.plan_mantle(&wall, (self.jump_clears(), self.climber().limit(reach)))
    }
}

impl Mode for Mantle {
    const NAME: &'static str = names::MANTLE;
    const CAN_CROUCH: bool = false;
    /// A route and its grip do not both fit, so the first step plans again.
    type Data = Option<Route>;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Self::Data> {
        let is_jumping = character.is_about_to_jump() || !character.is_grounded();
        let may = is_jumping && character.moves.mantles && character.can_grip();
        may.then(|| character.find_mantle())?.map(|_| None)
    }

    fn step(&self, character: &mut ModeContext, route: &mut Self::Data) -> ModeFlow {
        let Some((grip, route)) = character.set_out(route, ModeContext::find_mantle) else {
            return ModeFlow::End;
        };
        let share = route.length / (FULL_LENGTH * character.scale());
        let time = character.moves.mantle_time * (LEAST_TIME + (1.0 - LEAST_TIME) * share.min(1.2));
        character.face(-grip.normal);
        match route.follow(character, &grip, route.length / time) {
            Progress::UnderWay(share, height) => {
                character.perform(Act::Mantle(share), height);
                return ModeFlow::Continue;
            }
            Progress::Arrived => {
                // It stops on the top unless input takes it on.
                let onward = level(character.velocity(), character.up());
                let wanted = character.wanted_velocity();
                character.set_velocity(wanted.cap_magnitude(onward.dot(&wanted).max(0.0).sqrt()));
                character.take_jump_press();
                character.set_down(character.radius());
            }
            Progress::Blocked => character.set_velocity(Vec3::zeros()),
        }
        ModeFlow::End
    }
}
