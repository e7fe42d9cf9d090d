//! What a bake takes in, and what it refuses.

use super::*;
use surefoot::editor::{BakeJob, BakeProgress};

fn on_floor() -> Lab {
    let mut lab = Lab::default();
    lab.block(v(-12.0, -1.0, -12.0), v(12.0, 0.0, 12.0));
    lab.follower_at(v(0.0, 0.0, -9.0), false);
    lab
}

fn has_floor(lab: &Lab, navmesh: Handle<Node>, x: f32, z: f32) -> bool {
    heights_at(lab, navmesh, x, z).iter().any(|y| y.abs() < 0.1)
}

fn refusal(lab: &mut Lab, body: Handle<Node>) -> String {
    let before = lab.graph().node_count();
    let error = bake_navigation(lab.graph(), body).unwrap_err().to_string();
    assert_eq!(lab.graph().node_count(), before);
    error
}

#[test]
fn only_what_would_stop_the_character_and_stays_put_is_baked() {
    let mut lab = on_floor();
    let place = |index: usize| v(index as f32 * 3.0 - 10.5, 1.5, 0.0);
    let (fixed, kinematic) = (RigidBodyType::Static, RigidBodyType::KinematicPositionBased);
    let kinds = [
        fixed,
        kinematic,
        fixed,
        fixed,
        fixed,
        kinematic,
        RigidBodyType::Dynamic,
    ];
    let pillar = |(index, kind)| {
        lab.add_body(
            kind,
            ColliderShape::cuboid(0.7, 1.5, 0.7),
            place(index),
            1.0,
        )
    };
    let bodies = Vec::from_iter(kinds.into_iter().enumerate().map(pillar));
    lab.collider(lab.collider_of(bodies[2])).set_is_sensor(true);
    lab.collider(lab.collider_of(bodies[3]))
        .set_collision_groups(groups(1, 0));
    lab.graph()[bodies[4]].set_enabled(false);
    lab.graph()[bodies[5]].add_script(MovingPlatform::default());
    let baker = lab.body;
    lab.spawn(place(7) - Vec3::y() * 1.5);
    lab.body = baker;
    let navmesh = lab.bake();
    for index in 0..8 {
        assert_eq!(
            has_floor(&lab, navmesh, place(index).x, 0.0),
            index >= 2,
            "{index}"
        );
    }
    assert!(
        !has_floor(&lab, navmesh, place(0).x, 0.9),
        "within a radius"
    );
    assert!(has_floor(&lab, navmesh, place(0).x, 1.25));
}

#[test]
fn the_mesh_goes_by_the_characters_slope_limit_step_and_height() {
    for (limit, step, is_walked) in [(40.0, 0.3, true), (25.0, 0.15, false)] {
        let mut lab = on_floor();
        let ramp = Block::between(v(-10.0, -1.0, 0.0), v(-6.0, 0.0, 6.0));
        lab.blocks(&[ramp.turned(Vec3::x() * -32.0, Vec3::zeros())]);
        lab.block(v(-2.0, 0.0, 0.0), v(2.0, 0.25, 6.0));
        lab.block(v(5.0, 1.7, 0.0), v(7.0, 2.0, 6.0));
        lab.block(v(8.0, 1.9, 0.0), v(11.0, 2.0, 6.0));
        (
            *lab.movement().max_slope_angle,
            *lab.movement().max_step_height,
        ) = (limit, step);
        *lab.movement().jump_height = 0.0;
        let navmesh = lab.bake();
        let on_ramp = heights_at(&lab, navmesh, -8.0, 2.0);
        assert_eq!(
            on_ramp.iter().any(|y| (y - 2.0 * tan(32.0)).abs() < 0.2),
            is_walked
        );
        assert!(!has_floor(&lab, navmesh, 6.0, 3.0) && has_floor(&lab, navmesh, 9.5, 3.0));
        assert_eq!(lab.trip(v(0.0, 0.25, 3.0), 6.0).is_some(), is_walked);
    }
}

#[test]
fn every_post_makes_a_hole_and_tiles_leave_no_seam() {
    let mut lab = on_floor();
    let posts = (0..36).map(|index| {
        v(
            (index % 6) as f32 * 3.7 - 9.0,
            0.0,
            (index / 6) as f32 * 3.1 - 7.0,
        )
    });
    for post in posts.clone() {
        lab.block(post - v(0.05, 0.0, 0.05), post + v(0.05, 3.0, 0.05));
    }
    let navmesh = lab.bake();
    for post in posts {
        assert!(!has_floor(&lab, navmesh, post.x, post.z), "{post:?}");
        assert!(
            has_floor(&lab, navmesh, post.x + 1.0, post.z + 0.3),
            "{post:?}"
        );
    }
    assert_eq!(lab.links(navmesh), []);
}

