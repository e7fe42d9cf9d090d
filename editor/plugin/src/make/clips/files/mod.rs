//! Finds the files that hold clips for a model, and gets their clips onto its bones.

mod binding;
mod neutral;

use super::names::{says_clip, says_clip_folder};
use crate::{
    import::{self, is_model},
    make::Refusal,
    scene::nodes::{all, largest_child},
};
use binding::{bare_name, Binding};
use fyrox::{
    asset::{manager::ResourceManager, state::ResourceState},
    core::{futures::executor::block_on, pool::Handle},
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        mesh::Mesh,
        node::Node,
    },
};
use neutral::Source;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};
use surefoot::editor::{channels, HumanoidRig};

/// The share of the bones that a file moves, or of the model's if those are fewer, which the other must
/// have by name for the file to fit.
const MOST: f32 = 0.75;
/// Seconds. A shorter clip is a pose, such as the T pose that comes with a model.
pub const SHORTEST: f32 = 0.1;
/// Folders within a folder of clips that are looked into.
const CLIP_FOLDER_DEPTH: usize = 2;

/// How a file's skeleton stands to the model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The same bones, in much the same proportions.
    Same,
    /// The same names, on bones of other lengths or with other axes.
    SameNames,
    OtherHumanoid,
}

#[derive(Clone, Debug)]
pub struct ClipFile {
    /// Never that of a repaired copy.
    pub path: PathBuf,
    pub fit: Fit,
    /// The clips that move, by their names in the file.
    pub clips: Vec<String>,
    resource: ModelResource,
    /// Each clip on the model's bones, once it has been asked for.
    imported: Arc<Mutex<Vec<Option<Animation>>>>,
}

fn clips_in(graph: &Graph) -> impl Iterator<Item = &Animation> {
    let players = all::<AnimationPlayer>(graph, graph.get_root());
    let clips = players.flat_map(|(_, player)| player.animations().iter());
    clips.filter(|clip| clip.length() >= SHORTEST)
}

