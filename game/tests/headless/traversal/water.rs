use super::*;

/// The height of the water line. The pool's near side is at z = 2, and its far edge at this z.
const LINE: f32 = -0.4;
const FAR: f32 = 20.0;
/// The height of a floating character's feet.
const FLOATING: f32 = LINE - 1.3;

/// Entered by this side view, and 5 m deep.
fn pool_with(setting: Setting, entry: &[(f32, f32)]) -> (Lab, Handle<Node>) {
    let mut lab = Lab::new(setting);
    let rest = [(FAR, -5.0), (FAR, 0.0), (32.0, 0.0)];
    lab.ground(&[&[(-32.0, 0.0), (2.0, 0.0)], entry, &rest].concat());
    let water = lab.water(v(-30.0, -5.0, 2.0), v(30.0, LINE, FAR));
    lab.climber_at(Vec3::zeros());
    (lab, water)
}

fn pool(setting: Setting) -> (Lab, Handle<Node>) {
    pool_with(setting, &[(14.0, -5.0)])
}

fn afloat(setting: Setting) -> (Lab, Handle<Node>) {
    let (mut lab, water) = pool(setting);
    // Game code need never let go of the button.
    lab.jump(0.1);
    lab.movement()
        .teleport(setting.to_world(v(0.0, -2.0, 15.0)));
    lab.run(3.0);
    (lab, water)
}

#[test]
fn it_wades_in_swims_across_and_mantles_out() {
    sweep_moves(Made::SOLID, |setting| {
        let (mut lab, _) = pool(setting);
        lab.steer(Vec3::z());
        lab.run_until(3.0, |now| now.position.y < LINE - 1.0).hugs();
        expect("the speed of wading", lab.run(0.1).speed(), 1.9..3.0);
        lab.run_until(3.0, |now| now.position.z > 11.0);
        let swim = lab.run(1.0);
        expect("the miss", (swim.moved() - Vec3::z() * 2.0).norm(), ..0.04);
        expect_near("the feet", swim.end().y, FLOATING, 0.03);
        assert_eq!(
            lab.run_until(6.0, stands_on(0.0)).moves(),
            ["swim", "mantle"]
        );
    });
}

#[test]
fn a_fall_into_it_comes_up_and_floats_still_with_the_head_out() {
    sweep_moves(&[Made::Boxes], |setting| {
        let (mut lab, _) = pool(setting);
        lab.movement().teleport(setting.to_world(v(0.0, 9.0, 16.0)));
        let plunge = lab.run(7.0);
        assert_eq!(plunge.moves(), ["swim"]);
        expect("the depth of the plunge", plunge.lowest(), -4.9..-2.3);
        expect("the bobbing", lab.run(1.0).path_length(), ..0.01);
        expect_near(
            "the head",
            lab.position().y + lab.capsule_span().1 / setting.scale,
            LINE + 0.5,
            0.03,
        );
    });
}

#[test]
fn it_dives_by_crouching_or_steering_down_and_comes_up_by_itself() {
    sweep_moves(&[Made::Boxes], |setting| {
        for crouches in [true, false] {
            let (mut lab, _) = afloat(setting);
            lab.movement().set_crouching(crouches);
            lab.walk(if crouches { Vec3::zeros() } else { -Vec3::y() }, 0.7);
            expect_near("the speed", lab.run(0.5).moved().y, -1.0, 0.05);
            expect("the depth", lab.run(1.5).end().y, ..-4.9);
            lab.movement().set_crouching(false);
            assert_eq!(lab.stop(6.0).moves(), ["swim"]);
            expect_near("the feet", lab.position().y, FLOATING, 0.03);
        }
    });
    let (mut lab, _) = afloat(Setting::default());
    *lab.moves().swim.can_dive = false;
    lab.movement().set_crouching(true);
    expect_near("the feet", lab.run(1.0).lowest(), FLOATING, 0.03);
}

#[test]
fn a_diver_gets_through_a_low_tunnel() {
    let (mut lab, _) = afloat(Setting::default());
    lab.block(v(1.0, -3.9, 2.0), v(4.0, 3.0, FAR));
    lab.movement().set_crouching(true);
    lab.run(2.5);
    lab.walk(Vec3::x(), 1.5);
    lab.movement().set_crouching(false);
    expect("the way made", lab.run(2.5).end().x, 5.0..);
    expect_near("the feet", lab.stop(6.0).end().y, FLOATING, 0.03);
}

#[test]
fn a_current_carries_a_swimmer_in_the_waters_own_axes() {
    sweep_moves(&[Made::Boxes], |setting| {
        let (mut lab, water) = afloat(setting);
        *lab.script::<Water>(water).current = Vec3::x() * 1.5 * setting.scale;
        lab.run(1.5);
        expect(
            "the miss",
            (lab.run(1.0).moved() - Vec3::x() * 1.5).norm(),
            ..0.03,
        );
        lab.walk(-Vec3::x(), 1.5);
        expect_near(
            "the way made against it",
            lab.run(1.0).moved().x,
            -0.5,
            0.03,
        );
    });
}

