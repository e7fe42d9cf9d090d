//! The places in a scene that have a gravity of their own, or water.

use crate::{
    geometry::{direction, Piece, Vec3},
    sim::Immersion,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// Gravity in m/s², in world space.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    Uniform(Vec3),
    Towards { centre: Vec3, strength: f32 },
}

impl Field {
    pub fn at(&self, point: Vec3) -> Vec3 {
        match *self {
            Self::Uniform(gravity) => gravity,
            Self::Towards { centre, strength } => {
                direction(centre - point).unwrap_or_default() * strength
            }
        }
    }
}

/// The node itself, or those under it, that are sensors.
pub fn sensors(
    graph: &Graph,
    node: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    super::colliders_at(graph, node)
        .filter(|(_, collider)| collider.is_sensor() && graph[collider.parent()].is_rigid_body())
}

/// The insides of those that are switched on.
pub fn volumes(
    graph: &Graph,
    node: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, Volume)> + '_ {
    let enabled = sensors(graph, node).filter(|(_, sensor)| sensor.is_enabled());
    enabled.filter_map(|(sensor, _)| Some((sensor, Volume::of(graph, sensor)?)))
}

/// The inside of a sensor, in world space.
pub struct Volume {
    pub pose: Isometry3<f32>,
    pub piece: Piece,
}

impl Volume {
    /// `None` unless the collider's shape has an inside.
    pub fn of(graph: &Graph, collider: Handle<Node>) -> Option<Self> {
        let node = graph.try_get_of_type::<Collider>(collider).ok()?;
        let piece = Piece::of(node.shape()).filter(|piece| piece.volume() > 0.0)?;
        let (position, mut pose) = super::colliders::placement(graph, node);
        pose.translation.vector += position;
        Some(Self { pose, piece })
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.pose.inverse_transform_point(&point.into()).coords
    }

    /// How far its top is above `point`, if it is anywhere between that and `reach` above it.
    fn depth_at(&self, point: Vec3, up: Vec3, reach: f32) -> Option<f32> {
        let (point, up) = (self.local(point), self.pose.inverse_transform_vector(&up));
        self.piece.ray(point, up, reach)?;
        let over = reach + 2.0 * self.piece.half_extents().dot(&up.abs()).max(reach);
        let (down, _) = self.piece.ray(point + up * over, -up, over)?;
        Some(over - down)
    }
}

pub struct Zone {
    pub collider: Handle<Node>,
    pub volume: Volume,
    pub field: Field,
}

pub struct Pool {
    pub volume: Volume,
    /// In m/s.
    pub velocity: Vec3,
}

/// By their sensors, each with the tick in which its script last told of it.
pub struct Zones<T>(Vec<(Handle<Node>, T, u64)>);

impl<T> Default for Zones<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Zones<T> {
    pub fn publish(&mut self, sensor: Handle<Node>, zone: T, tick: u64) {
        match self.0.iter_mut().find(|(known, ..)| *known == sensor) {
            Some(known) => *known = (sensor, zone, tick),
            None => self.0.push((sensor, zone, tick)),
        }
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.0.retain(|(.., published)| *published >= tick);
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, zone, _)| zone)
    }
}

impl Zones<Zone> {
    /// The smallest zone that holds `point`, so that a room on a planet has its way.
    pub fn at(&self, point: Vec3) -> Option<&Zone> {
        let zones = self
            .iter()
            .filter(|zone| zone.volume.piece.contains(zone.volume.local(point)));
        zones.min_by(|a, b| a.volume.piece.volume().total_cmp(&b.volume.piece.volume()))
    }
}

impl Zones<Pool> {
    /// The highest water line counts, and the current of the smallest pool, so that a river may run
    /// through a lake.
    #[inline]
    pub fn at(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        let found = self
            .iter()
            .filter_map(|pool| Some((pool.volume.depth_at(point, up, reach)?, pool)));
        let size = |pool: &Pool| pool.volume.piece.volume();
        let (depth, pool) =
            found.reduce(|a, b| (a.0.max(b.0), if size(b.1) < size(a.1) { b.1 } else { a.1 }))?;
        let velocity = pool.velocity;
        Some(Immersion { depth, velocity })
    }
}
