//! What a game's own code can ask for and read.

use crate::lab::*;
use fyrox::scene::ragdoll::{Limb, RagdollBuilder};

fn flat() -> Lab {
    Lab::on_floor(Setting::default())
}

#[test]
fn commands_before_the_first_update_count() {
    let mut lab = Lab::default();
    lab.floor();
    lab.spawn(Vec3::zeros());
    assert!(!lab.movement().is_grounded());
    lab.movement().set_move_direction(Vec3::x());
    let jump = lab.jump(1.5);
    expect_near("the apex", jump.apex(), 1.2, 0.024);
    expect("the walk", jump.end().x, 4.0..);
}

#[test]
fn a_direct_velocity_is_taken_at_once_and_obeys_slopes() {
    let mut lab = Lab::default();
    lab.ground(&ramp(55.0, 4.0));
    lab.stand_at(v(0.0, 0.0, -10.0));
    lab.movement().set_move_velocity(Vec3::z() * 20.0);
    expect_near("the dash", lab.run(0.25).hugs().moved().z, 5.0, 0.01);
    expect("the gain", lab.run(1.0).hugs().apex(), ..0.01);
    lab.stop(0.5);
    expect_near(
        "walking again",
        lab.walk(Vec3::x(), 1.0).moved().x,
        3.77,
        0.02,
    );
}

#[test]
fn input_does_not_erase_a_knockback() {
    let knocked = |knock: &dyn Fn(&mut Lab)| {
        let mut lab = flat();
        lab.walk(Vec3::z(), 0.5);
        knock(&mut lab);
        lab.run(1.5).hugs().moved().z - 1.5 * SPEED
    };
    let distance = 12.0 * 12.0 / (2.0 * 12.0);
    expect_near(
        "by the method",
        knocked(&|lab| lab.movement().knock_back(v(0.0, 0.0, -12.0))),
        -distance,
        0.02,
    );
    let impulse = |lab: &mut Lab| {
        lab.rigid_body(lab.body)
            .apply_impulse(v(0.0, 0.0, -12.0 * 70.4))
    };
    expect_near("by an impulse", knocked(&impulse), -distance, 0.25);
}

#[test]
fn a_wall_ends_a_knockback_and_gives_none_back() {
    let mut lab = flat();
    lab.block(v(-5.0, 0.0, 1.0), v(5.0, 3.0, 1.05));
    lab.run(0.1);
    lab.movement().knock_back(Vec3::z() * 60.0);
    expect_near("the stop", lab.run(0.2).end().z, 0.69, 0.01);
    expect(
        "the way back",
        lab.walk(-Vec3::z(), 0.5).moved().z,
        -2.0..-1.7,
    );
}

#[test]
fn a_launch_flies_its_arc() {
    let mut lab = flat();
    lab.movement().launch(v(3.0, 9.81, 0.0));
    lab.movement().release_jump();
    let flight = lab.run(1.0);
    expect(
        "the miss",
        (flight.moved() - v(3.0, 4.905, 0.0)).norm(),
        ..0.02,
    );
    assert_eq!(flight.events(), [MovementEvent::LeftGround]);
}

#[test]
fn a_teleport_arrives_at_rest() {
    let mut lab = flat();
    lab.block(v(2.0, 0.0, -9.0), v(2.2, 9.0, 9.0));
    lab.movement().launch(v(0.0, 20.0, 9.0));
    lab.run(0.2);
    lab.movement().teleport(v(8.0, 0.0, 1.0));
    let after = lab.run(0.5);
    expect(
        "the miss",
        (after.hugs().end() - v(8.0, 0.0, 1.0)).norm(),
        ..0.02,
    );
    // Setting the body's position works too.
    let body = lab.body;
    lab.graph()[body]
        .local_transform_mut()
        .set_position(v(-3.0, 0.0, 0.0));
    expect_near("the place", lab.run(0.5).hugs().end().x, -3.0, 0.001);
}

