//! Puts solids into the scene.

use super::lettering::Lettering;
use crate::{named, shapes::Shape, Result, Vec3};
use fyrox::{
    asset::ResourceData,
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource},
    scene::{
        collider::{ColliderBuilder, ColliderShape, GeometrySource},
        graph::Graph,
        mesh::{
            surface::{SurfaceBuilder, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType},
    },
};
use surefoot::{MovingPlatform, Surface};

/// Writes two metres of chequered grid, with a line every half metre.
pub fn write_grid(path: &str) -> Result<()> {
    const SIZE: u32 = 512;
    let shade = |x: u32, y: u32| {
        let near =
            |spacing: u32, width: u32| [x, y].iter().any(|at| (at + width) % spacing < 2 * width);
        let square = if (x < SIZE / 2) == (y < SIZE / 2) {
            255
        } else {
            240
        };
        match (near(SIZE / 2, 2), near(SIZE / 4, 1)) {
            (true, _) => 180,
            (false, true) => square - 28,
            (false, false) => square,
        }
    };
    let pixels = (0..SIZE * SIZE).flat_map(|index| [shade(index % SIZE, index / SIZE); 3]);
    let kind = TextureKind::Rectangle {
        width: SIZE,
        height: SIZE,
    };
    let texture = Texture::from_bytes(kind, TexturePixelKind::RGB8, pixels.collect());
    texture
        .ok_or("the grid has the wrong size")?
        .save(path.as_ref())
}

pub struct LevelBuilder<'a> {
    pub graph: &'a mut Graph,
    pub grid: &'a TextureResource,
    pub lettering: Lettering,
    /// The node that new ones go under.
    pub parent: Handle<Node>,
}

impl LevelBuilder<'_> {
    /// Starts a named group at the top of the scene.
    pub fn group(&mut self, name: &str) {
        self.parent = PivotBuilder::new(named(name, Vec3::zeros()))
            .build(self.graph)
            .to_base();
    }

    pub fn add(&mut self, node: Node) -> Handle<Node> {
        let node = self.graph.add_node(node);
        self.graph.link_nodes(node, self.parent);
        node
    }

    /// A mesh in the grid material, or in a plain one that casts no shadow.
    pub fn mesh(&mut self, name: &str, shape: Shape, color: Color, gridded: bool) -> Handle<Node> {
        let mut material = Material::standard();
        material.set_property("diffuseColor", color);
        if gridded {
            material.bind("diffuseTexture", self.grid.clone());
        }
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(shape.into_data()))
            .with_material(MaterialResource::new_embedded(material));
        let base = named(name, Vec3::zeros()).with_cast_shadows(gridded);
        self.add(
            MeshBuilder::new(base)
                .with_surfaces(vec![surface.build()])
                .build_node(),
        )
    }

    /// A static body. With no `collider` it collides as its own triangles.
    pub fn solid(
        &mut self,
        name: &str,
        place: Vec3,
        shape: Shape,
        collider: Option<ColliderShape>,
        color: Color,
    ) -> Handle<Node> {
        let mesh = self.mesh("Mesh", shape, color, true);
        let collider = ColliderBuilder::new(named("Collider", Vec3::zeros()))
            .with_shape(
                collider.unwrap_or_else(|| ColliderShape::trimesh(vec![GeometrySource(mesh)])),
            )
            .with_friction(0.5)
            .build(self.graph);
        let base = named(name, place).with_child(mesh).with_child(collider);
        self.add(
            RigidBodyBuilder::new(base)
                .with_body_type(RigidBodyType::Static)
                .build_node(),
        )
    }

    /// A static box between two opposite corners.
    pub fn block(&mut self, name: &str, from: Vec3, to: Vec3, color: Color) -> Handle<Node> {
        let half = (to - from).abs() / 2.0;
        let collider = ColliderShape::cuboid(half.x, half.y, half.z);
        self.solid(
            name,
            (from + to) / 2.0,
            Shape::cuboid(half),
            Some(collider),
            color,
        )
    }

    /// A static body at `origin`, with a sensor between two opposite corners.
    pub fn zone(
        &mut self,
        name: &str,
        tag: &str,
        origin: Vec3,
        [from, to]: [Vec3; 2],
    ) -> Handle<Node> {
        let half = (to - from).abs() / 2.0;
        let sensor = ColliderBuilder::new(named("Sensor", (from + to) / 2.0 - origin))
            .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
            .with_sensor(true)
            .build(self.graph);
        let base = named(name, origin).with_tag(tag.into()).with_child(sensor);
        self.add(
            RigidBodyBuilder::new(base)
                .with_body_type(RigidBodyType::Static)
                .build_node(),
        )
    }

    pub fn set_surface(&mut self, body: Handle<Node>, change: impl FnOnce(&mut Surface)) {
        let mut surface = Surface::default();
        change(&mut surface);
        self.graph[body].add_script(surface);
    }

    pub fn set_platform(&mut self, body: Handle<Node>, change: impl FnOnce(&mut MovingPlatform)) {
        let mut platform = MovingPlatform::default();
        change(&mut platform);
        self.graph[body].add_script(platform);
        self.set_moving(body, RigidBodyType::KinematicPositionBased, 1.0);
    }

    pub fn set_moving(&mut self, body: Handle<Node>, kind: RigidBodyType, mass: f32) {
        if let Ok(body) = self.graph.try_get_mut_of_type::<RigidBody>(body) {
            body.set_body_type(kind);
            body.set_mass(mass);
        }
    }
}
