//! A game shifts the world's origin, and everything keeps its place in the level.

use crate::lab::*;

fn walking_at_a_wall() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(9.0, 2.0)]);
    lab.walk(heading(20.0), 0.6);
    lab
}

fn in_the_air_at_a_wall() -> Lab {
    let mut lab = walking_at_a_wall();
    lab.jump(0.4);
    lab
}

fn hanging() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(3.0, 2.0)]);
    lab.hang();
    lab
}

fn swimming() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[]);
    lab.water(v(-9.0, 0.0, -9.0), v(9.0, 4.0, 9.0));
    lab.walk(Vec3::x(), 1.0);
    lab
}

fn on_a_crate() -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    let shape = ColliderShape::cuboid(0.5, 0.5, 0.5);
    lab.add_body(RigidBodyType::Dynamic, shape, Vec3::y() * 0.5, 20.0);
    lab.stand_at(v(0.2, 1.0, 0.0));
    lab
}

const CASES: [fn() -> Lab; 6] = [
    walking_at_a_wall,
    in_the_air_at_a_wall,
    hanging,
    swimming,
    on_a_crate,
    on_a_lift_in_the_open,
];

fn assert_keeps_up(lab: &mut Lab, twin: &mut Lab, by: Vec3) {
    assert_keeps_within(0.005, lab, twin, by);
}

fn assert_keeps_within(bound: f32, lab: &mut Lab, twin: &mut Lab, by: Vec3) {
    for tick in 0..120 {
        twin.run_engine(1);
        lab.run_engine(1);
        let apart = lab.world_place(lab.body) - by - twin.world_place(twin.body);
        expect(
            &format!("the way off in tick {tick}"),
            apart.norm(),
            ..bound,
        );
        assert_eq!(lab.movement().mode(), twin.movement().mode());
    }
}

#[test]
fn a_character_goes_on_as_one_that_is_not_shifted() {
    let ways = [Lab::shift_origin, Lab::shift_origin_later];
    for (index, case) in CASES.into_iter().enumerate() {
        for how in [Shift::RootNodes, Shift::OneParent] {
            for (by, shift) in [v(1000.0, 0.0, -30.0), v(0.0, 20.0, 0.0)]
                .into_iter()
                .flat_map(|by| ways.map(|way| (by, way)))
            {
                println!("case {index}, by {by:?}, {how:?}");
                let [mut twin, mut lab] = [case(), case()];
                for lab in [&mut twin, &mut lab] {
                    lab.shift_origin(how, Vec3::zeros());
                    lab.run_engine(3);
                }
                shift(&mut lab, how, by);
                assert_keeps_up(&mut lab, &mut twin, by);
            }
        }
    }
}

#[test]
fn the_origin_may_be_shifted_just_before_a_save_or_just_after_a_load() {
    let by = v(100.0, 20.0, -50.0);
    for (index, case) in CASES.into_iter().enumerate() {
        for (before, after) in [(by, Vec3::zeros()), (Vec3::zeros(), by)] {
            for unscripted in [0.0, 0.1] {
                println!("case {index}, by {before:?} before, {unscripted} s with no scripts");
                let (mut twin, mut lab) = (case().reloaded_after(unscripted), case());
                lab.shift_origin(Shift::RootNodes, before);
                let mut lab = lab.reloaded_after(unscripted);
                lab.shift_origin(Shift::RootNodes, after);
                // With no scripts a loaded crate sinks a little, and alone it tells the shift less exactly.
                let bound = if unscripted > 0.0 { 0.02 } else { 0.005 };
                assert_keeps_within(bound, &mut lab, &mut twin, by);
            }
        }
    }
}

#[test]
fn the_origin_may_be_shifted_in_a_pause() {
    let pauses: [fn(&mut Lab, bool); 2] = [
        |lab, is_paused| lab.switches.paused = is_paused,
        |lab, is_paused| *lab.graph().physics.enabled = !is_paused,
    ];
    let shifts = [v(100.0, 20.0, 0.0), v(0.0, 0.0, -30.0)];
    for (index, case) in CASES.into_iter().enumerate() {
        for (kind, pause) in pauses.into_iter().enumerate() {
            println!("case {index}, pause {kind}");
            let [mut twin, mut lab] = [case(), case()];
            for (lab, shifts) in [(&mut twin, Default::default()), (&mut lab, shifts)] {
                pause(lab, true);
                lab.run_unchecked(3);
                for by in shifts {
                    lab.shift_origin(Shift::RootNodes, by);
                    lab.run_unchecked(3);
                }
                pause(lab, false);
            }
            assert_keeps_up(&mut lab, &mut twin, shifts.iter().sum());
        }
    }
}

#[test]
fn a_disabled_rider_that_is_shifted_or_put_elsewhere_starts_from_there() {
    let moves: [fn(&mut Lab); 2] = [
        |lab| lab.shift_origin(Shift::RootNodes, v(100.0, 0.0, 0.0)),
        |lab| lab.pose(lab.body, v(15.0, -1.99, 0.0)),
    ];
    for put in moves {
        let mut lab = on_a_lift_in_the_open();
        let shape = ColliderShape::cuboid(20.0, 0.5, 20.0);
        lab.add_body(RigidBodyType::Static, shape, -Vec3::y() * 2.5, 1.0);
        let body = lab.body;
        lab.graph()[body].set_enabled(false);
        lab.run_engine(60);
        put(&mut lab);
        lab.run_engine(2);
        let place = lab.position();
        lab.graph()[body].set_enabled(true);
        lab.run_engine(3);
        let moved = (lab.position() - place).xz();
        expect("the level way from there", moved.norm(), ..0.2);
    }
}
