//! Inverse kinematics for a leg of any number of bones, which keeps the shape that it was given.
//!
//! Each joint is a knee between all that is above it and all that is below. It moves towards or
//! away from the line between the hip and the ankle, on its own side, so it never flips. The whole
//! leg is then swung about the hip.

use fyrox::core::arrayvec::ArrayVec;
use parry3d::glamx::{Mat3A, Mat4, Quat, Vec3A};

/// The most bones between a hip and an ankle.
pub const MAX_BONES: usize = 6;
/// The share of its distance from the line that a joint keeps, so that it never snaps straight.
const LEAST_BEND: f32 = 0.25;
/// The share of the leg's length that the ankle keeps from the hip.
const MOST_FOLDED: f32 = 0.2;
/// A miss of under this share of the leg's length counts as a hit.
const EXACT: f32 = 1.0e-5;

/// The joints of one limb.
#[derive(Clone, Debug)]
pub struct Chain {
    /// From the hip to the ankle.
    pub joints: ArrayVec<Vec3A, { MAX_BONES + 1 }>,
    /// How each bone has been turned so far.
    pub turns: [Quat; MAX_BONES],
}

/// Tells a leg that is straight where to bend.
#[derive(Clone, Copy, Debug)]
pub struct Knee {
    /// The knee's index among the joints.
    pub joint: usize,
    /// The direction that the knee points. The longer the vector, the more it counts against the
    /// present bend.
    pub bias: Vec3A,
}

/// The least turn from the direction of one vector to the direction of another. glam's own function
/// ignores angles under 0.03°, which would make a foot tremble.
pub fn turn_between(from: Vec3A, to: Vec3A) -> Quat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let turn = from.cross(to).extend(lengths + from.dot(to));
    turn.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// The turn that takes the axes X and Y to those of a matrix, whatever its scale.
pub fn rotation_of_axes(matrix: &Mat4) -> Quat {
    let axes = Mat3A::from_mat4(*matrix);
    let x = axes.x_axis.normalize_or(Vec3A::X);
    let z = axes.x_axis.cross(axes.y_axis).normalize_or(Vec3A::Z);
    Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z))
}

impl Chain {
    /// Takes the joints from the hip to the ankle.
    pub fn new(joints: impl IntoIterator<Item = Vec3A>) -> Self {
        Self {
            joints: joints.into_iter().collect(),
            turns: [Quat::IDENTITY; MAX_BONES],
        }
    }

    /// The last joint.
    pub fn ankle(&self) -> Vec3A {
        self.joints[self.joints.len() - 1]
    }

    /// From the hip to the ankle.
    pub fn span(&self) -> Vec3A {
        self.ankle() - self.joints[0]
    }

    /// The sum of the bones' lengths.
    pub fn length(&self) -> f32 {
        self.joints
            .windows(2)
            .map(|bone| bone[0].distance(bone[1]))
            .sum()
    }

    /// Brings the ankle as near to `target` as it goes, with the leg turned by `twist` radians about
    /// the line from the hip to the target.
    pub fn reach(&mut self, target: Vec3A, knee: Knee, twist: f32) {
        let hip = self.joints[0];
        let length = self.length();
        let folded = (MOST_FOLDED * length).min(self.span().length());
        let distance = hip.distance(target).max(folded);
        let inner = 1..self.joints.len() - 1;
        // In later rounds, the joints that can still move make up for those that cannot.
        for _ in 0..inner.len().min(3) {
            for joint in inner.clone() {
                let now = self.span().length();
                if (distance - now).abs() <= EXACT * length {
                    break;
                }
                let weight = self.weight(joint, knee);
                if weight > 0.0 {
                    let left = weight
                        + (joint + 1..inner.end)
                            .map(|below| self.weight(below, knee))
                            .sum::<f32>();
                    let bias = if joint == knee.joint {
                        knee.bias
                    } else {
                        Vec3A::ZERO
                    };
                    self.bend(joint, now + (distance - now) * weight / left, bias);
                }
            }
        }
        let aim = (target - hip).normalize_or(self.span().normalize_or(Vec3A::Y));
        let swing = Quat::from_axis_angle(aim.into(), twist) * turn_between(self.span(), aim);
        self.turn(0..self.joints.len() - 1, swing);
    }

