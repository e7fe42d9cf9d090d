//! The shipped scene, loaded from disk as the executor loads it, and played through.

use executor::{player, Rules, NPC_TAG};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    engine::Engine,
    graph::SceneGraph,
    scene::{collider::ColliderShape, graph::Graph, node::Node, Scene},
};
use std::{
    fs,
    path::Path,
    sync::{LazyLock, Mutex},
};
use surefoot::{MovementEvent, SlopeMovement};

/// The engine writes beside what it reads, so tests work on a copy, and load it one at a time.
static SCRATCH: LazyLock<Mutex<()>> = LazyLock::new(|| {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("playground");
    let _ = fs::remove_dir_all(&scratch);
    fs::create_dir_all(scratch.join("data")).unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../data"))
        .unwrap()
        .flatten()
    {
        fs::copy(entry.path(), scratch.join("data").join(entry.file_name())).unwrap();
    }
    std::env::set_current_dir(scratch).unwrap();
    Mutex::new(())
});

struct Game {
    engine: Engine,
    scene: Handle<Scene>,
    rules: Rules,
    player: Handle<Node>,
    landings: usize,
}

impl Game {
    fn load() -> Self {
        let _only_loader = SCRATCH
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut engine = headless_engine::start(surefoot::register);
        let scene = headless_engine::load(&engine, "data/scene.rgs");
        let player = player(&scene.graph).unwrap();
        let scene = headless_engine::play(&mut engine, scene);
        let mut game = Self {
            engine,
            scene,
            rules: Rules::default(),
            player,
            landings: 0,
        };
        game.run(0.5);
        game
    }

    fn graph(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }

    fn movement(&mut self) -> &mut SlopeMovement {
        let player = self.player;
        self.graph()[player].try_get_script_mut().unwrap()
    }

    fn position(&mut self) -> Vector3<f32> {
        let player = self.player;
        self.graph()[player].global_position()
    }

    fn named(&mut self, name: &str) -> &Node {
        self.graph().find_by_name_from_root(name).unwrap().1
    }

    fn capsule_height(&mut self) -> f32 {
        let ColliderShape::Capsule(capsule) = self.named("Capsule").as_collider().shape() else {
            panic!("the collider is no capsule");
        };
        (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius
    }

    /// Returns the greatest height reached.
    fn run(&mut self, seconds: f32) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..(seconds * 60.0).round() as usize {
            self.rules.update(&mut self.engine.scenes[self.scene].graph);
            headless_engine::step(&mut self.engine, 1.0 / 60.0);
            let events = self.movement().events().iter();
            self.landings += events
                .filter(|e| matches!(e, MovementEvent::Landed { .. }))
                .count();
            highest = highest.max(self.position().y);
        }
        highest
    }

    fn go_to(&mut self, x: f32, y: f32, z: f32) {
        self.walk(0.0, 0.0, 0.0);
        self.movement().teleport(Vector3::new(x, y, z));
        self.run(0.2);
    }

    fn walk(&mut self, x: f32, z: f32, seconds: f32) -> f32 {
        self.movement().set_move_direction(Vector3::new(x, 0.0, z));
        self.run(seconds)
    }
}

#[track_caller]
fn near(value: f32, target: f32, tolerance: f32) {
    assert!(
        (value - target).abs() <= tolerance,
        "{value} is not within {tolerance} of {target}"
    );
}

#[test]
fn both_characters_stand_at_full_height() {
    let mut game = Game::load();
    let graph = &*game.graph();
    let skins: Vec<_> = graph
        .linear_iter()
        .filter(|node| node.name() == "skin")
        .collect();
    assert_eq!(skins.len(), 2);
    for skin in skins {
        let bounds = skin.as_mesh().accurate_world_bounding_box(graph);
        near(bounds.min.y, 0.0, 0.02);
        for surface in skin.as_mesh().surfaces() {
            assert_eq!(graph[surface.bones()[5]].name(), "head");
        }
        near(bounds.max.y, 1.78, 0.05);
    }
    near(game.capsule_height(), 1.8, 0.02);
}

#[test]
fn a_run_climbs_the_green_ramps_and_not_the_red() {
    let mut game = Game::load();
    for (x, top) in [(6.0, 2.0), (3.0, 2.0), (0.0, 2.0), (-3.0, 0.0), (-6.0, 0.0)] {
        game.go_to(x, 0.0, 5.8);
        near(game.walk(0.0, 1.0, 2.6), top, 0.05);
    }
    assert_eq!(game.landings, 0);
    *game.movement().max_slope_angle = 60.0;
    near(game.run(2.0), 2.0, 0.03);
}

#[test]
fn a_jump_tucks_and_lands_once() {
    let mut game = Game::load();
    game.movement().jump();
    near(game.run(0.55), 1.21, 0.024);
    near(game.capsule_height(), 1.45, 0.1);
    game.run(1.5);
    assert_eq!(game.landings, 1);
    near(game.position().y, 0.01, 0.005);
}

