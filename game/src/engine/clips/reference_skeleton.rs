//! The built-in skeleton as nodes, to retarget its clips from.

use super::{track_of, with_tracks, HumanoidRig};
use crate::{
    anim::built_in::{
        clips::Clip,
        skeleton::{self, BALL, HEAD, HEEL, HIPS, SIDES},
        v,
    },
    geometry::Vec3,
};
use fyrox::{
    core::pool::Handle,
    generic_animation::value::ValueBinding,
    graph::SceneGraph,
    scene::{
        animation::Animation, base::BaseBuilder, graph::Graph, node::Node, pivot::PivotBuilder,
        transform::TransformBuilder,
    },
};

/// The built-in skeleton.
pub struct ReferenceSkeleton {
    /// The skeleton at rest.
    pub rig: HumanoidRig,
    bones: Vec<Handle<Node>>,
}

fn joint(graph: &mut Graph, parent: Handle<Node>, offset: Vec3) -> Handle<Node> {
    let transform = TransformBuilder::new().with_local_position(offset).build();
    let joint = PivotBuilder::new(BaseBuilder::new().with_local_transform(transform)).build(graph);
    graph.link_nodes(joint, parent);
    joint.to_base()
}

impl ReferenceSkeleton {
    /// `None` only if the built-in skeleton is not recognised as a humanoid.
    pub fn new() -> Option<Self> {
        let graph = &mut Graph::new();
        let all = skeleton::bones();
        let mut bones = Vec::new();
        for bone in &all {
            let (parent, origin) = match bone.parent {
                Some(parent) => (bones[parent], all[parent].rest),
                None => (graph.get_root(), Vec3::zeros()),
            };
            bones.push(joint(graph, parent, bone.rest - origin));
        }
        // With no skin, these mark where the head, the hands and the soles end.
        joint(graph, bones[HEAD], v(0.0, 0.2, 0.0));
        for side in SIDES {
            joint(graph, bones[side.hand], v(0.0, -0.17, 0.0));
            joint(graph, bones[side.toes], v(0.0, 0.0, BALL / 2.0));
            joint(
                graph,
                bones[side.foot],
                v(0.0, -skeleton::ANKLE_HEIGHT, -HEEL),
            );
        }
        let rig = HumanoidRig::of(graph, graph.get_root()).ok()?;
        Some(Self { rig, bones })
    }

    /// The clip as it moves this skeleton.
    pub fn perform(&self, clip: &Clip) -> Animation {
        let frames = clip.frames();
        let poses: Vec<_> = frames.iter().map(|(_, pose)| pose.rotations()).collect();
        let mut tracks = Vec::new();
        for bone in HIPS..skeleton::COUNT {
            let transforms = frames.iter().zip(&poses).map(|((time, pose), rotations)| {
                let transform = TransformBuilder::new().with_local_position(pose.hips);
                (
                    *time,
                    transform.with_local_rotation(rotations[bone]).build(),
                )
            });
            let transforms: Vec<_> = transforms.collect();
            let keys: Vec<_> = transforms
                .iter()
                .map(|(time, transform)| (*time, transform))
                .collect();
            let channels = [ValueBinding::Rotation]
                .into_iter()
                .chain((bone == HIPS).then_some(ValueBinding::Position));
            tracks.extend(
                channels.filter_map(|channel| Some((self.bones[bone], track_of(&channel, &keys)?))),
            );
        }
        let mut animation = with_tracks(&Animation::default(), tracks);
        animation.set_time_slice(0.0..clip.seconds);
        animation
    }
}
