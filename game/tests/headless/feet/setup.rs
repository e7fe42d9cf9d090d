//! Which legs are found, what a bad set-up is told, and what foot placement leaves alone.

use crate::lab::*;
use fyrox::script::Script;

const SLOPE: Course = Course::Slope(30.0);

fn across(actor: &Actor) -> Take<'_> {
    Take::new(actor, (actor.standing[0], 0.0), 90.0)
}

fn feet_found(lab: &mut Lab) -> Vec<String> {
    let legs: Vec<_> = lab.feet().found_legs().collect();
    let mut names: Vec<_> = legs
        .iter()
        .map(|leg| lab.node(leg.foot).name().to_owned())
        .collect();
    names.sort();
    names
}

#[track_caller]
fn expect_standing(actor: &Actor, lab: &Lab) {
    for sole in actor.soles(lab) {
        expect_near("the clearance", SLOPE.clearance(&sole), 0.0, 0.015);
    }
}

/// Names the character, and gives it the script.
fn add_feet(lab: &mut Lab, name: &str, feet: FootPlacement) {
    let body = lab.body;
    lab.graph()[body].set_name(name);
    lab.graph()[body].add_script(feet);
    lab.run(1.5);
}

#[track_caller]
fn expect_one_message(name: &str, words: &str) {
    let messages = warnings_about(name);
    assert!(
        matches!(&messages[..], [only] if only.contains(words)),
        "{messages:?}"
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn two_four_or_eight_legs_are_found_whatever_the_first_pose() {
    for actor in [
        REALISTIC, KNIGHT, ROBOT, MANNEQUINY, CYBERPUNK, FOX, HUSKY, HORSE, SPIDER,
    ] {
        let mut first = None;
        for clip in actor
            .clips()
            .step_by(3)
            .chain(actor.gaits.iter().map(|gait| gait.0))
        {
            let mut lab = actor.on_floor(clip);
            lab.place_feet();
            lab.run(0.1);
            let found = feet_found(&mut lab);
            assert_eq!(found.len(), actor.feet.len(), "{} in {clip}", actor.file);
            assert_eq!(*first.get_or_insert(found.clone()), found, "{clip}");
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_fbx_in_centimetres_stands_on_a_slope() {
    let mut lab = Lab::default();
    SLOPE.build(&mut lab);
    lab.spawn(v(0.0, SLOPE.height(5.3), 5.0));
    lab.wear("mannequin.fbx", 0.01);
    lab.movement().set_facing_direction(Some(Vec3::x()));
    lab.place_feet();
    lab.run(1.5);
    let legs: Vec<_> = lab.feet().found_legs().collect();
    assert_eq!(legs.len(), 2);
    for leg in legs {
        let sole = lab.skin(|bone| bone.handle() == leg.foot || bone.parent() == leg.foot);
        expect_near("the clearance", SLOPE.clearance(&sole), 0.0, 0.015);
    }
}

#[test]
fn handles_override_the_search_and_a_bad_one_gets_one_message() {
    let mut lab = across(&OWN).start(SLOPE, false);
    let leg = |thigh, foot| LegBones {
        thigh: lab.bone(thigh),
        foot: lab.bone(foot),
    };
    let mut feet = FootPlacement::default();
    *feet.legs = vec![leg("thigh_l", "foot_l"), leg("foot_r", "thigh_r")];
    add_feet(&mut lab, "Pegleg", feet);
    assert_eq!(feet_found(&mut lab), ["foot_l"]);
    expect_one_message("Pegleg", "item 1 of `legs`");

    *lab.feet().legs = vec![LegBones::default()];
    lab.run(1.5);
    assert_eq!(feet_found(&mut lab), OWN.feet);
    expect_standing(&OWN, &lab);
}

#[test]
fn a_rig_with_no_knees_gets_one_message_and_the_tilt_alone() {
    let mut lab = Lab::default();
    SLOPE.build(&mut lab);
    let body = lab.spawn(v(0.0, SLOPE.height(5.3), 5.0));
    let model = lab.add_pivot(body, Vec3::zeros());
    let trunk = lab.add_pivot(model, v(0.0, 0.6, 0.0));
    lab.add_box(trunk, v(0.0, 0.5, 0.0), v(0.5, 1.0, 0.3));
    for side in [-0.15, 0.15] {
        let leg = lab.add_pivot(trunk, v(side, 0.0, 0.0));
        lab.add_box(leg, v(0.0, -0.3, 0.0), v(0.2, 0.6, 0.2));
    }
    add_feet(&mut lab, "Kneeless", FootPlacement::default());
    expect_one_message("Kneeless", "no legs that can bend");
    expect_near(
        "the tilt",
        degrees(up_of(&lab, trunk), Vec3::y()),
        30.0,
        1.0,
    );
    expect_near(
        "the clearance",
        SLOPE.clearance(&lab.skin(|_| true)),
        0.0,
        0.015,
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_real_humanoid_with_none_is_tilted_with_no_message() {
    let mut lab = across(&KENNEY).start(SLOPE, false);
    add_feet(&mut lab, "Blocky", FootPlacement::default());
    assert_eq!(warnings_about("Blocky"), [""; 0]);
    expect_near(
        "the clearance",
        SLOPE.clearance(&KENNEY.soles(&lab).concat()),
        0.0,
        0.015,
    );
}

#[test]
fn a_script_in_the_wrong_place_gets_one_message() {
    let mut lab = Lab::on_floor(Setting::default());
    add_feet(&mut lab, "Bodiless", FootPlacement::default());
    expect_one_message("Bodiless", "no skeleton");

    let mut lab = across(&OWN).start(SLOPE, true);
    add_feet(&mut lab, "Twofold", FootPlacement::default());
    expect_one_message("Twofold", "two of these");
    expect_standing(&OWN, &lab);

    let hips = lab.bone("hips");
    lab.graph()[hips].set_name("Misplaced");
    lab.graph()[hips].add_script(FootPlacement::default());
    lab.run(0.5);
    expect_one_message("Misplaced", "no SlopeMovement");
}

#[test]
fn a_value_that_is_no_number_gets_one_message() {
    let mut lab = across(&OWN).start(SLOPE, false);
    let mut feet = FootPlacement::default();
    *feet.lean = f32::NAN;
    add_feet(&mut lab, "Giddy", feet);
    expect_one_message("Giddy", "lean");
    expect_standing(&OWN, &lab);
}

/// The body's place and its capsule in each tick of a run over stairs, with turns and jumps.
fn path(order: &[usize]) -> Vec<Vec3> {
    let mut lab = Lab::default();
    lab.ground(&stairs(RISE, RUN, 12));
    let body = lab.instantiate("npc.rgs");
    let scripts: Vec<Script> = lab.node(body).scripts().cloned().collect();
    assert!(scripts[2].cast::<FootPlacement>().is_some());
    for (slot, index) in lab.graph()[body].scripts_mut().zip(order) {
        *slot = scripts[*index].clone();
    }
    lab.graph()[body].remove_script(order.len());
    lab.watch_first_character();
    let ticks = (0..400).flat_map(|tick| {
        let way = heading(tick as f32 * 0.9);
        lab.steer(if tick % 130 < 100 { way } else { Vec3::zeros() });
        if tick % 170 == 80 {
            lab.movement().jump();
        }
        lab.run_unchecked(1);
        let (begin, end, radius) = lab.capsule_shape();
        [lab.position(), begin, end, Vec3::x() * radius]
    });
    ticks.collect()
}

#[test]
fn it_never_changes_the_capsule_or_the_movement_in_any_order_of_scripts() {
    let without = path(&[0, 1, 3]);
    for order in [[0, 1, 2, 3], [2, 0, 1, 3], [0, 2, 1, 3], [0, 1, 3, 2]] {
        assert_eq!(furthest(&path(&order), &without), 0.0, "{order:?}");
    }
}

/// No clip plays, so nothing but the script can take its own changes back.
#[test]
fn a_copy_a_saved_game_and_a_character_that_loses_the_script_get_their_own_pose_back() {
    let mut lab = Lab::default();
    SLOPE.build(&mut lab);
    lab.spawn_beast(v(0.0, SLOPE.height(7.0), 6.0));
    let shape = |lab: &Lab| -> Vec<_> {
        let joints = lab.joints();
        joints[1..].iter().map(|joint| joint - joints[1]).collect()
    };
    lab.run(1.0);
    let (authored, body) = (shape(&lab), lab.body);
    lab.place_feet();
    lab.run(1.0);
    expect("the change", furthest(&shape(&lab), &authored), 0.1..);

    lab.save("placed.rgs");
    let loaded = Lab::from_save("placed.rgs");
    let mut copied = Lab::default();
    SLOPE.build(&mut copied);
    // The copy's handles then differ from the original's.
    copied.item(v(9.0, 0.0, 0.0));
    lab.graph().copy_node(
        body,
        copied.graph(),
        false,
        &mut |_, _| true,
        &mut |_, _| {},
        &mut |_, _, _| {},
    );
    let placed = shape(&lab);
    for mut lab in [loaded, copied, lab] {
        lab.watch_first_character();
        lab.run_unchecked(60);
        expect(
            "the difference from the original",
            furthest(&shape(&lab), &placed),
            ..0.01,
        );
        let body = lab.body;
        lab.graph()[body].remove_script(2);
        lab.run_unchecked(2);
        expect("what is left", furthest(&shape(&lab), &authored), ..0.001);
    }
}

#[test]
fn the_pose_holds_in_a_pause_and_is_right_after_a_teleport() {
    let mut lab = across(&OWN).start(SLOPE, true);
    let before = lab.joints();
    lab.switches.paused = true;
    lab.run_unchecked(30);
    lab.switches.paused = false;
    lab.run_unchecked(1);
    expect("the change", furthest(&lab.joints(), &before), ..0.005);

    for z in [15.0, 15.6] {
        let place = lab.position();
        lab.movement().teleport(v(
            place.x,
            place.y + SLOPE.height(z) - SLOPE.height(place.z),
            z,
        ));
        lab.run_unchecked(15);
        expect_standing(&OWN, &lab);
        for sole in OWN.soles(&lab) {
            expect_near("a foot's place", extent(&sole, Vec3::z()).0, z, 0.25);
        }
    }
}

#[test]
fn a_model_that_is_swapped_shrunk_to_nothing_or_loses_a_leg_does_no_harm() {
    let mut lab = across(&OWN).start(SLOPE, true);
    let model = *lab.node(lab.body).children().last().unwrap();
    for scale in [0.0, 1.0] {
        lab.graph()[model]
            .local_transform_mut()
            .set_scale(Vec3::repeat(scale));
        lab.run(1.0);
    }
    expect_standing(&OWN, &lab);
    let shin = lab.bone("shin_l");
    lab.graph().remove_node(shin);
    lab.run(1.0);
    assert!(lab.joints().iter().all(|joint| joint.norm().is_finite()));
    lab.graph().remove_node(model);
    lab.run(0.1);
    lab.wear(OWN.file, 1.0);
    lab.play_clip("idle");
    lab.run(1.5);
    expect_standing(&OWN, &lab);
}
