//! `look_at`.

use super::*;

/// Degrees by which the head may miss.
const MISS: f32 = 5.0;
/// Degrees per second. A person's head turns no faster.
const FASTEST: f32 = 700.0;

fn assert_looks_round(person: Person) {
    let Person { mut lab, head, .. } = person;
    for (yaw, pitch) in [(0.0, 0.0), (60.0, 20.0), (-65.0, -25.0), (10.0, 35.0)] {
        let point = lab.shown_at(head.bone) + way(yaw, pitch) * 2.0;
        look_at(&mut lab, point);
        lab.run(0.7);
        let miss = worst(&mut lab, 1.0, |lab| head.miss(lab, point));
        expect(&format!("the miss at {yaw}, {pitch}"), miss, ..MISS);
    }
}

#[test]
fn the_head_finds_a_point_under_any_gravity_at_any_size_and_rate() {
    let case = |setting| assert_looks_round(Person::playing(&OWN, "run", setting));
    sweep_worlds(&[Made::Boxes], case);
    sweep(&[Made::Boxes], case);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_does_every_humanoids_as_it_stands_walks_and_runs() {
    for actor in HUMANOIDS {
        let gaits = actor.gaits.iter().map(|(clip, _)| *clip);
        for clip in gaits.chain([actor.standing[0]]) {
            assert_looks_round(Person::playing(actor, clip, Setting::default()));
        }
    }
}

#[test]
fn so_does_a_model_that_is_turned_or_mirrored_under_its_body() {
    for (turn, mirror) in [(40f32, 1.0), (0.0, -1.0)] {
        let mut person = Person::idle(&OWN);
        let lab = &mut person.lab;
        let model = *lab.node(lab.body).children().last().unwrap();
        lab.graph()[model]
            .local_transform_mut()
            .set_rotation(UnitQuaternion::new(Vec3::y() * turn.to_radians()))
            .set_scale(v(mirror, 1.0, 1.0));
        assert_looks_round(person);
    }
}

#[test]
fn the_head_stays_on_a_point_that_the_player_walks_or_runs_past() {
    for pace in [0.35, 1.0] {
        let Person { mut lab, head, .. } = Person::player();
        let point = v(2.0, 1.2, 9.0 * pace);
        look_at(&mut lab, point);
        lab.walk(Vec3::z() * pace, 0.8);
        let miss = worst(&mut lab, 1.5, |lab| head.miss(lab, point));
        expect("how far it has gone", lab.position().z, point.z - 0.5..);
        expect("the miss", miss, ..MISS);
    }
}

#[test]
fn a_point_to_look_or_aim_at_follows_a_shift_of_the_origin_once() {
    let (point, shift) = (v(3.0, 1.2, 3.0), v(100.0, 10.0, -50.0));
    for tell in [CharacterAnimator::look_at, CharacterAnimator::aim_at] {
        for tells_again in [false, true] {
            let [mut lab, mut twin] = [(); 2].map(|_| Person::player().lab);
            for lab in [&mut lab, &mut twin] {
                tell(lab.animator(), Some(point));
                lab.run_engine(60);
            }
            lab.shift_origin(Shift::RootNodes, shift);
            if tells_again {
                tell(lab.animator(), Some(point + shift));
            }
            for _ in 0..40 {
                lab.run_engine(1);
                twin.run_engine(1);
                let off = furthest(&twin.pose_on_body(), &lab.pose_on_body());
                expect("the difference from a twin that stayed", off, ..0.005);
            }
        }
    }
}

#[test]
fn the_head_goes_first_and_the_spine_helps_only_with_a_wide_turn() {
    let Person {
        mut lab,
        head,
        chest,
    } = Person::player();
    let eyes = lab.shown_at(head.bone);
    look_at(&mut lab, eyes + heading(25.0) * 5.0);
    lab.run(1.0);
    // The idle sways the chest by itself.
    let mut twin = Person::player();
    twin.lab.run(1.0);
    let turn = degrees(chest.way(&lab), twin.chest.way(&twin.lab));
    expect("the chest's turn", turn, ..0.5);

    look_at(&mut lab, eyes + heading(105.0) * 5.0);
    lab.run(0.15);
    let early = [head.yaw(&lab) - 25.0, chest.yaw(&lab)];
    lab.run(1.0);
    let late = [head.yaw(&lab) - 25.0, chest.yaw(&lab)];
    expect_near("the head's turn", head.yaw(&lab), 105.0, MISS);
    expect("the chest's", late[1], 30.0..55.0);
    let lead = early[0] / late[0] - early[1] / late[1];
    expect("the head's lead, as a share of the way", lead, 0.2..);
}

#[test]
fn a_point_that_wavers_behind_the_back_is_looked_for_over_one_shoulder() {
    let Person {
        mut lab,
        head,
        chest,
    } = Person::player();
    let eyes = lab.shown_at(head.bone);
    look_at(&mut lab, eyes + heading(160.0) * 3.0);
    lab.run(1.0);
    lab.run_with(3.0, |lab, time| {
        look_at(lab, eyes + heading(180.0 - 25.0 * (time * 5.0).cos()) * 3.0);
        expect("the head's turn", head.yaw(lab), 110.0..120.0);
        expect("the neck's", degrees(head.way(lab), chest.way(lab)), ..81.0);
    });

    // It changes sides by way of the front.
    let mut last = head.yaw(&lab);
    lab.run_with(2.5, |lab, time| {
        look_at(lab, eyes + heading(180.0 + 40.0 * time.min(2.0)) * 3.0);
        let change = head.yaw(lab) - std::mem::replace(&mut last, head.yaw(lab));
        expect("the head's speed", change.abs() * 60.0, ..FASTEST);
    });
    expect_near("the head's turn", head.yaw(&lab), -100.0, MISS);
}

#[test]
fn a_point_that_passes_overhead_or_through_the_head_does_not_snap_it() {
    for over in [2.0, 0.0] {
        let Person { mut lab, head, .. } = Person::player();
        let eyes = lab.shown_at(head.bone);
        let mut last = head.way(&lab);
        lab.run_with(4.0, |lab, time| {
            look_at(lab, eyes + v(0.0, over, 2.0 - time));
            let turn = degrees(std::mem::replace(&mut last, head.way(lab)), last);
            expect("the head's speed", turn * 60.0, ..FASTEST);
        });
    }
}

#[test]
fn with_no_point_or_one_that_is_no_number_the_head_eases_back_to_the_clip() {
    let nowhere = [f32::NAN, f32::INFINITY, f32::MAX].map(|bad| Some(v(bad, 0.0, 0.0)));
    for point in nowhere.into_iter().chain([None]) {
        let (Person { mut lab, head, .. }, mut twin) = (Person::idle(&OWN), Person::idle(&OWN).lab);
        look_at(&mut lab, v(5.0, 3.0, -1.0));
        expect("the speed out", head.top_speed(&mut lab, 1.0), ..FASTEST);
        lab.animator().look_at(point);
        let speed = head.top_speed(&mut lab, 0.5);
        expect("the speed back", speed, 100.0..FASTEST);
        twin.run(1.5);
        expect("the gap", gap_to_twin(&mut lab, &mut twin, 0.5), ..1.0e-5);
    }
}

#[test]
fn the_head_turns_as_fast_at_any_tick_rate() {
    let yaws = [30.0, 60.0, 240.0].map(|hertz| {
        let setting = Setting {
            hertz,
            ..Default::default()
        };
        let Person { mut lab, head, .. } = Person::playing(&OWN, "idle", setting);
        look_at(&mut lab, v(-3.0, 1.6, 5.0));
        lab.run(1.0);
        look_at(&mut lab, v(4.0, 1.6, 5.0));
        lab.run(0.2);
        head.yaw(&lab)
    });
    expect("the turn so far", yaws[1], 0.0..30.0);
    expect_near("that at 30 Hz", yaws[0], yaws[1], 1.0);
    expect_near("that at 240 Hz", yaws[2], yaws[1], 1.0);
}

#[test]
fn a_character_looks_in_a_cutscene_and_keeps_its_look_in_a_pause() {
    let Person { mut lab, head, .. } = Person::player();
    *lab.movement().enabled = false;
    let point = v(3.0, 1.0, 1.0);
    look_at(&mut lab, point);
    lab.run(1.0);
    for pause in PAUSES {
        for is_on in [true, false] {
            pause(&mut lab, is_on);
            let miss = worst(&mut lab, 0.2, |lab| head.miss(lab, point));
            expect("the miss", miss, ..MISS);
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_animal_is_left_alone_with_one_warning() {
    let [mut lab, mut twin] = [(); 2].map(|_| animated(&FOX, "Survey", Setting::default()));
    both(&mut lab, &mut twin, |lab| _ = lab.run(0.5));
    let body = lab.body;
    lab.graph()[body].set_name("a fox that is asked to look");
    look_at(&mut lab, v(3.0, 1.0, 1.0));
    lab.animator().flinch(Vec3::x());
    expect("the gap", gap_to_twin(&mut lab, &mut twin, 1.0), ..1.0e-6);
    let warnings = warnings_about("a fox that is asked to look");
    assert!(
        matches!(&warnings[..], [one] if one.contains("not a humanoid")),
        "{warnings:?}"
    );
}
