//! When the inspector is shown a new value of an inheritable field, it reports that as an edit
//! (`UiMessage::clone` forgets `SyncOnly`). A preset would leave an undo step for each setting, and
//! undoing it would add as many again. So would selecting a new body in place of another. So the
//! inspector is not listened to while it catches up.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{inspector::Inspector, stack_panel::StackPanel, UserInterface},
};
use std::any::TypeId;

/// The panel that held the inspector's rows when it was muted, and the type of each row.
#[derive(Default)]
pub struct Mute(Option<(Handle<StackPanel>, Vec<TypeId>)>);

impl Mute {
    /// A row of a type that has no editor is still brought up to date, but reports nothing.
    pub fn begin(&mut self, inspector: Handle<Inspector>, ui: &mut UserInterface) {
        self.end(inspector, ui);
        if let Ok(Inspector { context, .. }) = ui.try_get_mut(inspector) {
            let rows = context.entries.iter_mut();
            let nothing = TypeId::of::<Self>();
            let types = rows.map(|row| std::mem::replace(&mut row.property_value_type_id, nothing));
            self.0 = Some((context.stack_panel, types.collect()));
        }
    }

    /// Call within the same frame, so that no edit by the user is missed.
    pub fn end(&mut self, inspector: Handle<Inspector>, ui: &mut UserInterface) {
        let (Some((panel, types)), Ok(inspector)) = (self.0.take(), ui.try_get_mut(inspector))
        else {
            return;
        };
        if inspector.context.stack_panel == panel {
            for (row, type_id) in inspector.context.entries.iter_mut().zip(types) {
                row.property_value_type_id = type_id;
            }
        }
    }
}
