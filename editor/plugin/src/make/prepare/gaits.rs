//! Measures a walk or a run, and makes its feet keep to the floor.

use super::{motion::harmonic, timing::retimed, ClipPreparer, PreparedClip, FORWARDS, UNSEEN};
use crate::{
    make::{
        clips::{files::SHORTEST, library::BUILT_IN, names::may_say_way},
        Role,
    },
    scene::nodes::{self, Vec3},
    trial::median,
};
use fyrox::generic_animation::RootMotionSettings;
use std::{f32::consts::TAU, ops::RangeInclusive};
use surefoot::editor::edit_positions;

/// A clip's travel, or a built-in clip's stated speed, is taken as its speed if the feet agree within this share.
const SAME_SPEED: f32 = 0.06;
/// The share by which a planted foot's speed may typically miss the gait's: 0.3 m/s in a run.
const UNSTEADY: f32 = 0.075;
/// How many times as long a part of a step may be made.
const STRETCH: RangeInclusive<f32> = 0.35..=2.5;
/// Steps a second. A gait with fewer was made in slow motion.
const SLOW_MOTION: f32 = 1.0;
/// Steps a second that such a gait is sped up to.
const STROLL: f32 = 1.5;
/// Heights per second over which a clip with no name is a run.
const RUNNING: f32 = 1.3;
/// The same limit for a clip that leaves the ground.
const JOGGING: f32 = 0.9;

