//! Strides, starts, stops, pivots and jumps, judged by the skin and the bones.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

fn bone(lab: &Lab, name: &str) -> Vec3 {
    lab.shown_at(lab.bone(name)) - lab.shown_at(lab.body)
}

/// The shipped player, with or without its `FootPlacement`.
fn player(places_feet: bool) -> Lab {
    let mut lab = Lab::with_player();
    if !places_feet {
        lab.remove_script::<FootPlacement>();
    }
    lab
}

/// One foot in one tick.
#[derive(Clone, Copy, Debug)]
struct Sole {
    height: f32,
    /// The m/s at which its lowest point has slid since the last tick.
    slip: f32,
    /// Metres that its middle is ahead of the body, along Z.
    ahead: f32,
}

/// Each tick's feet.
fn soles(lab: &mut Lab, actor: &Actor, seconds: f32) -> Vec<Vec<Sole>> {
    let mut last = actor.soles(lab);
    let ticks = (0..(seconds * lab.setting.hertz).round() as usize).map(|_| {
        lab.run_unchecked(1);
        let now = actor.soles(lab);
        let feet = now.iter().zip(&last).map(|(now, last)| {
            let pairs = now.iter().zip(last);
            let (low, before) = pairs
                .min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)))
                .unwrap();
            Sole {
                height: low.y.max(before.y),
                slip: (low - before).xz().norm() * lab.setting.hertz,
                ahead: now.iter().map(|point| point.z).sum::<f32>() / now.len() as f32
                    - lab.shown_at(lab.body).z,
            }
        });
        let feet = feet.collect();
        last = now;
        feet
    });
    ticks.collect()
}

/// The median m/s at which the soles slide while they are down and not swinging forward.
fn usual_slip(ticks: &[Vec<Sole>]) -> f32 {
    let floor = -percentile_95(ticks.iter().flatten().map(|sole| -sole.height).collect());
    let pairs = ticks
        .windows(2)
        .flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let planted =
        pairs.filter(|(last, now)| now.height < floor.max(0.0) + 0.02 && now.ahead < last.ahead);
    let mut slips = Vec::from_iter(planted.map(|(_, now)| now.slip));
    slips.sort_by(f32::total_cmp);

    slips[slips.len() / 2]
}

