//! A hot reload by the engine's own code, of a plugin that stands in for the game's library.
//!
//! It is a program of its own, since a reload drops the added modes of the whole process. It is in
//! this package because the engine takes the scripts of the plugin's package for the plugin's.

use fyrox::{
    core::{algebra::Vector3, pool::Handle, reflect::prelude::*, visitor::prelude::*},
    plugin::{error::GameResult, DynamicPlugin, Plugin, PluginContext},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        node::Node,
        rigidbody::RigidBodyBuilder,
        Scene,
    },
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use surefoot::{Mode, ModeContext, ModeFlow, SlopeMovement};

const DT: f32 = 1.0 / 60.0;

/// How many times the library has been unloaded.
static UNLOADS: AtomicU32 = AtomicU32::new(0);

/// Goes along X at a speed that grows with the time in its data. It holds the number of its library.
struct Ramp(u32);

impl Ramp {
    fn expect_loaded(&self) {
        assert_eq!(self.0, UNLOADS.load(Relaxed), "its code has been unloaded");
    }
}

impl Drop for Ramp {
    fn drop(&mut self) {
        self.expect_loaded();
    }
}

impl Mode for Ramp {
    const NAME: &'static str = "ramp";
    type Data = f32;

    fn wants_to_start(&self, _: &ModeContext) -> Option<f32> {
        self.expect_loaded();
        Some(0.0)
    }

    fn step(&self, character: &mut ModeContext, time: &mut f32) -> ModeFlow {
        self.expect_loaded();
        *time += character.dt();
        character.slide(Vector3::x() * *time);
        ModeFlow::Continue
    }
}

#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Game {
    scene: Handle<Scene>,
    player: Handle<Node>,
}

impl Plugin for Game {
    fn on_loaded(&mut self, context: PluginContext) -> GameResult {
        let player = &mut context.scenes[self.scene].graph[self.player];
        let movement = player.try_get_script_mut::<SlopeMovement>().unwrap();
        movement.add_mode(Ramp(UNLOADS.load(Relaxed)));
        Ok(())
    }
}

struct Library(Game);

impl DynamicPlugin for Library {
    fn display_name(&self) -> String {
        "library".into()
    }

    fn is_reload_needed_now(&self) -> bool {
        false
    }

    fn as_loaded_ref(&self) -> &dyn Plugin {
        &self.0
    }

    fn as_loaded_mut(&mut self) -> &mut dyn Plugin {
        &mut self.0
    }

    fn is_loaded(&self) -> bool {
        true
    }

    fn reload(
        &mut self,
        fill_and_register: &mut dyn FnMut(&mut dyn Plugin) -> Result<(), String>,
    ) -> Result<(), String> {
        UNLOADS.fetch_add(1, Relaxed);
        self.0 = Game::default();
        fill_and_register(&mut self.0)
    }
}

fn add_character(scene: &mut Scene, base: BaseBuilder) -> Handle<Node> {
    let mut movement = SlopeMovement::default();
    movement.add_mode(Ramp(0));
    let shape = ColliderShape::capsule(Vector3::y() * 0.3, Vector3::y() * 1.5, 0.3);
    let capsule = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let base = base.with_child(capsule.build(&mut scene.graph));
    let body = RigidBodyBuilder::new(base.with_script(movement));
    body.build(&mut scene.graph).to_base()
}

#[test]
fn a_mode_goes_on_across_reloads_and_no_unloaded_one_is_called_or_dropped() {
    // A reload scans the working directory for resources.
    std::env::set_current_dir(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (mut engine, mut scene) = (headless_engine::start(surefoot::register), Scene::new());
    let player = add_character(&mut scene, BaseBuilder::new());
    let pooled = add_character(&mut scene, BaseBuilder::new().with_enabled(false));
    let scene = headless_engine::play(&mut engine, scene);
    engine.add_dynamic_plugin_custom(Library(Game { scene, player }));

    let mut names = Vec::new();
    for second in 1..=3 {
        (0..60).for_each(|_| headless_engine::step(&mut engine, DT));
        let node = &engine.scenes[scene].graph[player];
        let movement = node.try_get_script::<SlopeMovement>().unwrap();
        let speed = movement.velocity().x;
        assert!((speed - second as f32).abs() < 0.05, "{speed} m/s");
        names.push(movement.mode());

        let running = &true.into();
        let controller = fyrox::engine::ApplicationLoopController::Headless { running };
        engine.reload_plugin(0, DT, controller, &mut 0.0).unwrap();
    }
    // The name that game code and the animator hold on to is not the library's own.
    let is_copy = |name: &&str| *name == Ramp::NAME && name.as_ptr() != Ramp::NAME.as_ptr();
    assert!(names.iter().all(is_copy));

    engine.scenes[scene].graph[pooled].set_enabled(true);
    (0..60).for_each(|_| headless_engine::step(&mut engine, DT));
    let height = engine.scenes[scene].graph[pooled].global_position().y;
    assert!(height < -4.0, "with no mode, it falls");
}
