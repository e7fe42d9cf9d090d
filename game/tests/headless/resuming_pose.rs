//! The pose, the view, the controls and a journey go on after a save or a copy, and through a shift
//! of the world's origin. Each case is judged against a twin that nothing has happened to.

use crate::{animation::add_roll, lab::*};
use fyrox::{
    core::{algebra::Vector2, math::TriangleDefinition, visitor::prelude::*},
    generic_animation::{AnimationSignal, RootMotionSettings},
    gui::message::KeyCode,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine as StateMachine, BlendPose, PoseNode},
            AnimationContainer, AnimationPlayer,
        },
        camera::Camera,
        navmesh::NavigationalMeshBuilder,
    },
    utils::navmesh::Navmesh,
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

fn animator(lab: &mut Lab) -> &mut CharacterAnimator {
    lab.script(lab.body)
}

fn camera(lab: &mut Lab) -> &mut FollowCamera {
    lab.script(lab.find::<Camera>())
}

fn input(lab: &mut Lab) -> &mut PlayerInput {
    lab.script(lab.body)
}

fn clips(lab: &mut Lab) -> &mut AnimationContainer {
    let player = lab.find::<AnimationPlayer>();
    let player: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
    player.animations_mut()
}

fn layer_count(lab: &Lab) -> usize {
    let machine: &StateMachine = lab.node(lab.find::<StateMachine>()).cast().unwrap();
    machine.machine().layers().len()
}

fn run_jump_and_strafe(lab: &mut Lab, tick: usize) {
    match tick {
        0 => lab.steer(Vec3::z()),
        20 => lab.movement().jump(),
        85 => camera(lab).set_aiming(true),
        90 => lab.steer(Vec3::x()),
        110 => camera(lab).orbit(40.0, 10.0),
        130 => camera(lab).set_aiming(false),
        135 => camera(lab).zoom(3.0),
        140 => lab.movement().launch(Vec3::y() * 9.0),
        _ => {}
    }
}

#[test]
fn gaits_transitions_strafes_a_hard_landing_and_the_view_go_on() {
    assert_resumes(player(|_| {}), 300, 5, run_jump_and_strafe);
}

fn act(lab: &mut Lab, tick: usize) {
    match tick {
        0 => lab.steer(Vec3::x()),
        10 => animator(lab).play_action("hard_land", BodyPart::Upper),
        30 => animator(lab).play_action("roll", BodyPart::Whole),
        90 => animator(lab).play_action("roll", BodyPart::Whole),
        105 => animator(lab).stop_action(),
        _ => {}
    }
}

#[test]
fn actions_go_on_with_their_travel() {
    let mut lab = player(|_| {});
    add_roll(&mut lab, "roll");
    assert_resumes(lab, 140, 7, act);
}

#[test]
fn an_actions_signal_and_its_end_are_each_told_once() {
    let mut lab = player(|_| {});
    let (_, clip) = clips(&mut lab).find_by_name_mut("hard_land").unwrap();
    clip.set_time_slice(0.0..0.2);
    clip.add_signal(AnimationSignal {
        time: 0.1,
        enabled: true,
        ..Default::default()
    });
    animator(&mut lab).play_action("hard_land", BodyPart::Whole);
    for saved_in in 0..16 {
        let (mut game, mut signals, mut ends) = (resumed(&mut lab, Way::Clone), 0, 0);
        for tick in 0..20 {
            if tick == saved_in {
                game = resumed(&mut game, [Way::Load, Way::Copy][tick % 2]);
            }
            let (_, clip) = clips(&mut game).find_by_name_mut("hard_land").unwrap();
            signals += clip.take_events().len();
            ends += animator(&mut game).ended_actions().len();
            game.run_engine(1);
        }
        assert_eq!((signals, ends), (1, 1), "saved in tick {saved_in}");
    }
}

