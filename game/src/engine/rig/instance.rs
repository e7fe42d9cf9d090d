//! One copy of a model: which of the graph's nodes are those of the shared description.

use super::{
    rest::{self, FirstPose, Origin, Placement},
    search::{is_switched_on, surfaces, Found},
    shared::SharedModel,
    skin, RestMemory, Search,
};
use crate::{
    engine::nodes,
    fit::{ragdoll::Segments, Floor, Joints, Rig},
    geometry::{direction, Vec3},
    skeleton::{Skeleton, Skin, Tree, TreeNode, Unfit},
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{base::Base, graph::Graph, node::Node, pivot::Pivot, transform::Transform},
};
use parry3d::glamx::Mat4;
use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

/// A model's proportions and its up are rounded to this step, so that they do not depend on the
/// model's heading.
const GRID: f32 = 1.0 / 1024.0;
/// The cosine of 1°. An up that is this near to one of the model's axes is that axis.
const ALONG_AXIS: f32 = 0.999_85;

/// The share by which a model may be squashed or stretched, and still count as the same model.
const DISTORTION: f32 = 0.3;

/// A node, and how it was set in the graph.
#[derive(Clone, Copy, Default)]
struct Link {
    handle: Handle<Node>,
    parent: Handle<Node>,
    child_count: u16,
    is_switched_on: bool,
}

impl Link {
    fn of(handle: Handle<Node>, node: &Base) -> Self {
        Self {
            handle,
            parent: node.parent(),
            child_count: node.children().len() as u16,
            is_switched_on: is_switched_on(node),
        }
    }

    /// `None` if the node is no longer set as it was.
    #[inline]
    fn follow<'a>(&self, graph: &'a Graph) -> Option<&'a Base> {
        // Each use of a node goes through a virtual call, so it is resolved once.
        let node: &Base = graph.try_get_node(self.handle).ok()?;
        let is_same = node.parent() == self.parent
            && node.children().len() as u16 == self.child_count
            && is_switched_on(node) == self.is_switched_on;
        is_same.then_some(node)
    }
}

#[derive(Clone)]
pub struct Instance {
    pub(in crate::engine) shared: Arc<SharedModel>,
    /// A link for each node of the tree.
    links: Vec<Link>,
    /// The links from the body down to the tree's first node.
    above: Vec<Link>,
    pub floor: Floor,
}

impl fmt::Debug for Instance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Instance")
    }
}

impl Instance {
    /// The model that the search finds, and the local transform of each of its nodes at rest. What no
    /// file tells is taken from `memory`, or else from the model as it is now, and left in `memory`.
    pub fn read(search: &Search, memory: &mut RestMemory) -> Result<(Self, Vec<Transform>), Unfit> {
        let all = search.list().ok_or(Unfit::TooLarge)?;
        let list = shaping_nodes(&all, search.top(&all));
        let top = list[0].handle;
        let placed = search.placement(top);
        let proportions = proportions(&placed).ok_or(Unfit::Shapeless)?;
        let to_world = placed * Matrix4::new_nonuniform_scaling(&proportions.map(f32::recip));

        memory.find_handles(&list);
        let memories = [search.known, Some(&*memory)].into_iter().flatten();
        let known = memories.clone().find_map(|memory| memory.placement_of(top));
        let up = rounded_up(known.map_or(to_world.tr_mul(&search.up.push(0.0)).xyz(), |k| k.up));
        let up = up.ok_or(Unfit::Shapeless)?;
        let (mut rests, sights) =
            rest_transforms(search, &list, &all, &memories.collect::<Vec<_>>());
        rests[0].0 = Transform::identity();
        rests[0].0.set_scale(proportions);

        let tree = tree_of(search, &list, &rests);
        let mut transforms: Vec<_> = rests.into_iter().map(|(rest, _)| rest).collect();
        let key = key_of(&tree, &transforms, search.joints_only, up);
        let unit_up = up.normalize();
        let describe = || Skeleton::of(&tree, search.joints_only, unit_up);
        let shared = SharedModel::find_or_add(key, describe)?;

        let skeleton = &shared.skeleton;
        let anchor = skeleton.tree.nodes[skeleton.anchor()].origin();
        let now = to_world
            .transform_point(&anchor.into())
            .coords
            .dot(&search.up);
        let height = known.map_or(now, |known| known.height);
        let scale = to_world.transform_vector(&unit_up).norm();
        memory.placement = Some(Placement { top, up, height });
        memory.keep(sights, &list);

        let mut links: Vec<_> = list.iter().map(|f| Link::of(f.handle, f.node)).collect();
        if tree.top == 1 {
            let handle = links[0].parent;
            links.insert(
                0,
                Link {
                    handle,
                    ..Link::default()
                },
            );
            transforms.insert(0, Transform::identity());
        }
        links.shrink_to_fit();
        let instance = Self {
            floor: Floor::of(skeleton, height, scale),
            above: links_down_to(search, links[0].handle),
            links,
            shared,
        };
        Ok((instance, transforms))
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.shared.skeleton
    }

    pub fn rig(&self) -> &Rig {
        &self.shared.rig
    }

