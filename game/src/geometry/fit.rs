//! A capsule, in the terms that a pose is fitted in.

use super::{horizontal, Capsule, Vec3, TINY};
use fyrox::core::visitor::prelude::*;
use serde::{Deserialize, Serialize};

/// Metres. A smaller change is not worth giving physics a new shape.
pub const NEGLIGIBLE: f32 = 0.0005;
/// The least reach of a row, as a share of its height.
const SHORTEST_ROW: f32 = 0.004;

/// Measured from the body's origin. With no `reach` the capsule is upright. With a radius of half its
/// height it is horizontal. Between the two it leans, unless it is a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Fit {
    pub bottom: f32,
    pub top: f32,
    pub radius: f32,
    /// Horizontal.
    pub centre: Vec3,
    /// Horizontal: from the centre to the upper ball.
    pub reach: Vec3,
    /// For a row of capsules, the slope that the row lies along: the direction uphill, as long as the
    /// rise over a metre. `bottom` and `top` are then measured at the row's middle.
    pub row_slope: Option<Vec3>,
}

impl Fit {
    /// `as_row` takes a capsule that leans for the whole of a row, on a slope.
    pub fn of(foot: Vec3, shape: Capsule, up: Vec3, as_row: bool) -> Self {
        let reach = horizontal(shape.spine / 2.0, up);
        let is_row = as_row || shape.is_row();
        let rise = if is_row && shape.leans(up) {
            shape.spine.dot(&up) / 2.0
        } else {
            0.0
        };
        let slope = || reach * rise / reach.norm_squared().max(TINY);
        Self {
            bottom: foot.dot(&up) + rise - shape.radius,
            top: (foot + shape.head()).dot(&up) - rise + shape.radius,
            radius: shape.radius,
            centre: horizontal(foot + shape.middle(), up),
            reach,
            row_slope: is_row.then(slope),
        }
    }

    /// The foot and the shape.
    pub fn shape(&self, up: Vec3) -> (Vec3, Capsule) {
        let height = self.top - self.bottom;
        let radius = self.radius.min(height / 2.0);
        let foot = self.centre - self.reach + up * (self.bottom + radius);
        let mut shape = Capsule::upright(height, radius, up);
        // A row with next to no length would not count as lying, and is one upright capsule.
        let is_long = self.reach.norm() > SHORTEST_ROW * height;
        let Some(slope) = self.row_slope.filter(|_| is_long) else {
            shape.spine += 2.0 * self.reach;
            return (foot, shape);
        };
        let rise = up * slope.dot(&self.reach);
        if shape.spine.norm() > NEGLIGIBLE {
            shape.stack = shape.spine;
        }
        shape.spine = 2.0 * (self.reach + rise);
        shape.foot_down(foot - rise, up)
    }

    /// Whether the capsule is horizontal or a row, so that its two ends may be swapped.
    pub fn is_horizontal(&self) -> bool {
        self.row_slope.is_some() || self.top - self.bottom - 2.0 * self.radius < NEGLIGIBLE
    }

    /// The same capsule. If its ends may be swapped, `reach` points the same way as in `other`.
    pub fn aligned_with(mut self, other: &Self) -> Self {
        if self.is_horizontal() && self.reach.dot(&other.reach) < 0.0 {
            self.reach = -self.reach;
        }
        self
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let changes = [
            self.bottom - other.bottom,
            self.top - other.top,
            self.radius - other.radius,
            (self.centre - other.centre).norm(),
            (self.reach - other.reach).norm(),
        ];
        changes.iter().any(|change| change.abs() > NEGLIGIBLE)
    }
}
