//! Reduces the vertices that follow one bone to the few that shape it.

use crate::geometry::Vec3;
use fyrox::core::arrayvec::ArrayVec;
use parry3d::glamx::{Mat4, Vec4};
use std::sync::LazyLock;

/// With this many directions, a ball's surface is missed by about 1% of its radius.
const DIRECTION_COUNT: usize = 256;
/// No bone keeps more points than this, in groups of four.
const MAX_QUADS: usize = 24;

/// Spread evenly over a sphere, along a golden-angle spiral.
static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let golden_angle = std::f32::consts::PI * (3.0 - 5f32.sqrt());
    let direction = |index: usize| {
        let height = 1.0 - 2.0 * (index as f32 + 0.5) / DIRECTION_COUNT as f32;
        let (sin, cos) = (golden_angle * index as f32).sin_cos();
        let ring = (1.0 - height * height).sqrt();
        Vec3::new(ring * cos, height, ring * sin)
    };
    (0..DIRECTION_COUNT).map(direction).collect()
});

/// Four points, as their xs, ys and zs, so that one instruction serves all four.
#[derive(Clone, Copy, Debug)]
pub struct Quad([Vec4; 3]);

impl Quad {
    /// From one to four points. The last is repeated to fill it.
    fn new(points: &[Vec3]) -> Self {
        let lane = |axis: usize| [0, 1, 2, 3].map(|i: usize| points[i.min(points.len() - 1)][axis]);
        Self([0, 1, 2].map(|axis| Vec4::from(lane(axis))))
    }

    #[inline]
    pub fn along(&self, axis: Vec3) -> Vec4 {
        let [x, y, z] = self.0;
        x * axis.x + y * axis.y + z * axis.z
    }

    #[inline]
    pub fn moved_by(&self, matrix: &Mat4) -> Self {
        let [x, y, z] = self.0;
        let m = matrix;
        Self([
            x * m.x_axis.x + y * m.y_axis.x + z * m.z_axis.x + m.w_axis.x,
            x * m.x_axis.y + y * m.y_axis.y + z * m.z_axis.y + m.w_axis.y,
            x * m.x_axis.z + y * m.y_axis.z + z * m.z_axis.z + m.w_axis.z,
        ])
    }

    pub fn points(&self) -> [Vec3; 4] {
        let [x, y, z] = self.0;
        [0, 1, 2, 3].map(|lane| Vec3::new(x[lane], y[lane], z[lane]))
    }
}

/// The lowest and highest of the points along `axis`.
pub fn extent(quads: &[Quad], axis: Vec3) -> (f32, f32) {
    let (mut low, mut high) = (Vec4::MAX, Vec4::MIN);
    for quad in quads {
        let along = quad.along(axis);
        (low, high) = (low.min(along), high.max(along));
    }
    (low.min_element(), high.max_element())
}

/// Another bone's influence on a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    /// An index into the surface's bones.
    pub bone: usize,
    pub weight: f32,
    /// The vertex, in that bone's space.
    pub point: Vec3,
}

pub type Blend = ArrayVec<Influence, 3>;

/// In the bone's space and its units.
#[derive(Debug)]
pub struct SupportPoints {
    /// The points that matter most come first, so any prefix is a coarser hull.
    pub quads: Vec<Quad>,
    /// For each quad, how far the hull of the quads up to there falls short of the vertices.
    errors: Vec<f32>,
    /// For each point, the other bones that it follows.
    pub blends: Vec<Blend>,
    /// For each quad, how far the other bones can take its points from where this bone alone would
    /// put them.
    pub slops: Vec<Vec4>,
    /// With `radius`, a ball that holds the points, however the other bones move them.
    pub centre: Vec3,
    pub radius: f32,
    /// From the bone's origin to its furthest vertex.
    pub reach: f32,
    /// The width in the narrowest direction, and in the widest.
    pub widths: (f32, f32),
    /// The volume of the box round the vertices.
    pub volume: f32,
}

impl SupportPoints {
    /// `None` if there is no vertex.
    pub fn around(vertices: &[Vec3], blend_of: impl Fn(usize) -> Blend) -> Option<Self> {
        let all: Vec<_> = vertices.chunks(4).map(Quad::new).collect();
        let first = *vertices.first()?;
        let mut furthest = Vec::new();
        let mut widths = (f32::MAX, 0f32);
        for &way in DIRECTIONS.iter() {
            let (low, high) = extent(&all, way);
            widths = (widths.0.min(high - low), widths.1.max(high - low));
            let holder = all
                .iter()
                .position(|q| q.along(way).max_element() >= high)?;
            furthest
                .push((4 * holder + all[holder].along(way).max_position()).min(vertices.len() - 1));
        }

        // Each round adds the vertex in whose direction the points so far are worst.
        let mut shortfalls = vec![f32::MAX; DIRECTION_COUNT];
        let mut points = Vec::new();
        let mut blends = Vec::new();
        let mut errors = Vec::new();
        let mut worst = 0;
        while errors.len() < MAX_QUADS && errors.last().is_none_or(|error| *error > 0.0) {
            for _ in 0..4 {
                let point = vertices[furthest[worst]];
                points.push(point);
                blends.push(blend_of(furthest[worst]));
                for (i, shortfall) in shortfalls.iter_mut().enumerate() {
                    *shortfall = shortfall.min((vertices[furthest[i]] - point).dot(&DIRECTIONS[i]));
                }
                worst = (0..DIRECTION_COUNT)
                    .max_by(|a, b| shortfalls[*a].total_cmp(&shortfalls[*b]))?;
            }
            errors.push(shortfalls[worst]);
        }
        let corners = |(low, high): (Vec3, Vec3), v: &Vec3| (low.inf(v), high.sup(v));
        let (low, high) = vertices.iter().fold((first, first), corners);
        let centre = (low + high) / 2.0;
        // A pull swings a point about the joint between the two bones, the origin of one of them.
        let swing = |(point, blend): (&Vec3, &Blend)| -> f32 {
            let arms = blend
                .iter()
                .map(|pull| pull.weight * pull.point.norm().min(point.norm()));
            2.0 * arms.sum::<f32>()
        };
        let slops: Vec<_> = points.iter().zip(&blends).map(swing).collect();
        let radii = points.iter().zip(&slops);
        let radii = radii.map(|(point, slop)| (point - centre).norm() + slop);
        Some(Self {
            slops: slops.chunks(4).map(Vec4::from_slice).collect(),
            blends,
            quads: points.chunks(4).map(Quad::new).collect(),
            errors,
            centre,
            radius: radii.fold(0.0, f32::max),
            reach: vertices.iter().map(Vec3::norm).fold(0.0, f32::max),
            widths,
            volume: (high - low).product(),
        })
    }

    /// How many quads it takes to be within `tolerance` of the vertices.
    pub fn quads_within(&self, tolerance: f32) -> usize {
        let enough = self.errors.iter().position(|error| *error <= tolerance);
        enough.map_or(self.quads.len(), |last| last + 1)
    }
}
