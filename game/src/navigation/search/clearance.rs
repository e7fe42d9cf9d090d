//! Moves the shortest way off the mesh's border, where there is room.
//!
//! ```text
//!   #####|                 #####|  |
//!   #####|                 #####|  |      Each vertex that is too near to the way
//!   -----+    becomes      #####   /      becomes a peg beside that vertex.
//!                          -------'
//! ```

use super::{
    taut::{Corner, CornerKind},
    Request, Route,
};
use crate::{
    geometry::{direction, horizontal, Vec3},
    navigation::{Axes, NavigationMesh, Spot},
};

/// The cosine of 60°. A sharper bend gets two pegs.
const SHARP: f32 = 0.5;
/// Near an end of the way, how far to the side it may go for each metre ahead.
const MERGE: f32 = 0.5;
/// The share of the clearance off a straight line within which a peg is left out.
const STRAIGHT: f32 = 0.08;

#[derive(Clone, Copy, Debug)]
struct Peg {
    spot: Spot,
    /// The point of the shortest way that it has been moved from.
    base: Spot,
    /// The link of this index starts here.
    link: Option<u32>,
    /// 1 if the border is on the left, -1 if on the right, and 0 for a point that must be kept.
    hand: f32,
}

/// Its memory is reused from route to route.
#[derive(Debug, Default)]
pub struct BorderClearance {
    pegs: Vec<Peg>,
    /// The border's vertices beside one leg, each with the metres along that leg.
    beside: Vec<(f32, Vec3)>,
}

struct Way<'a> {
    mesh: &'a NavigationMesh,
    axes: &'a Axes,
    /// Metres to keep from the border.
    clearance: f32,
}

impl Way<'_> {
    /// Beside `base`, with the border on one `hand`.
    fn peg(&self, base: Spot, offset: Vec3, hand: f32) -> Peg {
        let spot = self.mesh.trace(base, base.point + offset, self.axes).end;
        Peg {
            spot,
            base,
            link: None,
            hand,
        }
    }

    /// The share of an `offset` from a spot that is on the mesh.
    fn room(&self, from: Spot, offset: Vec3) -> f32 {
        self.mesh.trace(from, from.point + offset, self.axes).share
    }

    fn is_in_sight(&self, from: Peg, to: Peg, steps: &mut usize) -> bool {
        self.mesh
            .trace_through(from.spot, to.spot.point, self.axes, |_| *steps += 1)
            .share
            == 1.0
    }

    fn heading(&self, from: Corner, to: Corner) -> Option<Vec3> {
        direction(horizontal(to.spot.point - from.spot.point, self.axes.up))
    }
}

