//! Jump at a wall on the run to run along it, and jump again to kick off it.

use fyrox::core::algebra::Vector3;
use surefoot::{ContactKind, Mode, ModeContext, ModeFlow};

const REACH: f32 = 0.15; // Metres from the capsule to the wall.
const LEAST_SPEED: f32 = 2.5; // Metres per second along it.
const GRAVITY_SHARE: f32 = 0.2;
const SLIPPING: f32 = 2.0; // The speed of sinking, in m/s, that ends the run.

pub struct WallRun;

/// The normal of a wall on this `side`, if the character is fast enough along it and pushes on.
fn wall(character: &ModeContext, side: Vector3<f32>) -> Option<Vector3<f32>> {
    let hit = character.sweep(side * REACH)?;
    let along = character.up().cross(&hit.normal);
    let is_upright = hit.kind == ContactKind::Wall && along.norm() > 0.95;
    let speed = |velocity: Vector3<f32>| velocity.dot(&along).abs();
    let slowest = speed(character.velocity()).min(speed(character.wanted_velocity()));
    (is_upright && slowest > LEAST_SPEED).then_some(hit.normal)
}

impl Mode for WallRun {
    const NAME: &'static str = "wall run";
    /// The wall's normal.
    type Data = Vector3<f32>;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Self::Data> {
        let rise = character.velocity().dot(&character.up());
        let side = character.wanted_velocity().try_normalize(0.1)?;
        (!character.is_grounded() && (0.0..2.0).contains(&rise)).then(|| wall(character, side))?
    }

    fn step(&self, character: &mut ModeContext, normal: &mut Self::Data) -> ModeFlow {
        let (up, velocity) = (character.up(), character.velocity());
        let rise = velocity.dot(&up) - character.gravity() * GRAVITY_SHARE * character.dt();
        let is_landing = character.sweep(-up * REACH).is_some();
        match wall(character, -*normal) {
            Some(found) if rise > -SLIPPING && !is_landing => *normal = found,
            _ => return ModeFlow::End,
        }
        let along = up.cross(normal).normalize();
        let run = along * velocity.dot(&along);
        if character.take_jump_press() {
            character.jump(run + *normal * 4.0 + up * 4.5);
            return ModeFlow::End;
        }
        character.face(run);
        // Leaning on the wall keeps the character to one that curves away.
        character.slide(run + up * rise - *normal * 0.5);
        ModeFlow::Continue
    }
}
