//! The places in a scene that have a gravity of their own, or water.
//!
//! A script joins once, as it starts. Its sensors are then read as each tick begins, so the order of
//! the nodes makes no difference, and a tree of their bounds finds those near a point.

mod gravity;
mod props;
mod sensor;
#[cfg(test)]
mod tests;
mod volume;
mod water;

pub use gravity::Pull;
pub use props::Props;
pub use volume::{sensors, volumes, Volume};
pub use water::Pool;

use super::colliders::colliders_at;
use crate::engine::nodes;
use fyrox::{
    core::{
        algebra::Isometry3,
        parking_lot::{Mutex, MutexGuard},
        pool::Handle,
    },
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhWorkspace},
};
use sensor::Sensor;
use std::sync::{Arc, Weak};

/// Metres. A sensor that has moved further within a tick may have been shifted with the whole level.
const LEAST_SHIFT: f32 = 0.5;

/// What fills a zone.
pub trait Contents {
    /// Whether the contents act on any body that physics finds in the zone.
    const ACTS_ON_BODIES: bool = false;

    /// Tells the contents that their script's node is at `pose`, `dt` seconds after the last call.
    /// `dt` is `None` after a pause. Returns whether the next tick's call is needed even if the node
    /// stays there.
    fn follow(&mut self, _pose: Isometry3<f32>, _dt: Option<f32>) -> bool {
        false
    }
}

/// A script's contents, which the scene reads for as long as the script holds the filling.
#[derive(Debug, Default)]
pub struct Filling<T>(Arc<Mutex<T>>);

/// A copy of a script is another zone.
impl<T: Clone> Clone for Filling<T> {
    fn clone(&self) -> Self {
        Self(Arc::new(Mutex::new(self.lock().clone())))
    }
}

impl<T> Filling<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock()
    }
}

/// One script.
struct Member<T> {
    node: Handle<Node>,
    contents: Weak<Mutex<T>>,
    /// The node's children when its colliders were listed.
    children: Vec<Handle<Node>>,
    /// Whether the contents are to be told the node's pose as the next tick begins.
    is_moving: bool,
}

impl<T> Member<T> {
    fn has_changed(&self, graph: &Graph) -> bool {
        let node = graph.try_get_node(self.node);
        self.contents.strong_count() == 0 || !node.is_ok_and(|it| it.children() == self.children)
    }
}

/// One of a script's colliders.
struct Zone {
    /// An index into the members.
    member: usize,
    sensor: Sensor,
}

#[derive(Default)]
pub struct Zones<T> {
    members: Vec<Member<T>>,
    /// A leaf of the tree is an index into this list.
    zones: Vec<Zone>,
    tree: Bvh,
    workspace: BvhWorkspace,
    has_newcomers: bool,
    /// The scripts' nodes whose sensors held a collider in the last step, if they act on bodies.
    entered: FxHashSet<Handle<Node>>,
    /// Grows whenever a sensor comes, goes or moves.
    revision: u64,
}

impl<T: Contents> Zones<T> {
    pub fn join(&mut self, node: Handle<Node>, filling: &Filling<T>) {
        self.has_newcomers = true;
        self.members.push(Member {
            node,
            contents: Arc::downgrade(&filling.0),
            children: Vec::new(),
            is_moving: true,
        });
    }

    /// False if the sensors of the script on `node` are known to have held nothing in the last step.
    pub fn may_hold_bodies(&self, node: Handle<Node>) -> bool {
        self.has_newcomers || self.entered.contains(&node)
    }

    /// `dt` is the seconds that physics has run for since the last call. It is `None` in a pause.
    pub(in crate::engine) fn begin_tick(&mut self, graph: &Graph, dt: Option<f32>) {
        self.read_sensors(graph, self.has_shifted(graph));
        for member in self.members.iter_mut().filter(|member| member.is_moving) {
            if let Some(contents) = member.contents.upgrade() {
                let pose = nodes::world_pose(graph, member.node);
                member.is_moving = contents.lock().follow(pose, dt);
            }
        }
    }

    /// Takes in the scripts that have started since the tick began, and a shift of the origin that
    /// a script has made since.
    pub fn catch_up(&mut self, graph: &Graph) {
        let has_shifted = self.has_shifted(graph);
        if self.has_newcomers || has_shifted {
            self.read_sensors(graph, has_shifted);
        }
    }

