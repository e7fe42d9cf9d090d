//! Plays the playground's player in an example's level. Run it from the repository's root.

use fyrox::{
    core::{
        algebra::UnitQuaternion, color::Color, pool::Handle, reflect::prelude::*,
        visitor::prelude::*,
    },
    engine::executor::Executor,
    event_loop::EventLoop,
    plugin::{error::GameResult, Plugin, PluginContext},
    resource::model::{Model, ModelResourceExtension},
    scene::{
        base::BaseBuilder,
        graph::Graph,
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        node::Node,
        EnvironmentLightingSource, Scene,
    },
};

/// Builds a level round the player on a body, and gives the player its mode and its clip.
type SetUp = fn(&mut Graph, Handle<Node>);

#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Game {
    #[visit(skip)]
    #[reflect(hidden)]
    set_up: Option<SetUp>,
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let player = context.resource_manager.request::<Model>("data/player.rgs");
        context
            .task_pool
            .spawn_plugin_task(player, |player, game: &mut Self, context| {
                let mut scene = lit_scene();
                let body = player?.instantiate(&mut scene);
                if let Some(set_up) = game.set_up {
                    set_up(&mut scene.graph, body);
                }
                context.scenes.add(scene);
                Ok(())
            });
        Ok(())
    }
}

fn lit_scene() -> Scene {
    let mut scene = Scene::new();
    let options = &mut scene.rendering_options;
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(150, 160, 185);
    let sun = BaseLightBuilder::new(BaseBuilder::new()).with_scatter_enabled(false);
    let sun = DirectionalLightBuilder::new(sun).build(&mut scene.graph);
    scene.graph[sun].set_rotation(UnitQuaternion::from_euler_angles(-0.5, 0.0, -0.6));
    scene
}

pub fn play(set_up: SetUp) {
    let events = EventLoop::new().expect("a display");
    let mut executor = Executor::new(Some(events));
    executor.add_plugin(surefoot::SurefootPlugin);
    executor.add_plugin(Game {
        set_up: Some(set_up),
    });
    executor.run();
}
