//! Physics panics in every other step in which removals leave exactly one collider.

use crate::lab::*;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// A floor with two blocks on it, under one node.
fn add_level(lab: &mut Lab) -> Handle<Node> {
    let root = lab.graph().get_root();
    let level = lab.add_pivot(root, Vec3::zeros());
    for (place, half) in [
        (v(0.0, -1.0, 0.0), 1.0),
        (v(3.0, 0.0, 0.0), 0.5),
        (v(5.0, 0.0, 0.0), 0.5),
    ] {
        let shape = ColliderShape::cuboid(half, half, half);
        let body = lab.add_body(RigidBodyType::Static, shape, place, 0.0);
        lab.graph().link_nodes(body, level);
    }
    level
}

#[test]
fn the_bare_engine_panics_in_one_of_two_steps() {
    let panics = [10, 11].map(|ticks| {
        let mut lab = Lab::default();
        let level = add_level(&mut lab);
        // The one that is left must move, and lie over the origin.
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::ball(0.5),
            Vec3::y() * 0.5,
            1.0,
        );
        lab.run_engine(ticks);
        lab.graph().remove_node(level);
        catch_unwind(AssertUnwindSafe(|| lab.run_engine(30))).is_err()
    });
    assert_ne!(panics[0], panics[1]);
}

#[test]
fn a_character_falls_when_its_whole_level_is_removed_or_disabled() {
    let ways: [fn(&mut Lab, Handle<Node>); 4] = [
        |lab, level| lab.graph().remove_node(level),
        |lab, level| lab.later(move |graph| graph.remove_node(level)),
        |lab, level| _ = lab.graph()[level].set_enabled(false),
        |lab, level| _ = lab.graph()[level].set_lifetime(Some(0.0)),
    ];
    for unload in ways {
        for (ticks, paused_for) in [(10, 0), (11, 0), (10, 3), (11, 3)] {
            let mut lab = Lab::default();
            let level = add_level(&mut lab);
            lab.spawn(Vec3::zeros());
            lab.run_engine(ticks);
            *lab.graph().physics.enabled = paused_for == 0;
            unload(&mut lab, level);
            lab.run_engine(paused_for);
            *lab.graph().physics.enabled = true;
            lab.run_engine(30);
            expect("the height", lab.position().y, ..-0.8);
            let mut nodes = lab.graph().linear_iter();
            assert!(nodes.all(|node| !node.name().contains("spare")));
        }
    }
}

#[test]
fn a_fallen_character_can_be_removed_from_a_level_of_one_collider() {
    for ticks in [10, 11] {
        let mut lab = Lab::faller();
        lab.knockdown().fall(Vec3::z());
        lab.run_engine(ticks);
        let body = lab.body;
        lab.graph().remove_node(body);
        lab.run_engine(5);
        let colliders = lab.graph().linear_iter().filter(|node| node.is_collider());
        assert_eq!(colliders.count(), 1);
    }
}
