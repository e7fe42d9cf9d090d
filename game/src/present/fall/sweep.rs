//! Takes the arms and the legs from tick to tick through the level, so that they slide round a stair or a
//! crate that is in their way. Each is a chain of thin capsules that is drawn towards its pose.
//!
//! ```text
//!   shoulder o            the pose has the hand at x
//!             \
//!              o----o     and the sweep leaves it on top of the crate
//!                +------+
//!                |   x  |
//! ```

use super::Model;
use crate::{
    engine::nodes,
    fit::ragdoll::{Posture, Segment, Skin},
    geometry::{direction, glam, saved_fields, smoothstep, turn_between, Capsule, Vec3},
    present::Edits,
    sim::World,
};
use fyrox::{core::arrayvec::ArrayVec, scene::graph::Graph};

/// A bone's radius, as a share of the body's height. It is within the skin of a hand that lies flat.
const RADIUS: f32 = 0.009;
/// The radii that a joint moves by in one step. In a longer step it could pass through a mesh.
const STEP: f32 = 0.8;
/// Enough steps for a tick of 1/20 s.
const MOST_STEPS: f32 = 16.0;
/// The most rounds in which a step's lengths and contacts are made to agree.
const ROUNDS: usize = 6;
/// The share of the first bone that is left out. It is in the trunk, and no turn moves it clear.
const IN_TRUNK: f32 = 0.25;
/// Radii from its pose within which a joint counts as there.
const THERE: f32 = 0.25;
/// Radii from its pose beyond which a joint is held back, and does not merely touch. A toe that is on the
/// floor is one radius off.
const TOUCHING: f32 = 1.5;

/// A shoulder or a hip, the joints under it, and the tip of the hand or the foot.
type LimbJoints = ArrayVec<Vec3, 4>;

#[derive(Clone, Debug, Default)]
pub struct LimbSweep {
    /// The joints of each limb, in the body's space.
    limbs: Vec<Vec<Vec3>>,
    /// The most radii that a joint is from its pose.
    miss: f32,
}

saved_fields!(LimbSweep: limbs, miss);

/// Where a hand or a foot ends: at its furthest finger or toe, or else well inside the end of its skin.
fn tip(skin: &Skin, posture: Posture, joint: Vec3) -> Vec3 {
    let place = |(node, at): &(usize, Vec3)| posture.point(*node, *at);
    let is_further = |a: &Vec3, b: &Vec3| (a - joint).norm().total_cmp(&(b - joint).norm());
    let marks = skin.marks.iter().map(place);
    let in_skin = || {
        let middle = marks.clone().sum::<Vec3>() / skin.marks.len() as f32;
        Some(middle.lerp(&marks.clone().max_by(is_further)?, 0.5))
    };
    let digit = skin.digits.iter().map(place).max_by(is_further);
    digit.or_else(in_skin).unwrap_or(joint)
}

/// In the posture's space.
fn joints_of(limb: &[Segment], posture: Posture) -> LimbJoints {
    let mut joints = LimbJoints::from_iter(Segment::joints(limb, posture));
    let mut skins = limb.iter().flat_map(|segment| &segment.skins);
    if let Some(end) = skins.nth(joints.len() - 1) {
        joints.push(tip(end, posture, joints[joints.len() - 1]));
    }
    joints
}

impl LimbSweep {
    pub fn has_started(&self) -> bool {
        !self.limbs.is_empty()
    }

    pub fn is_at_pose(&self) -> bool {
        self.miss <= THERE
    }

    /// From 0 if the limbs at most touch something, to 1 if something keeps one well away from its pose.
    pub fn hindrance(&self) -> f32 {
        smoothstep(self.miss - TOUCHING)
    }

    pub fn shift(&mut self, shift: Vec3) {
        for joint in self.limbs.iter_mut().flatten() {
            *joint += shift;
        }
    }

    /// Takes the limbs towards the model's pose, by `most` metres at most. The first call starts them
    /// there. The world's origin is the body's.
    pub fn advance(&mut self, world: World, graph: &Graph, model: &Model, most: f32) {
        let (matrices, radius) = (model.posture(graph), RADIUS * model.height);
        let to_world = nodes::world_pose(graph, model.body()).rotation;
        self.miss = 0.0;
        self.limbs
            .resize(model.segments.limbs().count(), Vec::new());
        for (limb, kept) in model.segments.limbs().zip(&mut self.limbs) {
            let pose = joints_of(limb, Posture(&matrices));
            let mut joints = pose.clone();
            if kept.len() == pose.len() {
                joints = kept.iter().map(|joint| to_world * joint).collect();
                sweep(world, &mut joints, &pose, radius, most);
            }
            self.miss = self.miss.max(furthest(&joints, &pose) / radius);
            kept.clear();
            kept.extend(joints.iter().map(|joint| to_world.inverse() * joint));
        }
    }

