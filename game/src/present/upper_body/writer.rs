//! Reads and turns a humanoid's bones in the model's axes.

use crate::{
    engine::{clips::Arm, nodes, rig::Instance},
    geometry::{angle_about, direction, glam, horizontal, Vec3},
    present::{Edits, HandTarget, Limb},
    skeleton::{extent, Humanoid},
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use parry3d::glamx::{Mat4, Quat};

pub type Rotation = UnitQuaternion<f32>;

/// Radians that the chest may be turned from the hips. A strafe and a side-on stance together
/// come near to it.
const MAX_TWIST: f32 = 100f32.to_radians();

/// A bone is named by its index in the model's tree. Each reading sees the turns made so far.
pub struct BodyWriter<'a> {
    pub graph: &'a mut Graph,
    pub body: &'a Humanoid,
    model: &'a Instance,
    edits: &'a mut Edits,
    /// The model's axes and their origin, in the world.
    axes: Rotation,
    pub origin: Vec3,
    /// The node that says where the model has been put, and its matrix.
    anchor: usize,
    anchor_matrix: Matrix4<f32>,
}

impl<'a> BodyWriter<'a> {
    /// `None` unless the model is a humanoid that has a size and a front.
    pub fn of(
        graph: &'a mut Graph,
        model: &'a Instance,
        up: Vec3,
        edits: &'a mut Edits,
    ) -> Option<Self> {
        let body = model.skeleton().humanoid()?;
        let anchor = model.skeleton().anchor();
        let placed = nodes::world_matrix(graph, model.handle(anchor));
        let from_rest = placed * body.tree.nodes[anchor].matrix.try_inverse()?;
        let front = direction(horizontal(from_rest.transform_vector(&body.front), up))?;
        let (axes, origin) = (Rotation::face_towards(&front, &up), placed.column(3).xyz());
        let anchor_matrix = axes.inverse().to_homogeneous() * placed.append_translation(&-origin);
        anchor_matrix.sum().is_finite().then_some(Self {
            graph,
            body,
            model,
            edits,
            axes,
            origin,
            anchor,
            anchor_matrix,
        })
    }

    /// In world axes.
    pub fn front(&self) -> Vec3 {
        self.vector_to_world(Vec3::z())
    }

    pub fn vector_to_world(&self, vector: Vec3) -> Vec3 {
        self.axes * vector
    }

    pub fn vector_from_world(&self, vector: Vec3) -> Vec3 {
        self.axes.inverse_transform_vector(&vector)
    }

    pub fn point_from_world(&self, point: Vec3) -> Vec3 {
        self.vector_from_world(point - self.origin)
    }

    pub fn handle(&self, bone: usize) -> Handle<Node> {
        self.model.handle(bone)
    }

    pub fn hips(&self) -> usize {
        self.body.spine[0]
    }

    pub fn chest(&self) -> usize {
        self.body.spine[self.body.spine.len() - 1]
    }

    /// A model with no head has its face on its chest.
    pub fn head_or_chest(&self) -> usize {
        self.body.neck.last().copied().unwrap_or(self.chest())
    }

