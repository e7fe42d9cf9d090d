//! Where a new piece goes, and how large it is, from what the user is looking at.

use super::{
    pieces::Piece,
    scenery::{Hit, Scenery},
    wall::Wall,
};
use crate::scene::nodes::{heading, Vec3};
use fyrox::{
    core::{algebra::UnitQuaternion, math::ray::Ray, pool::Handle},
    scene::{graph::Graph, node::Node},
};

/// Metres: width, height and depth, where the level does not say.
const LADDER: Vec3 = Vec3::new(0.6, 3.0, 0.1);
const POOL: Vec3 = Vec3::new(6.0, 2.0, 6.0);
const PLATFORM: Vec3 = Vec3::new(2.0, 0.2, 2.0);
const ZONE: Vec3 = Vec3::new(6.0, 6.0, 6.0);
const PLATFORM_RISE: f32 = 3.0;

/// Metres that the user is taken to see, and how far ahead a piece goes if nothing is seen.
const SIGHT: f32 = 2000.0;
const AHEAD: f32 = 5.0;
/// Metres. One who looks at the floor this near to a wall, or at its top, means the wall.
const NEAR_WALL: f32 = 1.5;
/// Metres over a floor at which walls are looked for, which is over any step.
const KNEE: f32 = 0.5;
/// Metres. A lower wall needs neither a ladder nor a lift.
const LOWEST_WALL: f32 = 1.0;
/// Metres between a lift and its wall.
const LIFT_GAP: f32 = 0.03;

/// Metres from the point that is looked at to the furthest side of a basin.
const BASIN_REACH: f32 = 30.0;
/// Metres of ground behind a basin's rim. A yard's walls are thinner, and it is not flooded.
const BANK: f32 = 1.2;
/// Metres from the lowest rim down to the water line, which a swimmer can climb.
const FREEBOARD: f32 = 0.3;
/// Metres that water goes into the floor and the sides, so that their faces do not flicker.
const OVERLAP: f32 = 0.05;

/// In world space.
pub struct Place {
    /// The middle of the piece's bottom.
    pub bottom: Vec3,
    pub rotation: UnitQuaternion<f32>,
    /// Metres, along its own axes.
    pub size: Vec3,
    /// A platform's, in metres.
    pub travel: Vec3,
    /// Ends the sentence that tells the user where it was put.
    pub story: String,
}

/// What the user is looking at.
struct View {
    scenery: Scenery,
    /// The horizontal direction of the look.
    heading: Vec3,
    /// The point on the floor that is seen, or that is under what is seen.
    floor: Vec3,
    /// The wall that is seen, or that is next to the floor that is.
    wall: Option<Wall>,
}

/// Every piece looks the same from behind, so none needs the half turn that physics misreads.
fn facing(front: Vec3, up: Vec3) -> UnitQuaternion<f32> {
    let front = if front.z < 0.0 { -front } else { front };
    surefoot::editor::readable(UnitQuaternion::face_towards(&front, &up), up)
}

/// Where the line of sight meets the editor's grid.
fn point_in_the_void(sight: &Ray, up: Vec3) -> Vec3 {
    let distance = -sight.origin.dot(&up) / sight.dir.dot(&up);
    let is_seen = (0.0..SIGHT).contains(&distance);
    sight.get_point(if is_seen { distance } else { AHEAD })
}

impl View {
    fn of(scenery: Scenery, sight: &Ray) -> Self {
        let up = scenery.up;
        let hit = scenery.cast(sight.origin, sight.dir, SIGHT);
        let floor = hit.map_or(point_in_the_void(sight, up), |hit| {
            let below = scenery.cast(hit.point + hit.normal * KNEE, -up, SIGHT);
            below.map_or(hit.point, |below| below.point)
        });
        let mut view = Self {
            scenery,
            heading: heading(sight.dir, up),
            floor,
            wall: None,
        };
        let faces = [hit, view.face_ahead(), view.face_below()];
        let mut walls = faces
            .iter()
            .flatten()
            .filter_map(|face| Wall::at(&view.scenery, face));
        view.wall = walls.find(|wall| wall.length >= LOWEST_WALL);
        view
    }

    fn face_ahead(&self) -> Option<Hit> {
        let knee = self.floor + self.scenery.up * KNEE;
        self.scenery.cast(knee, self.heading, NEAR_WALL)
    }

    /// The face under the near edge of the floor that is seen.
    fn face_below(&self) -> Option<Hit> {
        let (scenery, up) = (&self.scenery, self.scenery.up);
        let near = self.floor - self.heading * NEAR_WALL;
        match scenery.cast(near + up * KNEE, -up, KNEE + LOWEST_WALL) {
            Some(_) => None,
            None => scenery.cast(near - up * OVERLAP, self.heading, NEAR_WALL),
        }
    }

