//! Make Solid.

use super::{assert_near, drop_at, play, scale, walker};
use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        chase::YARD,
        download::folder,
        level_file::write_level,
        named,
        project::{at, mannequin},
        user::texts,
        v, Vec3,
    },
};
use fyrox::{
    core::algebra::{UnitQuaternion, Vector2},
    graph::SceneGraph,
    scene::{graph::Graph, pivot::PivotBuilder, terrain::TerrainBuilder},
};
use fyroxed_base::Message;
use std::{f32::consts::PI, path::PathBuf};

fn no_floor(graph: &mut Graph) {
    graph.remove_node(named(graph, "Floor"));
    walker(graph, v(0.0, 0.1, 0.0));
}

/// The yard is at the origin, and selected.
fn yard(name: &str) -> Bench {
    let file = write_level(folder(name).join("Yard.glb"), &YARD);
    let mut bench = Bench::new(name, &[file, mannequin()], no_floor);
    bench.drag_into_scene("Yard.glb");
    to_origin(&bench);
    bench
}

fn to_origin(bench: &Bench) {
    let level = bench.selected();
    bench.graph(move |graph| {
        _ = graph[level]
            .local_transform_mut()
            .set_position(Vec3::zeros())
    });
}

fn colliders(bench: &Bench) -> Vec<String> {
    bench.graph(|graph| {
        let colliders = graph.linear_iter().filter(|node| node.is_collider());
        let names = colliders.map(|node| node.name_owned());
        names.filter(|name| name.ends_with(" collider")).collect()
    })
}

#[test]
fn one_click_makes_a_level_solid_and_one_undo_takes_it_back() {
    let mut bench = yard("solid");
    let level = bench.selected();
    bench.select(bench.node("Walker"));
    let fault = bench.read("nothing solid is under it");
    assert!(
        fault.contains("\"Ground\"") && fault.contains("Make Solid"),
        "{fault}"
    );

    bench.select(level);
    let (before, steps) = (bench.save(), bench.undo_steps());
    bench.read("3 meshes here have no collider");
    bench.click("Make Solid");
    assert_eq!(bench.undo_steps(), steps + 1);
    assert!(!bench
        .editor
        .ask(texts)
        .iter()
        .any(|text| text.contains("no collider.")));
    bench.undo();
    assert_same_scene(&bench.save(), &before);
    bench.redo();

    let mut game = play(&bench);
    game.assert_no_faults();
    assert_near(drop_at(&mut game, v(-11.0, 1.0, -7.0)).y, 0.0, 0.02);
    assert_near(drop_at(&mut game, v(2.5, 6.0, 9.5)).y, 4.5, 0.02);
    assert!(drop_at(&mut game, v(12.6, 1.0, 0.0)).y < -5.0);
}

#[test]
fn an_undo_that_leaves_one_collider_does_not_close_the_editor() {
    let mut bench = yard("solid_again");
    bench.click("Make Solid");
    // The engine's fault shows in every other frame.
    for _ in 0..12 {
        bench.undo();
        assert_eq!(colliders(&bench).len(), 0);
        bench.redo();
        assert_eq!(colliders(&bench).len(), 3);
    }
}

#[test]
fn the_editors_grid_and_gizmos_are_not_taken_for_a_level_under_a_prefab() {
    let bench = Bench::new("solid_prefab", &[], no_floor);
    bench
        .editor
        .ask(|editor| editor.settings.graphics.draw_grid = true);
    bench.select(bench.node("Walker"));
    bench.read("Set-up checks: all pass");
}

#[test]
fn the_colliders_follow_a_level_that_is_then_moved_scaled_mirrored_and_half_turned() {
    let mut bench = yard("solid_turned");
    bench.click("Make Solid");
    let level = bench.selected();
    scale(&bench, level, v(-2.0, 0.5, 3.0));
    bench.graph(move |graph| {
        let transform = graph[level].local_transform_mut();
        transform.set_position(v(5.0, -1.0, 0.0));
        transform.set_rotation(UnitQuaternion::new(Vec3::y() * PI));
    });
    let mut game = play(&bench);
    // Just inside and just outside the tower's far corner.
    assert_near(drop_at(&mut game, v(10.9, 3.0, -29.9)).y, 1.25, 0.02);
    assert_near(drop_at(&mut game, v(11.35, 3.0, -29.9)).y, -1.0, 0.02);
    assert_near(drop_at(&mut game, v(10.9, 3.0, -30.35)).y, -1.0, 0.02);
}

