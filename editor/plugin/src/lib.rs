//! Builds, previews and checks Surefoot characters in the Fyrox editor.

#![deny(missing_docs)]

use fyroxed_base::plugin::EditorPlugin;

/// Surefoot's tools. Add it with `editor.add_editor_plugin(SurefootEditorPlugin::default())`.
#[derive(Default)]
#[non_exhaustive]
pub struct SurefootEditorPlugin {}

impl EditorPlugin for SurefootEditorPlugin {}
