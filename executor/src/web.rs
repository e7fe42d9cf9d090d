//! Joins the playground to its web page.

use crate::player;
use fyrox::{
    core::{
        algebra::Vector3,
        js_sys::{self, Array, Function, Object},
        reflect::prelude::*,
        visitor::prelude::*,
        wasm_bindgen::{JsCast, JsValue},
    },
    engine::GraphicsContext,
    platform::web::WindowExtWebSys,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::graph::Graph,
};
use surefoot::{FollowCamera, SlopeMovement};

/// Gives the canvas the keyboard and its resolution, and reports each tick to the page's
/// `onPlaygroundTick`, if it has one.
#[derive(Default, Clone, Debug, Visit, Reflect)]
pub struct Page;

impl Plugin for Page {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            graphics.window.focus_window();
        }
        Ok(())
    }

    /// The engine draws at the size that the canvas has on the page, but never gives it that many pixels.
    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let (width, height) = graphics.renderer.get_frame_size();
            let canvas = graphics.window.canvas();
            if let Some(canvas) = canvas.filter(|c| (c.width(), c.height()) != (width, height)) {
                canvas.set_width(width);
                canvas.set_height(height);
            }
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let listener = js_sys::Reflect::get(&js_sys::global(), &"onPlaygroundTick".into());
        let Ok(listener) = listener.and_then(JsCast::dyn_into::<Function>) else {
            return Ok(());
        };
        let mut scenes = context.scenes.iter();
        if let Some(tick) = scenes.find_map(|scene| describe(&scene.graph, context.elapsed_time)) {
            // A listener that throws must not stop the game.
            let _ = listener.call1(&JsValue::NULL, &tick);
        }
        Ok(())
    }
}

fn describe(graph: &Graph, time: f32) -> Option<Object> {
    let body = &graph[player(graph)?];
    let movement = body.try_get_script::<SlopeMovement>()?;
    let mut nodes = graph.linear_iter();
    let camera = nodes.find(|node| node.has_script::<FollowCamera>())?;
    let list = |v: Vector3<f32>| Array::of3(&v.x.into(), &v.y.into(), &v.z.into()).into();
    let fields: [(&str, JsValue); 6] = [
        ("time", time.into()),
        ("mode", movement.mode().into()),
        ("position", list(body.global_position())),
        ("velocity", list(movement.velocity())),
        ("camera", list(camera.global_position())),
        ("look", list(camera.look_vector())),
    ];
    let entries = fields.map(|(name, value)| Array::of2(&name.into(), &value));
    Object::from_entries(&Array::from_iter(entries)).ok()
}
