//! What the camera stays out of, and what it passes through.

use super::Filming;
use crate::lab::*;

/// Metres. The engine's near plane is half as far from the camera.
const CLEAR_OF_A_POLE: f32 = 0.045;

/// A floor, a roof, and walls that are each made of some planks, round a room that is 3 m high.
fn cabin(half: f32, planks: usize) -> Vec<Block> {
    let outer = half + 0.1;
    let mut blocks = vec![
        Block::between(v(-outer, -0.2, -outer), v(outer, 0.0, outer)),
        Block::between(v(-outer, 3.0, -outer), v(outer, 3.1, outer)),
    ];
    let height = 3.0 / planks as f32;
    for low in (0..planks).map(|plank| plank as f32 * height) {
        let plank = Block::between(v(-outer, low, half), v(outer, low + height, outer));
        let walls = [0.0, 90.0, 180.0, 270.0];
        blocks.extend(walls.map(|turn| plank.turned(Vec3::y() * turn, Vec3::zeros())));
    }
    blocks
}

#[test]
fn the_camera_stays_in_a_cabin_on_a_dynamic_body() {
    let mut failures = Vec::new();
    for (half, planks, is_one_body, made) in [
        (2.0, 1, true, Made::Boxes),
        (2.0, 1, false, Made::Boxes),
        (2.0, 1, true, Made::Mesh),
        (2.0, 1, false, Made::Mesh),
        (2.0, 10, true, Made::Boxes),
        (0.55, 1, true, Made::Boxes),
    ] {
        let build = Build {
            driven: Driven::Momentum,
            is_one_body,
            setting: Setting {
                made,
                ..Default::default()
            },
        };
        let mut ride = Vehicle::new(build, &cabin(half, planks), Vec3::zeros());
        ride.lab.add_camera();
        ride.run(0.1);
        let mut outside = f32::MIN;
        for velocity in [Vec3::zeros(), v(6.0, 0.0, 3.0)] {
            ride.reach(velocity);
            ride.lab.movement().jump();
            for tick in 0..90 {
                ride.lab
                    .camera()
                    .orbit(5.0, if tick < 45 { 1.5 } else { -1.5 });
                ride.drive();
                ride.lab.run_unchecked(1);
                let eye = ride.lab.eye() - ride.lab.shown_at(ride.bodies[0]);
                outside = outside.max(eye.xz().amax() - half).max(eye.y - 3.0);
            }
        }
        println!("{half} m each way, of {planks} planks: {outside:.3} m outside");
        failures.extend((outside > -0.1).then_some((half, planks, is_one_body, made)));
    }
    assert!(failures.is_empty(), "{failures:?}");
}

/// How far behind the character the camera is, with a dynamic box of this size 2 m behind.
fn distance_past(size: Vec3, is_polyhedron: bool) -> f32 {
    let mut lab = Lab::on_floor(Setting::default());
    lab.add_camera();
    let half = size / 2.0;
    let shape = ColliderShape::cuboid(half.x, half.y, half.z);
    let place = v(0.0, half.y.max(1.5), -2.0 - half.z);
    let prop = lab.add_body(RigidBodyType::Dynamic, shape, place, 20.0);
    lab.rigid_body(prop).set_gravity_scale(0.0);
    if is_polyhedron {
        use fyrox::scene::collider::{ConvexPolyhedronShape, GeometrySource};
        let mesh = lab.mesh_node(surface_of(Block::between(-half, half).quads()));
        lab.graph().link_nodes(mesh, prop);
        let geometry_source = GeometrySource(mesh);
        lab.collider(lab.collider_of(prop))
            .set_shape(ColliderShape::Polyhedron(ConvexPolyhedronShape {
                geometry_source,
            }));
    }
    lab.run_engine(30);
    -lab.eye().z
}

#[test]
fn a_prop_stops_the_camera_only_if_it_is_as_large_as_a_wall() {
    for is_polyhedron in [false, true] {
        for small in [
            v(0.5, 0.5, 0.5),
            v(1.2, 1.2, 1.2),
            v(5.0, 0.9, 0.3),
            v(0.9, 2.1, 0.1),
        ] {
            let what = format!("the distance past {small:?}");
            expect_near(&what, distance_past(small, is_polyhedron), 4.0, 0.01);
        }
        let lorry = v(6.0, 3.0, 2.5);
        expect(
            "the distance at a lorry",
            distance_past(lorry, is_polyhedron),
            1.7..1.9,
        );
    }
}

/// A pole whose middle is `behind` metres behind the origin.
fn pole(width: f32, behind: f32, turn: f32) -> Block {
    let (half, middle) = (width / 2.0, v(0.0, 0.0, -behind));
    Block::between(middle - v(half, 0.0, half), middle + v(half, 9.0, half))
        .turned(Vec3::y() * turn, middle)
}

#[test]
fn the_camera_is_never_inside_a_pole() {
    let mut failures = Vec::new();
    for made in [Made::Boxes, Made::Mesh] {
        for (width, turn) in [
            (0.05, 0.0),
            (0.15, 45.0),
            (0.3, 0.0),
            (0.3, 30.0),
            (0.38, 0.0),
        ] {
            let mut nearest = f32::MAX;
            for behind in [3.7, 3.85, 3.95, 4.0, 4.1, 4.25] {
                let mut lab = Lab::on_floor(Setting::default());
                lab.setting.made = made;
                let pole = pole(width, behind, turn);
                lab.blocks(&[pole]);
                lab.add_camera();
                lab.camera().orbit(-40.0, 0.0);
                lab.run_engine(10);
                // A flick onto the pole and off it, and then pans past it, slowly and fast.
                let mut turns = vec![0.0; 200];
                (turns[0], turns[15]) = (40.0, -10.0);
                turns[70..110].fill(0.5);
                turns[180..190].fill(-2.0);
                for right in turns {
                    lab.camera().orbit(right, 0.0);
                    lab.run_engine(1);
                    nearest = nearest.min(pole.distance(lab.eye()));
                }
            }
            println!("{made:?}, {width} m wide, turned by {turn}°: {nearest:.3} m clear");
            failures.extend((nearest < CLEAR_OF_A_POLE).then_some((made, width, turn)));
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
