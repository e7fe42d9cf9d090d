//! Rays, sweeps and overlaps against the solids around a character.

use super::{BakedPieces, BodyKind, Id, Rules, Solid, World};
use crate::geometry::{direction, Capsule, Piece, Touch, Vec3, TINY};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

/// The share of the contact gap within which a solid is in the way, so that a capsule that slides
/// along one piece of a wall is not stopped by the next.
const OBSTRUCTS: f32 = 0.6;
/// A corner of a room takes three pushes to get out of, and a wedge a few more.
const MAX_PUSHES: usize = 6;
/// Metres that a sweep looks past its end, to keep the gap when it meets a wall at a glance.
const LOOK_AHEAD: f32 = 0.15;
/// Metres. A longer cast is made in legs, each of which meets few triangles.
const LEG: f32 = 1.5;

/// The collider that was hit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owner {
    pub collider: Id,
    pub body: Id,
    pub kind: BodyKind,
    pub groups: u32,
    pub rules: Rules,
}

impl Solid {
    fn owner(&self) -> Owner {
        Owner {
            collider: self.collider,
            body: self.body,
            kind: self.kind,
            groups: self.groups,
            rules: self.rules,
        }
    }
}

/// Where a capsule meets a solid.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Visit)]
#[visit(optional)]
pub struct Hit {
    #[serde(skip)]
    #[visit(skip)]
    pub owner: Owner,
    pub point: Vec3,
    /// From the solid to the capsule. On an edge it is not the normal of any face.
    pub normal: Vec3,
    pub on_face: bool,
}

pub fn has_character(hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.owner.kind == BodyKind::Character)
}

#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub owner: Owner,
    pub distance: f32,
    pub point: Vec3,
    /// Faces the ray. Straight back along it, if the ray starts inside a solid.
    pub normal: Vec3,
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
    fn still(shape: Capsule, foot: Vec3) -> Self {
        Self {
            shape,
            foot,
            heading: Vec3::zeros(),
            length: 0.0,
        }
    }

    /// All that comes within `margin` of it.
    #[inline]
    fn region(&self, margin: f32) -> Aabb {
        self.shape
            .bounds(self.foot, self.heading * self.length, margin)
    }

    fn against(&self, piece: &Piece, length: f32, margin: f32) -> Option<(f32, Touch)> {
        piece.cast(self.shape, self.foot, self.heading, length, margin)
    }

    #[inline]
    fn within(&self, solid: &Solid) -> Self {
        // Most of a level is not turned.
        if solid.pose.rotation.imag() == Vec3::zeros() {
            return Self {
                foot: self.foot - solid.pose.translation.vector,
                ..*self
            };
        }
        let turned = |vector: Vec3| solid.pose.inverse_transform_vector(&vector);
        Self {
            shape: self.shape.turned(turned),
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
        owner: solid.owner(),
        point: solid.pose.transform_point(&touch.point.into()).coords,
        normal: solid.pose * face.unwrap_or(touch.normal),
        on_face: face.is_some(),
    }
}

