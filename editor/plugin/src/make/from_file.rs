//! From a model file to a player, with no editor.

use super::{Control, Made, Refusal, Survey};
use crate::import;
use fyrox::{
    asset::manager::ResourceManager,
    core::{log::Log, pool::Handle},
    graph::SceneGraph,
    resource::model::ModelResourceExtension,
    scene::{node::Node, Scene},
};
use std::path::Path;

/// Puts the model in a file into `scene`, at its origin, and makes it a player as the Make Character
/// dialog does with its defaults. Returns the body.
///
/// The file is under the project's `data` folder. Clip files beside it are used, and a file that Fyrox
/// would misread gets a repaired copy beside it. The log names any clip file that cannot be used, and
/// whatever looks wrong when the character is [tried](crate::try_character). A refusal leaves the scene
/// as it was.
///
/// ```no_run
/// use fyrox::{asset::manager::ResourceManager, scene::Scene};
/// use std::path::Path;
///
/// fn add_hero(scene: &mut Scene, resources: &ResourceManager) {
///     match surefoot_editor::make_character(scene, resources, Path::new("data/hero/Hero.fbx")) {
///         Ok(body) => scene.graph[body].set_name("Hero"),
///         Err(refusal) => eprintln!("{refusal}"),
///     }
/// }
/// ```
pub fn make_character(
    scene: &mut Scene,
    resources: &ResourceManager,
    path: &Path,
) -> Result<Handle<Node>, Refusal> {
    let (survey, made) = make_from_file(scene, resources, path)?;
    let unusable = survey.unusable_files.iter().map(Refusal::to_string);
    for warning in unusable.chain(made.report.iter().flat_map(|report| report.faults())) {
        Log::warn(format!("Surefoot: {warning}"));
    }
    Ok(made.body)
}

pub(crate) fn make_from_file(
    scene: &mut Scene,
    resources: &ResourceManager,
    path: &Path,
) -> Result<(Survey, Made), Refusal> {
    let model = import::open(path, resources)?.resource.instantiate(scene);
    let graph = &mut scene.graph;
    let made = Survey::of(graph, graph.get_root(), model).and_then(|mut survey| {
        survey.find_clips(graph, resources);
        let made = survey.make_undoably(graph, &survey.proposal(Control::Player))?;
        Ok((survey, made))
    });
    made.inspect_err(|_| graph.remove_node(model))
}
