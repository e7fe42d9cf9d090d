//! Debug lines that last one tick.

use crate::{math::Vec3, physics::Pill};
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    scene::debug::{Line, SceneDrawingContext},
};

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
pub struct Pen<'a>(&'a mut SceneDrawingContext);

impl Pen<'_> {
    pub fn line(&mut self, begin: Vec3, end: Vec3, color: Color) {
        self.0.add_line(Line { begin, end, color });
    }

    pub fn cross(&mut self, at: Vec3, arm: f32, color: Color) {
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            self.line(at - axis * arm, at + axis * arm, color);
        }
    }

    pub fn ball(&mut self, centre: Vec3, radius: f32, color: Color) {
        self.0.draw_wire_sphere(centre, radius, 24, color);
    }

    pub fn capsule(&mut self, foot: Vec3, pill: Pill, color: Color) {
        let head = foot + pill.spine;
        let unmoved = Matrix4::identity();
        self.0
            .draw_segment_capsule(foot, head, pill.radius, 4, 10, unmoved, color);
    }
}
