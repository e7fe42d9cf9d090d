//! Follows a shift of the world's origin, by which game code moves the level and all in it together.

use super::Live;
use crate::{engine::SceneState, geometry::Vec3};
use fyrox::scene::graph::Graph;

/// Metres. A body that is less far off its plan has only been pushed.
const LEAST_SHIFT: f32 = 0.5;

impl Live {
    /// `position` is where the body is now, and `has_stepped` whether it has made its last move.
    pub(super) fn follow_origin(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        position: Vec3,
        has_stepped: bool,
    ) {
        // In a pause the body has yet to make its last move.
        let (start, end) = (self.control.start(), self.state.position);
        let Some(start) = start.filter(|_| (position - end).norm() > LEAST_SHIFT) else {
            return;
        };
        if (position - start).norm() <= LEAST_SHIFT {
            return;
        }
        let own = position - if has_stepped { end } else { start };
        let Some(shift) = self
            .sightings
            .follow_shift(graph, own, (end - start).norm())
        else {
            return;
        };
        self.state.shift(shift);
        self.control.shift_plan(shift);
        if let Some((point, _)) = self.status.cue.as_mut().and_then(|cue| cue.grip.as_mut()) {
            *point += shift;
        }
        if let Some(ground) = &mut self.status.ground {
            ground.point += shift;
        }
        (self.origin_shift, scene.origin_shift) = (shift, Some(shift));
    }
}
