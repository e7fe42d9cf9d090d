//! Carries a pose from one person's skeleton to another's.
//!
//! Each bone takes the turn that its counterpart has made from rest, in the body's own axes, so the
//! bones' axes do not matter. A limb is first swung to where its counterpart points at rest, which
//! makes a T pose and an A pose the same. Last, the hips and the legs give a little, so that the soles
//! are as high as the source's whatever the proportions.

mod legs;
mod measures;

pub use measures::Landmarks;

use super::Hands;
use crate::{
    geometry::{direction, horizontal, shortest_turn, Vec3},
    skeleton::humanoid::{Humanoid, Limb},
};
use fyrox::core::algebra::{Matrix3, Matrix4, UnitQuaternion};

type Turn = UnitQuaternion<f32>;
type Pose = [Matrix4<f32>];

/// How one node is posed.
#[derive(Clone, Copy, Default)]
struct NodeTarget {
    /// From rest, in the tree's space. `None` follows the parent.
    turn: Option<Turn>,
    /// Where the node's origin is put. `None` leaves the place to the parent.
    place: Option<Vec3>,
}

pub struct Retargeter<'a> {
    from: &'a Humanoid,
    to: &'a Humanoid,
    /// Takes the source's axes to the target's.
    across: Turn,
    /// The target's legs in lengths of the source's.
    scale: f32,
    hands: Hands,
    /// The left hand's joints and the right's, each with its bend from rest.
    finger_bends: [Vec<(usize, Turn)>; 2],
}

/// The turn that is left of a matrix without its scale. A mirror must have been cancelled.
pub fn rotation_of(mut axes: Matrix3<f32>) -> Turn {
    for mut axis in axes.column_iter_mut() {
        axis.normalize_mut();
    }
    let turn = Turn::from_basis_unchecked(&[0, 1, 2].map(|axis| axes.column(axis).into_owned()));
    Turn::new_normalize(turn.into_inner())
}

fn swing(from: Vec3, to: Vec3, axis: Vec3) -> Turn {
    let ways = direction(from).zip(direction(to));
    ways.map_or(Turn::identity(), |(from, to)| shortest_turn(from, to, axis))
}

impl<'a> Retargeter<'a> {
    pub fn new(from: &'a Humanoid, to: &'a Humanoid, hands: Hands) -> Self {
        let axes = |body: &Humanoid| Turn::face_towards(&body.front, &body.up);
        Self {
            from,
            to,
            across: axes(to) * axes(from).inverse(),
            scale: to.leg_length() / from.leg_length(),
            hands,
            finger_bends: [0, 1].map(|side| hands.bends(to, side)),
        }
    }

    /// Takes the source's matrices and returns the target's. Each set is in its own tree's space.
    pub fn pose(&self, source: &Pose) -> Vec<Matrix4<f32>> {
        let (from, to) = (self.from, self.to);
        let mut targets = vec![NodeTarget::default(); to.tree.nodes.len()];
        let neck = |body: &Humanoid| [&body.spine[body.spine.len() - 1..], &body.neck].concat();
        self.bend(source, &neck(from), &neck(to), &mut targets);
        // A body with no head has its face on its chest, which must then look where the head does.
        let spine = if to.neck.is_empty() {
            &[&from.spine[..], &from.neck].concat()
        } else {
            &from.spine
        };
        self.bend(source, spine, &to.spine, &mut targets);
        for side in 0..2 {
            self.pose_arm(source, side, &mut targets);
        }
        self.stand(source, &mut targets);
        if self.hands == Hands::Braced {
            self.lift_hands(source, &mut targets);
        }
        to.posed(&targets)
    }

    fn turn(&self, source: &Pose, node: usize) -> Turn {
        self.across * self.from.turn(source, node) * self.across.inverse()
    }

    /// Spreads the turns of one chain of bones over another, which may have more or fewer.
    fn bend(&self, source: &Pose, from: &[usize], to: &[usize], targets: &mut [NodeTarget]) {
        let given = self.from.shares(from);
        for (bone, share) in to.iter().zip(self.to.shares(to)) {
            let after = given
                .iter()
                .position(|at| *at >= share)
                .unwrap_or(from.len() - 1);
            let before = after.saturating_sub(1);
            let between = (share - given[before]) / (given[after] - given[before]);
            let [a, b] = [before, after].map(|index| self.turn(source, from[index]));
            targets[*bone].turn = Some(if between.is_finite() {
                a.try_slerp(&b, between.clamp(0.0, 1.0), 0.0).unwrap_or(b)
            } else {
                b
            });
        }
    }

