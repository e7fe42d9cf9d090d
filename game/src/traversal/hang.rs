//! Hanging from a ledge, and shimmying along it.

use super::{
    climber::{height_cleared, wall_jumped_at, Climber, Heights, RunUp, Wall},
    geometry::{direction, horizontal, Vec3},
    hands::{self, right_of},
    ledge::Ledge,
    mantle::switch_to_mantle,
    pushing, speed_limit,
    vault::switch_to_vault,
    FULL_REACH, SAME_INPUT, SQUARE_ENOUGH,
};
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

/// How far under the edge the feet hang.
const DEPTH: f32 = 2.0;
/// The least height over the feet at which an edge is caught. A lower edge is mantled.
const LOWEST_CATCH: f32 = 1.75;
/// The least room under the feet. A ledge that is in reach from the floor is mantled at once.
const DANGLE: f32 = 0.29;
/// How far the body may be from under the edge that it catches. A cliff that leans back further is mantled.
const WIDEST_SWING: f32 = 0.45;
/// How far an edge may rise, fall or turn away from one step to the next.
const UNEVENNESS: f32 = 0.25;
/// How far the body may be kept from its place before the hands come off.
const STRETCH: f32 = 0.8;
/// Metres per second at which the body goes to its place.
const SETTLING_SPEED: f32 = 3.5;
/// Seconds of hanging before pushing on climbs up, or pulling back lets go.
const PAUSE: f32 = 0.3;
/// The cosine of 120°. A shimmy stops rather than go this far against the input.
const BACKWARDS: f32 = -0.5;
/// Metres per second from which the shimmy's clip shows fully.
const SHIMMYING: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hang {
    pub is_allowed: bool,
    pub shimmy_speed: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hanging {
    found: Option<Handhold>,
    /// Seconds so far.
    time: f32,
    shimmy: Option<Shimmy>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Shimmy {
    /// The input that began it.
    input: Vec3,
    is_to_the_right: bool,
}

impl Climber<'_> {
    /// Where the foot hangs.
    fn under(&self, handhold: &Handhold) -> Vec3 {
        handhold.local_point + handhold.normal * self.edge_clearance()
            - self.up * (DEPTH * self.scale - self.clearance())
    }

    /// Whether the feet would hang clear of the floor.
    fn dangles_from(&self, handhold: &Handhold) -> bool {
        let sinking = self.height(self.foot - self.under(handhold));
        let room = (sinking + DANGLE * self.scale).max(0.0);
        self.near
            .room(self.near.capsule(), self.foot, -self.up, room)
            >= room
    }

    /// The ledge that is held, as found from `offset` beside the character. It goes by the nearest point
    /// of the wall, whose normal turns with a corner.
    fn ledge_near(mut self, handhold: &Handhold, offset: Vec3) -> Option<(Wall, Ledge)> {
        let (edge, slack) = (self.height(handhold.local_point), UNEVENNESS * self.scale);
        self.foot += offset;
        let centre = self.at_height(self.foot, edge - slack / 4.0);
        let hit = self
            .near
            .nearest(self.ball(), centre, STRETCH * self.scale)?;
        // A hit's own normal sticks to its face until well past the corner.
        let normal = direction(horizontal(centre - hit.local_point, self.up))?;
        let wall = Wall {
            normal,
            ..Wall::of(&hit, self.up)?
        };
        let is_same = |ledge: &Ledge| self.height(ledge.handhold.local_point) > edge - slack;
        let ledge = self.ledge(&wall, edge + slack, |ledge| Some(ledge).filter(is_same))?;
        Some((wall, ledge))
    }
}

impl Hanging {
    /// Reads the input for a shimmy: from -1 for left to 1 for right.
    fn steer(&mut self, character: &ModeContext, handhold: &Handhold) -> f32 {
        let (right, push) = (right_of(handhold, character.up()), pushing(character));
        let goes_on = |shimmy: &Shimmy| push.is_some_and(|way| way.dot(&shimmy.input) > SAME_INPUT);
        let sideways = push.filter(|way| way.dot(&handhold.normal).abs() < SQUARE_ENOUGH);
        self.shimmy = self.shimmy.filter(goes_on).or(sideways.map(|input| Shimmy {
            input,
            is_to_the_right: input.dot(&right) > 0.0,
        }));
        let Some(shimmy) = self.shimmy else {
            return 0.0;
        };
        let side = if shimmy.is_to_the_right { 1.0 } else { -1.0 };
        if shimmy.input.dot(&right) * side <= BACKWARDS {
            return 0.0;
        }
        side * (character.wanted_velocity().norm() / character.full_speed()).min(1.0)
    }

    /// Leaps off, drops, or climbs onto the top or over it, if input asks for that.
    fn leave(&self, character: &mut ModeContext, handhold: &Handhold) -> Option<ModeFlow> {
        let push = pushing(character).filter(|_| self.shimmy.is_none());
        let inwards = push.map_or(0.0, |way| -way.dot(&handhold.normal));
        let (jumps, is_settled) = (character.take_jump_press(), self.time > PAUSE);
        if inwards < 0.0 && jumps {
            Some(hands::kick_off(character, handhold))
        } else if inwards < 0.0 && is_settled {
            Some(hands::drop_off(character))
        } else if jumps || inwards > 0.0 && is_settled {
            let climber = Climber::of(character);
            let (wall, ledge) = climber.ledge_near(handhold, Vec3::zeros())?;
            if let Some(plan) = climber.route_onto(&ledge) {
                return Some(switch_to_mantle(character, plan));
            }
            let heights = Heights {
                low: climber.bottom(),
                high: climber.height(handhold.local_point) + UNEVENNESS * climber.scale,
            };
            let plan = climber.route_across(&wall, heights)?;
            Some(switch_to_vault(character, plan))
        } else {
            None
        }
    }
}

impl Mode for Hang {
    const NAME: &'static str = "hang";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    type Data = Hanging;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Hanging> {
        let may = !character.is_grounded() && self.is_allowed && !character.wants_to_crouch();
        if !(may && hands::are_free(character)) {
            return None;
        }
        let heading = character.air_heading()?;
        let wall = wall_jumped_at(character, heading, FULL_REACH, RunUp::default())?;
        let climber = Climber::of(character);
        let lowest = climber.limit(LOWEST_CATCH).max(height_cleared(character));
        let found = climber.ledge(
            &wall,
            climber.limit(FULL_REACH),
            |Ledge { handhold, .. }| {
                let is_high = climber.height(handhold.local_point) > lowest;
                let swing = horizontal(climber.under(&handhold) - climber.foot, climber.up);
                let is_overhead = swing.norm() <= WIDEST_SWING * climber.scale;
                (is_high && is_overhead && climber.dangles_from(&handhold)).then_some(handhold)
            },
        )?;
        Some(Hanging {
            found: Some(found),
            ..Default::default()
        })
    }

    fn step(&self, character: &mut ModeContext, hang: &mut Hanging) -> ModeFlow {
        let held = hands::keep_hold(character, &mut hang.found);
        let Some(mut handhold) = held.filter(|_| self.is_allowed && !character.wants_to_crouch())
        else {
            return hands::drop_off(character);
        };
        let (climber, dt) = (Climber::of(character), character.dt());
        hang.time += dt;
        let side = hang.steer(character, &handhold);
        if let Some(flow) = hang.leave(character, &handhold) {
            return flow;
        }
        if side != 0.0 {
            let step = right_of(&handhold, climber.up) * side * self.shimmy_speed * dt;
            // A ray that grazes the very corner may miss it.
            let ledge = [1.0, 2.0]
                .into_iter()
                .find_map(|steps| climber.ledge_near(&handhold, step * steps));
            handhold = ledge.map_or(handhold, |(_, ledge)| ledge.handhold);
            character.hold(handhold);
        }
        let missing = climber.under(&handhold) - climber.foot;
        if missing.norm() > STRETCH * climber.scale + climber.size.tuck + climber.radius {
            return hands::drop_off(character);
        }
        let speed = (SETTLING_SPEED * climber.scale.sqrt()).max(self.shimmy_speed);
        character.slide((missing / dt).cap_magnitude(speed.min(speed_limit(character))));
        character.face(-handhold.normal);
        character.set_height(climber.size.standing);
        let sideways = character.velocity().dot(&right_of(&handhold, climber.up));
        let weight = sideways.abs() / SHIMMYING;
        let cue = Cue::new(MoveClip::Hang).placed(Placement::Edge);
        character.show(cue.blended_with(MoveClip::Shimmy, Timing::DistanceRight, weight));
        ModeFlow::Continue
    }
}
