//! Moves a capsule through a world: over the ground, through the air and out of solids.

mod depenetrate;
mod drift;
mod footing;
mod ledge_guard;
mod probe;
mod slide;
mod walk;

pub use drift::Phase;
pub use footing::{Footing, Support};
pub use ledge_guard::Intent;
pub use probe::GroundCache;
pub use slide::{Flight, Velocity};
pub use walk::{Obstacles, Stride};

use super::{world::Owner, Config, Material, RayHit, State, World};
use crate::geometry::{horizontal, scale_for, Capsule, Vec3};

/// Degrees added to the slope limit, so that a slope of exactly that angle is walkable.
pub const SLOPE_TOLERANCE: f32 = 0.1;
/// Metres allowed over the step height, so that a step of exactly that height is taken.
const STEP_TOLERANCE: f32 = 0.006;
/// Metres: the step height of a person.
const HUMAN_STEP: f32 = 0.3;

/// A capsule, the world that it is in, and what it can walk on.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub world: World<'a>,
    pub shape: Capsule,
    pub up: Vec3,
    /// The cosine of the steepest walkable angle.
    pub min_up_dot: f32,
    pub max_step: f32,
    ground_groups: u32,
    /// What a metre of a person's stairs is to this character. It is 1 unless both its size and its
    /// step height are far from a person's, since a giant or a mouse may live in a person's house.
    pub unit: f32,
}

impl<'a> Mover<'a> {
    pub fn new(config: &Config, world: World<'a>, state: &State) -> Self {
        let by_step = scale_for(config.max_step_height / HUMAN_STEP);
        Self {
            world,
            shape: state.shape,
            up: state.up,
            min_up_dot: (config.max_slope_angle + SLOPE_TOLERANCE)
                .to_radians()
                .cos(),
            max_step: config.max_step_height,
            ground_groups: config.ground_groups,
            unit: by_step.max(world.scale.min(1.0)).min(world.scale.max(1.0)),
        }
    }

    pub fn in_world<'b>(&self, world: World<'b>) -> Mover<'b> {
        Mover { world, ..*self }
    }

    pub fn gap(&self) -> f32 {
        self.world.contact_gap()
    }

    pub fn step_tolerance(&self) -> f32 {
        STEP_TOLERANCE * self.unit
    }

    /// Metres that the ground is followed down by.
    pub fn snap(&self, config: &Config) -> f32 {
        (self.max_step + self.step_tolerance()).max(config.ground_reach)
    }

    pub fn height(&self, point: Vec3) -> f32 {
        point.dot(&self.up)
    }

    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        horizontal(point, self.up) + self.up * height
    }

    /// Metres from the foot to whatever it rests on.
    pub fn clearance(&self) -> f32 {
        self.shape.radius + self.gap()
    }

    pub fn is_walkable(&self, owner: &Owner, normal: Vec3) -> bool {
        normal.dot(&self.up) >= owner.rules.min_up_dot_or(self.min_up_dot)
    }

    /// `None` for a collider with no `Surface`.
    #[inline]
    pub fn material(&self, owner: &Owner) -> Option<Material> {
        match owner.rules.has_material {
            true => self.world.source.material(owner.collider),
            false => None,
        }
    }

    /// How far the steepest walkable slope rises over a metre.
    pub fn steepest(&self) -> f32 {
        (1.0 - self.min_up_dot.powi(2)).sqrt() / self.min_up_dot
    }

    pub fn is_ground(&self, owner: &Owner) -> bool {
        owner.groups & self.ground_groups != 0
    }

    pub fn is_floor(&self, ray: &RayHit) -> bool {
        ray.distance > 0.0 && self.is_walkable(&ray.owner, ray.normal) && self.is_ground(&ray.owner)
    }
}
