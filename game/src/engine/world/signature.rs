//! Sums up what is round a character in one number, which changes when any of it does.

use super::materials;
use crate::{
    engine::{nodes, SceneState},
    geometry::Vec3,
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHasher64,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBody,
    },
};
use std::hash::{Hash, Hasher};

/// A hash that takes floating-point numbers too.
#[derive(Default)]
pub struct Signature(FxHasher64);

impl Signature {
    pub fn add(&mut self, value: impl Hash) -> &mut Self {
        value.hash(&mut self.0);
        self
    }

    pub fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        // Two at a time, since each step of the hash waits for the one before.
        for pair in numbers.chunks(2) {
            let bits = |sum: u64, number: &f32| sum << 32 | u64::from(number.to_bits());
            self.0.write_u64(pair.iter().fold(0, bits));
        }
        self
    }

    pub fn vectors<const N: usize>(&mut self, vectors: [Vec3; N]) -> &mut Self {
        self.numbers(vectors.map(<[f32; 3]>::from).as_flattened())
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }

    /// Covers all that a character could notice about a collider and its body.
    pub fn of_collider(graph: &Graph, scene: &SceneState, handle: Handle<Node>) -> Option<Self> {
        let collider = graph.try_get_of_type::<Collider>(handle).ok()?;
        let mut signature = Self::of_all_but_shape(graph, handle, collider);
        if !signature.add_shape(collider.shape()) {
            signature.add(scene.baked.known_since(handle));
        }
        Some(signature)
    }

    pub fn of_all_but_shape(graph: &Graph, handle: Handle<Node>, collider: &Collider) -> Self {
        let mut signature = Signature::default();
        let body = collider.parent();
        let local = nodes::local_pose(collider);
        let groups = collider.collision_groups();
        signature
            .add((handle, body, groups.memberships.0, groups.filter.0))
            .add((collider.is_sensor(), collider.is_enabled()))
            .numbers(nodes::world_matrix(graph, body).as_slice())
            .numbers(local.rotation.coords.as_slice())
            .vectors([local.translation.vector]);
        if let Ok(body) = graph.try_get_of_type::<RigidBody>(body) {
            signature
                .add(body.body_type() as u32)
                .vectors([body.lin_vel(), body.ang_vel()]);
        }
        if let Some(material) = materials::material_of(graph, handle) {
            signature
                .numbers(&[material.grip, material.rules.min_up_dot])
                .vectors([material.conveyor])
                .add(material.tag);
        }
        signature
    }

    /// False for a shape that is baked from other nodes, of which only the kind is added.
    pub fn add_shape(&mut self, shape: &ColliderShape) -> bool {
        self.add(std::mem::discriminant(shape));
        match shape {
            ColliderShape::Ball(s) => self.numbers(&[s.radius]),
            ColliderShape::Cylinder(s) => self.numbers(&[s.half_height, s.radius]),
            ColliderShape::Cone(s) => self.numbers(&[s.half_height, s.radius]),
            ColliderShape::Cuboid(s) => self.vectors([s.half_extents]),
            ColliderShape::Capsule(s) => self.vectors([s.begin, s.end]).numbers(&[s.radius]),
            ColliderShape::Segment(s) => self.vectors([s.begin, s.end]),
            ColliderShape::Triangle(s) => self.vectors([s.a, s.b, s.c]),
            _ => return false,
        };
        true
    }
}
