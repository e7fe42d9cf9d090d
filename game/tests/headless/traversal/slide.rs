use super::*;

fn bar(near: f32, far: f32) -> Block {
    Block::between(v(-9.0, 0.9, near), v(9.0, 2.5, far))
}

impl Lab {
    /// Sprints along +Z, and crouches at z = 2.
    pub(super) fn start_slide(&mut self) {
        self.movement().set_sprinting(true);
        self.steer(Vec3::z());
        self.run_until(3.0, |now| now.position.z > 2.0);
        self.movement().set_crouching(true);
    }
}

#[test]
fn a_crouch_in_a_sprint_slides_under_a_bar_and_ends_in_a_crouch() {
    sweep_moves(Made::SOLID, |setting| {
        let mut lab = Lab::among(setting, &[bar(3.5, 4.5)]);
        lab.start_slide();
        let slide = lab.run(2.5);
        assert_eq!(slide.hugs().moves(), ["slide"]);
        expect("the slide's length", slide.end().z, 7.5..);
        expect_near("the speed after it", lab.run(0.5).speed(), 1.4, 0.05);
        expect_near(
            "the crouch",
            lab.capsule_span().1 / setting.scale,
            1.1,
            0.01,
        );
        lab.movement().set_crouching(false);
        lab.run(0.5);
        expect_near(
            "the height",
            lab.capsule_span().1 / setting.scale,
            HEIGHT,
            0.002,
        );
    });
}

#[test]
fn a_crouch_in_a_run_does_not() {
    let mut lab = Lab::among(Setting::default(), &[bar(3.5, 4.5)]);
    lab.walk(Vec3::z(), 0.6);
    lab.movement().set_crouching(true);
    let walk = lab.run(2.0);
    assert_eq!(walk.moves(), [""; 0]);
    expect("the way made", walk.end().z, ..3.5);
}

#[test]
fn with_no_headroom_it_crawls_on_until_there_is_some() {
    sweep_moves(Made::SOLID, |setting| {
        let mut lab = Lab::among(setting, &[bar(3.5, 10.0)]);
        lab.start_slide();
        lab.run(0.5);
        lab.movement().set_crouching(false);
        lab.movement().jump();
        assert_eq!(lab.run(1.5).moves(), ["slide", "crawl"]);
        expect("the way made at rest", lab.stop(1.0).moved().norm(), ..0.05);
        expect_near("the speed", lab.walk(Vec3::z(), 1.0).speed(), 1.0, 0.05);
        lab.run_until(3.0, |now| now.position.z > 12.0).hugs();
        expect_near(
            "the height",
            lab.capsule_span().1 / setting.scale,
            HEIGHT,
            0.002,
        );
    });
}

#[test]
fn it_gains_speed_downhill_and_loses_it_uphill() {
    let [down, level, up] = [-25.0, 0.0, 20.0].map(|degrees| {
        let mut lab = Lab::new(Setting::default());
        lab.ground(&ramp(degrees, 29.0));
        lab.climber_at(Vec3::zeros());
        lab.start_slide();
        lab.run(0.5);
        let speed = lab.run(0.1).speed();
        expect(
            "the speed",
            lab.run(2.0).stays_grounded().top_speed_in_moves(),
            ..TOP_SPEED,
        );
        speed
    });
    assert!(
        down > 7.0 && level < 5.0 && up < 3.0,
        "{down}, {level} and {up} m/s"
    );
}

#[test]
fn stairs_are_slid_up_and_down_with_no_jolt() {
    for (rise, hertz) in [0.28, -0.28, -0.15]
        .into_iter()
        .flat_map(|rise| [(rise, 60.0), (rise, 240.0)])
    {
        let mut lab = Lab::new(Setting {
            hertz,
            ..Default::default()
        });
        lab.ground(&stairs(rise, 0.7, 9));
        lab.climber_at(-Vec3::z() * 3.0);
        lab.movement().set_sprinting(true);
        lab.walk(Vec3::z(), 0.7);
        lab.movement().set_crouching(true);
        let slide = lab.run(1.5);
        assert_eq!(slide.reports_grounded().moves(), ["slide"]);
        expect("the speed", slide.top_speed_in_moves(), ..TOP_SPEED);
        expect("the way made", slide.moved().z, 4.5..);
    }
}

#[test]
fn a_jump_a_wall_or_standing_up_ends_it() {
    let mut lab = Lab::among(Setting::default(), &[]);
    lab.start_slide();
    lab.run(0.2);
    expect("the jump", lab.jump(0.6).apex(), 1.1..);

    let mut lab = Lab::among(Setting::default(), &[ledge(3.0, 1.0)]);
    lab.start_slide();
    expect("the slide", lab.run(1.0).time_in("slide"), 0.05..0.2);

    let mut lab = Lab::among(Setting::default(), &[]);
    lab.start_slide();
    lab.run(0.2);
    lab.movement().set_crouching(false);
    assert_eq!(lab.run(0.5).moves(), [""; 0]);
    expect_near("the speed", lab.run(0.2).speed(), 6.5, 0.05);
}

#[test]
fn a_slide_off_a_drop_or_into_a_jump_keeps_its_speed_through_the_air() {
    let case = |setting: Setting, drop: f32, jumps: bool| {
        println!("{drop} m, jumps: {jumps}");
        let mut lab = Lab::new(setting);
        lab.ground(&[(-32.0, 0.0), (WALL, 0.0), (WALL, -drop), (32.0, -drop)]);
        lab.climber_at(Vec3::zeros());
        lab.start_slide();
        lab.run(0.05);
        if jumps {
            lab.movement().jump();
        }
        lab.run_until(1.0, |now| now.mode == "air");
        let flight = lab.run_until(2.0, |now| now.mode != "air");
        let speeds = flight.steps().map(|step| step.z / flight.dt);
        expect("the least speed", speeds.fold(f32::MAX, f32::min), 5.4..6.5);
        assert_eq!(lab.run(0.2).moves(), ["slide"]);
    };
    for drop in [0.6, 1.0, 2.0, 6.0] {
        case(Setting::default(), drop, false);
        case(Setting::default(), drop, true);
    }
    sweep_moves(&[Made::Boxes], |setting| case(setting, 2.0, false));
}
