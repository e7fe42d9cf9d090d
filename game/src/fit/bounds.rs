//! The measurements of one pose.

use super::{outline::Outline, stature::RestSize, Joints, Pose, Rig};
use crate::{
    geometry::{direction, horizontal, saved_fields, Vec3},
    skeleton::support_points::extent,
};
use fyrox::core::algebra::Vector2;
use parry3d::glamx::Vec3A;

/// Across and along the model.
pub type Flat = Vector2<f32>;

/// The limbs widen an upright capsule to at most this multiple of the torso's radius, so that
/// elbows do not close doors.
const LIMB_ALLOWANCE: f32 = 1.35;

/// The horizontal axes of the model, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heading {
    side: Vec3,
    front: Vec3,
}

impl Heading {
    pub fn to_world(self, flat: Flat) -> Vec3 {
        self.side * flat.x + self.front * flat.y
    }

    pub fn to_flat(self, vector: Vec3) -> Flat {
        Flat::new(self.side.dot(&vector), self.front.dot(&vector))
    }
}

/// In metres from the body's origin. Horizontal figures turn with the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
    pub floor: f32,
    pub rest: RestSize,
    pub heading: Heading,
    /// The widths across and along the model.
    pub widths: Flat,
    /// What must stay out of walls: the torso and the head, and an animal's tail.
    pub outline: Outline,
    pub torso: Option<Outline>,
    /// The joints at the two ends of the torso, each with its height.
    pub spine: Option<[(Flat, f32); 2]>,
    /// The radius that the limbs ask for.
    pub limb_radius: f32,
    /// For an animal, the unit vector from its tail to its head.
    pub animal_axis: Option<Flat>,
    /// True if the torso is under the floor, as a swimmer's is.
    pub is_submerged: bool,
    /// The middle of the body, taken as lying.
    pub middle: Flat,
    /// From `middle` to the body's higher end.
    pub half_length: Flat,
    /// How widely the bulk is spread horizontally, over how widely vertically.
    pub sprawl: f32,
}

// A pose that is held back is given the heading and the rest size of its own tick.
saved_fields!(
    Bounds: low, high, floor, widths, outline, torso, spine, limb_radius, animal_axis, is_submerged,
    middle, half_length, sprawl; heading, rest
);

impl Bounds {
    /// `None` if the graph has changed. `needs_lowest` asks for the lowest point to be exact.
    pub fn measure(
        rig: &Rig,
        joints: &impl Joints,
        up: Vec3,
        needs_lowest: bool,
        pose: &mut Pose,
    ) -> Option<Self> {
        pose.is_exact = needs_lowest;
        rig.pose(joints, up, pose).ok()?;
        let across = [pose.side, Vec3::x(), Vec3::z()].into_iter();
        let side = across
            .filter_map(|way| direction(horizontal(way, up)))
            .next()?;
        let heading = Heading {
            side,
            front: side.cross(&up),
        };
        let [torso_end, trunk_end, limbless_end] = pose.group_ends;
        let all = &pose.quads[..];
        let span = |quads, way: Flat| {
            let (near, far) = extent(quads, heading.to_world(way));
            ((near + far) / 2.0, far - near)
        };
        let (low, high) = (extent(all, up).0, rig.top(up, pose));
        let animal_axis = pose
            .animal_axis
            .and_then(|axis| heading.to_flat(axis).try_normalize(f32::MIN_POSITIVE));
        let axis = animal_axis.unwrap_or_else(Flat::y);
        let ends = [torso_end, trunk_end, limbless_end, all.len()];
        let [torso, trunk, limbless, whole] = Outline::up_to(all, ends, heading, axis);
        // Not only across and along: a fighting stance is narrowest on a diagonal.
        let mut limb_radius = whole.narrowest() / 2.0;
        let outline = match animal_axis {
            Some(_) => limbless,
            None if trunk_end == 0 => Outline::circle(whole.centre(), limb_radius),
            None => trunk,
        };
        let torso = (torso_end > 0 && animal_axis.is_none()).then_some(torso);
        if animal_axis.is_some() {
            limb_radius = whole.widths().x / 2.0;
        } else if let Some(torso) = torso.filter(|_| rig.has_flesh) {
            limb_radius = limb_radius.min(LIMB_ALLOWANCE * torso.radius(torso.centre()));
        }
        let (bulk_centre, way, sprawl) = spread(&pose.bulk, heading, up);
        let (middle, length) = span(all, way);
        let offset = heading.to_flat(bulk_centre);
        let mut bounds = Self {
            low,
            high,
            floor: pose.floor,
            rest: pose.rest,
            heading,
            widths: whole.widths(),
            outline,
            torso,
            spine: rig
                .spine(pose)
                .map(|ends| ends.map(|end| (heading.to_flat(end), end.dot(&up)))),
            limb_radius,
            animal_axis,
            is_submerged: bulk_centre.dot(&up) < pose.floor,
            middle: offset + way * (middle - offset.dot(&way)),
            half_length: way * length / 2.0,
            sprawl,
        };

        let posed = pose.quads.len();
        rig.pose_extremities(
            joints,
            up,
            if needs_lowest { low } else { f32::MIN },
            high,
            pose,
        )
        .ok()?;
        if pose.quads.len() > posed {
            bounds.low = low.min(extent(&pose.quads[posed..], up).0);
            bounds.high = rig.top(up, pose);
        }
        Some(bounds)
    }

