//! Where an FBX's nodes are, as plain transforms that each inherit all of their parent's.

use crate::import::{limits, Cause};
use fyrox::core::algebra::{Matrix3, Matrix4, Quaternion, Rotation3, UnitQuaternion, Vector3};
use ufbx::{CoordinateAxis, InheritMode};

pub type Vector = Vector3<f64>;
pub type Matrix = Matrix4<f64>;
pub type Rotation = UnitQuaternion<f64>;

/// Transforms that differ by less, as a share of their size, differ only by rounding.
const ROUNDING: f64 = 1.0e-5;

pub fn vector(vector: ufbx::Vec3) -> Vector {
    Vector::new(vector.x, vector.y, vector.z)
}

#[rustfmt::skip]
pub fn matrix(m: &ufbx::Matrix) -> Matrix {
    Matrix::new(
        m.m00, m.m01, m.m02, m.m03,
        m.m10, m.m11, m.m12, m.m13,
        m.m20, m.m21, m.m22, m.m23,
        0.0, 0.0, 0.0, 1.0,
    )
}

/// A node's transform in its parent's space.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vector,
    pub rotation: Rotation,
    pub scale: Vector,
}

impl Pose {
    fn of(transform: &ufbx::Transform) -> Self {
        let ufbx::Quat { x, y, z, w } = transform.rotation;
        Self {
            position: vector(transform.translation),
            rotation: Rotation::new_normalize(Quaternion::new(w, x, y, z)),
            scale: vector(transform.scale),
        }
    }

    /// Any shear is lost.
    #[rustfmt::skip]
    fn from_matrix(m: &Matrix) -> Self {
        Self::of(&ufbx::matrix_to_transform(&ufbx::Matrix {
            m00: m.m11, m01: m.m12, m02: m.m13, m03: m.m14,
            m10: m.m21, m11: m.m22, m12: m.m23, m13: m.m24,
            m20: m.m31, m21: m.m32, m22: m.m33, m23: m.m34,
        }))
    }

    fn unscaled(&self) -> Matrix {
        let turn = self.rotation.to_homogeneous();
        turn.append_translation(&self.position)
    }

    fn matrix(&self) -> Matrix {
        self.unscaled().prepend_nonuniform_scaling(&self.scale)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        is_same(&self.matrix(), &other.matrix())
    }

    pub fn checked(self) -> Result<Self, Cause> {
        let parts = self.position.iter().chain(&self.rotation.coords);
        if parts.chain(&self.scale).all(|x| (*x as f32).is_finite()) {
            Ok(self)
        } else {
            Err(limits::damaged("a node's transform is not a number"))
        }
    }
}

fn is_same(a: &Matrix, b: &Matrix) -> bool {
    let columns = a.column_iter().zip(b.column_iter());
    { columns }.all(|(a, b)| (a - b).amax() <= ROUNDING * a.amax())
}

/// A file's nodes but for its root, with each parent before its children.
pub struct Skeleton<'a> {
    pub nodes: Vec<&'a ufbx::Node>,
    pub parents: Vec<Option<usize>>,
    /// By `ufbx`'s own numbers for the nodes.
    indices: Vec<Option<usize>>,
    /// From the file's axes to the engine's.
    to_y_up: Rotation,
}

impl<'a> Skeleton<'a> {
    pub fn of(scene: &'a ufbx::Scene) -> Self {
        let mut skeleton = Self {
            nodes: Vec::new(),
            parents: Vec::new(),
            indices: vec![None; scene.nodes.len()],
            to_y_up: to_y_up(&scene.settings.axes),
        };
        let tops = scene.root_node.children.iter().rev();
        let mut waiting: Vec<_> = tops.map(|node| (&**node, None)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let index = Some(skeleton.nodes.len());
            skeleton.indices[node.element.typed_id as usize] = index;
            skeleton.nodes.push(node);
            skeleton.parents.push(parent);
            waiting.extend(node.children.iter().rev().map(|child| (&**child, index)));
        }
        skeleton
    }

    pub fn index_of(&self, node: &ufbx::Node) -> Option<usize> {
        self.indices[node.element.typed_id as usize]
    }

    /// Where the nodes are when no take plays, in the file's axes.
    pub fn unanimated(&self) -> Vec<Pose> {
        let own = self
            .nodes
            .iter()
            .map(|node| Pose::of(&node.local_transform));
        self.with_plain_inheritance(own.collect())
    }

    /// Where a take has the nodes, in the file's axes.
    pub fn at(&self, take: &ufbx::Anim, time: f64) -> Vec<Pose> {
        let evaluate = |node: &&ufbx::Node| Pose::of(&ufbx::evaluate_transform(take, node, time));
        self.with_plain_inheritance(self.nodes.iter().map(evaluate).collect())
    }