    /// Turns the bones this `share` of the way from the model's pose to where the limbs have got.
    pub fn show(&self, graph: &mut Graph, edits: &mut Edits, model: &Model, share: f32) {
        let matrices = model.posture(graph);
        let to_world = nodes::world_pose(graph, model.body()).rotation;
        let mut turns = Vec::new();
        for (limb, kept) in model.segments.limbs().zip(&self.limbs) {
            let pose = joints_of(limb, Posture(&matrices));
            let skins = limb.iter().flat_map(|segment| &segment.skins);
            for ((skin, posed), swept) in skins.zip(pose.windows(2)).zip(kept.windows(2)) {
                let (from, to) = (posed[1] - posed[0], to_world * (swept[1] - swept[0]));
                turns.push((skin.bone, turn_between(glam(from), glam(to))));
            }
        }
        model.turn_bones(graph, edits, &turns, share);
    }
}

/// The longest way between two chains' joints.
fn furthest(from: &[Vec3], to: &[Vec3]) -> f32 {
    let ways = from.iter().zip(to).map(|(from, to)| (to - from).norm());
    ways.fold(0.0, f32::max)
}

/// Moves a chain towards a `pose`, by `most` metres at most. Its top gets there whatever is in the way.
fn sweep(world: World, joints: &mut LimbJoints, pose: &LimbJoints, radius: f32, most: f32) {
    let start = joints.clone();
    let limited = |(from, to): (&Vec3, &Vec3)| from + (to - from).cap_magnitude(most);
    // A toe whose place is right on a tread would stay caught on the stair's edge.
    let mut clear_pose = pose.clone();
    push_out(world, &mut clear_pose, radius);
    let mut goals: LimbJoints = start.iter().zip(&clear_pose).map(limited).collect();
    goals[0] = pose[0];
    let longest = furthest(&start, &goals);
    let steps = (longest / (STEP * radius)).ceil().clamp(1.0, MOST_STEPS);
    let longest_step = (STEP * radius).max(longest / steps);
    for steps_left in (1..=steps as usize).rev() {
        for (joint, goal) in joints.iter_mut().zip(&goals) {
            *joint += ((goal - *joint) / steps_left as f32).cap_magnitude(longest_step);
        }
        for _ in 0..ROUNDS {
            let stretch = keep_lengths(joints, pose);
            if stretch.max(push_out(world, joints, radius)) < THERE * radius / 2.0 {
                break;
            }
        }
    }
    // A limb that started inside something must not leap out of it.
    for (joint, start) in joints.iter_mut().zip(&start).skip(1) {
        *joint = limited((start, joint));
    }
}

/// Gives each bone the length that it has in `pose`. Returns the most metres that one was off by.
fn keep_lengths(joints: &mut LimbJoints, pose: &LimbJoints) -> f32 {
    let mut worst = 0.0f32;
    for lower in 1..joints.len() {
        let bone = joints[lower] - joints[lower - 1];
        let stretch = bone.norm() - (pose[lower] - pose[lower - 1]).norm();
        let pull = direction(bone).unwrap_or_default() * stretch;
        let upper_share = if lower == 1 { 0.0 } else { 0.5 };
        joints[lower - 1] += pull * upper_share;
        joints[lower] -= pull * (1.0 - upper_share);
        worst = worst.max(stretch.abs());
    }
    worst
}

/// Pushes each bone out of the solid that it is deepest in. Returns the greatest depth.
fn push_out(world: World, joints: &mut LimbJoints, radius: f32) -> f32 {
    let mut deepest = 0.0f32;
    for lower in 1..joints.len() {
        let (top, bone) = (joints[lower - 1], joints[lower] - joints[lower - 1]);
        let start = if lower == 1 { IN_TRUNK } else { 0.0 };
        let shape = Capsule::new(bone * (1.0 - start), radius);
        let Some((gap, hit)) = world.overlap(shape, top + bone * start, 0.0) else {
            continue;
        };
        // Each end takes the push as a lever does, by how near the contact is to it.
        let along = (hit.point - top).dot(&bone) / bone.norm_squared().max(f32::EPSILON);
        let lower_share = along.clamp(start, 1.0);
        let upper_share = if lower == 1 { 0.0 } else { 1.0 - lower_share };
        let depth = (-gap).min(radius);
        let push = hit.normal * depth / (upper_share.powi(2) + lower_share.powi(2));
        joints[lower - 1] += push * upper_share;
        joints[lower] += push * lower_share;
        deepest = deepest.max(depth);
    }
    deepest
}
