//! The horizontal part of the capsule for one pose.

use super::{
    bounds::{Bounds, Flat},
    fitter::{FitConfig, SLACK},
    outline::across,
};
use crate::geometry::{saved_fields, NEGLIGIBLE};

/// The share of a lying body's length that the capsule's axis always has. A body that swims high over
/// the floor would otherwise get a ball.
const LEAST_REACH: f32 = 0.25;
/// Metres by which a head must move the outline's centre for the body to count as leaning.
const LEANING: f32 = 0.04;
/// A leaning body's capsule is at most this many times as wide as its skin, so that it fits its doors.
const WIDEST: f32 = 1.15;
/// The share of the radius by which the spine is kept inside.
const SPINE_MARGIN: f32 = 0.12;

/// The capsule as seen from above. It turns with the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Girth {
    pub radius: f32,
    pub centre: Flat,
    pub reach: Flat,
}

saved_fields!(Girth: radius, centre, reach);

/// What has been settled before the girth is, in metres.
pub struct Limits<'a> {
    pub config: &'a FitConfig,
    pub bottom: f32,
    pub height: f32,
    /// The factor on lengths that are written for a person: under 1 for a smaller character.
    pub unit: f32,
}

impl Limits<'_> {
    pub fn radius(&self, wanted: f32) -> f32 {
        let radius = wanted.min(self.height / 2.0).max(self.config.min_radius);
        radius.min(self.config.max_radius)
    }
}

impl Girth {
    /// Round the torso and the head.
    pub fn upright(pose: &Bounds, limits: &Limits) -> Self {
        let outline = &pose.outline;
        let padding = limits.config.radius_padding;
        // A centre on the model's axis needs no new shape when the model turns.
        let mut centre = if outline.centre().norm() > SLACK * limits.unit {
            outline.centre()
        } else {
            Flat::zeros()
        };
        let mut wanted = outline.radius(centre);
        if let Some(torso) = pose.torso {
            // Where the trunk is too long for a door, the head is held and the seat sticks out.
            let lean = outline.centre() - torso.centre();
            let widest =
                (WIDEST * pose.widths[lean.iamin()] / 2.0).max(torso.radius(torso.centre()));
            if lean.norm() > LEANING * limits.unit && wanted > widest {
                centre += lean.normalize() * (wanted - widest);
                wanted = widest;
            }
        }
        let radius = limits.radius(wanted.max(pose.limb_radius) + padding);
        if let Some(along) = pose.animal_axis {
            centre = across(along) * centre.x + along * centre.y;
        }
        Self {
            radius,
            centre,
            reach: Flat::zeros(),
        }
    }

    /// Moves an upright capsule so that it holds the spine. The spine comes before the head, where a
    /// body is too long for both or sits where the capsule narrows.
    pub fn hold_spine(&mut self, pose: &Bounds, limits: &Limits) {
        let radius = limits.radius(self.radius);
        for (place, height) in pose.spine.into_iter().flatten() {
            let height = height - limits.bottom;
            let into_cap = (radius - height.min(limits.height - height)).max(0.0);
            let room = (radius * (1.0 - SPINE_MARGIN)).powi(2) - into_cap.powi(2);
            let offset = self.centre - place;
            self.centre -= offset - offset.cap_magnitude(room.max(0.0).sqrt());
        }
    }

    /// Along the body: as thick as a person lies high, or as an animal is wide.
    pub fn lying(pose: &Bounds, limits: &Limits) -> Self {
        let padding = limits.config.radius_padding;
        let (centre, half_length, radius) = match pose.animal_axis {
            Some(along) => {
                let centre = pose.outline.centre();
                let half = pose.outline.widths() / 2.0;
                let centre = across(along) * centre.x + along * centre.y;
                (
                    centre,
                    along * half.y,
                    half.x.max(pose.limb_radius) + padding,
                )
            }
            None => (pose.middle, pose.half_length, limits.height / 2.0),
        };
        let radius = limits.radius(radius);
        let half = half_length.norm();
        let spare = (half + padding - radius).max(LEAST_REACH * half);
        let reach = half_length * spare / half.max(NEGLIGIBLE);
        Self {
            radius,
            centre,
            reach,
        }
    }
}
