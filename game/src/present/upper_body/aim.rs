//! Turns the chest and the arms by a yaw and a pitch from the model's front.
//!
//! An aiming clip points its weapon along that front, whichever way its chest faces. So the chest is
//! first put as its own clip has it, and is then turned as a whole.

use super::{
    angles::{rotation_of, Angles, Pursuit},
    look::point_head,
    smoothing::Fade,
    steady::SteadyChest,
    writer::{part_of, BodyWriter, Rotation},
    Tick, UpperBodyInput,
};
use crate::geometry::{direction, shortest_turn, smoothstep, turn_about, Vec3};
use fyrox::core::visitor::prelude::*;

/// How far from the model's front a character aims. The pitch covers a camera's.
const LIMITS: Angles = Angles::new(75f32.to_radians(), 85f32.to_radians());
/// The radians of pitch that the spine gives. The shoulders give the rest.
const SPINE_PITCH: f32 = 50f32.to_radians();
/// An arm is raised to aim if this share of the way from its shoulder to its hand is forwards, and
/// hangs with under half of that.
const RAISED: f32 = 0.5;
/// Per second. A weapon is on a new target in a quarter of a second.
const STIFFNESS: f32 = 20.0;
/// Seconds to take aim, and to go back to the clip.
const FADE_TIME: f32 = 0.25;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Aim {
    fade: Fade,
    pursuit: Pursuit,
    steady: SteadyChest,
    /// How the chest is to face in this tick before it is aimed.
    #[visit(skip)]
    chest: Option<Rotation>,
}

impl Aim {
    pub fn follow(state: &mut Option<Self>, way: Option<Vec3>, tick: &Tick) {
        if let Some(way) = way {
            let aim = state.get_or_insert_with(|| Self {
                pursuit: Pursuit::starting_at(way, LIMITS),
                ..Self::default()
            });
            aim.pursuit.follow(way, LIMITS, STIFFNESS, tick);
        }
        if let Some(aim) = state {
            aim.fade.advance(way.is_some(), FADE_TIME, tick.dt);
        }
        state.take_if(|aim| way.is_none() && aim.fade.is_out());
    }

    pub fn weight(&self) -> f32 {
        self.fade.weight()
    }

    pub fn note_chest(&mut self, bones: &BodyWriter, input: &UpperBodyInput, dt: f32) {
        self.chest = Some(self.steady.find(bones, input, dt));
    }

    pub fn apply(&mut self, bones: &mut BodyWriter, tick: &Tick) {
        let weight = self.weight() * tick.freedom;
        if let Some(chest) = self.chest.take() {
            let turn = chest * bones.orientation(bones.chest()).inverse();
            bones.turn_chest(part_of(turn, weight));
        }

        let angles = self.pursuit.angles();
        let (yaw, pitch) = (bones.limit_twist(angles.x * weight), angles.y * weight);
        let spine_pitch = pitch.clamp(-SPINE_PITCH, SPINE_PITCH);
        let mut turn = rotation_of(Angles::new(yaw, spine_pitch));
        if pitch != spine_pitch {
            turn *= lift_arms(bones, pitch - spine_pitch);
        }
        bones.turn_chest(turn);
        point_head(bones, angles, weight);
    }
}

/// Pitches the arms that are raised. About the line through both shoulders, two hands stay on one weapon.
/// That line is askew in a side-on stance, so this returns the turn that puts the weapon back on target.
fn lift_arms(bones: &mut BodyWriter, radians: f32) -> Rotation {
    let line = bones.shoulder_line();
    let mut most = 0f32;
    for arm in &bones.body.arms {
        let wrist = bones.carry(arm.lower.unwrap_or(arm.upper));
        let wrist = wrist.transform_point(&arm.tip.into()).coords;
        let forwards = direction(wrist - bones.position(arm.upper)).map_or(0.0, |way| way.z);
        let share = smoothstep(2.0 * forwards / RAISED - 1.0);
        bones.turn(arm.upper, turn_about(line, -radians * share));
        most = most.max(share);
    }
    let [is, should] = [line, Vec3::x()].map(|axis| turn_about(axis, -radians * most) * Vec3::z());
    shortest_turn(is, should, Vec3::y())
}
