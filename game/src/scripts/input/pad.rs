//! A gamepad's settings and its state. Scenes keep the settings with or without the `gamepad` feature.

use super::InputAction;
use fyrox::core::{
    algebra::Vector2, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
    visitor::prelude::*,
};
use smart_default::SmartDefault;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// A stick counts as fully pushed from here, since a worn one stops short of its rim.
const RIM: f32 = 0.95;

/// Which gamepad drives a character, and how.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
#[non_exhaustive]
pub struct GamepadSettings {
    /// The pad, counted from 1 in the order of plugging in (0 to 255). At 0 there is none.
    #[reflect(min_value = 0.0, max_value = 255.0, step = 1.0)]
    #[default(1.into())]
    pub number: InheritableVariable<u8>,
    /// How far a stick moves before it counts, as a share of its travel (0 to 0.9).
    #[reflect(min_value = 0.0, max_value = 0.9, step = 0.01)]
    #[default(0.15.into())]
    pub dead_zone: InheritableVariable<f32>,
    /// How fast the right stick turns the view, in degrees per second (0 to 1000).
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 10.0)]
    #[default(200.0.into())]
    pub look_speed: InheritableVariable<f32>,
    /// The button that jumps.
    #[default(PadButton::South.into())]
    pub jump: InheritableVariable<PadButton>,
    /// The button that sprints.
    #[default(PadButton::LeftStick.into())]
    pub sprint: InheritableVariable<PadButton>,
    /// The button that crouches.
    #[default(PadButton::East.into())]
    pub crouch: InheritableVariable<PadButton>,
    /// The button to hold to aim.
    #[default(PadButton::LeftTrigger.into())]
    pub aim: InheritableVariable<PadButton>,
}

impl GamepadSettings {
    pub(super) fn button(&self, action: InputAction) -> PadButton {
        match action {
            InputAction::Jump => *self.jump,
            InputAction::Sprint => *self.sprint,
            InputAction::Crouch => *self.crouch,
            InputAction::Aim => *self.aim,
            InputAction::Walk => PadButton::NotSet,
        }
    }

    /// The dead zone is round, so that it bends no direction, and the push grows from 0 at its edge.
    pub(super) fn push(&self, stick: Vector2<f32>) -> Vector2<f32> {
        let share = (stick.norm() - *self.dead_zone) / (RIM - *self.dead_zone);
        match share > 0.0 {
            true => stick.normalize() * share.min(1.0),
            false => Vector2::zeros(),
        }
    }
}

/// A gamepad's button, by its place.
#[derive(
    Visit,
    Reflect,
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    AsRefStr,
    EnumString,
    VariantNames,
    TypeUuidProvider,
)]
#[type_uuid(id = "3d9a7f52-c814-4b6e-a0d3-7e25b19c48f6")]
#[non_exhaustive]
pub enum PadButton {
    /// No button.
    #[default]
    NotSet,
    /// A on an Xbox pad, the cross on a PlayStation's.
    South,
    /// B, or the circle.
    East,
    /// X, or the square.
    West,
    /// Y, or the triangle.
    North,
    /// LB, or L1.
    LeftBumper,
    /// RB, or R1.
    RightBumper,
    /// LT, or L2.
    LeftTrigger,
    /// RT, or R2.
    RightTrigger,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Up on the directional pad.
    Up,
    /// Down on it.
    Down,
    /// Left on it.
    Left,
    /// Right on it.
    Right,
    /// View, Back or Share.
    Select,
    /// Menu, Start or Options.
    Start,
}

impl PadButton {
    pub(super) fn bit(self) -> u32 {
        match self {
            Self::NotSet => 0,
            button => 1 << button as u32,
        }
    }
}

/// One pad in one tick. X is to the right and Y away from the player.
#[derive(Clone, Copy, Debug, Default)]
pub struct PadState {
    pub left_stick: Vector2<f32>,
    pub right_stick: Vector2<f32>,
    /// The [bits](PadButton::bit) of the buttons that are down.
    pub held: u32,
    /// The bits of the buttons that have gone down in this tick, which may be up again.
    pub pressed: u32,
}