    /// Mirrors a knee that is bent against its bias, and leaves the ankle where it is.
    pub fn unflip(&mut self, knee: Knee) {
        let upper = self.joints[knee.joint] - self.joints[0];
        let way = knee
            .bias
            .reject_from_normalized(self.span().normalize_or_zero())
            .normalize_or_zero();
        if upper.dot(way) < 0.0 {
            self.move_joint(knee.joint, upper - way * 2.0 * upper.dot(way), self.span());
        }
    }

    /// Turns the bones above and below a joint, so that it and the ankle are at these offsets from the hip.
    fn move_joint(&mut self, joint: usize, place: Vec3A, ankle: Vec3A) {
        let (upper, lower) = (
            self.joints[joint] - self.joints[0],
            self.ankle() - self.joints[joint],
        );
        self.turn(0..joint, turn_between(upper, place));
        self.turn(
            joint..self.joints.len() - 1,
            turn_between(lower, ankle - place),
        );
    }

    /// A joint's share in a change of the leg's span. A straight joint has no share. Nor has a joint
    /// that is across the hip-to-ankle line from the side that it points to: moving it outwards would
    /// flip it.
    fn weight(&self, joint: usize, knee: Knee) -> f32 {
        let [above, at, below] = [joint - 1, joint, joint + 1].map(|index| self.joints[index]);
        let bend = 1.0
            - (at - above)
                .normalize_or_zero()
                .dot((below - at).normalize_or_zero());
        let offset = (at - self.joints[0]).reject_from_normalized(self.span().normalize_or_zero());
        let is_on_its_side =
            offset.dot((at - above).normalize_or_zero() + (at - below).normalize_or_zero()) > 0.0;
        let mut weight = 0.0;
        if is_on_its_side {
            weight = offset.length() * bend.max(0.0).sqrt();
        }
        if joint == knee.joint {
            weight += knee.bias.length();
        }
        weight
    }

    /// Bends one joint so that the ankle is `distance` from the hip, in the same direction as before.
    fn bend(&mut self, joint: usize, distance: f32, bias: Vec3A) {
        let (upper, lower) = (
            self.joints[joint] - self.joints[0],
            self.ankle() - self.joints[joint],
        );
        let line = self.span().normalize_or_zero();
        let a = upper.length_squared();
        let b = lower.length_squared();
        let offset = upper.reject_from_normalized(line);
        let least = offset.length_squared() * LEAST_BEND.powi(2);
        let longest = (a - least).max(0.0).sqrt() + (b - least).max(0.0).sqrt();
        let (upper_length, lower_length) = (a.sqrt(), b.sqrt());
        let shortest =
            (upper_length - lower_length).abs() + LEAST_BEND * upper_length.min(lower_length);
        let distance = distance
            .max(shortest.min(self.span().length()))
            .min(longest)
            .max(f32::MIN_POSITIVE);
        let along = (distance * distance + a - b) / (2.0 * distance);
        let more = (a - along * along).max(0.0) - offset.length_squared();
        let offset = if more > 0.0 {
            let way = (offset + bias.reject_from_normalized(line)).normalize_or_zero();
            let ahead = offset.dot(way);
            offset + way * ((ahead * ahead + more).sqrt() - ahead)
        } else {
            offset.normalize_or_zero() * (offset.length_squared() + more).max(0.0).sqrt()
        };
        self.move_joint(joint, line * along + offset, line * distance);
    }

    /// Turns some bones about the joint at their top. The bones below keep their directions.
    fn turn(&mut self, bones: std::ops::Range<usize>, turn: Quat) {
        let pivot = self.joints[bones.start];
        let end = self.joints[bones.end];
        for bone in bones.clone() {
            self.turns[bone] = turn * self.turns[bone];
            self.joints[bone + 1] = pivot + turn * (self.joints[bone + 1] - pivot);
        }
        let moved = self.joints[bones.end] - end;
        self.joints[bones.end + 1..]
            .iter_mut()
            .for_each(|joint| *joint += moved);
    }
}
