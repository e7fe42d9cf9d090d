//! Changes to a new state machine, or goes on with the machine of a saved game or a copy.

use super::Live;
use crate::present::animation::{machine, OverlayStack};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
};

impl Live {
    /// Goes on from the state that the script has come with, if any. Call before the first update,
    /// so that game code finds the machine as it left it. `has_drifted` says that the engine has
    /// already animated the scene without the script.
    pub(super) fn resume(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        assigned: Handle<Node>,
        has_drifted: bool,
    ) {
        // A copy's handle is the original's machine.
        self.machine = Handle::NONE;
        self.reported = Default::default();
        let machine = match graph.try_get_of_type::<StateMachine>(assigned) {
            Ok(_) => assigned,
            Err(_) => self.find_machine(graph, body).unwrap_or_default(),
        };
        let Some(mut stack) = OverlayStack::of(graph, body, machine, &mut self.overlays) else {
            return self.change_machine(graph, Handle::NONE);
        };
        stack.clear();
        let animated = stack.animated();
        self.playback.resume(stack.graph, animated, has_drifted);
        stack.restore_all(has_drifted);
        self.actions.resume(&mut stack, body);
        self.cues.resume();
        self.machine = machine;
    }

    /// `None` if the saved machine is gone, with its model.
    fn find_machine(&self, graph: &Graph, body: Handle<Node>) -> Option<Handle<Node>> {
        match &self.machine_path {
            Some(path) => machine::find_by_path(graph, body, path),
            None => machine::first_under(graph, body),
        }
    }

    /// Notes the machine's path for [`Self::resume`]. Call in each update.
    pub(super) fn note_machine(&mut self, graph: &Graph, body: Handle<Node>) {
        let path = || machine::path(graph, body, self.machine);
        if self
            .machine_path
            .as_ref()
            .is_none_or(|known| path().ne(known))
        {
            self.machine_path = Some(path().map(str::to_owned).collect());
        }
    }

    /// Ends all that plays over the old machine.
    pub(super) fn change_machine(&mut self, graph: &mut Graph, machine: Handle<Node>) {
        let old = std::mem::replace(&mut self.machine, machine);
        // The new machine may have come with overlays of its own, if it is a copy.
        for machine in [old, machine] {
            if let Some(mut stack) =
                OverlayStack::of(graph, Handle::NONE, machine, &mut self.overlays)
            {
                stack.apply_rest_pose();
                stack.clear();
            }
        }
        self.playback = Default::default();
        self.overlays = Default::default();
        self.directions = Default::default();
        self.reactions = Default::default();
        self.cues = Default::default();
        self.ruled_mode.clear();
        self.actions.forget_machine();
    }
}