    /// Upright, and square to the wall or else to the nearest axis of the world.
    fn on_the_floor(&self, size: Vec3) -> Place {
        let up = self.scenery.up;
        let front = match &self.wall {
            Some(wall) => wall.normal,
            None => Vec3::ith(self.heading.iamax(), 1.0),
        };
        Place {
            bottom: self.floor,
            rotation: facing(heading(front, up), up),
            size,
            travel: Vec3::zeros(),
            story: "in the middle of the view".into(),
        }
    }

    fn ladder(&self) -> Place {
        let Some(wall) = &self.wall else {
            let story =
                "in the middle of the view. Look at a wall first to have a ladder fitted to it.";
            return Place {
                story: story.into(),
                ..self.on_the_floor(LADDER)
            };
        };
        let end = if wall.has_top { "top" } else { "ceiling" };
        Place {
            bottom: wall.foot + wall.normal * LADDER.z / 2.0,
            rotation: facing(wall.normal, wall.along),
            size: Vec3::new(LADDER.x, wall.length, LADDER.z),
            travel: Vec3::zeros(),
            story: format!("against the wall, {:.1} m up to the {end}", wall.length),
        }
    }

    /// Beside a wall it is a lift, whose floor ends level with the wall's top.
    fn platform(&self) -> Place {
        let (up, mut place) = (self.scenery.up, self.on_the_floor(PLATFORM));
        place.travel = up * PLATFORM_RISE;
        if let Some(wall) = self.wall.as_ref().filter(|wall| wall.has_top) {
            let out = heading(wall.normal, up) * (PLATFORM.z / 2.0 + LIFT_GAP);
            place.bottom = wall.foot + out;
            place.travel = wall.top() - wall.foot - wall.along * PLATFORM.y / wall.along.dot(&up);
            place.story = "beside the wall, as a lift to its top".into();
        }
        place
    }

    fn water(&self) -> Place {
        self.basin().unwrap_or_else(|| {
            let mut place = self.on_the_floor(POOL + Vec3::y() * OVERLAP);
            place.bottom -= self.scenery.up * OVERLAP;
            place
        })
    }

    /// The side of a basin that is met along `way`: a wall with ground behind its top.
    fn rim(&self, way: Vec3) -> Option<Wall> {
        let (scenery, up) = (&self.scenery, self.scenery.up);
        let face = scenery.cast(self.floor + up * KNEE, way, BASIN_REACH)?;
        let wall = Wall::at(scenery, &face).filter(|wall| wall.has_top)?;
        let bank = wall.top() - heading(wall.normal, up) * BANK;
        scenery.cast(bank + up * KNEE, -up, 2.0 * KNEE)?;
        Some(wall)
    }

    /// Water that fills the hollow round the floor that is seen, if it has a rim on four sides.
    fn basin(&self) -> Option<Place> {
        let up = self.scenery.up;
        let rotation = facing(heading(self.rim(self.heading)?.normal, up), up);
        // In the water's own axes, from the floor that is seen.
        let local = |point: Vec3| rotation.inverse() * (point - self.floor);
        let (mut low, mut high) = (Vec3::zeros(), Vec3::new(0.0, f32::MAX, 0.0));
        for way in [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()] {
            let rim = self.rim(rotation * way)?;
            let (foot, top) = (local(rim.foot), local(rim.top()));
            low = low.inf(&foot).inf(&top);
            high = Vec3::new(high.x.max(top.x), high.y.min(top.y), high.z.max(top.z));
        }
        let low = low.add_scalar(-OVERLAP);
        let high = high + Vec3::new(OVERLAP, -FREEBOARD, OVERLAP);
        let middle = (low + high) / 2.0;
        Some(Place {
            bottom: self.floor + rotation * Vec3::new(middle.x, low.y, middle.z),
            rotation,
            size: high - low,
            travel: Vec3::zeros(),
            story: format!("in the basin, {:.1} m deep", high.y),
        })
    }
}

/// `sight` is the user's, with a direction of unit length.
pub fn place(piece: Piece, graph: &Graph, root: Handle<Node>, sight: &Ray) -> Place {
    let view = View::of(Scenery::of(graph, root), sight);
    match piece {
        Piece::Ladder => view.ladder(),
        Piece::Water => view.water(),
        Piece::MovingPlatform => view.platform(),
        Piece::GravityZone => view.on_the_floor(ZONE),
    }
}
