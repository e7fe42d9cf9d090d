//! A tower and a line, for the playground's mode.

#[path = "../../../executor/src/zip_line.rs"]
mod mode;
#[path = "pose.rs"]
mod pose;

pub use mode::ZipLine;

use super::playable::{add_box, add_clip, add_line, v, Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use surefoot::{Mode, SlopeMovement};

pub fn set_up(graph: &mut Graph, player: Handle<Node>) {
    add_box(graph, v(-2.0, -5.0, -2.0), v(2.0, 0.0, 3.0));
    add_box(graph, v(-9.0, -6.0, -9.0), v(9.0, -5.0, 45.0));
    let post = add_box(graph, v(-0.1, 2.9, 1.9), v(0.1, 3.1, 2.1));
    add_line(
        graph,
        post,
        Vec3::zeros(),
        v(0.0, -5.5, 26.0),
        ZipLine::NAME,
    );
    add_clip(graph, player, "Zip", 0.0, pose::zip_pose);
    if let Some(movement) = graph[player].try_get_script_mut::<SlopeMovement>() {
        // After loading a saved game, add it again.
        movement.add_mode(ZipLine);
    }
}
