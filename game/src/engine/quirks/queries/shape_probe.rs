//! The engine keeps its baked shapes to itself, and the nodes that they were made from may have
//! changed or gone. But it will cast any shape, and a cast tries a compound shape against each
//! convex piece of a collider in turn, always in the same order. We cast such a compound, the probe:
//!
//! - Its one part is asked for once for each piece in reach, which counts the pieces.
//! - For the chosen piece alone, that part is a half-space. A cast against a half-space is not
//!   iterated as other casts are: it reports the piece's furthest corner, exactly.

use crate::geometry::Vec3;
use fyrox::core::parking_lot::Mutex;
use parry3d::{
    bounding_volume::{Aabb, BoundingSphere},
    mass_properties::MassProperties,
    math::{Pose, Vector},
    partitioning::Bvh,
    query::{
        details::NormalConstraints, PointProjection, PointQuery, Ray, RayCast, RayIntersection,
    },
    shape::{CompositeShape, Cuboid, FeatureId, HalfSpace, Shape, ShapeType, TypedShape},
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A cast moves the corner onto the half-space's plane, by the square of its normal's length.
/// With a normal this short, the corner stays where it is.
const NORMAL_LENGTH: f32 = 1.0e-6;

/// A shape must be `Sync`, so what a cast writes is behind a lock or atomic.
#[derive(Default)]
pub struct Probe {
    /// A tree with one leaf. Only the pieces whose bounds meet that leaf take part in a cast.
    region: Bvh,
    /// The piece to be hit, and the half-space to hit it with.
    target: Option<(u32, Pose, HalfSpace)>,
    met: AtomicU32,
    /// Where the probe was last placed. After a cast that reached a collider, this is in the
    /// collider's space.
    pose: Mutex<Pose>,
}

impl Probe {
    pub fn cover(&mut self, region: Aabb) {
        self.region.insert(region, 0);
    }

    /// Readies a cast that hits nothing, and so meets every piece.
    pub fn aim_at_none(&mut self) {
        self.target = None;
        self.met = 0.into();
    }

    /// Readies a cast that hits the piece of this number at its furthest corner along `way`, unless
    /// that is more than `depth` metres behind the region's centre.
    pub fn aim(&mut self, piece: u32, way: Vec3, depth: f32) {
        let way = Vector::from(way);
        // Whole metres, which can be subtracted from a corner and added again with no loss.
        let origin = (self.region.root_aabb().center() - way * depth).round();
        let beyond = HalfSpace::new(-way * NORMAL_LENGTH);
        self.target = Some((piece, Pose::from_translation(origin), beyond));
        self.met = 0.into();
    }

    /// How many pieces the last cast met.
    pub fn met(&self) -> u32 {
        self.met.load(Relaxed)
    }

    pub fn pose_in_collider(&self) -> Pose {
        *self.pose.lock()
    }

    /// The probe as a plain box, for the parts of `Shape` that no cast uses.
    fn stand_in(&self) -> Cuboid {
        Cuboid::new(self.region.root_aabb().half_extents())
    }
}

impl CompositeShape for Probe {
    fn map_part_at(
        &self,
        _: u32,
        part: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        let number = self.met.fetch_add(1, Relaxed);
        if let Some((_, pose, beyond)) = self.target.filter(|(piece, ..)| *piece == number) {
            part(Some(&pose), &beyond, None);
        }
    }

    fn bvh(&self) -> &Bvh {
        &self.region
    }
}

impl Shape for Probe {
    fn as_composite_shape(&self) -> Option<&dyn CompositeShape> {
        Some(self)
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        *self.pose.lock() = *pose;
        self.compute_local_aabb().transform_by(pose)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.region.root_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.stand_in())
    }

    fn scale_dyn(&self, scale: Vector, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.stand_in().scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.stand_in().mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.stand_in().ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.stand_in().ccd_angular_thickness()
    }
}

impl RayCast for Probe {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        length: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        let region = self.compute_local_aabb();
        region.cast_local_ray_and_get_normal(ray, length, solid)
    }
}

impl PointQuery for Probe {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.compute_local_aabb().project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        let region = self.compute_local_aabb();
        region.project_local_point_and_get_feature(point)
    }
}
