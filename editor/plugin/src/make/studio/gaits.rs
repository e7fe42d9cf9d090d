//! Measures a walk or a run, and makes its feet keep to the floor.

use super::{motion::harmonic, timing::retimed, Studio, Take, FORWARDS, UNSEEN};
use crate::{
    make::{files::SHORTEST, library::BUILT_IN, names::may_say_way, Role},
    nodes::{self, Vec3},
    trial::median,
};
use fyrox::generic_animation::RootMotionSettings;
use std::{f32::consts::TAU, ops::RangeInclusive};
use surefoot::editor::edit_positions;

/// A clip's travel, or a built-in one's figure, is its speed if the feet agree within this share.
const SAME_SPEED: f32 = 0.06;
/// The share by which a planted foot's speed may typically miss the gait's: 0.3 m/s in a run.
const UNSTEADY: f32 = 0.075;
/// How many times as long a part of a step may be made.
const STRETCH: RangeInclusive<f32> = 0.35..=2.5;
/// Steps a second. A gait with fewer was made in slow motion, and is given the second figure.
const SLOW_MOTION: f32 = 1.0;
const STROLL: f32 = 1.5;
/// Heights per second over which a clip with no name is a run, and over which it is if it leaves the ground.
const RUNNING: f32 = 1.3;
const JOGGING: f32 = 0.9;

impl Studio<'_> {
    /// A clip that walks or runs in any direction, as the gait in this `role`.
    pub fn gait(&mut self, name: &str, role: Role) -> Option<Take> {
        let mut take = self.on_the_spot(name, true, true)?;
        let walks = matches!(role, Role::Walk | Role::CrouchWalk) && self.figure.is_some();
        if walks {
            self.keep_foot_down(&mut take);
        }
        self.measure(&mut take, walks);
        self.plant_feet(&mut take, walks);
        take.stride = take.stride.map(|stride| stride * self.scale);
        Some(take)
    }

    /// Finds a gait's stride by its feet, and puts them on the floor.
    fn measure(&mut self, take: &mut Take, walks: bool) -> Option<()> {
        let motion = self.stand_in.play(&take.clip)?;
        let stance = motion.stance(take.stride.unwrap_or(self.likely_front()));
        let hover = match stance {
            _ if walks => motion.low(0.5),
            Some(stance) => stance.hover,
            None => motion.low(0.1),
        };
        self.put_on_floor(take, &motion, hover);
        let feet = stance.map(|stance| self.straightened(stance.velocity, take.clip.name()));
        take.stride = match take.stride.zip(feet) {
            // Feet that were made for other legs may not keep up with the travel.
            Some((known, feet)) => {
                let share = feet.dot(&known) / known.norm_squared();
                let is_off = share > 0.0 && (share - 1.0).abs() > SAME_SPEED;
                Some(if is_off { known * share } else { known })
            }
            None => take.stride.or(feet),
        };
        take.cycles = motion.cycles();
        Some(())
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
    fn plant_feet(&mut self, take: &mut Take, walks: bool) -> Option<()> {
        let (stride, front) = (take.stride?, self.likely_front());
        if let Some(lifted) = self.stand_in.lift_feet(&take.clip, stride, front) {
            (take.clip, take.is_altered) = (lifted, true);
        }
        let paces = self.stand_in.play(&take.clip)?.paces(stride);
        let errors = paces.iter().flatten().map(|pace| (pace - 1.0).abs());
        if median(errors)? > UNSTEADY {
            let (least, most) = (*STRETCH.start(), *STRETCH.end());
            let stretches = paces
                .iter()
                .map(|pace| pace.unwrap_or(1.0).clamp(least, most));
            take.clip = retimed(&take.clip, &stretches.collect::<Vec<_>>());
            take.is_altered = true;
        }
        // What a built-in walk slips by is not seen, and not worth the keys that holding it takes.
        if !(walks && take.clip.name().starts_with(BUILT_IN)) {
            if let Some(locked) = self.stand_in.lock_feet(&take.clip, stride, front) {
                (take.clip, take.is_altered) = (locked, true);
            }
        }
        if take.steps_per_second() < SLOW_MOTION {
            let stretch = take.steps_per_second() / STROLL;
            take.clip = retimed(&take.clip, &vec![stretch; paces.len()]);
            (take.stride, take.is_altered) = (Some(stride / stretch), true);
        }
        Some(())
    }

    fn likely_front(&self) -> Vec3 {
        let own = nodes::world_rotation(self.graph, self.model) * Vec3::z();
        self.front(None).unwrap_or(nodes::heading(own, self.up))
    }

    /// What a clip is, by how it moves: an idle, or a walk or a run that goes forwards.
    pub fn shows(&mut self, name: &str) -> Option<Role> {
        let take = self
            .gait(name, Role::Run)
            .filter(|take| take.clip.length() >= SHORTEST)?;
        let motion = self.stand_in.play(&take.clip)?;
        let Some(stride) = take.stride else {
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
    fn keep_foot_down(&mut self, take: &mut Take) -> Option<()> {
        let motion = self.stand_in.play(&take.clip)?;
        let ground = motion.low(0.5).min(0.0);
        if motion.low(0.75) - motion.low(0.1).max(ground) > UNSEEN * self.height {
            let depths = motion.lows.iter().map(|low| low.max(ground));
            self.lower(take, &depths.collect::<Vec<_>>());
        }
        Some(())
    }

    /// Gives a gait its stride as root motion. Every gait has it on the same node, as blending needs.
    pub fn add_root_motion(&self, take: &mut Take) -> Option<()> {
        let (graph, stride, start) = (self.graph, take.stride?, take.clip.time_slice().start);
        let node = nodes::largest_child(graph, self.model)?;
        let to_model = nodes::world_matrix(graph, self.model).try_inverse()?;
        let upright = to_model.transform_vector(&self.up).iamax();
        take.clip = edit_positions(graph, &take.clip, &[node], |time, _| {
            stride * (time - start)
        });
        take.clip
            .set_speed(1.0)
            .set_root_motion_settings(Some(RootMotionSettings {
                node,
                ignore_x_movement: upright == 0,
                ignore_y_movement: upright == 1,
                ignore_z_movement: upright == 2,
                ignore_rotations: true,
            }));
        take.is_altered = true;
        Some(())
    }

    /// When a gait's left foot is furthest along its way, as a share of a cycle.
    pub fn phase(&mut self, take: &Take) -> f32 {
        let Some((figure, stride)) = self.figure.as_ref().zip(take.stride) else {
            return 0.0;
        };
        let gaps = self.stand_in.gaps(&take.clip, figure.feet());
        let ahead: Vec<_> = gaps.iter().map(|gap| gap.dot(&stride)).collect();
        let wave = harmonic(&ahead, take.cycles);
        wave.y.atan2(wave.x) / TAU
    }
}
