//! What has been read of one baked collider: a grid of cubes, each an octree, filled on demand.
//!
//! Everything here is in the collider's space.

use super::KEPT_FOR;
use crate::{
    engine::quirks::shape_reader::{is_same_corner, Reader},
    geometry::{Hull, Piece, Vec3},
};
use fyrox::fxhash::FxHashMap;
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    glamx::Vec3A,
    math::IVector,
};
use std::{ops::Range, sync::Arc};

/// Metres along the side of a cube of the grid. A query over twice as long uses a coarser grid.
const GRID_SIZE: f32 = 2.0;
/// Metres. The grid starts off the round numbers, or a floor would lie in two layers of cubes.
const GRID_ORIGIN: Vec3A = Vec3A::new(0.0371, -0.0413, 0.0291);
/// Metres along the side of the smallest cube.
const SMALLEST: f32 = 0.125;
/// A cube with more pieces than this is split, since reading one piece passes by all the others.
const CROWDED: u32 = 32;
/// Splitting is of no use where each piece would be in this many of the eight parts.
const SPANNING: u32 = 3;
/// Metres that a cube reaches past its sides. Far from the world's origin, physics rounds by less.
const OVERLAP: f32 = 0.002;
/// Room for this many pieces and cubes is made at once, so that a walk seldom allocates.
const RESERVED: usize = 256;
/// A full list grows by this factor. Past the capacity `LARGE`, it only doubles.
const GROWTH: usize = 8;
const LARGE: usize = GROWTH * RESERVED;
/// Steps between looks for cubes that nobody is near.
const SWEEP_PERIOD: u32 = 60;
/// Dropping cubes means copying the others, so it waits until one in this many can go.
const WORTH_SWEEPING: usize = 3;

fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.len() + more > list.capacity() && list.capacity() < LARGE {
        list.reserve(more.max((GROWTH - 1) * list.capacity()));
    }
}

#[derive(Clone, Debug)]
enum Cell {
    Unread,
    /// The index of the first of the cube's eight parts.
    Split(u32),
    Read(Range<u32>),
}

#[derive(Clone, Copy)]
struct Cube {
    low: Vec3A,
    size: f32,
}

impl Cube {
    fn part(&self, index: u32) -> Self {
        let size = self.size / 2.0;
        let [x, y, z] = [1, 2, 4].map(|bit| if index & bit == 0 { 0.0 } else { 1.0 });
        let low = self.low + Vec3A::new(x, y, z) * size;
        Self { low, size }
    }

    fn bounds(&self) -> Aabb {
        Aabb::new(self.low.into(), (self.low + self.size).into()).loosened(OVERLAP)
    }
}

/// An `Aabb` whose three axes are compared at once.
#[derive(Clone, Copy)]
struct Region {
    mins: Vec3A,
    maxs: Vec3A,
}

impl From<Aabb> for Region {
    fn from(bounds: Aabb) -> Self {
        Self {
            mins: bounds.mins.into(),
            maxs: bounds.maxs.into(),
        }
    }
}

/// Which cube of which grid: the grid's coarseness, and the cube's place in it.
type GridKey = (u8, IVector);

/// A cube of the grid.
struct Root {
    cell: u32,
    /// The step in which the cube was last asked for.
    used_in: u32,
}

pub struct Cells {
    grid: FxHashMap<GridKey, Root>,
    /// Counts the steps, and wraps.
    step: u32,
    cells: Vec<Cell>,
    /// A piece is listed for each cube that its bounds reach into.
    bounds: Vec<Region>,
    pieces: Vec<Piece>,
    /// The parts of a polyhedron, which take long to read, each with the six corners that identify
    /// it.
    parts: Vec<([Vec3; 6], Arc<Hull>)>,
}

impl Default for Cells {
    fn default() -> Self {
        Self {
            grid: FxHashMap::with_capacity_and_hasher(RESERVED / 2, Default::default()),
            step: 0,
            cells: Vec::with_capacity(RESERVED),
            bounds: Vec::with_capacity(RESERVED),
            pieces: Vec::with_capacity(RESERVED),
            parts: Vec::new(),
        }
    }
}

impl Cells {
    /// False once the lists hold more memory than is worth keeping for another collider.
    pub fn is_small(&self) -> bool {
        self.pieces.capacity().max(self.cells.capacity()) <= 2 * LARGE
    }

    /// Keeps the memory, for another collider.
    pub fn clear(&mut self) {
        self.grid.clear();
        self.cells.clear();
        self.bounds.clear();
        self.pieces.clear();
        self.parts.clear();
    }

    /// Now and then drops the cubes that nobody has been near for a while, unless the store is small.
    pub fn end_step(&mut self) {
        self.step = self.step.wrapping_add(1);
        if !self.step.is_multiple_of(SWEEP_PERIOD) || self.is_small() {
            return;
        }
        let step = self.step;
        let is_recent = |root: &Root| step.wrapping_sub(root.used_in) <= KEPT_FOR;
        let left_behind = self.grid.values().filter(|root| !is_recent(root)).count();
        if left_behind * WORTH_SWEEPING < self.grid.len() {
            return;
        }
        let mut old = std::mem::take(self);
        for (key, root) in old.grid.iter().filter(|(_, root)| is_recent(root)) {
            let cell = self.cells.len() as u32;
            self.cells.push(Cell::Unread);
            self.cells[cell as usize] = self.copy_cell(&old, root.cell);
            self.grid.insert(*key, Root { cell, ..*root });
        }
        old.pieces.clear();
        old.parts.retain(|(_, hull)| Arc::strong_count(hull) > 1);
        self.parts = old.parts;
        self.step = step;
    }

