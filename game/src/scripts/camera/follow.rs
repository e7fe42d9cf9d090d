//! One tick: finds the character, has the rig place the camera, and says what that means for the character.

use super::{
    effects::{Effects, Facing},
    find_camera_target, FollowCamera, Live,
};
use crate::{
    engine::{self, SceneState},
    geometry::Vec3,
    present::camera::{Framing, Posture, Subject, Viewpoint},
    scripts::movement::find_capsule,
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// The gap from the camera to the capsule, as a share of the character's height, under which the
/// model fills the view.
const HIDE_GAP: f32 = 0.16;
/// The gap over which a hidden model is shown again. It is wider, so that the model does not flicker.
const SHOW_GAP: f32 = 0.2;

impl FollowCamera {
    /// `None` with no character to follow.
    pub(super) fn follow(
        &self,
        live: &mut Live,
        scene: &mut SceneState,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<Effects> {
        let mut reporter = live.reported.on(&graph[node]);
        let settings = engine::in_range(self, &mut reporter);
        let players = scene.directory.players().iter().copied();
        let target = find_camera_target(graph, node, *self.target, players, &mut reporter)?;
        let capsule = find_capsule(graph, target, Handle::NONE, &mut reporter)?;

        let viewpoint = if *self.first_person {
            Viewpoint::FirstPerson
        } else if live.rig.is_aiming && !live.capture.is_lent() {
            Viewpoint::Aiming
        } else {
            Viewpoint::Behind
        };
        let subject = subject(graph, target, capsule, dt);
        let framing = settings.framing(viewpoint);
        let shot = live.rig.place(graph, scene, node, &subject, &framing, dt)?;

        let least_gap = if self.hider.is_hiding() {
            SHOW_GAP
        } else {
            HIDE_GAP
        };
        let is_pressed = shot.gap < least_gap * shot.subject_height;
        Some(Effects {
            target,
            facing: (viewpoint != Viewpoint::Behind).then_some(Facing {
                heading: shot.heading,
                view: shot.forward,
            }),
            hides_model: *self.hide_model && (is_pressed || *self.first_person),
        })
    }

    fn framing(&self, viewpoint: Viewpoint) -> Framing {
        Framing {
            viewpoint,
            distance: *self.distance,
            min_distance: *self.min_distance,
            max_distance: *self.max_distance,
            shoulder_offset: *self.shoulder_offset,
            aim_distance: *self.aim_distance,
            aim_shoulder_offset: *self.aim_shoulder_offset,
            focus_height: *self.focus_height,
            wall_clearance: *self.wall_clearance,
        }
    }
}

/// What the scripts on `body` tell of the character. A plain body has none.
fn subject(graph: &Graph, body: Handle<Node>, capsule: Handle<Node>, dt: f32) -> Subject {
    let movement = graph[body].try_get_script::<SlopeMovement>();
    let carried = |movement: &SlopeMovement| {
        (movement.velocity() - movement.relative_velocity()) * dt + movement.origin_shift()
    };
    let is_held = movement.is_some_and(SlopeMovement::holds_capsule);
    let fitter = graph[body].try_get_script::<DynamicCapsule>();
    let fitter = fitter.filter(|fitter| *fitter.enabled && !is_held);
    Subject {
        body,
        capsule,
        up: movement.and_then(SlopeMovement::up),
        ground_turn: movement.map_or(0.0, SlopeMovement::ground_turn),
        carried: movement.map_or(Vec3::zeros(), carried),
        correction: movement.map_or(Vec3::zeros(), SlopeMovement::correction_offset),
        posture: fitter.map(|fitter| Posture {
            standing_height: fitter.standing_height(),
            is_crouching: fitter.is_stooped() || movement.is_some_and(SlopeMovement::is_crouching),
            is_on_its_feet: movement.is_none_or(SlopeMovement::is_on_its_feet),
        }),
    }
}
