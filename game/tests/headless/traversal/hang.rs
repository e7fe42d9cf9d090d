use super::*;

const HIGH: f32 = 3.1;

#[test]
fn a_ledge_at_full_reach_is_hung_from_shimmied_along_and_climbed() {
    sweep_moves(Made::SOLID, |setting| {
        for height in [2.35, 3.3] {
            let mut lab = Lab::among(setting, &[ledge(height, 9.0)]);
            lab.hang();
            let still = lab.run(1.0);
            expect("the tremble", still.path_length(), ..0.005);
            expect_near("the feet", still.end().y, height - 2.0, 0.03);
            for way in [Vec3::x(), -Vec3::x()] {
                let shimmy = lab.walk(way, 1.0);
                expect("the miss", (shimmy.moved() - way).norm(), ..0.06);
            }
            lab.steer(Vec3::z());
            assert_eq!(lab.run_until(1.5, stands_on(height)).moves(), ["mantle"]);
        }
    });
}

#[test]
fn pushing_on_from_the_jump_hangs_for_a_moment_and_climbs() {
    let mut lab = Lab::among(Setting::default(), &[ledge(HIGH, 9.0)]);
    lab.jump_at(heading(30.0), 0.7);
    assert_eq!(
        lab.run_until(2.0, stands_on(HIGH)).moves(),
        ["hang", "mantle"]
    );
}

#[test]
fn it_drops_by_crouching_or_pulling_back_and_jumps_up_or_away() {
    let hanging = || {
        let mut lab = Lab::among(Setting::default(), &[ledge(HIGH, 9.0)]);
        lab.hang();
        lab
    };
    let mut lab = hanging();
    lab.movement().set_crouching(true);
    lab.tick();
    lab.movement().set_crouching(false);
    assert_eq!(lab.run_until(1.0, stands_on(0.0)).moves(), [""; 0]);

    let mut lab = hanging();
    lab.steer(-Vec3::z());
    assert_eq!(lab.run_until(1.0, stands_on(0.0)).moves(), [""; 0]);

    let mut lab = hanging();
    lab.movement().jump();
    assert_eq!(lab.run_until(1.5, stands_on(HIGH)).moves(), ["mantle"]);

    let mut lab = hanging();
    lab.steer(-Vec3::z());
    let leap = lab.jump(1.0);
    assert!(
        leap.apex() > 1.0 && leap.moved().z < -3.0,
        "{:?}",
        leap.moved()
    );
}

#[test]
fn a_shimmy_goes_round_outer_and_inner_corners_with_the_key_held() {
    sweep_moves(Made::SOLID, |setting| {
        let block = Block::between(v(-9.0, 0.0, WALL), v(1.0, HIGH, 9.0));
        let mut lab = Lab::among(setting, &[block]);
        lab.hang();
        let round = lab.walk(Vec3::x(), 3.0);
        assert_eq!(round.time_in("hang"), round.samples.len() as f32 * round.dt);
        expect(
            "the miss",
            (round.end() - v(1.32, HIGH - 2.0, WALL + 1.5)).norm(),
            ..0.15,
        );

        let wing = Block::between(v(1.0, 0.0, -9.0), v(9.0, HIGH, 9.0));
        let mut lab = Lab::among(setting, &[block, wing]);
        lab.hang();
        let round = lab.walk(Vec3::x(), 2.0);
        assert_eq!(round.moves(), ["hang"]);
        expect(
            "the miss",
            (round.end() - v(0.68, HIGH - 2.0, WALL - 1.64)).norm(),
            ..0.15,
        );
    });
}

#[test]
fn a_shimmy_follows_a_sloping_edge_and_stops_where_the_edge_does() {
    for &made in Made::SOLID {
        let setting = Setting {
            made,
            ..Default::default()
        };
        let mut lab = Lab::among(
            setting,
            &[ledge(HIGH, 9.0).turned(Vec3::z() * 15.0, v(0.0, HIGH, WALL))],
        );
        lab.hang();
        let moved = lab.walk(Vec3::x(), 2.0).moved();
        expect_near("the slope", moved.y / moved.x, tan(15.0), 0.02);

        for near in [WALL, 0.0] {
            let tower = Block::between(v(1.5, 0.0, near), v(9.0, 9.0, 9.0));
            let mut lab = Lab::among(setting, &[ledge(HIGH, 9.0), tower]);
            lab.hang();
            let shimmy = lab.walk(Vec3::x(), 3.0);
            assert_eq!(lab.movement().mode(), "hang");
            expect("the way made", shimmy.end().x, 1.0..1.55);
        }
    }
}

#[test]
fn a_cornice_is_hung_from_but_not_climbed() {
    let cornice = Block::between(v(-9.0, HIGH - 0.1, WALL - 0.12), v(9.0, HIGH, WALL));
    let mut lab = Lab::among(Setting::default(), &[ledge(9.0, 1.0), cornice]);
    lab.hang();
    assert_eq!(lab.walk(Vec3::z(), 1.0).moves(), ["hang"]);
    expect_near("the shimmy", lab.walk(Vec3::x(), 1.0).moved().x, 1.0, 0.05);
}
