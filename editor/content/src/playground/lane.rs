//! A straight stretch of the course, and the pieces that recur along one.

use super::{builder::LevelBuilder, palette::*};
use crate::{shapes::Shape, v, Vec3};
use executor::tags;
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{collider::ColliderShape, node::Node},
};
use std::ops::Range;

/// Metres from a lane's middle to its side.
pub const HALF_WIDTH: f32 = 3.0;
pub const ACROSS: Range<f32> = -HALF_WIDTH..HALF_WIDTH;
/// Metres from the floor to a sign that the camera passes under.
const OVERHEAD: f32 = 3.3;
/// Metres by which paint is lifted off the floor, so that it does not flicker.
const PAINT: f32 = 0.012;

/// Its places are in metres to the right, up and ahead, as seen by a player who runs along it.
pub struct Lane<'a, 'level> {
    pub builder: &'a mut LevelBuilder<'level>,
    origin: Vec3,
    ahead: Vec3,
}

impl<'a, 'level> Lane<'a, 'level> {
    /// `ahead` is along X or Z.
    pub fn new(builder: &'a mut LevelBuilder<'level>, origin: Vec3, ahead: Vec3) -> Self {
        Self {
            builder,
            origin,
            ahead,
        }
    }

    /// Goes on from a place, in the same direction.
    pub fn advance(&mut self, up: f32, ahead: f32) {
        self.origin = self.at(v(0.0, up, ahead));
    }

    /// A square of floor that starts here, with a checkpoint and a wall ahead. Goes on from its side.
    pub fn corner(&mut self, checkpoint: u32, way: Vec3) {
        self.floor(0.0..2.0 * HALF_WIDTH);
        self.advance(0.0, HALF_WIDTH);
        let is_right = way.dot(&self.right()) > 0.0;
        let back = HALF_WIDTH..HALF_WIDTH + 0.3;
        let wall = self.block("Corner wall", ACROSS, -1.0..1.3, back, STONE);
        self.builder.set_surface(wall, |it| *it.no_mantling = true);
        let turn = if is_right {
            "Turn right  »"
        } else {
            "«  Turn left"
        };
        self.sign(v(0.0, 0.2, HALF_WIDTH), &[turn]);
        let outside = if is_right { -1.0 } else { 1.0 };
        self.checkpoint(checkpoint, HALF_WIDTH, v(outside * 2.6, 0.0, 2.6));
        self.ahead = way;
        self.arrows(&[0.0, 2.0]);
        self.advance(0.0, HALF_WIDTH);
    }

    fn right(&self) -> Vec3 {
        self.ahead.cross(&Vec3::y())
    }

    /// A vector of the lane's, in the world's axes.
    pub fn turned(&self, vector: Vec3) -> Vec3 {
        self.right() * vector.x + Vec3::y() * vector.y + self.ahead * vector.z
    }

    pub fn at(&self, place: Vec3) -> Vec3 {
        self.origin + self.turned(place)
    }

    pub fn corners(&self, x: Range<f32>, y: Range<f32>, z: Range<f32>) -> [Vec3; 2] {
        [v(x.start, y.start, z.start), v(x.end, y.end, z.end)].map(|it| self.at(it))
    }

    pub fn block(
        &mut self,
        name: &str,
        x: Range<f32>,
        y: Range<f32>,
        z: Range<f32>,
        color: Color,
    ) -> Handle<Node> {
        let [from, to] = self.corners(x, y, z);
        self.builder.block(name, from, to, color)
    }

    pub fn floor(&mut self, z: Range<f32>) {
        self.block("Floor", ACROSS, -1.0..0.0, z, FLOOR);
    }

    /// Adds a box, by its middle and half its size, to a shape in the world's space.
    pub fn add_box(&self, shape: &mut Shape, middle: Vec3, half: Vec3) {
        shape.add_box(self.at(middle), self.turned(half).abs());
    }

    /// Paints a convex patch, whose corners go counter-clockwise as seen from above.
    fn paint(&self, shape: &mut Shape, corners: [(f32, f32); 4]) {
        shape.face(&corners.map(|(x, z)| self.at(v(x, PAINT, z))));
    }

    /// Arrows on the floor at these distances. They point ahead, or back for a `length` under 0.
    pub fn chevrons(&mut self, distances: &[f32], length: f32, color: Color) {
        let mut shape = Shape::default();
        for z in distances {
            let (side, half) = (0.6 * length.signum(), length / 2.0);
            let (tip, notch) = ((0.0, z + length), (0.0, z + half));
            self.paint(&mut shape, [notch, (side, z - half), (side, *z), tip]);
            self.paint(&mut shape, [notch, tip, (-side, *z), (-side, z - half)]);
        }
        self.builder.mesh("Arrows", shape, color, false);
    }

    pub fn arrows(&mut self, distances: &[f32]) {
        self.chevrons(distances, 0.6, GUIDE);
    }

    /// A starting or finishing line.
    pub fn chequers(&mut self, z: f32, half_width: f32) {
        const SQUARE: f32 = 0.5;
        let mut shapes = [Shape::default(), Shape::default()];
        for column in 0..(2.0 * half_width / SQUARE) as usize {
            for row in 0..2 {
                let (x, z) = (column as f32 * SQUARE - half_width, z - row as f32 * SQUARE);
                let square = [
                    (x, z),
                    (x + SQUARE, z),
                    (x + SQUARE, z + SQUARE),
                    (x, z + SQUARE),
                ];
                self.paint(&mut shapes[(column + row) % 2], square);
            }
        }
        for (shape, color) in shapes.into_iter().zip([DARK, Color::WHITE]) {
            self.builder.mesh("Line", shape, color, false);
        }
    }

