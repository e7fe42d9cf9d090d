//! The ragdoll, how it starts, and what sets it off.

use crate::lab::*;
use fyrox::scene::joint::Joint;

fn count<T: fyrox::scene::node::NodeTrait>(lab: &mut Lab) -> usize {
    lab.graph()
        .linear_iter()
        .filter(|node| node.cast::<T>().is_some())
        .count()
}

/// The velocity of the limbs' centre of mass, and their mass.
fn momentum(lab: &mut Lab) -> (Vec3, f32) {
    let limbs: Vec<_> = lab.knockdown().limbs().collect();
    let (mut sum, mut mass) = (Vec3::zeros(), 0.0);
    for limb in limbs {
        let limb = lab.rigid_body(limb);
        sum += limb.lin_vel() * limb.mass();
        mass += limb.mass();
    }
    (sum / mass, mass)
}

#[test]
fn it_has_no_bodies_until_it_falls_and_then_weighs_what_the_character_does() {
    for (set, expected) in [(50.0, 50.0), (120.0, 120.0), (1.0, 70.0)] {
        let mut lab = Lab::faller();
        let body = lab.body;
        lab.rigid_body(body).set_mass(set);
        assert_eq!(
            [count::<RigidBody>(&mut lab), count::<Joint>(&mut lab)],
            [2, 0]
        );
        lab.knockdown().fall(Vec3::zeros());
        assert!(lab.knockdown().is_down());
        assert_eq!(lab.play(0.1), [KnockdownEvent::Fell]);
        assert_eq!(
            [count::<RigidBody>(&mut lab), count::<Joint>(&mut lab)],
            [15, 12]
        );
        expect_near("the limbs' mass", momentum(&mut lab).1, expected, 0.5);
    }
}

#[test]
fn the_skin_lies_on_the_floor_and_stays_down_until_it_is_told() {
    for degrees in [0.0, 90.0, 180.0, 250.0] {
        let mut lab = Lab::faller();
        lab.fall_to_rest(heading(degrees) * 3.0);
        let (low, high) = extent(&lab.skin(|_| true), Vec3::y());
        expect("the lowest skin", low, -0.025..0.01);
        expect("the highest skin", high, ..0.6);
        expect(
            "the way gone with the blow",
            lab.hips().dot(&heading(degrees)),
            0.8..3.0,
        );
        expect(
            "the body from the hips",
            (lab.position() - lab.hips()).norm(),
            ..0.35,
        );
        assert_eq!(lab.play(5.0), []);
        let limbs: Vec<_> = lab.knockdown().limbs().collect();
        assert!(limbs
            .into_iter()
            .all(|limb| lab.rigid_body(limb).is_sleeping()));
    }
}

#[test]
fn knees_and_elbows_bend_only_their_own_way() {
    for_each_seed(24, &[], |seed| {
        let (mut lab, _, blow) = super::anywhere::case(seed, None);
        let limbs = [
            ("thigh", "shin", "foot", 1.0),
            ("arm", "forearm", "hand", -1.0),
        ];
        lab.knockdown().fall(blow);
        for _ in 0..(2.5 * lab.setting.hertz) as usize {
            lab.run_engine(1);
            for ((upper, lower, end, sign), side) in
                limbs.into_iter().flat_map(|it| [(it, "l"), (it, "r")])
            {
                let bones = [upper, lower, end].map(|name| lab.bone(&format!("{name}_{side}")));
                let [top, middle, tip] = bones.map(|bone| lab.shown_at(bone));
                // The mannequin's bones have the model's axes at rest.
                let left = lab.node(bones[0]).side_vector().normalize();
                let (a, b) = ((middle - top).normalize(), (tip - middle).normalize());
                let bend = (a.cross(&b).dot(&left) * sign)
                    .atan2(a.dot(&b))
                    .to_degrees();
                expect(lower, bend, -20.0..165.0);
                expect("the bend to the side", b.dot(&left).abs(), ..0.35);
            }
        }
    });
}

