//! Loads models through a scratch copy: the engine reads only under the working directory, and
//! writes beside what it reads.

use crate::Outcome;
use fyrox::{
    core::{futures::executor::block_on, log::Log},
    engine::Engine,
    resource::model::{Model, ModelResource},
};
use gltf::{buffer, image, Gltf};
use std::{
    fs,
    path::{Component, Path, PathBuf},
};
use tempfile::TempDir;

/// The copy has all of the original's folders above it, so that paths between files still hold.
fn copy_of(file: &Path) -> PathBuf {
    let names = file
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    Path::new("data").join(names.collect::<PathBuf>())
}

/// The buffers and textures that a glTF file names. The engine refuses it without them.
fn linked_files(model: &Path) -> Vec<PathBuf> {
    let Ok(gltf) = Gltf::open(model) else {
        return Vec::new();
    };
    let buffers = gltf.buffers().filter_map(|buffer| match buffer.source() {
        buffer::Source::Uri(uri) => Some(uri),
        buffer::Source::Bin => None,
    });
    let images = gltf.images().filter_map(|image| match image.source() {
        image::Source::Uri { uri, .. } => Some(uri),
        image::Source::View { .. } => None,
    });
    // As the engine does, each folder above the model is tried.
    let find = |uri| {
        let mut folders = model.ancestors().skip(1);
        folders.find_map(|folder| fs::canonicalize(folder.join(uri)).ok())
    };
    buffers.chain(images).filter_map(find).collect()
}

/// `models` are absolute paths.
pub fn enter_copy_of(models: &[PathBuf]) -> Outcome<TempDir> {
    let scratch = tempfile::tempdir()?;
    let linked = models.iter().flat_map(|model| linked_files(model));
    for file in linked.chain(models.iter().cloned()) {
        let copy = scratch.path().join(copy_of(&file));
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::write(copy, fs::read(&file)?)?;
    }
    std::env::set_current_dir(&scratch)?;
    Ok(scratch)
}

pub fn load_all(engine: &Engine, models: &[PathBuf]) -> Outcome<Vec<ModelResource>> {
    // The engine would list every `.meta` file, and every texture of an FBX, that was not copied.
    Log::set_log_warning(false);
    engine.resource_manager.update_or_load_registry();
    let load = |file: &PathBuf| {
        let model = block_on(engine.resource_manager.request::<Model>(copy_of(file)));
        let file = file.display();
        model.map_err(|error| format!("{file} is not a model that Fyrox can load: {error}").into())
    };
    let models = models.iter().map(load).collect();
    Log::set_log_warning(true);
    models
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_model_whose_texture_is_a_separate_file_loads() {
    let assets = fs::canonicalize(std::env::var("SUREFOOT_ASSETS").unwrap()).unwrap();
    let models = [assets.join("rigs/kenney/character.glb")];
    let _scratch = enter_copy_of(&models).unwrap();
    let loaded = load_all(&headless_engine::start(surefoot::register), &models).unwrap();
    assert!(loaded[0].data_ref().get_scene().graph.node_count() > 5);
}
