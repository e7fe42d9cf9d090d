//! Finds a ledge: first the wall ahead, by a sweep, and then its top, by rays from above.
//!
//! ```text
//!                 | | |  |   |      rays, ever further in
//!                 v v v  v   v
//!      ( )          .--------------
//!      | |  ---->  /  <- edge: where the top begins, past any bevel
//!      | |        |
//!      ( )        | <- wall
//!   --------------+
//! ```

use super::SQUARE_ENOUGH;
use crate::{
    geometry::{direction, level, rise, Capsule, Vec3},
    sim::{
        casts::Owner, crouch::BodySize, influences::grip::Grip, BodyKind, Config, Hit, Mover,
        RayHit, State, World,
    },
};

/// How far behind the wall the rays come down. The last finds the top of the flattest cliff.
const INSETS: [f32; 9] = [0.012, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 0.9, 1.2];
/// The widest bevel, and the widest gap behind a ladder.
const BEVEL: f32 = 0.3;
/// The cosine of 59°. A flatter face is a slope, which hands do not help with.
const WALL: f32 = 0.515;
/// Allowed over a limit, so that a ledge of exactly that height is taken.
pub const TOLERANCE: f32 = 0.03;
/// Halvings that place an edge between two rays.
const BISECTIONS: usize = 5;

/// A character that looks for something to climb.
#[derive(Clone, Copy)]
pub struct Climber<'a> {
    pub mover: &'a Mover<'a>,
    pub foot: Vec3,
    /// Its height over a person's.
    pub scale: f32,
    pub build: BodySize,
}

#[derive(Clone, Copy)]
pub struct Wall {
    pub owner: Owner,
    pub point: Vec3,
    /// Level, and towards the character.
    pub normal: Vec3,
}

#[derive(Clone, Copy)]
pub struct Ledge {
    /// On the edge.
    pub grip: Grip,
    /// The top's normal.
    pub top: Vec3,
}

impl Wall {
    /// `None` for a slope, a roof or another character.
    pub fn of(hit: &Hit, up: Vec3) -> Option<Self> {
        let is_steep = !hit.on_face || hit.normal.dot(&up).abs() < WALL;
        let normal = direction(level(hit.normal, up))?;
        (is_steep && hit.owner.kind != BodyKind::Character).then_some(Self {
            owner: hit.owner,
            point: hit.point,
            normal,
        })
    }
}

