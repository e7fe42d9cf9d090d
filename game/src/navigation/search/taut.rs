//! From a branch of a search to the shortest row of straight legs.

use super::{
    tree::{Entry, Tree},
    Request,
};
use crate::{
    geometry::Vec3,
    navigation::{Axes, NavigationMesh, Spot},
};

/// Metres by which a corner stays off its vertex, so that it is on one triangle and not on many.
const OFF_VERTEX: f32 = 0.01;

/// An end of a straight leg.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub spot: Spot,
    pub kind: CornerKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CornerKind {
    /// It cannot be left out.
    Fixed,
    /// It can.
    Loose,
    /// The way bends round this vertex.
    Bend(u32),
    /// The link of this index starts here, and ends at the next corner.
    Link(u32),
}

impl Corner {
    pub fn fixed(spot: Spot) -> Self {
        let kind = CornerKind::Fixed;
        Self { spot, kind }
    }
}

/// Its memory is reused from route to route.
#[derive(Debug, Default)]
pub struct Taut {
    /// The first is the start.
    pub corners: Vec<Corner>,
    /// The left and the right end of each gate since the last fixed corner.
    gates: Vec<[Corner; 2]>,
}

impl Taut {
    pub fn straight(&mut self, start: Spot, end: Spot) {
        self.corners.clear();
        self.corners.extend([start, end].map(Corner::fixed));
    }

    /// Follows the tree from `branch` to its goal, and goes straight on to `end`. Returns the steps of work.
    pub fn follow(
        &mut self,
        mesh: &NavigationMesh,
        request: &Request,
        tree: &Tree,
        mut branch: u32,
        [start, end]: [Spot; 2],
    ) -> usize {
        let axes = &request.axes;
        self.corners.clear();
        self.corners.push(Corner::fixed(start));
        let mut steps = 0;
        loop {
            let here = tree.branch(branch);
            let triangle = tree.branch(here.parent).triangle;
            match here.entry {
                Entry::Goal => break,
                // The search went the other way.
                Entry::Gate(_, gate) => {
                    let end = |vertex, other| {
                        let along = mesh.vertex(other) - mesh.vertex(vertex);
                        let point = mesh.vertex(vertex) + (along / 2.0).cap_magnitude(OFF_VERTEX);
                        Corner {
                            spot: Spot { point, triangle },
                            kind: CornerKind::Bend(vertex),
                        }
                    };
                    self.gates
                        .push([end(gate.right, gate.left), end(gate.left, gate.right)]);
                }
                Entry::Fold(_, point) => {
                    self.pull_to(Corner::fixed(Spot { point, triangle }), axes)
                }
                Entry::Link(index) => {
                    let (spot, kind) = (mesh.link(index).start, CornerKind::Link(index));
                    self.pull_to(Corner { spot, kind }, axes);
                    self.corners.push(Corner::fixed(mesh.link(index).end));
                }
            }
            branch = here.parent;
            steps += 1;
        }
        if tree.goal.triangle != end.triangle {
            // Another character's goal is only a stage on the way to this one's.
            let (spot, kind) = (tree.goal, CornerKind::Loose);
            self.pull_to(Corner { spot, kind }, axes);
        }
        self.pull_to(Corner::fixed(end), axes);
        steps + self.cut_corners(mesh, request)
    }

    /// Adds the corners of a string that is pulled tight through the gates to `end`.
    fn pull_to(&mut self, end: Corner, axes: &Axes) {
        let Some(mut apex) = self.corners.last().copied() else {
            return;
        };
        self.gates.push([end; 2]);
        // The left and the right edge of all that can be seen from the apex, each with its gate.
        let mut funnel = [(apex, 0); 2];
        let mut index = 0;
        while let Some(gate) = self.gates.get(index) {
            for (this, other, inwards) in [(0, 1, -1.0), (1, 0, 1.0)] {
                let (from, to) = (apex.spot.point, gate[this].spot.point);
                let is_inside = |edge: Corner| inwards * axes.side(from, edge.spot.point, to);
                if is_inside(funnel[this].0) < 0.0 {
                    continue;
                }
                if is_inside(funnel[other].0) <= 0.0 {
                    funnel[this] = (gate[this], index);
                } else {
                    (apex, index) = funnel[other];
                    funnel = [funnel[other]; 2];
                    self.corners.push(apex);
                    break;
                }
            }
            index += 1;
        }
        self.corners.push(end);
        self.gates.clear();
    }

    /// Leaves out the bends that only the search's choice of triangles called for. Returns the
    /// steps of work.
    fn cut_corners(&mut self, mesh: &NavigationMesh, request: &Request) -> usize {
        let mut steps = 0;
        let mut legs = self.corners.windows(2);
        let is_barred_anyway =
            legs.any(|leg| request.is_barred(leg[0].spot.point, leg[1].spot.point));
        let mut is_in_sight = |from: Spot, to: Vec3| {
            let trace = mesh.trace_through(from, to, &request.axes, |_| steps += 1);
            trace.share == 1.0
                && request.is_same_floor(trace.end.point, to)
                && (is_barred_anyway || !request.is_barred(from.point, to))
        };
        self.skip_bends_in_the_open(mesh, &mut is_in_sight);
        self.skip_needless_bends(&mut is_in_sight);
        steps
    }

    /// Most bends are at vertices in the open. Halving finds the furthest of them that is in sight.
    fn skip_bends_in_the_open(
        &mut self,
        mesh: &NavigationMesh,
        is_in_sight: &mut impl FnMut(Spot, Vec3) -> bool,
    ) {
        let (mut kept, mut from) = (1, 0);
        while from + 1 < self.corners.len() {
            let is_in_open = |corner: &&Corner| match corner.kind {
                CornerKind::Bend(vertex) => !mesh.is_on_border(vertex),
                kind => kind == CornerKind::Loose,
            };
            let mut seen = from + 1;
            let mut hidden = seen + self.corners[seen..].iter().take_while(is_in_open).count() + 1;
            let mut tried = hidden - 1;
            while tried > seen {
                match is_in_sight(self.corners[from].spot, self.corners[tried].spot.point) {
                    true => seen = tried,
                    false => hidden = tried,
                }
                tried = (seen + hidden) / 2;
            }
            self.corners[kept] = self.corners[seen];
            (kept, from) = (kept + 1, seen);
        }
        self.corners.truncate(kept);
    }

    fn skip_needless_bends(&mut self, is_in_sight: &mut impl FnMut(Spot, Vec3) -> bool) {
        let mut kept = 1;
        for index in 1..self.corners.len() {
            let corner = self.corners[index];
            while let [.., before, last] = self.corners[..kept] {
                let may_go = matches!(last.kind, CornerKind::Bend(_) | CornerKind::Loose);
                if !(may_go && is_in_sight(before.spot, corner.spot.point)) {
                    break;
                }
                kept -= 1;
            }
            self.corners[kept] = corner;
            kept += 1;
        }
        self.corners.truncate(kept);
    }
}
