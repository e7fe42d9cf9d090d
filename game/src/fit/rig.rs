//! The few nodes that shape a body, laid out to be posed quickly every tick.

use super::stature::RestSize;
use crate::{
    geometry::{glam, Vec3},
    skeleton::{support_points::Quad, Part, Skeleton, SupportPoints},
};
use parry3d::glamx::{Mat4, Vec3A, Vec4};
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

/// A rig as it is posed now, in world axes from the body's origin. Reused from rig to rig.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    matrices: Vec<Mat4>,
    is_posed: Vec<bool>,
    /// Each shell that has been placed, and an upper bound on its height.
    ceilings: Vec<(usize, f32)>,
    /// Whether `quads` is to have every point. The top is exact either way.
    pub is_exact: bool,
    /// The points of the rig's shells in order, and then the points of any extremities that have been
    /// posed.
    pub quads: Vec<Quad>,
    /// The indices in `quads` at which the torso, the head and the tail end.
    pub group_ends: [usize; 3],
    /// For an animal, the way from its tail to its head.
    pub animal_axis: Option<Vec3>,
    /// The middle of each part and its share of the bulk.
    pub bulk: Vec<(Vec3A, f32)>,
    /// An axis of the model, which turns with the model.
    pub side: Vec3,
    /// The height of the plane that the feet stand on.
    pub floor: f32,
    pub rest: RestSize,
}

