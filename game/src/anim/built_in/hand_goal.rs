//! Puts a hand exactly at a place, for a body that leans on it.

use super::{
    pose::{about, corner, mix, Rotation},
    skeleton::{self, Side},
    Vec3,
};

/// Metres that an arm stays short of straight, where its elbow would snap.
const SLACK: f32 = 0.001;

/// Where a hand is, palm down, in the model's space.
#[derive(Clone, Copy, Default)]
pub struct HandGoal {
    /// From 0, which leaves the arm to the pose's angles, to 1.
    pub weight: f32,
    pub wrist: Vec3,
    /// The direction in which the elbow sticks out.
    pub elbow: Vec3,
    /// Degrees, fingers down.
    pub pitch: f32,
    /// Degrees, fingers to the left.
    pub yaw: f32,
}

impl HandGoal {
    pub(super) fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            weight: mix(self.weight, other.weight, share),
            wrist: self.wrist.lerp(&other.wrist, share),
            elbow: self.elbow.lerp(&other.elbow, share),
            pitch: mix(self.pitch, other.pitch, share),
            yaw: mix(self.yaw, other.yaw, share),
        }
    }

    /// Turns the arm of one side in `local`, under a chest that has this place and rotation.
    pub(super) fn bend_arm(
        &self,
        side: Side,
        (chest, chest_turn): (Vec3, Rotation),
        local: &mut [Rotation],
    ) {
        let bones = skeleton::bones();
        let arm = [side.arm, side.forearm, side.hand];
        let [shoulder, elbow, wrist] = arm.map(|bone| bones[bone].rest);
        let (upper, lower) = ((elbow - shoulder).norm(), (wrist - elbow).norm());
        let shoulder = chest + chest_turn * (shoulder - bones[skeleton::CHEST].rest);
        let target = self.wrist - shoulder;
        let distance = target.norm().min(upper + lower - SLACK);

        // At rest an arm hangs along -Y, and its elbow sticks out along -Z.
        let hinge = target.cross(&self.elbow);
        let aim = Rotation::face_towards(&target.cross(&hinge), &-target);
        let upper_arm = aim * about(Vec3::x(), corner(upper, distance, lower));
        let bend = about(Vec3::x(), corner(upper, lower, distance) - 180.0);
        let hand = about(Vec3::y(), self.yaw)
            * about(Vec3::x(), self.pitch - 90.0)
            * about(Vec3::y(), -90.0 * side.sign);
        let reaching = [
            chest_turn.inverse() * upper_arm,
            bend,
            (upper_arm * bend).inverse() * hand,
        ];
        for (bone, rotation) in arm.into_iter().zip(reaching) {
            local[bone] = local[bone].slerp(&rotation, self.weight);
        }
    }
}
