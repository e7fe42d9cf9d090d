//! The clips that get up from the floor. Each lies still at first, is low on its feet at 70% of its
//! length, and ends in [`Pose::standing`].

mod face_down;
mod face_up;

use super::{
    clips::{clip, Clip},
    hand_goal::HandGoal,
    keys::{sample, Keys},
    pose::{planted_ankle, Pose},
    v, Vec3,
};
use crate::anim::Hands;

/// Brisk, while no joint goes at over 3 m/s.
const SECONDS: f32 = 2.4;

pub fn face_up() -> Clip {
    face_up::KEYS.into_clip()
}

pub fn face_down() -> Clip {
    face_down::KEYS.into_clip()
}

/// Each part of the body has keys of its own, so that one can stay planted while others move.
/// Places are in metres, angles are in degrees as [`Pose`] has them, and pairs are left, then right.
struct BodyKeys {
    hips: Keys<3>,
    /// Pitch, lean, side bend, roll and chest twist.
    trunk: Keys<5>,
    /// Nod and turn.
    head: Keys<2>,
    /// The place that the foot would have if it lay flat, its pitch and its yaw.
    feet: [Keys<5>; 2],
    /// The wrist's place, and the hand's pitch and yaw.
    hands: [Keys<5>; 2],
    /// The direction in which the elbow sticks out.
    elbows: [Keys<3>; 2],
    /// The weight of `hands` and `elbows`, and the arm's three angles that take over from them.
    arms: [Keys<4>; 2],
}

impl BodyKeys {
    fn into_clip(self) -> Clip {
        let mut clip = clip("", SECONDS, move |share| self.pose(share * SECONDS));
        clip.hands = Hands::Braced;
        clip
    }

    fn pose(&self, time: f32) -> Pose {
        let [pitch, lean, side_bend, roll, chest_twist] = sample(self.trunk, time);
        let [nod, head_turn] = sample(self.head, time);
        let mut pose = Pose {
            hips: sample(self.hips, time).into(),
            pitch,
            lean,
            side_bend,
            roll,
            chest_twist,
            nod,
            head_turn,
            ..Pose::standing()
        };
        for side in 0..2 {
            let [x, lift, z, pitch, yaw] = sample(self.feet[side], time);
            pose.ankles[side] = planted_ankle(x, z, pitch) + Vec3::y() * lift;
            pose.foot_pitch[side] = pitch;
            pose.foot_yaw[side] = yaw;

            let [weight, forwards, outwards, bend] = sample(self.arms[side], time);
            pose.arms[side] = v(forwards, outwards, bend);
            let [x, y, z, pitch, yaw] = sample(self.hands[side], time);
            pose.hand_goals[side] = HandGoal {
                weight,
                wrist: v(x, y, z),
                elbow: sample(self.elbows[side], time).into(),
                pitch,
                yaw,
            };
        }
        pose
    }
}
