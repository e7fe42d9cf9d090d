//! The pieces of a level that the Create menu offers. Each is a body with its script, a mesh and a box.

use super::{looks, placing::Place, resizing, solid::FRICTION};
use crate::scene::nodes::{self, free_name, named, Vec3};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
    },
};
use surefoot::{GravityZone, MovingPlatform, Surface, Water};

/// Metres per second squared. With the script's own default a new zone would seem to do nothing.
const LOW_GRAVITY: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Ladder,
    Water,
    MovingPlatform,
    GravityZone,
}

impl Piece {
    pub const ALL: [Self; 4] = [
        Self::Ladder,
        Self::Water,
        Self::MovingPlatform,
        Self::GravityZone,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ladder => "Ladder",
            Self::Water => "Water",
            Self::MovingPlatform => "Moving Platform",
            Self::GravityZone => "Gravity Zone",
        }
    }

    fn with_script(self, base: BaseBuilder, place: &Place) -> BaseBuilder {
        match self {
            Self::Ladder => {
                let mut surface = Surface::default();
                *surface.climbable = true;
                base.with_script(surface)
            }
            Self::Water => base.with_script(Water::default()),
            Self::MovingPlatform => {
                let mut platform = MovingPlatform::default();
                *platform.travel = place.travel;
                base.with_script(platform)
            }
            Self::GravityZone => {
                let mut zone = GravityZone::default();
                *zone.strength = LOW_GRAVITY;
                base.with_script(zone)
            }
        }
    }

    /// Adds it under `root`, and returns its body. The body's origin is at the bottom, so that the
    /// piece stays on its floor when it is scaled.
    pub fn build(self, place: &Place, graph: &mut Graph, root: Handle<Node>) -> Handle<Node> {
        let half = place.size / 2.0;
        let is_sensor = matches!(self, Self::Water | Self::GravityZone);
        let mut collider =
            ColliderBuilder::new(named(if is_sensor { "Sensor" } else { "Collider" }))
                .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
                .with_sensor(is_sensor)
                .with_friction(FRICTION)
                .build_node();
        collider
            .local_transform_mut()
            .set_position(Vec3::y() * half.y);

        let mut mesh = looks::mesh(self, place.size);
        mesh.local_transform_mut()
            .set_position(Vec3::y() * half.y)
            .set_scale(place.size);
        resizing::mark(&mut mesh, self);

        let base = self
            .with_script(named(&free_name(graph, self.name())), place)
            .with_child(graph.add_node(mesh))
            .with_child(graph.add_node(collider));
        let body_type = match self {
            Self::MovingPlatform => RigidBodyType::KinematicPositionBased,
            _ => RigidBodyType::Static,
        };
        let mut body = RigidBodyBuilder::new(base)
            .with_body_type(body_type)
            .build_node();
        body.local_transform_mut()
            .set_position(nodes::local_point(graph, root, place.bottom))
            .set_rotation(nodes::world_rotation(graph, root).inverse() * place.rotation);
        let body = graph.add_node(body);
        graph.link_nodes(body, root);
        body
    }
}
