//! Where on the mesh a route starts and ends.

use super::Request;
use crate::{
    geometry::{horizontal, Vec3},
    navigation::{mesh::Reach, NavigationMesh, Spot},
};

/// Radii off a mesh within which a point is walked to or from.
const MARGIN: f32 = 2.5;
/// The same for a nook that a bake has left out, such as a gutter, if
/// the body has room on the way.
const NOOK: f32 = 12.0;
/// Radii off a mesh within which no wall can be between a point and the mesh.
const ON_MESH: f32 = 0.25;
/// The share of a character's height that it steps up, about.
const STEP: f32 = 0.15;

/// What the mesh cannot tell of the level round it.
pub trait Level {
    /// Whether no wall stands between two points on a floor.
    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool;
    /// Whether there is a floor all the way between two points.
    fn has_floor(&mut self, from: Vec3, to: Vec3) -> bool;
    /// Whether the body, but for its legs, fits all the way between two points on a floor.
    fn has_room(&mut self, from: Vec3, to: Vec3) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub struct Ends {
    pub start: Spot,
    /// The goal's place, or if nothing leads there the nearest that can be reached.
    pub end: Spot,
    /// Whether the route gets to the goal's place.
    pub is_connected: bool,
    /// The goal, on its floor, if that is off the mesh and can be walked to from the `end`.
    pub beyond: Option<Vec3>,
    /// Whether the character is well off the mesh, and can walk to the `start`.
    pub starts_in_nook: bool,
    /// Whether the character is off the mesh, and the level seems to keep it from the `start`.
    pub is_cut_off: bool,
}

impl Ends {
    /// `None` for an empty mesh.
    pub fn find(
        mesh: &NavigationMesh,
        request: &Request,
        reach: &mut Reach,
        level: &mut dyn Level,
    ) -> Option<Self> {
        let axes = &request.axes;
        let mut start = request.place_on(mesh, request.feet, level)?;
        let goal = request.place_on(mesh, request.goal, level)?;
        let goal_island = mesh.island_of(goal.triangle);
        let mut leads_to_goal = |from: Spot| {
            reach.flood(
                mesh,
                mesh.island_of(from.triangle),
                goal_island,
                &request.abilities,
            )
        };
        // A bake leaves scraps of mesh in nooks, a step away from the rest.
        let is_baked = mesh.inset() > 0.0;
        let margin = MARGIN * request.radius;
        let mut can_walk = |from, to| is_baked && request.can_walk(from, to, level);

        let mut is_connected = leads_to_goal(start);
        if !is_connected && is_baked {
            let is_other = |island| island != mesh.island_of(start.triangle);
            let mut accepts = |place| can_walk(request.feet, place);
            if let Some(other) =
                mesh.locate_among(request.feet, axes, margin, &is_other, &mut accepts)
            {
                is_connected = leads_to_goal(other);
                if is_connected {
                    start = other;
                } else {
                    leads_to_goal(start);
                }
            }
        }
        let end = match is_connected {
            true => goal,
            false => {
                let is_reached = |island| reach.includes(island);
                mesh.locate_among(request.goal, axes, f32::MAX, &is_reached, &mut |_| true)?
            }
        };
        let on_floor = goal.point + horizontal(request.goal - goal.point, axes.up);
        let is_off = axes.flat(on_floor - end.point).norm() > ON_MESH * request.radius;
        let beyond = (is_off && can_walk(end.point, on_floor)).then_some(on_floor);
        let is_far_off = axes.flat(start.point - request.feet).norm() > margin;
        let starts_in_nook = is_far_off && can_walk(start.point, request.feet);
        Some(Self {
            starts_in_nook,
            is_cut_off: !starts_in_nook && request.is_cut_off_from(start.point, level),
            start,
            end,
            is_connected: is_connected || beyond.is_some(),
            beyond,
        })
    }
}

impl Request<'_> {
    /// Whether the character can go straight from one point to another, off the mesh.
    fn can_walk(&self, from: Vec3, to: Vec3, level: &mut dyn Level) -> bool {
        let radii = self.axes.flat(to - from).norm() / self.radius;
        radii <= NOOK
            && self.is_same_floor(from, to)
            && level.is_clear(from, to)
            && level.has_floor(from, to)
            && (radii <= MARGIN || level.has_room(from, to))
    }

    /// Whether the character's `place` on the mesh is up a bank from it, or behind a wall or a floor.
    fn is_cut_off_from(&self, place: Vec3, level: &mut dyn Level) -> bool {
        let way = place - self.feet;
        let is_beside = self.axes.flat(way).norm() > self.radius;
        if is_beside && self.axes.height(way) > STEP * self.height {
            return true;
        }
        let is_off = is_beside || !self.is_same_floor(self.feet, place);
        is_off && !level.is_clear(self.feet, place)
    }

    /// The place for a point, on the point's own side of any thin wall, or at the mouth of its nook.
    fn place_on(&self, mesh: &NavigationMesh, point: Vec3, level: &mut dyn Level) -> Option<Spot> {
        let nearest = mesh.locate(point, &self.axes)?;
        let margin = MARGIN * self.radius;
        let aside = self.axes.flat(nearest.point - point).norm();
        let is_elsewhere = aside > margin
            || aside > ON_MESH * self.radius && !self.is_same_floor(point, nearest.point);
        if is_elsewhere && mesh.inset() > 0.0 {
            let mut leads_there = |place| self.can_walk(place, point, level);
            let mouth = mesh.locate_among(
                point,
                &self.axes,
                NOOK * self.radius,
                &|_| true,
                &mut leads_there,
            );
            if mouth.is_some() {
                return mouth;
            }
        }
        let mut is_clear =
            |place: Vec3| level.is_clear(place, place + horizontal(point - place, self.axes.up));
        if !(ON_MESH * self.radius..=margin).contains(&aside) || is_clear(nearest.point) {
            return Some(nearest);
        }
        let on_floor = nearest.point + horizontal(point - nearest.point, self.axes.up);
        let seen = mesh.locate_among(on_floor, &self.axes, 2.0 * margin, &|_| true, &mut is_clear);
        Some(seen.unwrap_or(nearest))
    }
}
