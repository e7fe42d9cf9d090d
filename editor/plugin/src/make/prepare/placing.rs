//! Puts a clip where the body is: on the spot, on the floor, and looking to the front.

use super::{motion::Motion, timing::turned, ClipPreparer, PreparedClip, FORWARDS, UNSEEN};
use crate::{
    make::{
        clips::{
            library::{built_in_way, BUILT_IN},
            names::may_say_way,
        },
        Role,
    },
    scene::{
        nodes::{self, Vec3},
        skin::middle,
    },
};
use fyrox::core::{algebra::UnitQuaternion, math::lerpf};
use surefoot::editor::{angle_about, edit_positions, ClipTravel};

/// The share of its height that a model may rise by in a clip for the air. The body does the rest.
const MOST_RISE: f32 = 0.06;
/// A clip whose body is this share of its height from where the model stands was captured elsewhere.
const ASTRAY: f32 = 0.25;
/// An animal whose clips are this share of its height over the floor flies.
const FLIES: f32 = 0.15;
/// Degrees from the front past which a gait is turned to the front.
const OFF_COURSE: f32 = 3.0;
/// The same limit for a clip that stays on the spot.
const LOOKS_AWAY: f32 = 70.0;

impl ClipPreparer<'_> {
    /// The part of a clip that is meant to be played, on the spot. Its `stride` is that of its travel, or
    /// of a built-in gait as it was made.
    pub fn on_the_spot(&mut self, name: &str, loops: bool, is_gait: bool) -> Option<PreparedClip> {
        let (mut clip, speed) = self.fetch_whole(name)?;
        clip.set_enabled(true).set_loop(loops).rewind();
        let built_in = speed.zip(self.rig.as_ref()).map(|(speed, rig)| {
            let angle = built_in_way(name).unwrap_or(0.0).to_radians();
            UnitQuaternion::new(self.up * -angle) * rig.front() * speed
        });
        let mut prepared = PreparedClip {
            clip,
            stride: built_in,
            cycles: 1,
            is_altered: self.library.upper_half(name).is_some(),
            is_airborne: false,
        };
        if name.starts_with(BUILT_IN) {
            return Some(prepared);
        }
        if let Some(motion) = self.sampler.play(&prepared.clip) {
            let meant = if is_gait {
                motion.cycle()
            } else {
                motion.performance()
            };
            prepared.keep(meant.start, meant.end);
        }
        if let Some(travel) = ClipTravel::of(self.graph, &prepared.clip, self.height, self.up) {
            prepared.stride = Some(travel.offset / prepared.clip.length());
            prepared.clip = travel.taken_from(self.graph, &prepared.clip, loops, self.up);
            prepared.clip.set_root_motion_settings(None);
            prepared.is_altered = true;
        }
        self.face_front(&mut prepared, name);
        Some(prepared)
    }

    /// Turns a humanoid's clip that was captured looking another way. The hips alone may be turned far
    /// in a strafe, and in a fighter's stance.
    fn face_front(&mut self, prepared: &mut PreparedClip, name: &str) {
        let Some(rig) = self.rig.as_ref().filter(|_| !may_say_way(name)) else {
            return;
        };
        let up = self.up;
        let front = rig.front();
        let look = middle(&self.sampler.gaps(&prepared.clip, rig.thighs())).cross(&up);
        let ahead = prepared
            .stride
            .filter(|stride| stride.angle(&look) < 2.0 * FORWARDS.to_radians());
        let least = if ahead.is_some() {
            OFF_COURSE
        } else {
            LOOKS_AWAY
        };
        let angle = angle_about(ahead.unwrap_or(look), front, up);
        if angle.abs() > least.to_radians() {
            let turn = UnitQuaternion::new(up * angle);
            prepared.clip = turned(self.graph, &prepared.clip, &self.tops, turn);
            prepared.stride = prepared.stride.map(|stride| turn * stride);
            prepared.is_altered = true;
        }
    }

    /// Brings a clip whose feet are `hover` over the floor down to it, or up. A clip that was captured
    /// away from the origin is brought there.
    pub(super) fn put_on_floor(&self, prepared: &mut PreparedClip, motion: &Motion, hover: f32) {
        let flies = self.rig.is_none() && hover > FLIES * self.height;
        let hover = if hover.abs() > UNSEEN * self.height && !flies {
            hover
        } else {
            0.0
        };
        let middles: Vec<_> = motion.samples.iter().map(|pose| middle(pose)).collect();
        let aside = nodes::horizontal(middle(&middles) - self.sampler.middle, self.up);
        let aside = if aside.norm() > ASTRAY * self.height {
            aside
        } else {
            Vec3::zeros()
        };
        let shift = -self.up * hover - aside;
        if shift != Vec3::zeros() {
            prepared.clip = edit_positions(self.graph, &prepared.clip, &self.tops, |_, _| shift);
            prepared.is_altered = true;
        }
    }

    /// A clip that loops with its feet still.
    pub fn stance(&mut self, name: &str) -> Option<PreparedClip> {
        let mut prepared = self.on_the_spot(name, true, false)?;
        prepared.stride = None;
        // A single pose is held, so that it can be measured as any other clip is.
        if prepared.clip.length() == 0.0 {
            let start = prepared.clip.time_slice().start;
            prepared.clip.set_time_slice(start..start + 1.0);
            prepared.is_altered = true;
        }
        if let Some(motion) = self.sampler.play(&prepared.clip) {
            self.put_on_floor(&mut prepared, &motion, motion.low(0.5));
        }
        Some(prepared)
    }

    /// Lowers a clip by the `depths`, which are at even steps from its start to its end.
    pub(super) fn lower(&self, prepared: &mut PreparedClip, depths: &[f32]) {
        let (start, last) = (prepared.clip.time_slice().start, (depths.len() - 1) as f32);
        let step = prepared.clip.length() / last;
        prepared.clip = edit_positions(self.graph, &prepared.clip, &self.tops, |time, _| {
            let at = ((time - start) / step).clamp(0.0, last);
            -self.up * lerpf(depths[at as usize], depths[at.ceil() as usize], at.fract())
        });
        prepared.is_altered = true;
    }

    /// A landing, from the moment that its feet are down.
    pub fn landing(&mut self, name: &str) -> Option<PreparedClip> {
        let mut prepared = self.on_the_spot(name, false, false)?;
        prepared.stride = None;
        if let Some(motion) = self.sampler.play(&prepared.clip) {
            prepared.keep(motion.touchdown(), f32::MAX);
            self.put_on_floor(&mut prepared, &motion, motion.lows[motion.lows.len() - 1]);
        }
        Some(prepared)
    }

    /// A clip for the air. `follows_take_off` says that another clip has made the push off the ground.
    pub(super) fn flight(
        &mut self,
        name: &str,
        role: Role,
        follows_take_off: bool,
    ) -> Option<PreparedClip> {
        let mut prepared = self.on_the_spot(name, !role.plays_once(), false)?;
        prepared.stride = None;
        prepared.is_airborne = true;
        let motion = self.sampler.play(&prepared.clip);
        let Some(motion) = motion.filter(|_| !name.starts_with(BUILT_IN)) else {
            return Some(prepared);
        };
        // A jump that lifts its own body would be twice as high as the rigid body's.
        let standing = self.idle.as_ref().and_then(|idle| self.sampler.play(idle));
        let lifts = standing.map_or(Vec::new(), |standing| motion.lifts(&standing));
        let most = MOST_RISE * self.height;
        if lifts.iter().any(|lift| *lift > 2.0 * most) {
            let depths = lifts.iter().map(|lift| (lift - most).max(0.0));
            self.lower(&mut prepared, &depths.collect::<Vec<_>>());
        }
        self.put_on_floor(&mut prepared, &motion, 0.0);
        if role != Role::Fall {
            let from = motion.wind_up(role == Role::Jump && follows_take_off);
            // A take-off that stretches its legs down again has not landed.
            let to = motion.flight_end().filter(|_| role == Role::Jump);
            prepared.keep(from.unwrap_or(0.0), to.unwrap_or(f32::MAX));
        }
        Some(prepared)
    }
}