#[test]
fn a_second_use_adds_only_what_is_new_and_characters_are_left_out() {
    let mut bench = yard("solid_twice");
    let level = bench.selected();
    bench.drag_into_scene("mannequin.glb");
    let (model, walker) = (bench.selected(), bench.node("Walker"));
    bench.graph(move |graph| {
        graph.link_nodes(model, level);
        graph.link_nodes(walker, level);
    });
    bench.select(bench.node("Tower"));
    bench.click("Make Solid");
    assert_eq!(colliders(&bench), ["Tower collider"]);
    bench.select(level);
    bench.click("Make Solid");
    assert_eq!(colliders(&bench).len(), 3);

    let steps = bench.undo_steps();
    bench.click("Utils");
    bench.click("Make Solid");
    bench.read("has no mesh that lacks a collider");
    bench.click("OK");
    assert_eq!(bench.undo_steps(), steps);
    let mut game = play(&bench);
    assert_near(drop_at(&mut game, v(0.0, 6.0, 7.0)).y, 4.5, 0.02);
    assert_near(drop_at(&mut game, v(0.0, 3.0, 0.0)).y, 0.0, 0.02);
}

#[test]
fn a_prefab_of_a_level_is_made_solid_in_each_place_even_under_a_scaled_node() {
    let bench = yard("solid_instances");
    bench.send(|_| Message::SaveSelectionAsPrefab("data/models/Block.rgs".into()));
    let mut bench = bench.restart(|| {});
    let root = bench.scene_root();
    for (place, factor) in [(v(0.0, 0.0, 0.0), 1.0), (v(100.0, 0.0, 0.0), 2.0)] {
        bench.drag_into_scene("Block.rgs");
        to_origin(&bench);
        let level = bench.selected();
        bench.graph(move |graph| {
            let group = PivotBuilder::new(at("Group", place)).build(graph);
            graph[group]
                .local_transform_mut()
                .set_scale(Vec3::repeat(factor));
            graph.link_nodes(group, root);
            graph.link_nodes(level, group);
        });
        bench.click("Make Solid");
    }
    let mut game = play(&bench);
    assert_near(drop_at(&mut game, v(2.9, 6.0, 9.9)).y, 4.5, 0.02);
    assert_near(drop_at(&mut game, v(105.9, 10.0, 19.9)).y, 9.0, 0.02);
    assert_near(drop_at(&mut game, v(106.4, 10.0, 19.9)).y, 0.0, 0.02);
}

#[test]
fn a_scaled_terrain_is_solid_where_it_is_drawn() {
    let mut bench = Bench::new("solid_terrain", &[], |graph| {
        no_floor(graph);
        let terrain = TerrainBuilder::new(at("Hills", v(-10.0, -3.0, -4.0)))
            .with_chunk_size(Vector2::new(8.0, 8.0))
            .with_height_map_size(Vector2::new(19, 19))
            .with_block_size(Vector2::new(9, 9))
            .with_width_chunks(-1..2)
            .with_length_chunks(0..2)
            .build(graph);
        graph[terrain].for_each_height_map_pixel(|height, at| *height = 0.1 * at.x + 0.05 * at.y);
        graph[terrain]
            .local_transform_mut()
            .set_scale(v(2.0, 1.5, 1.0));
    });
    bench.select(bench.scene_root());
    bench.click("Make Solid");
    let mut game = play(&bench);
    for (x, z) in [(-24.0, -3.0), (20.0, 11.0), (0.0, 0.0)] {
        let drawn = -3.0 + 1.5 * (0.1 * (x + 10.0) / 2.0 + 0.05 * (z + 4.0));
        assert_near(drop_at(&mut game, v(x, 3.0, z)).y, drawn, 0.12);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn third_party_levels_are_solid_where_they_are_drawn() {
    let levels = PathBuf::from(std::env::var("SUREFOOT_ASSETS").unwrap()).join("levels");
    let files = std::fs::read_dir(levels).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    // Each with a point over its floor, and the heights between which that floor is.
    for (file, place, floor) in [
        ("playground.glb", v(0.0, 9.0, 0.0), 7.7..7.8),
        ("dungeon_stairs.glb", v(0.0, 6.0, 0.3), 3.0..4.1),
        ("dungeon_stairs_wood.glb", v(0.0, 6.0, 0.3), 3.0..4.1),
        (
            "dungeon_floor_tile_large_rocks.glb",
            v(0.0, 2.0, 0.0),
            0.0..0.6,
        ),
        ("Primitive_Stairs.gltf", v(0.0, 6.0, 0.0), 1.5..3.0),
    ] {
        let used = files.iter().filter(|path| {
            path.ends_with(file)
                || path
                    .extension()
                    .is_some_and(|it| it == "bin" || it == "png")
        });
        let mut bench = Bench::new("solid_real", &Vec::from_iter(used.cloned()), no_floor);
        bench.drag_into_scene(file);
        to_origin(&bench);
        bench.click("Make Solid");
        let landed = drop_at(&mut play(&bench), place);
        assert!(floor.contains(&landed.y), "{file}: {landed:?}");
    }
}
