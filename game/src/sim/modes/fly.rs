//! Free flight.

use super::{Mode, ModeContext, ModeFlow};
use crate::geometry::approach;

/// A [`Mode`] with no gravity, for cutscenes, debugging and things that fly. It still collides.
///
/// The character follows the move direction in all three dimensions, at its walking or sprinting
/// speed. Holding jump climbs, and crouch sinks. `set_move_velocity` is taken as it is.
///
/// ```
/// use surefoot::{Fly, Mode, SlopeMovement};
///
/// fn toggle_flight(movement: &mut SlopeMovement) {
///     match movement.mode() {
///         Fly::NAME => movement.leave_mode(),
///         _ => movement.enter_mode(Fly),
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Fly;

impl Mode for Fly {
    const NAME: &'static str = "fly";
    const CAN_CROUCH: bool = false;
    /// Whether jump has been pressed in flight, and is still held.
    type Data = bool;

    fn step(&self, character: &mut ModeContext, is_climbing: &mut bool) -> ModeFlow {
        *is_climbing = (character.take_jump_press() || *is_climbing) && character.is_jump_held();
        let climb = match (*is_climbing, character.wants_to_crouch()) {
            (true, false) => 1.0,
            (false, true) => -1.0,
            _ => 0.0,
        };
        let way = (character.move_direction() + character.up() * climb).cap_magnitude(1.0);
        let settings = character.settings();
        let speed = match character.is_sprinting() {
            true => settings.move_speed.max(settings.sprint_speed),
            false => settings.move_speed,
        };
        let max_change = settings.acceleration * character.dt();
        let steered = approach(character.velocity(), way * speed, max_change);
        character.slide(character.move_velocity().unwrap_or(steered));
        ModeFlow::Continue
    }
}
