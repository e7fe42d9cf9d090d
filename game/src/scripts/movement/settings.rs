//! The groups of settings under the four that matter most.

use super::update::Settings;
use crate::{
    geometry::Vec3,
    present::{Smoothing, Turn},
    sim::Config,
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    scene::{collider::BitMask, node::Node},
};
use smart_default::SmartDefault;
use strum_macros::{AsRefStr, EnumString, VariantNames};

impl super::SlopeMovement {
    /// The numbers may be out of range.
    pub(crate) fn config(&self) -> Config {
        self.settings().config
    }

    pub(super) fn settings(&self) -> Settings {
        let Self {
            speed,
            jumping,
            air,
            ground,
            props,
            facing,
            ..
        } = self;
        Settings {
            is_enabled: *self.enabled,
            draws: *self.debug_draw,
            may_sleep: *self.sleeps_in_physics,
            collider: *self.collider,
            config: Config {
                move_speed: *self.move_speed,
                sprint_speed: *speed.sprint,
                crouch_speed: *speed.crouch,
                acceleration: *speed.acceleration,
                braking: *speed.braking,
                knockback_braking: *speed.knockback_braking,
                max_slope_angle: *self.max_slope_angle,
                max_step_height: *self.max_step_height,
                crouch_height: *self.crouch_height,
                ground_reach: *ground.reach,
                ground_groups: ground.groups.0,
                thrown_by_lifts: *self.thrown_by_lifts,
                jump_height: *self.jump_height,
                coyote_time: *jumping.coyote_time,
                jump_buffer_time: *jumping.buffer_time,
                jump_cooldown: *jumping.cooldown,
                landing_lock: *jumping.landing_lock,
                release_factor: *jumping.release_factor,
                air_jumps: *jumping.air_jumps,
                air_control: *air.control,
                air_braking: *air.braking,
                fall_multiplier: *air.fall_multiplier,
                max_fall_speed: *air.max_fall_speed,
                fall_threshold: *air.fall_threshold,
                turn_over_rate: self.turn_over_rate.to_radians(),
                shoves_characters: *self.shoves_characters,
                push_force: *props.push_force,
                // These two are completed from the body.
                mass: *props.min_mass,
                gravity_scale: 1.0,
            },
            smoothing: Smoothing {
                lag: *ground.step_smoothing,
                plants_feet: *ground.plant_feet,
                lowers_camera: *self.crouch_lowers_camera,
            },
            turn: Turn {
                is_enabled: *facing.enabled,
                rate: facing.turn_rate.to_radians(),
                node: *facing.node,
                front: facing.front.vector(),
                ..Default::default()
            },
        }
    }
}

/// Speeds other than `move_speed`, and how quickly they are reached.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct SpeedSettings {
    /// Speed while sprinting, in m/s (0 to 100). Never less than Move Speed.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(6.5.into())]
    pub sprint: InheritableVariable<f32>,
    /// Speed while crouching, in m/s (0 to 100). Never more than Move Speed.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(1.4.into())]
    pub crouch: InheritableVariable<f32>,
    /// How fast the character speeds up and turns, in m/s² (0.1 to 1000). Low feels heavy.
    #[reflect(min_value = 0.1, max_value = 1000.0, step = 1.0)]
    #[default(35.0.into())]
    pub acceleration: InheritableVariable<f32>,
    /// How fast the character slows down, in m/s² (0.1 to 1000). Low feels like ice.
    #[reflect(min_value = 0.1, max_value = 1000.0, step = 1.0)]
    #[default(45.0.into())]
    pub braking: InheritableVariable<f32>,
    /// How fast a knockback dies away on the ground, in m/s² (0.1 to 1000).
    #[reflect(min_value = 0.1, max_value = 1000.0, step = 1.0)]
    #[default(12.0.into())]
    pub knockback_braking: InheritableVariable<f32>,
}

/// When a jump is allowed and how it answers to the button.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct JumpSettings {
    /// How long after leaving an edge a jump still works, in seconds (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.01)]
    #[default(0.12.into())]
    pub coyote_time: InheritableVariable<f32>,
    /// How long an early press waits for the ground, in seconds (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.01)]
    #[default(0.15.into())]
    pub buffer_time: InheritableVariable<f32>,
    /// The least time between two jumps, in seconds (0 to 10).
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.01)]
    #[default(0.15.into())]
    pub cooldown: InheritableVariable<f32>,
    /// How long after a landing no jump is allowed, in seconds (0 to 10).
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.01)]
    #[default(0.0.into())]
    pub landing_lock: InheritableVariable<f32>,
    /// The share of the upward speed kept when the button is let go early (0 to 1).
    /// At 1 every jump is full height.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[default(0.5.into())]
    pub release_factor: InheritableVariable<f32>,
    /// Extra jumps allowed in the air, as a count (0 to 255).
    #[reflect(min_value = 0.0, max_value = 255.0, step = 1.0)]
    #[default(0.into())]
    pub air_jumps: InheritableVariable<u8>,
}

