//! Registers and loads a model without letting the engine's loader panic on its task pool. There, a
//! panic ends one of the pool's few threads and leaves the resource loading for ever.

use super::{
    keys,
    limits::{self, PATIENCE},
    sources::has_extension,
    Cause,
};
use fyrox::{
    asset::{
        manager::ResourceManager, metadata::ResourceMetadata, options::try_get_import_settings,
        state::ResourceState,
    },
    core::{append_extension, futures::executor::block_on, SafeLock, Uuid},
    graph::NodeMapping,
    resource::{
        fbx,
        model::{Model, ModelResource},
    },
    scene::Scene,
};
use std::{
    panic::{catch_unwind, AssertUnwindSafe},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

/// How often a resource that the engine is loading is looked at.
const POLL: Duration = Duration::from_micros(500);

/// The path as the registry has it: from the project's folder.
pub fn project_path(path: &Path, resources: &ResourceManager) -> Result<PathBuf, Cause> {
    if !path.exists() {
        return Err("does not exist.".into());
    }
    let io = resources.resource_io();
    let absolute = std::path::absolute(path).ok();
    let relative = absolute.and_then(|path| io.canonicalize_path(&path).ok());
    let inside = relative.filter(|path| resources.is_path_in_registry(path));
    inside.ok_or_else(|| "is outside the project's data folder. Copy it there first.".into())
}

/// Loads a file, unless it is loaded.
pub fn load(path: &Path, resources: &ResourceManager) -> Result<ModelResource, Cause> {
    register(path, resources)?;
    let loaded = resources.state().find_by_path(path).cloned();
    let resource = match loaded.filter(|loaded| loaded.is_ok()) {
        Some(_) => resources.find(path),
        None => load_again(path, resources)?,
    };
    if !has_extension(path, "fbx") {
        keys::restore(path, &resource)?;
    }
    Ok(resource)
}

/// Reads a file into the resource that its instances share.
pub fn load_again(path: &Path, resources: &ResourceManager) -> Result<ModelResource, Cause> {
    register(path, resources)?;
    let loading = catch_unwind(AssertUnwindSafe(|| {
        if has_extension(path, "fbx") {
            load_fbx(path, resources)
        } else {
            load_gltf(path, resources)
        }
    }));
    loading.unwrap_or_else(|_| Err(not_loaded("its loader panics")))
}

fn not_loaded(error: impl ToString) -> Cause {
    limits::damaged(&format!("Fyrox cannot load it ({})", error.to_string()))
}

/// Gives a file a `.meta`, without which a saved scene would lose it at the next start.
fn register(path: &Path, resources: &ResourceManager) -> Result<(), Cause> {
    let io = resources.resource_io();
    let registry = resources.state().resource_registry.clone();
    let mut registry = registry.safe_lock();
    let meta = append_extension(path, ResourceMetadata::EXTENSION);
    let metadata = ResourceMetadata::load_from_file_async(&meta, &*io);
    let saved = block_on(metadata).ok().map(|metadata| metadata.resource_id);
    // A `.meta` that was copied along with its file must not take the first file's UUID.
    let is_taken = |uuid: &Uuid| {
        let owner = registry.uuid_to_path(*uuid);
        owner.is_some_and(|owner| owner != path && owner.exists())
    };
    let saved = saved.filter(|uuid| !is_taken(uuid));
    let known = registry.path_to_uuid(path);
    let uuid = known.or(saved).unwrap_or_else(Uuid::new_v4);
    let mut registry = registry.modify();
    if saved == Some(uuid) {
        registry.register(uuid, path.into());
        return Ok(());
    }
    let written = registry.write_metadata(uuid, path.into());
    written.map(|_| ()).map_err(|error| {
        format!(
            "needs a .meta file, which cannot be written: {error}. \
             Make its folder writable, or move the file to one that is."
        )
    })
}

/// Does what the engine's loader does, on this thread.
fn load_fbx(path: &Path, resources: &ResourceManager) -> Result<ModelResource, Cause> {
    let io = resources.resource_io();
    let options = block_on(try_get_import_settings(path, &*io)).unwrap_or_default();
    let mut scene = Scene::new();
    let root = scene.graph.get_root();
    scene.graph[root].set_name(path.file_name().unwrap_or_default().to_string_lossy());
    let loading = fbx::load_to_scene(&mut scene, resources.clone(), &*io, path, &options);
    block_on(loading).map_err(not_loaded)?;

    let resource = resources.find::<Model>(path);
    let untyped = resource.clone().into_untyped();
    let was_loaded = untyped.is_ok();
    untyped.commit_ok(Model::new(NodeMapping::UseNames, scene));
    let events = resources.state().event_broadcaster.clone();
    events.broadcast_loaded_or_reloaded(untyped, was_loaded);
    Ok(resource)
}

/// Only the engine can unpack what its glTF loader returns. So the loader is tried on this thread,
/// and then run by the engine.
fn load_gltf(path: &Path, resources: &ResourceManager) -> Result<ModelResource, Cause> {
    let io = resources.resource_io();
    let loaders = resources.state().loaders.clone();
    let trial = (loaders.safe_lock().loader_for(path)).map(|loader| loader.load(path.into(), io));
    block_on(trial.ok_or_else(|| not_loaded("it has no loader"))?).map_err(not_loaded)?;

    let mut resource = resources.find::<Model>(path);
    let untyped = resource.clone().into_untyped();
    if untyped.is_unloaded() {
        resources.request_resource(&mut resource);
    } else {
        // The engine reloads in the background, and only what is unloaded can be waited for.
        untyped.commit(ResourceState::Unloaded);
        resources.state().reload_resource(untyped.clone());
    }
    let deadline = Instant::now() + PATIENCE;
    while untyped.is_loading() {
        if Instant::now() > deadline {
            return Err(limits::too_slow());
        }
        thread::sleep(POLL);
    }
    block_on(resource).map_err(not_loaded)
}
