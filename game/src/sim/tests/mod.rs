//! Tables of cases for the simulation alone. It needs no engine: here its world is a list of boxes.

mod air;
mod ground;
mod modes;

use super::*;
use crate::geometry::{Capsule, Piece, Vec3};
use fyrox::core::algebra::Isometry3;
use parry3d::bounding_volume::Aabb;

const RATES: [f32; 3] = [30.0, 60.0, 240.0];
/// Metres. A character that stands has its origin this far over the floor.
const GAP: f32 = 0.01;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

#[derive(Clone, Copy)]
pub struct Block {
    pose: Isometry3<f32>,
    half: Vec3,
}

/// Wide, from `near` to `far` along Z and between two heights.
pub fn block(near: f32, far: f32, low: f32, high: f32) -> Block {
    Block {
        pose: v(0.0, (low + high) / 2.0, (near + far) / 2.0).into(),
        half: v(30.0, (high - low) / 2.0, (far - near) / 2.0),
    }
}

pub fn floor() -> Block {
    block(-30.0, 30.0, -1.0, 0.0)
}

/// Rises from the floor at z = 1.
fn ramp(degrees: f32) -> Block {
    let flat = block(0.0, 20.0, -1.0, 0.0);
    let turn = Isometry3::new(Vec3::z(), Vec3::x() * -degrees.to_radians());
    Block {
        pose: turn * flat.pose,
        ..flat
    }
}

/// The blocks as they are seen from an origin.
pub struct Level<'a> {
    pub blocks: &'a [Block],
    pub origin: Vec3,
}

impl Source for Level<'_> {
    fn around(&self, _: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut dyn BakedPieces)) {
        let solids = self.blocks.iter().zip(0..).map(|(block, index)| Solid {
            collider: Id::new(index, 1),
            body: Id::new(index, 1),
            kind: BodyKind::Level,
            groups: 1,
            rules: Rules::default(),
            pose: Isometry3::from(-self.origin) * block.pose,
            piece: Some(Piece::Box(block.half)),
            moved: Vec3::zeros(),
            coming: Vec3::zeros(),
            is_sudden: false,
            is_foreseen: false,
        });
        visit(&solids.collect::<Vec<_>>(), &mut ());
    }

    fn gravity(&self, _: Vec3) -> Vec3 {
        Vec3::y() * -10.0
    }
}

/// A character of 0.3 by 1.8 m that stands at the origin.
struct Case {
    blocks: Vec<Block>,
    config: Config,
    modes: Modes,
    command: Command,
    state: State,
    hertz: f32,
    events: Vec<MovementEvent>,
    /// The greatest height of the origin so far.
    apex: f32,
}

impl Case {
    fn new(hertz: f32, blocks: &[Block]) -> Self {
        let config = Config {
            move_speed: 4.0,
            sprint_speed: 6.0,
            crouch_speed: 1.0,
            acceleration: 40.0,
            braking: 40.0,
            knockback_braking: 10.0,
            max_slope_angle: 40.0,
            max_step_height: 0.3,
            crouch_height: 1.1,
            ground_reach: 0.1,
            ground_groups: 1,
            jump_height: 1.25,
            release_factor: 0.5,
            fall_multiplier: 1.0,
            max_fall_speed: 50.0,
            fall_threshold: 0.45,
            gravity_scale: 1.0,
            ..Default::default()
        };
        let mut state = State {
            position: Vec3::y() * GAP,
            foot_offset: Vec3::y() * 0.3,
            shape: Capsule::upright(1.8, 0.3, Vec3::y()),
            up: Vec3::y(),
            ..Default::default()
        };
        state.attitude.head_axis = Vec3::y();
        Self {
            blocks: blocks.to_vec(),
            config,
            modes: Modes::default(),
            command: Command::default(),
            state,
            hertz,
            events: Vec::new(),
            apex: GAP,
        }
    }

    fn tick(&mut self) -> Output {
        let (state, mut output) = (&mut self.state, Output::default());
        let level = Level {
            blocks: &self.blocks,
            origin: state.foot(),
        };
        let (world, dt) = (
            World::new(&level, level.origin, state.size()),
            1.0 / self.hertz,
        );
        simulate(
            &self.config,
            &self.modes,
            &self.command,
            world,
            state,
            &mut output,
            dt,
        );
        self.command.clear_presses();
        self.command.mode = None;
        self.events.extend(&output.move_result.events);
        self.apex = self.apex.max(state.position.y);
        output
    }

    /// Returns the body's move.
    fn run(&mut self, seconds: f32) -> Vec3 {
        let start = self.state.position;
        for _ in 0..(seconds * self.hertz).round() as usize {
            self.tick();
        }
        self.state.position - start
    }

    fn walk(&mut self, direction: Vec3, seconds: f32) -> Vec3 {
        self.command.direction = direction;
        self.run(seconds)
    }

    fn press_jump(&mut self) {
        self.command.jump_pressed = true;
        self.command.jump_held = true;
    }

    fn count(&self, event: MovementEvent) -> usize {
        self.events.iter().filter(|other| **other == event).count()
    }
}

#[track_caller]
fn expect_near(found: f32, expected: f32, tolerance: f32, case: impl std::fmt::Debug) {
    let is_near = (found - expected).abs() <= tolerance;
    assert!(is_near, "{found} is not {expected}, for {case:?}");
}
