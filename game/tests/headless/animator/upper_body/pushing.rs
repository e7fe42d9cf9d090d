//! Leaning into a prop.

use super::*;

/// Kilograms of a crate that slides, and of one that stays.
const LIGHT: f32 = 40.0;
const HEAVY: f32 = 4000.0;

/// Puts a crate 1 m ahead, and walks into it.
fn walk_into_crate(lab: &mut Lab, height: f32, mass: f32) -> Handle<Node> {
    let shape = ColliderShape::cuboid(0.8, height / 2.0, 0.8);
    let prop = lab.add_body(
        RigidBodyType::Dynamic,
        shape,
        v(0.0, height / 2.0, 1.8),
        mass,
    );
    let turn = lab.setting.turn;
    lab.graph()[prop].local_transform_mut().set_rotation(turn);
    lab.steer(Vec3::z() * 0.4);
    prop
}

/// Metres from the crate to the nearest skin on and under a bone: negative inside.
fn gap(lab: &Lab, bone: Handle<Node>, prop: Handle<Node>, height: f32) -> f32 {
    let graph = &lab.engine.scenes[lab.scene].graph;
    let is_under =
        |node: &Node| oracle::lineage(graph, node.handle()).any(|it| it.handle() == bone);
    // What a hand holds is no part of it.
    let is_held = |node: &Node| {
        ["Sword", "Shield", "Weapon"]
            .iter()
            .any(|it| node.name().contains(it))
    };
    let to_prop = lab.node(prop).global_transform().try_inverse().unwrap();
    let outside = |point: Vec3| {
        let local = to_prop.transform_point(&lab.setting.to_world(point).into());
        let beyond = (local.coords / lab.setting.scale).abs() - v(0.8, height / 2.0, 0.8);
        beyond.sup(&Vec3::zeros()).norm() + beyond.max().min(0.0)
    };
    let skin = lab.skin(|node| is_under(node) && !is_held(node));
    skin.into_iter().map(outside).fold(f32::MAX, f32::min)
}

/// Degrees that the chest is tipped forwards by.
fn lean(person: &Person) -> f32 {
    -person.chest.way(&person.lab).y.asin().to_degrees()
}

fn assert_pushes(mut person: Person, height: f32, mass: f32) {
    println!("a crate of {height} m and {mass} kg");
    let lab = &mut person.lab;
    let [left, right, head] = [LeftHand, RightHand, Head].map(|role| bone(lab, role));
    let prop = walk_into_crate(lab, height, mass);
    let depth = |lab: &mut Lab| {
        let depths = [left, right, head].map(|bone| -gap(lab, bone, prop, height));
        depths.into_iter().fold(f32::MIN, f32::max)
    };
    lab.run(0.7);
    expect(
        "the depth on the way in",
        worst(lab, 0.8, depth),
        ..VISIBLY_INSIDE,
    );
    for _ in 0..15 {
        expect("the depth", worst(lab, 0.1, depth), ..0.01);
        for hand in [left, right] {
            expect("a hand's gap", gap(lab, hand, prop, height), ..0.03);
        }
    }
    expect("the lean", lean(&person), 12.0..55.0);
    person.lab.steer(Vec3::zeros());
    let depth = worst(&mut person.lab, 0.4, depth);
    expect("the depth on the way out", depth, ..VISIBLY_INSIDE);
}

#[test]
fn the_player_leans_in_with_both_hands_on_a_crate_and_none_in_it() {
    for height in [1.0, 1.3, 2.2] {
        for mass in [LIGHT, HEAVY] {
            assert_pushes(Person::player(), height, mass);
        }
    }
}

