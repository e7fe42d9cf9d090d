//! Characters that are put together from scripts, a model and a state machine.

use super::*;
use fyrox::{
    generic_animation::machine::{
        state::StateActionWrapper,
        transition::{LogicNode, NotNode},
        Parameter,
    },
    scene::animation::{
        absm::{
            AnimationBlendingStateMachine, AnimationBlendingStateMachineBuilder, Machine,
            MachineLayer, PoseNode, State, StateAction, Transition,
        },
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

impl Actor {
    /// A character on a floor whose state machine is a user's own: the idle and each gait, with
    /// cross-fades between all of them that rewind their clips.
    pub fn with_own_machine(&self, setting: Setting) -> Lab {
        let mut lab = Lab::new(setting);
        lab.floor();
        spawn_by_hand(&mut lab, Vec3::zeros());
        let model = lab.wear(self.file, self.scale * setting.scale);
        // Some exporters put the armature's name first.
        for clip in animation_player(&mut lab).animations_mut().iter_mut() {
            let name = clip.name().rsplit('|').next().unwrap().to_owned();
            clip.set_name(name);
        }
        let machine = add_machine(&mut lab, model, self.standing[0]);
        let names = self
            .clips()
            .take(1)
            .chain(self.gaits.iter().map(|gait| gait.0));
        let clips = animation_player(&mut lab).animations();
        let clips = Vec::from_iter(names.map(|name| clips.find_by_name_ref(name).unwrap().0));

        let mut layer = MachineLayer::new();
        let states = Vec::from_iter(clips.iter().map(|clip| {
            let mut state = State::new("", layer.add_node(PoseNode::make_play_animation(*clip)));
            let rewind = StateActionWrapper(StateAction::RewindAnimation(*clip));
            state.on_enter_actions.push(rewind);
            layer.add_state(state)
        }));
        layer.set_entry_state(states[0]);
        let rule = |name: &str| Box::new(LogicNode::Parameter(name.into()));
        for (pair, name) in states.windows(2).zip(["moving", "running"]) {
            layer.add_transition(Transition::new("", pair[0], pair[1], 0.15, name));
            let mut back = Transition::new("", pair[1], pair[0], 0.15, "");
            back.set_condition(LogicNode::Not(NotNode { lhs: rule(name) }));
            layer.add_transition(back);
        }
        let node: &mut AnimationBlendingStateMachine = lab.graph()[machine].cast_mut().unwrap();
        node.machine_mut().layers_mut()[0] = layer;
        for name in ["moving", "running"] {
            node.machine_mut()
                .set_parameter(name, Parameter::Rule(false));
        }

        let animator = lab.animator();
        *animator.parameters.running = "running".into();
        for &(clip, speed) in self.gaits {
            let (clip, speed) = (clip.into(), speed * setting.scale);
            animator.clip_speeds.push(ClipSpeed { clip, speed });
        }
        if let [walk, run] = self.gaits {
            *animator.run_speed = (walk.1 * run.1).sqrt() * setting.scale;
        }
        lab.run_unchecked(setting.hertz as usize / 2);
        lab
    }
}
