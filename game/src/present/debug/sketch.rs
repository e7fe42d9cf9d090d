//! Debug lines that last one tick.

use crate::geometry::{direction, Capsule, Vec3};
use fyrox::{
    core::color::Color,
    scene::debug::{Line, SceneDrawingContext},
};
use std::f32::consts::PI;

/// Lines in half of a circle.
const ARC_SEGMENTS: usize = 12;

/// The lines that one script has drawn.
///
/// Nothing clears the scene's lines in a game, and clearing them all would take the game's own
/// with them, so each script takes back just what it drew.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    drawn: Vec<Line>,
}

impl Sketch {
    pub fn erase(&mut self, canvas: &mut SceneDrawingContext) {
        let count = self.drawn.len();
        if count == 0 {
            return;
        }
        let same = |(a, b): (&Line, &Line)| (a.begin, a.end, a.color) == (b.begin, b.end, b.color);
        let is_mine = |run: &[Line]| run.iter().zip(&self.drawn).all(same);
        if let Some(start) = canvas.lines.windows(count).position(is_mine) {
            canvas.lines.drain(start..start + count);
        }
        self.drawn.clear();
    }

    pub fn draw(&mut self, canvas: &mut SceneDrawingContext, draw: impl FnOnce(&mut Pen)) {
        let start = canvas.lines.len();
        draw(&mut Pen(canvas));
        self.drawn.extend_from_slice(&canvas.lines[start..]);
    }
}

/// Draws in world space.
pub struct Pen<'a>(pub &'a mut SceneDrawingContext);

impl Pen<'_> {
    pub fn line(&mut self, begin: Vec3, end: Vec3, color: Color) {
        self.0.add_line(Line { begin, end, color });
    }

    pub fn arrow(&mut self, from: Vec3, shaft: Vec3, color: Color) {
        let tip = from + shaft;
        self.line(from, tip, color);
        let side = shaft.cross(&Vec3::ith(shaft.iamin(), 1.0)) * 0.15;
        let across = direction(shaft).unwrap_or_default().cross(&side);
        for barb in [side, -side, across, -across] {
            self.line(tip, tip - shaft * 0.3 + barb, color);
        }
    }

    pub fn cross(&mut self, at: Vec3, arm: f32, color: Color) {
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            self.line(at - axis * arm, at + axis * arm, color);
        }
    }

    /// An outline, since the engine's own capsule is too dense to see a model through.
    pub fn capsule(&mut self, foot: Vec3, shape: Capsule, color: Color) {
        for offset in shape.row() {
            self.outline(foot + offset, shape, color);
        }
    }

    fn outline(&mut self, foot: Vec3, shape: Capsule, color: Color) {
        let axis = direction(shape.spine).unwrap_or_else(Vec3::y);
        let side = direction(axis.cross(&Vec3::z())).unwrap_or_else(Vec3::x);
        let [up, side, front] = [axis, side, axis.cross(&side)].map(|way| way * shape.radius);
        for (centre, pole) in [(foot, -up), (foot + shape.spine, up)] {
            for (from, through) in [(side, front), (side, -front), (side, pole), (front, pole)] {
                let point = |index: usize| {
                    let (sin, cos) = (PI * index as f32 / ARC_SEGMENTS as f32).sin_cos();
                    centre + from * cos + through * sin
                };
                (0..ARC_SEGMENTS)
                    .for_each(|index| self.line(point(index), point(index + 1), color));
            }
        }
        for edge in [side, -side, front, -front] {
            self.line(foot + edge, foot + edge + shape.spine, color);
        }
    }
}
