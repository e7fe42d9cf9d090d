//! A few numbers for each collider of a level, which tell whether it has changed. Unlike a hash,
//! they can be compared after rounding and after a shift of the origin.

use super::level::{self, Filter};
use crate::{
    geometry::{rounding_at, Vec3},
    navigation::Triangle,
    Surface,
};
use fyrox::{
    core::{algebra::Vector3, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};

/// Metres. A smaller change makes no difference to a navmesh.
const TOLERANCE: f32 = 0.01;
/// Metres that are left for rounding in a mean, which a change to one part of a mesh barely moves.
const MEAN_TOLERANCE: f32 = 0.0005;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Mark {
    low: Vec3,
    high: Vec3,
    /// Of its triangles' corners.
    mean: Vec3,
    /// Of its first triangle, which shows a turn that leaves the rest as it is.
    first_corner: Vec3,
    triangles: u32,
    is_polyhedron: bool,
    groups: u32,
    is_climbable: bool,
    forbids_mantling: bool,
    min_up_dot: f32,
    #[visit(skip)]
    collider: Handle<Node>,
}

impl Mark {
    fn of(graph: &Graph, handle: Handle<Node>, triangles: &[Triangle]) -> Option<Self> {
        let collider = graph.try_get_of_type::<Collider>(handle).ok()?;
        let rules = Surface::authored_material(graph, handle)
            .unwrap_or_default()
            .rules;
        let mut mark = Self {
            low: Vec3::repeat(f32::MAX),
            high: Vec3::repeat(f32::MIN),
            first_corner: triangles.first()?[0],
            triangles: triangles.len() as u32,
            is_polyhedron: matches!(collider.shape(), ColliderShape::Polyhedron(_)),
            groups: collider.collision_groups().memberships.0,
            is_climbable: rules.is_climbable,
            forbids_mantling: rules.forbids_mantling,
            min_up_dot: rules.min_up_dot,
            collider: handle,
            ..Default::default()
        };
        let mut sum = Vector3::<f64>::zeros();
        for [a, b, c] in triangles {
            mark.low = mark.low.inf(a).inf(b).inf(c);
            mark.high = mark.high.sup(a).sup(b).sup(c);
            sum += (a + b + c).cast();
        }
        mark.mean = (sum / (3.0 * f64::from(mark.triangles))).cast();
        Some(mark)
    }

    /// Whether this is the `old` mark, moved by `shift`.
    fn is(&self, old: &Self, shift: Vec3) -> bool {
        let is_within = |tolerance: f32, now: Vec3, before: Vec3| {
            let rounding = 4.0 * rounding_at(now).max(rounding_at(before));
            (now - before - shift).amax() <= tolerance + rounding
        };
        let kind = |it: &Self| {
            (
                it.triangles,
                it.is_polyhedron,
                it.groups,
                it.is_climbable,
                it.forbids_mantling,
            )
        };
        kind(self) == kind(old)
            && (self.min_up_dot - old.min_up_dot).abs() <= MEAN_TOLERANCE
            && is_within(TOLERANCE, self.low, old.low)
            && is_within(TOLERANCE, self.high, old.high)
            && is_within(TOLERANCE, self.first_corner, old.first_corner)
            && is_within(MEAN_TOLERANCE, self.mean, old.mean)
    }

    /// Marks are sorted by it. Its direction is one that no row of tiles lies across.
    fn key(place: Vec3) -> f32 {
        place.dot(&Vec3::new(0.8, 0.31, 0.51))
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Outline {
    marks: Vec<Mark>,
}

impl Outline {
    pub fn of(graph: &Graph, filter: &Filter) -> Self {
        let colliders = level::fixed_colliders(graph, filter).chain(level::pools(graph));
        let read = |(handle, collider)| (handle, level::triangles_of(graph, collider));
        Self::from_triangles(graph, colliders.map(read))
    }

    /// For colliders whose triangles have been read already.
    pub fn from_triangles(
        graph: &Graph,
        colliders: impl Iterator<Item = (Handle<Node>, impl AsRef<[Triangle]>)>,
    ) -> Self {
        let marks = colliders.filter_map(|(handle, all)| Mark::of(graph, handle, all.as_ref()));
        let mut marks = Vec::from_iter(marks);
        marks.sort_by(|a, b| Mark::key(a.mean).total_cmp(&Mark::key(b.mean)));
        Self { marks }
    }

    /// `None` if the level is as it was, but for a `shift`. Otherwise a collider that is new or
    /// different, unless some are merely gone.
    pub fn change(&self, now: &Self, shift: Vec3) -> Option<Option<Handle<Node>>> {
        let is_known = |mark: &Mark| {
            let key = Mark::key(mark.mean - shift);
            let slack = TOLERANCE + 8.0 * rounding_at(mark.mean.abs() + shift.abs());
            let first = self
                .marks
                .partition_point(|old| Mark::key(old.mean) < key - slack);
            let near = self.marks[first..].iter();
            near.take_while(|old| Mark::key(old.mean) <= key + slack)
                .any(|old| mark.is(old, shift))
        };
        match now.marks.iter().find(|mark| !is_known(mark)) {
            Some(mark) => Some(Some(mark.collider)),
            None => (now.marks.len() < self.marks.len()).then_some(None),
        }
    }
}