#[test]
fn the_mannequin_takes_as_many_steps_as_people_do_and_does_not_skate() {
    let people = [
        (1.04, 101.0),
        (1.32, 116.0),
        (1.62, 128.0),
        (2.5, 162.0),
        (3.5, 171.0),
        (4.5, 183.0),
    ];
    for (speed, steps) in people {
        let places_feet = speed > 2.0;
        let mut lab = player(places_feet);
        *lab.movement().move_speed = speed;
        lab.walk(Vec3::z(), 1.0);
        let ticks = soles(&mut lab, &OWN, 4.0);

        let left_leads = |tick: usize| ticks[tick][0].ahead > ticks[tick][1].ahead;
        let passes = Vec::from_iter(
            (1..ticks.len()).filter(|tick| left_leads(*tick) && !left_leads(tick - 1)),
        );
        let cadence =
            7200.0 * (passes.len() - 1) as f32 / (passes[passes.len() - 1] - passes[0]) as f32;
        println!(
            "{speed} m/s: {cadence:.0} steps a minute, sliding {:.2} m/s",
            usual_slip(&ticks)
        );
        expect_near(
            &format!("the cadence at {speed} m/s"),
            cadence,
            steps,
            steps * 0.05,
        );
        expect(
            &format!("the slip at {speed} m/s"),
            usual_slip(&ticks),
            ..if places_feet { 0.05 } else { 0.3 },
        );
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn from_half_to_one_and_a_half_times_its_speed_a_gait_slides_no_more_than_its_clip() {
    let mut misses = Vec::new();
    for actor in [&OWN].into_iter().chain(HUMANOIDS).chain(ANIMALS) {
        for (index, (gait, speed)) in actor.gaits.iter().enumerate() {
            let mut lab = actor.with_own_machine(Setting::default());
            lab.block(v(-9.0, -1.0, 0.0), v(9.0, 0.0, 90.0));
            *lab.animator().run_speed = if index == 0 { 100.0 } else { 0.0 };
            lab.steer(Vec3::z());
            let [own, slow, fast] = [1.0, 0.5, 1.5].map(|share| {
                *lab.feet().enabled = share != 1.0;
                *lab.movement().move_speed = speed * share;
                lab.run_unchecked(60);
                usual_slip(&soles(&mut lab, actor, 2.0))
            });
            let line = format!(
                "{} {gait}: {slow:.2} and {fast:.2}, the bare clip {own:.2} m/s",
                actor.file
            );
            println!("{line}");
            // Legs with no knees can be neither warped nor locked, and slide by a share of the speed.
            let most = if actor.file == KENNEY.file {
                own * 1.5
            } else {
                own.max(0.3)
            };
            if slow.max(fast) > most {
                misses.push(line);
            }
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn a_stop_plants_a_foot_ahead_within_a_seventh_of_a_second_wherever_the_stride_is() {
    for (extra_ticks, places_feet) in (0..41).step_by(3).zip([true, false].into_iter().cycle()) {
        let mut lab = player(places_feet);
        lab.walk(Vec3::z(), 1.0 + extra_ticks as f32 / 60.0);
        lab.steer(Vec3::zeros());
        let ticks = soles(&mut lab, &OWN, 1.5);
        let what = |what: &str| format!("{what} after {extra_ticks} more ticks");
        let brakes = |side: usize| {
            ticks[9..22].iter().all(|feet| {
                feet[side].height < 0.02 && feet[side].ahead > 0.1 && feet[side].slip < 0.3
            })
        };
        assert!(
            brakes(0) || brakes(1),
            "{}: {:.2?}",
            what("no foot brakes"),
            &ticks[8..14]
        );
        for sole in &ticks[89] {
            expect(&what("a foot's height at rest"), sole.height, -0.01..0.01);
            expect(&what("its place"), sole.ahead, -0.1..0.2);
        }
    }
}

#[test]
fn a_start_pushes_off_one_foot_and_swings_the_other_ahead() {
    let mut lab = player(true);
    lab.steer(Vec3::z());
    let ticks = soles(&mut lab, &OWN, 0.4);
    let pushes = |side: usize| {
        ticks[..8]
            .iter()
            .all(|feet| feet[side].height < 0.02 && feet[side].slip < 0.6)
    };
    let side = (0..2)
        .find(|side| pushes(*side))
        .unwrap_or_else(|| panic!("{:.2?}", &ticks[..8]));
    let ahead = ticks
        .iter()
        .map(|feet| feet[1 - side].ahead)
        .fold(f32::MIN, f32::max);
    expect("the other foot's lead", ahead, 0.25..);
    let trail = ticks
        .iter()
        .map(|feet| feet[0].ahead.max(feet[1].ahead))
        .fold(f32::MAX, f32::min);
    expect("the front foot's least lead", trail, -0.2..);
}

#[test]
fn a_reversal_pivots_on_a_planted_foot_with_the_hips_low_and_the_head_first() {
    for extra_ticks in (0..41).step_by(8) {
        let mut lab = player(true);
        lab.walk(Vec3::z(), 1.0 + extra_ticks as f32 / 60.0);
        lab.steer(-Vec3::z());
        let (mut ticks, mut lowest, mut lead) = (Vec::new(), f32::MAX, 0.0f32);
        for _ in 0..20 {
            ticks.extend(soles(&mut lab, &OWN, 1.0 / 60.0));
            lowest = lowest.min(bone(&lab, "hips").y);
            let turn = |name| degrees(lab.node(lab.bone(name)).side_vector(), Vec3::x());
            lead = lead.max(turn("head") - turn("hips"));
        }
        let pivots = |side: usize| {
            ticks[8..11]
                .iter()
                .all(|feet| feet[side].height < 0.02 && feet[side].ahead > 0.0)
        };
        assert!(pivots(0) || pivots(1), "{:.2?}", &ticks[8..14]);
        expect("the hips' lowest", lowest, ..0.88);
        expect("the head's lead", lead, 20.0..);
    }
}

#[test]
fn a_run_along_a_wall_does_not_lean_into_it() {
    let mut lab = player(true);
    lab.block(v(-30.0, 0.0, 1.0), v(30.0, 3.0, 2.0));
    lab.walk(heading(40.0), 1.5);
    lab.run_with(1.0, |lab, _| {
        expect(
            "the trunk's reach",
            extent(&OWN.trunk(lab), Vec3::z()).1,
            ..1.04,
        )
    });
}

#[test]
fn a_turn_on_the_spot_takes_steps() {
    let mut lab = player(true);
    lab.movement().set_facing_direction(Some(heading(150.0)));
    let ticks = soles(&mut lab, &OWN, 1.5);
    for side in 0..2 {
        let highest = ticks
            .iter()
            .map(|feet| feet[side].height)
            .fold(0.0, f32::max);
        expect("a foot's lift", highest, 0.03..);
    }
    let planted = ticks.iter().flatten().filter(|sole| sole.height < 0.01);
    expect(
        "the slip",
        percentile_95(planted.map(|sole| sole.slip).collect()),
        ..0.3,
    );
}

#[test]
fn a_running_jump_leaps_from_one_leg_and_a_second_jump_from_the_other() {
    let split = |lab: &Lab| bone(lab, "shin_l").z - bone(lab, "shin_r").z;
    for extra_ticks in (0..41).step_by(8) {
        let mut lab = player(true);
        *lab.movement().jumping.air_jumps = 1;
        lab.walk(Vec3::z(), 1.0 + extra_ticks as f32 / 60.0);
        lab.jump(0.4);
        let first = split(&lab);
        expect("the knees' split", first.abs(), 0.3..);
        lab.jump(0.4);
        expect(
            "their split after the second",
            split(&lab) * first.signum(),
            ..-0.3,
        );
    }
    let mut lab = player(true);
    *lab.movement().jumping.air_jumps = 1;
    lab.jump(0.5);
    let before = lab.pose_on_body();
    lab.jump(0.2);
    expect(
        "a second jump's change of pose",
        furthest(&lab.pose_on_body(), &before),
        0.25..,
    );
}

#[test]
fn a_landing_sinks_the_hips_standing_or_running() {
    for way in [Vec3::zeros(), Vec3::z()] {
        let mut lab = player(true);
        let lowest = |lab: &mut Lab, seconds| {
            let mut lowest = f32::MAX;
            lab.run_with(seconds, |lab, _| lowest = lowest.min(bone(lab, "hips").y));
            lowest
        };
        lab.walk(way, 1.0);
        let usual = lowest(&mut lab, 0.7);
        lab.jump(0.3);
        lab.run_until(2.0, |now| now.state == GroundState::Walkable);
        expect(
            "the hips' sinking",
            usual - lowest(&mut lab, 0.5),
            0.05..0.25,
        );
    }
}

/// Steers, sprints, crouches and jumps at random, in this tick or not.
fn press_at_random(lab: &mut Lab, random: &mut StdRng) {
    match random.gen_range(0..100) {
        0..=2 => lab.steer(heading(random.gen_range(0..8) as f32 * 45.0)),
        3 => lab.steer(heading(random.gen_range(0.0..360.0)) * random.gen_range(0.1..1.0)),
        4 | 5 => lab.steer(Vec3::zeros()),
        6 => lab.movement().set_sprinting(random.gen()),
        7 => lab.movement().set_crouching(random.gen_bool(0.3)),
        8 => lab.movement().jump(),
        _ => {}
    }
}

/// The most metres by which any joint's move in the world changes from one tick to the next.
fn worst_jerk(lab: &mut Lab, ticks: usize, mut before_tick: impl FnMut(&mut Lab)) -> f32 {
    let root = lab.bone("root");
    let joints = |lab: &Lab| {
        let nodes = lab.engine.scenes[lab.scene]
            .graph
            .traverse_iter(root)
            .skip(1);
        Vec::from_iter(nodes.map(|(_, node)| node.global_position()))
    };
    let (mut past, mut worst) = (Vec::<Vec<Vec3>>::new(), 0.0f32);
    for _ in 0..ticks {
        before_tick(lab);
        lab.run_unchecked(1);
        past.push(joints(lab));
        if let [.., a, b, c] = &past[..] {
            let expected = Vec::from_iter(a.iter().zip(b).map(|(a, b)| b * 2.0 - a));
            worst = worst.max(furthest(&expected, c));
        }
    }
    worst
}

#[test]
fn random_input_jerks_no_joint_by_over_twice_what_a_sprint_does() {
    let start = || {
        let mut lab = player(true);
        lab.block(v(-200.0, -1.0, -200.0), v(200.0, 0.0, 200.0));
        lab
    };
    let mut lab = start();
    lab.movement().set_sprinting(true);
    lab.walk(Vec3::z(), 1.0);
    let sprint = worst_jerk(&mut lab, 180, |_| {});
    for_each_seed(3, &[], |seed| {
        let (mut lab, mut random) = (start(), StdRng::seed_from_u64(seed));

        let worst = worst_jerk(&mut lab, 3600, |lab| press_at_random(lab, &mut random));
        println!("{worst} m, against {sprint} in a sprint");
        expect("the jerk", worst, ..2.0 * sprint);
    });
}

#[test]
fn none_of_it_changes_the_body_s_path_or_its_facing() {
    let [mut plain, mut lab] = [false, true].map(|is_animated| {
        let mut lab = player(true);
        lab.remove_script::<DynamicCapsule>();
        if !is_animated {
            lab.remove_script::<CharacterAnimator>();
        }
        lab
    });
    let mut randoms = [(); 2].map(|()| StdRng::seed_from_u64(1));
    for _ in 0..600 {
        for (lab, random) in [&mut plain, &mut lab].into_iter().zip(&mut randoms) {
            press_at_random(lab, random);
            lab.run_unchecked(1);
        }
        expect(
            "the gap",
            (lab.position() - plain.position()).norm(),
            ..0.001,
        );
        assert_eq!(lab.movement().front(), plain.movement().front());
    }

    // The capsule follows the jump's own clip, and not the leap that is drawn over it.
    let [with, without] = [true, false].map(|leaps| {
        let mut lab = player(true);
        *lab.animator().leaps = leaps;
        lab.walk(Vec3::z(), 1.0);
        lab.jump(1.3)
            .samples
            .into_iter()
            .map(|now| now.position)
            .collect::<Vec<_>>()
    });
    expect("a leap's gap", furthest(&with, &without), ..0.001);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_change_of_gait_keeps_the_feet_in_turn_on_a_machine_that_rewinds_its_clips() {
    for actor in [&REALISTIC, &KNIGHT, &CYBERPUNK] {
        let mut lab = actor.with_own_machine(Setting::default());
        *lab.feet().enabled = false;
        let threshold = *lab.animator().run_speed;
        lab.steer(Vec3::z());
        let mut ticks = Vec::new();
        for change in 0..9 {
            *lab.movement().move_speed = threshold * [0.8, 1.1][change % 2];
            ticks.extend(soles(&mut lab, actor, 0.62));
        }
        let (mut passes, mut leader) = (Vec::new(), 0);
        for (tick, feet) in ticks.iter().enumerate() {
            if feet[1 - leader].ahead > feet[leader].ahead + 0.03 {
                leader = 1 - leader;
                passes.extend((tick > 40).then_some(tick));
            }
        }

        for three in passes.windows(3) {
            let change = (three[2] - three[1]) as f32 / (three[1] - three[0]) as f32;
            expect(
                &format!("a step's time over the last on {}", actor.file),
                change,
                0.6..1.67,
            );
        }
    }
}
