use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::error::GameResult;
use fyrox::script::{ScriptContext, ScriptTrait};
use surefoot::{PlayerInput, SlopeMovement};

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "f3a92c08-6b5d-47e1-8c34-9d0e7b1a5f86")]
pub struct DoubleJumpPickup;

impl ScriptTrait for DoubleJumpPickup {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let sensor = graph[ctx.handle].as_collider();
        let pickup = sensor.parent();
        let player = sensor
            .active_intersects(&graph.physics)
            .filter_map(|collider| Some(graph.try_get(collider).ok()?.parent()))
            .find(|body| graph[*body].has_script::<PlayerInput>());
        if let Some(player) = player {
            if let Some(movement) = graph[player].try_get_script_mut::<SlopeMovement>() {
                *movement.jumping.air_jumps = 1;
            }
            graph.remove_node(pickup);
        }
        Ok(())
    }
}
