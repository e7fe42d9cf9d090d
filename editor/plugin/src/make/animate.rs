//! Gives a character its state machine and its animator.

use super::{machine, motion::StandIn, named, Cast, Role};
use crate::{edits::Edits, nodes::Vec3};
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::Parameter,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachineBuilder, Machine},
            Animation, AnimationContainer, AnimationPlayer, AnimationPlayerBuilder,
        },
        graph::Graph,
        node::Node,
    },
};
use std::collections::BTreeMap;
use surefoot::{CharacterAnimator, ClipSpeed};

/// Metres per second: the latest that a walk becomes a run, so that the default speed is one.
const MAX_RUN_SPEED: f32 = 3.0;

/// A speed as the inspector shows it, within its range there.
fn rounded(speed: f32) -> f32 {
    ((speed * 100.0).round() / 100.0).clamp(0.01, 100.0)
}

/// What playing the cast's clips on the model has shown.
#[derive(Default)]
pub struct Measures {
    /// Each gait's world velocity.
    pub strides: BTreeMap<Role, Vec3>,
    /// The role that a jump starts with, and the seconds to skip in its clip.
    wind_up: Option<(Role, f32)>,
}

impl Measures {
    pub fn of(graph: &Graph, model: Handle<Node>, player: Handle<Node>, cast: &Cast) -> Self {
        let Ok(player) = graph.try_get_of_type::<AnimationPlayer>(player) else {
            return Self::default();
        };
        let clip = |role| Some(player.animations().find_by_name_ref(cast.get(&role)?)?.1);
        let mut stand_in = StandIn::of(graph, model);
        let gaits = Role::ALL.into_iter().filter(|role| role.is_gait());
        let strides = gaits.filter_map(|role| Some((role, stand_in.stride(clip(role)?)?)));
        let strides = strides.collect();
        let mut jumps = [Role::JumpStart, Role::Jump].into_iter();
        let first = jumps.find_map(|role| Some((role, clip(role)?)));
        let wind_up = first.and_then(|(role, clip)| Some((role, stand_in.wind_up(clip)?)));
        Self { strides, wind_up }
    }
}

/// A clip of its own for each role: the named one, or a copy if that is taken or must be cut.
fn prepare(
    clips: &mut AnimationContainer,
    cast: &Cast,
    measures: &Measures,
) -> BTreeMap<Role, Handle<Animation>> {
    let mut prepared = BTreeMap::new();
    for (role, name) in cast {
        let Some((mut handle, clip)) = clips.find_by_name_ref(name) else {
            continue;
        };
        let skipped = measures.wind_up.filter(|(first, _)| first == role);
        if skipped.is_some() || prepared.values().any(|taken| *taken == handle) {
            let (mut copy, slice) = (clip.clone(), clip.time_slice());
            copy.set_name(format!("{name} ({})", role.state()));
            copy.set_time_slice(slice.start + skipped.map_or(0.0, |(_, time)| time)..slice.end);
            handle = clips.add(copy);
        }
        let clip = clips.get_mut(handle);
        clip.set_enabled(true).set_loop(!role.plays_once()).rewind();
        prepared.insert(*role, handle);
    }
    prepared
}

/// The player that the machine drives. To change one clip of a model makes the scene store them
/// all, and a library of them is tens of megabytes, so those in use are copied out of it.
fn player_for(
    graph: &mut Graph,
    edits: &mut Edits,
    (body, source): (Handle<Node>, Handle<Node>),
    cast: &Cast,
) -> Option<Handle<Node>> {
    let player = edits.player(graph, source)?;
    player.set_auto_apply(false);
    let clips = player.animations();
    let is_used = |clip: &&Animation| cast.values().any(|name| name == clip.name());
    if clips.is_modified() || clips.iter().all(|clip| is_used(&clip)) {
        return Some(source);
    }
    let mut copies = AnimationContainer::new();
    for clip in clips.iter().filter(is_used) {
        copies.add(clip.clone());
    }
    let player = AnimationPlayerBuilder::new(named("Clips"))
        .with_animations(copies)
        .with_auto_apply(false);
    Some(edits.add(graph, player.build_node(), body))
}

/// Adds the state machine, and the animator unless the body has one.
pub fn add_machine(
    graph: &mut Graph,
    edits: &mut Edits,
    (body, player): (Handle<Node>, Handle<Node>),
    cast: &Cast,
    measures: &Measures,
) -> Option<()> {
    let player = player_for(graph, edits, (body, player), cast)?;
    let clips = edits.player(graph, player)?.animations_mut();
    let prepared = prepare(clips, cast, measures);
    let speeds = measures.strides.iter().filter_map(|(role, stride)| {
        let clip = clips.get(*prepared.get(role)?).name().into();
        let speed = rounded(stride.norm());
        Some(ClipSpeed { clip, speed })
    });
    let speeds: Vec<_> = speeds.collect();

    let node = edits.scripts(graph, body);
    if !node.has_script::<CharacterAnimator>() {
        let mut animator = CharacterAnimator::default();
        let speed = |role| measures.strides.get(&role).map(Vec3::norm);
        if let (Some(walk), Some(run)) = (speed(Role::Walk), speed(Role::Run)) {
            // Here the walk is sped up as much as the run is slowed down.
            *animator.run_speed = rounded((walk * run).sqrt().min(MAX_RUN_SPEED));
        }
        node.add_script(animator);
    }
    let animator = node.try_get_script_mut::<CharacterAnimator>()?;
    for entry in speeds {
        if animator
            .clip_speeds
            .iter()
            .all(|own| own.clip != entry.clip)
        {
            animator.clip_speeds.push(entry);
        }
    }
    let machine = AnimationBlendingStateMachineBuilder::new(named("StateMachine"))
        .with_machine(machine::build(&prepared, &mut animator.parameters))
        .with_animation_player(player.transmute())
        .build_node();
    edits.add(graph, machine, body);
    Some(())
}

/// An animator for the user's own machine, which feeds the parameters that have its usual names.
/// `None` if there are none: then the user's code feeds the machine.
pub fn animator_for(machine: &Machine) -> Option<CharacterAnimator> {
    let mut animator = CharacterAnimator::default();
    let names = &mut animator.parameters;
    let mut feeds_any = false;
    for (field, name, is_rule) in [
        (&mut names.grounded, "grounded", true),
        (&mut names.moving, "moving", true),
        (&mut names.crouching, "crouching", true),
        (&mut names.landed, "landed", true),
        (&mut names.jump_start, "jump_start", true),
        (&mut names.running, "running", true),
        (&mut names.sprinting, "sprinting", true),
        (&mut names.falling, "falling", true),
        (&mut names.speed, "speed", false),
        (&mut names.vertical_speed, "vertical_speed", false),
    ] {
        let fits = match machine.parameters().get(name) {
            Some(Parameter::Rule(_)) => is_rule,
            Some(Parameter::Weight(_)) => !is_rule,
            _ => false,
        };
        **field = if fits { name.into() } else { String::new() };
        feeds_any |= fits;
    }
    feeds_any.then_some(animator)
}
