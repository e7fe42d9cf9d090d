//! A made character's falls, judged by its skin and its limbs' ends.

use super::Character;
use crate::{
    common::{v, Vec3},
    moves::{block, skin_of},
};
use fyrox::{
    core::pool::Handle,
    engine::Engine,
    scene::{graph::Graph, node::Node, Scene},
};
use surefoot::{find_bone, HumanoidBone::*, Knockdown, SlopeMovement};

/// Metres: the rise and the run of a step.
const STEP: [f32; 2] = [0.18, 0.3];

struct Play {
    engine: Engine,
    scene: Handle<Scene>,
    body: Handle<Node>,
    hertz: f32,
}

/// The level is a floor at a height of 0 up to z = 0, with six steps down from there.
fn ground_at(z: f32) -> f32 {
    -STEP[0] * (z / STEP[1]).ceil().clamp(0.0, 6.0)
}

impl Play {
    fn graph(&self) -> &Graph {
        &self.engine.scenes[self.scene].graph
    }

    fn node(&mut self) -> &mut Node {
        &mut self.engine.scenes[self.scene].graph[self.body]
    }

    fn knockdown(&mut self) -> &mut Knockdown {
        self.node().try_get_script_mut().unwrap()
    }

    fn joints(&self) -> [Vec3; 7] {
        [Hips, Chest, Head, LeftHand, RightHand, LeftFoot, RightFoot].map(|role| {
            let bone = find_bone(self.graph(), self.body, role).unwrap();
            self.graph()[bone].global_position()
        })
    }

    /// The lowest and the highest point of the skin.
    fn span(&self) -> [f32; 2] {
        let skin = skin_of(self.graph(), self.body);
        let heights = || skin.iter().map(|point| point.y);
        [
            heights().fold(f32::MAX, f32::min),
            heights().fold(f32::MIN, f32::max),
        ]
    }

    /// Ticks for that long or until `is_done`, and returns a joint's longest move in a tick.
    fn run(&mut self, seconds: f32, is_done: fn(&Knockdown) -> bool) -> f32 {
        let mut longest = 0.0;
        for _ in 0..(seconds * self.hertz) as usize {
            let before = self.joints();
            headless_engine::step(&mut self.engine, 1.0 / self.hertz);
            let moves = std::iter::zip(before, self.joints()).map(|(a, b)| (b - a).norm());
            longest = moves.fold(longest, f32::max);
            if is_done(self.knockdown()) {
                break;
            }
        }
        longest
    }
}

impl Character {
    /// Knocks it over on the flat both ways, and down some stairs.
    pub(super) fn assert_falls_and_gets_up(mut self, name: &str) {
        let graph = &mut self.scene.graph;
        block(graph, v(-20.0, -3.0, -30.0), v(20.0, 0.0, 0.0));
        for step in 0..6 {
            let near = step as f32 * STEP[1];
            let far = if step == 5 { 30.0 } else { near + STEP[1] };
            let top = ground_at(near + 0.1);
            block(graph, v(-20.0, -3.0, near), v(20.0, top, far));
        }
        graph[self.body].add_script(Knockdown::default());
        let mut engine = headless_engine::start(surefoot::register);
        let mut play = Play {
            scene: headless_engine::play(&mut engine, self.scene),
            engine,
            body: self.body,
            hertz: 60.0,
        };
        play.run(0.1, |_| false);
        let falls = [(30.0, -15.0, -3.0), (144.0, -15.0, 3.0), (60.0, -0.5, 2.0)];
        for (hertz, z, push) in falls {
            let name = format!("{name} at {hertz} Hz");
            let movement = play.node().try_get_script_mut::<SlopeMovement>().unwrap();
            movement.teleport(v(0.0, 0.0, z));
            play.hertz = hertz;
            play.run(1.0, |_| false);
            let [_, height] = play.span();

            play.knockdown().fall(v(0.3, 0.0, push));
            play.run(4.0, Knockdown::is_at_rest);
            assert!(play.knockdown().is_at_rest(), "{name} is not at rest");
            let jitter = play.run(0.5, |_| false);
            assert!(jitter < 1e-4, "{name} jitters by {jitter} m");
            for joint in play.joints() {
                let above = joint.y - ground_at(joint.z);
                let range = 0.0..0.45 * height;
                assert!(range.contains(&above), "{name} has a joint {above} m up");
            }

            play.knockdown().get_up();
            let leap = play.run(5.0, |it| !it.is_down());
            let leap = leap.max(play.run(1.0, |_| false));
            assert!(!play.knockdown().is_down(), "{name} stays down");
            assert!(leap < 0.15, "{name} has a joint that leaps {leap} m");
            let [low, high] = play.span();
            let grown = high - low - height;
            assert!(grown.abs() < 0.05, "{name} has grown by {grown} m");
        }
    }
}
