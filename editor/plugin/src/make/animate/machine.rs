//! Builds the locomotion state machine for the roles that have a clip, and changes it later.

use super::{
    transitions::{cell, transitions, Condition, Link, Rule},
    upgrade::has_older_name,
};
use crate::make::Role::{self, Idle};
use fyrox::{
    core::{algebra::Vector2, pool::Handle, variable::InheritableVariable},
    generic_animation::machine::{
        state::StateActionWrapper,
        transition::{AndNode, LogicNode, NotNode, OrNode, XorNode},
        Parameter,
    },
    scene::animation::{
        absm::{Machine, MachineLayer, PoseNode, State, StateAction, Transition},
        Animation,
    },
    scene::node::Node,
};
use std::collections::BTreeMap;
use surefoot::{editor::reads, AnimatorParameters};

type Logic = LogicNode<Handle<Node>>;

const LAYER: &str = "Body";

/// Seconds that a transition takes. The animator blends every change of state itself, and the
/// engine hears no rule while a transition lasts.
const TRANSITION_TIME: f32 = 0.0;

/// Pixels in the state machine editor: from one state to the next, and round them all. A state is
/// drawn 160 by 75.
const SPACING: Vector2<f32> = Vector2::new(230.0, 190.0);
const MARGIN: Vector2<f32> = Vector2::new(20.0, 20.0);

