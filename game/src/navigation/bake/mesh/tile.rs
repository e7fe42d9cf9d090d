//! One tile's triangles, by Recast's usual steps.

use super::{
    erosion,
    grid::{Grid, TileIndex, TILE},
    polygons, Character, Face, Failure, GROUND, WATER,
};
use crate::{
    geometry::Vec3,
    navigation::{bounds_of, StillLevel, Triangle},
};

use rerecast::{
    Aabb3d, AreaType, CompactHeightfield, DetailNavmesh, Heightfield, HeightfieldBuilder,
};
use std::error::Error;

/// Voxels in a column. Heights are 16 bits, with room for a span's own height.
const MOST_VOXELS: f32 = 65_000.0;
/// Voxels within which a walkable face and a steep one count as walkable.
const MERGED: u16 = 2;
/// Columns. A smaller island is dropped, and a smaller region is merged with its neighbour.
const LEAST_ISLAND: u16 = 4;
const LEAST_REGION: u16 = 400;
/// Columns between the samples of a polygon's height.
const SAMPLE_SPACING: f32 = 4.0;
/// The share of the character's height by which a triangle may leave those samples.
const HEIGHT_ERROR: f32 = 0.08;
/// The shares of a swimmer's floating depth between which a floor counts as water. Over a deeper
/// floor it floats at the water line.
const WADING: f32 = 0.97;
const SUBMERGED: f32 = 1.3;

/// In the grid's space.
pub fn build(
    tile: TileIndex,
    faces: &[&Face],
    level: &StillLevel,
    character: &Character,
    grid: &Grid,
) -> Result<Vec<Triangle>, Failure> {
    let voxels = voxelize(tile, faces, character, grid);
    let built = voxels.and_then(|voxels| triangulate(voxels, level, character, grid));
    built.map_err(|error| Failure::Voxels(error.to_string()))
}

fn voxelize(
    tile: TileIndex,
    faces: &[&Face],
    character: &Character,
    grid: &Grid,
) -> Result<Heightfield, Box<dyn Error>> {
    let floors = faces.iter().filter(|face| face.area.is_walkable());
    let floors = bounds_of(floors.flat_map(|face| face.corners));
    // Tiles agree on heights, since each begins at a whole voxel.
    let bottom = ((floors.mins.y / grid.cell_height).floor() - 1.5) * grid.cell_height;
    let top = floors.maxs.y + 2.0 * character.height;
    let top = top.min(bottom + MOST_VOXELS * grid.cell_height);
    let [x, z] = tile.map(|index| (index * TILE - grid.border) as f32 * grid.cell);
    let side = (TILE + 2 * grid.border) as f32 * grid.cell;
    let builder = HeightfieldBuilder {
        aabb: Aabb3d {
            min: [x, bottom, z].into(),
            max: [x + side, top, z + side].into(),
        },
        cell_size: grid.cell,
        cell_height: grid.cell_height,
    };
    let mut voxels = builder.build()?;
    for Face { corners, area } in faces {
        let corners = corners.map(|corner| <[f32; 3]>::from(corner).into());
        voxels.rasterize_triangle(corners, *area, MERGED)?;
    }
    Ok(voxels)
}

fn triangulate(
    mut voxels: Heightfield,
    level: &StillLevel,
    character: &Character,
    grid: &Grid,
) -> Result<Vec<Triangle>, Box<dyn Error>> {
    let config = &character.config;
    let height = (character.height / grid.cell_height).round() as u16;
    // From one column to the next, a slope is a step too.
    let slope_step = grid.cell * config.max_slope_angle.to_radians().tan() + grid.cell_height;
    let step = config.max_step_height.max(slope_step);
    let step = ((step / grid.cell_height) as u16).min(height / 2);
    voxels.filter_low_hanging_walkable_obstacles(step);
    voxels.filter_walkable_low_height_spans(height);
    let mut floors = voxels.clone().into_compact(height, step)?;
    mark_water_and_insides(&mut floors, level, character, grid);
    erosion::erode(&mut floors, &voxels, level, character, grid);

    floors.build_distance_field();
    floors.build_regions(grid.border as u16, LEAST_ISLAND, LEAST_REGION)?;
    let polygons = polygons::trace(&mut floors)?;
    let (spacing, error) = (SAMPLE_SPACING * grid.cell, HEIGHT_ERROR * character.height);
    let detail = DetailNavmesh::new(&polygons, &floors, spacing, error)?;

    let mut triangles = Vec::new();
    for mesh in &detail.meshes {
        let vertices = &detail.vertices[mesh.base_vertex_index as usize..];
        let own = detail.triangles[mesh.base_triangle_index as usize..].iter();
        // Recast lifts its vertices by a voxel.
        let lift = Vec3::y() * grid.cell_height;
        let corner = |index: u8| Vec3::from(vertices[index as usize].to_array()) - lift;
        triangles.extend(
            own.take(mesh.triangle_count as usize)
                .map(|it| it.map(corner)),
        );
    }
    Ok(triangles)
}

/// Voxels show only surfaces, so the floor under a large box looks like a room.
fn mark_water_and_insides(
    floors: &mut CompactHeightfield,
    level: &StillLevel,
    character: &Character,
    grid: &Grid,
) {
    let (low, high) = (floors.aabb.min.to_array(), floors.aabb.max.to_array());
    let corners = (0..8).map(|bits: usize| {
        let pick = |axis: usize| [low, high][bits >> axis & 1][axis];
        grid.to_world(Vec3::new(pick(0), pick(1), pick(2)))
    });
    let region = bounds_of(corners);
    let solids = level
        .parts_in(&region)
        .filter(|part| part.solid.piece.is_some());
    let has_insides = solids.count() > 1;
    for span in erosion::spans(floors).collect::<Vec<_>>() {
        let feet = span.place(floors, grid);
        let area = &mut floors.areas[span.index];
        let depth = character.depth_at(level, feet).zip(character.float_depth);
        let depth = depth.map_or(0.0, |(depth, floating)| depth / floating);
        let is_inside =
            has_insides && level.is_solid_at(feet + character.up * character.height / 2.0);
        *area = if is_inside || depth > SUBMERGED || *area == WATER && depth < WADING {
            AreaType::NOT_WALKABLE
        } else if depth >= WADING {
            WATER
        } else {
            GROUND
        };
    }
}
