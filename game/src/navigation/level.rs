//! A level that stands still, as plain data. The simulation can run in it with no scene.

use crate::{
    geometry::{Piece, Vec3},
    sim::{BakedPieces, Id, Immersion, Material, Solid, Source, World},
};
use fyrox::fxhash::FxHashMap;
use parry3d::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
};

pub type Triangle = [Vec3; 3];

pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Aabb {
    Aabb::from_points(points.into_iter().map(Into::into))
}

/// One collider, or one convex part of a polyhedron collider.
pub struct Part {
    /// Its pose is in world space. That of a mesh is the identity.
    pub solid: Solid,
    /// In world space. Those of a primitive wind anticlockwise seen from outside.
    pub triangles: Vec<Triangle>,
    pub material: Option<Material>,
}

/// The gravity and the water of a level.
pub trait Media: Send + Sync {
    /// As [`Source::gravity`].
    fn gravity(&self, point: Vec3) -> Vec3;
    /// As [`Source::water`].
    fn water(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion>;
}

/// The same gravity everywhere, and no water.
impl Media for Vec3 {
    fn gravity(&self, _: Vec3) -> Vec3 {
        *self
    }

    fn water(&self, _: Vec3, _: Vec3, _: f32) -> Option<Immersion> {
        None
    }
}

pub struct StillLevel {
    parts: Vec<Part>,
    /// A leaf is an index into the parts.
    tree: Bvh,
    /// For each collider, its part's index and, for a mesh, the tree of its triangles.
    colliders: FxHashMap<Id, (usize, Bvh)>,
    pub media: Box<dyn Media>,
}

impl StillLevel {
    pub fn new(mut parts: Vec<Part>, media: Box<dyn Media>) -> Self {
        parts.retain(|part| !part.triangles.is_empty());
        let bounds = parts.iter().map(|part| {
            let exact = part.solid.piece.as_ref();
            let exact = exact.and_then(|piece| piece.bounds_at(&part.solid.pose.into()));
            exact.unwrap_or_else(|| bounds_of(part.triangles.as_flattened().iter().copied()))
        });
        let colliders = parts.iter().enumerate().map(|(index, part)| {
            let tree = match part.solid.piece {
                Some(_) => Bvh::new(),
                None => tree_of(part.triangles.iter().copied().map(bounds_of)),
            };
            (part.solid.collider, (index, tree))
        });
        Self {
            tree: tree_of(bounds),
            colliders: colliders.collect(),
            parts,
            media,
        }
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Those whose bounds meet a region of the world.
    pub fn parts_in<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = &'a Part> {
        let found = self.tree.intersect_aabb(region);
        found.map(|index| &self.parts[index as usize])
    }

    /// Whether a point is inside a primitive. A mesh has no inside.
    pub fn is_solid_at(&self, point: Vec3) -> bool {
        self.parts_in(&bounds_of([point]))
            .any(|Part { solid, .. }| {
                let local = solid.pose.inverse_transform_point(&point.into()).coords;
                solid.piece.as_ref().is_some_and(|it| it.contains(local))
            })
    }

    /// Lets `ask` query the level from `origin`, for a character that is `size` metres long.
    pub fn seen_from<T>(&self, origin: Vec3, size: f32, ask: impl FnOnce(World) -> T) -> T {
        let level = self;
        ask(World::new(&View { level, origin }, origin, size))
    }
}

pub fn tree_of(bounds: impl Iterator<Item = Aabb>) -> Bvh {
    Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds.collect::<Vec<_>>())
}

#[derive(Clone, Copy)]
struct View<'a> {
    level: &'a StillLevel,
    origin: Vec3,
}

impl BakedPieces for View<'_> {
    fn for_each(&mut self, collider: Id, region: &Aabb, found: &mut dyn FnMut(&Piece)) {
        let (part, tree) = &self.level.colliders[&collider];
        for index in tree.intersect_aabb(region) {
            let corners = self.level.parts[*part].triangles[index as usize];
            if let Some(piece) = Piece::triangle(corners) {
                found(&piece);
            }
        }
    }
}

impl Source for View<'_> {
    fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut dyn BakedPieces)) {
        for part in self.level.parts_in(&region.translated(self.origin.into())) {
            let mut solid = part.solid.clone();
            solid.pose.translation.vector -= self.origin;
            visit(&[solid], &mut { *self });
        }
    }

    fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.media.gravity(point)
    }

    fn material(&self, collider: Id) -> Option<Material> {
        let (part, _) = self.level.colliders.get(&collider)?;
        self.level.parts[*part].material
    }

    fn water(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        self.level.media.water(point, up, reach)
    }
}
