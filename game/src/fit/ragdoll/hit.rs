//! Shares a hit out among a body's limbs.

use crate::geometry::{saved_fields, visit_as_saved, Vec3};

/// The share of the body's height at which a limb takes half as much of a hit as the place that is hit.
const SPREAD: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    /// What it adds to the velocity of the body's centre of mass, in m/s.
    pub velocity: Vec3,
    /// In world space. `None` is the chest.
    pub point: Option<Vec3>,
    /// Whether the body moves at that velocity already, so that the hit only topples it.
    pub is_taken: bool,
}

saved_fields!(Hit: velocity, point, is_taken);
visit_as_saved!(Hit);

impl Hit {
    pub fn at_chest(velocity: Vec3) -> Self {
        Self {
            velocity,
            ..Default::default()
        }
    }

    /// The velocity that each limb gains. `limbs` are the centres and the masses.
    pub fn shares(&self, limbs: &[(Vec3, f32)], chest: Vec3, height: f32) -> Vec<Vec3> {
        let point = self.point.unwrap_or(chest);
        let distances = limbs.iter().map(|(centre, _)| (centre - point).norm());
        // A blast from far off hits the near side hardest too.
        let nearest = distances.clone().fold(f32::MAX, f32::min);
        let falloff =
            |distance: f32| 1.0 / (1.0 + ((distance - nearest) / (SPREAD * height)).powi(2));
        let masses = limbs.iter().map(|(_, mass)| *mass);
        // A blow to the chest leaves the light limbs behind, and they fly out.
        let bulk = |mass: f32| {
            if self.point.is_none() {
                mass.sqrt()
            } else {
                1.0
            }
        };
        let weights = distances
            .zip(masses.clone())
            .map(|(distance, mass)| falloff(distance) * bulk(mass));
        let weights: Vec<_> = weights.collect();
        let moved: f32 = masses
            .clone()
            .zip(&weights)
            .map(|(mass, it)| mass * it)
            .sum();
        let mean = (moved / masses.sum::<f32>()).max(f32::EPSILON);
        let taken = if self.is_taken { 1.0 } else { 0.0 };
        let share = |weight: &f32| self.velocity * (weight / mean - taken);
        weights.iter().map(share).collect()
    }
}
