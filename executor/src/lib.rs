//! The playground's own game code. It uses only Surefoot's public API.

mod hud;
mod patrol;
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

/// Loads the scene, shows the HUD and applies the [`Rules`].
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
        let Some(hud) = &self.hud else {
            return Ok(());
        };
        let graph = &mut context.scenes.try_get_mut(self.scene)?.graph;
        if context.input_state.is_key_pressed(KeyCode::F2) {
            self.rules.toggle_debug_drawing(graph);
        }
        self.rules.update(graph);
        hud.show(context.user_interfaces, graph);
        Ok(())
    }
}
