//! How each node stands at rest: as its file has it, or else as it was first seen.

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

/// Looks through every prefab and saved game to the first file, since those may hold any pose.
pub fn origin(node: &Node) -> Origin {
    let link = |node: &Node| Some((node.resource()?, node.original_handle_in_resource()));
    if node.is_resource_instance_root() {
        return Origin::FileRoot;
    }
    let (mut origin, mut next) = (Origin::Code, link(node));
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
        (origin, next) = (
            Origin::File(Box::new(original.local_transform().clone())),
            link(original),
        );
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
pub struct FirstSight {
    /// Not saved, since a copy has other handles.
    node: Handle<Node>,
    /// Its place among the model's nodes.
    index: u32,
    position: Vec3,
    rotation: UnitQuaternion<f32>,
    scale: Vec3,
}

saved_fields!(FirstSight: index, position, rotation, scale; node);

impl FirstSight {
    pub fn of(node: Handle<Node>, index: usize, transform: &Transform) -> Self {
        Self {
            node,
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

/// What no file tells of a model at rest. It is saved, since the pose may be anything by then.
#[derive(Clone, Debug, Default)]
pub struct RestMemory {
    pub(super) placement: Option<Placement>,
    sights: Vec<FirstSight>,
    /// How many nodes the model had.
    count: u32,
    /// False until the handles have been found again, after a load or in a copy.
    has_handles: bool,
    revision: u32,
}

saved_fields!(RestMemory: placement, sights, count; has_handles, revision);

impl RestMemory {
    /// Changes when it is made to forget.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// `None` while it cannot tell which nodes it is about.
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

    /// `handles` are those of the model's nodes, from the top one on.
    pub(super) fn find_handles(&mut self, handles: &[Handle<Node>]) {
        if std::mem::replace(&mut self.has_handles, true) {
            return;
        }
        if self.count as usize != handles.len() {
            self.sights.clear();
        }
        for sight in &mut self.sights {
            let handle = handles.get(sight.index as usize);
            sight.node = handle.copied().unwrap_or_default();
        }
        self.sights.sort_by_key(|sight| sight.node);
        self.placement.take_if(|known| known.up.norm() == 0.0);
        if let Some(placement) = &mut self.placement {
            placement.top = handles[0];
        }
    }

    pub(super) fn sight_of(&self, node: Handle<Node>) -> Option<&FirstSight> {
        let place = self.sights.binary_search_by_key(&node, |sight| sight.node);
        self.sights.get(place.ok()?)
    }

    pub(super) fn placement_of(&self, top: Handle<Node>) -> Option<Placement> {
        self.placement.filter(|placement| placement.top == top)
    }

    /// Keeps these, of a model with this many nodes, in place of all others.
    pub(super) fn keep(&mut self, mut sights: Vec<FirstSight>, count: usize) {
        sights.sort_by_key(|sight| sight.node);
        sights.shrink_to_fit();
        (self.sights, self.count) = (sights, count as u32);
    }
}
