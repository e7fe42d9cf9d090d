//! Model files in the asset browser: the one that is selected, and one that is dropped on the scene.

use crate::{import, make::Refusal, scene::nodes::Vec3};
use fyrox::{
    core::{
        algebra::Vector2,
        math::{plane::Plane, ray::Ray},
        pool::Handle,
    },
    graph::SceneGraph,
    gui::{message::UiMessage, widget::WidgetMessage, UiNode},
};
use fyroxed_base::{
    asset::item::{AssetItem, AssetItemMessage},
    camera::PickingOptions,
    scene::GameScene,
    Editor,
};
use std::path::{Path, PathBuf};

/// A model file, and what Fyrox would get wrong in it.
#[derive(Clone, PartialEq)]
pub struct ModelFile {
    pub path: PathBuf,
    pub repairs: Result<Vec<String>, Refusal>,
}

pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

impl ModelFile {
    pub fn read(path: PathBuf) -> Self {
        let repairs = match import::original_of(&path) == path {
            true => import::needed_repairs(&path),
            false => Ok(Vec::new()),
        };
        Self { path, repairs }
    }

    /// What the inspector says of it, unless it is sound.
    pub fn note(&self) -> Option<String> {
        match &self.repairs {
            Ok(repairs) if repairs.is_empty() => None,
            Ok(repairs) => Some(format!(
                "This file needs repair: {}. Make Character writes a repaired copy beside it.",
                repairs.join("; ")
            )),
            Err(refusal) => Some(refusal.to_string()),
        }
    }
}

fn path_of(item: Handle<UiNode>, editor: &Editor) -> Option<PathBuf> {
    let ui = editor.engine.user_interfaces.first();
    ui.try_get_of_type::<AssetItem>(item)
        .ok()?
        .relative_path()
        .ok()
}

/// The file or folder that `message` selects. The editor keeps its selection of assets private.
pub fn selected_by(message: &UiMessage, editor: &Editor) -> Option<PathBuf> {
    match message.data()? {
        AssetItemMessage::Select(true) => path_of(message.destination(), editor),
        _ => None,
    }
}

/// The model file that `message` drops on the scene's view, if the editor has failed to load it.
pub fn failed_drop(message: &UiMessage, editor: &Editor) -> Option<PathBuf> {
    let WidgetMessage::Drop(item) = message.data_from(editor.scene_viewer.frame())? else {
        return None;
    };
    let controller = editor.scenes.current_scene_controller_ref();
    let is_loaded = controller
        .downcast_ref::<GameScene>()?
        .preview_instance
        .is_some();
    path_of(*item, editor).filter(|path| !is_loaded && import::is_model(path))
}

/// From the editor's camera through the middle of its view.
pub fn line_of_sight(editor: &Editor) -> Option<Ray> {
    let controller = editor.scenes.current_scene_controller_ref();
    let game = controller.downcast_ref::<GameScene>()?;
    let camera = &editor.engine.scenes[game.scene].graph[game.camera_controller.camera];
    let look = camera.look_vector().try_normalize(f32::EPSILON)?;
    Some(Ray::new(camera.global_position(), look))
}

/// What is seen at a point of the screen, or else the point there that is as high as the origin.
pub fn point_seen_at(screen: Vector2<f32>, editor: &mut Editor) -> Option<Vec3> {
    let view = editor
        .scene_viewer
        .frame_bounds(editor.engine.user_interfaces.first());
    let controller = editor.scenes.current_scene_controller_mut();
    let game = controller.downcast_mut::<GameScene>()?;
    let (graph, cursor_pos) = (
        &editor.engine.scenes[game.scene].graph,
        screen - view.position,
    );
    let options = PickingOptions {
        cursor_pos,
        editor_only: false,
        filter: None,
        ignore_back_faces: editor.settings.selection.ignore_back_faces,
        use_picking_loop: false,
        method: Default::default(),
        settings: &editor.settings.selection,
    };
    let picked = game.camera_controller.pick(graph, options);
    picked.map(|picked| picked.position).or_else(|| {
        let ray = graph[game.camera_controller.camera].make_ray(cursor_pos, view.size);
        ray.plane_intersection_point(&Plane::from_normal_and_point(&Vec3::y(), &Vec3::zeros())?)
    })
}