#[test]
fn it_leaves_by_a_beach_or_steps_with_no_flicker_at_any_depth() {
    let steps: Vec<_> = (0..20)
        .flat_map(|step| {
            [0.0, 0.3].map(|run| (2.0 + 0.3 * step as f32 + run, -0.25 * (step + 1) as f32))
        })
        .collect();
    for entry in [&[(19.0, -2.0), (19.0, -5.0)][..], &[(9.0, -5.0)], &steps] {
        for (hertz, push) in [(60.0, 1.0), (30.0, 0.3), (144.0, 0.6)] {
            println!("{:?} at {hertz} Hz", entry[0]);
            let (mut lab, _) = pool_with(
                Setting {
                    hertz,
                    ..Default::default()
                },
                entry,
            );
            lab.steer(Vec3::z() * push);
            assert_eq!(
                lab.run_until(40.0, |now| now.position.z > 19.3).moves(),
                ["swim"]
            );
            lab.steer(heading(160.0) * push);
            let out = lab.run_until(40.0, |now| now.position.z < 1.0);
            assert_eq!(out.moves(), ["swim"]);
            assert_eq!(out.landings().len(), 1);
        }
    }
    for depth in (0..16).map(|step| 1.2 + 0.02 * step as f32) {
        let mut lab = Lab::among(Setting::default(), &[]);
        lab.water(v(-30.0, 0.0, -30.0), v(30.0, depth, 30.0));
        lab.run(1.0);
        let events = lab
            .run_with(3.0, |lab, time| lab.steer(heading(time * 200.0)))
            .events();
        assert_eq!(events, [], "{depth} m deep");
    }
}

#[test]
fn an_edge_in_reach_is_climbed_a_high_wall_is_not_and_a_ladder_lets_it_out_and_in() {
    let (mut lab, _) = afloat(Setting::default());
    lab.block(v(-9.0, 0.0, FAR), v(9.0, LINE + 0.95, 30.0));
    lab.steer(Vec3::z());
    lab.run_until(5.0, stands_on(LINE + 0.95));

    let (mut lab, _) = afloat(Setting::default());
    lab.block(v(-9.0, 0.0, FAR), v(9.0, 3.0, 30.0));
    assert_eq!(lab.walk(Vec3::z(), 4.0).moves(), ["swim"]);
    lab.ladder(Block::between(v(-0.3, -3.0, FAR - 0.1), v(0.3, 3.0, FAR)));
    lab.run_unchecked(4);
    assert_eq!(
        lab.run_until(4.0, stands_on(3.0)).moves(),
        ["climb", "mantle"]
    );
    assert_eq!(lab.walk(-Vec3::z(), 5.0).moves(), ["climb", "swim"]);
}

#[test]
fn it_follows_a_tide_and_falls_when_the_water_goes() {
    let (mut lab, water) = afloat(Setting::default());
    let body = lab.node(water).parent();
    let tide = lab.run_with(2.0, |lab, _| {
        _ = lab.graph()[body]
            .local_transform_mut()
            .offset(Vec3::y() * 0.005)
    });
    expect_near("the rise", tide.moved().y, 0.6, 0.05);
    lab.graph().remove_node(body);
    lab.run_until(1.5, stands_on(-5.0));
}

#[test]
fn a_river_runs_through_a_lake_and_a_ball_has_a_round_water_line() {
    let (mut lab, _) = afloat(Setting::default());
    let river = lab.water(v(-9.0, -3.0, 14.0), v(9.0, LINE - 0.2, 16.0));
    *lab.script::<Water>(river).current = Vec3::x();
    lab.run(1.5);
    expect(
        "the miss",
        (lab.run(1.0).moved() - Vec3::x()).norm(),
        ..0.03,
    );

    let mut lab = Lab::among(Setting::default(), &[]);
    let dome = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::ball(10.0),
        v(6.0, -4.0, 0.0),
        1.0,
    );
    lab.collider(lab.collider_of(dome)).set_is_sensor(true);
    lab.graph()[dome].add_script(Water::default());
    expect_near("the feet", lab.run(6.0).end().y, 4.0 - 1.3, 0.03);
}

#[test]
fn a_pool_on_a_ship_takes_its_swimmer_along() {
    let mut lab = Lab::among(Setting::default(), &[]);
    let water = lab.water(v(-4.0, 0.0, -4.0), v(4.0, 3.0, 4.0));
    let ship = lab.node(water).parent();
    lab.rigid_body(ship)
        .set_body_type(RigidBodyType::KinematicVelocityBased);
    lab.rigid_body(ship).set_lin_vel(Vec3::x() * 5.0);
    lab.run(3.0);
    expect_near("the speed", lab.run(1.0).moved().x, 5.0, 0.02);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_animal_swims_in_and_out_and_climbs_nothing() {
    for actor in [&FOX, &HORSE] {
        let mut lab = Lab::default();
        lab.ground(&[
            (-32.0, 0.0),
            (2.0, 0.0),
            (8.0, -3.0),
            (9.0, -3.0),
            (15.0, 0.0),
            (32.0, 0.0),
        ]);
        lab.block(v(-9.0, 0.0, 20.0), v(9.0, 1.6, 30.0));
        lab.water(v(-30.0, -5.0, 2.0), v(30.0, -0.1, 15.0));
        actor.enter(&mut lab, Vec3::zeros(), actor.standing[0]);
        lab.add_moves();
        let crossing = lab.walk(Vec3::z(), 10.0);
        assert_eq!(crossing.moves(), ["swim"]);
        assert!(
            crossing.lowest() > -2.2 && crossing.end().z > 18.0,
            "{:?}",
            crossing.end()
        );
        assert_eq!(lab.jump(1.5).moves(), [""; 0]);
    }
}

#[test]
fn a_character_with_no_traversal_walks_along_the_bottom() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.water(v(-30.0, 0.0, -30.0), v(30.0, 5.0, 30.0));
    lab.walk(Vec3::z(), 0.5);
    expect_near("the speed", lab.run(1.0).hugs().speed(), SPEED, 0.01);
}

