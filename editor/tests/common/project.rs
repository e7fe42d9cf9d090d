//! A project in a scratch folder, with a small level and the models asked for.

use super::{v, Vec3};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2},
        color::Color,
        pool::Handle,
        visitor::Visitor,
    },
    material::{Material, MaterialResource},
    renderer::QualitySettings,
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
        EnvironmentLightingSource, Scene,
    },
};
use fyroxed_base::settings::{scene::SceneSettings, Settings};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
};

pub const SCENE: &str = "data/scene.rgs";
/// Pixels.
pub const WINDOW_WIDTH: u32 = 1280;
pub const WINDOW_HEIGHT: u32 = 720;

/// The engine works from the process's working directory, so there is one project at a time.
pub struct Project(MutexGuard<'static, ()>);

pub fn mannequin() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../data/mannequin.glb")
}

pub fn at(name: &str, position: Vec3) -> BaseBuilder {
    let transform = TransformBuilder::new().with_local_position(position);
    let base = BaseBuilder::new().with_name(name);
    base.with_local_transform(transform.build())
}

/// A static body with one collider.
pub fn solid(graph: &mut Graph, base: BaseBuilder, shape: ColliderShape) -> Handle<Node> {
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let body = RigidBodyBuilder::new(base.with_child(collider.build(graph)));
    let body = body.with_body_type(RigidBodyType::Static);
    body.build(graph).to_base()
}

/// A box that is solid and can be seen.
pub fn block(
    graph: &mut Graph,
    name: &str,
    centre: Vec3,
    size: Vec3,
    color: Color,
) -> Handle<Node> {
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&size));
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(cube))
        .with_material(MaterialResource::new_embedded(material));
    let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface.build()]);
    let base = at(name, centre).with_child(mesh.build(graph));
    let half = size / 2.0;
    solid(graph, base, ColliderShape::cuboid(half.x, half.y, half.z))
}

/// Evenly lit, with no sky.
pub fn empty_scene() -> Scene {
    let mut scene = Scene::new();
    scene.set_skybox(None);
    scene.rendering_options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    scene.rendering_options.ambient_lighting_color = Color::WHITE;
    scene
}

pub fn save(scene: &mut Scene, path: &str) {
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_file(path).unwrap();
}

/// Small and plain, for software rendering. The editor's camera looks at the origin.
fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.windows.window_position = Vector2::zeros();
    settings.windows.window_size = Vector2::new(WINDOW_WIDTH, WINDOW_HEIGHT).cast();
    settings.windows.window_maximized = false;
    settings.graphics.quality = QualitySettings::low();
    settings.graphics.draw_grid = false;
    settings.debugging.show_bounds = false;
    settings.general.suspend_unfocused_editor = true;
    let mut scene = SceneSettings::default();
    let camera = &mut scene.camera_settings;
    camera.position = v(0.0, 0.5, -1.0);
    camera.yaw = 0.0;
    camera.pitch = 0.5f32.atan();
    settings.scene_settings.insert(SCENE.into(), scene);
    settings
}

impl Project {
    /// The level has a grey floor whose top is at 0, and whatever `build` adds.
    pub fn new(
        name: &str,
        files: &[PathBuf],
        build: impl FnOnce(&mut Graph),
        configure: impl FnOnce(&mut Settings),
    ) -> Self {
        static ONLY: Mutex<()> = Mutex::new(());
        let only = ONLY.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("editor")
            .join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(folder.join("data/models")).unwrap();
        for file in files {
            let copy = folder.join("data/models").join(file.file_name().unwrap());
            fs::write(copy, fs::read(file).unwrap()).unwrap();
        }
        std::env::set_current_dir(folder).unwrap();

        let mut scene = empty_scene();
        let (size, grey) = (v(100.0, 1.0, 100.0), Color::opaque(120, 120, 120));
        block(&mut scene.graph, "Floor", v(0.0, -0.5, 0.0), size, grey);
        build(&mut scene.graph);
        save(&mut scene, SCENE);
        let mut settings = settings();
        configure(&mut settings);
        settings.force_save();
        Self(only)
    }
}
