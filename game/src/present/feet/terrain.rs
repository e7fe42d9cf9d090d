//! The ground under a foot, from a few rays.
//!
//! ```text
//!                       ___high___
//!   __________         |edge              low \  / high        /\
//!      flat      __low_|                       \/         low /  \ high
//!                        step                 hollow           crest
//! ```

use crate::{
    geometry::{glam, plain, saved_fields},
    sim::{Id, World},
};
use parry3d::glamx::Vec3A;

/// Metres by which two planes may differ and be one.
pub const FLUSH: f32 = 0.004;
/// Metres round a foot in which a step is looked for.
const SURROUND: f32 = 0.03;
/// Metres that a riser is taken to stand out by, since skin bulges between the points of a sole.
const BULGE: f32 = 0.012;

/// A plane of the ground.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facet {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// The way uphill, as long as the rise over a metre, less the up axis. Its dot product with an
    /// offset is how far that takes a point under the plane.
    depth: Vec3A,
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

    /// The parallel plane.
    pub fn through(self, point: Vec3A) -> Self {
        Self { point, ..self }
    }

    /// The same plane, by its point that is straight under or over `point`.
    pub fn under(self, point: Vec3A, up: Vec3A) -> Self {
        Self {
            point: point - up * self.clearance(point),
            ..self
        }
    }

    /// How far `point` is straight over it.
    #[inline]
    pub fn clearance(&self, point: Vec3A) -> f32 {
        (self.point - point).dot(self.depth)
    }
}

/// The riser of a step, or the side of a ledge.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    point: Vec3A,
    /// Level, towards the low side.
    pub outward: Vec3A,
}

impl Edge {
    /// How far `point` is in from it, over the high side.
    #[inline]
    pub fn overlap(&self, point: Vec3A) -> f32 {
        (self.point - point).dot(self.outward)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Patch {
    Flat(Facet),
    /// With no `low` side it is a ledge.
    Step {
        high: Facet,
        low: Option<Facet>,
        edge: Edge,
    },
    Hollow([Facet; 2]),
    Crest([Facet; 2]),
}

/// Positions are measured from the body's origin.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub world: World<'a>,
    pub up: Vec3A,
    /// The plane that the body stands on.
    pub base: Facet,
    /// The surface that the capsule touches, by the point where it does.
    pub support: Facet,
    /// Whether any foot has lately seen a step.
    pub is_on_steps: bool,
    pub max_step: f32,
    /// Metres from that plane that the legs can reach.
    pub reach: f32,
    /// Whether the body is passing over ground that has had no steps. Two rays then do for a foot.
    pub is_smooth: bool,
    pub unit: f32,
}

impl Terrain<'_> {
    pub fn level(&self, vector: Vec3A) -> Vec3A {
        vector.reject_from_normalized(self.up)
    }

    /// The way up the base, as long as its rise over a metre.
    pub fn base_slope(&self) -> Vec3A {
        self.level(self.base.depth)
    }

    /// The same for the ground between the two places that are `reach` from `centre`, along it alone.
    pub fn slope_along(&self, centre: Vec3A, reach: Vec3A) -> Vec3A {
        let [back, front] = [-reach, reach].map(|end| self.below(centre + end));
        let rise = back
            .zip(front)
            .map(|(back, front)| (front.point - back.point).dot(self.up) / 2.0);
        let rise = rise.unwrap_or(self.base_slope().dot(reach));
        reach * rise / reach.length_squared().max(f32::MIN_POSITIVE)
    }

