//! Plays the playground's player in an example's level. Run it from the repository's root.

use fyrox::{
    core::{
        algebra::UnitQuaternion, color::Color, pool::Handle, reflect::prelude::*,
        visitor::prelude::*,
    },
    engine::executor::Executor,
    event_loop::EventLoop,
    graph::SceneGraph,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::{
        base::BaseBuilder,
        graph::Graph,
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        node::Node,
        EnvironmentLightingSource,
    },
};
use surefoot::SlopeMovement;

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
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene(
            "data/player.rgs",
            true,
            |loaded, game: &mut Self, context| {
                let mut scene = loaded?.payload;
                let options = &mut scene.rendering_options;
                options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
                options.ambient_lighting_color = Color::opaque(150, 160, 185);
                let graph = &mut scene.graph;
                let sun = BaseLightBuilder::new(BaseBuilder::new()).with_scatter_enabled(false);
                let sun = DirectionalLightBuilder::new(sun).build(graph);
                graph[sun].set_rotation(UnitQuaternion::from_euler_angles(-0.5, 0.0, -0.6));

                let player = graph.find_from_root(&mut |node| node.has_script::<SlopeMovement>());
                if let Some((set_up, body)) = game.set_up.zip(player.map(|(body, _)| body)) {
                    set_up(graph, body);
                }
                context.scenes.add(scene);
                Ok(())
            },
        );
        Ok(())
    }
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
