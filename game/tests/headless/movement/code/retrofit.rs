//! The two characters that the Fyrox book builds, with the movement script added.

use crate::lab::*;
use fyrox::{
    core::math::curve::{Curve, CurveKey, CurveKeyKind},
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        machine::{
            transition::{LogicNode, NotNode},
            Parameter,
        },
        track::{Track, TrackBinding},
        value::ValueBinding,
        RootMotionSettings,
    },
    scene::{
        animation::{
            absm::{
                AnimationBlendingStateMachine as StateMachine,
                AnimationBlendingStateMachineBuilder, Machine, MachineLayer, PoseNode, State,
                Transition,
            },
            Animation, AnimationContainer, AnimationPlayer, AnimationPlayerBuilder,
        },
        camera::CameraBuilder,
        mesh::MeshBuilder,
    },
};

fn yaw(degrees: f32) -> UnitQuaternion<f32> {
    UnitQuaternion::from_scaled_axis(Vec3::y() * degrees.to_radians())
}

#[test]
fn the_shooter() {
    sweep(Made::SOLID, |setting| {
        let mut lab = Lab::new(setting);
        lab.ground(&stairs(0.18, 0.28, 10));
        let body = lab.spawn(v(0.0, 0.25, 0.0));
        lab.graph()[body].set_name("Shooter");
        lab.rigid_body(body).set_mass(1.0);
        lab.collider(lab.capsule)
            .set_shape(ColliderShape::capsule(Vec3::zeros(), Vec3::y(), 0.25));
        let camera = lab.attach(body, CameraBuilder::new(at(Vec3::y())).build_node());
        let pitch = UnitQuaternion::from_scaled_axis(Vec3::x() * 0.6);
        lab.graph()[camera]
            .local_transform_mut()
            .set_rotation(pitch);
        let gun = lab.attach(
            camera,
            MeshBuilder::new(at(v(-0.1, -0.1, 0.4))).build_node(),
        );

        // The yaw goes on the body each tick, with the camera's look as the direction.
        let mut play = |seconds: f32, aim: fn(f32) -> f32, pace: f32| {
            lab.run_with(seconds, |lab, time| {
                lab.graph()[body]
                    .local_transform_mut()
                    .set_rotation(yaw(aim(time)));
                lab.movement()
                    .set_move_direction(yaw(aim(time)) * pitch * Vec3::z() * pace);
            })
        };
        play(0.5, |_| 0.0, 0.0);
        expect(
            "the drift while looking around",
            play(1.0, |t| t * 360.0, 0.0).hugs().path_length(),
            ..0.001,
        );
        expect_near(
            "the top",
            play(2.0, |t| 20.0 * (t * 5.0).sin(), 1.0)
                .stays_grounded()
                .end()
                .y,
            2.06,
            0.01,
        );
        play(0.3, |_| 90.0, 1.0);
        expect_near(
            "the speed",
            play(1.0, |_| 90.0, 1.0).hugs().speed(),
            SPEED,
            0.02 * SPEED,
        );
        expect_near("the jump", lab.jump(1.5).apex(), 1.2, 0.024);

        expect_near(
            "the eye",
            (lab.shown_at(camera) - lab.shown_at(body)).y,
            1.0,
            0.002,
        );
        assert_eq!(**lab.node(camera).local_transform().rotation(), pitch);
        assert_eq!(
            **lab.node(gun).local_transform().rotation(),
            UnitQuaternion::identity()
        );
        assert_eq!(warnings_about("Shooter"), [""; 0]);
    });
}

/// The book's script turns only the camera, and walks along the look vector that the engine has for it.
#[test]
fn the_shooter_keeps_its_speed_and_heading_whatever_its_camera_looks_at() {
    for pitch in [-89.9_f32, -45.0, 0.0, 60.0, 89.9] {
        let mut lab = Lab::default();
        lab.floor();
        let body = lab.spawn(v(0.0, 0.25, 0.0));
        lab.rigid_body(body).set_mass(1.0);
        lab.collider(lab.capsule).set_shape(ColliderShape::capsule(
            Vec3::zeros(),
            Vec3::y() * 1.3,
            0.25,
        ));
        let camera = lab.attach(body, CameraBuilder::new(at(Vec3::y() * 1.57)).build_node());
        let view = yaw(50.0) * UnitQuaternion::from_scaled_axis(Vec3::x() * pitch.to_radians());
        let walk = |lab: &mut Lab, _| {
            let look = lab.node(camera).look_vector();
            lab.graph()[camera].local_transform_mut().set_rotation(view);
            lab.movement().set_move_direction(look);
        };
        lab.run_with(0.5, walk);
        let run = lab.run_with(1.0, walk);
        expect_near("the speed", run.hugs().speed(), 4.0, 0.01);
        expect(
            "the bend",
            run.moved().xz().angle(&heading(50.0).xz()).to_degrees(),
            ..0.1,
        );
    }
}