    /// The bones that bend the trunk over the legs, from the lowest.
    pub fn spine(&self) -> &'a [usize] {
        let spine = &self.body.spine;
        let waist = self.body.waist();
        let first = spine.iter().position(|bone| Some(*bone) == waist);
        &spine[first.unwrap_or(spine.len())..]
    }

    /// The bone's matrix, if each node had the local rotation that `rotation_of` gives for it.
    fn matrix_with(
        &self,
        bone: usize,
        rotation_of: impl Fn(Handle<Node>) -> Option<Rotation>,
    ) -> Matrix4<f32> {
        let local = |index: usize| {
            let handle = self.handle(index);
            let transform = self.graph.try_get_node(handle).ok()?.local_transform();
            Some(match rotation_of(handle) {
                Some(rotation) => transform.clone().set_rotation(rotation).matrix(),
                None => transform.matrix(),
            })
        };
        let lineage = self.body.tree.lineage(bone);
        let locals = lineage.take_while(|at| *at > self.anchor).filter_map(local);
        // In `glam`'s types, which multiply four numbers at a time.
        let in_anchor = locals.map(Mat4::from).reduce(|below, above| above * below);
        (Mat4::from(self.anchor_matrix) * in_anchor.unwrap_or_default()).into()
    }

    fn matrix(&self, bone: usize) -> Matrix4<f32> {
        self.matrix_with(bone, |_| None)
    }

    fn undo_rest(&self, bone: usize) -> Matrix4<f32> {
        let rest = self.body.tree.nodes[bone].matrix;
        rest.try_inverse().unwrap_or_else(Matrix4::identity)
    }

    /// Takes what follows the bone from the rest space to where it is now.
    pub fn carry(&self, bone: usize) -> Matrix4<f32> {
        self.matrix(bone) * self.undo_rest(bone)
    }

    /// Where a joint would be if the model stood at rest.
    pub fn rest_position(&self, bone: usize) -> Vec3 {
        let rest = self.body.tree.nodes[bone].origin();
        self.carry(self.anchor).transform_point(&rest.into()).coords
    }

    /// The metres in a unit of the rest space.
    pub fn scale(&self) -> f32 {
        let carry = self.carry(self.anchor);
        carry.transform_vector(&self.body.up).norm()
    }

    /// From the soles to the crown at rest, in metres.
    pub fn height(&self) -> f32 {
        self.model.skeleton().height * self.scale()
    }

    /// The height of the top of the head at rest.
    pub fn crown(&self) -> f32 {
        let crown = self.body.up * self.model.skeleton().top;
        self.carry(self.anchor).transform_point(&crown.into()).y
    }

    pub fn position(&self, bone: usize) -> Vec3 {
        self.matrix(bone).column(3).xyz()
    }

    /// Between the shoulder joints.
    pub fn shoulders(&self) -> Vec3 {
        let [left, right] = self
            .body
            .arms
            .each_ref()
            .map(|arm| self.position(arm.upper));
        (left + right) / 2.0
    }

    /// The unit vector from the right shoulder to the left.
    pub fn shoulder_line(&self) -> Vec3 {
        let [left, right] = self
            .body
            .arms
            .each_ref()
            .map(|arm| self.position(arm.upper));
        let line = direction(left - right).unwrap_or_else(Vec3::x);
        // A mirrored model has its arms the other way round.
        line * line
            .dot(&(self.orientation(self.chest()) * Vec3::x()))
            .signum()
    }

    /// Between the hip joints.
    pub fn pelvis(&self) -> Vec3 {
        let [left, right] = self
            .body
            .legs
            .each_ref()
            .map(|leg| self.position(leg.upper));
        (left + right) / 2.0
    }

    /// The unit vector from the pelvis to the shoulders.
    pub fn trunk_axis(&self) -> Vec3 {
        direction(self.shoulders() - self.pelvis()).unwrap_or_else(Vec3::y)
    }

    /// How the bone is turned from its rest, in which it faces along Z.
    pub fn orientation(&self, bone: usize) -> Rotation {
        self.orientation_with(bone, |_| None)
    }

    /// The same, if each node had the local rotation that `rotation_of` gives for it.
    pub fn orientation_with(
        &self,
        bone: usize,
        rotation_of: impl Fn(Handle<Node>) -> Option<Rotation>,
    ) -> Rotation {
        let carry = self.matrix_with(bone, rotation_of) * self.undo_rest(bone);
        let [front, up] = [self.body.front, self.body.up].map(|way| carry.transform_vector(&way));
        facing(front, up)
    }

    /// How far along `way` the skin goes that is on `bone` and under it, taken as one stiff piece.
    /// It leaves out the branch `except`. `carry` takes it from the rest space.
    pub fn skin_extent(
        &self,
        bone: usize,
        except: Option<usize>,
        carry: &Matrix4<f32>,
        way: Vec3,
    ) -> f32 {
        let skeleton = self.model.skeleton();
        let (tree, way) = (&skeleton.tree, carry.tr_mul(&way.push(0.0)));
        let parts = skeleton.parts.all.iter();
        let parts = parts.filter(|part| tree.is_within(part.node, bone));
        let parts = parts.filter(|part| except.is_none_or(|it| !tree.is_within(part.node, it)));
        let (_, furthest) = extent(tree, parts, way.xyz());
        furthest.max(tree.nodes[bone].origin().dot(&way.xyz())) + way.w
    }

    /// Turns a bone about its own origin, and shifts it.
    pub fn edit(&mut self, bone: usize, turn: Rotation, shift: Vec3) {
        let handle = self.handle(bone);
        let Ok(node) = self.graph.try_get_node(handle) else {
            return;
        };
        let parent = nodes::world_matrix(self.graph, node.parent()).into();
        let turn = Quat::from_array((self.axes * turn * self.axes.inverse()).coords.into());
        let shift = glam(self.vector_to_world(shift));
        self.edits.add(self.graph, handle, &parent, turn, shift);
    }

    pub fn turn(&mut self, bone: usize, turn: Rotation) {
        self.edit(bone, turn, Vec3::zeros());
    }

    /// Gives each bone of a chain an even share of a turn, so that the last gets all of it.
    pub fn spread(&mut self, chain: &[usize], turn: Rotation) {
        let share = part_of(turn, 1.0 / chain.len().max(1) as f32);
        for bone in chain {
            self.turn(*bone, share);
        }
    }

    pub fn turn_chest(&mut self, turn: Rotation) {
        let (spine, hips) = (self.spine(), self.hips());
        let skin = &self.body.trunk;
        // A trunk that is one stiff piece on the hips would be left behind by its head and arms.
        if spine.is_empty() || !skin.is_empty() && skin.iter().all(|(bone, _)| *bone == hips) {
            self.turn_at_hips(turn);
        } else {
            self.spread(spine, turn);
        }
    }

    /// Turns all above the legs about the pelvis, and leaves the legs as they are.
    pub fn turn_at_hips(&mut self, turn: Rotation) {
        let thighs = self.body.legs.each_ref().map(|leg| leg.upper);
        let places = thighs.map(|thigh| self.position(thigh));
        let to_pelvis = self.pelvis() - self.position(self.hips());
        self.edit(self.hips(), turn, to_pelvis - turn * to_pelvis);
        for (thigh, place) in thighs.into_iter().zip(places) {
            self.edit(thigh, turn.inverse(), place - self.position(thigh));
        }
    }

    pub fn turn_head(&mut self, turn: Rotation) {
        self.spread(&self.body.neck, turn);
    }

    /// As much of a turn of the chest to the left as the spine has room for.
    pub fn limit_twist(&self, radians: f32) -> f32 {
        let [hips, chest] = [self.hips(), self.chest()].map(|bone| self.orientation(bone));
        let twist = angle_about(hips * Vec3::x(), chest * Vec3::x(), Vec3::y());
        radians.clamp((-MAX_TWIST - twist).min(0.0), (MAX_TWIST - twist).max(0.0))
    }

    /// Bends an arm, by `weight`, so that its wrist is at a point and its elbow points a given way.
    pub fn reach(&mut self, side: usize, wrist: Vec3, elbow: Vec3, weight: f32) {
        let target = HandTarget {
            wrist: self.vector_to_world(wrist),
            fingers: Vec3::zeros(),
            elbow: self.vector_to_world(elbow),
            weight,
        };
        let arm = Arm::of(self.model, self.body, side);
        if let Some(limb) = Limb::of(self.graph, &arm, self.origin) {
            limb.reach(self.graph, &target, self.edits);
        }
    }
}

/// The rotation that takes Z to `front`, and Y as near to `up` as it goes.
pub fn facing(front: Vec3, up: Vec3) -> Rotation {
    if front.cross(&up).norm_squared().is_normal() {
        Rotation::face_towards(&front, &up)
    } else {
        Rotation::identity()
    }
}

/// A share of a turn, the short way round.
pub fn part_of(turn: Rotation, share: f32) -> Rotation {
    Rotation::new(turn.scaled_axis() * share)
}
