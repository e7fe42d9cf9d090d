//! Physics writes only local transforms.

use crate::lab::*;

#[test]
fn a_global_transform_is_a_tick_old() {
    let mut lab = Lab::default();
    let ball = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.1),
        Vec3::zeros(),
        1.0,
    );
    lab.run_engine(10);
    let before = lab.place_of(ball);
    lab.run_engine(1);
    expect("the drop", before.y - lab.place_of(ball).y, 0.01..);
    assert_eq!(lab.shown_at(ball), before);
}
