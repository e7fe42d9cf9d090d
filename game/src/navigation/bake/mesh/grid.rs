//! The columns and the tiles that a level is cut into. In the grid's space, Y is up.

use super::Character;
use crate::{
    geometry::{shortest_turn, Vec3},
    navigation::{bounds_of, Part, Triangle},
    sim::Id,
};
use fyrox::core::algebra::UnitQuaternion;

/// A level with more columns is refused.
pub const MOST_COLUMNS: f32 = 50.0e6;
/// Unless a cell size is given, a level with more columns than this gets wider ones.
const USUAL_COLUMNS: f32 = 8.0e6;
/// Radii: the usual width of a column, and the widest that is chosen.
const FINEST: f32 = 1.0 / 3.0;
const COARSEST: f32 = 1.0;
/// Radii. A narrower column adds nothing, and makes a tile all border.
const LEAST_CELL: f32 = 0.05;
/// Columns along the side of a tile.
pub const TILE: i32 = 96;
/// Voxels in the character's height. The step height is rounded down to whole voxels.
const VOXELS_HIGH: f32 = 100.0;

pub type TileIndex = [i32; 2];

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Metres.
    pub cell: f32,
    pub cell_height: f32,
    /// Columns round a tile that are voxelized with it, so that walls there are seen.
    pub border: i32,
    /// From world axes to the grid's.
    turn: UnitQuaternion<f32>,
    origin: Vec3,
}

/// The level has more than [`MOST_COLUMNS`].
#[derive(Clone, Copy, Debug)]
pub struct TooLarge {
    /// Square metres.
    pub area: f32,
    pub largest_collider: Id,
    /// The least cell size that would do, in metres.
    pub cell: f32,
}

impl Grid {
    /// With no `cell` size, one is chosen.
    pub fn over(
        parts: &[Part],
        character: &Character,
        cell: Option<f32>,
    ) -> Result<Self, TooLarge> {
        let radius = character.radius;
        let first = parts.iter().find_map(|part| part.triangles.first());
        let mut grid = Self {
            cell: FINEST * radius,
            cell_height: character.height / VOXELS_HIGH,
            border: 0,
            turn: shortest_turn(character.up, Vec3::y(), Vec3::x()),
            origin: first.map_or(Vec3::zeros(), |corners| corners[0]),
        };
        let (area, largest_collider) = grid.area_of(parts);
        let chosen = (area / USUAL_COLUMNS)
            .sqrt()
            .clamp(FINEST * radius, COARSEST * radius);
        grid.cell = cell.unwrap_or(chosen).max(LEAST_CELL * radius);
        grid.border = (radius / grid.cell).ceil() as i32 + 3;
        let cell = (area / MOST_COLUMNS).sqrt();
        match grid.cell >= cell {
            true => Ok(grid),
            false => Err(TooLarge {
                area,
                largest_collider,
                cell,
            }),
        }
    }

    /// The square metres that the level covers, seen from above, and the collider that covers most.
    /// It goes by bounds, but not by those of the whole, which one stray triangle would blow up.
    fn area_of(&self, parts: &[Part]) -> (f32, Id) {
        let width = TILE as f32 * self.cell;
        let area_round = |triangles: &[Triangle]| {
            let corners = triangles.as_flattened().iter();
            let size = bounds_of(corners.map(|corner| self.to_grid(*corner))).extents();
            // Something long and thin still takes a row of tiles.
            let (long, short) = (size.x.max(size.z), size.x.min(size.z));
            long * short.max(long.min(width))
        };
        let areas = parts.iter().filter(|part| !part.triangles.is_empty());
        let areas = Vec::from_iter(areas.map(|part| {
            let in_pieces: f32 = part.triangles.chunks(1).map(area_round).sum();
            (
                area_round(&part.triangles).min(in_pieces),
                part.solid.collider,
            )
        }));
        let corners = parts.iter().flat_map(|part| part.triangles.as_flattened());
        let size = bounds_of(corners.map(|corner| self.to_grid(*corner))).extents();
        let whole = size.x.max(width) * size.z.max(width);
        let largest = areas.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let sum: f32 = areas.iter().map(|(area, _)| area).sum();
        (sum.min(whole), largest.map_or(Id::default(), |it| it.1))
    }

    pub fn to_grid(self, point: Vec3) -> Vec3 {
        self.turn * (point - self.origin)
    }

    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.origin + self.turn.inverse_transform_vector(&point)
    }

    /// The first and the last tile that a triangle, or their border, may reach into.
    pub fn tile_range(&self, corners: &Triangle) -> (TileIndex, TileIndex) {
        let bounds = bounds_of(*corners);
        let tile = |at: f32, border: i32| {
            let column = (at / self.cell).floor() as i32;
            column.saturating_add(border).div_euclid(TILE)
        };
        (
            [bounds.mins.x, bounds.mins.z].map(|at| tile(at, -self.border)),
            [bounds.maxs.x, bounds.maxs.z].map(|at| tile(at, self.border)),
        )
    }

    pub fn tiles_under(&self, corners: &Triangle) -> impl Iterator<Item = TileIndex> {
        let (first, last) = self.tile_range(corners);
        (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |z| [x, z]))
    }
}
