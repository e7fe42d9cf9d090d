//! The player and the enemies: instances of the prefabs, with what the game needs added.

use super::palette::ENEMY;
use crate::{clip::add_clip, v, zip_pose::zip_pose, Result, Vec3};
use executor::{tags, SHOVE_CLIP, SHOVE_SIGNAL};
use fyrox::{
    core::{pool::Handle, uuid::uuid},
    generic_animation::AnimationSignal,
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{animation::AnimationPlayer, graph::Graph, node::Node, Scene},
};
use surefoot::{bake_navigation, Knockdown, PathFollower, SlopeMovement, Traversal};

/// The share of the shove at which the arms are straight.
const IMPACT: f32 = 0.4375;

pub fn player(scene: &mut Scene, prefab: &ModelResource) -> Result<()> {
    let body = prefab.instantiate(scene);
    add_clip(&mut scene.graph, body, "Zip", 0.0, zip_pose);
    add_shove(&mut scene.graph, body)?;
    *movement(&mut scene.graph, body)?.shoves_characters = true;
    Ok(())
}

/// Also bakes their navmesh, so the level comes first.
pub fn enemies(scene: &mut Scene, prefab: &ModelResource, posts: &[Vec3]) -> Result<()> {
    let mut shell = Material::standard();
    shell.set_property("diffuseColor", ENEMY);
    let shell = MaterialResource::new_embedded(shell);
    let mut body = Handle::NONE;
    for post in posts {
        body = prefab.instantiate(scene);
        let graph = &mut scene.graph;
        add_shove(graph, body)?;
        *movement(graph, body)?.move_speed = 4.2;
        let (skin, _) = graph
            .find_by_name(body, "skin")
            .ok_or("the NPC has no skin")?;
        let skin = graph[skin].as_mesh_mut();
        let mut surfaces = skin.surfaces().to_vec();
        surfaces[0].set_material(shell.clone());
        // Changed surfaces no longer get their bones from the prefab, so the scene must keep them.
        surfaces.iter_mut().for_each(|it| it.bones.mark_modified());
        skin.set_surfaces(surfaces);

        let mut knockdown = Knockdown::default();
        *knockdown.gets_up_by_itself = true;
        *knockdown.get_up_delay = 1.0;
        let enemy = &mut graph[body];
        enemy.set_name("Enemy");
        enemy.set_tag(tags::ENEMY.into());
        enemy.set_position(*post);
        enemy.add_script(Traversal::default());
        enemy.add_script(PathFollower::default());
        enemy.add_script(knockdown);
    }
    scene.graph.update_hierarchical_data();
    bake_navigation(&mut scene.graph, body)?;
    Ok(())
}

fn movement(graph: &mut Graph, body: Handle<Node>) -> Result<&mut SlopeMovement> {
    Ok(graph[body]
        .try_get_script_mut()
        .ok_or("the prefab has no SlopeMovement")?)
}

/// Both hands are drawn back to the chest, and then thrust out.
fn shove_pose(bone: &str, share: f32) -> Vec3 {
    let rise = |from: f32, to: f32| ((share - from) / (to - from)).clamp(0.0, 1.0);
    let thrust = rise(0.25, IMPACT) - rise(0.7, 1.0);
    let (back, out) = match bone {
        "spine" | "chest" => (v(-6.0, 0.0, 0.0), v(11.0, 0.0, 0.0)),
        "head" => (v(8.0, 0.0, 0.0), v(-16.0, 0.0, 0.0)),
        "arm" => (v(25.0, 0.0, 25.0), v(-105.0, 0.0, 4.0)),
        "forearm" => (v(-130.0, 0.0, 0.0), v(-8.0, 0.0, 0.0)),
        "hand" => (v(-20.0, 0.0, 0.0), v(-55.0, 0.0, 0.0)),
        _ => (Vec3::zeros(), Vec3::zeros()),
    };
    back.lerp(&out, thrust)
}

fn add_shove(graph: &mut Graph, body: Handle<Node>) -> Result<()> {
    add_clip(graph, body, SHOVE_CLIP, 0.0, shove_pose);
    let added = graph[body].children().last().copied().unwrap_or_default();
    let player = graph.try_get_mut_of_type::<AnimationPlayer>(added)?;
    let id = uuid!("5c1f0a7e-93d4-4b62-8e15-2a7c6d90b3f1");
    for clip in player.animations_mut().iter_mut() {
        clip.add_signal(AnimationSignal::new(id, SHOVE_SIGNAL, IMPACT));
    }
    Ok(())
}