#[test]
fn the_tunnel_takes_a_crouch_and_keeps_it() {
    let mut game = Game::load();
    game.go_to(-7.5, 0.0, -1.0);
    game.walk(0.0, 1.0, 1.5);
    assert!(game.position().z < 0.6);
    game.movement().set_crouching(true);
    game.run(1.5);
    game.movement().set_crouching(false);
    game.run(0.5);
    assert!(game.movement().is_crouching() && game.named("head").global_position().y < 1.25);
    game.run(2.5);
    assert!(game.position().z > 5.0 && game.capsule_height() > 1.65);
}

#[test]
fn the_stairs_and_the_hills_are_crossed_on_the_ground() {
    let mut game = Game::load();
    game.go_to(10.4, 0.0, 6.0);
    near(game.walk(0.0, 1.0, 1.5), 2.0, 0.03);
    game.go_to(12.0, 0.0, 7.0);
    assert!(game.walk(1.0, 0.0, 3.8) > 0.8 && game.position().x > 25.0);
    assert_eq!(game.landings, 0);
}

#[test]
fn the_lift_reaches_the_terrace_and_the_turntable_turns() {
    let mut game = Game::load();
    game.go_to(-9.0, 0.2, 17.5);
    game.run(2.8);
    game.walk(1.0, 0.0, 1.0);
    near(game.position().y, 2.01, 0.01);
    assert!(game.position().x > -6.0);
    game.go_to(-11.0, 0.2, 3.5);
    game.run(3.8);
    near(game.position().x, -15.0, 0.05);
    assert_eq!(game.landings, 0);
}

#[test]
fn a_crate_is_pushed_and_the_seesaw_tips() {
    let mut game = Game::load();
    game.go_to(3.5, 0.0, 5.0);
    game.walk(0.0, -1.0, 2.0);
    assert!(game.named("Crate").global_position().z < -1.0);
    game.go_to(8.0, 0.0, -5.0);
    game.walk(0.0, 0.5, 3.0);
    game.walk(0.0, 0.0, 1.5);
    assert!(game.named("Seesaw").look_vector().y < -0.15);
    assert_eq!(game.landings, 0);
}

#[test]
fn the_npc_goes_round_by_the_stairs_the_terrace_and_the_ramp() {
    let mut game = Game::load();
    let mut places = Vec::new();
    for _ in 0..160 {
        game.run(0.25);
        let npc = game
            .graph()
            .linear_iter()
            .find(|node| node.tag() == NPC_TAG)
            .unwrap();
        assert!(npc.try_get_script::<SlopeMovement>().unwrap().is_grounded());
        let place = npc.global_position();
        places.push(match place {
            _ if place.y < 0.03 => "floor",
            _ if place.z > 14.5 => "terrace",
            _ if place.x > 8.0 => "stairs",
            _ => "ramp",
        });
    }
    places.dedup();
    assert_eq!(
        places[..6],
        ["floor", "stairs", "terrace", "ramp", "floor", "stairs"]
    );
}

#[test]
fn a_jump_from_the_pad_lands_on_the_planet_and_another_comes_back() {
    let (mut game, centre) = (Game::load(), Vector3::new(-5.0, 6.6, -6.5));
    game.go_to(-5.0, 0.25, -6.5);
    game.movement().jump();
    game.run(2.5);
    near((game.position() - centre).norm(), 2.51, 0.02);
    near(game.position().y, 4.1, 0.1);
    game.movement().jump();
    game.run(2.5);
    near(game.position().y, 0.26, 0.02);
    near(game.capsule_height(), 1.8, 0.05);
}

#[test]
fn the_parkour_lane_is_run_from_end_to_end_with_one_key_held() {
    let (mut game, mut modes) = (Game::load(), Vec::new());
    game.go_to(-18.25, 0.0, -10.0);
    for _ in 0..20 * 60 {
        let z = game.position().z;
        if [-7.1, 6.2, 10.2]
            .iter()
            .any(|mark| (*mark..mark + 0.1).contains(&z))
        {
            game.movement().jump();
        }
        game.movement().set_sprinting((-4.0..3.0).contains(&z));
        game.movement().set_crouching((-0.5..3.0).contains(&z));
        let forward = if z < 35.5 { 1.0 } else { 0.0 };
        game.walk(0.0, forward, 1.0 / 60.0);
        modes.push(game.movement().mode());
    }
    modes.dedup();
    modes.retain(|mode| !["ground", "air"].contains(mode));
    assert_eq!(
        modes,
        ["vault", "slide", "mantle", "hang", "mantle", "climb", "swim", "mantle"]
    );
    near(game.position().y, 0.0, 0.03);
}

#[test]
fn the_belt_carries_and_the_ice_is_slid_over() {
    let mut game = Game::load();
    game.go_to(-18.25, 0.1, 17.5);
    game.run(1.0);
    near(game.position().z, 19.9, 0.2);
    game.go_to(-4.0, 0.0, 21.5);
    game.walk(-1.0, 0.0, 0.8);
    game.walk(0.0, 0.0, 2.0);
    near(game.position().x, -10.5, 0.5);
    assert_eq!(game.movement().ground().unwrap().tag, "ice");
}

#[test]
fn falling_off_the_world_respawns() {
    let mut game = Game::load();
    game.go_to(0.0, 0.0, -11.0);
    game.walk(0.0, -1.0, 1.0);
    game.walk(0.0, 0.0, 3.0);
    near(game.position().norm(), 0.0, 0.02);
}
