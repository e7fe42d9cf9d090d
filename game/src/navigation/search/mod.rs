//! Finding routes for all the characters of a scene, within a budget of work for each tick.
//!
//! Characters that are bound for about the same place share one search. A search is kept past the
//! end of a tick only while some character waits for a route. So unless that is so, a route does
//! not depend on anything that a saved game lacks.

mod clearance;
mod ends;
mod funnel;
mod taut;
#[cfg(test)]
mod tests;
mod tree;

pub use ends::Level;

use super::{mesh::Reach, Abilities, Axes, Link, NavigationMesh, Spot};
use crate::geometry::Vec3;
use clearance::BorderClearance;
use ends::Ends;
use fyrox::{core::visitor::prelude::*, fxhash::FxHasher64};
use std::hash::Hasher;
use taut::Taut;
use tree::{Growth, Tree};

/// The steps of work in a tick, for characters that have a route to go on with. A step is about
/// one triangle of a search.
const BUDGET: isize = 1_200;
/// The further steps for characters that stand for lack of a route.
const URGENT_BUDGET: isize = 10_000;
/// This many of those are only for finishing a long search, and not for starting more.
const LONG_SEARCH: isize = 7_000;
/// The steps that finding a route's ends counts for.
const ENDS_STEPS: isize = 20;
/// This many triangles that a line is traced through count as one step.
const TRACED_PER_STEP: isize = 5;
/// How many searches can be under way at once.
const SEARCHES: usize = 8;
/// A search serves goals within this many metres of its own,
const NEAR_GOAL: f32 = 1.0;
/// or within this share of the distance to go.
const NEAR_GOAL_SHARE: f32 = 0.08;
/// Radii that a route keeps from walls,
const WALL_CLEARANCE: f32 = 1.05;
/// and at least from the border, which may be nearer to a drop than to a wall.
const BORDER_CLEARANCE: f32 = 0.6;
/// The share of a character's height by which two points on one floor may differ.
const SAME_FLOOR: f32 = 0.25;

/// What a character asks a route for.
pub struct Request<'a> {
    pub feet: Vec3,
    pub goal: Vec3,
    pub axes: Axes,
    pub radius: f32,
    pub height: f32,
    pub abilities: Abilities,
    /// Links, and lines on the floor, that are crossed only if there is no other way.
    pub failed_links: &'a [Link],
    pub barriers: &'a [[Vec3; 2]],
    /// Whether the character stands until it has the route.
    pub is_urgent: bool,
    /// How many ticks in a row it has asked in vain.
    pub waited: u32,
}

impl Request<'_> {
    fn clearance(&self, mesh: &NavigationMesh) -> f32 {
        (WALL_CLEARANCE * self.radius - mesh.inset()).max(BORDER_CLEARANCE * self.radius)
    }

    fn is_same_floor(&self, a: Vec3, b: Vec3) -> bool {
        self.axes.height(a - b).abs() <= SAME_FLOOR * self.height
    }

    #[inline]
    fn is_barred(&self, from: Vec3, to: Vec3) -> bool {
        let mut barriers = self.barriers.iter();
        barriers.any(|barrier| self.axes.cross([from, to], *barrier, self.height))
    }

    fn avoids(&self, link: &Link) -> bool {
        self.failed_links.iter().any(|failed| {
            let apart = (failed.start - link.start).norm() + (failed.end - link.end).norm();
            failed.kind == link.kind && apart < self.radius
        })
    }

    /// Equal for requests that avoid the same things.
    fn avoidance_hash(&self) -> u64 {
        let mut hasher = FxHasher64::default();
        let links = self
            .failed_links
            .iter()
            .flat_map(|link| [&link.start, &link.end]);
        for number in links.chain(self.barriers.as_flattened()).flatten() {
            hasher.write_u32(number.to_bits());
        }
        hasher.finish()
    }
}

/// A link of a route.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct RouteLink {
    pub link: Link,
    /// The index of the corner at which it starts. It ends at the next.
    pub corner: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The points to walk through. The last is the goal, or the nearest that can be reached.
    pub corners: Vec<Vec3>,
    pub links: Vec<RouteLink>,
    /// The character's place on the mesh.
    pub start: Spot,
    /// Whether it leads to the goal's place on the mesh.
    pub is_connected: bool,
    /// Whether its last leg leaves the mesh.
    pub ends_off_mesh: bool,
    /// Whether the character is well off the mesh, but has a way to the start.
    pub starts_in_nook: bool,
    /// Whether the character is off the mesh, and the level seems to keep it from the start.
    pub is_cut_off: bool,
}

impl Route {
    fn add_link(&mut self, link: Link, corner: usize) {
        let corner = corner as u32;
        self.links.push(RouteLink { link, corner });
    }
}

/// What the requests that share a search have in common, besides their goal.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Terms {
    mesh: u64,
    abilities: Abilities,
    avoidance: u64,
    up: Vec3,
}

#[derive(Debug, Default)]
struct Search {
    /// `None` while it is not in use.
    terms: Option<Terms>,
    tree: Tree,
    /// The ticks in which it was last used, and last left unfinished.
    used_in: u64,
    paused_in: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Planner {
    searches: [Search; SEARCHES],
    tick: u64,
    /// The steps of work that have been done in this tick.
    spent: isize,
    /// The most ticks that a character without an answer has waited, in this tick and in the last.
    longest_wait: Option<u32>,
    last_longest_wait: Option<u32>,
    reach: Reach,
    taut: Taut,
    clearance: BorderClearance,
    route: Route,
}

impl Planner {
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.spent = 0;
        self.last_longest_wait = self.longest_wait.take();
        if self.last_longest_wait.is_none() {
            self.searches
                .iter_mut()
                .for_each(|search| search.terms = None);
        }
    }

