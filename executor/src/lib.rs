//! The playground's own game code. It uses only Surefoot's public API.

mod hud;
mod patrol;
mod quick_save;
mod rules;
#[cfg(target_arch = "wasm32")]
pub mod web;

pub use patrol::{NPC_TAG, WAYPOINT_TAG};
pub use rules::{player, ramp_color, Rules, RAMP_TAG};

use fyrox::{
    core::{pool::Handle, reflect::prelude::*, visitor::prelude::*},
    keyboard::KeyCode,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::Scene,
};
use hud::Hud;
use quick_save::QuickSave;

/// Loads the scene, shows the HUD, saves and loads the game, and applies the [`Rules`].
#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct Playground {
    scene: Handle<Scene>,
    #[visit(skip)]
    #[reflect(hidden)]
    rules: Rules,
    #[visit(skip)]
    #[reflect(hidden)]
    hud: Option<Hud>,
    #[visit(skip)]
    #[reflect(hidden)]
    saved: Option<QuickSave>,
}

impl Plugin for Playground {
    fn init(&mut self, scene_path: Option<&str>, mut context: PluginContext) -> GameResult {
        let path = scene_path.unwrap_or("data/scene.rgs");
        context.load_scene(path, false, |loaded, game: &mut Self, context| {
            game.scene = context.scenes.add(loaded?.payload);
            game.hud = Some(Hud::new(context.user_interfaces));
            Ok(())
        });
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(hud) = &mut self.hud else {
            return Ok(());
        };
        let is_pressed = |key| context.input_state.is_key_pressed(key);
        let scene = context.scenes.try_get_mut(self.scene)?;
        if is_pressed(KeyCode::F2) {
            self.rules.toggle_debug_drawing(&mut scene.graph);
        }
        if is_pressed(KeyCode::F6) {
            self.saved = Some(QuickSave::of(scene)?);
            hud.announce("Saved");
        }
        self.rules.update(&mut scene.graph);
        hud.show(context.user_interfaces, &scene.graph, context.dt);
        match (is_pressed(KeyCode::F9), &self.saved) {
            (true, Some(saved)) => {
                let loading = saved.load(context)?.finish();
                context.task_pool.spawn_plugin_task(loading, Self::go_on_in);
            }
            (true, None) => hud.announce("Nothing is saved yet"),
            (false, _) => {}
        }
        Ok(())
    }
}

impl Playground {
    fn go_on_in(scene: Scene, game: &mut Self, context: &mut PluginContext) -> GameResult {
        context.scenes.remove(game.scene);
        game.scene = context.scenes.add(scene);
        game.rules.repaint();
        game.hud.iter_mut().for_each(|hud| hud.announce("Loaded"));
        Ok(())
    }
}
