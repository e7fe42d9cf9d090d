//! The bones that foot placement reads, laid out to be posed quickly every tick.

use super::{
    leg::{within, Leg},
    rig::GraphChanged,
    Floor, Joints,
};
use crate::{
    geometry::{direction, glam, horizontal, plain, Vec3},
    skeleton::{
        extent,
        legs::{self, Limb},
        Parts, Skeleton, Tree,
    },
};
use parry3d::glamx::{Mat4, Vec3A, Vec4};

/// Metres from the hip to the floor of the person that foot placement's lengths are written for.
const HUMAN_LEG: f32 = 0.9;
/// The same person's height, in metres.
const HUMAN_SIZE: f32 = 1.8;
/// The hips' height, in leg lengths, under which legs begin to sprawl.
const SPRAWL_BEGINS: f32 = 0.8;
/// The hips' height, in leg lengths, at which legs sprawl fully.
const SPRAWL_FULL: f32 = 0.5;

#[derive(Clone, Debug)]
pub struct Bone {
    /// An index into the tree.
    pub node: usize,
    /// An index into the bones. The first is its own parent.
    pub parent: usize,
}

/// Where an animal's feet are at rest, in the model's space.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub centre: Vec3A,
    /// From the centre to the front feet, and to one side. `None` where the feet are too close
    /// together to tilt the body.
    pub reaches: [Option<Vec3A>; 2],
}

#[derive(Clone, Debug)]
pub struct LegRig {
    /// Each bone comes after its parent.
    pub bones: Vec<Bone>,
    pub legs: Vec<Leg>,
    /// The highest bones, which carry the whole body between them.
    pub roots: Vec<usize>,
    pub stance: Option<Stance>,
    /// From 0 for legs that stand under the body to 1 for those that spread beside it, as a spider's do.
    pub sprawl: f32,
    pub model: usize,
    /// The skeleton's anchor, as an index into the bones.
    anchor: usize,
    /// A point on the plane that the feet stand on, in the anchor's space.
    floor: Vec3A,
    /// An axis that lies in the floor's plane, in the model's space.
    side: Vec3A,
    /// The factor from a person's leg to this rig's leg, in lengths of `side`.
    unit: f32,
    /// The body's longest side, in lengths of `side`.
    size: f32,
}

/// A rig as it is posed now, in world axes from the body's origin. Reused from rig to rig.
#[derive(Clone, Debug, Default)]
pub struct LegPose {
    pub matrices: Vec<Mat4>,
    pub floor: Vec3A,
    pub side: Vec3A,
    pub unit: f32,
    pub size: f32,
}

impl LegPose {
    /// False for a pose with no size, or one that is not finite.
    pub fn is_sound(&self) -> bool {
        let sum = self
            .matrices
            .iter()
            .map(|matrix| matrix.x_axis + matrix.y_axis + matrix.z_axis + matrix.w_axis);
        self.unit.is_normal()
            && self.unit > 1.0e-4
            && sum.sum::<Vec4>().length_squared().is_finite()
    }
}

impl LegRig {
    /// `named` has the hip and the foot of each leg that the user has given, if they are in the tree.
    /// The second result is the first of them that is no leg.
    pub fn new(
        skeleton: &Skeleton,
        floor: Floor,
        named: &[Option<[usize; 2]>],
    ) -> (Self, Option<usize>) {
        let limb = |ends: &Option<[usize; 2]>| {
            let [hip, foot] = (*ends)?;
            legs::named(&skeleton.tree, &skeleton.parts.all, hip, foot, skeleton.up)
        };
        let mut limbs: Vec<Limb> = Vec::new();
        let mut bad = None;
        for (place, limb) in named.iter().map(limb).enumerate() {
            let is_new = |limb: &Limb| {
                limbs
                    .iter()
                    .all(|other| !other.bones.contains(&limb.bones[1]) && other.foot != limb.foot)
            };
            match limb.filter(is_new) {
                Some(limb) => limbs.push(limb),
                None => bad = bad.or(Some(place)),
            }
        }
        if limbs.is_empty() {
            limbs.clone_from(&skeleton.legs);
        }
        (Self::lay_out(skeleton, &limbs, floor.height), bad)
    }

