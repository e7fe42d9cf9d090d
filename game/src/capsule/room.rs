//! Lets the capsule grow only into free space.

use super::fit::Fit;
use crate::{
    math::{direction, Vec3},
    physics::{Pill, Solids, SKIN},
};

/// Metres under the capsule within which a body with no movement script counts as standing.
const STANDING_REACH: f32 = 0.04;
/// Metres per second upwards over which it does not.
const RISING: f32 = 0.5;
/// Metres of growth that must be refused before it is reported.
const NOTICEABLE: f32 = 0.002;

pub struct Room<'a> {
    pub solids: Solids<'a>,
    pub up: Vec3,
}

pub struct Growth {
    pub fit: Fit,
    /// Metres to raise the body by, so that a bottom that grows down stays on the ground.
    pub lift: f32,
    pub blocked: bool,
}

impl Growth {
    pub fn free(fit: Fit) -> Self {
        Self {
            fit,
            lift: 0.0,
            blocked: false,
        }
    }
}

impl Room<'_> {
    pub fn stands(&self, fit: &Fit, velocity: Vec3) -> bool {
        let (foot, pill) = fit.shape(self.up);
        let ball = Pill::ball(pill.radius - SKIN);
        let ground = self.solids.sweep(ball, foot, -self.up, STANDING_REACH);
        // Speed along a slope is not a jump, so rising is measured from the ground itself.
        ground.is_some_and(|(_, hit)| velocity.dot(&hit.normal) < RISING)
    }

    /// As much of the change from `now` to `wanted` as there is room for.
    pub fn grow(&self, now: &Fit, wanted: &Fit, grounded: bool) -> Growth {
        let mut fit = Fit {
            bottom: now.bottom.max(wanted.bottom),
            top: now.top.min(wanted.top),
            radius: now.radius.min(wanted.radius),
            centre: now.centre,
        };
        // A pose can leave the old capsule altogether; its middle is then the place to grow from.
        fit.top = fit.top.max(fit.bottom + SKIN);
        let room = |fit: &Fit, heading: Vec3, length: f32| {
            let (foot, pill) = fit.shape(self.up);
            if length > 0.0 {
                self.solids.room(pill, foot, heading, length)
            } else {
                0.0
            }
        };

        let down = fit.bottom - wanted.bottom;
        let down = room(&fit, if grounded { self.up } else { -self.up }, down);
        let lift = if grounded { down } else { 0.0 };
        let rise = room(&fit, self.up, (wanted.top - fit.top).max(0.0) + lift) - lift;
        let shift = wanted.centre - now.centre;
        let roof_bound = wanted.top - fit.top - rise > NOTICEABLE;
        fit.top += rise.max(0.0);
        if !grounded {
            fit.bottom -= down;
        }
        if let Some(heading) = direction(shift) {
            fit.centre += heading * room(&fit, heading, shift.norm());
        }
        let has_width =
            wanted.radius <= fit.radius || self.has_width(&fit, wanted.radius, grounded);
        let wall_bound = !has_width && wanted.radius - fit.radius > NOTICEABLE;
        if has_width {
            fit.radius = wanted.radius;
        }
        fit.bottom -= lift;
        Growth {
            fit,
            lift,
            blocked: roof_bound || wall_bound,
        }
    }

    fn has_width(&self, fit: &Fit, radius: f32, grounded: bool) -> bool {
        // The ground is no obstacle: the body rises on it as the foot grows.
        let clear_of_ground = if grounded { 2.0 * SKIN } else { 0.0 };
        let wider = Fit {
            radius,
            bottom: (fit.bottom + clear_of_ground).min(fit.top - SKIN),
            ..*fit
        };
        let (foot, pill) = wider.shape(self.up);
        self.solids.overlap(pill, foot, SKIN / 2.0).is_none()
    }
}
