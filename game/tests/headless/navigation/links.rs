//! Followers cross each kind of link, however they come to it.

use super::{trips::RATES, *};

fn cross(obstacle: Obstacle, setting: Setting, has_moves: bool) {
    println!("{obstacle:?}, {setting:?}");
    let (mut lab, navmesh, goal) = course(obstacle, setting, has_moves);
    let links = lab.links(navmesh);
    assert!(
        links.iter().any(|link| link.kind == obstacle.kind()),
        "{links:?}"
    );
    for (hertz, start) in
        RATES
            .into_iter()
            .zip([v(-2.0, 0.0, -2.0), v(3.5, 0.0, 2.5), v(-3.5, 0.0, 2.0)])
    {
        lab.setting.hertz = hertz;
        lab.put(start);
        assert!(
            lab.trip(goal, 14.0).is_some(),
            "{hertz} Hz: {:?}",
            lab.position()
        );
    }
    assert_eq!(lab.missed_links(links, setting.hertz), []);
}

#[test]
fn a_plain_character_drops_slides_and_jumps() {
    for obstacle in Obstacle::PLAIN {
        for (made, hertz) in [(Made::Boxes, 144.0), (Made::Mesh, 30.0)] {
            cross(
                obstacle,
                Setting {
                    made,
                    hertz,
                    ..Default::default()
                },
                false,
            );
        }
    }
}

#[test]
fn one_with_moves_mantles_vaults_climbs_and_swims() {
    for obstacle in Obstacle::WITH_MOVES {
        for (made, hertz) in [(Made::Boxes, 30.0), (Made::Mesh, 144.0)] {
            cross(
                obstacle,
                Setting {
                    made,
                    hertz,
                    ..Default::default()
                },
                true,
            );
        }
    }
}

#[test]
fn links_work_at_any_size_under_any_gravity_and_far_from_the_origin() {
    let tilted = UnitQuaternion::from_scaled_axis(v(0.9, 0.4, 0.3));
    let settings = [
        Setting {
            scale: 0.5,
            ..Default::default()
        },
        Setting {
            scale: 2.0,
            origin: v(3000.0, 200.0, -2000.0),
            ..Default::default()
        },
        Setting {
            turn: tilted,
            ..Default::default()
        },
    ];
    for setting in settings {
        for obstacle in [
            Obstacle::Gap,
            Obstacle::Ledge,
            Obstacle::LadderUp,
            Obstacle::Pool,
        ] {
            cross(obstacle, setting, true);
        }
    }
}

#[test]
fn the_complete_character_crosses_them_too() {
    for obstacle in Obstacle::PLAIN.into_iter().chain(Obstacle::WITH_MOVES) {
        let mut lab = Lab::default();
        let goal = obstacle.build(&mut lab);
        lab.add_npc(v(-2.0, 0.0, -2.0));
        lab.add_moves();
        let body = lab.body;
        lab.graph()[body].add_script(PathFollower::default());
        lab.bake();
        assert!(
            lab.trip(goal, 14.0).is_some(),
            "{obstacle:?}: {:?}",
            lab.position()
        );
    }
}

#[test]
fn it_gets_there_at_two_frames_a_second() {
    for obstacle in [
        Obstacle::Drop,
        Obstacle::Ledge,
        Obstacle::LadderUp,
        Obstacle::LadderDown,
        Obstacle::Gap,
    ] {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), true);
        lab.run(0.2);
        lab.setting.hertz = 2.0;
        assert!(
            lab.trip(goal, 25.0).is_some(),
            "{obstacle:?}: {:?}",
            lab.position()
        );
    }
}

#[test]
fn game_code_that_sets_the_gait_in_every_tick_spoils_no_jump() {
    for (obstacle, sprints, crouches) in [
        (Obstacle::WideGap, false, false),
        (Obstacle::Gap, true, false),
        (Obstacle::Gap, false, true),
    ] {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), false);
        lab.follower().go_to(goal);
        lab.run_with(14.0, |lab, _| {
            lab.movement().set_sprinting(sprints);
            lab.movement().set_crouching(crouches);
        });
        expect("the distance left", (lab.position() - goal).norm(), ..0.25);
        assert_eq!(lab.movement().is_crouching(), crouches);
    }
}

#[test]
fn a_game_that_is_saved_on_a_link_goes_on() {
    for (obstacle, mode) in [
        (Obstacle::WideGap, "air"),
        (Obstacle::LadderUp, "climb"),
        (Obstacle::Pool, "swim"),
    ] {
        let (mut lab, _, goal) = course(obstacle, Setting::default(), true);
        lab.follower().go_to(goal);
        lab.run(0.3);
        while lab.movement().mode() != mode {
            lab.run_unchecked(1);
            assert_eq!(lab.follower().status(), PathStatus::Walking);
        }
        lab.run_unchecked(5);
        lab.save("on_a_link.rgs");
        let mut loaded = Lab::from_save("on_a_link.rgs");
        loaded.watch_first_character();
        for lab in [&mut lab, &mut loaded] {
            lab.run_engine(600);
            expect("the distance left", (lab.position() - goal).norm(), ..0.25);
        }
    }
}

#[test]
fn it_chases_a_target_up_a_ladder_into_water_and_back() {
    for (obstacle, place) in [
        (Obstacle::LadderUp, v(-1.0, 6.0, 8.0)),
        (Obstacle::Pool, v(0.0, -1.6, 7.0)),
    ] {
        let (mut lab, _, _) = course(obstacle, Setting::default(), true);
        let chaser = lab.body;
        lab.climber_at(place);
        let quarry = lab.body;
        lab.script::<PathFollower>(chaser).follow(quarry);
        for place in [place, v(2.0, 0.0, -4.0)] {
            lab.movement().teleport(place);
            lab.run_engine(600);
            expect(
                "the distance",
                (lab.place_of(chaser) - lab.position()).norm(),
                ..1.0,
            );
        }
    }
}

#[test]
fn a_link_that_has_been_walled_up_is_given_up_for_another() {
    let (mut lab, _, goal) = course(Obstacle::Step, Setting::default(), false);
    lab.block(v(-4.0, 0.0, 2.9), v(1.0, 5.0, 3.4));
    assert!(lab.trip(goal, 20.0).is_some(), "{:?}", lab.position());
}
