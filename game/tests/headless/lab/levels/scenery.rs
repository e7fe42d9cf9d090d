//! Ready-made scenery.

use super::*;
use fyrox::{
    core::{
        math::aabb::AxisAlignedBoundingBox,
        rand::{rngs::StdRng, Rng},
    },
    scene::{collider::GeometrySource, mesh::Mesh},
};

/// A walled floor that is strewn with tilted blocks, and clear at the origin.
pub fn arena(random: &mut StdRng) -> Vec<Block> {
    let mut blocks = vec![Block::between(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 9.0))];
    for (low, high) in [(-8.0, -7.0), (7.0, 8.0)] {
        blocks.push(Block::between(v(-9.0, 0.0, low), v(9.0, 12.0, high)));
        blocks.push(Block::between(v(low, 0.0, -9.0), v(high, 12.0, 9.0)));
    }
    while blocks.len() < 35 {
        let mut between = |low: f32, high: f32| random.gen_range(low..high);
        let place = v(between(-7.0, 7.0), between(-0.6, 0.5), between(-7.0, 7.0));
        let half = v(between(0.05, 2.0), between(0.05, 0.7), between(0.05, 2.0));
        let (place, tilt) = match between(0.0, 1.0) {
            kind if kind < 0.35 => (place, 0.0),
            kind if kind < 0.9 => (place, between(0.0, 70.0)),
            _ => (place + Vec3::y() * 2.3, between(0.0, 30.0)),
        };
        let block = Block::between(place - half, place + half)
            .turned(heading(between(0.0, 360.0)) * tilt, place)
            .turned(Vec3::y() * between(0.0, 360.0), place);
        if [0.3, 0.9, 1.5]
            .iter()
            .all(|y| block.distance(v(0.0, *y, 0.0)) > 0.5)
        {
            blocks.push(block);
        }
    }
    blocks
}

/// A ball of this radius round `centre`, with a zone that reaches 5 m over it.
pub fn planet(lab: &mut Lab, centre: Vec3, radius: f32) -> Handle<Node> {
    let body = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::ball(radius),
        centre,
        1.0,
    );
    let sensor =
        ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::ball(radius + 5.0));
    lab.attach(body, sensor.with_sensor(true).build_node());
    lab.graph()[body].add_script(GravityZone::default());
    body
}

/// Adds a model file as a triangle mesh, and returns its bounds.
pub fn piece(lab: &mut Lab, file: &str, scale: Vec3, place: Vec3) -> AxisAlignedBoundingBox {
    let model = lab.instantiate(file);
    let graph = lab.graph();
    graph[model]
        .local_transform_mut()
        .set_scale(scale)
        .set_position(place);
    graph.update_hierarchical_data();
    let (mut bounds, mut sources) = (AxisAlignedBoundingBox::default(), Vec::new());
    for (handle, node) in graph.traverse_iter(model) {
        if let Some(mesh) = node.cast::<Mesh>() {
            bounds.add_box(mesh.accurate_world_bounding_box(graph));
            sources.push(GeometrySource(handle));
        }
    }
    lab.add_body(
        RigidBodyType::Static,
        ColliderShape::trimesh(sources),
        Vec3::zeros(),
        1.0,
    );
    bounds
}

pub fn on_a_lift_in_the_open() -> Lab {
    let mut lab = Lab::default();
    let slab = ColliderShape::cuboid(2.0, 0.1, 2.0);
    let lift = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        slab,
        -Vec3::y() * 0.1,
        1.0,
    );
    let mut platform = MovingPlatform::default();
    *platform.travel = v(4.0, 3.0, 0.0);
    lab.graph()[lift].add_script(platform);
    lab.spawn(Vec3::zeros());
    lab.run(2.0);
    lab
}
