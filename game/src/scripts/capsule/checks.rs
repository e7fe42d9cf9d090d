//! Checks on the capsule script's set-up.

use super::{DynamicCapsule, FitPreview};
use crate::{
    engine::{self, find, rig::NO_SKELETON, FaultKind, Named, Reporter},
    scripts::{
        movement::{check_scale, find_capsule},
        shared::checked::{Checked, Round},
    },
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

impl DynamicCapsule {
    /// Metres from tip to tip of the capsule that the script will make of the pose.
    pub(crate) fn preview_height(&self, graph: &Graph, body: Handle<Node>) -> Option<f32> {
        // The settings are put in range here, or the preview would log the faults that are being listed.
        let settings = engine::in_range_quietly(self, &graph[body]);
        if !*self.enabled {
            return None;
        }
        let fit = FitPreview::default().fit(&settings, graph, body)?;
        Some((fit.end - fit.begin).norm().max(fit.stack.norm()) + 2.0 * fit.radius)
    }
}

impl Named for DynamicCapsule {
    const NAME: &'static str = "DynamicCapsule";
}

impl Checked for DynamicCapsule {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        if !*self.enabled {
            return;
        }
        engine::in_range(self, reporter);
        if find_capsule(graph, node, *self.collider, reporter).is_some() {
            find::skeleton_root(graph, node, *self.skeleton_root, reporter);
            if self.preview_height(graph, node).is_none() {
                reporter.fault(FaultKind::NoSkeleton, NO_SKELETON);
            }
        }
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        if !*self.enabled {
            return;
        }
        check_scale(graph, node, reporter);
        // A cape that is deleted during play is no mistake.
        if !matches!(round, Round::Later) {
            check_ignored_nodes(graph, &self.ignored_nodes, reporter);
        }
    }
}

fn check_ignored_nodes(graph: &Graph, ignored: &[Handle<Node>], reporter: &mut Reporter) {
    let is_dead = |node: &Handle<Node>| node.is_some() && !graph.is_valid_handle(*node);
    if let Some(index) = ignored.iter().position(is_dead) {
        let message = format_args!(
            "item {index} of `ignored_nodes` points to a node that no longer exists. Assign it \
             again, or remove it."
        );
        reporter.fault_about(FaultKind::DeadHandle, "ignored_nodes", message);
    }
}
