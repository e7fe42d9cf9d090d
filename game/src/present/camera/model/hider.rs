//! Hides a character's meshes from one camera, by render masks, so that other cameras still see them.
//!
//! That hides their shadows too, which a [`StandIn`](super::StandIn) then draws.

use crate::engine::{find, nodes};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{collider::BitMask, graph::Graph, mesh::Mesh, node::Node},
};

const ALL: u32 = u32::MAX;

/// It is saved, so that a game saved with the model hidden can show it again.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct ModelHider {
    /// While the model is hidden: the one bit that the meshes' masks have and the camera's lacks.
    bit: Option<u32>,
    /// Whether the camera's mask lacked that bit already.
    lacked_bit: bool,
    #[visit(skip)]
    meshes: Vec<Handle<Node>>,
}

fn mask(node: &mut Node) -> &mut u32 {
    // The change is silent, so that the mask goes on following a prefab.
    let mask: &mut BitMask = node.render_mask.get_value_mut_silent();
    &mut mask.0
}

/// The highest bit that every camera draws, unless `camera` draws nothing else. Failing that, the
/// highest that `camera` does not draw.
fn spare_bit(graph: &Graph, cameras: &[Handle<Node>], camera: Handle<Node>) -> u32 {
    let cameras = cameras
        .iter()
        .flat_map(|camera| graph.try_get_node(*camera));
    let common = cameras.fold(ALL, |common, camera| common & camera.render_mask.0);
    let highest = |bits: u32| bits.checked_ilog2().map(|index| 1 << index);
    let own = graph[camera].render_mask.0;
    let bit = highest(common).filter(|bit| *bit != own);
    bit.or(highest(!own)).or(highest(own)).unwrap_or(0)
}

impl ModelHider {
    pub fn is_hiding(&self) -> bool {
        self.bit.is_some()
    }

    /// The render mask of the hidden meshes.
    pub fn mask(&self) -> Option<BitMask> {
        self.bit.map(BitMask)
    }

    /// Chooses the bit to hide by. Cameras that hide one character must lack the same bit, or each
    /// would draw what the `other` hides.
    pub fn begin(
        &mut self,
        graph: &Graph,
        cameras: &[Handle<Node>],
        camera: Handle<Node>,
        other: Option<&Self>,
    ) {
        let shared = other.and_then(|other| other.bit);
        let bit = shared.unwrap_or_else(|| spare_bit(graph, cameras, camera));
        self.lacked_bit = graph[camera].render_mask.0 & bit == 0;
        self.bit = Some(bit);
    }

    /// Call on each tick, since the character may pick things up and drop them. Meshes under a
    /// camera, and those with a mask of their own, stay as they are.
    pub fn hide(&mut self, graph: &mut Graph, camera: Handle<Node>, body: Handle<Node>) {
        let Some(bit) = self.bit else {
            return;
        };
        *mask(&mut graph[camera]) &= !bit;
        self.meshes.retain(|mesh| {
            let is_worn = nodes::is_within(graph, *mesh, body);
            if !is_worn {
                unmask(graph, *mesh, bit);
            }
            is_worn
        });
        self.mask_meshes(graph, camera, body, bit);
    }

    /// Masks the meshes at and under `node`, and notes them.
    fn mask_meshes(
        &mut self,
        graph: &mut Graph,
        camera: Handle<Node>,
        node: Handle<Node>,
        bit: u32,
    ) {
        if node == camera || find::is_camera(&graph[node]) {
            return;
        }
        let now = graph[node].render_mask.0;
        // A copy of a hidden character, or a saved character, has the bit already.
        let is_ours = now == ALL || now == bit && bit != 0 && !self.meshes.contains(&node);
        if is_ours && graph[node].cast::<Mesh>().is_some() {
            *mask(&mut graph[node]) = bit;
            self.meshes.push(node);
        }
        for index in 0..graph[node].children().len() {
            self.mask_meshes(graph, camera, graph[node].children()[index], bit);
        }
    }

    /// Call as a script starts: a copy has come with the meshes of its original.
    pub fn restart(&mut self) {
        self.meshes.clear();
    }

    /// Shows the character to this camera only, and leaves the meshes to another camera that hides them.
    pub fn leave(&mut self, graph: &mut Graph, camera: Handle<Node>) {
        self.meshes.clear();
        self.show(graph, camera, Handle::NONE);
    }

    pub fn show(&mut self, graph: &mut Graph, camera: Handle<Node>, body: Handle<Node>) {
        let Some(bit) = self.bit.take() else {
            return;
        };
        if graph.is_valid_handle(body) {
            self.mask_meshes(graph, camera, body, bit);
        }
        self.meshes
            .drain(..)
            .for_each(|mesh| unmask(graph, mesh, bit));
        let camera = graph.try_get_node_mut(camera).ok();
        if let Some(camera) = camera.filter(|_| !self.lacked_bit) {
            *mask(camera) |= bit;
        }
    }
}

/// Leaves a mesh alone if game code has given it another mask since.
fn unmask(graph: &mut Graph, mesh: Handle<Node>, bit: u32) {
    let Ok(mask) = graph.try_get_node_mut(mesh).map(mask) else {
        return;
    };
    if *mask == bit {
        *mask = ALL;
    }
}
