//! Changes to a new state machine, or goes on with the machine of a saved game or a copy.

use super::{CharacterAnimator, Live};
use crate::{
    engine::{self, find},
    present::{
        animation::{machine, Character, OverlayStack},
        Pipeline,
    },
    SlopeMovement,
};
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
        pose: &mut Pipeline,
        graph: &mut Graph,
        body: Handle<Node>,
        settings: &CharacterAnimator,
        has_drifted: bool,
    ) {
        // A copy's handles are the original's.
        self.machine = Handle::NONE;
        self.reported = Default::default();
        self.model.tracker.restart();
        self.gaits.forget_rhythms();
        let capsule = find::capsule_of(graph, body, Handle::NONE).unwrap_or_default();
        let up = self
            .up
            .unwrap_or_else(|| engine::standing_up(graph, body, capsule, None));
        if self.up.is_some() {
            self.model.follow(graph, body, up, None, 0.0);
        }
        let model = self.model.tracker.instance().filter(|_| self.up.is_some());
        pose.resume(graph, body, model);

        let assigned = *settings.state_machine;
        let machine = match graph.try_get_of_type::<StateMachine>(assigned) {
            Ok(_) => assigned,
            Err(_) => self.find_machine(graph, body).unwrap_or_default(),
        };
        machine::remove_saved_overlays(graph, machine);
        let size = graph[body]
            .try_get_script()
            .map_or(0.0, SlopeMovement::size);
        let character = Character {
            body,
            size,
            up,
            model,
        };
        let Some(mut stack) = OverlayStack::of(graph, character, machine, &mut pose.stages) else {
            return self.change_machine(pose, graph, Handle::NONE);
        };
        self.playback
            .resume(stack.graph, stack.animated, has_drifted);
        stack.resume();
        if let Some(input) = settings.cue_input(&self.cues, &stack) {
            self.cues.resume(&input, &settings.move_clips, &mut stack);
        }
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
    pub(super) fn change_machine(
        &mut self,
        pose: &mut Pipeline,
        graph: &mut Graph,
        machine: Handle<Node>,
    ) {
        self.machine = machine;
        machine::remove_saved_overlays(graph, machine);
        pose.stages.overlays.clear();
        pose.stages.inertia.stop();
        self.model.tracker.look_again();
        self.playback = Default::default();
        self.states = None;
        self.gaits = Default::default();
        self.locomotion = Default::default();
        self.directions = Default::default();
        self.reactions = Default::default();
        self.cues = Default::default();
        self.ruled_mode.clear();
    }
}