    /// The directions of a limb's two halves in the source, in the target's space.
    fn ways(&self, source: &Pose, limb: &Limb) -> [Vec3; 2] {
        let [root, middle, tip] = self.from.joints(source, limb);
        [middle - root, tip - middle].map(|way| self.across * way.normalize())
    }

    /// Points the halves of the limb `to` along `ways`, rolled as the source's limb `from` is.
    /// Returns the swing from the last half's rest direction to its counterpart's.
    fn point(
        &self,
        source: &Pose,
        from: &Limb,
        to: &Limb,
        ways: [Vec3; 2],
        targets: &mut [NodeTarget],
    ) -> Turn {
        let front = self.to.front;
        let [root, middle, tip] = self.to.joints(&self.to.rest(), to);
        let at_rest = self.ways(&self.from.rest(), from);
        let ways = match to.lower {
            Some(_) => ways,
            None => [ways[0] + ways[1]; 2],
        };
        let halves = [
            (Some(to.upper), from.upper, middle - root),
            (to.lower, from.lower.unwrap_or(from.upper), tip - middle),
        ];
        let mut aligned = Turn::identity();
        for (half, (bone, counterpart, way)) in halves.into_iter().enumerate() {
            let Some(bone) = bone else {
                break;
            };
            aligned = swing(aligned * way, at_rest[half], front) * aligned;
            let turn = self.turn(source, counterpart) * aligned;
            targets[bone].turn = Some(swing(turn * way, ways[half], front) * turn);
        }
        aligned
    }

    fn pose_arm(&self, source: &Pose, side: usize, targets: &mut [NodeTarget]) {
        let (from, to) = (&self.from.arms[side], &self.to.arms[side]);
        let aligned = self.point(source, from, to, self.ways(source, from), targets);
        if let Some((collar, counterpart)) = to.extra.zip(from.extra) {
            targets[collar].turn = Some(self.turn(source, counterpart));
        }
        let Some(hand) = to.end else {
            return;
        };
        let turn = self.turn(source, from.end.or(from.lower).unwrap_or(from.upper)) * aligned;
        targets[hand].turn = Some(turn);
        for &(joint, bend) in &self.finger_bends[side] {
            let above = targets[self.to.tree.nodes[joint].parent].turn;
            targets[joint].turn = above.map(|above| above * bend);
        }
    }

    /// Bends each arm whose hand is in the floor, until the hand lies on it. The hand keeps its turn.
    fn lift_hands(&self, source: &Pose, targets: &mut [NodeTarget]) {
        let to = self.to;
        let pose = to.posed(targets);
        for (side, arm) in to.arms.iter().enumerate() {
            let depth = -to.height(&pose, &to.hands[side]);
            if depth > 0.0 {
                let [shoulder, elbow, wrist] = to.joints(&pose, arm);
                let target = wrist + to.up * depth - shoulder;
                let ways = reach(elbow - shoulder, wrist - elbow, target, -to.front);
                self.point(source, &self.from.arms[side], arm, ways, targets);
            }
        }
    }
}

/// A thigh and a shin that span `target`. The knee stays on its present side, or else goes forwards.
fn reach(thigh: Vec3, shin: Vec3, target: Vec3, front: Vec3) -> [Vec3; 2] {
    /// A knee that is nearer than this share of the thigh to the straight line shows no side.
    const STRAIGHT: f32 = 0.02;
    let upper = thigh.norm();
    let lower = shin.norm();
    let along = target.normalize();
    let span = target.norm().min(upper + lower);
    let to_knee = (span * span + upper * upper - lower * lower) / (2.0 * span);
    let side = horizontal(thigh, (thigh + shin).normalize()) + front * STRAIGHT * upper;
    let side = direction(horizontal(side, along)).unwrap_or(front);
    let knee = along * to_knee + side * (upper * upper - to_knee * to_knee).max(0.0).sqrt();
    [knee, along * span - knee]
}
