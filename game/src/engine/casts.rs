//! Rays, sweeps and overlaps against the solids around a character.

use super::{nearby::Solid, Nearby, SceneState};
use crate::geometry::{direction, Capsule, Piece, Touch, Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use parry3d::bounding_volume::Aabb;

/// Metres kept between the capsule and everything else: well outside the solver's 2 mm contact
/// range, so that seams never catch, and too little to see.
pub const CONTACT_GAP: f32 = 0.01;
/// Metres. Only what would come nearer than this is in the way, so that a capsule that slides along
/// one piece of a wall at a skin's distance is not stopped by the next.
const OBSTRUCTS: f32 = 0.6 * CONTACT_GAP;
/// Metres that a sweep looks past its end, to keep the skin when it meets a wall at a glance.
const LOOK_AHEAD: f32 = 0.15;
/// Metres. A longer cast is made in legs, each of which meets few triangles.
const LEG: f32 = 1.5;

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
    nearby: &'a dyn Search,
    keep: Option<&'a dyn Fn(Handle<Node>) -> bool>,
}

/// Hides the lifetime of what [`Nearby`] borrows.
trait Search {
    fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut SceneState));
}

impl Search for Nearby<'_> {
    fn around(&self, region: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut SceneState)) {
        Nearby::around(self, region, visit)
    }
}

/// A capsule and its motion.
#[derive(Clone, Copy)]
struct Cast {
    shape: Capsule,
    foot: Vec3,
    heading: Vec3,
    length: f32,
}

impl Cast {
    fn region(&self) -> Aabb {
        let (half_spine, half_motion) = (self.shape.spine / 2.0, self.heading * self.length / 2.0);
        let half =
            (half_spine.abs() + half_motion.abs()).add_scalar(self.shape.radius + CONTACT_GAP);
        Aabb::from_half_extents((self.foot + half_spine + half_motion).into(), half.into())
    }

    fn against(&self, piece: &Piece, length: f32, margin: f32) -> Option<(f32, Touch)> {
        piece.cast(self.shape, self.foot, self.heading, length, margin)
    }

    fn within(&self, solid: &Solid) -> Self {
        let turned = |vector: Vec3| solid.pose.inverse_transform_vector(&vector);
        Self {
            shape: Capsule {
                spine: turned(self.shape.spine),
                ..self.shape
            },
            foot: turned(self.foot - solid.pose.translation.vector),
            heading: turned(self.heading),
            length: self.length,
        }
    }
}

/// The nearest of the things offered to it.
struct Nearest<T>(Option<(f32, T)>);

impl<T> Nearest<T> {
    fn offer(&mut self, distance: f32, thing: impl FnOnce() -> T) {
        if self
            .0
            .as_ref()
            .map_or(distance.is_finite(), |(best, _)| distance < *best)
        {
            self.0 = Some((distance, thing()));
        }
    }
}

/// `touch`, which is in the solid's space, as a hit.
fn hit(solid: &Solid, piece: &Piece, touch: Touch) -> Hit {
    let face = piece.face(&touch);
    Hit {
        collider: solid.collider,
        point: solid.pose.transform_point(&touch.point.into()).coords,
        normal: solid.pose * face.unwrap_or(touch.normal),
        on_face: face.is_some(),
    }
}

