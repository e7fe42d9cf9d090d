//! A player's moves: its script, its clips and its preview.

#[path = "../../../../game/examples/fit_report/skinning.rs"]
mod skinning;

pub mod knockdown;

use crate::{
    bench::Bench,
    common::{
        download::{folder, mixamo, Gltf},
        named,
        project::{at, solid},
        v, Vec3,
    },
    game::Game,
    preview::{assert_near, bounds, drawing},
};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{collider::ColliderShape, graph::Graph, mesh::Mesh, node::Node},
};
use surefoot::{CharacterAnimator, Surface, Traversal, Water};

const REACH: Color = Color::opaque(20, 60, 255);
const HIGH: Color = Color::opaque(15, 15, 15);

pub fn block(graph: &mut Graph, low: Vec3, high: Vec3) -> Handle<Node> {
    let half = (high - low) / 2.0;
    solid(
        graph,
        at("Block", low + half),
        ColliderShape::cuboid(half.x, half.y, half.z),
    )
}

/// Every vertex, as it is drawn.
pub fn skin_of(graph: &Graph, body: Handle<Node>) -> Vec<Vec3> {
    let mut points = Vec::new();
    for mesh in graph
        .traverse_iter(body)
        .filter_map(|(_, node)| node.cast::<Mesh>())
    {
        skinning::for_each_vertex(graph, mesh, |_, vertex| points.push(vertex));
    }
    points
}

impl Game {
    fn skin(&mut self) -> Vec<Vec3> {
        let body = self.body;
        skin_of(self.graph(), body)
    }

    /// Stands it on a floor of its own, far from the level, and returns its height.
    fn go_apart(&mut self) -> f32 {
        block(self.graph(), v(-9.0, -1.0, 190.0), v(9.0, 0.0, 230.0));
        self.movement().set_move_direction(Vec3::zeros());
        // Until physics has the floor, a teleport onto it is a fall and a landing.
        self.run(0.1);
        self.movement().teleport(v(0.0, 0.0, 199.0));
        self.run(1.0);
        self.height()
    }

    pub fn assert_hangs_and_mantles(&mut self) {
        let height = self.go_apart();
        let (edge, scale) = (v(0.0, 1.25 * height + 0.5, 200.0), height / 1.8);
        block(self.graph(), v(-9.0, 0.0, edge.z), v(9.0, edge.y, 210.0));
        self.movement().set_move_direction(Vec3::z());
        self.run(0.6);
        self.movement().jump();
        for _ in 0..30 {
            if self.movement().mode() != "hang" {
                self.step();
            }
        }
        self.movement().set_move_direction(Vec3::zeros());
        self.run(0.7);
        assert_eq!(self.movement().mode(), "hang");
        let skin = self.skin();
        for side in [-1.0, 1.0] {
            let aside = skin.iter().filter(|point| point.x * side > 0.1 * scale);
            let gap = aside
                .map(|point| (point - edge).yz().norm())
                .fold(f32::MAX, f32::min);
            assert!(gap < 0.05 * scale, "a hand is {gap} m from the edge");
        }
        let lowest = skin.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        assert!(lowest < edge.y - 0.25 * height, "the feet are at {lowest}");
        self.movement().jump();
        let rise = self.run(2.0);
        assert!(rise.travel.z > 0.3 * scale, "{rise:?}");
        let lowest = self
            .skin()
            .iter()
            .map(|point| point.y)
            .fold(f32::MAX, f32::min);
        assert_near(lowest, edge.y, 0.05);
        assert_near(self.height() - edge.y, height, 0.05);
    }

    pub fn assert_floats_with_its_head_out(&mut self) {
        self.go_apart();
        let graph = self.graph();
        let pool = block(graph, v(-9.0, 0.0, 190.0), v(9.0, 3.0, 230.0));
        let sensor = graph[pool].children()[0];
        graph[sensor].as_collider_mut().set_is_sensor(true);
        graph[pool].add_script(Water::default());
        for way in [Vec3::zeros(), Vec3::z()] {
            self.movement().set_move_direction(way);
            self.run(4.0);
            let skin = self.skin();
            let top = skin.iter().map(|point| point.y).fold(f32::MIN, f32::max);
            let under = skin.iter().filter(|point| point.y < 3.0).count();
            assert!(
                (3.1..3.45).contains(&top) && 2 * under > skin.len(),
                "its top is at {top}"
            );
        }
    }
}

