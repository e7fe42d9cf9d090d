//! Lists the nodes that make up a character's model.

use super::{rest, RestMemory};
use crate::{
    engine::{find, nodes, ragdoll},
    geometry::Vec3,
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        pool::Handle,
    },
    fxhash::{FxHashSet, FxHasher},
    scene::{
        animation::AnimationPlayer,
        base::Base,
        camera::Camera,
        graph::Graph,
        mesh::{surface::Surface, Mesh},
        node::Node,
        pivot::Pivot,
        ragdoll::Ragdoll,
        transform::Transform,
    },
};
use std::hash::{Hash, Hasher};

/// The most nodes under one body, and the longest chain of them, that are measured.
const MAX_NODES: usize = 8192;
const MAX_DEPTH: usize = 512;
pub const TOO_LARGE: &str = "there are more than 8192 nodes under the body, or a chain of more \
                             than 512, so the capsule stays as it is. List some in `ignored_nodes`.";

/// Where to look for a model.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub graph: &'a Graph,
    /// Unassigned for a model that is looked at by itself.
    pub body: Handle<Node>,
    /// The node to search under: the model if it is known, or else the body.
    pub start: Handle<Node>,
    /// Only this node and its descendants count. It is ignored unless it is under `start`.
    pub root: Handle<Node>,
    pub ignored: &'a [Handle<Node>],
    pub joints_only: bool,
    pub up: Vec3,
    /// How a move has turned the body's children, as an axis that is as long as the angle in radians.
    pub tilt: Vec3,
    /// What another script remembers of the same model. It comes before the searcher's own memory.
    pub known: Option<&'a RestMemory>,
}

/// A node that a search has come to.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub handle: Handle<Node>,
    pub node: &'a Node,
    /// An index into the list. The first node is its own parent.
    pub parent: usize,
    /// Whether the node is under the skeleton root.
    pub counts: bool,
    /// False if the node is hidden, or any ancestor below the list's first node.
    pub is_shown: bool,
}

pub fn is_switched_on(node: &Base) -> bool {
    node.visibility() && node.is_enabled()
}

pub fn surfaces(node: &Node) -> &[Surface] {
    node.cast().map_or(&[], Mesh::surfaces)
}

impl Found<'_> {
    pub fn bones(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        surfaces(self.node).iter().flat_map(Surface::bones).copied()
    }

    /// Colliders, sounds and lights shape no body.
    pub fn may_shape(&self) -> bool {
        self.node.cast::<Mesh>().is_some() || self.node.cast::<Pivot>().is_some()
    }
}

impl<'a> Search<'a> {
    /// All that is under a character's body.
    pub fn under(graph: &'a Graph, body: Handle<Node>, up: Vec3) -> Self {
        Self {
            graph,
            body,
            start: body,
            root: Handle::NONE,
            ignored: &[],
            joints_only: false,
            up,
            tilt: Vec3::zeros(),
            known: None,
        }
    }

    /// A model by itself.
    pub fn of_model(graph: &'a Graph, model: Handle<Node>, up: Vec3) -> Self {
        Self {
            start: model,
            ..Self::under(graph, Handle::NONE, up)
        }
    }

    /// Takes the body's space to world axes, measured from the body's origin.
    pub fn frame(&self) -> Matrix4<f32> {
        let mut frame = nodes::world_matrix(self.graph, self.body);
        frame.set_column(3, &Matrix4::identity().column(3));
        frame
    }

    /// A node's transform without what step smoothing and the moves add to the body's children.
    pub fn unshifted(&self, node: &Node) -> Transform {
        let mut transform = node.local_transform().clone();
        if self.body.is_some() && node.parent() == self.body {
            transform.set_rotation_offset(Vec3::zeros());
            // A model that has only just been put on has not been tilted yet.
            let tilted = **transform.pre_rotation();
            if tilted != UnitQuaternion::identity() {
                transform.set_pre_rotation(UnitQuaternion::new(-self.tilt) * tilted);
            }
        }
        transform
    }

    /// Takes a node's space to world axes, measured from the body's origin, and without those shifts.
    pub fn placement(&self, node: Handle<Node>) -> Matrix4<f32> {
        let above = nodes::ancestry(self.graph, node);
        let below_body = above.take_while(|(handle, _)| *handle != self.body);
        let local = |below, (_, node)| self.unshifted(node).matrix() * below;
        self.frame() * below_body.fold(Matrix4::identity(), local)
    }

    /// Changes with the settings that choose what is measured.
    pub fn choices(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let revision = self.known.map(RestMemory::revision);
        (self.start, self.root, self.ignored, self.joints_only).hash(&mut hasher);
        revision.hash(&mut hasher);
        hasher.finish()
    }

