//! Runs a scene headless under the playground's rules, and reads what happens in it.

use crate::pilot::Pilot;
use executor::{attack, player, tags, QuickSave, Rules};
use fyrox::{
    core::{algebra::Vector3, futures::executor::block_on, pool::Handle},
    engine::Engine,
    graph::SceneGraph,
    scene::{collider::ColliderShape, graph::Graph, node::Node, Scene},
};
use std::{
    fs,
    path::Path,
    sync::{LazyLock, Mutex},
};
use surefoot::{FollowCamera, Knockdown, MovementEvent, SlopeMovement};

pub const DT: f32 = 1.0 / 60.0;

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

pub struct Game {
    pub engine: Engine,
    pub scene: Handle<Scene>,
    pub rules: Rules,
    pub player: Handle<Node>,
    pub landings: usize,
}

impl Game {
    pub fn load() -> Self {
        Self::open("data/scene.rgs")
    }

    pub fn open(path: &str) -> Self {
        let _only_loader = SCRATCH
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut engine = headless_engine::start(surefoot::register);
        let scene = headless_engine::load(&engine, path);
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

    pub fn graph(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }

    pub fn movement(&mut self) -> &mut SlopeMovement {
        let player = self.player;
        self.graph()[player].try_get_script_mut().unwrap()
    }

    pub fn position(&mut self) -> Vector3<f32> {
        let player = self.player;
        self.graph()[player].global_position()
    }

    pub fn named(&mut self, name: &str) -> &Node {
        self.graph().find_by_name_from_root(name).unwrap().1
    }

    pub fn capsule_height(&mut self) -> f32 {
        let (player, graph) = (self.player, self.graph());
        let (_, collider) = graph.find_by_name(player, "Capsule").unwrap();
        let ColliderShape::Capsule(capsule) = collider.as_collider().shape() else {
            panic!("the collider is no capsule");
        };
        (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius
    }

    /// Returns the greatest height reached.
    pub fn run(&mut self, seconds: f32) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..(seconds * 60.0).round() as usize {
            self.rules
                .update(&mut self.engine.scenes[self.scene].graph, DT);
            headless_engine::step(&mut self.engine, DT);
            let events = self.movement().events().iter();
            self.landings += events
                .filter(|e| matches!(e, MovementEvent::Landed { .. }))
                .count();
            highest = highest.max(self.position().y);
        }
        highest
    }

    pub fn go_to(&mut self, x: f32, y: f32, z: f32) {
        self.walk(0.0, 0.0, 0.0);
        self.movement().teleport(Vector3::new(x, y, z));
        self.run(0.2);
    }

    pub fn camera(&mut self) -> &Node {
        let mut nodes = self.graph().linear_iter();
        nodes
            .find(|node| node.has_script::<FollowCamera>())
            .unwrap()
    }

    pub fn enemies(&mut self) -> Vec<&Node> {
        let nodes = self.graph().linear_iter();
        nodes.filter(|node| node.tag() == tags::ENEMY).collect()
    }

    /// How many have been knocked down, and lie with the head about as low as a foot.
    pub fn fallen_enemies(&mut self) -> usize {
        let graph = &*self.graph();
        let enemies = graph
            .pair_iter()
            .filter(|(_, node)| node.tag() == tags::ENEMY);
        let height = |body, bone| {
            graph
                .find_by_name(body, bone)
                .unwrap()
                .1
                .global_position()
                .y
        };
        let is_lying = |body| (height(body, "head") - height(body, "foot_l")).abs() < 0.4;
        let is_down = |node: &Node| node.try_get_script().is_some_and(Knockdown::is_down);
        enemies
            .filter(|(body, node)| is_lying(*body) && is_down(node))
            .count()
    }

    pub fn enemy_places(&mut self) -> Vec<Vector3<f32>> {
        self.enemies()
            .iter()
            .map(|it| it.global_position())
            .collect()
    }

    /// Lets the pilot play until `is_done`. Returns the player's mode in each tick.
    #[track_caller]
    pub fn play(
        &mut self,
        pilot: &mut Pilot,
        mut is_done: impl FnMut(&mut Self, &Pilot) -> bool,
    ) -> Vec<&'static str> {
        let mut modes = Vec::new();
        while !is_done(self, pilot) {
            let before = self.position();
            assert!(modes.len() < 120 * 60, "stuck at {before:?}, {pilot:?}");
            if pilot.drive(self.graph()) {
                attack(self.graph());
            }
            self.run(DT);
            assert!(
                (self.position() - before).norm() < 0.3,
                "a fall at {before:?}, {pilot:?}"
            );
            modes.push(self.movement().mode());
        }
        modes
    }

    pub fn save(&mut self) -> QuickSave {
        QuickSave::of(&mut self.engine.scenes[self.scene], &mut self.rules).unwrap()
    }

    pub fn restore(&mut self, saved: &QuickSave) {
        let scripts = self.engine.serialization_context.clone();
        let (loader, rules) = saved
            .load(scripts, self.engine.resource_manager.clone())
            .unwrap();
        self.engine.scenes.remove(self.scene);
        self.scene = headless_engine::play(&mut self.engine, block_on(loader.finish()));
        self.rules = rules;
    }

    pub fn walk(&mut self, x: f32, z: f32, seconds: f32) -> f32 {
        self.movement().set_move_direction(Vector3::new(x, 0.0, z));
        self.run(seconds)
    }
}
