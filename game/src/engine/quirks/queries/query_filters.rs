//! The engine has no overlap query, and a query filter's flags and body exclusion do not do what they
//! say. A cast does offer each candidate to the filter's predicate, so we collect the colliders there.

use crate::geometry::Vec3;
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{
        collider::Collider,
        graph::{physics::QueryFilter, Graph},
        node::Node,
    },
};
use parry3d::{bounding_volume::Aabb, shape::Cuboid};
use std::cell::RefCell;

/// Calls `found` with each collider whose bounds met `region` of the world in the last step.
pub fn for_each_collider_in(graph: &Graph, region: &Aabb, found: impl FnMut(Handle<Node>)) {
    if !(region.mins + region.maxs).length().is_finite() {
        return;
    }

    let found = RefCell::new(found);
    let note = |collider, _: &Collider| {
        found.borrow_mut()(collider);
        false
    };
    let filter = QueryFilter {
        predicate: Some(&note),
        ..Default::default()
    };
    let shape = Cuboid::new(region.half_extents());
    let place = Isometry3::from(Vec3::from(region.center()));
    let physics = &graph.physics;
    physics.cast_shape(graph, &shape, &place, &Vec3::zeros(), 1.0, true, filter);
}
