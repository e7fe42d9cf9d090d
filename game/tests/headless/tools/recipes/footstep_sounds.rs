use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use fyrox::plugin::error::GameResult;
use fyrox::scene::sound::{SoundBufferResource, SoundBuilder, Status};
use fyrox::scene::{base::BaseBuilder, transform::TransformBuilder};
use fyrox::script::{ScriptContext, ScriptTrait};
use surefoot::FootPlacement;

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "47be5d13-c980-4a26-b5f7-2a6c0d8e91f4")]
pub struct FootstepSounds {
    pub grass: Option<SoundBufferResource>,
    pub other: Option<SoundBufferResource>,
}

impl ScriptTrait for FootstepSounds {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let Some(feet) = graph[ctx.handle].try_get_script::<FootPlacement>() else {
            return Ok(());
        };
        let steps = feet.footsteps().to_vec();
        for step in steps {
            let buffer = match step.tag.as_str() {
                "grass" => &self.grass,
                _ => &self.other,
            };
            let place = TransformBuilder::new().with_local_position(step.point);
            SoundBuilder::new(BaseBuilder::new().with_local_transform(place.build()))
                .with_buffer(buffer.clone())
                .with_status(Status::Playing)
                .with_play_once(true) // The engine removes the node when the sound ends.
                .build(graph);
        }
        Ok(())
    }
}
