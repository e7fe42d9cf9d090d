//! Follows a wall down to its foot and up to its top.
//!
//! ```text
//!          top ______
//!       |--->|          Rays at the face, from a line in front of it, find
//!       |--->|          where it ends and how far anything sticks out.
//!       |--->|
//!    ___v____| foot
//! ```

use super::scenery::{Hit, Scenery};
use crate::scene::nodes::{direction, horizontal, Vec3};

/// The cosine of 45°. A flatter face is a floor or a ceiling.
const STEEP: f32 = 0.707;
/// The sine of 2°. A wall that leans back by less is upright.
const UPRIGHT: f32 = 0.035;
/// Metres from the face to the line that it is seen from. What sticks out further is a ceiling.
const STAND_OFF: f32 = 0.45;
/// Metres that the face may step back by and still be the same wall.
const RECESS: f32 = 0.3;
/// Metres between two rays.
const SPACING: f32 = 0.05;
/// Metres. A lower gap in the face is too small to climb into, and the wall goes on above it.
const OPENING: f32 = 1.0;
/// Metres over the foot within which what sticks out is the ground.
const GROUND: f32 = 0.3;
/// Metres that a wall is followed for, each way.
const TALLEST: f32 = 100.0;
/// Metres under the point that was hit, for the foot of a wall that has no floor.
const NO_FLOOR: f32 = 2.0;
/// Metres behind the face at which its top is looked for.
const LIP: f32 = 0.02;

pub struct Wall {
    /// On the floor, in front of all that sticks out of the face.
    pub foot: Vec3,
    /// Unit vectors out of the face, and up it.
    pub normal: Vec3,
    pub along: Vec3,
    /// Metres up the face, from the foot to the top or else to the ceiling.
    pub length: f32,
    pub has_top: bool,
}

impl Wall {
    /// `None` unless the face is steep.
    pub fn at(scenery: &Scenery, hit: &Hit) -> Option<Self> {
        let (up, up_dot) = (scenery.up, hit.normal.dot(&scenery.up));
        if up_dot.abs() > STEEP {
            return None;
        }
        let normal = match up_dot > UPRIGHT {
            true => hit.normal,
            false => direction(horizontal(hit.normal, up))?,
        };
        let along = direction(horizontal(up, normal))?;
        let front = hit.point + normal * STAND_OFF;
        let floor = scenery.cast(front, -along, TALLEST);
        let depth = floor.map_or(NO_FLOOR, |floor| {
            (hit.point - floor.point).dot(&up) / along.dot(&up)
        });
        let ceiling = scenery.cast(front, along, TALLEST);
        let headroom = ceiling.map_or(TALLEST, |ceiling| ceiling.distance);

        // Heights are up the face, from the point that was hit.
        let (mut highest, mut gap_at_highest, mut least_gap) = (0.0, STAND_OFF, STAND_OFF);
        let heights = (0..).map(|ray| GROUND - depth + ray as f32 * SPACING);
        for height in heights.take_while(|height| *height < headroom) {
            if height > highest + OPENING {
                break;
            }
            if let Some(face) = scenery.cast(front + along * height, -normal, STAND_OFF + RECESS) {
                least_gap = face.distance.min(least_gap);
                // Past the top of a wall that leans, the rays go down onto the floor behind.
                if height > highest && face.normal.dot(&up).abs() <= STEEP {
                    (highest, gap_at_highest) = (height, face.distance);
                }
            }
        }
        let has_top = highest + OPENING < headroom;
        let over = highest + SPACING;
        let behind = front + along * over - normal * (gap_at_highest + LIP);
        let top = match scenery.cast(behind, -along, 2.0 * SPACING) {
            _ if !has_top => headroom,
            Some(top) => over - top.distance,
            None => highest,
        };
        Some(Self {
            foot: front - normal * least_gap - along * depth,
            normal,
            along,
            length: depth + top,
            has_top,
        })
    }

    pub fn top(&self) -> Vec3 {
        self.foot + self.along * self.length
    }
}
