//! The check that says when a level has changed since its bake.

use super::*;
use surefoot::checks::{check, FaultKind};

fn complaint(lab: &mut Lab) -> Option<String> {
    let root = lab.graph().get_root();
    let mut faults = check(lab.graph(), root).into_iter();
    let stale = faults.find(|fault| fault.kind == FaultKind::StaleNavmesh);
    stale.map(|fault| fault.to_string())
}

fn with_wall() -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    Obstacle::Gap.build(&mut lab);
    let shape = ColliderShape::cuboid(1.0, 1.0, 0.2);
    let wall = lab.add_body(RigidBodyType::Static, shape, v(0.0, 1.0, 9.0), 1.0);
    let collider = lab.collider_of(wall);
    lab.graph()[collider].set_name("Garden wall");
    lab.follower_at(Vec3::zeros(), true);
    lab.bake();
    (lab, wall)
}

#[test]
fn each_change_to_the_level_is_noticed_until_the_next_bake() {
    let changes: [fn(&mut Lab, Handle<Node>); 6] = [
        |lab, wall| {
            _ = lab.graph()[wall]
                .local_transform_mut()
                .offset(Vec3::x() * 0.1)
        },
        |lab, wall| lab.graph().remove_node(wall),
        |lab, wall| {
            _ = lab
                .collider(lab.collider_of(wall))
                .set_shape(ColliderShape::ball(1.0))
        },
        |lab, _| lab.block(v(2.0, 0.0, -3.0), v(3.0, 1.0, -2.0)),
        |lab, _| _ = lab.ladder(Block::between(v(0.0, 0.0, 8.7), v(0.5, 2.0, 8.8))),
        |lab, _| _ = lab.water(v(-4.0, -3.0, 3.0), v(4.0, -0.2, 5.2)),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let (mut lab, wall) = with_wall();
        assert_eq!(complaint(&mut lab), None);
        change(&mut lab, wall);
        let text = complaint(&mut lab).unwrap_or_else(|| panic!("change {index}"));
        assert_eq!(
            text.contains("Garden wall"),
            [0, 2].contains(&index),
            "{text}"
        );
        lab.bake();
        assert_eq!(complaint(&mut lab), None);
    }
}

#[test]
fn play_a_prop_a_load_and_a_shift_of_the_origin_are_no_change() {
    let (mut lab, _) = with_wall();
    lab.add_body(
        RigidBodyType::Dynamic,
        ColliderShape::ball(0.3),
        v(2.0, 1.0, -3.0),
        5.0,
    );
    lab.run(0.5);
    lab.save("baked.rgs");
    let mut lab = Lab::from_save("baked.rgs");
    lab.watch_first_character();
    lab.run_engine(10);
    let (shift, root) = (v(-700.3, 12.0, 450.9), lab.graph().get_root());
    for node in lab.node(root).children().to_vec() {
        lab.graph()[node].local_transform_mut().offset(shift);
    }
    lab.run_engine(10);
    assert_eq!(complaint(&mut lab), None);
    assert!(lab.trip(v(2.5, 0.0, 14.0) + shift, 8.0).is_some());
}

#[test]
fn a_game_says_so_once() {
    let (mut lab, wall) = with_wall();
    let collider = lab.collider_of(wall);
    lab.graph()[collider].set_name("Moved since the bake");
    lab.graph()[wall].local_transform_mut().offset(Vec3::x());
    lab.run_engine(200);
    assert_eq!(warnings_about("Moved since the bake").len(), 1);
}
