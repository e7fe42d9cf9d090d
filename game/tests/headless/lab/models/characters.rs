//! Characters that are put together from scripts, a model and a state machine.

use super::*;
use fyrox::{
    generic_animation::machine::Parameter,
    scene::animation::{
        absm::{AnimationBlendingStateMachineBuilder, Machine, PoseNode, State},
        AnimationPlayer, AnimationPlayerBuilder,
    },
    script::Script,
};

pub const MANNEQUIN: &str = REALISTIC.file;

/// A character on a floor, and its model.
pub fn wearing(file: &str, scale: f32) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].set_name(file);
    lab.graph()[body].add_script(DynamicCapsule::default());
    let model = lab.wear(file, scale);
    (lab, model)
}

/// For a character whose first two scripts are the movement and the capsule, as they come.
pub fn put_capsule_first(lab: &mut Lab) {
    let body = lab.body;
    let body = &mut lab.graph()[body];
    *body.script_mut(0).unwrap() = Script::new(DynamicCapsule::default());
    *body.script_mut(1).unwrap() = Script::new(SlopeMovement::default());
}

/// Puts a state machine under `parent`, with the rule `mode_swim`. Its one state plays the clip of this
/// name, if there is one under `parent`.
pub fn add_machine(lab: &mut Lab, parent: Handle<Node>, clip: &str) -> Handle<Node> {
    let is_player = &mut |node: &Node| node.cast::<AnimationPlayer>().is_some();
    let mut player = lab.graph().find_handle(parent, is_player);
    if player.is_none() {
        let node = AnimationPlayerBuilder::new(BaseBuilder::new()).build_node();
        player = lab.attach(parent, node);
    }
    let clips: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
    clips.set_auto_apply(false);
    let clip = clips.animations().find_by_name_ref(clip);
    let mut machine = Machine::new();
    machine.set_parameter("mode_swim", Parameter::Rule(false));
    let layer = &mut machine.layers_mut()[0];
    let clip = clip.map_or(Handle::NONE, |(handle, _)| handle);
    let node = layer.add_node(PoseNode::make_play_animation(clip));
    let state = layer.add_state(State::new("", node));
    layer.set_entry_state(state);
    let machine = AnimationBlendingStateMachineBuilder::new(BaseBuilder::new())
        .with_machine(machine)
        .with_animation_player(player.transmute());
    lab.attach(parent, machine.build_node())
}

/// Puts on a mannequin that has its own state machine, which plays this clip.
pub fn wear_animated(lab: &mut Lab, clip: &str) -> Handle<Node> {
    let model = lab.wear(OWN.file, 1.0);
    add_machine(lab, model, clip);
    model
}

/// Adds a character with no model yet. Its feet are placed before its animator runs.
pub fn spawn_by_hand(lab: &mut Lab, feet: Vec3) {
    let body = lab.spawn(feet);
    let body = &mut lab.graph()[body];
    body.add_script(DynamicCapsule::default());
    body.add_script(FootPlacement::default());
    body.add_script(Traversal::default());
    body.add_script(CharacterAnimator::default());
}
