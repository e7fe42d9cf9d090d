//! Crosses a 7 m gap with a mode of its own: `cargo run --example wall_run`.

#[path = "../common/mod.rs"]
mod common;
mod mode;

use common::{add_block, add_character, movement, DT};
use fyrox::{core::algebra::Vector3, scene::Scene};

fn main() {
    let (mut scene, mut script) = (Scene::new(), surefoot::SlopeMovement::default());
    script.add_mode(mode::WallRun);
    script.set_move_direction(Vector3::new(0.3, 0.0, 1.0));
    let body = add_character(&mut scene.graph, script);
    add_block(&mut scene.graph, [-3.0, -1.0, -2.0], [1.0, 0.0, 4.0]);
    add_block(&mut scene.graph, [-3.0, -1.0, 11.0], [1.0, 0.0, 20.0]);
    add_block(&mut scene.graph, [1.0, -5.0, -2.0], [2.0, 5.0, 20.0]);

    let mut engine = headless_engine::start(surefoot::register);
    let (scene, mut last_mode) = (headless_engine::play(&mut engine, scene), "");
    for tick in 0..240 {
        headless_engine::step(&mut engine, DT);
        let graph = &mut engine.scenes[scene].graph;
        let (place, script) = (graph[body].global_position(), movement(graph, body));
        if tick == 60 {
            script.jump();
        }
        if std::mem::replace(&mut last_mode, script.mode()) != last_mode {
            println!("{:5.1} m along, {:4.1} m up: {last_mode}", place.z, place.y);
        }
    }
}
