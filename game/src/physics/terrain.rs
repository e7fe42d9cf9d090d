//! The triangles of a terrain collider, read straight from the terrain's heights.

use crate::math::Vec3;
use fyrox::{core::algebra::Vector2, scene::terrain::Terrain};
use parry3d::bounding_volume::Aabb;

/// A cell whose mask is under this is a hole.
const HOLE: u8 = 128;

/// Calls `found` with the triangles that may reach into `region`. The engine centres the terrain
/// on the collider and applies its local scale.
pub fn for_each_triangle(terrain: &Terrain, region: &Aabb, mut found: impl FnMut([Vec3; 3])) {
    let (columns, rows) = (terrain.width_chunks(), terrain.length_chunks());
    let per_chunk = terrain.hole_mask_size().cast::<i32>();
    let first = Vector2::new(columns.start, rows.start).component_mul(&per_chunk);
    let count = Vector2::new(columns.len() as i32, rows.len() as i32).component_mul(&per_chunk);
    let scale = **terrain.local_transform().scale();
    let size = terrain.height_grid_scale().component_mul(&scale.xz());
    let middle = count.cast::<f32>() / 2.0;

    let cells = |axis: usize, low: f32, high: f32| {
        let [a, b] = [low, high].map(|at| (at / size[axis] + middle[axis]).floor() as i32);
        a.min(b).max(0)..=a.max(b).min(count[axis] - 1)
    };
    let corner = |x: i32, z: i32| {
        let height = terrain.get_height(first + Vector2::new(x, z))? * scale.y;
        Some(Vec3::new(
            (x as f32 - middle.x) * size.x,
            height,
            (z as f32 - middle.y) * size.y,
        ))
    };
    for z in cells(1, region.mins.z, region.maxs.z) {
        let mut left = None;
        for x in cells(0, region.mins.x, region.maxs.x) {
            let near = left.unwrap_or_else(|| corner(x, z).zip(corner(x, z + 1)));
            let far = *left.insert(corner(x + 1, z).zip(corner(x + 1, z + 1)));
            let Some(((a, b), (c, d))) = near.zip(far) else {
                continue;
            };
            let heights = [a.y, b.y, c.y, d.y];
            let is_clear = heights.iter().all(|y| *y < region.mins.y)
                || heights.iter().all(|y| *y > region.maxs.y);
            let is_hole = || {
                terrain
                    .get_hole_mask(first + Vector2::new(x, z))
                    .is_some_and(|mask| mask < HOLE)
            };
            if !(is_clear || terrain.holes_enabled() && is_hole()) {
                found([a, b, c]);
                found([b, d, c]);
            }
        }
    }
}
