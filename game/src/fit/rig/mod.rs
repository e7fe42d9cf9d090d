//! The few nodes that shape a body, laid out to be posed quickly every tick.

mod pose;

pub use pose::Pose;

use crate::{
    geometry::{glam, Vec3},
    skeleton::{Part, Skeleton, SupportPoints},
};
use parry3d::glamx::{Mat4, Vec3A};
use std::{ops::Range, sync::Arc};

/// The share of the body's size by which a bone's points may fall short of its skin.
const TOLERANCE: f32 = 0.006;
/// As `TOLERANCE`, for how far a limb reaches sideways, which the capsule follows only loosely.
const ROUGH_TOLERANCE: f32 = 0.025;

/// Supplies a skeleton's nodes as they are posed now. The methods give `None` if the graph has
/// changed.
pub trait Joints {
    /// Takes the space of the tree's first node to world axes, measured from the body's origin.
    fn frame(&self) -> Option<Mat4>;
    /// The local transform of the node at this place in the tree.
    fn local(&self, node: usize) -> Option<Mat4>;
    fn floor(&self) -> Floor;
}

/// A node is no longer as it was when the rig was laid out.
pub struct GraphChanged;

/// The plane that a model stands on, as it has been put under its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// The plane's height in the rest space.
    pub height: f32,
    /// Metres from the body's origin up to the skeleton's anchor.
    anchor_height: f32,
    is_marked: bool,
}

impl Floor {
    /// `scale` is the metres in a unit of the rest space.
    pub fn of(skeleton: &Skeleton, anchor_height: f32, scale: f32) -> Self {
        let anchor = skeleton.tree.nodes[skeleton.anchor()].origin();
        let marked = skeleton.marked_floor(anchor.dot(&skeleton.up) - anchor_height / scale);
        Self {
            height: marked.unwrap_or(skeleton.floor()),
            anchor_height,
            is_marked: marked.is_some(),
        }
    }
}

#[derive(Clone, Debug)]
struct Bone {
    /// An index into the tree.
    node: u16,
    /// An index into the bones. The first is its own parent.
    parent: u16,
}

#[derive(Clone, Debug)]
struct Shell {
    points: Arc<SupportPoints>,
    /// The shell's share of the body's bulk.
    weight: f32,
    bone: u16,
    quad_count: u16,
    rough_count: u16,
    palette: u16,
}

/// The kinds of part, in the order of a rig's shells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Torso,
    Head,
    /// Also a cape, a belly or anything else that is unpaired.
    Tail,
    Limb,
}

