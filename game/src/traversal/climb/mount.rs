//! The ways of getting onto a ladder: from in front, from above and from its side.

use super::super::{
    climber::{Climber, Wall},
    geometry::{direction, Vec3},
    hands, pushing, SQUARE_ENOUGH,
};
use super::{
    face::{Face, CATCH_GAP, HAND_HEIGHT, KEEP_GAP},
    Activity, Climbing,
};
use surefoot::ModeContext;

/// Seconds after walking off an edge in which a ladder under it is caught.
const CATCH_TIME: f32 = 0.25;
/// How far under that edge the ladder may end.
const CATCH_DEPTH: f32 = 0.5;
/// The gap from which a face is caught in the air. It is wider than that from which a ledge is, so
/// that a ladder is climbed rather than hung from.
const AIR_GAP: f32 = 0.15;

/// The ladder that a character on the ground or in the air takes, if any.
pub fn ladder_in_reach(character: &ModeContext) -> Option<Climbing> {
    let has_walked_off = !character.is_supported() && character.time_since_ground() < CATCH_TIME;
    let is_near = !character.is_supported() || character.is_blocked();
    if !(is_near && hands::are_free(character)) {
        return None;
    }
    let heading = match character.is_supported() {
        true => pushing(character),
        false => character.air_heading(),
    };
    heading
        .and_then(|heading| ladder_ahead(character, heading))
        .or_else(|| {
            if !has_walked_off || character.wants_to_crouch() {
                return None;
            }
            let heading = direction(character.own_velocity()).or(pushing(character))?;
            ladder_down(character, heading)
        })
}

/// The ladder that the character meets along `heading`.
pub fn ladder_ahead(character: &ModeContext, heading: Vec3) -> Option<Climbing> {
    let climber = Climber::of(character);
    let reach = match character.is_supported() {
        true => CATCH_GAP,
        false => AIR_GAP + character.own_velocity().norm() * character.dt() / climber.scale,
    };
    let handhold = climber.face_within(reach.min(KEEP_GAP))?.handhold;
    if -heading.dot(&handhold.normal) < SQUARE_ENOUGH || character.wants_to_crouch() {
        return None;
    }
    let leads_on = climber.face_rises(&handhold, HAND_HEIGHT / 2.0)
        || character.is_supported() && climber.face_descends(&handhold);
    leads_on.then(|| Climbing::on(handhold))
}

/// A ladder that leads down from the edge that has just been left along `heading`.
pub fn ladder_down(character: &ModeContext, heading: Vec3) -> Option<Climbing> {
    ladder_below(character, heading).or_else(|| ladder_passed(character, heading))
}

/// Nobody turns round to climb down what can be stepped off.
fn is_over_a_drop(climber: &Climber, outward: Vec3) -> bool {
    let out = climber.foot + outward * climber.radius;
    climber
        .near
        .ray(out, -climber.up, HAND_HEIGHT * climber.scale)
        .is_none()
}

/// A ladder that a character which has just walked off an edge is passing: to either side of it, as in
/// a hatch, or leaning away under it.
fn ladder_passed(character: &ModeContext, heading: Vec3) -> Option<Climbing> {
    let climber = Climber::of(character);
    let face = climber.face_within(KEEP_GAP)?;
    let is_beside = || {
        heading.dot(&face.handhold.normal) < SQUARE_ENOUGH
            && climber.face_descends(&face.handhold)
            && is_over_a_drop(&climber, Vec3::zeros())
    };
    (face.hit.is_on_face && climber.leans(&face) || is_beside()).then_some(Climbing {
        found: Some(face.handhold),
        activity: Activity::Caught(heading),
    })
}

/// The ladder under the edge that has just been left along `heading`.
fn ladder_below(character: &ModeContext, heading: Vec3) -> Option<Climbing> {
    let climber = Climber::of(character);
    let down = -climber.up * CATCH_DEPTH * climber.scale;
    let Face { hit, handhold } = climber.face_near(climber.ball(), down, KEEP_GAP)?;
    let is_behind =
        hit.distance > -climber.radius / 2.0 && heading.dot(&handhold.normal) >= SQUARE_ENOUGH;
    if !(is_behind && is_over_a_drop(&climber, handhold.normal)) {
        return None;
    }
    let wall = Wall::of(&hit, climber.up)?;
    let edge = climber.ledge(&wall, climber.limit(CATCH_DEPTH), |it| Some(it.handhold));
    Some(Climbing {
        found: edge.or(Some(handhold)),
        activity: if edge.is_some() {
            Activity::Lowering
        } else {
            Activity::OnTheFace
        },
    })
}
