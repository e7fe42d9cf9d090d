//! Every kind of collider is walked on where physics has it.

use crate::lab::*;
use fyrox::{
    core::algebra::{Matrix4, Vector2},
    scene::{
        collider::GeometrySource,
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        terrain::TerrainBuilder,
    },
};

/// A mesh of a box, 0.25 m high and 4 m long, whose near side is at z = 2.
fn kerb_mesh(lab: &mut Lab) -> Handle<Node> {
    let shape = Matrix4::new_translation(&v(0.0, 0.125, 4.0))
        * Matrix4::new_nonuniform_scaling(&v(4.0, 0.25, 4.0));
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(shape)));
    MeshBuilder::new(BaseBuilder::new())
        .with_surfaces(vec![surface.build()])
        .build(lab.graph())
        .to_base()
}

fn crosses_the_kerb(lab: &mut Lab) {
    lab.stand_at(Vec3::zeros());
    expect_near(
        "the top",
        lab.walk(Vec3::z(), 1.0).stays_grounded().end().y,
        0.26,
        0.05,
    );
    let rest = lab.run(1.0);
    expect("the distance", rest.stays_grounded().end().z, 7.0..);
    expect_near("the floor", rest.end().y, 0.01, 0.005);
}

#[test]
fn a_convex_decomposition() {
    let mut lab = Lab::default();
    lab.floor();
    let geometry_source = GeometrySource(kerb_mesh(&mut lab));
    let shape = ColliderShape::Polyhedron(fyrox::scene::collider::ConvexPolyhedronShape {
        geometry_source,
    });
    lab.add_body(RigidBodyType::Static, shape, Vec3::zeros(), 1.0);
    crosses_the_kerb(&mut lab);
}

#[test]
fn a_mesh_collider_whose_mesh_has_moved_or_gone() {
    for is_removed in [false, true] {
        let mut lab = Lab::default();
        lab.floor();
        let mesh = kerb_mesh(&mut lab);
        lab.add_body(
            RigidBodyType::Static,
            ColliderShape::trimesh(vec![GeometrySource(mesh)]),
            Vec3::zeros(),
            1.0,
        );
        lab.run_unchecked(3);
        lab.pose(mesh, v(0.0, 1.0, 0.0));
        if is_removed {
            lab.graph().remove_node(mesh);
        }
        crosses_the_kerb(&mut lab);
    }
}

#[test]
fn a_mesh_collider_that_is_rebuilt_underfoot() {
    let mut lab = Lab::default();
    let mesh = kerb_mesh(&mut lab);
    let shape = ColliderShape::trimesh(vec![GeometrySource(mesh)]);
    let body = lab.add_body(RigidBodyType::Static, shape.clone(), Vec3::zeros(), 1.0);
    lab.stand_at(v(0.0, 0.25, 4.0));
    lab.graph()[mesh]
        .local_transform_mut()
        .set_scale(v(1.0, 0.5, 1.0));
    let collider = lab.node(body).children()[0];
    lab.collider(collider).set_shape(shape);
    // The engine bakes the shape after this tick's scripts.
    lab.run(1.0 / 60.0).reports_grounded();
    expect_near(
        "the height",
        lab.run(3.0).stays_grounded().end().y,
        0.135,
        0.002,
    );
}

#[test]
fn round_colliders() {
    let mut lab = Lab::default();
    lab.floor();
    lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cylinder(0.125, 2.0),
        v(0.3, 0.125, 4.0),
        1.0,
    );
    crosses_the_kerb(&mut lab);
    // A dome and a cone are climbed only where they are gentle enough.
    for (shape, centre, top) in [
        (ColliderShape::ball(10.0), -9.5, 0.5),
        (ColliderShape::ball(2.0), 0.0, 0.0),
        (ColliderShape::cone(0.75, 3.0), 0.75, 1.5),
        (ColliderShape::cone(2.0, 3.0), 2.0, 0.0),
    ] {
        let mut lab = Lab::default();
        lab.floor();
        lab.add_body(RigidBodyType::Static, shape, v(0.0, centre, 5.0), 1.0);
        lab.stand_at(Vec3::zeros());
        expect_near(
            "the gain",
            lab.walk(Vec3::z(), 3.0).stays_grounded().apex(),
            top,
            0.03,
        );
    }
}

#[test]
fn a_scaled_terrain_of_several_chunks_with_a_hole() {
    let mut lab = Lab::default();
    let mut node = TerrainBuilder::new(BaseBuilder::new())
        .with_chunk_size(Vector2::new(4.0, 8.0))
        .with_width_chunks(-1..2)
        .with_length_chunks(-2..0)
        .with_height_map_size(Vector2::new(35, 19))
        .with_holes(true)
        .build_node();
    node.local_transform_mut().set_scale(v(2.0, 0.5, 1.0));
    let terrain = node.as_terrain_mut();
    terrain.for_each_height_map_pixel(|height, place| {
        *height = (place.x * 0.9).sin() + (place.y * 0.7).cos()
    });
    let last = terrain
        .chunks_ref()
        .iter()
        .find(|chunk| chunk.grid_position() == Vector2::new(1, -1));
    last.unwrap()
        .hole_mask()
        .unwrap()
        .data_ref()
        .modify()
        .data_mut()
        .fill(0);
    let source = GeometrySource(lab.graph().add_node(node));
    lab.add_body(
        RigidBodyType::Static,
        ColliderShape::heightfield(source),
        Vec3::zeros(),
        1.0,
    );
    lab.spawn(v(-11.0, 1.5, -6.0));
    lab.run(1.0);
    lab.movement().set_move_direction(heading(60.0));
    let walk = lab.run_with(4.0, |lab, _| {
        let feet = lab.position();
        let mut hits = Vec::new();
        let down = fyrox::scene::graph::physics::RayCastOptions {
            ray_origin: (feet - Vec3::y() * 0.001).into(),
            ray_direction: -Vec3::y(),
            max_len: 1.0,
            groups: Default::default(),
            sort_results: true,
        };
        lab.graph().physics.cast_ray(down, &mut hits);
        expect(
            &format!("the height over the engine's terrain at {feet:?}"),
            hits[0].toi,
            0.005..0.05,
        );
    });
    walk.stays_grounded();
    expect("the fall through the hole", lab.run(1.5).end().y, ..-3.0);
}
