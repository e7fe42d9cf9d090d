//! Finds the character's humanoid, and says so if it has none.

use super::{Knockdown, Live};
use crate::{
    engine::{
        self, find,
        rig::{Instance, RestMemory},
        FaultKind, Named, Reporter,
    },
    present::fall::Model,
    scripts::{
        capsule::search_skin,
        movement::{find_capsule, movement_beside},
        shared::checked::Checked,
    },
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

fn report_no_humanoid(reporter: &mut Reporter) {
    let message =
        "the character has no model that stands on two legs and has two arms, so it cannot \
                   fall. Put a rigged humanoid under the body, or remove this script.";
    reporter.fault(FaultKind::NotHumanoid, message);
}

impl Live {
    /// Reads the skeleton again if it has changed. `None`, after saying why, unless it is a humanoid's.
    pub(super) fn find_model(&mut self, graph: &Graph, body: Handle<Node>) -> Option<Model> {
        let reporter = &mut self.reported.on(&graph[body]);
        let movement = movement_beside(&graph[body], reporter)?;
        let capsule = find_capsule(graph, body, *movement.collider, reporter)?;
        let up = movement.up().or(self.up);
        let up = *self
            .up
            .insert(up.unwrap_or_else(|| engine::standing_up(graph, body, capsule, None)));
        self.tracker.look_again();
        let search = search_skin(graph, body, up);
        let read = self.tracker.follow(&search, 0.0, |posed, _| {
            let instance = posed.instance;
            let mut nodes = 1..instance.skeleton().tree.nodes.len();
            nodes
                .all(|node| instance.still_has(graph, node))
                .then_some(())
        });
        let instance = self.tracker.instance().filter(|_| read.is_ok());
        let model = instance.and_then(|instance| Model::of(graph, instance, capsule));
        if model.is_none() {
            report_no_humanoid(reporter);
        }
        model
    }
}

impl Named for Knockdown {
    const NAME: &'static str = "Knockdown";
}

impl Checked for Knockdown {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if movement_beside(&graph[node], reporter).is_some() {
            let capsule = find::capsule_of(graph, node, Handle::NONE).unwrap_or_default();
            let search = search_skin(graph, node, engine::standing_up(graph, node, capsule, None));
            let model = Instance::read(&search, &mut RestMemory::default());
            if !model.is_ok_and(|(model, _)| model.skeleton().humanoid().is_some()) {
                report_no_humanoid(reporter);
            }
        }
    }
}
