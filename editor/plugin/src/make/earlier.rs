//! What Make Character has built on a body before, read back from the scene.

use super::{animate::machine, Cast, Role};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine,
        base::{Property, PropertyValue},
        graph::Graph,
        node::Node,
    },
};
use std::path::PathBuf;
use surefoot::CharacterAnimator;

/// The property of the state machine's node that lists the clip files, one on each line.
const FILES: &str = "Surefoot clip files";

#[derive(Clone, Debug)]
pub struct Earlier {
    pub machine: Handle<Node>,
    /// The player that it drives.
    pub player: Handle<Node>,
    /// The clips that the states and the animator play, which may be copies.
    pub cast: Cast,
    /// `None` for a character from before files and built-in clips were offered.
    pub files: Option<Vec<PathBuf>>,
    pub animator: Option<CharacterAnimator>,
}

/// What a clip's copy for one part is called.
pub fn copy_name(clip: &str, part: &str) -> String {
    format!("{clip} ({part})")
}

/// The clip that `name` is a copy of, if it `exists`, or else `name`.
pub fn original<'a>(name: &'a str, part: &str, exists: impl Fn(&str) -> bool) -> &'a str {
    name.strip_suffix(&copy_name("", part))
        .filter(|name| exists(name))
        .unwrap_or(name)
}

pub fn with_files(properties: &[Property], files: impl Iterator<Item = String>) -> Vec<Property> {
    let others = properties.iter().filter(|property| property.name != FILES);
    let list = Property {
        name: FILES.into(),
        value: PropertyValue::String(files.collect::<Vec<_>>().join("\n")),
    };
    others.cloned().chain([list]).collect()
}

impl Earlier {
    /// `None` if the state machine at `handle` is the user's own.
    pub fn of(graph: &Graph, body: Handle<Node>, handle: Handle<Node>) -> Option<Self> {
        let node = graph
            .try_get_of_type::<AnimationBlendingStateMachine>(handle)
            .ok()?;
        let clips = graph.try_get(node.animation_player()).ok()?.animations();
        let states = machine::states(node.machine())?.into_iter();
        let of_states = states.filter_map(|(role, (_, clip))| {
            Some((role, clips.try_get(clip).ok()?.name().to_owned()))
        });
        let mut animator = graph[body].try_get_script::<CharacterAnimator>().cloned();
        let of_animator = Role::ALL.into_iter().filter_map(|role| {
            let clip = role.setting(animator.as_mut()?)?;
            (!clip.is_empty()).then(|| (role, clip.to_string()))
        });
        let cast = of_animator.chain(of_states).collect();
        let files = node
            .find_first_property_ref(FILES)
            .map(|list| match &list.value {
                PropertyValue::String(list) => list.lines().map(PathBuf::from).collect(),
                _ => Vec::new(),
            });
        if !machine::is_ours(node.machine(), files.is_some()) {
            return None;
        }
        let earlier = Self {
            machine: handle,
            player: node.animation_player().to_base(),
            cast,
            files,
            animator,
        };
        earlier.cast.contains_key(&Role::Idle).then_some(earlier)
    }
}
