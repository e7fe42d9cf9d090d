//! What Make Character works on while its dialog is open. The scene stays as it is until the end.

use crate::{
    host::{assets::file_name, focus::Focus, guard::attempt},
    import::{self, Opened},
    make::{file_of, Control, Made, Recipe, Refusal, Survey},
    scene::{edits::Edits, nodes::Vec3, swap, trial_faults},
    try_character,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::pool::Handle,
    engine::Engine,
    graph::SceneGraph,
    scene::{animation::AnimationPlayer, graph::Graph, node::Node, Scene, SceneContainer},
};
use std::path::Path;

/// What Make Character is used on.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Selection,
    /// A model that is not in the scene yet, and where it is to stand.
    File(&'a Path, Vec3),
}

pub struct Draft {
    pub survey: Survey,
    /// A copy of the scene with `preparation` applied. Its nodes have the same handles.
    pub graph: Graph,
    /// What is to be said of the model's file.
    pub notice: Option<String>,
    scene: Handle<Scene>,
    /// What puts a file or a repaired copy into the scene. It is undone, and holds their handles.
    preparation: Edits,
}

/// One line on what a copy mends.
pub fn repair_notice(original: &Path, opened: &Opened, resources: &ResourceManager) -> String {
    let name = file_name(original);
    let copy = resources.resource_path(&opened.resource);
    let (copy, repairs) = (
        file_name(&copy.unwrap_or_default()),
        opened.repairs.join("; "),
    );
    format!("\"{name}\" is used through its repaired copy \"{copy}\": {repairs}.")
}

/// For a panic over what came from a file.
pub fn broken(name: &str, cause: String) -> Refusal {
    Refusal(format!(
        "\"{name}\" holds something that Make Character cannot work with ({cause}). Export it again."
    ))
}

/// Puts the model into the scene as it was meant, and records that in `edits`.
struct DraftPreparer<'a> {
    scene: &'a mut Scene,
    root: Handle<Node>,
    resources: &'a ResourceManager,
    edits: Edits,
    notice: Option<String>,
}

impl DraftPreparer<'_> {
    fn survey(&mut self, subject: Subject, selected: Handle<Node>) -> Result<Survey, Refusal> {
        let mut survey = match subject {
            Subject::File(path, position) => self.place(path, position)?,
            Subject::Selection => {
                let survey = Survey::of(&self.scene.graph, self.root, selected)?;
                match self.swap_for_copy(&survey) {
                    Some(subject) => Survey::of(&self.scene.graph, self.root, subject)?,
                    None => survey,
                }
            }
        };
        survey.find_clips(&self.scene.graph, self.resources);
        if let Some(earlier) = survey.earlier.as_mut().filter(|_| !self.edits.is_empty()) {
            // The misread model may have had no clip for a role, as one that lies flat has no
            // built-in ones. With no record of earlier choices, empty roles are filled.
            earlier.files = None;
            survey.find_clips(&self.scene.graph, self.resources);
        }
        Ok(survey)
    }

    fn place(&mut self, path: &Path, position: Vec3) -> Result<Survey, Refusal> {
        let original = import::original_of(path);
        let opened = import::open(&original, self.resources)?;
        if !opened.repairs.is_empty() {
            self.notice = Some(repair_notice(&original, &opened, self.resources));
        }
        let edits = &mut self.edits;
        let model = swap::place(self.scene, edits, &opened.resource, self.root, position);
        Survey::of(&self.scene.graph, self.root, model)
    }

    /// If the model is replaced, returns the node to survey now.
    fn swap_for_copy(&mut self, survey: &Survey) -> Option<Handle<Node>> {
        let (graph, model) = (&self.scene.graph, survey.model?);
        let file = file_of(graph, model, self.resources)?;
        let original = import::original_of(&file);
        let opened = import::open(&original, self.resources)
            .inspect_err(|refusal| self.notice = Some(refusal.to_string()))
            .ok()?;
        if opened.repairs.is_empty() || original != file {
            return None;
        }
        let is_instance = |node: &Node| {
            let path = node
                .resource()
                .and_then(|r| self.resources.resource_path(&r));
            node.is_resource_instance_root() && path.as_ref() == Some(&file)
        };
        let instance = graph
            .traverse_iter(model)
            .find(|(_, node)| is_instance(node));
        let obstacle = match instance {
            None => "is part of a prefab. Open the prefab, and use Make Character there",
            Some(_) if !survey.takes_clips() => {
                "stays, since your own state machine plays its clips. Remove that to use the copy"
            }
            Some((old, _)) => {
                self.notice = Some(repair_notice(&original, &opened, self.resources));
                let edits = &mut self.edits;
                let new = swap::replace(self.scene, edits, &opened.resource, self.root, old);
                let model = if old == model { new } else { model };
                return Some(survey.body.unwrap_or(model));
            }
        };
        let (name, repairs) = (file_name(&original), opened.repairs.join("; "));
        self.notice = Some(format!(
            "\"{name}\" needs repair: {repairs}. But the model {obstacle}."
        ));
        None
    }
}

