//! A body's mass includes its mesh and polyhedron colliders, wherever it is used.

use crate::lab::*;
use fyrox::scene::collider::{ConvexPolyhedronShape, GeometrySource};

const KINDS: [Made; 3] = [Made::Boxes, Made::Polyhedra, Made::Mesh];

/// A dynamic body of the engine's default mass, whose one collider is made of these blocks.
fn prop(lab: &mut Lab, made: Made, blocks: &[Block], place: Vec3, density: f32) -> Handle<Node> {
    let mesh = lab.mesh_node(surface_of(blocks.iter().flat_map(Block::quads)));
    let (geometry_source, half) = (GeometrySource(mesh), blocks[0].half);
    let shape = match made {
        Made::Polyhedra => ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source }),
        Made::Mesh => ColliderShape::trimesh(vec![geometry_source]),
        _ => ColliderShape::cuboid(half.x, half.y, half.z),
    };
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let collider = collider.with_density(Some(density)).build(lab.graph());
    let body = RigidBodyBuilder::new(at(place).with_child(collider).with_child(mesh));
    body.build(lab.graph()).to_base()
}

fn cube(half: f32) -> Block {
    Block::between(Vec3::repeat(-half), Vec3::repeat(half))
}

fn zone_that_pulls_up(lab: &mut Lab) -> Handle<Node> {
    let shape = ColliderShape::cuboid(100.0, 100.0, 100.0);
    let room = lab.add_body(RigidBodyType::Static, shape, Vec3::zeros(), 1.0);
    let mut zone = GravityZone::default();
    *zone.direction = Vec3::y();
    lab.collider(lab.collider_of(room)).set_is_sensor(true);
    lab.graph()[room].add_script(zone);
    room
}

fn upward_acceleration(lab: &mut Lab, body: Handle<Node>) -> f32 {
    lab.run_engine(5);
    let before = lab.rigid_body(body).lin_vel().y;
    lab.run_engine(30);
    (lab.rigid_body(body).lin_vel().y - before) / 0.5
}

#[test]
fn a_crate_of_any_kind_of_collider_rises_in_a_zone_that_pulls_up_as_a_box_does() {
    let corner = [
        Block::between(v(0.0, 0.0, 0.0), v(3.0, 1.0, 1.0)),
        Block::between(v(0.0, 1.0, 0.0), v(1.0, 3.0, 1.0)),
    ];
    for made in KINDS {
        for (blocks, density) in [(&[cube(0.75)][..], 1.0), (&corner, 300.0)] {
            println!("{made:?}, {} blocks", blocks.len());
            let mut lab = Lab::default();
            zone_that_pulls_up(&mut lab);
            let body = prop(&mut lab, made, blocks, v(9.0, -20.0, 4.0), density);
            expect_near("the rise", upward_acceleration(&mut lab, body), G, 0.02);

            let (collider, mesh) = (lab.collider_of(body), lab.node(body).children()[1]);
            lab.graph()[mesh].set_scale(Vec3::repeat(2.0));
            lab.run_engine(1);
            lab.rebuild(collider);
            expect_near("once rebuilt", upward_acceleration(&mut lab, body), G, 0.02);
        }
    }
}

#[test]
fn a_crate_that_sleeps_on_a_ceiling_falls_when_its_zone_turns_and_pulls_down() {
    for turns_the_node in [false, true] {
        let mut lab = Lab::default();
        let room = zone_that_pulls_up(&mut lab);
        lab.block(v(-9.0, 1.0, -9.0), v(9.0, 2.0, 9.0));
        let body = prop(&mut lab, Made::Polyhedra, &[cube(0.4)], Vec3::zeros(), 50.0);
        lab.run_engine(300);
        assert!(lab.rigid_body(body).is_sleeping());
        expect_near("the height", lab.place_of(body).y, 0.6, 0.01);
        if turns_the_node {
            let (sensor, half_turn) = (lab.collider_of(room), Vec3::x() * std::f32::consts::PI);
            let transform = lab.graph()[sensor].local_transform_mut();
            transform.set_rotation(UnitQuaternion::from_scaled_axis(half_turn));
        } else {
            *lab.script::<GravityZone>(room).strength = -G;
        }
        expect_near("the fall", upward_acceleration(&mut lab, body), -G, 0.02);
    }
}

