//! Finds a place for the capsule of a character that lies on the ground.

use crate::{
    geometry::{direction, horizontal, turn_about, Capsule, Vec3},
    sim::World,
};
use std::f32::consts::TAU;

// These are shares of the standing height.
/// The radii of the rings that are searched round the hips. Within the first, it crouches where it
/// cannot stand, rather than slide further away.
const NEAR: [f32; 2] = [0.12, 0.25];
const FAR: [f32; 2] = [0.4, 0.55];
/// How far over the hips the search looks across, which clears a stair or two.
const LOOK_OVER: f32 = 0.3;
/// How far under the hips a floor is looked for.
const DEEPEST: f32 = 0.65;
/// How far under the hips the capsule reaches where there is no floor: about as deep as a swimmer's.
const AFLOAT: f32 = 0.7;
/// How much higher or lower than the floor under the hips a place may be, beyond a slope of 45°.
const LEDGE: f32 = 0.1;

const PLACES_IN_A_RING: usize = 8;
/// The cosine of 50°.
const FLOOR: f32 = 0.64;

/// Lengths are in metres, and the world's origin is at the hips.
#[derive(Clone, Copy, Debug)]
pub struct RoomSearch {
    pub up: Vec3,
    pub radius: f32,
    pub standing: f32,
    pub crouched: f32,
    /// Where the character would best stand. Its height is ignored.
    pub wanted: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The capsule's lowest point.
    pub bottom: Vec3,
    pub is_crouching: bool,
}

impl RoomSearch {
    /// Metres from the hips down to the floor, if there is one in reach.
    pub fn floor_depth(&self, world: World) -> Option<f32> {
        let floor = world.ray(Vec3::zeros(), -self.up, DEEPEST * self.standing);
        floor.map(|floor| floor.distance)
    }

    /// The nearest place with room that the character can get to in a straight line.
    pub fn find(&self, world: World) -> Option<Room> {
        let depth = self.floor_depth(world);
        let wanted = horizontal(self.wanted, self.up);
        let across = direction(wanted).or_else(|| direction(horizontal(Vec3::x(), self.up)));
        let across = across.unwrap_or_else(Vec3::z) * self.standing;
        let ring = move |radius: f32| {
            let angle = |index| TAU * index as f32 / PLACES_IN_A_RING as f32;
            (0..PLACES_IN_A_RING).map(move |it| turn_about(self.up, angle(it)) * across * radius)
        };
        let near = [wanted, Vec3::zeros()]
            .into_iter()
            .chain(NEAR.into_iter().flat_map(ring));
        let far = FAR.into_iter().flat_map(ring);
        let room_among = |places: &mut dyn Iterator<Item = Vec3>, least_up_dot: f32| {
            let mut low = None;
            for foot in places.filter_map(|it| self.foot_at(world, it, depth, least_up_dot)) {
                let room = |is_crouching| Room {
                    bottom: foot - self.up * self.radius,
                    is_crouching,
                };
                if self.fits(world, foot, self.standing) {
                    return Some(room(false));
                }
                low = low.or_else(|| self.fits(world, foot, self.crouched).then(|| room(true)));
            }
            low
        };
        room_among(&mut { near }, FLOOR)
            .or_else(|| room_among(&mut { far }, FLOOR))
            // With only steep faces in reach, it gets up where it lies and slides.
            .or_else(|| room_among(&mut std::iter::once(Vec3::zeros()), -1.0))
    }

    fn fits(&self, world: World, foot: Vec3, height: f32) -> bool {
        let shape = Capsule::upright(height, self.radius, self.up);
        world.overlap(shape, foot, 0.0).is_none()
    }

    /// The capsule's foot over or under `place`: on the floor, if the hips have one `depth` under them.
    fn foot_at(
        &self,
        world: World,
        place: Vec3,
        depth: Option<f32>,
        least_up_dot: f32,
    ) -> Option<Vec3> {
        let (up, ball) = (self.up, Capsule::ball(self.radius));
        let roof = world.ray(Vec3::zeros(), up, LOOK_OVER * self.standing + self.radius);
        let over = roof.map_or(LOOK_OVER * self.standing, |it| {
            (it.distance - self.radius).max(0.0)
        });
        if direction(place).is_some_and(|way| world.ray(up * over, way, place.norm()).is_some()) {
            return None;
        }
        let mut top = place + up * over;
        top += world.way_out(ball, top, world.contact_gap() / 2.0)?;
        let Some(depth) = depth else {
            let drop = top.dot(&up) + AFLOAT * self.standing - self.radius;
            return Some(top - up * world.room(ball, top, -up, drop.max(0.0)));
        };
        let slack = LEDGE * self.standing + place.norm();
        let (drop, hit) = world.sweep(ball, top, -up, top.dot(&up) + depth + slack)?;
        let foot = top - up * drop;
        let rise = foot.dot(&up) - self.radius + depth;
        (hit.normal.dot(&up) > least_up_dot && rise.abs() <= slack).then_some(foot)
    }
}