impl<'a> Solids<'a> {
    pub(super) fn new(nearby: &'a Nearby<'_>, graph: &'a Graph, origin: Vec3) -> Self {
        Self {
            graph,
            origin,
            nearby,
            keep: None,
        }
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

    /// Calls `on_piece` with each piece near the cast, and the cast in that piece's space.
    fn visit(&self, cast: &Cast, mut on_piece: impl FnMut(&Solid, &Piece, &Cast)) {
        self.nearby.around(&cast.region(), &mut |solids, scene| {
            let is_kept = |solid: &&Solid| self.keep.is_none_or(|keep| keep(solid.body));
            for solid in solids.iter().filter(is_kept) {
                let local = cast.within(solid);
                let mut found = |piece: &Piece| on_piece(solid, piece, &local);
                match &solid.piece {
                    Some(piece) => found(piece),
                    None => {
                        let level = &mut scene.level;
                        level.for_each_piece(self.graph, solid.collider, &local.region(), found)
                    }
                }
            }
        });
    }

    pub fn ray(&self, from: Vec3, heading: Vec3, length: f32) -> Option<RayHit> {
        let cast = Cast {
            shape: Capsule::ball(0.0),
            foot: from,
            heading,
            length,
        };
        let mut nearest = Nearest(None);
        self.visit(&cast, |solid, piece, local| {
            if let Some((distance, normal)) = piece.ray(local.foot, local.heading, length) {
                nearest.offer(distance, || (solid.collider, solid.pose * normal));
            }
        });
        let (distance, (collider, normal)) = nearest.0?;
        let normal = direction(normal)
            .filter(|_| distance > 0.0)
            .unwrap_or(-heading);
        Some(RayHit {
            collider,
            distance,
            point: from + heading * distance,
            normal: normal * -normal.dot(&heading).signum(),
        })
    }

    /// How far the capsule can go along the unit vector `heading` and keep its skin, and what
    /// stops it, if that is less than `length`.
    pub fn sweep(
        &self,
        shape: Capsule,
        foot: Vec3,
        heading: Vec3,
        length: f32,
    ) -> Option<(f32, Hit)> {
        let legs = (length / LEG).ceil() as usize;
        (0..legs).find_map(|leg| {
            let start = leg as f32 * LEG;
            let length = (length - start).min(LEG);
            let foot = foot + heading * start;
            let (free, hit) = self.first_hit(&Cast {
                shape,
                foot,
                heading,
                length: length + LOOK_AHEAD,
            })?;
            (free < length).then_some((start + free, hit))
        })
    }

    /// As [`Self::sweep`], for the distance alone.
    pub fn room(&self, shape: Capsule, foot: Vec3, heading: Vec3, length: f32) -> f32 {
        let stop = self.sweep(shape, foot, heading, length);
        stop.map_or(length, |(free, _)| free)
    }

    fn first_hit(&self, cast: &Cast) -> Option<(f32, Hit)> {
        let mut nearest = Nearest(None);
        self.visit(cast, |solid, piece, local| {
            // Nothing beyond the nearest hit so far can matter.
            let length = nearest.0.as_ref().map_or(local.length, |(best, _)| *best);
            if let Some((distance, touch)) = local.against(piece, length, OBSTRUCTS) {
                nearest.offer(distance, || (solid.clone(), piece.clone(), *local, touch));
            }
        });
        let (distance, (solid, piece, local, touch)) = nearest.0?;
        let at_skin = local.against(&piece, distance, CONTACT_GAP);
        let (free, touch) = at_skin.unwrap_or((distance, touch));
        Some((free, hit(&solid, &piece, touch)))
    }

    /// Calls `found` with the gap to each piece that is nearer than `margin`, and where it is.
    pub fn for_each_within(
        &self,
        shape: Capsule,
        foot: Vec3,
        margin: f32,
        mut found: impl FnMut(f32, Hit),
    ) {
        let shape = shape.widened(margin);
        let cast = Cast {
            shape,
            foot,
            heading: Vec3::zeros(),
            length: 0.0,
        };
        self.visit(&cast, |solid, piece, local| {
            if !piece.is_beyond(local.shape, local.foot, Vec3::zeros(), 0.0) {
                let (gap, touch) = piece.nearest(local.shape, local.foot);
                if gap < 0.0 {
                    found(gap + margin, hit(solid, piece, touch));
                }
            }
        });
    }

    /// The solid nearest to the capsule and the gap to it, if that is less than `margin`.
    pub fn overlap(&self, shape: Capsule, foot: Vec3, margin: f32) -> Option<(f32, Hit)> {
        let mut nearest = Nearest(None);
        self.for_each_within(shape, foot, margin, |gap, hit| nearest.offer(gap, || hit));
        nearest.0
    }
}
