//! Lays a hand flat on a surface, fingers up and thumb inwards.

use super::writer::{facing, part_of, BodyWriter, Rotation};
use crate::{
    geometry::{angle_about, direction, horizontal, smoothstep, turn_about, Vec3},
    skeleton::humanoid::Limb,
};
use fyrox::core::{algebra::Matrix4, visitor::prelude::*};

/// The share of its length that an arm pushes at.
const BENT: f32 = 0.85;
/// In arm lengths: from the wrist to the middle of the palm.
const PALM: f32 = 0.13;
/// In arm lengths: how far a hand is held back half way to the surface, while its fingers point at it.
const HELD_BACK: f32 = 0.4;
/// The weight from which the hand turns. Until the arm is raised, that would be half a turn either way.
const TURNS_FROM: f32 = 0.3;
/// The forearm's share of the hand's roll, so that the wrist is not wrung.
const FOREARM_ROLL: f32 = 0.6;
/// How far the elbow points outwards for each unit that it points down.
const ELBOW_OUT: f32 = 0.6;

/// A place on a surface.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Spot {
    pub point: Vec3,
    /// The unit vector out of the surface.
    pub normal: Vec3,
}

/// From the shoulder to the wrist, in metres.
pub fn arm_length(bones: &BodyWriter) -> f32 {
    let arm = &bones.body.arms[0];
    let (shoulder, elbow) = (
        bones.body.tree.nodes[arm.upper].origin(),
        rest_elbow(bones, arm),
    );
    ((elbow - shoulder).norm() + (arm.tip - elbow).norm()) * bones.scale()
}

/// The same, in a push.
pub fn working_length(bones: &BodyWriter) -> f32 {
    arm_length(bones) * BENT
}

fn rest_elbow(bones: &BodyWriter, arm: &Limb) -> Vec3 {
    bones.body.tree.nodes[arm.lower.unwrap_or(arm.upper)].origin()
}

/// The way of the fingers in the rest space. The thumb is to the front there, in a T pose or an A pose.
fn rest_fingers(bones: &BodyWriter, arm: &Limb) -> Vec3 {
    direction(arm.tip - rest_elbow(bones, arm)).unwrap_or(-bones.body.up)
}

/// The first joint of the thumb: the hand's one branch of bones that is no finger.
fn thumb_of(bones: &BodyWriter, side: usize) -> Option<usize> {
    let (tree, fingers) = (&bones.body.tree, &bones.body.fingers[side]);
    let hand = bones.body.arms[side].end.filter(|_| !fingers.is_empty())?;
    joints_under(bones, hand).find(|it| tree.nodes[*it].parent == hand && !fingers.contains(it))
}

fn joints_under<'a>(bones: &BodyWriter<'a>, bone: usize) -> impl Iterator<Item = usize> + 'a {
    let (tree, is_bone) = (&bones.body.tree, &bones.body.is_bone);
    let under = (bone + 1..tree.nodes.len()).take_while(move |node| tree.is_within(*node, bone));
    under.filter(|node| is_bone[*node])
}

/// 1 for the arm on the model's left, and -1 for the other.
fn leftness(bones: &BodyWriter, side: usize) -> f32 {
    let x = |side: usize| bones.rest_position(bones.body.arms[side].upper).x;
    (x(side) - x(1 - side)).signum()
}

/// The way of the fingers on a surface: up it, or forwards on its top.
fn fingers_on(spot: &Spot) -> Vec3 {
    direction(horizontal(Vec3::y(), spot.normal)).unwrap_or_else(Vec3::z)
}

/// Where the wrist is while the skin of the hand just touches the spot.
pub fn wrist_on(bones: &BodyWriter, side: usize, spot: &Spot) -> Vec3 {
    let arm = &bones.body.arms[side];
    let fingers = rest_fingers(bones, arm);
    let beyond_wrist = |bone: usize, way: Vec3| {
        (bones.skin_extent(bone, thumb_of(bones, side), &Matrix4::identity(), way)
            - arm.tip.dot(&way))
            * bones.scale()
    };
    let Some(hand) = arm.end else {
        // With no wrist to bend, the end of the arm touches.
        let last = arm.lower.unwrap_or(arm.upper);
        return spot.point + spot.normal * beyond_wrist(last, fingers).max(0.0);
    };
    let palm = fingers.cross(&bones.body.front) * if side == 0 { 1.0 } else { -1.0 };
    let thickness = beyond_wrist(hand, direction(palm).unwrap_or(fingers));
    spot.point + spot.normal * thickness - fingers_on(spot) * (PALM * arm_length(bones))
}

/// Takes the hand from where the clip has it to the spot, by `weight`.
pub fn place(bones: &mut BodyWriter, side: usize, spot: &Spot, weight: f32) {
    let held_back = HELD_BACK * arm_length(bones) * 4.0 * weight * (1.0 - weight);
    let wrist = wrist_on(bones, side, spot) + spot.normal * held_back;
    let leftness = leftness(bones, side);
    let elbow = Vec3::new(leftness * ELBOW_OUT, -1.0, 0.0);
    bones.reach(side, wrist, elbow, weight);

    let arm = &bones.body.arms[side];
    let (Some(forearm), Some(hand)) = (arm.lower, arm.end) else {
        // Any fingers hang from the forearm.
        return open(bones, arm.lower.unwrap_or(arm.upper), weight);
    };
    let weight = smoothstep((weight - TURNS_FROM) / (1.0 - TURNS_FROM));
    let carry = bones.carry(hand);
    let [fingers, thumb] =
        [rest_fingers(bones, arm), bones.body.front].map(|way| carry.transform_vector(&way));
    let flat_thumb = fingers_on(spot).cross(&spot.normal) * leftness;
    let lay_flat = facing(fingers_on(spot), flat_thumb) * facing(fingers, thumb).inverse();
    let axis = direction(bones.position(hand) - bones.position(forearm)).unwrap_or_else(Vec3::z);
    let roll = angle_about(thumb, flat_thumb, axis) * FOREARM_ROLL * weight;
    bones.turn(forearm, turn_about(axis, roll));
    bones.turn(hand, part_of(lay_flat, weight) * turn_about(axis, -roll));
    open(bones, hand, weight);
    if let Some(thumb) = thumb_of(bones, side) {
        flatten_thumb(bones, thumb, spot, weight);
    }
}

/// Straightens the fingers and the thumb to their rest, since a fist would go into the surface.
fn open(bones: &mut BodyWriter, hand: usize, weight: f32) {
    for joint in joints_under(bones, hand) {
        let parent = bones.body.tree.nodes[joint].parent;
        let uncurl = bones.orientation(parent) * bones.orientation(joint).inverse();
        bones.turn(joint, part_of(uncurl, weight));
    }
}

/// Even at rest, a thumb stands out from the palm.
fn flatten_thumb(bones: &mut BodyWriter, thumb: usize, spot: &Spot, weight: f32) {
    let Some(tip) = joints_under(bones, thumb).last() else {
        return;
    };
    let way = bones.position(tip) - bones.position(thumb);
    if let Some(turn) = Rotation::rotation_between(&way, &horizontal(way, spot.normal)) {
        bones.turn(thumb, part_of(turn, weight));
    }
}