    fn lay_out(skeleton: &Skeleton, limbs: &[Limb], floor: f32) -> Self {
        let tree = &*skeleton.tree;
        let parts = &skeleton.parts;
        let up = skeleton.up;
        let nodes = &tree.nodes;
        let anchor = &tree.nodes[skeleton.anchor()];
        let mut legs: Vec<_> = limbs
            .iter()
            .map(|limb| Leg::new(tree, &parts.all, limb, up))
            .collect();
        let mut roots = roots(tree, parts);
        let mut is_needed = vec![false; nodes.len()];
        let of_legs = legs.iter().flat_map(|leg| {
            leg.sole
                .iter()
                .map(|(bone, _)| bone)
                .chain(&leg.bones)
                .chain(&leg.foot)
        });
        for node in of_legs.chain(&roots).chain([&parts.model]) {
            tree.lineage(*node)
                .for_each(|index| is_needed[index] = true);
        }
        let order: Vec<_> = (0..nodes.len()).filter(|node| is_needed[*node]).collect();
        let place = |node: usize| order.partition_point(|other| *other < node);

        let model = &nodes[parts.model];
        let to_model = within(&model.matrix);
        let (lowest, _) = extent(tree, &parts.all, up);
        let axes =
            (0..3).filter_map(|axis| direction(horizontal(model.matrix.column(axis).xyz(), up)));
        let side = axes.into_iter().next().unwrap_or_else(Vec3::x);
        let ankle =
            |leg: &Leg| Mat4::from(nodes[leg.ankle.0].matrix).transform_point3a(leg.ankle.1);
        let ankles: Vec<_> = legs.iter().map(ankle).map(plain).collect();
        let hips = limbs.iter().map(|limb| nodes[limb.bones[0]].origin());
        let lengths = hips
            .clone()
            .zip(&ankles)
            .map(|(hip, ankle)| (hip - horizontal(*ankle, up) - up * lowest).norm());
        let hip_height = hips.map(|hip| hip.dot(&up) - lowest).fold(0.0, f32::max);
        let length = lengths.reduce(f32::min).unwrap_or(f32::MAX);
        let sprawl =
            ((SPRAWL_BEGINS - hip_height / length) / (SPRAWL_BEGINS - SPRAWL_FULL)).clamp(0.0, 1.0);
        let along = skeleton.animal_axis.unwrap_or(side.cross(&up));
        let stance = (legs.len() > 2).then(|| {
            let spans = [along, along.cross(&up)].map(|way| {
                let places = ankles.iter().map(|ankle| ankle.dot(&way));
                let (low, high) = places.fold((f32::MAX, f32::MIN), |(low, high), at| {
                    (low.min(at), high.max(at))
                });
                (way * (high + low) / 2.0, way * (high - low) / 2.0)
            });
            // A horse stays upright across a slope, where a spider rolls.
            let is_wide = |reach: &Vec3| reach.norm() > hip_height / 3.0;
            Stance {
                centre: to_model.transform_point3a(glam(spans[0].0 + spans[1].0 + up * floor)),
                reaches: spans.map(|(_, reach)| {
                    Some(reach)
                        .filter(is_wide)
                        .map(|reach| to_model.transform_vector3a(glam(reach)))
                }),
            }
        });

        for leg in &mut legs {
            let sole = leg.sole.iter_mut().map(|(bone, _)| bone);
            let bones = sole
                .chain(&mut leg.bones)
                .chain(&mut leg.foot)
                .chain([&mut leg.ankle.0]);
            bones.for_each(|bone| *bone = place(*bone));
        }
        roots.iter_mut().for_each(|root| *root = place(*root));
        let bone = |node: &usize| Bone {
            node: *node,
            parent: place(nodes[*node].parent),
        };
        Self {
            bones: order.iter().map(bone).collect(),
            legs,
            roots,
            stance,
            sprawl: if limbs.is_empty() { 0.0 } else { sprawl },
            model: place(parts.model),
            anchor: place(skeleton.anchor()),
            floor: within(&anchor.matrix)
                .transform_point3a(glam(horizontal(anchor.origin(), up) + up * floor)),
            side: to_model.transform_vector3a(glam(side)),
            unit: (length / HUMAN_LEG).min(skeleton.size / HUMAN_SIZE),
            size: skeleton.size,
        }
    }

    pub fn pose(&self, joints: &impl Joints, pose: &mut LegPose) -> Result<(), GraphChanged> {
        pose.matrices.clear();
        pose.matrices.push(joints.frame().ok_or(GraphChanged)?);
        for bone in &self.bones[1..] {
            let matrix =
                pose.matrices[bone.parent] * joints.local(bone.node).ok_or(GraphChanged)?;
            pose.matrices.push(matrix);
        }
        let model = &pose.matrices[self.model];
        pose.floor = pose.matrices[self.anchor].transform_point3a(self.floor);
        let scale;
        (pose.side, scale) = model.transform_vector3a(self.side).normalize_and_length();
        pose.unit = self.unit * scale;
        pose.size = self.size * scale;
        Ok(())
    }
}

/// The one bone that all flesh is under. If that is the model's own node, the children of the node
/// that have flesh under them.
fn roots(tree: &Tree, parts: &Parts) -> Vec<usize> {
    let fleshed = || parts.all.iter().map(|part| part.node);
    let holds_all = |node: &usize| fleshed().all(|part| tree.is_within(part, *node));
    let common = fleshed()
        .next()
        .and_then(|first| tree.lineage(first).find(holds_all))
        .unwrap_or(0);
    if common != parts.model && tree.is_within(common, parts.model) {
        return vec![common];
    }
    let mut roots: Vec<_> = fleshed()
        .filter_map(|part| tree.lineage(part).take_while(|node| *node != common).last())
        .collect();
    roots.sort_unstable();
    roots.dedup();
    roots
}
