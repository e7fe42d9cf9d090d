//! The capsule lies along a body that does, and movement works with it.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

/// 1.84 m long and 0.4 m high.
fn crawler(setting: Setting) -> Lab {
    let (mut lab, rig) = Lab::rigged(setting);
    lab.lay_down(&rig);
    lab.run(1.0);
    lab
}

fn fox() -> Lab {
    let (mut lab, _) = wearing("Fox.glb", 0.01);
    lab.play_clip("Walk");
    lab.run(0.5);
    lab
}

/// How often the capsule goes from upright to lying or back.
fn flips(lab: &mut Lab, seconds: f32) -> usize {
    let mut stances = Vec::new();
    lab.run_with(seconds, |lab, _| {
        let (a, b, _) = lab.capsule_shape();
        stances.push(lab.lying_length() > (a.y - b.y).abs().max(0.01));
    });
    stances.dedup();
    stances.len() - 1
}

fn walks_over_a_hill(lab: &mut Lab) {
    let top = 4.0 * tan(30.0);
    lab.ground(&[(2.0, 0.0), (6.0, top), (9.0, top), (13.0, 0.0)]);
    let walk = lab.walk(Vec3::z(), 4.5);
    expect("the height reached", walk.hugs().apex(), top..top + 0.1);
    expect("the distance", walk.end().z, 15.5..);
    expect("the length", lab.lying_length(), 0.5..);
}

/// The wall is 5 cm from the capsule's side. Every tick checks that the capsule is not in it.
fn turns_beside_a_wall(lab: &mut Lab) {
    let (length, x) = (lab.lying_length(), lab.capsule_shape().2 + 0.05);
    lab.block(v(x, 0.0, -20.0), v(x + 0.1, 3.0, 20.0));
    lab.run(0.1);
    for way in [90.0, 180.0, -90.0, 0.0, 135.0, 45.0] {
        lab.movement().set_facing_direction(Some(heading(way)));
        for sample in &lab.run(0.5).hugs().samples {
            expect("the gap", sample.gaps.any, 0.0..);
        }
        let (a, b, _) = lab.capsule_shape();
        expect(
            "the alignment",
            (b - a).normalize().dot(&heading(way)).abs(),
            0.97..,
        );
        expect_near("the length", lab.lying_length(), length, 0.15);
    }
    lab.movement().set_facing_direction(None);
    for way in [80.0, -170.0, 100.0, 10.0, -90.0] {
        lab.walk(heading(way), 0.5).hugs();
    }
    expect("the side of the wall", lab.position().x, ..0.0);
}

#[test]
fn it_lies_down_and_gets_up_once_without_moving_the_body() {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    let start = lab.position();
    lab.lay_down(&rig);
    assert_eq!(flips(&mut lab, 1.5), 1);
    let (a, b, radius) = lab.capsule_shape();
    expect_near("the radius", radius, 0.2, 0.005);
    expect_near("the length", (b.z - a.z).abs() + 2.0 * radius, 1.84, 0.01);
    expect("the tilt", (b - a).xy().norm(), ..0.01);
    let transform = lab.graph()[rig.root].local_transform_mut();
    transform
        .set_rotation(UnitQuaternion::identity())
        .set_position(Vec3::zeros());
    assert_eq!(flips(&mut lab, 1.5), 1);
    expect("the lean", lab.lying_length(), ..0.001);
    expect_near("the top", lab.capsule_span().1, 1.8, 0.002);
    expect("the movement", (lab.position() - start).norm(), ..0.002);
}

#[test]
fn a_pose_that_wavers_between_the_two_does_not_flip_it() {
    for middle in [45f32, 50.0, 55.0, 60.0, 65.0] {
        let (mut lab, rig) = Lab::rigged(Setting::default());
        let mut stances = Vec::new();
        lab.run_with(3.0, |lab, time| {
            let lean = (middle + 2.0 * (time * 8.0).sin()).to_radians();
            let turn = UnitQuaternion::from_scaled_axis(Vec3::x() * lean);
            lab.graph()[rig.root]
                .local_transform_mut()
                .set_rotation(turn);
            stances.push(lab.lying_length() > 0.01);
        });
        stances.dedup();
        assert!(stances.len() <= 2, "at {middle} degrees: {stances:?}");
    }
}

#[test]
fn a_crouch_with_spread_arms_stays_upright() {
    let mut lab = Lab::with_player();
    lab.movement().set_crouching(true);
    assert_eq!(flips(&mut lab, 1.0), 0);
    let (mut lab, rig) = Lab::rigged(Setting::default());
    lab.pose(rig.head, v(0.0, 0.3, 0.0));
    lab.pose(rig.hands[0], v(0.9, 0.2, 0.0));
    lab.pose(rig.hands[1], v(-0.9, 0.2, 0.0));
    assert_eq!(flips(&mut lab, 1.0), 0);
}

