//! The Fyrox editor, with the Surefoot scripts and the playground open.

use fyroxed_base::{
    fyrox::{core::log::Log, event_loop::EventLoop},
    Editor, StartupData,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Log::set_file_name("surefoot-editor.log");
    let event_loop = EventLoop::new()?;
    let mut editor = Editor::new(Some(StartupData {
        working_directory: Default::default(),
        scenes: vec!["data/scene.rgs".into()],
        named_objects: false,
    }));
    editor.add_game_plugin(surefoot::SurefootPlugin);
    editor.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());
    editor.run(event_loop);
    Ok(())
}
