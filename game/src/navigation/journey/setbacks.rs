//! What has stopped a character that the navmesh does not show. Its routes avoid that for a while.

use crate::{
    geometry::Vec3,
    navigation::{Link, Obstacle},
};
use fyrox::core::visitor::prelude::*;

/// Seconds after the last setback of a kind at which all of that kind are forgotten.
const MEMORY: f32 = 15.0;
/// How many of each kind are remembered.
const MOST: usize = 12;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Setbacks {
    pub links: Vec<Link>,
    /// Things that were walked into.
    pub obstacles: Vec<Obstacle>,
    /// Lines on the floor that could not be crossed.
    pub barriers: Vec<[Vec3; 2]>,
    /// Seconds until the links and the obstacles are forgotten.
    seconds_left: f32,
    /// The same for the barriers. Pressing on one does not keep them, so that a character behind two
    /// shut doors goes to try the other one again.
    barriers_left: f32,
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() >= MOST {
        list.remove(0);
    }
    list.push(item);
}

impl Setbacks {
    /// False if that link has failed before.
    pub fn add_link(&mut self, link: Link) -> bool {
        self.seconds_left = MEMORY;
        let is_new = !self.links.contains(&link);
        if is_new {
            remember(&mut self.links, link);
        }
        is_new
    }

    /// It takes the place of any whose middle is within `near` metres of its own.
    pub fn add_obstacle(&mut self, obstacle: Obstacle, near: f32) {
        self.seconds_left = MEMORY;
        self.obstacles
            .retain(|known| (known.middle - obstacle.middle).norm() > near);
        remember(&mut self.obstacles, obstacle);
    }

    /// False if one is known whose ends are within `near` metres of this one's.
    pub fn add_barrier(&mut self, [a, b]: [Vec3; 2], near: f32) -> bool {
        let is_alike = |[c, d]: &[Vec3; 2]| (a - c).norm().max((b - d).norm()) <= near;
        let is_new = !self.barriers.iter().any(is_alike);
        if is_new {
            self.barriers_left = MEMORY;
            remember(&mut self.barriers, [a, b]);
        }
        is_new
    }

    pub fn age(&mut self, dt: f32) {
        self.seconds_left = (self.seconds_left - dt).max(0.0);
        if self.seconds_left == 0.0 {
            self.links.clear();
            self.obstacles.clear();
        }
        self.barriers_left = (self.barriers_left - dt).max(0.0);
        if self.barriers_left == 0.0 {
            self.barriers.clear();
        }
    }

    pub fn shift(&mut self, shift: Vec3) {
        self.obstacles.iter_mut().for_each(|it| it.middle += shift);
        self.links
            .iter_mut()
            .for_each(|link| *link = link.shifted(shift));
        self.barriers
            .as_flattened_mut()
            .iter_mut()
            .for_each(|end| *end += shift);
    }
}
