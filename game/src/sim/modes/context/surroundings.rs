//! The queries that a mode can make of the solids near its character.

use crate::{
    geometry::{direction, Capsule, Vec3},
    sim::{BodyKind, ContactKind, Hit, Id, Mover, Solid, SurfaceTag, World},
};
use fyrox::core::pool::ErasedHandle;

/// Metres. No query looks further, or takes a larger shape.
pub(super) const MAX_REACH: f32 = 1000.0;
/// A heading whose squared length is this near to 1 is used as it is.
const UNIT_SLACK: f32 = 1.0e-3;

/// Where a ray, a sweep or a move meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModeHit {
    /// What the solid is to the character.
    pub kind: ContactKind,
    /// Metres that the ray or the shape goes before it. From [`Surroundings::nearest`], the gap.
    pub distance: f32,
    /// A point on its surface, in world space.
    pub point: Vec3,
    /// The same point, measured from [`Surroundings::origin`].
    pub local_point: Vec3,
    /// The unit normal there, towards the character.
    pub normal: Vec3,
    /// False on an edge or a corner, where the normal is not that of any face.
    pub is_on_face: bool,
    /// Whether the character could stand on a face with this normal. False for a ray that starts
    /// inside the solid.
    pub is_floor: bool,
    /// The solid's collider. `into` makes a `Handle<Node>` of it.
    pub collider: ErasedHandle,
    /// The solid's velocity at the point.
    pub velocity: Vec3,
    /// The `tag` of its [`Surface`](crate::Surface).
    pub tag: SurfaceTag,
    /// The `grip` of its `Surface`, or 1.
    pub grip: f32,
    /// Whether its `Surface` is `climbable`.
    pub is_climbable: bool,
    /// False if its `Surface` has `no_mantling`.
    pub allows_mantling: bool,
    pub(super) body: Id,
}

/// A ball or a capsule to make a query with. Its place is that of its *foot*: the centre of its
/// lower ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepShape(pub(super) Capsule);

impl SweepShape {
    /// A radius of zero makes a point.
    pub fn ball(radius: f32) -> Self {
        Self(Capsule::ball(radius))
    }

    /// `spine` leads from the foot to the centre of the other ball.
    pub fn capsule(spine: Vec3, radius: f32) -> Self {
        Self(Capsule::new(spine, radius))
    }

    /// A capsule that stands along `up`, and is `height` from tip to tip or else a ball.
    pub fn upright(height: f32, radius: f32, up: Vec3) -> Self {
        Self(Capsule::upright(height, radius, up))
    }

    /// From the foot to the centre of the other ball.
    pub fn spine(&self) -> Vec3 {
        self.0.spine
    }

    fn fits_at(&self, foot: Vec3) -> bool {
        (0.0..=MAX_REACH).contains(&self.0.radius)
            && self.0.spine.norm() <= MAX_REACH
            && foot.norm() <= MAX_REACH
    }
}

/// Which solids a query sees.
#[derive(Clone, Copy, Default)]
enum Filter<'a> {
    #[default]
    All,
    Climbable,
    Tagged(&'a str),
    NoCharacters,
}

/// The solids near a character: see [`ModeContext::surroundings`](crate::ModeContext::surroundings).
///
/// Every point here is *local*: in world axes, but measured from an [`origin`](Self::origin) beside
/// the character. Small distances then stay exact however far the character is from the world's
/// origin. The origin moves between ticks, so keep no local point in a mode's data from one tick to
/// the next. A query that is not finite, or that starts over a kilometre away, finds nothing.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    mover: &'a Mover<'a>,
    filter: Filter<'a>,
    /// What velocities are relative to, in m/s.
    frame_velocity: Vec3,
    /// Seconds.
    tick_length: f32,
}

/// The character that is asking.
impl<'a> Surroundings<'a> {
    pub(crate) fn new(mover: &'a Mover<'a>, frame_velocity: Vec3, tick_length: f32) -> Self {
        Self {
            mover,
            filter: Filter::All,
            frame_velocity,
            tick_length,
        }
    }

    /// The point in world space that local points are measured from.
    pub fn origin(&self) -> Vec3 {
        self.mover.world.origin
    }

    /// The unit vector against gravity.
    pub fn up(&self) -> Vec3 {
        self.mover.up
    }

    /// The character's capsule.
    pub fn capsule(&self) -> SweepShape {
        SweepShape(self.mover.shape)
    }

    /// The capsule's radius, in metres.
    pub fn radius(&self) -> f32 {
        self.mover.shape.radius
    }

    /// The capsule's height, in metres.
    pub fn capsule_height(&self) -> f32 {
        self.mover.shape.height(self.mover.up)
    }

    /// Metres that the capsule, and any shape that is swept, keeps from every solid.
    pub fn contact_gap(&self) -> f32 {
        self.mover.gap()
    }

    /// The script's `max_step_height`, in metres.
    pub fn max_step(&self) -> f32 {
        self.mover.max_step
    }

    /// Metres by which a step may be higher than that, and still be walked up.
    pub fn step_tolerance(&self) -> f32 {
        self.mover.step_tolerance()
    }

    /// Sees only the solids whose [`Surface`](crate::Surface) is `climbable`.
    #[must_use]
    pub fn only_climbable(self) -> Self {
        self.filtered(Filter::Climbable)
    }

    /// Sees only the solids whose `Surface` has this tag.
    #[must_use]
    pub fn only_tagged(self, tag: &'a str) -> Self {
        self.filtered(Filter::Tagged(tag))
    }

    /// Sees every solid but other characters.
    #[must_use]
    pub fn without_characters(self) -> Self {
        self.filtered(Filter::NoCharacters)
    }

    fn filtered(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }
}

