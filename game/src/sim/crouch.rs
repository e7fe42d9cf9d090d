//! Crouching, and waiting for headroom to stand.

use super::{Config, State, Walker};
use crate::geometry::{Capsule, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Crouch {
    pub is_crouching: bool,
    /// The capsule's height before crouching lowered it, in metres.
    pub standing_height: Option<f32>,
}

impl State {
    /// True if that has changed the capsule. One that follows the pose is left to do so.
    pub(super) fn update_crouch(
        &mut self,
        walker: &Walker,
        config: &Config,
        is_wanted: bool,
        foot: Vec3,
    ) -> bool {
        let (crouch, shape, up) = (&mut self.crouch, self.shape, self.up);
        let has_room = |standing: f32| {
            let wanted = standing - shape.height(up);
            // Standing may use up half of the gap, so that a doorway just tall enough will do.
            wanted <= 0.0
                || walker.world.room(shape, foot, up, wanted) >= wanted - walker.gap() / 2.0
        };
        if let Some(fitted) = self.fitted.take() {
            crouch.standing_height = None;
            crouch.is_crouching =
                is_wanted || crouch.is_crouching && !has_room(fitted.standing_height);
            return false;
        }
        let height = match crouch.standing_height {
            _ if self.attitude.turn_speed.is_some() => None,
            None if is_wanted => {
                crouch.standing_height = Some(shape.height(up));
                Some(config.crouch_height.min(shape.height(up)))
            }
            Some(standing) if !is_wanted && has_room(standing) => crouch.standing_height.take(),
            _ => None,
        };
        crouch.is_crouching = crouch.standing_height.is_some();
        self.shape = height.map_or(shape, |height| Capsule::upright(height, shape.radius, up));
        self.shape != shape
    }
}