#[test]
fn stacked_volumes_are_one_body_of_water() {
    let case = |setting: Setting, seams: &[f32], gap: f32| {
        println!("seams at {seams:?}, {gap} m wide");
        let mut lab = Lab::among(setting, &[]);
        let heights = [&[0.0], seams, &[6.0]].concat();
        for pair in heights.windows(2) {
            let bottom = if pair[0] > 0.0 { pair[0] + gap } else { 0.0 };
            lab.water(v(-9.0, bottom, -9.0), v(9.0, pair[1], 9.0));
        }
        lab.run(0.5);
        let rise = lab.run(3.5);
        expect_near("the speed", rise.moved().y / 3.5, 1.0, 0.03);
        let top = lab.capsule_span().1 / setting.scale;
        assert_eq!((rise.events(), lab.run(4.0).events()), (vec![], vec![]));
        expect("the height of the diver", top, ..1.7);
        expect_near("the feet", lab.position().y, 6.0 - 1.3, 0.03);
    };
    for seams in [&[3.0][..], &[1.0, 2.0, 3.0, 4.0, 5.0], &[5.5]] {
        for gap in [-0.2, 0.0, 0.01, 0.09] {
            case(Setting::default(), seams, gap);
        }
    }
    sweep_moves(&[Made::Boxes], |setting| case(setting, &[3.0], 0.0));
}

#[test]
fn volumes_side_by_side_are_swum_across_with_no_break() {
    for gap in [-0.5, 0.0, 0.02, 0.09] {
        for way in [0.0, 70.0] {
            let mut lab = Lab::among(Setting::default(), &[]);
            lab.water(v(-30.0, 0.0, -9.0), v(30.0, 3.0, 2.0));
            lab.water(v(-30.0, 0.0, 2.0 + gap), v(30.0, 3.0, 9.0));
            lab.run(4.0);
            lab.steer(heading(way));
            let crossing = lab.run_until(6.0, |now| now.position.z > 3.0);
            assert_eq!(crossing.events(), [], "{gap} m apart");
            expect("the sinking", crossing.start.y - crossing.lowest(), ..0.01);
        }
    }
}

impl Lab {
    fn dry_volume(&mut self, low: Vec3, high: Vec3) -> Handle<Node> {
        let volume = self.water(low, high);
        *self.script::<Water>(volume).dry = true;
        volume
    }
}

#[test]
fn a_dry_volume_is_walked_in_under_the_sea_and_a_pool_inside_it_is_wet() {
    let case = |setting: Setting, sea: f32, bottom: f32| {
        println!("the sea at {sea} m, dry from {bottom} m");
        let mut lab = Lab::among(setting, &[]);
        let hull = lab.dry_volume(v(-3.0, bottom, -3.0), v(3.0, 3.0, 14.0));
        lab.water(v(-30.0, -5.0, -30.0), v(30.0, sea, 30.0));
        lab.water(v(-3.0, 0.0, 10.0), v(3.0, 2.0, 14.0));
        lab.walk(Vec3::z(), 0.4);
        let walk = lab.run(0.5);
        expect_near("the speed", walk.hugs().speed(), SPEED, 0.02);
        assert_eq!((walk.moves(), lab.jump(1.0).moves()), (vec![], vec![]));
        lab.run_until(2.0, |now| now.mode == "swim");
        expect_near("the feet", lab.stop(4.0).end().y, 2.0 - 1.3, 0.03);
        *lab.script::<Water>(hull).dry = false;
        expect("the rise", lab.run(2.0).moved().y, 0.5..);
    };
    for sea in [2.5, 30.0] {
        for bottom in [-0.5, 0.0, 0.2] {
            case(Setting::default(), sea, bottom);
        }
    }
    sweep_moves(&[Made::Boxes], |setting| case(setting, 2.8, 0.0));
}

#[test]
fn a_diver_comes_up_in_the_air_of_a_diving_bell() {
    let mut lab = Lab::among(Setting::default(), &[]);
    lab.water(v(-30.0, 0.0, -30.0), v(30.0, 20.0, 30.0));
    lab.dry_volume(v(-2.0, 4.0, -2.0), v(2.0, 6.0, 2.0));
    expect_near("the feet", lab.run(7.0).end().y, 4.0 - 1.3, 0.03);
}
