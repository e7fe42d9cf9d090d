//! What a journey knows of its character, and what it tells that character.

use crate::{geometry::Vec3, navigation::Axes};
use fyrox::core::visitor::prelude::*;

/// How a [`PathFollower`](crate::PathFollower) is getting on.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// It has no destination.
    #[default]
    Idle,
    /// It is on its way.
    Walking,
    /// It is within its stopping distance, or as near as the target itself or the others that are
    /// bound for it let it come.
    Arrived,
    /// It has come no nearer for 3 s: something that the navmesh does not show is in the way, and
    /// it has found no way round. It keeps trying.
    Blocked,
    /// The navmesh does not lead there, and it has gone as near as it can. Or it is trapped off
    /// the navmesh, or there is none, or the target is gone.
    Unreachable,
}

/// The character, in metres and seconds.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    /// Tells it from the scene's other characters.
    pub id: u32,
    /// The ground under its middle, in world space.
    pub feet: Vec3,
    pub axes: Axes,
    pub radius: f32,
    pub height: f32,
    pub velocity: Vec3,
    pub top_speed: f32,
    pub acceleration: f32,
    pub braking: f32,
    pub stopping_distance: f32,
    pub is_grounded: bool,
    /// Whether it is stuck among others.
    pub is_jammed: bool,
    /// True if the destination is a node, which the character keeps to. A point is gone to once.
    pub follows_node: bool,
    /// Whether it is bound for a place of its own beside the destination.
    pub has_place: bool,
    /// Whether the character touches anything but its floor.
    pub is_touching: bool,
    /// Whether something that the character touches has all but stopped it.
    pub is_held_up: bool,
    /// Whether the character touches its target.
    pub meets_target: bool,
    /// Whether the character touches another that has come as near to the same destination as it can.
    pub meets_crowd: bool,
}

impl Agent {
    /// Heights count only between one storey and another: a target may float, or be a head.
    pub fn is_within(&self, distance: f32, from: Vec3, to: Vec3) -> bool {
        self.axes.flat(to - from).norm() <= distance
            && self.axes.height(to - from).abs() <= self.height.max(distance)
    }
}

/// Which way to walk.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    /// A horizontal unit vector.
    pub heading: Vec3,
    pub speed: f32,
    /// How far the heading holds, in metres.
    pub reach: f32,
}
