//! A large level costs what is near the character. Work shows here as memory; the benchmark times it.

use crate::lab::*;
use allocation_counter::measure;

/// 80,000 triangles, which would take 3 MB to copy.
fn on_large_mesh() -> (Lab, Baked) {
    let mut lab = Lab::default();
    let level = lab.mesh(grid(200, 0.25, |x, z| 0.2 * (x + z).sin()));
    lab.run_engine(3);
    (lab, level)
}

#[test]
fn only_the_ground_that_is_walked_on_is_read_and_it_goes_with_the_characters() {
    let (mut lab, _) = on_large_mesh();
    // Physics keeps the memory that its first moving body needed.
    let visit = |lab: &mut Lab| {
        let body = lab.spawn(Vec3::y() * 0.1);
        lab.movement().set_move_direction(Vec3::z());
        let walk = measure(|| lab.run_engine(120));
        expect("the walk", lab.position().z, 7.0..);
        lab.graph().remove_node(body);
        (
            walk.bytes_current,
            measure(|| lab.run_engine(3)).bytes_current,
        )
    };
    visit(&mut lab);
    let (taken, freed) = visit(&mut lab);
    expect("the bytes taken", taken as f32, 20_000.0..300_000.0);
    expect("the bytes kept", (taken + freed) as f32, ..5_000.0);
}

#[test]
fn ground_is_read_once_for_all_characters_whatever_happens_to_its_mesh() {
    let (mut lab, level) = on_large_mesh();
    let first = lab.stand_at(Vec3::y() * 0.1);
    let lap = |lab: &mut Lab| {
        lab.movement().teleport(Vec3::y() * 0.1);
        lab.movement().set_move_direction(Vec3::z());
        measure(|| lab.run_engine(300)).bytes_current as f32
    };
    expect("the first lap", lap(&mut lab), 100_000.0..);
    lab.script::<SlopeMovement>(first)
        .set_move_direction(Vec3::zeros());
    lab.pose(level.source, Vec3::y() * 0.02);
    lab.stand_at(Vec3::y() * 0.1);
    lab.graph().remove_node(first);
    lab.run_engine(1);
    expect("another character's lap", lap(&mut lab), ..5_000.0);
}

#[test]
fn removing_the_scene_frees_what_was_read() {
    let mut lab = Lab::default();
    let mut play = || {
        lab.oracle = Default::default();
        lab.scene = headless_engine::play(&mut lab.engine, Default::default());
        lab.mesh(grid(100, 0.25, |_, _| 0.0));
        lab.stand_at(Vec3::zeros());
        lab.walk(Vec3::z(), 2.5).hugs();
        lab.engine.scenes.remove(lab.scene);
        step(&mut lab.engine, 0.01);
    };
    play();
    expect(
        "the bytes kept",
        measure(play).bytes_current as f32,
        ..10_000.0,
    );
}

#[test]
fn thousands_of_tiles_under_one_body_are_walked_like_any_floor() {
    let mut lab = Lab::default();
    let root = lab.graph().get_root();
    let floor = RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(RigidBodyType::Static);
    let floor = lab.attach(root, floor.build_node());
    for tile in 0..2500 {
        let place = v((tile % 50 - 25) as f32, -0.5, (tile / 50 - 25) as f32);
        let tile = ColliderBuilder::new(at(place)).with_shape(ColliderShape::cuboid(0.5, 0.5, 0.5));
        lab.attach(floor, tile.build_node());
    }
    lab.spawn(Vec3::zeros());
    lab.run_engine(2);
    let script = measure(|| lab.run_engine(10)).bytes_current;
    expect("the bytes", script as f32, ..20_000.0);
    expect_near(
        "the walk",
        lab.walk(heading(30.0), 1.0).hugs().moved().norm(),
        3.77,
        0.02,
    );
}

#[test]
fn roaming_one_large_mesh_drops_what_is_left_behind() {
    // A road of 2 km, with 48,000 triangles.
    let road = (0..4000).flat_map(|along| {
        let ahead = Vec3::z() * (0.5 * along as f32 - 2.0);
        let row = grid(6, 0.5, |_, _| 0.0).step_by(6);
        row.map(move |quad| quad.map(|corner| corner + ahead))
    });
    let mut lab = Lab::default();
    lab.mesh(road);
    lab.run_engine(3);
    lab.spawn(Vec3::zeros());
    lab.movement().set_move_velocity(Vec3::z() * 12.0);
    let mut kept = |seconds: usize| measure(|| lab.run_engine(60 * seconds)).bytes_current as f32;
    let (first, rest) = (kept(20), kept(140));
    expect("the bytes for the first 240 m", first, 200_000.0..2.0e6);
    expect("the bytes added by the next 1,680 m", rest, ..first);
    expect_near("the way gone", lab.position().z, 1920.0, 2.0);
    lab.movement().set_move_velocity(-Vec3::z() * 12.0);
    lab.run_engine(1800);
    expect_near("the height on the way back", lab.position().y, 0.01, 0.005);
}
