//! How each node stands at rest: as its file has it, or else as it was first seen.

use super::search::Found;
use crate::geometry::{saved_fields, Vec3};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::{animation::AnimationPlayer, node::Node, transform::Transform},
};

/// The most prefabs within one another that are looked through.
const MAX_NESTING: usize = 16;

/// Where a node came from.
pub enum Origin {
    Code,
    /// The root of a file's instance, which its user places.
    FileRoot,
    File(Box<Transform>),
}

/// Looks through every prefab and saved game to the model's own file, since a prefab or a save may
/// hold any pose.
pub fn origin(node: &Node) -> Origin {
    let link = |node: &Node| Some((node.resource()?, node.original_handle_in_resource()));
    if node.is_resource_instance_root() {
        return Origin::FileRoot;
    }
    let mut origin = Origin::Code;
    let mut next = link(node);
    for _ in 0..MAX_NESTING {
        let Some((file, handle)) = next.take() else {
            break;
        };
        let mut state = file.state();
        let graph = state.data().map(|model| &model.get_scene().graph);
        let Some(original) = graph.and_then(|graph| graph.try_get_node(handle).ok()) else {
            break;
        };
        if original.is_resource_instance_root() {
            return Origin::FileRoot;
        }
        origin = Origin::File(Box::new(original.local_transform().clone()));
        next = link(original);
    }
    origin
}

pub fn is_file_root(node: &Node) -> bool {
    matches!(origin(node), Origin::FileRoot)
}

/// Whether `player` is an animation player with a clip that moves `target`.
pub fn animates(player: &Node, target: Handle<Node>) -> bool {
    let players = player.cast::<AnimationPlayer>().into_iter();
    let clips = players.flat_map(|player| player.animations().iter());
    let mut bindings = clips.flat_map(|clip| clip.track_bindings().values());
    bindings.any(|binding| binding.target == target)
}

/// One node as it was first seen.
#[derive(Clone, Debug, Default)]
pub struct FirstPose {
    /// Not saved, since a copy has other handles.
    node: Handle<Node>,
    parent: Handle<Node>,
    /// The node's index among the model's nodes.
    index: u32,
    position: Vec3,
    rotation: UnitQuaternion<f32>,
    scale: Vec3,
}

saved_fields!(FirstPose: index, position, rotation, scale; node, parent);

impl FirstPose {
    pub fn of(found: &Found, index: usize, transform: &Transform) -> Self {
        Self {
            node: found.handle,
            parent: found.node.parent(),
            index: index as u32,
            position: **transform.position(),
            rotation: **transform.rotation(),
            scale: **transform.scale(),
        }
    }

    pub fn apply(&self, transform: &mut Transform) {
        transform
            .set_position(self.position)
            .set_rotation(self.rotation)
            .set_scale(self.scale);
    }
}

/// How a model was first seen to be put under its body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub top: Handle<Node>,
    /// In the rest space.
    pub up: Vec3,
    /// Metres from the body's origin up to the skeleton's anchor.
    pub height: f32,
}

saved_fields!(Placement: up, height; top);

/// The part of a model's rest pose that no file gives. It is saved, since the model may be in any
/// pose at a load.
#[derive(Clone, Debug, Default)]
pub struct RestMemory {
    pub(super) placement: Option<Placement>,
    sights: Vec<FirstPose>,
    /// How many nodes the model had.
    count: u32,
    /// The name of the model's top node.
    name: String,
    /// False until the handles have been found again, after a load or in a copy.
    has_handles: bool,
    revision: u32,
}

saved_fields!(RestMemory: placement, sights, count, name; has_handles, revision);

impl RestMemory {
    /// Changes when the memory is cleared.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// `None` until the remembered nodes have been found again.
    pub fn if_current(&self) -> Option<&Self> {
        self.has_handles.then_some(self)
    }

    pub(super) fn forget(&mut self) {
        *self = Self {
            revision: self.revision.wrapping_add(1),
            ..Self::default()
        };
    }

    pub(super) fn lose_handles(&mut self) {
        self.has_handles = false;
    }

    /// `list` has the model's nodes, with the top node first.
    pub(super) fn find_handles(&mut self, list: &[Found]) {
        if std::mem::replace(&mut self.has_handles, true) {
            return;
        }
        // Game code may have put on another model since the save or the copy.
        let is_other_model = self.name != list[0].node.name();
        if is_other_model {
            self.placement = None;
        }
        if is_other_model || self.count as usize != list.len() {
            self.sights.clear();
        }
        for sight in &mut self.sights {
            let found = list.get(sight.index as usize);
            let handles = found.map(|found| (found.handle, found.node.parent()));
            (sight.node, sight.parent) = handles.unwrap_or_default();
        }
        self.sights.sort_by_key(|sight| sight.node);
        self.placement.take_if(|known| known.up.norm() == 0.0);
        if let Some(placement) = &mut self.placement {
            placement.top = list[0].handle;
        }
    }

    /// `None` also for a node that has another parent now, such as a helmet that was in a hand.
    pub(super) fn first_pose_of(&self, found: &Found) -> Option<&FirstPose> {
        let place = self
            .sights
            .binary_search_by_key(&found.handle, |sight| sight.node);
        let sight = self.sights.get(place.ok()?)?;
        (sight.parent == found.node.parent()).then_some(sight)
    }

    pub(super) fn placement_of(&self, top: Handle<Node>) -> Option<Placement> {
        self.placement.filter(|placement| placement.top == top)
    }

    /// Replaces the remembered poses. `list` has the model's nodes.
    pub(super) fn keep(&mut self, mut sights: Vec<FirstPose>, list: &[Found]) {
        sights.sort_by_key(|sight| sight.node);
        sights.shrink_to_fit();
        self.sights = sights;
        self.count = list.len() as u32;
        list[0].node.name().clone_into(&mut self.name);
    }
}
