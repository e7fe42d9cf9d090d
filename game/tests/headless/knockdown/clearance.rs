//! The trunk, the arms and the legs keep out of stairs and crates while the character gets up.

use super::anywhere::case;
use crate::lab::*;

/// Metres that the line of a bone may be inside a solid.
const DEEPEST: f32 = 0.02;

const ENDS: [HumanoidBone; 4] = [
    HumanoidBone::LeftHand,
    HumanoidBone::RightHand,
    HumanoidBone::LeftFoot,
    HumanoidBone::RightFoot,
];

/// Points along every bone of the arms and the legs, from where they leave the trunk out to the fingers
/// and the toes.
fn along_limbs(lab: &Lab) -> Vec<Vec3> {
    let graph = &lab.engine.scenes[lab.scene].graph;
    let bones = ENDS.into_iter().flat_map(|end| {
        let elbow_or_knee = graph[lab.role(end)].parent();
        graph.traverse_iter(elbow_or_knee).enumerate()
    });
    let points = bones.flat_map(|(index, (joint, node))| {
        let (from, to) = (lab.shown_at(node.parent()), lab.shown_at(joint));
        // The first quarter of a thigh or an upper arm is in the trunk.
        let first_step = if index == 0 { 3 } else { 1 };
        (first_step..=8).map(move |step| from.lerp(&to, step as f32 / 8.0))
    });
    points.collect()
}

/// Points along the spine, from the hips to the head, and out to the shoulders and the hip joints.
fn along_trunk(lab: &Lab) -> Vec<Vec3> {
    let graph = &lab.engine.scenes[lab.scene].graph;
    let hips = lab.role(HumanoidBone::Hips);
    let limb_tops = ENDS.map(|end| graph[graph[lab.role(end)].parent()].parent());
    let ends = limb_tops.into_iter().chain([lab.role(HumanoidBone::Head)]);
    let bones = ends.flat_map(|end| {
        let line = std::iter::successors(Some(end), |node| Some(graph[*node].parent()));
        line.take_while(|node| *node != hips)
    });
    let points = bones.flat_map(|bone| {
        let (from, to) = (lab.shown_at(graph[bone].parent()), lab.shown_at(bone));
        (0..=4).map(move |step| from.lerp(&to, step as f32 / 4.0))
    });
    points.collect()
}

/// Gets a fallen character up, with its bones kept out of what `depth_of` measures against.
#[track_caller]
fn gets_up_clear(lab: &mut Lab, depth_of: impl Fn(&Lab, &[Vec3]) -> f32) {
    lab.knockdown().get_up();
    let mut frames = lab.film_until(3.0, Knockdown::is_getting_up);
    let (mut depths, mut deepest_trunk) = (Vec::new(), f32::MIN);
    while lab.knockdown().is_down() {
        frames.extend(lab.film_until(1.0, |_| true).pop());
        depths.push(depth_of(lab, &along_limbs(lab)));
        deepest_trunk = deepest_trunk.max(depth_of(lab, &along_trunk(lab)));
        assert!(depths.len() as f32 <= 6.0 * lab.setting.hertz);
    }
    let deepest = depths.iter().copied().fold(f32::MIN, f32::max);
    expect("the deepest limb", deepest, ..DEEPEST);
    expect("the deepest part of the trunk", deepest_trunk, ..0.0);
    expect("the longest leap", longest_leap(&frames), ..LONGEST_LEAP);
}

#[test]
fn nothing_passes_through_a_stair_or_a_block() {
    for_each_seed(
        12,
        &[21, 22, 23, 29, 42, 43, 44, 102, 181, 223, 228, 262],
        |seed| {
            // Only the cases among clutter and on stairs.
            let (mut lab, blocks, blow) = case(seed / 2 * 4 + 1 + seed % 2, None);
            lab.fall_to_rest(blow);
            gets_up_clear(&mut lab, |_, points| depth_in(&blocks, points));
        },
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn no_other_humanoids_hips_or_head_pass_through_a_stair_or_a_block() {
    for actor in HUMANOIDS {
        println!("{}", actor.file);
        for_each_seed(12, &[], |seed| {
            let (mut lab, blocks, blow) = case(seed / 2 * 4 + 1 + seed % 2, Some(actor));
            lab.fall_to_rest(blow);
            lab.knockdown().get_up();
            lab.film_until(3.0, Knockdown::is_getting_up);
            while lab.knockdown().is_down() {
                lab.run_engine(1);
                let depth = depth_in(&blocks, &[lab.hips(), lab.head()]);
                expect("the depth of the hips or the head", depth, ..0.0);
            }
        });
    }
}

#[test]
fn nothing_passes_through_a_loose_crate() {
    for_each_seed(8, &[], |seed| {
        let mut lab = Lab::faller();
        lab.fall_to_rest(heading(30.0 * seed as f32) * 3.0);
        // As near to each hand as there is room for.
        let (lying, half) = (lab.places(&lab.body_joints()), Vec3::repeat(0.2));
        let crates = [HumanoidBone::LeftHand, HumanoidBone::RightHand].map(|hand| {
            let hand = lab.shown_at(lab.role(hand));
            let mut places = (0..400).map(|index| {
                v(hand.x, half.y, hand.z) + heading(47.0 * index as f32) * 0.003 * index as f32
            });
            let is_clear = |place: &Vec3| {
                depth_in(&[Block::between(place - half, place + half)], &lying) < -0.18
            };
            let shape = ColliderShape::cuboid(half.x, half.y, half.z);
            lab.add_body(
                RigidBodyType::Dynamic,
                shape,
                places.find(is_clear).unwrap(),
                60.0,
            )
        });
        lab.play(0.5);
        gets_up_clear(&mut lab, |lab, points| {
            let blocks = crates.map(|body| {
                let local = lab.node(body).local_transform();
                let pose = Isometry3::from_parts((**local.position()).into(), **local.rotation());
                Block { pose, half }
            });
            depth_in(&blocks, points)
        });
    });
}
