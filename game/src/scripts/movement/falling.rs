//! What a script that knocks the character down needs of movement.

use super::{script_on, SlopeMovement};
use crate::geometry::Vec3;
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Hands the body back at once, and ends any mode.
pub fn let_fall(graph: &mut Graph, body: Handle<Node>) {
    let Some(script) = script_on(graph, body) else {
        return;
    };
    // The script is in the graph, so what changes is taken out of it meanwhile.
    let (mut live, mut borrowed) = (take(&mut script.live), take(&mut script.borrowed));
    let (mode, events) = (
        live.modes.list().name(&live.state),
        live.status.events.clone(),
    );
    live.ended_mode = live.state.mode.take().map(|_| mode);
    live.give_back(graph, &mut borrowed);
    live.status.events = events;
    if let Some(script) = script_on(graph, body) {
        (script.live, script.borrowed) = (live, borrowed);
    }
}

/// For a body that is dynamic again, after movement's update in this tick.
pub fn catch(graph: &mut Graph, body: Handle<Node>) {
    let script = script_on(graph, body).filter(|it| *it.enabled && !it.live.control.holds());
    let Some(script) = script else {
        return;
    };
    let (control, mut original) = (script.live.control.clone(), script.borrowed.settings);
    control.reserve(graph, &mut original);
    if let Some(script) = script_on(graph, body) {
        script.borrowed.settings = original;
    }
}

impl SlopeMovement {
    /// While on, the character ignores all that would move or turn it of its own accord.
    pub(crate) fn set_getting_up(&mut self, is_getting_up: bool) {
        self.live.is_getting_up = is_getting_up;
    }

    /// Says that the capsule has been lowered from this height, and is to stay so until there is room.
    pub(crate) fn start_crouched(&mut self, standing_height: f32) {
        self.borrowed.crouch.standing_height = Some(standing_height);
    }

    /// What [`set_gravity`](Self::set_gravity) was given.
    pub(crate) fn own_gravity(&self) -> Option<Vec3> {
        self.live.command.gravity
    }

    /// The knockback of the last update, even if the body was handed back.
    pub(crate) fn last_knockback(&self) -> Vec3 {
        self.live.last_command.knockback
    }
}
