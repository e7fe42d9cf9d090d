//! The Fyrox editor, with Surefoot's scripts and tools, and the playground open.

use fyroxed_base::{
    fyrox::{core::log::Log, event_loop::EventLoop},
    Editor, StartupData,
};

/// The tests start the editor through this too.
pub fn editor() -> Editor {
    let mut editor = Editor::new(Some(StartupData {
        working_directory: Default::default(),
        scenes: vec!["data/scene.rgs".into()],
        named_objects: false,
    }));
    editor.add_game_plugin(surefoot::SurefootPlugin);
    editor.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());
    editor
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Log::set_file_name("surefoot-editor.log");
    let event_loop = EventLoop::new()?;
    editor().run(event_loop);
    Ok(())
}
