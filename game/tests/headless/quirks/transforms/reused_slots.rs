//! The engine overlooks the transform of a node in a reused pool slot.

use crate::lab::*;

#[test]
fn a_body_that_replaces_a_moving_one_in_the_same_tick_starts_at_the_origin() {
    let mut lab = Lab::default();
    let add = |lab: &mut Lab| {
        let body = RigidBodyBuilder::new(at(Vec3::x() * 5.0)).with_mass(1.0);
        let body = body.build(lab.graph()).to_base();
        lab.run_unchecked(3);
        body
    };
    let first = add(&mut lab);
    assert_eq!(lab.place_of(first).x, 5.0);
    lab.graph().remove_node(first);
    let second = add(&mut lab);
    assert_eq!(lab.place_of(second).x, 0.0);
}
