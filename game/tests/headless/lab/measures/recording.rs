//! What the body did, and the measurements taken from it.

use super::{oracle::Gaps, Vec3};
use surefoot::{GroundState, MovementEvent};

/// Metres from the ground at which a character is seen to be off it.
const OFF_THE_GROUND: f32 = 0.03;

#[derive(Clone, Debug)]
pub struct Sample {
    pub position: Vec3,
    /// By the test's own geometry.
    pub gaps: Gaps,
    pub state: GroundState,
    pub mode: &'static str,
    pub events: Vec<MovementEvent>,
}

pub struct Recording {
    pub start: Vec3,
    pub dt: f32,
    pub samples: Vec<Sample>,
}

impl Recording {
    pub fn end(&self) -> Vec3 {
        self.samples.last().unwrap().position
    }

    pub fn moved(&self) -> Vec3 {
        self.end() - self.start
    }

    pub fn speed(&self) -> f32 {
        self.moved().norm() / (self.dt * self.samples.len() as f32)
    }

    /// The motion of each tick.
    pub fn steps(&self) -> impl Iterator<Item = Vec3> + '_ {
        let positions = || self.samples.iter().map(|sample| sample.position);
        let before = std::iter::once(self.start).chain(positions());
        positions().zip(before).map(|(now, before)| now - before)
    }

    pub fn path_length(&self) -> f32 {
        self.steps().map(|step| step.norm()).sum()
    }

    pub fn top_level_speed(&self) -> f32 {
        self.steps()
            .map(|step| step.xz().norm() / self.dt)
            .fold(0.0, f32::max)
    }

    /// The greatest height over the start.
    pub fn apex(&self) -> f32 {
        let gains = self.samples.iter().map(|s| s.position.y - self.start.y);
        gains.fold(f32::MIN, f32::max)
    }

    pub fn lowest(&self) -> f32 {
        self.samples
            .iter()
            .map(|s| s.position.y)
            .fold(f32::MAX, f32::min)
    }

    pub fn events(&self) -> Vec<MovementEvent> {
        self.samples.iter().flat_map(|s| s.events.clone()).collect()
    }

    /// The modes that it went through, but for ground and air.
    pub fn moves(&self) -> Vec<&'static str> {
        let mut modes: Vec<_> = self.samples.iter().map(|sample| sample.mode).collect();
        modes.dedup();
        modes.retain(|mode| !["ground", "air"].contains(mode));
        modes
    }

    /// Seconds.
    pub fn time_in(&self, mode: &str) -> f32 {
        self.samples
            .iter()
            .filter(|sample| sample.mode == mode)
            .count() as f32
            * self.dt
    }

    pub fn jumps(&self) -> usize {
        self.events()
            .iter()
            .filter(|e| **e == MovementEvent::Jumped)
            .count()
    }

    /// The impact speed of each landing.
    pub fn landings(&self) -> Vec<f32> {
        let speed = |event| match event {
            MovementEvent::Landed { impact_speed } => Some(impact_speed),
            _ => None,
        };
        self.events().into_iter().filter_map(speed).collect()
    }

    /// On every tick something is within 3 cm under the foot, and the script agrees.
    #[track_caller]
    pub fn stays_grounded(&self) -> &Self {
        let is_off = |s: &&Sample| s.gaps.underfoot > OFF_THE_GROUND;
        let off = self.samples.iter().find(is_off);
        assert!(off.is_none(), "off the ground: {off:?}");
        self.reports_grounded()
    }

    /// What the script tells game code, which through a small drop is not what is seen.
    #[track_caller]
    pub fn reports_grounded(&self) -> &Self {
        let lost = self
            .samples
            .iter()
            .find(|s| s.state != GroundState::Walkable);
        assert!(lost.is_none(), "not grounded: {lost:?}");
        self
    }

    /// Grounded on every tick, and the capsule itself never more than 3 cm from the ground.
    #[track_caller]
    pub fn hugs(&self) -> &Self {
        let off = self.samples.iter().find(|s| s.gaps.ground > OFF_THE_GROUND);
        assert!(off.is_none(), "not hugging the ground: {off:?}");
        self.stays_grounded()
    }
}
