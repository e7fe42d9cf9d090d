//! Reports each tick to the page's `onPlaygroundTick`, while it has one.
//!
//! The page listens until the scene is there, and the browser test from then on. The test also lists
//! the names of nodes in the listener's `watched`, and answers with a place to put the player at.

use super::js;
use crate::player;
use fyrox::{
    core::{
        js_sys::Array,
        wasm_bindgen::{JsCast, JsValue},
    },
    graph::SceneGraph,
    plugin::PluginContext,
    scene::{camera::Camera, graph::Graph},
};
use surefoot::{FollowCamera, Knockdown, PathFollower, SlopeMovement};

const LISTENER: &str = "onPlaygroundTick";

pub fn send(context: &mut PluginContext) {
    let Some(listener) = js::function(LISTENER) else {
        return;
    };
    let resources = context.resource_manager.state().resources();
    if resources.iter().any(|resource| resource.is_loading()) {
        return;
    }
    let is_damaged = resources
        .iter()
        .any(|resource| resource.is_failed_to_load());
    for scene in context.scenes.iter_mut() {
        let graph = &mut scene.graph;
        let Some(mut fields) = describe_player(graph) else {
            continue;
        };
        fields.extend([
            ("time", context.elapsed_time.into()),
            ("isDamaged", is_damaged.into()),
            ("followers", followers(graph)),
            ("places", places(graph, &js::get(&listener, "watched"))),
        ]);
        if let Some(answer) = js::call(LISTENER, &[js::object(fields)]) {
            put_player(graph, &answer);
        }
    }
}

fn describe_player(graph: &Graph) -> Option<Vec<(&'static str, JsValue)>> {
    let body = &graph[player(graph)?];
    let movement = body.try_get_script::<SlopeMovement>()?;
    let mut nodes = graph.linear_iter();
    let camera = nodes.find(|node| node.has_script::<FollowCamera>())?;
    Some(vec![
        ("mode", movement.mode().into()),
        ("position", js::array(body.global_position())),
        ("velocity", js::array(movement.velocity())),
        ("camera", js::array(camera.global_position())),
        ("look", js::array(camera.look_vector())),
        ("viewWidth", view_width(camera.cast()?).into()),
    ])
}

/// Degrees from the left of the picture to its right.
fn view_width(camera: &Camera) -> f32 {
    2.0 * camera.projection_matrix().m11.recip().atan().to_degrees()
}

fn followers(graph: &Graph) -> JsValue {
    let nodes = graph.linear_iter();
    let bodies = nodes.filter(|node| node.has_script::<PathFollower>());
    let described = bodies.map(|body| {
        let is_down = body.try_get_script().is_some_and(Knockdown::is_down);
        js::object([
            ("position", js::array(body.global_position())),
            ("isDown", is_down.into()),
        ])
    });
    Array::from_iter(described).into()
}

fn places(graph: &Graph, names: &JsValue) -> JsValue {
    let names = names.dyn_ref::<Array>().into_iter().flat_map(Array::iter);
    let nodes = names.filter_map(|name| graph.find_by_name_from_root(&name.as_string()?));
    js::object(nodes.map(|(_, node)| (node.name(), js::array(node.global_position()))))
}

/// Does nothing unless `answer` has a `position`, or a `yaw` for the view.
fn put_player(graph: &mut Graph, answer: &JsValue) {
    let position = js::vector::<3>(&js::get(answer, "position"));
    if let (Some(position), Some(body)) = (position, player(graph)) {
        if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
            movement.teleport(position);
        }
    }
    if let Some(yaw) = js::get(answer, "yaw").as_f64() {
        let nodes = graph.linear_iter_mut();
        for camera in nodes.filter_map(|node| node.try_get_script_mut::<FollowCamera>()) {
            camera.set_yaw(yaw as f32);
        }
    }
}
