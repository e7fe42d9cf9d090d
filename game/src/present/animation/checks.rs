//! Checks that a character's clips stay in place.

use super::machine;
use crate::engine::{self, clips::ClipTravel, find, FaultKind, Reporter};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::AnimationBlendingStateMachine as StateMachine, Animation, AnimationPlayer,
        },
        graph::Graph,
        node::Node,
    },
};
use std::collections::BTreeSet;

/// How far a clip that plays once may travel, in character heights. A fall to the floor goes less far.
const FALLING_OVER: f32 = 0.75;

/// Names the clips that take the model under `body` away from the body. `height` is the capsule's.
pub fn check_travel(graph: &Graph, body: Handle<Node>, height: f32, reporter: &mut Reporter) {
    let nodes = || graph.traverse_iter(body).map(|(_, node)| node);
    let machines = || nodes().filter_map(Node::cast::<StateMachine>);
    let machine_clips = machines().flat_map(|machine| {
        let player = graph.try_get(machine.animation_player()).ok();
        machine::played_clips(machine.machine())
            .filter_map(move |clip| player?.animations().try_get(clip).ok())
    });
    let has_machine = |player: &AnimationPlayer| {
        machines().any(|machine| machine.animation_player().to_base() == player.handle())
    };
    let player_clips = nodes()
        .filter_map(Node::cast::<AnimationPlayer>)
        .filter(|player| player.is_auto_apply() && !has_machine(player))
        .flat_map(|player| player.animations().iter());

    let capsule = find::capsule_of(graph, body, Handle::NONE).unwrap_or_default();
    let up = engine::standing_up(graph, body, capsule, None);
    let travels = |clip: &&Animation| {
        let travel = ClipTravel::of(graph, clip, height, up);
        travel.is_some_and(|travel| clip.is_loop() || travel.offset.norm() > FALLING_OVER * height)
    };
    let names: BTreeSet<_> = machine_clips
        .chain(player_clips)
        .filter(|clip| clip.is_enabled() && clip.root_motion_settings_ref().is_none())
        .filter(travels)
        .map(Animation::name)
        .collect();
    if !names.is_empty() {
        let message = format!(
            "the clips {:?} travel with no root motion, so the model leaves its body and snaps \
             back. Give each a Root Motion in the animation editor, or let Make Character build \
             the state machine.",
            Vec::from_iter(names)
        );
        reporter.fault(FaultKind::TravellingClip, &message);
    }
}
