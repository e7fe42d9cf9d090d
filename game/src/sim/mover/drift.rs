//! A move among solids that are moving too. Only relative motion counts, so a cabin that takes the
//! capsule along is never in its way, and a wall that comes towards it pushes it.

use super::Mover;
use crate::{
    geometry::{solve_planes, Plane, Vec3},
    sim::{BodyKind, Hit, Id, Solid},
};
use fyrox::core::arrayvec::ArrayVec;

/// Three planes stop any motion; the rest are for faceted surfaces and for what crushes.
const MAX_PLANES: usize = 8;

/// Which part of the solids' motion to go along with.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The solids' motion since the last tick, which has brought them to where they are.
    Moved,
    /// Their motion during the physics step.
    Coming,
}

impl Phase {
    fn of(self, solid: &Solid) -> Vec3 {
        match self {
            Self::Moved => solid.moved,
            Self::Coming => solid.coming,
        }
    }
}

impl Mover<'_> {
    /// Moves `foot` by `motion`, which is that of the body `carrier`. Returns the body that has
    /// squeezed the capsule against something else, and so has passed into it.
    pub fn drift(&self, foot: &mut Vec3, motion: Vec3, carrier: Id, phase: Phase) -> Option<Id> {
        let pushes =
            |solid: &Solid| solid.kind == BodyKind::Level && phase.of(solid) != Vec3::zeros();
        if motion == Vec3::zeros() && !self.world.any_near(self.shape, *foot, 0.0, pushes) {
            return None;
        }
        let shift_of = |solid: &Solid| {
            let shift = phase.of(solid);
            // A loose body pushes through the solver, by its mass. Here it comes along or stays.
            match solid.kind {
                _ if solid.body == carrier => motion,
                BodyKind::Level => shift,
                _ if (shift - motion).norm() < shift.norm() => motion,
                _ => Vec3::zeros(),
            }
        };
        let mut planes = ArrayVec::<(Plane, Hit), MAX_PLANES>::new();
        let mut passed = ArrayVec::<Id, MAX_PLANES>::new();
        let (mut allowed, mut time, mut crusher) = (motion, 0.0, None);
        for _ in 0..MAX_PLANES {
            // A solid that has made its move began it one whole move behind its pose.
            let behind = match phase {
                Phase::Moved => 1.0,
                Phase::Coming => 0.0,
            };
            let course = |solid: &Solid| {
                let shift = shift_of(solid);
                (!passed.contains(&solid.body))
                    .then(|| (shift * (time - behind), shift * (1.0 - time)))
            };
            let left = allowed * (1.0 - time);
            let Some((share, hit, shift)) = self.world.sweep_among(self.shape, *foot, left, course)
            else {
                *foot += left;
                break;
            };
            let advance = shift.dot(&hit.normal) / (1.0 - time);
            planes.push((
                Plane {
                    normal: hit.normal,
                    advance,
                },
                hit,
            ));
            *foot += left * share;
            time += (1.0 - time) * share;
            allowed = loop {
                let limits: ArrayVec<_, MAX_PLANES> =
                    planes.iter().map(|(plane, _)| *plane).collect();
                if let Some(allowed) = solve_planes(motion, &limits) {
                    break allowed;
                }
                // A loose body gives way first, and then what closes in the fastest.
                let rank = |(plane, hit): &(Plane, Hit)| match hit.owner.kind {
                    BodyKind::Level => plane.advance,
                    _ => f32::MAX,
                };
                let (_, hit) = *planes.iter().max_by(|a, b| rank(a).total_cmp(&rank(b)))?;
                planes.retain(|(_, other)| other.owner.body != hit.owner.body);
                passed.push(hit.owner.body);
                crusher = crusher.or((hit.owner.kind == BodyKind::Level).then_some(hit.owner.body));
            };
        }
        crusher
    }
}