fn fit(file: &Graph, graph: &Graph, model: Handle<Node>, rig: Option<&HumanoidRig>) -> Option<Fit> {
    let moved: BTreeSet<_> = clips_in(file)
        .flat_map(channels)
        .map(|(node, _)| node)
        .collect();
    let binding = Binding::new(file, graph, model, rig);
    let bound = moved.iter().filter(|node| binding.binds(**node)).count();
    let bones: BTreeSet<_> = all::<Mesh>(graph, model)
        .flat_map(|(_, mesh)| mesh.surfaces())
        .flat_map(|surface| surface.bones())
        .collect();
    let fewer = if bones.is_empty() {
        moved.len()
    } else {
        moved.len().min(bones.len())
    };
    let has_names = bound > 0 && bound as f32 >= MOST * fewer as f32;
    let source = || Source::of(file, clips_in(file).next()?, &binding);
    let can_retarget = || rig.is_some() && source().is_some();
    match (has_names, binding.is_close) {
        (true, false) if can_retarget() => Some(Fit::SameNames),
        (true, _) => Some(Fit::Same),
        _ => can_retarget().then_some(Fit::OtherHumanoid),
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The file itself, or the model files in a folder and up to `depth` folders under it. Repaired copies
/// are left out, since their originals stand for them.
pub fn model_files(path: &Path, depth: usize) -> Vec<PathBuf> {
    if is_model(path) {
        return vec![path.to_owned()];
    }
    let mut files = Vec::new();
    for entry in entries(path) {
        let path = entry.path();
        let original = import::original_of(&path);
        if is_model(&path) && (original == path || !original.is_file()) {
            files.push(path);
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(model_files(&path, depth - 1));
        }
    }
    files.sort();
    files
}

/// The files in a model's folder and directly under it, and those in any folder called "Animations" or
/// the like that is in that folder or beside it.
pub fn files_near(model: &Path) -> Vec<PathBuf> {
    let folder = model.parent().unwrap_or(Path::new(""));
    let mut files = model_files(folder, 1);
    let near = folder.ancestors().take(2).flat_map(entries);
    for entry in near.filter(|entry| says_clip_folder(&entry.file_name().to_string_lossy())) {
        if entry.path().is_dir() {
            files.extend(model_files(&entry.path(), CLIP_FOLDER_DEPTH));
        }
    }
    // The nearest come first, and keep the plainest names.
    files.sort_by_cached_key(|path| (path.parent() != Some(folder), path.clone()));
    files.dedup();
    files
}

/// The file that a model was imported from, which may be a repaired copy.
pub fn file_of(graph: &Graph, model: Handle<Node>, resources: &ResourceManager) -> Option<PathBuf> {
    let nodes = graph.traverse_iter(model);
    let mut paths = nodes.filter_map(|(_, node)| resources.resource_path(node.root_resource()?));
    paths.find(|path| is_model(path))
}

/// The name of a bone from the middle of the model's skeleton.
pub fn telling_bone(graph: &Graph, model: Handle<Node>) -> String {
    let largest = |node: &Handle<Node>| largest_child(graph, *node);
    let line: Vec<_> = std::iter::successors(Some(model), largest).collect();
    bare_name(&graph[line[line.len() / 2]])
}

/// Whether a file is named after a clip, or its folder after clips.
pub fn is_placed_as_clip(path: &Path) -> bool {
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    // "hero@climb" is Unity's way to name one.
    says_clip(&name) || name.contains('@') || says_clip_folder(&folder.to_string_lossy())
}

/// Whether a file is named as a clip, names this `bone`, or has no mesh. That spares loading the scenery
/// and the other characters that lie beside a model.
pub fn may_hold_clips(path: &Path, bone: &str) -> bool {
    let looks_like_it = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        text.contains(bone)
            || !["\"meshes\"", "polygonvertexindex"]
                .iter()
                .any(|m| text.contains(m))
    };
    is_placed_as_clip(path) || fs::read(path).is_ok_and(looks_like_it)
}

/// Reads a file again if it is loaded, since it may have been exported anew.
pub fn reload(path: &Path, resources: &ResourceManager) {
    let loaded = resources.state().find_by_path(path).cloned();
    if let Some(loaded) = loaded.filter(|loaded| loaded.is_ok() && path.is_file()) {
        // The engine reloads in the background, and only what is unloaded can be waited for.
        loaded.lock().state = ResourceState::Unloaded;
        resources.state().reload_resource(loaded.clone());
        _ = block_on(loaded);
    }
}

/// Whether a loaded file is there for its clips: it has no mesh, or is named after a clip.
pub fn is_clip_file(path: &Path, resource: &ModelResource) -> bool {
    let data = resource.data_ref();
    let graph = &data.get_scene().graph;
    all::<Mesh>(graph, graph.get_root()).next().is_none()
        || is_placed_as_clip(path) && clips_in(graph).count() == 1
}

impl ClipFile {
    /// `resource` is the file at `path`, loaded. `rig` is the model's, if it is a humanoid.
    pub fn new(
        (path, resource): (&Path, ModelResource),
        graph: &Graph,
        model: Handle<Node>,
        rig: Option<&HumanoidRig>,
    ) -> Result<Self, Refusal> {
        let refusal = |cause| Refusal(format!("\"{}\" {cause}", path.display()));
        let data = resource.data_ref();
        let file = &data.get_scene().graph;
        let clips: Vec<_> = clips_in(file).map(|clip| clip.name().to_owned()).collect();
        if clips.is_empty() {
            return Err(refusal("has no clips. Export it with its animation."));
        }
        let misfit = "is for another skeleton, and only a humanoid's clips can be retargeted to a \
                      humanoid. Use clips that were made for this model.";
        Ok(Self {
            path: path.to_owned(),
            fit: fit(file, graph, model, rig).ok_or_else(|| refusal(misfit))?,
            imported: Arc::new(Mutex::new(vec![None; clips.len()])),
            clips,
            resource: resource.clone(),
        })
    }

    /// The clip at this place in `clips`, for the model. `rig` is the model's.
    pub fn import(
        &self,
        index: usize,
        graph: &Graph,
        model: Handle<Node>,
        rig: Option<&HumanoidRig>,
    ) -> Option<Animation> {
        let mut imported = self.imported.lock().ok()?;
        let slot = imported.get_mut(index)?;
        if slot.is_none() {
            let mut state = self.resource.state();
            let file = &state.data()?.get_scene().graph;
            let clip = clips_in(file).nth(index)?;
            let binding = Binding::new(file, graph, model, rig);
            *slot = Some(match self.fit {
                Fit::Same => binding.transfer(clip),
                _ => Source::of(file, clips_in(file).next()?, &binding)?.retarget(file, clip, rig?),
            });
        }
        slot.clone()
    }
}
