//! A* through the edges and links of a mesh, backwards from a goal.
//!
//! The tree that it grows leads every triangle in it to the goal. So it can be paused, and then
//! grown on towards another character that is bound for the same place.
//!
//! A branch is rated by the string that is pulled tight through its edges. The middles of edges
//! would mislead on a mesh with large and thin triangles.
//!
//! The engine's own search gives up on a detour that is long beside the distance to its goal.

use super::{funnel::Funnel, Request};
use crate::{
    geometry::Vec3,
    navigation::{
        mesh::{Gate, Side},
        NavigationMesh, Spot,
    },
};
use fyrox::fxhash::FxHashMap;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The way still to go counts this much more. Of branches that are about as good, the search then
/// follows one to its end.
const HASTE: f32 = 1.02;
/// Metres that a link must save to be taken in place of a walk.
const LINK_TOLL: f32 = 0.5;
/// The longest detour that is made round what a character avoids, in metres.
const AVOIDING_TOLL: f32 = 200.0;
/// Metres that the search's aim may be from the character that it is grown for.
const AIM_SLACK: f32 = 1.0;

/// How the search came into a triangle.
#[derive(Clone, Copy, Debug)]
pub enum Entry {
    /// The goal is on it.
    Goal,
    Gate(Side, Gate),
    /// By turning back at this point of an edge.
    Fold(Side, Vec3),
    /// The link of this index starts on it.
    Link(u32),
}

