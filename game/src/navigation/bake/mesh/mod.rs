//! Finds where a character can walk or swim. `rerecast` turns each tile of the level into voxels,
//! and those into triangles.

mod erosion;
mod grid;
mod polygons;
mod stitch;
mod tile;

pub use grid::{Grid, TooLarge, MOST_COLUMNS};

use super::{progress::BakeStage, Character, Failure};
use crate::{
    geometry::{direction, Vec3},
    navigation::{StillLevel, Triangle},
    sim::SLOPE_TOLERANCE,
};
use rerecast::AreaType;
use std::collections::{BTreeMap, BTreeSet};

/// Where the two are in one voxel, the greater counts.
const GROUND: AreaType = AreaType(2);
const WATER: AreaType = AreaType(1);
/// The cosine of 10°. A face of a volume that is as level as this is its water line.
const WATER_LINE: f32 = 0.985;

#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

/// A triangle in the grid's space.
struct Face {
    corners: Triangle,
    area: AreaType,
}

/// In world space.
pub fn build(
    level: &StillLevel,
    water: &[Triangle],
    character: &Character,
    grid: &Grid,
    stage: BakeStage,
) -> Result<Triangles, Failure> {
    let faces = faces(level, water, character, grid);
    let mut tiles = BTreeMap::<_, Vec<&Face>>::new();
    for face in faces.iter().filter(|face| face.area == GROUND) {
        for tile in grid.tiles_under(&face.corners) {
            tiles.entry(tile).or_default().push(face);
        }
    }
    // Walls and water need no tile of their own, so an ocean with no bed costs nothing.
    let rows = BTreeSet::from_iter(tiles.keys().map(|[x, _]| *x));
    for face in faces.iter().filter(|face| face.area != GROUND) {
        let (first, last) = grid.tile_range(&face.corners);
        for x in rows.range(first[0]..=last[0]) {
            for (_, tile) in tiles.range_mut([*x, first[1]]..=[*x, last[1]]) {
                tile.push(face);
            }
        }
    }
    let tiles = Vec::from_iter(tiles);
    let pieces = stage.run(&tiles, |(tile, faces)| {
        tile::build(*tile, faces, level, character, grid)
    })?;
    let pieces = pieces.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut mesh = stitch::join(&pieces, grid.cell, character.height / 2.0);
    for vertex in &mut mesh.vertices {
        *vertex = grid.to_world(*vertex);
    }
    Ok(mesh)
}

fn faces(level: &StillLevel, water: &[Triangle], character: &Character, grid: &Grid) -> Vec<Face> {
    let up_dot = |[a, b, c]: &Triangle| {
        let normal = (b - a).normalize().cross(&(c - a).normalize());
        direction(normal).map_or(0.0, |normal| normal.dot(&character.up))
    };
    let slope_limit = character.config.max_slope_angle + SLOPE_TOLERANCE;
    let mut faces = Vec::new();
    for part in level.parts() {
        let solid = &part.solid;
        let least = solid.rules.min_up_dot_or(slope_limit.to_radians().cos());
        let is_ground = solid.groups & character.config.ground_groups != 0;
        faces.extend(part.triangles.iter().map(|corners| {
            // A mesh is solid from both sides.
            let facing = match solid.piece {
                Some(_) => up_dot(corners),
                None => up_dot(corners).abs(),
            };
            Face {
                corners: corners.map(|corner| grid.to_grid(corner)),
                area: match is_ground && facing >= least {
                    true => GROUND,
                    false => AreaType::NOT_WALKABLE,
                },
            }
        }));
    }
    // A swimmer's floor is where its feet float.
    if let Some(depth) = character.float_depth {
        let lines = water.iter().filter(|face| up_dot(face) >= WATER_LINE);
        faces.extend(lines.map(|corners| Face {
            corners: corners.map(|corner| grid.to_grid(corner) - Vec3::y() * depth),
            area: WATER,
        }));
    }
    faces
}