    /// What is under the box round `points` that has the level `side` for an axis, drawn out by `margin`.
    pub fn survey(&self, points: &[Vec3A], side: Vec3A, margin: Vec3A) -> Option<Patch> {
        let (front, flush) = (side.cross(self.up), FLUSH * self.unit);
        let surround = SURROUND * self.unit;
        let [[left, right], [back, ahead]] = [side, front].map(|axis| {
            let ([least, most], more) = (extent(points, |point| point.dot(axis)), margin.dot(axis));
            [
                least + more.min(0.0) - surround,
                most + more.max(0.0) + surround,
            ]
        });
        let corners = [(left, back), (right, ahead), (left, ahead), (right, back)]
            .map(|(x, z)| side * x + front * z);
        let [first, second] = [0, 1].map(|index| self.below(corners[index]));
        if let Some((a, b)) = first.zip(second).filter(|_| self.is_smooth) {
            if a.clearance(b.point).abs().max(b.clearance(a.point).abs()) < flush {
                return Some(Patch::Flat(a));
            }
        }
        let found = [
            first,
            second,
            self.below(corners[2]),
            self.below(corners[3]),
        ];
        let height =
            |facet: &Option<Facet>| facet.map_or(f32::MIN, |facet| facet.point.dot(self.up));
        let highest = (0..4).max_by(|a, b| height(&found[*a]).total_cmp(&height(&found[*b])))?;
        let high = found[highest]?;
        let off = |corner: &usize| {
            found[*corner].map_or(f32::MAX, |facet| high.clearance(facet.point).abs())
        };
        let other = (0..4).max_by(|a, b| off(a).total_cmp(&off(b)))?;
        if off(&other) < flush {
            return Some(Patch::Flat(high));
        }
        let sides = found[other].map(|low| (high.clearance(low.point), low.clearance(high.point)));
        Some(match (found[other], sides) {
            (Some(low), Some((under, over))) if under < 0.0 && over < flush => {
                Patch::Crest([high, low])
            }
            (Some(low), Some((under, _))) if under > 0.0 => Patch::Hollow([high, low]),
            (low, _) => {
                // Just under the top, where an open stair has a side too.
                let from =
                    corners[other] - self.up * (high.clearance(corners[other]) + flush / 2.0);
                let (way, length) =
                    (high.point - self.up * flush / 2.0 - from).normalize_and_length();
                let side = self
                    .world
                    .ray(plain(from), plain(way), length)
                    .filter(|ray| ray.distance > 0.0);
                let edge = side.and_then(|side| {
                    let outward = self.level(glam(side.normal)).try_normalize()?;
                    Some(Edge {
                        point: glam(side.point) + outward * BULGE * self.unit,
                        outward,
                    })
                });
                edge.map_or(Patch::Flat(high), |edge| {
                    // A long foot may reach over more than one step.
                    let next = self.below(edge.point + edge.outward * 4.0 * flush);
                    let low = next
                        .filter(|next| high.clearance(next.point) < -flush)
                        .or(low);
                    Patch::Step { high, low, edge }
                })
            }
        })
    }
}

/// The least and the most that `measure` gives.
#[inline]
pub fn extent(points: &[Vec3A], measure: impl Fn(Vec3A) -> f32) -> [f32; 2] {
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    for point in points {
        let value = measure(*point);
        least = if value < least { value } else { least };
        most = if value > most { value } else { most };
    }
    [least, most]
}

impl Patch {
    /// The nearest place to `point` that is over `facet`, which is one of its own.
    pub fn onto(&self, facet: &Facet, point: Vec3A, unit: f32) -> Vec3A {
        match self {
            Self::Step { high, edge, .. } if high.point == facet.point => {
                point + edge.outward * (edge.overlap(point) - BULGE * unit).min(0.0)
            }
            _ => point,
        }
    }

    /// How far a sole with these points can be let down, and what it then rests on.
    pub fn clearance(&self, points: &[Vec3A]) -> Option<(f32, Facet)> {
        let over = |facet: &Facet| (extent(points, |point| facet.clearance(point))[0], *facet);
        let nearer = |a: (f32, Facet), b: (f32, Facet)| if b.0 < a.0 { b } else { a };
        match self {
            Self::Flat(facet) => Some(over(facet)),
            Self::Hollow([a, b]) => Some(nearer(over(a), over(b))),
            Self::Crest([a, b]) => {
                let on_a = across(points, a, |point| a.clearance(point) - b.clearance(point));
                let on_b = across(points, b, |point| b.clearance(point) - a.clearance(point));
                on_a.into_iter().chain(on_b).reduce(nearer)
            }
            Self::Step { high, low, edge } => {
                let on_top = across(points, high, |point| edge.overlap(point));
                on_top
                    .into_iter()
                    .chain(low.as_ref().map(over))
                    .reduce(nearer)
            }
        }
    }
}

/// The clearance over the part of `facet` where `overlap` is positive. Where the sole crosses that
/// part's border it has no point, so one is put on each line from the lowest point outside.
fn across(points: &[Vec3A], facet: &Facet, overlap: impl Fn(Vec3A) -> f32) -> Option<(f32, Facet)> {
    let measured = || {
        points
            .iter()
            .map(|point| (overlap(*point), facet.clearance(*point)))
    };
    let outside = measured().filter(|(overlap, _)| *overlap <= 0.0);
    let lowest = outside.min_by(|a, b| a.1.total_cmp(&b.1));
    let inside = measured().filter(|(overlap, _)| *overlap > 0.0);
    let least = inside.map(|(overlap, clearance)| {
        let crossing =
            lowest.map(|(out, low)| clearance + (low - clearance) * overlap / (overlap - out));
        crossing.map_or(clearance, |crossing| crossing.min(clearance))
    });
    Some((least.reduce(f32::min)?, *facet))
}
