//! The game's library for `check-install hot-reload`, which loads three builds of it in turn.
//! The playground's player gets a mode from each build.

use fyrox::{
    core::{
        algebra::Vector3, futures::executor::block_on, pool::Handle, reflect::prelude::*,
        type_traits::prelude::*, visitor::prelude::*,
    },
    plugin::{error::GameResult, Plugin, PluginContext, PluginRegistrationContext},
    resource::model::{Model, ModelResourceExtension},
    scene::{node::Node, Scene},
    script::ScriptTrait,
};
use surefoot::{CharacterAnimator, Mode, ModeContext, ModeFlow, SlopeMovement};

pub use fyrox;

/// The first runs with its scene disabled, as behind a menu. The third is slow to add its mode.
const BUILD: u32 = 1;
const SLOW_TICKS: u32 = 10;
/// Ticks after which a build has been seen to work.
const ENOUGH: u32 = 60;

/// Goes along X at a speed that tells how long it has run, and rises at one that tells its build.
struct Ramp;

impl Mode for Ramp {
    const NAME: &'static str = "ramp";
    type Data = f32;

    fn wants_to_start(&self, _: &ModeContext) -> Option<f32> {
        Some(0.0)
    }

    fn step(&self, character: &mut ModeContext, time: &mut f32) -> ModeFlow {
        *time += character.dt();
        character.slide(Vector3::new(*time, BUILD as f32, 0.0));
        ModeFlow::Continue
    }
}

#[derive(Visit, Reflect, Default, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "3c0a9f5e-61d2-4b7a-8f43-d5e29b7c1a60")]
struct OwnScript {}

impl ScriptTrait for OwnScript {}

#[derive(Default, Visit, Reflect, Debug)]
#[reflect(non_cloneable)]
pub struct Game {
    scene: Handle<Scene>,
    player: Handle<Node>,
    /// Since the last reload.
    ticks: u32,
    /// The mode's time as the second build last saw it, in seconds.
    time_before: f32,
}

impl Game {
    fn add_mode(&self, context: &mut PluginContext) {
        let player = &mut context.scenes[self.scene].graph[self.player];
        let movement = player.try_get_script_mut::<SlopeMovement>();
        movement.expect("the host's script").add_mode(Ramp);
    }
}

impl Plugin for Game {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<OwnScript>("OwnScript");
        Ok(())
    }

    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        let mut scene = Scene::new();
        // The long frame of a reload must not decide the outcome.
        scene.graph.physics.integration_parameters.dt = Some(1.0 / 60.0);
        *scene.enabled = false;
        let player = block_on(context.resource_manager.request::<Model>("data/player.rgs"));
        player.expect("the player").instantiate(&mut scene);
        let mut nodes = fyrox::graph::SceneGraph::pair_iter(&scene.graph);
        let found = nodes.find(|(_, node)| node.has_script::<SlopeMovement>());
        self.player = found.expect("a character").0;
        drop(nodes);
        self.scene = context.scenes.add(scene);
        self.add_mode(&mut context);
        Ok(())
    }

    fn on_loaded(&mut self, mut context: PluginContext) -> GameResult {
        self.ticks = 0;
        if BUILD == 2 {
            *context.scenes[self.scene].enabled = true;
            self.add_mode(&mut context);
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.ticks += 1;
        if BUILD == 3 && self.ticks == SLOW_TICKS {
            self.add_mode(context);
        }
        let player = &context.scenes[self.scene].graph[self.player];
        let velocity = player.try_get_script::<SlopeMovement>().unwrap().velocity();
        let shown = player.try_get_script::<CharacterAnimator>().unwrap().mode();
        if BUILD == 2 {
            self.time_before = velocity.x;
        }
        // Just after a reload, the name is one that the unloaded build gave.
        assert!(["", "air", "ramp"].contains(&shown), "{shown}");
        if self.ticks != ENOUGH {
            return Ok(());
        }
        if BUILD > 1 {
            assert_eq!((shown, velocity.y.round() as u32), ("ramp", BUILD));
        }
        if BUILD == 3 {
            let expected = self.time_before + (ENOUGH - SLOW_TICKS) as f32 / 60.0;
            assert!(
                (velocity.x - expected).abs() < 0.1,
                "{velocity}, not {expected}"
            );
            println!(
                "Went on from {:.2} s to {:.2} s",
                self.time_before, velocity.x
            );
            context.loop_controller.exit();
        }
        println!("Build {BUILD} works");
        Ok(())
    }
}
