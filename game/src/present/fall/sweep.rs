//! Takes the trunk, or the arms and the legs, from tick to tick through the level, so that they slide
//! round a stair, a crate or a low roof. Each is a [`Strand`] inside the skin.

use super::{
    strand::{furthest, Crossbar, Joints, Strand},
    Model,
};
use crate::{
    engine::nodes,
    fit::ragdoll::{Posture, Role, Segment, Skin},
    geometry::{glam, saved_fields, smoothstep, turn_between, Vec3},
    sim::World,
};
use fyrox::{core::arrayvec::ArrayVec, scene::graph::Graph};
use parry3d::glamx::Quat;

// These are shares of the body's height.
/// A limb's radius. It is within the skin of a hand that lies flat.
const LIMB_RADIUS: f32 = 0.009;
/// The radius of the spine and the head, and of the lines across the shoulders and the hips.
const SPINE_RADIUS: f32 = 0.035;
const CROSSBAR_RADIUS: f32 = 0.025;

/// Limb radii from its pose within which a joint counts as there.
const THERE: f32 = 0.25;
/// Limb radii from its pose beyond which a joint is held back, and does not merely touch. A toe that is on
/// the floor is one radius off.
const TOUCHING: f32 = 1.5;
/// A joint that nears its pose at under this share of its top speed is stuck.
const GAINING: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Trunk,
    Limbs,
}

/// A strand, and the node of the tree that turns each of its bones.
type Member = (Strand, ArrayVec<usize, 3>);

/// What takes the model from its pose to where the sweep has got. It is in world axes.
#[derive(Debug, Default)]
pub struct Detour {
    /// Nodes of the tree, parents first, each with its turn.
    pub turns: Vec<(usize, Quat)>,
    /// Of the whole model, in metres.
    pub shift: Vec3,
}

#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// The joints of each strand, in the body's space.
    limbs: Vec<Vec<Vec3>>,
    /// The most limb radii that a joint is from its pose.
    miss: f32,
    /// Whether something holds a strand back, which was on its way round that in the last tick.
    pub is_going_round: bool,
}

saved_fields!(Sweep: limbs, miss, is_going_round);

fn middle(skin: &Skin, posture: Posture) -> Option<Vec3> {
    let marks = skin.marks.iter();
    let sum: Vec3 = marks.map(|(node, at)| posture.point(*node, *at)).sum();
    (!skin.marks.is_empty()).then(|| sum / skin.marks.len() as f32)
}

/// Where a hand or a foot ends: at its furthest finger or toe, or else well inside the end of its skin.
fn tip(skin: &Skin, posture: Posture, joint: Vec3) -> Vec3 {
    let place = |(node, at): &(usize, Vec3)| posture.point(*node, *at);
    let is_further = |a: &Vec3, b: &Vec3| (a - joint).norm().total_cmp(&(b - joint).norm());
    let in_skin = || {
        let end = skin.marks.iter().map(place).max_by(is_further)?;
        Some(middle(skin, posture)?.lerp(&end, 0.5))
    };
    let digit = skin.digits.iter().map(place).max_by(is_further);
    digit.or_else(in_skin).unwrap_or(joint)
}

/// From a shoulder or a hip to the tip of the hand or the foot.
fn limb(model: &Model, segments: &[Segment], posture: Posture) -> Member {
    let mut pose = Joints::from_iter(Segment::joints(segments, posture));
    let skins = segments.iter().flat_map(|segment| &segment.skins);
    if let Some(end) = skins.clone().nth(pose.len() - 1) {
        pose.push(tip(end, posture, pose[pose.len() - 1]));
    }
    let bones = skins.take(pose.len() - 1).map(|skin| skin.bone).collect();
    let strand = Strand {
        pose,
        radius: LIMB_RADIUS * model.height,
        is_anchored: true,
        crossbars: ArrayVec::new(),
    };
    (strand, bones)
}

