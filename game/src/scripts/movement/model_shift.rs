//! Lets the animator shift the model away from the body, until the next update.

use super::script_on;
use crate::{engine::nodes, geometry::Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Gives the model under `body` a shift and a tilt, both in world axes, on top of its step smoothing.
pub fn shift_model(graph: &mut Graph, body: Handle<Node>, shift: Vec3, tilt: Vec3) {
    let to_body = nodes::world_pose(graph, body).rotation.inverse();
    let script = script_on(graph, body).filter(|_| (shift + tilt).norm().is_finite());
    let Some(script) = script else {
        return;
    };
    // The script is in the graph, so what changes is taken out of it meanwhile.
    let (presenter, mut shifts) = (take(&mut script.live.presenter), script.borrowed.shifts);
    let up = script.live.state.up;
    let mut wanted = presenter.step_smoothing.shifts(graph, body, up);
    wanted.model += to_body * shift;
    wanted.tilt = to_body * tilt;
    presenter.visuals.shift(graph, &mut shifts, wanted);
    if let Some(script) = script_on(graph, body) {
        script.live.presenter = presenter;
        script.borrowed.shifts = shifts;
    }
}
