//! `aim_at`, and a camera's aim.

use super::*;
use fyrox::scene::{
    animation::absm::{
        AnimationBlendingStateMachine as StateMachine, LayerMask, MachineLayer, PoseNode, State,
    },
    camera::Camera,
};

/// Degrees by which a weapon may miss.
const MISS: f32 = 5.0;

fn camera(lab: &mut Lab) -> &mut FollowCamera {
    lab.script(lab.find::<Camera>())
}

fn view(lab: &Lab) -> Vec3 {
    lab.node(lab.find::<Camera>()).look_vector().normalize()
}

/// Adds a layer to the character's own machine, which plays a clip above the hips.
fn add_upper_layer(lab: &mut Lab, name: &str) {
    let waist = lab.bone("spine");
    let (body, machine) = (lab.body, lab.find::<StateMachine>());
    let clips = animation_player(lab).animations();
    let (clip, _) = clips.find_by_name_ref(name).unwrap();
    let graph = lab.graph();
    let is_lower = |node: &_| oracle::lineage(graph, *node).all(|node| node.handle() != waist);
    let lower: Vec<_> = graph.traverse_handle_iter(body).filter(is_lower).collect();
    let mut layer = MachineLayer::new();
    let node = layer.add_node(PoseNode::make_play_animation(clip));
    let state = layer.add_state(State::new("aim", node));
    layer.set_entry_state(state);
    layer.set_mask(LayerMask::from(lower));
    let machine: &mut StateMachine = graph[machine].cast_mut().unwrap();
    machine.machine_mut().add_layer(layer);
}

/// Gives the player a slow copy of a clip, named "aim". Returns the way of a weapon in its right
/// hand that the clip, on the whole body, points straight ahead.
fn arm_with(lab: &mut Lab, mut clip: fyrox::scene::animation::Animation) -> Pointer {
    clip.set_name("aim");
    clip.set_enabled(true).set_loop(true).set_speed(0.001);
    animation_player(lab).animations_mut().add(clip);
    lab.animator().play_action("aim", BodyPart::Whole);
    lab.run(0.5);
    let hand = bone(lab, RightHand);
    let to_hand = lab.node(hand).global_transform().try_inverse().unwrap();
    lab.animator().stop_action();
    lab.run(0.5);
    Pointer {
        bone: hand,
        local: to_hand.transform_vector(&Vec3::z()),
    }
}

fn assert_points_along_the_view(lab: &mut Lab, weapon: Pointer) {
    camera(lab).set_aiming(true);
    for (index, down) in [0.0, -45.0, 20.0, 45.0, 10.0, -70.0, 30.0, 0.0]
        .into_iter()
        .enumerate()
    {
        camera(lab).orbit(0.0, down);
        let angle = index as f32 * 135.0;
        lab.walk(heading(angle), 0.8);
        let miss = worst(lab, 0.8, |lab| degrees(weapon.way(lab), view(lab)));
        expect(&format!("the miss while going at {angle}"), miss, ..MISS);
    }
}

fn assert_holds_through_changes(lab: &mut Lab, weapon: Pointer) {
    camera(lab).set_aiming(true);
    lab.run(0.6);
    for angle in [0.0, 180.0, 90.0, 270.0, 20.0] {
        lab.steer(heading(angle));
        if angle == 20.0 {
            lab.movement().jump();
        }
        let miss = worst(lab, 1.2, |lab| degrees(weapon.way(lab), view(lab)));
        expect(&format!("the miss on going off at {angle}"), miss, ..MISS);
    }
}

fn hold_as_an_action(lab: &mut Lab) {
    let hold = Action::new("aim").on(BodyPart::Upper).looping();
    lab.animator().play(hold);
}

fn hold_on_a_layer(lab: &mut Lab) {
    add_upper_layer(lab, "aim");
}

fn armed_player() -> (Lab, Pointer) {
    let mut lab = Person::player().lab;
    // Its hips are turned from the front, as a shooter's are.
    let pose = clip(&mut lab, "walk_left").clone();
    let weapon = arm_with(&mut lab, pose);
    (lab, weapon)
}

