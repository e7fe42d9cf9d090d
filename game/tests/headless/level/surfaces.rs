//! `Surface`, with no `Traversal`.

use crate::lab::*;

/// A character on ground of this side view, all of whose bodies have the surface.
fn on(setting: Setting, profile: &[(f32, f32)], change: impl Fn(&mut Surface)) -> Lab {
    let mut lab = Lab::new(setting);
    lab.ground(profile);
    for body in lab
        .graph()
        .linear_iter_mut()
        .filter(|node| node.is_rigid_body())
    {
        let mut surface = Surface::default();
        change(&mut surface);
        body.add_script(surface);
    }
    lab.stand_at(Vec3::zeros());
    lab
}

const LEVEL: &[(f32, f32)] = &[(-32.0, 0.0), (32.0, 0.0)];

#[test]
fn a_default_surface_changes_nothing() {
    let mut plain = Lab::new(Setting::default());
    plain.ground(&stairs(0.18, 0.28, 9));
    plain.stand_at(Vec3::zeros());
    let ends = [
        plain,
        on(Setting::default(), &stairs(0.18, 0.28, 9), |_| {}),
    ]
    .map(|mut lab| {
        lab.walk(heading(20.0), 1.0);
        lab.jump(1.5).end()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn on_ice_it_is_slow_to_start_and_slides_on() {
    sweep(Made::ALL, |setting| {
        let mut lab = on(setting, LEVEL, |ice| *ice.grip = 0.05);
        expect_near(
            "the way made in a second",
            lab.walk(Vec3::z(), 1.0).moved().z,
            35.0 * 0.05 / 2.0,
            0.02,
        );
        lab.run(1.5);
        expect_near(
            "the slide",
            lab.stop(2.5).hugs().moved().z,
            SPEED * SPEED / (2.0 * 45.0 * 0.05),
            0.05,
        );
    });
}

#[test]
fn an_icy_slope_is_slid_down_and_a_set_velocity_slips_too() {
    let mut lab = on(Setting::default(), &ramp(25.0, 20.0), |ice| {
        *ice.grip = 0.05
    });
    lab.movement()
        .teleport(v(0.0, 10.0 * tan(25.0) + 0.05, 12.0));
    lab.tick();
    expect("the slide", lab.run(2.0).moved().z, ..-2.0);

    let mut lab = on(Setting::default(), LEVEL, |ice| *ice.grip = 0.05);
    lab.movement().set_move_velocity(Vec3::z() * SPEED);
    expect("the way made in a second", lab.run(1.0).moved().z, 0.8..1.0);
}

#[test]
fn the_legs_do_not_run_while_it_slides_over_ice() {
    let mut lab = Lab::with_player();
    let (ice, mut surface) = (
        lab.add_body(
            RigidBodyType::Static,
            ColliderShape::cuboid(9.0, 0.5, 9.0),
            v(0.0, -0.49, 12.0),
            1.0,
        ),
        Surface::default(),
    );
    *surface.grip = 0.02;
    lab.graph()[ice].add_script(surface);
    lab.walk(Vec3::z(), 1.0);
    lab.stop(0.7);
    let feet = |lab: &Lab| {
        ["foot_l", "foot_r"].map(|foot| lab.shown_at(lab.bone(foot)) - lab.shown_at(lab.body))
    };
    let before = feet(&lab);
    let slide = lab.run_with(1.5, |lab, _| {
        expect("the stride", furthest(&before, &feet(lab)), ..0.05);
        assert_eq!(lab.feet().footsteps(), []);
    });
    expect("the speed", slide.speed(), 2.0..);
}

#[test]
fn the_speed_factor_scales_each_pace() {
    for factor in [0.5, 1.5] {
        let mut lab = on(Setting::default(), LEVEL, |mud| *mud.speed_factor = factor);
        for (sprints, speed) in [(false, SPEED), (true, 6.5)] {
            lab.movement().set_sprinting(sprints);
            lab.walk(Vec3::z(), 0.5);
            expect_near("the speed", lab.run(1.0).speed(), speed * factor, 0.01);
        }
    }
}

#[test]
fn a_belt_carries_adds_to_a_walk_and_to_a_jump_and_stops_at_a_wall() {
    sweep(Made::ALL, |setting| {
        let belt = Vec3::x() * 2.0;
        let mut lab = on(setting, LEVEL, |surface| *surface.conveyor = belt);
        expect(
            "the miss",
            (lab.run(1.0).hugs().moved() - belt).norm(),
            ..0.01,
        );
        expect(
            "the speed on it",
            lab.movement().relative_velocity().norm(),
            ..0.01,
        );
        expect(
            "the miss in its velocity",
            (lab.movement().ground().unwrap().velocity - belt).norm(),
            ..0.01,
        );
        expect_near("the way made in a jump", lab.jump(1.5).moved().x, 3.0, 0.05);
        lab.walk(-Vec3::x(), 0.5);
        expect_near(
            "the way made against it",
            lab.run(1.0).moved().x,
            -2.0,
            0.01,
        );
        lab.block(v(6.0, 0.0, -9.0), v(7.0, 3.0, 9.0));
        expect_near("the end", lab.stop(3.0).end().x, 6.0 - RADIUS, 0.03);
    });
}

#[test]
fn a_belt_runs_in_its_nodes_axes_up_a_slope_and_carries_props() {
    let mut lab = Lab::default();
    let belt = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(3.0, 0.1, 20.0),
        Vec3::zeros(),
        1.0,
    );
    let turn = UnitQuaternion::from_euler_angles(-0.25, 0.8, 0.0);
    let mut surface = Surface::default();
    *surface.conveyor = Vec3::z() * 1.5;
    lab.graph()[belt].local_transform_mut().set_rotation(turn);
    lab.graph()[belt].add_script(surface);
    let place = turn * v(2.0, 0.5, 0.0);
    let load = lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::cuboid(0.4, 0.2, 0.4),
        place,
        5.0,
    );
    lab.stand_at(Vec3::y() * 0.2);
    lab.run(1.0);
    let before = lab.place_of(load);
    expect(
        "the miss",
        (lab.run(2.0).hugs().moved() - turn * Vec3::z() * 3.0).norm(),
        ..0.02,
    );
    expect(
        "the prop's miss",
        (lab.place_of(load) - before - turn * Vec3::z() * 3.0).norm(),
        ..0.02,
    );
    lab.expect_same_replay(|lab, _| lab.steer(Vec3::z()));
}

#[test]
fn its_own_slope_limit_replaces_the_characters_either_way() {
    for &made in Made::ALL {
        for (degrees, limit, climbs) in
            [(55.0, 60.0, true), (30.0, 20.0, false), (30.0, 30.0, true)]
        {
            let setting = Setting {
                made,
                ..Default::default()
            };
            let mut lab = on(setting, &ramp(degrees, 3.0), |surface| {
                (*surface.has_slope_limit, *surface.max_slope_angle) = (true, limit)
            });
            let apex = lab.walk(Vec3::z(), 3.0).apex();
            expect(
                &format!("the climb of {degrees}°"),
                apex,
                if climbs { 1.7..9.0 } else { 0.0..0.3 },
            );
            expect(
                "the height after the way back",
                lab.walk(-Vec3::z(), 4.0).stays_grounded().end().y,
                ..0.02,
            );
        }
    }
}

#[test]
fn the_ground_and_footsteps_report_the_tag_of_the_collider_or_else_its_body() {
    let mut lab = Lab::with_player();
    let tagged = |tag: &str| {
        let mut surface = Surface::default();
        *surface.tag = tag.into();
        surface
    };
    for (z, own) in [(6.0, None), (10.0, Some("gravel"))] {
        let body = lab.add_body(
            RigidBodyType::Static,
            ColliderShape::cuboid(9.0, 0.5, 2.0),
            v(0.0, -0.48, z),
            1.0,
        );
        let collider = lab.collider_of(body);
        lab.graph()[body].add_script(tagged("grass"));
        own.into_iter()
            .for_each(|tag| lab.graph()[collider].add_script(tagged(tag)));
    }
    let (mut grounds, mut steps) = (Vec::new(), Vec::new());
    lab.steer(Vec3::z());
    lab.run_with(2.8, |lab, _| {
        grounds.push(lab.movement().ground().unwrap().tag);
        steps.extend(lab.feet().footsteps().iter().map(|step| step.tag));
    });
    for mut tags in [grounds, steps] {
        tags.dedup();
        assert_eq!(tags, ["", "grass", "gravel"]);
    }
}
