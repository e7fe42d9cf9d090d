//! Drives a character from the keyboard.

use super::{checked::Checked, movement::find_character};
use crate::{
    engine::{self, find, nodes, Named, Reported, Reporter},
    geometry::{direction, level, Vec3},
    SlopeMovement,
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    event::{Event, WindowEvent},
    graph::SceneGraph,
    gui::{key::KeyBinding, message::KeyCode},
    keyboard::PhysicalKey,
    plugin::error::GameResult,
    scene::{camera::Camera, graph::Graph, node::Node},
    script::{ScriptContext, ScriptTrait},
    utils::{translate_key_from_ui, translate_key_to_ui},
};

/// Drives the [`SlopeMovement`] on its node from the keyboard, relative to the camera.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "92f1b6a3-7d48-4e0b-b3c5-0a6e58d1f4c7")]
#[visit(optional)]
pub struct PlayerInput {
    /// The key that walks away from the camera.
    pub forward: InheritableVariable<KeyBinding>,
    /// The key that walks towards the camera.
    pub back: InheritableVariable<KeyBinding>,
    /// The key that walks to the camera's left.
    pub left: InheritableVariable<KeyBinding>,
    /// The key that walks to the camera's right.
    pub right: InheritableVariable<KeyBinding>,
    /// The key that jumps. Letting go early makes the jump shorter.
    pub jump: InheritableVariable<KeyBinding>,
    /// The key to hold to sprint.
    pub sprint: InheritableVariable<KeyBinding>,
    /// The key to hold to crouch.
    pub crouch: InheritableVariable<KeyBinding>,
    /// Off ignores the keyboard, for menus and cutscenes.
    pub enabled: InheritableVariable<bool>,
    /// The node that directions are relative to. Unassigned: an enabled camera under the
    /// character, or else the scene's first.
    pub camera: InheritableVariable<Handle<Node>>,

    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

#[derive(Debug, Clone, Default)]
struct Live {
    held: Vec<KeyCode>,
    /// Those that game code has pressed since the last update.
    just_set: Vec<KeyCode>,
    /// The engine's time at which the next update is due, unless the script is put to sleep.
    next_update: Option<f32>,
    /// Whether the jump key went down, and whether it then came up, since the last update.
    jump_pressed: bool,
    jump_released: bool,
    /// What the character was last told, so that idle keys do not overrule game code.
    sent: (Vec3, bool, bool),
    /// Whether the keyboard is typing in the tuning panel.
    is_lent: bool,
    camera: Handle<Node>,
    reported: Reported<PlayerInput>,
}

impl Default for PlayerInput {
    fn default() -> Self {
        let key = |code| KeyBinding::Some(code).into();
        Self {
            forward: key(KeyCode::KeyW),
            back: key(KeyCode::KeyS),
            left: key(KeyCode::KeyA),
            right: key(KeyCode::KeyD),
            jump: key(KeyCode::Space),
            sprint: key(KeyCode::ShiftLeft),
            crouch: key(KeyCode::KeyC),
            enabled: true.into(),
            camera: Default::default(),
            live: Default::default(),
        }
    }
}

impl PlayerInput {
    /// Presses or lets go of a key as the keyboard would, for on-screen buttons and tests.
    pub fn set_key(&mut self, key: KeyCode, down: bool) {
        if down && !self.live.just_set.contains(&key) {
            self.live.just_set.push(key);
        }
        self.note_key(key, down);
    }

    fn note_key(&mut self, key: KeyCode, down: bool) {
        let live = &mut self.live;
        if live.is_lent || live.held.contains(&key) == down {
            return;
        }
        if down {
            live.held.push(key);
        } else {
            live.held.retain(|held| *held != key);
        }
        if *self.jump == key {
            live.jump_pressed |= down;
            live.jump_released = !down;
        }
    }

    pub(crate) fn lend_keyboard(&mut self, is_lent: bool) {
        self.live.is_lent = is_lent;
        if is_lent {
            self.live.held.clear();
        }
    }

    /// A script hears no key come up while its scene or its node is disabled.
    fn drop_missed_keys(&mut self, ctx: &ScriptContext) {
        let due = self.live.next_update.replace(ctx.elapsed_time + ctx.dt);
        if due.is_some_and(|due| ctx.elapsed_time > due) {
            for key in self.live.held.clone() {
                let is_down = ctx.input_state.is_key_down(translate_key_from_ui(key));
                self.note_key(key, is_down || self.live.just_set.contains(&key));
            }
        }
        self.live.just_set.clear();
    }

