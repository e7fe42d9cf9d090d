//! Keeps an undo or a deletion from closing the editor.
//!
//! Rapier 0.32 panics in every other step in which removals leave exactly one collider, as when Make
//! Solid is undone under a character. So each edited scene gets two more, which are never saved.

use fyrox::{
    core::algebra::Vector3,
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, ColliderBuilder, ColliderShape, InteractionGroups},
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
    },
};
use fyroxed_base::{scene::GameScene, Editor};

const NAME: &str = "Surefoot's spare colliders";
/// Metres. Too small and too far down to be seen when physics is drawn.
const RADIUS: f32 = 0.001;
const DEPTH: f32 = 1000.0;

/// Adds them to the current scene, unless it has them.
pub fn add(editor: &mut Editor) {
    let controller = editor.scenes.current_scene_controller_ref();
    let Some(game) = controller.downcast_ref::<GameScene>() else {
        return;
    };
    let graph = &mut editor.engine.scenes[game.scene].graph;
    let mut own_nodes = graph[game.editor_objects_root].children().iter();
    if own_nodes.any(|node| graph[*node].name() == NAME) {
        return;
    }
    let place = TransformBuilder::new().with_local_position(Vector3::y() * -DEPTH);
    let mut base = BaseBuilder::new()
        .with_name(NAME)
        .with_local_transform(place.build());
    for _ in 0..2 {
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(ColliderShape::ball(RADIUS))
            .with_sensor(true)
            .with_collision_groups(InteractionGroups::new(BitMask(0), BitMask(0)));
        base = base.with_child(collider.build(graph));
    }
    let body = RigidBodyBuilder::new(base)
        .with_body_type(RigidBodyType::Static)
        .build(graph);
    graph.link_nodes(body, game.editor_objects_root);
}