    /// `None` unless the model is a humanoid.
    pub fn segments(&self) -> Option<&Arc<Segments>> {
        let (skeleton, body) = (self.skeleton(), self.skeleton().humanoid()?);
        Some(
            self.shared
                .segments
                .get_or_init(|| Arc::new(Segments::of(skeleton, body))),
        )
    }

    /// The handle of the node at this index of the tree.
    pub fn handle(&self, index: usize) -> Handle<Node> {
        self.links[index].handle
    }

    pub fn index_of(&self, handle: Handle<Node>) -> Option<usize> {
        self.links.iter().position(|link| link.handle == handle)
    }

    /// The node that the bones hang from.
    pub fn model(&self) -> Handle<Node> {
        self.handle(self.skeleton().parts.model)
    }

    pub fn top(&self) -> Handle<Node> {
        self.handle(self.skeleton().tree.top)
    }

    /// Whether the node at this place still hangs where it did.
    pub fn still_has(&self, graph: &Graph, index: usize) -> bool {
        let link = self.links[index];
        let node = graph.try_get_node(self.handle(index));
        node.is_ok_and(|node| node.parent() == link.parent)
    }

    /// Whether the model has been stretched out of the proportions that it was read in, as when it
    /// grows out of the floor.
    pub(super) fn is_distorted(&self, search: &Search) -> bool {
        let tree = &self.skeleton().tree;
        let read = tree.nodes[tree.top].matrix.diagonal().xyz();
        let now = proportions(&search.placement(self.top())).unwrap_or(read);
        (now.component_div(&read).add_scalar(-1.0)).amax() > DISTORTION
    }

    /// Whether the two instances have the same description, floor and nodes.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let handles = self.links.iter().map(|link| link.handle);
        Arc::ptr_eq(&self.shared, &other.shared)
            && self.floor == other.floor
            && handles.eq(other.links.iter().map(|link| link.handle))
    }
}

/// The nodes from `top` down that may shape a body, with their ancestors. A sound or an effect that
/// comes and goes makes no new model.
fn shaping_nodes<'a>(all: &[Found<'a>], top: usize) -> Vec<Found<'a>> {
    let under = all[top + 1..].iter().take_while(|f| f.parent >= top);
    let range = top..top + 1 + under.count();
    let bones: FxHashSet<_> = all[range.clone()].iter().flat_map(Found::bones).collect();
    let mut is_kept = vec![false; all.len()];
    for index in range.clone().rev() {
        let found = &all[index];
        is_kept[index] |= index == top || found.may_shape() || bones.contains(&found.handle);
        is_kept[found.parent] |= is_kept[index];
    }
    let mut places = vec![0; all.len()];
    let mut list = Vec::<Found>::new();
    for index in range.filter(|index| is_kept[*index]) {
        let found = all[index];
        let parent = places[all[index].parent];
        // A first-person game hides the whole model, which leaves it the same model.
        let is_shown = index == top || list[parent].is_shown && is_switched_on(found.node);
        places[index] = list.len();
        list.push(Found {
            parent,
            is_shown,
            ..found
        });
    }
    list
}

/// The scale along each axis over the largest scale, with any mirror put on X. `None` for a matrix
/// that has no size.
fn proportions(matrix: &Matrix4<f32>) -> Option<Vec3> {
    let axes = matrix.fixed_view::<3, 3>(0, 0);
    let scale = Vec3::from_fn(|axis, _| axes.column(axis).norm());
    if !scale.sum().is_normal() {
        return None;
    }
    let mut shares = scale.map(|length| (length / scale.max() / GRID).round().max(1.0) * GRID);
    if (axes / scale.max()).determinant() < 0.0 {
        shares.x = -shares.x;
    }
    Some(shares)
}

/// The result has about unit length, and rounding it again leaves it the same.
fn rounded_up(up: Vec3) -> Option<Vec3> {
    let is_rounded = up == up.map(|part| (part / GRID).round() * GRID);
    if is_rounded && (up.norm() - 1.0).abs() < 2.0 * GRID {
        return Some(up.add_scalar(0.0));
    }
    let up = direction(up / up.amax())?;
    let step = if up.amax() > ALONG_AXIS { 1.0 } else { GRID };
    // Adding zero takes the sign off a zero, which would show in a hash.
    let rounded = up.map(|part| (part / step).round() * step + 0.0);
    rounded.norm().is_normal().then_some(rounded)
}

