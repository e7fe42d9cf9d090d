//! A move or an action that is cut short leaves nothing behind, whatever ends it: a hitch, a switch,
//! another model or the removal of a script.

use super::*;
use crate::{
    animation::{add_machine, spawn_by_hand, wear_animated},
    rest_pose::put_capsule_first,
};
use fyrox::script::Script;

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

/// A character that is built by hand, and dives towards +X with its model turned, lowered and tilted.
fn diver(wear: impl FnOnce(&mut Lab) -> Handle<Node>) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    let shape = ColliderShape::cuboid(9.0, 5.0, 3.0);
    let pool = lab.add_body(RigidBodyType::Static, shape, v(0.0, 5.0, -2.0), 1.0);
    let sensor = lab.collider_of(pool);
    lab.collider(sensor).set_is_sensor(true);
    lab.graph()[sensor].add_script(Water::default());
    spawn_by_hand(&mut lab, v(0.0, 6.0, -2.0));
    let model = wear(&mut lab);
    lab.steer(Vec3::x());
    lab.movement().set_crouching(true);
    lab.run_engine(60);
    expect("the tilt", degrees(up_of(&lab, model), Vec3::y()), 15.0..);
    (lab, model)
}

/// The bones of `model` after a walk along -X on dry land, from the body.
fn walking_pose(lab: &mut Lab, model: Handle<Node>) -> Vec<Vec3> {
    lab.movement().set_crouching(false);
    lab.movement().teleport(v(9.0, 0.02, -12.0));
    lab.steer(-Vec3::x());
    *lab.feet().enabled = false;
    lab.run_engine(90);
    let bones: Vec<_> = lab.graph().traverse_handle_iter(model).collect();
    let origin = lab.shown_at(lab.body);
    Vec::from_iter(bones.iter().map(|bone| lab.shown_at(*bone) - origin))
}

#[test]
fn a_model_that_is_put_on_right_after_a_load_stands_on_the_floor_and_faces_its_way() {
    let (mut lab, old) = diver(|lab| wear_animated(lab, "no clip"));
    let mut loaded = resumed(&mut lab, Way::Load);
    loaded.graph().remove_node(old);
    let new = wear_animated(&mut loaded, "no clip");
    loaded.run_engine(5);
    let gap = furthest(
        &walking_pose(&mut loaded, new),
        &walking_pose(&mut lab, old),
    );
    expect("the gap", gap, ..SAME);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_model_that_is_put_on_right_after_a_load_takes_nothing_from_one_with_the_same_bone_names() {
    let wear = |lab: &mut Lab, actor: &Actor| {
        let model = lab.wear(actor.file, actor.scale);
        add_machine(lab, model, "no clip");
        model
    };
    let (mut twin, model) = diver(|lab| wear(lab, &CYBERPUNK));
    let expected = walking_pose(&mut twin, model);
    let (mut lab, old) = diver(|lab| wear(lab, &ROBOT));
    for removes in [false, true] {
        let mut loaded = resumed(&mut lab, Way::Load);
        match removes {
            true => loaded.graph().remove_node(old),
            false => _ = loaded.graph()[old].set_enabled(false),
        }
        let new = wear(&mut loaded, &CYBERPUNK);
        loaded.run_engine(30);
        let gap = furthest(&walking_pose(&mut loaded, new), &expected);
        expect("the gap", gap, ..SAME);
    }
}

#[test]
fn a_model_that_is_put_on_in_a_dive_has_its_height_when_the_capsule_runs_first() {
    let (mut lab, old) = diver(|lab| {
        put_capsule_first(lab);
        wear_animated(lab, "idle")
    });
    lab.graph().remove_node(old);
    let new = wear_animated(&mut lab, "idle");
    lab.run_engine(5);
    walking_pose(&mut lab, new);
    expect_near(
        "the height",
        lab.requested("standing_height"),
        HEIGHT,
        0.001,
    );
}

fn remove_animator(lab: &mut Lab) {
    let body = lab.body;
    let is_animator = |script: &Script| script.cast::<CharacterAnimator>().is_some();
    let slot = lab.node(body).scripts().position(is_animator);
    lab.graph()[body].remove_script(slot.unwrap());
}

fn acting_player() -> Lab {
    let mut lab = player(|_| {});
    *lab.feet().enabled = true;
    let arm = lab.bone("arm_l");
    let machines = clips(&mut lab).iter_mut();
    for clip in machines.filter(|clip| clip.name() != "hard_land") {
        clip.set_node_track_enabled(arm, false);
    }
    animator(&mut lab).play_action("hard_land", BodyPart::Whole);
    lab.run_engine(12);
    lab
}

#[test]
fn an_animator_that_is_removed_right_after_a_load_leaves_nothing_on_the_bones() {
    let mut twin = acting_player();
    let copies = WAYS.map(|way| (way, resumed(&mut twin, way)));
    remove_animator(&mut twin);
    let expected = standing_pose(&mut twin);
    for (way, mut lab) in copies {
        remove_animator(&mut lab);
        let gap = furthest(&standing_pose(&mut lab), &expected);
        expect(&format!("the gap after a {way:?}"), gap, ..SAME);
    }
}

#[test]
fn a_copy_that_is_removed_or_loses_its_scripts_before_it_starts_leaves_its_original_alone() {
    for is_kept in [false, true] {
        let [mut twin, mut lab] = [(); 2].map(|_| {
            let mut lab = acting_player();
            let body = lab.body;
            *lab.script::<PlayerInput>(body).enabled = false;
            lab.movement().set_crouching(true);
            lab.run_engine(2);
            lab
        });
        let body = lab.body;
        let no_camera = &mut |_, node: &Node| node.cast::<Camera>().is_none();
        // The engine's `copy_node_inplace` tears a deep hierarchy apart.
        let source = lab.engine.scenes[lab.scene].clone();
        let (copy, _) = source.graph.copy_node(
            body,
            lab.graph(),
            false,
            no_camera,
            &mut |_, _| {},
            &mut |_, _, _| {},
        );
        lab.pose(copy, Vec3::x() * 10.0);
        match is_kept {
            true => lab.graph()[copy].remove_all_scripts(),
            false => lab.graph().remove_node(copy),
        }
        for tick in 0..20 {
            let [shown, expected] = [&mut lab, &mut twin].map(|lab| advance(lab, |_, _| {}, tick));
            let what = format!("the gap in tick {tick}, with the copy kept: {is_kept},");
            expect(&what, furthest(&shown, &expected), ..SAME);
            let [shape, expected] =
                [&mut lab, &mut twin].map(|lab| lab.collider(lab.capsule).shape_value());
            assert_eq!(shape, expected);
        }
        if is_kept {
            lab.body = copy;
            assert_eq!(layer_count(&lab), 1);
            let ColliderShape::Capsule(capsule) =
                lab.collider(lab.find::<Collider>()).shape_value()
            else {
                panic!("the copy has no capsule");
            };
            let height = (capsule.end - capsule.begin).norm() + 2.0 * capsule.radius;
            expect("the copy's height", height, 1.7..);
        }
    }
}
