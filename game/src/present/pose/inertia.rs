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

/// A bone's offset from the clips' pose, in its parent's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Offset {
    /// A rotation vector.
    turn: Spring,
    shift: Spring,
}

saved_fields!(Offset: turn, shift);

/// Each list has an item for each bone of the skeleton.
#[derive(Clone, Debug, Default)]
pub struct Inertia {
    /// The last pose that was shown, the pose before it, and the seconds between them.
    last: Vec<Local>,
    earlier: Vec<Local>,
    step: f32,
    /// Empty while there are none.
    offsets: Vec<Offset>,
    /// Seconds times the stiffness since the last change.
    age: f32,
    /// Whether the next pose is the first of a new clip.
    is_cut: bool,
    /// Whether the next pose is its second, which tells how it moves.
    follows_cut: bool,
    /// Seconds since a ragdoll was switched off, while offsets are left.
    since_ragdoll: Option<f32>,
}

saved_fields!(Inertia: last, earlier, step, offsets, age, is_cut, follows_cut, since_ragdoll);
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

    /// Whether there are offsets, or are about to be.
    pub fn is_active(&self) -> bool {
        self.is_cut || !self.offsets.is_empty()
    }

    /// Ends all offsets at once.
    pub fn stop(&mut self) {
        self.offsets.clear();
        (self.is_cut, self.follows_cut, self.since_ragdoll) = (false, false, None);
    }

    /// Keeps the past of each bone that the `new` bones share with the `old`.
    pub fn carry_over(&mut self, old: &Bones, new: &Bones) {
        let bones = &new.list[..new.skeleton_count];
        let place = |bone: &Bone| old.list.iter().position(|old| old.handle == bone.handle);
        // A model that is all new has yet to be posed, and starts with the first pose that it gets.
        if !bones.iter().any(|bone| place(bone).is_some()) {
            return *self = Self::default();
        }
        for poses in [&mut self.last, &mut self.earlier] {
            let known = |bone: &Bone| poses.get(place(bone)?).copied();
            *poses = bones
                .iter()
                .map(|bone| known(bone).unwrap_or(bone.local))
                .collect();
        }
        if !self.offsets.is_empty() {
            let known = |bone: &Bone| self.offsets.get(place(bone)?).copied();
            self.offsets = bones
                .iter()
                .map(|bone| known(bone).unwrap_or_default())
                .collect();
        }
    }

    /// Notes the pose that is shown `dt` seconds after the last.
    pub fn remember(&mut self, pose: impl Iterator<Item = Local>, dt: f32) {
        if dt > 0.0 {
            std::mem::swap(&mut self.last, &mut self.earlier);
            self.last.clear();
            self.last.extend(pose);
            self.step = dt;
            if self.earlier.len() != self.last.len() {
                self.earlier.clone_from(&self.last);
            }
        }
    }

    /// Adds the offsets to the `bones`, which have the clips' pose of `dt` seconds after the last.
    pub fn apply(&mut self, bones: &mut Bones, dt: f32) {
        let bones = &mut bones.list[..bones.skeleton_count];
        if self.last.len() != bones.len() {
            self.stop();
        }
        let was_from_ragdoll = self.is_from_ragdoll();
        if dt > 0.0 && self.is_active() {
            self.absorb_cut(bones, dt);
            self.settle(dt);
        }
        for (bone, offset) in bones.iter_mut().zip(&self.offsets) {
            if *offset != Offset::default() {
                let turn = Quat::from_scaled_axis(offset.turn.offset.into());
                bone.local.rotation = (turn * bone.local.rotation).normalize();
                bone.local.position += offset.shift.offset;
                bone.is_changed = true;
            }
        }
        self.remember(bones.iter().map(|bone| bone.local), dt);
        // Those poses had the actions in them, and the next will not.
        if was_from_ragdoll && !self.is_from_ragdoll() {
            self.last.clear();
        }
    }

    /// In the two ticks after a cut, sets each offset so that its bone goes on as it was moving.
    fn absorb_cut(&mut self, bones: &[Bone], dt: f32) {
        if !self.is_cut && !self.follows_cut {
            return;
        }
        let steps = dt.min(LONGEST_COAST) / self.step.max(f32::EPSILON);
        self.offsets.resize(bones.len(), Offset::default());
        let past = self.earlier.iter().zip(&self.last);
        for ((bone, offset), (earlier, last)) in bones.iter().zip(&mut self.offsets).zip(past) {
            let (turn, shift) = coasting_offsets(*earlier, *last, steps, bone.local);
            for (spring, offset) in [(&mut offset.turn, turn), (&mut offset.shift, shift)] {
                if self.is_cut {
                    *spring = Spring {
                        offset,
                        velocity: Vec3A::ZERO,
                    };
                } else {
                    spring.velocity = (offset - spring.offset) / dt;
                }
            }
            offset.turn.velocity = offset.turn.velocity.clamp_length_max(FASTEST_TURN);
        }
        self.follows_cut = std::mem::take(&mut self.is_cut);
        self.age = 0.0;
    }

    fn settle(&mut self, dt: f32) {
        if self.age > SETTLED {
            return self.stop();
        }
        let stiffness = if self.is_getting_up() { GENTLE } else { BRISK };
        for offset in &mut self.offsets {
            offset.turn.settle(stiffness, dt);
            offset.shift.settle(stiffness, dt);
        }
        self.age += stiffness * dt;
        self.since_ragdoll = self.since_ragdoll.map(|time| time + dt);
    }
}

/// The turn and the shift from `now` to where a bone would be after this many more steps like that
/// from `earlier` to `last`.
fn coasting_offsets(earlier: Local, last: Local, steps: f32, now: Local) -> (Vec3A, Vec3A) {
    if [earlier, last] == [now; 2] {
        return Default::default();
    }
    let turn = turn_from(earlier.rotation, last.rotation) * steps;
    let rotation = Quat::from_scaled_axis(turn.into()) * last.rotation;
    let position = last.position + (last.position - earlier.position) * steps;
    (turn_from(now.rotation, rotation), position - now.position)
}
