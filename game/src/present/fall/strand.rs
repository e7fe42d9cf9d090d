//! A line of thin capsules that is drawn towards a pose, and slides round whatever is in its way.
//!
//! ```text
//!   shoulder o            the pose has the hand at x
//!             \
//!              o----o     and the sweep leaves it on top of the crate
//!                +------+
//!                |   x  |
//! ```

use crate::{
    geometry::{direction, glam, plain, turn_between, Capsule, Vec3},
    sim::World,
};
use fyrox::core::arrayvec::ArrayVec;

/// The radii that a joint moves by in one step. In a longer step it could pass through a mesh.
const STEP: f32 = 0.8;
/// Enough steps for a tick of 1/20 s.
const MOST_STEPS: f32 = 16.0;
/// The most rounds in which a step's lengths and contacts are made to agree.
const ROUNDS: usize = 6;
/// Radii by which they may still disagree, and by which they do in a strand that is jammed.
const AGREED: f32 = 0.125;
const JAMMED: f32 = 0.4;
/// The share of a limb's first bone that is left out. It is in the trunk, and no turn moves it clear.
const IN_TRUNK: f32 = 0.25;
/// Radii over an edge at which a tip looks for a way round it.
const OVER: f32 = 2.0;

pub type Joints = ArrayVec<Vec3, 4>;

/// A capsule that one joint carries, such as the one from shoulder to shoulder.
#[derive(Clone, Copy, Debug)]
pub struct Crossbar {
    pub joint: usize,
    /// Where the pose has them.
    pub ends: [Vec3; 2],
    pub radius: f32,
}

/// Places are measured from the world's origin, and lengths are in metres.
#[derive(Clone, Debug)]
pub struct Strand {
    /// Where the joints are to be.
    pub pose: Joints,
    pub radius: f32,
    /// Whether the first joint goes to its place whatever is in the way, as a shoulder does.
    pub is_anchored: bool,
    pub crossbars: ArrayVec<Crossbar, 4>,
}

/// The longest way between two strands' joints.
pub fn furthest(from: &[Vec3], to: &[Vec3]) -> f32 {
    let ways = from.iter().zip(to).map(|(from, to)| (to - from).norm());
    ways.fold(0.0, f32::max)
}

impl Strand {
    /// Moves the `joints` towards the pose, by `most` metres at most.
    pub fn sweep(&self, world: World, joints: &mut Joints, up: Vec3, most: f32) {
        let start = joints.clone();
        let limited = |(from, to): (&Vec3, &Vec3)| from + (to - from).cap_magnitude(most);
        // A toe whose place is right on a tread would stay caught on the stair's edge.
        let mut clear_pose = self.pose.clone();
        self.push_out(world, &mut clear_pose);
        if self.is_anchored {
            self.step_over(world, joints, &mut clear_pose, up);
        }
        let mut goals: Joints = start.iter().zip(&clear_pose).map(limited).collect();
        if self.is_anchored {
            goals[0] = self.pose[0];
        }
        let longest = furthest(&start, &goals);
        let steps = (longest / (STEP * self.radius))
            .ceil()
            .clamp(1.0, MOST_STEPS);
        let longest_step = (STEP * self.radius).max(longest / steps);
        for steps_left in (1..=steps as usize).rev() {
            let before = joints.clone();
            for (joint, goal) in joints.iter_mut().zip(&goals) {
                *joint += ((goal - *joint) / steps_left as f32).cap_magnitude(longest_step);
            }
            // A strand that is jammed gives way. Drawn on in every step, it would be forced through.
            if self.settle(world, joints) > JAMMED * self.radius {
                let first_free = usize::from(self.is_anchored);
                joints[first_free..].copy_from_slice(&before[first_free..]);
                self.settle(world, joints);
            }
        }
        // A strand that started inside something must not leap out of it.
        let free = joints.iter_mut().zip(&start);
        for (joint, start) in free.skip(usize::from(self.is_anchored)) {
            *joint = limited((start, joint));
        }
    }

    /// Where an edge is between a tip and its goal, sends the whole hand or foot round it. Drawn straight
    /// on, a foot would buckle against the next stair, or stay on top of a crate.
    fn step_over(&self, world: World, joints: &Joints, goals: &mut Joints, up: Vec3) {
        let last = joints.len() - 1;
        let (tip, goal) = (joints[last], goals[last]);
        let is_open = |from: Vec3, to: Vec3| {
            direction(to - from)
                .is_none_or(|way| world.ray(from, way, (to - from).norm()).is_none())
        };
        let rise = (goal - tip).dot(&up);
        let lower = if rise > 0.0 { tip } else { goal };
        let over = lower + up * (rise.abs() + OVER * self.radius);
        if !is_open(tip, goal) && is_open(tip, over) && is_open(over, goal) {
            for joint in &mut goals[(last - 1).max(1)..] {
                *joint += over - goal;
            }
        }
    }

    /// Makes the lengths and the contacts agree. Returns the metres by which they still may not.
    fn settle(&self, world: World, joints: &mut Joints) -> f32 {
        let mut error = 0.0;
        for _ in 0..ROUNDS {
            error = self.keep_lengths(joints).max(self.push_out(world, joints));
            if error < AGREED * self.radius {
                break;
            }
        }
        error
    }

    /// Gives each bone the length that it has in the pose. Returns the most metres that one was off by.
    fn keep_lengths(&self, joints: &mut Joints) -> f32 {
        let mut worst = 0.0f32;
        for lower in 1..joints.len() {
            let bone = joints[lower] - joints[lower - 1];
            let stretch = bone.norm() - (self.pose[lower] - self.pose[lower - 1]).norm();
            let pull = direction(bone).unwrap_or_default() * stretch;
            let is_hung = self.is_anchored && lower == 1;
            let upper_share = if is_hung { 0.0 } else { 0.5 };
            joints[lower - 1] += pull * upper_share;
            joints[lower] -= pull * (1.0 - upper_share);
            worst = worst.max(stretch.abs());
        }
        worst
    }