/// Each node's local transform at rest and whether that comes from a file, and the poses to remember.
fn rest_transforms(
    search: &Search,
    list: &[Found],
    all: &[Found],
    memories: &[&RestMemory],
) -> (Vec<(Transform, bool)>, Vec<FirstPose>) {
    let bones: FxHashSet<_> = list.iter().flat_map(Found::bones).collect();
    let first_bone = list.iter().find(|found| bones.contains(&found.handle));
    let armature = first_bone.map_or(Handle::NONE, |bone| bone.node.parent());
    let is_animated = |handle| all.iter().any(|found| rest::animates(found.node, handle));
    let mut rests = Vec::new();
    let mut sights = Vec::new();
    for (index, found) in list.iter().enumerate() {
        let now = || search.unshifted(found.node);
        let (mut rest, is_from_file) = match rest::origin(found.node) {
            Origin::File(filed) if found.node.parent() != search.body => (*filed, true),
            _ => (now(), false),
        };
        // The user may have moved a node that the bones hang from, unless that is a clip's doing.
        let is_holder = nodes::is_within(search.graph, armature, found.handle);
        let sight = memories.iter().find_map(|m| m.first_pose_of(found));
        if let Some(sight) = sight {
            sight.apply(&mut rest);
        } else if is_holder && now().matrix() != rest.matrix() && !is_animated(found.handle) {
            rest = now();
        }
        if index > 0 && (sight.is_some() || is_holder || !is_from_file) {
            sights.push(FirstPose::of(found, index, &rest));
        }
        rests.push((rest, is_from_file));
    }
    (rests, sights)
}

/// The nodes of the `list` where their `rests` put them.
fn tree_of(search: &Search, list: &[Found], rests: &[(Transform, bool)]) -> Tree {
    let top = if list[0].handle == search.body { 0 } else { 1 };
    let handles = list.iter().map(|found| found.handle);
    let places: FxHashMap<_, _> = handles.zip(top..).collect();
    let holder = TreeNode {
        matrix: Matrix4::identity(),
        is_shown: true,
        ..Default::default()
    };
    let mut nodes = vec![holder; top];
    for (index, (found, (rest, is_from_file))) in list.iter().zip(rests).enumerate() {
        let is_top = index == 0;
        let parent = if is_top { 0 } else { found.parent + top };
        let above = nodes.get(parent).map_or(Matrix4::identity(), |n| n.matrix);
        let skins = surfaces(found.node).iter().map(|surface| Skin {
            bones: surface
                .bones()
                .iter()
                .map(|bone| places.get(bone).copied())
                .collect(),
            scan: skin::scan(search.graph, surface),
        });
        nodes.push(TreeNode {
            parent,
            matrix: above * rest.matrix(),
            rest: rest.matrix(),
            is_from_file: *is_from_file && !is_top,
            inverse_bind: found.node.inv_bind_pose_transform(),
            counts: found.counts,
            is_shown: found.is_shown,
            is_pivot: found.node.cast::<Pivot>().is_some(),
            surfaces: skins.collect(),
        });
    }
    Tree { nodes, top }
}

/// A hash of all that a description and its retargeted clips are worked out from.
fn key_of(tree: &Tree, transforms: &[Transform], joints_only: bool, up: Vec3) -> u64 {
    let mut hasher = DefaultHasher::new();
    (tree, joints_only, up.map(f32::to_bits)).hash(&mut hasher);
    // A clip's tracks also depend on how a matrix is split into its parts.
    for transform in transforms {
        for turn in [transform.pre_rotation(), transform.post_rotation()] {
            turn.coords.map(f32::to_bits).hash(&mut hasher);
        }
        transform.position().map(f32::to_bits).hash(&mut hasher);
    }
    hasher.finish()
}

/// From the body down to `node`.
fn links_down_to(search: &Search, node: Handle<Node>) -> Vec<Link> {
    let mut links = Vec::new();
    for (handle, node) in nodes::ancestry(search.graph, node) {
        links.insert(0, Link::of(handle, node));
        if handle == search.body {
            break;
        }
    }
    links
}

/// An instance as it is posed now.
pub struct Posed<'a> {
    pub graph: &'a Graph,
    pub instance: &'a Instance,
    body: Handle<Node>,
    frame: Matrix4<f32>,
    has_shifts: bool,
}

impl<'a> Posed<'a> {
    pub(super) fn of(search: &Search<'a>, instance: &'a Instance) -> Self {
        Self {
            graph: search.graph,
            instance,
            body: search.body,
            frame: search.frame(),
            has_shifts: false,
        }
    }

    /// The pose as it is drawn: with the offsets that step smoothing and the moves add.
    pub fn with_shifts(self) -> Self {
        Self {
            has_shifts: true,
            ..self
        }
    }

    /// Local transforms are multiplied because the engine's global ones are a tick old.
    #[inline]
    fn local_of(&self, link: &Link) -> Option<Matrix4<f32>> {
        let transform = link.follow(self.graph)?.local_transform();
        let mut matrix = transform.matrix();
        if link.parent == self.body && !self.has_shifts {
            matrix.append_translation_mut(&-**transform.rotation_offset());
        }
        Some(matrix)
    }
}

impl Joints for Posed<'_> {
    fn frame(&self) -> Option<Mat4> {
        let (body, below) = self.instance.above.split_first()?;
        body.follow(self.graph)?;
        let descend = |frame, link| Some(frame * self.local_of(link)?);
        below.iter().try_fold(self.frame, descend).map(Mat4::from)
    }

    fn floor(&self) -> Floor {
        self.instance.floor
    }

    #[inline]
    fn local(&self, node: usize) -> Option<Mat4> {
        self.local_of(&self.instance.links[node]).map(Mat4::from)
    }
}
