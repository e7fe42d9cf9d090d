//! The editor's list of faults and the log of a running game say the same, once.

use crate::lab::*;
use fyrox::{
    core::reflect::prelude::*,
    generic_animation::machine::Parameter,
    scene::{animation::absm::AnimationBlendingStateMachine as StateMachine, camera::Camera},
};
use surefoot::checks::{
    check,
    FaultKind::{self, *},
};

fn dead_node() -> Handle<Node> {
    Handle::new(9000, 1)
}

/// The shipped player, with all its scripts, on a floor in group 1. Nothing has run.
fn player(name: &str) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    for collider in lab.graph().linear_iter_mut() {
        if let Some(collider) = collider.cast_mut::<Collider>() {
            collider.set_collision_groups(InteractionGroups::new(BitMask(1), BitMask(u32::MAX)));
        }
    }
    lab.instantiate("player.rgs");
    lab.watch_first_character();
    for node in [lab.body, lab.find::<Camera>()] {
        lab.graph()[node].set_name(name);
    }
    lab
}

fn listed(lab: &mut Lab) -> Vec<(FaultKind, String)> {
    let root = lab.graph().get_root();
    let faults = check(lab.graph(), root).into_iter();
    faults.map(|f| (f.kind, f.to_string())).collect()
}

fn logged(lab: &mut Lab, name: &str) -> Vec<String> {
    lab.run_unchecked(70);
    let lines = warnings_about(&format!("on \"{name}\""));
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn scale(lab: &mut Lab, node: Handle<Node>, scale: Vec3) {
    lab.graph()[node].local_transform_mut().set_scale(scale);
}

#[test]
fn a_healthy_character_has_no_fault() {
    let mut lab = player("Healthy");
    *lab.movement().ground.groups = BitMask(1);
    assert_eq!(listed(&mut lab), []);
    assert_eq!(logged(&mut lab, "Healthy"), [""; 0]);
    assert_eq!(listed(&mut lab), []);
    assert_eq!(check(lab.graph(), dead_node()), []);

    let mut playground = Lab::default();
    playground.instantiate("scene.rgs");
    assert_eq!(listed(&mut playground), []);
}

#[test]
fn each_fault_is_listed_before_play_and_logged_once_in_the_same_words() {
    type Case = (FaultKind, &'static str, fn(&mut Lab));
    let cases: &[Case] = &[
        (WrongBodyType, "Body Type", |lab| {
            let body = lab.rigid_body(lab.body);
            body.set_body_type(RigidBodyType::KinematicVelocityBased);
        }),
        (TranslationLocked, "Translation Locked", |lab| {
            lab.rigid_body(lab.body).lock_translation(true);
        }),
        (NoCapsule, "Add a Collider", |lab| {
            let capsule = lab.capsule;
            *lab.movement().collider = capsule;
            lab.graph().remove_node(capsule);
        }),
        (CapsuleNotDirectChild, "directly under the body", |lab| {
            let (capsule, pivot) = (lab.capsule, lab.add_pivot(lab.body, Vec3::zeros()));
            lab.graph().link_nodes(capsule, pivot);
        }),
        (SensorCapsule, "Is Sensor", |lab| {
            lab.collider(lab.capsule).set_is_sensor(true);
        }),
        (ScaledBody, "never the capsule", |lab| {
            scale(lab, lab.body, Vec3::repeat(2.0))
        }),
        (ScaledBody, "mirrors", |lab| {
            scale(lab, lab.body, v(-1.0, 1.0, 1.0))
        }),
        (ScaledBody, "no usable size", |lab| {
            scale(lab, lab.body, v(0.0, 1.0, 1.0))
        }),
        (ScaledBody, "\"Stage\" has a scale of (3, 3, 3)", |lab| {
            let stage = lab.node(lab.body).parent();
            lab.graph()[stage].set_name("Stage");
            scale(lab, stage, Vec3::repeat(3.0));
        }),
        (NoSkeleton, "rigged model", |lab| {
            *lab.fitter().ignored_nodes = lab.node(lab.body).children().to_vec()
        }),
        (DeadHandle, "`skeleton_root`", |lab| {
            *lab.fitter().skeleton_root = dead_node()
        }),
        (DeadHandle, "`ignored_nodes`", |lab| {
            lab.fitter().ignored_nodes.push(dead_node())
        }),
        (BadValue, "`radius_padding` is NaN", |lab| {
            *lab.fitter().radius_padding = f32::NAN
        }),
        (WrongNode, "`collider`", |lab| {
            *lab.movement().collider = lab.body
        }),
        (DeadHandle, "`camera`", |lab| {
            *lab.script::<PlayerInput>(lab.body).camera = dead_node()
        }),
        (DeadHandle, "`target`", |lab| {
            *lab.script::<FollowCamera>(lab.find::<Camera>()).target = dead_node()
        }),
        (DeadHandle, "`state_machine`", |lab| {
            *lab.animator().state_machine = dead_node()
        }),
        (GroundMaskMatchesNothing, "`ground.groups`", |lab| {
            *lab.movement().ground.groups = BitMask(6)
        }),
        (GroundMaskMatchesNothing, "`ground.groups`", |lab| {
            *lab.movement().ground.groups = BitMask(0)
        }),
        (StepTallerThanCapsule, "`max_step_height` is 2 m", |lab| {
            *lab.movement().max_step_height = 2.0
        }),
        (BadValue, "`max_step_height` is 30", |lab| {
            *lab.movement().max_step_height = 30.0
        }),
        (UnusedParameter, "named [\"sped\"]", |lab| {
            *lab.animator().parameters.speed = "sped".into()
        }),
        (UnusedParameter, "uses [\"pace\"]", |lab| {
            *lab.animator().parameters.speed = "pace".into();
            let machine = lab.find::<StateMachine>();
            let machine = lab.graph()[machine].cast_mut::<StateMachine>().unwrap();
            let machine = machine.machine_mut();
            machine.set_parameter("pace", Parameter::Weight(0.0));
        }),
        (MissingAnimation, "no state \"nap\"", |lab| {
            lab.animator().no_jump_states.push("nap".into())
        }),
    ];
    for (index, (kind, words, damage)) in cases.iter().enumerate() {
        let name = format!("Checked {index}");
        let mut lab = player(&name);
        damage(&mut lab);
        let faults = listed(&mut lab);
        assert!(
            matches!(&faults[..], [(k, message)] if k == kind && message.contains(words)),
            "{name}: {faults:?}"
        );
        assert_eq!(logged(&mut lab, &name), [faults[0].1.clone()]);
    }
}

#[test]
fn a_step_is_held_against_the_fitted_capsule_and_not_the_authored_one() {
    let mut lab = player("Tiny stand-in");
    let stand_in = ColliderShape::capsule(v(0.0, 0.1, 0.0), v(0.0, 0.15, 0.0), 0.1);
    lab.collider(lab.capsule).set_shape(stand_in);
    assert_eq!(listed(&mut lab), []);
    assert_eq!(logged(&mut lab, "Tiny stand-in"), [""; 0]);
}

#[test]
fn two_scripts_on_a_pivot_get_one_message() {
    let mut lab = Lab::default();
    let base = BaseBuilder::new()
        .with_name("Only a pivot")
        .with_script(DynamicCapsule::default())
        .with_script(SlopeMovement::default());
    let pivot = PivotBuilder::new(base).build(lab.graph()).to_base();
    let faults = check(lab.graph(), pivot);
    assert!(matches!(&faults[..], [only] if only.kind == NotOnRigidBody && only.node == pivot));
    assert_eq!(logged(&mut lab, "Only a pivot"), [faults[0].to_string()]);
}

#[test]
fn every_handle_of_every_script_is_checked() {
    let mut lab = player("Handles");
    let mut count = 0;
    for node in [lab.body, lab.find::<Camera>()] {
        for (name, value) in inspector::settings(lab.node(node)) {
            let dead: Box<dyn Reflect> = match value.as_str() {
                "[]" if name.ends_with("nodes") => Box::new(vec![dead_node()]),
                _ if value == format!("{:?}", Handle::<Node>::NONE) => Box::new(dead_node()),
                _ => continue,
            };
            let healthy = inspector::set(&mut lab.graph()[node], &name, dead);
            let setting = format!("`{}`", name.split_once('.').unwrap().1);
            let faults = listed(&mut lab);
            assert!(
                matches!(&faults[..], [(DeadHandle, message)] if message.contains(&setting)),
                "{name}: {faults:?}"
            );
            inspector::set(&mut lab.graph()[node], &name, healthy);
            count += 1;
        }
    }
    assert_eq!(count, 9);
}

#[test]
fn a_body_that_is_scaled_during_play_is_told_so() {
    let mut lab = player("Growing");
    lab.run(1.0);
    let body = lab.body;
    scale(&mut lab, body, Vec3::repeat(1.5));
    assert!(matches!(&logged(&mut lab, "Growing")[..], [only] if only.contains("scale of")));
}

#[test]
fn a_ground_mask_is_judged_by_the_level_alone_and_once_for_a_crowd() {
    let mut lab = Lab::default();
    for index in 0..20 {
        let body = lab.spawn(v(index as f32, 0.0, 0.0));
        lab.graph()[body].set_name("One of many");
        lab.rigid_body(body).lock_rotations(true);
        *lab.movement().ground.groups = BitMask(2);
    }
    assert_eq!(listed(&mut lab), [], "a prefab has no level");
    let slab = ColliderShape::cuboid(30.0, 0.5, 30.0);
    let floor = lab.add_body(RigidBodyType::Static, slab, v(0.0, -0.5, 0.0), 1.0);
    let floor = lab.node(floor).children()[0];
    let groups = InteractionGroups::new(BitMask(1), BitMask(u32::MAX));
    lab.collider(floor).set_collision_groups(groups);
    assert_eq!(listed(&mut lab).len(), 20);
    assert_eq!(logged(&mut lab, "One of many").len(), 1);
}
