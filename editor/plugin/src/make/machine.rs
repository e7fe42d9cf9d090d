//! Builds the locomotion state machine for the roles that have a clip.

use super::Role::{self, *};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    generic_animation::machine::{
        state::StateActionWrapper,
        transition::{AndNode, LogicNode, NotNode},
        Parameter,
    },
    scene::animation::{
        absm::{Machine, MachineLayer, PoseNode, State, StateAction, Transition},
        Animation,
    },
};
use std::collections::BTreeMap;
use surefoot::AnimatorParameters;

/// Seconds that each kind of blend takes. No rule is heard during one, so they are short.
const TAKE_OFF: f32 = 0.05;
const WALK_OFF: f32 = 0.15;
const CHANGE_GAIT: f32 = 0.13;
const TOUCH_DOWN: f32 = 0.08;
const CONTINUE: f32 = 0.03;
const START_FALLING: f32 = 0.2;
/// Pixels: the circle that the states are laid out on in the state machine editor.
const LAYOUT_RADIUS: f32 = 450.0;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Grounded,
    Moving,
    Crouching,
    Jumped,
    Running,
    Sprinting,
    Falling,
    /// The clip of the state that is left has played.
    Ended,
}

/// Rules, each with the value that it must have.
type Condition = Vec<(Rule, bool)>;

/// The states on the ground, with conditions of which exactly one holds there. A role with no clip
/// is covered by its neighbour.
fn on_ground(has: impl Fn(Role) -> bool) -> Vec<(Role, Condition)> {
    let upright = [
        (Idle, None),
        (Walk, Some(Rule::Moving)),
        (Run, Some(Rule::Running)),
        (Sprint, Some(Rule::Sprinting)),
    ];
    let crouched = [(CrouchIdle, None), (CrouchWalk, Some(Rule::Moving))];
    let mut states = Vec::new();
    for (ladder, is_crouched) in [(&upright[..], false), (&crouched[..], true)] {
        let rungs: Vec<_> = ladder.iter().filter(|(role, _)| has(*role)).collect();
        // The slowest gait starts with any movement.
        let start = |index: usize| match index {
            0 => None,
            1 => Some(Rule::Moving),
            _ => rungs[index].1,
        };
        for (index, (role, _)) in rungs.iter().enumerate() {
            let mut condition = vec![(Rule::Grounded, true)];
            if has(CrouchIdle) || has(CrouchWalk) {
                condition.push((Rule::Crouching, is_crouched));
            }
            condition.extend(start(index).map(|rule| (rule, true)));
            if index + 1 < rungs.len() {
                condition.extend(start(index + 1).map(|rule| (rule, false)));
            }
            states.push((*role, condition));
        }
    }
    states
}

/// (from, to, seconds, condition), where the first that holds wins.
fn transitions(has: impl Fn(Role) -> bool) -> Vec<(Role, Role, f32, Condition)> {
    let ground = on_ground(&has);
    let air: Vec<_> = [JumpStart, Jump, Fall]
        .into_iter()
        .filter(|role| has(*role))
        .collect();
    let take_off = |from| {
        let to = air.first().filter(|to| **to != from && **to != Fall)?;
        Some((from, *to, TAKE_OFF, vec![(Rule::Jumped, true)]))
    };
    let mut all = Vec::new();
    let landing = has(Land).then_some(Land);
    for from in ground.iter().map(|(role, _)| *role).chain(landing) {
        all.extend(take_off(from));
        let airborne = vec![(Rule::Grounded, false)];
        all.extend(air.last().map(|to| (from, *to, WALK_OFF, airborne)));
        for (to, condition) in ground.iter().filter(|(to, _)| *to != from) {
            let condition = match (from, *to) {
                (Land, Idle) => vec![(Rule::Ended, true)],
                _ => condition.clone(),
            };
            all.push((from, *to, CHANGE_GAIT, condition));
        }
    }
    for &from in &air {
        all.extend(take_off(from));
        for (to, condition) in &ground {
            let to = landing.filter(|_| *to == Idle).unwrap_or(*to);
            all.push((from, to, TOUCH_DOWN, condition.clone()));
        }
    }
    for pair in air.windows(2) {
        let (seconds, condition) = match pair {
            [Jump, _] => (
                START_FALLING,
                vec![(Rule::Ended, true), (Rule::Falling, true)],
            ),
            [_, Jump] => (CONTINUE, vec![(Rule::Ended, true)]),
            _ => (START_FALLING, vec![(Rule::Ended, true)]),
        };
        all.push((pair[0], pair[1], seconds, condition));
    }
    all
}