#[test]
fn so_it_does_in_any_world_and_at_any_rate() {
    let case = |setting| assert_pushes(Person::playing(&OWN, "idle", setting), 1.6, HEAVY);
    sweep_worlds(&[Made::Boxes], case);
    sweep(&[Made::Boxes], case);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_does_every_humanoid_that_has_elbows() {
    for actor in HUMANOIDS.into_iter().filter(|it| it.file != KENNEY.file) {
        // The knight's head would touch a taller crate before its hands could.
        let height = if actor.file == KNIGHT.file { 0.65 } else { 1.2 };
        let mut person = Person::idle(actor);
        person.lab.place_feet();
        assert_pushes(person, height, LIGHT);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_large_head_stays_out_of_a_tall_crate() {
    for actor in [&KNIGHT, &ROBOT, &KENNEY] {
        let mut person = Person::idle(actor);
        let prop = walk_into_crate(&mut person.lab, 2.2, HEAVY);
        let depth = worst(&mut person.lab, 2.0, |lab| {
            -gap(lab, person.head.bone, prop, 2.2)
        });
        expect("the depth", depth, ..0.0);
        expect("the lean", lean(&person), 12.0..55.0);
    }
}

#[test]
fn nothing_goes_into_a_crate_that_is_pushed_at_an_angle() {
    let mut lab = Person::player().lab;
    let parts = [LeftHand, RightHand, Head].map(|role| bone(&mut lab, role));
    let prop = walk_into_crate(&mut lab, 2.2, LIGHT);
    let askew = UnitQuaternion::new(Vec3::y() * 20f32.to_radians());
    lab.graph()[prop].local_transform_mut().set_rotation(askew);
    lab.run(0.7);
    let mut ticks_on_it = 0;
    let depth = worst(&mut lab, 3.0, |lab| {
        let [left, right, head] = parts.map(|bone| gap(lab, bone, prop, 2.2));
        ticks_on_it += usize::from(left.max(right) < 0.03);
        -left.min(right).min(head)
    });
    expect("the depth", depth, ..VISIBLY_INSIDE);
    expect(
        "the ticks with both hands on it",
        ticks_on_it as f32,
        120.0..,
    );
    expect("how far it has come", lab.position().z, 2.0..);
}

#[test]
fn a_low_crate_gets_only_the_lean() {
    let mut person = Person::player();
    let prop = walk_into_crate(&mut person.lab, 0.6, HEAVY);
    person.lab.run(2.0);
    expect("the lean", lean(&person), 15.0..30.0);
    let hand = bone(&mut person.lab, LeftHand);
    expect("a hand's gap", gap(&person.lab, hand, prop, 0.6), 0.15..);
}

#[test]
fn it_eases_in_and_out_and_the_body_goes_as_it_would_with_no_animator() {
    let [mut lab, mut twin] = [(); 2].map(|_| Person::idle(&OWN).lab);
    twin.remove_script::<CharacterAnimator>();
    both(&mut lab, &mut twin, |lab| {
        _ = walk_into_crate(lab, 1.6, LIGHT)
    });
    let mut last = vec![Vec3::zeros(); lab.joints().len()];
    let mut most = 0f32;
    for tick in 0..200 {
        if tick == 150 {
            both(&mut lab, &mut twin, |lab| lab.steer(Vec3::zeros()));
        }
        both(&mut lab, &mut twin, |lab| _ = lab.tick());
        assert_eq!(lab.position(), twin.position());
        let joints = lab.joints().into_iter().zip(twin.joints());
        let edits: Vec<_> = joints.map(|(edited, plain)| edited - plain).collect();
        expect("a joint's speed", furthest(&edits, &last) * 60.0, ..4.0);
        most = most.max(furthest(&lab.joints(), &twin.joints()));
        last = edits;
    }
    expect("the most that a joint is moved", most, 0.4..);
    expect(
        "what is left",
        gap_to_twin(&mut lab, &mut twin, 0.1),
        ..1.0e-5,
    );
}

#[test]
fn a_wall_is_not_pushed_and_nor_is_a_crate_while_the_arms_are_busy() {
    let cases: [fn(&mut Lab); 3] = [
        |lab| lab.block(v(-5.0, 0.0, 0.9), v(5.0, 3.0, 0.95)),
        |lab| aim_at(lab, v(0.0, 1.4, 100.0)),
        |lab| {
            clip(lab, "idle").set_speed(0.1);
            lab.animator().play_action("idle", BodyPart::Upper)
        },
    ];
    for case in cases {
        let mut person = Person::idle(&OWN);
        case(&mut person.lab);
        walk_into_crate(&mut person.lab, 1.6, HEAVY);
        person.lab.run(2.0);
        expect("how far it has come", person.lab.position().z, 0.5..);
        expect("the lean", lean(&person).abs(), ..6.0);
    }
}