/// The name of each rule's parameter, and the one that it gets if it has none.
fn rule_names(
    names: &mut AnimatorParameters,
) -> [(Rule, &mut InheritableVariable<String>, &'static str); 5] {
    [
        (Rule::Grounded, &mut names.grounded, "grounded"),
        (Rule::Moving, &mut names.moving, "moving"),
        (Rule::Crouching, &mut names.crouching, "crouching"),
        (Rule::Running, &mut names.running, "running"),
        (Rule::Sprinting, &mut names.sprinting, "sprinting"),
    ]
}

fn logic(condition: &Condition, names: &[(Rule, String)]) -> Logic {
    let (Condition::All(tests) | Condition::Any(tests)) = condition;
    let test = |&(rule, value): &(Rule, bool)| {
        let (_, name) = names.iter().find(|(known, _)| *known == rule)?;
        let node = LogicNode::Parameter(name.clone());
        Some(match value {
            true => node,
            false => LogicNode::Not(NotNode { lhs: node.into() }),
        })
    };
    let join = |lhs, rhs| {
        let (lhs, rhs) = (Box::new(lhs), Box::new(rhs));
        match condition {
            Condition::All(_) => LogicNode::And(AndNode { lhs, rhs }),
            Condition::Any(_) => LogicNode::Or(OrNode { lhs, rhs }),
        }
    };
    tests
        .iter()
        .filter_map(test)
        .reduce(join)
        .unwrap_or_default()
}

/// Such as "run > walk". The form tells the present layout from the older one.
fn transition_name(link: &Link) -> String {
    format!("{} > {}", link.from.state(), link.to.state())
}

pub fn has_older_layout(layer: &MachineLayer) -> bool {
    has_transition(layer, "idle to ") && !has_transition(layer, "idle > ")
}

/// Whether it was built here. `is_marked` says that its node was, which is all there is to go by
/// where the idle is the only role that has a state.
pub fn is_ours(machine: &Machine, is_marked: bool) -> bool {
    states(machine).is_some_and(|states| {
        let layer = &machine.layers()[0];
        has_transition(layer, "idle > ")
            || has_older_layout(layer)
            || layer.states().alive_count() == 1
            || is_marked && states.len() == 1
    })
}

fn has_transition(layer: &MachineLayer, prefix: &str) -> bool {
    layer
        .transitions()
        .iter()
        .any(|t| t.name().starts_with(prefix))
}

/// A machine with no states, and an animator's names for it, which are all unused.
pub fn blank(names: &mut AnimatorParameters) -> Machine {
    for unused in [
        &mut names.speed,
        &mut names.vertical_speed,
        &mut names.landed,
        &mut names.jump_start,
    ] {
        unused.clear();
    }
    let mut machine = Machine::new();
    machine.layers_mut()[0].set_name(LAYER);
    machine
}

/// Each role's state, and the clip that it plays.
pub type States = BTreeMap<Role, (Handle<State>, Handle<Animation>)>;

/// The states that `machine` has for the roles, each with its clip. `None` if it has no idle in our layer.
pub fn states(machine: &Machine) -> Option<States> {
    let layer = machine
        .layers()
        .first()
        .filter(|layer| layer.name() == LAYER)?;
    let states = Role::ALL.into_iter().filter_map(|role| {
        let (state, _) = layer.find_state_by_name_ref(role.state())?;
        Some((
            role,
            (
                state,
                layer.animations_of_state(state).next().unwrap_or_default(),
            ),
        ))
    });
    Some(BTreeMap::from_iter(states)).filter(|states| states.contains_key(&Idle))
}

/// The name of a transition of the user's that needs the state of `role`. A state for a clip that
/// plays once is theirs, with its transitions, since no such state is built.
pub fn needed_by(machine: &Machine, role: Role) -> Option<&str> {
    let states = states(machine)?;
    let state = states.get(&role)?.0;
    let is_ours = |end| {
        let mut ours = states.iter().filter(|(role, _)| !role.plays_once());
        ours.any(|(_, (state, _))| *state == end)
    };
    let layer = &machine.layers()[0];
    let needing = layer.transitions().iter().filter(|t| {
        let ends = [t.source(), t.dest()];
        ends.contains(&state) && !ends.into_iter().all(is_ours)
    });
    // One that the user has named is one that they will recognise.
    let found = needing.min_by_key(|t| has_older_name(layer, t));
    found.map(Transition::name)
}

pub fn position(role: Role) -> Vector2<f32> {
    let (column, row) = cell(role);
    MARGIN + SPACING.component_mul(&Vector2::new(column, row))
}

fn add_state(layer: &mut MachineLayer, role: Role, clip: Handle<Animation>) -> Handle<State> {
    let node = layer.add_node(PoseNode::make_play_animation(clip));
    let mut state = State::new(role.state(), node);
    state.position = position(role);
    state
        .on_enter_actions
        .push(StateActionWrapper(StateAction::RewindAnimation(clip)));
    let state = layer.add_state(state);
    layer.node_mut(node).parent_state = state;
    state
}

fn swap_ended(condition: &mut Logic, (old, new): (Handle<Animation>, Handle<Animation>)) {
    match condition {
        LogicNode::IsAnimationEnded(clip) if *clip == old => *clip = new,
        LogicNode::Not(NotNode { lhs }) => swap_ended(lhs, (old, new)),
        LogicNode::And(AndNode { lhs, rhs })
        | LogicNode::Or(OrNode { lhs, rhs })
        | LogicNode::Xor(XorNode { lhs, rhs }) => {
            [lhs, rhs]
                .into_iter()
                .for_each(|side| swap_ended(side, (old, new)));
        }
        _ => {}
    }
}

fn swap_clip(
    layer: &mut MachineLayer,
    state: Handle<State>,
    (old, new): (Handle<Animation>, Handle<Animation>),
) {
    for node in layer
        .nodes_mut()
        .iter_mut()
        .filter(|node| node.parent_state == state)
    {
        match node {
            PoseNode::PlayAnimation(play) if play.animation == old => play.animation = new,
            _ => {}
        }
    }
    for action in &mut layer.state_mut(state).on_enter_actions {
        if action.0 == StateAction::RewindAnimation(old) {
            action.0 = StateAction::RewindAnimation(new);
        }
    }
    for transition in layer
        .transitions_mut()
        .iter_mut()
        .filter(|t| t.source() == state)
    {
        let mut condition = transition.condition().clone();
        swap_ended(&mut condition, (old, new));
        transition.set_condition(condition);
    }
}

/// Removes the states with their transitions.
pub fn remove_states(layer: &mut MachineLayer, states: &[Handle<State>]) {
    layer
        .nodes_mut()
        .retain(|node| !states.contains(&node.parent_state));
    layer
        .transitions_mut()
        .retain(|t| !states.contains(&t.source()) && !states.contains(&t.dest()));
    for state in states {
        layer.states_mut().free(*state);
    }
    if !layer.states().is_valid_handle(layer.entry_state()) {
        let idle = layer.find_state_by_name_ref(Idle.state());
        layer.set_entry_state(idle.map(|(state, _)| state).unwrap_or_default());
    }
}

/// Gives a blank machine, or one that was built here, a state for each of the `clips`. What the user
/// has added or changed stays.
pub fn recast(
    machine: &mut Machine,
    clips: &BTreeMap<Role, Handle<Animation>>,
    names: &mut AnimatorParameters,
) {
    let before = states(machine).unwrap_or_default();
    let layer = &mut machine.layers_mut()[0];
    let mut now = States::new();
    for (&role, &clip) in clips {
        let state = match before.get(&role) {
            Some(&(state, old)) => {
                swap_clip(layer, state, (old, clip));
                state
            }
            None => add_state(layer, role, clip),
        };
        now.insert(role, (state, clip));
    }
    if before.keys().ne(now.keys()) {
        let gone = before.iter().filter(|(role, _)| !now.contains_key(role));
        remove_states(layer, &Vec::from_iter(gone.map(|(_, (state, _))| *state)));
        connect(machine, &before, &now, names);
    }
}

/// Changes the transitions from those for the states `before` to those for the states `now`. Rules
/// that the machine comes to need get a name, and those that nothing reads lose theirs.
pub fn connect(
    machine: &mut Machine,
    before: &States,
    now: &States,
    names: &mut AnimatorParameters,
) {
    let named = rule_names(names)
        .map(|(rule, name, usual)| (rule, if name.is_empty() { usual } else { name }.to_owned()));
    let layer = &mut machine.layers_mut()[0];
    // The first transition that holds wins. The older layout's go first, since they are the more exact.
    let (mut all, mut own): (Vec<_>, Vec<_>) =
        (layer.transitions().iter().cloned()).partition(|t| has_older_name(layer, t));
    let mut take = |link: &Link| {
        let ends = (now.get(&link.from)?.0, now.get(&link.to)?.0);
        let place = own.iter().position(|t| (t.source(), t.dest()) == ends)?;
        Some(own.remove(place))
    };
    let [old, new] = [before, now].map(|states| transitions(|role| states.contains_key(&role)));
    let mut found = Vec::from_iter(old.iter().map(|link| (link, take(link))));
    for link in &new {
        let built = found
            .iter_mut()
            .find(|(old, _)| (old.from, old.to) == (link.from, link.to));
        let mut transition =
            match built.map(|(old, found)| (logic(&old.condition, &named), found.take())) {
                None => {
                    let (from, to) = (now[&link.from].0, now[&link.to].0);
                    Transition::new(&transition_name(link), from, to, TRANSITION_TIME, "")
                }
                Some((as_built, Some(found))) if *found.condition() == as_built => found,
                // The user has changed it or deleted it.
                Some((_, found)) => {
                    all.extend(found);
                    continue;
                }
            };
        transition.set_condition(logic(&link.condition, &named));
        all.push(transition);
    }
    layer.transitions_mut().clear();
    for transition in all.into_iter().chain(own) {
        layer.add_transition(transition);
    }

    for ((rule, name, _), (_, used)) in rule_names(names).into_iter().zip(named) {
        if !reads(machine, &used) {
            name.clear();
            continue;
        }
        if machine.parameters().get(&used).is_none() {
            machine.set_parameter(&used, Parameter::Rule(rule == Rule::Grounded));
        }
        if name.is_empty() {
            **name = used;
        }
    }
}
