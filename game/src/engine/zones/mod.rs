//! The places in a scene that have a gravity of their own, or water.
//!
//! A script joins once, as it starts. Its sensors are then read as each tick begins, so the order of
//! the nodes makes no difference, and a tree of their bounds finds those near a point.

mod gravity;
mod props;
#[cfg(test)]
mod tests;
mod volume;
mod water;

pub use gravity::Pull;
pub use props::Props;
pub use volume::{sensors, volumes, Volume};
pub use water::Pool;

use super::{colliders, nodes};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4},
        parking_lot::{Mutex, MutexGuard},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
};
use std::sync::{Arc, Weak};

/// Metres. A sensor that has moved further within a tick may have been shifted with the whole level.
const LEAST_SHIFT: f32 = 0.5;

/// What fills a zone.
pub trait Contents {
    /// Its script's node is at `pose`, `dt` seconds after the last call, or after a pause. Returns
    /// whether it needs the next tick's call even if the node stays there.
    fn follow(&mut self, _pose: Isometry3<f32>, _dt: Option<f32>) -> bool {
        false
    }
}

/// A script's contents, which the scene reads for as long as the script holds this.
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
    /// Whether its contents are to hear of its pose as the next tick begins.
    is_moving: bool,
}

/// One of a script's sensors.
struct Zone<T> {
    sensor: Handle<Node>,
    contents: Weak<Mutex<T>>,
    /// What `volume` was read from.
    body_matrix: Matrix4<f32>,
    local_pose: Isometry3<f32>,
    shape: ColliderShape,
    volume: Option<Volume>,
}

impl<T> Zone<T> {
    fn read(graph: &Graph, sensor: &Collider, contents: &Weak<Mutex<T>>) -> Self {
        Self {
            sensor: sensor.handle(),
            contents: contents.clone(),
            body_matrix: nodes::world_matrix(graph, sensor.parent()),
            local_pose: colliders::local_pose(sensor),
            shape: sensor.shape_value(),
            volume: Volume::of(graph, sensor.handle()).filter(|volume| volume.bounds().is_some()),
        }
    }

    fn is_outdated(&self, graph: &Graph, sensor: &Collider) -> bool {
        // As plain arrays, which is several times quicker in a debug build.
        let (local, pose) = (sensor.local_transform(), &self.local_pose);
        self.body_matrix.data.0 != nodes::world_matrix(graph, sensor.parent()).data.0
            || pose.translation.vector.data.0 != local.position().data.0
            || pose.rotation.coords.data.0 != local.rotation().coords.data.0
            || self.shape != *sensor.shape()
    }

    fn bounds(&self) -> Option<Aabb> {
        self.volume.as_ref().and_then(Volume::bounds)
    }
}

#[derive(Default)]
pub struct Zones<T> {
    members: Vec<Member<T>>,
    /// In the order of the members. A leaf of the tree is an index into this.
    zones: Vec<Zone<T>>,
    tree: Bvh,
    workspace: BvhWorkspace,
    has_newcomers: bool,
    /// Grows whenever a sensor comes, goes or moves.
    revision: u64,
}

impl<T: Contents> Zones<T> {
    pub fn join(&mut self, node: Handle<Node>, filling: &Filling<T>) {
        self.has_newcomers = true;
        self.members.push(Member {
            node,
            contents: Arc::downgrade(&filling.0),
            is_moving: true,
        });
    }

    /// `dt` is the seconds that physics has run for since the last call, if it has.
    pub(super) fn begin_tick(&mut self, graph: &Graph, dt: Option<f32>) {
        self.read_sensors(graph);
        for member in self.members.iter_mut().filter(|member| member.is_moving) {
            if let Some(contents) = member.contents.upgrade() {
                let pose = nodes::world_pose(graph, member.node);
                member.is_moving = contents.lock().follow(pose, dt);
            }
        }
    }

    /// Takes in the scripts that have started since the tick began, and a shift of the origin that
    /// a script has made since. That moves every zone, so one is enough to look at.
    pub(super) fn catch_up(&mut self, graph: &Graph) {
        let has_shifted = |zone: &Zone<T>| {
            let body = super::body_of(graph, zone.sensor);
            (nodes::world_position(graph, body) - zone.body_matrix.column(3).xyz()).norm()
                > LEAST_SHIFT
        };
        if self.has_newcomers || self.zones.first().is_some_and(has_shifted) {
            self.read_sensors(graph);
        }
    }

    fn read_sensors(&mut self, graph: &Graph) {
        self.has_newcomers = false;
        self.members.retain(|member| {
            member.contents.strong_count() > 0 && graph.is_valid_handle(member.node)
        });
        let (mut count, mut has_moved, mut has_other_leaves) = (0, false, false);
        for member in &mut self.members {
            if !graph[member.node].is_globally_enabled() {
                continue;
            }
            for (handle, sensor) in sensors(graph, member.node).filter(|(_, s)| s.is_enabled()) {
                let is_it = |zone: &Zone<T>| {
                    zone.sensor == handle && zone.contents.ptr_eq(&member.contents)
                };
                if !self.zones.get(count).is_some_and(is_it) {
                    self.zones.truncate(count);
                    self.zones.push(Zone::read(graph, sensor, &member.contents));
                    (member.is_moving, has_other_leaves) = (true, true);
                } else if self.zones[count].is_outdated(graph, sensor) {
                    let zone = Zone::read(graph, sensor, &member.contents);
                    has_other_leaves |= zone.volume.is_some() != self.zones[count].volume.is_some();
                    if let Some(bounds) = zone.bounds().filter(|_| !has_other_leaves) {
                        self.tree
                            .insert_or_update_partially(bounds, count as u32, 0.0);
                    }
                    self.zones[count] = zone;
                    (member.is_moving, has_moved) = (true, true);
                }
                count += 1;
            }
        }
        if has_other_leaves || count < self.zones.len() {
            self.revision += 1;
            self.zones.truncate(count);
            let zones = self.zones.iter().enumerate();
            let leaves = zones.filter_map(|(index, zone)| Some((index, zone.bounds()?)));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else if has_moved {
            self.revision += 1;
            self.tree.refit(&mut self.workspace);
        }
    }

    /// Those whose bounds meet `region`, in no fixed order.
    fn near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = Found<'a, T>> {
        self.tree.intersect_aabb(region).filter_map(|index| {
            let zone = &self.zones[index as usize];
            Some(Found {
                sensor: zone.sensor,
                volume: zone.volume.as_ref()?,
                contents: zone.contents.upgrade()?,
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
