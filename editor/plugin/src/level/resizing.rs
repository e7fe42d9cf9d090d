//! Keeps a piece's box and its mesh alike, since physics ignores a node's scale.
//!
//! The box follows the mesh, so the body or the mesh may be moved and scaled. While the box is
//! selected, the mesh follows the box. None of this is on the undo stack: an undo restores what was
//! edited, with the selection, and the rest follows again.

use super::{looks, pieces::Piece};
use crate::scene::nodes::{self, Vec3};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::{Property, PropertyValue},
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};

/// The property of a piece's mesh, which holds the piece's name.
const PIECE: &str = "Surefoot piece";
/// Metres, or a quaternion's parts. A smaller difference is rounding.
const SAME: f32 = 1.0e-4;

pub fn mark(mesh: &mut Node, piece: Piece) {
    mesh.set_properties(vec![Property {
        name: PIECE.into(),
        value: PropertyValue::String(piece.name().into()),
    }]);
}

fn piece_of(mesh: &Node) -> Option<Piece> {
    let PropertyValue::String(name) = &mesh.find_first_property_ref(PIECE)?.value else {
        return None;
    };
    Piece::ALL.into_iter().find(|piece| piece.name() == name)
}

/// A box in its body's axes, in metres of the world.
#[derive(Clone, Copy)]
struct Cuboid {
    centre: Vec3,
    rotation: UnitQuaternion<f32>,
    size: Vec3,
}

/// How much a body's `scale` stretches each axis of a child that has this rotation.
fn stretch(scale: Vec3, rotation: UnitQuaternion<f32>) -> Vec3 {
    Vec3::from_fn(|axis, _| {
        (rotation * Vec3::ith(axis, 1.0))
            .component_mul(&scale)
            .norm()
    })
}

impl Cuboid {
    fn of_mesh(mesh: &Node, body_scale: Vec3) -> Self {
        let transform = mesh.local_transform();
        let rotation = **transform.rotation();
        Self {
            centre: transform.position().component_mul(&body_scale),
            rotation,
            size: transform
                .scale()
                .abs()
                .component_mul(&stretch(body_scale, rotation)),
        }
    }

    fn of_collider(node: &Node) -> Option<Self> {
        let ColliderShape::Cuboid(shape) = node.cast::<Collider>()?.shape() else {
            return None;
        };
        Some(Self {
            centre: **node.local_transform().position(),
            rotation: **node.local_transform().rotation(),
            size: shape.half_extents.abs() * 2.0,
        })
    }

    /// A number may pass through zero while it is typed.
    fn is_sound(&self) -> bool {
        self.size.iter().all(|side| side.is_normal()) && self.centre.norm().is_finite()
    }

    fn differs_from(&self, other: &Self) -> bool {
        (self.centre - other.centre).amax() > SAME
            || (self.size - other.size).amax() > SAME
            || (self.rotation.coords - other.rotation.coords).amax() > SAME
    }

    fn apply_to_mesh(&self, mesh: &mut Node, body_scale: Vec3) {
        mesh.local_transform_mut()
            .set_position(self.centre.component_div(&body_scale))
            .set_rotation(self.rotation)
            .set_scale(self.size.component_div(&stretch(body_scale, self.rotation)));
    }

    fn apply_to_collider(&self, node: &mut Node) {
        node.local_transform_mut()
            .set_position(self.centre)
            .set_rotation(self.rotation);
        if let Some(collider) = node.cast_mut::<Collider>() {
            let half = self.size / 2.0;
            collider.set_shape(ColliderShape::cuboid(half.x, half.y, half.z));
        }
    }
}

/// A piece whose collider has been given another shape is left alone.
fn update_piece(graph: &mut Graph, mesh: Handle<Node>, piece: Piece, selected: &[Handle<Node>]) {
    let Some(body) = graph
        .try_get_node(graph[mesh].parent())
        .ok()
        .filter(|it| it.is_rigid_body())
    else {
        return;
    };
    let mut parts = body.children().iter().copied();
    let Some(collider) = parts.find(|part| graph[*part].is_collider()) else {
        return;
    };
    let Some(solid) = Cuboid::of_collider(&graph[collider]) else {
        return;
    };
    let scale = nodes::world_scale(graph, body.handle());
    let seen = Cuboid::of_mesh(&graph[mesh], scale);
    let mesh_leads = !selected.contains(&collider) || selected.contains(&mesh);
    let wanted = if mesh_leads { seen } else { solid };
    if !seen.differs_from(&solid) || !wanted.is_sound() || !scale.product().is_normal() {
        return;
    }
    match mesh_leads {
        true => wanted.apply_to_collider(&mut graph[collider]),
        false => wanted.apply_to_mesh(&mut graph[mesh], scale),
    }
    if let Some(mesh) = graph[mesh].cast_mut().filter(|_| piece == Piece::Ladder) {
        looks::space_rungs(mesh, wanted.size.y);
    }
}

pub fn update(graph: &mut Graph, selected: &[Handle<Node>]) {
    let pieces = graph
        .pair_iter()
        .filter_map(|(handle, node)| Some((handle, piece_of(node)?)));
    for (mesh, piece) in Vec::from_iter(pieces) {
        update_piece(graph, mesh, piece, selected);
    }
}
