//! Rays, sweeps and overlaps, with the noise of the engine's shape casts taken out.
//!
//! A shape cast finds the right collider and nearly the right normal, but its distance can be
//! centimetres off. A ray is exact, so each hit is measured again with one.

use super::Pill;
use crate::{
    math::{direction, Vec3},
    nodes,
};
use fyrox::{
    core::{algebra::Isometry3, arrayvec::ArrayVec, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, InteractionGroups},
        graph::{
            physics::{Intersection, QueryFilter, QueryResultsStorage, RayCastOptions},
            Graph,
        },
        node::Node,
    },
};
use parry3d::shape::Capsule;
use std::cmp::Ordering;

/// Metres kept between the capsule and everything else: well outside the solver's 2 mm contact
/// range, so that seams never catch, and too little to see.
pub const SKIN: f32 = 0.01;
/// Metres that a sweep looks past its end, to keep the skin when it meets a wall at a glance.
const LOOK_AHEAD: f32 = 0.15;
/// The sine of the angle under which a motion counts as parallel to a surface.
const PARALLEL: f32 = 1.0e-3;
/// The cosine of 2°. A face and a contact that agree this well are one, to within 0.2 mm.
const SAME_NORMAL: f32 = 0.9994;
/// Metres. Covers the worst error seen in a shape cast's distance.
const CAST_ERROR: f32 = 0.05;
/// How many false hits one query looks behind.
const RETRIES: usize = 4;

/// Where a capsule meets a solid.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub collider: Handle<Node>,
    pub point: Vec3,
    /// From the solid to the capsule. On an edge it is not the normal of any face.
    pub normal: Vec3,
    pub on_face: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub collider: Handle<Node>,
    pub distance: f32,
    pub point: Vec3,
    /// Faces the ray. Straight back along it, if the ray starts inside a solid.
    pub normal: Vec3,
}

/// What a character collides with. Positions go in and come out relative to `origin`, which keeps
/// their precision far from the world's own.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub graph: &'a Graph,
    pub origin: Vec3,
    groups: InteractionGroups,
    body: Handle<Node>,
    limbs: &'a [Handle<Node>],
    keep: Option<&'a dyn Fn(Handle<Node>) -> bool>,
}

impl<'a> Solids<'a> {
    /// Whatever the collider `capsule` would hit, but for its own body and all that hangs from it.
    pub fn around(graph: &'a Graph, capsule: Handle<Node>, origin: Vec3) -> Self {
        let collider = graph.try_get_of_type::<Collider>(capsule).ok();
        Self {
            graph,
            origin,
            groups: collider.map(|c| c.collision_groups()).unwrap_or_default(),
            body: super::body_of(graph, capsule),
            limbs: &[],
            keep: None,
        }
    }

    /// Also leaves out these bodies, which are the character's own wherever they hang.
    pub fn without_limbs(self, limbs: &'a [Handle<Node>]) -> Self {
        Self { limbs, ..self }
    }

