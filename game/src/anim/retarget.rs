//! Carries a pose from one person's skeleton to another's.
//!
//! Each bone takes the turn that its counterpart has made from rest, in the body's own axes, so the
//! bones' axes do not matter. A limb is first swung to where its counterpart points at rest, which
//! makes a T pose and an A pose the same. Last, the hips and the legs give a little, so that the soles
//! are as high as the source's whatever the proportions.

use super::Hands;
use crate::{
    geometry::{direction, horizontal, shortest_turn, Vec3},
    skeleton::humanoid::{Humanoid, Limb, Mark},
};
use fyrox::core::algebra::{Matrix3, Matrix4, UnitQuaternion};

type Turn = UnitQuaternion<f32>;
type Pose = [Matrix4<f32>];

/// Radians by which a thigh or a shin may leave the source's direction to keep its foot planted.
const LEEWAY: f32 = 0.13;
/// A foot counts as planted, less and less, up to this share of the leg's length over the floor.
const PLANTED: f32 = 0.08;
/// The share of the leg's length by which a planted foot may miss the floor.
const UNSEEN: f32 = 0.01;
/// The share of the leg's length over the floor at which a round foot is in line with its shin.
const STUMP_LIFT: f32 = 0.3;
/// Rounds of fitting the legs. Each round at least halves the error.
const PASSES: usize = 4;

/// How one node is posed.
#[derive(Clone, Copy, Default)]
struct NodeTarget {
    /// From rest, in the tree's space. `None` follows the parent.
    turn: Option<Turn>,
    /// Where the node's origin is put. `None` leaves the place to the parent.
    place: Option<Vec3>,
}

/// The points by which a pose is placed.
#[derive(Clone, Copy, Debug)]
pub struct Landmarks {
    pub wrists: [Vec3; 2],
    /// Between the hip joints.
    pub pelvis: Vec3,
    /// Where the head turns on the neck.
    pub head: Vec3,
    /// Under the pelvis, and as low as the lower sole.
    pub sole: Vec3,
}

impl Landmarks {
    pub fn hands(&self) -> Vec3 {
        (self.wrists[0] + self.wrists[1]) / 2.0
    }

    pub fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            wrists: [0, 1].map(|side| self.wrists[side].lerp(&other.wrists[side], share)),
            pelvis: self.pelvis.lerp(&other.pelvis, share),
            head: self.head.lerp(&other.head, share),
            sole: self.sole.lerp(&other.sole, share),
        }
    }

    pub fn transformed(&self, matrix: &Matrix4<f32>) -> Self {
        let moved = |point: Vec3| matrix.transform_point(&point.into()).coords;
        Self {
            wrists: self.wrists.map(moved),
            pelvis: moved(self.pelvis),
            head: moved(self.head),
            sole: moved(self.sole),
        }
    }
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

impl Humanoid {
    /// Takes what is at rest on `node` to where the pose has it.
    fn motion(&self, pose: &Pose, node: usize) -> Matrix4<f32> {
        pose[node]
            * self.tree.nodes[node]
                .matrix
                .try_inverse()
                .unwrap_or_default()
    }

    fn moved(&self, pose: &Pose, node: usize, point: Vec3) -> Vec3 {
        self.motion(pose, node)
            .transform_point(&point.into())
            .coords
    }

    fn turn(&self, pose: &Pose, node: usize) -> Turn {
        rotation_of(self.motion(pose, node).fixed_view::<3, 3>(0, 0).into())
    }

    /// The hip, the knee and the ankle, or the shoulder, the elbow and the wrist. A stiff limb's
    /// middle joint is half way.
    fn joints(&self, pose: &Pose, limb: &Limb) -> [Vec3; 3] {
        let root = pose[limb.upper].column(3).xyz();
        let carrier = limb.end.or(limb.lower).unwrap_or(limb.upper);
        let tip = self.moved(pose, carrier, limb.tip);
        let middle = limb.lower.map(|lower| pose[lower].column(3).xyz());
        [root, middle.unwrap_or((root + tip) / 2.0), tip]
    }

    /// How far over the floor the lowest of the `marks` is.
    fn height(&self, pose: &Pose, marks: &[Mark]) -> f32 {
        let chunks = marks.chunk_by(|a, b| a.0 == b.0);
        let heights = chunks.flat_map(|marks| {
            let motion = self.motion(pose, marks[0].0);
            let places = marks.iter().map(move |(_, point)| motion * point.push(1.0));
            places.map(|place| place.xyz().dot(&self.up))
        });
        heights.fold(f32::MAX, f32::min) - self.floor
    }