/// From the waist to the middle of the head. The waist carries the pelvis.
fn trunk(model: &Model, posture: Posture) -> Member {
    let segments = &model.segments.list;
    let joint = |it: &Segment| posture.point(it.bone(), it.joint);
    let across = |role| {
        let mut tops = segments.iter().filter(|it| it.role == role).map(joint);
        [(); 2].map(|_| tops.next().unwrap_or_default())
    };
    let (shoulders, hips) = (across(Role::UpperArm), across(Role::Thigh));
    let chest = &segments[model.segments.chest];
    let mut pose = Joints::from_iter([joint(chest), (shoulders[0] + shoulders[1]) / 2.0]);
    let mut bones = ArrayVec::from_iter([chest.bone()]);
    if let Some(head) = segments.iter().find(|it| it.role == Role::Head) {
        pose[1] = joint(head);
        if let Some(middle) = middle(&head.skins[0], posture) {
            pose.push(middle);
            bones.push(head.bone());
        }
    }
    let crossbar = |joint, ends, radius: f32| Crossbar {
        joint,
        ends,
        radius: radius * model.height,
    };
    let pelvis = middle(&segments[0].skins[0], posture).unwrap_or(pose[0]);
    // The hips' bone may start right under the skin.
    let hips_bone = model.humanoid.hips().unwrap_or(segments[0].bone());
    let seat = posture.point(hips_bone, model.humanoid.tree.nodes[hips_bone].origin());
    let crossbars = [
        crossbar(0, [pelvis, pose[0]], SPINE_RADIUS),
        crossbar(0, [seat, pelvis], LIMB_RADIUS),
        crossbar(0, hips, CROSSBAR_RADIUS),
        crossbar(1, shoulders, CROSSBAR_RADIUS),
    ];
    let strand = Strand {
        pose,
        radius: SPINE_RADIUS * model.height,
        is_anchored: false,
        crossbars: crossbars.into(),
    };
    (strand, bones)
}

impl Sweep {
    pub fn has_started(&self) -> bool {
        !self.limbs.is_empty()
    }

    pub fn is_at_pose(&self) -> bool {
        self.miss <= THERE
    }

    /// From 0 if the strands at most touch something, to 1 if something keeps one well away from its pose.
    pub fn hindrance(&self) -> f32 {
        smoothstep(self.miss - TOUCHING)
    }

    pub fn shift(&mut self, shift: Vec3) {
        for joint in self.limbs.iter_mut().flatten() {
            *joint += shift;
        }
    }

    /// Takes the `part` towards the model's pose, by `most` metres at most. The first call starts it there.
    /// The world's origin is the body's.
    pub fn advance(
        &mut self,
        part: Part,
        world: World,
        graph: &Graph,
        model: &Model,
        (up, most): (Vec3, f32),
    ) -> Detour {
        let matrices = model.posture(graph);
        let posture = Posture(&matrices);
        let members: ArrayVec<Member, 4> = match part {
            Part::Trunk => [trunk(model, posture)].into_iter().collect(),
            Part::Limbs => {
                let limbs = model.segments.limbs();
                limbs.map(|it| limb(model, it, posture)).collect()
            }
        };
        let to_world = nodes::world_pose(graph, model.body()).rotation;
        let mut detour = Detour::default();
        let last_miss = std::mem::take(&mut self.miss);
        self.limbs.resize(members.len(), Vec::new());
        for ((strand, bones), kept) in members.iter().zip(&mut self.limbs) {
            let (pose, mut joints) = (&strand.pose, strand.pose.clone());
            if kept.len() == pose.len() {
                joints = kept.iter().map(|joint| to_world * joint).collect();
                strand.sweep(world, &mut joints, up, most);
            }
            let miss = furthest(&joints, pose) / (LIMB_RADIUS * model.height);
            self.miss = self.miss.max(miss);
            kept.clear();
            kept.extend(joints.iter().map(|joint| to_world.inverse() * joint));

            if !strand.is_anchored {
                detour.shift = joints[0] - pose[0];
            }
            for (index, bone) in bones.iter().enumerate() {
                let [from, to] = [pose, &joints].map(|it| glam(it[index + 1] - it[index]));
                detour.turns.push((*bone, turn_between(from, to)));
            }
        }
        let gain = (last_miss - self.miss) * LIMB_RADIUS * model.height;
        self.is_going_round = self.hindrance() > 0.0 && gain > GAINING * most;
        detour
    }
}
