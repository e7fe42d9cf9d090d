//! A navmesh with the indices that make a query cost the same on a mesh of any size.
//!
//! The mesh has no up of its own. Each query brings the [`Axes`] of the character that asks.

mod islands;
mod locate;
#[cfg(test)]
pub(super) mod tests;
mod trace;

pub use islands::Reach;
pub use locate::locate_unindexed;
pub use trace::Gate;

use super::{Axes, Link, LinkKind};
use crate::geometry::Vec3;
use fyrox::core::visitor::prelude::*;
use islands::Islands;
use locate::Trees;
use std::ops::Range;

/// A point on the mesh.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Spot {
    pub point: Vec3,
    pub triangle: u32,
}

/// One side of one triangle, from its corner of the same number to the next: 3 times the
/// triangle's index, plus that number.
pub type Side = u32;

/// A link, with its ends found on the mesh.
#[derive(Clone, Copy, Debug)]
pub struct PlacedLink {
    pub link: Link,
    pub start: Spot,
    pub end: Spot,
}

#[derive(Debug)]
pub struct NavigationMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// For each side, the next side on the same edge. Those of one edge form a ring, and a side on
    /// the border leads to itself.
    next_side: Vec<Side>,
    /// Whether more than two triangles share some edge.
    has_forks: bool,
    is_on_border: Vec<bool>,
    /// In the order of the triangles that they end on.
    links: Vec<PlacedLink>,
    /// The ends of those that climb a ladder.
    ladder_ends: Vec<Vec3>,
    islands: Islands,
    trees: Trees,
    inset: f32,
}

impl NavigationMesh {
    /// Triangles are joined where they share two vertices. One whose corners are not three finite
    /// vertices is left out. `up` serves to find the ends of the links, and `inset` is the metres
    /// that the border keeps from walls.
    pub fn new(
        vertices: Vec<Vec3>,
        mut triangles: Vec<[u32; 3]>,
        links: &[Link],
        up: Vec3,
        inset: f32,
    ) -> Self {
        let is_finite = |point: &Vec3| point.norm_squared().is_finite();
        let is_sound = |index: &u32| vertices.get(*index as usize).is_some_and(is_finite);
        triangles
            .retain(|[a, b, c]| a != b && b != c && c != a && [a, b, c].into_iter().all(is_sound));
        let next_side = join_sides(&triangles);
        let mut is_on_border = vec![false; vertices.len()];
        for side in (0..)
            .zip(&next_side)
            .filter_map(|(side, next)| (side == *next).then_some(side))
        {
            for vertex in ends_of(&triangles, side) {
                is_on_border[vertex as usize] = true;
            }
        }
        let is_fork = |(side, next): (Side, &Side)| next_side[*next as usize] != side;
        let has_forks = (0..).zip(&next_side).any(is_fork);
        let islands = Islands::new(&next_side);
        let climbs = links.iter().filter(|link| link.kind == LinkKind::Climb);
        let mut mesh = Self {
            trees: Trees::new(&vertices, &triangles, &islands),
            vertices,
            triangles,
            next_side,
            has_forks,
            is_on_border,
            links: Vec::new(),
            ladder_ends: climbs.flat_map(|link| [link.start, link.end]).collect(),
            islands,
            inset,
        };
        let axes = Axes::new(up);
        let place = |link: &Link| {
            let start = mesh.locate(link.start, &axes)?;
            let end = mesh.locate(link.end, &axes)?;
            let link = *link;
            link.cost
                .is_finite()
                .then_some(PlacedLink { link, start, end })
        };
        let mut links: Vec<_> = links.iter().filter_map(place).collect();
        links.sort_by_key(|placed| placed.end.triangle);
        mesh.islands.join(&links);
        mesh.links = links;
        mesh
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// The metres that the border keeps from walls. Zero for a mesh that was drawn by hand.
    pub fn inset(&self) -> f32 {
        self.inset
    }

    #[inline]
    pub fn vertex(&self, index: u32) -> Vec3 {
        self.vertices[index as usize]
    }

    pub fn is_on_border(&self, vertex: u32) -> bool {
        self.is_on_border[vertex as usize]
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    /// The vertices at the ends of a side.
    #[inline]
    pub fn ends(&self, side: Side) -> [u32; 2] {
        ends_of(&self.triangles, side)
    }

    /// The vertex of a side's triangle that is not on that side.
    #[inline]
    pub fn opposite(&self, side: Side) -> u32 {
        self.triangles[side as usize / 3][(side as usize + 2) % 3]
    }

    /// The sides of other triangles that lie on the same edge.
    #[inline]
    pub fn across(&self, side: Side) -> impl Iterator<Item = Side> + '_ {
        let next = |side: &Side| Some(self.next_side[*side as usize]);
        std::iter::successors(next(&side), next).take_while(move |other| *other != side)
    }

    /// Whether a point is within `distance` of where a ladder is taken or left.
    pub fn is_at_ladder(&self, point: Vec3, distance: f32) -> bool {
        self.ladder_ends
            .iter()
            .any(|end| (end - point).norm() < distance)
    }

    pub fn link(&self, index: u32) -> &PlacedLink {
        &self.links[index as usize]
    }

    /// The indices of the links that end on a triangle.
    pub fn links_to(&self, triangle: u32) -> Range<u32> {
        let first = self
            .links
            .partition_point(|link| link.end.triangle < triangle);
        let here = self.links[first..].iter();
        let count = here
            .take_while(|link| link.end.triangle == triangle)
            .count();
        first as u32..(first + count) as u32
    }
}

#[inline]
fn ends_of(triangles: &[[u32; 3]], side: Side) -> [u32; 2] {
    let (corners, first) = (triangles[side as usize / 3], side as usize % 3);
    [corners[first], corners[(first + 1) % 3]]
}

/// The rings of [`NavigationMesh::next_side`].
fn join_sides(triangles: &[[u32; 3]]) -> Vec<Side> {
    let with_edge = |side: Side| {
        let [a, b] = ends_of(triangles, side);
        (u64::from(a.min(b)) << 32 | u64::from(a.max(b)), side)
    };
    let mut sides: Vec<_> = (0..3 * triangles.len() as Side).map(with_edge).collect();
    sides.sort_unstable();
    let mut next_side = vec![0; sides.len()];
    for ring in sides.chunk_by(|a, b| a.0 == b.0) {
        for (index, (_, side)) in ring.iter().enumerate() {
            next_side[*side as usize] = ring[(index + 1) % ring.len()].1;
        }
    }
    next_side
}