#[test]
fn a_player_climbs_and_swims_and_an_npc_is_left_as_it_was() {
    let mut bench = Bench::with_model("moves", |_| {});
    bench.make("Make NPC");
    assert!(bench.script::<Traversal>("Npc").is_none());
    bench.make("Make player");
    bench.read("Set-up checks: all pass");
    bench.save();
    Game::load("Npc").assert_hangs_and_mantles();
    Game::load("Npc").assert_floats_with_its_head_out();
}

#[test]
fn clip_files_that_are_named_for_moves_get_them_and_the_dialog_changes_them() {
    let mut files = mixamo("move files")[..2].to_vec();
    // It travels, and is nothing like a crawl.
    let crawl = Gltf::clip("crouch_walk", [0.0, 1.4]);
    files.push(crawl.write(folder("move files").join("Crawling.glb")));
    let mut bench = Bench::new("move files", &files, |_| {});
    bench.drag_into_scene("Hero.glb");
    bench.make("Make player");
    let clips = |bench: &Bench| {
        let clips = bench
            .script::<CharacterAnimator>("Player")
            .unwrap()
            .move_clips;
        [
            clips.crawl.to_string(),
            clips.tread.to_string(),
            clips.mantle.to_string(),
        ]
    };
    assert_eq!(clips(&bench), ["Crawling", "", ""]);
    bench.read("Set-up checks: all pass");

    bench.open_dialog();
    bench.choose("Tread water", "Built-in: fall");
    bench.choose("Crawl", "(built-in)");
    bench.click("Make player");
    assert_eq!(clips(&bench), ["", "Built-in: fall", ""]);
    bench.read("Set-up checks: all pass");
    bench.undo();
    assert_eq!(clips(&bench), ["Crawling", "", ""]);
}

#[test]
fn the_preview_shows_the_reach_and_the_marks_show_the_edges_that_can_be_climbed() {
    // Each is a box from x = 4 to 7, at a z of its own: its top, its depth, and how it is marked.
    let cases = [
        (0.25, 2.0, None),
        (1.9, 2.0, Some(REACH)),
        (3.0, 2.0, Some(HIGH)),
        (4.0, 2.0, None),
        (1.9, 0.15, None),
        // Roofed, forbidden, and climbable.
        (1.9, 2.0, None),
        (1.9, 2.0, None),
        (6.0, 2.0, Some(HIGH)),
    ];
    let near = |index: usize| 100.0 + 5.0 * index as f32;
    let mut bench = Bench::with_player("edges", move |graph| {
        block(graph, v(0.0, -1.0, 95.0), v(12.0, 0.0, 145.0));
        for (index, (top, depth, _)) in cases.into_iter().enumerate() {
            let body = block(
                graph,
                v(4.0, 0.0, near(index)),
                v(7.0, top, near(index) + depth),
            );
            let mut surface = Surface::default();
            *surface.no_mantling = index == 6;
            *surface.climbable = index == 7;
            graph[body].add_script(surface);
        }
        block(
            graph,
            v(3.0, 2.9, near(5) - 1.0),
            v(8.0, 9.0, near(5) + 3.0),
        );
    });
    let feet = bench.graph(|graph| graph[named(graph, "Player")].global_position().y);
    assert_near(bounds(&bench, REACH).1.y - feet, 2.25, 0.04);
    bench.read("Mantle 2.2");

    bench.click("Mark walkable ground");
    let lines = drawing(&bench).lines;
    for (index, (top, _, color)) in cases.into_iter().enumerate() {
        let is_on_front = |end: &Vec3| (end - v(end.x, top, near(index))).norm() < 0.01;
        let front = lines
            .iter()
            .filter(|line| is_on_front(&line.begin) && is_on_front(&line.end));
        let length: f32 = front
            .clone()
            .map(|line| (line.end - line.begin).norm())
            .sum();
        assert_near(length, if color.is_some() { 3.0 } else { 0.0 }, 0.01);
        assert!(
            front.clone().all(|line| Some(line.color) == color),
            "{top} m"
        );
    }
    bench.set::<Traversal>("Player", "enabled", false);
    assert!(drawing(&bench)
        .lines
        .iter()
        .all(|line| ![REACH, HIGH].contains(&line.color)));
}
