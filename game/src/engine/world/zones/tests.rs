//! A zone costs nothing but a look at its sensor until somebody is near it.

use super::*;
use crate::geometry::Vec3;
use fyrox::scene::{base::BaseBuilder, collider::ColliderBuilder, rigidbody::RigidBodyBuilder};
use std::cell::Cell;

/// Counts how often it is told of its pose.
#[derive(Default)]
struct Calls(usize);

impl Contents for Calls {
    fn follow(&mut self, _: Isometry3<f32>, _: Option<f32>) -> bool {
        self.0 += 1;
        false
    }
}

fn place(index: usize) -> Vec3 {
    Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32) * 10.0
}

/// The bodies of the zones at a point, and how many boxes of the tree were looked at.
fn search(zones: &Zones<Calls>, graph: &Graph, point: Vec3) -> (Vec<Handle<Node>>, usize) {
    let region = Aabb::new(point.into(), point.into());
    let looks = Cell::new(0);
    let leaves = zones.tree.leaves(|node| {
        looks.set(looks.get() + 1);
        node.aabb().contains_local_point(point.into())
    });
    assert_eq!(leaves.count(), zones.near(&region).count());
    let bodies = zones.near(&region).map(|zone| graph[zone.sensor].parent());
    (bodies.collect(), looks.get())
}

#[test]
fn among_a_thousand_zones_a_search_looks_at_a_few_and_only_those_that_move_are_read_again() {
    let graph = &mut Graph::new();
    let mut zones = Zones::default();
    let mut add = |index| {
        let sensor = ColliderBuilder::new(BaseBuilder::new()).with_sensor(true);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(sensor.build(graph)));
        let body = body.build(graph).to_base::<Node>();
        let filling = Filling::<Calls>::default();
        graph[body].set_position(place(index));
        zones.join(body, &filling);
        (body, filling)
    };
    let mut members: Vec<_> = (0..1000).map(&mut add).collect();
    let ship = members[500].0;
    let far = Vec3::repeat(-500.0);
    for tick in 0..10 {
        graph[ship].set_position(far + Vec3::x() * tick as f32);
        zones.begin_tick(graph, Some(0.1));
    }
    let calls: usize = members.iter().map(|(_, filling)| filling.lock().0).sum();
    assert_eq!(calls, 999 + 10);
    assert_eq!(search(&zones, graph, far + Vec3::x() * 9.0).0, [ship]);
    assert!(search(&zones, graph, place(500)).0.is_empty());
    assert!(search(&zones, graph, Vec3::repeat(2000.0)).1 <= 2);

    members.remove(7);
    zones.begin_tick(graph, Some(0.1));
    assert!(search(&zones, graph, place(7)).0.is_empty());
    let (found, looks) = search(&zones, graph, place(900));
    assert!(found == [members[899].0] && looks < 40, "{looks}");

    // As a script would, after the tick has begun.
    let root = graph.get_root();
    graph[root].set_position(Vec3::y() * 1000.0);
    zones.catch_up(graph);
    assert_eq!(
        search(&zones, graph, place(900) + Vec3::y() * 1000.0).0,
        found
    );
}
