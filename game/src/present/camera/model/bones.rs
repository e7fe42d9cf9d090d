//! The few bones that a camera goes by.

use crate::{
    engine::rig::{HumanoidBone, Instance},
    geometry::{direction, horizontal, Vec3},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

#[derive(Clone, Copy)]
pub struct Bones {
    hips: Handle<Node>,
    head: Handle<Node>,
    /// The bone that carries the head and nothing else. `None` unless the model is a humanoid whose
    /// head has a bone of its own.
    pub neck: Option<Handle<Node>>,
    /// The upper arms of a humanoid.
    pub arms: Option<[Handle<Node>; 2]>,
    head_share: f32,
}

/// Where the joints are, in world axes from the body's origin.
#[derive(Clone, Copy, Default)]
pub struct TrunkJoints {
    pub hips: Vec3,
    /// The base of the neck.
    pub neck: Vec3,
    /// The base of the skull.
    pub head: Vec3,
    /// The head's height as the model stands, as a share of the model's.
    pub head_share: f32,
}

impl Bones {
    /// `None` for a model with no torso.
    pub fn of(model: &Instance) -> Option<Self> {
        let skeleton = model.skeleton();
        let (anatomy, humanoid) = (&skeleton.anatomy, skeleton.humanoid());
        let by_anatomy = |index: Option<usize>| index.map(|index| model.handle(index));
        let hips = model.bone(HumanoidBone::Hips);
        let hips = hips.or(by_anatomy(anatomy.hips))?;
        let head = model.bone(HumanoidBone::Head);
        let head = head.or_else(|| by_anatomy(anatomy.is_head.iter().rposition(|is| *is)));
        let head = head.unwrap_or(hips);
        let at_rest = skeleton.tree.nodes[model.index_of(head)?].origin();
        Some(Self {
            hips,
            head,
            neck: by_anatomy(humanoid.and_then(|body| body.neck.first().copied())),
            arms: humanoid.map(|body| body.arms.each_ref().map(|arm| model.handle(arm.upper))),
            head_share: (at_rest.dot(&skeleton.up) - skeleton.floor()) / skeleton.height,
        })
    }

    /// The pose that was drawn last: this tick's is not finished until after the camera's update.
    /// `None` if a bone is gone, or its place is not finite.
    pub fn joints(&self, graph: &Graph, body: Handle<Node>) -> Option<TrunkJoints> {
        let place = |bone: Handle<Node>| {
            let place = graph.try_get_node(bone).ok()?.global_position();
            Some(place - graph[body].global_position()).filter(|place| place.norm().is_finite())
        };
        Some(TrunkJoints {
            hips: place(self.hips)?,
            neck: place(self.neck.unwrap_or(self.head))?,
            head: place(self.head)?,
            head_share: self.head_share,
        })
    }
}

impl TrunkJoints {
    /// The unit vector from the hips to the head, or zero if they are one bone.
    pub fn spine(&self) -> Vec3 {
        direction(self.head - self.hips).unwrap_or_default()
    }

    /// Metres from `point` to the line from the hips to the neck.
    pub fn distance_to_trunk(&self, point: Vec3) -> f32 {
        let (trunk, from_hips) = (self.neck - self.hips, point - self.hips);
        match direction(trunk) {
            Some(way) if from_hips.dot(&way) > trunk.norm() => (point - self.neck).norm(),
            Some(way) if from_hips.dot(&way) > 0.0 => horizontal(from_hips, way).norm(),
            _ => from_hips.norm(),
        }
    }
}
