//! Builds the locomotion state machine for the roles that have a clip, and changes it later.

use super::transitions::{transitions, Condition, Rule};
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

/// Pixels: the circle that the states are laid out on in the state machine editor.
const LAYOUT_RADIUS: f32 = 450.0;

/// The name of each rule's parameter, and the one that it gets if it has none.
fn rule_names(
    names: &mut AnimatorParameters,
) -> [(Rule, &mut InheritableVariable<String>, &'static str); 7] {
    [
        (Rule::Grounded, &mut names.grounded, "grounded"),
        (Rule::Moving, &mut names.moving, "moving"),
        (Rule::Crouching, &mut names.crouching, "crouching"),
        (Rule::Jumped, &mut names.jump_start, "jump_start"),
        (Rule::Running, &mut names.running, "running"),
        (Rule::Sprinting, &mut names.sprinting, "sprinting"),
        (Rule::Falling, &mut names.falling, "falling"),
    ]
}

/// `clip` is that of the state that is left.
fn logic(condition: &Condition, names: &[(Rule, String)], clip: Handle<Animation>) -> Logic {
    let test = |&(rule, value): &(Rule, bool)| {
        let node = match names.iter().find(|(known, _)| *known == rule) {
            Some((_, name)) => LogicNode::Parameter(name.clone()),
            None => LogicNode::IsAnimationEnded(clip),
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
    condition.iter().map(test).reduce(both).unwrap_or_default()
}

/// A machine with no states, and an animator's names for it, which are all unused.
pub fn blank(names: &mut AnimatorParameters) -> Machine {
    for unused in [
        &mut names.speed,
        &mut names.vertical_speed,
        &mut names.landed,
    ] {
        unused.clear();
    }
    let mut machine = Machine::new();
    machine.layers_mut()[0].set_name(LAYER);
    machine
}

/// Each role's state, and the clip that it plays.
type States = BTreeMap<Role, (Handle<State>, Handle<Animation>)>;

/// The states that `machine` has for the roles, each with its clip. `None` if it was not built here.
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
    let is_ours = layer
        .transitions()
        .iter()
        .any(|t| t.name().starts_with("idle to "))
        || layer.states().alive_count() == 1;
    Some(BTreeMap::from_iter(states)).filter(|states| is_ours && states.contains_key(&Idle))
}

/// The name of a transition of the user's that needs the state of `role`.
pub fn needed_by(machine: &Machine, role: Role) -> Option<&str> {
    let states = states(machine)?;
    let (state, is_ours) = (states.get(&role)?.0, |end| {
        states.values().any(|ours| ours.0 == end)
    });
    let mut transitions = machine.layers()[0].transitions().iter();
    let found = transitions.find(|t| {
        let ends = [t.source(), t.dest()];
        ends.contains(&state) && !ends.into_iter().all(is_ours)
    });
    found.map(Transition::name)
}

fn add_state(layer: &mut MachineLayer, role: Role, clip: Handle<Animation>) -> Handle<State> {
    let node = layer.add_node(PoseNode::make_play_animation(clip));
    let mut state = State::new(role.state(), node);
    let angle = role as usize as f32 * std::f32::consts::TAU / Role::ALL.len() as f32;
    state.position = Vector2::new(angle.cos(), angle.sin()) * LAYOUT_RADIUS;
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

/// Gives a blank machine, or one that was built here, a state for each of the `clips`. What the user
/// has added or changed stays. Rules that it comes to need get a name, and those that nothing reads
/// lose theirs.
pub fn recast(
    machine: &mut Machine,
    clips: &BTreeMap<Role, Handle<Animation>>,
    names: &mut AnimatorParameters,
) {
    let before = states(machine).unwrap_or_default();
    let layer = &mut machine.layers_mut()[0];
    let mut now = BTreeMap::new();
    for (&role, &clip) in clips {
        let state = match before.get(&role) {
            Some(&(state, old)) => {
                swap_clip(layer, state, (old, clip));
                state
            }
            None => add_state(layer, role, clip),
        };
        now.insert(role, state);
    }
    if before.keys().eq(now.keys()) {
        return;
    }
    let gone = before.iter().filter(|(role, _)| !now.contains_key(role));
    let gone: Vec<_> = gone.map(|(_, (state, _))| *state).collect();
    layer
        .nodes_mut()
        .retain(|node| !gone.contains(&node.parent_state));
    gone.iter()
        .for_each(|state| drop(layer.states_mut().free(*state)));
    if !layer.states().is_valid_handle(layer.entry_state()) {
        layer.set_entry_state(now.get(&Idle).copied().unwrap_or_default());
    }

    let named = rule_names(names)
        .map(|(rule, name, usual)| (rule, if name.is_empty() { usual } else { name }.to_owned()));
    let mut others: Vec<_> = layer.transitions().iter().cloned().collect();
    others.retain(|t| !gone.contains(&t.source()) && !gone.contains(&t.dest()));
    layer.transitions_mut().clear();
    let [old, new] = [
        transitions(|role| before.contains_key(&role)),
        transitions(|role| now.contains_key(&role)),
    ];
    let mut take = |from: Role, to: Role| {
        let ends = (*now.get(&from)?, *now.get(&to)?);
        let place = others.iter().position(|t| (t.source(), t.dest()) == ends)?;
        Some(others.remove(place))
    };
    let mut found: Vec<_> = old.iter().map(|(from, to, ..)| take(*from, *to)).collect();
    for (from, to, seconds, condition) in &new {
        let logic = |condition| logic(condition, &named, clips[from]);
        let built = old.iter().position(|old| (old.0, old.1) == (*from, *to));
        let mut transition = match built.map(|index| (found[index].take(), logic(&old[index].3))) {
            None => Transition::new(
                &format!("{} to {}", from.state(), to.state()),
                now[from],
                now[to],
                *seconds,
                "",
            ),
            Some((Some(found), as_built)) if *found.condition() == as_built => found,
            // The user has changed it or deleted it.
            Some((found, _)) => {
                found
                    .into_iter()
                    .for_each(|found| _ = layer.add_transition(found));
                continue;
            }
        };
        transition.set_condition(logic(condition));
        layer.add_transition(transition);
    }
    others
        .into_iter()
        .for_each(|own| _ = layer.add_transition(own));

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
