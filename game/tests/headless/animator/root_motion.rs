//! Actions that carry the character: to a point, and round a turn.

use crate::lab::*;
use fyrox::{
    core::math::curve::{Curve, CurveKey, CurveKeyKind},
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::ValueBinding,
    },
};

/// Plays the action to its end, and a little longer. `each_tick` is given the seconds so far.
fn play_out(lab: &mut Lab, action: Action, mut each_tick: impl FnMut(&mut Lab, f32)) {
    lab.animator().play(action);
    let mut time = 0.0;
    while lab.animator().action().is_some() {
        time += 1.0 / lab.setting.hertz;
        each_tick(lab, time);
        lab.tick();
    }
    lab.run(0.4);
}

fn miss(lab: &Lab, point: Vec3) -> f32 {
    (lab.position() - point).xz().norm()
}

#[test]
fn a_roll_arrives_from_half_to_twice_its_reach_and_faces_the_way_that_it_went() {
    for (index, (share, angle)) in [(0.5, 0.0), (1.0, 70.0), (2.0, -40.0), (0.7, 180.0)]
        .into_iter()
        .enumerate()
    {
        let mut lab = Lab::with_player();
        lab.setting.hertz = rate_for(index as u64);
        add_roll(&mut lab, "roll");
        let point = heading(angle) * 3.0 * share;
        play_out(&mut lab, Action::new("roll").arriving_at(point), |_, _| {});
        expect("the miss", miss(&lab, point), ..0.01);
        expect(
            "the facing",
            degrees(lab.movement().front().unwrap(), point),
            ..3.0,
        );
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn real_clips_arrive_at_a_point_that_moves() {
    for (clip, reach) in [
        ("Roll_RM", 4.0),
        ("Sword_Attack_RM", 1.5),
        ("Sword_Attack", 0.5),
    ] {
        for share in [0.5, 1.0, 1.6] {
            let mut lab = REALISTIC.with_own_machine(Setting::default());
            let start = heading(30.0) * reach * share;
            let mut point = start;
            play_out(
                &mut lab,
                Action::new(clip).arriving_at(start),
                |lab, time| {
                    point = start - Vec3::x() * time;
                    lab.animator().set_arrival(point);
                },
            );
            expect(
                &format!("the miss of {clip} at {share}"),
                miss(&lab, point),
                ..0.05,
            );
        }
    }
}

#[test]
fn it_arrives_up_a_slope_but_a_wall_stops_it_and_a_ledge_drops_it() {
    let point = Vec3::z() * 5.0;
    let start = |build: fn(&mut Lab)| {
        let mut lab = Lab::default();
        build(&mut lab);
        lab.add_player(Vec3::zeros());
        lab.run(0.5);
        add_roll(&mut lab, "roll");
        play_out(&mut lab, Action::new("roll").arriving_at(point), |_, _| {});
        lab
    };
    let lab = start(|lab| lab.ground(&ramp(25.0, 10.0)));
    expect("the miss on a slope", miss(&lab, point), ..0.05);
    let lab = start(|lab| {
        lab.floor();
        lab.block(v(-9.0, 0.0, 2.0), v(9.0, 4.0, 2.1));
    });
    expect("the way to a wall", lab.position().z, 1.5..1.9);
    let lab = start(|lab| lab.block(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 2.0)));
    expect("the drop", lab.position().y, ..-1.0);
}

/// Gives the character a clip `turn`, whose root goes 1 m ahead and turns by this many degrees.
fn add_turn(lab: &mut Lab, degrees: f32) {
    let root = lab.bone("root");
    let mut turn = editor::only(clip(lab, "idle"), |node, _| node != root);
    turn.set_time_slice(0.0..1.0);
    let tracks = [
        (
            TrackValueKind::UnitQuaternionEuler,
            ValueBinding::Rotation,
            1,
            degrees.to_radians(),
        ),
        (TrackValueKind::Vector3, ValueBinding::Position, 2, 1.0),
    ];
    for (kind, binding, axis, end) in tracks {
        let mut data = TrackDataContainer::new(kind);
        let keys = [(0.0, 0.0), (0.8, end)]
            .map(|(time, value)| CurveKey::new(time, value, CurveKeyKind::Linear));
        data.curves_mut()[axis] = Curve::from(keys.to_vec());
        turn.add_track_with_binding(TrackBinding::new(root), Track::new(data, binding));
    }
    turn.set_name("turn");
    animation_player(lab).animations_mut().add(turn);
}

#[test]
fn a_clip_that_turns_leaves_the_character_turned_and_never_swings_back() {
    for angle in [90.0, -170.0] {
        let mut lab = Lab::with_player();
        add_turn(&mut lab, angle);
        let across =
            |lab: &Lab| lab.shown_at(lab.bone("thigh_l")) - lab.shown_at(lab.bone("thigh_r"));
        let (first, mut turned) = (across(&lab), 0.0);
        play_out(&mut lab, Action::new("turn"), |lab, time| {
            let now = degrees(across(lab), first);
            expect("the hips' turn in a tick", now - turned, -1.0..5.0);
            expect_near("their turn", now, angle.abs() * (time / 0.8).min(1.0), 12.0);
            turned = now;
        });
        expect(
            "the facing",
            degrees(lab.movement().front().unwrap(), heading(angle)),
            ..1.0,
        );
        expect_near(
            "the hips at the end",
            degrees(across(&lab), first),
            angle.abs(),
            3.0,
        );
        expect("the travel's miss", miss(&lab, Vec3::z()), ..0.03);
    }
}

#[test]
fn a_looping_action_goes_on_travelling() {
    let mut lab = Lab::with_player();
    let mut charge = travelling(&mut lab, "run", 2.72);
    charge.set_name("charge");
    charge.set_speed(1.0);
    let speed = 2.72 / charge.length();
    animation_player(&mut lab).animations_mut().add(charge);
    lab.animator().play(Action::new("charge").looping());
    lab.run(0.2);
    expect_near("the speed", lab.run(2.0).speed(), speed, 0.02);
    expect(
        "the hips",
        (lab.shown_at(lab.bone("hips")) - lab.shown_at(lab.body))
            .xz()
            .norm(),
        ..0.15,
    );
}
