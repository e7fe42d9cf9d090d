//! What the last tick saw, kept for drawing.

use super::Pen;
use crate::{
    geometry::{Capsule, Vec3},
    sim::{Config, Hit, MoveResult, Mover, State},
};
use fyrox::core::color::Color;

/// Metres.
const NORMAL_LENGTH: f32 = 0.8;
const MARK_SIZE: f32 = 0.08;

/// All points and directions are in world space.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    foot: Vec3,
    shape: Capsule,
    contact_gap: f32,
    /// The probe's ball at the end of its reach.
    probe_end: Vec3,
    /// The ground and the rejected step are each a point and a normal.
    ground: Option<(Vec3, Vec3)>,
    grounded: bool,
    rejected: Option<(Vec3, Vec3)>,
}

impl Trace {
    pub fn of(mover: &Mover, config: &Config, state: &State, move_result: &MoveResult) -> Self {
        let (origin, support) = (mover.world.origin, state.move_state.support);
        let mark = |hit: &Hit| (origin + hit.point, hit.normal);
        let stood_on = support.map(|support| (origin + support.hit.point, support.normal));
        Self {
            foot: origin,
            shape: mover.shape,
            contact_gap: mover.gap(),
            probe_end: origin - mover.up * config.ground_reach,
            ground: stood_on.or(move_result.steep.as_ref().map(mark)),
            grounded: state.move_state.is_grounded(),
            rejected: move_result.obstacles.last().map(mark),
        }
    }

    pub fn draw(&self, pen: &mut Pen) {
        let color = if self.grounded {
            Color::GREEN
        } else {
            Color::ORANGE
        };
        pen.capsule(self.foot, self.shape.widened(self.contact_gap), color);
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
