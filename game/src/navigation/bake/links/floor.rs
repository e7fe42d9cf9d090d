//! What the search for links asks of the mesh: its borders, what lies along a line, and what is a
//! short walk away.

use crate::{
    geometry::{direction, horizontal, Vec3},
    navigation::{bake::Triangles, bounds_of, level::tree_of, Axes, NavigationMesh, Spot},
};
use fyrox::fxhash::FxHashSet;
use parry3d::{partitioning::Bvh, query::PointQuery, shape::Segment};
use std::ops::RangeInclusive;

/// A side of a triangle that no other shares.
pub struct Border {
    pub ends: [Vec3; 2],
    /// Level, and away from the mesh.
    pub outward: Vec3,
    pub triangle: u32,
}

/// Where a level line passes over or under one triangle.
#[derive(Clone, Copy)]
struct Crossing {
    /// Metres along the line.
    from: f32,
    to: f32,
    ends: [Vec3; 2],
    triangle: u32,
}

/// Unbroken floor along a line.
pub struct Stretch(Vec<Crossing>);

impl Stretch {
    /// Metres along the line.
    pub fn from(&self) -> f32 {
        self.0[0].from
    }

    pub fn to(&self) -> f32 {
        self.last().to
    }

    fn last(&self) -> &Crossing {
        &self.0[self.0.len() - 1]
    }

    /// The nearest spot of it to that far along the line.
    pub fn at(&self, along: f32) -> Spot {
        let part = self.0.iter().find(|part| part.to >= along);
        let Crossing {
            from,
            to,
            ends,
            triangle,
        } = *part.unwrap_or(self.last());
        let point = ends[0].lerp(&ends[1], ((along - from) / (to - from)).clamp(0.0, 1.0));
        Spot { point, triangle }
    }
}

pub struct Floor {
    mesh: NavigationMesh,
    triangle_count: u32,
    /// Finds all the triangles in a region.
    tree: Bvh,
    up: Vec3,
    /// Metres within which two triangles meet.
    tolerance: f32,
}

impl Floor {
    /// Each triangle must have three different vertices, so that it keeps its index.
    pub fn new(baked: &Triangles, up: Vec3, tolerance: f32) -> Self {
        let mesh = NavigationMesh::new(baked.vertices.clone(), baked.indices.clone(), &[], up, 0.0);
        let triangle_count = baked.indices.len() as u32;
        Self {
            tree: tree_of((0..triangle_count).map(|it| bounds_of(mesh.corners(it)))),
            mesh,
            triangle_count,
            up,
            tolerance,
        }
    }

    pub fn borders(&self) -> impl Iterator<Item = Border> + '_ {
        let open =
            (0..3 * self.triangle_count).filter(|side| self.mesh.across(*side).next().is_none());
        open.filter_map(|side| {
            let [from, to] = self.mesh.ends(side).map(|end| self.mesh.vertex(end));
            let inside = self.mesh.vertex(self.mesh.opposite(side));
            let across = direction((to - from).cross(&self.up))?;
            Some(Border {
                ends: [from, to],
                outward: across * across.dot(&(from - inside)).signum(),
                triangle: side / 3,
            })
        })
    }

    /// The spot for a point, if that is within `beside` of it and within `height` over or under it.
    pub fn locate(&self, point: Vec3, beside: f32, height: f32) -> Option<Spot> {
        self.mesh.locate(point, &Axes::new(self.up)).filter(|spot| {
            let offset = spot.point - point;
            horizontal(offset, self.up).norm() <= beside && offset.dot(&self.up).abs() <= height
        })
    }

    /// The floor over and under a level line, within a range of metres along it and over `origin`.
    /// The stretches are in the order in which they begin.
    pub fn stretches(
        &self,
        origin: Vec3,
        heading: Vec3,
        along: RangeInclusive<f32>,
        heights: RangeInclusive<f32>,
    ) -> Vec<Stretch> {
        let ends = [*along.start(), *along.end()].map(|at| origin + heading * at);
        let corners = ends.map(|end| [heights.start(), heights.end()].map(|h| end + self.up * *h));
        let region = bounds_of(corners.into_iter().flatten());
        let found = self.tree.intersect_aabb(&region);
        let mut parts = Vec::from_iter(found.filter_map(|it| self.crossing(it, origin, heading)));
        parts.retain(|part| part.to > *along.start() && part.from < *along.end());
        parts.sort_by(|a, b| a.from.total_cmp(&b.from));

        let mut stretches = Vec::<Stretch>::new();
        for part in parts {
            let meets = |stretch: &&mut Stretch| {
                (stretch.last().ends[1] - part.ends[0]).norm() <= self.tolerance
            };
            match stretches.iter_mut().find(meets) {
                Some(stretch) => stretch.0.push(part),
                None => stretches.push(Stretch(vec![part])),
            }
        }
        stretches
    }

    fn crossing(&self, triangle: u32, origin: Vec3, heading: Vec3) -> Option<Crossing> {
        let (corners, right) = (self.mesh.corners(triangle), heading.cross(&self.up));
        let offsets = corners.map(|corner| (corner - origin).dot(&right));
        let mut cuts = [[0, 1], [1, 2], [2, 0]].into_iter().filter_map(|[a, b]| {
            let share = offsets[a] / (offsets[a] - offsets[b]);
            let is_cut = (offsets[a] > 0.0) != (offsets[b] > 0.0);
            is_cut.then(|| corners[a].lerp(&corners[b], share))
        });
        let mut ends = [cuts.next()?, cuts.next()?];
        if (ends[1] - ends[0]).dot(&heading) < 0.0 {
            ends.reverse();
        }
        let [from, to] = ends.map(|end| (end - origin).dot(&heading));
        (to > from).then_some(Crossing {
            from,
            to,
            ends,
            triangle,
        })
    }

    /// Whether the mesh leads from one spot to another without leaving a ball round the two, which
    /// has `detour` metres to spare.
    pub fn is_short_walk(&self, from: Spot, to: Spot, detour: f32) -> bool {
        self.is_short_way(from, to, detour, &[])
    }

    /// The same with the help of links, each a start and an end.
    pub fn is_short_way(&self, from: Spot, to: Spot, detour: f32, links: &[[Spot; 2]]) -> bool {
        let centre = (from.point + to.point) / 2.0;
        let radius = (to.point - centre).norm() + detour;
        let is_inside =
            |link: &&[Spot; 2]| link.iter().all(|end| (end.point - centre).norm() <= radius);
        let links = Vec::from_iter(links.iter().filter(is_inside));
        let (mut open, mut seen) = (vec![from.triangle], FxHashSet::default());
        while let Some(triangle) = open.pop() {
            if triangle == to.triangle {
                return true;
            }
            for [_, end] in links.iter().filter(|[start, _]| start.triangle == triangle) {
                if seen.insert(end.triangle) {
                    open.push(end.triangle);
                }
            }
            for side in 3 * triangle..3 * triangle + 3 {
                let [a, b] = self.mesh.ends(side).map(|end| self.mesh.vertex(end).into());
                let edge = Segment::new(a, b);
                for next in self.mesh.across(side).map(|other| other / 3) {
                    if !seen.contains(&next)
                        && edge.distance_to_local_point(centre.into(), true) <= radius
                    {
                        seen.insert(next);
                        open.push(next);
                    }
                }
            }
        }
        false
    }
}
