//! The playground's own game code. It uses only Surefoot's public API.

mod combat;
mod hud;
mod looks;
mod quick_save;
mod race;
mod rules;
pub mod tags;
#[cfg(target_arch = "wasm32")]
pub mod web;
mod zip_line;

pub use combat::{SHOVE_CLIP, SHOVE_SIGNAL};
pub use looks::{flag_color, ramp_color};
pub use quick_save::QuickSave;
pub use race::Race;
pub use rules::{attack, player, Rules};
pub use zip_line::ZipLine;

use fyrox::{
    core::{pool::Handle, reflect::prelude::*, visitor::prelude::*},
    event::{ElementState, Event, MouseButton, WindowEvent},
    keyboard::KeyCode,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::Scene,
};
use hud::Hud;

/// Loads the scene, shows the HUD, saves and loads the game, and applies the [`Rules`].
#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct Playground {
    scene: Handle<Scene>,
    wants_to_attack: bool,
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

    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        if let Event::WindowEvent {
            event: WindowEvent::MouseInput { state, button, .. },
            ..
        } = event
        {
            let mut interfaces = context.user_interfaces.iter();
            let is_on_a_panel = interfaces.any(|ui| ui.hit_test(ui.cursor_position()).is_some());
            if (*state, *button) == (ElementState::Pressed, MouseButton::Left) && !is_on_a_panel {
                self.wants_to_attack = true;
            }
        }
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
            self.saved = Some(QuickSave::of(scene, &mut self.rules)?);
            hud.announce("Saved");
        }
        if std::mem::take(&mut self.wants_to_attack) || is_pressed(KeyCode::KeyE) {
            attack(&mut scene.graph);
        }
        if let Some(news) = self.rules.update(&mut scene.graph, context.dt) {
            hud.announce(&news);
        }
        hud.fit(context.user_interfaces, context.graphics_context);
        hud.show(
            context.user_interfaces,
            &scene.graph,
            &self.rules.race,
            context.dt,
        );
        match (is_pressed(KeyCode::F9), &self.saved) {
            (true, Some(saved)) => {
                let scripts = context.serialization_context.clone();
                let (loader, rules) = saved.load(scripts, context.resource_manager.clone())?;
                let loading = async move { (loader.finish().await, rules) };
                context.task_pool.spawn_plugin_task(loading, Self::go_on_in);
            }
            (true, None) => hud.announce("Nothing is saved yet"),
            (false, _) => {}
        }
        Ok(())
    }
}

impl Playground {
    fn go_on_in(
        (scene, rules): (Scene, Rules),
        game: &mut Self,
        context: &mut PluginContext,
    ) -> GameResult {
        context.scenes.remove(game.scene);
        game.scene = context.scenes.add(scene);
        game.rules = rules;
        game.hud.iter_mut().for_each(|hud| hud.announce("Loaded"));
        Ok(())
    }
}