#[test]
fn the_state_describes_the_ground() {
    let mut lab = Lab::default();
    lab.ground(&ramp(30.0, 20.0));
    lab.stand_at(v(0.0, 3.0, 7.0));
    lab.walk(Vec3::z(), 0.5);
    let ground = lab.movement().ground().unwrap();
    expect_near("the angle", ground.slope_angle, 30.0, 0.01);
    expect(
        "the normal's error",
        (ground.normal - v(0.0, 0.866, -0.5)).norm(),
        ..0.001,
    );
    expect_near(
        "the point",
        ground.point.y,
        (ground.point.z - 2.0) * tan(30.0),
        0.001,
    );
    assert!(lab
        .node(ground.collider.to_base())
        .cast::<Collider>()
        .is_some());
    expect(
        "the velocity's error",
        (lab.movement().velocity() - v(0.0, 2.0, 3.464)).norm(),
        ..0.01,
    );
    let jump = lab.jump(0.1);
    assert_eq!(
        jump.samples[0].events,
        [MovementEvent::Jumped, MovementEvent::LeftGround]
    );
    assert_eq!(lab.movement().ground(), None);
}

#[test]
fn gravity_is_off_only_on_walkable_ground_and_the_users_scale_is_kept() {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.rigid_body(body).set_gravity_scale(2.0);
    lab.run(0.2);
    assert_eq!(lab.rigid_body(body).gravity_scale(), 0.0);
    let rise = lab.jump(0.35);
    assert_eq!(lab.rigid_body(body).gravity_scale(), 2.0);
    expect_near("the apex", rise.end().y - rise.start.y, 1.2, 0.01);
}

#[test]
fn switching_off_hands_the_body_back() {
    let off: [fn(&mut Lab); 2] = [
        |lab| *lab.movement().enabled = false,
        |lab| {
            let body = lab.body;
            lab.graph()[body].remove_all_scripts()
        },
    ];
    for switch_off in off {
        let mut lab = Lab::default();
        lab.block(v(-5.0, -1.0, -5.0), v(5.0, 0.0, 50.0));
        let body = lab.spawn(Vec3::zeros());
        lab.rigid_body(body).set_gravity_scale(0.5);
        lab.walk(Vec3::z(), 1.0);
        switch_off(&mut lab);
        lab.tick();
        assert_eq!(lab.collider(lab.capsule).friction(), 0.5);
        let body = lab.rigid_body(body);
        assert_eq!(body.gravity_scale(), 0.5);
        assert!(body.is_can_sleep() && !body.is_x_rotation_locked());
        expect_near("the speed kept", body.lin_vel().z, SPEED, 0.01);
    }
}

#[test]
fn switching_on_again_goes_on_from_what_game_code_did() {
    let mut lab = flat();
    *lab.movement().enabled = false;
    lab.rigid_body(lab.body).set_lin_vel(v(0.0, 8.0, 0.0));
    let thrown = lab.run(0.25);
    assert!(!lab.movement().is_active());
    *lab.movement().enabled = true;
    let rest = lab.run(2.0);
    expect_near("the apex", thrown.apex() + rest.apex(), 64.0 / 19.62, 0.05);
    assert_eq!(rest.landings().len(), 1);
}

#[test]
fn a_body_that_toppled_while_switched_off_stands_up_again() {
    let mut lab = flat();
    *lab.movement().enabled = false;
    lab.tick();
    lab.rigid_body(lab.body).set_ang_vel(v(3.0, 1.0, 0.0));
    lab.run_unchecked(30);
    *lab.movement().enabled = true;
    lab.run_unchecked(30);
    expect("the movement", lab.run(1.0).hugs().path_length(), ..0.001);
    let axis = **lab.node(lab.body).local_transform().rotation() * Vec3::y();
    expect("the tilt", axis.xz().norm(), ..0.001);
}

#[test]
fn collision_groups_decide_what_blocks_and_what_is_ground() {
    let member_of = |bits| InteractionGroups::new(BitMask(bits), BitMask(u32::MAX));
    let mut lab = flat();
    let [ghost, slick] = [2.0, 6.0].map(|z| {
        let body = lab.add_body(
            RigidBodyType::Static,
            ColliderShape::cuboid(3.0, 0.2, 1.0),
            v(0.0, 0.0, z),
            1.0,
        );
        lab.node(body).children()[0]
    });
    lab.collider(ghost).set_collision_groups(member_of(0b010));
    lab.collider(slick).set_collision_groups(member_of(0b100));
    lab.collider(lab.capsule)
        .set_collision_groups(InteractionGroups::new(BitMask(1), BitMask(!0b010)));
    *lab.movement().ground.groups = BitMask(0b001);
    let walk = lab.walk(Vec3::z(), 2.0);
    expect("the gain", walk.apex(), ..0.01);
    expect_near("the stop", walk.end().z, 4.7, 0.02);
    lab.movement().teleport(v(0.0, 0.3, 6.0));
    assert_eq!(
        lab.stop(0.5).samples.last().unwrap().state,
        GroundState::Steep
    );
}