    /// False for a pose that has no size, is not finite or is larger than any character.
    pub fn is_sound(&self) -> bool {
        /// Metres.
        const FARTHEST: f32 = 1000.0;
        const SMALLEST: f32 = 0.001;
        let lengths = [
            self.low,
            self.high,
            self.floor,
            self.limb_radius,
            self.outline.radius(Flat::zeros()),
            self.middle.norm(),
            self.half_length.norm(),
        ];
        self.high - self.low > SMALLEST && lengths.iter().all(|length| length.abs() < FARTHEST)
    }

    /// How much wider than `before` the pose is, if it is spread out as a T-pose or an A-pose is.
    pub fn spread_since(&self, before: &Self) -> f32 {
        /// The least span of spread arms, as a share of the height.
        const SPAN: f32 = 0.6;
        let widest = self.widths.imax();
        let is_spread = self.widths[widest] > SPAN * (self.high - self.low);
        if is_spread {
            self.widths[widest] - before.widths[widest]
        } else {
            0.0
        }
    }
}

/// The bulk's centre; the horizontal direction in which the bulk is spread most, towards its higher
/// end; and the spread in that direction over the vertical spread.
fn spread(bulk: &[(Vec3A, f32)], heading: Heading, up: Vec3) -> (Vec3, Flat, f32) {
    let total = bulk
        .iter()
        .map(|(_, weight)| weight)
        .sum::<f32>()
        .max(f32::MIN_POSITIVE);
    let centre = bulk.iter().map(|(at, weight)| at * *weight).sum::<Vec3A>() / total;
    let axes = [heading.side, heading.front, up].map(|axis| Vec3A::from_slice(axis.as_slice()));
    let mut squares = Vec3A::ZERO;
    let mut products = Vec3A::ZERO;
    for (at, weight) in bulk {
        let [x, y, z] = axes.map(|axis| axis.dot(at - centre));
        squares += Vec3A::new(x * x, y * y, z * z) * *weight;
        products += Vec3A::new(x * y, x * z, y * z) * *weight;
    }
    // The larger eigenvalue of the horizontal covariance, and its eigenvector.
    let half_gap = (squares.x - squares.y) / 2.0;
    let excess = (half_gap * half_gap + products.x * products.x).sqrt();
    let way = if half_gap > 0.0 {
        Flat::new(half_gap + excess, products.x)
    } else {
        Flat::new(products.x, excess - half_gap)
    };
    let way = way.try_normalize(f32::MIN_POSITIVE).unwrap_or_else(Flat::y);
    let rises = way.dot(&Flat::new(products.y, products.z));
    let widest = (squares.x + squares.y) / 2.0 + excess;
    let sprawl = (widest / squares.z.max(f32::MIN_POSITIVE)).sqrt();
    (centre.to_array().into(), way * rises.signum(), sprawl)
}