    pub fn landmarks(&self, pose: &Pose) -> Landmarks {
        let origin = |bone: usize| pose[bone].column(3).xyz();
        let pelvis = (origin(self.legs[0].upper) + origin(self.legs[1].upper)) / 2.0;
        let [left, right] = self.legs.each_ref().map(|leg| self.height(pose, &leg.sole));
        let shoulders = (origin(self.arms[0].upper) + origin(self.arms[1].upper)) / 2.0;
        Landmarks {
            wrists: self.arms.each_ref().map(|arm| self.joints(pose, arm)[2]),
            pelvis,
            head: self.neck.last().map_or(shoulders, |head| origin(*head)),
            sole: horizontal(pelvis, self.up) + self.up * (self.floor + left.min(right)),
        }
    }

    /// How far the rest pose is from standing straight, with its two sides alike, in lengths of a leg.
    pub fn slouch(&self) -> f32 {
        let rest = self.rest();
        let pelvis = self.pelvis();
        let side = self.up.cross(&self.front);
        let mirrored = |point: Vec3| point - side * 2.0 * (point - pelvis).dot(&side);
        let lopsided = [&self.legs, &self.arms].into_iter().flat_map(|limbs| {
            let [left, right] = limbs.each_ref().map(|limb| self.joints(&rest, limb));
            (0..3).map(move |joint| (mirrored(left[joint]) - right[joint]).norm())
        });
        let [_, knee, _] = self.joints(&rest, &self.legs[0]);
        let upright = [knee, self.landmarks(&rest).head];
        let leaning = upright.map(|point| (point - pelvis).dot(&self.front).abs());
        lopsided.chain(leaning).sum::<f32>() / 4.0 / self.leg_length()
    }

    pub fn rest(&self) -> Vec<Matrix4<f32>> {
        self.tree.nodes.iter().map(|node| node.matrix).collect()
    }

    /// How far along a chain each of its bones is, from 0 to 1.
    fn shares(&self, chain: &[usize]) -> Vec<f32> {
        let height = |bone: &usize| self.tree.nodes[*bone].origin().dot(&self.up);
        let (low, high) = (height(&chain[0]), height(&chain[chain.len() - 1]));
        let mut shares: Vec<_> = chain
            .iter()
            .map(|bone| (height(bone) - low) / (high - low))
            .collect();
        shares[0] = 0.0;
        shares[chain.len() - 1] = 1.0;
        shares
    }

    fn posed(&self, targets: &[NodeTarget]) -> Vec<Matrix4<f32>> {
        let mut motions = vec![Matrix4::identity(); targets.len()];
        let mut pose = self.rest();
        for (index, node) in self.tree.nodes.iter().enumerate().skip(1) {
            let target = targets[index];
            let carried = motions[node.parent];
            let mut motion = target.turn.map_or(carried, Turn::to_homogeneous);
            let origin = node.origin().push(1.0);
            let place = target.place.unwrap_or((carried * origin).xyz());
            motion.append_translation_mut(&(place - (motion * origin).xyz()));
            motions[index] = motion;
            pose[index] = motion * node.matrix;
        }
        pose
    }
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

    /// The turn of a foot with no toes to roll over. It is flat while the source's `leg` is down, and
    /// goes with the `shin` as that lifts.
    fn stump(&self, source: &Pose, leg: &Limb, foot: Turn, shin: Turn) -> Turn {
        let flat = swing(foot * self.to.up, self.to.up, self.to.front) * foot;
        let lift = self.from.height(source, &leg.sole) / self.from.leg_length();
        let share = (lift / STUMP_LIFT).clamp(0.0, 1.0);
        flat.try_slerp(&shin, share, 0.0).unwrap_or(flat)
    }

    /// Poses the legs along `ways` under a pelvis that is at `pelvis`.
    fn pose_legs(
        &self,
        source: &Pose,
        pelvis: Vec3,
        ways: [[Vec3; 2]; 2],
        targets: &mut [NodeTarget],
    ) {
        let to = self.to;
        let hips = self.to.spine[0];
        let turn = targets[hips].turn.unwrap_or_default();
        for bone in [hips, to.base] {
            let place = pelvis + turn * (to.tree.nodes[bone].origin() - to.pelvis());
            targets[bone].turn = Some(turn);
            targets[bone].place = Some(place);
        }
        for ((from, leg), ways) in self.from.legs.iter().zip(&to.legs).zip(ways) {
            self.point(source, from, leg, ways, targets);
            let foot = from.end.map(|foot| self.turn(source, foot));
            if let Some(bone) = leg.end {
                let foot = foot.unwrap_or_default();
                let shin = leg
                    .lower
                    .filter(|_| leg.is_stump)
                    .and_then(|shin| targets[shin].turn);
                targets[bone].turn =
                    Some(shin.map_or(foot, |shin| self.stump(source, from, foot, shin)));
            }
            if let Some((toes, counterpart)) = leg.extra.zip(from.extra) {
                targets[toes].turn = Some(self.turn(source, counterpart));
            }
        }
        let pose = to.posed(targets);
        for leg in &to.legs {
            let loose = leg.end.filter(|foot| !to.tree.is_within(*foot, leg.upper));
            if let Some((foot, shin)) = loose.zip(leg.lower) {
                let from_ankle = to.tree.nodes[foot].origin() - leg.tip;
                let turn = targets[foot].turn.unwrap_or_default();
                targets[foot].place = Some(to.moved(&pose, shin, leg.tip) + turn * from_ankle);
            }
        }
    }

