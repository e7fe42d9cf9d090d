//! What is left of a route, and how fast its corners can be taken.

use super::Agent;
use crate::{
    geometry::{direction, horizontal, Vec3},
    navigation::{search::RouteLink, Link, Route},
};
use fyrox::core::visitor::prelude::*;

/// The radii by which a character may swing wide of a corner.
const SWING: f32 = 1.0;
/// The share of the character's braking with which it slows down for a corner.
const FIRMLY: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Path {
    corners: Vec<Vec3>,
    links: Vec<RouteLink>,
    /// Metres from the first corner to the last.
    length: f32,
}

/// The corners alone are the whole of a path that has no links.
impl Visit for Path {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.corners.visit(name, visitor)?;
        if self.links.visit("PathLinks", visitor).is_err() {
            self.links.clear();
        }
        if visitor.is_reading() {
            let count = self.corners.len();
            self.links.retain(|link| (link.corner as usize + 1) < count);
            self.links.sort_by_key(|link| link.corner);
            self.measure();
        }
        Ok(())
    }
}

fn length_of(corners: &[Vec3]) -> f32 {
    corners.windows(2).map(|leg| (leg[1] - leg[0]).norm()).sum()
}

impl Path {
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    pub fn set(&mut self, route: &Route) {
        self.corners.clone_from(&route.corners);
        self.links.clone_from(&route.links);
        self.measure();
    }

    pub fn clear(&mut self) {
        self.corners.clear();
        self.links.clear();
        self.length = 0.0;
    }

    fn measure(&mut self) {
        self.length = length_of(&self.corners);
    }

    pub fn shift(&mut self, shift: Vec3) {
        self.corners.iter_mut().for_each(|corner| *corner += shift);
        for RouteLink { link, .. } in &mut self.links {
            *link = link.shifted(shift);
        }
    }

    /// The horizontal offset to the next corner, and the metres to the end. The metres are measured
    /// along the path, or the character would arrive on the wrong side of a wall.
    pub fn way_ahead(&self, agent: &Agent) -> (Vec3, f32) {
        let corner = self.corners.first().copied().unwrap_or(agent.feet);
        let ahead = horizontal(corner - agent.feet, agent.axes.up);
        (ahead, ahead.norm() + self.length)
    }

    /// The corners up to the start of the next link.
    pub fn walk(&self) -> &[Vec3] {
        match self.links.first() {
            Some(link) => &self.corners[..=link.corner as usize],
            None => &self.corners,
        }
    }

    pub fn next_link(&self) -> Option<Link> {
        self.links.first().map(|next| next.link)
    }

    /// Metres to the start of the next link, or to the end.
    pub fn metres_of_walk(&self, agent: &Agent) -> f32 {
        self.way_ahead(agent).0.norm() + length_of(self.walk())
    }

    pub fn move_first_corner(&mut self, to: Vec3) {
        if let Some(corner) = self.corners.first_mut() {
            *corner = to;
        }
        self.measure();
    }

    /// Leaves this many corners behind, with any link that starts at one of them.
    pub fn pass(&mut self, count: usize) {
        self.corners.drain(..count.min(self.corners.len()));
        self.links.retain(|link| link.corner as usize >= count);
        self.links
            .iter_mut()
            .for_each(|link| link.corner -= count as u32);
        self.measure();
    }

    /// The highest speed from which the character can take the corners that are near.
    pub fn cornering_speed(&self, agent: &Agent, ahead: Vec3) -> f32 {
        let braking = FIRMLY * agent.braking;
        let (mut speed, mut distance) = (agent.top_speed, ahead.norm());
        let heading = direction(ahead).unwrap_or_default();
        // The change of velocity that the character can make within its swing.
        let change_squared = 2.0 * agent.acceleration * SWING * agent.radius;
        for leg in self.walk().windows(2) {
            if 2.0 * braking * distance >= speed * speed {
                break;
            }
            let leg = horizontal(leg[1] - leg[0], agent.axes.up);
            let turn = direction(leg).map_or(0.0, |onward| (onward - heading).norm_squared());
            let at_corner_squared = change_squared / turn.max(f32::EPSILON);
            speed = speed.min((at_corner_squared + 2.0 * braking * distance).sqrt());
            distance += leg.norm();
        }
        speed
    }
}