    /// A board with a title and more lines, by the middle of its lower edge. Returns half its size.
    pub fn sign(&mut self, foot: Vec3, lines: &[&str]) -> Vec3 {
        /// Metres.
        const TITLE: f32 = 0.72;
        const TEXT: f32 = 0.52;
        const BORDER: f32 = 0.08;
        let height = TITLE + TEXT * (lines.len() - 1) as f32 + 2.0 * BORDER;
        let (mut letters, mut width, mut top) = (Shape::default(), 0.0f32, height - BORDER);
        for (index, line) in lines.iter().enumerate() {
            let (size, color) = if index == 0 {
                (TITLE, GUIDE)
            } else {
                (TEXT, Color::WHITE)
            };
            let centre = self.at(foot + v(0.0, top - size / 2.0, -0.06));
            let axes = [self.right() * size, Vec3::y() * size];
            width =
                width.max(
                    self.builder
                        .lettering
                        .write(&mut letters, line, color, centre, axes),
                );
            top -= size;
        }
        let (mut board, half) = (
            Shape::default(),
            v(width / 2.0 + BORDER, height / 2.0, 0.03),
        );
        self.add_box(&mut board, foot + Vec3::y() * half.y, half);
        self.builder.mesh("Board", board, DARK, false);
        self.builder
            .letters(&format!("Sign: {}", lines[0]), letters);
        half
    }

    /// A sign between two posts, which stand at least `half_span` to each side of it.
    pub fn signpost(&mut self, foot: Vec3, half_span: f32, lines: &[&str]) {
        let half = self.sign(foot, lines);
        self.gantry(
            v(foot.x, foot.y + half.y, foot.z + 0.1),
            half_span.max(half.x),
        );
    }

    /// A sign over the lane.
    pub fn banner(&mut self, z: f32, lines: &[&str]) {
        self.signpost(v(0.0, OVERHEAD, z), HALF_WIDTH - 0.1, lines);
    }

    /// Two posts, and a beam whose middle is at `top`.
    pub fn gantry(&mut self, top: Vec3, half_span: f32) {
        const THICK: f32 = 0.06;
        for x in [top.x - half_span, top.x + half_span] {
            self.block(
                "Post",
                x - THICK..x + THICK,
                0.0..top.y + THICK,
                top.z - THICK..top.z + THICK,
                DARK,
            );
        }
        let mut beam = Shape::default();
        self.add_box(&mut beam, top, v(half_span - THICK, THICK, THICK));
        self.builder.mesh("Beam", beam, DARK, true);
    }

    /// A checkpoint at the lane's origin, which reaches `half_width` to each side, with a flag at `pole`.
    pub fn checkpoint(&mut self, number: u32, half_width: f32, pole: Vec3) {
        let reach = self.corners(-half_width..half_width, 0.0..5.0, -2.0..2.0);
        let tag = format!("{}{number}", tags::CHECKPOINT);
        let zone = self
            .builder
            .zone(&format!("Checkpoint {number}"), &tag, self.origin, reach);
        let mut mast = Shape::default();
        self.add_box(&mut mast, pole + Vec3::y() * 1.6, v(0.04, 1.6, 0.04));
        self.builder.mesh("Flagpole", mast, DARK, true);

        // The game colours the zone's one mesh: a pad and a pennant.
        let mut marks = Shape::disc(1.2, PAINT / 3.0);
        let fly = -pole.x.signum() * 1.3;
        let mut pennant =
            [(0.0, 3.2), (0.0, 2.3), (fly, 2.75)].map(|(x, y)| self.turned(pole + v(x, y, 0.0)));
        marks.face(&pennant);
        pennant.reverse();
        marks.face(&pennant);
        let marks = self
            .builder
            .mesh("Flag", marks, executor::flag_color(false), false);
        self.builder.graph.link_nodes(marks, zone);
    }

    /// One box to climb, drawn as rails and rungs, on the near side of a wall.
    pub fn ladder(&mut self, name: &str, foot: Vec3, height: f32) {
        const SPACING: f32 = 0.28;
        let half = v(0.4, height / 2.0, 0.05);
        let mut bars = Shape::default();
        let mut add = |middle, half| bars.add_box(self.turned(middle), self.turned(half).abs());
        for side in [-1.0, 1.0] {
            add(Vec3::x() * side * (half.x - 0.03), v(0.03, half.y, half.z));
        }
        for rung in 0..(height / SPACING) as usize {
            add(
                v(0.0, half.y - 0.02 - SPACING * rung as f32, 0.02 - half.z),
                v(half.x - 0.06, 0.02, 0.02),
            );
        }
        let (middle, size) = (
            self.at(foot + v(0.0, half.y, -half.z)),
            self.turned(half).abs(),
        );
        let collider = ColliderShape::cuboid(size.x, size.y, size.z);
        let body = self
            .builder
            .solid(name, middle, bars, Some(collider), CLIMB);
        self.builder.set_surface(body, |it| *it.climbable = true);
    }
}
