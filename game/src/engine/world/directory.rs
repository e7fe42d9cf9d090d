//! The nodes that scripts look for across a whole scene, so that none has to search the graph.

use crate::{
    engine::{nodes, quirks::navmesh_vertices},
    geometry::Vec3,
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{
        base::SceneNodeId, camera::Camera, graph::Graph, navmesh::NavigationalMesh, node::Node,
    },
};

/// Metres. A navmesh that moves this far between two ticks has been shifted with its level.
const LEAST_SHIFT: f32 = 1.0;

/// Each list is in the order of the graph's pool.
#[derive(Default)]
pub struct Directory {
    cameras: Vec<Handle<Node>>,
    /// The nodes on which a `PlayerInput` has started.
    players: Vec<Handle<Node>>,
    navmeshes: Vec<Listed>,
    /// The sum of the shifts that navmeshes have made.
    navmesh_shift: Vec3,
}

/// Lets a loaded game follow a shift that was made just before the save, or is made just after the load.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct SavedNavmeshes {
    navmeshes: Vec<Listed>,
    shift: Vec3,
}

/// A navmesh, and where it was when it was last looked at.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
struct Listed {
    handle: Handle<Node>,
    id: SceneNodeId,
    place: Option<NavmeshPlace>,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
struct NavmeshPlace {
    node: Vec3,
    first_vertex: Vec3,
    last_vertex: Vec3,
}

impl NavmeshPlace {
    fn of(graph: &Graph, handle: Handle<Node>) -> Option<Self> {
        let node = graph.try_get_of_type::<NavigationalMesh>(handle).ok()?;
        let navmesh = node.navmesh_ref();
        Some(Self {
            node: nodes::world_position(graph, handle),
            first_vertex: *navmesh.vertices().first()?,
            last_vertex: *navmesh.vertices().last()?,
        })
    }
}

fn order(node: &Handle<Node>) -> (u32, u32) {
    (node.index(), node.generation())
}

fn insert(list: &mut Vec<Handle<Node>>, node: Handle<Node>) {
    if let Err(place) = list.binary_search_by_key(&order(&node), order) {
        list.insert(place, node);
    }
}

impl Directory {
    pub fn add(&mut self, handle: Handle<Node>, node: &Node) {
        if node.cast::<Camera>().is_some() {
            insert(&mut self.cameras, handle);
        } else if node.cast::<NavigationalMesh>().is_some() {
            self.navmesh_entry(handle, node);
        }
    }

    fn navmesh_entry(&mut self, handle: Handle<Node>, node: &Node) -> &mut Listed {
        let list = &mut self.navmeshes;
        let found = list.binary_search_by_key(&order(&handle), |other| order(&other.handle));
        let index = found.unwrap_or_else(|index| {
            let id = node.instance_id();
            let place = None;
            list.insert(index, Listed { handle, id, place });
            index
        });
        &mut list[index]
    }

    pub fn record(&self, saved: &mut SavedNavmeshes) {
        saved.navmeshes.clone_from(&self.navmeshes);
        saved.shift = self.navmesh_shift;
    }

    /// Call before the first tick. A navmesh that has another handle now starts afresh.
    pub fn resume(&mut self, graph: &Graph, saved: &SavedNavmeshes) {
        for listed in &saved.navmeshes {
            let node = graph.try_get_node(listed.handle).ok();
            if let Some(node) = node.filter(|node| node.instance_id() == listed.id) {
                self.navmesh_entry(listed.handle, node).place = listed.place;
                self.navmesh_shift = saved.shift;
            }
        }
    }

    pub fn add_player(&mut self, node: Handle<Node>) {
        insert(&mut self.players, node);
    }

    /// A node in these lists may have been removed in this tick.
    pub fn cameras(&self) -> &[Handle<Node>] {
        &self.cameras
    }

    pub fn players(&self) -> &[Handle<Node>] {
        &self.players
    }

    pub fn navmeshes(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.navmeshes.iter().map(|listed| listed.handle)
    }

    /// The value changes by as much as the world's origin is shifted.
    pub fn navmesh_shift(&self) -> Vec3 {
        self.navmesh_shift
    }

    /// Call as a tick begins, and again if the level may have been shifted since.
    pub fn refresh(&mut self, graph: &mut Graph) {
        self.cameras.retain(|node| graph.is_valid_handle(*node));
        self.players.retain(|node| graph.is_valid_handle(*node));
        self.navmeshes
            .retain(|listed| graph.is_valid_handle(listed.handle));
        let mut shift = None;
        for Listed { handle, place, .. } in &mut self.navmeshes {
            if let Some(before) = *place {
                shift = follow_node(graph, *handle, before).or(shift);
            }
            *place = NavmeshPlace::of(graph, *handle);
        }
        self.navmesh_shift += shift.unwrap_or_default();
    }
}

/// Brings a navmesh's vertices along when its node has been shifted, unless game code has moved them.
/// Returns how far the vertices have gone.
fn follow_node(graph: &mut Graph, handle: Handle<Node>, before: NavmeshPlace) -> Option<Vec3> {
    let now = NavmeshPlace::of(graph, handle)?;
    let is_shift = |shift: &Vec3| (LEAST_SHIFT..f32::MAX).contains(&shift.norm());
    let moved = now.first_vertex - before.first_vertex;
    if moved != Vec3::zeros() {
        let is_rigid = (now.last_vertex - before.last_vertex - moved).norm() < LEAST_SHIFT;
        return Some(moved).filter(|moved| is_rigid && is_shift(moved));
    }
    let shift = Some(now.node - before.node).filter(is_shift)?;
    navmesh_vertices::shift(graph[handle].cast_mut()?, shift);
    Some(shift)
}
