//! Joins the playground to its web page, which is in `executor/web/page`.

mod js;
mod report;
mod touch;

use fyrox::{
    core::{reflect::prelude::*, visitor::prelude::*},
    engine::{executor::Executor, GraphicsContext},
    graph::SceneGraph,
    platform::web::WindowExtWebSys,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::camera::{Camera, Projection},
};
use surefoot::tuning::TuningPanel;

/// Seconds of play that one frame may catch up on. The rest of a longer wait is dropped.
const LONGEST_FRAME: f32 = 0.2;

/// The executor must have a `TuningPanel`.
pub fn join_page(executor: &mut Executor) {
    // Or the engine would run all the time in a hidden tab as one tick, before it can be dropped.
    executor.set_throttle_threshold(f32::INFINITY);
    executor.add_plugin(Page::default());
}

#[derive(Default, Clone, Debug, Visit, Reflect)]
struct Page {
    /// Radians: the vertical field of view that the scene's camera came with.
    fov: Option<f32>,
}

impl Page {
    /// Gives that angle to the screen's shorter side, or an upright phone would show only a strip of the course.
    fn fit_view(&mut self, context: &mut PluginContext) {
        let GraphicsContext::Initialized(graphics) = context.graphics_context else {
            return;
        };
        let (width, height) = graphics.renderer.get_frame_size();
        let tallness = (height as f32 / width.max(1) as f32).max(1.0);
        for scene in context.scenes.iter_mut() {
            let nodes = scene.graph.linear_iter_mut();
            for camera in nodes.filter_map(|node| node.cast_mut::<Camera>()) {
                if let Projection::Perspective(lens) = camera.projection_mut() {
                    let fov = *self.fov.get_or_insert(lens.fov);
                    lens.fov = 2.0 * ((fov / 2.0).tan() * tallness).atan();
                }
            }
        }
    }
}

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
        // A hidden tab gets no frames, and the engine would run every tick that it has missed.
        *context.lag = context.lag.min(LONGEST_FRAME);
        self.fit_view(context);
        touch::apply(context);
        report::send(context);
        report_panel(context);
        Ok(())
    }
}

/// Tells the page whether the tuning panel is open, and whether it has the keyboard.
fn report_panel(context: &mut PluginContext) {
    // The end of a task is the one place where a plugin can reach another.
    let tasks = &mut context.task_pool;
    tasks.spawn_plugin_task(async {}, |(), panel: &mut TuningPanel, _| {
        let state = [panel.is_open().into(), panel.is_typing().into()];
        js::call("onTuningPanel", &state);
        Ok(())
    });
}
