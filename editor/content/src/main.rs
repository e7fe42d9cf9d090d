//! Writes the mannequin, the prefabs and the playground into `data/`, replacing what is there.
//!
//! Run it from the workspace's root: `cargo run --package content`. With `-- scene` it writes only
//! the playground's scene and its signs.

mod character;
#[path = "../../../game/examples/playable/clip.rs"]
mod clip;
mod mannequin;
mod playground;
mod shapes;
#[path = "../../../game/examples/zip_line/pose.rs"]
mod zip_pose;

use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::{algebra::Vector3, futures::executor::block_on, visitor::Visitor},
    scene::{base::BaseBuilder, transform::TransformBuilder, Scene},
};
use std::{error::Error, path::Path};

type Vec3 = Vector3<f32>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

fn named(name: &str, position: Vec3) -> BaseBuilder {
    let transform = TransformBuilder::new().with_local_position(position);
    BaseBuilder::new()
        .with_name(name)
        .with_local_transform(transform.build())
}

/// Loads a file that has just been written. Scanning gives it its `.meta` if it has none.
fn load<T: TypedResourceData>(resources: &ResourceManager, path: &str) -> Result<Resource<T>> {
    resources.update_or_load_registry();
    block_on(resources.request::<T>(path)).map_err(|error| format!("{path}: {error:?}").into())
}

fn save(mut scene: Scene, path: &str) -> Result<()> {
    scene.graph.update_hierarchical_data();
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor)?;
    Ok(visitor.save_ascii_to_file(path)?)
}

fn main() -> Result<()> {
    if !Path::new("data").is_dir() {
        return Err("there is no data/ here: run this from the workspace's root".into());
    }
    let engine = headless_engine::start(surefoot::register);
    let resources = &engine.resource_manager;

    if std::env::args().nth(1).as_deref() != Some("scene") {
        std::fs::write("data/mannequin.glb", mannequin::glb())?;
        playground::write_grid("data/grid.png")?;
        resources.update_or_load_registry();
        let model = surefoot_editor::open_model(Path::new("data/mannequin.glb"), resources)?;
        save(character::player(&model)?, "data/player.rgs")?;
        save(character::npc(&model)?, "data/npc.rgs")?;
    }
    let assets = playground::Assets {
        grid: load(resources, "data/grid.png")?,
        player: load(resources, "data/player.rgs")?,
        npc: load(resources, "data/npc.rgs")?,
    };
    save(playground::scene(&assets, resources)?, "data/scene.rgs")?;
    resources.update_or_load_registry();
    Ok(())
}
