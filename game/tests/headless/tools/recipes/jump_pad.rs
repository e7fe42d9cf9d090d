use fyrox::core::algebra::Vector3;
use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::error::GameResult;
use fyrox::script::{ScriptContext, ScriptTrait};
use surefoot::SlopeMovement;

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "8d41e7a9-25c6-4f3b-9a70-c1b84e6f2d15")]
pub struct JumpPad {
    /// In m/s, in world space.
    pub velocity: Vector3<f32>,
}

impl ScriptTrait for JumpPad {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let sensor = graph[ctx.handle].as_collider();
        let inside: Vec<_> = sensor.active_intersects(&graph.physics).collect();
        for collider in inside {
            let body = graph.try_get(collider)?.parent();
            if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
                movement.launch(self.velocity);
            }
        }
        Ok(())
    }
}
