//! A saved game, as any Fyrox game makes one. Surefoot needs no code of its own for it.

use crate::Rules;
use fyrox::{
    asset::manager::ResourceManager,
    core::visitor::{error::VisitError, Visit, Visitor},
    engine::SerializationContext,
    scene::{Scene, SceneLoader},
};
use std::sync::Arc;

/// The bytes of a file with the scene and the [`Rules`]. They stay in memory, which a browser has too.
#[derive(Debug)]
pub struct QuickSave(Vec<u8>);

impl QuickSave {
    pub fn of(scene: &mut Scene, rules: &mut Rules) -> Result<Self, VisitError> {
        let mut visitor = Visitor::new();
        scene.save("Scene", &mut visitor)?;
        rules.visit("Rules", &mut visitor)?;
        visitor.save_binary_to_vec().map(Self)
    }

    pub fn load(
        &self,
        scripts: Arc<SerializationContext>,
        resources: ResourceManager,
    ) -> Result<(SceneLoader, Rules), VisitError> {
        let (mut visitor, mut rules) = (Visitor::load_from_memory(&self.0)?, Rules::default());
        rules.visit("Rules", &mut visitor)?;
        let scene = SceneLoader::load(
            "Scene",
            scripts,
            Default::default(),
            resources,
            &mut visitor,
            None,
        )?;
        Ok((scene, rules))
    }
}
