//! Lets the animator carry the model away from the body, until the next update.

use super::SlopeMovement;
use crate::{engine::nodes, geometry::Vec3, scripts::shared::scene_link::Shared};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Gives the model under `body` a shift and a tilt, both in world axes, on top of its step smoothing.
pub fn carry_model(graph: &mut Graph, body: Handle<Node>, shift: Vec3, tilt: Vec3) -> Option<()> {
    (shift + tilt).norm().is_finite().then_some(())?;
    let to_body = nodes::world_pose(graph, body).rotation.inverse();
    // The script is in the graph, so what changes is taken out of it meanwhile.
    let script = graph[body].try_get_script_mut::<SlopeMovement>()?;
    let (presenter, mut shifts) = (take(&mut script.live.presenter), script.borrowed.shifts);
    let up = script.live.state.up;
    let mut wanted = presenter.step_smoothing.shifts(graph, body, up);
    (wanted.model, wanted.tilt) = (wanted.model + to_body * shift, to_body * tilt);
    presenter.visuals.shift(graph, &mut shifts, wanted);
    let script = graph[body].try_get_script_mut::<SlopeMovement>()?;
    (script.live.presenter, script.borrowed.shifts) = (presenter, shifts);
    Some(())
}

impl SlopeMovement {
    /// `None` before its first update.
    pub(crate) fn scene(&self) -> Option<Shared> {
        self.link.shared()
    }
}
