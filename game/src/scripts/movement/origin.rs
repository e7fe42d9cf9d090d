//! Follows a shift of the world's origin, by which game code moves the level and all in it together.

use super::Live;
use crate::{
    engine::{self, SceneState},
    geometry::Vec3,
};
use fyrox::scene::graph::Graph;

/// Metres. A body that is less far off its plan has only been pushed.
const LEAST_SHIFT: f32 = 0.5;

/// Metres. The same for a body that has been out of physics.
const LEAST_MOVE: f32 = 0.01;

impl Live {
    /// Whether `position` is over that many `metres` from both ends of the last move. In a pause
    /// the body has yet to make it.
    fn is_off_plan(&self, position: Vec3, metres: f32) -> bool {
        let is_far = |place: Vec3| (position - place).norm() > metres;
        is_far(self.state.position) && self.control.start().is_some_and(is_far)
    }

    /// For the first update after its node has been disabled. If it has been moved meanwhile, as by a
    /// pool, its old ground must not take it along by all that that has done since.
    pub(super) fn wake_at(&mut self, graph: &mut Graph, scene: &mut SceneState, position: Vec3) {
        if self.is_off_plan(position, LEAST_MOVE) {
            self.follow_origin(graph, scene, position);
            self.sightings.lose_sight();
        }
    }

    /// `position` is where the body is now.
    pub(super) fn follow_origin(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        position: Vec3,
    ) {
        let (start, end) = (self.control.start(), self.state.position);
        let Some(start) = start.filter(|_| self.is_off_plan(position, LEAST_SHIFT)) else {
            return;
        };
        let own = position - if self.control.has_stepped { end } else { start };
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
        for push in &self.waiting_pushes {
            engine::shift_push(graph, push, shift);
        }
        self.origin_shift = shift;
        scene.note_origin_shift(shift);
    }
}
