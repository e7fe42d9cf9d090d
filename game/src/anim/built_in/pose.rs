//! A pose as an animator would describe it, and the bone rotations that follow from it.

use super::skeleton::{
    self, ANKLE_HEIGHT, BALL, CHEST, HEAD, HEEL, HIPS, NECK, SHIN, SIDES, SPINE, THIGH,
};
use super::{hand_goal::HandGoal, v, Vec3};
pub use crate::geometry::smoothstep as smooth;
use fyrox::core::algebra::UnitQuaternion;

pub type Rotation = UnitQuaternion<f32>;

/// Degrees of a foot's pitch between which its toes straighten, as it rolls over onto its instep.
const ON_TIPTOE: f32 = 90.0;
const ON_INSTEP: f32 = 130.0;

/// Angles are in degrees and places in the model's space. Pairs are left, then right.
#[derive(Clone, Copy)]
pub struct Pose {
    pub hips: Vec3,
    /// The forward bend, shared along the spine.
    pub lean: f32,
    /// The forward tilt of the whole trunk, as it lies down. The head keeps looking ahead.
    pub pitch: f32,
    /// A turn of the hips alone to the left.
    pub hip_twist: f32,
    /// A turn of the chest alone to the left. The head keeps looking ahead.
    pub chest_twist: f32,
    /// A turn of the hips to the left, which the spine takes back so that the head looks ahead.
    pub turn: f32,
    /// The left hip up; the shoulders tilt the other way.
    pub roll: f32,
    /// The bend to the right, shared along the spine.
    pub side_bend: f32,
    /// The forward bend of the neck and the head alone.
    pub nod: f32,
    /// A turn of the head on the neck, to the left.
    pub head_turn: f32,
    pub ankles: [Vec3; 2],
    /// Toes down.
    pub foot_pitch: [f32; 2],
    /// Toes and knee to the left.
    pub foot_yaw: [f32; 2],
    /// The upper arm forwards, the upper arm outwards, and the elbow's bend.
    pub arms: [Vec3; 2],
    /// The upper arms' turn about their own length, which brings a bent arm's hand inwards.
    pub inward_turn: f32,
    /// The turn of the palms, from facing the thighs to facing back.
    pub palms: f32,
    pub hand_goals: [HandGoal; 2],
}

pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

pub fn about(axis: Vec3, degrees: f32) -> Rotation {
    Rotation::from_scaled_axis(axis * degrees.to_radians())
}

/// The ankle of a foot that would lie flat under `(x, z)`, rolled onto its ball or its heel.
pub fn planted_ankle(x: f32, z: f32, pitch: f32) -> Vec3 {
    let pivot = if pitch > 0.0 { BALL } else { -HEEL };
    v(x, 0.0, z + pivot) + about(Vec3::x(), pitch) * v(0.0, ANKLE_HEIGHT, -pivot)
}

impl Pose {
    pub fn standing() -> Self {
        Self {
            hips: v(0.0, 0.972, 0.0),
            lean: 1.0,
            pitch: 0.0,
            palms: 0.0,
            hip_twist: 0.0,
            chest_twist: 0.0,
            turn: 0.0,
            roll: 0.0,
            side_bend: 0.0,
            nod: 0.0,
            head_turn: 0.0,
            ankles: [
                planted_ankle(0.115, 0.01, 0.0),
                planted_ankle(-0.115, -0.02, 0.0),
            ],
            foot_pitch: [0.0; 2],
            foot_yaw: [7.0, -9.0],
            arms: [v(-3.0, 9.0, 18.0); 2],
            inward_turn: 12.0,
            hand_goals: Default::default(),
        }
    }

