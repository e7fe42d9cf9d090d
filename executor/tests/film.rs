//! Films the pilot's play in fixed time steps, however slow the renderer is. `film.sh` runs it.
//!
//! Its arguments are the folder in which Xvfb keeps its screen, the ticks from one frame to the
//! next, and the shots in seconds of play, such as `2.5-6`. The frames go into the same folder.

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
use std::{env, error::Error, fs, ops::Range, path::PathBuf};

const SIZE: PhysicalSize<u32> = PhysicalSize::new(640, 360);
/// Frames in which the scene settles before the pilot starts.
const WARM_UP: u32 = 8;

#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Film {
    #[visit(skip)]
    #[reflect(hidden)]
    pilot: Pilot,
    folder: PathBuf,
    ticks_per_frame: u32,
    shots: Vec<Range<f32>>,
    warm_up_frames: u32,
    ticks: u32,
    /// Whether the picture on the display is one of the film's.
    is_in_shot: bool,
}

impl Plugin for Film {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if self.is_in_shot {
            let frame = self.folder.join(format!("{:05}.xwd", self.ticks));
            fs::copy(self.folder.join("Xvfb_screen0"), frame).expect("Xvfb's -fbdir is the folder");
        }
        // The executor runs ticks for as long as there is a lag, and then draws a frame.
        *context.lag = 0.0;
        let Some(scene) = context.scenes.iter_mut().next() else {
            return Ok(());
        };
        if self.warm_up_frames < WARM_UP {
            self.warm_up_frames += 1;
            return Ok(());
        }
        if self.pilot.drive(&mut scene.graph) {
            attack(&mut scene.graph);
        }
        self.ticks += 1;
        let time = self.ticks as f32 * context.dt;
        self.is_in_shot = self.ticks.is_multiple_of(self.ticks_per_frame)
            && self.shots.iter().any(|shot| shot.contains(&time));
        if self.shots.iter().all(|shot| shot.end <= time) {
            context.loop_controller.exit();
        } else if !self.is_in_shot {
            *context.lag = 1.0;
        }
        Ok(())
    }
}

fn parse_shot(text: &str) -> Result<Range<f32>, Box<dyn Error>> {
    let (start, end) = text.split_once('-').ok_or("a shot is START-END")?;
    Ok(start.parse()?..end.parse()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, ticks_per_frame, shots @ ..] = &arguments[..] else {
        // As under `cargo test --all-targets`.
        println!("Nothing to film: run executor/tests/film.sh");
        return Ok(());
    };
    let shots = shots.iter().map(|shot| parse_shot(shot));
    let film = Film {
        folder: folder.into(),
        ticks_per_frame: ticks_per_frame.parse()?,
        shots: shots.collect::<Result<_, _>>()?,
        ..Film::default()
    };
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let graphics = GraphicsContextParams {
        window_attributes: WindowAttributes::default().with_inner_size(SIZE),
        ..Default::default()
    };
    let mut executor = Executor::from_params(Some(EventLoop::new()?), graphics);
    executor.set_throttle_threshold(f32::INFINITY);
    executor.set_resource_hot_reloading_enabled(false);
    executor.add_plugin(surefoot::SurefootPlugin);
    executor.add_plugin(film);
    executor.add_plugin(Playground::default());
    executor.run();
    Ok(())
}
