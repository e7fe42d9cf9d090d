//! Leaves out the decoration that takes a software renderer minutes: each scene with a sky, such as
//! the one behind an asset's icon, has its reflections worked out first.

use fyrox::engine::{ApplicationLoopController, GraphicsContext};
use fyroxed_base::{plugin::EditorPlugin, Editor};

struct NoSkies;

impl EditorPlugin for NoSkies {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let edited = crate::common::game_scene(editor).map(|game| game.scene);
        for (handle, scene) in editor.engine.scenes.pair_iter_mut() {
            if Some(handle) != edited && scene.skybox_ref().is_some() {
                scene.set_skybox(None);
            }
        }
    }
}

pub fn simplify(editor: &mut Editor) {
    if let GraphicsContext::Uninitialized(window) = &mut editor.engine.graphics_context {
        window.msaa_sample_count = None;
    }
    editor.asset_browser.preview_generators = Default::default();
    editor.add_editor_plugin(NoSkies);
}
