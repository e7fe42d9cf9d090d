//! The pose, the view, the controls and a journey go on after a save or a copy, and through a shift
//! of the world's origin. Each case is judged against a twin that nothing has happened to.

mod controls;
mod interruptions;
mod journeys;
mod models;
mod pose;
mod saved_text;
mod upper_body;

use crate::lab::*;
use fyrox::{
    core::algebra::Vector2,
    scene::{
        animation::{
            absm::AnimationBlendingStateMachine as StateMachine, AnimationContainer,
            AnimationPlayer,
        },
        camera::Camera,
    },
};

/// Metres. Loading rounds each rotation anew.
const SAME: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Load,
    /// With a long frame before any script runs, as in the executor.
    SlowLoad,
    Clone,
    /// With other handles.
    Copy,
}

const WAYS: [Way; 4] = [Way::Load, Way::SlowLoad, Way::Clone, Way::Copy];

/// The game as it is now, in an engine of its own.
fn resumed(lab: &mut Lab, way: Way) -> Lab {
    match way {
        Way::Load => lab.reloaded(),
        Way::SlowLoad => lab.reloaded_after(0.1),
        Way::Clone => lab.cloned(true),
        Way::Copy => lab.cloned(false),
    }
}

/// Where the bones and the camera are drawn.
fn picture(lab: &Lab) -> Vec<Vec3> {
    lab.joints()
}

/// What game code does before a tick, given the tick's number.
type Play = fn(&mut Lab, usize);

fn advance(lab: &mut Lab, play: Play, tick: usize) -> Vec<Vec3> {
    play(lab, tick);
    lab.run_engine(1);
    picture(lab)
}

/// Plays `ticks` ticks, and after each `period` of them goes on in a copy too.
fn assert_resumes(lab: Lab, ticks: usize, period: usize, play: Play) {
    assert_resumes_within(SAME, lab, ticks, period, play);
}

fn assert_resumes_within(bound: f32, mut lab: Lab, ticks: usize, period: usize, play: Play) {
    const WATCHED: usize = 45;
    let mut copies: Vec<(Way, usize, Lab)> = Vec::new();
    for tick in 0..ticks {
        if tick % period == period - 1 {
            let way = WAYS[tick / period % WAYS.len()];
            copies.push((way, tick, resumed(&mut lab, way)));
        }
        let shown = advance(&mut lab, play, tick);
        copies.retain(|(_, since, _)| tick < since + WATCHED);
        for (way, since, copy) in &mut copies {
            let gap = furthest(&advance(copy, play, tick), &shown);
            let what = format!("the gap in tick {tick}, after a {way:?} before tick {since},");
            expect(&what, gap, ..bound);
        }
    }
}

fn assert_a_shift_changes_nothing(start: impl Fn() -> Lab, ticks: usize, play: Play) {
    let (mut twin, mut lab, mut total) = (start(), start(), Vec3::zeros());
    let mut shifts = [
        v(20.0, 2.0, 0.0),
        v(-20.0, 1000.0, 0.0),
        v(0.0, -1002.0, -20.0),
    ]
    .into_iter()
    .cycle();
    for tick in 0..ticks {
        if tick % 23 == 22 {
            let shift = shifts.next().unwrap();
            lab.shift_origin(Shift::RootNodes, shift);
            total += shift;
        }
        let mut shown = advance(&mut lab, play, tick);
        shown.iter_mut().for_each(|place| *place -= total);
        let gap = furthest(&shown, &advance(&mut twin, play, tick));
        expect(&format!("the gap in tick {tick}"), gap, ..0.02);
    }
}

/// The shipped player, with nothing but the animator on its bones.
fn player(build: impl FnOnce(&mut Lab)) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    build(&mut lab);
    lab.add_player(Vec3::zeros());
    *lab.feet().enabled = false;
    *lab.fitter().enabled = false;
    lab.run_engine(30);
    lab
}

fn camera(lab: &mut Lab) -> &mut FollowCamera {
    lab.script(lab.find::<Camera>())
}

fn clips(lab: &mut Lab) -> &mut AnimationContainer {
    let player = lab.find::<AnimationPlayer>();
    let player: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
    player.animations_mut()
}

/// A ledge at z = 3 to hang from and mantle, with a pool on top of it.
fn ledge_and_pool(lab: &mut Lab) {
    lab.block(v(-9.0, 0.0, 3.0), v(9.0, 2.7, 30.0));
    let shape = ColliderShape::cuboid(9.0, 1.2, 6.0);
    let pool = lab.add_body(RigidBodyType::Static, shape, v(0.0, 3.9, 12.0), 1.0);
    let sensor = lab.collider_of(pool);
    lab.collider(sensor).set_is_sensor(true);
    lab.graph()[sensor].add_script(Water::default());
}

fn hang_mantle_and_swim(lab: &mut Lab, tick: usize) {
    match tick {
        0 | 110 => lab.steer(Vec3::z()),
        36 | 112 => lab.movement().jump(),
        65 => lab.steer(Vec3::x()),
        _ => {}
    }
}

/// The bones as they stand on the floor at the start of the idle, from the body.
fn standing_pose(lab: &mut Lab) -> Vec<Vec3> {
    lab.steer(Vec3::zeros());
    lab.movement().set_facing_direction(Some(Vec3::z()));
    lab.movement().teleport(v(0.0, 0.0, -10.0));
    lab.run_engine(120);
    for clip in clips(lab).iter_mut() {
        clip.rewind();
    }
    lab.run_engine(2);
    assert_eq!(lab.layer_count(), 1);
    expect(
        "the drift",
        (lab.position().xz() - Vector2::new(0.0, -10.0)).norm(),
        ..0.4,
    );
    let eye = lab.find::<Camera>();
    lab.graph().remove_node(eye);
    let origin = lab.shown_at(lab.body);
    Vec::from_iter(picture(lab).iter().map(|place| place - origin))
}
