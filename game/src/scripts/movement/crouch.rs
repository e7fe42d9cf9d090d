//! Crouching, and waiting for headroom to stand.

use super::footing::Walker;
use crate::{
    engine::CONTACT_GAP,
    geometry::{Capsule, Vec3},
};
use fyrox::core::visitor::prelude::*;

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Crouch {
    /// The capsule's height before this script lowered it, in metres. Saved with the script, or a
    /// character saved while crouching would never stand again.
    pub standing_height: Option<f32>,
}

/// What crouching is asked to do in one tick.
pub struct Stance {
    pub wants_to_crouch: bool,
    pub was_crouching: bool,
    pub crouch_height: f32,
    /// The standing height, where another script sizes the capsule.
    pub fitted_height: Option<f32>,
}

impl Crouch {
    /// Whether the character crouches, and the capsule that it should have.
    pub fn update(&mut self, walker: &Walker, foot: Vec3, stance: &Stance) -> (bool, Capsule) {
        let shape = walker.shape;
        let has_room = |standing: f32| {
            let wanted = standing - shape.height(walker.up);
            // Standing may use up half of the skin, so that a doorway just tall enough will do.
            wanted <= 0.0
                || walker.solids.room(shape, foot, walker.up, wanted) >= wanted - CONTACT_GAP / 2.0
        };
        if let Some(standing) = stance.fitted_height {
            self.standing_height = None;
            let stays_down = stance.was_crouching && !has_room(standing);
            return (stance.wants_to_crouch || stays_down, shape);
        }
        let resized = |height: f32| Capsule::upright(height, shape.radius, walker.up);
        match self.standing_height {
            None if !stance.wants_to_crouch => (false, shape),
            None => {
                self.standing_height = Some(shape.height(walker.up));
                (
                    true,
                    resized(stance.crouch_height.min(shape.height(walker.up))),
                )
            }
            Some(standing) if !stance.wants_to_crouch && has_room(standing) => {
                self.standing_height = None;
                (false, resized(standing))
            }
            Some(_) => (true, shape),
        }
    }
}
