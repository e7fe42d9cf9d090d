//! Drives a character from the keyboard, a gamepad or touch controls.

mod controls;
#[cfg(feature = "gamepad")]
pub mod devices;
mod drive;
#[cfg(feature = "gamepad")]
pub mod gamepads;
mod pad;
mod resume;

pub use controls::InputAction;
pub use pad::{GamepadSettings, PadButton};

use super::{
    movement::find_character,
    shared::{checked::Checked, scene_link::SceneLink},
};
use crate::{
    engine::{self, find, Named, Reported, Reporter, Saved},
    geometry::finite_within,
};
use controls::ButtonState;
use fyrox::{
    core::{
        algebra::Vector2, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    event::{Event, MouseButton, WindowEvent},
    gui::{key::KeyBinding, message::KeyCode},
    keyboard::PhysicalKey,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{ScriptContext, ScriptTrait},
    utils::translate_key_to_ui,
};
use pad::PadState;
use smart_default::SmartDefault;

/// Drives the [`SlopeMovement`](crate::SlopeMovement) on its node from the keyboard, a gamepad or
/// touch controls, relative to the camera.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "92f1b6a3-7d48-4e0b-b3c5-0a6e58d1f4c7")]
#[visit(optional)]
pub struct PlayerInput {
    /// The key that walks away from the camera.
    #[default(KeyBinding::Some(KeyCode::KeyW).into())]
    pub forward: InheritableVariable<KeyBinding>,
    /// The key that walks towards the camera.
    #[default(KeyBinding::Some(KeyCode::KeyS).into())]
    pub back: InheritableVariable<KeyBinding>,
    /// The key that walks to the camera's left.
    #[default(KeyBinding::Some(KeyCode::KeyA).into())]
    pub left: InheritableVariable<KeyBinding>,
    /// The key that walks to the camera's right.
    #[default(KeyBinding::Some(KeyCode::KeyD).into())]
    pub right: InheritableVariable<KeyBinding>,
    /// The key that jumps. Letting go early makes the jump shorter.
    #[default(KeyBinding::Some(KeyCode::Space).into())]
    pub jump: InheritableVariable<KeyBinding>,
    /// The key that sprints.
    #[default(KeyBinding::Some(KeyCode::ShiftLeft).into())]
    pub sprint: InheritableVariable<KeyBinding>,
    /// The key that crouches.
    #[default(KeyBinding::Some(KeyCode::KeyC).into())]
    pub crouch: InheritableVariable<KeyBinding>,
    /// Off ignores all input, for menus and cutscenes.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// The node that directions are relative to. Unassigned: an enabled camera under the
    /// character or following it, or else the scene's first.
    pub camera: InheritableVariable<Handle<Node>>,
    /// The key to hold to walk.
    #[default(KeyBinding::NotSet.into())]
    pub walk: InheritableVariable<KeyBinding>,
    /// The speed while the walk key is held, as a share of the usual one (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[default(0.4.into())]
    pub walk_share: InheritableVariable<f32>,
    /// The key to hold to aim, with a FollowCamera.
    #[default(KeyBinding::NotSet.into())]
    pub aim: InheritableVariable<KeyBinding>,
    /// The right mouse button aims too.
    pub mouse_aims: InheritableVariable<bool>,
    /// One press starts a sprint and the next ends it. Off, it lasts while held.
    pub toggle_sprint: InheritableVariable<bool>,
    /// One press crouches and the next stands up. Off, it lasts while held.
    pub toggle_crouch: InheritableVariable<bool>,
    /// Off ignores the keyboard and the mouse, for a player who has only a pad.
    #[default(true.into())]
    pub keyboard: InheritableVariable<bool>,
    /// The gamepad, in a game that has the `gamepad` feature.
    pub gamepad: GamepadSettings,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Live {
    held: Vec<KeyCode>,
    holds_right_button: bool,
    move_input: Vector2<f32>,
    look_input: Vector2<f32>,
    #[visit(rename = "Switches")]
    buttons: [ButtonState; InputAction::ALL.len()],
    sent: drive::Sent,

    #[visit(skip)]
    confirmed: resume::Confirmed,
    /// The number of updates until the controls of a saved game are released, unless they are confirmed.
    #[visit(skip)]
    grace: u8,
    /// The engine's time at which the next update is due, unless the script is put to sleep.
    #[visit(skip)]
    next_update: Option<f32>,
    #[visit(skip)]
    pad: PadState,
    /// Whether the keyboard is typing in the tuning panel.
    #[visit(skip)]
    is_lent: bool,
    /// The character's own camera.
    #[visit(skip)]
    own_camera: Handle<Node>,
    /// The camera that was told to aim.
    #[visit(skip)]
    aimed_camera: Option<Handle<Node>>,
    #[visit(skip)]
    reported: Reported<PlayerInput>,
}

impl PlayerInput {
    /// Presses or lets go of a key as the keyboard would.
    pub fn set_key(&mut self, key: KeyCode, down: bool) {
        if down && !self.live.confirmed.keys.contains(&key) {
            self.live.confirmed.keys.push(key);
        }
        self.note_key(key, down);
    }

    /// Holds an on-screen stick for moving: X to the camera's right, Y away from it, and a length
    /// of 1 for full speed. It stays until it is set again.
    pub fn set_move_input(&mut self, stick: Vector2<f32>) {
        self.live.confirmed.move_input = true;
        self.live.move_input = finite_within(stick.push(0.0), 1.0).xy();
    }

    /// The same for a stick that turns the view, as a pad's right one does. For a drag, call
    /// [`FollowCamera::orbit`](crate::FollowCamera::orbit).
    pub fn set_look_input(&mut self, stick: Vector2<f32>) {
        self.live.confirmed.look_input = true;
        self.live.look_input = finite_within(stick.push(0.0), 1.0).xy();
    }

    /// Presses or lets go of an on-screen button, whatever keys are bound.
    pub fn set_action(&mut self, action: InputAction, down: bool) {
        self.live.confirmed.actions[action as usize] = true;
        self.live.buttons[action as usize].is_touched = down;
        self.read_buttons();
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
        self.read_buttons();
    }

    pub(crate) fn lend_keyboard(&mut self, is_lent: bool) {
        self.live.is_lent = is_lent;
        if is_lent {
            self.release_keys();
        }
    }

    fn holds_key(&self, live: &Live, binding: &KeyBinding) -> bool {
        *self.keyboard && live.held.iter().any(|key| binding == key)
    }

    /// Call after any control has changed, so that a press and a release within one tick both count.
    fn read_buttons(&mut self) {
        for action in InputAction::ALL {
            let (key, toggles) = match action {
                InputAction::Jump => (&self.jump, false),
                InputAction::Sprint => (&self.sprint, *self.toggle_sprint),
                InputAction::Crouch => (&self.crouch, *self.toggle_crouch),
                InputAction::Walk => (&self.walk, false),
                InputAction::Aim => (&self.aim, false),
            };
            let live = &self.live;
            let by_mouse = action == InputAction::Aim
                && *self.mouse_aims
                && *self.keyboard
                && live.holds_right_button;
            let by_pad =
                (live.pad.held | live.pad.pressed) & self.gamepad.button(action).bit() != 0;
            let is_down = self.holds_key(live, key) || by_mouse || by_pad;
            let button = &mut self.live.buttons[action as usize];
            button.set(is_down || button.is_touched, *self.enabled);
            button.is_toggled &= toggles;
        }
    }

    fn release_keys(&mut self) {
        self.live.held.clear();
        self.live.holds_right_button = false;
    }
}

impl ScriptTrait for PlayerInput {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let scene = self.link.join(&mut ctx.scene.graph);
        scene.lock().directory.add_player(ctx.handle);
        self.live
            .report_damage(|live| live.reported.on(&ctx.scene.graph[ctx.handle]));
        // A copy's handles are the original's.
        self.live.own_camera = Handle::NONE;
        self.live.aimed_camera = None;
        self.start_grace_period(ctx);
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
            Event::WindowEvent {
                event:
                    WindowEvent::MouseInput {
                        state,
                        button: MouseButton::Right,
                        ..
                    },
                ..
            } => self.live.holds_right_button = state.is_pressed(),
            // Keys that come up while another window has the focus are never reported.
            Event::WindowEvent {
                event: WindowEvent::Focused(false),
                ..
            } => self.release_keys(),
            _ => return Ok(()),
        }
        // At once, so that the press counts in the next update whichever script runs first.
        self.read_buttons();
        self.drive(&mut ctx.scene.graph, ctx.handle, 0.0);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.link.update(ctx);
        self.drop_missed_controls(ctx);
        self.read_buttons();
        if std::mem::take(&mut self.live.pad.pressed) != 0 {
            self.read_buttons();
        }
        self.drive(&mut ctx.scene.graph, ctx.handle, ctx.dt);
        Ok(())
    }
}

impl Named for PlayerInput {
    const NAME: &'static str = "PlayerInput";
}

impl Checked for PlayerInput {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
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
