//! Flying, and modes that a game writes.

#[path = "../../../../examples/wall_run/mode.rs"]
mod wall_run;

use crate::lab::*;
use fyrox::{
    generic_animation::machine::Parameter,
    scene::{animation::absm::AnimationBlendingStateMachine as StateMachine, mesh::Mesh},
};
use wall_run::WallRun;

#[test]
fn flight_goes_any_way_hovers_and_ends_in_a_fall() {
    sweep(&[Made::Boxes], |setting| {
        let mut lab = Lab::on_floor(setting);
        assert_eq!(lab.movement().mode(), "ground");
        lab.movement().enter_mode(Fly);
        let way = v(0.0, 0.6, 0.8);
        assert_eq!(
            lab.walk(way, 0.5).events(),
            [
                MovementEvent::LeftGround,
                MovementEvent::MoveStarted { mode: Fly::NAME }
            ]
        );
        expect(
            "the error",
            (lab.run(1.0).moved() - way * SPEED).norm(),
            ..0.05,
        );
        assert_eq!(lab.movement().mode(), Fly::NAME);
        lab.stop(0.5);
        expect("the sinking", lab.run(2.0).path_length(), ..0.001);

        expect_near("the climb", lab.jump(1.0).moved().y, 3.77, 0.1);
        lab.movement().release_jump();
        lab.movement().set_crouching(true);
        expect("the descent", lab.run(1.0).moved().y, ..-2.5);
        expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.001);
        lab.movement().leave_mode();
        lab.tick();
        assert_eq!(lab.movement().mode(), "air");
        assert_eq!(lab.run(2.0).landings().len(), 1);
    });
}

#[test]
fn a_mode_keeps_collision_facing_the_fit_the_velocity_and_the_animator() {
    let mut lab = Lab::with_player();
    lab.block(v(3.0, 0.0, -30.0), v(4.0, 9.0, 30.0));
    lab.movement().enter_mode(Fly);
    lab.walk(v(1.0, 0.5, 0.0), 2.0);
    assert!(lab
        .movement()
        .contacts()
        .iter()
        .any(|contact| contact.kind == ContactKind::Wall));
    expect("the way to the wall", lab.position().x, 2.5..2.9);

    let flight = lab.walk(-Vec3::x(), 1.0);
    let (last, body) = (flight.steps().last().unwrap() * 60.0, lab.body);
    expect(
        "the error in velocity",
        (lab.movement().velocity() - last).norm(),
        ..0.01,
    );
    expect(
        "the facing",
        lab.node(lab.find::<Mesh>()).look_vector().normalize().x,
        ..-0.99,
    );
    let (skin, capsule) = (lab.skin_span(|_| true), lab.capsule_span());
    expect_near("the capsule's top", capsule.1, skin.1, 0.05);
    expect_near("the capsule's bottom", capsule.0, skin.0.max(0.0), 0.05);
    let machine = lab
        .node(lab.find::<StateMachine>())
        .cast::<StateMachine>()
        .unwrap();
    let parameters = machine.machine().parameters();
    assert_eq!(parameters.get("grounded"), Some(&Parameter::Rule(false)));
    assert!(matches!(parameters.get("speed"), Some(Parameter::Weight(speed)) if *speed > 3.9));
    assert!(lab.script::<SlopeMovement>(body).is_active());
}

#[test]
fn flight_in_a_train_is_relative_to_it() {
    let deck = [Block::between(v(-4.0, -0.3, -8.0), v(4.0, 0.0, 8.0))];
    for build in Build::all().filter(|build| build.is_one_body) {
        let mut train = Vehicle::new(build, &deck, Vec3::zeros());
        train.reach(Vec3::z() * 20.0);
        train.lab.movement().enter_mode(Fly);
        train.walk(Vec3::y(), 0.3);
        expect(
            "the drift",
            train.walk(Vec3::zeros(), 2.0).end().xz().norm(),
            ..0.02,
        );
    }
}

/// Two floors with a gap of 7 m between them, and a wall along it. The character runs at the gap.
fn before_the_gap(setting: Setting) -> Lab {
    let mut lab = Lab::new(setting);
    lab.block(v(-9.0, -1.0, -2.0), v(1.0, 0.0, 4.0));
    lab.block(v(-9.0, -1.0, 11.0), v(1.0, 0.0, 20.0));
    lab.block(v(1.0, -5.0, -2.0), v(2.0, 5.0, 20.0));
    lab.stand_at(Vec3::zeros());
    lab.walk(v(0.3, 0.0, 1.0), 1.0);
    lab
}

#[test]
fn the_wall_run_crosses_a_gap_that_a_jump_does_not() {
    sweep(Made::SOLID, |setting| {
        for runs in [false, true] {
            let mut lab = before_the_gap(setting);
            if runs {
                lab.movement().add_mode(WallRun);
            }
            lab.jump(1.0);
            assert_eq!(lab.movement().mode() == WallRun::NAME, runs);
            assert_eq!(lab.run(2.0).end().y > 0.0, runs);
        }
    });
}