#[test]
fn a_tight_door_and_a_narrow_beam_are_passed_and_too_tight_a_door_is_not() {
    for (width, angle) in [(0.7, 0.0), (0.7, 33.0), (0.8, 45.0), (0.55, 10.0)] {
        let turn = UnitQuaternion::from_scaled_axis(Vec3::y() * f32::to_radians(angle));
        let mut lab = Lab::new(Setting {
            turn,
            ..Default::default()
        });
        lab.block(v(-4.0, -1.0, -4.0), v(4.0, 0.0, 3.0));
        lab.block(v(-4.0, 0.0, 0.0), v(0.03, 4.0, 0.3));
        lab.block(v(0.03 + width, 0.0, 0.0), v(4.0, 4.0, 0.3));
        lab.block(v(-2.0, -0.2, 3.0), v(-1.65, 0.0, 11.0));
        lab.block(v(-4.0, -1.0, 11.0), v(4.0, 0.0, 14.0));
        lab.follower_at(v(-3.0, 0.0, -3.0), false);
        lab.bake();
        let arrives = lab.trip(v(2.0, 0.0, 13.0), 12.0).is_some();
        assert_eq!(
            arrives,
            width > 2.0 * RADIUS,
            "{width}, {angle}: {:?}",
            lab.position()
        );
    }
}

#[test]
fn a_follower_goes_into_a_gutter_that_is_too_narrow_for_the_mesh_and_out_again() {
    let mut lab = on_floor();
    for side in [-1.0, 1.0] {
        let face = Block::between(v(-3.0, -0.5, 0.0), v(3.0, 0.0, 5.0));
        lab.blocks(&[face.turned(Vec3::z() * 50.0 * side, v(0.2 * side, 0.0, 0.0))]);
    }
    let body = lab.body;
    lab.graph()[body].set_name("In the gutter");
    let navmesh = lab.bake();
    assert!(!has_floor(&lab, navmesh, 0.0, 2.0));
    for goal in [v(0.0, 0.0, 2.0), v(6.0, 0.0, -3.0)] {
        assert!(lab.trip(goal, 8.0).is_some(), "{:?}", lab.position());
        lab.run_engine(30);
    }
    assert!(warnings_about("In the gutter").is_empty());
}

#[test]
fn terrain_is_baked_and_its_cliff_is_walked_round() {
    let hills = |x: f32, z: f32| {
        (x * 0.4).sin() * (z * 0.3).cos() + (6.0 - x.hypot(z)).clamp(0.0, 2.0) * 3.0
    };
    let mut lab = Lab::default();
    lab.terrain_in_chunks(16.0, 2, hills);
    let on_ground = |x: f32, z: f32| v(x, hills(x, z), z);
    lab.follower_at(on_ground(-12.0, -11.0) + Vec3::y() * 0.1, false);
    let navmesh = lab.bake();
    for (x, z) in [(-12.0, 3.0), (9.0, 9.0), (4.0, -13.0), (0.5, 0.5)] {
        expect_near(
            "the mesh's height",
            heights_at(&lab, navmesh, x, z)[0],
            hills(x, z),
            0.25,
        );
    }
    assert!(heights_at(&lab, navmesh, 5.0, 0.0).is_empty());
    expect(
        "the time",
        lab.trip(on_ground(12.0, 11.0), 20.0).unwrap(),
        ..10.5,
    );
}

#[test]
fn a_bake_in_play_is_used_within_five_ticks_and_replaces_the_last() {
    let mut lab = on_floor();
    let goal = v(0.0, 0.0, 9.0);
    lab.follower().go_to(goal);
    lab.run(2.3);
    assert_eq!(lab.follower().status(), PathStatus::Unreachable);
    let first = lab.bake();
    *lab.follower().navmesh = first;
    lab.run_unchecked(5);
    expect("the speed", lab.movement().velocity().z, 1.0..);

    lab.block(v(-8.0, 0.0, 0.0), v(8.0, 4.0, 1.0));
    let second = lab.bake();
    assert!(!lab.graph().is_valid_handle(first));
    assert_eq!(*lab.follower().navmesh, second);
    lab.run_unchecked(5);
    assert!(lab
        .follower()
        .path()
        .iter()
        .any(|corner| corner.x.abs() > 8.0));
    assert!(lab.trip(goal, 8.0).is_some());
}

