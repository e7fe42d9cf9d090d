//! How the inspector shows the settings that have types of their own.

use crate::{
    AirSettings, AnimatorParameters, ClimbSettings, ClipSpeed, DirectionalClip, FacingSettings,
    FrontAxis, GamepadSettings, GravityPull, GroundSettings, HangSettings, JumpSettings, LegBones,
    MantleSettings, MoveClips, PadButton, PropSettings, SlideSettings, SpeedSettings, SwimSettings,
    VaultSettings,
};
use fyrox::gui::{
    expander::ExpanderMessage,
    inspector::{
        editors::{
            collection::VecCollectionPropertyEditorDefinition as List,
            enumeration::EnumPropertyEditorDefinition as Choice,
            inherit::InheritablePropertyEditorDefinition as Inheritable,
            inspectable::InspectablePropertyEditorDefinition as Group, PropertyEditorBuildContext,
            PropertyEditorDefinition, PropertyEditorDefinitionContainer, PropertyEditorInstance,
            PropertyEditorMessageContext, PropertyEditorTranslationContext,
        },
        InspectorError, PropertyChanged,
    },
    message::UiMessage,
};
use std::any::TypeId;

/// How a script's groups and lists start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Groups {
    /// For the editor, which shows all of a node's scripts in one column.
    Collapsed,
    /// For the tuning panel, which shows one script at a time.
    Expanded,
}

pub fn insert(editors: &PropertyEditorDefinitionContainer, groups: Groups) {
    // `insert`, because the container's helpers panic if the game has registered a type too.
    editors.insert(Section(Group::<SpeedSettings>::new(), groups));
    editors.insert(Section(Group::<JumpSettings>::new(), groups));
    editors.insert(Section(Group::<AirSettings>::new(), groups));
    editors.insert(Section(Group::<GroundSettings>::new(), groups));
    editors.insert(Section(Group::<PropSettings>::new(), groups));
    editors.insert(Section(Group::<FacingSettings>::new(), groups));
    editors.insert(Section(Group::<MantleSettings>::new(), groups));
    editors.insert(Section(Group::<VaultSettings>::new(), groups));
    editors.insert(Section(Group::<HangSettings>::new(), groups));
    editors.insert(Section(Group::<SlideSettings>::new(), groups));
    editors.insert(Section(Group::<ClimbSettings>::new(), groups));
    editors.insert(Section(Group::<SwimSettings>::new(), groups));
    editors.insert(Section(Group::<AnimatorParameters>::new(), groups));
    editors.insert(Section(Group::<MoveClips>::new(), groups));
    editors.insert(Section(Group::<GamepadSettings>::new(), groups));

    editors.insert(Group::<ClipSpeed>::new());
    editors.insert(Section(List::<ClipSpeed>::new(), groups));
    editors.insert(Inheritable::<Vec<ClipSpeed>>::new());
    editors.insert(Group::<DirectionalClip>::new());
    editors.insert(Section(List::<DirectionalClip>::new(), groups));
    editors.insert(Inheritable::<Vec<DirectionalClip>>::new());
    editors.insert(Group::<LegBones>::new());
    // The user fills this list, and has to see what they add.
    editors.insert(List::<LegBones>::new());
    editors.insert(Inheritable::<Vec<LegBones>>::new());
    editors.insert(Inheritable::<Vec<String>>::new());

    editors.insert(Choice::<PadButton>::new());
    editors.insert(Inheritable::<PadButton>::new());
    editors.insert(Choice::<FrontAxis>::new());
    editors.insert(Inheritable::<FrontAxis>::new());
    editors.insert(Choice::<GravityPull>::new());
    editors.insert(Inheritable::<GravityPull>::new());
}

/// One of the engine's editors for a group or a list, which on their own always start expanded.
#[derive(Debug)]
struct Section<Editor>(Editor, Groups);

impl<Editor: PropertyEditorDefinition> PropertyEditorDefinition for Section<Editor> {
    fn value_type_id(&self) -> TypeId {
        self.0.value_type_id()
    }

    fn create_instance(
        &self,
        ctx: PropertyEditorBuildContext,
    ) -> Result<PropertyEditorInstance, InspectorError> {
        let Self(editor, groups) = self;
        let build_context = ctx.build_context;
        let instance = editor.create_instance(PropertyEditorBuildContext {
            build_context,
            ..ctx
        })?;
        if let (PropertyEditorInstance::Custom { container, .. }, Groups::Collapsed) =
            (&instance, groups)
        {
            build_context.send_message(UiMessage::for_widget(
                *container,
                ExpanderMessage::Expand(false),
            ));
        }
        Ok(instance)
    }

    fn create_message(
        &self,
        ctx: PropertyEditorMessageContext,
    ) -> Result<Option<UiMessage>, InspectorError> {
        self.0.create_message(ctx)
    }

    fn translate_message(&self, ctx: PropertyEditorTranslationContext) -> Option<PropertyChanged> {
        self.0.translate_message(ctx)
    }
}
