//! The stages of the pose that come after the capsule's measure, in their order.

use super::{reading::Reading, CharacterAnimator, Live};
use crate::{
    engine::SceneState,
    geometry::plain,
    present::{animation::Rank, locomotion::LocomotionInput, LegWriter, Pipeline},
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

impl CharacterAnimator {
    pub(super) fn draw(
        &self,
        live: &mut Live,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        reading: &Reading,
    ) {
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return;
        };
        let upper = self.upper_body_input(live, &pose.stages.overlays, movement, reading);
        let dt = reading.locomotion.dt;
        if let Some(model) = live.model.tracker.instance() {
            live.upper_body
                .note_chest(graph, model, &upper, &mut pose.edits, dt);
        }
        pose.draw(graph);
        live.pose_legs(pose, graph, scene, body, &reading.locomotion);
        live.pose_upper_body(pose, graph, scene, body, &upper, dt);
        live.cues.place_hands(graph, &mut pose.edits);

        let is_covered = pose.stages.overlays.cover(&[Rank::Move, Rank::WholeAction]) > 0.0;
        let move_share = pose.stages.overlays.cover(&[Rank::Move]);
        let footwork = &mut pose.stages.footwork;
        footwork.is_striding = reading.is_active && live.gaits.is_playing() && !is_covered;
        footwork.steadiness = live.upper_body.steadiness().max(move_share);
    }
}

impl Live {
    fn pose_legs(
        &mut self,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        input: &LocomotionInput,
    ) {
        let is_measured = self.model.unit > 0.0;
        if self.model.legs.is_none() || is_measured && !self.locomotion.has_work() {
            return;
        }
        let leg_pose = &mut scene.leg_pose;
        self.follow_model(
            &mut pose.stages,
            graph,
            body,
            plain(input.up),
            Some(leg_pose),
            0.0,
        );
        let model = self.model.legs.as_ref().zip(self.model.tracker.instance());
        let Some((legs, model)) = model.filter(|_| leg_pose.is_sound()) else {
            return;
        };
        self.model.unit = leg_pose.unit;
        let writer = LegWriter {
            graph,
            model,
            rig: &legs.rig,
            pose: leg_pose,
            edits: &mut pose.edits,
            carriage: Default::default(),
        };
        self.locomotion.pose(legs, writer, input);
        if let Some(side) = self.locomotion.braking_side() {
            pose.stages.footwork.planted_thigh = model.handle(legs.thigh(side));
        }
    }
}
