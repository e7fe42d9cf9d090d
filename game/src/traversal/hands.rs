//! Taking hold and letting go, as all the moves do it.

use super::geometry::Vec3;
use surefoot::{Handhold, ModeContext, ModeFlow};

/// Seconds after letting go in which nothing is caught, so that a drop gets clear of its ledge.
pub const COOLDOWN: f32 = 0.4;
/// Metres per second. A faster fall catches nothing, or no fall past a wall would ever hurt.
const FASTEST_CATCH: f32 = 14.0;
/// Metres per second away from the wall in a jump off it.
const KICK: f32 = 3.5;

/// Whether the hands are free to catch something.
pub fn are_free(character: &ModeContext) -> bool {
    let size = character.size();
    character.can_hold()
        && size.is_upright
        && character.gravity() > 0.0
        && character.vertical_speed().abs() <= FASTEST_CATCH * size.scale().max(1.0)
        && character.knockback().norm() <= character.full_speed() / 2.0
}

/// What the hands hold. In a move's first step they take hold of what the move `found` as it started,
/// which uses up any jump.
pub fn keep_hold(character: &mut ModeContext, found: &mut Option<Handhold>) -> Option<Handhold> {
    if let Some(handhold) = found.take() {
        character.hold(handhold);
        character.take_jump_press();
    }
    character.handhold().filter(|_| character.size().is_upright)
}

/// To the right of a character that faces the wall.
pub fn right_of(handhold: &Handhold, up: Vec3) -> Vec3 {
    up.cross(&handhold.normal)
}

/// Jumps off the wall, as high as from the ground.
pub fn kick_off(character: &mut ModeContext, handhold: &Handhold) -> ModeFlow {
    let rise = (2.0 * character.gravity().max(0.0) * character.settings().jump_height).sqrt();
    let away = handhold.normal * KICK * character.size().scale().sqrt();
    character.set_air_heading(handhold.normal);
    character.face(handhold.normal);
    character.jump(away + character.up() * rise);
    ModeFlow::End
}

/// Lets go, with none of the climb's speed.
pub fn drop_off(character: &mut ModeContext) -> ModeFlow {
    if character.handhold().is_some() {
        character.set_velocity(Vec3::zeros());
        character.set_air_heading(Vec3::zeros());
    }
    ModeFlow::End
}
