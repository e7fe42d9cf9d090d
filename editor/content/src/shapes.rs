//! Triangle meshes for the level, with texture coordinates in metres.

use crate::{v, Vec3};
use fyrox::{
    core::{algebra::Vector2, math::TriangleDefinition},
    scene::mesh::{
        buffer::{TriangleBuffer, VertexBuffer},
        surface::SurfaceData,
        vertex::StaticVertex,
    },
};
use std::f32::consts::TAU;

/// Metres that the grid texture covers.
const TILE: f32 = 2.0;

#[derive(Default)]
pub struct Shape {
    vertices: Vec<StaticVertex>,
    triangles: Vec<TriangleDefinition>,
}

impl Shape {
    fn vertex(&mut self, position: Vec3, normal: Vec3, (right, ahead): (Vec3, Vec3)) {
        self.vertices.push(StaticVertex {
            position,
            tex_coord: Vector2::new(position.dot(&right), position.dot(&ahead)) / TILE,
            normal,
            tangent: right.push(1.0),
        });
    }

    /// A flat convex face, counter-clockwise as seen from outside.
    pub fn face(&mut self, corners: &[Vec3]) {
        let normal = (corners[1] - corners[0])
            .cross(&(corners[2] - corners[0]))
            .normalize();
        let right = Vec3::y()
            .cross(&normal)
            .try_normalize(0.001)
            .unwrap_or_else(Vec3::x);
        let first = self.vertices.len() as u32;
        for corner in corners {
            self.vertex(*corner, normal, (right, normal.cross(&right)));
        }
        let fan = (2..corners.len() as u32)
            .map(|i| TriangleDefinition([first, first + i - 1, first + i]));
        self.triangles.extend(fan);
    }

    /// A rectangle that shows a part of a texture, from its top left corner to its bottom right.
    pub fn picture(
        &mut self,
        centre: Vec3,
        half_right: Vec3,
        half_up: Vec3,
        part: [Vector2<f32>; 2],
    ) {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let first = self.vertices.len();
        self.face(&corners.map(|(x, y)| centre + half_right * x + half_up * y));
        for (vertex, (x, y)) in self.vertices[first..].iter_mut().zip(corners) {
            let share = Vector2::new(1.0 + x, 1.0 - y) / 2.0;
            vertex.tex_coord = part[0] + (part[1] - part[0]).component_mul(&share);
        }
    }

    /// Sweeps a convex face, counter-clockwise as seen from where it ends up, by `depth`.
    pub fn prism(base: &[Vec3], depth: Vec3) -> Self {
        let mut shape = Self::default();
        shape.face(&base.iter().rev().copied().collect::<Vec<_>>());
        shape.face(&base.iter().map(|corner| corner + depth).collect::<Vec<_>>());
        for (a, b) in base.iter().zip(base.iter().cycle().skip(1)) {
            shape.face(&[*a, *b, b + depth, a + depth]);
        }
        shape
    }

    pub fn add_box(&mut self, middle: Vec3, half: Vec3) {
        let (first, cuboid) = (self.vertices.len() as u32, Self::cuboid(half));
        let moved = |vertex: &StaticVertex| StaticVertex {
            position: vertex.position + middle,
            ..*vertex
        };
        self.vertices.extend(cuboid.vertices.iter().map(moved));
        let triangles = cuboid.triangles.iter();
        self.triangles.extend(
            triangles.map(|triangle| TriangleDefinition(triangle.0.map(|index| first + index))),
        );
    }

    pub fn cuboid(half: Vec3) -> Self {
        let base = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| v(x, -1.0, z).component_mul(&half));
        Self::prism(&base, Vec3::y() * 2.0 * half.y)
    }

    pub fn disc(radius: f32, half_height: f32) -> Self {
        let angles = (0..48).map(|i| i as f32 * TAU / 48.0);
        let base: Vec<_> = angles
            .map(|a| v(radius * a.sin(), -half_height, radius * a.cos()))
            .collect();
        Self::prism(&base, Vec3::y() * 2.0 * half_height)
    }

    /// A ball, with a square of the grid on each side of the cube that it is blown up from.
    pub fn ball(radius: f32) -> Self {
        const CELLS: u32 = 12;
        let mut shape = Self::default();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (out, right) = (Vec3::ith(axis, sign), Vec3::ith((axis + 1) % 3, 1.0));
            let (ahead, first, side) = (out.cross(&right), shape.vertices.len() as u32, CELLS + 1);
            for index in 0..side * side {
                let [x, y] =
                    [index % side, index / side].map(|at| 2.0 * at as f32 / CELLS as f32 - 1.0);
                let [along, across] = [x, y].map(|share| (share * TAU / 8.0).tan());
                let normal = (out + right * along + ahead * across).normalize();
                shape.vertices.push(StaticVertex {
                    position: normal * radius,
                    tex_coord: Vector2::new(x, y),
                    normal,
                    tangent: ahead.cross(&normal).normalize().push(1.0),
                });
                if index % side < CELLS && index / side < CELLS {
                    let (a, b) = (first + index, first + index + side);
                    shape
                        .triangles
                        .extend([[a, a + 1, b + 1], [a, b + 1, b]].map(TriangleDefinition));
                }
            }
        }
        shape
    }

    /// Smooth ground over a square of `cells` by `cells`, each `size` metres wide.
    pub fn hills(cells: u32, size: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let mut shape = Self::default();
        let side = cells + 1;
        for index in 0..side * side {
            let (x, z) = ((index % side) as f32 * size, (index / side) as f32 * size);
            let normal = v(
                height(x - size, z) - height(x + size, z),
                2.0 * size,
                height(x, z - size) - height(x, z + size),
            );
            shape.vertex(
                v(x, height(x, z), z),
                normal.normalize(),
                (Vec3::x(), Vec3::z()),
            );
            if index % side < cells && index / side < cells {
                let (a, b) = (index, index + side);
                shape
                    .triangles
                    .extend([[a, b, b + 1], [a, b + 1, a + 1]].map(TriangleDefinition));
            }
        }
        shape
    }

    pub fn into_data(self) -> SurfaceData {
        let vertices = VertexBuffer::new(self.vertices.len(), self.vertices);
        SurfaceData::new(
            vertices.expect("the count is the vertices' own"),
            TriangleBuffer::new(self.triangles),
        )
    }
}