#[test]
fn each_limb_goes_on_from_the_pose_on_screen_at_its_own_velocity() {
    let [mut twin, mut lab] = [(); 2].map(|()| {
        let mut lab = Lab::faller_among(Setting::default(), None, &[wide_floor()], Vec3::zeros());
        lab.steer(Vec3::z());
        lab.play(1.0);
        lab
    });
    let joints = lab.body_joints();
    lab.knockdown().fall(Vec3::zeros());
    [&mut twin, &mut lab]
        .into_iter()
        .for_each(|lab| lab.run_engine(1));
    let first = lab.places(&joints);
    expect(
        "the first pose from the run's",
        furthest(&first, &twin.places(&joints)),
        ..0.001,
    );
    let feet = [HumanoidBone::LeftFoot, HumanoidBone::RightFoot].map(|role| lab.role(role));
    let before = lab.places(&feet);
    [&mut twin, &mut lab]
        .into_iter()
        .for_each(|lab| lab.run_engine(1));
    expect(
        "the second from the run's",
        furthest(&lab.places(&joints), &twin.places(&joints)),
        ..0.04,
    );
    let speeds = [0, 1].map(|side| (lab.shown_at(feet[side]) - before[side]).z * 60.0);
    expect(
        "the difference of the feet's speeds",
        (speeds[0] - speeds[1]).abs(),
        2.0..,
    );
}

#[test]
fn a_hit_adds_its_velocity_to_the_whole_and_most_where_it_lands() {
    for (height, head_leads) in [(1.6, true), (0.1, false)] {
        let mut lab = Lab::faller_among(Setting::default(), None, &[], Vec3::zeros());
        let point = lab.position() + Vec3::y() * height;
        lab.knockdown().fall_at(Vec3::x() * 3.0, point);
        lab.play(0.25);
        expect_near("the velocity", momentum(&mut lab).0.x, 3.0, 0.1);
        let foot = lab.shown_at(lab.role(HumanoidBone::LeftFoot));
        assert_eq!(lab.head().x > foot.x, head_leads);
    }
}

#[test]
fn a_fallen_body_takes_further_hits_and_knockbacks() {
    let blows: [fn(&mut Lab, Vec3); 2] = [
        |lab, it| lab.knockdown().fall(it),
        |lab, it| lab.movement().knock_back(it),
    ];
    for blow in blows {
        let mut lab = Lab::faller();
        lab.fall_to_rest(Vec3::z() * 2.0);
        lab.play(3.0);
        let before = lab.hips();
        blow(&mut lab, v(4.0, 3.0, 0.0));
        assert_eq!(lab.play(4.0), [KnockdownEvent::CameToRest]);
        expect("the way gone", lab.hips().x - before.x, 1.5..5.0);
    }
}

#[test]
fn settings_knock_it_down_on_a_hard_landing_a_strong_knockback_and_a_crush() {
    type Mishap = fn(&mut Lab, f32);
    let drop: Mishap = |lab, strength| lab.movement().teleport(Vec3::y() * 8.0 * strength);
    let shove: Mishap = |lab, strength| lab.movement().knock_back(Vec3::x() * 8.0 * strength);
    let crush: Mishap = |lab, strength| {
        let slab = ColliderShape::cuboid(2.0, 0.1, 2.0);
        let press = lab.add_body(
            RigidBodyType::KinematicVelocityBased,
            slab,
            v(0.0, 2.3, 0.0),
            1.0,
        );
        lab.rigid_body(press)
            .set_lin_vel(-Vec3::y() * 0.5 * strength * strength);
    };
    for mishap in [drop, shove, crush] {
        for (is_set, strength, falls) in
            [(false, 1.0, false), (true, 0.3, false), (true, 1.0, true)]
        {
            let mut lab = Lab::faller();
            if is_set {
                let script = lab.knockdown();
                (*script.landing_speed, *script.knockback_speed) = (10.0, 6.0);
                *script.falls_when_crushed = true;
            }
            mishap(&mut lab, strength);
            assert_eq!(lab.play(3.0).contains(&KnockdownEvent::Fell), falls);
            assert!(
                !falls || lab.head().y < 0.6,
                "the head is at {:?}",
                lab.head()
            );
        }
    }
}

