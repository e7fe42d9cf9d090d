//! Follows a shift of the world's origin, by which game code moves the level and all in it together.

use super::Live;
use crate::{
    engine::{self, nodes, SceneState, Slot},
    geometry::Vec3,
};
use fyrox::scene::graph::Graph;

/// Metres. A body that is less far off its plan has only been pushed.
const LEAST_SHIFT: f32 = 0.5;

/// Metres. A body that has been out of physics has been moved if it is this far off its plan.
const LEAST_MOVE: f32 = 0.01;

impl Live {
    /// Whether `position` is over that many `metres` from both ends of the last move. In a pause
    /// the body has yet to make it.
    fn is_off_plan(&self, position: Vec3, metres: f32) -> bool {
        let is_far = |place: Vec3| (position - place).norm() > metres;
        is_far(self.state.position) && self.control.start().is_some_and(is_far)
    }

    /// For the first update after its node has been disabled. If it has been moved meanwhile, as by a
    /// pool, it must not be carried by the distance that its old ground has gone since.
    pub(super) fn wake_at(&mut self, graph: &mut Graph, scene: &mut SceneState, position: Vec3) {
        if self.is_off_plan(position, LEAST_MOVE) {
            self.follow_origin(graph, scene, position);
            self.motion_tracker.lose_sight();
        }
    }

    /// Asks for a late update, in case a later script shifts the origin in this tick.
    pub fn watch_for_late_shift(&self, scene: &mut SceneState, slot: Slot) {
        if let Some(start) = self.control.start() {
            // With room for the capsule's fit to move the plan meanwhile.
            scene
                .late_updates
                .add_if_moved(slot, start, LEAST_SHIFT / 2.0);
        }
    }

    /// `position` is where the body is now.
    pub fn follow_origin(&mut self, graph: &mut Graph, scene: &mut SceneState, position: Vec3) {
        let (start, end) = (self.control.start(), self.state.position);
        let Some(start) = start.filter(|_| self.is_off_plan(position, LEAST_SHIFT)) else {
            return;
        };
        let own = position - if self.control.has_stepped { end } else { start };
        let Some(shift) = self
            .motion_tracker
            .follow_shift(graph, own, (end - start).norm())
        else {
            return;
        };
        self.shift_places(shift);
        for push in &self.waiting_pushes {
            engine::shift_push(graph, push, shift);
        }
        self.origin_shift += shift;
        scene.note_origin_shift(shift);
    }

    /// For a shift between the last tick before a save and the first after the load.
    pub fn follow_saved_origin(&mut self, graph: &Graph, has_coasted: bool) {
        let own = nodes::world_position(graph, self.control.body) - self.state.position;
        if let Some(shift) = self
            .motion_tracker
            .follow_saved_shift(graph, own, has_coasted)
        {
            self.shift_places(shift);
            self.shift_before_start = shift;
        }
    }

    fn shift_places(&mut self, shift: Vec3) {
        self.state.shift(shift);
        self.control.shift_plan(shift);
        if let Some(hands) = self
            .status
            .cue
            .as_mut()
            .and_then(|it| it.cue.hands.as_mut())
        {
            *hands += shift;
        }
        if let Some(ground) = &mut self.status.ground {
            ground.point += shift;
        }
    }
}
