//! Whether a character's speeds suit its clips.

use super::{ClipPreparer, PreparedClip};
use crate::make::{clips::library::BUILT_IN, Cast, Role};
use std::{collections::BTreeMap, ops::RangeInclusive};
use surefoot::SlopeMovement;

/// The multiples of its own speed at which a gait still looks like itself.
const NATURAL_RATE: RangeInclusive<f32> = 0.75..=1.35;
/// Steps a second. A sprinter takes fewer.
pub const MOST_STEPS: f32 = 5.0;
/// The rate of playback past which a gait is not left, even if nobody asks for other speeds.
const FRANTIC_RATE: f32 = 2.5;
/// Metres per second: the latest that a walk becomes a run, so that the default speed is one.
const MAX_RUN_SPEED: f32 = 3.0;
/// The least that sprinting adds to the usual speed, for the key to be felt.
pub const LEAST_SPRINT: f32 = 1.2;

/// A speed as the inspector shows it, within its range there.
pub fn rounded(speed: f32) -> f32 {
    ((speed * 100.0).round() / 100.0).clamp(0.01, 100.0)
}

/// A gait as it was made.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// In m/s.
    pub speed: f32,
    pub steps_per_second: f32,
    pub is_built_in: bool,
}

impl Gait {
    pub fn of(prepared: &PreparedClip) -> Option<Self> {
        Some(Self {
            speed: prepared.stride?.norm(),
            steps_per_second: prepared.steps_per_second(),
            is_built_in: prepared.clip.name().starts_with(BUILT_IN),
        })
    }

    /// The speed at which it takes as many steps as looks right, in m/s.
    fn limit(&self) -> f32 {
        self.speed * MOST_STEPS / self.steps_per_second
    }

    /// `now` if the gait looks right at that, or else the nearest to it that does, or its own if that is faster.
    fn suited(&self, now: f32) -> f32 {
        let most = self.limit().min(self.speed * NATURAL_RATE.end());
        match now < self.speed * NATURAL_RATE.start() {
            true => self.speed.min(most),
            // Rounded down, or it would still be too fast.
            false => now.min((most * 100.0).floor() / 100.0),
        }
    }
}

/// In m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    pub usual: f32,
    pub sprint: f32,
    pub crouch: f32,
}

impl Speeds {
    pub fn of(movement: &SlopeMovement) -> Self {
        let usual = *movement.move_speed;
        Self {
            usual,
            sprint: movement.speed.sprint.max(usual),
            crouch: movement.speed.crouch.min(usual),
        }
    }

    pub fn apply_to(self, movement: &mut SlopeMovement) {
        *movement.move_speed = self.usual;
        *movement.speed.sprint = self.sprint;
        *movement.speed.crouch = self.crouch;
    }
}

/// The gaits whose speeds could be measured.
#[derive(Clone, Debug, Default)]
pub struct Gaits(pub BTreeMap<Role, Gait>);

impl Gaits {
    pub fn of(cast: &Cast, preparer: &mut ClipPreparer) -> Self {
        let gaits = cast.iter().filter(|(role, _)| role.is_gait());
        let measured =
            gaits.filter_map(|(role, clip)| Some((*role, Gait::of(&preparer.gait(clip, *role)?)?)));
        Self(measured.collect())
    }

    /// The gait that plays at each of the speeds.
    fn played(&self, speeds: Speeds) -> [(Role, f32); 3] {
        let has = |role| self.0.contains_key(&role);
        let runs = self
            .run_threshold()
            .is_none_or(|threshold| speeds.usual > threshold);
        let usual = if runs && has(Role::Run) {
            Role::Run
        } else {
            Role::Walk
        };
        [
            (usual, speeds.usual),
            (Role::Sprint, speeds.sprint),
            (Role::CrouchWalk, speeds.crouch),
        ]
    }

    /// Whether the usual gait would be a blur at these speeds, or is built in and would look wrong at all.
    pub fn need_other_speeds(&self, speeds: Speeds) -> bool {
        let [(role, speed), ..] = self.played(speeds);
        self.0.get(&role).is_some_and(|gait| {
            speed > gait.limit()
                || speed > gait.speed * FRANTIC_RATE
                || gait.is_built_in && self.strain(role, speed).is_some()
        })
    }

    pub fn speed(&self, role: Role) -> Option<f32> {
        self.0.get(&role).map(|gait| gait.speed)
    }

    /// The speed at which the walk is sped up as much as the run is slowed down, if that is not too late.
    pub fn run_threshold(&self) -> Option<f32> {
        let (walk, run) = (self.speed(Role::Walk)?, self.speed(Role::Run)?);
        Some(rounded((walk * run).sqrt().min(MAX_RUN_SPEED)))
    }

    /// Those at which each clip looks right. `None` if they are the ones it has.
    pub fn suited(&self, now: Speeds) -> Option<Speeds> {
        let suited = |role, now| self.0.get(&role).map(|gait: &Gait| gait.suited(now));
        let upright = [Role::Walk, Role::Run].map(|role| suited(role, now.usual));
        let usual = upright
            .into_iter()
            .flatten()
            .reduce(f32::max)
            .unwrap_or(now.usual);
        let sprint = now.sprint * usual / now.usual.max(0.01);
        let sprint = suited(Role::Sprint, sprint).unwrap_or(sprint);
        let crouch = suited(Role::CrouchWalk, now.crouch).unwrap_or(now.crouch);
        let suited = Speeds {
            usual: rounded(usual),
            sprint: rounded(sprint.max(LEAST_SPRINT * usual)),
            crouch: rounded(crouch.min(usual)),
        };
        (suited != now && !self.doubts(now).is_empty()).then_some(suited)
    }

    /// Why the gait looks wrong at this speed, if it does.
    pub fn strain(&self, role: Role, speed: f32) -> Option<String> {
        let (gait, name) = (self.0.get(&role)?, role.label().to_lowercase());
        let (rate, at) = (speed / gait.speed, format!("At {speed:.1} m/s the {name}"));
        match gait.steps_per_second * rate {
            steps if steps > MOST_STEPS && rate > 1.05 => {
                Some(format!("{at} takes {steps:.0} steps a second."))
            }
            _ if !NATURAL_RATE.contains(&rate) => {
                Some(format!("{at} goes at {rate:.2} times its own speed."))
            }
            _ => None,
        }
    }

    /// What makes no sense, as sentences.
    pub fn doubts(&self, speeds: Speeds) -> Vec<String> {
        let pairs = [(Role::Walk, Role::Run), (Role::Run, Role::Sprint)];
        let out_of_order = pairs.into_iter().filter_map(|(slow, fast)| {
            // A built-in clip is what its role says, however fast the user's slower gait is.
            let faster = self.0.get(&fast).filter(|gait| !gait.is_built_in)?;
            let (a, b) = (self.speed(slow)?, faster.speed);
            let [slow, fast] = [slow, fast].map(|role| role.label().to_lowercase());
            (b < a).then(|| format!("The {fast} ({b:.1} m/s) is slower than the {slow} ({a:.1} m/s): check their clips."))
        });
        let played = self.played(speeds);
        out_of_order
            .chain(
                played
                    .into_iter()
                    .filter_map(|(role, speed)| self.strain(role, speed)),
            )
            .collect()
    }
}
