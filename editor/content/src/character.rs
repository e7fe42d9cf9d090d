//! The player and NPC prefabs.

use crate::{mannequin::GAITS, named, states, v, Result, Vec3};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        animation::{absm::AnimationBlendingStateMachineBuilder, AnimationPlayer},
        camera::{CameraBuilder, PerspectiveProjection, Projection},
        collider::{ColliderBuilder, ColliderShape},
        node::Node,
        pivot::PivotBuilder,
        rigidbody::RigidBodyBuilder,
        Scene,
    },
};
use surefoot::{
    CharacterAnimator, ClipSpeed, DynamicCapsule, FollowCamera, PlayerInput, SlopeMovement,
};

/// A scene whose root is the character's body.
fn character(name: &str, model: &ModelResource) -> Result<(Scene, Handle<Node>)> {
    let mut scene = Scene::new();
    let model = model.instantiate(&mut scene);
    let graph = &mut scene.graph;
    // A model's nodes are matched to its file by name, so it gets a pivot rather than a new name.
    let pivot = PivotBuilder::new(named("Model", Vec3::zeros()).with_child(model)).build(graph);
    let player = graph.find_handle(model, &mut |node| node.cast::<AnimationPlayer>().is_some());
    let clips = graph.try_get_mut_of_type::<AnimationPlayer>(player)?;
    clips.set_auto_apply(false);
    let machine = states::machine(clips.animations_mut())?;
    let machine = AnimationBlendingStateMachineBuilder::new(named("StateMachine", Vec3::zeros()))
        .with_machine(machine)
        .with_animation_player(player.transmute())
        .build(graph);
    let capsule = ColliderBuilder::new(named("Capsule", Vec3::zeros()))
        .with_shape(ColliderShape::capsule(
            v(0.0, 0.25, 0.0),
            v(0.0, 1.55, 0.0),
            0.25,
        ))
        .build(graph);

    let mut animator = CharacterAnimator::default();
    *animator.clip_speeds = GAITS
        .map(|gait| ClipSpeed {
            clip: gait.name.into(),
            speed: gait.speed,
        })
        .into();
    *animator.parameters.running = "running".into();
    *animator.parameters.sprinting = "sprinting".into();
    *animator.parameters.falling = "falling".into();
    let base = named(name, Vec3::zeros())
        .with_child(capsule)
        .with_child(pivot)
        .with_child(machine)
        .with_script(SlopeMovement::default())
        .with_script(DynamicCapsule::default())
        .with_script(animator);
    let body = RigidBodyBuilder::new(base)
        .with_mass(70.0)
        .build(graph)
        .to_base();
    let old_root = graph.get_root();
    graph.change_hierarchy_root(old_root, body);
    graph.remove_node(old_root);
    Ok((scene, body))
}

pub fn player(model: &ModelResource) -> Result<Scene> {
    let (mut scene, body) = character("Player", model)?;
    let graph = &mut scene.graph;
    graph[body].add_script(PlayerInput::default());
    let base = named("Camera", v(0.0, 2.5, -3.9)).with_script(FollowCamera::default());
    let camera = CameraBuilder::new(base)
        .with_projection(Projection::Perspective(PerspectiveProjection {
            fov: 62f32.to_radians(),
            z_near: 0.05,
            z_far: 300.0,
        }))
        .build(graph);
    let tilt = UnitQuaternion::from_scaled_axis(Vec3::x() * 14f32.to_radians());
    graph[camera].local_transform_mut().set_rotation(tilt);
    graph.link_nodes(camera, body);
    Ok(scene)
}

pub fn npc(model: &ModelResource) -> Result<Scene> {
    let (mut scene, body) = character("Npc", model)?;
    let movement = scene.graph[body].try_get_script_mut::<SlopeMovement>();
    *movement.ok_or("the body has no movement")?.move_speed = 1.5;

    Ok(scene)
}
