//! Takes the focus down to a fallen body, and back up as it rises.
//!
//! A ragdoll jerks the character's origin about: to the hips as it starts, and back to the feet as it
//! ends. So the focus is carried by a smoothed velocity, and a spring takes up all the rest.

use super::Span;
use crate::geometry::{approach, glam, plain, saved_fields, visit_as_saved, Spring, Vec3};
use crate::present::camera::{Step, TrunkJoints, Viewpoint, TELEPORT};

/// 1/s. The focus is half way to a fallen body in a fifth of a second.
const STIFFNESS: f32 = 9.0;
/// 1/s, for eyes that must stay in the head.
const EYE_STIFFNESS: f32 = 60.0;
/// m/s². A faster change of the body's velocity is a jerk, and the focus does not share it.
const MAX_ACCELERATION: f32 = 50.0;
/// The focus is this share of the character's height over the middle of the trunk. That keeps the
/// camera off the floor, and is about the usual focus once the character stands.
const OVER_TRUNK: f32 = 0.15;
/// The eyes are these shares of the character's height from the head joint: along the spine, and up.
const EYES_ALONG: f32 = 0.04;
const EYES_OVER: f32 = 0.03;
/// The character is up again when its head is at this share of its usual height.
const RISEN: f32 = 0.85;
/// Seconds after which it is taken to be up even so. A clip for getting up is shorter.
const LONGEST_RISE: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct Fall {
    /// Seconds since the body was limp. `None` once the character is up.
    rising_time: Option<f32>,
    /// From the focus of a character that stands, in metres.
    offset: Spring,
    /// The body's smoothed velocity.
    velocity: Vec3,
    /// Its real velocity in the last tick.
    measured: Vec3,
    /// The last tick's focus of a character that stands, from the body's origin.
    standing_focus: Option<Vec3>,
}

saved_fields!(Fall: rising_time, offset, velocity, measured, standing_focus);
visit_as_saved!(Fall);

/// The character in one tick.
pub struct Faller {
    pub is_limp: bool,
    pub joints: TrunkJoints,
    pub span: Span,
    pub up: Vec3,
    /// The last step as it was planned, and how far the body's origin has really gone.
    pub step: Step,
    pub moved: Vec3,
    pub standing_focus: Vec3,
}

impl Fall {
    /// True from going limp until the character is up again.
    pub fn is_down(&self) -> bool {
        self.rising_time.is_some()
    }

    /// Returns the focus.
    pub fn follow(&mut self, faller: &Faller, viewpoint: Viewpoint, dt: f32) -> Vec3 {
        let standing = faller.standing_focus;
        let was_standing = self.standing_focus.replace(standing);
        let mut jerk = Vec3::zeros();
        if !self.is_down() {
            self.velocity = faller.step.velocity();
            self.measured = self.velocity;
        }
        if self.is_down() || faller.is_limp {
            jerk = self.carry(faller);
            self.offset.offset -= glam(jerk + standing - was_standing.unwrap_or(standing));
        }
        self.rising_time = if faller.is_limp {
            Some(0.0)
        } else {
            let time = self.rising_time.map(|time| time + dt);
            time.filter(|time| *time < LONGEST_RISE && !faller.has_risen())
        };
        if !self.is_down() {
            self.offset.settle(STIFFNESS, dt);
            return standing + plain(self.offset.offset);
        }

        let Faller { joints, up, .. } = *faller;
        let height = faller.span.height;
        let (goal, stiffness) = if viewpoint == Viewpoint::FirstPerson {
            let from_joint = joints.spine() * EYES_ALONG + up * EYES_OVER;
            (joints.head + from_joint * height, EYE_STIFFNESS)
        } else {
            let trunk = (joints.hips + joints.head) / 2.0;
            (trunk + up * OVER_TRUNK * height, STIFFNESS)
        };
        // The joints are a tick old, and so belong where the body was before the jerk.
        let goal = glam(goal - jerk - standing);
        standing + plain(self.offset.follow(goal, stiffness, dt))
    }

    /// Brings the smoothed velocity up to date. Returns the part of the body's move that it leaves out.
    fn carry(&mut self, faller: &Faller) -> Vec3 {
        let seconds = faller.step.seconds;
        if (faller.moved - self.velocity * seconds).norm() > TELEPORT {
            return Vec3::zeros();
        }
        if seconds > 0.0 {
            // A jerk lasts one tick, so of two ticks the calmer is believed.
            let last = std::mem::replace(&mut self.measured, faller.moved / seconds);
            let is_calmer = (last - self.velocity).norm() < (self.measured - self.velocity).norm();
            let velocity = if is_calmer { last } else { self.measured };
            self.velocity = approach(self.velocity, velocity, MAX_ACCELERATION * seconds);
        }
        faller.moved - self.velocity * seconds
    }
}

impl Faller {
    fn has_risen(&self) -> bool {
        let head_height = self.joints.head.dot(&self.up) - self.span.bottom;
        self.joints.head_share == 0.0
            || head_height >= RISEN * self.joints.head_share * self.span.height
    }
}
