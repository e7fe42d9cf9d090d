use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use fyrox::plugin::error::GameResult;
use fyrox::script::{ScriptContext, ScriptTrait};
use surefoot::{MovementEvent, SlopeMovement};

/// The hardest landing that does no harm, in m/s.
const SAFE_SPEED: f32 = 10.0;

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0c6b1f52-7a3e-4d94-b8c1-5e2f9a7d3b60")]
pub struct FallDamage {
    pub health: f32,
}

impl ScriptTrait for FallDamage {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let Some(movement) = ctx.scene.graph[ctx.handle].try_get_script::<SlopeMovement>() else {
            return Ok(());
        };
        for event in movement.events() {
            if let MovementEvent::Landed { impact_speed } = event {
                self.health -= 10.0 * (impact_speed - SAFE_SPEED).max(0.0);
            }
        }
        Ok(())
    }
}
