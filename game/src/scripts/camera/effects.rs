//! What a camera does to its character: it may turn the body, aim with it and hide the model.

use super::{camera_at, FollowCamera};
use crate::{
    engine::{nodes, Directory, Saved, SceneState},
    geometry::Vec3,
    present::{
        camera::{BodyView, HiddenModel, ModelHider, StandIn},
        CameraAim,
    },
    scripts::movement::character_at,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{camera::Camera, graph::Graph, node::Node},
};
use std::mem::{replace, take};

/// The default releases the character.
#[derive(Default)]
pub struct Effects {
    pub target: Handle<Node>,
    /// The way that the character is to face, if not its own.
    pub facing: Option<Facing>,
    pub hides_model: bool,
    /// What the camera still sees of a hidden model, besides its shadow.
    pub body_view: Option<BodyView>,
}

#[derive(Clone, Copy)]
pub struct Facing {
    /// The horizontal way that the model turns.
    pub heading: Vec3,
    /// The way that its upper body aims, if it does.
    pub view: Option<Vec3>,
}

fn face(graph: &mut Graph, body: Handle<Node>, facing: Option<Facing>) {
    let node = graph.try_get_node_mut(body).ok();
    let Some(movement) = node.and_then(|body| body.try_get_script_mut::<SlopeMovement>()) else {
        return;
    };
    movement.set_facing_direction(facing.map(|facing| facing.heading));
    // The animator is nearly always on the body itself, where this search starts.
    let aims = &mut |node: &Node| {
        node.try_get_script_component::<Saved<CameraAim>>()
            .is_some()
    };
    let animator = graph.find_handle(body, aims);
    let node = graph.try_get_node_mut(animator).ok();
    if let Some(aim) = node.and_then(|node| node.try_get_script_component_mut::<Saved<CameraAim>>())
    {
        aim.view = facing.and_then(|facing| facing.view);
    }
}

fn is_on(node: &Node) -> bool {
    node.is_globally_enabled() && node.cast::<Camera>().is_none_or(Camera::is_enabled)
}

/// Lets go of the characters of cameras that are off. A script on a disabled node cannot do that
/// itself. Call before the late updates, in which another camera may take over.
pub fn release_characters(graph: &mut Graph, directory: &Directory) {
    let is_off_and_facing = |node: &Node| {
        let script = node.try_get_script::<FollowCamera>();
        !is_on(node) && script.is_some_and(|script| script.live.rig.sets_facing)
    };
    for camera in directory.cameras() {
        // The script may be on a pivot that carries the camera.
        let found = nodes::ancestry(graph, *camera).find(|(_, node)| is_off_and_facing(node));
        let Some((node, _)) = found else {
            continue;
        };
        let above = character_at(graph, node).unwrap_or_default();
        if let Some(script) = graph[node].try_get_script_mut::<FollowCamera>() {
            script.live.rig.sets_facing = false;
            // A script that was saved as its camera went off has never started, and knows no target.
            let known = [script.live.target, *script.target];
            let target = known.into_iter().find(|target| target.is_some());
            face(graph, target.unwrap_or(above), None);
        }
    }
}

/// The hider of another camera that hides `target`.
fn other_hider<'a>(
    graph: &'a Graph,
    cameras: &[Handle<Node>],
    target: Handle<Node>,
) -> Option<&'a ModelHider> {
    let carriers = cameras
        .iter()
        .flat_map(|camera| nodes::ancestry(graph, *camera));
    let mut scripts = carriers.filter_map(|(_, node)| node.try_get_script::<FollowCamera>());
    let found = scripts.find(|script| script.live.target == target && script.hider.is_hiding());
    found.map(|script| &script.hider)
}

impl FollowCamera {
    pub(super) fn apply_effects(
        &mut self,
        effects: Effects,
        graph: &mut Graph,
        scene: &SceneState,
        node: Handle<Node>,
    ) {
        let cameras = scene.directory.cameras();
        let camera = camera_at(graph, node).unwrap_or(node);
        let target = effects.target;
        let mut last_target = replace(&mut self.live.target, target);
        if target.is_some() && take(&mut self.live.has_just_started) {
            // A copy must not hide its model by the original's bit.
            self.hider.show(graph, camera, target);
            last_target = target;
        }
        let is_on = graph.try_get_node(node).is_ok_and(is_on);
        let facing = effects.facing.filter(|_| is_on);
        if replace(&mut self.live.rig.sets_facing, facing.is_some()) {
            face(graph, last_target, None);
        }
        if facing.is_some() {
            face(graph, target, facing);
        }

        if effects.hides_model {
            if !self.hider.is_hiding() {
                let other = other_hider(graph, cameras, target);
                self.hider.begin(graph, cameras, camera, other);
            }
            self.hider.hide(graph, camera, target);
        } else if self.hider.is_hiding() && other_hider(graph, cameras, last_target).is_some() {
            self.hider.leave(graph, camera);
        } else {
            self.hider.show(graph, camera, target);
        }

        let hidden = self.hider.mask().map(|mask| HiddenModel {
            camera,
            body: target,
            mask,
            view: effects.body_view,
        });
        let keeper = graph.try_get_node_mut(scene.keeper).ok();
        if let Some(stand_in) = keeper.and_then(|keeper| keeper.cast_mut::<StandIn>()) {
            stand_in.set(node, hidden);
        }
    }
}
