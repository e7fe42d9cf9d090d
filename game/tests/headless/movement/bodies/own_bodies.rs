//! Items, hitboxes and ragdolls come and go, and what was changed on them is given back.

use crate::lab::*;
use fyrox::scene::ragdoll::Ragdoll;

fn flat() -> Lab {
    Lab::on_floor(Setting::default())
}

/// The default, and some that the user has set but that still meet the capsule's.
fn each_solver_groups() -> [InteractionGroups; 2] {
    [InteractionGroups::default(), groups(0b110, 0xFF)]
}

fn holding(solver_groups: InteractionGroups) -> (Lab, Handle<Node>) {
    let mut lab = flat();
    let (item, body) = (lab.item(v(5.0, 1.0, 0.0)), lab.body);
    lab.collider(lab.collider_of(item))
        .set_solver_groups(solver_groups);
    pick_up(lab.graph(), item, body);
    lab.run(0.2);
    (lab, item)
}

fn set_limp(lab: &mut Lab, ragdoll: Handle<Node>, is_limp: bool) {
    *lab.graph()[ragdoll]
        .cast_mut::<Ragdoll>()
        .unwrap()
        .is_active = is_limp;
}

#[test]
fn picking_up_an_item_does_not_move_the_character() {
    for solver_groups in each_solver_groups() {
        for kind in [RigidBodyType::KinematicPositionBased, RigidBodyType::Static] {
            for is_late in [false, true] {
                let mut lab = flat();
                let hand = lab.add_pivot(lab.body, Vec3::zeros());
                let item = lab.item(v(5.0, 1.0, 0.0));
                lab.rigid_body(item).set_body_type(kind);
                lab.collider(lab.collider_of(item))
                    .set_solver_groups(solver_groups);
                lab.run(0.5);
                match is_late {
                    true => lab.later(move |graph| pick_up(graph, item, hand)),
                    false => pick_up(lab.graph(), item, hand),
                }
                expect("the movement", lab.run(3.0).hugs().path_length(), ..0.001);
                assert_eq!(lab.node(item).parent(), hand);
                expect_near(
                    "the walk",
                    lab.walk(Vec3::z(), 1.0).hugs().moved().z,
                    3.77,
                    0.02,
                );
            }
        }
    }
}

#[test]
fn a_dropped_item_lands_whatever_else_that_tick_does() {
    let besides: [fn(&mut Graph, Handle<Node>); 4] = [
        |_, _| {},
        |graph, _| _ = PivotBuilder::new(BaseBuilder::new()).build(graph),
        |graph, carrier| graph.remove_node(carrier),
        |graph, carrier| graph[carrier].remove_all_scripts(),
    ];
    for solver_groups in each_solver_groups() {
        for (case, also) in besides.into_iter().enumerate() {
            for is_late in [false, true] {
                let (mut lab, item) = holding(solver_groups);
                let carrier = lab.body;
                let drop = move |graph: &mut Graph| {
                    put_down(graph, item, v(0.0, 1.0, 1.0), RigidBodyType::Dynamic);
                    also(graph, carrier);
                };
                match is_late {
                    true => lab.later(drop),
                    false => drop(lab.graph()),
                }
                lab.run_unchecked(120);
                expect_near(
                    &format!("case {case}'s item"),
                    lab.place_of(item).y,
                    0.15,
                    0.01,
                );
                assert_eq!(lab.solver_groups_of(item), solver_groups);
                assert!(lab.node(lab.collider_of(item)).properties.is_empty());
            }
        }
    }
}

#[test]
fn an_item_that_is_taken_from_under_the_feet_does_not_take_the_character_along() {
    type Take = fn(&mut Graph, Handle<Node>, [Handle<Node>; 2]);
    let takes: [(RigidBodyType, Take); 3] = [
        (
            RigidBodyType::KinematicPositionBased,
            |graph, item, [own, _]| pick_up(graph, item, own),
        ),
        (
            RigidBodyType::KinematicPositionBased,
            |graph, item, [_, other]| pick_up(graph, item, other),
        ),
        (RigidBodyType::Dynamic, |graph, item, _| {
            graph[item].set_position(v(0.0, 3.0, 5.0))
        }),
    ];
    for (kind, take) in takes {
        let mut lab = flat();
        let (other, item) = (lab.body, lab.item(v(3.0, 0.15, 0.0)));
        lab.rigid_body(item).set_body_type(kind);
        let own = lab.stand_at(v(3.0, 0.31, 0.0));
        take(lab.graph(), item, [own, other]);
        let drop = lab.run(1.0);
        expect("the rise", drop.apex(), ..0.01);
        expect("the miss", (drop.end() - v(3.0, 0.01, 0.0)).norm(), ..0.01);
    }
}

#[test]
fn an_item_that_is_set_down_blocks() {
    let (mut lab, item) = holding(InteractionGroups::default());
    put_down(lab.graph(), item, v(0.0, 1.0, 2.0), RigidBodyType::Static);
    expect_near("the stop", lab.walk(Vec3::z(), 2.0).end().z, 1.54, 0.01);
}

