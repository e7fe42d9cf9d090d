//! A group of settings for each move.

use super::Traversal;
use crate::sim::Moves;
use fyrox::core::{reflect::prelude::*, variable::InheritableVariable, visitor::prelude::*};

impl Traversal {
    /// `self` may have numbers out of range.
    pub(crate) fn moves(&self) -> Moves {
        Moves {
            is_enabled: *self.enabled,
            mantles: *self.mantle.allowed,
            mantle_height: *self.mantle.max_height,
            mantle_time: *self.mantle.duration,
            vaults: *self.vault.allowed,
            vault_height: *self.vault.max_height,
            vault_depth: *self.vault.max_depth,
            hangs: *self.hang.allowed,
            shimmy_speed: *self.hang.shimmy_speed,
            slides: *self.slide.allowed,
            slide_height: *self.slide.height,
            slide_braking: *self.slide.braking,
            crawl_speed: *self.slide.crawl_speed,
            climbs: *self.climb.allowed,
            climb_speed: *self.climb.speed,
            swims: *self.swim.allowed,
            swim_speed: *self.swim.speed,
            can_dive: *self.swim.can_dive,
        }
    }
}

/// Climbing onto a ledge.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct MantleSettings {
    /// A jump at a ledge climbs onto it. Even with this off, the character climbs off the top of a
    /// ladder, out of water and up from a hang.
    pub allowed: InheritableVariable<bool>,
    /// The highest ledge over the feet, in metres for a 1.8 m character (0 to 4).
    #[reflect(min_value = 0.0, max_value = 4.0, step = 0.05)]
    pub max_height: InheritableVariable<f32>,
    /// How long a 2.25 m ledge takes, in seconds (0.3 to 5). A lower one takes less.
    #[reflect(min_value = 0.3, max_value = 5.0, step = 0.05)]
    pub duration: InheritableVariable<f32>,
}

impl Default for MantleSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            max_height: 2.25.into(),
            duration: 1.05.into(),
        }
    }
}

/// Going over a low, thin obstacle on the run.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct VaultSettings {
    /// A running jump at a low, thin obstacle goes over it.
    pub allowed: InheritableVariable<bool>,
    /// The highest obstacle, in metres for a 1.8 m character (0 to 2).
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    pub max_height: InheritableVariable<f32>,
    /// The deepest obstacle, in metres for a 1.8 m character (0 to 2).
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    pub max_depth: InheritableVariable<f32>,
}

impl Default for VaultSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            max_height: 1.25.into(),
            max_depth: 0.6.into(),
        }
    }
}

/// Hanging from a ledge that is caught at full reach.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct HangSettings {
    /// The character hangs from a high ledge that it catches. Off climbs straight onto it.
    pub allowed: InheritableVariable<bool>,
    /// Speed along the ledge, in m/s (0 to 10).
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.1)]
    pub shimmy_speed: InheritableVariable<f32>,
}

impl Default for HangSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            shimmy_speed: 1.0.into(),
        }
    }
}

/// Sliding out of a sprint, and crawling.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct SlideSettings {
    /// Crouching in a sprint slides.
    pub allowed: InheritableVariable<bool>,
    /// The capsule's height, in metres for a 1.8 m character (0.2 to 1.8). It is never less than its width.
    #[reflect(min_value = 0.2, max_value = 1.8, step = 0.05)]
    pub height: InheritableVariable<f32>,
    /// How fast a slide slows on level ground, in m/s² (0.1 to 100).
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.1)]
    pub braking: InheritableVariable<f32>,
    /// Speed where a slide has ended with no room to crouch, in m/s (0.1 to 10).
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.1)]
    pub crawl_speed: InheritableVariable<f32>,
}

impl Default for SlideSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            height: 0.8.into(),
            braking: 3.5.into(),
            crawl_speed: 1.0.into(),
        }
    }
}

/// Ladders and climbable walls.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct ClimbSettings {
    /// Walking into a climbable Surface climbs it.
    pub allowed: InheritableVariable<bool>,
    /// Speed on a ladder or a climbable wall, in m/s (0.1 to 5).
    #[reflect(min_value = 0.1, max_value = 5.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,
}

impl Default for ClimbSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            speed: 2.0.into(),
        }
    }
}

/// Wading and swimming.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct SwimSettings {
    /// Off walks through Water as if it were not there.
    pub allowed: InheritableVariable<bool>,
    /// Speed through the water, in m/s (0.1 to 10).
    #[reflect(min_value = 0.1, max_value = 10.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,
    /// Crouching dives, and so does a move direction that points down.
    pub can_dive: InheritableVariable<bool>,
}

impl Default for SwimSettings {
    fn default() -> Self {
        Self {
            allowed: true.into(),
            speed: 2.0.into(),
            can_dive: true.into(),
        }
    }
}
