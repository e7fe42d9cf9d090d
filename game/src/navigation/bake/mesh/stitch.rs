//! Joins the tiles' triangles into one mesh, in which neighbours share their vertices.
//!
//! Two tiles cut the seam between them at different places, so each takes on the other's cuts:
//!
//! ```text
//!      ╱ ╲            ╱│╲
//!     ╱   ╲          ╱ │ ╲
//!    ●──●──●   →    ●──●──●   the seam
//!     ╲ │ ╱          ╲ │ ╱
//! ```

use super::{grid::TILE, Triangles};
use crate::{geometry::Vec3, navigation::Triangle};
use fyrox::fxhash::FxHashMap;

/// Places across a column that a vertex is rounded to.
const PLACES: i32 = 16;

/// A vertex's X and Z, in those places.
type Key = [i32; 2];
/// An axis, and the place along it at which two rows of tiles meet.
type Seam = (usize, i32);

#[derive(Default)]
struct Welder {
    vertices: Vec<Vec3>,
    keys: Vec<Key>,
    /// The vertices at each place, one for each storey.
    stacks: FxHashMap<Key, Vec<u32>>,
    seams: FxHashMap<Seam, Vec<u32>>,
    /// Metres of height within which two vertices are on one storey.
    tolerance: f32,
}

pub fn join(tiles: &[Vec<Triangle>], cell: f32, tolerance: f32) -> Triangles {
    let mut welder = Welder {
        tolerance,
        ..Default::default()
    };
    let welded = tiles.iter().flatten();
    let welded = welded.map(|corners| corners.map(|corner| welder.weld(corner, cell)));
    let mut open = Vec::from_iter(welded.filter(|[a, b, c]| a != b && b != c && c != a));
    for ((axis, _), seam) in &mut welder.seams {
        seam.sort_by_key(|vertex| welder.keys[*vertex as usize][1 - axis]);
    }
    let mut indices = Vec::with_capacity(open.len());
    while let Some([a, b, c]) = open.pop() {
        let mut sides = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let cut = sides.find_map(|[from, to, far]| {
            let cut = welder.cut(from, to).filter(|cut| *cut != far)?;
            Some([[from, cut, far], [cut, to, far]])
        });
        match cut.filter(|_| !welder.is_flat([a, b, c])) {
            Some(halves) => open.extend(halves),
            None => indices.push([a, b, c]),
        }
    }
    let vertices = welder.vertices;
    Triangles { vertices, indices }
}

impl Welder {
    fn weld(&mut self, vertex: Vec3, cell: f32) -> u32 {
        let key = [vertex.x, vertex.z].map(|at| (at / cell * PLACES as f32).round() as i32);
        let stack = self.stacks.entry(key).or_default();
        let is_same =
            |other: &&u32| (self.vertices[**other as usize].y - vertex.y).abs() <= self.tolerance;
        if let Some(known) = stack.iter().find(is_same) {
            return *known;
        }
        let index = self.vertices.len() as u32;
        stack.push(index);
        self.vertices.push(vertex);
        self.keys.push(key);
        for axis in (0..2).filter(|axis| key[*axis] % (TILE * PLACES) == 0) {
            self.seams.entry((axis, key[axis])).or_default().push(index);
        }
        index
    }

    /// Whether a triangle has no width seen from above. Cutting it would never end.
    fn is_flat(&self, corners: [u32; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.keys[corner as usize]);
        (0..2).any(|axis| a[axis] == b[axis] && b[axis] == c[axis])
    }

    /// A vertex of the same storey that lies between two on a seam.
    fn cut(&self, from: u32, to: u32) -> Option<u32> {
        let [a, b] = [from, to].map(|vertex| self.keys[vertex as usize]);
        let axis = (0..2).find(|axis| a[*axis] == b[*axis])?;
        let seam = self.seams.get(&(axis, a[axis]))?;
        let along = |vertex: u32| self.keys[vertex as usize][1 - axis];
        let height = |vertex: u32| self.vertices[vertex as usize].y;
        let (low, high) = (along(from).min(along(to)), along(from).max(along(to)));
        let first = seam.partition_point(|vertex| along(*vertex) <= low);
        let between = seam[first..].iter().copied();
        between.take_while(|it| along(*it) < high).find(|vertex| {
            let share = (along(*vertex) - along(from)) as f32 / (along(to) - along(from)) as f32;
            let on_edge = height(from) + (height(to) - height(from)) * share;
            (height(*vertex) - on_edge).abs() <= self.tolerance
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seam_that_two_tiles_cut_differently_has_no_open_edge_and_storeys_stay_apart() {
        let v = |x, y, z| Vec3::new(x, y, z);
        let left = vec![[v(0.0, 0.0, 1.0), v(-3.0, 0.0, 5.0), v(0.0, 0.0, 9.0)]];
        let right = vec![
            [v(0.0, 0.1, 1.0), v(0.0, 0.0, 4.0), v(3.0, 0.0, 5.0)],
            [v(0.0, 0.0, 4.0), v(0.0, 0.0, 9.0), v(3.0, 0.0, 5.0)],
            [v(0.0, 3.0, 2.0), v(0.0, 3.0, 6.0), v(3.0, 3.0, 5.0)],
        ];
        let mesh = join(&[left, right], 0.1, 0.9);
        assert_eq!((mesh.vertices.len(), mesh.indices.len()), (8, 5));
        let users = |a, b| {
            let triangles = mesh.indices.iter();
            triangles
                .filter(|it| it.contains(&a) && it.contains(&b))
                .count()
        };
        assert_eq!([users(0, 3), users(3, 2), users(0, 2)], [2, 2, 0]);
    }
}
