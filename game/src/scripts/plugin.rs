//! Makes the scripts known to the engine and their settings to the inspector.

use crate::{
    scripts::{
        property_editors::{self, Groups},
        shared::{cursor, keeper::Keeper, reload},
    },
    BakedNavmesh, CharacterAnimator, DynamicCapsule, FollowCamera, FootPlacement, GravityZone,
    Knockdown, MovingPlatform, PathFollower, PlayerInput, SlopeMovement, Surface, Traversal, Water,
};
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    gui::inspector::editors::PropertyEditorDefinitionContainer,
    plugin::{error::GameResult, Plugin, PluginContext, PluginRegistrationContext},
    script::{constructor::ScriptConstructorContainer, ScriptTrait},
};
use std::sync::Arc;

/// Registers the scripts and their property editors, reads gamepads if that feature is on, and frees
/// the cursor when a camera's scene is disabled or removed. Add it to the editor and to every executor.
///
/// ```no_run
/// let mut executor = fyrox::engine::executor::Executor::new(None);
/// executor.add_plugin(surefoot::SurefootPlugin);
/// executor.run();
/// ```
#[derive(Default, Clone, Debug, Visit, Reflect)]
pub struct SurefootPlugin;

impl Plugin for SurefootPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        register(&context.serialization_context.script_constructors);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        reload::watch_registered(&context.serialization_context.script_constructors);
        cursor::free_if_abandoned(context.graphics_context);
        #[cfg(feature = "gamepad")]
        super::input::devices::poll(context.scenes);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        property_editors::insert(&editors, Groups::Collapsed);
    }
}

/// Registers every script, for a game that does not use [`SurefootPlugin`]. Safe to call twice.
pub fn register(scripts: &ScriptConstructorContainer) {
    add::<DynamicCapsule>(scripts, "DynamicCapsule");
    add::<SlopeMovement>(scripts, "SlopeMovement");
    add::<PlayerInput>(scripts, "PlayerInput");
    add::<FollowCamera>(scripts, "FollowCamera");
    add::<CharacterAnimator>(scripts, "CharacterAnimator");
    add::<MovingPlatform>(scripts, "MovingPlatform");
    add::<FootPlacement>(scripts, "FootPlacement");
    add::<GravityZone>(scripts, "GravityZone");
    add::<Traversal>(scripts, "Traversal");
    add::<Surface>(scripts, "Surface");
    add::<Water>(scripts, "Water");
    add::<PathFollower>(scripts, "PathFollower");
    add::<Knockdown>(scripts, "Knockdown");
    add::<BakedNavmesh>(scripts, "BakedNavmesh");
    add::<Keeper>(scripts, "Surefoot (added by itself)");
}

fn add<T>(scripts: &ScriptConstructorContainer, name: &str)
where
    T: TypeUuidProvider + ScriptTrait + Default,
{
    if scripts.try_create(&T::type_uuid()).is_none() {
        scripts.add::<T>(name);
    }
}
