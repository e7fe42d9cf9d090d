//! Where a humanoid's joints and soles are in a pose, and the pose that turns of its bones make.

use super::{rotation_of, NodeTarget, Pose, Turn};
use crate::{
    geometry::{horizontal, Vec3},
    skeleton::humanoid::{Humanoid, Limb, Mark},
};
use fyrox::core::algebra::Matrix4;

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

impl Humanoid {
    /// Takes what is at rest on `node` to where the pose has it.
    fn motion(&self, pose: &Pose, node: usize) -> Matrix4<f32> {
        pose[node]
            * self.tree.nodes[node]
                .matrix
                .try_inverse()
                .unwrap_or_default()
    }

    pub(super) fn moved(&self, pose: &Pose, node: usize, point: Vec3) -> Vec3 {
        self.motion(pose, node)
            .transform_point(&point.into())
            .coords
    }

    pub(super) fn turn(&self, pose: &Pose, node: usize) -> Turn {
        rotation_of(self.motion(pose, node).fixed_view::<3, 3>(0, 0).into())
    }

    /// The hip, the knee and the ankle, or the shoulder, the elbow and the wrist. A stiff limb's
    /// middle joint is half way.
    pub(super) fn joints(&self, pose: &Pose, limb: &Limb) -> [Vec3; 3] {
        let root = pose[limb.upper].column(3).xyz();
        let carrier = limb.end.or(limb.lower).unwrap_or(limb.upper);
        let tip = self.moved(pose, carrier, limb.tip);
        let middle = limb.lower.map(|lower| pose[lower].column(3).xyz());
        [root, middle.unwrap_or((root + tip) / 2.0), tip]
    }

    /// How far over the floor the lowest of the `marks` is.
    pub(super) fn height(&self, pose: &Pose, marks: &[Mark]) -> f32 {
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
    pub(super) fn shares(&self, chain: &[usize]) -> Vec<f32> {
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

    pub(super) fn posed(&self, targets: &[NodeTarget]) -> Vec<Matrix4<f32>> {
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
