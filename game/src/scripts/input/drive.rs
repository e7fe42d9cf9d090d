//! Tells the character and its camera what the controls say.

use super::{input_camera, InputAction, PlayerInput};
use crate::{
    engine::{self, find, nodes},
    geometry::{direction, horizontal, Vec3},
    scripts::{camera::steady_rotation, movement::find_character},
    FollowCamera, SlopeMovement,
};
use fyrox::{
    core::{algebra::Vector2, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// The view tilts at this share of the speed at which it turns, since it has far less way to go.
const TILT_SPEED: f32 = 0.6;

/// What the character was last told, so that idle controls do not overrule game code.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Sent {
    direction: Vec3,
    sprint: bool,
    crouch: bool,
    aims: bool,
}

/// The keys, the pad and the touch controls, as two sticks.
#[derive(Default)]
struct Sticks {
    /// To the camera's right and away from it, with a length from 0 to 1.
    push: Vector2<f32>,
    /// Degrees per second to turn the view by.
    look: Vector2<f32>,
}

fn follow_camera(graph: &mut Graph, camera: Option<Handle<Node>>) -> Option<&mut FollowCamera> {
    graph.try_get_node_mut(camera?).ok()?.try_get_script_mut()
}

impl PlayerInput {
    fn find_camera(&mut self, graph: &Graph, character: Handle<Node>) -> Option<Handle<Node>> {
        if graph.is_valid_handle(*self.camera) {
            return Some(*self.camera);
        }
        let is_on = |camera: &Handle<Node>| {
            let camera = graph.try_get_node(*camera).ok();
            camera.and_then(find::enabled_camera).is_some()
        };
        if is_on(&self.live.own_camera) {
            return Some(self.live.own_camera);
        }
        let is_under = |camera: &Handle<Node>| nodes::is_within(graph, *camera, character);
        let follows = |camera: &Handle<Node>| {
            let follow_camera = graph[*camera].try_get_script::<FollowCamera>();
            follow_camera.is_some_and(|follow_camera| *follow_camera.target == character)
        };
        let scene = self.link.shared()?;
        let scene = scene.lock();
        let cameras = || scene.directory.cameras().iter().copied().filter(is_on);
        let own = cameras().find(is_under).or_else(|| cameras().find(follows));
        self.live.own_camera = own.unwrap_or_default();
        own.or_else(|| cameras().next())
    }

    /// `push` is to the camera's right and away from it.
    fn direction(&mut self, graph: &Graph, character: Handle<Node>, push: Vector2<f32>) -> Vec3 {
        if push == Vector2::zeros() {
            return Vec3::zeros();
        }
        let own_up = graph[character]
            .try_get_script()
            .and_then(SlopeMovement::up);
        let up = own_up.unwrap_or_else(|| engine::up(graph));
        let camera = self.find_camera(graph, character);
        let view = camera.map(|camera| steady_rotation(graph, camera));
        // From the camera's side, which stays horizontal even when it looks straight down.
        let left = horizontal(view.unwrap_or_default() * Vec3::x(), up);
        direction(left.cross(&up) * push.y - left * push.x).unwrap_or_default() * push.norm()
    }

    fn is_on(&self, action: InputAction, toggles: bool) -> bool {
        let button = self.live.buttons[action as usize];
        match toggles {
            true => button.is_toggled,
            false => button.is_down && *self.enabled,
        }
    }

    /// `self` has its numbers in range.
    fn read_sticks(&self, live: &super::Live) -> Sticks {
        if !*self.enabled {
            return Sticks::default();
        }
        let axis = |positive, negative| match (
            self.holds_key(live, positive),
            self.holds_key(live, negative),
        ) {
            (true, false) => 1.0,
            (false, true) => -1.0,
            _ => 0.0,
        };
        let keys = Vector2::new(
            axis(&self.right, &self.left),
            axis(&self.forward, &self.back),
        );
        let push = keys + self.gamepad.push(live.pad.left_stick) + live.move_input;
        let is_down = |action| live.buttons[action as usize].is_down;
        let walks = is_down(InputAction::Walk) && !is_down(InputAction::Sprint);
        let look = (self.gamepad.push(live.pad.right_stick) + live.look_input).cap_magnitude(1.0);
        Sticks {
            push: push.cap_magnitude(if walks { *self.walk_share } else { 1.0 }),
            // Squared, for fine aim near the middle.
            look: look * look.norm() * *self.gamepad.look_speed,
        }
    }

    /// `dt` is the time for which the view turns.
    pub(super) fn drive(&mut self, graph: &mut Graph, node: Handle<Node>, dt: f32) {
        let mut reported = take(&mut self.live.reported);
        let reporter = &mut reported.on(&graph[node]);
        input_camera(graph, *self.camera, reporter);
        let Sticks { push, look } = engine::in_range(self, reporter).read_sticks(&self.live);
        let character = find_character(graph, node, reporter);
        self.live.reported = reported;
        let Some(character) = character else {
            return;
        };
        let aims = self.is_on(InputAction::Aim, false);
        let turns = look != Vector2::zeros();
        let camera = (aims || turns || self.live.sent.aims)
            .then(|| self.find_camera(graph, character))
            .flatten();
        let now = Sent {
            direction: self.direction(graph, character, push),
            sprint: self.is_on(InputAction::Sprint, *self.toggle_sprint),
            crouch: self.is_on(InputAction::Crouch, *self.toggle_crouch),
            aims: aims && camera.is_some(),
        };
        let sent = std::mem::replace(&mut self.live.sent, now);

        if let Some(camera) = follow_camera(graph, camera) {
            let flip = if *camera.invert_y { 1.0 } else { -1.0 };
            camera.orbit(look.x * dt, look.y * dt * flip * TILT_SPEED);
        }
        let aimed = camera.filter(|_| aims);
        // A saved game does not say which camera was aiming, so the current camera is taken for it.
        let was_aimed =
            std::mem::replace(&mut self.live.aimed_camera, aimed).or(camera.filter(|_| sent.aims));
        for (camera, aims) in [(was_aimed, false), (aimed, true)] {
            if let Some(camera) = follow_camera(graph, camera).filter(|_| aimed != was_aimed) {
                camera.set_aiming(aims);
            }
        }
        if let Some(movement) = graph[character].try_get_script_mut::<SlopeMovement>() {
            self.tell_movement(movement, sent, now);
        }
    }

    /// Passes on what has changed from `sent` to `now`, and any press or release of the jump.
    fn tell_movement(&mut self, movement: &mut SlopeMovement, sent: Sent, now: Sent) {
        if now.direction != sent.direction || now.direction != Vec3::zeros() {
            movement.steer(now.direction);
        }
        // An instance of a saved game has this script's toggles, but its movement script has lost them.
        let is_resuming = self.live.grace > 0;
        if now.sprint != sent.sprint || is_resuming && now.sprint {
            movement.set_sprinting(now.sprint);
        }
        if now.crouch != sent.crouch || is_resuming && now.crouch {
            movement.set_crouching(now.crouch);
        }
        let jump = &mut self.live.buttons[InputAction::Jump as usize];
        if take(&mut jump.was_pressed) && *self.enabled {
            movement.jump();
        }
        if take(&mut jump.was_released) {
            movement.release_jump();
        }
    }
}
