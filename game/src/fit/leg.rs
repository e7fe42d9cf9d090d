//! One leg: its bones, the way its knee bends, and the points of its sole.

use super::LegPose;
use crate::{
    geometry::{direction, glam, horizontal, Chain, Knee, Vec3},
    skeleton::{
        extent,
        legs::{self, Limb},
        Part, Tree,
    },
};
use fyrox::core::algebra::Matrix4;
use parry3d::glamx::{Mat4, Vec3A};

/// The share of a leg's length that is its tip, where it has no foot.
const TIP: f32 = 0.1;
/// The share of a leg's length over its tip that is kept out of steps.
const SHANK: f32 = 0.3;
/// A leg whose joints are within this share of its length from a line is straight. It bends
/// towards its toes.
const STRAIGHT: f32 = 0.08;
/// Skin within this share of a shin's length of its lowest point is a boot's flat sole.
const FLAT: f32 = 0.02;
/// The largest share of its length that a leg is shortened by before it bends. A shin that is no
/// longer than this share is only a boot, and gets the full slack.
const MAX_SLACK: f32 = 0.3;
/// The most parts of one foot that are measured. The lowest parts are taken.
const MAX_SOLE_PARTS: usize = 3;
pub const MAX_SOLE_POINTS: usize = MAX_SOLE_PARTS * (SOLE_WAYS.len() + UPPER_WAYS.len()) * 4;
/// The directions in which each part is measured, as metres ahead and to the side for each metre
/// down.
const SOLE_WAYS: [(f32, f32); 4] = [(0.15, 0.15), (0.8, 0.0), (3.0, 3.0), (6.0, 0.0)];
/// As `SOLE_WAYS`, for each metre up. These directions find the toe cap and the back of the heel,
/// which meet a riser when the foot rolls.
const UPPER_WAYS: [(f32, f32); 3] = [(0.4, 0.0), (1.5, 0.0), (2.5, 2.5)];

/// Indices are into the rig's bones, and each point is in its bone's space.
#[derive(Clone, Debug)]
pub struct Leg {
    /// From the thigh to the shin.
    pub bones: Vec<usize>,
    /// `None` for a leg that ends in a tip.
    pub foot: Option<usize>,
    pub(super) ankle: (usize, Vec3A),
    /// The skin that may touch the ground.
    pub(super) sole: Vec<(usize, Vec3A)>,
    /// How many points of `sole` are on the underside. They come first.
    pub underside: usize,
    /// The share of the leg's length by which the shin slides up the thigh before the knee bends.
    pub slack: f32,
    /// The bias is in the space of the bone above the knee.
    knee: Knee,
}

/// Takes the tree's space to the space of the node that has this matrix.
pub fn within(matrix: &Matrix4<f32>) -> Mat4 {
    Mat4::from(*matrix).inverse()
}

/// A peg ends at its `tip`, and a flat boot at the point of its sole that is nearest to under the `knee`.
fn end_of_shin<'a>(knee: Vec3, tip: Vec3, skin: impl Iterator<Item = &'a Vec3>, up: Vec3) -> Vec3 {
    let flat = skin.filter(|point| (*point - tip).dot(&up) <= FLAT * (knee - tip).norm());
    let (least, most) = flat.fold((tip, tip), |(least, most), point| {
        (least.inf(point), most.sup(point))
    });
    horizontal(knee.sup(&least).inf(&most), up) + up * tip.dot(&up)
}

/// A straight knee that bends a little dips the edge of a boot by more than it lifts the leg, and
/// would bend further to make up for the dip. Past the returned slack, the lift is the greater. The
/// arguments and the result are shares of the leg's length.
fn slack(shin: f32, boot_edge: f32) -> f32 {
    if shin > MAX_SLACK {
        (boot_edge.powi(2) * (1.0 - shin) / (2.0 * shin)).clamp(0.0, MAX_SLACK)
    } else {
        MAX_SLACK
    }
}

