//! The shape of the ground under a sole: one plane, or two.
//!
//! ```text
//!                       ___high___
//!   __________         |edge              low \  / high        /\
//!      flat      __low_|                       \/         low /  \ high
//!                        step                 hollow           crest
//! ```

use super::BULGE;
use crate::{geometry::saved_fields, sim::Id};
use parry3d::glamx::Vec3A;

/// A plane of the ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facet {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// The plane's gradient less the up axis. The dot product of this with an offset is how far the
    /// offset takes a point under the plane.
    pub(super) depth: Vec3A,
    pub collider: Id,
    pub body: Id,
}

saved_fields!(Facet: point, normal, depth; collider, body);

impl Facet {
    pub fn new(point: Vec3A, normal: Vec3A, up: Vec3A) -> Self {
        Self {
            point,
            normal,
            depth: -normal / normal.dot(up),
            ..Default::default()
        }
    }

    /// The same plane, as part of this collider and body.
    pub fn of(self, collider: Id, body: Id) -> Self {
        Self {
            collider,
            body,
            ..self
        }
    }

    /// The parallel plane through `point`.
    pub fn through(self, point: Vec3A) -> Self {
        Self { point, ..self }
    }

    /// The same plane, given by its point that is straight under or over `point`.
    pub fn under(self, point: Vec3A, up: Vec3A) -> Self {
        Self {
            point: point - up * self.clearance(point),
            ..self
        }
    }

    /// How far `point` is straight over the plane.
    #[inline]
    pub fn clearance(&self, point: Vec3A) -> f32 {
        (self.point - point).dot(self.depth)
    }
}

/// The riser of a step, or the side of a ledge.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub(super) point: Vec3A,
    /// A horizontal unit vector towards the low side.
    pub outward: Vec3A,
}

impl Edge {
    /// How far `point` is in from the edge, over the high side.
    #[inline]
    pub fn overlap(&self, point: Vec3A) -> f32 {
        (self.point - point).dot(self.outward)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Patch {
    Flat(Facet),
    /// A step with no `low` side is a ledge.
    Step {
        high: Facet,
        low: Option<Facet>,
        edge: Edge,
    },
    Hollow([Facet; 2]),
    Crest([Facet; 2]),
}

/// Where a sole that is let down meets the ground.
#[derive(Clone, Copy)]
pub struct Rest {
    /// Metres that the sole goes down by.
    pub clearance: f32,
    pub facet: Facet,
}

impl Rest {
    fn nearer(self, other: Self) -> Self {
        if other.clearance < self.clearance {
            other
        } else {
            self
        }
    }
}

/// The least and the most of some values.
#[derive(Clone, Copy)]
pub struct Extent {
    pub least: f32,
    pub most: f32,
}

/// The range of `measure` over the points.
#[inline]
pub fn extent(points: &[Vec3A], measure: impl Fn(Vec3A) -> f32) -> Extent {
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    for point in points {
        let value = measure(*point);
        // These compile to one instruction each, which `min` and `max` do not.
        least = if value < least { value } else { least };
        most = if value > most { value } else { most };
    }
    Extent { least, most }
}

impl Patch {
    /// The nearest place to `point` that is over `facet`, which is one of the patch's own.
    pub fn onto(&self, facet: &Facet, point: Vec3A, unit: f32) -> Vec3A {
        match self {
            Self::Step { high, edge, .. } if high.point == facet.point => {
                point + edge.outward * (edge.overlap(point) - BULGE * unit).min(0.0)
            }
            _ => point,
        }
    }

    /// Lets a sole down onto the patch. `None` for a sole that is wholly beyond a ledge.
    pub fn rest(&self, sole: &[Vec3A]) -> Option<Rest> {
        let on_plane = |facet: &Facet| Rest {
            clearance: extent(sole, |point| facet.clearance(point)).least,
            facet: *facet,
        };
        match self {
            Self::Flat(facet) => Some(on_plane(facet)),
            Self::Hollow([a, b]) => Some(on_plane(a).nearer(on_plane(b))),
            Self::Crest([a, b]) => {
                let on_a = rest_on_part(sole, a, |point| a.clearance(point) - b.clearance(point));
                let on_b = rest_on_part(sole, b, |point| b.clearance(point) - a.clearance(point));
                on_a.into_iter().chain(on_b).reduce(Rest::nearer)
            }
            Self::Step { high, low, edge } => {
                let on_high = rest_on_part(sole, high, |point| edge.overlap(point));
                let on_low = low.as_ref().map(on_plane);
                on_high.into_iter().chain(on_low).reduce(Rest::nearer)
            }
        }
    }
}

/// Lets a sole down onto the part of `facet` where `overlap` is positive. The sole has no point
/// where it crosses that part's border, so a point is put on each line from the lowest point outside.
fn rest_on_part(sole: &[Vec3A], facet: &Facet, overlap: impl Fn(Vec3A) -> f32) -> Option<Rest> {
    let measured = || {
        sole.iter()
            .map(|point| (overlap(*point), facet.clearance(*point)))
    };
    let lowest_outside = measured()
        .filter(|(overlap, _)| *overlap <= 0.0)
        .min_by(|(_, a), (_, b)| a.total_cmp(b));
    let inside = measured().filter(|(overlap, _)| *overlap > 0.0);
    let clearances = inside.map(|(overlap, clearance)| match lowest_outside {
        Some((outer_overlap, outer_clearance)) => {
            let change = (outer_clearance - clearance) * overlap / (overlap - outer_overlap);
            (clearance + change).min(clearance)
        }
        None => clearance,
    });
    Some(Rest {
        clearance: clearances.reduce(f32::min)?,
        facet: *facet,
    })
}
