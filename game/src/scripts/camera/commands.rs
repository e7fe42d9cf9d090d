//! What game code can ask of the camera, and read from it.

use super::FollowCamera;
use fyrox::{core::pool::Handle, scene::node::Node};
use std::ops::RangeInclusive;

/// Degrees.
const PITCHES: RangeInclusive<f32> = -90.0..=90.0;
const SHAKES: RangeInclusive<f32> = 0.0..=45.0;
const KICKS: RangeInclusive<f32> = -90.0..=90.0;
/// Seconds.
const DURATIONS: RangeInclusive<f32> = 0.0..=60.0;

impl FollowCamera {
    /// Turns the view by these degrees to the right and downwards, for a drag or a cutscene.
    pub fn orbit(&mut self, right: f32, down: f32) {
        if !self.live.rig.orbit(right, down) {
            self.complain(
                "`orbit` was given a turn that is not finite, and ignored it. Pass degrees.",
            );
        }
    }

    /// The view's turn about the character's up axis, in degrees from -180 to 180. It looks along +Z
    /// at 0, and along +X at 90: a turn to the left adds to it, as it does to a node's rotation.
    ///
    /// It includes what has been asked for since the last update, and no shake.
    pub fn yaw(&self) -> f32 {
        self.live.rig.yaw()
    }

    /// How far down the view looks, in degrees from -70 to 85. Otherwise as [`yaw`](Self::yaw).
    pub fn pitch(&self) -> f32 {
        self.live.rig.pitch()
    }

    /// Cuts to this [`yaw`](Self::yaw).
    pub fn set_yaw(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.live.rig.set_yaw(degrees);
        } else {
            self.complain(
                "`set_yaw` was given an angle that is not finite, and ignored it. Pass degrees.",
            );
        }
    }

    /// Cuts to this [`pitch`](Self::pitch), or as near as the view can tilt.
    pub fn set_pitch(&mut self, degrees: f32) {
        let fault = "`set_pitch` was given an angle that is out of range. Pass -90 to 90 degrees.";
        if let Some(degrees) = self.argument(degrees, PITCHES, fault) {
            self.live.rig.set_pitch(degrees);
        }
    }

    /// Moves the camera in by this many notches of a mouse wheel, or out if it is negative.
    pub fn zoom(&mut self, notches: f32) {
        if !self.live.rig.zoom(notches) {
            self.complain("`zoom` was given a number that is not finite, and ignored it. Pass notches of a wheel.");
        }
    }

    /// While on, the camera is close over the shoulder, and the character faces the way of the view
    /// and strafes.
    pub fn set_aiming(&mut self, is_aiming: bool) {
        self.live.rig.is_aiming = is_aiming;
    }

    /// True while aiming is asked for, by code or by a [`PlayerInput`](crate::PlayerInput).
    pub fn is_aiming(&self) -> bool {
        self.live.rig.is_aiming
    }

    /// Keeps both `target` and the character in view, while the character faces it and strafes round
    /// it. `None` gives the view back to the mouse, as does removing or disabling the target.
    pub fn lock_on(&mut self, target: Option<Handle<Node>>) {
        *self.lock_target = target.unwrap_or_default();
    }

    /// The node that the view is locked on.
    pub fn locked_on(&self) -> Option<Handle<Node>> {
        Some(*self.lock_target).filter(|target| target.is_some())
    }

    /// Rocks the view by up to `degrees` (0 to 45), dying away over `seconds` (0 to 60). Of shakes that
    /// overlap the strongest counts, so a call in every tick makes a steady rumble.
    pub fn shake(&mut self, degrees: f32, seconds: f32) {
        let fault =
            "`shake` was given a number that is out of range. Pass 0 to 45 degrees and 0 to \
                     60 seconds.";
        let degrees = self.argument(degrees, SHAKES, fault);
        if let Some((degrees, seconds)) = degrees.zip(self.argument(seconds, DURATIONS, fault)) {
            self.live.rig.shake.add(degrees, seconds);
        }
    }

    /// Widens the field of view by `degrees` (-90 to 90), and eases it back over `seconds` (0 to 60).
    /// Of kicks that overlap the strongest counts, so a call in every tick holds the view wide.
    pub fn kick_fov(&mut self, degrees: f32, seconds: f32) {
        let fault =
            "`kick_fov` was given a number that is out of range. Pass -90 to 90 degrees and \
                     0 to 60 seconds.";
        let degrees = self.argument(degrees, KICKS, fault);
        if let Some((degrees, seconds)) = degrees.zip(self.argument(seconds, DURATIONS, fault)) {
            self.live.rig.kick.add(degrees, seconds);
        }
    }

    /// The degrees that kicks have added to the camera's field of view for now.
    pub fn fov_kick(&self) -> f32 {
        self.live.rig.kick.degrees()
    }

    /// `value` brought into `range`, or `None` if it is not finite.
    fn argument(
        &mut self,
        value: f32,
        range: RangeInclusive<f32>,
        fault: &'static str,
    ) -> Option<f32> {
        if !range.contains(&value) {
            self.complain(fault);
        }
        value
            .is_finite()
            .then(|| value.clamp(*range.start(), *range.end()))
    }

    /// A message must name the node, which the script knows only in its update.
    fn complain(&mut self, message: &'static str) {
        if !self.live.complaints.contains(&message) {
            self.live.complaints.push(message);
        }
    }
}
