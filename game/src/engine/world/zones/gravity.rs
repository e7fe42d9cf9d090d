//! Which way things fall in a zone.

use super::{Contents, Volume, Zones};
use crate::geometry::{direction, Piece, Round, Vec3};
use fyrox::{core::pool::Handle, scene::node::Node};
use parry3d::bounding_volume::Aabb;

/// A `GravityZone`'s settings, each in its range.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pull {
    /// Whether a ball pulls to its centre.
    pub is_ball_central: bool,
    /// Whether any other shape pulls to its centre.
    pub is_other_central: bool,
    /// The unit vector that things otherwise fall along, in the sensor's axes.
    pub down: Vec3,
    /// Metres per second squared.
    pub strength: f32,
}

impl Contents for Pull {
    const ACTS_ON_BODIES: bool = true;
}

impl Pull {
    pub fn field_in(&self, volume: &Volume) -> Field {
        let is_central = match volume.piece {
            Piece::Round(Round::Ball(_)) => self.is_ball_central,
            _ => self.is_other_central,
        };
        if is_central {
            Field::Towards {
                centre: volume.pose.translation.vector,
                strength: self.strength,
            }
        } else {
            Field::Uniform(volume.pose * self.down * self.strength)
        }
    }
}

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

/// The zone that rules at a point.
pub struct LocalGravity {
    pub sensor: Handle<Node>,
    pub field: Field,
}

impl Zones<Pull> {
    /// The smallest zone that holds `point`, so that a room on a planet overrides the planet.
    pub fn at(&self, point: Vec3) -> Option<LocalGravity> {
        if self.zones.is_empty() {
            return None;
        }
        let region = Aabb::new(point.into(), point.into());
        let around = self
            .near(&region)
            .filter(|zone| zone.volume.contains(point));
        let zone = around.reduce(|a, b| if b.beats(&a) { b } else { a })?;
        let field = zone.contents.lock().field_in(zone.volume);
        Some(LocalGravity {
            sensor: zone.sensor,
            field,
        })
    }
}
