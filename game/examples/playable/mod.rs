//! What the examples that are played in a window share: pieces of a level, and clips made in code.

mod clip;
pub mod window;

pub use clip::add_clip;

use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    material::{Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
    },
};
use surefoot::Surface;

pub type Vec3 = Vector3<f32>;

/// Metres.
pub const LINE_RADIUS: f32 = 0.02;

pub const fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A static box between two corners. Returns its body, whose origin is the box's middle.
pub fn add_box(graph: &mut Graph, low: Vec3, high: Vec3) -> Handle<Node> {
    let body = RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(RigidBodyType::Static);
    let body: Handle<Node> = body.build(graph).to_base();
    graph[body].set_position((low + high) / 2.0);
    let half = (high - low) / 2.0;
    let shape = ColliderShape::cuboid(half.x, half.y, half.z);
    let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&(high - low)));
    add_part(graph, body, shape, cube, Color::opaque(178, 184, 192));
    body
}

/// A thin solid with this tag, between two points in the space of `body`.
pub fn add_line(graph: &mut Graph, body: Handle<Node>, from: Vec3, to: Vec3, tag: &str) {
    let turn = UnitQuaternion::rotation_between(&Vec3::y(), &(to - from)).unwrap_or_default();
    let pose = Matrix4::new_translation(&from) * turn.to_homogeneous();
    let tube = SurfaceData::make_cylinder(8, LINE_RADIUS, (to - from).norm(), true, &pose);
    let shape = ColliderShape::capsule(from, to, LINE_RADIUS);
    let collider = add_part(graph, body, shape, tube, Color::opaque(150, 60, 30));
    let mut surface = Surface::default();
    *surface.tag = tag.to_owned();
    graph[collider].add_script(surface);
}

/// Returns the collider.
fn add_part(
    graph: &mut Graph,
    body: Handle<Node>,
    shape: ColliderShape,
    data: SurfaceData,
    color: Color,
) -> Handle<Node> {
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data))
        .with_material(MaterialResource::new_embedded(material));
    let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface.build()]);
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let (mesh, collider) = (mesh.build(graph), collider.build(graph));
    graph.link_nodes(mesh, body);
    graph.link_nodes(collider, body);
    collider.to_base()
}
