//! A character that looks for something to climb: its measures, and the wall ahead of it.

use super::{
    geometry::{direction, horizontal, onto_plane, Vec3},
    SQUARE_ENOUGH,
};
use surefoot::{BodySize, ContactKind, ModeContext, ModeHit, Surroundings, SweepShape};

/// Allowed over a limit, so that a ledge of exactly that height is taken.
pub const TOLERANCE: f32 = 0.03;
/// The cosine of 59°. A flatter face is a slope, which hands do not help with.
pub const WALL: f32 = 0.515;
/// The gap to a wall from which it is caught in the air.
const CATCH_GAP: f32 = 0.12;
/// The share of its radius by which the round foot gets over an edge by itself.
const ROLLS_OVER: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct Climber<'a> {
    pub near: Surroundings<'a>,
    pub foot: Vec3,
    pub up: Vec3,
    pub radius: f32,
    pub size: BodySize,
    /// The character's height over a person's.
    pub scale: f32,
}

/// The heights between which something is looked for.
#[derive(Clone, Copy)]
pub struct Heights {
    pub low: f32,
    pub high: f32,
}

/// How far from a wall a jump from the ground is taken as a jump at it: the longer of the two.
#[derive(Clone, Copy, Default)]
pub struct RunUp {
    pub metres: f32,
    pub seconds: f32,
}

#[derive(Clone, Copy)]
pub struct Wall {
    pub point: Vec3,
    /// Horizontal, and towards the character.
    pub normal: Vec3,
    pub is_climbable: bool,
    pub allows_mantling: bool,
}

impl Wall {
    /// The wall at a hit, which faces along `normal`.
    pub fn at(hit: &ModeHit, normal: Vec3) -> Self {
        Self {
            point: hit.local_point,
            normal,
            is_climbable: hit.is_climbable,
            allows_mantling: hit.allows_mantling,
        }
    }

    /// `None` for a slope, a roof or another character.
    pub fn of(hit: &ModeHit, up: Vec3) -> Option<Self> {
        let is_steep = !hit.is_on_face || hit.normal.dot(&up).abs() < WALL;
        let normal = direction(horizontal(hit.normal, up))?;
        (is_steep && hit.kind != ContactKind::Character).then(|| Self::at(hit, normal))
    }
}

impl<'a> Climber<'a> {
    pub fn new(near: Surroundings<'a>, foot: Vec3, size: BodySize) -> Self {
        Self {
            near,
            foot,
            up: near.up(),
            radius: near.radius(),
            size,
            scale: size.scale(),
        }
    }

    /// The character where it is now.
    pub fn of(character: &ModeContext<'a>) -> Self {
        let (near, foot) = (character.surroundings(), character.local_foot());
        Self::new(near, foot, character.size())
    }

    pub fn height(&self, point: Vec3) -> f32 {
        point.dot(&self.up)
    }

    /// `point`, moved straight up or down to a height.
    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        horizontal(point, self.up) + self.up * height
    }

    pub fn gap(&self) -> f32 {
        self.near.contact_gap()
    }

    /// Metres from the foot to whatever it rests on.
    pub fn clearance(&self) -> f32 {
        self.radius + self.gap()
    }

    /// Metres from the foot to an edge that it goes round.
    pub fn edge_clearance(&self) -> f32 {
        self.clearance() + self.gap()
    }

    /// The capsule's lower ball.
    pub fn ball(&self) -> SweepShape {
        SweepShape::ball(self.radius)
    }

    /// The height of the soles.
    pub fn bottom(&self) -> f32 {
        self.height(self.foot) - self.clearance()
    }

    /// How far a point is above the soles.
    pub fn rise_to(&self, point: Vec3) -> f32 {
        self.height(point) - self.bottom()
    }

    /// The height that is `reach` over the feet. Tucking the feet up makes the arms no longer.
    pub fn limit(&self, reach: f32) -> f32 {
        self.bottom() - self.size.tuck + (reach + TOLERANCE) * self.scale
    }

    /// The wall along `heading`, which may slope, if it is within `gap` metres of the capsule and is
    /// met squarely enough.
    pub fn wall_ahead(&self, heading: Vec3, gap: f32, heights: Heights) -> Option<Wall> {
        // Thin and set back, so as to start clear of a lip over the head.
        let thinness = self.radius / 2.0;
        let length = (heights.high - heights.low - thinness).max(0.0);
        let probe = SweepShape::capsule(self.up * length, thinness);
        let ahead = direction(horizontal(heading, self.up))?;
        let from = self.at_height(self.foot - ahead * thinness, heights.low + thinness);
        let reach = (gap + self.radius) / SQUARE_ENOUGH;
        let wall = Wall::of(&self.near.sweep(probe, from, heading, reach)?, self.up)?;
        let is_near = (self.foot - wall.point).dot(&wall.normal) <= self.radius + gap;
        (is_near && -ahead.dot(&wall.normal) >= SQUARE_ENOUGH).then_some(wall)
    }
}

/// The wall that the character is jumping at along `heading`, up to `reach` over its feet.
pub fn wall_jumped_at(
    character: &ModeContext,
    heading: Vec3,
    reach: f32,
    run_up: RunUp,
) -> Option<Wall> {
    let climber = Climber::of(character);
    let speed = character.own_velocity().dot(&heading).max(0.0);
    let (low, high) = (climber.bottom(), climber.limit(reach));
    if !character.is_grounded() {
        let gap = CATCH_GAP * climber.scale + speed * character.dt();
        return climber.wall_ahead(heading, gap, Heights { low, high });
    }
    let floor = character.ground().map_or(climber.up, |floor| floor.normal);
    let along = direction(onto_plane(heading, floor, climber.up))?;
    let gap = (run_up.metres * climber.scale).max(run_up.seconds * speed);
    let low = low + climber.near.max_step();
    climber.wall_ahead(along, gap, Heights { low, high })
}

/// Whether the character is in the air, or its jump would begin in this step.
pub fn is_jumping(character: &ModeContext) -> bool {
    !character.is_grounded() || character.is_about_to_jump()
}

/// The height of the highest ledge that the jump gets onto with no hands.
pub fn height_cleared(character: &ModeContext) -> f32 {
    let climber = Climber::of(character);
    let to_come = if character.is_grounded() {
        character.settings().jump_height
    } else {
        let rise = character.velocity().dot(&climber.up).max(0.0);
        rise * rise / (2.0 * character.gravity()) + ROLLS_OVER * climber.radius
    };
    climber.bottom() + to_come + climber.gap()
}
