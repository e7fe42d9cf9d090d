//! The engine's own queries, for the colliders whose shapes cannot be read: convex decompositions,
//! and meshes whose source has changed. All in world space.

use super::{
    piece::{Touch, PARALLEL, SAME_NORMAL},
    Pill,
};
use crate::math::Vec3;
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{
        collider::Collider,
        graph::{
            physics::{Intersection, QueryFilter, QueryResultsStorage, RayCastOptions},
            Graph,
        },
        node::Node,
    },
};
use parry3d::shape::Capsule;
use std::cmp::Ordering;

/// Metres past a shape cast's own answer that a ray looks for the true surface.
const CAST_ERROR: f32 = 0.1;
/// A cast misses most when it is lined up with the shape, so a miss is tried again slightly askew.
const SKEWS: [Vec3; 2] = [Vec3::new(0.0, 0.0, 0.0), Vec3::new(0.003, 0.002, -0.001)];

/// The distance to `collider` and its normal there.
pub fn ray(
    graph: &Graph,
    collider: Handle<Node>,
    from: Vec3,
    heading: Vec3,
    length: f32,
) -> Option<(f32, Vec3)> {
    let options = RayCastOptions {
        ray_origin: from.into(),
        ray_direction: heading,
        max_len: length,
        groups: Default::default(),
        sort_results: false,
    };
    let mut only = Only {
        collider,
        hit: None,
    };
    graph.physics.cast_ray(options, &mut only);
    only.hit
}

/// Keeps a ray's hit on one collider, and so needs no list.
struct Only {
    collider: Handle<Node>,
    hit: Option<(f32, Vec3)>,
}

impl QueryResultsStorage for Only {
    fn push(&mut self, hit: Intersection) -> bool {
        if hit.collider.to_base() == self.collider {
            self.hit = Some((hit.toi, hit.normal));
        }
        true
    }

    fn clear(&mut self) {
        self.hit = None;
    }

    fn sort_intersections_by<C: FnMut(&Intersection, &Intersection) -> Ordering>(&mut self, _: C) {}
}

/// Where the capsule first touches `collider`, and whether on a face. With no `heading`, where it
/// already does.
pub fn cast(
    graph: &Graph,
    collider: Handle<Node>,
    pill: Pill,
    foot: Vec3,
    heading: Option<(Vec3, f32)>,
) -> Option<(Touch, bool)> {
    const NO_DISTANCE: f32 = 1.0e-6;
    let (way, length) = heading.unwrap_or((-Vec3::y(), NO_DISTANCE));
    let is_it = |handle, _: &Collider| handle == collider;
    let filter = QueryFilter {
        predicate: Some(&is_it),
        ..Default::default()
    };
    let shape = Capsule::new(Vec3::zeros().into(), pill.spine.into(), pill.radius);
    SKEWS.iter().find_map(|skew| {
        let (start, way) = (Isometry3::from(foot), way + skew);
        let (_, found) = graph.physics.cast_shape(
            graph,
            &shape,
            &start,
            &way,
            length,
            heading.is_none(),
            filter,
        )?;
        let rough = Touch {
            point: found.witness1.coords,
            normal: found.normal1.into_inner(),
        };
        let from = pill.axis_near(foot + way * found.toi, rough.point);
        let face = ray(
            graph,
            collider,
            from,
            -rough.normal,
            pill.radius + CAST_ERROR,
        );
        let face = face.filter(|(distance, normal)| {
            *distance > 0.0 && normal.dot(&rough.normal) > SAME_NORMAL
        });
        let exact = face.map(|(distance, normal)| Touch {
            point: from - rough.normal * distance,
            normal,
        });
        let touch = exact.unwrap_or(rough);
        let is_real = heading.is_none_or(|(way, _)| touch.normal.dot(&way) < -PARALLEL);
        (is_real && (touch.point + touch.normal).norm().is_finite())
            .then_some((touch, exact.is_some()))
    })
}
