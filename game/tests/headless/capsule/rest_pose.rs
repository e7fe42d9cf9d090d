//! A character's floor and its height come from its model at rest, whatever pose it is first seen in.

use crate::lab::*;

/// The floor, the standing height and the size that the capsule asks with.
fn facts(lab: &mut Lab) -> Vec3 {
    ["floor", "standing_height", "size"]
        .map(|field| lab.requested(field))
        .into()
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn every_rig_has_the_same_floor_and_height_in_whichever_clip_it_is_first_seen() {
    for actor in HUMANOIDS.into_iter().chain(ANIMALS) {
        let mut lab = actor.on_floor(actor.standing[0]);
        let idle = facts(&mut lab);
        println!("{}: {idle:?}", actor.file);
        expect_near("the floor", idle.x, 0.0, 0.001);
        // The spider is bound in a squat.
        expect_near("the height", idle.y, lab.capsule_span().1, 0.07 * idle.y);

        let (body, mut first) = (lab.body, None);
        for (clip, length) in lab.clips() {
            let slot = lab.node(body).script_count() - 1;
            lab.graph()[body].remove_script(slot);
            lab.play_clip(&clip);
            lab.run_engine((length.min(1.0) * 35.0) as usize + 2);
            lab.graph()[body].add_script(DynamicCapsule::default());
            lab.run_engine(4);
            let found = facts(&mut lab);
            let off = (found - *first.get_or_insert(found))
                .amax()
                .max(found.x.abs());
            expect(&format!("the difference in {clip}"), off, ..0.0001);
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_character_that_is_saved_in_a_roll_stands_as_usual_afterwards() {
    let stance = |lab: &mut Lab| {
        lab.play_clip("Idle_Loop");
        lab.run_unchecked(150);
        let (bottom, top) = lab.capsule_span();
        [
            v(lab.position().y, bottom, top),
            Vec3::x() * lab.capsule_shape().2,
            facts(lab),
        ]
    };
    let usual = stance(&mut REALISTIC.on_floor("Idle_Loop"));
    for ticks in [15, 30, 45] {
        let mut lab = REALISTIC.on_floor("Idle_Loop");
        lab.play_clip("Roll");
        lab.run_unchecked(ticks);
        let (loaded, cloned) = (lab.reloaded(), lab.cloned(false));
        *lab.fitter() = DynamicCapsule::default();
        for mut twin in [loaded, cloned, lab.reloaded()] {
            expect(
                "the difference",
                furthest(&stance(&mut twin), &usual),
                ..0.015,
            );
        }
    }
}

#[test]
fn a_rig_built_in_code_keeps_its_floor_and_height_through_a_save_a_clone_and_a_new_bone() {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    let usual = facts(&mut lab);
    expect("the difference", (usual - v(0.0, 1.8, 1.8)).amax(), ..0.001);
    lab.lay_down(&rig);
    lab.pose(rig.root, v(0.0, -0.3, -0.9));
    lab.run_unchecked(60);
    let twins = [lab.reloaded(), lab.cloned(false)];
    lab.add_pivot(rig.hands[0], Vec3::zeros());
    for mut twin in twins.into_iter().chain([lab]) {
        twin.run_unchecked(60);
        assert_eq!(facts(&mut twin), usual);
    }
}

#[test]
fn a_rig_built_in_code_and_first_seen_in_a_dive_is_measured_again_once_it_stands() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    let rig = Rig::under(&mut lab, body, Vec3::zeros());
    lab.lay_down(&rig);
    lab.pose(rig.root, v(0.0, -0.3, -0.9));
    lab.graph()[body].add_script(DynamicCapsule::default());
    lab.run_unchecked(12);
    lab.graph()[rig.root].set_rotation(UnitQuaternion::identity());
    lab.pose(rig.root, Vec3::zeros());
    lab.run_unchecked(120);
    expect(
        "the difference",
        (facts(&mut lab) - v(0.0, 1.8, 1.8)).amax(),
        ..0.001,
    );
    expect_near("the body's height", lab.position().y, 0.01, 0.002);
}

#[test]
fn a_model_that_game_code_has_laid_down_is_loaded_with_the_floor_that_it_had() {
    let mut lab = OWN.on_floor("idle");
    let (usual, model) = (
        facts(&mut lab),
        *lab.node(lab.body).children().last().unwrap(),
    );
    lab.graph()[model].set_rotation_x(1.5);
    lab.pose(model, v(0.0, 0.2, -0.9));
    lab.run_unchecked(60);
    let mut loaded = lab.reloaded();
    loaded.run_unchecked(60);
    expect(
        "the difference",
        (facts(&mut loaded) - usual).amax(),
        ..0.0001,
    );
}

#[test]
fn the_height_follows_the_model_s_scale() {
    let mut lab = OWN.on_floor("idle");
    let (usual, model) = (
        facts(&mut lab),
        *lab.node(lab.body).children().last().unwrap(),
    );
    lab.graph()[model].set_scale(Vec3::repeat(0.5));
    lab.run(0.1);
    expect(
        "the difference",
        (facts(&mut lab) - usual / 2.0).amax(),
        ..0.0001,
    );
}

#[test]
fn a_creature_that_always_stoops_stands_up_under_a_roof_that_its_bind_pose_would_not_fit() {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(-3.0, 1.65, 2.0), v(3.0, 2.5, 9.0));
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].add_script(DynamicCapsule::default());
    lab.wear(OWN.file, 1.0);
    let clips = lab.find::<fyrox::scene::animation::AnimationPlayer>();
    lab.graph().remove_node(clips);
    let spine = lab.bone("spine");
    lab.graph()[spine].set_rotation_x(1.0);
    lab.run(1.0);
    expect("its top", lab.capsule_span().1, 1.4..1.6);
    let mut loaded = lab.reloaded();
    loaded.movement().set_crouching(true);
    loaded.steer(Vec3::z());
    loaded.run_unchecked(150);
    expect("the way", loaded.position().z, 3.0..8.0);
    loaded.movement().set_crouching(false);
    loaded.run_unchecked(5);
    assert!(!loaded.movement().is_crouching());
}

#[test]
fn neither_raised_arms_nor_a_seat_change_the_height() {
    let (mut lab, rig) = Lab::rigged(Setting::default());
    for (joint, place) in [
        (rig.hands[0], v(0.3, 1.3, 0.0)),
        (rig.root, v(0.0, -0.8, 0.0)),
    ] {
        lab.pose(joint, place);
        lab.run(3.0);
        expect_near("the height", lab.requested("standing_height"), 1.8, 0.001);
    }
}

#[test]
fn a_model_that_grows_out_of_the_floor_gets_the_capsule_of_one_that_did_not() {
    let usual = OWN.on_floor("idle");
    let mut lab = Lab::default();
    lab.floor();
    let body = OWN.enter(&mut lab, Vec3::zeros(), "idle");
    let model = *lab.node(body).children().last().unwrap();
    lab.run_with(1.5, |lab, time| {
        lab.graph()[model].set_scale(v(1.0, (0.02 + 9.0 * time).min(1.0), 1.0));
    });
    expect_near(
        "the top",
        lab.capsule_span().1,
        usual.capsule_span().1,
        0.001,
    );
    expect_near(
        "the radius",
        lab.capsule_shape().2,
        usual.capsule_shape().2,
        0.01,
    );
}

#[test]
fn a_character_that_is_spawned_leaning_stands_up_straight_when_the_capsule_runs_first() {
    let usual = facts(&mut OWN.on_floor("idle"));
    for lean in [0.1, 0.4] {
        let mut lab = Lab::default();
        lab.floor();
        let body = OWN.enter(&mut lab, Vec3::y(), "idle");
        put_capsule_first(&mut lab);
        lab.graph()[body].set_rotation_x(lean);
        lab.run_engine(120);
        expect("the lean", degrees(up_of(&lab, body), Vec3::y()), ..0.1);
        expect("the difference", (facts(&mut lab) - usual).amax(), ..0.001);
    }
}

#[test]
fn another_model_that_is_put_on_right_after_a_load_has_its_own_floor() {
    let mut lab = OWN.on_floor("idle").reloaded();
    let old = *lab.node(lab.body).children().last().unwrap();
    lab.graph().remove_node(old);
    let new = lab.wear(OWN.file, 1.0);
    lab.graph()[new].set_name("Centred on the body");
    lab.pose(new, -Vec3::y() * 0.5);
    lab.play_clip("idle");
    lab.run_engine(120);
    let sole = lab.position().y + lab.skin_span(|_| true).0;
    expect_near("the sole", sole, 0.0, 0.01);
}
