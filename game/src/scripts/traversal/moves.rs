//! The modes that the script's settings make.

use super::Traversal;
use crate::{
    sim::Modes,
    traversal::{Climb, Crawl, Hang, Mantle, Slide, Swim, Vault},
    Mode, SlopeMovement,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    swim: Swim,
    pub climb: Climb,
    vault: Vault,
    pub hang: Hang,
    pub mantle: Mantle,
    slide: Slide,
    crawl: Crawl,
}

impl Traversal {
    /// `self` may have numbers out of range. A script that is switched off still has its moves, so
    /// that one which is under way can end itself.
    pub(crate) fn moves(&self) -> Moves {
        let is_enabled = *self.enabled;
        let can_swim = is_enabled && *self.swim.allowed;
        let can_climb = is_enabled && *self.climb.allowed;
        let can_slide = is_enabled && *self.slide.allowed;
        Moves {
            swim: Swim {
                is_allowed: can_swim,
                speed: *self.swim.speed,
                can_dive: *self.swim.can_dive,
                max_ledge_height: *self.mantle.max_height,
                takes_ladders: can_climb,
            },
            climb: Climb {
                is_allowed: can_climb,
                speed: *self.climb.speed,
                can_swim,
            },
            vault: Vault {
                is_enabled,
                starts_by_jump: is_enabled && *self.vault.allowed,
                max_height: *self.vault.max_height,
                max_depth: *self.vault.max_depth,
            },
            hang: Hang {
                is_allowed: is_enabled && *self.hang.allowed,
                shimmy_speed: *self.hang.shimmy_speed,
            },
            mantle: Mantle {
                is_enabled,
                starts_by_jump: is_enabled && *self.mantle.allowed,
                max_height: *self.mantle.max_height,
                duration: *self.mantle.duration,
            },
            slide: Slide {
                is_allowed: can_slide,
                height: *self.slide.height,
                braking: *self.slide.braking,
            },
            crawl: Crawl {
                is_allowed: can_slide,
                height: *self.slide.height,
                speed: *self.slide.crawl_speed,
            },
        }
    }
}

/// A character in play, or one that a bake simulates.
pub trait TakesModes {
    fn take(&mut self, mode: impl Mode);
}

impl TakesModes for SlopeMovement {
    fn take(&mut self, mode: impl Mode) {
        self.add_mode(mode);
    }
}

impl TakesModes for Modes {
    fn take(&mut self, mode: impl Mode) {
        self.add(mode);
    }
}

impl Moves {
    /// In the order in which they are asked to start.
    pub fn add_to(self, host: &mut impl TakesModes) {
        host.take(self.swim);
        host.take(self.climb);
        host.take(self.vault);
        host.take(self.hang);
        host.take(self.mantle);
        host.take(self.slide);
        host.take(self.crawl);
    }

    /// False for a new movement script, and after a hot reload.
    pub fn are_in(movement: &SlopeMovement) -> bool {
        movement.has_mode::<Swim>()
    }

    pub fn remove_from(movement: &mut SlopeMovement) {
        movement.remove_mode::<Swim>();
        movement.remove_mode::<Climb>();
        movement.remove_mode::<Vault>();
        movement.remove_mode::<Hang>();
        movement.remove_mode::<Mantle>();
        movement.remove_mode::<Slide>();
        movement.remove_mode::<Crawl>();
    }
}