    fn copy_cell(&mut self, from: &Self, index: u32) -> Cell {
        match &from.cells[index as usize] {
            Cell::Unread => Cell::Unread,
            Cell::Split(old_first) => {
                let first = self.cells.len();
                self.cells.resize(first + 8, Cell::Unread);
                for part in 0..8 {
                    self.cells[first + part as usize] = self.copy_cell(from, old_first + part);
                }
                Cell::Split(first as u32)
            }
            Cell::Read(listed) => {
                let first = self.pieces.len() as u32;
                let listed = listed.start as usize..listed.end as usize;
                self.bounds.extend_from_slice(&from.bounds[listed.clone()]);
                self.pieces.extend_from_slice(&from.pieces[listed]);
                Cell::Read(first..self.pieces.len() as u32)
            }
        }
    }

    /// Calls `found` with each piece whose bounds meet `region`, after reading any cubes that are
    /// new.
    pub fn for_each(&mut self, reader: &mut Reader, region: &Aabb, found: &mut impl FnMut(&Piece)) {
        let mut coarseness = 0;
        let mut size = GRID_SIZE;
        while region.extents().max_element() > 2.0 * size {
            coarseness += 1;
            size *= 2.0;
        }
        let region = &Region::from(*region);
        let place = |point: Vec3A| ((point - GRID_ORIGIN) / size).floor().as_ivec3();
        let (first, last) = (place(region.mins), place(region.maxs));
        for x in first.x..=last.x {
            for y in first.y..=last.y {
                for z in first.z..=last.z {
                    let place = IVector::new(x, y, z);
                    let root = self.grid.entry((coarseness, place)).or_insert_with(|| {
                        make_room(&mut self.cells, 1);
                        self.cells.push(Cell::Unread);
                        let cell = self.cells.len() as u32 - 1;
                        Root { cell, used_in: 0 }
                    });
                    root.used_in = self.step;
                    let index = root.cell;
                    let low = GRID_ORIGIN + place.as_vec3a() * size;
                    self.visit(index as usize, Cube { low, size }, reader, region, found);
                }
            }
        }
    }

    fn visit(
        &mut self,
        index: usize,
        cube: Cube,
        reader: &mut Reader,
        region: &Region,
        found: &mut impl FnMut(&Piece),
    ) {
        match self.cells[index].clone() {
            Cell::Unread => {
                self.cells[index] = self.read(cube, reader);
                self.visit(index, cube, reader, region, found);
            }
            Cell::Split(first) => {
                let middle = cube.low + cube.size / 2.0;
                // One bit for each axis, as in the number of a part.
                let only_high = region.mins.cmpge(middle).bitmask();
                let only_low = region.maxs.cmplt(middle).bitmask();
                for part in (0..8).filter(|p| p & only_low == 0 && !p & only_high == 0) {
                    let index = (first + part) as usize;
                    self.visit(index, cube.part(part), reader, region, found);
                }
            }
            Cell::Read(listed) => {
                let listed = listed.start as usize..listed.end as usize;
                let pieces = &self.pieces[listed.clone()];
                for (bounds, piece) in self.bounds[listed].iter().zip(pieces) {
                    // Several cubes may list a piece. Only the cube in which it first meets the region reports it.
                    let start = bounds.mins.max(region.mins);
                    let meets = start.cmple(bounds.maxs.min(region.maxs));
                    if (meets & start.cmpge(cube.low - OVERLAP)).all() {
                        found(piece);
                    }
                }
            }
        }
    }

    #[cold]
    fn read(&mut self, cube: Cube, reader: &mut Reader) -> Cell {
        let count = reader.select(cube.bounds());
        if count > CROWDED && cube.size > SMALLEST {
            let in_parts: u32 = (0..8).map(|i| reader.select(cube.part(i).bounds())).sum();
            if in_parts < SPANNING * count {
                let first = self.cells.len();
                make_room(&mut self.cells, 8);
                self.cells.resize(first + 8, Cell::Unread);
                return Cell::Split(first as u32);
            }
            reader.select(cube.bounds());
        }
        let first = self.pieces.len() as u32;
        make_room(&mut self.bounds, count as usize);
        make_room(&mut self.pieces, count as usize);
        for number in 0..count {
            let read = if reader.is_polyhedron {
                self.read_part(number, reader)
            } else {
                reader.corners(number).and_then(|corners| {
                    let bounds = Aabb::from_points(corners.map(Into::into));
                    Some((bounds, Piece::triangle(corners)?))
                })
            };
            if let Some((bounds, piece)) = read {
                self.bounds.push(bounds.into());
                self.pieces.push(piece);
            }
        }
        Cell::Read(first..self.pieces.len() as u32)
    }

    fn read_part(&mut self, number: u32, reader: &mut Reader) -> Option<(Aabb, Piece)> {
        let outline = reader.outline(number)?;
        let is_same_part = |known: &[Vec3; 6]| (0..6).all(|i| is_same_corner(known[i], outline[i]));
        let known = self.parts.iter().find(|(known, _)| is_same_part(known));
        let hull = match known {
            Some((_, hull)) => hull.clone(),
            None => {
                let hull = Arc::new(reader.hull(number)?);
                self.parts.push((outline, hull.clone()));
                hull
            }
        };
        Some((hull.bounds, Piece::Hull(hull)))
    }
}
