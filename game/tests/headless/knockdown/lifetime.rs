//! Saved, copied, pooled, paused or removed at each stage.

use crate::lab::*;

/// Seconds after the blow: about to fall, in the air, at rest and getting up.
const STAGES: [f32; 5] = [0.0, 0.02, 0.3, 3.0, 4.0];

fn at_stage(seconds: f32) -> Lab {
    let mut lab = Lab::faller();
    lab.knockdown().fall(Vec3::z() * 3.0);
    lab.play(seconds.min(3.0));
    if seconds > 3.0 {
        lab.knockdown().get_up();
        lab.play(seconds - 3.0);
    }
    lab
}

/// Asserts that the character is as one that has never fallen.
#[track_caller]
fn expect_as_new(lab: &mut Lab) {
    let stance = |lab: &mut Lab| {
        lab.movement().teleport(v(5.0, 0.0, 5.0));
        lab.movement().turn_to(Vec3::z());
        animation_player(lab)
            .animations_mut()
            .iter_mut()
            .for_each(|clip| _ = clip.rewind());
        lab.run(2.0);
        let (body, capsule) = (lab.body, lab.capsule);
        let (groups, notes) = (
            lab.collider(capsule).collision_groups(),
            lab.node(capsule).properties.len(),
        );
        let count = lab.graph().traverse_iter(body).count();
        (
            lab.places(&lab.body_joints()),
            (groups, notes, count, lab.rigid_body(body).body_type()),
        )
    };
    let (now, new) = (stance(lab), stance(&mut Lab::faller()));
    expect(
        "the furthest bone from a new one's",
        furthest(&now.0, &new.0),
        ..0.005,
    );
    assert_eq!(now.1, new.1);
}

#[test]
fn a_saved_game_and_a_clone_go_on_from_any_stage() {
    let ways: [fn(&mut Lab) -> Lab; 3] = [
        Lab::reloaded,
        |lab| lab.reloaded_after(0.7),
        |lab| lab.cloned(false),
    ];
    for (seconds, way) in STAGES
        .into_iter()
        .flat_map(|it| (0..3).map(move |way| (it, way)))
    {
        println!("way {way} after {seconds} s");
        let mut twin = at_stage(seconds);
        let mut lab = ways[way](&mut twin);
        assert!(lab.knockdown().is_down());
        assert_eq!(lab.play(0.05), twin.play(0.05));
        let [own, twins] = [&lab, &twin].map(|lab| lab.places(&lab.body_joints()));
        // One that has been stepped with no script is put back by a tick.
        let most = if way == 1 && seconds < 1.0 {
            0.15
        } else {
            0.02
        };
        expect(
            "the furthest joint from its twin's",
            furthest(&own, &twins),
            ..most,
        );
        if !lab.knockdown().is_getting_up() {
            lab.film_until(4.0, Knockdown::is_at_rest);
            expect("the head as it lies", lab.head().y, 0.03..0.4);
        }
        lab.get_up();
        expect_as_new(&mut lab);
    }
}

#[test]
fn adding_it_to_an_instance_of_a_prefab_loses_no_other_scripts_settings() {
    let mut lab = Lab::faller();
    let gaits = lab.animator().clip_speeds.len();
    let mut lab = lab.reloaded();
    assert!(
        lab.animator().clip_speeds.is_empty(),
        "the engine now inherits them"
    );
    lab.run_engine(1);
    assert!(gaits > 0 && lab.animator().clip_speeds.len() == gaits);

    // A node that a setting names is the instance's own.
    let mut maker = Lab::with_player();
    let capsule = maker.capsule;
    *maker.movement().collider = capsule;
    maker.save("names_its_capsule.rgs");
    let mut lab = Lab::default();
    lab.floor();
    lab.instantiate("names_its_capsule.rgs");
    lab.watch_first_character();
    let body = lab.body;
    lab.graph()[body].add_script(Knockdown::default());
    lab.save("has_added_a_script.rgs");
    let mut lab = Lab::from_save("has_added_a_script.rgs");
    lab.watch_first_character();
    lab.run_engine(1);
    assert_ne!(lab.capsule, capsule);
    let named = *lab.movement().collider;
    assert_eq!(named, lab.capsule);
}

#[test]
fn a_copy_of_the_node_has_a_ragdoll_of_its_own() {
    for seconds in STAGES {
        let mut lab = at_stage(seconds);
        let (first, head) = (lab.body, lab.head());
        let mut spare = Graph::new();
        let copy_to = |from: &Graph, node, to: &mut Graph| {
            from.copy_node(
                node,
                to,
                false,
                &mut |_, _| true,
                &mut |_, _| {},
                &mut |_, _, _| {},
            )
            .0
        };
        let copy = copy_to(lab.graph(), first, &mut spare);
        let copy = copy_to(&spare, copy, lab.graph());
        lab.graph()[copy]
            .local_transform_mut()
            .offset(Vec3::x() * 6.0);
        lab.graph().remove_node(first);
        lab.watch_first_character();
        lab.run_engine(1);
        expect(
            "the copy's head from the original's",
            (lab.head() - head - Vec3::x() * 6.0).norm(),
            ..0.12,
        );
        lab.play(0.3);
        lab.knockdown().get_up();
        lab.film_until(6.0, |it| !it.is_down());
        expect_as_new(&mut lab);
    }
}

