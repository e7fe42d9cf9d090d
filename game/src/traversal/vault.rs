//! Going over a low, thin obstacle on the run.

use super::{
    climb::{ladder_down, Climb},
    climber::{height_cleared, is_jumping, wall_jumped_at, Climber, Heights, RunUp},
    geometry::Vec3,
    hands,
    mantle::mantle_cue,
    planning::Plan,
    pushing,
    route::{Progress, Route},
    speed_limit,
};
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

const RUN_UP: RunUp = RunUp {
    metres: 0.4,
    seconds: 0.28,
};
/// Anything lower is simply jumped.
const LOWEST: f32 = 0.5;
/// The share of `move_speed` that input must ask for.
const RUNNING: f32 = 0.6;
/// The speed along the route as a multiple of the run's, which makes up for going round the obstacle.
const HASTE: f32 = 1.1;
/// The least speed along the route, in m/s. It goes with the root of the size, as a fall's does.
const LEAST_SPEED: f32 = 3.5;
/// Seconds that a vault on the run takes at most, however large the character.
const LONGEST: f32 = 0.7;
/// The speed downwards at the end, in m/s.
const DIVE: f32 = 2.0;
/// How much of the clip has played at each corner of the route, however long the run-up.
const PHASES: [f32; 4] = [0.32, 0.46, 0.8, 1.0];
/// The share of a mantle's clip that pulls the hips up to the edge.
const PULL_UP: f32 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vault {
    /// False ends a vault that is under way.
    pub is_enabled: bool,
    /// False leaves only the vaults that other moves switch to.
    pub starts_by_jump: bool,
    pub max_height: f32,
    pub max_depth: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Vaulting {
    found: Option<Handhold>,
    route: Route,
    /// The run's speed, in m/s. Zero when climbing over.
    speed: f32,
}

/// Goes on from another move by climbing over the top of what is held.
pub fn switch_to_vault(character: &mut ModeContext, plan: Plan) -> ModeFlow {
    character.hold(plan.handhold);
    character.switch_to::<Vault>(Vaulting {
        found: None,
        route: plan.route,
        speed: 0.0,
    })
}

/// A climb over a wall pulls up as a mantle does, until the hips are at the top.
fn cue(route: &Route, share: f32, is_running: bool) -> Cue {
    let phase = route.phase_at(share, PHASES);
    match is_running || phase >= PHASES[0] {
        true => Cue::new(MoveClip::Vault)
            .timed(Timing::At(phase))
            .placed(Placement::Over),
        false => mantle_cue(route.rise, PULL_UP * phase / PHASES[0]),
    }
}

impl Vault {
    fn plan(&self, character: &ModeContext) -> Option<Plan> {
        let (climber, heading) = (Climber::of(character), pushing(character)?);
        let wall = wall_jumped_at(character, heading, self.max_height, RUN_UP)?;
        let low = match character.is_grounded() {
            true => climber.bottom() + climber.near.max_step().max(LOWEST * climber.scale),
            false => height_cleared(character),
        };
        let high = climber.limit(self.max_height);
        let plan = climber.route_over(&wall, heading, Heights { low, high }, self.max_depth)?;
        let edge = climber.at_height(wall.point, climber.height(plan.handhold.local_point));
        (!climber.is_step(edge, wall.normal)).then_some(plan)
    }
}

impl Mode for Vault {
    const NAME: &'static str = "vault";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    type Data = Vaulting;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Vaulting> {
        if !(is_jumping(character) && self.starts_by_jump && hands::are_free(character)) {
            return None;
        }
        let speed = character.wanted_velocity().norm();
        if speed < RUNNING * character.settings().move_speed {
            return None;
        }
        let plan = self.plan(character)?;
        Some(Vaulting {
            found: Some(plan.handhold),
            route: plan.route,
            speed,
        })
    }

    fn step(&self, character: &mut ModeContext, vault: &mut Vaulting) -> ModeFlow {
        let (held, route) = (
            hands::keep_hold(character, &mut vault.found),
            &mut vault.route,
        );
        let Some(handhold) = held.filter(|_| self.is_enabled && route.is_sound()) else {
            return ModeFlow::End;
        };
        let (up, quickness) = (character.up(), character.size().scale().sqrt());
        let heading = route.heading(&handhold, up);
        let speed = vault.speed.min(speed_limit(character)).max(0.0);
        let is_running = speed > 0.0;
        let mut pace = (HASTE * speed).max(LEAST_SPEED * quickness);
        if is_running {
            pace = pace.max(route.length / LONGEST);
        }
        character.face(heading);
        match route.follow(character, &handhold, pace) {
            Progress::UnderWay(share) => {
                character.show(cue(route, share, is_running));
                return ModeFlow::Continue;
            }
            Progress::Arrived => {
                character.let_go(0.0);
                character.take_jump_press();
                character.set_velocity(heading * speed - up * DIVE * quickness);
                // What has been climbed up on one side is climbed down on the other.
                if !is_running {
                    if let Some(climb) = ladder_down(character, heading) {
                        return character.switch_to::<Climb>(climb);
                    }
                }
            }
            Progress::Blocked => character.set_velocity(Vec3::zeros()),
        }
        ModeFlow::End
    }
}
