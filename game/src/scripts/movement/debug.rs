//! What the last tick saw, kept for drawing.

use crate::{
    engine::CONTACT_GAP,
    geometry::{Capsule, Vec3},
    present::Pen,
};
use fyrox::core::color::Color;

/// Metres.
const NORMAL_LENGTH: f32 = 0.8;
const MARK_SIZE: f32 = 0.08;

/// All in world space.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub foot: Vec3,
    pub shape: Capsule,
    /// The probe's ball at the end of its reach.
    pub probe_end: Vec3,
    /// A point and a normal.
    pub ground: Option<(Vec3, Vec3)>,
    pub grounded: bool,
    pub rejected: Option<(Vec3, Vec3)>,
}

impl Trace {
    pub fn draw(&self, pen: &mut Pen) {
        let color = if self.grounded {
            Color::GREEN
        } else {
            Color::ORANGE
        };
        pen.capsule(self.foot, self.shape.widened(CONTACT_GAP), color);
        pen.line(self.foot, self.probe_end, Color::WHITE);
        pen.capsule(
            self.probe_end,
            Capsule::ball(self.shape.radius),
            Color::WHITE,
        );
        for (mark, color) in [(self.ground, Color::BLUE), (self.rejected, Color::RED)] {
            if let Some((point, normal)) = mark {
                pen.cross(point, MARK_SIZE, color);
                pen.line(point, point + normal * NORMAL_LENGTH, color);
            }
        }
    }
}
