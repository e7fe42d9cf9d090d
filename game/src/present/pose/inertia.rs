//! Inertialization: at a change of clip each bone goes on as it was moving, and its offset from the
//! new clip then dies away. Unlike a cross-fade it needs no old clip, so it works after anything.

use super::bones::{Bone, Bones, Local};
use crate::geometry::{saved_fields, visit_as_saved, Spring};
use parry3d::glamx::{Quat, Vec3A};

/// The springs' stiffness in 1/s after a change of clip: a half-life of 0.08 s.
const BRISK: f32 = 21.0;
/// The same after a ragdoll, which may lie a body's length from the clip's pose.
const GENTLE: f32 = 9.0;
/// Seconds times the stiffness after which under a thousandth of an offset is left.
const SETTLED: f32 = 9.5;
/// Seconds for which the springs are that gentle, by when a tenth is left.
const GETTING_UP: f32 = 0.45;
/// The most seconds for which a bone's velocity is carried on in one tick.
const LONGEST_COAST: f32 = 1.0 / 30.0;
/// Radians per second. No joint turns faster, but an offset that passes a half turn seems to.
const FASTEST_TURN: f32 = 25.0;

/// One bone's past, and its offset from the clips' pose.
#[derive(Clone, Copy, Debug, Default)]
struct Memory {
    /// The last pose that was shown, and the pose before it.
    last: Local,
    earlier: Local,
    /// A rotation vector in the parent's space.
    turn: Spring,
    shift: Spring,
}

saved_fields!(Memory: last, earlier, turn, shift);

#[derive(Clone, Debug, Default)]
pub struct Inertia {
    /// For each bone of the skeleton.
    memories: Vec<Memory>,
    /// Seconds between the two poses that are remembered.
    step: f32,
    /// Whether the next pose is the first of a new clip.
    is_cut: bool,
    /// Whether the next pose is its second, which tells how it moves.
    follows_cut: bool,
    /// Seconds since a ragdoll was switched off, while offsets are left.
    since_ragdoll: Option<f32>,
    /// Seconds times the stiffness since the last change, while offsets are left.
    age: Option<f32>,
}

saved_fields!(Inertia: memories, step, is_cut, follows_cut, since_ragdoll, age);
visit_as_saved!(Inertia);

/// The rotation vector of the shorter way from one rotation to another.
fn turn_from(from: Quat, to: Quat) -> Vec3A {
    let turn = to * from.inverse();
    let (axis, sine) = Vec3A::from(turn.xyz()).normalize_and_length();
    axis * 2.0 * sine.atan2(turn.w.abs()).copysign(turn.w)
}

impl Inertia {
    /// Says that the next pose is the first of another clip.
    pub fn cut(&mut self) {
        self.is_cut = true;
    }

    /// Says that the next pose is the first that a ragdoll does not make.
    pub fn leave_ragdoll(&mut self) {
        self.is_cut = true;
        self.since_ragdoll = Some(0.0);
    }

    /// Whether any of the offsets is from where a ragdoll lay.
    pub fn is_from_ragdoll(&self) -> bool {
        self.since_ragdoll.is_some()
    }

    /// Whether the pose is still mostly that ragdoll's.
    pub fn is_getting_up(&self) -> bool {
        self.since_ragdoll.is_some_and(|time| time < GETTING_UP)
    }

    pub fn is_active(&self) -> bool {
        self.age.is_some()
    }

    /// Ends all offsets at once.
    pub fn stop(&mut self) {
        *self = Self {
            memories: std::mem::take(&mut self.memories),
            step: self.step,
            ..Default::default()
        };
        for memory in &mut self.memories {
            (memory.turn, memory.shift) = Default::default();
        }
    }