    /// Calls `found` with each node and its depth, parents first. False if there are too many.
    fn visit(&self, mut found: impl FnMut(Handle<Node>, &'a Node, usize)) -> bool {
        let mut left = MAX_NODES;
        self.visit_from(self.start, 0, &mut left, &mut found)
    }

    fn visit_from(
        &self,
        handle: Handle<Node>,
        depth: usize,
        left: &mut usize,
        found: &mut impl FnMut(Handle<Node>, &'a Node, usize),
    ) -> bool {
        let node = &self.graph[handle];
        if depth > 0 {
            let is_apart = node.cast::<Camera>().is_some()
                || node.cast::<Ragdoll>().is_some()
                || ragdoll::is_holder(node);
            if is_apart || self.ignored.contains(&handle) || self.has_given_way(node) {
                return true;
            }
            if *left == 0 || depth > MAX_DEPTH {
                return false;
            }
            *left -= 1;
        }
        found(handle, node, depth);
        let mut children = node.children().iter();
        children.all(|child| self.visit_from(*child, depth + 1, left, found))
    }

    /// True for a model that has been disabled in favour of an animated model of rigid parts.
    /// Otherwise a skin, even a hidden skin, would come before rigid parts.
    fn has_given_way(&self, node: &Node) -> bool {
        if node.is_enabled() || node.parent() != self.body {
            return false;
        }
        let graph = self.graph;
        let is_player = |node: &Node| node.cast::<AnimationPlayer>().is_some();
        let is_rigid_rig = |model: Handle<Node>| {
            graph[model].is_enabled()
                && !find::has_skin(graph, model)
                && nodes::contains(graph, model, is_player)
        };
        !nodes::is_within(graph, self.root, node.handle())
            && find::model(graph, self.body).is_some_and(is_rigid_rig)
    }

    /// Changes when a node or a surface comes, goes, moves in the graph or is hidden.
    pub fn signature(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.visit(|handle, node, depth| {
            (handle, depth, is_switched_on(node)).hash(&mut hasher);
            for surface in surfaces(node) {
                let data = surface.data_ref();
                (data.key(), data.is_ok(), surface.bones()).hash(&mut hasher);
            }
        });
        hasher.finish()
    }

    /// `start` and its descendants, parents first. `None` if there are too many.
    pub fn list(&self) -> Option<Vec<Found<'a>>> {
        let has_root = nodes::is_within(self.graph, self.root, self.start);
        let mut list = Vec::<Found>::new();
        let mut path = Vec::new();
        let is_whole = self.visit(|handle, node, depth| {
            path.truncate(depth);
            let parent = path.last().copied().unwrap_or(0);
            let above = list.get(parent).copied();
            path.push(list.len());
            list.push(Found {
                handle,
                node,
                parent,
                counts: !has_root || handle == self.root || above.is_some_and(|above| above.counts),
                is_shown: above.is_none_or(|above| above.is_shown && is_switched_on(node)),
            });
        });
        is_whole.then_some(list)
    }

    /// The index in `list` of the node that holds all of the model. That node is the root of the
    /// model's file, however the model hangs under the body, so that every copy is seen from the same
    /// node.
    pub fn top(&self, list: &[Found]) -> usize {
        if self.body.is_none() {
            return 0;
        }
        let lineage = |index| {
            std::iter::successors(Some(index), |i: &usize| (*i != 0).then(|| list[*i].parent))
        };
        let bones: FxHashSet<_> = list.iter().flat_map(Found::bones).collect();
        let members = members(list);
        let Some((first, last)) = members.first().zip(members.last()) else {
            return 0;
        };
        // A node's descendants follow it in the list, so an ancestor of the first and the last member
        // holds every member.
        let common = lineage(*last).skip_while(|index| index > first);
        let holders: Vec<_> = common
            .filter(|index| list[*index].handle != self.body)
            .collect();
        let mut usable = holders
            .iter()
            .filter(|i| !bones.contains(&list[**i].handle));
        let highest = usable
            .clone()
            .next_back()
            .filter(|i| holders.last() == Some(i));
        let file_root = usable.find(|index| rest::is_file_root(list[**index].node));
        file_root.or(highest).copied().unwrap_or(0)
    }
}

/// The indices of the skins and their bones, or with no skin of all meshes and pivots. Hidden nodes
/// are left out if any node of their kind is shown.
fn members(list: &[Found]) -> Vec<usize> {
    let counted = list.iter().filter(|found| found.counts);
    let counted: FxHashSet<_> = counted.map(|found| found.handle).collect();
    let is_skin = |found: &Found| found.bones().any(|bone| counted.contains(&bone));
    let has_skin = list.iter().any(is_skin);
    let is_flesh = |found: &Found| {
        if has_skin {
            is_skin(found)
        } else {
            found.counts && found.node.cast::<Mesh>().is_some()
        }
    };
    let any_shown = list.iter().any(|found| found.is_shown && is_flesh(found));
    let is_seen = |found: &Found| found.is_shown || !any_shown;
    let skins = list.iter().filter(|found| is_skin(found) && is_seen(found));
    let in_skins: FxHashSet<_> = skins
        .flat_map(|skin| skin.bones().chain([skin.handle]))
        .collect();
    let is_member = |found: &Found| {
        if has_skin {
            in_skins.contains(&found.handle)
        } else {
            found.counts && found.may_shape() && is_seen(found)
        }
    };
    (1..list.len()).filter(|i| is_member(&list[*i])).collect()
}