#[test]
fn a_disabled_collider_adds_no_mass() {
    let mut lab = Lab::default();
    zone_that_pulls_up(&mut lab);
    let body = prop(&mut lab, Made::Boxes, &[cube(0.5)], Vec3::zeros(), 1.0);
    let spare = ColliderBuilder::new(BaseBuilder::new().with_enabled(false));
    lab.attach(
        body,
        spare.with_shape(ColliderShape::ball(2.0)).build_node(),
    );
    expect_near("the rise", upward_acceleration(&mut lab, body), G, 0.02);
}

#[test]
fn a_polyhedron_crate_is_pushed_as_a_box_of_its_mass_is() {
    let [as_box, as_polyhedron] = [Made::Boxes, Made::Polyhedra].map(|made| {
        let mut lab = Lab::on_floor(Setting::default());
        let body = prop(&mut lab, made, &[cube(0.4)], v(0.0, 0.4, 1.0), 80.0);
        lab.run_unchecked(5);
        lab.steer(Vec3::z());
        lab.run_unchecked(90);
        lab.place_of(body).z - 1.0
    });
    expect("the push", as_box, 1.0..);
    expect_near("the polyhedron's", as_polyhedron, as_box, 0.1 * as_box);
}

#[test]
fn a_heavy_polyhedron_raft_carries_a_jump_as_a_box_does() {
    let raft = Block::between(v(-3.0, -0.25, -3.0), v(3.0, 0.25, 3.0));
    for made in [Made::Boxes, Made::Polyhedra] {
        let mut lab = Lab::default();
        let body = prop(&mut lab, made, &[raft], -Vec3::y() * 0.25, 500.0);
        lab.spawn(Vec3::zeros());
        let mut sail = |jumps: bool| {
            if jumps {
                lab.movement().jump();
            }
            for _ in 0..80 {
                let raft = lab.rigid_body(body);
                raft.set_gravity_scale(0.0);
                raft.set_lin_vel(Vec3::x() * 2.0);
                lab.run_engine(1);
            }
            lab.position() - lab.place_of(body)
        };
        let before = sail(false);
        expect("the drift", (sail(true) - before).norm(), ..0.03);
    }
}

#[test]
fn a_prop_goes_at_its_belts_speed_whatever_its_friction_and_on_a_ship_too() {
    for (hertz, speed, friction, ship) in [
        (60.0, 1.5, 0.5, 0.0),
        (60.0, 0.1, 0.5, 0.0),
        (30.0, 0.5, 1.5, 0.0),
        (144.0, 4.0, 0.0, 0.0),
        (60.0, 1.0, 0.5, 5.0),
    ] {
        println!("{hertz} Hz, {speed} m/s, friction {friction}, on a ship at {ship} m/s");
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        let deck = ColliderShape::cuboid(3.0, 0.1, 30.0);
        let belt = lab.add_body(
            RigidBodyType::KinematicVelocityBased,
            deck,
            Vec3::zeros(),
            1.0,
        );
        let mut surface = Surface::default();
        *surface.conveyor = Vec3::z() * speed;
        lab.graph()[belt].add_script(surface);
        lab.rigid_body(belt).set_lin_vel(Vec3::x() * ship);
        let shape = ColliderShape::cuboid(0.4, 0.2, 0.4);
        let load = lab.add_body(RigidBodyType::Dynamic, shape, Vec3::y() * 0.3, 5.0);
        lab.collider(lab.collider_of(load)).set_friction(friction);
        lab.run_engine(hertz as usize);
        let before = lab.place_of(load);
        lab.run_engine(2 * hertz as usize);
        let velocity = (lab.place_of(load) - before) / 2.0;
        expect(
            "the miss",
            (velocity - v(ship, 0.0, speed)).norm(),
            ..0.002 * speed,
        );
    }
}