/// Steering and falling while off the ground.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct AirSettings {
    /// How fast input steers in the air, in m/s² (0 to 1000). At 0 a jump cannot be steered.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 1.0)]
    #[default(14.0.into())]
    pub control: InheritableVariable<f32>,
    /// How fast the character slows in the air with no input, in m/s² (0 to 1000).
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 1.0)]
    #[default(3.0.into())]
    pub braking: InheritableVariable<f32>,
    /// Gravity on the way down, as a multiple of gravity on the way up (0.1 to 10).
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.1)]
    #[default(1.5.into())]
    pub fall_multiplier: InheritableVariable<f32>,
    /// The top speed of a fall, in m/s (0.1 to 500).
    #[reflect(min_value = 0.1, max_value = 500.0, step = 1.0)]
    #[default(50.0.into())]
    pub max_fall_speed: InheritableVariable<f32>,
    /// A drop up to this deep is not a fall, in metres (0 to 5): the character stays grounded
    /// and no landing is reported.
    #[reflect(min_value = 0.0, max_value = 5.0, step = 0.05)]
    #[default(0.45.into())]
    pub fall_threshold: InheritableVariable<f32>,
}

/// What counts as ground, and how the character sits on it.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct GroundSettings {
    /// How far under the capsule the ground check reaches, in metres (0.002 to 10). Steps down are
    /// followed to Max Step Height whatever this is. A long reach pulls the character down drops.
    #[reflect(min_value = 0.002, max_value = 10.0, step = 0.01)]
    #[default(0.1.into())]
    pub reach: InheritableVariable<f32>,
    /// The collision groups that can be stood on. Other solids still block the way.
    #[default(BitMask(u32::MAX).into())]
    pub groups: InheritableVariable<BitMask>,
    /// How long the model and cameras take to follow the body up or down a step, in seconds
    /// (0 to 0.5). At 0 they jolt with it.
    #[reflect(min_value = 0.0, max_value = 0.5, step = 0.01)]
    #[default(0.08.into())]
    pub step_smoothing: InheritableVariable<f32>,
    /// Lowers the model until its feet meet the ground, which a round capsule holds it above.
    #[default(true.into())]
    pub plant_feet: InheritableVariable<bool>,
}

/// What the character does to dynamic bodies.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct PropSettings {
    /// The hardest the character pushes, in newtons (0 to 100000). 350 slides about 60 kg.
    #[reflect(min_value = 0.0, max_value = 100000.0, step = 10.0)]
    #[default(350.0.into())]
    pub push_force: InheritableVariable<f32>,
    /// Props treat the character as at least this heavy, in kg (0 to 10000), so that a body left
    /// at the engine's 1 kg still tips a seesaw.
    #[reflect(min_value = 0.0, max_value = 10000.0, step = 1.0)]
    #[default(70.0.into())]
    pub min_mass: InheritableVariable<f32>,
}

/// How the model turns to face its motion.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct FacingSettings {
    /// Turns the model. Switch it off if your own code does.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// How fast the model turns, in degrees per second (0 to 10000).
    #[reflect(min_value = 0.0, max_value = 10000.0, step = 10.0)]
    #[default(720.0.into())]
    pub turn_rate: InheritableVariable<f32>,
    /// The node that turns. Unassigned: the model under the body.
    pub node: InheritableVariable<Handle<Node>>,
    /// The axis of that node's parent along which the model looks, as you placed it.
    pub front: InheritableVariable<FrontAxis>,
}

/// The way a model looks before it is turned.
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
#[type_uuid(id = "6c0f5a1e-2f7b-4d55-9a43-8f1be0c7d2a9")]
pub enum FrontAxis {
    /// +Z, which is forward in the engine and in glTF.
    #[default]
    PositiveZ,
    /// -Z.
    NegativeZ,
    /// +X.
    PositiveX,
    /// -X.
    NegativeX,
}

impl FrontAxis {
    pub(crate) fn vector(self) -> Vec3 {
        match self {
            Self::PositiveZ => Vec3::z(),
            Self::NegativeZ => -Vec3::z(),
            Self::PositiveX => Vec3::x(),
            Self::NegativeX => -Vec3::x(),
        }
    }
}