/// Metres per second of the run clip's root motion.
const STRIDE_SPEED: f32 = 3.0;

/// A model in centimetres under a pivot, a sibling camera pivot, and a machine with root motion.
/// Returns the two pivots.
fn role_player(lab: &mut Lab) -> [Handle<Node>; 2] {
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].set_name("Role player");
    let [model_pivot, camera_pivot] =
        [0.0, 1.5].map(|height| lab.add_pivot(body, Vec3::y() * height));
    lab.attach(
        camera_pivot,
        CameraBuilder::new(at(-Vec3::z() * 3.0)).build_node(),
    );
    let model = lab.add_pivot(model_pivot, Vec3::zeros());
    lab.graph()[model]
        .local_transform_mut()
        .set_scale(Vec3::repeat(0.01));
    lab.attach(model, MeshBuilder::new(BaseBuilder::new()).build_node());
    let hips = lab.add_pivot(model, Vec3::y() * 100.0);

    let (mut clips, mut machine) = (AnimationContainer::new(), Machine::new());
    let layer = &mut machine.layers_mut()[0];
    let [idle, run] = [("idle", 0.0), ("run", STRIDE_SPEED)].map(|(name, speed)| {
        let mut frames = TrackDataContainer::new(TrackValueKind::Vector3);
        for (curve, (from, to)) in
            frames
                .curves_mut()
                .iter_mut()
                .zip([(0.0, 0.0), (100.0, 100.0), (0.0, speed * 70.0)])
        {
            *curve = Curve::from(
                [(0.0, from), (0.7, to)]
                    .map(|(time, value)| CurveKey::new(time, value, CurveKeyKind::Linear))
                    .to_vec(),
            );
        }
        let mut clip = Animation::default();
        clip.set_name(name);
        clip.add_track_with_binding(
            TrackBinding::new(hips),
            Track::new(frames, ValueBinding::Position),
        );
        clip.fit_length_to_content();
        clip.set_root_motion_settings(Some(RootMotionSettings {
            node: hips,
            ignore_y_movement: true,
            ..Default::default()
        }));
        let node = layer.add_node(PoseNode::make_play_animation(clips.add(clip)));
        layer.add_state(State::new(name, node))
    });
    layer.set_entry_state(idle);
    layer.add_transition(Transition::new("start", idle, run, 0.2, "moving"));
    let mut stop = Transition::new("stop", run, idle, 0.2, "");
    stop.set_condition(LogicNode::Not(NotNode {
        lhs: Box::new(LogicNode::Parameter("moving".into())),
    }));
    layer.add_transition(stop);
    machine.set_parameter("moving", Parameter::Rule(false));
    let player = lab.attach(
        model,
        AnimationPlayerBuilder::new(BaseBuilder::new())
            .with_animations(clips)
            .with_auto_apply(false)
            .build_node(),
    );
    let machine = AnimationBlendingStateMachineBuilder::new(BaseBuilder::new())
        .with_machine(machine)
        .with_animation_player(player.transmute());
    lab.attach(body, machine.build_node());

    let mut animator = CharacterAnimator::default();
    *animator.root_motion = true;
    // Playback matching, were it applied, would feed back into the speed.
    animator.clip_speeds.push(ClipSpeed {
        clip: "run".into(),
        speed: 1.0,
    });
    let names = &mut animator.parameters;
    for name in [
        &mut names.grounded,
        &mut names.speed,
        &mut names.vertical_speed,
        &mut names.crouching,
        &mut names.landed,
        &mut names.jump_start,
    ] {
        name.clear();
    }
    lab.graph()[body].add_script(animator);
    lab.run(0.5);
    [model_pivot, camera_pivot]
}