impl ClipPreparer<'_> {
    /// A clip that walks or runs in any direction, as the gait in this `role`.
    pub fn gait(&mut self, name: &str, role: Role) -> Option<PreparedClip> {
        let mut prepared = self.on_the_spot(name, true, true)?;
        let walks = matches!(role, Role::Walk | Role::CrouchWalk) && self.rig.is_some();
        if walks {
            self.keep_foot_down(&mut prepared);
        }
        self.measure(&mut prepared, walks);
        self.plant_feet(&mut prepared, walks);
        prepared.stride = prepared.stride.map(|stride| stride * self.scale);
        Some(prepared)
    }

    /// Finds a gait's stride by its feet, and puts them on the floor.
    fn measure(&mut self, prepared: &mut PreparedClip, walks: bool) {
        let Some(motion) = self.sampler.play(&prepared.clip) else {
            return;
        };
        let stance = motion.stance(prepared.stride.unwrap_or(self.likely_front()));
        let hover = match stance {
            _ if walks => motion.low(0.5),
            Some(stance) => stance.hover,
            None => motion.low(0.1),
        };
        self.put_on_floor(prepared, &motion, hover);
        let feet = stance.map(|stance| self.straightened(stance.velocity, prepared.clip.name()));
        prepared.stride = match prepared.stride.zip(feet) {
            // Feet that were made for other legs may not keep up with the travel.
            Some((known, feet)) => {
                let share = feet.dot(&known) / known.norm_squared();
                let is_off = share > 0.0 && (share - 1.0).abs() > SAME_SPEED;
                Some(if is_off { known * share } else { known })
            }
            None => prepared.stride.or(feet),
        };
        prepared.cycles = motion.cycles();
    }

    /// A gait that names no other way goes straight ahead, though each foot may swing in or out.
    fn straightened(&self, stride: Vec3, name: &str) -> Vec3 {
        let is_ahead =
            |front: &Vec3| !may_say_way(name) && front.angle(&stride) < FORWARDS.to_radians();
        let front = self.front(Some(stride)).filter(is_ahead);
        front.map_or(stride, |front| front * front.dot(&stride))
    }

    /// Many clips drag their feet, and ease them in and out of a step, which no body that goes steadily
    /// can match. Such a gait is hurried where its planted foot is slow, and held back where that is fast.
    fn plant_feet(&mut self, prepared: &mut PreparedClip, walks: bool) {
        let Some(stride) = prepared.stride else {
            return;
        };
        let front = self.likely_front();
        if let Some(lifted) = self.sampler.lift_feet(&prepared.clip, stride, front) {
            prepared.clip = lifted;
            prepared.is_altered = true;
        }
        let Some(motion) = self.sampler.play(&prepared.clip) else {
            return;
        };
        let paces = motion.paces(stride);
        let errors = paces.iter().flatten().map(|pace| (pace - 1.0).abs());
        let Some(typical_error) = median(errors) else {
            return;
        };
        if typical_error > UNSTEADY {
            let (least, most) = (*STRETCH.start(), *STRETCH.end());
            let stretches = paces
                .iter()
                .map(|pace| pace.unwrap_or(1.0).clamp(least, most));
            prepared.clip = retimed(&prepared.clip, &stretches.collect::<Vec<_>>());
            prepared.is_altered = true;
        }
        // What a built-in walk slips by is not seen, and not worth the keys that holding it takes.
        if !(walks && prepared.clip.name().starts_with(BUILT_IN)) {
            if let Some(locked) = self.sampler.lock_feet(&prepared.clip, stride, front) {
                prepared.clip = locked;
                prepared.is_altered = true;
            }
        }
        if prepared.steps_per_second() < SLOW_MOTION {
            let stretch = prepared.steps_per_second() / STROLL;
            prepared.clip = retimed(&prepared.clip, &vec![stretch; paces.len()]);
            prepared.stride = Some(stride / stretch);
            prepared.is_altered = true;
        }
    }

    fn likely_front(&self) -> Vec3 {
        let own = nodes::world_rotation(self.graph, self.model) * Vec3::z();
        self.front(None).unwrap_or(nodes::heading(own, self.up))
    }

    /// What a clip is, by how it moves: an idle, or a walk or a run that goes forwards.
    pub fn shows(&mut self, name: &str) -> Option<Role> {
        let prepared = self
            .gait(name, Role::Run)
            .filter(|prepared| prepared.clip.length() >= SHORTEST)?;
        let motion = self.sampler.play(&prepared.clip)?;
        let Some(stride) = prepared.stride else {
            return motion.is_calm().then_some(Role::Idle);
        };
        let least = if motion.leaves_ground() {
            JOGGING
        } else {
            RUNNING
        };
        let runs = stride.norm() > least * self.height * self.scale;
        let is_forwards = self
            .front(None)
            .is_none_or(|front| front.angle(&stride) < FORWARDS.to_radians());
        is_forwards.then_some(if runs { Role::Run } else { Role::Walk })
    }

    /// A person who walks has a foot down all the time, though a clip for other legs may not. What dips
    /// under the floor is lifted later, one foot at a time.
    fn keep_foot_down(&mut self, prepared: &mut PreparedClip) {
        let Some(motion) = self.sampler.play(&prepared.clip) else {
            return;
        };
        let ground = motion.low(0.5).min(0.0);
        if motion.low(0.75) - motion.low(0.1).max(ground) > UNSEEN * self.height {
            let depths = motion.lows.iter().map(|low| low.max(ground));
            self.lower(prepared, &depths.collect::<Vec<_>>());
        }
    }

    /// Gives a gait its stride as root motion. Every gait has it on the same node, as blending needs.
    pub fn add_root_motion(&self, prepared: &mut PreparedClip) {
        let graph = self.graph;
        let Some(stride) = prepared.stride else {
            return;
        };
        let Some(node) = nodes::largest_child(graph, self.model) else {
            return;
        };
        let Some(to_model) = nodes::world_matrix(graph, self.model).try_inverse() else {
            return;
        };
        let start = prepared.clip.time_slice().start;
        let upright = to_model.transform_vector(&self.up).iamax();
        prepared.clip = edit_positions(graph, &prepared.clip, &[node], |time, _| {
            stride * (time - start)
        });
        prepared
            .clip
            .set_speed(1.0)
            .set_root_motion_settings(Some(RootMotionSettings {
                node,
                ignore_x_movement: upright == 0,
                ignore_y_movement: upright == 1,
                ignore_z_movement: upright == 2,
                ignore_rotations: true,
            }));
        prepared.is_altered = true;
    }

    /// When a gait's left foot is furthest along its way, as a share of a cycle.
    pub fn phase(&mut self, prepared: &PreparedClip) -> f32 {
        let Some((rig, stride)) = self.rig.as_ref().zip(prepared.stride) else {
            return 0.0;
        };
        let gaps = self.sampler.gaps(&prepared.clip, rig.feet());
        let ahead: Vec<_> = gaps.iter().map(|gap| gap.dot(&stride)).collect();
        let wave = harmonic(&ahead, prepared.cycles);
        wave.y.atan2(wave.x) / TAU
    }
}