    /// Pushes each capsule out of the solid that it is deepest in. Returns the greatest depth.
    fn push_out(&self, world: World, joints: &mut Joints) -> f32 {
        let mut deepest = 0.0f32;
        for lower in 1..joints.len() {
            deepest = deepest.max(self.push_bone_out(world, joints, lower));
        }
        for crossbar in &self.crossbars {
            deepest = deepest.max(self.push_crossbar_out(world, joints, crossbar));
        }
        deepest
    }

    fn push_bone_out(&self, world: World, joints: &mut Joints, lower: usize) -> f32 {
        let (top, bone) = (joints[lower - 1], joints[lower] - joints[lower - 1]);
        let is_hung = self.is_anchored && lower == 1;
        let start = if is_hung { IN_TRUNK } else { 0.0 };
        let shape = Capsule::new(bone * (1.0 - start), self.radius);
        let Some((gap, hit)) = world.overlap(shape, top + bone * start, 0.0) else {
            return 0.0;
        };
        // Each end takes the push as a lever does, by how near the contact is to it.
        let along = (hit.point - top).dot(&bone) / bone.norm_squared().max(f32::EPSILON);
        let lower_share = along.clamp(start, 1.0);
        let upper_share = if is_hung { 0.0 } else { 1.0 - lower_share };
        let depth = (-gap).min(self.radius);
        let push = hit.normal * depth / (upper_share.powi(2) + lower_share.powi(2));
        joints[lower - 1] += push * upper_share;
        joints[lower] += push * lower_share;
        depth
    }

    /// A crossbar turns with the bone that leads to its joint.
    fn push_crossbar_out(&self, world: World, joints: &mut Joints, crossbar: &Crossbar) -> f32 {
        let (joint, before) = (crossbar.joint, crossbar.joint.saturating_sub(1));
        let [posed, now] = [&self.pose, &*joints].map(|it| glam(it[joint] - it[before]));
        let turn = turn_between(posed, now);
        let placed = |end: Vec3| joints[joint] + plain(turn * glam(end - self.pose[joint]));
        let [from, to] = crossbar.ends.map(placed);
        let shape = Capsule::new(to - from, crossbar.radius);
        let Some((gap, hit)) = world.overlap(shape, from, 0.0) else {
            return 0.0;
        };
        let depth = (-gap).min(crossbar.radius);
        joints[joint] += hit.normal * depth;
        depth
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::tests::{block, floor, v, Block, Level};

    /// Where joints that begin at `start` are after a second, at 3 m/s.
    fn swept(strand: &Strand, start: &[Vec3], blocks: &[Block]) -> Joints {
        let origin = Vec3::zeros();
        let level = Level { blocks, origin };
        let mut joints = Joints::from_iter(start.iter().copied());
        for _ in 0..60 {
            strand.sweep(
                World::new(&level, origin, 1.8),
                &mut joints,
                Vec3::y(),
                0.05,
            );
        }
        joints
    }

    fn strand(pose: &[Vec3], radius: f32, is_anchored: bool) -> Strand {
        Strand {
            pose: pose.iter().copied().collect(),
            radius,
            is_anchored,
            crossbars: ArrayVec::new(),
        }
    }

    #[test]
    fn a_foot_steps_over_the_edge_of_a_stair() {
        let pose = [
            v(0.0, 1.0, -0.1),
            v(0.0, 0.65, 0.15),
            v(0.0, 0.28, -0.04),
            v(0.0, 0.22, 0.12),
        ];
        let start = [
            pose[0],
            v(0.0, 0.57, -0.05),
            v(0.0, 0.17, -0.19),
            v(0.0, 0.11, -0.03),
        ];
        let stair = [floor(), block(0.0, 1.0, 0.0, 0.2)];
        let joints = swept(&strand(&pose, 0.016, true), &start, &stair);
        assert!(furthest(&joints, &pose) < 0.005, "{joints:?}");
    }

    #[test]
    fn a_trunk_stays_under_a_roof_and_keeps_its_length() {
        let pose = [v(0.0, 0.3, 0.0), v(0.0, 0.62, 0.24), v(0.0, 0.74, 0.33)];
        let start = [v(0.0, 0.1, 0.0), v(0.0, 0.1, 0.4), v(0.0, 0.1, 0.55)];
        let tunnel = [floor(), block(-2.0, 2.0, 0.6, 1.0)];
        let joints = swept(&strand(&pose, 0.06, false), &start, &tunnel);
        assert!((0.5..0.55).contains(&joints[2].y), "{joints:?}");
        assert!(((joints[1] - joints[0]).norm() - 0.4).abs() < 0.02);
    }

    #[test]
    fn a_crossbar_holds_its_joint_off_a_wall() {
        let pose = [v(0.0, 1.0, 0.0), v(0.0, 1.4, 0.0)];
        let mut trunk = strand(&pose, 0.06, false);
        trunk.crossbars.push(Crossbar {
            joint: 0,
            ends: [v(0.0, 1.0, -0.2), v(0.0, 1.0, 0.2)],
            radius: 0.05,
        });
        let start = pose.map(|joint| joint - Vec3::z() * 0.3);
        let joints = swept(&trunk, &start, &[block(0.15, 1.0, 0.0, 2.0)]);
        assert!((joints[0].z + 0.1).abs() < 0.01, "{joints:?}");
    }
}