#[test]
fn the_role_player_moves_by_root_motion_under_the_slope_rules() {
    sweep(&[Made::Boxes], |setting| {
        let mut lab = Lab::new(setting);
        let knee = 8.0 * tan(30.0);
        lab.ground(&[
            (-32.0, 0.0),
            (1.0, 0.0),
            (9.0, knee),
            (12.0, knee + 3.0 * tan(55.0)),
        ]);
        role_player(&mut lab);
        expect("the drift", lab.run(0.5).path_length(), ..0.001);
        lab.walk(Vec3::z(), 0.8);
        expect_near(
            "the speed",
            lab.run(2.0).hugs().speed(),
            STRIDE_SPEED,
            0.02 * STRIDE_SPEED,
        );
        // Where a ball of 0.31 m touches both faces.
        expect_near(
            "the height reached",
            lab.run(2.0).hugs().end().y,
            knee - 0.066,
            0.01,
        );
        lab.walk(-Vec3::z(), 5.0).hugs();

        lab.jump(0.05);
        expect_near(
            "the momentum in a jump",
            lab.stop(0.7).moved().z / 0.7,
            -STRIDE_SPEED,
            0.06,
        );
        lab.run(1.0);
        expect("the drift", lab.run(0.5).path_length(), ..0.001);
        assert_eq!(warnings_about("Role player"), [""; 0]);
    });
}

#[test]
fn a_layer_for_the_upper_body_leaves_root_motion_as_it_is() {
    let mut lab = Lab::default();
    lab.floor();
    role_player(&mut lab);
    let (player, node) = (lab.find::<AnimationPlayer>(), lab.find::<StateMachine>());
    let clips = lab.graph()[player]
        .cast::<AnimationPlayer>()
        .unwrap()
        .animations();
    let (idle, clip) = clips.find_by_name_ref("idle").unwrap();
    let hips = clip.root_motion_settings_ref().unwrap().node;
    let mut arms = MachineLayer::new();
    let aim = arms.add_node(PoseNode::make_play_animation(idle));
    let aim = arms.add_state(State::new("aim", aim));
    arms.set_entry_state(aim);
    arms.set_mask(vec![hips].into());
    let machine = lab.graph()[node].cast_mut::<StateMachine>().unwrap();
    machine.machine_mut().add_layer(arms);
    lab.walk(Vec3::z(), 1.0);
    expect_near("the speed", lab.run(2.0).speed(), STRIDE_SPEED, 0.02);
}

#[test]
fn root_motion_keeps_its_speed_through_a_long_tick() {
    let mut lab = Lab::default();
    lab.floor();
    role_player(&mut lab);
    lab.walk(Vec3::z(), 1.0);
    // The hitch falls on each part of the clip in turn.
    for tick in 0..300 {
        let (dt, before) = (
            if tick % 13 == 0 { 0.1 } else { 1.0 / 60.0 },
            lab.position(),
        );
        expect_near(
            "the speed",
            (lab.tick_by(dt).position - before).z / dt,
            STRIDE_SPEED,
            0.02,
        );
    }
}

#[test]
fn the_role_players_own_code_keeps_turning_its_pivots() {
    let mut lab = Lab::default();
    lab.ground(&stairs(0.18, 0.28, 10));
    let [model_pivot, camera_pivot] = role_player(&mut lab);
    let turn = |lab: &mut Lab, _| {
        lab.graph()[model_pivot]
            .local_transform_mut()
            .set_rotation(yaw(30.0));
        lab.graph()[camera_pivot]
            .local_transform_mut()
            .set_rotation(yaw(-70.0));
        lab.movement().set_move_direction(heading(50.0));
    };
    lab.run_with(0.5, turn);
    let run = lab.run_with(2.5, turn);
    expect_near("the top", run.stays_grounded().end().y, 1.81, 0.01);
    expect(
        "the bend",
        run.moved().xz().angle(&heading(30.0).xz()).to_degrees(),
        ..0.5,
    );
    assert_eq!(
        **lab.node(model_pivot).local_transform().rotation(),
        yaw(30.0)
    );
    assert_eq!(
        **lab.node(camera_pivot).local_transform().rotation(),
        yaw(-70.0)
    );
}
