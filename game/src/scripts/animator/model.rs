//! The animator's hold on the character's skeleton.

use super::Live;
use crate::{
    engine::rig::{Posed, Tracker},
    fit::LegPose,
    geometry::{saved_fields, visit_as_saved, Vec3},
    present::{locomotion::Legs, Stages},
    scripts::capsule::search_under,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub tracker: Tracker,
    /// `None` unless it is a humanoid with knees.
    pub legs: Option<Legs>,
    /// The length of the legs over a person's, when they were last posed.
    pub unit: f32,
}

saved_fields!(Model: tracker, unit; legs);
visit_as_saved!(Model);

impl Model {
    /// Looks for changes to the skeleton, and reads its legs into any `pose`. Returns whether it is
    /// another skeleton now.
    pub fn follow(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        up: Vec3,
        mut pose: Option<&mut LegPose>,
        dt: f32,
    ) -> bool {
        let (had_any, mut has_changed) = (self.tracker.instance().is_some(), false);
        let read = |posed: Posed, is_new: bool| {
            if is_new {
                has_changed = true;
                self.legs = Legs::of(posed.instance);
            }
            match self.legs.as_ref().zip(pose.as_deref_mut()) {
                Some((legs, pose)) => legs.rig.pose(&posed.with_shifts(), pose).ok(),
                None => Some(()),
            }
        };
        if self
            .tracker
            .follow(&search_under(graph, body, up), dt, read)
            .is_err()
        {
            self.legs = None;
            has_changed = had_any;
        }
        has_changed
    }
}

impl Live {
    /// As [`Model::follow`], and tells all that depends on the skeleton of a change.
    pub(super) fn follow_model(
        &mut self,
        stages: &mut Stages,
        graph: &Graph,
        body: Handle<Node>,
        up: Vec3,
        pose: Option<&mut LegPose>,
        dt: f32,
    ) {
        if self.model.follow(graph, body, up, pose, dt) {
            stages.change_model(graph, self.model.tracker.instance());
            self.gaits.forget_rhythms();
        }
    }
}
