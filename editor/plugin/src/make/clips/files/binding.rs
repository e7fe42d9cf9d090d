//! Plays a file's clip on a model whose bones have the same names.
//!
//! Each bone is turned as its namesake is in the file's space, so the two files may differ in their
//! units, in the nodes above the skeleton, and in how a format splits a rotation. The model keeps the
//! lengths of its own bones.

use crate::scene::{
    nodes::{self, Vec3},
    skin::Skin,
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    generic_animation::value::ValueBinding,
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, mesh::Mesh, node::Node, transform::Transform},
};
use parry3d::glamx::{Mat4, Quat, Vec3A};
use std::{collections::HashMap, f32::consts::PI};
use surefoot::editor::{
    angle_about, apply_track, pose_count, repair_rotations, track_of, tracks_of, with_tracks,
    HumanoidRig,
};

/// Two bones are alike if they differ by less than this share of their length, which is 15° of a turn.
const ALIKE: f32 = 0.26;
/// Two skeletons are alike if this share of their length is in bones that are alike.
const MOSTLY: f32 = 0.7;
/// A bone that moves by less than this share of its length only trembles with rounding.
const STILL: f32 = 0.005;
/// Radians from a half turn within which one file's model looks the other way from the other's.
const OPPOSITE: f32 = 0.5;

/// "mixamorig1:Hips" and "mixamorig_Hips" are "hips".
pub fn bare_name(node: &Node) -> String {
    let name = node.name().to_lowercase();
    // The importer's copy of a bone for a further skin is "Hips:1".
    let is_copy = |rest: &str| rest.parse::<u32>().is_ok();
    match (name.rsplit_once(':'), name.split_once("mixamorig")) {
        (Some((_, rest)), _) if !is_copy(rest) => rest.into(),
        (None, Some((_, rest))) => rest.trim_start_matches(|c: char| !c.is_alphabetic()).into(),
        _ => name,
    }
}

/// The nodes under a root, parents first. The first is the root, whose own transform does not count.
struct Tree {
    handles: Vec<Handle<Node>>,
    parents: Vec<usize>,
    rest: Vec<Transform>,
}

/// A node in its tree's space.
#[derive(Clone, Copy)]
struct Placed {
    matrix: Mat4,
    turn: Quat,
}

impl Placed {
    const ROOT: Self = Self {
        matrix: Mat4::IDENTITY,
        turn: Quat::IDENTITY,
    };

    fn child(&self, local: &Transform) -> Self {
        let [pre, turn, post] = [
            local.pre_rotation(),
            local.rotation(),
            local.post_rotation(),
        ];
        Self {
            matrix: self.matrix * Mat4::from(local.matrix()),
            turn: self.turn * quat(pre) * quat(turn) * quat(post).inverse(),
        }
    }

    fn origin(&self) -> Vec3A {
        Vec3A::from_vec4(self.matrix.w_axis)
    }
}

fn quat(turn: &UnitQuaternion<f32>) -> Quat {
    Quat::from_array(turn.coords.into())
}

/// Gives it this turn in all, with its pre- and post-rotation.
fn set_turn(local: &mut Transform, turn: Quat) {
    let turn = quat(local.pre_rotation()).inverse() * turn * quat(local.post_rotation());
    local.set_rotation(UnitQuaternion::new_normalize(turn.to_array().into()));
}

fn offset(transform: &Transform) -> Vec3 {
    transform.matrix().column(3).xyz()
}

impl Tree {
    fn of(graph: &Graph, root: Handle<Node>) -> Self {
        let handles: Vec<_> = graph.traverse_handle_iter(root).collect();
        let places: HashMap<_, _> = handles.iter().zip(0..).collect();
        let nodes = || handles.iter().map(|handle| &graph[*handle]);
        Self {
            parents: nodes()
                .map(|node| places.get(&node.parent()).copied().unwrap_or(0))
                .collect(),
            rest: nodes().map(|node| node.local_transform().clone()).collect(),
            handles,
        }
    }

    fn placed(&self, locals: &[Transform]) -> Vec<Placed> {
        let mut placed = vec![Placed::ROOT];
        for (parent, local) in self.parents.iter().zip(locals).skip(1) {
            placed.push(placed[*parent].child(local));
        }
        placed
    }

    fn index_of(&self, node: Handle<Node>) -> Option<usize> {
        self.handles.iter().position(|handle| *handle == node)
    }
}

/// The nodes from the model down that only hold its skeleton. They stay still, so that a clip's travel is
/// all in one bone, which hangs as it does at rest.
fn holders(graph: &Graph, model: Handle<Node>) -> Vec<Handle<Node>> {
    let bones = Skin::of(graph, model).main_bones();
    let holds_all = |node: &Handle<Node>| {
        let is_under = |bone: &Handle<Node>| bone != node && nodes::is_within(graph, *bone, *node);
        bones.iter().all(is_under)
    };
    let next = |node: &Handle<Node>| graph[*node].children().iter().copied().find(holds_all);
    let mut holders: Vec<_> = std::iter::successors(Some(model), next).collect();
    // The last may be hips with no skin of their own.
    let last = holders[holders.len() - 1];
    let carries = |child: &&Handle<Node>| {
        bones
            .iter()
            .any(|bone| nodes::is_within(graph, *bone, **child))
    };
    if last != model && graph[last].children().iter().filter(carries).count() > 1 {
        holders.pop();
    }
    holders
}