#[test]
fn an_item_passes_from_hand_to_hand_and_keeps_groups_that_are_set_meanwhile() {
    let (mut lab, item) = holding(groups(0b110, 0xFF));
    let second = lab.stand_at(v(3.0, 0.0, 0.0));
    pick_up(lab.graph(), item, second);
    expect("the movement", lab.run(1.0).path_length(), ..0.001);
    lab.collider(lab.collider_of(item))
        .set_solver_groups(groups(1, 7));
    expect("the movement", lab.run(1.0).path_length(), ..0.001);
    *lab.movement().enabled = false;
    lab.run_unchecked(1);
    assert_eq!(lab.solver_groups_of(item), groups(1, 7));
}

#[test]
fn a_held_item_keeps_its_groups_through_a_copy_and_a_saved_game() {
    for (index, solver_groups) in each_solver_groups().into_iter().enumerate() {
        let (mut lab, item) = holding(solver_groups);
        lab.graph()[item].set_name("Sword");
        let file = format!("holding-{index}.rgs");
        lab.save(&file);
        let (copy, _) = lab.graph().copy_node_inplace(item, &mut |_, _| true);
        put_down(lab.graph(), copy, v(0.0, 1.0, 1.0), RigidBodyType::Dynamic);
        lab.run(2.0);
        expect_near("the copy", lab.place_of(copy).y, 0.15, 0.01);
        assert_eq!(lab.solver_groups_of(copy), solver_groups);

        let mut loaded = Lab::default();
        loaded.instantiate(&file);
        loaded.watch_first_character();
        expect("the movement", loaded.run(1.0).path_length(), ..0.001);
        let (item, _) = loaded.graph().find_by_name_from_root("Sword").unwrap();
        put_down(
            loaded.graph(),
            item,
            v(0.0, 1.0, 1.0),
            RigidBodyType::Dynamic,
        );
        loaded.run(0.1);
        assert_eq!(loaded.solver_groups_of(item), solver_groups);
    }
}

#[test]
fn an_item_whose_groups_miss_the_capsule_is_left_alone() {
    let mut lab = flat();
    lab.collider(lab.capsule).set_solver_groups(groups(1, !2));
    let (item, body) = (lab.item(v(5.0, 1.0, 0.0)), lab.body);
    lab.collider(lab.collider_of(item))
        .set_solver_groups(groups(2, u32::MAX));
    pick_up(lab.graph(), item, body);
    expect("the movement", lab.run(1.0).path_length(), ..0.001);
    assert_eq!(lab.solver_groups_of(item), groups(2, u32::MAX));
}

#[test]
fn a_character_and_its_ragdoll_respawn_standing() {
    for (ticks_between, has_company) in [(0, false), (1, false), (30, false), (0, true), (1, true)]
    {
        let mut lab = flat();
        if has_company {
            lab.stand_at(v(3.0, 0.0, 0.0));
        } else {
            let body = lab.body;
            lab.graph().remove_node(body);
        }
        for _ in 0..3 {
            let body = lab.spawn(v(-3.0, 0.01, 0.0));
            let [ragdoll, limb] = lab.add_ragdoll(body);
            lab.oracle.ignored.push(limb);
            expect("the movement", lab.run(2.0).path_length(), ..0.001);
            lab.graph().remove_node(body);
            lab.graph().remove_node(ragdoll);
            lab.run_unchecked(ticks_between);
        }
    }
}

#[test]
fn it_walks_again_when_an_active_ragdoll_is_disabled_or_removed() {
    for (limp_ticks, is_removed) in [(0, false), (60, false), (60, true)] {
        let mut lab = flat();
        let [ragdoll, limb] = lab.add_ragdoll(lab.body);
        lab.oracle.ignored.push(limb);
        lab.collider(lab.capsule).set_solver_groups(groups(1, !2));
        lab.collider(lab.collider_of(limb))
            .set_solver_groups(groups(2, u32::MAX));
        lab.run(0.2);
        set_limp(&mut lab, ragdoll, true);
        lab.run_unchecked(limp_ticks);
        match is_removed {
            true => lab.graph().remove_node(ragdoll),
            false => _ = lab.graph()[ragdoll].set_enabled(false),
        }
        lab.walk(Vec3::z(), 1.0);
        expect_near("the speed", lab.run(1.0).hugs().speed(), SPEED, 0.02);
    }
}

#[test]
fn limbs_do_not_throw_the_body_as_it_goes_limp_and_are_solid_once_it_has() {
    let mut lab = flat();
    let [ragdoll, limb] = lab.add_ragdoll(lab.body);
    lab.run_unchecked(30);
    set_limp(&mut lab, ragdoll, true);
    lab.run_unchecked(1);
    expect(
        "the limb's speed",
        lab.rigid_body(limb).lin_vel().norm(),
        ..0.3,
    );
    lab.run_unchecked(1);
    assert_eq!(lab.solver_groups_of(limb), InteractionGroups::default());
}

#[test]
fn another_characters_hitbox_swings_through_without_a_shove() {
    let (mut lab, hitbox) = holding(InteractionGroups::default());
    lab.stand_at(v(0.0, 0.0, 1.0));
    let swing = |lab: &mut Lab, time: f32| lab.pose(hitbox, v((time * 4.0).cos(), 1.0, 1.0));
    expect(
        "the movement",
        lab.run_with(3.0, swing).path_length(),
        ..0.001,
    );
}
