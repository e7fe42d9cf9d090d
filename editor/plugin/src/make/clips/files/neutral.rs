//! Finds how the skeleton of a file with no mesh stands at rest.
//!
//! A skin remembers the pose that it was bound in. Without one, a file's nodes may be left at any frame
//! of its clip, with a foot in the air or the back bent, and retargeting would take that for standing.

use super::binding::Binding;
use crate::scene::nodes::{self, all, Vec3};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    generic_animation::value::ValueBinding::{Position, Rotation},
    graph::SceneGraph,
    scene::{
        animation::{Animation, BoundValueCollectionExt},
        graph::Graph,
        mesh::Mesh,
        node::Node,
    },
};
use surefoot::editor::{complete, HumanoidRig};

/// Frames of the clip that are tried as the rest pose.
const FRAMES: usize = 6;
/// A pose whose [`HumanoidRig::slouch`] is under this stands straight, and no other is tried.
const STRAIGHT: f32 = 0.05;

/// Moves the skeleton so that its lowest joint is on the floor, and its hips over the origin.
fn stand_on_floor(graph: &mut Graph, hips: Handle<Node>) {
    let joints = graph.traverse_handle_iter(hips);
    let low = joints.map(|joint| nodes::world_position(graph, joint).y);
    let (low, at) = (
        low.fold(f32::MAX, f32::min),
        nodes::world_position(graph, hips),
    );
    let to_parent = nodes::world_matrix(graph, graph[hips].parent()).try_inverse();
    let shift = to_parent
        .unwrap_or_default()
        .transform_vector(&-Vec3::new(at.x, low, at.z));
    graph[hips].local_transform_mut().offset(shift);
}

/// The highest node at which the skeleton parts three ways, into the legs and the spine.
fn hips(graph: &Graph) -> Option<Handle<Node>> {
    let size = |node: Handle<Node>| graph.traverse_iter(node).count();
    let line = std::iter::successors(Some(graph.get_root()), |node| {
        nodes::largest_child(graph, *node)
    });
    line.skip(1).find(|node| {
        let limbs = graph[*node]
            .children()
            .iter()
            .filter(|child| size(**child) >= 3);
        limbs.count() >= 3
    })
}

/// Blender adds a leaf bone to each chain, again whenever a file goes through it. One marks where a toe
/// ends. Those after it would make the foot too long, so this is a copy without them, if there are any.
fn without_further_leaves(file: &Graph) -> Option<Graph> {
    let is_end = |node: &Node| node.name().to_lowercase().ends_with("_end");
    let further = file
        .pair_iter()
        .filter(|(_, node)| is_end(node) && file.try_get_node(node.parent()).is_ok_and(is_end));
    let further: Vec<_> = further.map(|(handle, _)| handle).collect();
    (!further.is_empty()).then(|| {
        let mut graph = file.clone();
        for leaf in further {
            graph.isolate_node(leaf);
        }
        graph
    })
}

/// A file's humanoid, in the straightest pose that can be found for it.
pub struct Source {
    pub rig: HumanoidRig,
    /// Whether that is another than the file's own.
    is_posed: bool,
}

impl Source {
    /// `None` if it is no humanoid's. `binding` is to a model, whose pose is tried too.
    pub fn of(file: &Graph, clip: &Animation, binding: &Binding) -> Option<Self> {
        let pruned = without_further_leaves(file);
        let (file, root) = (pruned.as_ref().unwrap_or(file), file.get_root());
        let filed = HumanoidRig::of(file, root).ok();
        let has_skin = all::<Mesh>(file, root).next().is_some() && filed.is_some();
        let is_straight = |rig: &HumanoidRig| rig.slouch() < STRAIGHT;
        let mut best = filed.map(|rig| Self {
            rig,
            is_posed: false,
        });
        let (Some(hips), false) = (hips(file), has_skin) else {
            return best;
        };
        let mut clip = clip.clone();
        for attempt in 0..2 + FRAMES {
            if best.as_ref().is_some_and(|best| is_straight(&best.rig)) {
                break;
            }
            let mut graph = file.clone();
            match attempt {
                // FBX keeps a joint's own axes apart from its rotation, which is then none at rest.
                0 => {
                    for joint in Vec::from_iter(graph.traverse_handle_iter(hips)) {
                        graph[joint]
                            .local_transform_mut()
                            .set_rotation(UnitQuaternion::identity());
                    }
                }
                1 => binding.lend_pose(&mut graph),
                _ => {
                    let share = (attempt - 2) as f32 / (FRAMES - 1) as f32;
                    let time = clip.time_slice().start + clip.length() * share;
                    clip.set_loop(false).set_time_position(time).tick(0.0);
                    for (node, pose) in clip.pose().poses() {
                        if let Ok(node) = graph.try_get_node_mut(*node) {
                            pose.values.apply(node);
                        }
                    }
                }
            }
            stand_on_floor(&mut graph, hips);
            let rig = HumanoidRig::of(&graph, root).ok();
            let least = best.as_ref().map_or(f32::MAX, |best| best.rig.slouch());
            if let Some(rig) = rig.filter(|rig| rig.slouch() < least) {
                best = Some(Self {
                    rig,
                    is_posed: true,
                });
            }
        }
        best
    }

    /// One of the file's clips, for the `model`.
    pub fn retarget(&self, file: &Graph, clip: &Animation, model: &HumanoidRig) -> Animation {
        let mut clip = clip.clone();
        if self.is_posed {
            // What the clip leaves alone is as the file has it, and not as the rest pose does.
            let nodes = file.traverse_handle_iter(file.get_root());
            let all = nodes.flat_map(|node| [(node, Position), (node, Rotation)]);
            complete(file, &mut clip, &all.collect::<Vec<_>>());
        }
        model.adopt(&self.rig, &clip, 1.0, 1.0)
    }
}
