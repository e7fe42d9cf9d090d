//! Root motion reads a clip's first position track.

use crate::lab::*;
use fyrox::generic_animation::RootMotionSettings;

#[test]
fn root_motion_follows_the_first_track_and_not_its_own_node() {
    let (prop, hips) = (Handle::new(1, 1), Handle::new(2, 1));
    let mut clip = sliding_clip(&[(prop, 8.0), (hips, 1.0)]);
    clip.set_root_motion_settings(Some(RootMotionSettings {
        node: hips,
        ..Default::default()
    }));
    clip.tick(0.25);
    clip.tick(0.25);
    expect_near(
        "the step",
        clip.root_motion().unwrap().delta_position.x,
        2.0,
        0.001,
    );
}
