//! A saved game, as any Fyrox game makes one. Surefoot needs no code of its own for it.

use fyrox::{
    core::visitor::{error::VisitError, Visitor},
    plugin::PluginContext,
    scene::{Scene, SceneLoader},
};

/// The bytes of a scene's file. They stay in memory, which a browser has too.
#[derive(Debug)]
pub struct QuickSave(Vec<u8>);

impl QuickSave {
    pub fn of(scene: &mut Scene) -> Result<Self, VisitError> {
        let mut visitor = Visitor::new();
        scene.save("Scene", &mut visitor)?;
        visitor.save_binary_to_vec().map(Self)
    }

    pub fn load(&self, context: &PluginContext) -> Result<SceneLoader, VisitError> {
        SceneLoader::load(
            "Scene",
            context.serialization_context.clone(),
            context.dyn_type_constructors.clone(),
            context.resource_manager.clone(),
            &mut Visitor::load_from_memory(&self.0)?,
            None,
        )
    }
}
