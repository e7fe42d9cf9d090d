//! Finds the state machine, and checks that the animator's names mean something to it.

use crate::{
    engine::{self, find, nodes, FaultKind, Named, Reporter},
    present::animation::{find_clip, machine},
    scripts::{
        movement::find_character,
        shared::checked::{Checked, Round},
    },
    AnimatorParameters, CharacterAnimator, ClipSpeed, MoveClip,
};
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::Parameter,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
};
use strum::IntoEnumIterator;

/// The machine to feed. `known` is the last answer, which spares a search while it holds.
pub fn find_state_machine(
    graph: &Graph,
    character: Handle<Node>,
    assigned: Handle<Node>,
    known: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let is_machine = |node| graph.try_get_of_type::<StateMachine>(node).is_ok();
    let setting = "state_machine";
    let wanted = "an Animation Blending State Machine";
    let fits = || is_machine(assigned);
    let still_holds = |node: &_| is_machine(*node) && nodes::is_within(graph, *node, character);
    let found = find::assigned(graph, setting, assigned, wanted, fits, reporter).or_else(|| {
        let known = Some(known).filter(still_holds);
        let found = known.or_else(|| machine::first_under(graph, character))?;
        Some(machine::or_replacement(graph, character, found))
    });
    if found.is_none() {
        let message = "there is no Animation Blending State Machine under the character. Put one \
                       there, or assign `state_machine`.";
        reporter.fault_about(FaultKind::NoStateMachine, setting, message);
    }
    found
}

fn check_names(
    graph: &Graph,
    animator: &CharacterAnimator,
    state_machine: &StateMachine,
    reporter: &mut Reporter,
) {
    let machine = state_machine.machine();
    let is_missing = |(name, is_weight): &(&str, bool)| match machine.parameters().get(name) {
        Some(Parameter::Weight(_)) => !is_weight,
        Some(Parameter::Rule(_)) => *is_weight,
        _ => !name.is_empty(),
    };
    let missing = animator.parameters.all().into_iter().filter(is_missing);
    let missing: Vec<_> = missing.map(|(name, _)| name).collect();
    if !missing.is_empty() {
        let message = format!(
            "the state machine has no parameter of the right kind named {missing:?}. Add each \
             (speeds are weights, the others rules), or clear its name under `parameters`."
        );
        reporter.fault(FaultKind::UnusedParameter, &message);
    }
    for name in animator.no_jump_states.iter() {
        if !name.is_empty() && !machine::has_state(machine, name) {
            let message = format!("there is no state \"{name}\". Correct it in `no_jump_states`.");
            reporter.fault(FaultKind::MissingAnimation, &message);
        }
    }

    let player = state_machine.animation_player();
    let Ok(clips) = graph.try_get(player).map(|player| player.animations()) else {
        let message = "the state machine has no Animation Player. Assign one to it.";
        return reporter.fault(FaultKind::NoStateMachine, message);
    };
    for ClipSpeed { clip, speed } in animator.clip_speeds.iter() {
        if clips.find_by_name_ref(clip).is_none() {
            let message = format!("there is no clip \"{clip}\". Correct it in `clip_speeds`.");
            reporter.fault(FaultKind::MissingAnimation, &message);
        } else if speed.is_nan() || *speed <= 0.0 {
            reporter.warn(&format!(
                "\"{clip}\" has no speed. Set one above 0 in `clip_speeds`."
            ));
        }
    }
    let directional = animator
        .directional_clips
        .iter()
        .flat_map(|entry| [&entry.clip, &entry.gait]);
    let single = [
        ("take_off_clip", &*animator.take_off_clip),
        ("jump_clip", &*animator.jump_clip),
        ("landing_clip", &*animator.landing_clip),
        ("hard_landing_clip", &*animator.hard_landing_clip),
        ("slide_clip", &*animator.slide_clip),
    ];
    let single = single.into_iter().filter(|(_, clip)| !clip.is_empty());
    for (setting, clip) in directional
        .map(|clip| ("directional_clips", clip))
        .chain(single)
    {
        if clips.find_by_name_ref(clip).is_none() {
            let message = format!("there is no clip \"{clip}\". Correct it in `{setting}`.");
            reporter.fault(FaultKind::MissingAnimation, &message);
        }
    }
    for entry in animator
        .directional_clips
        .iter()
        .filter(|entry| !entry.is_sound())
    {
        let clip = &entry.clip;
        reporter.warn(&format!(
            "\"{clip}\" is not played. Give it a speed above 0, an angle and a phase in `directional_clips`."
        ));
    }
    if *animator.root_motion && machine::root_bone(graph, player).is_none() {
        let message = "no clip has root motion. Set it up in the animation editor, or switch \
                       `root_motion` off.";
        reporter.fault(FaultKind::MissingAnimation, message);
    }
}

fn check_move_clips(
    graph: &Graph,
    node: Handle<Node>,
    animator: &CharacterAnimator,
    machine: &StateMachine,
    reporter: &mut Reporter,
) {
    let body = find_character(graph, node, reporter).unwrap_or(node);
    for clip in MoveClip::iter().map(|clip| animator.move_clips.name(clip)) {
        if !clip.is_empty() && find_clip(graph, machine.animation_player(), body, clip).is_none() {
            let message = format!("there is no clip \"{clip}\", so the built-in one plays. Correct it in `move_clips`.");
            reporter.fault(FaultKind::MissingAnimation, &message);
        }
    }
}

/// Few machines need every default parameter, so a default name may go unread while any name is read.
fn check_parameters_are_read(
    animator: &CharacterAnimator,
    state_machine: &StateMachine,
    reporter: &mut Reporter,
) {
    let machine = state_machine.machine();
    let names = animator.parameters.all();
    let defaults = AnimatorParameters::default();
    let is_read = |name: &str| !name.is_empty() && machine::reads(machine, name);
    let reads_any = names.iter().any(|(name, _)| is_read(name));
    let unread: Vec<_> = std::iter::zip(names, defaults.all())
        .filter(|(given, default)| given != default || !reads_any)
        .map(|((name, _), _)| name)
        .filter(|name| !name.is_empty() && machine.parameters().get(name).is_some())
        .filter(|name| !is_read(name))
        .collect();
    if !unread.is_empty() {
        let message = format!(
            "no transition or blend of the state machine uses {unread:?}. Use each in one, or \
             clear its name under `parameters`."
        );
        reporter.fault(FaultKind::UnusedParameter, &message);
    }
}

impl Named for CharacterAnimator {
    const NAME: &'static str = "CharacterAnimator";
}

impl Checked for CharacterAnimator {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if let Some(character) = find_character(graph, node, reporter) {
            find_state_machine(
                graph,
                character,
                *self.state_machine,
                Handle::NONE,
                reporter,
            );
        }
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        let machine = find_character(graph, node, reporter).and_then(|character| {
            find_state_machine(
                graph,
                character,
                *self.state_machine,
                Handle::NONE,
                reporter,
            )
        });
        if let Some(machine) = machine.and_then(|handle| graph.try_get_of_type(handle).ok()) {
            check_names(graph, self, machine, reporter);
            if !matches!(round, Round::Later) {
                check_parameters_are_read(self, machine, reporter);
                check_move_clips(graph, node, self, machine, reporter);
            }
        }
    }
}
