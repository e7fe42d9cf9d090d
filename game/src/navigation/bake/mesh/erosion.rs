//! Takes away the floor that a capsule's middle cannot be over.
//!
//! Recast's own erosion keeps a radius from every border, which loses planks and the tops of walls.
//! This keeps a radius from walls, and one column from a drop:
//!
//! ```text
//!   wall █ x x ? ● ● ● ● ● x      x removed   ● kept   ? kept if the capsule fits there
//!        ███████████████████ drop
//! ```

use super::{grid::Grid, Character};
use crate::{
    geometry::{Capsule, Vec3},
    navigation::StillLevel,
};
use rerecast::{AreaType, CompactHeightfield, Heightfield};
use std::collections::VecDeque;

/// The offset of the neighbouring column in each of Recast's directions.
const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// The floor of one storey in one column.
#[derive(Clone, Copy)]
pub struct Span {
    pub index: usize,
    pub column: [i32; 2],
}

impl Span {
    /// Its middle, in world space.
    pub fn place(&self, floors: &CompactHeightfield, grid: &Grid) -> Vec3 {
        let [x, z] = self.column.map(|at| (at as f32 + 0.5) * grid.cell);
        let y = f32::from(floors.spans[self.index].y) * grid.cell_height;
        grid.to_world(Vec3::from(floors.aabb.min.to_array()) + Vec3::new(x, y, z))
    }

    fn neighbour(&self, floors: &CompactHeightfield, side: u8) -> Option<Self> {
        let layer = floors.spans[self.index].con(side)?;
        let (x, z, index) = floors.con_indices(self.column[0], self.column[1], side, layer);
        let column = [x, z];
        Some(Self { index, column })
    }

    /// In columns.
    fn distance(&self, column: [i32; 2]) -> f32 {
        ((self.column[0] - column[0]) as f32).hypot((self.column[1] - column[1]) as f32)
    }

    /// Whether the column to this side has something solid in the way of the body.
    fn faces_wall(&self, floors: &CompactHeightfield, voxels: &Heightfield, side: u8) -> bool {
        let [x, z] = [0, 1].map(|axis| self.column[axis] + SIDES[side as usize][axis]);
        if !(0..i32::from(voxels.width)).contains(&x) || z < 0 {
            return false;
        }
        let first = voxels.span_at(x as u16, z as u16);
        let mut solids = std::iter::successors(first, |span| Some(voxels.span(span.next?)));
        let floor = floors.spans[self.index].y;
        let head = floor.saturating_add(floors.walkable_height);
        solids.any(|solid| solid.max > floor + 1 && solid.min < head)
    }
}

pub fn spans(floors: &CompactHeightfield) -> impl Iterator<Item = Span> + '_ {
    let width = usize::from(floors.width);
    floors.cells.iter().enumerate().flat_map(move |(at, cell)| {
        let (first, column) = (cell.index() as usize, [at % width, at / width]);
        let column = column.map(|at| at as i32);
        (first..first + cell.count() as usize).map(move |index| Span { index, column })
    })
}

pub fn erode(
    floors: &mut CompactHeightfield,
    voxels: &Heightfield,
    level: &StillLevel,
    character: &Character,
    grid: &Grid,
) {
    let mut areas = floors.areas.clone();
    let mut beside_walls = Vec::new();
    for span in spans(floors).filter(|span| floors.areas[span.index].is_walkable()) {
        let mut is_beside_wall = false;
        for side in 0..4 {
            let next = span.neighbour(floors, side);
            // Ground and water are parted too, so that only a swimmer's links join them.
            if next.is_none_or(|next| floors.areas[next.index] != floors.areas[span.index]) {
                areas[span.index] = AreaType::NOT_WALKABLE;
                is_beside_wall |= next.is_none() && span.faces_wall(floors, voxels, side);
            }
        }
        if is_beside_wall {
            beside_walls.push(span);
        }
    }
    // A wall is anywhere in its own column, so it is from 0.5 to 1.5 columns further than these say.
    let radius = character.radius / grid.cell;
    for (span, distance) in spread(floors, beside_walls, radius - 0.5) {
        let may_fit = distance + 1.5 > radius && areas[span.index].is_walkable();
        if !(may_fit && fits(level, character, span.place(floors, grid))) {
            areas[span.index] = AreaType::NOT_WALKABLE;
        }
    }
    floors.areas = areas;
}

/// The spans that are under `reach` columns from a seed, each with that distance.
fn spread(floors: &CompactHeightfield, seeds: Vec<Span>, reach: f32) -> Vec<(Span, f32)> {
    let mut distances = vec![reach; floors.spans.len()];
    let mut open = VecDeque::from_iter(seeds.into_iter().map(|seed| (seed, seed.column)));
    while let Some((span, seed)) = open.pop_front() {
        let distance = span.distance(seed);
        if distance < distances[span.index] {
            distances[span.index] = distance;
            let around = (0..4).filter_map(|side| span.neighbour(floors, side));
            open.extend(around.map(|next| (next, seed)));
        }
    }
    let found = spans(floors).map(|span| (span, distances[span.index]));
    found.filter(|(_, distance)| *distance < reach).collect()
}

/// Whether the capsule is clear of the level, but for what it steps over.
fn fits(level: &StillLevel, character: &Character, feet: Vec3) -> bool {
    let Character { radius, up, .. } = *character;
    let lift = character.config.max_step_height / 2.0;
    let height = (character.height - lift - 2.0 * radius).max(0.0);
    let shape = Capsule::new(up * height * 0.9, radius);
    level.seen_from(feet + up * (lift + radius), character.height, |world| {
        world.overlap(shape, Vec3::zeros(), 0.0).is_none()
    })
}
