//! Frees a limb that is on the wrong side of a surface, and tells of one that is pressed into.
//!
//! A triangle mesh has no inside, so a foot that a clip has sunk into a stair would be held under it for
//! good. The lines from a limb's parent through its joint to its ends run inside the body, so one that
//! crosses a surface shows such a limb.

use super::{limbs::Limb, Limbs, Site};
use crate::{
    geometry::{direction, Capsule, Vec3},
    sim::World,
};

/// The share of its radius by which a limb is put beyond the surface, for the solver to do the rest.
const CLEAR: f32 = 0.5;
/// The share of its radius that nothing sinks into a limb at rest by.
const PRESSED: f32 = 0.35;

impl Limbs {
    /// Whether anything has been pushed into a limb.
    pub fn are_pressed(&self, site: &mut Site) -> bool {
        let height = site.height;
        let nearby = site.nearby(self.pelvis().centre());
        let world = nearby.world(height);
        let mut balls = self.list.iter().flat_map(Limb::balls);
        balls.any(|(centre, radius, _)| {
            let core = Capsule::ball((1.0 - PRESSED) * radius);
            world.overlap(core, centre - world.origin, 0.0).is_some()
        })
    }

    pub fn rescue(&mut self, world: World) {
        for index in 0..self.list.len() {
            if let Some((parent, joint)) = self.list[index].joint {
                self.rescue_limb(world, index, parent, joint);
            }
        }
    }

    fn rescue_limb(&mut self, world: World, index: usize, parent: usize, joint: Vec3) {
        let limb = &self.list[index];
        let joint = limb.pose.transform_point(&joint.into()).coords;
        let crossing = |from: Vec3, to: Vec3, radius: f32| {
            let hit = world.ray(
                from - world.origin,
                direction(to - from)?,
                (to - from).norm(),
            )?;
            let depth = (world.origin + hit.point - to).dot(&hit.normal);
            (hit.distance > 0.0).then(|| hit.normal * (depth + CLEAR * radius))
        };
        let least = limb.balls().map(|(_, radius, _)| radius).reduce(f32::min);
        let at_joint = crossing(self.list[parent].centre(), joint, least.unwrap_or(0.0));
        let at_ends = || {
            limb.balls()
                .find_map(|(end, radius, _)| crossing(joint, end, radius))
        };
        if let Some(push) = at_joint.or_else(at_ends) {
            let limb = &mut self.list[index];
            let to_holder = limb.motion.pose.rotation * limb.pose.rotation.inverse();
            limb.pose.translation.vector += push;
            limb.motion.pose.translation.vector += to_holder * push;
        }
    }
}