    /// Turns the top nodes, so that every bone keeps its own axes.
    pub fn upright(&self, mut poses: Vec<Pose>) -> Vec<Pose> {
        for (pose, parent) in poses.iter_mut().zip(&self.parents) {
            if parent.is_none() {
                pose.position = self.to_y_up * pose.position;
                pose.rotation = self.to_y_up * pose.rotation;
            }
        }
        poses
    }

    /// `poses`, with each node that the file has a bind pose for moved there.
    pub fn bind_pose(&self, poses: &[Pose]) -> Vec<Pose> {
        let bind = |node: &&ufbx::Node| {
            let pose = ufbx::get_bone_pose(node.bind_pose.as_ref()?, node)?;
            Some(matrix(&pose.bone_to_world))
        };
        self.moved_to(poses.into(), self.nodes.iter().map(bind))
    }

    /// In FBX a node may ignore its parent's scale, or apply it along its own axes.
    fn with_plain_inheritance(&self, poses: Vec<Pose>) -> Vec<Pose> {
        let is_plain = |node: &&ufbx::Node| node.inherit_mode == InheritMode::Normal;
        let is_unscaled = |pose: &Pose| pose.scale.add_scalar(-1.0).amax() < ROUNDING;
        if self.nodes.iter().all(is_plain) || poses.iter().all(is_unscaled) {
            return poses;
        }
        let one = Vector::repeat(1.0);
        // Of each node: its world matrix without its scale, and that scale.
        let mut worlds: Vec<(Matrix, Vector)> = Vec::new();
        for ((node, parent), pose) in self.nodes.iter().zip(&self.parents).zip(&poses) {
            let (above, above_scale) = parent.map_or((Matrix::identity(), one), |i| worlds[i]);
            worlds.push(if is_plain(node) {
                let above = above.prepend_nonuniform_scaling(&above_scale);
                (above * pose.unscaled(), pose.scale)
            } else {
                let giver = node.inherit_scale_node.as_ref();
                let giver = giver.and_then(|giver| worlds.get(self.index_of(giver)?));
                let inherited = giver.map_or(one, |(_, scale)| *scale);
                let position = pose.position.component_mul(&above_scale);
                let unscaled = Pose { position, ..*pose }.unscaled();
                (above * unscaled, pose.scale.component_mul(&inherited))
            });
        }
        let worlds = worlds.iter();
        let worlds = worlds.map(|(world, scale)| Some(world.prepend_nonuniform_scaling(scale)));
        self.moved_to(poses, worlds)
    }

    /// Changes the poses so that each node with a world matrix is there.
    fn moved_to(
        &self,
        mut poses: Vec<Pose>,
        wanted: impl Iterator<Item = Option<Matrix>>,
    ) -> Vec<Pose> {
        let mut worlds: Vec<Matrix> = Vec::new();
        for ((pose, parent), wanted) in poses.iter_mut().zip(&self.parents).zip(wanted) {
            let above = parent.map_or(Matrix::identity(), |parent| worlds[parent]);
            let wanted = wanted.filter(|wanted| !is_same(wanted, &(above * pose.matrix())));
            if let (Some(wanted), Some(from_world)) = (wanted, above.try_inverse()) {
                let moved = Pose::from_matrix(&(from_world * wanted));
                *pose = moved.checked().unwrap_or(*pose);
            }
            worlds.push(above * pose.matrix());
        }
        poses
    }
}

fn direction(axis: CoordinateAxis) -> Option<Vector> {
    match axis {
        CoordinateAxis::PositiveX => Some(Vector::x()),
        CoordinateAxis::NegativeX => Some(-Vector::x()),
        CoordinateAxis::PositiveY => Some(Vector::y()),
        CoordinateAxis::NegativeY => Some(-Vector::y()),
        CoordinateAxis::PositiveZ => Some(Vector::z()),
        CoordinateAxis::NegativeZ => Some(-Vector::z()),
        CoordinateAxis::Unknown => None,
    }
}

/// A file with +Y up is left as Fyrox would read it, whichever way its front is.
fn to_y_up(axes: &ufbx::CoordinateAxes) -> Rotation {
    let Some(up) = direction(axes.up).filter(|up| *up != Vector::y()) else {
        return Rotation::identity();
    };
    let front = direction(axes.front).filter(|front| front.dot(&up) == 0.0);
    let front = front.unwrap_or(up.zxy());
    let to_file = Matrix3::from_columns(&[up.cross(&front), up, front]);
    Rotation3::from_matrix_unchecked(to_file.transpose()).into()
}
