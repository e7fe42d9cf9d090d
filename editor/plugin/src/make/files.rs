//! Finds the files that hold clips for a model, and binds their clips to its bones.

use crate::{
    import::{self, EXTENSIONS},
    nodes::{all, largest_child},
};
use fyrox::{
    asset::{manager::ResourceManager, state::ResourceState},
    core::{futures::executor::block_on, pool::Handle},
    graph::SceneGraph,
    resource::model::{Model, ModelResource},
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        node::Node,
    },
};
use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
};
use surefoot::editor::{channels, Figure};

/// The share of a file's bones that the model must have, by name and then by shape, for it to fit.
const MOST: f32 = 0.8;
/// Bones are alike if they differ by less than this share of their length, and as many radians.
const ALIKE: f32 = 0.05;
/// Seconds. A shorter clip is a pose, such as the T pose that comes with a model.
const SHORTEST: f32 = 0.1;

/// How a file's skeleton stands to the model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    /// The same bones, of other lengths: a clip that was exported for another character.
    SameNames,
    OtherHumanoid,
}

#[derive(Clone, Debug)]
pub struct ClipFile {
    pub path: PathBuf,
    pub fit: Fit,
    /// The clips that move, by their names in the file.
    pub clips: Vec<String>,
    resource: ModelResource,
}

/// "mixamorig1:Hips" is "Hips".
fn bare_name(node: &Node) -> &str {
    node.name().rsplit(':').next().unwrap_or_default()
}

fn clips_in(graph: &Graph) -> impl Iterator<Item = &Animation> {
    let players = all::<AnimationPlayer>(graph, graph.get_root());
    let clips = players.flat_map(|(_, player)| player.animations().iter());
    clips.filter(|clip| clip.length() >= SHORTEST)
}

/// The model's nodes by name. Of two with one name, the higher is the bone.
fn nodes_by_name(graph: &Graph, model: Handle<Node>) -> HashMap<&str, Handle<Node>> {
    let mut nodes = HashMap::new();
    for (handle, node) in graph.traverse_iter(model) {
        nodes.entry(bare_name(node)).or_insert(handle);
    }
    nodes
}

fn fit(source: &Graph, graph: &Graph, model: Handle<Node>, is_humanoid: bool) -> Option<Fit> {
    let moved: BTreeSet<_> = clips_in(source)
        .flat_map(channels)
        .map(|(node, _)| node)
        .collect();
    let moved: Vec<_> = moved
        .iter()
        .filter_map(|node| source.try_get_node(*node).ok())
        .collect();
    let named = nodes_by_name(graph, model);
    let pairs = moved.iter().filter_map(|node| {
        Some([
            node.local_transform(),
            graph[*named.get(bare_name(node))?].local_transform(),
        ])
    });
    let alike = pairs.clone().filter(|[a, b]| {
        let [length, other] = [a, b].map(|bone| bone.position().norm());
        (length - other).abs() <= ALIKE * length.max(other) + 1.0e-4
            && a.pre_rotation().angle_to(b.pre_rotation()) < ALIKE
    });
    let is_most = |count: usize| count > 0 && count as f32 >= MOST * moved.len() as f32;
    let can_retarget = || is_humanoid && Figure::of(source, source.get_root()).is_ok();
    match (is_most(pairs.clone().count()), is_most(alike.count())) {
        (true, false) if can_retarget() => Some(Fit::SameNames),
        (true, _) => Some(Fit::Same),
        _ => can_retarget().then_some(Fit::OtherHumanoid),
    }
}

fn is_model(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file()
        && EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
}

/// The file itself, or the model files in a folder and up to `depth` folders under it. Repaired copies
/// are left out, since their originals stand for them.
pub fn model_files(path: &Path, depth: usize) -> Vec<PathBuf> {
    if is_model(path) {
        return vec![path.to_owned()];
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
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

/// The file that a model was imported from.
pub fn file_of(graph: &Graph, model: Handle<Node>, resources: &ResourceManager) -> Option<PathBuf> {
    let nodes = graph.traverse_iter(model);
    let mut paths = nodes.filter_map(|(_, node)| resources.resource_path(node.root_resource()?));
    paths.find(|path| is_model(path))
}

/// Whether a file names a bone from the middle of the model's skeleton. That spares loading the scenery that lies beside a model.
pub fn may_fit(path: &Path, graph: &Graph, model: Handle<Node>) -> bool {
    let largest = |node: &Handle<Node>| largest_child(graph, *node);
    let line: Vec<_> = std::iter::successors(Some(model), largest).collect();
    let name = bare_name(&graph[line[line.len() / 2]]);
    fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(name))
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

impl ClipFile {
    pub fn is_for_same_skeleton(&self) -> bool {
        self.fit == Fit::Same
    }

    /// The error ends a sentence that starts with the file's name.
    pub fn open(
        path: &Path,
        graph: &Graph,
        model: Handle<Node>,
        resources: &ResourceManager,
    ) -> Result<Self, &'static str> {
        let unreadable = "cannot be read as a model. Export it again.";
        if !resources.is_path_in_registry(path) {
            return Err("is outside the project's data folder. Copy it there first.");
        }
        let resource = block_on(resources.request::<Model>(path)).map_err(|_| unreadable)?;
        let path = resources
            .resource_path(&resource)
            .unwrap_or(path.to_owned());
        // Before the file is locked: this reads the files that the model is from, and it may be one.
        let is_humanoid = Figure::of(graph, model).is_ok();
        let data = resource.data_ref();
        let source = &data.get_scene().graph;
        let clips: Vec<_> = clips_in(source)
            .map(|clip| clip.name().to_owned())
            .collect();
        if clips.is_empty() {
            return Err("has no clips. Export it with its animation.");
        }
        let misfit = "is for another skeleton, and only a humanoid's clips can be retargeted to a \
                      humanoid. Use clips that were made for this model.";
        Ok(Self {
            path,
            fit: fit(source, graph, model, is_humanoid).ok_or(misfit)?,
            clips,
            resource: resource.clone(),
        })
    }

    /// The clip at this place in `clips`, for the model. `figure` is the model's.
    pub fn import(
        &self,
        index: usize,
        graph: &Graph,
        model: Handle<Node>,
        figure: Option<&Figure>,
    ) -> Option<Animation> {
        let mut state = self.resource.state();
        let source = &state.data()?.get_scene().graph;
        let clip = clips_in(source).nth(index)?;
        if self.fit != Fit::Same {
            return Some(figure?.adopt(
                &Figure::of(source, source.get_root()).ok()?,
                clip,
                1.0,
                1.0,
            ));
        }
        let (mut clip, named) = (clip.clone(), nodes_by_name(graph, model));
        for binding in clip.track_bindings_mut().values_mut() {
            let node = source.try_get_node(binding.target).ok();
            // The model's own place is the character's business.
            let counterpart = node
                .and_then(|node| named.get(bare_name(node)))
                .filter(|node| **node != model);
            binding.target = counterpart.copied().unwrap_or_default();
        }
        Some(clip)
    }
}