#[test]
fn a_crawler_walks_over_a_hill() {
    sweep(Made::SOLID, |setting| {
        walks_over_a_hill(&mut crawler(setting))
    });
}

#[test]
fn a_crawler_turns_beside_a_wall() {
    sweep(Made::SOLID, |setting| {
        turns_beside_a_wall(&mut crawler(setting))
    });
}

#[test]
fn a_crawler_rests_and_turns_on_a_slope() {
    let mut lab = crawler(Setting::default());
    lab.ground(&ramp(30.0, 20.0));
    lab.walk(Vec3::z(), 2.5).hugs();
    lab.stop(0.5);
    let start = lab.position();
    for way in [90.0, 180.0, 300.0, 0.0] {
        lab.movement().set_facing_direction(Some(heading(way)));
        // As its uphill end swings away, it is set down again a tick later.
        lab.run(0.7).reports_grounded();
        expect("the creep", lab.run(1.0).hugs().path_length(), ..0.001);
    }
    expect("the drift", (lab.position() - start).norm(), ..0.02);
}

#[test]
fn a_crawler_takes_stairs_and_jumps() {
    let mut lab = crawler(Setting::default());
    assert_eq!(lab.jump(1.5).landings().len(), 1);
    lab.ground(&stairs(0.15, 0.35, 6));
    expect_near(
        "the top",
        lab.walk(Vec3::z(), 2.0).stays_grounded().end().y,
        0.91,
        0.01,
    );
    expect_near(
        "the bottom",
        lab.walk(-Vec3::z(), 2.5).stays_grounded().end().y,
        0.01,
        0.01,
    );
}

#[test]
fn a_crawler_can_reverse_in_a_duct_too_narrow_to_turn_in() {
    let mut lab = crawler(Setting::default());
    for x in [-0.45, 0.35] {
        lab.block(v(x, 0.0, -20.0), v(x + 0.1, 1.0, 20.0));
    }
    lab.walk(Vec3::z(), 0.5).hugs();
    lab.walk(-Vec3::z(), 1.0).hugs();
    expect(
        "the speed back",
        lab.run(0.5).hugs().speed(),
        0.98 * SPEED..,
    );
    expect("the way out sideways", lab.position().x.abs(), ..0.2);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_fox_lies_in_every_clip_walks_over_a_hill_and_turns_beside_a_wall() {
    let mut lab = fox();
    for clip in ["Survey", "Run", "Walk"] {
        lab.play_clip(clip);
        assert_eq!(flips(&mut lab, 3.5), 0, "{clip}");
        expect("the length", lab.lying_length(), 0.5..);
    }
    walks_over_a_hill(&mut lab);
    turns_beside_a_wall(&mut fox());
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_mannequin_lies_to_die_and_to_swim_and_for_nothing_upright() {
    let (mut lab, _) = wearing(MANNEQUIN, 1.0);
    for (clip, length) in lab.clips() {
        lab.play_clip("Idle_Loop");
        lab.run(0.7);
        lab.play_clip(&clip);
        let allowed = match &*clip {
            "Death01" | "Swim_Fwd_Loop" => 1..=1,
            "Roll" | "Roll_RM" => 0..=2,
            _ => 0..=0,
        };
        let flips = flips(&mut lab, length.min(3.0) - 0.05);
        assert!(allowed.contains(&flips), "{clip} flipped it {flips} times");
    }
}

/// Every tick checks that the capsule is in no solid.
#[test]
fn a_body_that_lies_down_gets_up_and_tucks_at_random_never_enters_the_level() {
    // Rare cases: turning on a slab over the floor, lying down on a slope, rising by a slanted roof.
    for_each_seed(60, &[69, 622, 878, 891, 993, 4058], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let made = Made::SOLID[seed as usize % 2];
        let mut lab = Lab::new(Setting {
            made,
            ..Default::default()
        });
        lab.blocks(&arena(random));
        let body = lab.spawn(Vec3::zeros());
        lab.graph()[body].add_script(DynamicCapsule::default());
        let rig = Rig::under(&mut lab, body, Vec3::zeros());
        for _ in 0..16 {
            match random.gen_range(0..6) {
                0 | 1 => lab.lay_down(&rig),
                2 => lab.graph()[rig.root].set_local_transform(Default::default()),
                3 => lab.tuck(&rig, random.gen_range(0.0..0.5)),
                _ => lab.movement().jump(),
            }
            let walk = lab.walk(heading(random.gen_range(0.0..360.0)), 0.4);
            expect("the height", walk.end().y, -0.6..8.0);
        }
    });
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn leaving_out_the_fox_s_tail_shortens_it() {
    let mut lab = fox();
    let (length, body) = (lab.lying_length(), lab.body);
    let (tail, _) = lab.graph().find_by_name(body, "b_Tail01_012").unwrap();
    lab.fitter().ignored_nodes.push(tail);
    lab.run(1.0).hugs();
    expect("the shortening", length - lab.lying_length(), 0.25..0.6);
}
