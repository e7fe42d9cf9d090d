//! `Traversal`'s moves. Each is a [`Mode`].
//!
//! Lengths are in metres for a character of 1.8 m, and are multiplied by [`Climber::scale`].

mod climb;
mod hang;
mod ledge;
mod mantle;
mod route;
mod slide;
mod swim;
mod vault;

pub use ledge::ledge_at;

use super::{
    influences::grip::Grip,
    modes::{running, AnyMode, Running},
    Mode, ModeContext, ModeFlow,
};
use crate::geometry::{direction, Vec3};
use fyrox::core::visitor::prelude::*;
use ledge::Climber;

/// Metres: the height of the character that lengths are written for.
pub const STATURE: f32 = 1.8;
/// How high over the feet the hands get.
pub const FULL_REACH: f32 = 2.25;
/// Metres per second. No move is faster, so that it can be followed by eye…
const TOP_SPEED: f32 = 11.0;
/// …unless this many times the character's own sprint is.
const OVER_A_SPRINT: f32 = 1.15;
/// Metres per second. A faster fall catches nothing, or no fall past a wall would ever hurt.
const FASTEST_CATCH: f32 = 14.0;
/// The cosine of 52°: how far off square a wall may be approached.
const SQUARE_ENOUGH: f32 = 0.615;

/// In the order in which they are asked to start.
pub const ALL: [&dyn AnyMode; 7] = [
    &swim::Swim,
    &climb::Climb,
    &vault::Vault,
    &hang::Hang,
    &mantle::Mantle,
    &slide::Slide,
    &slide::Crawl,
];

/// False for one of those with data that it could not have made.
pub fn is_sound(mode: &Running) -> bool {
    mode.passes::<swim::Swim>(|_| true)
        && mode.passes::<climb::Climb>(climb::Climbing::is_sound)
        && mode.passes::<vault::Vault>(vault::Vaulting::is_sound)
        && mode.passes::<hang::Hang>(hang::Hanging::is_sound)
        && mode.passes::<mantle::Mantle>(|route| route.is_none_or(|route| route.is_sound()))
}

pub mod names {
    pub const MANTLE: &str = "mantle";
    pub const VAULT: &str = "vault";
    pub const HANG: &str = "hang";
    pub const CLIMB: &str = "climb";
    pub const SLIDE: &str = "slide";
    pub const CRAWL: &str = "crawl";
    pub const SWIM: &str = "swim";
    pub const ALL: [&str; 7] = [MANTLE, VAULT, HANG, CLIMB, SLIDE, CRAWL, SWIM];
}

/// `Traversal`'s settings as plain numbers, each in its range. It says what they mean.
/// With the default, any move that is under way comes to an end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moves {
    pub is_enabled: bool,
    pub mantles: bool,
    pub mantle_height: f32,
    pub mantle_time: f32,
    pub vaults: bool,
    pub vault_height: f32,
    pub vault_depth: f32,
    pub hangs: bool,
    pub shimmy_speed: f32,
    pub slides: bool,
    pub slide_height: f32,
    pub slide_braking: f32,
    pub crawl_speed: f32,
    pub climbs: bool,
    pub climb_speed: f32,
    pub swims: bool,
    pub swim_speed: f32,
    pub can_dive: bool,
}

/// What a move looks like in one tick. Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit)]
pub enum Act {
    /// With the share of it that is over.
    Mantle(f32),
    Vault(f32),
    #[default]
    Hang,
    /// Letting itself down over an edge, onto a ladder.
    Lower,
    Climb,
    Slide,
    Crawl,
    /// With its own velocity through the water, as a share of its speed.
    Swim(Vec3),
}

/// What the animation needs to know of a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cue {
    pub act: Act,
    /// What the hands hold, in world space, and the level way from it to the character.
    pub grip: Option<(Vec3, Vec3)>,
    pub scale: f32,
}

/// By hand, since the engine cannot save a tuple.
impl Visit for Cue {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let region = &mut visitor.enter_region(name)?;
        let mut grip = self.grip.map(<[Vec3; 2]>::from);
        self.act.visit("Act", region)?;
        self.scale.visit("Scale", region)?;
        grip.visit("Grip", region)?;
        self.grip = grip.map(Into::into);
        Ok(())
    }
}

impl ModeContext<'_> {
    /// Call once in a tick, before its steps.
    pub(super) fn ready_moves(&mut self, dt: f32) {
        let travel = &mut *self.travel;
        travel.regrip_in = (travel.regrip_in - dt).max(0.0);
        if travel.support.is_none() && self.wish.velocity != Vec3::zeros() {
            travel.reaching = self.wish.velocity;
        }
        self.wade();
    }

    fn scale(&self) -> f32 {
        self.build.stature / STATURE
    }

    /// Metres per second.
    fn top_speed(&self) -> f32 {
        (TOP_SPEED * (self.scale() / 2.0).max(1.0)).max(OVER_A_SPRINT * self.config.sprint_speed)
    }

    /// The level way that input asks for.
    fn pushing(&self) -> Option<Vec3> {
        direction(self.wish.velocity)
    }

    /// Whether the hands are free to take hold of something.
    fn can_grip(&self) -> bool {
        self.travel.regrip_in <= 0.0
            && self.build.is_upright
            && self.gravity > 0.0
            && self.travel.velocity.vertical.abs() <= FASTEST_CATCH * self.scale().max(1.0)
            && self.travel.velocity.knockback.norm() <= self.wish.top_speed / 2.0
    }

    /// Whether a jump would begin now, if no move took its place.
    fn is_about_to_jump(&self) -> bool {
        self.travel.jump.is_pressed() && self.is_grounded() && !self.command.jump_vetoed
    }

    fn climber(&self) -> Climber<'_> {
        Climber {
            mover: self.mover,
            foot: self.path.foot,
            scale: self.scale(),
            build: *self.build,
        }
    }

    /// Holds the capsule at this height, and has `act` shown.
    fn perform(&mut self, act: Act, height: f32) {
        self.held_height = self.build.is_upright.then_some(height);
        let origin = self.mover.world.origin;
        self.path.cue = Some(Cue {
            act,
            grip: self
                .travel
                .grip
                .map(|grip| (origin + grip.point, grip.normal)),
            scale: self.scale(),
        });
    }

    /// What the hands hold, once they have taken hold of what the mode `found` as it started.
    fn grip(&mut self, found: &mut Option<Grip>) -> Option<Grip> {
        if let Some(grip) = found.take() {
            // A mode's data names no body.
            let body = Grip::body_at(self.mover, grip.point, |_| true);
            self.travel.grip = body.map(|body| Grip { body, ..grip });
            self.take_jump_press();
        }
        self.travel
            .grip
            .filter(|_| self.build.is_upright && self.moves.is_enabled)
    }

    /// Ends a move, and goes straight on with another.
    fn hand_over<M: Mode>(&mut self, mode: M, mut data: M::Data) -> ModeFlow {
        if mode.step(self, &mut data) == ModeFlow::Continue {
            self.successor = running::<M>(&data).ok();
        }
        ModeFlow::End
    }

    /// Ends a move on the ground, if there is any within `reach` metres.
    fn set_down(&mut self, reach: f32) -> bool {
        let support = self.mover.probe_within(self.path.foot, reach);
        if let Some(support) = support {
            (self.travel.grip, self.travel.velocity.vertical) = (None, 0.0);
            self.land(support);
        }
        support.is_some()
    }
}