/// Queries. A `heading` is a direction, and a `length` or a `reach` is in metres.
impl Surroundings<'_> {
    /// The first solid on a line. A ray that starts inside a solid other than a mesh meets it at once.
    pub fn ray(&self, from: Vec3, heading: Vec3, length: f32) -> Option<ModeHit> {
        let heading = course(SweepShape::ball(0.0), from, heading, length)?;
        let ray = self.in_world(|world| world.ray(from, heading, length.min(MAX_REACH)))?;
        let hit = Hit {
            owner: ray.owner,
            point: ray.point,
            normal: ray.normal,
            on_face: true,
        };
        Some(ModeHit {
            is_floor: self.mover.is_floor(&ray),
            ..self.describe(ray.distance, &hit)
        })
    }

    /// What stops `shape` on its way from `foot`.
    pub fn sweep(
        &self,
        shape: SweepShape,
        foot: Vec3,
        heading: Vec3,
        length: f32,
    ) -> Option<ModeHit> {
        let heading = course(shape, foot, heading, length)?;
        let length = length.min(MAX_REACH);
        let (distance, hit) = self.in_world(|world| world.sweep(shape.0, foot, heading, length))?;
        Some(self.describe(distance, &hit))
    }

    /// How much of `length` that sweep covers.
    pub fn room(&self, shape: SweepShape, foot: Vec3, heading: Vec3, length: f32) -> f32 {
        let stop = self.sweep(shape, foot, heading, length);
        stop.map_or(length, |stop| stop.distance)
    }

    /// The solid that is nearest to `shape`, within `reach`. The hit's distance is negative where the
    /// two overlap.
    pub fn nearest(&self, shape: SweepShape, foot: Vec3, reach: f32) -> Option<ModeHit> {
        self.nearest_wall(shape, foot, reach, f32::INFINITY)
    }

    /// As [`nearest`](Self::nearest), but passes over any floor or roof: a point whose normal has an
    /// up or a down part of `max_up_dot` or more.
    pub fn nearest_wall(
        &self,
        shape: SweepShape,
        foot: Vec3,
        reach: f32,
        max_up_dot: f32,
    ) -> Option<ModeHit> {
        if !(shape.fits_at(foot) && reach.abs() <= MAX_REACH) {
            return None;
        }
        let mut nearest = None::<(f32, Hit)>;
        self.in_world(|world| {
            world.for_each_within(shape.0, foot, reach, |gap, hit| {
                let is_nearer = nearest.map_or(gap.is_finite(), |(least, _)| gap < least);
                if is_nearer && hit.normal.dot(&self.up()).abs() < max_up_dot {
                    nearest = Some((gap, hit));
                }
            })
        });
        nearest.map(|(gap, hit)| self.describe(gap, &hit))
    }

    /// Where the capsule's foot comes to rest if it is lowered from `foot` by up to `reach`. `None`
    /// unless it can stand there. This sees every solid.
    pub fn standing_place(&self, foot: Vec3, reach: f32) -> Option<Vec3> {
        course(self.capsule(), foot, self.up(), reach)?;
        let below = self.mover.probe(foot, reach.min(MAX_REACH))?;
        let height = below.rest + self.contact_gap();
        below.support.map(|_| self.mover.at_height(foot, height))
    }

    /// Whether the capsule, with its foot there, could grow to `height`. This sees every solid.
    pub fn has_headroom(&self, foot: Vec3, height: f32) -> bool {
        self.capsule().fits_at(foot) && height <= MAX_REACH && self.mover.has_room(foot, height)
    }

    fn in_world<T>(&self, query: impl FnOnce(&World) -> T) -> T {
        let world = &self.mover.world;
        match self.filter {
            Filter::All => query(world),
            Filter::Climbable => query(&world.only(&|solid| solid.rules.is_climbable)),
            Filter::NoCharacters => query(&world.without_characters()),
            Filter::Tagged(tag) => query(&world.only(&|solid: &Solid| {
                let material = || world.source.material(solid.collider);
                solid.rules.has_material && material().is_some_and(|material| material.tag == tag)
            })),
        }
    }

    pub(super) fn describe(&self, distance: f32, hit: &Hit) -> ModeHit {
        let (mover, owner) = (self.mover, &hit.owner);
        let point = self.origin() + hit.point;
        let material = mover.material(owner).unwrap_or_default();
        ModeHit {
            kind: ContactKind::of(mover, hit),
            distance,
            point,
            local_point: hit.point,
            normal: hit.normal,
            is_on_face: hit.on_face,
            is_floor: mover.is_walkable(owner, hit.normal) && mover.is_ground(owner),
            collider: owner.collider,
            velocity: self.velocity_of(hit, point) - self.frame_velocity,
            tag: material.tag,
            grip: material.grip,
            is_climbable: owner.rules.is_climbable,
            allows_mantling: !owner.rules.forbids_mantling,
            body: owner.body,
        }
    }

    /// In the world.
    fn velocity_of(&self, hit: &Hit, point: Vec3) -> Vec3 {
        let (source, body) = (self.mover.world.source, hit.owner.body);
        let velocity = match hit.owner.kind {
            BodyKind::Character => source
                .neighbour(body)
                .map(|other| other.velocity + other.ground_velocity),
            _ => source
                .motion(body)
                .map(|motion| motion.course.of(point) / self.tick_length),
        };
        velocity.unwrap_or_default()
    }
}

/// The unit vector along `heading`, if a query can be made of these.
fn course(shape: SweepShape, foot: Vec3, heading: Vec3, length: f32) -> Option<Vec3> {
    if !(shape.fits_at(foot) && length >= 0.0 && heading.norm().is_finite()) {
        return None;
    }
    match (heading.norm_squared() - 1.0).abs() < UNIT_SLACK {
        true => Some(heading),
        false => direction(heading),
    }
}