/// The short branches on one bone. They are posed only when they may be the top or the bottom.
#[derive(Clone, Debug)]
struct Extremities {
    stem: usize,
    /// From the stem's origin, in its units.
    reach: f32,
    bones: Range<usize>,
    shells: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Rig {
    /// Extremities come last.
    bones: Vec<Bone>,
    /// The shells of the torso, the head, a tail, the limbs and the extremities, in that order.
    shells: Vec<Shell>,
    extremities: Vec<Extremities>,
    /// For each surface, the places of its bones among `bones`. A bone that is left out has place 0.
    palettes: Vec<Vec<u16>>,
    /// The indices in `shells` at which the torso, the head and the tail end.
    group_ends: [usize; 3],
    /// For an animal, the way from its tail to its head, in the model's space.
    animal_axis: Option<Vec3>,
    spine: Option<[u16; 2]>,
    model: usize,
    /// The model's own axis that is nearest to horizontal.
    side_axis: usize,
    /// A unit of the rest space along its up, in the model's space.
    up: Vec3A,
    /// The height of the skeleton's anchor. This and the next three lengths are in the rest space.
    rest_anchor_height: f32,
    height: f32,
    top: f32,
    length: f32,
    /// Whether the torso is skin or mesh, and so has a girth.
    pub has_flesh: bool,
}

impl Rig {
    pub fn new(skeleton: &Skeleton) -> Self {
        let tree = &*skeleton.tree;
        let parts = &skeleton.parts;
        let anatomy = &skeleton.anatomy;
        let nodes = &tree.nodes;
        let up = skeleton.up;
        let mut is_needed: Vec<_> = anatomy.reaches.iter().map(Option::is_some).collect();
        // Meshes are among the bones so that one that is hidden or removed is noticed at once.
        for node in parts
            .all
            .iter()
            .filter_map(|part| part.mesh)
            .chain([parts.model])
        {
            tree.lineage(node).for_each(|i| is_needed[i] = true);
        }
        let is_extremity = anatomy.extremities(tree, skeleton.size);
        let stem_of = |node| tree.lineage(node).find(|i| !is_extremity[*i]);
        let stem_of = |node: usize| stem_of(node).filter(|stem| *stem != node);
        let mut order: Vec<_> = (0..nodes.len()).filter(|i| is_needed[*i]).collect();
        order.sort_by_cached_key(|node| stem_of(*node));
        let mut places = vec![0; nodes.len()];
        order
            .iter()
            .zip(0..)
            .for_each(|(node, place)| places[*node] = place);

        let has_torso = anatomy.is_torso.contains(&true);
        let group = |part: &Part| {
            // With no torso to tell a head by, all that is no limb is taken for the head.
            let stands_for_head =
                || !has_torso && part.mesh.is_some() && anatomy.is_limb.contains(&true);
            if stem_of(part.node).is_some() || anatomy.is_limb[part.node] {
                Group::Limb
            } else if anatomy.is_torso[part.bone(tree)] {
                Group::Torso
            } else if anatomy.is_head[part.node] || stands_for_head() {
                Group::Head
            } else {
                Group::Tail
            }
        };
        let mut sorted: Vec<_> = parts.all.iter().collect();
        sorted.sort_by_cached_key(|part| (stem_of(part.node), group(part)));
        let group_ends = [Group::Torso, Group::Head, Group::Tail]
            .map(|last| sorted.partition_point(|part| group(part) <= last));
        let shell = |part: &&Part| {
            let unit = nodes[part.node].scale() / skeleton.size;
            let rough_tolerance = if group(part) <= Group::Head {
                TOLERANCE
            } else {
                ROUGH_TOLERANCE
            };
            Shell {
                points: part.points.clone(),
                weight: match part.mesh {
                    Some(_) => part.points.volume * unit.powi(3),
                    None if anatomy.is_minor(part.node, skeleton.size) => 0.0,
                    None => 1.0,
                },
                bone: places[part.node],
                palette: part.palette as u16,
                quad_count: part.points.quads_within(TOLERANCE / unit) as u16,
                rough_count: part.points.quads_within(rough_tolerance / unit) as u16,
            }
        };
        let bone = |node: &usize| Bone {
            node: *node as u16,
            parent: places[nodes[*node].parent],
        };
        let palette = |nodes: &Vec<Option<usize>>| {
            nodes.iter().map(|node| places[node.unwrap_or(0)]).collect()
        };
        let mut stems: Vec<_> = order.iter().filter_map(|node| stem_of(*node)).collect();
        stems.dedup();
        let extremities = stems.into_iter().map(|stem| {
            let bones = order.partition_point(|node| stem_of(*node) < Some(stem))
                ..order.partition_point(|node| stem_of(*node) <= Some(stem));
            let reaches = order[bones.clone()]
                .iter()
                .filter_map(|i| anatomy.reaches[*i]);
            Extremities {
                stem: places[stem].into(),
                reach: reaches.fold(0.0, f32::max) / nodes[stem].scale(),
                bones,
                shells: sorted.partition_point(|part| stem_of(part.node) < Some(stem))
                    ..sorted.partition_point(|part| stem_of(part.node) <= Some(stem)),
            }
        });

        let model = &nodes[parts.model];
        let tilt = |axis: &usize| model.matrix.column(*axis).xyz().normalize().dot(&up).abs();
        let side_axis = (0..3).min_by(|a, b| tilt(a).total_cmp(&tilt(b)));
        let to_model = model.matrix.try_inverse().unwrap_or_default();
        let chest = anatomy.is_torso.iter().rposition(|is| *is);
        Self {
            bones: order.iter().map(bone).collect(),
            shells: sorted.iter().map(shell).collect(),
            extremities: extremities.collect(),
            palettes: parts.palettes.iter().map(palette).collect(),
            group_ends,
            spine: chest
                .zip(anatomy.hips)
                .map(|(chest, hips)| [places[chest], places[hips]]),
            animal_axis: skeleton
                .animal_axis
                .map(|axis| to_model.transform_vector(&axis)),
            model: places[parts.model].into(),
            side_axis: side_axis.unwrap_or(0),
            up: glam(to_model.transform_vector(&up)),
            rest_anchor_height: nodes[skeleton.anchor()].origin().dot(&up),
            height: skeleton.height,
            top: skeleton.top,
            length: skeleton.size,
            has_flesh: sorted[..group_ends[0]]
                .iter()
                .any(|part| part.mesh.is_some()),
        }
    }

    /// The nodes that have points, as indices into the tree.
    pub fn used(&self) -> impl Iterator<Item = usize> + '_ {
        let shells = self.shells.iter();
        shells.map(|shell| self.bones[usize::from(shell.bone)].node.into())
    }

    /// The nodes of the torso and the head that have points.
    pub fn trunk(&self) -> impl Iterator<Item = usize> + '_ {
        self.used().take(self.group_ends[1])
    }
}