impl Entry {
    fn key(&self) -> u32 {
        match *self {
            Self::Goal => u32::MAX,
            Self::Gate(side, _) | Self::Fold(side, _) => side,
            Self::Link(index) => u32::MAX - 1 - index,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub entry: Entry,
    pub triangle: u32,
    /// The index of the branch that is next on the way to the goal.
    pub parent: u32,
    funnel: Funnel,
    /// Where the way to the aim comes into the triangle.
    point: Vec3,
    /// Metres from the goal to the aim by this branch, at the least.
    estimate: f32,
    is_grown: bool,
}

/// Its memory is reused from search to search.
#[derive(Debug, Default)]
pub struct Tree {
    pub goal: Spot,
    aim: Spot,
    branches: Vec<Branch>,
    /// The index of each branch, by the key of its entry.
    by_entry: FxHashMap<u32, u32>,
    /// The same for the first branch to be grown in a triangle other than through a side, by that triangle.
    by_triangle: FxHashMap<u32, u32>,
    /// The bits of an estimate, which sort as the estimate does, and its branch.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

pub enum Growth {
    /// The branch from which the way leads to the goal.
    Reached(u32),
    Paused,
    NoWay,
}

impl Tree {
    pub fn restart(&mut self, mesh: &NavigationMesh, request: &Request, goal: Spot, aim: Spot) {
        self.branches.clear();
        self.by_entry.clear();
        self.by_triangle.clear();
        self.open.clear();
        (self.goal, self.aim) = (goal, aim);
        self.offer(
            mesh,
            request,
            Entry::Goal,
            goal.triangle,
            0,
            Funnel::at(goal.point, 0.0),
        );
    }

    pub fn branch(&self, index: u32) -> &Branch {
        &self.branches[index as usize]
    }

    /// Grows until it gets to `start`, or has used up its `steps`.
    pub fn grow(
        &mut self,
        mesh: &NavigationMesh,
        request: &Request,
        start: Spot,
        steps: &mut isize,
    ) -> Growth {
        if let Some(best) = self.best_in(start, request) {
            return Growth::Reached(best);
        }
        // A search that is shared gets on a little, even if turning it takes all the steps.
        let mut allowed = *steps;
        if (start.point - self.aim.point).norm() > AIM_SLACK {
            *steps -= self.open.len() as isize / 2;
            self.aim_at(mesh, request, start);
        }
        while allowed > 0 {
            let Some(Reverse((bits, index))) = self.open.pop() else {
                return Growth::NoWay;
            };
            let branch = &mut self.branches[index as usize];
            if branch.is_grown || branch.estimate.to_bits() != bits {
                continue;
            }
            branch.is_grown = true;
            let triangle = branch.triangle;
            self.grow_branch(mesh, request, index);
            allowed -= 1;
            *steps -= 1;
            if triangle == start.triangle {
                return Growth::Reached(index);
            }
        }
        Growth::Paused
    }

    /// The best branch for a character at `start`, if the tree has grown that far.
    fn best_in(&self, start: Spot, request: &Request) -> Option<u32> {
        let sides = 3 * start.triangle..3 * start.triangle + 3;
        let found = sides.filter_map(|side| self.by_entry.get(&side));
        let found = found.chain(self.by_triangle.get(&start.triangle)).copied();
        let length = |index: &u32| {
            let branch = self.branch(*index);
            branch.funnel.length_to(start.point, &request.axes)
                + toll(request, branch.point, start.point)
        };
        let is_reached = found.clone().any(|index| self.branch(index).is_grown);
        found
            .filter(|_| is_reached)
            .min_by(|a, b| length(a).total_cmp(&length(b)))
    }

    fn aim_at(&mut self, mesh: &NavigationMesh, request: &Request, aim: Spot) {
        self.aim = aim;
        let mut open = std::mem::take(&mut self.open).into_vec();
        open.retain(|Reverse((bits, index))| {
            let branch = self.branch(*index);
            !branch.is_grown && branch.estimate.to_bits() == *bits
        });
        for Reverse((bits, index)) in &mut open {
            let Branch { entry, funnel, .. } = *self.branch(*index);
            let (point, length) = self.way_in(mesh, request, entry, &funnel);
            let branch = &mut self.branches[*index as usize];
            branch.estimate = length + HASTE * (aim.point - point).norm();
            *bits = branch.estimate.to_bits();
        }
        self.open = open.into();
    }

    fn grow_branch(&mut self, mesh: &NavigationMesh, request: &Request, index: u32) {
        let Branch {
            entry,
            triangle,
            funnel,
            ..
        } = *self.branch(index);
        let axes = &request.axes;
        if !matches!(entry, Entry::Gate(..) | Entry::Fold(..)) {
            self.by_triangle.entry(triangle).or_insert(index);
        }
        for side in 3 * triangle..3 * triangle + 3 {
            let [a, b] = mesh.ends(side);
            let is_a_left = match entry {
                // The other branches of a fork were offered together with this one.
                Entry::Gate(entered, _) | Entry::Fold(entered, _) if entered == side => continue,
                Entry::Gate(_, gate) => a == gate.left || b == gate.right,
                _ => {
                    axes.side(
                        mesh.vertex(mesh.opposite(side)),
                        mesh.vertex(b),
                        mesh.vertex(a),
                    ) > 0.0
                }
            };
            // The search has come into this triangle from there.
            let is_way_back = |index: &u32| self.branch(*index).is_grown;
            if request.barriers.is_empty() && self.by_entry.get(&side).is_some_and(is_way_back) {
                continue;
            }
            let (left, right) = if is_a_left { (a, b) } else { (b, a) };
            let gate = Gate { left, right };
            let (left, right) = (mesh.vertex(left), mesh.vertex(right));
            for next in mesh.across(side) {
                let (entry, funnel) = if mesh.folds_back(next, gate, axes) {
                    let middle = (left + right) / 2.0;
                    let length = funnel.length_to(middle, axes);
                    (Entry::Fold(next, middle), Funnel::at(middle, length))
                } else {
                    (Entry::Gate(next, gate), funnel.through(left, right, axes))
                };
                self.offer(mesh, request, entry, next / 3, index, funnel);
            }
        }
        for link in mesh.links_to(triangle) {
            let placed = mesh.link(link);
            if !request.abilities.allow(&placed.link) {
                continue;
            }
            let (start, end) = (placed.start.point, placed.end.point);
            let mut length = funnel.length_to(end, axes) + placed.link.cost.max(0.0) + LINK_TOLL;
            length += toll(request, self.branch(index).point, end);
            if request.avoids(&placed.link) {
                length += AVOIDING_TOLL;
            }
            let funnel = Funnel::at(start, length);
            self.offer(
                mesh,
                request,
                Entry::Link(link),
                placed.start.triangle,
                index,
                funnel,
            );
        }
    }

    /// Where the way to the aim passes an entry, and the metres from the goal to there.
    #[inline]
    fn way_in(
        &self,
        mesh: &NavigationMesh,
        request: &Request,
        entry: Entry,
        funnel: &Funnel,
    ) -> (Vec3, f32) {
        let point = match entry {
            Entry::Gate(_, gate) => {
                let gate = [mesh.vertex(gate.left), mesh.vertex(gate.right)];
                return funnel.crossing(gate, self.aim.point, &request.axes);
            }
            Entry::Goal => self.goal.point,
            Entry::Fold(_, point) => point,
            Entry::Link(link) => mesh.link(link).start.point,
        };
        (point, funnel.length_to(point, &request.axes))
    }

    /// Adds a branch, unless the tree has a better one with that entry.
    fn offer(
        &mut self,
        mesh: &NavigationMesh,
        request: &Request,
        entry: Entry,
        triangle: u32,
        parent: u32,
        mut funnel: Funnel,
    ) {
        let new = self.branches.len() as u32;
        let index = *self.by_entry.entry(entry.key()).or_insert(new);
        let known = self.branches.get(index as usize);
        if known.is_some_and(|known| known.is_grown) {
            return;
        }
        let (point, length) = self.way_in(mesh, request, entry, &funnel);
        let mut estimate = length + HASTE * (self.aim.point - point).norm();
        if matches!(entry, Entry::Gate(..) | Entry::Fold(..)) {
            let toll = toll(request, self.branch(parent).point, point);
            funnel.lengthen(toll);
            estimate += toll;
        }
        if triangle == self.aim.triangle {
            estimate += toll(request, point, self.aim.point);
        }
        if known.is_some_and(|known| known.estimate <= estimate) {
            return;
        }
        let branch = Branch {
            entry,
            triangle,
            parent,
            funnel,
            point,
            estimate,
            is_grown: false,
        };
        match self.branches.get_mut(index as usize) {
            Some(known) => *known = branch,
            None => self.branches.push(branch),
        }
        self.open.push(Reverse((estimate.to_bits(), index)));
    }
}

/// The metres that are added to a straight walk for what the character avoids.
#[inline]
fn toll(request: &Request, from: Vec3, to: Vec3) -> f32 {
    match request.is_barred(from, to) {
        true => AVOIDING_TOLL,
        false => 0.0,
    }
}
