//! The character, simulated in the level by the code that moves it in play.

use super::Site;
use crate::{
    geometry::{Capsule, Vec3},
    navigation::{pilot::Body, MoveSet},
    sim::{simulate, Command, MovementEvent, Output, State},
};

/// Ticks in which a character that has been put down finds its feet.
const SETTLING_TICKS: usize = 2;
/// The share of its height under the mesh at which a swimmer is put, so that it swims at once.
const DUCKED: f32 = 0.08;

/// What a run has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub seconds: f32,
    /// The longest fall, in metres.
    pub drop: f32,
    pub has_jumped: bool,
    pub has_fallen: bool,
    /// How many falls have ended, and how many moves have begun other than out of another.
    pub landings: u32,
    pub starts: u32,
    /// Those that the character must be allowed. A climb ends in a mantle whether or not it is.
    pub moves: MoveSet,
}

pub struct Runner<'a> {
    site: &'a Site<'a>,
    state: State,
    gravity: Vec3,
    /// The move of the last tick.
    doing: MoveSet,
    /// The height at which the character last stood, swam or held on.
    last_held: f32,
    pub record: Record,
    pub pace: f32,
    pub dt: f32,
}

impl<'a> Runner<'a> {
    /// At rest on the floor that is at about `place`.
    pub fn at(site: &'a Site, place: Vec3, pace: f32, dt: f32) -> Self {
        let character = site.character;
        let (up, radius, shape) = (character.up, character.radius, character.capsule());
        let lowered = site
            .level
            .seen_from(place + up * 2.0 * radius, character.height, |world| {
                let ball = Capsule::ball(radius);
                let floor = world.sweep(ball, Vec3::zeros(), -up, 2.0 * radius);
                floor.map(|(distance, _)| distance - radius)
            });
        let lowered = match site.is_afloat(place) {
            true => lowered.unwrap_or(DUCKED * character.height),
            false => lowered.unwrap_or_default(),
        };
        let mut state = State {
            position: place - up * lowered,
            foot_offset: up * radius,
            shape,
            up,
            ..Default::default()
        };
        state.attitude.head_axis = up;
        let mut runner = Self {
            site,
            state,
            gravity: Vec3::zeros(),
            doing: MoveSet::NONE,
            last_held: f32::MIN,
            record: Record::default(),
            pace,
            dt,
        };
        for _ in 0..SETTLING_TICKS {
            runner.tick(Vec3::zeros(), false);
        }
        runner.record = Record {
            moves: runner.record.moves,
            ..Default::default()
        };
        runner
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.state.move_state.velocity.own = velocity;
    }

    pub fn body(&self) -> Body {
        let (config, is_afloat) = (&self.site.character.config, self.doing == MoveSet::SWIM);
        Body::of(&self.state, config, self.gravity, is_afloat, self.pace)
    }

    pub fn tick(&mut self, velocity: Vec3, jumps: bool) {
        let character = self.site.character;
        let (config, modes) = (&character.config, &character.modes);
        let mut command = Command {
            sprint: self.pace > config.move_speed,
            jump_pressed: jumps,
            jump_held: jumps || self.record.has_jumped,
            ..Default::default()
        };
        command.direction = (velocity / command.top_speed(config, false)).cap_magnitude(1.0);
        let (state, mut output) = (&mut self.state, Output::default());
        self.site
            .level
            .seen_from(state.foot(), state.size(), |world| {
                simulate(config, modes, &command, world, state, &mut output, self.dt)
            });
        self.gravity = output.gravity;
        self.note(&output.move_result.events);
    }

    fn note(&mut self, events: &[MovementEvent]) {
        let (character, record) = (self.site.character, &mut self.record);
        let mut follows_move = false;
        for event in events {
            match event {
                MovementEvent::Jumped => record.has_jumped = true,
                MovementEvent::LeftGround => record.has_fallen = true,
                MovementEvent::MoveEnded { .. } => {
                    (self.doing, follows_move) = (MoveSet::NONE, true)
                }
                MovementEvent::MoveStarted { mode } => {
                    self.doing = (character.move_named)(mode);
                    if !follows_move {
                        record.starts += 1;
                    }
                    if !(follows_move && MoveSet::MANTLE.with(MoveSet::VAULT).includes(self.doing))
                    {
                        record.moves = record.moves.with(self.doing);
                    }
                }
                MovementEvent::Landed { .. } => record.landings += 1,
            }
        }
        record.seconds += self.dt;
        let height = self.state.position.dot(&character.up);
        let is_held = self.state.move_state.support.is_some() || self.state.mode.is_some();
        if !is_held || self.doing == MoveSet::NONE && !events.is_empty() {
            record.drop = record.drop.max(self.last_held - height);
        }
        // So a jump's own height is no part of a drop.
        self.last_held = if is_held { height } else { self.last_held };
    }
}
