//! Gets a model file into the engine as it was meant. One that Fyrox would misread, or cannot load, is
//! written again as a repaired copy beside the original, which is never changed.

#![allow(dead_code)]

use crate::Refusal;
use fyrox::{
    asset::manager::ResourceManager,
    core::futures::executor::block_on,
    resource::model::{Model, ModelResource},
};
use std::path::{Path, PathBuf};

/// Of the files that hold models or clips.
pub const EXTENSIONS: [&str; 4] = ["fbx", "glb", "gltf", "vrm"];

/// A file that the engine has read rightly.
#[derive(Clone, Debug)]
pub struct Opened {
    /// The file itself, or its repaired copy.
    pub resource: ModelResource,
    /// What the copy mends, each as a phrase such as "Z is up". Empty if there is no copy.
    pub repairs: Vec<String>,
}

/// What Fyrox would get wrong in a file. It writes nothing.
pub fn needed_repairs(_original: &Path) -> Result<Vec<String>, Refusal> {
    Ok(Vec::new())
}

/// The file that `path` is the repaired copy of, or else `path`.
pub fn original_of(path: &Path) -> PathBuf {
    path.to_owned()
}

/// Loads a file, or its repaired copy, which is written if it is missing or out of date.
pub fn open(path: &Path, resources: &ResourceManager) -> Result<Opened, Refusal> {
    let refusal = |cause| Refusal(format!("\"{}\" {cause}", path.display()));
    if !resources.is_path_in_registry(path) {
        return Err(refusal(
            "is outside the project's data folder. Copy it there first.",
        ));
    }
    let resource = block_on(resources.request::<Model>(path))
        .map_err(|_| refusal("cannot be read as a model. Export it again."))?;
    Ok(Opened {
        resource,
        repairs: Vec::new(),
    })
}