#[test]
fn the_wall_run_and_flight_replay_from_any_moment() {
    for start in [0, 10, 30, 50] {
        let mut lab = before_the_gap(Setting::default());
        lab.movement().add_mode(WallRun);
        lab.jump(start as f32 / 60.0);
        lab.expect_same_replay(|lab, tick| {
            if start + tick == 70 {
                lab.movement().jump();
            }
        });
        assert_eq!(
            lab.position().y > 2.0,
            start >= 30,
            "the kick, at {:?}",
            lab.position()
        );
        lab.expect_same_replay(|lab, tick| match tick {
            5 => lab.movement().enter_mode(Fly),
            10 => lab.movement().jump(),
            _ => {}
        });
        lab.expect_same_replay(|_, _| {});
    }
}

/// The same as in the manual.
struct Glide;

impl Mode for Glide {
    const NAME: &'static str = "glide";
    /// Seconds so far.
    type Data = f32;

    fn wants_to_start(&self, character: &ModeContext) -> Option<f32> {
        let is_falling = character.velocity().dot(&character.up()) < -3.0;
        (is_falling && character.is_jump_held() && !character.is_grounded()).then_some(0.0)
    }

    fn step(&self, character: &mut ModeContext, time: &mut f32) -> ModeFlow {
        *time += character.dt();
        let sinking = character.up() * -(1.0 + *time).min(2.5);
        let hit = character.slide(character.wanted_velocity() + sinking);
        match hit.is_none() && character.is_jump_held() {
            true => ModeFlow::Continue,
            false => ModeFlow::End,
        }
    }
}

#[test]
fn the_manuals_glide_slows_a_fall_and_lands() {
    let flat = |text: &str| text.split_whitespace().collect::<String>();
    let manual = include_str!("../../../../../docs/modes.md");
    let code = &manual
        [manual.find("impl Mode").unwrap()..manual.find("surefoot::SlopeMovement::").unwrap()];
    assert!(flat(include_str!("own_modes.rs")).contains(&flat(code)));

    let mut lab = Lab::on_floor(Setting::default());
    lab.movement().add_mode(Glide);
    lab.movement().teleport(Vec3::y() * 8.0);
    assert!(matches!(lab.jump(5.0).landings()[..], [impact] if impact < 2.6));
    assert_eq!(lab.movement().mode(), "ground");
}

/// Rolls along the ground for 0.4 s.
struct Dodge;

impl Mode for Dodge {
    const NAME: &'static str = "dodge";
    type Data = f32;

    fn step(&self, character: &mut ModeContext, time: &mut f32) -> ModeFlow {
        *time += character.dt();
        match *time < 0.41 && character.walk(Vec3::z() * 9.0) {
            true => ModeFlow::Continue,
            false => ModeFlow::End,
        }
    }
}

#[test]
fn a_mode_on_the_ground_takes_stairs() {
    let mut lab = Lab::default();
    lab.ground(&stairs(0.18, 0.28, 4));
    lab.stand_at(Vec3::zeros());
    lab.movement().enter_mode(Dodge);
    let dodge = lab.run(0.4);
    expect(
        "the miss",
        (dodge.stays_grounded().moved() - v(0.0, 0.72, 3.6)).norm(),
        ..0.1,
    );
    lab.run(0.1);
    assert_eq!(lab.movement().mode(), "ground");
}

/// Does all that a mode should not, and remembers `T`.
struct Wild<T>(T);

impl<T: Default + serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static> Mode
    for Wild<T>
{
    const NAME: &'static str = "wild";
    type Data = T;

    fn step(&self, character: &mut ModeContext, _: &mut T) -> ModeFlow {
        let wild = v(f32::NAN, f32::INFINITY, 1.0);
        assert_eq!(character.sweep(wild), None);
        assert_eq!(character.ray(wild, Vec3::x()), None);
        character.face(wild);
        character.walk(wild);
        character.slide(wild);
        character.slide(Vec3::x() * 100.0);
        ModeFlow::Continue
    }
}

#[test]
fn a_faulty_mode_gets_one_message_and_does_no_harm() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Moody");
    lab.movement().enter_mode(Wild(()));
    expect("the movement", lab.run(0.5).path_length(), ..0.001);
    let in_mode = lab.snapshot();
    for _ in 0..2 {
        lab.movement().enter_mode(Wild([0.0f64; 17]));
        lab.run(0.2);
        assert_eq!(lab.movement().mode(), "ground");
    }
    assert!(
        matches!(&warnings_about("Moody")[..], [only] if only.contains("\"wild\"") && only.contains("128 bytes"))
    );

    let mut other = Lab::on_floor(Setting::default());
    let body = other.body;
    other.graph()[body].set_name("Ignorant");
    other.replay(&in_mode, &[]);
    expect("the walk", other.walk(Vec3::z(), 1.0).moved().z, 3.5..);
    assert!(matches!(&warnings_about("Ignorant")[..], [only] if only.contains("`add_mode`")));
}