#[test]
fn root_motion_goes_on() {
    let mut lab = player(|_| {});
    let hips = lab.bone("hips");
    let run = clips(&mut lab).find_by_name_ref("run").unwrap().1.clone();
    let mut run = editor::edit_positions(lab.graph(), &run, &[hips], |time, _| {
        Vec3::z() * (4.0 * time + 0.1 * (20.0 * time).sin())
    });
    run.set_root_motion_settings(Some(RootMotionSettings {
        node: hips,
        ignore_y_movement: true,
        ignore_rotations: true,
        ..Default::default()
    }));
    *clips(&mut lab).find_by_name_mut("run").unwrap().1 = run;
    *animator(&mut lab).root_motion = true;
    lab.steer(Vec3::z());
    lab.run_engine(30);
    expect("the run", lab.position().z, 1.0..);
    let mut blended = lab.cloned(true);
    let play: Play = |lab, tick| match tick {
        50 => lab.steer(Vec3::zeros()),
        70 => lab.steer(Vec3::x()),
        _ => {}
    };
    assert_resumes(lab, 120, 3, play);

    let machine = blended.find::<StateMachine>();
    let machine: &mut StateMachine = blended.graph()[machine].cast_mut().unwrap();
    let layer = &mut machine.machine_mut().layers_mut()[0];
    let (run, state) = layer.find_state_by_name_ref("run").unwrap();
    let half = BlendPose::with_constant_weight(0.5, state.root);
    layer.state_mut(run).root = layer.add_node(PoseNode::make_blend_animations(vec![half; 2]));
    blended.run_engine(9);
    // What a blend inside a state keeps of its earlier root motion is only estimated.
    assert_resumes_within(0.003, blended, 60, 5, play);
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

#[test]
fn the_moves_clips_go_on() {
    let (mut lab, mut modes) = (player(ledge_and_pool), Vec::new());
    for tick in 0..300 {
        advance(&mut lab, hang_mantle_and_swim, tick);
        modes.push(lab.movement().mode());
    }
    for mode in ["hang", "mantle", "swim"] {
        assert!(modes.contains(&mode), "no {mode} in {modes:?}");
    }
    assert_resumes(player(ledge_and_pool), 300, 8, hang_mantle_and_swim);
}

#[test]
fn a_character_with_no_animator_keeps_its_clips_time_and_its_transition() {
    let mut with_machine = player(|_| {});
    let body = with_machine.body;
    let is_animator = |script: &fyrox::script::Script| script.cast::<CharacterAnimator>().is_some();
    let slot = with_machine.node(body).scripts().position(is_animator);
    with_machine.graph()[body].remove_script(slot.unwrap());
    let mut bare = Lab::on_floor(Setting::default());
    bare.wear("mannequin.glb", 1.0);
    for mut lab in [with_machine, bare] {
        for tick in 0..24 {
            let machine = lab.find::<StateMachine>();
            if let (12, Ok(machine)) = (
                tick,
                lab.graph().try_get_mut_of_type::<StateMachine>(machine),
            ) {
                let moving = fyrox::generic_animation::machine::Parameter::Rule(true);
                machine.machine_mut().set_parameter("moving", moving);
            }
            lab.run_engine(1);
            if tick % 4 == 3 {
                let mut copies =
                    [Way::Load, Way::SlowLoad, Way::Clone].map(|way| resumed(&mut lab, way));
                lab.run_engine(3);
                for copy in &mut copies {
                    copy.run_engine(3);
                    expect("the gap", furthest(&picture(copy), &picture(&lab)), ..SAME);
                }
            }
        }
    }
}

fn saved_text(lab: &mut Lab) -> String {
    let (mut visitor, scene) = (Visitor::new(), &mut lab.engine.scenes[lab.scene]);
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_string()
}

#[test]
fn a_save_holds_no_clips_and_a_scene_that_has_never_run_holds_no_state() {
    let mut lab = Lab::default();
    lab.floor();
    lab.add_player(Vec3::zeros());
    let before = saved_text(&mut lab);
    assert!(!before.contains("Playback") && !before.contains("Switches"));
    lab.run_engine(30);
    animator(&mut lab).play_action("hard_land", BodyPart::Upper);
    lab.run_engine(9);
    let after = saved_text(&mut lab);
    assert!(after.contains("Playback") && after.contains("Switches"));
    // The clips are 2 MB.
    let growth = (after.len() - before.len()) as f32;
    println!("a save grows by {growth} bytes");
    expect("the growth in bytes", growth, ..100_000.0);
}

#[test]
fn a_saved_number_that_is_not_finite_is_refused_with_one_warning() {
    let mut lab = player(|_| {});
    let eye = lab.find::<Camera>();
    lab.graph()[eye].set_name("Garbled");
    lab.save("garbled.rgs");
    let text = std::fs::read_to_string("data/garbled.rgs").unwrap();
    let (before, rest) = text.split_once("Trail<f32:").unwrap();
    let after = rest.split_once('>').unwrap().1;
    std::fs::write("data/garbled.rgs", format!("{before}Trail<f32:NaN>{after}")).unwrap();
    let mut loaded = Lab::from_save("garbled.rgs");
    loaded.watch_first_character();
    loaded.run_engine(30);
    lab.run_engine(30);
    expect(
        "the gap",
        furthest(&picture(&loaded), &picture(&lab)),
        ..0.01,
    );
    assert_eq!(warnings_about("Garbled").len(), 1);
}

#[test]
fn a_game_that_was_saved_with_overlays_and_no_state_stands_as_usual() {
    let mut lab = player(|_| {});
    // As in a character that is no instance of a prefab.
    let machine = lab.find::<StateMachine>();
    let machine: &mut StateMachine = lab.graph()[machine].cast_mut().unwrap();
    machine.machine_mut().mark_modified();
    add_roll(&mut lab, "roll");
    animator(&mut lab).play_action("roll", BodyPart::Whole);
    lab.run_engine(12);
    lab.save("stateless.rgs");
    let text = std::fs::read_to_string("data/stateless.rgs").unwrap();
    assert!(text.contains("Live["));
    std::fs::write("data/stateless.rgs", text.replace("Live[", "Unread[")).unwrap();
    let mut loaded = Lab::from_save("stateless.rgs");
    loaded.watch_first_character();
    assert_eq!(layer_count(&loaded), 2);
    let gap = furthest(
        &standing_pose(&mut loaded),
        &standing_pose(&mut player(|_| {})),
    );
    expect("the gap", gap, ..SAME);
}

fn hold_controls(lab: &mut Lab) {
    for key in [KeyCode::KeyW, KeyCode::Space, KeyCode::ShiftLeft] {
        input(lab).set_key(key, true);
    }
    input(lab).set_action(InputAction::Aim, true);
    input(lab).set_look_input(Vector2::x() * 0.5);
}

fn sprinter() -> Lab {
    let mut lab = player(|_| {});
    *input(&mut lab).toggle_sprint = true;
    hold_controls(&mut lab);
    lab
}

#[test]
fn controls_that_are_fed_again_are_no_new_presses() {
    assert_resumes(sprinter(), 100, 11, |lab, _| hold_controls(lab));
}

#[test]
fn controls_that_are_not_fed_again_after_a_load_come_up_and_toggles_stay() {
    let mut lab = sprinter();
    lab.run_engine(90);
    let mut lab = resumed(&mut lab, Way::Load);
    lab.run(1.0);
    let view = |lab: &Lab| lab.node(lab.find::<Camera>()).look_vector();
    let before = view(&lab);
    expect("the movement", lab.run(0.5).moved().norm(), ..0.001);
    expect("the view's turn", degrees(before, view(&lab)), ..0.01);
    assert!(!camera(&mut lab).is_aiming());
    input(&mut lab).set_key(KeyCode::KeyW, true);
    lab.run(0.5);
    expect_near("the speed", lab.run(0.5).speed(), 6.5, 0.01);
}

#[test]
fn a_clone_keeps_its_keys_unless_time_has_passed() {
    for (wait, speed) in [(0, SPEED), (30, 0.0)] {
        let mut lab = player(|_| {});
        input(&mut lab).set_key(KeyCode::KeyW, true);
        lab.run_engine(30);
        let checkpoint = lab.engine.scenes[lab.scene].clone();
        lab.run_engine(wait);
        lab.engine.scenes.remove(lab.scene);
        lab.scene = headless_engine::play(&mut lab.engine, checkpoint);
        lab.run_engine(30);
        let start = lab.position();
        lab.run_engine(60);
        expect_near("the speed", (lab.position() - start).norm(), speed, 0.01);
    }
}

/// An NPC on its way round the inner corner of an L.
fn traveller() -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    let corners = [(-1, -1), (1, -1), (1, 4), (8, 4), (8, 6), (-1, 6)];
    let vertices = corners.map(|(x, z)| v(x as f32, 0.0, z as f32));
    let triangles = [[0, 2, 1], [0, 5, 2], [2, 5, 4], [2, 4, 3]].map(TriangleDefinition);
    let navmesh = Navmesh::new(triangles.into(), vertices.into());
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new());
    builder.with_navmesh(navmesh).build(lab.graph());
    let body = lab.stand_at(Vec3::zeros());
    let mut follower = PathFollower::default();
    follower.go_to(v(7.0, 0.0, 5.0));
    lab.graph()[body].add_script(follower);
    lab.run_engine(1);
    lab
}

