//! At the seam of a loop, root motion reads a clip's first position track.

use crate::lab::*;
use fyrox::generic_animation::RootMotionSettings;

#[test]
fn root_motion_leaps_at_the_seam_of_a_loop_unless_its_track_is_the_first() {
    let (prop, hips) = (Handle::new(1, 1), Handle::new(2, 1));
    let longest_step = |moves: &[(Handle<Node>, f32)]| {
        let mut clip = sliding_clip(moves);
        clip.set_loop(true);
        clip.set_root_motion_settings(Some(RootMotionSettings {
            node: hips,
            ..Default::default()
        }));
        let steps = (0..8).map(|_| {
            clip.tick(0.3);
            clip.root_motion().unwrap().delta_position.x
        });
        steps.fold(0.0, f32::max)
    };
    let first = longest_step(&[(hips, 1.0), (prop, 8.0)]);
    expect_near("the step with the hips first", first, 0.3, 0.001);
    let second = longest_step(&[(prop, 8.0), (hips, 1.0)]);
    expect("the step with the hips second", second, 5.0..);
}
