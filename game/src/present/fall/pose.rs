//! A whole pose, held apart from the graph.

use crate::{
    engine::{nodes, rig::Instance},
    fit::ragdoll::{Role, Segments},
    geometry::{glam, plain, saved_fields, Vec3},
    present::pose::{quat, Bones, Edits, Local},
    skeleton::Humanoid,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, Quaternion, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use parry3d::glamx::{Mat4, Quat};

/// A bone whose pose is not held against its parent's: the top of the skeleton and the hips, which stay
/// where they are however the model is turned, and a foot that hangs from the root.
#[derive(Clone, Copy, Debug)]
struct Pin {
    bone: Handle<Node>,
    /// The character's body, or the foot's shin.
    anchor: Handle<Node>,
}

/// The bones that move a humanoid's body, parents first. What it holds or wears is not among them.
#[derive(Clone, Debug, Default)]
pub struct BoneSet {
    pub body: Handle<Node>,
    pub(super) bones: Bones,
    pins: Vec<Pin>,
}

/// A pose, or the offset of one pose from another.
#[derive(Clone, Debug, Default)]
pub struct HeldPose {
    /// Each bone in its parent's space.
    locals: Vec<Local>,
    /// Each pin in its anchor's space.
    pins: Vec<Local>,
}

saved_fields!(HeldPose: locals, pins);

fn local_of(pose: &Isometry3<f32>) -> Local {
    Local {
        rotation: quat(&pose.rotation),
        position: glam(pose.translation.vector),
    }
}

fn pose_of(local: &Local) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(Quaternion::from(local.rotation.to_array()));
    Isometry3::from_parts(plain(local.position).into(), rotation)
}

impl BoneSet {
    pub fn of(
        graph: &Graph,
        body: Handle<Node>,
        model: &Instance,
        humanoid: &Humanoid,
        segments: &Segments,
    ) -> Self {
        let (tree, top) = (&humanoid.tree, model.skeleton().parts.model);
        let mut set = Self {
            body,
            ..Default::default()
        };
        let feet = segments.list.iter().filter(|it| it.role == Role::Foot);
        let feet = feet.filter_map(|foot| Some([foot.bone(), segments.list[foot.parent?].bone()]));
        let loose: Vec<_> = feet
            .filter(|[foot, shin]| !tree.is_within(*foot, *shin))
            .collect();
        let is_held = |node: &usize| humanoid.is_bone[*node] && tree.is_within(*node, top);
        for node in (top + 1..tree.nodes.len()).filter(is_held) {
            let bone = model.handle(node);
            set.bones.index_of(graph, bone);
            let is_top = tree.nodes[node].parent == top || node == humanoid.base;
            if is_top && !loose.iter().any(|[foot, _]| *foot == node) {
                set.pins.push(Pin { bone, anchor: body });
            }
        }
        set.pins.extend(loose.iter().map(|[foot, shin]| Pin {
            bone: model.handle(*foot),
            anchor: model.handle(*shin),
        }));
        set
    }

    pub fn handles(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.bones.list.iter().map(|bone| bone.handle)
    }

    pub fn handle(&self, index: usize) -> Handle<Node> {
        self.bones.list[index].handle
    }

    /// False once the model has been removed or put elsewhere.
    pub fn is_whole(&self, graph: &Graph) -> bool {
        self.pins
            .iter()
            .all(|pin| nodes::is_within(graph, pin.bone, self.body))
    }

    pub fn fits(&self, pose: &HeldPose) -> bool {
        (pose.locals.len(), pose.pins.len()) == (self.bones.list.len(), self.pins.len())
    }

    /// Takes a node's space to the body's.
    pub fn matrix(&self, graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
        let below = nodes::ancestry(graph, node).take_while(|(above, _)| *above != self.body);
        let local = |(_, node): (_, &Node)| Mat4::from(node.local_transform().matrix());
        below
            .map(local)
            .fold(Mat4::IDENTITY, |below, above| above * below)
            .into()
    }