    /// Keeps the past of each bone that the `new` bones share with the `old`.
    pub fn carry_over(&mut self, old: &Bones, new: &Bones) {
        let memory_of = |bone: &Bone| {
            let index = old.list.iter().position(|old| old.handle == bone.handle);
            let known = index.and_then(|index| self.memories.get(index));
            known.copied().unwrap_or(Memory::still(bone.local))
        };
        let skeleton = &new.list[..new.skeleton_count];
        // A model that is all new has yet to be posed, and starts with the first pose that it gets.
        let is_known = |bone: &Bone| old.list.iter().any(|old| old.handle == bone.handle);
        self.memories = match skeleton.iter().any(is_known) {
            true => skeleton.iter().map(memory_of).collect(),
            false => Vec::new(),
        };
    }

    /// Adds the offsets to the `bones`, which have the clips' pose of `dt` seconds after the last.
    pub fn apply(&mut self, bones: &mut Bones, dt: f32) {
        let bones = &mut bones.list[..bones.skeleton_count];
        if self.memories.len() != bones.len() {
            *self = Self::default();
            self.memories = Vec::from_iter(bones.iter().map(|bone| Memory::still(bone.local)));
        }
        let (has_time_passed, was_from_ragdoll) = (dt > 0.0, self.is_from_ragdoll());
        if has_time_passed {
            self.advance(bones, dt);
        }
        for (bone, memory) in bones.iter_mut().zip(&mut self.memories) {
            if self.age.is_some() && (memory.turn, memory.shift) != Default::default() {
                let turn = Quat::from_scaled_axis(memory.turn.offset.into());
                bone.local.rotation = (turn * bone.local.rotation).normalize();
                bone.local.position += memory.shift.offset;
                bone.is_changed = true;
            }
            if has_time_passed {
                memory.earlier = std::mem::replace(&mut memory.last, bone.local);
            }
        }
        // Those poses had the actions in them, and the next will not.
        if was_from_ragdoll && !self.is_from_ragdoll() {
            self.memories.clear();
        }
    }

    fn advance(&mut self, bones: &[Bone], dt: f32) {
        let step = std::mem::replace(&mut self.step, dt);
        if self.is_cut || self.follows_cut {
            let steps_on = if step > 0.0 {
                dt.min(LONGEST_COAST) / step
            } else {
                0.0
            };
            for (bone, memory) in bones.iter().zip(&mut self.memories) {
                let (turn, shift) = memory.coasting_offsets(bone.local, steps_on);
                for (spring, offset) in [(&mut memory.turn, turn), (&mut memory.shift, shift)] {
                    if self.is_cut {
                        *spring = Spring {
                            offset,
                            velocity: Vec3A::ZERO,
                        };
                    } else {
                        spring.velocity = (offset - spring.offset) / dt;
                    }
                }
                memory.turn.velocity = memory.turn.velocity.clamp_length_max(FASTEST_TURN);
            }
            self.follows_cut = std::mem::take(&mut self.is_cut);
            self.age = Some(0.0);
        }
        let Some(age) = self.age else {
            return;
        };
        let stiffness = if self.is_getting_up() { GENTLE } else { BRISK };
        for memory in &mut self.memories {
            memory.turn.settle(stiffness, dt);
            memory.shift.settle(stiffness, dt);
        }
        self.age = Some(age + stiffness * dt);
        self.since_ragdoll = self.since_ragdoll.map(|time| time + dt);
        if age > SETTLED {
            self.stop();
        }
    }
}

impl Memory {
    fn still(local: Local) -> Self {
        Self {
            last: local,
            earlier: local,

            ..Default::default()
        }
    }

    /// The turn and the shift from `local` to where the bone would be after this many more steps
    /// like its last.
    fn coasting_offsets(&self, local: Local, steps: f32) -> (Vec3A, Vec3A) {
        if [self.last, self.earlier] == [local; 2] {
            return Default::default();
        }
        let turn = turn_from(self.earlier.rotation, self.last.rotation) * steps;
        let rotation = Quat::from_scaled_axis(turn.into()) * self.last.rotation;
        let position = self.last.position + (self.last.position - self.earlier.position) * steps;
        (
            turn_from(local.rotation, rotation),
            position - local.position,
        )
    }
}
