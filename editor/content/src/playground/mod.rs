//! The playground's scene. The player starts at the origin and looks along +Z.

mod builder;
mod cast;
mod course;
mod lane;
mod lettering;
mod yard;

pub use builder::write_grid;

use crate::{load, named, v, Result, Vec3};
use builder::LevelBuilder;
use fyrox::{
    asset::manager::ResourceManager,
    core::{algebra::UnitQuaternion, color::Color},
    resource::{model::ModelResource, texture::TextureResource},
    scene::{
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        EnvironmentLightingSource, Scene,
    },
};

const SIGNS: &str = "data/signs.png";

mod palette {
    use super::Color;

    pub const FLOOR: Color = Color::opaque(178, 184, 192);
    /// The capsule's lines stand out against it.
    pub const SLATE: Color = Color::opaque(84, 94, 122);
    pub const STONE: Color = Color::opaque(222, 218, 208);
    /// What is to be got over or under.
    pub const CLIMB: Color = Color::opaque(70, 185, 180);
    /// What moves.
    pub const MACHINE: Color = Color::opaque(80, 160, 225);
    pub const GRASS: Color = Color::opaque(140, 190, 120);
    pub const WOOD: Color = Color::opaque(226, 178, 104);
    pub const ICE: Color = Color::opaque(150, 235, 255);
    pub const SAND: Color = Color::opaque(235, 215, 160);
    pub const WATER: Color = Color::from_rgba(4, 50, 130, 150);
    /// The arrows and the signs' titles.
    pub const GUIDE: Color = Color::opaque(255, 208, 60);
    pub const DARK: Color = Color::opaque(34, 44, 70);
    pub const ENEMY: Color = Color::opaque(150, 60, 200);
}

pub struct Assets {
    pub grid: TextureResource,
    pub player: ModelResource,
    pub npc: ModelResource,
}

/// Also writes the texture of the signs.
pub fn scene(assets: &Assets, resources: &ResourceManager) -> Result<Scene> {
    let mut scene = Scene::new();
    cast::player(&mut scene, &assets.player)?;
    light(&mut scene);

    let mut builder = LevelBuilder {
        parent: scene.graph.get_root(),
        graph: &mut scene.graph,
        grid: &assets.grid,
        lettering: lettering::Lettering::new(),
    };
    yard::build(&mut builder);
    let posts = course::build(&mut builder);
    builder.lettering.save(SIGNS)?;
    builder.lettering.show(load(resources, SIGNS)?);

    cast::enemies(&mut scene, &assets.npc, &posts)?;
    Ok(scene)
}

fn light(scene: &mut Scene) {
    let options = &mut scene.rendering_options;
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(150, 160, 185);
    let light = BaseLightBuilder::new(named("Sun", v(0.0, 12.0, 0.0)))
        .with_color(Color::opaque(255, 244, 224))
        .with_scatter_enabled(false)
        .with_intensity(2.0);
    let sun = DirectionalLightBuilder::new(light).build(&mut scene.graph);
    // A directional light shines down its own Y axis.
    let tilt = UnitQuaternion::rotation_between(&Vec3::y(), &v(0.6, 0.85, -0.45));
    scene.graph[sun]
        .local_transform_mut()
        .set_rotation(tilt.unwrap_or_default());
}
