//! How the placed feet, the legs and the trunk look from tick to tick.

use crate::lab::*;
use fyrox::scene::{mesh::Mesh, ragdoll::Ragdoll};

/// Skin that is less than this many metres over a flat floor touches it.
const TOUCHING: f32 = 0.01;
/// Seconds after a change of pace in which the clips are still blending.
const BLEND: f32 = 0.4;

fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

fn place(lab: &Lab, bone: &str) -> Vec3 {
    lab.shown_at(lab.bone(bone))
}

/// With foot placement, and without.
fn twins(take: Take, course: Course) -> [Lab; 2] {
    [true, false].map(|places_feet| take.start(course, places_feet))
}

fn idle(actor: &Actor, way: f32) -> Take<'_> {
    Take::new(actor, (actor.standing[0], 0.0), way)
}

fn leaves_a_flat_floor_alone(actor: &Actor) {
    for gait in actor.gaits.iter().chain([&(actor.standing[0], 0.0)]) {
        let mut labs = twins(Take::new(actor, *gait, 0.0), Course::Level);
        labs.iter_mut().for_each(|lab| lab.run_unchecked(90));
        for _ in 0..90 {
            labs.iter_mut().for_each(|lab| lab.run_unchecked(1));
            let off = furthest(&labs[0].joints(), &labs[1].joints());
            expect(&format!("{} in {}", actor.file, gait.0), off, ..0.003);
        }
    }
}

