//! The engine saves only a part of a state machine's playback.

use crate::lab::*;
use fyrox::{
    core::visitor::{Visit, Visitor},
    scene::animation::{
        absm::{Machine, PoseNode, State},
        AnimationContainer,
    },
};

#[test]
fn a_transition_loses_its_progress_in_a_save() {
    use fyrox::{generic_animation::machine::Parameter, scene::animation::absm::Transition};
    let mut machine = Machine::new();
    machine.set_parameter("go", Parameter::Rule(true));
    let layer = &mut machine.layers_mut()[0];
    let [from, to] = ["from", "to"].map(|name| {
        let node = layer.add_node(PoseNode::make_play_animation(Handle::NONE));
        layer.add_state(State::new(name, node))
    });
    layer.set_entry_state(from);
    let transition = layer.add_transition(Transition::new("", from, to, 1.0, "go"));
    let clips = &mut AnimationContainer::new();
    machine.evaluate_pose(clips, 0.5);
    let mut writer = Visitor::new();
    machine.visit("Value", &mut writer).unwrap();
    let bytes = writer.save_binary_to_vec().unwrap();
    let mut loaded = Machine::new();
    loaded
        .visit("Value", &mut Visitor::load_from_memory(&bytes).unwrap())
        .unwrap();
    let progress = [machine, loaded].map(|mut machine| {
        machine.evaluate_pose(clips, 0.25);
        machine.layers()[0].transitions()[transition].blend_factor()
    });
    assert_eq!(progress, [0.75, 0.25]);
}
