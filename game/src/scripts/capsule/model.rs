//! Finds whichever model the body has, and measures its pose.

use super::DynamicCapsule;
use crate::{
    engine::nodes,
    engine::rig::{RestMemory, Search, Tracker},
    fit::{Bounds, Pose},
    geometry::Vec3,
    skeleton::Unfit,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// `needs_lowest` asks for the lowest point to be exact. `pose` is left with the points.
pub fn measure(
    tracker: &mut Tracker,
    search: &Search,
    pose: &mut Pose,
    needs_lowest: bool,
    dt: f32,
) -> Result<Bounds, Unfit> {
    let bounds = tracker.follow(search, dt, |posed, _| {
        Bounds::measure(posed.instance.rig(), &posed, search.up, needs_lowest, pose)
    })?;
    bounds.is_sound().then_some(bounds).ok_or(Unfit::Shapeless)
}

/// A search of all nodes under a character's body, with what its core scripts know of the model.
pub fn search_under(graph: &Graph, body: Handle<Node>, up: Vec3) -> Search<'_> {
    let node = graph.try_get_node(body).ok();
    let movement = node.and_then(|node| node.try_get_script());
    let capsule = node.and_then(|node| node.try_get_script());
    Search {
        tilt: movement.map_or(Vec3::zeros(), SlopeMovement::model_tilt),
        known: capsule.and_then(DynamicCapsule::rest_memory),
        ..Search::under(graph, body, up)
    }
}

/// The skeleton that the capsule is fitted to, where there is such a script, with its skin.
pub fn search_skin(graph: &Graph, body: Handle<Node>, up: Vec3) -> Search<'_> {
    match graph[body].try_get_script::<DynamicCapsule>() {
        Some(capsule) => Search {
            joints_only: false,
            ..capsule.search(graph, body, up)
        },
        None => search_under(graph, body, up),
    }
}

/// The nodes of `model`, with what the core scripts of the body above it know of it.
pub fn search_model(graph: &Graph, model: Handle<Node>, up: Vec3) -> Search<'_> {
    let mut above = nodes::ancestry(graph, model).skip(1);
    match above.find(|(_, node)| node.is_rigid_body()) {
        Some((body, _)) => Search {
            start: model,
            ..search_under(graph, body, up)
        },
        None => Search::of_model(graph, model, up),
    }
}

impl DynamicCapsule {
    fn rest_memory(&self) -> Option<&RestMemory> {
        self.live.tracker.memory()
    }

    /// The nodes under `body` that these settings choose.
    pub(crate) fn search<'a>(
        &'a self,
        graph: &'a Graph,
        body: Handle<Node>,
        up: Vec3,
    ) -> Search<'a> {
        Search {
            root: *self.skeleton_root,
            ignored: &self.ignored_nodes,
            joints_only: *self.joints_only,
            ..search_under(graph, body, up)
        }
    }
}
