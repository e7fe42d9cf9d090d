//! The level is edited during play. The character meets what physics has, no sooner and no later.

use crate::lab::*;
use fyrox::scene::{
    collider::GeometrySource,
    mesh::surface::{SurfaceData, SurfaceResource},
};

/// Metres from a wall to the middle of a character that presses on it.
const STOP: f32 = RADIUS + 0.01;

/// A wall from z = 2 to z = 2.4, and from x = -1 to x = 4.
fn wall(shift: f32) -> SurfaceData {
    surface_of(Block::between(v(-1.0, 0.0, 2.0 + shift), v(4.0, 3.0, 2.4 + shift)).quads())
}

/// One collider made of a finely cut floor and a wall, and a character that has met the wall.
/// Returns the floor's mesh too.
fn room() -> (Lab, Baked, Handle<Node>) {
    let mut lab = Lab::default();
    let floor = lab.mesh_node(surface_of(grid(40, 0.5, |_, _| 0.0)));
    let wall = lab.mesh_node(wall(0.0));
    let level = lab.baked(
        wall,
        ColliderShape::trimesh([floor, wall].map(GeometrySource).into()),
    );
    lab.stand_at(Vec3::zeros());
    assert_stops_at(&mut lab, 2.0);
    (lab, level, floor)
}

/// Walks from the origin along Z.
fn reach(lab: &mut Lab) -> f32 {
    lab.movement().teleport(Vec3::y() * 0.01);
    lab.stop(0.1);
    lab.walk(Vec3::z(), 2.0).hugs().end().z + STOP
}

#[track_caller]
fn assert_stops_at(lab: &mut Lab, z: f32) {
    expect_near("the wall", reach(lab), z, 0.005);
}

fn respawn(lab: &mut Lab, meanwhile: impl FnOnce(&mut Lab)) {
    let body = lab.body;
    lab.graph().remove_node(body);
    lab.run_unchecked(2);
    meanwhile(lab);
    lab.run_unchecked(3);
    lab.stand_at(Vec3::zeros());
}

type Edit = fn(&mut Lab, Handle<Node>);

/// Each change to the wall's mesh, and where the wall is then, if it is in the way at all.
const EDITS: [(Edit, Option<f32>); 6] = [
    (|lab, wall| lab.pose(wall, Vec3::z() * 2.0), Some(4.0)),
    (|lab, wall| lab.pose(wall, Vec3::z() * -0.02), Some(1.98)),
    (|lab, wall| lab.graph()[wall].set_rotation_y(1.57), None),
    (
        |lab, wall| lab.graph()[wall].set_scale(v(1.0, 1.0, -1.0)),
        None,
    ),
    (
        |lab, node| {
            let surface = &mut lab.graph()[node].as_mesh_mut().surfaces_mut()[0];
            *surface = fyrox::scene::mesh::surface::Surface::new(SurfaceResource::new_embedded(
                wall(-1.0),
            ));
        },
        Some(1.0),
    ),
    (|lab, wall| lab.graph().remove_node(wall), None),
];

#[track_caller]
fn assert_wall(lab: &mut Lab, wall: Option<f32>) {
    match wall {
        Some(z) => assert_stops_at(lab, z),
        None => expect("the way", reach(lab), 7.5..),
    }
}

#[test]
fn an_edited_mesh_counts_from_when_the_engine_bakes_it_again() {
    type Bake = fn(&mut Lab, Baked);
    let bakes: [Bake; 6] = [
        |lab, level| lab.rebuild(level.collider),
        |lab, level| {
            lab.later(move |graph| _ = graph[level.collider].as_collider_mut().shape_mut());
            lab.run_unchecked(1);
            lab.oracle.forget(level.collider);
        },
        |lab, level| {
            lab.graph().link_nodes(level.collider, level.body);
            lab.oracle.forget(level.collider);
        },
        |lab, level| {
            lab.graph()[level.body].set_enabled(false);
            lab.run_unchecked(1);
            lab.graph()[level.body].set_enabled(true);
        },
        |lab, level| respawn(lab, |lab| lab.rebuild(level.collider)),
        |lab, level| {
            let body = lab.body;
            lab.graph()[body].set_enabled(false);
            lab.run_unchecked(2);
            lab.rebuild(level.collider);
            lab.run_unchecked(2);
            lab.graph()[body].set_enabled(true);
        },
    ];
    for (way, bake) in bakes.into_iter().enumerate() {
        for (index, (edit, wall)) in EDITS.into_iter().enumerate() {
            println!("edit {index}, baked in way {way}");
            let (mut lab, level, _) = room();
            edit(&mut lab, level.source);
            assert_stops_at(&mut lab, 2.0);
            lab.walk(-Vec3::z(), 0.6);
            lab.stop(0.2);
            bake(&mut lab, level);
            lab.run_unchecked(5);
            assert_wall(&mut lab, wall);
        }
    }
}

#[test]
fn a_character_that_comes_later_meets_what_was_baked_before_an_edit() {
    for (edit, _) in EDITS {
        let (mut lab, level, _) = room();
        respawn(&mut lab, |lab| edit(lab, level.source));
        assert_stops_at(&mut lab, 2.0);
    }
}

#[test]
fn it_falls_to_a_floor_that_is_lowered_and_baked_again() {
    let (mut lab, level, floor) = room();
    lab.pose(floor, Vec3::y() * -3.0);
    expect_near("the old floor", lab.stop(1.0).hugs().end().y, 0.01, 0.002);
    lab.rebuild(level.collider);
    expect_near("the new floor", lab.run(2.0).end().y, -2.99, 0.002);
}

#[test]
fn terrain_that_is_dug_holds_until_it_is_baked_again() {
    for (is_respawned, depth) in [(false, 1.5), (true, 1.5), (false, -1.0)] {
        let mut lab = Lab::default();
        let terrain = lab.terrain_in_chunks(16.0, 2, |_, _| 0.0);
        lab.graph()[terrain.body].set_name("Dug terrain");
        lab.stand_at(Vec3::zeros());
        let dig = |lab: &mut Lab| {
            let heights = lab.graph()[terrain.source].as_terrain_mut();
            heights.for_each_height_map_pixel(|height, _| *height = -depth);
        };
        match is_respawned {
            true => respawn(&mut lab, dig),
            false => dig(&mut lab),
        }
        expect_near(
            "the walk",
            lab.walk(Vec3::z(), 1.0).hugs().moved().z,
            3.77,
            0.02,
        );
        lab.stop(0.2);
        lab.rebuild(terrain.collider);
        lab.run_unchecked(5);
        expect_near("the ground", lab.run(1.5).end().y, 0.01 - depth, 0.003);
    }
}

#[test]
fn a_polyhedron_is_met_as_it_was_baked() {
    let mut lab = Lab::default();
    lab.floor();
    let level = lab.polyhedron(wall(0.0));
    lab.stand_at(Vec3::zeros());
    lab.pose(level.source, Vec3::z() * 2.0);
    assert_stops_at(&mut lab, 2.0);
    lab.rebuild(level.collider);
    assert_stops_at(&mut lab, 4.0);
}

#[test]
fn a_scaled_body_with_an_offset_collider_is_met_where_physics_has_it() {
    let mut lab = Lab::default();
    lab.floor();
    let level = lab.mesh(Block::between(v(-3.0, 0.0, 2.0), v(3.0, 3.0, 2.4)).quads());
    lab.graph()[level.body].set_scale(Vec3::repeat(2.0));
    lab.pose(level.collider, v(0.3, 0.0, 0.7));
    lab.stand_at(Vec3::zeros());
    assert_stops_at(&mut lab, 2.0);
}
