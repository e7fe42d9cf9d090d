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

use super::{
    climber::{Climber, Heights, Wall, TOLERANCE, WALL},
    geometry::{rise, Vec3},
};
use surefoot::{BodySize, ContactKind, Handhold, ModeHit, Surroundings, SweepShape};

/// How far behind the wall the rays come down. The last finds the top of the flattest cliff.
const INSETS: [f32; 10] = [0.012, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 0.9, 1.2, 1.5];
/// The widest bevel, and the widest gap behind a ladder.
const BEVEL: f32 = 0.3;
/// The radius of the ball that finds the top of a wall too thin for any ray.
const FINGERTIP: f32 = 0.02;
/// Halvings that place an edge between two rays.
const BISECTIONS: usize = 5;

#[derive(Clone, Copy)]
pub struct Ledge {
    /// On the edge, with the wall's normal.
    pub handhold: Handhold,
    /// The top's normal.
    pub top: Vec3,
}

/// A hold on the `top` of a wall.
pub fn handhold_on(top: &ModeHit, wall: &Wall) -> Handhold {
    let mut handhold = Handhold::from(*top);
    handhold.normal = wall.normal;
    handhold
}

impl Climber<'_> {
    /// What is `inset` metres behind the wall, looking down from the height `limit`.
    pub fn top_behind(&self, wall: &Wall, inset: f32, limit: f32) -> Option<ModeHit> {
        let from = self.at_height(wall.point - wall.normal * inset, limit);
        let length = limit - self.height(wall.point) + TOLERANCE * self.scale;
        self.near.ray(from, -self.up, length.max(0.0))
    }

    /// The top of a sheet that is too thin for any ray, such as a mesh fence. It is found by lowering a
    /// small ball onto it.
    pub fn sheet_top(&self, wall: &Wall, limit: f32) -> Option<ModeHit> {
        let radius = FINGERTIP * self.scale;
        let lift = radius + self.gap();
        let (ball, from) = (
            SweepShape::ball(radius),
            self.at_height(wall.point, limit + lift),
        );
        if self.near.nearest(ball, from, 0.0).is_some() {
            return None;
        }
        let length = limit - self.height(wall.point) + TOLERANCE * self.scale;
        let edge = self.near.sweep(ball, from, -self.up, length)?;
        let behind = self.top_behind(wall, INSETS[0] * self.scale, limit);
        let is_clear = |behind: ModeHit| {
            self.height(edge.local_point - behind.local_point) > TOLERANCE * self.scale
        };
        (self.height(edge.normal) > WALL && behind.is_none_or(is_clear)).then_some(edge)
    }

    /// Offers `accept` each of the wall's ledges up to the height `limit`, from the lowest on.
    pub fn ledge<T>(
        &self,
        wall: &Wall,
        limit: f32,
        accept: impl Fn(Ledge) -> Option<T>,
    ) -> Option<T> {
        self.ledge_by_rays(wall, limit, &accept).or_else(|| {
            let ledge = self.ledge_on(wall, &self.sheet_top(wall, limit)?)?;
            accept(Ledge {
                top: self.up,
                ..ledge
            })
        })
    }

    fn ledge_by_rays<T>(
        &self,
        wall: &Wall,
        limit: f32,
        accept: &impl Fn(Ledge) -> Option<T>,
    ) -> Option<T> {
        let scale = self.scale;
        let mut last_inset = 0.0;
        // The height up to which tops have been offered, and the inset at which a slope began.
        let (mut offered, mut slope_from) = (f32::MIN, None);
        for inset in INSETS.map(|inset| inset * scale) {
            let is_top = |ray: &ModeHit| ray.is_floor && self.height(ray.local_point) > offered;
            let outside = std::mem::replace(&mut last_inset, inset);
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
                    let found = self.ledge_on(wall, &top).and_then(accept);
                    if found.is_some() {
                        return found;
                    }
                    let run = -wall.normal * INSETS[INSETS.len() - 1] * scale;
                    let slope = rise(run, top.normal, self.up).max(0.0);
                    offered = self.height(top.local_point) + slope + TOLERANCE * scale;
                }
                Some(face) if face.distance > 0.0 => {
                    let is_slope = self.height(face.normal) > WALL && !face.is_floor;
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

    /// `None` unless the hands can get at the top, and are allowed to.
    fn ledge_on(&self, wall: &Wall, top: &ModeHit) -> Option<Ledge> {
        // A ray that starts inside a mesh cannot tell, so the edge must be in sight.
        let over = top.local_point + self.up * TOLERANCE * self.scale;
        let out = (self.foot - over).dot(&wall.normal).max(0.0);
        let is_hidden = || {
            let from = over + wall.normal * out;
            self.near.ray(from, -wall.normal, out).is_some()
        };
        let is_allowed = wall.is_climbable || wall.allows_mantling && top.allows_mantling;
        (is_allowed && top.kind != ContactKind::Character && !is_hidden()).then(|| Ledge {
            handhold: handhold_on(top, wall),
            top: top.normal,
        })
    }

    /// Whether there is floor just under an edge, from which the edge is walked up.
    pub fn is_step(&self, edge: Vec3, normal: Vec3) -> bool {
        let from = edge + normal * self.radius / 2.0;
        let reach = self.near.max_step() + self.near.step_tolerance();
        let floor = self.near.ray(from, -self.up, reach);
        floor.is_some_and(|floor| floor.is_floor)
    }
}

/// What is under a ledge that can be climbed onto.
pub struct Drop {
    /// Metres down to the floor.
    pub depth: f32,
    pub is_climbable: bool,
}

/// For the editor: whether a character can get onto the ledge whose edge is at the origin, from a floor
/// within `reach` metres below, on the side that `outwards` points to.
pub fn ledge_at(near: Surroundings, size: BodySize, outwards: Vec3, reach: f32) -> Option<Drop> {
    let mut climber = Climber::new(near, Vec3::zeros(), size);
    let (up, scale) = (climber.up, climber.scale);
    let beside = outwards * (climber.clearance() + BEVEL * scale);
    let fall = near.sweep(climber.ball(), beside, -up, reach)?.distance;
    let floor = near.ray(beside, -up, reach)?;
    climber.foot = beside - up * fall.min(size.stature / 2.0);
    let heights = Heights {
        low: climber.bottom() + near.max_step(),
        high: BEVEL * scale,
    };
    let wall = climber.wall_ahead(-outwards, 2.0 * BEVEL * scale, heights)?;
    climber.ledge(&wall, heights.high, |ledge| {
        let edge = ledge.handhold.local_point;
        let is_there = climber.height(edge).abs() < 2.0 * TOLERANCE * scale;
        if !is_there || climber.is_step(edge, wall.normal) {
            return None;
        }
        climber.route_onto(&ledge)
    })?;
    Some(Drop {
        depth: floor.distance,
        is_climbable: wall.is_climbable,
    })
}
