//! Brings a machine of the older layout to the present one. In that layout nearly every state leads
//! to every other, and the take-off, the jump and the landing are states.

use super::machine;
use crate::make::Role;
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::transition::{AndNode, LogicNode, NotNode},
    scene::{
        animation::absm::{Machine, MachineLayer, PoseNode, State, StateAction, Transition},
        node::Node,
    },
};
use surefoot::{editor::reads, AnimatorParameters, CharacterAnimator};

/// Seconds: the times that the older layout's transitions were given.
const OLDER_TIMES: [f32; 5] = [0.05, 0.08, 0.13, 0.15, 0.2];

/// Whether it is named as the older layout's transitions are, such as "run to idle".
pub fn has_older_name(layer: &MachineLayer, transition: &Transition) -> bool {
    let role = |end| {
        let name = layer.states().try_borrow(end).ok()?.name.as_str();
        Role::ALL.map(Role::state).contains(&name).then_some(name)
    };
    let ends = role(transition.source()).zip(role(transition.dest()));
    ends.is_some_and(|(from, to)| transition.name() == format!("{from} to {to}"))
}

fn has_older_condition(condition: &LogicNode<Handle<Node>>, names: &AnimatorParameters) -> bool {
    let rules = [
        &names.grounded,
        &names.moving,
        &names.crouching,
        &names.jump_start,
        &names.running,
        &names.sprinting,
        &names.falling,
    ];
    match condition {
        LogicNode::Parameter(name) => rules.iter().any(|rule| ***rule == *name),
        LogicNode::IsAnimationEnded(_) => true,
        LogicNode::Not(NotNode { lhs }) => has_older_condition(lhs, names),
        LogicNode::And(AndNode { lhs, rhs }) => {
            has_older_condition(lhs, names) && has_older_condition(rhs, names)
        }
        LogicNode::Or(_) | LogicNode::Xor(_) => false,
    }
}

/// Whether the state only rewinds one clip and plays it.
fn is_plain(layer: &MachineLayer, state: &State) -> bool {
    let Ok(PoseNode::PlayAnimation(play)) = layer.nodes().try_borrow(state.root) else {
        return false;
    };
    let rewind = StateAction::RewindAnimation(play.animation);
    state.on_leave_actions.is_empty()
        && state
            .on_enter_actions
            .iter()
            .all(|action| action.0 == rewind)
}

/// Replaces the older layout's transitions, except those that the user has given another time or a
/// rule of their own. It changes nothing if the user has built on a state that would go.
pub fn upgrade(machine: &mut Machine, animator: &mut CharacterAnimator) {
    let Some(mut states) = machine::states(machine) else {
        return;
    };
    let layer = &mut machine.layers_mut()[0];
    let own = layer.transitions().iter().filter(|transition| {
        !has_older_name(layer, transition)
            || !OLDER_TIMES.contains(&transition.transition_time())
            || !has_older_condition(transition.condition(), &animator.parameters)
    });
    let own = Vec::from_iter(own.cloned());
    let going = states.iter().filter(|(role, _)| role.plays_once());
    let going = Vec::from_iter(going.map(|(_, (state, _))| *state));
    let is_built_on = |&state: &Handle<State>| {
        own.iter().any(|t| [t.source(), t.dest()].contains(&state))
            || !is_plain(layer, layer.state(state))
            || animator.no_jump_states.contains(&layer.state(state).name)
    };
    if !machine::has_older_layout(layer) || going.iter().any(is_built_on) {
        return;
    }

    layer.transitions_mut().clear();
    for transition in own {
        layer.add_transition(transition);
    }
    machine::remove_states(layer, &going);
    states.retain(|role, _| !role.plays_once());
    for (role, (state, _)) in &states {
        layer.state_mut(*state).position = machine::position(*role);
    }
    let names = &mut animator.parameters;
    machine::connect(machine, &Default::default(), &states, names);
    for name in [&mut names.jump_start, &mut names.falling] {
        if !reads(machine, name) {
            name.clear();
        }
    }
}
