//! Parts characters that are inside each other, as after spawning on one spot.
//!
//! The solver would take the shortest way out, and stack them or squeeze one into a wall. So it is
//! kept out of this, and each character walks itself clear.

use crate::{
    geometry::{clip, direction, horizontal, turn_about, Vec3},
    sim::{mover::Intent, Id, Mover, Solid},
};
use fyrox::core::arrayvec::ArrayVec;

/// The capsule's radii per second: a brisk walk.
const PARTING_SPEED: f32 = 6.0;
/// Radians. Its multiples are spread evenly round a circle, however many there are.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The share of the capsule's height by which two middles differ when one stands on the other.
const STACKED: f32 = 0.6;
/// The most that are parted from at once. The rest wait their turn.
const MAX_MERGED: usize = 32;

/// The characters that a character is inside of, each with the horizontal move that would part the two.
pub struct Merged(ArrayVec<(Id, Vec3), MAX_MERGED>);

impl Merged {
    pub fn find(mover: &Mover, foot: Vec3) -> Self {
        let (shape, up, world) = (mover.shape, mover.up, &mover.world);
        let mut near = ArrayVec::<(Id, Id, Vec3), MAX_MERGED>::new();
        world.for_each_near(shape, foot, 0.0, |solid| {
            let offset = solid.middle().map(|middle| foot + shape.middle() - middle);
            if let Some(offset) = offset.filter(|_| solid.is_character()) {
                let is_beside = mover.height(offset).abs() < STACKED * shape.height(up);
                if is_beside && horizontal(offset, up).norm() < 2.0 * shape.length() {
                    _ = near.try_push((solid.body, solid.collider, offset));
                }
            }
        });
        let way_out = |(body, collider, offset): (Id, Id, Vec3)| {
            let is_it = |solid: &Solid| solid.collider == collider && solid.is_character();
            let (gap, hit) = world.only(&is_it).overlap(shape, foot, 0.0)?;
            // A character that game code moves is left to the solver, as a prop is.
            world
                .source
                .neighbour(body)
                .filter(|other| other.is_active)?;
            let by_surface = direction(horizontal(hit.normal, up)).filter(|_| gap > -shape.radius);
            let by_middle = horizontal(offset, up).try_normalize(mover.gap() / 10.0);
            let way = by_surface.or(by_middle).unwrap_or_else(|| {
                let across = direction(up.cross(&Vec3::x())).unwrap_or_else(Vec3::z);
                turn_about(up, GOLDEN_ANGLE * body.index() as f32) * across
            });
            Some((body, way * (mover.gap() - gap)))
        };
        Self(near.into_iter().filter_map(way_out).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn includes(&self, solid: &Solid) -> bool {
        self.0.iter().any(|(body, _)| *body == solid.body)
    }

    /// Where `foot` is after `dt` seconds of getting clear. That may take it into a third character,
    /// which then makes room too: the middle of a heap has no other way out.
    pub fn part(&self, mover: &Mover, foot: Vec3, is_grounded: bool, dt: f32) -> Vec3 {
        let push = self.0.iter().map(|(_, push)| push).sum::<Vec3>();
        let push = push.cap_magnitude(PARTING_SPEED * mover.shape.radius * dt);
        let mover = mover.in_world(mover.world.without_characters());
        let intent = Intent {
            heading: Vec3::zeros(),
            is_jammed: true,
        };
        let edges_at = |end| match is_grounded {
            true => mover.edges_neared(foot, end, intent),
            false => Default::default(),
        };
        let end = mover
            .slide(foot, clip(push, &edges_at(foot + push)), &[])
            .foot;
        match edges_at(end).is_empty() {
            true => end,
            false => foot,
        }
    }
}
