//! What the plugin does to the scene. Each action is one step on the editor's undo stack.

use crate::{
    host::{
        commands::Undoable,
        draft::{repair_notice, Draft},
        focus::Focus,
    },
    import,
    make::{Made, Recipe, Refusal},
    scene::{edits::Edits, nodes::Vec3, swap},
};
use fyrox::{core::log::Log, graph::SceneGraph};
use fyroxed_base::Editor;
use std::path::Path;
use surefoot::preset::Preset;

/// Returns what the user must be told of its trial, if that has found faults.
pub fn make_character(
    draft: Draft,
    recipe: &Recipe,
    focus: Focus,
    editor: &mut Editor,
) -> Result<Option<String>, Refusal> {
    let mut made = draft.make(recipe, &mut editor.engine.scenes)?;
    let graph = &mut editor.engine.scenes[focus.scene].graph;
    let name = graph[made.body].name_owned();
    log(&made, &name);
    if !made.edits.is_empty() {
        made.edits.undo(graph);
        let command = Undoable::new("Make Character", made.edits).selecting(made.body);
        editor.message_sender.do_command(command);
    }
    let faults = made.report.map(|report| report.faults().join("\n\n"));
    let faults = faults.filter(|faults| !faults.is_empty());
    Ok(
        faults
            .map(|faults| format!("\"{name}\" was made, but its trial found faults.\n\n{faults}")),
    )
}

/// Says what was made, and how its trial went.
fn log(made: &Made, name: &str) {
    if made.added.is_empty() {
        Log::info(format!("Surefoot: \"{name}\" lacks nothing"));
    } else {
        let added = made.added.join(", ");
        Log::info(format!("Surefoot: made \"{name}\". Added: [{added}]"));
    }
    for clip in &made.unmeasured {
        Log::warn(format!(
            "Surefoot: the feet in \"{clip}\" show no steady speed, so \"{name}\" plays it as it \
             is. If they skate, list it in CharacterAnimator's `clip_speeds`."
        ));
    }
    let Some(report) = &made.report else {
        return;
    };
    let faults = report.faults();
    if faults.is_empty() {
        Log::info(format!("Surefoot: {}", report.summary()));
    }
    for fault in &faults {
        Log::warn(format!("Surefoot: {fault}"));
    }
}

/// Does for a file that the engine cannot load what dropping it on the scene does for any other.
pub fn place_repaired(
    path: &Path,
    position: Vec3,
    focus: Focus,
    editor: &mut Editor,
) -> Result<(), Refusal> {
    let resources = &editor.engine.resource_manager;
    let opened = import::open(path, resources)?;
    if !opened.repairs.is_empty() {
        Log::info(format!(
            "Surefoot: {}",
            repair_notice(path, &opened, resources)
        ));
    }
    let (scene, mut edits) = (&mut editor.engine.scenes[focus.scene], Edits::default());
    let model = swap::place(scene, &mut edits, &opened.resource, focus.root, position);
    edits.undo(&mut scene.graph);
    let command = Undoable::new("Add Repaired Model", edits).selecting(model);
    editor.message_sender.do_command(command);
    Ok(())
}

/// To the selected character, if there is one.
pub fn apply_preset(name: &str, preset: &Preset, focus: Focus, editor: &mut Editor) {
    let (graph, mut edits) = (
        &mut editor.engine.scenes[focus.scene].graph,
        Edits::default(),
    );
    if !graph.is_valid_handle(focus.character) {
        return;
    }
    let body = edits.scripts(graph, focus.character);
    preset.apply_to(body);
    Log::info(format!("Surefoot: applied {name} to \"{}\"", body.name()));
    edits.undo(graph);
    let command = Undoable::new(format!("Apply Preset {name}"), edits);
    editor.message_sender.do_command(command);
}
