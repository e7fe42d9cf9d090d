//! One collider of a zone's script, and whether it has changed since it was read.

use super::{volume, Volume};
use crate::{
    engine::{self, nodes},
    geometry::Vec3,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4},
        pool::Handle,
    },
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};
use parry3d::bounding_volume::Aabb;
use std::cell::Cell;

pub struct Sensor {
    pub collider: Handle<Node>,
    /// `None` unless the collider is a sensor that is switched on and has an inside.
    pub volume: Option<Volume>,
    /// What `volume` was read from.
    body: Handle<Node>,
    is_on: bool,
    shape: ColliderShape,
    body_matrix: Matrix4<f32>,
    local_pose: Isometry3<f32>,
    /// The collider's global transform. It shows a move by physics or a clip one tick late, but
    /// reading it takes no walk up the graph.
    global_transform: Matrix4<f32>,
    /// True if the sensor has just moved or been found by a search, so that a tick's delay would
    /// show.
    is_in_use: Cell<bool>,
}

fn is_on(collider: &Collider) -> bool {
    collider.is_sensor() && collider.is_enabled() && collider.is_globally_enabled()
}

impl Sensor {
    pub fn read(graph: &Graph, collider: &Collider) -> Self {
        let has_inside = is_on(collider) && volume::is_sensor(graph, collider);
        let volume = has_inside.then(|| Volume::of(graph, collider.handle()));
        Self {
            collider: collider.handle(),
            volume: volume.flatten().filter(|volume| volume.bounds().is_some()),
            body: collider.parent(),
            is_on: is_on(collider),
            shape: collider.shape_value(),
            body_matrix: nodes::world_matrix(graph, collider.parent()),
            local_pose: nodes::local_pose(collider),
            global_transform: collider.global_transform(),
            is_in_use: true.into(),
        }
    }

    pub fn bounds(&self) -> Option<Aabb> {
        self.volume.as_ref().and_then(Volume::bounds)
    }

    pub fn mark_in_use(&self) {
        self.is_in_use.set(true);
    }

    /// Only a sensor that is in use, or that the engine has moved, costs a look at the nodes above.
    pub fn is_outdated(&mut self, graph: &Graph, collider: &Collider) -> bool {
        if self.is_on != is_on(collider) {
            return true;
        }
        if !self.is_on {
            return false;
        }
        if self.body != collider.parent() || self.shape != *collider.shape() {
            return true;
        }
        // As plain arrays, which is several times quicker in a debug build.
        let global_transform = collider.global_transform();
        if !self.is_in_use.take() && self.global_transform.data.0 == global_transform.data.0 {
            return false;
        }
        self.global_transform = global_transform;
        self.body_matrix.data.0 != nodes::world_matrix(graph, self.body).data.0
            || self.local_pose != nodes::local_pose(collider)
    }

    /// How far the sensor's body has gone since the sensor was read.
    pub fn displacement(&self, graph: &Graph) -> Vec3 {
        let body = engine::body_of(graph, self.collider);
        nodes::world_position(graph, body) - self.body_matrix.column(3).xyz()
    }
}
