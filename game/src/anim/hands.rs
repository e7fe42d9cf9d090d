//! The shapes that retargeting gives a hand. Rigs are built with stiff, flat hands.

use crate::{
    geometry::{direction, horizontal, shortest_turn, turn_about, Vec3},
    skeleton::humanoid::Humanoid,
};
use fyrox::core::algebra::UnitQuaternion;

type Turn = UnitQuaternion<f32>;

/// Radians that a finger's knuckle, middle joint and last joint are bent by.
const RELAXED: [f32; 3] = [0.35; 3];
const CLOSED: [f32; 3] = [1.1, 1.45, 0.8];
/// A joint that is nearer to the wrist than this share of the furthest joint's distance starts a bone
/// in the palm. Knuckles are at over half of that distance, and such joints at about a fifth.
const PALM: f32 = 0.4;
/// Where the thumb of a fist points: along the hand, out of the palm, and away from the fingers.
const THUMB_AIM: Vec3 = Vec3::new(0.82, 0.55, 0.15);
/// Radians that each outer joint of a fist's thumb is bent by, across the fingers.
const THUMB_BEND: f32 = 0.35;

/// The shape of both hands, for the length of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hands {
    /// Hanging open, with the fingers a little bent.
    Relaxed,
    /// In a runner's loose fist.
    Closed,
    /// Relaxed, in a clip that leans on the floor. A long arm bends to keep its hand out of the floor.
    Braced,
}

/// A hand's directions at rest.
struct HandAxes {
    along: Vec3,
    out_of_palm: Vec3,
    to_thumb: Vec3,
}

impl Hands {
    /// The joints of one hand, parents first, each with its bend from rest in the tree's space.
    pub(super) fn bends(self, body: &Humanoid, side: usize) -> Vec<(usize, Turn)> {
        let Some(axes) = HandAxes::of(body, side) else {
            return Vec::new();
        };
        match self {
            Self::Relaxed | Self::Braced => finger_bends(body, side, &axes, RELAXED),
            Self::Closed => {
                let fingers = finger_bends(body, side, &axes, CLOSED);
                [fingers, thumb_bends(body, side, &axes)].concat()
            }
        }
    }
}

impl HandAxes {
    /// `None` for a hand with no fingers.
    fn of(body: &Humanoid, side: usize) -> Option<Self> {
        let joints = body.fingers[side].iter();
        let along = direction(joints.map(|joint| from_wrist(body, side, *joint)).sum())?;
        // At rest the palms face down or inwards, so the thumbs are in front.
        let to_thumb = direction(horizontal(body.front, along))?;
        Some(Self {
            along,
            out_of_palm: along.cross(&to_thumb) * [1.0, -1.0][side],
            to_thumb,
        })
    }
}

fn from_wrist(body: &Humanoid, side: usize, joint: usize) -> Vec3 {
    body.tree.nodes[joint].origin() - body.arms[side].tip
}

fn finger_bends(
    body: &Humanoid,
    side: usize,
    axes: &HandAxes,
    curls: [f32; 3],
) -> Vec<(usize, Turn)> {
    let joints = &body.fingers[side];
    let distance = |joint: &usize| from_wrist(body, side, *joint).norm();
    let palm = PALM * joints.iter().map(distance).fold(0.0, f32::max);
    let bends = |joint: &usize| joints.contains(joint) && distance(joint) > palm;
    let axis = axes.along.cross(&axes.out_of_palm);
    let bend = |joint: usize| {
        // 1 for a knuckle, and 0 in the palm.
        let place = body.tree.lineage(joint).take_while(bends).count();
        let curl = place.checked_sub(1).and_then(|index| curls.get(index));
        turn_about(axis, curl.copied().unwrap_or(0.0))
    };
    joints.iter().map(|&joint| (joint, bend(joint))).collect()
}

/// Lays the thumb against the closed fingers, from wherever it sticks out at rest.
fn thumb_bends(body: &Humanoid, side: usize, axes: &HandAxes) -> Vec<(usize, Turn)> {
    // One joint alone shows no direction, and may be a prop.
    let [root, outer @ .., last] = &body.thumbs[side][..] else {
        return Vec::new();
    };
    let span = from_wrist(body, side, *last) - from_wrist(body, side, *root);
    let Some(at_rest) = direction(span) else {
        return Vec::new();
    };
    let aim =
        axes.along * THUMB_AIM.x + axes.out_of_palm * THUMB_AIM.y + axes.to_thumb * THUMB_AIM.z;
    let swing = shortest_turn(at_rest, aim.normalize(), axes.out_of_palm);
    let across = swing.inverse() * axes.to_thumb.cross(&aim).normalize();
    let outer = outer.iter().chain([last]);
    let bent = outer.map(|joint| (*joint, turn_about(across, THUMB_BEND)));
    [(*root, swing)].into_iter().chain(bent).collect()
}