    /// Whether a request would be worked on now. If not, the character counts as waiting. Those
    /// that have waited longest go first, wherever they come in the tick.
    pub fn admits(&mut self, is_urgent: bool, waited: u32) -> bool {
        let is_due = is_urgent || 2 * waited >= self.last_longest_wait.unwrap_or(0);
        let kept_back = if is_urgent { LONG_SEARCH } else { 0 };
        let is_admitted = is_due && self.steps_left(is_urgent) > kept_back;
        if !is_admitted {
            self.note_wait(waited);
        }
        is_admitted
    }

    fn steps_left(&self, is_urgent: bool) -> isize {
        match is_urgent {
            true => BUDGET + URGENT_BUDGET - self.spent,
            false => BUDGET - self.spent,
        }
    }

    fn note_wait(&mut self, waited: u32) {
        self.longest_wait = self.longest_wait.max(Some(waited));
    }

    /// `None` if the character is to ask again in the next tick. `mesh_id` tells meshes apart.
    pub fn plan(
        &mut self,
        mesh: &NavigationMesh,
        mesh_id: u64,
        request: &Request,
        level: &mut dyn Level,
    ) -> Option<&Route> {
        let Some(ends) = Ends::find(mesh, request, &mut self.reach, level) else {
            self.route = Route::default();
            return Some(&self.route);
        };
        let Ends { start, end, .. } = ends;
        self.spent += ENDS_STEPS + self.reach.count() as isize / TRACED_PER_STEP;

        let mut traced = 0;
        let trace = mesh.trace_through(start, end.point, &request.axes, |_| traced += 1);
        let is_in_sight = trace.share == 1.0
            && request.is_same_floor(trace.end.point, end.point)
            && !request.is_barred(start.point, end.point);
        let mut is_connected = ends.is_connected;
        if is_in_sight {
            self.taut.straight(start, end);
        } else {
            match self.search(mesh, mesh_id, request, start, end) {
                Some((index, Growth::Reached(branch))) => {
                    let tree = &self.searches[index].tree;
                    traced += self.taut.follow(mesh, request, tree, branch, [start, end]);
                }
                Some((_, Growth::NoWay)) => {
                    self.taut.straight(start, start);
                    is_connected = false;
                }
                None | Some((_, Growth::Paused)) => {
                    self.note_wait(request.waited);
                    return None;
                }
            }
        }
        let route = &mut self.route;
        traced += self
            .clearance
            .write(mesh, request, &self.taut.corners, route);
        self.spent += traced as isize / TRACED_PER_STEP;
        let beyond = ends.beyond.filter(|_| is_connected);
        route.corners.extend(beyond);
        route.ends_off_mesh = beyond.is_some();
        route.starts_in_nook = ends.starts_in_nook;
        route.is_cut_off = ends.is_cut_off;
        if request.axes.flat(start.point - request.feet).norm() > request.radius / 2.0 {
            route.corners.insert(0, start.point);
            route.links.iter_mut().for_each(|link| link.corner += 1);
        }
        route.start = start;
        route.is_connected = is_connected;
        Some(route)
    }

    /// Grows the search that serves this request, and returns its index. `None` if all are taken.
    fn search(
        &mut self,
        mesh: &NavigationMesh,
        mesh_id: u64,
        request: &Request,
        start: Spot,
        end: Spot,
    ) -> Option<(usize, Growth)> {
        let terms = Some(Terms {
            mesh: mesh_id,
            abilities: request.abilities,
            avoidance: request.avoidance_hash(),
            up: request.axes.up,
        });
        let near = NEAR_GOAL.max(NEAR_GOAL_SHARE * (end.point - start.point).norm());
        let serves = |search: &Search| {
            let goal = search.tree.goal;
            search.terms == terms
                && (goal.point - end.point).norm() <= near
                && mesh.is_in_sight(goal, end.point, &request.axes, SAME_FLOOR * request.height)
                && !request.is_barred(goal.point, end.point)
        };
        let index = match self.searches.iter().position(serves) {
            Some(index) => index,
            None => {
                let index = self.free_search()?;
                let search = &mut self.searches[index];
                search.terms = terms;
                search.paused_in = None;
                search.tree.restart(mesh, request, end, start);
                index
            }
        };
        let allowed = self.steps_left(request.is_urgent).max(ENDS_STEPS);
        let mut left = allowed;
        let search = &mut self.searches[index];
        let growth = search.tree.grow(mesh, request, start, &mut left);
        self.spent += allowed - left;
        search.used_in = self.tick;
        if matches!(growth, Growth::Paused) {
            search.paused_in = Some(self.tick);
        }
        Some((index, growth))
    }

    /// The first search that is not in use, or else the one that has been idle for longest.
    fn free_search(&self) -> Option<usize> {
        // Its owner may have to wait for its turn as long as any other character.
        let patience = u64::from(self.last_longest_wait.unwrap_or(0)) + 1;
        let is_awaited = |search: &Search| {
            search.terms.is_some()
                && search
                    .paused_in
                    .is_some_and(|tick| tick + patience >= self.tick)
        };
        let free = self
            .searches
            .iter()
            .enumerate()
            .filter(|(_, search)| !is_awaited(search));
        let oldest = free.min_by_key(|(_, search)| search.terms.map(|_| search.used_in));
        oldest.map(|(index, _)| index)
    }
}
