//! One computer: an engine, and frames that are cut into ticks as the stock executor cuts them.

use crate::common::{add_block, add_character, DT};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    engine::Engine,
    scene::{graph::Graph, node::Node, Scene},
};

/// The executor's defaults: a lag of this many seconds is run as one tick…
const THROTTLE_THRESHOLD: f32 = 2.0 * DT;
/// …unless one was within this many frames.
const THROTTLE_INTERVAL: usize = 5;

/// A frame that takes long: its number, and its seconds.
pub type LongFrame = (usize, f32);

pub struct Machine {
    engine: Engine,
    scene: Handle<Scene>,
    pub body: Handle<Node>,
    long_frames: Vec<LongFrame>,
    /// The number of the next frame, the time at which it begins, and the seconds since the last.
    frame: usize,
    pub time: f64,
    elapsed: f32,
    lag: f32,
    throttled_in: usize,
}

impl Machine {
    /// With a floor, stairs and a wall, and a character that has come to rest.
    pub fn new(time: f64, long_frames: &[LongFrame]) -> Self {
        let mut scene = Scene::new();
        let graph = &mut scene.graph;
        add_block(graph, [-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]);
        add_block(graph, [7.0, 0.0, -30.0], [8.0, 4.0, 30.0]);
        for step in (1..6).map(|step| step as f32) {
            let (front, top) = (1.0 + 0.3 * step, 0.18 * step);
            add_block(graph, [-30.0, 0.0, front], [7.0, top, 30.0]);
        }
        let body = add_character(graph, Default::default());
        let mut engine = headless_engine::start(surefoot::register);
        let scene = headless_engine::play(&mut engine, scene);
        (0..10).for_each(|_| headless_engine::step(&mut engine, DT));
        Self {
            engine,
            scene,
            body,
            long_frames: long_frames.into(),
            frame: 0,
            time,
            elapsed: DT,
            lag: 0.0,
            throttled_in: 0,
        }
    }

    pub fn graph(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }

    pub fn position(&self) -> Vector3<f32> {
        let body = &self.engine.scenes[self.scene].graph[self.body];
        **body.local_transform().position()
    }

    /// Begins a frame, and returns the length of each of its ticks.
    pub fn begin_frame(&mut self) -> Vec<f32> {
        let mut ticks = Vec::new();
        self.lag += self.elapsed;
        while self.lag >= DT {
            let may_throttle = self.frame - self.throttled_in >= THROTTLE_INTERVAL;
            if self.lag >= THROTTLE_THRESHOLD && may_throttle {
                ticks.push(std::mem::take(&mut self.lag));
                self.throttled_in = self.frame;
            } else {
                ticks.push(DT);
                self.lag -= DT;
            }
        }
        let long = self.long_frames.iter().find(|(n, _)| *n == self.frame);
        self.elapsed = long.map_or(DT, |(_, seconds)| *seconds);
        self.time += f64::from(self.elapsed);
        self.frame += 1;
        ticks
    }

    pub fn step(&mut self, dt: f32) {
        headless_engine::step(&mut self.engine, dt);
    }
}