#[test]
fn it_falls_out_of_a_hang_and_out_of_an_action() {
    let mut lab = Lab::faller_among(
        Setting::default(),
        None,
        &[wide_floor(), ledge(2.9, 3.0)],
        Vec3::zeros(),
    );
    lab.hang();
    lab.animator()
        .play(Action::new("run").on(BodyPart::Upper).looping());
    lab.play(0.3);
    lab.knockdown().fall(-Vec3::z());
    let first = lab.film_until(1.0, |_| true);
    let second = lab.film_until(1.0, |_| true);
    expect(
        "the leap as it lets go",
        longest_leap(&first).max(longest_leap(&second)),
        ..0.1,
    );
    assert_eq!(
        lab.movement().events(),
        [MovementEvent::MoveEnded { mode: "hang" }]
    );
    lab.film_until(4.0, Knockdown::is_at_rest);
    assert_eq!(lab.animator().action(), None);
    lab.get_up();
    assert_eq!(lab.movement().mode(), "ground");
    expect_near("the height", lab.position().y, 0.0, 0.02);
}

#[test]
fn the_capsule_is_in_the_way_of_nothing_and_hitboxes_do_not_push_the_limbs() {
    let mut lab = Lab::faller();
    let (hitbox, chest) = (lab.item(Vec3::zeros()), lab.role(HumanoidBone::Chest));
    lab.graph().link_nodes(hitbox, chest);
    lab.fall_to_rest(Vec3::z() * 2.0);
    expect("the way gone", lab.hips().norm(), ..2.0);
    let over = lab.position() + v(-2.0, 1.2, 0.0);
    let ball = lab.add_body(RigidBodyType::Dynamic, ColliderShape::ball(0.1), over, 1.0);
    lab.rigid_body(ball).set_lin_vel(Vec3::x() * 10.0);
    lab.play(0.35);
    expect("the ball's way", lab.place_of(ball).x - over.x, 3.0..);
}

#[test]
fn the_camera_goes_down_with_the_body_and_up_again_with_no_jump() {
    let mut lab = Lab::faller();
    let camera = lab.find::<fyrox::scene::camera::Camera>();
    let (mut path, standing) = (Vec::new(), lab.shown_at(camera).y);
    lab.knockdown().fall(Vec3::z() * 4.0);
    for tick in 0..480 {
        lab.run_engine(1);
        path.push(vec![lab.shown_at(camera)]);
        if tick == 200 {
            let (eye, view) = (lab.shown_at(camera), lab.node(camera).look_vector());
            expect(
                "the degrees from the view to the hips",
                degrees(view, lab.hips() - eye),
                ..12.0,
            );
            lab.knockdown().get_up();
        }
    }
    let moves: Vec<_> = path
        .windows(2)
        .map(|pair| vec![pair[1][0] - pair[0][0]])
        .collect();
    // The blow itself starts it at once.
    expect(
        "the greatest change of the camera's move",
        longest_leap(&moves[3..]),
        ..0.05,
    );
    expect_near(
        "its height at the end",
        lab.shown_at(camera).y,
        standing,
        0.02,
    );
}

#[test]
fn a_model_that_is_no_humanoid_and_bad_numbers_get_one_message_each() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Bare faller");
    lab.graph()[body].add_script(Knockdown::default());
    *lab.knockdown().landing_speed = f32::NAN;
    for _ in 0..10 {
        lab.knockdown().fall(Vec3::x());
        assert_eq!(lab.play(0.1), []);
        assert!(!lab.knockdown().is_down());
    }
    let warnings = warnings_about("Bare faller");
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    let faults = checks::check(lab.graph(), body);
    assert!(faults
        .iter()
        .any(|it| it.kind == checks::FaultKind::NotHumanoid));

    let mut lab = Lab::faller();
    lab.knockdown()
        .fall_at(Vec3::repeat(f32::NAN), Vec3::repeat(f32::INFINITY));
    lab.film_until(4.0, Knockdown::is_at_rest);
    lab.knockdown().fall(Vec3::y() * 1.0e30);
    lab.play(1.0);
    assert!(lab.joints().iter().all(|it| it.norm().is_finite()));
}