#[test]
fn a_journey_goes_on_and_an_arrival_stays_one() {
    let mut lab = traveller();
    assert_resumes(traveller(), 220, 13, |_, _| {});
    lab.run(5.0);
    lab.walk(-Vec3::x(), 0.5);
    lab.stop(0.5);
    for way in WAYS {
        let mut copy = resumed(&mut lab, way);
        let status = copy.script::<PathFollower>(copy.body).status();
        assert_eq!(status, PathStatus::Arrived);
        copy.run_engine(60);
        expect(
            "the way back",
            (copy.position() - lab.position()).norm(),
            ..SAME,
        );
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

#[test]
fn a_shift_of_the_origin_leaves_the_pose_and_the_view_as_they_were() {
    assert_a_shift_changes_nothing(|| player(|_| {}), 300, run_jump_and_strafe);
    assert_a_shift_changes_nothing(|| player(ledge_and_pool), 300, hang_mantle_and_swim);
}

#[test]
fn a_shift_of_the_origin_takes_the_navmesh_and_the_journey_along() {
    assert_a_shift_changes_nothing(traveller, 260, |_, _| {});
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
    assert_eq!(layer_count(lab), 1);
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

#[test]
fn a_hitch_or_a_switch_leaves_nothing_on_the_bones() {
    let upsets: [fn(&mut Lab); 3] = [
        |lab| step(&mut lab.engine, 0.4),
        |lab| {
            *lab.movement().enabled = false;
            lab.run_engine(7);
            *lab.movement().enabled = true;
        },
        |lab| {
            for is_on in [false, true] {
                let body = lab.body;
                lab.graph()[body].set_enabled(is_on);
                lab.run_engine(7);
            }
        },
    ];
    let expected = standing_pose(&mut player(ledge_and_pool));
    for (index, when) in (50..300).step_by(14).enumerate() {
        let mut lab = player(ledge_and_pool);
        for tick in 0..when {
            advance(&mut lab, hang_mantle_and_swim, tick);
        }
        animator(&mut lab).play_action("hard_land", BodyPart::Whole);
        lab.run_engine(3);
        upsets[index % upsets.len()](&mut lab);
        let gap = furthest(&standing_pose(&mut lab), &expected);
        expect(&format!("the gap after tick {when}"), gap, ..SAME);
    }
}

#[test]
fn bones_that_only_overlays_move_come_to_rest_after_an_action_in_a_move() {
    let start = || {
        let mut lab = player(ledge_and_pool);
        let arm = lab.bone("arm_l");
        let machines = clips(&mut lab).iter_mut();
        for clip in machines.filter(|clip| clip.name() != "hard_land") {
            clip.set_node_track_enabled(arm, false);
        }
        lab
    };
    let expected = standing_pose(&mut start());
    let mut lab = start();
    for tick in 0..100 {
        advance(&mut lab, hang_mantle_and_swim, tick);
    }
    animator(&mut lab).play_action("hard_land", BodyPart::Whole);
    lab.run_engine(3);
    let mut loaded = resumed(&mut lab, Way::Load);
    for lab in [&mut lab, &mut loaded] {
        expect("the gap", furthest(&standing_pose(lab), &expected), ..SAME);
    }
}
