//! Poses a rig, and finds the points of its skin.

use super::{GraphChanged, Joints, Rig, Shell};
use crate::{fit::stature::RestSize, geometry::Vec3, skeleton::support_points::Quad};
use parry3d::glamx::{Mat4, Vec3A, Vec4};
use std::ops::Range;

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
    /// Where the torso's last joint is, and its first.
    pub fn spine(&self, pose: &Pose) -> Option<[Vec3; 2]> {
        let origin = |bone: u16| pose.matrices[usize::from(bone)].w_axis.truncate().into();
        self.spine.map(|ends| ends.map(origin))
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
            let quads = points.quads[..usize::from(count)].iter();
            pose.quads.extend(quads.map(|quad| quad.moved_by(&matrix)));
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
        // The first shell has no top to rule points out by, so it finds a lower bound.
        if top == f32::MIN {
            let least = quads.clone().map(|(heights, slops)| heights - slops);
            top = least.fold(Vec4::splat(top), Vec4::max).max_element();
        }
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
