//! A model that is put on after a load, or in a move, takes nothing from the old one.

use super::*;

/// A character that is built by hand, and dives towards +X with its model turned, lowered and tilted.
fn diver(wear: impl FnOnce(&mut Lab) -> Handle<Node>) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    lab.water(v(-9.0, 0.0, -5.0), v(9.0, 10.0, 1.0));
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
