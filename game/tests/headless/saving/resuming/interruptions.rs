//! A move or an action that is cut short leaves nothing behind, whether a hitch, a switch or the
//! removal of a script ends it.

use super::*;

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
        lab.animator().play_action("hard_land", BodyPart::Whole);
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
    lab.animator().play_action("hard_land", BodyPart::Whole);
    lab.run_engine(3);
    let mut loaded = resumed(&mut lab, Way::Load);
    for lab in [&mut lab, &mut loaded] {
        expect("the gap", furthest(&standing_pose(lab), &expected), ..SAME);
    }
}

fn acting_player() -> Lab {
    let mut lab = player(|_| {});
    *lab.feet().enabled = true;
    let arm = lab.bone("arm_l");
    let machines = clips(&mut lab).iter_mut();
    for clip in machines.filter(|clip| clip.name() != "hard_land") {
        clip.set_node_track_enabled(arm, false);
    }
    lab.animator().play_action("hard_land", BodyPart::Whole);
    lab.run_engine(12);
    lab
}

#[test]
fn an_animator_that_is_removed_right_after_a_load_leaves_nothing_on_the_bones() {
    let mut twin = acting_player();
    let copies = WAYS.map(|way| (way, resumed(&mut twin, way)));
    twin.remove_script::<CharacterAnimator>();
    let expected = standing_pose(&mut twin);
    for (way, mut lab) in copies {
        lab.remove_script::<CharacterAnimator>();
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
            assert_eq!(lab.layer_count(), 1);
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