#[test]
fn a_weapon_in_an_action_or_on_a_masked_layer_points_along_the_view_whichever_way_the_legs_go() {
    for hold in [hold_on_a_layer, hold_as_an_action] {
        let (mut lab, weapon) = armed_player();
        hold(&mut lab);
        assert_points_along_the_view(&mut lab, weapon);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_does_a_real_pistol() {
    let mut library = REALISTIC.on_floor("A_TPose");
    let from = *library.node(library.body).children().last().unwrap();
    for hold in [hold_on_a_layer, hold_as_an_action] {
        for name in ["Pistol_Idle_Loop", "Pistol_Aim_Neutral"] {
            let mut lab = Person::player().lab;
            let player = lab.find::<fyrox::scene::animation::AnimationPlayer>();
            let to = lab.node(player).parent();
            let pose = clip(&mut library, name).clone();
            let pose = retarget(&pose, (library.graph(), from), (lab.graph(), to));
            let weapon = arm_with(&mut lab, pose.unwrap());
            hold(&mut lab);
            assert_points_along_the_view(&mut lab, weapon);
            assert_holds_through_changes(&mut lab, weapon);
            for down in [-200.0, 200.0] {
                camera(&mut lab).orbit(0.0, down);
                lab.stop(0.8);
                expect(
                    "the steepest miss",
                    degrees(weapon.way(&lab), view(&lab)),
                    ..MISS,
                );
            }
        }
    }
}

#[test]
fn the_weapon_keeps_to_a_point_while_the_model_turns_under_it() {
    let (mut lab, weapon) = armed_player();
    hold_on_a_layer(&mut lab);
    let point = v(0.0, 6.0, 30.0);
    aim_at(&mut lab, point);
    lab.run(0.5);
    for yaw in [-40.0, 30.0, 0.0] {
        lab.movement().set_facing_direction(Some(heading(yaw)));
        let miss = worst(&mut lab, 0.5, |lab| weapon.miss(lab, point));
        expect("the miss", miss, ..MISS);
    }
}

#[test]
fn the_weapon_keeps_to_the_view_through_starts_reversals_and_jumps() {
    for hold in [hold_on_a_layer, hold_as_an_action] {
        let (mut lab, weapon) = armed_player();
        hold(&mut lab);
        assert_holds_through_changes(&mut lab, weapon);
    }
}

#[test]
fn with_no_weapon_the_chest_faces_the_view_through_a_strafe() {
    let Person { mut lab, chest, .. } = Person::player();
    camera(&mut lab).set_aiming(true);
    for angle in [90.0, 270.0, 135.0] {
        lab.walk(heading(angle), 0.8);
        let mut yaws = Vec::new();
        lab.run_with(2.0, |lab, _| yaws.push(chest.yaw(lab)));
        let mean = yaws.iter().sum::<f32>() / yaws.len() as f32;
        expect_near("the chest's mean yaw", mean, 0.0, MISS);
    }
}

#[test]
fn a_point_comes_before_the_camera_and_a_camera_that_stops_aiming_lets_go() {
    let Person {
        mut lab,
        head,
        chest,
    } = Person::player();
    let at_ease = chest.way(&lab);
    let stops: [fn(&mut Lab); 2] = [
        |lab| *camera(lab).first_person = false,
        |lab| {
            let camera = lab.find::<Camera>();
            lab.graph()[camera].set_enabled(false);
        },
    ];
    camera(&mut lab).orbit(0.0, -50.0);
    for stop in stops {
        *camera(&mut lab).first_person = true;
        lab.run(0.6);
        expect(
            "the head's miss",
            degrees(head.way(&lab), view(&lab)),
            ..MISS,
        );
        expect(
            "the chest's turn",
            degrees(chest.way(&lab), at_ease),
            25.0..,
        );
        aim_at(&mut lab, heading(50.0) * 100.0);
        lab.run(0.6);
        expect_near("the chest's yaw", chest.yaw(&lab), 50.0, MISS);
        lab.animator().aim_at(None);
        stop(&mut lab);
        lab.run(0.6);
        expect("the turn left", degrees(chest.way(&lab), at_ease), ..3.0);
    }
}

fn assert_turns_its_chest(actor: &Actor, setting: Setting) {
    let start = || Person::playing(actor, actor.standing[0], setting);
    let (Person { mut lab, chest, .. }, mut twin) = (start(), start());
    for (yaw, pitch, turned) in [
        (50.0, 30.0, 50.0),
        (-40.0, -35.0, -40.0),
        (-170.0, 0.0, -75.0),
    ] {
        aim_at(&mut lab, way(yaw, pitch) * 200.0);
        both(&mut lab, &mut twin.lab, |lab| _ = lab.run(0.6));
        let turn = UnitQuaternion::face_towards(&way(turned, pitch), &Vec3::y());
        let miss = worst(&mut lab, 0.5, |lab| {
            twin.lab.tick();
            degrees(chest.way(lab), turn * twin.chest.way(&twin.lab))
        });
        expect("the miss", miss, ..2.0);
        assert_eq!(lab.capsule_shape(), twin.lab.capsule_shape());
    }
}

#[test]
fn the_chest_turns_within_its_limits_in_any_world_and_the_capsule_does_not_notice() {
    sweep_worlds(&[Made::Boxes], |setting| {
        assert_turns_its_chest(&OWN, setting)
    });
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_does_every_humanoids() {
    for actor in HUMANOIDS {
        assert_turns_its_chest(actor, Setting::default());
    }
}

#[test]
fn a_whole_body_action_a_hang_and_a_ragdoll_are_left_as_they_are() {
    let takeovers: [fn(&mut Lab); 3] = [
        |lab| {
            clip(lab, "hard_land").set_speed(0.3);
            lab.animator().play_action("hard_land", BodyPart::Whole)
        },
        |lab| {
            lab.blocks(&[ledge(2.7, 3.0)]);
            lab.hang();
        },
        |lab| {
            let [ragdoll, _] = lab.add_ragdoll(lab.body);
            let ragdoll = lab.graph()[ragdoll].cast_mut::<fyrox::scene::ragdoll::Ragdoll>();
            *ragdoll.unwrap().is_active = true;
        },
    ];
    for take_over in takeovers {
        let [mut lab, mut twin] = [(); 2].map(|_| Person::player().lab);
        aim_at(&mut lab, v(9.0, 9.0, 9.0));
        look_at(&mut lab, v(-9.0, 0.0, 9.0));
        expect("the aim", gap_to_twin(&mut lab, &mut twin, 0.5), 0.2..);
        both(&mut lab, &mut twin, |lab| {
            take_over(lab);
            lab.run_engine(30);
        });
        let gap = furthest(&lab.joints(), &twin.joints());
        expect("the gap", gap, ..0.002);
    }
}