    pub fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            hips: self.hips.lerp(&other.hips, share),
            lean: mix(self.lean, other.lean, share),
            pitch: mix(self.pitch, other.pitch, share),
            palms: mix(self.palms, other.palms, share),
            hip_twist: mix(self.hip_twist, other.hip_twist, share),
            chest_twist: mix(self.chest_twist, other.chest_twist, share),
            inward_turn: mix(self.inward_turn, other.inward_turn, share),
            turn: mix(self.turn, other.turn, share),
            roll: mix(self.roll, other.roll, share),
            side_bend: mix(self.side_bend, other.side_bend, share),
            nod: mix(self.nod, other.nod, share),
            head_turn: mix(self.head_turn, other.head_turn, share),
            hand_goals: [0, 1].map(|i| self.hand_goals[i].towards(&other.hand_goals[i], share)),
            foot_yaw: [0, 1].map(|i| mix(self.foot_yaw[i], other.foot_yaw[i], share)),
            ankles: [0, 1].map(|i| self.ankles[i].lerp(&other.ankles[i], share)),
            foot_pitch: [0, 1].map(|i| mix(self.foot_pitch[i], other.foot_pitch[i], share)),
            arms: [0, 1].map(|i| self.arms[i].lerp(&other.arms[i], share)),
        }
    }

    /// The chest's place and rotation in the model's space, given each bone's `local` rotation.
    fn chest(&self, local: &[Rotation]) -> (Vec3, Rotation) {
        let bones = skeleton::bones();
        let mut chest = self.hips;
        let mut turn = local[HIPS];
        for (above, bone) in [(HIPS, SPINE), (SPINE, CHEST)] {
            chest += turn * (bones[bone].rest - bones[above].rest);
            turn *= local[bone];
        }
        (chest, turn)
    }

    /// The pose with its arms bent so that its wrists are near these points.
    pub fn reaching(mut self, wrists: [Vec3; 2]) -> Self {
        /// Metres. An arm that points ahead says nothing of how far out its elbow is.
        const AHEAD: f32 = 0.2;
        let bones = skeleton::bones();
        let (chest, turn) = self.chest(&self.rotations());
        for ((side, wrist), arm) in SIDES.into_iter().zip(wrists).zip(&mut self.arms) {
            let [shoulder, elbow, hand] =
                [side.arm, side.forearm, side.hand].map(|bone| bones[bone].rest);
            let (upper, lower) = ((elbow - shoulder).norm(), (hand - elbow).norm());
            let target = turn.inverse() * (wrist - chest) - (shoulder - bones[CHEST].rest);
            let distance = target.norm().clamp(upper / 2.0, upper + lower - 0.001);
            let out = (-target.x * target.y).atan2(target.y.powi(2) + AHEAD.powi(2));
            let down = target.x * out.sin() - target.y * out.cos();
            // From behind the back, round the front, to behind the head.
            let raised = (target.z.atan2(down).to_degrees() + 90.0).rem_euclid(360.0) - 90.0;
            *arm = v(
                raised - corner(upper, distance, lower),
                out.to_degrees() * side.sign,
                180.0 - corner(upper, lower, distance),
            );
        }
        Self {
            palms: 78.0,
            ..self
        }
    }

    /// Each bone's rotation relative to its parent.
    pub fn rotations(&self) -> [Rotation; skeleton::COUNT] {
        let mut local = [Rotation::identity(); skeleton::COUNT];
        // Each bone's share, in the model's space, of the lean, the hips' twist, the chest's twist,
        // the turn, the roll, the pitch and the nod. The side bend is shared as the lean is.
        let spine = [
            (HIPS, 0.5, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0),
            (SPINE, 0.8, 0.5, 0.5, 0.65, 0.2, 1.0, 0.0),
            (CHEST, 1.1, 0.0, 1.0, 0.3, -0.45, 0.95, 0.0),
            (NECK, 0.8, 0.0, 0.5, 0.12, -0.2, 0.65, 0.5),
            (HEAD, 0.35, 0.0, 0.0, 0.0, 0.0, 0.3, 1.0),
        ];
        let mut below = Rotation::identity();
        for (bone, lean, hip_twist, chest_twist, turn, roll, pitch, nod) in spine {
            let twist = self.hip_twist * hip_twist + self.chest_twist * chest_twist;
            let rotation = about(Vec3::y(), twist + self.turn * turn)
                * about(Vec3::z(), self.roll * roll + self.side_bend * lean)
                * about(
                    Vec3::x(),
                    self.lean * lean + self.pitch * pitch + self.nod * nod,
                );
            local[bone] = std::mem::replace(&mut below, rotation).inverse() * rotation;
        }
        if self.head_turn != 0.0 {
            local[HEAD] *= about(Vec3::y(), self.head_turn);
        }
        let bones = skeleton::bones();
        for (index, side) in SIDES.into_iter().enumerate() {
            let arm = self.arms[index];
            local[side.arm] = about(Vec3::z(), arm.y * side.sign)
                * about(Vec3::x(), -arm.x)
                * about(Vec3::y(), -self.inward_turn * side.sign);
            local[side.forearm] = about(Vec3::x(), -arm.z);
            local[side.hand] = about(Vec3::y(), -self.palms * side.sign);
            let goal = self.hand_goals[index];
            if goal.weight > 0.0 {
                goal.bend_arm(side, self.chest(&local), &mut local);
            }

            let hip = self.hips + local[HIPS] * (bones[side.thigh].rest - bones[HIPS].rest);
            let yaw = about(Vec3::y(), self.foot_yaw[index]);
            let (thigh, knee) = reach(yaw.inverse() * (self.ankles[index] - hip));
            local[side.thigh] = local[HIPS].inverse() * yaw * thigh;
            local[side.shin] = knee;
            let pitch = self.foot_pitch[index];
            local[side.foot] = (thigh * knee).inverse() * about(Vec3::x(), pitch);
            // The toes bend to stay on the floor while the heel is raised.
            let ball_height =
                (self.ankles[index] + about(Vec3::x(), pitch) * v(0.0, -ANKLE_HEIGHT, BALL)).y;
            let rolled_over = smooth((pitch - ON_TIPTOE) / (ON_INSTEP - ON_TIPTOE));
            local[side.toes] = about(
                Vec3::x(),
                -pitch.max(0.0) * (1.0 - smooth(ball_height / 0.1)) * (1.0 - rolled_over),
            );
        }
        local
    }
}

/// The angle between a triangle's sides `a` and `b`.
pub fn corner(a: f32, b: f32, opposite: f32) -> f32 {
    ((a * a + b * b - opposite * opposite) / (2.0 * a * b))
        .acos()
        .to_degrees()
}

/// The thigh's rotation in the model's space and the knee's bend that put the ankle at `target`,
/// measured from the hip, with the knee forwards.
fn reach(target: Vec3) -> (Rotation, Rotation) {
    let distance = target.norm().min(THIGH + SHIN - 0.001);
    let aim = Rotation::rotation_between(&-Vec3::y(), &target).unwrap_or_default();
    let thigh = aim * about(Vec3::x(), -corner(THIGH, distance, SHIN));
    (
        thigh,
        about(Vec3::x(), 180.0 - corner(THIGH, SHIN, distance)),
    )
}
