//! A group of settings for each move.

use fyrox::core::{reflect::prelude::*, variable::InheritableVariable, visitor::prelude::*};
use smart_default::SmartDefault;

/// Climbing onto a ledge.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct MantleSettings {
    /// A jump at a ledge climbs onto it. Even with this off, the character climbs off the top of a
    /// ladder, out of water and up from a hang.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// The highest ledge over the feet, in metres for a 1.8 m character (0 to 4).
    #[reflect(min_value = 0.0, max_value = 4.0, step = 0.05)]
    #[default(2.25.into())]
    pub max_height: InheritableVariable<f32>,
    /// How long a 2.25 m ledge takes, in seconds (0.3 to 5). A lower one takes less.
    #[reflect(min_value = 0.3, max_value = 5.0, step = 0.05)]
    #[default(1.05.into())]
    pub duration: InheritableVariable<f32>,
}

/// Going over a low, thin obstacle on the run.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct VaultSettings {
    /// A running jump at a low, thin obstacle goes over it.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// The highest obstacle, in metres for a 1.8 m character (0 to 2).
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    #[default(1.25.into())]
    pub max_height: InheritableVariable<f32>,
    /// The deepest obstacle, in metres for a 1.8 m character (0 to 2).
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    #[default(0.6.into())]
    pub max_depth: InheritableVariable<f32>,
}

/// Hanging from a ledge that is caught at full reach.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct HangSettings {
    /// The character hangs from a high ledge that it catches. Off climbs straight onto it.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// Speed along the ledge, in m/s (0 to 10).
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.1)]
    #[default(1.0.into())]
    pub shimmy_speed: InheritableVariable<f32>,
}

/// Sliding out of a sprint, and crawling.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct SlideSettings {
    /// Crouching in a sprint slides.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// The capsule's height, in metres for a 1.8 m character (0.2 to 1.8). It is never less than its width.
    #[reflect(min_value = 0.2, max_value = 1.8, step = 0.05)]
    #[default(0.8.into())]
    pub height: InheritableVariable<f32>,
    /// How fast a slide slows on level ground, in m/s² (0.1 to 100).
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.1)]
    #[default(3.5.into())]
    pub braking: InheritableVariable<f32>,
    /// Speed where a slide has ended with no room to crouch, in m/s (0.1 to 10).
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.1)]
    #[default(1.0.into())]
    pub crawl_speed: InheritableVariable<f32>,
}

/// Ladders and climbable walls.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct ClimbSettings {
    /// Walking into a climbable Surface climbs it.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// Speed on a ladder or a climbable wall, in m/s (0.1 to 5).
    #[reflect(min_value = 0.1, max_value = 5.0, step = 0.1)]
    #[default(2.0.into())]
    pub speed: InheritableVariable<f32>,
}

/// Wading and swimming.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct SwimSettings {
    /// Off walks through Water as if it were not there.
    #[default(true.into())]
    pub allowed: InheritableVariable<bool>,
    /// Speed through the water, in m/s (0.1 to 10).
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.1)]
    #[default(2.0.into())]
    pub speed: InheritableVariable<f32>,
    /// Crouching dives, and so does a move direction that points down.
    #[default(true.into())]
    pub can_dive: InheritableVariable<bool>,
}