pub struct Binding {
    from: Tree,
    to: Tree,
    /// For each of the model's nodes, its namesake in the file.
    namesakes: Vec<Option<usize>>,
    /// The model's units in one of the file's.
    scale: f32,
    /// Takes the way that the file's model looks to the way that this one does.
    turn: Quat,
    /// Whether the two skeletons have the same axes, and much the same proportions.
    pub is_close: bool,
}

impl Binding {
    /// `rig` is the model's, if it is a humanoid.
    pub fn new(
        file: &Graph,
        graph: &Graph,
        model: Handle<Node>,
        rig: Option<&HumanoidRig>,
    ) -> Self {
        let (from, to) = (Tree::of(file, file.get_root()), Tree::of(graph, model));
        let mut named = HashMap::new();
        let is_skin = |node: &Node| {
            let surfaces = node.cast::<Mesh>().map_or(&[][..], Mesh::surfaces);
            surfaces.iter().any(|surface| !surface.bones().is_empty())
        };
        for (index, handle) in from.handles.iter().enumerate().skip(1) {
            // Of two with one name, the higher is the bone.
            if !is_skin(&file[*handle]) {
                named.entry(bare_name(&file[*handle])).or_insert(index);
            }
        }
        let holders = holders(graph, model);
        let mut namesake = |handle: &Handle<Node>| {
            let is_bone = !holders.contains(handle) && !is_skin(&graph[*handle]);
            named
                .remove(&bare_name(&graph[*handle]))
                .filter(|_| is_bone)
        };
        let mut binding = Self {
            namesakes: to.handles.iter().map(&mut namesake).collect(),
            from,
            to,
            scale: 1.0,
            turn: Quat::IDENTITY,
            is_close: false,
        };
        binding.compare(graph, rig);
        binding
    }

    fn compare(&mut self, graph: &Graph, rig: Option<&HumanoidRig>) {
        let (from, to) = (&self.from, &self.to);
        let (theirs, ours) = (from.placed(&from.rest), to.placed(&to.rest));
        // Each bone that hangs from the same one in both, with its length here and in the file.
        let bones = self
            .namesakes
            .iter()
            .enumerate()
            .filter_map(|(bone, namesake)| {
                let (namesake, parent) = ((*namesake)?, to.parents[bone]);
                let above =
                    self.namesakes[parent].filter(|above| *above == from.parents[namesake])?;
                let here = ours[bone].origin().distance(ours[parent].origin());
                let there = theirs[namesake].origin().distance(theirs[above].origin());
                (here > 0.0 && there > 0.0).then_some((bone, namesake, here, there))
            });
        let bones: Vec<_> = bones.collect();
        // The legs decide how high the hips are, and how long a stride is.
        let is_in_leg = |bone: usize| {
            let (thighs, parent) = (rig.map(HumanoidRig::thighs), to.handles[to.parents[bone]]);
            thighs.is_none_or(|thighs| thighs.iter().any(|t| nodes::is_within(graph, parent, *t)))
        };
        let legs = bones.iter().filter(|bone| is_in_leg(bone.0));
        let (here, there) = legs.fold((0.0, 0.0), |sum, leg| (sum.0 + leg.2, sum.1 + leg.3));
        if there > 0.0 {
            self.scale = here / there;
        }
        let (mut alike, mut all) = (0.0, 0.0);
        for (bone, namesake, here, there) in bones {
            let ours = offset(&to.rest[bone]).normalize();
            let theirs = offset(&from.rest[namesake]).normalize() * there * self.scale / here;
            if (ours - theirs).norm() < ALIKE {
                alike += here;
            }
            all += here;
        }
        self.is_close = alike > MOSTLY * all;

        let thighs = rig.and_then(|rig| {
            let [left, right] = rig.thighs().map(|thigh| to.index_of(thigh));
            let (left, right) = (left?, right?);
            let (their_left, their_right) = (self.namesakes[left]?, self.namesakes[right]?);
            Some([
                theirs[their_left].origin() - theirs[their_right].origin(),
                ours[left].origin() - ours[right].origin(),
            ])
        });
        if let Some([theirs, ours]) = thighs.map(|pair| pair.map(|way| Vec3::from(way.to_array())))
        {
            if angle_about(theirs, ours, Vec3::y()).abs() > PI - OPPOSITE {
                self.turn = Quat::from_rotation_y(PI);
            }
        }
    }

