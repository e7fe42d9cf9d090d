//! Gets a model file into the engine as it was meant. One that Fyrox would misread, or cannot load, is
//! written again as a repaired copy beside the original, which is never changed.
//!
//! ```text
//! from_fbx  ─┐                                                 ┌─ copy:   on disk, with its stamp
//!            ├─> content ─> names, skins, images, clips ─> glb ─┤
//! from_gltf ─┘                                                 └─ engine, keys: registered and loaded
//! ```

mod content;
mod copy;
mod engine;
mod from_fbx;
mod from_gltf;
mod glb;
mod keys;
mod limits;
mod repair;
mod sources;
#[cfg(test)]
mod tests;

use crate::Refusal;
use content::Content;
use copy::Stamp;
use fyrox::{asset::manager::ResourceManager, resource::model::ModelResource};
use repair::{clips, images, names, skins, stray_weights};
use sources::Sources;
use std::path::{Path, PathBuf};

/// Of the files that hold models or clips.
pub const EXTENSIONS: [&str; 4] = ["fbx", "glb", "gltf", "vrm"];

fn has_model_extension(path: &Path) -> bool {
    let mut known = EXTENSIONS.iter();
    known.any(|known| sources::has_extension(path, known))
}

/// Whether there is a file at `path` of a kind that holds a model or clips.
pub fn is_model(path: &Path) -> bool {
    has_model_extension(path) && path.is_file()
}

/// A file that the engine has read rightly.
///
/// An FBX that is loaded as it is keeps each bone's pre-rotation and post-rotation apart from its
/// rotation. A copy has their product as the rotation, in its nodes and in its tracks. A clip that
/// goes from one kind to the other must be converted or retargeted.
#[derive(Clone, Debug)]
pub struct Opened {
    /// The file itself, or its repaired copy.
    pub resource: ModelResource,
    /// What the copy mends, each as a phrase such as "Z is up". Empty if there is no copy.
    pub repairs: Vec<String>,
}

/// Why a file cannot be used and what to do about it, in words that follow the file's name.
type Cause = String;

/// What Fyrox would get wrong, each thing once.
#[derive(Default)]
struct Repairs(Vec<String>);

impl Repairs {
    fn add(&mut self, phrase: &str) {
        if !self.0.iter().any(|known| known == phrase) {
            self.0.push(phrase.into());
        }
    }
}

/// What Fyrox would get wrong in a file. It writes nothing, and does not run the engine's loader, so
/// [`open`] may still find that the loader fails.
pub fn needed_repairs(original: &Path) -> Result<Vec<String>, Refusal> {
    let original = original_of(original);
    let path = original.clone();
    let repairs = limits::guarded(move || {
        if let Some(repairs) = repairs_of_orphan(&path) {
            return Ok(repairs);
        }
        let mut sources = Sources::of(&path)?;
        match Stamp::if_current(&sources) {
            Some(stamp) => Ok(stamp.repairs),
            None => Ok(inspect(&mut sources)?.0),
        }
    });
    repairs.map_err(|cause| refusal(&original, cause))
}

/// The file that `path` is the repaired copy of, or else `path`.
pub fn original_of(path: &Path) -> PathBuf {
    copy::original_of(path).unwrap_or_else(|| path.to_owned())
}

/// Loads a file, or its repaired copy, which is written if it is missing or out of date.
///
/// A glTF gets back the keys that the engine's importer drops. They are lost again if the engine
/// reloads the file, so open it just before its clips are stored.
pub fn open(path: &Path, resources: &ResourceManager) -> Result<Opened, Refusal> {
    let original = original_of(path);
    let (path, resources) = (original.clone(), resources.clone());
    limits::guarded(move || open_original(&path, &resources))
        .map_err(|cause| refusal(&original, cause))
}

/// Loads a model, or its repaired copy, for a program that uses a [`Survey`](crate::Survey) by itself.
pub fn open_model(path: &Path, resources: &ResourceManager) -> Result<ModelResource, Refusal> {
    Ok(open(path, resources)?.resource)
}

fn refusal(path: &Path, cause: Cause) -> Refusal {
    Refusal(format!("\"{}\" {cause}", path.display()))
}

/// What a copy mends, if its original is gone.
fn repairs_of_orphan(original: &Path) -> Option<Vec<String>> {
    if original.exists() {
        return None;
    }
    let mut repairs = Stamp::of(&copy::path_for(original))?.repairs;
    if repairs.is_empty() {
        repairs.push("the original is gone".into());
    }
    Some(repairs)
}

fn open_original(original: &Path, resources: &ResourceManager) -> Result<Opened, Cause> {
    if let Some(repairs) = repairs_of_orphan(original) {
        let copy = engine::project_path(&copy::path_for(original), resources)?;
        let resource = engine::load(&copy, resources)?;
        return Ok(Opened { resource, repairs });
    }
    let original = engine::project_path(original, resources)?;
    let copy = copy::path_for(&original);
    let mut sources = Sources::of(&original)?;
    let (mut repairs, mut is_copy_current) = match Stamp::if_current(&sources) {
        Some(stamp) => (stamp.repairs, true),
        None => (inspect(&mut sources)?.0, false),
    };

    let mut as_it_is = None;
    if repairs.is_empty() {
        as_it_is = engine::load(&original, resources).ok();
        if as_it_is.is_none() {
            repairs.push("Fyrox cannot load it".into());
            is_copy_current = false;
        }
    }
    // Scenes may still use the copy of a file that has since been exported rightly.
    if !is_copy_current && (as_it_is.is_none() || copy.exists()) {
        let content = read(&mut sources)?;
        let bytes = glb::encode(&content, Stamp::new(&sources, &repairs).to_json())?;
        copy::write(&copy, &bytes)?;
        engine::load_again(&copy, resources)?;
    }
    let resource = match as_it_is {
        Some(resource) => resource,
        None => engine::load(&copy, resources)?,
    };
    Ok(Opened { resource, repairs })
}

fn inspect(sources: &mut Sources) -> Result<Repairs, Cause> {
    let mut repairs = Repairs::default();
    if sources::has_extension(sources.path(), "fbx") {
        from_fbx::inspect(sources, &mut repairs)?;
    } else {
        from_gltf::read(sources, &mut repairs)?;
    }
    Ok(repairs)
}

/// All that the copy is to hold, in a form that Fyrox reads rightly.
fn read(sources: &mut Sources) -> Result<Content, Cause> {
    let mut content = if sources::has_extension(sources.path(), "fbx") {
        from_fbx::read(sources)?
    } else {
        from_gltf::read(sources, &mut Repairs::default())?
    };
    stray_weights::mend(&mut content);
    skins::mend(&mut content);
    names::make_unique(&mut content);
    clips::mend(&mut content.clips);
    images::make_readable(&mut content.images)?;
    Ok(content)
}