    fn stand(&self, source: &Pose, targets: &mut [NodeTarget]) {
        let from = self.from;
        let to = self.to;
        let up = self.to.up;
        let joints = from.legs.each_ref().map(|leg| from.joints(source, leg));
        let base = |body: &Humanoid| horizontal(body.pelvis(), body.up) + body.up * body.floor;
        let carry = |offset: Vec3| self.across * offset * self.scale;
        let mut pelvis = base(to) + carry((joints[0][0] + joints[1][0]) / 2.0 - base(from));
        let given = from.legs.each_ref().map(|leg| self.ways(source, leg));
        let soles = from
            .legs
            .each_ref()
            .map(|leg| from.height(source, &leg.sole) * self.scale);
        let planted = soles.map(|sole| (1.0 - sole / (PLANTED * to.leg_length())).clamp(0.0, 1.0));
        // In a leap neither foot is planted, and the lower one counts for more.
        let weights = soles.map(|sole| (0.01 + sole.max(0.0) / to.leg_length()).powi(-2));

        let mut ways = given;
        for pass in 0..=PASSES {
            self.pose_legs(source, pelvis, ways, targets);
            let pose = to.posed(targets);
            let misses = [0, 1].map(|side| soles[side] - to.height(&pose, &to.legs[side].sole));
            if to.legs[0].lower.is_none() {
                // With no knees to bend, the legs slide up into the body, until that meets the floor.
                for (leg, miss) in to.legs.iter().zip(misses) {
                    targets[leg.upper].place = Some(to.joints(&pose, leg)[0] + up * miss);
                }
                let sunk = |marks: &[Mark]| (-to.height(&pose, marks)).max(0.0);
                // Arms with no elbows do the same.
                for arm in &to.arms {
                    let lift = sunk(&arm.sole).max(sunk(&to.trunk));
                    targets[arm.upper].place = Some(to.joints(&pose, arm)[0] + up * lift);
                }
                return self.pose_legs(source, pelvis + up * sunk(&to.trunk), ways, targets);
            }
            let rise =
                (misses[0] * weights[0] + misses[1] * weights[1]) / (weights[0] + weights[1]);
            pelvis += up * rise;
            for side in (0..2).filter(|_| pass < PASSES) {
                let [hip, knee, ankle] = to.joints(&pose, &to.legs[side]);
                // The source's own stride, so that the foot goes back as steadily as the source's.
                let stride = carry(joints[side][2] - joints[side][0]) - (ankle - hip);
                let shift = (horizontal(stride, up) + up * (misses[side] - rise)) * planted[side];
                let bent = reach(knee - hip, ankle - knee, ankle - hip + shift, to.front);
                ways[side] = [0, 1].map(|half| {
                    let turn = swing(given[side][half], bent[half], up).scaled_axis();
                    Turn::new(turn.cap_magnitude(LEEWAY)) * given[side][half]
                });
            }
        }
        self.pose_legs(source, pelvis, ways, targets);
        // A leg slides in its hip to make up any error that bending has left, as with a huge boot.
        let pose = to.posed(targets);
        let unseen = UNSEEN * to.leg_length();
        for (side, leg) in to.legs.iter().enumerate() {
            let height = to.height(&pose, &leg.sole);
            let miss = (soles[side] - height) * planted[side];
            let slide = miss - miss.clamp(-unseen, unseen);
            // Nor may such a boot drag as it swings.
            let drag = soles[side].min(PLANTED * to.leg_length()) - unseen - height;
            let slide = up * if drag > 0.0 { drag.max(slide) } else { slide };
            targets[leg.upper].place = Some(to.joints(&pose, leg)[0] + slide);
        }
        self.pose_legs(source, pelvis, ways, targets);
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