impl BorderClearance {
    /// Writes the way through the `corners` into `route`, without its start. Returns the steps of work.
    pub fn write(
        &mut self,
        mesh: &NavigationMesh,
        request: &Request,
        corners: &[Corner],
        route: &mut Route,
    ) -> usize {
        let way = Way {
            mesh,
            axes: &request.axes,
            clearance: request.clearance(mesh),
        };
        let mut steps = 0;
        self.pegs.clear();
        route.links.clear();
        for (index, corner) in corners.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| corners[index]);
            if let Some(before) = before.filter(|it| !matches!(it.kind, CornerKind::Link(_))) {
                steps += self.add_leg(&way, before, *corner);
            }
            let is_rounded = before
                .zip(corners.get(index + 1))
                .is_some_and(|(before, after)| self.add_bend(&way, [before, *corner, *after]));
            if !is_rounded {
                let link = match corner.kind {
                    CornerKind::Link(link) => Some(link),
                    _ => None,
                };
                let (spot, base) = (corner.spot, corner.spot);
                self.pegs.push(Peg {
                    spot,
                    base,
                    link,
                    hand: 0.0,
                });
            }
        }
        steps += self.keep_on_mesh(&way) + self.pull_tight(&way);
        route.corners.clear();
        for peg in self.pegs.iter().skip(1) {
            if let Some(link) = peg.link {
                route.add_link(mesh.link(link).link, route.corners.len());
            }
            route.corners.push(peg.spot.point);
        }
        steps
    }

    /// Draws the pegs of each leg that leaves the mesh back towards the shortest way. Returns the
    /// steps of work.
    fn keep_on_mesh(&mut self, way: &Way) -> usize {
        let (mut steps, mut index) = (0, 0);
        while let [from, to, ..] = &mut self.pegs[index..] {
            let is_moved = from.spot != from.base || to.spot != to.base;
            if from.link.is_some() || !is_moved || way.is_in_sight(*from, *to, &mut steps) {
                index += 1;
                continue;
            }
            for peg in [from, to] {
                let offset = (peg.spot.point - peg.base.point) / 2.0;
                peg.spot = match offset.norm() > STRAIGHT * way.clearance {
                    true => way.peg(peg.base, offset, peg.hand).spot,
                    false => peg.base,
                };
            }
            index = index.saturating_sub(1);
        }
        steps
    }

    /// Takes out the pegs that do not bend the way round their border. Returns the steps of work.
    fn pull_tight(&mut self, way: &Way) -> usize {
        let (mut steps, mut kept) = (0, 0);
        for index in 0..self.pegs.len() {
            let peg = self.pegs[index];
            while let [.., before, last] = self.pegs[..kept] {
                let (from, to) = (before.spot.point, peg.spot.point);
                let bulge = -last.hand * way.axes.side(from, to, last.spot.point);
                let slack = STRAIGHT * way.clearance * (to - from).norm();
                // Along a straight wall, each vertex gives a peg on one line.
                let is_in_line = bulge.abs() <= slack / 10.0
                    && (last.spot.point - last.base.point).norm() > STRAIGHT * way.clearance;
                if last.hand == 0.0
                    || bulge > slack
                    || !(is_in_line || way.is_in_sight(before, peg, &mut steps))
                {
                    break;
                }
                kept -= 1;
            }
            self.pegs[kept] = peg;
            kept += 1;
        }
        self.pegs.truncate(kept);
        steps
    }

    /// Adds the pegs round the middle corner. False if it is no bend round the border.
    fn add_bend(&mut self, way: &Way, [before, corner, after]: [Corner; 3]) -> bool {
        let CornerKind::Bend(vertex) = corner.kind else {
            return false;
        };
        if !way.mesh.is_on_border(vertex) {
            return false;
        }
        let Some((coming, going)) = way.heading(before, corner).zip(way.heading(corner, after))
        else {
            return false;
        };
        let up = way.axes.up;
        let hand = coming.cross(&going).dot(&up).signum();
        let outwards = |heading: Vec3| heading.cross(&up) * hand;
        let turn = coming.dot(&going).clamp(-1.0, 1.0);
        let mut add = |offset: Vec3| {
            // At the most, to the middle between this border and the other.
            let offset = offset * way.clearance;
            let offset = offset * way.room(corner.spot, 2.0 * offset);
            self.pegs.push(way.peg(corner.spot, offset, hand));
        };
        if turn > SHARP {
            add((outwards(coming) + outwards(going)) / (1.0 + turn));
        } else {
            let lead = (turn.acos() / 4.0).tan();
            add(outwards(coming) + coming * lead);
            add(outwards(going) - going * lead);
        }
        true
    }

    /// Adds a peg for each vertex of the border that a leg passes too near. Returns the steps of work.
    fn add_leg(&mut self, way: &Way, from: Corner, to: Corner) -> usize {
        let Some(heading) = way.heading(from, to) else {
            return 0;
        };
        let (start, left) = (from.spot.point, way.axes.up.cross(&heading));
        let length = (to.spot.point - start).dot(&heading);
        let mut beside = std::mem::take(&mut self.beside);
        let mut steps = 0;
        way.mesh
            .trace_through(from.spot, to.spot.point, way.axes, |gate| {
                steps += 1;
                for vertex in [gate.left, gate.right] {
                    let is_bend = [from.kind, to.kind].contains(&CornerKind::Bend(vertex));
                    if way.mesh.is_on_border(vertex) && !is_bend {
                        let offset = way.mesh.vertex(vertex) - start;
                        let along = offset.dot(&heading);
                        if offset.dot(&left).abs() < way.clearance && (0.0..length).contains(&along)
                        {
                            beside.push((along, offset));
                        }
                    }
                }
            });
        beside.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        beside.dedup();

        let mut spot = from.spot;
        for (along, offset) in beside.drain(..) {
            spot = way.mesh.trace(spot, start + heading * along, way.axes).end;
            let (gap, hand) = (offset.dot(&left).abs(), offset.dot(&left).signum());
            let mut wanted = way.clearance - gap;
            for (end, distance) in [(from, along), (to, length - along)] {
                if !matches!(end.kind, CornerKind::Bend(_)) {
                    wanted = wanted.min(MERGE * distance);
                }
            }
            // At the most, to the middle between this vertex and the other border.
            let (away, probe) = (-left * hand, 2.0 * wanted + gap);
            let room = way.room(spot, away * probe) * probe;
            let shift = ((room - gap) / 2.0).max(0.0);
            self.pegs.push(way.peg(spot, away * shift, hand));
        }
        self.beside = beside;
        steps
    }
}
