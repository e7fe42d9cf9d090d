//! The engine's inspector, on one script of the character.

use super::settings::{self, Values};
use crate::scripts::property_editors::{self, Groups};
use fyrox::{
    core::{log::Log, pool::Handle, reflect::prelude::*},
    gui::{
        inspector::{
            editors::{
                bool::BoolPropertyEditorDefinition as Switch,
                inherit::InheritablePropertyEditorDefinition as Inheritable,
                numeric::NumericPropertyEditorDefinition as Number,
                PropertyEditorDefinitionContainer,
            },
            Inspector, InspectorBuilder, InspectorContext, InspectorContextArgs, InspectorMessage,
            PropertyAction, PropertyFilter,
        },
        message::UiMessage,
        widget::WidgetBuilder,
        BuildContext, UserInterface,
    },
};
use std::sync::Arc;

/// Pixels: room for the longest setting's name.
const NAME_WIDTH: f32 = 190.0;

#[derive(Debug)]
pub struct ScriptInspector {
    pub widget: Handle<Inspector>,
    context: InspectorContext,
    /// What the widgets were last told, unless the user has touched them since.
    shown: Values,
    clipboard: Option<Box<dyn Reflect>>,
}

/// Only the editor is given the plugins' property editors, so a game needs its own.
fn editors() -> Arc<PropertyEditorDefinitionContainer> {
    let editors = Arc::new(PropertyEditorDefinitionContainer::empty());
    editors.insert(Number::<f32>::default());
    editors.insert(Number::<u8>::default());
    editors.insert(Switch);
    editors.insert(Inheritable::<f32>::new());
    editors.insert(Inheritable::<u8>::new());
    editors.insert(Inheritable::<bool>::new());
    property_editors::insert(&editors, Groups::Expanded);
    editors
}

/// Numbers, switches and their groups. Handles, masks and axes are set in the editor.
fn tunable() -> PropertyFilter {
    PropertyFilter::new(|value: &dyn Reflect| {
        let mut shown = false;
        value.as_inheritable_variable(&mut |variable| shown = variable.is_none());
        value.as_any(&mut |any| shown |= any.is::<f32>() || any.is::<u8>() || any.is::<bool>());
        shown
    })
}

impl ScriptInspector {
    pub fn new(script: &dyn Reflect, ctx: &mut BuildContext) -> Self {
        let context = InspectorContext::from_object(InspectorContextArgs {
            object: script,
            ctx,
            definition_container: editors(),
            environment: None,
            layer_index: 0,
            generate_property_string_values: false,
            filter: tunable(),
            name_column_width: NAME_WIDTH,
            base_path: String::new(),
            has_parent_object: false,
        });
        let widget = InspectorBuilder::new(WidgetBuilder::new()).with_context(context.clone());
        Self {
            widget: widget.build(ctx),
            context,
            shown: Values::new(),
            clipboard: None,
        }
    }

    /// Follows what a preset or the game's code has changed.
    pub fn show(&mut self, script: &dyn Reflect, ui: &mut UserInterface) {
        // Comparing is far cheaper than a message to every widget.
        let values = settings::read(script);
        if values == self.shown {
            return;
        }
        self.shown = values;
        let outcome = self
            .context
            .sync(script, ui, 0, false, tunable(), String::new());
        debug_assert!(outcome.is_ok(), "it was built for this very type");
    }

    /// Gives the script the edit in `message`, if there is one.
    pub fn edit(&mut self, script: &mut dyn Reflect, message: &UiMessage, ui: &mut UserInterface) {
        Inspector::handle_context_menu_message(
            self.widget,
            message,
            ui,
            script,
            &mut self.clipboard,
        );
        let Some(InspectorMessage::PropertyChanged(change)) = message.data_from(self.widget) else {
            return;
        };
        self.shown.clear();
        let action = PropertyAction::from_field_action(&change.action);
        // The field holds numbers to their range, but lets "nan" through.
        let mut is_nan = false;
        if let PropertyAction::Modify { value } = &action {
            value.downcast_ref::<f32>(&mut |number| is_nan = number.is_some_and(|n| n.is_nan()));
        }
        if !is_nan {
            action.apply(&change.path(), script, &mut |outcome| Log::verify(outcome));
        }
    }
}
