//! Climbing onto a ledge.

use super::{
    climber::{height_cleared, is_jumping, wall_jumped_at, Climber, Heights, RunUp, Wall},
    geometry::{horizontal, smoothstep, Vec3},
    hands,
    planning::Plan,
    pushing,
    route::{Progress, Route},
};
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

const RUN_UP: RunUp = RunUp {
    metres: 0.35,
    seconds: 0.16,
};
/// The length of the route onto a ledge at full reach, which takes the whole `duration`.
const FULL_LENGTH: f32 = 2.7;
/// The share of the `duration` that even the lowest mantle takes.
const LEAST_TIME: f32 = 0.25;
/// A route that is longer than this many full lengths takes no more time.
const LONGEST: f32 = 1.2;
/// The share of the clip that is shown on the way into a low opening.
const LOW_END: f32 = 0.75;
/// Radians by which the body tips forwards meanwhile.
const DUCK: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mantle {
    /// False ends a mantle that is under way.
    pub is_enabled: bool,
    /// False leaves only the mantles that other moves switch to.
    pub starts_by_jump: bool,
    pub max_height: f32,
    /// Seconds.
    pub duration: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Mantling {
    found: Option<Handhold>,
    route: Route,
}

/// Goes on from another move with a mantle.
pub fn switch_to_mantle(character: &mut ModeContext, plan: Plan) -> ModeFlow {
    character.hold(plan.handhold);
    character.switch_to::<Mantle>(Mantling {
        found: None,
        route: plan.route,
    })
}

/// The character stops on the top unless input takes it on.
fn arrive(character: &mut ModeContext) {
    let onward = horizontal(character.velocity(), character.up());
    let wanted = character.wanted_velocity();
    character.set_velocity(wanted.cap_magnitude(onward.dot(&wanted).max(0.0).sqrt()));
    character.take_jump_press();
    character.land(character.radius());
}

impl Mode for Mantle {
    const NAME: &'static str = "mantle";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    type Data = Mantling;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Mantling> {
        if !(is_jumping(character) && self.starts_by_jump && hands::are_free(character)) {
            return None;
        }
        let (climber, heading) = (Climber::of(character), pushing(character)?);
        let wall = wall_jumped_at(character, heading, self.max_height, RUN_UP)?;
        let plan_within = |wall: &Wall, reach: f32| {
            let (low, high) = (height_cleared(character), climber.limit(reach));
            climber.route_up(wall, Heights { low, high })
        };
        // From full reach, the search for the floor of a duct may begin in the wall over it.
        let plan = plan_within(&wall, self.max_height).or_else(|| {
            let reach = self.max_height / 2.0;
            plan_within(&wall_jumped_at(character, heading, reach, RUN_UP)?, reach)
        })?;
        Some(Mantling {
            found: Some(plan.handhold),
            route: plan.route,
        })
    }

    fn step(&self, character: &mut ModeContext, mantle: &mut Mantling) -> ModeFlow {
        let (held, route) = (
            hands::keep_hold(character, &mut mantle.found),
            &mut mantle.route,
        );
        let Some(handhold) = held.filter(|_| self.is_enabled && route.is_sound()) else {
            return ModeFlow::End;
        };
        let share = route.length / (FULL_LENGTH * character.size().scale());
        let time = self.duration * (LEAST_TIME + (1.0 - LEAST_TIME) * share.min(LONGEST));
        character.face(-handhold.normal);
        match route.follow(character, &handhold, route.length / time) {
            Progress::UnderWay(share) => {
                character.show(cue(route, share));
                return ModeFlow::Continue;
            }
            Progress::Arrived => arrive(character),
            Progress::Blocked => character.set_velocity(Vec3::zeros()),
        }
        ModeFlow::End
    }
}

fn cue(route: &Route, share: f32) -> Cue {
    if route.ends_low {
        // The clip stops short of standing up, and the body ducks in.
        return mantle_cue(route.rise, share * LOW_END).pitched(DUCK * smoothstep(share));
    }
    // The clip leans forwards by itself, and so takes over from a ladder's lean early.
    let lean = route.lean / 2.0 * (1.0 - smoothstep(2.0 * share));
    mantle_cue(route.rise, share).pitched(lean)
}

/// A `share` of the way up onto a ledge of this `height`.
pub fn mantle_cue(height: f32, share: f32) -> Cue {
    Cue::new(MoveClip::Mantle)
        .timed(Timing::Onto { height, share })
        .placed(Placement::Onto)
}
