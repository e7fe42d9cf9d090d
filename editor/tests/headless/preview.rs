//! The lines round the character and the marks on the level.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        named,
        project::{at, block, solid},
        v, Vec3,
    },
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector2},
        color::Color,
        math::ray::Ray,
    },
    graph::SceneGraph,
    scene::{
        animation::AnimationPlayer,
        collider::{BitMask, ColliderShape, GeometrySource, InteractionGroups},
        graph::{physics::RayCastOptions, Graph},
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        terrain::TerrainBuilder,
    },
};
use fyroxed_base::{
    command::Command,
    plugins::animation::selection::AnimationSelection,
    scene::{commands::ChangeSelectionCommand, Selection},
    Message,
};
use surefoot::{DynamicCapsule, GravityPull, GravityZone, SlopeMovement};
use surefoot_editor::{Drawing, Footing, SurefootEditorPlugin};

const CAPSULE: Color = Color::opaque(0, 220, 255);
const POINTS: Color = Color::opaque(255, 230, 0);
const PROBE: Color = Color::WHITE;
const STEP: Color = Color::opaque(255, 90, 170);
const SLOPE: Color = Color::opaque(150, 100, 255);

pub fn drawing(bench: &Bench) -> Drawing {
    bench.editor.ask(|editor| {
        editor
            .plugins
            .get::<SurefootEditorPlugin>()
            .drawing()
            .clone()
    })
}