#[test]
fn on_a_flat_floor_the_pose_is_as_authored() {
    leaves_a_flat_floor_alone(&OWN);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_it_is_on_other_rigs() {
    HUMANOIDS
        .into_iter()
        .chain(ANIMALS)
        .for_each(leaves_a_flat_floor_alone);
}

/// The furthest that either foot slides while it touches the floor. A foot may roll: it is the
/// skin that touches in both of two ticks that must keep still. At a steady pace the pose is the
/// clip's own, so that does not count.
fn slide(lab: &mut Lab, seconds: f32, steer: impl Fn(&mut Lab, f32)) -> f32 {
    let (mut before, mut slid, mut worst) = (OWN.soles(lab), [Vec3::zeros(); 2], 0f32);
    let (mut motion, mut changed_at) = (Vec::new(), 0.0);
    lab.run_with(seconds, |lab, time| {
        let soles = OWN.soles(lab);
        let now = vec![
            lab.movement().velocity(),
            lab.node(lab.find::<Mesh>()).look_vector(),
        ];
        if motion.is_empty() || furthest(&motion, &now) > 0.2 {
            (motion, changed_at) = (now, time);
        }
        for (foot, slid) in slid.iter_mut().enumerate() {
            let pairs = before[foot].iter().zip(&soles[foot]);
            let touching = pairs.filter(|(was, is)| was.y.max(is.y) < TOUCHING);
            let moves: Vec<_> = touching.map(|(was, is)| is - was).collect();
            *slid = if moves.is_empty() || time > changed_at + BLEND {
                Vec3::zeros()
            } else {
                *slid + middle(&moves)
            };
            worst = worst.max(slid.xz().norm());
        }
        before = soles;
        steer(lab, time);
    });
    worst
}

#[test]
fn a_planted_foot_stays_through_starts_stops_and_turns() {
    type Steering = fn(&mut Lab, f32);
    let moves: [(&str, Steering); 5] = [
        ("a start and a stop", |lab, time| {
            lab.steer(if time < 1.1 { Vec3::z() } else { Vec3::zeros() })
        }),
        ("a start to the side", |lab, time| {
            lab.steer(if time < 1.3 { Vec3::x() } else { Vec3::zeros() })
        }),
        ("an about-turn", |lab, time| {
            lab.steer(Vec3::z() * (1.2 - time).signum())
        }),
        ("a circle", |lab, time| lab.steer(heading(time * 120.0))),
        ("a turn on the spot", |lab, time| {
            lab.movement()
                .set_facing_direction(Some(heading(time.min(1.5) * 120.0)))
        }),
    ];
    let mut failures = Vec::new();
    for (name, steer) in moves {
        for (speed, hertz) in [(1.5, 60.0), (4.0, 60.0), (4.0, 30.0), (4.0, 144.0)] {
            let [held, free] = [true, false].map(|holds| {
                let mut lab = Lab::new(Setting {
                    hertz,
                    ..Default::default()
                });
                lab.floor();
                lab.add_npc(Vec3::zeros());
                (*lab.movement().move_speed, *lab.feet().hold_feet) = (speed, holds);
                slide(&mut lab, 2.5, steer)
            });
            println!("{name} at {speed} m/s and {hertz} Hz: {held:.3} m, or {free:.3} m unheld");
            failures
                .extend((held > 0.007 || free < 0.04).then_some((name, speed, hertz, held, free)));
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}

/// The most that the head is thrown along `way`, beside a twin with no foot placement.
fn lean_along(way: Vec3, setting: f32, steer: impl Fn(f32) -> Vec3) -> f32 {
    let mut labs = twins(Take::new(&OWN, ("idle", 0.0), 0.0), Course::Level);
    *labs[0].feet().lean = setting;
    let leans = (0..60).map(|tick| {
        let [leant, upright] = labs.each_mut().map(|lab| {
            *lab.movement().move_speed = SPEED;
            lab.steer(steer(tick as f32 / 60.0));
            lab.tick();
            place(lab, "head")
        });
        (leant - upright).dot(&way)
    });
    leans.fold(0.0, f32::max)
}

#[test]
fn the_body_leans_a_little_into_a_start_and_a_turn_and_not_at_0() {
    let (start, turn) = (
        |_| Vec3::z(),
        |time: f32| heading((time - 0.5).max(0.0) * 120.0),
    );
    expect(
        "into a start",
        lean_along(Vec3::z(), 1.0, start),
        0.05..0.25,
    );
    expect("into a turn", lean_along(Vec3::x(), 1.0, turn), 0.05..0.25);
    expect(
        "at 0",
        lean_along(Vec3::z(), 0.0, start) + lean_along(Vec3::x(), 0.0, turn),
        ..0.001,
    );
}

#[test]
fn the_sole_lies_along_a_slope_under_any_gravity_and_at_any_size_and_rate() {
    let case = |setting: Setting| {
        let course = Course::Slope(30.0);
        for way in [0.0, 90.0, 180.0] {
            let lab = Take {
                setting,
                ..idle(&OWN, way)
            }
            .start(course, true);
            for mut sole in OWN.soles(&lab) {
                expect_near("the clearance", course.clearance(&sole), 0.0, 0.015);
                sole.retain(|point| course.clearance(&[*point]) < 0.02);
                let (heel, toe) = extent(&sole, heading(way));
                expect("the length that touches", toe - heel, 0.13..);
            }
        }
        let (planted, swinging) = Take {
            setting,
            ..Take::new(&OWN, OWN.gaits[0], 0.0)
        }
        .misses(course, true);
        expect("the miss in a walk", planted.max(swinging), ..0.03);
    };
    sweep_worlds(&[Made::Boxes], case);
    sweep(&[Made::Mesh], case);
}

/// How far each knee is ahead of the line from its hip to its ankle.
fn knees(lab: &Lab, way: f32) -> [f32; 2] {
    ["l", "r"].map(|side| {
        let [hip, knee, ankle] =
            ["thigh", "shin", "foot"].map(|bone| place(lab, &format!("{bone}_{side}")));
        let forward = (ankle - hip).normalize().cross(&heading(way + 90.0));
        (knee - hip).dot(&forward)
    })
}

/// The most that any joint's move in one tick differs from its move in the tick before, in metres.
fn worst_jerk(lab: &mut Lab, ticks: usize, mut each_tick: impl FnMut(&Lab)) -> f32 {
    let frames: Vec<_> = (0..ticks)
        .map(|_| {
            lab.run_unchecked(1);
            each_tick(lab);
            // The body itself, which comes first, takes each stair at once.
            lab.joints().split_off(1)
        })
        .collect();
    let jerks = frames.windows(3).map(|three| {
        let steady: Vec<_> = three[0]
            .iter()
            .zip(&three[1])
            .map(|(a, b)| 2.0 * b - a)
            .collect();
        furthest(&steady, &three[2])
    });
    jerks.fold(0.0, f32::max)
}

#[test]
fn knees_stay_bent_forward_and_nothing_pops() {
    let mut failures = Vec::new();
    for course in [Course::Slope(30.0), Course::Stairs] {
        for (gait, way) in OWN
            .gaits
            .iter()
            .flat_map(|gait| [0.0, 50.0, 180.0].map(|way| (gait, way)))
        {
            let take = Take::new(&OWN, *gait, way);
            let authored = worst_jerk(&mut take.start(Course::Level, false), 120, |_| {});
            let placed = worst_jerk(&mut take.start(course, true), 120, |lab| {
                knees(lab, way)
                    .into_iter()
                    .for_each(|knee| expect("the knee's bend", knee, 0.01..));
            });
            println!("{gait:?} at {way}° on {course:?}: {placed:.3} m, authored {authored:.3} m");
            // Half a riser more than the clip's own would show as a jump.
            failures
                .extend((placed > authored + RISE / 2.0).then_some((gait, way, course, placed)));
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn a_standing_character_does_not_tremble() {
    for course in [Course::Slope(30.0), Course::Stairs] {
        for (way, z) in [(0.0, 5.0), (40.0, 5.1), (90.0, 5.2), (180.0, 5.25)] {
            let [placed, authored] = twins(
                Take {
                    z,
                    ..idle(&OWN, way)
                },
                course,
            )
            .map(|mut lab| worst_jerk(&mut lab, 240, |_| {}));
            expect(
                &format!("the jerk at {way}° on {course:?}"),
                placed - authored,
                ..0.001,
            );
        }
    }
}

#[test]
fn an_animal_pitches_with_the_ground_unless_tilt_is_0() {
    for (course, tilt, pitch) in [
        (Course::Slope(25.0), 1.0, 25.0),
        (Course::Slope(25.0), 0.0, 0.0),
        (Course::Stairs, 1.0, 28.0),
    ] {
        let mut lab = Lab::default();
        course.build(&mut lab);
        let feet = lab.spawn_beast(v(0.0, course.height(7.0), 6.0));
        lab.place_feet();
        *lab.feet().tilt = tilt;
        lab.run(2.0);
        let legs: Vec<_> = lab.feet().found_legs().collect();
        let hip = |foot| lab.shown_at(legs.iter().find(|leg| leg.foot == foot).unwrap().thigh);
        expect_near(
            "the pitch",
            degrees(hip(feet[2]) - hip(feet[0]), Vec3::z()),
            pitch,
            if course == Course::Stairs { 10.0 } else { 1.0 },
        );
        for foot in feet.into_iter().filter(|_| tilt > 0.0) {
            let sole = lab.skin(|node| node.handle() == foot || node.parent() == foot);
            expect_near("a hoof", course.clearance(&sole), 0.0, 0.015);
        }
    }
}

#[test]
fn a_foot_over_a_ledge_finds_the_edge_and_the_body_does_not_sink() {
    for edge in [0.0, 0.05, 0.12] {
        let mut lab = Lab::default();
        lab.block(v(-5.0, -3.0, -5.0), v(edge, 0.0, 5.0));
        OWN.enter(&mut lab, Vec3::zeros(), "idle");
        lab.run(0.5);
        let hips = place(&lab, "hips").y;
        lab.place_feet();
        lab.run(1.5);
        for mut sole in OWN.soles(&lab) {
            sole.retain(|point| point.x < edge);
            expect_near("the sole", extent(&sole, Vec3::y()).0, 0.0, 0.015);
        }
        expect_near("the hips", place(&lab, "hips").y, hips, 0.03);
    }
}

#[test]
fn the_feet_stay_on_a_sloping_deck_that_moves() {
    let deck = Block::between(v(-3.0, -0.5, -3.0), v(3.0, 0.0, 3.0))
        .turned(v(0.0, 0.0, 25.0), Vec3::zeros());
    for build in Build::all().filter(|build| build.is_one_body && build.setting.hertz == 60.0) {
        let mut ride = Vehicle::new(build, &[deck], v(0.0, 0.1, 0.0));
        ride.lab.wear(OWN.file, 1.0);
        ride.lab.play_clip("idle");
        ride.lab.hold_pose();
        ride.lab.place_feet();
        ride.run(1.0);
        let aboard = |ride: &Vehicle| -> Vec<_> {
            OWN.soles(&ride.lab)
                .concat()
                .into_iter()
                .map(|point| point - ride.lab.shown_at(ride.bodies[0]))
                .collect()
        };
        let start = aboard(&ride);
        for sole in OWN.soles(&ride.lab) {
            let gaps = sole.iter().map(|point| point.y - point.x * tan(25.0));
            expect_near("the clearance", gaps.fold(f32::MAX, f32::min), 0.0, 0.015);
        }
        for velocity in [v(3.0, 2.0, 4.0), v(-2.0, -2.0, 0.0)] {
            ride.reach(velocity);
            expect("the slip", furthest(&start, &aboard(&ride)), ..0.02);
        }
    }
}

#[test]
fn the_feet_turn_with_a_turntable() {
    let mut lab = Lab::default();
    let shape = ColliderShape::cuboid(4.0, 0.5, 4.0);
    let table = lab.add_body(
        RigidBodyType::KinematicVelocityBased,
        shape,
        v(0.0, -0.5, 0.0),
        1.0,
    );
    OWN.enter(&mut lab, v(2.0, 0.0, 0.0), "idle");
    lab.hold_pose();
    lab.place_feet();
    lab.run(1.0);
    lab.rigid_body(table).set_ang_vel(Vec3::y());
    lab.run(0.2);
    let aboard = |lab: &Lab| -> Vec<_> {
        let back = lab.node(table).local_transform().rotation().inverse();
        OWN.soles(lab)
            .concat()
            .into_iter()
            .map(|point| back * point)
            .collect()
    };
    let start = aboard(&lab);
    lab.run_with(3.0, |lab, _| {
        expect("the slip", furthest(&start, &aboard(lab)), ..0.02)
    });
}

#[test]
fn it_fades_out_in_the_air_for_a_ragdoll_and_when_switched_off() {
    type Cause = fn(&mut Lab);
    let causes: [(&str, Cause); 3] = [
        ("a jump", |lab| lab.movement().jump()),
        ("a ragdoll", |lab| {
            let [ragdoll, _] = lab.add_ragdoll(lab.body);
            *lab.graph()[ragdoll]
                .cast_mut::<Ragdoll>()
                .unwrap()
                .is_active = true;
        }),
        ("the switch", |lab| {
            let body = lab.body;
            if let Some(feet) = lab.graph()[body].try_get_script_mut::<FootPlacement>() {
                *feet.enabled = false;
            }
        }),
    ];
    for (name, cause) in causes {
        let mut labs = twins(idle(&OWN, 90.0), Course::Slope(30.0));
        let difference = |labs: &[Lab; 2]| furthest(&labs[0].joints(), &labs[1].joints());
        let mut last = difference(&labs);
        expect("the difference at first", last, 0.05..);
        labs.iter_mut().for_each(cause);
        for _ in 0..24 {
            labs.iter_mut().for_each(|lab| lab.run_unchecked(1));
            let now = difference(&labs);
            expect(
                &format!("one tick's change after {name}"),
                (now - std::mem::replace(&mut last, now)).abs(),
                ..0.06,
            );
        }
        expect(&format!("what is left after {name}"), last, ..0.005);
    }
}
