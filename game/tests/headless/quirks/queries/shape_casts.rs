//! The engine's shape casts are inexact.

use crate::lab::*;
use fyrox::scene::graph::physics::QueryFilter;

#[test]
fn a_shape_cast_on_a_large_box_is_millimetres_off_and_the_character_is_not() {
    let mut lab = Lab::default();
    lab.block(v(-200.0, -1.0, -200.0), v(200.0, 0.0, 200.0));
    lab.spawn(v(-50.0, 0.0, 7.0));
    assert_eq!(
        drop_ball(&mut lab, Vec3::y(), QueryFilter::default()),
        None,
        "nothing is seen before a step"
    );
    lab.run(0.1);
    let errors = (0..400).filter_map(|i| {
        drop_ball(
            &mut lab,
            v(i as f32 * 0.31, 1.0, 7.0),
            QueryFilter::default(),
        )
    });
    expect(
        "the worst error",
        errors
            .map(|(_, went)| (went - 0.7).abs())
            .fold(0.0, f32::max),
        0.002..,
    );
    let walk = lab.walk(heading(80.0), 30.0);
    expect(
        "the trembling",
        walk.hugs()
            .steps()
            .map(|step| step.y.abs())
            .fold(0.0, f32::max),
        ..0.0001,
    );
}
