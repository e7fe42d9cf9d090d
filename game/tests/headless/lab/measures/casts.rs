//! The engine's own shape cast.

use super::*;
use fyrox::scene::graph::physics::QueryFilter;
use parry3d::shape::Ball;

/// Drops a ball of 0.3 m from `from`, and returns what it hit and how far it went.
pub fn drop_ball(lab: &mut Lab, from: Vec3, filter: QueryFilter) -> Option<(Handle<Node>, f32)> {
    let graph = &*lab.graph();
    let hit = graph.physics.cast_shape(
        graph,
        &Ball::new(0.3),
        &from.into(),
        &-Vec3::y(),
        9.0,
        true,
        filter,
    );
    hit.map(|(collider, hit)| (collider, hit.toi))
}