/// The machine, with parameters named as in `names`. There, those that it needs get a name if they
/// have none, and those that it does not use lose theirs.
pub fn build(clips: &BTreeMap<Role, Handle<Animation>>, names: &mut AnimatorParameters) -> Machine {
    let mut layer = MachineLayer::new();
    layer.set_name("Body");
    let mut states = BTreeMap::new();
    for (index, (role, clip)) in clips.iter().enumerate() {
        let node = layer.add_node(PoseNode::make_play_animation(*clip));
        let mut state = State::new(role.state(), node);
        let angle = index as f32 * std::f32::consts::TAU / clips.len() as f32;
        state.position = Vector2::new(angle.cos(), angle.sin()) * LAYOUT_RADIUS;
        let rewind = StateActionWrapper(StateAction::RewindAnimation(*clip));
        state.on_enter_actions.push(rewind);
        let state = layer.add_state(state);
        layer.node_mut(node).parent_state = state;
        states.insert(*role, state);
    }
    layer.set_entry_state(states.get(&Idle).copied().unwrap_or_default());

    let transitions = transitions(|role| clips.contains_key(&role));
    let mut machine = Machine::new();
    let mut named = Vec::new();
    for (rule, name, default) in [
        (Rule::Grounded, &mut names.grounded, "grounded"),
        (Rule::Moving, &mut names.moving, "moving"),
        (Rule::Crouching, &mut names.crouching, "crouching"),
        (Rule::Jumped, &mut names.jump_start, "jump_start"),
        (Rule::Running, &mut names.running, "running"),
        (Rule::Sprinting, &mut names.sprinting, "sprinting"),
        (Rule::Falling, &mut names.falling, "falling"),
    ] {
        let mut conditions = transitions.iter().flat_map(|(.., condition)| condition);
        if !conditions.any(|(used, _)| *used == rule) {
            name.clear();
            continue;
        }
        if name.is_empty() {
            **name = default.into();
        }
        machine.set_parameter(name, Parameter::Rule(rule == Rule::Grounded));
        named.push((rule, name.to_string()));
    }
    for unused in [
        &mut names.speed,
        &mut names.vertical_speed,
        &mut names.landed,
    ] {
        unused.clear();
    }

    for (from, to, seconds, condition) in transitions {
        let test = |(rule, value): (Rule, bool)| {
            let node = match named.iter().find(|(known, _)| *known == rule) {
                Some((_, name)) => LogicNode::Parameter(name.clone()),
                None => LogicNode::IsAnimationEnded(clips[&from]),
            };
            match value {
                true => node,
                false => LogicNode::Not(NotNode { lhs: node.into() }),
            }
        };
        let both = |lhs, rhs| {
            let (lhs, rhs) = (Box::new(lhs), Box::new(rhs));
            LogicNode::And(AndNode { lhs, rhs })
        };
        let name = format!("{} to {}", from.state(), to.state());
        let mut transition = Transition::new(&name, states[&from], states[&to], seconds, "");
        let condition = condition.into_iter().map(test).reduce(both);
        transition.set_condition(condition.unwrap_or_default());
        layer.add_transition(transition);
    }
    machine.layers_mut()[0] = layer;
    machine
}
