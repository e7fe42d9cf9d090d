//! A short way across a mesh of triangles: A* through their edges, and then the funnel algorithm.
//!
//! The engine's own search gives up on a detour that is long beside the distance to its goal.

use crate::geometry::{direction, Piece, Vec3};
use std::{cmp::Reverse, collections::BinaryHeap};

/// A point on the mesh, and the index of its triangle.
pub type Spot = (Vec3, usize);

pub struct NavigationMesh<'a> {
    vertices: &'a [Vec3],
    triangles: Vec<[u32; 3]>,
    up: Vec3,
    /// For each vertex, the last corner at that vertex. A corner's number is 3 times its triangle's
    /// index, plus its index in the triangle.
    last_corner: Vec<Option<u32>>,
    /// For each corner, the previous corner at the same vertex.
    earlier_corner: Vec<Option<u32>>,
}

/// How the search came into a triangle.
#[derive(Clone, Copy)]
struct Entry {
    point: Vec3,
    length: f32,
    /// The triangle before, and the edge between the two.
    from: Option<(usize, [u32; 2])>,
}

impl<'a> NavigationMesh<'a> {
    /// Triangles are joined where they share two vertices.
    pub fn new(vertices: &'a [Vec3], triangles: Vec<[u32; 3]>, up: Vec3) -> Self {
        let mut last_corner = vec![None; vertices.len()];
        let corners = triangles.as_flattened().iter().zip(0..);
        let link = |(vertex, corner): (&u32, u32)| last_corner[*vertex as usize].replace(corner);
        Self {
            earlier_corner: corners.map(link).collect(),
            vertices,
            triangles,
            up,
            last_corner,
        }
    }

    /// The points to walk through, each `clearance` from the mesh's border where there is room.
    /// The last is `goal`, or if nothing leads there the nearest point that can be reached.
    pub fn path(&self, start: Spot, goal: Spot, clearance: f32) -> Vec<Vec3> {
        let (entries, (end, mut triangle)) = self.search(start, goal);
        let mut gates = vec![[end; 2]];
        while let Some((before, edge)) = entries[triangle].and_then(|entry| entry.from) {
            gates.push(self.gate(before, edge, clearance));
            triangle = before;
        }
        gates.reverse();
        self.pull_tight(start.0, &gates)
    }

    fn vertex(&self, index: u32) -> Vec3 {
        self.vertices[index as usize]
    }