    /// A shift of the origin moves every zone, so looking at one zone is enough.
    fn has_shifted(&self, graph: &Graph) -> bool {
        if self.zones.is_empty() {
            return false;
        }
        let any = self.tree.leaves(|_| true).next();
        let sensor = any.map(|index| &self.zones[index as usize].sensor);
        sensor.is_some_and(|sensor| sensor.displacement(graph).norm() > LEAST_SHIFT)
    }

    fn read_sensors(&mut self, graph: &Graph, has_shifted: bool) {
        let mut has_other_leaves = std::mem::take(&mut self.has_newcomers)
            || self.members.iter().any(|member| member.has_changed(graph));
        if has_other_leaves {
            self.list_colliders(graph);
        }
        let mut has_moved = false;
        self.entered.clear();
        for (index, Zone { member, sensor }) in self.zones.iter_mut().enumerate() {
            let node = graph.try_get_node(sensor.collider).ok();
            let Some(collider) = node.and_then(Node::cast::<Collider>) else {
                continue;
            };
            if has_shifted {
                sensor.mark_in_use();
            }
            if sensor.is_outdated(graph, collider) {
                let before = std::mem::replace(sensor, Sensor::read(graph, collider));
                has_other_leaves |= before.volume.is_some() != sensor.volume.is_some();
                if let Some(bounds) = sensor.bounds().filter(|_| !has_other_leaves) {
                    self.tree
                        .insert_or_update_partially(bounds, index as u32, 0.0);
                }
                self.members[*member].is_moving = true;
                has_moved = true;
            }
            if T::ACTS_ON_BODIES && collider.intersects(&graph.physics).next().is_some() {
                self.entered.insert(self.members[*member].node);
            }
        }
        if has_other_leaves {
            self.revision += 1;
            // `Bvh::from_iter` panics on one or two leaves that are not numbered from 0.
            self.tree = Bvh::new();
            for (index, zone) in self.zones.iter().enumerate() {
                if let Some(bounds) = zone.sensor.bounds() {
                    self.tree.insert(bounds, index as u32);
                }
            }
        } else if has_moved {
            self.revision += 1;
            self.tree.refit(&mut self.workspace);
        }
    }

    /// Drops the scripts that are gone. A collider that was listed before keeps what was read of it.
    fn list_colliders(&mut self, graph: &Graph) {
        let sensors = self.zones.drain(..).map(|zone| zone.sensor);
        let mut known: FxHashMap<_, _> = sensors.map(|it| (it.collider, it)).collect();
        self.members.retain(|member| {
            member.contents.strong_count() > 0 && graph.is_valid_handle(member.node)
        });
        for (index, member) in self.members.iter_mut().enumerate() {
            graph[member.node]
                .children()
                .clone_into(&mut member.children);
            for (handle, collider) in colliders_at(graph, member.node) {
                let sensor = known.remove(&handle).unwrap_or_else(|| {
                    member.is_moving = true;
                    Sensor::read(graph, collider)
                });
                self.zones.push(Zone {
                    member: index,
                    sensor,
                });
            }
        }
    }

    /// The zones whose bounds meet `region`, in no fixed order.
    fn near<'a>(&'a self, region: &Aabb) -> impl Iterator<Item = Found<'a, T>> + use<'a, T> {
        let region = *region;
        let leaves = self
            .tree
            .leaves(move |node| node.aabb().intersects(&region));
        leaves.filter_map(|index| {
            let Zone { member, sensor } = &self.zones[index as usize];
            sensor.mark_in_use();
            Some(Found {
                sensor: sensor.collider,
                volume: sensor.volume.as_ref()?,
                contents: self.members[*member].contents.upgrade()?,
            })
        })
    }
}

struct Found<'a, T> {
    sensor: Handle<Node>,
    volume: &'a Volume,
    contents: Arc<Mutex<T>>,
}

impl<T> Found<'_, T> {
    /// The smaller zone counts, and of two equal ones the earlier node.
    fn beats(&self, other: &Self) -> bool {
        (self.volume.size, self.sensor.index()) < (other.volume.size, other.sensor.index())
    }
}