    /// Where each bone is, in the body's space.
    pub fn places<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Vec3> + 'a {
        self.handles()
            .map(|bone| self.matrix(graph, bone).column(3).xyz())
    }

    /// In the body's space.
    pub fn pose(&self, graph: &Graph, node: Handle<Node>) -> Isometry3<f32> {
        nodes::without_scale(&self.matrix(graph, node))
    }

    pub fn read(&self, graph: &Graph) -> HeldPose {
        let local = |bone| {
            graph
                .try_get_node(bone)
                .map(|it| Local::of(it.local_transform()))
        };
        let pinned = |pin: &Pin| {
            self.pose(graph, pin.anchor)
                .inv_mul(&self.pose(graph, pin.bone))
        };
        HeldPose {
            locals: self
                .handles()
                .map(|it| local(it).unwrap_or_default())
                .collect(),
            pins: self.pins.iter().map(|pin| local_of(&pinned(pin))).collect(),
        }
    }

    pub fn write(&self, graph: &mut Graph, edits: &mut Edits, pose: &HeldPose) {
        for (bone, local) in self.bones.list.iter().zip(&pose.locals) {
            edits.set(graph, bone.handle, *local, bone.scale);
        }
        for (pin, local) in self.pins.iter().zip(&pose.pins) {
            let pose = self.pose(graph, pin.anchor) * pose_of(local);
            self.place(graph, edits, pin.bone, &pose, true);
        }
    }

    /// Where a foot that hangs from the root is to be, in the body's space, to keep the place on its shin
    /// that it has in `pose`. `None` for any other bone.
    pub fn place_on_shin(
        &self,
        graph: &Graph,
        pose: &HeldPose,
        bone: Handle<Node>,
    ) -> Option<Vec3> {
        let mut pins = self.pins.iter().zip(&pose.pins);
        let (pin, local) = pins.find(|(pin, _)| pin.bone == bone && pin.anchor != self.body)?;
        Some(
            (self.pose(graph, pin.anchor) * pose_of(local))
                .translation
                .vector,
        )
    }

    /// Turns a bone to a pose in the body's space, and with `moves` takes it there too.
    pub fn place(
        &self,
        graph: &mut Graph,
        edits: &mut Edits,
        bone: Handle<Node>,
        pose: &Isometry3<f32>,
        moves: bool,
    ) {
        let Ok(node) = graph.try_get_node(bone) else {
            return;
        };
        let parent = self.matrix(graph, node.parent());
        let now = nodes::without_scale(&(parent * node.local_transform().matrix()));
        let turn = quat(&(pose.rotation * now.rotation.inverse()));
        let shift = match moves {
            true => pose.translation.vector - now.translation.vector,
            false => Vec3::zeros(),
        };
        edits.add(graph, bone, &parent.into(), turn, glam(shift));
    }

    /// Moves a whole pose within the body's space.
    pub fn carry(&self, pose: &mut HeldPose, by: &Isometry3<f32>) {
        for (pin, local) in self.pins.iter().zip(&mut pose.pins) {
            if pin.anchor == self.body {
                *local = local_of(&(by * pose_of(local)));
            }
        }
    }
}

impl HeldPose {
    fn each_with(&mut self, other: &Self, change: impl Fn(&mut Local, &Local)) {
        let own = self.locals.iter_mut().chain(&mut self.pins);
        own.zip(other.locals.iter().chain(&other.pins))
            .for_each(|(own, other)| change(own, other));
    }

    /// Unlike a derived `clone_from`, this keeps the memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.locals.clone_from(&other.locals);
        self.pins.clone_from(&other.pins);
    }

    pub fn blend_towards(&mut self, other: &Self, share: f32) {
        self.each_with(other, |own, other| {
            own.rotation = own.rotation.slerp(other.rotation, share);
            own.position = own.position.lerp(other.position, share);
        });
    }

    /// Takes the bones' turns from another pose. A foot that hangs from the root keeps its place on its shin.
    pub fn take_turns(&mut self, other: Self) {
        self.locals = other.locals;
    }

    /// The offset of this pose from `other`.
    pub fn minus(&self, other: &Self) -> Self {
        let mut offset = self.clone();
        offset.each_with(other, |own, other| {
            own.rotation *= other.rotation.inverse();
            own.position -= other.position;
        });
        offset
    }

    /// Unlike a blend, a share of an offset never changes which way round a bone turns.
    pub fn add(&mut self, offset: &Self, share: f32) {
        self.each_with(offset, |own, offset| {
            own.rotation =
                (Quat::IDENTITY.slerp(offset.rotation, share) * own.rotation).normalize();
            own.position += offset.position * share;
        });
    }
}
