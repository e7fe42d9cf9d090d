//! Keeps a first-person camera where it sees the front of the body, and not its back or its inside.
//!
//! The eyes are over the body's origin, at a steady height. They leave that place only as far as the
//! head makes them. Lengths here are in the character's heights.

use super::{view::Look, Lens, TrunkJoints};
use crate::geometry::{ease, horizontal, saved_fields, smoothstep, visit_as_saved, Vec3};

/// How far the head may sway before level eyes follow it, as a share of how far under them its joint
/// is. So steeply below, the shoulders are out of view.
const SLACK: f32 = 0.9;
/// How far ahead of the head joint the eyes are when they look down, so that the chest hides no feet.
const AHEAD: f32 = 0.05;
/// Degrees downwards of the picture's lower edge, between which the eyes go from the one place to the
/// other.
const LEVEL_EDGE: f32 = 42.0;
const STEEP_EDGE: f32 = 75.0;
/// Seconds that the eyes take to follow.
const LEAN_TIME: f32 = 0.05;
/// The least height of the eyes over the head joint, which is known a tick late and may be rising.
const LEAST_RISE: f32 = 0.025;
/// A camera that is this near to the spine is inside the body: over the base of the neck, and under it.
const NECK_RADIUS: f32 = 0.04;
const CHEST_RADIUS: f32 = 0.1;
/// A camera that is further than this from the eyes is still on its way to them.
const ARRIVED: f32 = 0.08;

#[derive(Clone, Debug, Default)]
pub struct Eyes {
    /// Metres, horizontally.
    lean: Vec3,
}

saved_fields!(Eyes: lean);
visit_as_saved!(Eyes);

impl Eyes {
    /// How far the eyes are from their `steady` place. `head` is `None` unless the body is seen.
    pub fn shift(
        &mut self,
        steady: Vec3,
        head: Option<Vec3>,
        look: Look,
        lens: Lens,
        height: f32,
        dt: f32,
    ) -> Vec3 {
        let (lean, lift) = head.map_or((Vec3::zeros(), 0.0), |head| {
            let edge = look.pitch + lens.fov / 2.0;
            let steepness = smoothstep((edge - LEVEL_EDGE) / (STEEP_EDGE - LEVEL_EDGE));
            let sway = horizontal(head, look.up);
            let depth = (steady - head).dot(&look.up);
            let ignored = sway.cap_magnitude(SLACK * depth.max(0.0) * (1.0 - steepness));
            let lean = sway - ignored + look.heading * AHEAD * height * steepness;
            // The eyes trail in a jump, but never down into the neck.
            (lean, LEAST_RISE * height - depth)
        });
        self.lean = horizontal(self.lean.lerp(&lean, ease(dt, LEAN_TIME)), look.up);
        self.lean + look.up * lift.max(0.0)
    }
}

/// Whether a camera at `place`, which is `arm` metres from the eyes, has a proper view of the body.
pub fn sees_body(joints: &TrunkJoints, place: Vec3, arm: f32, height: f32) -> bool {
    let is_over_neck = (place - joints.neck).dot(&joints.spine()) > 0.0;
    let radius = if is_over_neck {
        NECK_RADIUS
    } else {
        CHEST_RADIUS
    };
    arm < ARRIVED * height && joints.distance_to_trunk(place) > radius * height
}
