//! Which place on the mesh a point in the level stands for.
//!
//! That is the floor under the point rather than the nearest one, since a point may be a head or a
//! character in the middle of a jump.

use super::{islands::Islands, NavigationMesh, Spot};
use crate::{geometry::Vec3, navigation::Axes};
use fyrox::core::arrayvec::ArrayVec;
use rstar::{
    primitives::{GeomWithData, Rectangle},
    DefaultParams, ParentNode, RTree, RTreeNode, RTreeObject, RTreeParams, AABB,
};

/// A metre to the side counts as this many down.
const ASIDE: f32 = 3.0;
/// Metres by which a mesh may lie over the real floor, as it does on stairs.
const FLOOR_ERROR: f32 = 0.45;
/// Beyond that, a metre up counts as this many down.
const OVERHEAD: f32 = 8.0;

type Bounds = AABB<[f32; 3]>;
/// The bounds of a triangle or an island, and its index.
type Entry = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// A tree for each island, so that one that is not wanted costs nothing however large it is.
#[derive(Debug)]
pub(super) struct Trees {
    islands: RTree<Entry>,
    triangles: Vec<RTree<Entry>>,
}

impl Trees {
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]], islands: &Islands) -> Self {
        let entry = |bounds: Bounds, index| Entry::new(Rectangle::from_aabb(bounds), index);
        let mut entries = vec![Vec::new(); islands.count()];
        for (index, corners) in (0..).zip(triangles) {
            let corners = corners.map(|vertex| <[f32; 3]>::from(vertices[vertex as usize]));
            entries[islands.of(index) as usize].push(entry(Bounds::from_points(&corners), index));
        }
        let triangles: Vec<_> = entries.into_iter().map(RTree::bulk_load).collect();
        let islands = (0..).zip(&triangles);
        let islands = islands.map(|(index, tree)| entry(tree.root().envelope(), index));
        Self {
            islands: RTree::bulk_load(islands.collect()),
            triangles,
        }
    }
}

/// How badly a place stands for a point, given its metres `aside` from the point and `over` it.
fn mismatch(aside: f32, over: f32) -> f32 {
    ASIDE * aside + over.abs() + (OVERHEAD - 1.0) * (over - FLOOR_ERROR).max(0.0)
}

struct Query<'a> {
    point: Vec3,
    axes: &'a Axes,
    /// The mismatch of `best`.
    least: f32,
    best: Option<Spot>,
}

impl Query<'_> {
    /// No place within the `bounds` has less of a mismatch.
    fn least_in(&self, bounds: &Bounds) -> f32 {
        let (low, high) = (Vec3::from(bounds.lower()), Vec3::from(bounds.upper()));
        let half = (high - low) / 2.0;
        let offset = low + half - self.point;
        let gap = |axis: &Vec3| {
            let middle = offset.dot(axis);
            (middle.abs() - half.dot(&axis.abs()))
                .max(0.0)
                .copysign(middle)
        };
        let (first, second) = (gap(&self.axes.first), gap(&self.axes.second));
        mismatch((first * first + second * second).sqrt(), gap(&self.axes.up))
    }

    /// Visits each entry that may hold a better place, the likeliest first.
    fn descend(&mut self, node: &ParentNode<Entry>, visit: &mut dyn FnMut(&mut Self, u32)) {
        // Loading in bulk may give a node more children than the usual most.
        for some in node.children().chunks(2 * DefaultParams::MAX_SIZE) {
            let rated = some
                .iter()
                .map(|child| (self.least_in(&child.envelope()), child));
            let mut rated: ArrayVec<_, { 2 * DefaultParams::MAX_SIZE }> = rated.collect();
            rated.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for (least, child) in rated {
                match child {
                    _ if least >= self.least => break,
                    RTreeNode::Leaf(entry) => visit(self, entry.data),
                    RTreeNode::Parent(parent) => self.descend(parent, visit),
                }
            }
        }
    }
}

impl NavigationMesh {
    /// `None` for an empty mesh, or a point that is not finite.
    pub fn locate(&self, point: Vec3, axes: &Axes) -> Option<Spot> {
        self.locate_among(point, axes, f32::MAX, &|_| true, &mut |_| true)
    }

    /// As [`Self::locate`], on the islands that are wanted and among the places that are accepted.
    /// It looks about `range` metres to the side.
    pub fn locate_among(
        &self,
        point: Vec3,
        axes: &Axes,
        range: f32,
        wants_island: &dyn Fn(u32) -> bool,
        accepts: &mut dyn FnMut(Vec3) -> bool,
    ) -> Option<Spot> {
        if !point.norm_squared().is_finite() {
            return None;
        }
        let mut query = Query {
            point,
            axes,
            least: mismatch(range, FLOOR_ERROR),
            best: None,
        };
        let mut try_triangle = |query: &mut Query, triangle| {
            let place = self.nearest_on(triangle, point, axes);
            let offset = place - point;
            let mismatch = mismatch(axes.flat(offset).norm(), axes.height(offset));
            if mismatch < query.least && accepts(place) {
                query.least = mismatch;
                query.best = Some(Spot {
                    point: place,
                    triangle,
                });
            }
        };
        query.descend(self.trees.islands.root(), &mut |query, island| {
            if wants_island(island) {
                query.descend(
                    self.trees.triangles[island as usize].root(),
                    &mut try_triangle,
                );
            }
        });
        query.best
    }

    /// The point of a triangle that is nearest to `point` when seen from above.
    pub fn nearest_on(&self, triangle: u32, point: Vec3, axes: &Axes) -> Vec3 {
        nearest_on(self.corners(triangle), point, axes)
    }
}

/// The place that [`NavigationMesh::locate`] would find on a mesh of these triangles. For one point,
/// trying them all takes far less time than indexing them.
pub fn locate_unindexed(
    triangles: impl Iterator<Item = [Vec3; 3]>,
    point: Vec3,
    axes: &Axes,
) -> Option<Vec3> {
    let rated = triangles.map(|corners| {
        let place = nearest_on(corners, point, axes);
        (
            mismatch(axes.flat(place - point).norm(), axes.height(place - point)),
            place,
        )
    });
    let best = rated
        .filter(|(mismatch, _)| mismatch.is_finite())
        .min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, place)| place)
}

fn nearest_on([a, b, c]: [Vec3; 3], point: Vec3, axes: &Axes) -> Vec3 {
    let flat = |corner: Vec3| axes.flat(corner - point);
    let (to_a, to_b, to_c) = (flat(a), flat(b), flat(c));
    let weights = [to_b.perp(&to_c), to_c.perp(&to_a), to_a.perp(&to_b)];
    let area = weights[0] + weights[1] + weights[2];
    if area != 0.0 && weights.iter().all(|weight| weight * area.signum() >= 0.0) {
        let rise = |corner: Vec3| axes.height(corner - point);
        let sum = weights[0] * rise(a) + weights[1] * rise(b) + weights[2] * rise(c);
        return point + axes.up * (sum / area);
    }
    let mut nearest = (f32::INFINITY, a);
    for (from, to, start, end) in [(a, b, to_a, to_b), (b, c, to_b, to_c), (c, a, to_c, to_a)] {
        let along = end - start;
        let share = -start.dot(&along) / along.norm_squared().max(f32::MIN_POSITIVE);
        let share = share.clamp(0.0, 1.0);
        let distance = (start + along * share).norm_squared();
        if distance < nearest.0 {
            nearest = (distance, from + (to - from) * share);
        }
    }
    nearest.1
}