    fn is_held(&self, binding: &KeyBinding) -> bool {
        *self.enabled && self.live.held.iter().any(|key| binding == key)
    }

    fn find_camera(&mut self, graph: &Graph, character: Handle<Node>) -> Option<Handle<Node>> {
        if graph.is_valid_handle(*self.camera) {
            return Some(*self.camera);
        }
        let is_on = |node: &Node| {
            let camera = node.cast::<Camera>();
            camera.is_some_and(|camera| camera.is_enabled() && node.is_globally_enabled())
        };
        if !graph.try_get_node(self.live.camera).is_ok_and(is_on) {
            let mut candidates = graph.traverse_iter(character).chain(graph.pair_iter());
            self.live.camera = candidates.find(|(_, node)| is_on(node))?.0;
        }
        Some(self.live.camera)
    }

    fn direction(&mut self, graph: &Graph, character: Handle<Node>) -> Vec3 {
        let axis = |plus, minus| f32::from(self.is_held(plus)) - f32::from(self.is_held(minus));
        let (ahead, leftward) = (
            axis(&self.forward, &self.back),
            axis(&self.left, &self.right),
        );
        if (ahead, leftward) == (0.0, 0.0) {
            return Vec3::zeros();
        }
        let own_up = graph[character]
            .try_get_script()
            .and_then(SlopeMovement::up);
        let up = own_up.unwrap_or_else(|| engine::up(graph));
        let camera = self.find_camera(graph, character);
        let view = camera.map(|camera| nodes::world_pose(graph, camera).rotation);
        // From the camera's side, which stays level even when it looks straight down.
        let left = level(view.unwrap_or_default() * Vec3::x(), up);
        direction(left.cross(&up) * ahead + left * leftward).unwrap_or_default()
    }

    fn drive(&mut self, graph: &mut Graph, node: Handle<Node>) {
        let mut reporter = self.live.reported.on(&graph[node]);
        input_camera(graph, *self.camera, &mut reporter);
        let Some(character) = find_character(graph, node, &mut reporter) else {
            return;
        };
        let direction = self.direction(graph, character);
        let now = (
            direction,
            self.is_held(&self.sprint),
            self.is_held(&self.crouch),
        );
        let sent = std::mem::replace(&mut self.live.sent, now);
        let Some(movement) = graph[character].try_get_script_mut::<SlopeMovement>() else {
            return;
        };
        if now.0 != sent.0 || now.0 != Vec3::zeros() {
            movement.steer(now.0);
        }
        if now.1 != sent.1 {
            movement.set_sprinting(now.1);
        }
        if now.2 != sent.2 {
            movement.set_crouching(now.2);
        }
        if std::mem::take(&mut self.live.jump_pressed) && *self.enabled {
            movement.jump();
        }
        if std::mem::take(&mut self.live.jump_released) {
            movement.release_jump();
        }
    }
}

impl ScriptTrait for PlayerInput {
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        self.live.camera = Handle::NONE;
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, ctx: &mut ScriptContext) -> GameResult {
        match event {
            Event::WindowEvent {
                event: WindowEvent::KeyboardInput { event, .. },
                ..
            } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.note_key(translate_key_to_ui(code), event.state.is_pressed());
                }
            }
            // Keys that come up while another window has the focus are never reported.
            Event::WindowEvent {
                event: WindowEvent::Focused(false),
                ..
            } => self.live.held.clear(),
            _ => return Ok(()),
        }
        // At once, so that the press counts in the next update whichever script runs first.
        self.drive(&mut ctx.scene.graph, ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.drop_missed_keys(ctx);
        self.drive(&mut ctx.scene.graph, ctx.handle);
        Ok(())
    }
}

impl Named for PlayerInput {
    const NAME: &'static str = "PlayerInput";
}

impl Checked for PlayerInput {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        find_character(graph, node, reporter);
        input_camera(graph, *self.camera, reporter);
    }
}

/// `camera`, if it is to be used.
fn input_camera(
    graph: &Graph,
    camera: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    find::assigned(graph, "camera", camera, "a camera", || true, reporter)
}
