//! Climbing ladders and climbable walls.

use super::{
    climber::{Climber, Heights, Wall},
    geometry::{direction, ease, finite_within, level, Vec3},
    hands::{self, right_of},
    ladder::{Breadth, Face, CATCH_GAP, HAND_HEIGHT, KEEP_GAP},
    mantle::{mantle_cue, switch_to_mantle},
    pushing, speed_limit,
    swim::{is_out_of_its_depth, Swim},
    vault::switch_to_vault,
    FULL_REACH, SQUARE_ENOUGH,
};
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, MoveClip, Placement, Timing};

/// The deepest top of a ladder or a fence that is climbed over.
const THICKNESS: f32 = 0.4;
/// Seconds after walking off an edge in which a ladder under it is caught.
const CATCH_TIME: f32 = 0.25;
/// How far under that edge the ladder may end.
const CATCH_DEPTH: f32 = 0.5;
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
    /// True while the character lets itself down over the edge that it holds.
    is_lowering: bool,
}

/// What input asks for on a face, each from -1 to 1.
struct Effort {
    up: f32,
    right: f32,
}

/// The ladder that input pushes at.
pub fn ladder_ahead(character: &ModeContext) -> Option<Climbing> {
    let climber = Climber::of(character);
    let handhold = climber.face_within(CATCH_GAP)?.handhold;
    let is_met = -pushing(character)?.dot(&handhold.normal) >= SQUARE_ENOUGH;
    let may = is_met && !character.wants_to_crouch();
    (may && climber.face_reaches(&handhold, HAND_HEIGHT / 2.0)).then_some(Climbing {
        found: Some(handhold),
        is_lowering: false,
    })
}

/// The ladder under the edge that has just been left along `heading`.
pub fn ladder_below(character: &ModeContext, heading: Vec3) -> Option<Climbing> {
    let climber = Climber::of(character);
    let down = -climber.up * CATCH_DEPTH * climber.scale;
    let Face { hit, handhold } = climber.face_near(climber.ball(), down, KEEP_GAP)?;
    let is_behind =
        hit.distance > -climber.radius / 2.0 && heading.dot(&handhold.normal) >= SQUARE_ENOUGH;
    // Nobody turns round to climb down what can be stepped off.
    let out = climber.foot + handhold.normal * climber.radius;
    let drop = HAND_HEIGHT * climber.scale;
    if !is_behind || climber.near.ray(out, -climber.up, drop).is_some() {
        return None;
    }
    let wall = Wall::of(&hit, climber.up)?;
    let edge = climber.ledge(&wall, climber.limit(CATCH_DEPTH), |it| Some(it.handhold));
    Some(Climbing {
        found: edge.or(Some(handhold)),
        is_lowering: edge.is_some(),
    })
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
    let plan = climber.route_over(&wall, -wall.normal, heights, THICKNESS)?;
    Some(switch_to_vault(character, plan))
}

/// Towards the face is up, and away from it is down.
fn effort(character: &ModeContext, handhold: &Handhold, breadth: &Breadth) -> Effort {
    let push = finite_within(character.wanted_velocity() / character.full_speed(), 1.0);
    let mut right = push.dot(&right_of(handhold, character.up()));
    let past_side = match right > 0.0 {
        true => breadth.past_right,
        false => breadth.past_left,
    };
    if past_side != 0.0 {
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
        character.slide(outwards - before.up * speed);

        let after = Climber::of(character);
        let (rise, full_rise) = (after.rise_to(edge.local_point), HAND_HEIGHT * after.scale);
        character.face(-edge.normal);
        character.set_height(after.size.standing);
        character.show(mantle_cue(full_rise, 1.0 - rise / full_rise));
        let is_moving = (after.foot - before.foot).norm() > speed * character.dt() / 4.0;
        is_moving && rise < full_rise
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

    fn climb(&self, character: &mut ModeContext, held: &Handhold) -> ModeFlow {
        let (climber, dt) = (Climber::of(character), character.dt());
        let Some(mut face) = climber.face_within(KEEP_GAP) else {
            character.land(climber.radius);
            return hands::drop_off(character);
        };
        let (up, breadth) = (climber.up, climber.breadth(held));
        let wanted = breadth.normal.unwrap_or(face.handhold.normal);
        let turned = held.normal.lerp(&wanted, ease(dt, FOLLOW_TIME));
        face.handhold.normal = direction(level(turned, up)).unwrap_or(face.handhold.normal);
        let handhold = face.handhold;
        character.hold(handhold);

        let mut effort = effort(character, &handhold, &breadth);
        if effort.up > 0.0 {
            let next_hold = HAND_HEIGHT - 2.0 * climber.radius / climber.scale;
            let is_at_end = !climber.face_reaches(&handhold, next_hold);
            if let Some(flow) = leave_at_top(character, &face, is_at_end) {
                return flow;
            }
            if is_at_end {
                effort.up = 0.0;
            }
        } else if let Some(flow) = self.leave_at_bottom(character, &effort) {
            return flow;
        }

        let along = direction(level(up, face.hit.normal)).filter(|_| face.hit.is_on_face);
        let (right, speed) = (right_of(&handhold, up), self.speed(character));
        let missing = right * (breadth.past_left - breadth.past_right)
            - handhold.normal * (face.hit.distance - 2.0 * climber.gap());
        let correction = (missing / FOLLOW_TIME.max(dt)).cap_magnitude(speed);
        let way = along.unwrap_or(up) * effort.up + right * effort.right;
        character.slide(way * speed + correction);
        character.face(-handhold.normal);
        character.set_height(climber.size.standing);
        let cue = Cue::new(MoveClip::Climb).timed(Timing::DistanceUp);
        character.show(cue.placed(Placement::Face));
        ModeFlow::Continue
    }
}

impl Mode for Climb {
    const NAME: &'static str = "climb";
    const PRIORITY: i8 = super::PRIORITY;
    const CAN_CROUCH: bool = false;
    type Data = Climbing;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Climbing> {
        let has_walked_off =
            !character.is_supported() && character.time_since_ground() < CATCH_TIME;
        let is_beside = has_walked_off || character.is_blocked();
        if !(is_beside && self.is_allowed && hands::are_free(character)) {
            return None;
        }
        ladder_ahead(character).or_else(|| {
            if !has_walked_off || character.wants_to_crouch() {
                return None;
            }
            let heading = direction(character.own_velocity()).or(pushing(character))?;
            ladder_below(character, heading)
        })
    }

    fn step(&self, character: &mut ModeContext, climb: &mut Climbing) -> ModeFlow {
        let held = hands::keep_hold(character, &mut climb.found);
        let Some(held) = held.filter(|_| self.is_allowed && !character.wants_to_crouch()) else {
            return hands::drop_off(character);
        };
        if character.take_jump_press() {
            hands::kick_off(character, &held)
        } else if climb.is_lowering {
            climb.is_lowering = self.lower(character, &held);
            ModeFlow::Continue
        } else {
            self.climb(character, &held)
        }
    }
}
