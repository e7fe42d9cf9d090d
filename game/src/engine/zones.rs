//! The places in a scene that have a gravity of their own.

use crate::geometry::{direction, Piece, Vec3};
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

pub struct Zone {
    pub collider: Handle<Node>,
    pub pose: Isometry3<f32>,
    pub piece: Piece,
    pub field: Field,
}

impl Zone {
    /// `None` unless the collider's shape has an inside. Its `field` is made from its pose.
    pub fn of(
        graph: &Graph,
        collider: Handle<Node>,
        field: impl FnOnce(&Isometry3<f32>, &Piece) -> Field,
    ) -> Option<Self> {
        let node = graph.try_get_of_type::<Collider>(collider).ok()?;
        let piece = Piece::of(node.shape()).filter(|piece| piece.volume() > 0.0)?;
        let (position, mut pose) = super::colliders::placement(graph, node);
        pose.translation.vector += position;
        Some(Self {
            collider,
            pose,
            field: field(&pose, &piece),
            piece,
        })
    }
}

/// Each with the tick in which its script last told of it.
#[derive(Default)]
pub struct Zones(Vec<(Zone, u64)>);

impl Zones {
    pub fn publish(&mut self, zone: Zone, tick: u64) {
        match self
            .0
            .iter_mut()
            .find(|(known, _)| known.collider == zone.collider)
        {
            Some(known) => *known = (zone, tick),
            None => self.0.push((zone, tick)),
        }
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.0.retain(|(_, published)| *published >= tick);
    }

    /// The smallest zone that holds `point`, so that a room on a planet has its way.
    pub fn at(&self, point: Vec3) -> Option<&Zone> {
        let holds = |zone: &&Zone| {
            zone.piece
                .contains(zone.pose.inverse_transform_point(&point.into()).coords)
        };
        let zones = self.0.iter().map(|(zone, _)| zone).filter(holds);
        zones.min_by(|a, b| a.piece.volume().total_cmp(&b.piece.volume()))
    }
}