impl Climber<'_> {
    /// The height of the capsule's bottom.
    pub fn bottom(&self) -> f32 {
        self.mover.height(self.foot) - self.mover.clearance()
    }

    /// How far a point is above that.
    pub fn rise_to(&self, point: Vec3) -> f32 {
        self.mover.height(point) - self.bottom()
    }

    /// The height of what is `reach` over the feet. Tucking them up makes the arms no longer.
    pub fn limit(&self, reach: f32) -> f32 {
        self.bottom() - self.build.tuck + (reach + TOLERANCE) * self.scale
    }

    /// The first solid between two heights along `heading`, which may slope, that may be a wall within
    /// `gap` metres of the capsule.
    pub fn solid_ahead(&self, heading: Vec3, gap: f32, (low, high): (f32, f32)) -> Option<Hit> {
        let (mover, radius) = (self.mover, self.mover.shape.radius);
        // Thin and set back, so as to start clear of a lip over the head.
        let probe = Capsule::new(
            mover.up * (high - low - radius / 2.0).max(0.0),
            radius / 2.0,
        );
        let ahead = direction(level(heading, mover.up))?;
        let from = mover.at_height(self.foot - ahead * probe.radius, low + probe.radius);
        let (_, hit) = mover
            .world
            .sweep(probe, from, heading, (gap + radius) / SQUARE_ENOUGH)?;
        Some(hit)
    }

    /// That solid, if it is such a wall and is met squarely enough.
    pub fn wall_ahead(&self, heading: Vec3, gap: f32, heights: (f32, f32)) -> Option<Wall> {
        let mover = self.mover;
        let wall = Wall::of(&self.solid_ahead(heading, gap, heights)?, mover.up)?;
        let is_near = (self.foot - wall.point).dot(&wall.normal) <= mover.shape.radius + gap;
        let squareness = -direction(level(heading, mover.up))?.dot(&wall.normal);
        (is_near && squareness >= SQUARE_ENOUGH).then_some(wall)
    }

    /// What is `inset` metres behind the wall, looking down from the height `limit`.
    pub fn top_behind(&self, wall: &Wall, inset: f32, limit: f32) -> Option<RayHit> {
        let mover = self.mover;
        let from = mover.at_height(wall.point - wall.normal * inset, limit);
        let length = limit - mover.height(wall.point) + TOLERANCE * self.scale;
        mover.world.ray(from, -mover.up, length.max(0.0))
    }

    /// Offers `accept` each of the wall's ledges up to the height `limit`, from the lowest on.
    pub fn ledge<T>(
        &self,
        wall: &Wall,
        limit: f32,
        accept: impl Fn(Ledge) -> Option<T>,
    ) -> Option<T> {
        let (mover, scale) = (self.mover, self.scale);
        let (mut before, mut passed, mut slope_from) = (0.0, f32::MIN, None);
        for inset in INSETS.map(|inset| inset * scale) {
            let is_top = |ray: &RayHit| mover.is_floor(ray) && mover.height(ray.point) > passed;
            let outside = std::mem::replace(&mut before, inset);
            match self.top_behind(wall, inset, limit) {
                Some(mut top) if is_top(&top) => {
                    let (mut outside, mut inside) = (outside, inset);
                    for _ in 0..BISECTIONS {
                        let middle = (outside + inside) / 2.0;
                        match self.top_behind(wall, middle, limit).filter(is_top) {
                            Some(nearer) => (top, inside) = (nearer, middle),
                            None => outside = middle,
                        }
                    }
                    let found = self.ledge_on(wall, &top).and_then(&accept);
                    if found.is_some() {
                        return found;
                    }
                    let run = -wall.normal * INSETS[INSETS.len() - 1] * scale;
                    let slope = rise(run, top.normal, mover.up).max(0.0);
                    passed = mover.height(top.point) + slope + TOLERANCE * scale;
                }
                Some(face) if face.distance > 0.0 => {
                    let is_slope = mover.height(face.normal) > WALL && !mover.is_floor(&face);
                    if is_slope && inset - *slope_from.get_or_insert(outside) > BEVEL * scale {
                        return None;
                    }
                }
                _ if inset >= BEVEL * scale => return None,
                _ => {}
            }
        }
        None
    }

    /// `None` unless hands can get at it, and may.
    fn ledge_on(&self, wall: &Wall, top: &RayHit) -> Option<Ledge> {
        let mover = self.mover;
        // A ray that starts inside a mesh cannot tell, so the edge must be in sight.
        let over = top.point + mover.up * TOLERANCE * self.scale;
        let out = (self.foot - over).dot(&wall.normal).max(0.0);
        let is_hidden = || {
            let from = over + wall.normal * out;
            mover.world.ray(from, -wall.normal, out).is_some()
        };
        let is_allowed = wall.owner.rules.is_climbable
            || !wall.owner.rules.forbids_mantling && !top.owner.rules.forbids_mantling;
        (is_allowed && top.owner.kind != BodyKind::Character && !is_hidden()).then_some(Ledge {
            grip: Grip {
                body: top.owner.body,
                point: top.point,
                normal: wall.normal,
            },
            top: top.normal,
        })
    }

    /// Whether there is floor just under the ledge, from which it is walked up.
    pub fn is_step(&self, grip: &Grip) -> bool {
        let mover = self.mover;
        let from = grip.point + grip.normal * mover.shape.radius / 2.0;
        let reach = mover.max_step + mover.step_tolerance();
        let floor = mover.world.ray(from, -mover.up, reach);
        floor.is_some_and(|floor| mover.is_floor(&floor))
    }
}

/// For the editor: whether a character can get onto the ledge whose edge is at the world's origin, from
/// the side that `outwards` points to. If so, how far down the floor is there, within `reach` metres,
/// and whether the wall is climbable.
pub fn ledge_at(
    world: World,
    config: &Config,
    state: &State,
    outwards: Vec3,
    reach: f32,
) -> Option<(f32, bool)> {
    let (mover, build) = (&Mover::new(config, world, state), state.build(config));
    let (up, scale) = (mover.up, build.stature / super::STATURE);
    let beside = outwards * (mover.clearance() + BEVEL * scale);
    let ball = Capsule::ball(mover.shape.radius);
    let (fall, _) = world.sweep(ball, beside, -up, reach)?;
    let floor = world.ray(beside, -up, reach)?;
    let climber = Climber {
        mover,
        foot: beside - up * fall.min(build.stature / 2.0),
        scale,
        build,
    };
    let heights = (climber.bottom() + mover.max_step, BEVEL * scale);
    let wall = climber.wall_ahead(-outwards, 2.0 * BEVEL * scale, heights)?;
    let is_there = |ledge: &Ledge| mover.height(ledge.grip.point).abs() < 2.0 * TOLERANCE * scale;
    climber.ledge(&wall, heights.1, |ledge| {
        (is_there(&ledge) && !climber.is_step(&ledge.grip)).then(|| climber.route_onto(&ledge))?
    })?;
    Some((floor.distance, wall.owner.rules.is_climbable))
}