#[test]
fn a_pool_and_a_pause_hold_it_at_any_stage() {
    for seconds in STAGES {
        let mut lab = at_stage(seconds + 0.05);
        let (body, head) = (lab.body, lab.head());
        lab.graph()[body].set_enabled(false);
        lab.run_engine(30);
        lab.graph()[body]
            .local_transform_mut()
            .offset(Vec3::x() * 6.0);
        lab.graph()[body].set_enabled(true);
        lab.run_engine(2);
        expect(
            "the head's way in the pool",
            (lab.head() - head - Vec3::x() * 6.0).norm(),
            ..0.25,
        );
        for (index, pause) in PAUSES.into_iter().enumerate() {
            println!("pause {index} after {seconds} s");
            pause(&mut lab, true);
            lab.run_unchecked(2);
            let head = lab.head();
            lab.run_unchecked(20);
            // Clips play on through steps of no time, and so does the clip that gets up.
            if lab.switches.physics_dt || !lab.knockdown().is_getting_up() {
                expect(
                    "the head's way in a pause",
                    (lab.head() - head).norm(),
                    ..0.002,
                );
            }
            pause(&mut lab, false);
            lab.run_unchecked(1);
        }
        lab.knockdown().get_up();
        lab.film_until(6.0, |it| !it.is_down());
        expect_as_new(&mut lab);
    }
}

#[test]
fn a_reset_and_the_scripts_removal_leave_nothing_behind() {
    let ends: [fn(&mut Lab); 2] = [
        |lab| lab.knockdown().reset(),
        Lab::remove_script::<Knockdown>,
    ];
    for (seconds, end) in STAGES.into_iter().flat_map(|it| ends.map(|end| (it, end))) {
        let mut lab = at_stage(seconds);
        end(&mut lab);
        lab.run_engine(2);
        expect("the head", lab.head().y, 1.4..);
        expect_as_new(&mut lab);
    }
}

#[test]
fn removing_the_character_a_limb_or_the_model_at_any_stage_leaves_no_body_behind() {
    let bodies = |lab: &mut Lab| {
        lab.graph()
            .linear_iter()
            .filter(|it| it.is_rigid_body())
            .count()
    };
    for seconds in STAGES {
        let mut lab = at_stage(seconds);
        let body = lab.body;
        lab.graph().remove_node(body);
        lab.run_engine(3);
        assert_eq!(lab.graph().node_count(), 3);

        for removes_model in [false, true] {
            let mut lab = at_stage(seconds + 0.05);
            let (model, _) = lab.graph().find_by_name_from_root("Model").unwrap();
            let node = if removes_model {
                Some(model)
            } else {
                lab.knockdown().limbs().last()
            };
            node.into_iter()
                .for_each(|node| lab.graph().remove_node(node));
            lab.play(3.0);
            assert!(!lab.knockdown().is_down() && lab.movement().is_grounded());
            assert_eq!(bodies(&mut lab), 2);
        }
    }
}

#[test]
fn a_teleport_and_a_shift_of_the_origin_take_the_ragdoll_along() {
    let mut lab = at_stage(3.0);
    let (lying, by) = (lab.head() - lab.position(), v(100.0, 3.0, 0.0));
    lab.movement().teleport(v(-9.0, 0.01, 2.0));
    lab.play(1.0);
    expect(
        "the head from its place",
        (lab.head() - v(-9.0, 0.0, 2.0) - lying).norm(),
        ..0.1,
    );
    let head = lab.head();
    lab.shift_origin(Shift::RootNodes, by);
    assert_eq!(lab.play(1.0), []);
    expect(
        "the head after the shift",
        (lab.head() - head - by).norm(),
        ..0.002,
    );
}

#[test]
fn an_item_that_is_dropped_in_a_fall_is_left_alone() {
    let mut lab = Lab::faller();
    let item = lab.mesh_node(surface_of(
        Block::between(Vec3::zeros(), Vec3::repeat(0.05)).quads(),
    ));
    let (hand, root) = (lab.role(HumanoidBone::RightHand), lab.graph().get_root());
    lab.graph().link_nodes(item, hand);
    lab.play(0.5);
    lab.knockdown().fall(Vec3::z() * 3.0);
    lab.play(0.2);
    lab.graph().link_nodes(item, root);
    lab.graph()[item].set_position(Vec3::y() * 7.0);
    lab.film_until(4.0, Knockdown::is_at_rest);
    assert_eq!(lab.shown_at(item), Vec3::y() * 7.0);
    let mut lab = lab.reloaded();
    lab.play(0.1);
    expect("the head after a load", lab.head().y, ..0.4);
    lab.get_up();
}
