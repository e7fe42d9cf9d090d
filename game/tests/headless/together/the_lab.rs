//! The lab's own assertions fail when they should.

use crate::lab::*;
use std::panic::{catch_unwind, AssertUnwindSafe};

#[track_caller]
fn assert_fails(words: &str, check: impl FnOnce()) {
    let message = catch_unwind(AssertUnwindSafe(check)).unwrap_err();
    let message = message.downcast_ref::<String>().unwrap();
    assert!(message.contains(words), "{message}");
}

/// A character that stays where it is put.
fn statue(lab: &mut Lab, feet: Vec3) {
    let body = lab.spawn(feet);
    *lab.movement().enabled = false;
    lab.rigid_body(body).set_body_type(RigidBodyType::Static);
}

#[test]
fn a_body_inside_any_kind_of_solid_fails_the_tick() {
    fn slab(lab: &mut Lab, kind: RigidBodyType) {
        lab.add_body(
            kind,
            ColliderShape::cuboid(2.0, 0.5, 2.0),
            v(0.0, -0.5, 0.0),
            1.0,
        );
    }
    let grounds: [fn(&mut Lab); 6] = [
        |lab| slab(lab, RigidBodyType::KinematicVelocityBased),
        |lab| slab(lab, RigidBodyType::Dynamic),
        |lab| _ = lab.mesh(grid(4, 1.0, |_, _| 0.0)),
        |lab| _ = lab.terrain(|_, _| 0.0),
        |lab| {
            _ = lab.polyhedron(surface_of(
                Block::between(-Vec3::repeat(1.0), v(1.0, 0.0, 1.0)).quads(),
            ))
        },
        |lab| {
            _ = lab.add_body(
                RigidBodyType::Static,
                ColliderShape::ball(1.0),
                -Vec3::y(),
                1.0,
            )
        },
    ];
    for ground in grounds {
        let sunk_by = |depth: f32| {
            let mut lab = Lab::default();
            ground(&mut lab);
            statue(&mut lab, Vec3::y() * -depth);
            lab.tick();
        };
        sunk_by(0.01);
        assert_fails("inside a solid", || sunk_by(0.03));
    }
}

#[test]
fn hovering_beside_a_wall_is_neither_hugging_nor_grounded() {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(0.31, 0.0, -1.0), v(1.0, 3.0, 1.0));
    statue(&mut lab, Vec3::y() * 0.05);
    let hover = lab.run(0.1);
    assert_fails("not hugging", || _ = hover.hugs());
    assert_fails("off the ground", || _ = hover.stays_grounded());
}

#[test]
fn a_drop_that_the_script_calls_grounded_is_not() {
    let mut lab = Lab::default();
    lab.ground(&stairs(-0.44, 1.0, 1));
    lab.stand_at(Vec3::zeros());
    let drop = lab.walk(Vec3::z(), 1.5);
    assert!(drop
        .samples
        .iter()
        .all(|s| s.state == GroundState::Walkable));
    assert_fails("off the ground", || _ = drop.stays_grounded());
}
