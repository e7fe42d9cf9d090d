//! The triangles of a terrain collider, read straight from the terrain's height maps.
//!
//! `Terrain::get_height` is of no use here: it misplaces every chunk but the first.

use crate::math::Vec3;
use fyrox::{core::algebra::Vector2, scene::terrain::Terrain};
use parry3d::bounding_volume::Aabb;

/// A cell whose mask is under this is a hole.
const HOLE: u8 = 128;

/// Calls `found` with the triangles that may reach into `region`. The engine centres the terrain
/// on the collider and applies its local scale.
pub fn for_each_triangle(terrain: &Terrain, region: &Aabb, mut found: impl FnMut([Vec3; 3])) {
    let (columns, rows) = (terrain.width_chunks(), terrain.length_chunks());
    let middle =
        Vector2::new(columns.start + columns.end, rows.start + rows.end).cast::<f32>() / 2.0;
    let cells = terrain.hole_mask_size().cast::<i32>();
    let scale = **terrain.local_transform().scale();
    let cell_size = terrain.height_grid_scale().component_mul(&scale.xz());

    for chunk in terrain.chunks_ref() {
        // In cells, from the collider's origin to the chunk's first corner.
        let start = (chunk.grid_position().cast::<f32>() - middle).component_mul(&cells.cast());
        let span = |axis: usize, low: f32, high: f32| {
            let [a, b] = [low, high].map(|at| (at / cell_size[axis] - start[axis]).floor() as i32);
            a.min(b).max(0)..=a.max(b).min(cells[axis] - 1)
        };
        let (across, along) = (
            span(0, region.mins.x, region.maxs.x),
            span(1, region.mins.z, region.maxs.z),
        );
        if across.is_empty() || along.is_empty() {
            continue;
        }
        let mut height_map = chunk.heightmap().state();
        let Some(heights) = height_map.data().and_then(|map| map.data_of_type::<f32>()) else {
            continue;
        };
        let mut hole_mask = chunk
            .hole_mask()
            .filter(|_| terrain.holes_enabled())
            .map(|mask| mask.state());
        let holes = hole_mask
            .as_mut()
            .and_then(|mask| mask.data())
            .map_or(&[][..], |mask| mask.data());
        let corner = |x: i32, z: i32| {
            // A height map has a margin of one pixel all round.
            let height = heights
                .get(((z + 1) * (cells.x + 3) + x + 1) as usize)
                .unwrap_or(&0.0);
            let place = (start + Vector2::new(x, z).cast()).component_mul(&cell_size);
            Vec3::new(place.x, height * scale.y, place.y)
        };
        for (x, z) in along.flat_map(|z| across.clone().map(move |x| (x, z))) {
            let corners @ [a, b, c, d] = [
                corner(x, z),
                corner(x, z + 1),
                corner(x + 1, z),
                corner(x + 1, z + 1),
            ];
            let is_clear = corners.iter().all(|corner| corner.y < region.mins.y)
                || corners.iter().all(|corner| corner.y > region.maxs.y);
            let is_hole = holes
                .get((z * cells.x + x) as usize)
                .is_some_and(|mask| *mask < HOLE);
            if !is_clear && !is_hole {
                found([a, b, c]);
                found([b, d, c]);
            }
        }
    }
}
