//! Works out the focus: the point that the camera turns round.

mod fall;
mod lag;
mod stature;

pub use fall::Fall;
pub use lag::Lag;
pub use stature::{Posture, Span, Stature};

use super::{view::Look, CameraRig, Framing, Stance, Subject, Viewpoint, TELEPORT};
use crate::{
    geometry::{direction, ease, Capsule, Vec3},
    sim::World,
};
use fall::Faller;

/// Seconds that the focus takes to follow a change of height.
const HEIGHT_TIME: f32 = 0.1;
/// Metres that the focus may trail by, so that a long fall stays in view.
const MAX_TRAIL: f32 = 0.8;
/// Metres that the eyes may trail by in first person, so that a step is smoothed and a jump is felt.
const MAX_EYE_TRAIL: f32 = 0.25;
/// The eyes' share of the capsule's height.
const EYE_HEIGHT: f32 = 0.93;
/// The share of the contact gap at which a point counts as lifted off a solid. The rest is for rounding.
const LIFTED: f32 = 0.95;

impl CameraRig {
    /// Returns the focus, before its lag and before walls.
    pub(super) fn follow(
        &mut self,
        stance: &Stance,
        look: Look,
        subject: &Subject,
        framing: &Framing,
        dt: f32,
    ) -> Vec3 {
        let is_behind = framing.viewpoint == Viewpoint::Behind;
        let lag_time = if is_behind { framing.lag } else { 0.0 };
        let is_placed = subject.was_teleported || stance.step.is_missed_by(stance.moved);
        if is_placed && !subject.is_limp && !self.is_down() {
            (self.lag, self.focus) = Default::default();
        } else if lag_time > 0.0 {
            let distance = self.offset.map_or(0.0, |offset| offset.y);
            self.lag
                .trail(stance.step, stance.moved, lag_time, distance);
        } else {
            self.lag.close_up(dt);
        }
        self.lag.turn(stance.up, subject.ground_turn);

        let steady = self.follow_height(stance, subject, framing, lag_time, dt);
        let seen = subject.joints.filter(|_| framing.shows_body);
        let head = seen.map(|joints| joints.head - subject.correction);
        let lean = self
            .eyes
            .shift(steady, head, look, framing.lens, stance.span.height, dt);
        let faller = Faller {
            is_limp: subject.is_limp,
            joints: subject.joints.unwrap_or_default(),
            span: stance.span,
            up: stance.up,
            step: stance.step,
            moved: stance.moved,
            standing_focus: steady + lean + subject.correction,
        };
        self.fall.follow(&faller, framing.viewpoint, dt)
    }

    /// Returns the focus of a character that stands. It is over the body's origin and not over the
    /// capsule's centre, which sways with the pose.
    fn follow_height(
        &mut self,
        stance: &Stance,
        subject: &Subject,
        framing: &Framing,
        lag_time: f32,
        dt: f32,
    ) -> Vec3 {
        let Stance { position, up, .. } = *stance;
        let (share, max_trail) = match framing.viewpoint {
            Viewpoint::FirstPerson => (EYE_HEIGHT, MAX_EYE_TRAIL),
            Viewpoint::Behind | Viewpoint::Aiming => (framing.focus_height, MAX_TRAIL),
        };
        let wanted = up * (stance.span.bottom + stance.span.height * share);
        let carried = stance.step.ground_velocity * stance.step.seconds + subject.origin_shift;
        let trail = self
            .focus
            .map_or(0.0, |last| (last + carried - position - wanted).dot(&up));
        if trail.abs() < TELEPORT {
            self.trail = trail;
        }
        let kept = 1.0 - ease(dt, HEIGHT_TIME.max(lag_time));
        self.trail = self.trail.clamp(-max_trail, max_trail) * kept;
        self.focus = Some(position + wanted + up * self.trail);
        wanted + up * self.trail
    }

    /// Sweeps the camera's `ball` from a place that is known to be free to the focus, and on by the lag.
    pub(super) fn clear_focus(
        &mut self,
        scenery: &World,
        ball: Capsule,
        focus: Vec3,
        stance: &Stance,
        subject: &Subject,
        framing: &Framing,
    ) -> Vec3 {
        // A fallen body lies closer to the floor than the camera may.
        let margin = scenery.contact_gap() * LIFTED;
        let lifted = |point: Vec3| point + scenery.way_out(ball, point, margin).unwrap_or_default();
        let focus = if self.is_down() { lifted(focus) } else { focus };
        let start = if subject.is_limp {
            // The capsule stays upright, through whatever the body has fallen under.
            let joints = subject.joints.unwrap_or_default();
            lifted(if framing.viewpoint == Viewpoint::FirstPerson {
                joints.head
            } else {
                joints.hips
            })
        } else {
            stance.middle()
        };
        let free_part = |from: Vec3, motion: Vec3| {
            let room = direction(motion).map(|way| scenery.room(ball, from, way, motion.norm()));
            motion.cap_magnitude(room.unwrap_or(0.0))
        };
        // Eyes go up first, and then forward. Otherwise leaning at a wall would stop them at the chest.
        let rise = if framing.shows_body && !self.is_down() {
            stance.up * (focus - start).dot(&stance.up)
        } else {
            Vec3::zeros()
        };
        let corner = start + free_part(start, rise);
        let focus = corner + free_part(corner, focus - start - rise);
        // A trail that has been cut short grows again, and so does not pop back out.
        self.lag.offset = free_part(focus, self.lag.offset);
        focus + self.lag.offset
    }
}
