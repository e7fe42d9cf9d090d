//! Makes the scripts known to the engine and their settings to the inspector.

use crate::{
    scripts::shared::{cursor, keeper::Keeper, reload},
    AirSettings, AnimatorParameters, CharacterAnimator, ClimbSettings, ClipSpeed, DirectionalClip,
    DynamicCapsule, FacingSettings, FollowCamera, FootPlacement, FrontAxis, GamepadSettings,
    GravityPull, GravityZone, GroundSettings, HangSettings, JumpSettings, LegBones, MantleSettings,
    MoveClips, MovingPlatform, PadButton, PathFollower, PlayerInput, PropSettings, SlideSettings,
    SlopeMovement, SpeedSettings, Surface, SwimSettings, Traversal, VaultSettings, Water,
};
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    gui::inspector::editors::{
        collection::VecCollectionPropertyEditorDefinition as List,
        enumeration::EnumPropertyEditorDefinition as Choice,
        inherit::InheritablePropertyEditorDefinition as Inheritable,
        inspectable::InspectablePropertyEditorDefinition as Group,
        PropertyEditorDefinitionContainer,
    },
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
        // `insert`, because the container's helpers panic if the game has registered a type too.
        editors.insert(Group::<SpeedSettings>::new());
        editors.insert(Group::<JumpSettings>::new());
        editors.insert(Group::<AirSettings>::new());
        editors.insert(Group::<GroundSettings>::new());
        editors.insert(Group::<PropSettings>::new());
        editors.insert(Group::<FacingSettings>::new());
        editors.insert(Group::<MantleSettings>::new());
        editors.insert(Group::<VaultSettings>::new());
        editors.insert(Group::<HangSettings>::new());
        editors.insert(Group::<SlideSettings>::new());
        editors.insert(Group::<ClimbSettings>::new());
        editors.insert(Group::<SwimSettings>::new());
        editors.insert(Group::<AnimatorParameters>::new());
        editors.insert(Group::<MoveClips>::new());
        editors.insert(Group::<ClipSpeed>::new());
        editors.insert(List::<ClipSpeed>::new());
        editors.insert(Inheritable::<Vec<ClipSpeed>>::new());
        editors.insert(Group::<DirectionalClip>::new());
        editors.insert(List::<DirectionalClip>::new());
        editors.insert(Inheritable::<Vec<DirectionalClip>>::new());
        editors.insert(Group::<GamepadSettings>::new());
        editors.insert(Choice::<PadButton>::new());
        editors.insert(Inheritable::<PadButton>::new());
        editors.insert(Group::<LegBones>::new());
        editors.insert(List::<LegBones>::new());
        editors.insert(Inheritable::<Vec<LegBones>>::new());
        editors.insert(Inheritable::<Vec<String>>::new());
        editors.insert(Choice::<FrontAxis>::new());
        editors.insert(Inheritable::<FrontAxis>::new());
        editors.insert(Choice::<GravityPull>::new());
        editors.insert(Inheritable::<GravityPull>::new());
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