fn copy_of(graph: &Graph, root: Handle<Node>) -> Graph {
    let (all, untouched) = (&mut |_, _: &_| true, &mut |_, _: &mut _| {});
    graph
        .clone_ex(root, true, all, untouched, &mut |_, _, _| {})
        .0
}

impl Draft {
    /// It must end in `make` or `discard`.
    pub fn new(subject: Subject, focus: Focus, engine: &mut Engine) -> Result<Self, Refusal> {
        let mut preparer = DraftPreparer {
            scene: &mut engine.scenes[focus.scene],
            root: focus.root,
            resources: &engine.resource_manager,
            edits: Edits::default(),
            notice: None,
        };
        let survey = attempt(|| preparer.survey(subject, focus.selected));
        let (graph, mut preparation) = (&mut preparer.scene.graph, preparer.edits);
        let copy = copy_of(graph, focus.root);
        preparation.undo(graph);
        let name = || match subject {
            Subject::Selection => graph[focus.selected].name_owned(),
            Subject::File(path, _) => file_name(path),
        };
        match survey.unwrap_or_else(|cause| Err(broken(&name(), cause))) {
            Ok(survey) => Ok(Self {
                survey,
                graph: copy,
                notice: preparer.notice,
                scene: focus.scene,
                preparation,
            }),
            Err(refusal) => {
                preparation.forget(graph);
                Err(refusal)
            }
        }
    }

    /// What the dialog starts with. A character whose model is replaced has clips that were made
    /// for the old one, so they are all imported again.
    pub fn proposal(&self) -> Recipe {
        let mut recipe = self.survey.proposal(Control::Player);
        let earlier = self.survey.earlier.as_ref();
        if let Some(earlier) = earlier.filter(|_| !self.preparation.is_empty()) {
            let player = self
                .graph
                .try_get_of_type::<AnimationPlayer>(earlier.player);
            let has = |clip: &&str| {
                let clips = player.as_ref().map(|player| player.animations());
                clips.is_ok_and(|clips| clips.find_by_name_ref(clip).is_some())
            };
            recipe.reimport = true;
            recipe.import_spares |= self.survey.spare_clips(&recipe).iter().any(has);
        }
        recipe
    }

    /// Makes the character in the scene. Its edits start with the model's placing or replacing.
    pub fn make(self, recipe: &Recipe, scenes: &mut SceneContainer) -> Result<Made, Refusal> {
        let (graph, mut edits) = (&mut scenes[self.scene].graph, self.preparation);
        edits.redo(graph);
        let made = attempt(|| {
            let mut made = self.survey.make_undoably(graph, recipe)?;
            // The user may have mended a fault by hand, which leaves nothing to add.
            if made.report.is_none() && !trial_faults::of(graph, made.body).is_empty() {
                made.report = try_character(graph, made.body);
            }
            Ok(made)
        });
        match made.unwrap_or_else(|cause| Err(broken(&self.survey.name, cause))) {
            Ok(mut made) => {
                edits.append(made.edits);
                if let Some(report) = &made.report {
                    trial_faults::record(graph, &mut edits, made.body, &report.faults());
                }
                made.edits = edits;
                Ok(made)
            }
            Err(refusal) => {
                edits.undo(graph);
                edits.forget(graph);
                Err(refusal)
            }
        }
    }

    pub fn discard(self, scenes: &mut SceneContainer) {
        match scenes.try_get_mut(self.scene) {
            Ok(scene) => self.preparation.forget(&mut scene.graph),
            // The scene has closed, and the engine panics over a reserved handle that is dropped.
            Err(_) => std::mem::forget(self.preparation),
        }
    }
}