/// The box round the lines of one colour.
pub fn bounds(bench: &Bench, color: Color) -> (Vec3, Vec3) {
    let lines = drawing(bench)
        .lines
        .into_iter()
        .filter(|line| line.color == color);
    let ends = lines
        .flat_map(|line| [line.begin, line.end])
        .map(|end| (end, end));
    let bounds = ends.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
    bounds.expect("nothing is drawn in that colour")
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn a_selected_gravity_zone_shows_which_way_things_fall() {
    let bench = Bench::with_model("zone", |graph| {
        let body = solid(
            graph,
            at("Zone", v(10.0, 0.0, 0.0)),
            ColliderShape::ball(4.0),
        );
        let sensor = graph[body].children()[0];
        graph[sensor].as_collider_mut().set_is_sensor(true);
        graph[body].add_script(GravityZone::default());
    });
    // Each arrow is a shaft and four barbs.
    let shafts = |bench: &Bench| {
        drawing(bench)
            .lines
            .into_iter()
            .step_by(5)
            .collect::<Vec<_>>()
    };
    assert!(shafts(&bench).is_empty());
    bench.select(bench.node("Zone"));
    assert_eq!(shafts(&bench).len(), 26);
    for shaft in shafts(&bench) {
        assert_near(
            (shaft.end - shaft.begin).angle(&(v(10.0, 0.0, 0.0) - shaft.begin)),
            0.0,
            0.01,
        );
    }
    bench.set::<GravityZone>("Zone", "pull", GravityPull::Direction);
    bench.set::<GravityZone>("Zone", "direction", Vec3::x());
    assert_eq!(shafts(&bench).len(), 27);
    for shaft in shafts(&bench) {
        assert_near((shaft.end - shaft.begin).angle(&Vec3::x()), 0.0, 0.01);
    }
}

#[test]
fn the_lines_follow_the_inspector() {
    let mut bench = Bench::with_player("lines", |_| {});
    let (low, high) = bounds(&bench, CAPSULE);
    assert_near(low.y, 0.0, 0.02);
    assert_near(high.y, 1.8, 0.04);
    assert_near(bounds(&bench, POINTS).1.y, 1.8, 0.03);
    bench.set::<DynamicCapsule>(
        "Player",
        "height_padding",
        *DynamicCapsule::default().height_padding + 0.3,
    );
    assert_near(bounds(&bench, CAPSULE).1.y, high.y + 0.3, 0.001);

    for (reach, step, slope) in [(0.5f32, 0.45f32, 20.0f32), (0.05, 0.1, 60.0)] {
        bench.set::<SlopeMovement>("Player", "ground.reach", reach);
        bench.set::<SlopeMovement>("Player", "max_step_height", step);
        bench.set::<SlopeMovement>("Player", "max_slope_angle", slope);
        assert_near(bounds(&bench, PROBE).0.y, low.y - reach, 0.001);
        assert_near(bounds(&bench, STEP).1.y, low.y + step, 0.001);
        let (toe, top) = bounds(&bench, SLOPE);
        assert_near(
            (top.y - toe.y).atan2(top.z - toe.z).to_degrees(),
            slope,
            0.01,
        );
        bench.read(&format!("Slope {slope}°"));
    }

    // With no fitting, the collider is what the character has.
    bench.set::<DynamicCapsule>("Player", "enabled", false);
    assert_near(bounds(&bench, CAPSULE).1.y, high.y, 0.001);

    bench.click("Show capsule and limits");
    assert!(drawing(&bench).lines.is_empty());
    bench.click("Show capsule and limits");
    assert!(!drawing(&bench).lines.is_empty());
    bench.select(bench.node("Floor"));
    assert!(drawing(&bench).lines.is_empty());
}

#[test]
fn the_capsule_follows_the_animation_preview_and_the_saved_scene_stays() {
    let mut bench = Bench::with_player("animated", |_| {});
    bench.click("Show capsule and limits");
    let before = bench.save();
    bench.click("Show capsule and limits");
    bench.click("Mark walkable ground");
    assert!(!drawing(&bench).marks.is_empty());

    let (animation_player, animation) = bench.graph(|graph| {
        let mut nodes = graph.pair_iter();
        let (handle, player) = nodes
            .find_map(|(h, n)| Some((h, n.cast::<AnimationPlayer>()?)))
            .unwrap();
        (
            handle,
            player
                .animations()
                .find_by_name_ref("crouch_idle")
                .unwrap()
                .0,
        )
    });
    bench.send(move |_| {
        let entities = Vec::new();
        let selection = Selection::new(AnimationSelection {
            animation_player,
            animation,
            entities,
        });
        Message::DoCommand(Command::new(ChangeSelectionCommand::new(selection)))
    });
    bench.send(|_| Message::OpenAnimationEditor);
    bench.click("Preview");
    let top = bounds(&bench, CAPSULE).1.y;
    assert!((0.9..1.35).contains(&top), "crouching, it is {top} m tall");

    assert_same_scene(&bench.save(), &before);
    assert_near(bounds(&bench, CAPSULE).1.y, 1.8, 0.04);
}

/// One of each shape in a row along X, at z = 20.
fn shapes(graph: &mut Graph) {
    let place = |index: usize| at("Shape", v(index as f32 * 8.0 - 40.0, 4.0, 20.0));
    let ripples = TerrainBuilder::new(at("Terrain", Vec3::zeros()))
        .with_chunk_size(Vector2::new(3.0, 3.0))
        .with_height_map_size(Vector2::new(19, 19))
        .with_block_size(Vector2::new(9, 9))
        .with_width_chunks(0..2)
        .with_length_chunks(0..2)
        .build(graph);
    graph[ripples]
        .for_each_height_map_pixel(|height, at| *height = (at.x * 1.3).sin() + at.y * 0.2);
    let lump = SurfaceData::make_sphere(9, 7, 1.0, &Matrix4::identity());
    let lump = SurfaceBuilder::new(SurfaceResource::new_embedded(lump)).build();
    let lump = MeshBuilder::new(at("Lump", Vec3::zeros()))
        .with_surfaces(vec![lump])
        .build(graph);
    graph[lump]
        .local_transform_mut()
        .set_scale(v(2.5, 1.5, 2.0));
    let shapes = [
        (ColliderShape::cuboid(2.0, 1.0, 2.0), None),
        (ColliderShape::ball(2.0), None),
        (ColliderShape::cylinder(1.5, 2.0), None),
        (ColliderShape::cone(1.0, 2.0), None),
        (ColliderShape::capsule_x(1.0, 1.5), None),
        (
            ColliderShape::triangle(v(-3.0, 0.0, -3.0), v(3.0, 0.0, -3.0), v(0.0, 0.0, 3.0)),
            None,
        ),
        (
            ColliderShape::trimesh(vec![GeometrySource(lump.to_base())]),
            Some(lump.to_base::<fyrox::scene::node::Node>()),
        ),
        (
            ColliderShape::heightfield(GeometrySource(ripples.to_base())),
            Some(ripples.to_base()),
        ),
    ];
    for (index, (shape, source)) in shapes.into_iter().enumerate() {
        let body = solid(graph, place(index), shape);
        let tilt = UnitQuaternion::new(Vec3::x() * 25f32.to_radians());
        graph[body].local_transform_mut().set_rotation(tilt);
        source.inspect(|source| graph.link_nodes(*source, body));
    }
}

/// The height and the footing of the highest mark over a place.
fn mark_over(drawing: &Drawing, x: f32, z: f32) -> Option<(f32, Footing)> {
    let ray = Ray::new(v(x, 20.0, z), v(0.0, -30.0, 0.0));
    let hits = drawing.marks.iter().filter_map(|mark| {
        Some((
            ray.triangle_intersection_point(&mark.corners)?.y,
            mark.footing,
        ))
    });
    hits.max_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn the_marks_agree_with_physics_on_every_shape() {
    let mut bench = Bench::with_player("shapes", shapes);
    bench.click("Mark walkable ground");
    let drawing = drawing(&bench);
    bench.save();
    let mut game = crate::game::Game::load("Player");
    let mut seen = Vec::new();
    for shape in 0..8 {
        let mut compared = 0;
        for spot in 0..81 {
            let x = shape as f32 * 8.0 - 40.0 + (spot % 9 - 4) as f32 * 0.413 + 0.01;
            let z = 20.0 + (spot / 9 - 4) as f32 * 0.397 + 0.02;
            let mut hits = Vec::new();
            let options = RayCastOptions {
                ray_origin: v(x, 20.0, z).into(),
                ray_direction: -Vec3::y(),
                max_len: 19.0,
                groups: Default::default(),
                sort_results: true,
            };
            game.graph().physics.cast_ray(options, &mut hits);
            let Some(hit) = hits.first() else { continue };
            let angle = hit.normal.normalize().y.abs().min(1.0).acos().to_degrees();
            // Curved shapes are drawn with flat faces, which are off near the limit and the outline.
            if (angle - 40.0).abs() < 4.0 || angle > 70.0 {
                continue;
            }
            let (height, footing) = mark_over(&drawing, x, z).unwrap();
            let expected = if angle < 40.0 {
                Footing::Walkable
            } else {
                Footing::TooSteep
            };
            assert_eq!(footing, expected, "shape {shape} at {x}, {z}: {angle}°");
            assert_near(height, hit.position.y, 0.03);
            compared += 1;
            seen.push(footing);
        }
        assert!(compared > 20, "shape {shape} was hit {compared} times");
    }
    assert!(seen.contains(&Footing::Walkable) && seen.contains(&Footing::TooSteep));
}

#[test]
fn the_marks_follow_the_limit_the_groups_and_the_level() {
    let mut bench = Bench::with_player("marks", |graph| {
        for (name, x) in [("Ramp", 10.0), ("Sensor", 20.0), ("Ice", 30.0)] {
            block(graph, name, v(x, 3.0, 0.0), v(4.0, 0.2, 4.0), Color::WHITE);
        }
        let [sensor, ice] = ["Sensor", "Ice"].map(|name| graph[named(graph, name)].children()[1]);
        graph[sensor].as_collider_mut().set_is_sensor(true);
        let groups = InteractionGroups::new(BitMask(2), BitMask(u32::MAX));
        graph[ice].as_collider_mut().set_collision_groups(groups);
    });
    let footing = |bench: &Bench, x| mark_over(&drawing(bench), x, 0.3).map(|mark| mark.1);
    let tilt = |bench: &Bench, degrees: f32| {
        let ramp = bench.node("Ramp");
        let rotation = UnitQuaternion::new(Vec3::x() * degrees.to_radians());
        bench.graph(move |graph| {
            graph[ramp].local_transform_mut().set_rotation(rotation);
        });
    };
    assert_eq!(footing(&bench, 10.0), None);
    bench.click("Mark walkable ground");
    assert_near(
        mark_over(&drawing(&bench), 20.0, 0.3).unwrap().0,
        0.0,
        0.001,
    );
    tilt(&bench, 40.0);
    assert_eq!(footing(&bench, 10.0), Some(Footing::Walkable));
    bench.set::<SlopeMovement>("Player", "max_slope_angle", 39.0f32);
    assert_eq!(footing(&bench, 10.0), Some(Footing::TooSteep));
    assert_eq!(footing(&bench, 30.0), Some(Footing::Walkable));
    bench.set::<SlopeMovement>("Player", "ground.groups", BitMask(1));
    assert_eq!(footing(&bench, 30.0), Some(Footing::NotGround));

    // They stay while the level is worked on.
    bench.select(bench.node("Ramp"));
    tilt(&bench, 30.0);
    assert_eq!(footing(&bench, 10.0), Some(Footing::Walkable));
    bench.click("Mark walkable ground");
    assert_eq!(footing(&bench, 10.0), None);
}