impl World<'_> {
    fn for_each_solid(&self, cast: &Cast, mut found: impl FnMut(&Solid, &mut dyn BakedPieces)) {
        self.source
            .around(&cast.region(self.contact_gap()), &mut |solids, baked| {
                let is_kept = |solid: &&Solid| {
                    (self.looks_ahead || !solid.is_foreseen)
                        && self.keep.is_none_or(|keep| keep(solid))
                };
                solids
                    .iter()
                    .filter(is_kept)
                    .for_each(|solid| found(solid, baked));
            });
    }

    /// Calls `found` with each piece of `solid` near a cast that is `local` to it.
    #[inline]
    fn for_each_piece(
        &self,
        solid: &Solid,
        baked: &mut dyn BakedPieces,
        local: &Cast,
        mut found: impl FnMut(&Piece),
    ) {
        match &solid.piece {
            Some(piece) => found(piece),
            None => baked.for_each(
                solid.collider,
                &local.region(self.contact_gap()),
                &mut found,
            ),
        }
    }

    /// Calls `found` with each piece near the cast, its solid, and the cast in that piece's space.
    fn visit(&self, cast: &Cast, mut found: impl FnMut(&Solid, &Piece, &Cast)) {
        self.for_each_solid(cast, |solid, baked| {
            let local = cast.within(solid);
            self.for_each_piece(solid, baked, &local, |piece| found(solid, piece, &local));
        });
    }

    /// Calls `found` with each solid within `reach` of the capsule, and some that are further.
    pub fn for_each_near(
        &self,
        shape: Capsule,
        foot: Vec3,
        reach: f32,
        mut found: impl FnMut(&Solid),
    ) {
        self.for_each_solid(&Cast::still(shape.widened(reach), foot), |solid, _| {
            found(solid)
        });
    }

    pub fn any_near(
        &self,
        shape: Capsule,
        foot: Vec3,
        reach: f32,
        test: impl Fn(&Solid) -> bool,
    ) -> bool {
        let mut is_found = false;
        self.for_each_near(shape, foot, reach, |solid| is_found |= test(solid));
        is_found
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
                nearest.offer(distance, || (solid.owner(), solid.pose * normal));
            }
        });
        let (distance, (owner, normal)) = nearest.0?;
        let normal = direction(normal)
            .filter(|_| distance > 0.0)
            .unwrap_or(-heading);
        Some(RayHit {
            owner,
            distance,
            point: from + heading * distance,
            normal: normal * -normal.dot(&heading).signum(),
        })
    }

    /// How far the capsule can go along the unit vector `heading` and keep its gap, and what
    /// stops it, if that is less than `length`.
    pub fn sweep(
        &self,
        shape: Capsule,
        foot: Vec3,
        heading: Vec3,
        length: f32,
    ) -> Option<(f32, Hit)> {
        let longest = LEG * self.scale.max(1.0);
        let legs = (length / longest).ceil() as usize;
        (0..legs).find_map(|leg| {
            let start = leg as f32 * longest;
            let length = (length - start).min(longest);
            let foot = foot + heading * start;
            let (free, hit) = self.first_hit(&Cast {
                shape,
                foot,
                heading,
                length: length + self.fine(LOOK_AHEAD),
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
        let (gap, margin) = (self.contact_gap(), OBSTRUCTS * self.contact_gap());
        // Nothing beyond the nearest hit so far can matter.
        let (mut length, mut first) = (cast.length, None);
        self.for_each_solid(cast, |solid, baked| {
            let (local, mut nearest) = (cast.within(solid), None);
            let mut offer = |piece: &Piece, hit: Option<(f32, Touch)>, length: &mut f32| {
                if let Some((distance, touch)) = hit.filter(|(distance, _)| distance < length) {
                    (*length, nearest) = (distance, Some((piece.clone(), touch)));
                }
            };
            // Edges are slow to cast at, and a face that is hit rules most of them out.
            let mut edges = ArrayVec::<Piece, 16>::new();
            self.for_each_piece(solid, baked, &local, |piece| {
                let Cast {
                    shape,
                    foot,
                    heading,
                    ..
                } = local;
                if piece.is_beyond(shape, foot, heading * length, margin) {
                    return;
                }
                let on_face = piece.cast_at_face(shape, foot, heading, margin);
                if on_face.is_some() {
                    offer(piece, on_face, &mut length);
                } else if edges.try_push(piece.clone()).is_err() {
                    offer(piece, local.against(piece, length, margin), &mut length);
                }
            });
            for piece in &edges {
                offer(piece, local.against(piece, length, margin), &mut length);
            }
            if let Some((piece, touch)) = nearest {
                let (free, touch) = local
                    .against(&piece, length, gap)
                    .unwrap_or((length, touch));
                first = Some((free, hit(solid, &piece, touch)));
            }
        });
        first
    }

    /// A sweep by `motion` while solids move too. `course` says how far from its pose a solid starts
    /// and how far it goes, or leaves it out. Returns the share of the way that is free, what is hit
    /// and how far that goes. A solid that is well inside the capsule already is left out.
    pub fn sweep_among(
        &self,
        shape: Capsule,
        foot: Vec3,
        motion: Vec3,
        course: impl Fn(&Solid) -> Option<(Vec3, Vec3)>,
    ) -> Option<(f32, Hit, Vec3)> {
        let along = |foot: Vec3, motion: Vec3| Cast {
            shape,
            foot,
            heading: direction(motion).unwrap_or_default(),
            length: motion.norm() + self.fine(LOOK_AHEAD),
        };
        let (mut nearest, gap) = (Nearest(None), self.contact_gap());
        self.for_each_solid(&along(foot, motion), |solid, baked| {
            let course = course(solid).filter(|(_, shift)| (motion - shift).norm() > TINY);
            let Some((start, shift)) = course else {
                return;
            };
            let length = (motion - shift).norm();
            let local = along(foot - start, motion - shift).within(solid);
            self.for_each_piece(solid, baked, &local, |piece| {
                let Some(near) = local.against(piece, local.length, OBSTRUCTS * gap) else {
                    return;
                };
                let (free, touch) = local.against(piece, near.0, gap).unwrap_or(near);
                if free < length && local.shape.gap(local.foot, touch.point, touch.normal) > -gap {
                    nearest.offer(free / length, || (hit(solid, piece, touch), shift));
                }
            });
        });
        nearest.0.map(|(share, (hit, shift))| (share, hit, shift))
    }

    /// How far to push the capsule for it to be at least `margin` from everything, if a few pushes
    /// will do.
    pub fn way_out(&self, shape: Capsule, foot: Vec3, margin: f32) -> Option<Vec3> {
        let mut push = Vec3::zeros();
        for _ in 0..MAX_PUSHES {
            let Some((gap, hit)) = self.overlap(shape, foot + push, margin) else {
                return Some(push);
            };
            push += hit.normal * (self.contact_gap() - gap);
        }
        None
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
        self.visit(&Cast::still(shape, foot), |solid, piece, local| {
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
