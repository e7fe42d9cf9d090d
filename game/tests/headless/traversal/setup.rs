//! Settings, events and messages.

use super::*;
use fyrox::{
    generic_animation::machine::Parameter, scene::animation::absm::AnimationBlendingStateMachine,
};
use surefoot::{checks::FaultKind, preset::Preset};

#[test]
fn each_move_can_be_switched_off_by_a_preset() {
    for name in ["mantle", "vault", "hang", "slide", "climb", "swim"] {
        let made = [true, false].map(|is_allowed| {
            let mut lab = Lab::among(Setting::default(), &[]);
            let text = format!("(version: 1, traversal: ({name}: (allowed: {is_allowed})))");
            let body = lab.body;
            Preset::parse(&text)
                .unwrap()
                .apply_to(&mut lab.graph()[body]);
            match name {
                "mantle" => lab.blocks(&[ledge(1.8, 9.0)]),
                "vault" => lab.blocks(&[ledge(1.0, 0.3)]),
                "hang" => lab.blocks(&[ledge(3.0, 9.0)]),
                "climb" => _ = lab.ladder(ledge(9.0, 1.0)),
                "swim" => _ = lab.water(v(-9.0, 0.0, WALL), v(9.0, 4.0, 20.0)),
                _ => {}
            }
            lab.movement().set_sprinting(true);
            lab.jump_at(Vec3::z(), 0.7);
            lab.movement().set_jump_vetoed(name == "slide");
            lab.run(0.2);
            lab.movement().set_crouching(name == "slide");
            lab.run(1.0).moves().contains(&name)
        });
        assert_eq!(made, [true, false], "{name}");
    }
}

#[test]
fn with_nothing_to_climb_the_path_is_the_same_as_without_it() {
    let [without, with] = [false, true].map(|has_moves| {
        let mut lab = Lab::new(Setting::default());
        lab.ground(&ramp(25.0, 6.0));
        lab.stand_at(Vec3::zeros());
        if has_moves {
            lab.add_moves();
        }
        let run = lab.run_with(6.0, |lab, time| {
            lab.steer(heading(time * 25.0));
            lab.movement().set_crouching((2.0..3.0).contains(&time));
            if time % 1.5 < 0.01 {
                lab.movement().jump();
            }
        });
        run.end()
    });
    assert_eq!(without, with);
}

#[test]
fn the_animator_reports_the_mode_and_each_start_and_end_is_an_event() {
    let mut lab = Lab::with_player();
    lab.blocks(&[ledge(3.0, 9.0)]);
    let node = lab.find::<AnimationBlendingStateMachine>();
    fn machine(lab: &mut Lab, node: Handle<Node>) -> &mut AnimationBlendingStateMachine {
        lab.graph()[node].cast_mut().unwrap()
    }
    machine(&mut lab, node)
        .machine_mut()
        .set_parameter("mode_hang", Parameter::Rule(false));
    let counts = |lab: &mut Lab| {
        (
            machine(lab, node).machine().layers().len(),
            lab.clips().len(),
        )
    };
    let before = counts(&mut lab);
    lab.jump_at(Vec3::z(), 0.7);
    let run = lab.run_with(3.0, |lab, _| {
        let mode = lab.movement().mode();
        assert_eq!(lab.script::<CharacterAnimator>(lab.body).mode(), mode);
        let rule = machine(lab, node)
            .machine()
            .parameters()
            .get("mode_hang")
            .copied();
        assert_eq!(rule, Some(Parameter::Rule(mode == "hang")));
    });
    let (hang, mantle) = (Traversal::HANG_MODE, Traversal::MANTLE_MODE);
    let mut events = run.events();
    events.retain(|event| !matches!(event, MovementEvent::Landed { .. }));
    use MovementEvent::*;
    let expected = [
        Jumped,
        LeftGround,
        MoveStarted { mode: hang },
        MoveEnded { mode: hang },
        MoveStarted { mode: mantle },
        MoveEnded { mode: mantle },
    ];
    assert_eq!(events, expected);
    assert_eq!(run.landings(), [0.0]);
    assert_eq!(counts(&mut lab), before, "nothing is left of the clips");
}

#[test]
fn a_mode_of_the_games_own_takes_the_place_of_the_move_of_its_name() {
    struct Never;
    impl Mode for Never {
        const NAME: &'static str = Traversal::MANTLE_MODE;
        type Data = ();

        fn step(&self, _: &mut ModeContext, _: &mut ()) -> ModeFlow {
            ModeFlow::End
        }
    }
    let mut lab = Lab::among(Setting::default(), &[ledge(1.8, 9.0)]);
    lab.movement().add_mode(Never);
    lab.jump_at(Vec3::z(), 0.7);
    expect_near("the jump", lab.run(2.0).apex(), 1.2, 0.03);
}

#[test]
fn a_game_that_is_saved_in_a_crawl_crawls_on() {
    let mut lab = Lab::among(
        Setting::default(),
        &[Block::between(v(-9.0, 0.9, 3.5), v(9.0, 2.5, 10.0))],
    );
    lab.start_slide();
    lab.run_until(3.0, |now| now.mode == "crawl");
    lab.save("crawling.rgs");
    let mut lab = Lab::from_save("crawling.rgs");
    lab.watch_first_character();
    lab.movement().set_crouching(false);
    lab.movement().set_sprinting(false);
    assert_eq!(lab.walk(Vec3::z(), 4.0).moves(), ["crawl"]);
    expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
}

#[test]
fn each_mistake_is_told_once_and_listed() {
    let mut lab = Lab::among(Setting::default(), &[ledge(1.8, 9.0)]);
    let (mut surface, mut water) = (Surface::default(), Water::default());
    (*surface.grip, *surface.conveyor, *surface.tag) =
        (f32::NAN, Vec3::repeat(f32::NAN), "é".repeat(17));
    *water.current = Vec3::repeat(f32::INFINITY);
    let stray = at(Vec3::zeros())
        .with_name("Stray moves")
        .with_script(Traversal::default());
    let stray = PivotBuilder::new(stray.with_script(surface).with_script(water))
        .build(lab.graph())
        .to_base();
    let body = lab.body;
    lab.graph()[body].set_name("Slow climber");
    *lab.moves().mantle.duration = f32::NAN;
    lab.jump_at(Vec3::z(), 0.7);
    lab.run_until(1.5, stands_on(1.8));
    lab.run(2.0);
    assert_eq!(warnings_about("Slow climber").len(), 1);

    let faults = checks::check(lab.graph(), stray);
    use FaultKind::*;
    let kinds: Vec<_> = faults.iter().map(|fault| fault.kind).collect();
    assert_eq!(
        kinds,
        [
            NoCharacter,
            BadValue,
            NoCollider,
            BadValue,
            BadValue,
            NoSensor,
            BadValue
        ]
    );
    assert_eq!(warnings_about("Stray moves").len(), faults.len());
}
