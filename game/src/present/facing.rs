//! Turns the model to face a direction.

use crate::{
    engine::nodes,
    geometry::{angle_about, direction, level, turn_about, Vec3},
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    scene::{graph::Graph, node::Node},
};
use std::f32::consts::TAU;

/// Seconds. Game code that turns the node twice within this time is steering it, and is left to.
const STEERING_GAP: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Facing {
    /// The node that was turned, and the rotation that it was left with.
    left: Option<(Handle<Node>, UnitQuaternion<f32>)>,
    /// Kept after input stops, so that a tap on a key turns the model all the way.
    target: Option<Vec3>,
    since_turned_by_others: Option<f32>,
    steered_by_others: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub is_enabled: bool,
    /// Radians per second.
    pub rate: f32,
    /// The way the node looks as it was authored, in its parent's space.
    pub front: Vec3,
    pub node: Handle<Node>,
    /// Zero to leave it.
    pub towards: Vec3,
    /// Radians that the ground has turned by.
    pub with_ground: f32,
    pub up: Vec3,
    pub dt: f32,
}

impl Facing {
    pub fn forget_target(&mut self) {
        self.target = None;
    }

    /// The node that is turned, and whether game code has taken to turning it.
    pub fn node(&self) -> Option<(Handle<Node>, bool)> {
        self.left.map(|(node, _)| (node, self.steered_by_others))
    }

    /// `yaw` is how far the node has been turned from its authored rotation, in radians.
    pub fn update(&mut self, graph: &mut Graph, turn: Turn, yaw: &mut f32) {
        let to_parent = nodes::world_to_parent(graph, turn.node);
        let Some(up) = direction(to_parent.transform_vector(&turn.up)) else {
            return;
        };
        let front = turn.front;
        let mut rotation = **graph[turn.node].local_transform().rotation();
        self.since_turned_by_others = self.since_turned_by_others.map(|time| time + turn.dt);
        match self.left {
            Some((node, _)) if node != turn.node => (*self, *yaw) = (Self::default(), 0.0),
            Some((_, left)) if left != rotation => {
                *yaw += angle_about(front, rotation * left.inverse() * front, up);
                let gap = self.since_turned_by_others.replace(0.0);
                self.steered_by_others |= gap.is_some_and(|gap| gap < STEERING_GAP);
                self.target = None;
            }
            _ => {}
        }

        if !turn.is_enabled {
            (self.steered_by_others, self.target) = (false, None);
        } else if !self.steered_by_others {
            let carried = self
                .target
                .map(|t| turn_about(turn.up, turn.with_ground) * t);
            let towards = direction(level(turn.towards, turn.up));
            self.target = towards.or(carried);
            let mut change = turn.with_ground;
            if let Some(target) = self.target {
                let looks = turn_about(up, *yaw + change) * front;
                let missing = angle_about(looks, to_parent.transform_vector(&target), up);
                let most = turn.rate * turn.dt;
                change += missing.clamp(-most, most);
                self.target.take_if(|_| missing.abs() <= most);
            }
            if change != 0.0 {
                *yaw = (*yaw + change) % TAU;
                rotation = turn_about(up, change) * rotation;
                rotation.renormalize();
                graph[turn.node]
                    .local_transform_mut()
                    .set_rotation(rotation);
            }
        }
        self.left = Some((turn.node, rotation));
    }
}
