//! What blocks the character is what would block a plain body.

use crate::lab::*;
use fyrox::scene::joint::{BallJoint, FixedJoint, JointBuilder, JointParams};

fn wall(lab: &mut Lab) -> Handle<Node> {
    let shape = ColliderShape::cuboid(3.0, 2.0, 0.2);
    lab.add_body(RigidBodyType::Static, shape, v(0.0, 2.0, 2.0), 1.0)
}

#[test]
fn groups_stop_it_exactly_where_they_stop_a_plain_body() {
    let all = u32::MAX;
    let pairs = [
        [groups(all, all), groups(all, all)],
        [groups(1, !2), groups(2, all)],
        [groups(1, all), groups(2, !1)],
        [groups(1, 6), groups(2, 1)],
        [groups(all, all), groups(0, 0)],
    ];
    let mut outcomes = Vec::new();
    for (is_solver, [own, other]) in [false, true]
        .into_iter()
        .flat_map(|s| pairs.map(|p| (s, p)))
    {
        let [scripted, plain] = [true, false].map(|is_scripted| {
            let mut lab = Lab::on_floor(Setting::default());
            let (wall, body) = (wall(&mut lab), lab.body);
            for (collider, groups) in [(lab.capsule, own), (lab.collider_of(wall), other)] {
                match is_solver {
                    true => lab.collider(collider).set_solver_groups(groups),
                    false => lab.collider(collider).set_collision_groups(groups),
                };
            }
            if is_scripted {
                return lab.walk(Vec3::z(), 2.0).hugs().end().z > 3.0;
            }
            lab.graph()[body].remove_all_scripts();
            for _ in 0..120 {
                lab.rigid_body(body).lock_rotations(true);
                lab.rigid_body(body).set_lin_vel(Vec3::z() * SPEED);
                lab.run_unchecked(1);
            }
            lab.position().z > 3.0
        });
        assert_eq!(scripted, plain, "solver: {is_solver}, {own:?}, {other:?}");
        outcomes.push(plain);
    }
    assert_eq!(outcomes, [false, true, true, false, true].repeat(2));
}

#[test]
fn a_wall_stops_it_again_when_its_groups_change_back() {
    let mut lab = Lab::on_floor(Setting::default());
    let wall = wall(&mut lab);
    lab.collider(lab.collider_of(wall))
        .set_solver_groups(groups(0, 0));
    expect("the way through", lab.walk(Vec3::z(), 1.5).end().z, 5.0..);
    lab.collider(lab.collider_of(wall))
        .set_solver_groups(Default::default());
    expect_near("the stop", lab.walk(-Vec3::z(), 2.0).end().z, 2.51, 0.005);
}

fn with_box_jointed(name: &str, params: JointParams, contacts: bool) -> (Lab, [Handle<Node>; 2]) {
    let mut lab = Lab::on_floor(Setting::default());
    let (shape, place) = (ColliderShape::cuboid(0.2, 0.2, 0.2), v(0.0, 1.0, 0.55));
    let (held, body) = (
        lab.add_body(RigidBodyType::Dynamic, shape, place, 1.0),
        lab.body,
    );
    lab.graph()[body].set_name(name);
    let joint = JointBuilder::new(at(place))
        .with_params(params)
        .with_body1(body.transmute())
        .with_body2(held.transmute())
        .with_contacts_enabled(contacts)
        .build(lab.graph());
    lab.run(0.5);
    (lab, [held, joint.to_base()])
}

#[test]
fn a_box_that_is_jointed_in_front_is_carried_at_full_speed() {
    let (fixed, ball) = (
        JointParams::FixedJoint(FixedJoint),
        JointParams::BallJoint(BallJoint::default()),
    );
    for (params, contacts) in [(fixed.clone(), false), (fixed, true), (ball, false)] {
        let (mut lab, [held, _]) = with_box_jointed("Porter", params, contacts);
        expect("the drift", lab.run(2.0).hugs().moved().norm(), ..0.002);
        expect_near(
            "the walk",
            lab.walk(Vec3::z(), 3.0).hugs().moved().z,
            11.77,
            0.1,
        );
        expect_near(
            "the box",
            (lab.place_of(held) - lab.position()).z,
            0.55,
            0.02,
        );
        expect("the stop", lab.stop(1.0).hugs().moved().z, 0.0..0.25);
        expect_near("the jump", lab.jump(1.5).apex(), 1.2, 0.05);
        assert_eq!(warnings_about("\"Porter\""), [""; 0]);
    }
}

#[test]
fn the_box_is_a_prop_again_once_the_joint_is_gone() {
    let (mut lab, [held, joint]) =
        with_box_jointed("Lets go", JointParams::FixedJoint(FixedJoint), false);
    lab.graph().remove_node(joint);
    lab.rigid_body(held).set_body_type(RigidBodyType::Static);
    expect("the walk", lab.walk(Vec3::z(), 1.0).moved().z, ..0.05);
}
