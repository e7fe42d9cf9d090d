//! The mannequin's animation state machine.

use crate::{mannequin::ONE_SHOTS, Result};
use fyrox::{
    core::algebra::Vector2,
    generic_animation::machine::{
        state::StateActionWrapper,
        transition::{AndNode, LogicNode, NotNode},
        Parameter,
    },
    scene::animation::{
        absm::{Machine, MachineLayer, PoseNode, State, StateAction, Transition},
        AnimationContainer,
    },
};

/// Each state plays the clip of the same name. These are the ones on the ground, with the rules
/// that choose between them; `!` negates a rule.
const ON_GROUND: [(&str, &str); 6] = [
    ("idle", "grounded !crouching !moving"),
    ("walk", "grounded !crouching moving !running"),
    ("run", "grounded !crouching running !sprinting"),
    ("sprint", "grounded !crouching sprinting"),
    ("crouch_idle", "grounded crouching !moving"),
    ("crouch_walk", "grounded crouching moving"),
];
const IN_AIR: [&str; 3] = ["jump_start", "tucked_air", "fall"];
const RULES: [&str; 8] = [
    "grounded",
    "moving",
    "crouching",
    "landed",
    "jump_start",
    "running",
    "sprinting",
    "falling",
];

/// (from, to, seconds, rules), where the first that holds wins. `ended` is true once the clip of
/// the state left has played.
fn transitions() -> Vec<(&'static str, &'static str, f32, &'static str)> {
    let mut all = Vec::new();
    for from in ON_GROUND.map(|(name, _)| name).into_iter().chain(["land"]) {
        all.push((from, "jump_start", 0.05, "jump_start"));
        all.push((from, "fall", 0.15, "!grounded"));
        for (to, rules) in ON_GROUND.into_iter().filter(|(to, _)| *to != from) {
            let rules = if (from, to) == ("land", "idle") {
                "ended"
            } else {
                rules
            };
            all.push((from, to, 0.13, rules));
        }
    }
    for from in IN_AIR {
        if from != "jump_start" {
            all.push((from, "jump_start", 0.05, "jump_start"));
        }
        for (to, rules) in ON_GROUND {
            all.push((from, if to == "idle" { "land" } else { to }, 0.08, rules));
        }
    }
    all.push(("jump_start", "tucked_air", 0.03, "ended"));
    all.push(("tucked_air", "fall", 0.2, "ended falling"));
    all
}

pub fn machine(clips: &mut AnimationContainer) -> Result<Machine> {
    let mut layer = MachineLayer::new();
    layer.set_name("Body");
    let names: Vec<_> = ON_GROUND
        .map(|(name, _)| name)
        .into_iter()
        .chain(IN_AIR)
        .chain(["land"])
        .collect();
    let mut states = std::collections::HashMap::new();
    for (index, name) in names.iter().enumerate() {
        let (handle, clip) = clips
            .find_by_name_mut(name)
            .ok_or(format!("the model has no clip {name}"))?;
        clip.set_loop(!ONE_SHOTS.contains(name));
        let node = layer.add_node(PoseNode::make_play_animation(handle));
        let mut state = State::new(name, node);
        let angle = index as f32 * std::f32::consts::TAU / names.len() as f32;
        state.position = Vector2::new(angle.cos(), angle.sin()) * 450.0;
        state
            .on_enter_actions
            .push(StateActionWrapper(StateAction::RewindAnimation(handle)));
        let state = layer.add_state(state);
        layer.node_mut(node).parent_state = state;
        states.insert(*name, (state, handle));
    }
    layer.set_entry_state(states["idle"].0);

    for (from, to, seconds, rules) in transitions() {
        let rule = |word: &str| match word.strip_prefix('!') {
            Some(name) => LogicNode::Not(NotNode {
                lhs: Box::new(LogicNode::Parameter(name.into())),
            }),
            None if word == "ended" => LogicNode::IsAnimationEnded(states[from].1),
            None => LogicNode::Parameter(word.into()),
        };
        let both = |lhs, rhs| {
            LogicNode::And(AndNode {
                lhs: Box::new(lhs),
                rhs: Box::new(rhs),
            })
        };
        let mut transition = Transition::new(
            &format!("{from} to {to}"),
            states[from].0,
            states[to].0,
            seconds,
            "",
        );
        transition.set_condition(rules.split(' ').map(rule).reduce(both).unwrap_or_default());
        layer.add_transition(transition);
    }

    let mut machine = Machine::new();
    machine.layers_mut()[0] = layer;
    for name in RULES {
        machine.set_parameter(name, Parameter::Rule(name == "grounded"));
    }
    for name in ["speed", "vertical_speed"] {
        machine.set_parameter(name, Parameter::Weight(0.0));
    }
    Ok(machine)
}