impl Leg {
    /// With indices into the tree, which is at rest.
    pub fn new(tree: &Tree, parts: &[Part], limb: &Limb, up: Vec3) -> Self {
        let nodes = &tree.nodes;
        let shin = limb.bones[limb.bones.len() - 1];
        let lowest = |part: &&Part| extent(tree, [*part], up).0;
        let under = |end: usize| {
            parts
                .iter()
                .filter(move |part| tree.is_within(part.node, end))
        };
        let foot_has_flesh = limb.foot.filter(|foot| under(*foot).next().is_some());
        let mut flesh: Vec<_> = under(foot_has_flesh.unwrap_or(shin)).collect();
        flesh.sort_by(|a, b| lowest(a).total_cmp(&lowest(b)));
        flesh.truncate(MAX_SOLE_PARTS);
        let mut points: Vec<Vec<_>> = flesh
            .iter()
            .map(|part| legs::points(tree, part).collect())
            .collect();
        let hip = nodes[limb.bones[0]].origin();
        let tip = points
            .iter()
            .flatten()
            .min_by(|a, b| a.dot(&up).total_cmp(&b.dot(&up)))
            .copied();
        let mut uppers = points.clone();
        if let Some(tip) = tip.filter(|_| foot_has_flesh.is_none()) {
            let length = (tip - hip).norm();
            let is_tip = |point: &Vec3| (point - tip).dot(&up) <= TIP * length;
            let is_shank = |point: &Vec3| is_tip(point) || (point - tip).norm() <= SHANK * length;
            points.iter_mut().for_each(|points| points.retain(is_tip));
            uppers.iter_mut().for_each(|points| points.retain(is_shank));
        }
        let count = points.iter().flatten().count();
        let middle = points.iter().flatten().sum::<Vec3>() / count.max(1) as f32;
        let end = tip.map_or(middle, |tip| {
            end_of_shin(nodes[shin].origin(), tip, points.iter().flatten(), up)
        });
        let ankle = limb
            .foot
            .map_or((shin, end), |foot| (foot, nodes[foot].origin()));
        let front = [middle - ankle.1, Vec3::z(), Vec3::x()].into_iter();
        let front = front
            .into_iter()
            .find_map(|way| horizontal(way, up).try_normalize(1.0e-3 * (ankle.1 - hip).norm()))
            .unwrap_or_default();

        let local = |(bone, point): (usize, Vec3)| {
            (
                bone,
                within(&nodes[bone].matrix).transform_point3a(glam(point)),
            )
        };
        let mut sole = Vec::new();
        let measure = |sole: &mut Vec<_>, points: &[Vec<Vec3>], ways: &[(f32, f32)], base: Vec3| {
            let signs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
            for (part, points) in flesh.iter().zip(points) {
                for ((ahead, aside), (a, b)) in
                    ways.iter().flat_map(|way| signs.map(|sign| (way, sign)))
                {
                    let way = front * *ahead * a + front.cross(&up) * *aside * b + base;
                    let furthest = points
                        .iter()
                        .max_by(|a, b| a.dot(&way).total_cmp(&b.dot(&way)));
                    let point = furthest.map(|point| local((part.bone(tree), *point)));
                    sole.extend(point.filter(|point| !sole.contains(point)));
                }
            }
        };
        measure(&mut sole, &points, &SOLE_WAYS, -up);
        if sole.is_empty() {
            sole.push(local(ankle));
        }
        let underside = sole.len();
        measure(&mut sole, &uppers, &UPPER_WAYS, up);

        let joints: Vec<_> = limb
            .bones
            .iter()
            .map(|bone| nodes[*bone].origin())
            .chain([ankle.1])
            .collect();
        let line = direction(ankle.1 - hip).unwrap_or(-up);
        let length = (ankle.1 - hip).norm();
        let off_middle = |joint: &usize| ((joints[*joint] - hip).dot(&line) - length / 2.0).abs();
        let joint = (1..limb.bones.len())
            .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
            .unwrap_or(1);
        let is_bent = joints
            .iter()
            .any(|joint| horizontal(joint - hip, line).norm() > STRAIGHT * length);
        let way = match is_bent {
            // The joints of a zigzag are never all straight, and each knows its own side.
            true if limb.bones.len() > 2 => Vec3::zeros(),
            true => direction(horizontal(joints[joint] - hip, line)).unwrap_or(front),
            false => front,
        };
        let bias = within(&nodes[limb.bones[joint - 1]].matrix)
            .transform_vector3a(glam(way * STRAIGHT * length));
        let slack = if limb.foot.is_none() && !is_bent {
            let edges = points
                .iter()
                .flatten()
                .map(|point| horizontal(point - ankle.1, up).norm());
            let shin = (ankle.1 - joints[joint]).norm();
            slack(shin / length, edges.fold(0.0, f32::max) / length)
        } else {
            0.0
        };
        Self {
            slack,
            bones: limb.bones.clone(),
            foot: limb.foot,
            ankle: local(ankle),
            sole,
            underside,
            knee: Knee { joint, bias },
        }
    }

    pub fn ankle(&self, pose: &LegPose) -> Vec3A {
        pose.matrices[self.ankle.0].transform_point3a(self.ankle.1)
    }

    pub fn chain(&self, pose: &LegPose) -> Chain {
        let joints = self
            .bones
            .iter()
            .map(|bone| Vec3A::from_vec4(pose.matrices[*bone].w_axis));
        Chain::new(joints.chain([self.ankle(pose)]))
    }

    pub fn knee(&self, pose: &LegPose) -> Knee {
        let bias =
            pose.matrices[self.bones[self.knee.joint - 1]].transform_vector3a(self.knee.bias);
        Knee { bias, ..self.knee }
    }

    pub fn sole<'a>(&'a self, pose: &'a LegPose) -> impl Iterator<Item = Vec3A> + 'a {
        self.sole
            .iter()
            .map(|(bone, point)| pose.matrices[*bone].transform_point3a(*point))
    }
}