    /// Whether a node of the file has a namesake in the model.
    pub fn binds(&self, node: Handle<Node>) -> bool {
        let index = self.from.index_of(node);
        index.is_some() && self.namesakes.contains(&index)
    }

    /// Turns each bone in a copy of the file's graph as its namesake is in the model.
    pub fn lend_pose(&self, file: &mut Graph) {
        let ours = self.to.placed(&self.to.rest);
        let mut theirs = vec![Placed::ROOT];
        for (bone, handle) in self.from.handles.iter().enumerate().skip(1) {
            let (parent, local) = (
                theirs[self.from.parents[bone]],
                file[*handle].local_transform_mut(),
            );
            if let Some(namesake) = self.namesakes.iter().position(|at| *at == Some(bone)) {
                set_turn(
                    local,
                    parent.turn.inverse() * self.turn.inverse() * ours[namesake].turn,
                );
            }
            theirs.push(parent.child(local));
        }
    }

    /// The file's local transforms at even steps through a clip.
    fn sample(&self, clip: &Animation) -> Vec<Vec<Transform>> {
        repair_rotations(clip);
        let steps = pose_count(clip);
        let mut poses = vec![self.from.rest.clone(); steps + 1];
        for (node, track) in tracks_of(clip) {
            let Some(index) = self.from.index_of(node) else {
                continue;
            };
            for (step, pose) in poses.iter_mut().enumerate() {
                let time = clip.time_slice().start + clip.length() * step as f32 / steps as f32;
                apply_track(&track, time, &mut pose[index]);
            }
        }
        poses
    }

    /// The model's local transforms for the file's. A bone that `slides` goes where its namesake does.
    fn pose(&self, given: &[Transform], slides: &[bool]) -> Vec<Transform> {
        let theirs = self.from.placed(given);
        let (mut locals, mut ours) = (self.to.rest.clone(), vec![Placed::ROOT]);
        // For each node, where the nearest bone at or above it is here, and where its namesake is.
        let mut anchors = vec![(Vec3A::ZERO, Vec3A::ZERO)];
        for (bone, local) in locals.iter_mut().enumerate().skip(1) {
            let (parent, anchor) = (ours[self.to.parents[bone]], anchors[self.to.parents[bone]]);
            if let Some(namesake) = self.namesakes[bone] {
                set_turn(
                    local,
                    parent.turn.inverse() * self.turn * theirs[namesake].turn,
                );
                let growth = given[namesake]
                    .scale()
                    .component_div(self.from.rest[namesake].scale());
                let scale = local.scale().component_mul(&growth);
                if scale.sum().is_finite() {
                    local.set_scale(scale);
                }
                if slides[bone] {
                    let from_anchor = self.turn * (theirs[namesake].origin() - anchor.1);
                    let place = anchor.0 + from_anchor * self.scale;
                    let place = parent.matrix.inverse().transform_point3a(place);
                    if place.is_finite() {
                        local.offset(Vec3::from(place.to_array()) - offset(local));
                    }
                }
            }
            ours.push(parent.child(local));
            let own = self.namesakes[bone].map(|at| (ours[bone].origin(), theirs[at].origin()));
            anchors.push(own.unwrap_or(anchor));
        }
        locals
    }

    /// One of the file's clips, for the model.
    pub fn transfer(&self, clip: &Animation) -> Animation {
        let given = self.sample(clip);
        let slides = self
            .namesakes
            .iter()
            .zip(&self.to.parents)
            .map(|(namesake, parent)| {
                namesake.is_some_and(|namesake| {
                    let rest = offset(&self.from.rest[namesake]);
                    let mut offsets = given.iter().map(|pose| offset(&pose[namesake]));
                    let is_top = self.namesakes[*parent].is_none();
                    is_top || offsets.any(|now| (now - rest).norm() > STILL * rest.norm())
                })
            });
        let slides: Vec<_> = slides.collect();
        let poses: Vec<_> = given.iter().map(|pose| self.pose(pose, &slides)).collect();
        let step = clip.length() / (poses.len() - 1) as f32;
        let mut tracks = Vec::new();
        for (bone, handle) in self.to.handles.iter().enumerate() {
            let keys = poses.iter().enumerate();
            let keys: Vec<_> = keys
                .map(|(at, pose)| (at as f32 * step, &pose[bone]))
                .collect();
            let grows = keys
                .iter()
                .any(|key| key.1.scale() != self.to.rest[bone].scale());
            let channels = [
                (ValueBinding::Position, slides[bone]),
                (ValueBinding::Rotation, self.namesakes[bone].is_some()),
                (ValueBinding::Scale, grows),
            ];
            let used = channels.iter().filter(|(_, is_used)| *is_used);
            tracks
                .extend(used.filter_map(|(channel, _)| Some((*handle, track_of(channel, &keys)?))));
        }
        let mut copy = with_tracks(clip, tracks);
        copy.set_time_slice(0.0..clip.length());
        copy.rewind();
        copy
    }
}
