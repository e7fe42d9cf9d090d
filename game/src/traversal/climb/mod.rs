//! Climbing ladders and climbable walls.

mod face;
mod mount;

pub use mount::{ladder_ahead, ladder_down};

use super::{
    climber::{Climber, Heights, Wall},
    geometry::{direction, ease, finite_within, horizontal, Vec3},
    hands::{self, right_of},
    mantle::{mantle_cue, switch_to_mantle},
    planning::Plan,
    pushing,
    route::{Progress, Route},
    speed_limit,
    swim::{is_out_of_its_depth, Swim},
    vault::switch_to_vault,
    FULL_REACH, SAME_INPUT, SQUARE_ENOUGH,
};
use face::{Breadth, Face, HAND_HEIGHT, KEEP_GAP};
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

/// The share of a push that must be sideways to step off a ladder.
const SIDEWAYS: f32 = 0.75;
/// Metres per second at least, in a step off a ladder.
const SIDESTEP_SPEED: f32 = 2.5;
/// Metres by which the body may be off the middle of a ladder as it goes over the top.
const CENTRED: f32 = 0.05;
/// Seconds in which the body makes up most of its distance from its place, and its facing.
const FOLLOW_TIME: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Climb {
    pub is_allowed: bool,
    pub speed: f32,
    /// Whether a climb down into deep water goes on as a swim.
    pub can_swim: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Climbing {
    found: Option<Handhold>,
    activity: Activity,
}

#[derive(Default, Serialize, Deserialize)]
enum Activity {
    #[default]
    OnTheFace,
    /// On a face that was caught in passing, with input still along this heading. That input must not
    /// take the character off the face's far side.
    Caught(Vec3),
    /// Letting itself down over the edge that it holds.
    Lowering,
    SteppingOff(Route),
}

impl Climbing {
    fn on(handhold: Handhold) -> Self {
        Self {
            found: Some(handhold),
            activity: Activity::OnTheFace,
        }
    }
}

/// What input asks for on a face, each from -1 to 1.
struct Effort {
    up: f32,
    right: f32,
}

/// Onto the top, or else over it.
fn leave_at_top(character: &mut ModeContext, face: &Face, is_at_end: bool) -> Option<ModeFlow> {
    let climber = Climber::of(character);
    let wall = Wall::at(&face.hit, face.handhold.normal);
    let heights = Heights {
        low: climber.bottom(),
        high: climber.limit(if is_at_end { FULL_REACH } else { HAND_HEIGHT }),
    };
    if let Some(plan) = climber.route_up(&wall, heights) {
        return Some(switch_to_mantle(character, plan));
    }
    if !is_at_end {
        return None;
    }
    if let Some(plan) = climber.route_off_end(face) {
        return Some(switch_to_mantle(character, plan));
    }
    let plan = climber.route_across(&wall, heights)?;
    Some(switch_to_vault(character, plan))
}

/// The way off the side of the face, if input pushes on past it.
fn sidestep(character: &ModeContext, handhold: &Handhold, breadth: &Breadth) -> Option<Plan> {
    let right = right_of(handhold, character.up());
    let sideways = pushing(character)?.dot(&right);
    let (climber, side) = (Climber::of(character), right * sideways.signum());
    if sideways.abs() < SIDEWAYS || !(breadth.ends_towards(sideways) || climber.is_blocked(side)) {
        return None;
    }
    climber.route_aside(handhold, side)
}

/// `lean` is the radians by which the face leans away from upright.
fn cue(lean: f32) -> Cue {
    Cue::new(MoveClip::Climb)
        .timed(Timing::DistanceUp)
        .placed(Placement::Face)
        .pitched(lean)
}

/// Towards the face is up, and away from it is down.
fn effort(character: &ModeContext, handhold: &Handhold, breadth: &Breadth) -> Effort {
    let push = finite_within(character.wanted_velocity() / character.full_speed(), 1.0);
    let mut right = push.dot(&right_of(handhold, character.up()));
    if breadth.ends_towards(right) {
        right = 0.0;
    }
    // On a ladder, all of a slanted push goes into climbing.
    let inwards = -push.dot(&handhold.normal);
    let left_over = (push.norm_squared() - right * right).max(0.0).sqrt();
    let up = (inwards / SQUARE_ENOUGH).abs().min(left_over);
    Effort {
        up: up.copysign(inwards),
        right,
    }
}

impl Climb {
    /// In m/s.
    fn speed(&self, character: &ModeContext) -> f32 {
        self.speed.min(speed_limit(character) / 2.0)
    }

    /// Lets the body down over the edge that it holds. Returns whether there is more of that to do.
    fn lower(&self, character: &mut ModeContext, edge: &Handhold) -> bool {
        let (before, speed) = (Climber::of(character), self.speed(character));
        let missing = before.edge_clearance() - (before.foot - edge.local_point).dot(&edge.normal);
        let outwards = (edge.normal * missing / FOLLOW_TIME).cap_magnitude(speed);
        let is_held_up = before.is_held_up(-before.up);
        let sinking = if is_held_up { 0.0 } else { speed };
        character.slide(outwards - before.up * sinking);

        let after = Climber::of(character);
        let (rise, full_rise) = (after.rise_to(edge.local_point), HAND_HEIGHT * after.scale);
        character.face(-edge.normal);
        character.set_height(after.size.standing);
        character.show(mantle_cue(full_rise, 1.0 - rise / full_rise));
        let is_moving = character.velocity().norm() > speed / 4.0;
        (is_moving || is_held_up) && rise < full_rise
    }

    fn step_off(
        &self,
        character: &mut ModeContext,
        held: &Handhold,
        route: &mut Route,
    ) -> ModeFlow {
        let speed = self
            .speed(character)
            .max(SIDESTEP_SPEED * character.size().scale().sqrt());
        let progress = match route.is_sound() {
            true => route.follow(character, held, speed),
            false => Progress::Blocked,
        };
        match progress {
            // The hands come off half way.
            Progress::UnderWay(share) if share < 0.5 => {
                character.face(-held.normal);
                character.show(cue(0.0));
            }
            Progress::UnderWay(_) => {}
            Progress::Arrived => {
                character.land(character.radius());
                return ModeFlow::End;
            }
            Progress::Blocked => return hands::drop_off(character),
        }
        ModeFlow::Continue
    }

    /// Steps off at the bottom, or swims off.
    fn leave_at_bottom(&self, character: &mut ModeContext, effort: &Effort) -> Option<ModeFlow> {
        if character.land(3.0 * character.surroundings().contact_gap()) {
            return Some(ModeFlow::End);
        }
        if self.can_swim && effort.up < 0.0 && is_out_of_its_depth(character) {
            character.let_go(hands::COOLDOWN);
            return Some(character.switch_to::<Swim>(false));
        }
        None
    }

    fn climb(
        &self,
        character: &mut ModeContext,
        held: &Handhold,
        activity: &mut Activity,
    ) -> ModeFlow {
        let (climber, dt) = (Climber::of(character), character.dt());
        let Some(mut face) = climber.face_within(KEEP_GAP) else {
            character.land(climber.radius);
            return hands::drop_off(character);
        };
        let (up, breadth) = (climber.up, climber.breadth(held));
        let wanted = breadth.normal.unwrap_or(face.handhold.normal);
        let turned = held.normal.lerp(&wanted, ease(dt, FOLLOW_TIME));
        face.handhold.normal = direction(horizontal(turned, up)).unwrap_or(face.handhold.normal);
        let handhold = face.handhold;
        character.hold(handhold);

        let along = direction(horizontal(up, face.hit.normal)).filter(|_| face.hit.is_on_face);
        let mut effort = effort(character, &handhold, &breadth);
        if let Activity::Caught(heading) = *activity {
            if pushing(character).is_none_or(|push| push.dot(&heading) < SAME_INPUT) {
                *activity = Activity::OnTheFace;
            }
        } else if let Some(plan) = sidestep(character, &handhold, &breadth) {
            *activity = Activity::SteppingOff(plan.route);
        }
        let way_on = along.unwrap_or(up) * if effort.up > 0.0 { 1.0 } else { -1.0 };
        if climber.is_held_up(way_on) {
            effort.up = 0.0;
        } else if effort.up > 0.0 {
            let next_hold = HAND_HEIGHT - 2.0 * climber.radius / climber.scale;
            let is_at_end = !climber.face_rises(&handhold, next_hold);
            let is_centred =
                (breadth.past_left - breadth.past_right).abs() < CENTRED * climber.scale;
            if let Some(flow) = leave_at_top(character, &face, is_at_end && is_centred) {
                return flow;
            }
            if is_at_end {
                effort.up = 0.0;
            }
        } else if let Some(flow) = self.leave_at_bottom(character, &effort) {
            return flow;
        }

        let (right, speed) = (right_of(&handhold, up), self.speed(character));
        let missing = right * (breadth.past_left - breadth.past_right)
            - handhold.normal * (face.hit.distance - 2.0 * climber.gap());
        let correction = (missing / FOLLOW_TIME.max(dt)).cap_magnitude(speed);
        let way = along.unwrap_or(up) * effort.up + right * effort.right;
        character.slide(way * speed + correction);
        character.face(-handhold.normal);
        character.set_height(climber.size.standing);
        let lean = along.map_or(0.0, |_| climber.height(face.hit.normal).asin());
        character.show(cue(lean));
        ModeFlow::Continue
    }
}

impl Mode for Climb {
    const NAME: &'static str = "climb";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    type Data = Climbing;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Climbing> {
        if !self.is_allowed {
            return None;
        }
        mount::ladder_in_reach(character)
    }

    fn step(&self, character: &mut ModeContext, climb: &mut Climbing) -> ModeFlow {
        let held = hands::keep_hold(character, &mut climb.found);
        let Some(held) = held.filter(|_| self.is_allowed && !character.wants_to_crouch()) else {
            return hands::drop_off(character);
        };
        if character.take_jump_press() {
            return hands::kick_off(character, &held);
        }
        match &mut climb.activity {
            Activity::OnTheFace | Activity::Caught(_) => {
                self.climb(character, &held, &mut climb.activity)
            }
            Activity::Lowering => {
                if !self.lower(character, &held) {
                    climb.activity = Activity::OnTheFace;
                }
                ModeFlow::Continue
            }
            Activity::SteppingOff(route) => self.step_off(character, &held, route),
        }
    }
}