#[test]
fn the_reach_decides_how_far_down_ground_is_found() {
    for (reach, grounded) in [(0.1, false), (1.0, true)] {
        let mut lab = Lab::default();
        lab.floor();
        lab.spawn(v(0.0, 0.8, 0.0));
        *lab.movement().ground.reach = reach;
        lab.run(0.05);
        assert_eq!(lab.movement().is_grounded(), grounded);
    }
}

#[test]
fn up_follows_the_scenes_gravity() {
    let mut lab = Lab::default();
    *lab.graph().physics.gravity = v(0.0, 0.0, -9.81);
    lab.block(v(-9.0, -9.0, -1.0), v(9.0, 9.0, 0.0));
    lab.block(v(2.0, -9.0, 0.0), v(9.0, 9.0, 0.25));
    let body = lab.spawn(Vec3::zeros());
    let upright = UnitQuaternion::from_scaled_axis(Vec3::x() * std::f32::consts::FRAC_PI_2);
    lab.graph()[body]
        .local_transform_mut()
        .set_rotation(upright);
    lab.run(0.2);
    expect_near(
        "the step",
        lab.walk(Vec3::x(), 1.0).stays_grounded().end().z,
        0.26,
        0.01,
    );
    expect_near("the jump", lab.jump(0.5).moved().z, 1.2, 0.02);
}

#[test]
fn hitboxes_under_the_body_are_neither_ground_nor_obstacles() {
    let mut lab = flat();
    for place in [v(0.0, 0.1, 0.0), v(0.1, 1.0, 0.35)] {
        let hitbox = lab.add_body(
            RigidBodyType::KinematicPositionBased,
            ColliderShape::ball(0.2),
            place,
            1.0,
        );
        let body = lab.body;
        lab.graph().link_nodes(hitbox, body);
    }
    expect("the movement", lab.run(1.0).hugs().path_length(), ..0.001);
    expect_near(
        "the walk",
        lab.walk(Vec3::z(), 1.0).hugs().moved().z,
        3.77,
        0.02,
    );
    assert_eq!(lab.jump(1.5).landings().len(), 1);
}

#[test]
fn it_stands_aside_silently_for_a_ragdoll_and_resumes() {
    let mut lab = flat();
    let body = lab.body;
    lab.graph()[body].set_name("Limp hero");
    let model = lab.add_pivot(body, Vec3::zeros());
    let hips = lab.add_pivot(model, v(0.0, 1.0, 0.0));
    let limb = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        ColliderShape::cuboid(0.2, 0.15, 0.2),
        v(0.0, 1.0, 0.0),
        20.0,
    );
    // The engine's ragdoll needs limbs that the solver does not hold against the capsule.
    let limb_collider = lab.node(limb).children()[0];
    lab.collider(limb_collider)
        .set_solver_groups(InteractionGroups::new(BitMask(2), BitMask(u32::MAX)));
    lab.collider(lab.capsule)
        .set_solver_groups(InteractionGroups::new(BitMask(1), BitMask(!2)));
    let ragdoll = RagdollBuilder::new(BaseBuilder::new().with_child(limb))
        .with_character_rigid_body(body.transmute())
        .with_root_limb(Limb {
            bone: hips,
            physical_bone: limb.transmute(),
            children: Vec::new(),
        })
        .with_active(false)
        .build(lab.graph());
    lab.run(0.2);
    expect_near(
        "the walk",
        lab.walk(Vec3::z(), 1.0).hugs().moved().z,
        3.77,
        0.02,
    );

    *lab.graph()[ragdoll].is_active = true;
    lab.run_unchecked(180);
    assert!(!lab.movement().is_active());
    expect_near("the limb on the floor", lab.place_of(limb).y, 0.17, 0.05);
    *lab.graph()[ragdoll].is_active = false;
    lab.run_unchecked(30);
    expect_near("the speed", lab.run(1.0).hugs().speed(), SPEED, 0.02);
    assert_eq!(warnings_about("Limp hero"), [""; 0]);
}
