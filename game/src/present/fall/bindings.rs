//! Poses a model's bones as a ragdoll's limbs are.

use super::{HeldPose, Model};
use crate::{
    engine::{
        nodes,
        ragdoll::{LimbBone, Limbs},
    },
    geometry::{saved_fields, Vec3},
    present::Edits,
};
use fyrox::{core::algebra::Isometry3, scene::graph::Graph};

/// How a bone follows a limb.
#[derive(Clone, Copy, Debug, Default)]
struct Binding {
    /// Indices into the limbs.
    limb: usize,
    parent: Option<usize>,
    /// An index into the model's bones.
    bone: usize,
    /// The bone in the limb's space.
    offset: Isometry3<f32>,
}

saved_fields!(Binding: limb, parent, bone, offset);

#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// The pose that the model fell in, which the bones that have no limb keep.
    pose: HeldPose,
    /// Parents first.
    list: Vec<Binding>,
}

saved_fields!(Bindings: pose, list);

impl Bindings {
    /// Ties the `bones` to their limbs as the two are now.
    pub fn of(graph: &Graph, model: &Model, limbs: &Limbs, bones: &[LimbBone]) -> Self {
        let pairs = limbs.list.iter().zip(bones).enumerate();
        let list = pairs.filter_map(|(index, (limb, LimbBone { bone, parent }))| {
            let [limb, placed] = [limb.body, *bone].map(|node| model.bones.pose(graph, node));
            Some(Binding {
                limb: index,
                parent: *parent,
                bone: model.bones.handles().position(|held| held == *bone)?,
                offset: limb.inv_mul(&placed),
            })
        });
        Self {
            list: list.collect(),
            pose: model.bones.read(graph),
        }
    }

    /// Tells the limbs where their joints are. False if these bindings are for other limbs or bones.
    pub fn join(&self, model: &Model, limbs: &mut Limbs) -> bool {
        let (limb_count, bone_count) = (limbs.list.len(), model.bones.handles().count());
        let fits =
            |it: &Binding| it.limb.max(it.parent.unwrap_or(0)) < limb_count && it.bone < bone_count;
        let is_sound = model.bones.fits(&self.pose) && self.list.iter().all(fits);
        for it in self.list.iter().filter(|_| is_sound) {
            limbs.list[it.limb].joint = it
                .parent
                .map(|parent| (parent, it.offset.translation.vector));
        }
        is_sound
    }

    /// Between the shoulders in world space, or the hips of a ragdoll that has no arms.
    pub fn chest(&self, model: &Model, limbs: &Limbs) -> Vec3 {
        let [left, right] = model.humanoid.arms.each_ref().map(|arm| {
            let is_arm =
                |it: &&Binding| model.bones.handle(it.bone) == model.instance.handle(arm.upper);
            let shoulder = self
                .list
                .iter()
                .find(is_arm)
                .map(|it| limbs.list[it.limb].pose * it.offset);
            shoulder.map_or(limbs.pelvis().centre(), |pose| pose.translation.vector)
        });
        (left + right) / 2.0
    }

    pub fn show(&self, graph: &mut Graph, edits: &mut Edits, model: &Model, limbs: &Limbs) {
        let bones = &model.bones;
        bones.write(graph, edits, &self.pose);
        let holder = nodes::local_pose(&graph[limbs.holder]);
        for binding in &self.list {
            let bone = bones.handle(binding.bone);
            let mut pose = holder * limbs.list[binding.limb].motion.pose * binding.offset;
            let on_shin = bones.place_on_shin(graph, &self.pose, bone);
            pose.translation.vector = on_shin.unwrap_or(pose.translation.vector);
            // Joints give a little. A bone that only turns never stretches.
            let moves = binding.parent.is_none() || on_shin.is_some();
            bones.place(graph, edits, bone, &pose, moves);
        }
    }
}