    fn triangles_at(&self, vertex: u32) -> impl Iterator<Item = usize> + '_ {
        let earlier = |corner: &u32| self.earlier_corner[*corner as usize];
        std::iter::successors(self.last_corner[vertex as usize], earlier)
            .map(|corner| corner as usize / 3)
    }

    fn edges(&self, triangle: usize) -> [[u32; 2]; 3] {
        let [a, b, c] = self.triangles[triangle];
        [[a, b], [b, c], [c, a]]
    }

    fn across(&self, triangle: usize, [a, b]: [u32; 2]) -> Option<usize> {
        let mut others = self.triangles_at(a).filter(|other| *other != triangle);
        others.find(|other| self.triangles[*other].contains(&b))
    }

    fn is_on_border(&self, vertex: u32) -> bool {
        self.triangles_at(vertex).any(|triangle| {
            let mut edges = self.edges(triangle).into_iter();
            edges.any(|edge| edge.contains(&vertex) && self.across(triangle, edge).is_none())
        })
    }

    /// Positive if `point` is to the left of the line `from` one point `to` another.
    fn side(&self, from: Vec3, to: Vec3, point: Vec3) -> f32 {
        (to - from).cross(&(point - from)).dot(&self.up)
    }

    /// The entry into each triangle that was reached, and the reached point that is nearest to the
    /// goal.
    fn search(&self, start: Spot, goal: Spot) -> (Vec<Option<Entry>>, Spot) {
        let (start_point, start_triangle) = start;
        let (goal_point, goal_triangle) = goal;
        let mut entries = vec![None::<Entry>; self.triangles.len()];
        let mut is_done = vec![false; self.triangles.len()];
        entries[start_triangle] = Some(Entry {
            point: start_point,
            length: 0.0,
            from: None,
        });
        // The bits of a length sort as the length does.
        let mut open = BinaryHeap::from([Reverse((0, start_triangle))]);
        let mut nearest = start;
        while let Some(Reverse((_, triangle))) = open.pop() {
            if triangle == goal_triangle {
                return (entries, goal);
            }
            let was_done = std::mem::replace(&mut is_done[triangle], true);
            let Some(entry) = entries[triangle].filter(|_| !was_done) else {
                continue;
            };
            let piece = Piece::triangle(self.triangles[triangle].map(|index| self.vertex(index)));
            let point = piece.map_or(entry.point, |piece| piece.project(goal_point).point);
            if (point - goal_point).norm() < (nearest.0 - goal_point).norm() {
                nearest = (point, triangle);
            }
            for edge in self.edges(triangle) {
                let Some(next) = self.across(triangle, edge).filter(|next| !is_done[*next]) else {
                    continue;
                };
                let point = self.crossing(entry.point, goal_point, edge);
                let length = entry.length + (point - entry.point).norm();
                if entries[next].is_none_or(|known| length < known.length) {
                    entries[next] = Some(Entry {
                        point,
                        length,
                        from: Some((triangle, edge)),
                    });
                    open.push(Reverse((
                        (length + (goal_point - point).norm()).to_bits(),
                        next,
                    )));
                }
            }
        }
        (entries, nearest)
    }

    /// The point of `edge` through which the way `from` one point `to` another is shortest.
    fn crossing(&self, from: Vec3, to: Vec3, edge: [u32; 2]) -> Vec3 {
        let [a, b] = edge.map(|index| self.vertex(index));
        let along = direction(b - a).unwrap_or_default();
        let [(near, near_off), (far, far_off)] = [from, to].map(|point| {
            let distance = (point - a).dot(&along);
            (distance, (point - a - along * distance).norm())
        });
        let share = near_off / (near_off + far_off).max(f32::MIN_POSITIVE);
        a + along * (near + (far - near) * share).max(0.0).min((b - a).norm())
    }

    /// The left and the right end of the part of `edge` that is walked through, out of `triangle`.
    fn gate(&self, triangle: usize, edge: [u32; 2], clearance: f32) -> [Vec3; 2] {
        let [a, b] = edge.map(|index| self.vertex(index));
        let inset = (b - a).cap_magnitude(clearance.min((b - a).norm() / 2.0));
        let [at_a, at_b] = edge.map(|vertex| {
            if self.is_on_border(vertex) {
                inset
            } else {
                Vec3::zeros()
            }
        });
        let corners = self.triangles[triangle].map(|index| self.vertex(index));
        if self.side(corners.iter().sum::<Vec3>() / 3.0, b, a) > 0.0 {
            [a + at_a, b - at_b]
        } else {
            [b - at_b, a + at_a]
        }
    }

    /// The corners of a string that is pulled tight through the `gates`.
    fn pull_tight(&self, start: Vec3, gates: &[[Vec3; 2]]) -> Vec<Vec3> {
        let mut corners = Vec::new();
        let mut apex = start;
        // The left and the right edge of all that can be seen from the apex, each with its gate.
        let mut funnel = [(start, 0); 2];
        let mut index = 0;
        while let Some(gate) = gates.get(index) {
            for (this, other, inwards) in [(0, 1, -1.0), (1, 0, 1.0)] {
                if inwards * self.side(apex, funnel[this].0, gate[this]) < 0.0 {
                    continue;
                }
                if inwards * self.side(apex, funnel[other].0, gate[this]) <= 0.0 {
                    funnel[this] = (gate[this], index);
                } else {
                    (apex, index) = funnel[other];
                    funnel = [funnel[other]; 2];
                    corners.push(apex);
                    break;
                }
            }
            index += 1;
        }
        corners.extend(gates.last().map(|[end, _]| end));
        corners
    }
}
