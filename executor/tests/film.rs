//! Films the pilot's play in fixed time steps, however slow the renderer is.
//!
//! It copies each frame from the file in which Xvfb keeps its screen: see docs/playground.md.

#[allow(dead_code, reason = "the film ends by its own clock")]
mod pilot;

use executor::{attack, Playground};
use fyrox::{
    core::{reflect::prelude::*, visitor::prelude::*},
    dpi::PhysicalSize,
    engine::{executor::Executor, GraphicsContextParams},
    event_loop::EventLoop,
    plugin::{error::GameResult, Plugin, PluginContext},
    window::WindowAttributes,
};
use pilot::Pilot;
use std::{env, fs, ops::Range, path::PathBuf};

const SIZE: PhysicalSize<u32> = PhysicalSize::new(698, 392);
const DT: f32 = 1.0 / 60.0;
const TICKS_PER_FRAME: u32 = 4;
/// The seconds of the play that are filmed.
const SHOTS: &[Range<f32>] = &[0.0..100.0];

/// Frames for which the scene loads and settles before the pilot starts.
const WARM_UP: u32 = 20;

#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Film {
    #[visit(skip)]
    #[reflect(hidden)]
    pilot: Pilot,
    frames: u32,
    ticks: u32,
    /// Whether the picture on the display is one of the film's.
    is_in_shot: bool,
}

impl Plugin for Film {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if self.is_in_shot {
            let folder = PathBuf::from(env::var("FRAMES").expect("FRAMES names a folder"));
            let frame = folder.join(format!("{:05}.xwd", self.ticks));
            fs::copy(folder.join("Xvfb_screen0"), frame).expect("Xvfb has `-fbdir $FRAMES`");
        }
        // The executor runs ticks for as long as there is a lag, and then draws a frame.
        *context.lag = 0.0;
        match context.scenes.iter_mut().next() {
            Some(_) if self.frames < WARM_UP => self.frames += 1,
            Some(scene) => {
                if self.pilot.drive(&mut scene.graph) {
                    attack(&mut scene.graph);
                }
                self.ticks += 1;
                let time = self.ticks as f32 * DT;
                self.is_in_shot = self.ticks.is_multiple_of(hack("STRIDE", TICKS_PER_FRAME))
                    && SHOTS.iter().any(|shot| shot.contains(&time))
                    && time >= hack("FROM", 0) as f32;
                if SHOTS.iter().all(|shot| shot.end < time) || time > hack("TO", 1000) as f32 {
                    context.loop_controller.exit();
                } else if !self.is_in_shot {
                    *context.lag = 1.0;
                }
            }
            None => {}
        }
        Ok(())
    }
}
fn hack(name: &str, default: u32) -> u32 {
    env::var(name).map_or(default, |it| it.parse().unwrap())
}

fn main() {
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    let graphics = GraphicsContextParams {
        window_attributes: WindowAttributes::default().with_inner_size(PhysicalSize::new(
            hack("W", SIZE.width),
            hack("H", SIZE.height),
        )),
        ..Default::default()
    };
    let mut executor = Executor::from_params(Some(EventLoop::new().unwrap()), graphics);
    executor.set_throttle_threshold(f32::INFINITY);
    executor.set_resource_hot_reloading_enabled(false);
    executor.add_plugin(surefoot::SurefootPlugin);
    executor.add_plugin(Film::default());
    executor.add_plugin(Playground::default());
    executor.run();
}
