//! Turns the model to face a direction.

use crate::{
    engine::nodes,
    geometry::{angle_about, direction, horizontal, turn_about, Vec3},
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        pool::Handle,
        visitor::prelude::*,
    },
    scene::{graph::Graph, node::Node},
};
use std::f32::consts::TAU;

/// Seconds. Game code that turns the node twice within this time is steering it, and keeps control.
const STEERING_GAP: f32 = 1.0;
/// Radians. Loading a saved game rounds each rotation, but by far less than this.
const ROUNDING: f32 = 0.002;

#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct Facing {
    /// The node that was turned last.
    #[visit(skip)]
    node: Option<Handle<Node>>,
    /// The rotation that the last update gave the node.
    #[visit(rename = "Left")]
    last_rotation: Option<UnitQuaternion<f32>>,
    /// Kept after input stops, so that a tap on a key turns the model all the way.
    target: Option<Vec3>,
    since_turned_by_others: Option<f32>,
    steered_by_others: bool,
    /// The way that the node looks, in world space.
    pub front: Option<Vec3>,
    /// A way to look at once, in world space.
    pub cut_to: Option<Vec3>,
    /// Radians to turn by in the next update, in place of any turn that input asks for.
    pub forced_turn: Option<f32>,
    /// Radians that input has turned the node by in the last update.
    #[visit(skip)]
    pub steered: f32,
}

/// What one update of the facing needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    pub is_enabled: bool,
    /// Radians per second.
    pub rate: f32,
    /// The way the node looks as it was authored, in its parent's space.
    pub front: Vec3,
    pub body: Handle<Node>,
    pub node: Handle<Node>,
    /// The direction to face, in world space. Zero asks for no new direction.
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

    /// For a saved game or a copy, whose node may have another handle.
    pub fn forget_node(&mut self) {
        self.node = None;
    }

    /// The node that is turned, and whether game code has taken to turning it.
    pub fn node(&self) -> Option<(Handle<Node>, bool)> {
        self.node.map(|node| (node, self.steered_by_others))
    }

    /// `yaw` is how far the node has been turned from its authored rotation, in radians.
    pub fn update(&mut self, graph: &mut Graph, turn: Turn, yaw: &mut f32) {
        let parent = nodes::world_matrix(graph, graph[turn.node].parent());
        let to_parent = parent.try_inverse().unwrap_or_else(Matrix4::identity);
        let Some(up) = direction(to_parent.transform_vector(&turn.up)) else {
            return;
        };
        let front = turn.front;
        let mut rotation = **graph[turn.node].local_transform().rotation();
        self.since_turned_by_others = self.since_turned_by_others.map(|time| time + turn.dt);
        match (self.node, self.last_rotation) {
            // A new model takes over the turn, and the old one is left ready to be put on again.
            (Some(node), _) if node != turn.node => {
                if nodes::is_within(graph, node, turn.body) {
                    let old_up = nodes::world_to_parent(graph, node).transform_vector(&turn.up);
                    turn_node(graph, node, direction(old_up).unwrap_or(up), -*yaw);
                }
                rotation = turn_node(graph, turn.node, up, *yaw);
                self.steered_by_others = false;
                self.since_turned_by_others = None;
            }
            (Some(_), Some(last)) if last != rotation => {
                *yaw += angle_about(front, rotation * last.inverse() * front, up);
                let gap = self.since_turned_by_others.replace(0.0);
                self.steered_by_others |= gap.is_some_and(|gap| gap < STEERING_GAP);
                self.target = None;
            }
            // Since the save or the copy, game code has turned the model or put on another.
            (None, Some(last)) if *yaw != 0.0 && last.angle_to(&rotation) > ROUNDING => {
                *yaw += angle_about(front, rotation * last.inverse() * front, up);
            }
            _ => {}
        }

        let angle_to = |yaw: f32, target: Vec3| {
            angle_about(
                turn_about(up, yaw) * front,
                to_parent.transform_vector(&target),
                up,
            )
        };
        let mut change = 0.0;
        if let Some(way) = self
            .cut_to
            .take()
            .and_then(|way| direction(horizontal(way, turn.up)))
        {
            change = angle_to(*yaw, way);
            self.target = None;
        }
        if !turn.is_enabled {
            self.steered_by_others = false;
            self.target = None;
        } else if let Some(forced) = self.forced_turn.as_mut() {
            self.target = None;
            change += turn.with_ground;
            // A turn that takes no time leaves this one for the update's own.
            if turn.dt > 0.0 {
                change += std::mem::take(forced);
            }
        } else if !self.steered_by_others {
            let carried = self
                .target
                .map(|t| turn_about(turn.up, turn.with_ground) * t);
            let towards = direction(horizontal(turn.towards, turn.up));
            self.target = towards.or(carried);
            change += turn.with_ground;
            if let Some(target) = self.target {
                let remaining = angle_to(*yaw + change, target);
                let max_change = turn.rate * turn.dt;
                self.steered = remaining.clamp(-max_change, max_change);
                change += self.steered;
                if remaining.abs() <= max_change {
                    self.target = None;
                }
            }
        }
        if change != 0.0 {
            *yaw = (*yaw + change) % TAU;
            rotation = turn_node(graph, turn.node, up, change);
        }
        self.node = Some(turn.node);
        self.last_rotation = Some(rotation);
        self.front = direction(parent.transform_vector(&(turn_about(up, *yaw) * front)));
    }
}

/// Turns a node by `angle` radians about an axis in its parent's space. Returns its new rotation.
fn turn_node(graph: &mut Graph, node: Handle<Node>, axis: Vec3, angle: f32) -> UnitQuaternion<f32> {
    let transform = graph[node].local_transform_mut();
    let mut rotation = turn_about(axis, angle) * **transform.rotation();
    rotation.renormalize();
    transform.set_rotation(rotation);
    rotation
}
