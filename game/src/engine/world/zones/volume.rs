//! The inside of a sensor collider.

use crate::{
    engine::colliders,
    geometry::{Capsule, Piece, Vec3},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};
use parry3d::bounding_volume::Aabb;

/// The node itself, or those under it, that are sensors.
pub fn sensors(
    graph: &Graph,
    node: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    colliders::colliders_at(graph, node).filter(|(_, collider)| is_sensor(graph, collider))
}

pub(super) fn is_sensor(graph: &Graph, collider: &Collider) -> bool {
    collider.is_sensor() && graph[collider.parent()].is_rigid_body()
}

/// The insides of those that are switched on.
pub fn volumes(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = Volume> + '_ {
    let enabled = sensors(graph, node).filter(|(_, sensor)| sensor.is_enabled());
    enabled.filter_map(|(sensor, _)| Volume::of(graph, sensor))
}

/// In world space.
pub struct Volume {
    pub pose: Isometry3<f32>,
    pub piece: Piece,
    /// Cubic metres.
    pub size: f32,
}

impl Volume {
    /// `None` unless the collider's shape has an inside.
    pub fn of(graph: &Graph, collider: Handle<Node>) -> Option<Self> {
        let node = graph.try_get_of_type::<Collider>(collider).ok()?;
        let piece = Piece::of(node.shape())?;
        let pose = colliders::collider_pose(graph, node);
        let size = piece.volume();
        (size > 0.0).then_some(Self { pose, piece, size })
    }

    pub(super) fn bounds(&self) -> Option<Aabb> {
        let bounds = self.piece.bounds_at(&self.pose.into());
        bounds.filter(|bounds| bounds.extents().length().is_finite())
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.pose.inverse_transform_point(&point.into()).coords
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.piece.contains(self.local(point))
    }

    /// How far above `point` the volume begins, if that is within `reach`. Zero from inside it.
    pub(super) fn bottom_above(&self, point: Vec3, up: Vec3, reach: f32) -> Option<f32> {
        let (point, up) = (self.local(point), self.pose.inverse_transform_vector(&up));
        self.piece.ray(point, up, reach).map(|(rise, _)| rise)
    }

    /// How far the volume's top is above `point`, if the volume is anywhere within `reach` above it.
    pub(super) fn top_above(&self, point: Vec3, up: Vec3, reach: f32) -> Option<f32> {
        let (point, up) = (self.local(point), self.pose.inverse_transform_vector(&up));
        self.piece.ray(point, up, reach)?;
        let over = reach + 2.0 * self.piece.half_extents().dot(&up.abs()).max(reach);
        let (down, _) = self.piece.ray(point + up * over, -up, over)?;
        Some(over - down)
    }

    /// The least shift that brings the line from `point` to `point + line` to the volume's surface.
    pub(super) fn way_to(&self, point: Vec3, line: Vec3) -> Vec3 {
        let line = Capsule::new(self.pose.inverse_transform_vector(&line), 0.0);
        let (gap, touch) = self.piece.nearest(line, self.local(point));
        self.pose * touch.normal * -gap.max(0.0)
    }
}