impl Pose {
    /// The points that were measured.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.quads.iter().flat_map(Quad::points)
    }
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

    /// Where the torso's last joint is, and its first.
    pub fn spine(&self, pose: &Pose) -> Option<[Vec3; 2]> {
        let origin = |bone: u16| pose.matrices[usize::from(bone)].w_axis.truncate().into();
        self.spine.map(|ends| ends.map(origin))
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

    /// Poses all but the extremities.
    pub fn pose(
        &self,
        joints: &impl Joints,
        up: Vec3,
        pose: &mut Pose,
    ) -> Result<(), GraphChanged> {
        pose.matrices.resize(self.bones.len(), Mat4::IDENTITY);
        pose.is_posed.clear();
        pose.is_posed.resize(self.bones.len(), false);
        pose.ceilings.clear();
        pose.quads.clear();
        pose.bulk.clear();
        let (bones, shells) = match self.extremities.first() {
            Some(extremities) => (extremities.bones.start, extremities.shells.start),
            None => (self.bones.len(), self.shells.len()),
        };
        self.compose(joints, 0..bones, pose)?;
        let mut placed = 0;
        for (group, end) in self.group_ends.into_iter().enumerate() {
            self.place(std::mem::replace(&mut placed, end)..end, up, pose);
            pose.group_ends[group] = pose.quads.len();
        }
        self.place(placed..shells, up, pose);
        let model = pose.matrices[self.model];
        pose.animal_axis = self
            .animal_axis
            .map(|axis| model.transform_vector3(axis.into()).into());
        pose.side = pose.matrices[self.model]
            .col(self.side_axis)
            .truncate()
            .into();
        let scale = model.transform_vector3a(self.up).length();
        let floor = joints.floor();
        pose.floor = floor.anchor_height + (floor.height - self.rest_anchor_height) * scale;
        pose.rest = RestSize {
            height: self.height * scale,
            top: (self.top - floor.height) * scale,
            length: self.length * scale,
            has_marked_floor: floor.is_marked,
        };
        Ok(())
    }

    /// Adds the extremities that may reach outside these heights.
    pub fn pose_extremities(
        &self,
        joints: &impl Joints,
        up: Vec3,
        low: f32,
        high: f32,
        pose: &mut Pose,
    ) -> Result<(), GraphChanged> {
        for extremities in &self.extremities {
            let stem = &pose.matrices[extremities.stem];
            let height = stem.w_axis.truncate().dot(up.into());
            let reach = extremities.reach * largest_scale(stem);
            if height + reach > high || height - reach < low {
                self.compose(joints, extremities.bones.clone(), pose)?;
                self.place(extremities.shells.clone(), up, pose);
            }
        }
        Ok(())
    }

    fn compose(
        &self,
        joints: &impl Joints,
        bones: Range<usize>,
        pose: &mut Pose,
    ) -> Result<(), GraphChanged> {
        // The nodes are seldom in the cache. In a loop this short, they are fetched side by side.
        for index in bones.clone() {
            pose.matrices[index] = match index {
                0 => joints.frame().ok_or(GraphChanged)?,
                _ => joints
                    .local(self.bones[index].node.into())
                    .ok_or(GraphChanged)?,
            };
        }
        for index in bones.filter(|index| *index > 0) {
            let parent = pose.matrices[usize::from(self.bones[index].parent)];
            pose.matrices[index] = parent * pose.matrices[index];
            pose.is_posed[index] = true;
        }
        Ok(())
    }

    fn place(&self, shells: Range<usize>, up: Vec3, pose: &mut Pose) {
        let up = Vec3A::from_slice(up.as_slice());
        for index in shells {
            let shell = &self.shells[index];
            let matrix = pose.matrices[usize::from(shell.bone)];
            let points = &*shell.points;
            let count = if pose.is_exact {
                shell.quad_count
            } else {
                shell.rough_count
            };
            for quad in &points.quads[..usize::from(count)] {
                pose.quads.push(quad.moved_by(&matrix));
            }
            let centre = matrix.transform_point3a(Vec3A::from_slice(points.centre.as_slice()));
            pose.bulk.push((centre, shell.weight));
            let radius = points.radius * largest_scale(&matrix);
            pose.ceilings.push((index, centre.dot(up) + radius));
        }
    }

    /// The height of the highest point of the shells placed so far.
    pub fn top(&self, up: Vec3, pose: &Pose) -> f32 {
        // The likeliest goes first, and then rules out most of the rest.
        let ceilings = pose.ceilings.iter().copied();
        let likeliest = ceilings
            .clone()
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        let others = ceilings.filter(|other| Some(*other) != likeliest);
        let mut top = f32::MIN;
        for (shell, ceiling) in likeliest.into_iter().chain(others) {
            if ceiling > top {
                top = self.top_of(&self.shells[shell], up, pose, top);
            }
        }
        top
    }

    /// The greater of `top` and the shell's top. A point that follows one bone alone is a few
    /// centimetres off at a bent joint, so the points that may be the top are skinned in full.
    fn top_of(&self, shell: &Shell, up: Vec3, pose: &Pose, mut top: f32) -> f32 {
        let matrix = &pose.matrices[usize::from(shell.bone)];
        let points = &*shell.points;
        let up = Vec3A::from_slice(up.as_slice());
        let in_bone = matrix.transpose() * up.extend(0.0);
        let axis = Vec3::from(in_bone.truncate());
        let scale = largest_scale(matrix);
        let quads = points.quads[..usize::from(shell.quad_count)].iter();
        let quads = quads.zip(&points.slops);
        let quads = quads.map(|(quad, slops)| (quad.along(axis) + in_bone.w, slops * scale));
        let least = quads.clone().map(|(heights, slops)| heights - slops);
        top = least.fold(Vec4::splat(top), Vec4::max).max_element();
        for ((heights, slops), blends) in quads.zip(points.blends.chunks(4)) {
            if (heights + slops).max_element() <= top {
                continue;
            }
            for (lane, blend) in blends.iter().enumerate() {
                let rigid = heights[lane];
                if rigid + slops[lane] <= top {
                    continue;
                }
                let pulls = blend.iter().filter_map(|pull| {
                    let bone = usize::from(self.palettes[usize::from(shell.palette)][pull.bone]);
                    let point = Vec3A::from_slice(pull.point.as_slice());
                    let height = pose.matrices[bone].transform_point3a(point).dot(up);
                    pose.is_posed[bone].then_some((height - rigid) * pull.weight)
                });
                top = top.max(rigid + pulls.sum::<f32>());
            }
        }
        top
    }
}

fn largest_scale(matrix: &Mat4) -> f32 {
    let rows = matrix.transpose();
    let squares = rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis;
    squares.truncate().max_element().sqrt()
}