    /// Only the colliders of the bodies that pass the test.
    pub fn only<'b>(&self, keep: &'b dyn Fn(Handle<Node>) -> bool) -> Solids<'b>
    where
        'a: 'b,
    {
        Solids {
            keep: Some(keep),
            ..*self
        }
    }

    fn blocks(&self, collider: &Collider) -> bool {
        let body = collider.parent();
        !collider.is_sensor()
            && !self.limbs.contains(&body)
            && !nodes::is_within(self.graph, body, self.body)
            && self.keep.is_none_or(|keep| keep(body))
    }

    pub fn ray(&self, from: Vec3, heading: Vec3, length: f32) -> Option<RayHit> {
        self.ray_among(from, heading, length, &|handle| {
            let collider = self.graph.try_get_of_type::<Collider>(handle);
            collider.is_ok_and(|collider| self.blocks(collider))
        })
    }

    fn ray_among(
        &self,
        from: Vec3,
        heading: Vec3,
        length: f32,
        counts: &dyn Fn(Handle<Node>) -> bool,
    ) -> Option<RayHit> {
        let start = self.origin + from;
        let options = RayCastOptions {
            ray_origin: start.into(),
            ray_direction: heading,
            max_len: length,
            groups: self.groups,
            sort_results: false,
        };
        let mut nearest = Nearest { counts, hit: None };
        self.graph.physics.cast_ray(options, &mut nearest);
        let hit = nearest.hit?;
        let normal = direction(hit.normal).filter(|_| hit.toi > 0.0);
        let normal = normal.unwrap_or(-heading);
        Some(RayHit {
            collider: hit.collider.transmute(),
            distance: hit.toi,
            point: (start - self.origin) + heading * hit.toi,
            normal: normal * -normal.dot(&heading).signum(),
        })
    }

    /// How far the capsule can go along the unit vector `heading` and keep its skin, and what
    /// stops it, if that is less than `length`.
    pub fn sweep(&self, pill: Pill, foot: Vec3, heading: Vec3, length: f32) -> Option<(f32, Hit)> {
        let hit = self.first_hit(pill, foot, heading, length + LOOK_AHEAD)?;
        let gap = pill.gap(foot, hit.point, hit.normal);
        let free = (gap - SKIN) / -hit.normal.dot(&heading);
        (free < length).then_some((free.max(0.0), hit))
    }

    /// As [`Self::sweep`], for the distance alone.
    pub fn room(&self, pill: Pill, foot: Vec3, heading: Vec3, length: f32) -> f32 {
        let stop = self.sweep(pill, foot, heading, length);
        stop.map_or(length, |(free, _)| free)
    }

    /// The first solid that the capsule would touch on its way.
    pub fn first_hit(&self, pill: Pill, foot: Vec3, heading: Vec3, length: f32) -> Option<Hit> {
        // The engine's terrain cast looks only at the nearest cells if it is exactly level.
        let tilted = heading + Vec3::y() * if heading.y == 0.0 { 1.0e-7 } else { 0.0 };
        let closes = |hit: &Hit| hit.normal.dot(&heading) < -PARALLEL;
        self.cast_until(pill, foot, tilted, length, false, closes)
    }

    /// A solid that is nearer to the capsule than `margin`, and the gap to it.
    pub fn overlap(&self, pill: Pill, foot: Vec3, margin: f32) -> Option<(f32, Hit)> {
        // There is no overlap query, but a cast reports what it starts inside of.
        const NO_DISTANCE: f32 = 1.0e-6;
        let gap = |hit: &Hit| pill.gap(foot, hit.point, hit.normal);
        let is_near = |hit: &Hit| gap(hit) < margin;
        let wide = pill.widened(margin);
        let hit = self.cast_until(wide, foot, -Vec3::y(), NO_DISTANCE, true, is_near)?;
        Some((gap(&hit), hit))
    }

    /// Casts again behind each hit that turns out to be false.
    fn cast_until(
        &self,
        mut pill: Pill,
        foot: Vec3,
        heading: Vec3,
        length: f32,
        stop_inside: bool,
        is_real: impl Fn(&Hit) -> bool,
    ) -> Option<Hit> {
        let mut passed = ArrayVec::<Handle<Node>, RETRIES>::new();
        for _ in 0..RETRIES {
            let counts = |handle, c: &Collider| !passed.contains(&handle) && self.blocks(c);
            // The filter's flags and its body exclusion do not do what they say.
            let filter = QueryFilter {
                groups: Some(self.groups),
                predicate: Some(&counts),
                ..Default::default()
            };
            let shape = Capsule::new(Vec3::zeros().into(), pill.spine.into(), pill.radius);
            let start = Isometry3::from(self.origin + foot);
            let (collider, found) = self.graph.physics.cast_shape(
                self.graph,
                &shape,
                &start,
                &heading,
                length,
                stop_inside,
                filter,
            )?;
            let rough = Hit {
                collider,
                point: found.witness1.coords - self.origin,
                normal: found.normal1.into_inner(),
                on_face: false,
            };
            let hit = self.refine(rough, pill, foot + heading * found.toi);
            if (hit.point + hit.normal).norm().is_finite() && is_real(&hit) {
                return Some(hit);
            }
            if self.is_convex(collider) {
                passed.push(collider);
            } else {
                // Another part of the same mesh may be in the way; a thinner shape gets to it.
                pill.radius = (pill.radius - SKIN / 2.0).max(pill.radius / 2.0);
            }
        }
        None
    }

    fn refine(&self, rough: Hit, pill: Pill, foot: Vec3) -> Hit {
        let from = pill.axis_near(foot, rough.point);
        let length = pill.radius + CAST_ERROR;
        let same_collider = |handle| handle == rough.collider;
        match self.ray_among(from, -rough.normal, length, &same_collider) {
            Some(face) if face.distance > 0.0 && face.normal.dot(&rough.normal) > SAME_NORMAL => {
                Hit {
                    point: face.point,
                    normal: face.normal,
                    on_face: true,
                    ..rough
                }
            }
            _ => rough,
        }
    }

    fn is_convex(&self, collider: Handle<Node>) -> bool {
        use ColliderShape::{Heightfield, Polyhedron, Trimesh};
        let collider = self.graph.try_get_of_type::<Collider>(collider);
        !collider.is_ok_and(|c| matches!(c.shape(), Trimesh(_) | Heightfield(_) | Polyhedron(_)))
    }
}

/// Keeps the nearest ray hit that counts. The engine's rays also hit sensors and their caster.
struct Nearest<'a> {
    counts: &'a dyn Fn(Handle<Node>) -> bool,
    hit: Option<Intersection>,
}

impl QueryResultsStorage for Nearest<'_> {
    fn push(&mut self, hit: Intersection) -> bool {
        let is_nearer = self.hit.as_ref().is_none_or(|best| hit.toi < best.toi);
        if is_nearer && (self.counts)(hit.collider.transmute()) {
            self.hit = Some(hit);
        }
        true
    }

    fn clear(&mut self) {
        self.hit = None;
    }

    fn sort_intersections_by<C: FnMut(&Intersection, &Intersection) -> Ordering>(&mut self, _: C) {}
}
