//! The checks for a character with nothing under it, and for a volume that will fall.

use crate::lab::*;
use fyrox::{
    core::algebra::Matrix4,
    scene::{joint::JointBuilder, mesh::surface::SurfaceData},
};
use surefoot::checks::{
    check,
    FaultKind::{self, FallingVolume, NothingUnder},
};

/// Three seconds.
const TICKS: usize = 180;

fn listed(lab: &mut Lab) -> Vec<(FaultKind, String)> {
    let root = lab.graph().get_root();
    let faults = check(lab.graph(), root).into_iter();
    faults.map(|it| (it.kind, it.to_string())).collect()
}

fn logged(lab: &mut Lab, name: &str) -> Vec<String> {
    lab.run_engine(TICKS);
    let lines = warnings_about(&format!("on \"{name}\""));
    lines.iter().map(|line| line.trim_end().into()).collect()
}

#[track_caller]
fn assert_told_once(lab: &mut Lab, name: &str, kind: FaultKind, words: &str) {
    let faults = listed(lab);
    assert!(
        matches!(&faults[..], [(it, message)] if *it == kind && message.contains(words)),
        "{faults:?}"
    );
    assert_eq!(logged(lab, name), [faults[0].1.clone()]);
}

#[track_caller]
fn assert_quiet(lab: &mut Lab, name: &str) {
    assert_eq!(listed(lab), []);
    assert_eq!(logged(lab, name), [""; 0]);
}

fn character(name: &str, feet: Vec3) -> Lab {
    let mut lab = Lab::default();
    let body = lab.spawn(feet);
    lab.graph()[body].set_name(name);
    lab.rigid_body(body).lock_rotations(true);
    lab
}

fn slab(lab: &mut Lab, centre: Vec3) -> Handle<Node> {
    let shape = ColliderShape::cuboid(3.0, 0.5, 3.0);
    lab.add_body(RigidBodyType::Static, shape, centre, 1.0)
}

fn drawn_floor(lab: &mut Lab) {
    let size = Matrix4::new_nonuniform_scaling(&v(20.0, 0.2, 20.0));
    let mesh = lab.mesh_node(SurfaceData::make_cube(size));
    lab.graph()[mesh].set_name("Imported");
}

fn sensor(lab: &mut Lab, kind: RigidBodyType, name: &str) -> Handle<Node> {
    let body = lab.add_body(
        kind,
        ColliderShape::cuboid(9.0, 9.0, 9.0),
        v(0.0, -9.0, 0.0),
        1.0,
    );
    lab.collider(lab.collider_of(body)).set_is_sensor(true);
    lab.graph()[body].set_name(name);
    body
}

#[test]
fn a_character_over_a_level_with_no_colliders_is_told_which_mesh_it_falls_through() {
    let mut lab = character("Over a mesh", v(0.0, 0.2, 0.0));
    drawn_floor(&mut lab);
    assert_told_once(
        &mut lab,
        "Over a mesh",
        NothingUnder,
        "\"Imported\" has no collider",
    );
}

#[test]
fn a_character_beside_or_under_the_floor_is_told_so() {
    for (name, feet) in [("Beside", v(4.0, 1.0, 0.0)), ("Beneath", v(0.0, -4.0, 0.0))] {
        let mut lab = character(name, feet);
        slab(&mut lab, Vec3::zeros());
        assert_told_once(&mut lab, name, NothingUnder, "Move it over a floor");
    }
}

#[test]
fn a_prefab_a_skydiver_and_a_swimmer_have_no_fault() {
    assert_quiet(&mut character("Prefab", Vec3::zeros()), "Prefab");

    let mut lab = character("Skydiver", v(0.0, 500.0, 0.0));
    slab(&mut lab, Vec3::zeros());
    assert_quiet(&mut lab, "Skydiver");

    let mut lab = character("At sea", Vec3::zeros());
    let body = lab.body;
    lab.graph()[body].add_script(Traversal::default());
    slab(&mut lab, v(30.0, 0.0, 0.0));
    let sea = sensor(&mut lab, RigidBodyType::Static, "Sea");
    lab.graph()[sea].add_script(Water::default());
    assert_quiet(&mut lab, "At sea");
}

#[test]
fn a_level_that_is_streamed_in_and_a_walk_off_the_edge_are_no_faults() {
    let mut lab = character("Early", v(0.0, 3.0, 0.0));
    drawn_floor(&mut lab);
    lab.run_engine(20);
    slab(&mut lab, Vec3::zeros());
    assert_quiet(&mut lab, "Early");
    lab.movement().set_move_direction(Vec3::x());
    lab.run_engine(TICKS);
    assert_eq!(logged(&mut lab, "Early"), [""; 0]);
    assert!(lab.position().y < -50.0);
}

#[test]
fn water_a_zone_and_a_ladder_on_a_dynamic_body_are_told_that_they_fall() {
    let mut lab = Lab::default();
    let body = sensor(&mut lab, RigidBodyType::Dynamic, "Loose water");
    lab.graph()[body].add_script(Water::default());
    assert_told_once(
        &mut lab,
        "Loose water",
        FallingVolume,
        "Body Type to Static",
    );
    assert!(lab.place_of(body).y < -30.0);

    let mut lab = Lab::default();
    let body = sensor(&mut lab, RigidBodyType::Dynamic, "Holder");
    let collider = lab.collider_of(body);
    lab.graph()[collider].set_name("Loose zone");
    lab.graph()[collider].add_script(GravityZone::default());
    assert_told_once(
        &mut lab,
        "Loose zone",
        FallingVolume,
        "\"Holder\" is dynamic",
    );

    let mut lab = Lab::default();
    climbable(&mut lab, "Loose ladder", v(0.3, 2.0, 0.05));
    assert_told_once(&mut lab, "Loose ladder", FallingVolume, "falls over");
}

fn climbable(lab: &mut Lab, name: &str, half: Vec3) {
    let shape = ColliderShape::cuboid(half.x, half.y, half.z);
    let body = lab.add_body(RigidBodyType::Dynamic, shape, Vec3::y() * half.y, 10.0);
    let mut surface = Surface::default();
    *surface.climbable = true;
    lab.graph()[body].add_script(surface);
    lab.graph()[body].set_name(name);
}

#[test]
fn a_volume_that_is_held_or_carried_and_a_crate_that_is_climbed_have_no_fault() {
    let holds: [fn(&mut Lab, Handle<Node>); 5] = [
        |lab, body| _ = lab.rigid_body(body).set_gravity_scale(0.0),
        |lab, body| _ = lab.rigid_body(body).lock_translation(true),
        |lab, body| lab.graph()[body].add_script(MovingPlatform::default()),
        |lab, body| {
            let hull = ColliderBuilder::new(BaseBuilder::new());
            lab.attach(body, hull.build_node());
        },
        |lab, body| {
            let post = slab(lab, v(0.0, 5.0, 0.0));
            JointBuilder::new(BaseBuilder::new())
                .with_body1(post.to_variant())
                .with_body2(body.to_variant())
                .build(lab.graph());
        },
    ];
    for hold in holds {
        let mut lab = Lab::default();
        let body = sensor(&mut lab, RigidBodyType::Dynamic, "Held water");
        lab.graph()[body].add_script(Water::default());
        hold(&mut lab, body);
        assert_quiet(&mut lab, "Held water");
    }
    let mut lab = Lab::default();
    climbable(&mut lab, "Climbed crate", Vec3::repeat(1.0));
    assert_quiet(&mut lab, "Climbed crate");
}