#[test]
fn two_bakes_of_one_level_are_the_same() {
    let links = [0, 1].map(|_| {
        let (lab, navmesh, _) = course(Obstacle::Ledge, Setting::default(), true);
        lab.links(navmesh)
    });
    assert!(!links[0].is_empty() && links[0] == links[1]);
}

#[test]
fn a_bad_set_up_is_refused_with_its_name_and_the_fix() {
    let mut lab = Lab::default();
    let body = lab.follower_at(Vec3::zeros(), false);
    lab.graph()[body].set_name("Grunt");
    let says = |text: String, fix: &str| {
        assert!(text.contains("\"Grunt\"") && text.contains(fix), "{text}")
    };
    says(refusal(&mut lab, body), "Make Solid");
    lab.block(v(0.0, 0.0, 0.0), v(0.02, 5.0, 9.0));
    says(refusal(&mut lab, body), "no floor");
    lab.block(v(-5000.0, -1.0, -5000.0), v(5000.0, 0.0, 5000.0));
    says(refusal(&mut lab, body), "`bake_cell_size`");
    lab.graph()[body].remove_script(0);
    says(refusal(&mut lab, body), "SlopeMovement");
    assert!(refusal(&mut lab, Handle::NONE).contains("no node"));
}

#[test]
fn a_bake_on_another_thread_reports_its_progress_and_can_be_cancelled() {
    let mut lab = on_floor();
    lab.block(v(0.0, 0.0, 0.0), v(3.0, 1.0, 3.0));
    for cancels in [false, true] {
        let (body, progress) = (lab.body, BakeProgress::default());
        let job = BakeJob::gather(lab.graph(), body).unwrap();
        if cancels {
            progress.cancel();
        }
        let result = std::thread::scope(|scope| scope.spawn(|| job.run(&progress)).join().unwrap());
        assert_eq!(result.is_err(), cancels);
        assert_eq!(progress.fraction() > 0.99, !cancels);
    }
}

#[test]
fn a_doorway_that_a_polyhedrons_convex_parts_fill_is_walked_round() {
    let mut lab = Lab::default();
    lab.block(v(-20.0, -1.0, -5.0), v(20.0, 0.0, 5.0));
    let wall = [
        Block::between(v(-15.0, 0.0, 0.0), v(9.55, 9.0, 1.0)),
        Block::between(v(9.55, 2.0, 0.0), v(10.45, 9.0, 1.0)),
        Block::between(v(10.45, 0.0, 0.0), v(15.0, 9.0, 1.0)),
    ];
    lab.polyhedron(surface_of(wall.iter().flat_map(Block::quads)));
    lab.follower_at(v(10.0, 0.0, -2.0), false);
    let navmesh = lab.bake();
    assert!(!has_floor(&lab, navmesh, 10.0, 0.5));
    lab.walk(Vec3::z(), 1.5);
    expect("the way into the doorway", lab.position().z, ..0.0);
    lab.stop(0.2);
    expect("the time", lab.trip(v(10.0, 0.0, 3.0), 6.0).unwrap(), ..3.5);
}

#[test]
fn a_polyhedron_is_baked_where_physics_has_it_even_if_it_is_flat() {
    let mut lab = Lab::default();
    let corners = [(-12.0, -12.0), (-12.0, 12.0), (12.0, 12.0), (12.0, -12.0)];
    let floor = corners.map(|(x, z)| v(x, 0.0, z));
    lab.polyhedron(surface_of([floor].into_iter()));
    // A platform from x = 3 to 7 and z = -1 to 1, on a body that is elsewhere and turned.
    let platform = Block::between(v(1.5, 0.0, -0.5), v(3.5, 1.5, 0.5));
    let platform = lab.polyhedron(surface_of([platform].iter().flat_map(Block::quads)));
    lab.graph()[platform.source].set_scale(Vec3::repeat(2.0));
    lab.graph()[platform.body].set_position(v(-4.0, 1.0, 2.0));
    lab.graph()[platform.body].set_rotation(UnitQuaternion::new(Vec3::y()));
    lab.follower_at(v(5.0, 0.0, -4.0), false);
    let navmesh = lab.bake();
    let heights = heights_at(&lab, navmesh, 5.1, 0.1);
    assert_eq!(heights.len(), 1, "{heights:?}");
    expect_near("the platform's top", heights[0], 3.0, 0.1);
    expect("the time", lab.trip(v(5.0, 0.0, 4.0), 6.0).unwrap(), ..3.5);
}
