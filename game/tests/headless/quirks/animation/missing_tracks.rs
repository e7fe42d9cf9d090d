//! A channel that one clip of a blend lacks is not blended.

use crate::lab::*;
use fyrox::scene::animation::{
    absm::{BlendPose, Machine, PoseNode, State},
    AnimationContainer, AnimationPoseExt,
};

#[test]
fn a_channel_that_only_one_clip_has_plays_in_full_whatever_the_weights() {
    let mut lab = Lab::default();
    let root = lab.graph().get_root();
    let [arm, leg] = [0, 1].map(|_| lab.add_pivot(root, Vec3::zeros()));
    let (mut machine, mut clips) = (Machine::new(), AnimationContainer::new());
    let layer = &mut machine.layers_mut()[0];
    let poses = [&[(leg, 0.0), (arm, 2.0)][..], &[(leg, 2.0)]].map(|moves| {
        let clip = clips.add(sliding_clip(moves));
        BlendPose::with_constant_weight(0.5, layer.add_node(PoseNode::make_play_animation(clip)))
    });
    let blend = layer.add_node(PoseNode::make_blend_animations(poses.to_vec()));
    let state = layer.add_state(State::new("", blend));
    layer.set_entry_state(state);
    machine.evaluate_pose(&mut clips, 0.5);
    machine.evaluate_pose(&mut clips, 0.0).apply(lab.graph());
    expect_near(
        "the leg, which both clips move",
        lab.place_of(leg).x,
        0.5,
        0.001,
    );
    expect_near("the arm", lab.place_of(arm).x, 1.0, 0.001);
}
