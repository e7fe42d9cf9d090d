//! From `gilrs`'s events to each player's input.

use super::{pad::PadState, PadButton, PlayerInput};
use fyrox::{graph::SceneGraph, scene::Scene};
use gilrs::{ev::filter::axis_dpad_to_button, Axis, Button, EventType, Gilrs};

/// Numbers the gamepads, and hands each to the [`PlayerInput`]s that ask for its number.
///
/// [`SurefootPlugin`](crate::SurefootPlugin) runs one. Run your own only in a game without that plugin.
///
/// ```
/// use {fyrox::scene::SceneContainer, gilrs::*, surefoot::Gamepads};
///
/// fn open() -> Option<Gilrs> {
///     // The default filters have a dead zone, which would add to `gamepad.dead_zone`.
///     let builder = GilrsBuilder::new().with_default_filters(false);
///     builder.set_update_state(false).build().ok()
/// }
///
/// fn each_tick(gilrs: &mut Gilrs, pads: &mut Gamepads, scenes: &mut SceneContainer) {
///     pads.poll(gilrs);
///     pads.drive(scenes.iter_mut());
/// }
/// ```
#[derive(Debug, Default)]
pub struct Gamepads(Vec<Slot>);

/// A slot outlives its pad, so that unplugging a pad does not renumber the other players' pads.
#[derive(Debug, Default)]
struct Slot {
    id: usize,
    is_connected: bool,
    state: PadState,
}

fn button(button: Button) -> PadButton {
    match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        _ => PadButton::NotSet,
    }
}

impl Gamepads {
    /// Takes all waiting events, from a `Gilrs` that is built as shown above.
    pub fn poll(&mut self, gilrs: &mut Gilrs) {
        while let Some(event) = gilrs.next_event() {
            // Some pads report their directional pad as two axes.
            if let Some(event) = axis_dpad_to_button(Some(event), gilrs) {
                gilrs.update(&event);
                self.hear(event.id.into(), event.event);
            }
        }
    }

    /// Takes one event of the pad that has this id in `gilrs`.
    pub fn hear(&mut self, id: usize, event: EventType) {
        match event {
            EventType::Connected => _ = self.connect(id),
            EventType::Disconnected => {
                for slot in self.0.iter_mut().filter(|slot| slot.id == id) {
                    *slot = Slot {
                        id,
                        ..Default::default()
                    };
                }
            }
            EventType::ButtonPressed(pressed, _) => {
                let state = self.connect(id);
                state.held |= button(pressed).bit();
                state.pressed |= button(pressed).bit();
            }
            EventType::ButtonReleased(released, _) => {
                self.connect(id).held &= !button(released).bit()
            }
            EventType::AxisChanged(axis, value, _) if value.is_finite() => {
                let state = self.connect(id);
                match axis {
                    Axis::LeftStickX => state.left_stick.x = value,
                    Axis::LeftStickY => state.left_stick.y = value,
                    Axis::RightStickX => state.right_stick.x = value,
                    Axis::RightStickY => state.right_stick.y = value,
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// A pad gets its old number back, or else the lowest that has no pad.
    fn connect(&mut self, id: usize) -> &mut PadState {
        let own = self.0.iter().position(|slot| slot.id == id);
        let free = || self.0.iter().position(|slot| !slot.is_connected);
        let index = own.or_else(free).unwrap_or_else(|| {
            self.0.push(Slot::default());
            self.0.len() - 1
        });
        let slot = &mut self.0[index];
        slot.id = id;
        slot.is_connected = true;
        &mut slot.state
    }

    /// Call once a tick, before the scripts run.
    pub fn drive<'a>(&mut self, scenes: impl IntoIterator<Item = &'a mut Scene>) {
        if self.0.is_empty() {
            return;
        }
        for node in scenes
            .into_iter()
            .flat_map(|scene| scene.graph.linear_iter_mut())
        {
            if let Some(input) = node.try_get_script_mut::<PlayerInput>() {
                let index = usize::from(*input.gamepad.number).checked_sub(1);
                let slot = index.and_then(|index| self.0.get(index));
                input.live.pad = slot.map(|slot| slot.state).unwrap_or_default();
            }
        }
        self.0.iter_mut().for_each(|slot| slot.state.pressed = 0);
    }
}
