//! Going over a low, thin obstacle on the run.

use super::{
    climb::Climb,
    names,
    route::{Plan, Progress, Route},
    Act,
};
use crate::{
    geometry::Vec3,
    sim::{influences::grip::Grip, wire, Mode, ModeContext, ModeFlow},
};
use serde::{Deserialize, Serialize};

/// The gap from which a jump becomes a vault, and the seconds of running that it may be instead.
const RUN_UP: (f32, f32) = (0.4, 0.28);
/// Anything lower is simply jumped.
const LOWEST: f32 = 0.5;
/// The share of `move_speed` that input must ask for.
const RUNNING: f32 = 0.6;
/// The speed along the route as a multiple of the run's, which makes up for going round the obstacle…
const HASTE: f32 = 1.1;
/// …and in m/s at least. It goes with the root of the size, as a fall's does.
const LEAST_SPEED: f32 = 3.5;
/// Seconds that a vault on the run takes at most, however large the character.
const LONGEST: f32 = 0.7;
/// The speed downwards at the end, in m/s.
const DIVE: f32 = 2.0;
/// How much of the clip has played at each corner of the route, however long the run-up.
const PHASES: [f32; 4] = [0.32, 0.46, 0.8, 1.0];

pub struct Vault;

#[derive(Default, Serialize, Deserialize)]
pub struct Vaulting {
    /// A route and its grip do not both fit, so the first step plans again.
    route: Option<Route>,
    /// The run's, in m/s.
    speed: f32,
}

impl Vaulting {
    pub(super) fn is_sound(&self) -> bool {
        self.route.is_none_or(|route| route.is_sound()) && wire::is_speed(self.speed)
    }
}

impl ModeContext<'_> {
    fn find_vault(&self) -> Option<Plan> {
        let (climber, moves, heading) = (self.climber(), self.moves, self.pushing()?);
        let wall = self.wall_jumped_at(heading, moves.vault_height, RUN_UP)?;
        let low = match self.is_grounded() {
            true => climber.bottom() + self.mover.max_step.max(LOWEST * climber.scale),
            false => self.jump_clears(),
        };
        let heights = (low, climber.limit(moves.vault_height));
        let plan = climber.route_over(&wall, heading, heights, moves.vault_depth)?;
        let point = self
            .mover
            .at_height(wall.point, self.mover.height(plan.grip.point));
        (!climber.is_step(&Grip { point, ..plan.grip })).then_some(plan)
    }

    /// Over the top of a ladder or a fence.
    pub(super) fn climb_over(&mut self, plan: Plan) -> ModeFlow {
        self.travel.grip = Some(plan.grip);
        let (route, speed) = (Some(plan.route), 0.0);
        self.hand_over(Vault, Vaulting { route, speed })
    }
}

impl Mode for Vault {
    const NAME: &'static str = names::VAULT;
    const CAN_CROUCH: bool = false;
    type Data = Vaulting;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Vaulting> {
        let is_jumping = character.is_about_to_jump() || !character.is_grounded();
        if !(is_jumping && character.moves.vaults && character.can_grip()) {
            return None;
        }
        let speed = character.wanted_velocity().norm();
        (speed >= RUNNING * character.config.move_speed).then(|| character.find_vault())??;
        Some(Vaulting { route: None, speed })
    }

    fn step(&self, character: &mut ModeContext, vault: &mut Vaulting) -> ModeFlow {
        let Some((grip, route)) = character.set_out(&mut vault.route, ModeContext::find_vault)
        else {
            return ModeFlow::End;
        };
        let (up, quickness) = (character.up(), character.scale().sqrt());
        let (heading, speed) = (
            route.heading(&grip, up),
            vault.speed.min(character.top_speed()),
        );
        let hurried = route.length / LONGEST * f32::from(speed > 0.0);
        let pace = (HASTE * speed).max(LEAST_SPEED * quickness).max(hurried);
        character.face(heading);
        match route.follow(character, &grip, pace) {
            Progress::UnderWay(share, height) => {
                character.perform(Act::Vault(route.phase_at(share, PHASES)), height);
                return ModeFlow::Continue;
            }
            Progress::Arrived => {
                character.travel.grip = None;
                character.take_jump_press();
                character.set_velocity(heading * speed - up * DIVE * quickness);
                // What has been climbed up on one side is climbed down on the other.
                if let Some(climb) = (speed == 0.0)
                    .then(|| character.ladder_below(heading))
                    .flatten()
                {
                    return character.hand_over(Climb, climb);
                }
            }
            Progress::Blocked => character.set_velocity(Vec3::zeros()),
        }
        ModeFlow::End
    }
}
