//! Sees a ragdoll through steps that take no time, which is one way to pause a game.
//!
//! With no time to close a joint's gap in, the solver gives its limbs thousands of metres per second. No
//! script is told of such a step, but it shows: the limbs have velocities, and have not moved. Their
//! joints are then switched off until they do.

use super::{LimbMotion, Limbs};
use crate::geometry::{saved_fields, Vec3};
use fyrox::{
    core::algebra::Isometry3,
    scene::{graph::Graph, joint::Joint},
};

/// Metres per second. A step that leaves every limb slower has done no harm.
const HARMLESS: f32 = 0.5;
/// A step that takes time moves the fastest limb by more than this share of what its speed suggests.
const LEAST_SHARE: f32 = 0.01;

#[derive(Clone, Debug, Default)]
pub struct Timeless {
    is_on: bool,
    /// Where physics had each limb after the last step, in world space.
    poses: Vec<Isometry3<f32>>,
}

saved_fields!(Timeless: is_on; poses);

impl Timeless {
    /// Whether the last step, of `dt` seconds if any, took no time. The limbs have just been read, and
    /// their nodes went into the step as they were `before`.
    pub fn watch(
        &mut self,
        graph: &mut Graph,
        limbs: &Limbs,
        before: &[LimbMotion],
        dt: f32,
    ) -> bool {
        let poses = limbs.list.iter().map(|limb| limb.pose);
        let is_on = if self.is_on {
            let is_asleep = graph[limbs.pelvis().body].as_rigid_body().is_sleeping();
            poses.clone().eq(self.poses.iter().copied()) && !is_asleep
        } else {
            let speeds = limbs.list.iter().map(|limb| limb.motion.velocity.norm());
            let fastest = speeds.fold(0.0, f32::max);
            let is_near = |a: &Isometry3<f32>, b: &Isometry3<f32>| {
                let gap: Vec3 = a.translation.vector - b.translation.vector;
                gap.norm() < LEAST_SHARE * fastest * dt
            };
            // Physics has not been told the pose of a limb that is held at rest.
            let has_stayed =
                limbs
                    .list
                    .iter()
                    .zip(before)
                    .enumerate()
                    .all(|(index, (limb, before))| {
                        is_near(&limb.motion.pose, &before.pose)
                            || self
                                .poses
                                .get(index)
                                .is_some_and(|last| is_near(&limb.pose, last))
                    });
            fastest > HARMLESS && has_stayed
        };
        self.poses.clear();
        self.poses.extend(poses);

        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            for child in graph[limbs.holder].children().to_vec() {
                if let Some(joint) = graph[child].cast_mut::<Joint>() {
                    joint.set_enabled(!is_on);
                }
            }
            limbs.renew_motors(graph);
        }
        is_on
    }
}
