//! A lane with something for each move, which runs along +Z on the playground's far right.

use super::{builder::LevelBuilder, FLOOR, MACHINE, STONE, WOOD};
use crate::{named, shapes::Shape, v, Vec3};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{ColliderBuilder, ColliderShape},
        mesh::RenderPath,
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
    },
};
use surefoot::{Surface, Water};

const ICE: Color = Color::opaque(205, 240, 255);
const SAND: Color = Color::opaque(235, 215, 160);
const WATER: Color = Color::from_rgba(50, 140, 215, 130);

/// Metres: the x of the lane's two sides.
const LANE_MIN_X: f32 = -20.0;
const LANE_MAX_X: f32 = -16.5;
/// Metres: the heights of the block to mantle and of the tower to hang from.
const BLOCK_HEIGHT: f32 = 2.0;
const TOWER_HEIGHT: f32 = 4.9;
/// Metres: the z of the tower's back.
const TOWER_BACK: f32 = 14.0;

fn across(
    builder: &mut LevelBuilder,
    name: &str,
    (low, high): (f32, f32),
    (near, far): (f32, f32),
    color: Color,
) -> Handle<Node> {
    builder.block(
        name,
        v(LANE_MIN_X, low, near),
        v(LANE_MAX_X, high, far),
        color,
    )
}

pub fn run(builder: &mut LevelBuilder) {
    builder.group("Parkour");
    across(builder, "Wall to vault", (0.0, 1.1), (-6.0, -5.6), STONE);
    across(builder, "Bar to slide under", (0.95, 2.4), (1.5, 2.0), WOOD);
    for x in [LANE_MIN_X, LANE_MAX_X - 0.2] {
        builder.block("Post", v(x, 0.0, 1.5), v(x + 0.2, 0.95, 2.0), WOOD);
    }
    across(
        builder,
        "Stage to mantle",
        (0.0, BLOCK_HEIGHT),
        (7.0, 11.0),
        STONE,
    );
    across(
        builder,
        "Tower to hang from",
        (0.0, TOWER_HEIGHT),
        (11.0, TOWER_BACK),
        STONE,
    );
    ladder(builder, v((LANE_MIN_X + LANE_MAX_X) / 2.0, 0.0, TOWER_BACK));
}

/// One box to climb, which is not seen, and rails and rungs that are only seen.
fn ladder(builder: &mut LevelBuilder, foot: Vec3) {
    const SPACING: f32 = 0.28;
    let half = v(0.3, TOWER_HEIGHT / 2.0, 0.05);
    let collider = ColliderBuilder::new(named("Collider", Vec3::zeros()))
        .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
        .build(builder.graph);
    let mut surface = Surface::default();
    *surface.climbable = true;
    let base = named("Ladder", foot + v(0.0, half.y, half.z))
        .with_child(collider)
        .with_script(surface);
    let body = builder.add(
        RigidBodyBuilder::new(base)
            .with_body_type(RigidBodyType::Static)
            .build_node(),
    );
    let mut bars = Shape::default();
    for side in [-1.0, 1.0] {
        bars.add_box(
            Vec3::x() * side * (half.x - 0.025),
            v(0.025, half.y, half.z),
        );
    }
    for rung in 0..(TOWER_HEIGHT / SPACING) as usize {
        let middle = v(0.0, half.y - 0.02 - SPACING * rung as f32, half.z - 0.02);
        bars.add_box(middle, v(half.x - 0.05, 0.02, 0.02));
    }
    let mesh = builder.mesh("Mesh", bars, WOOD, true);
    builder.graph.link_nodes(mesh, body);
}

pub fn surfaces(builder: &mut LevelBuilder) {
    builder.group("Surfaces");
    let mut belt = Surface::default();
    *belt.conveyor = Vec3::z() * 2.0;
    *belt.tag = "belt".into();
    let mut ice = Surface::default();
    *ice.grip = 0.05;
    *ice.tag = "ice".into();
    let body = builder.block("Belt", v(-19.25, 0.0, 17.0), v(-17.25, 0.1, 22.5), MACHINE);
    builder.graph[body].add_script(belt);
    // Arrows, since the belt's mesh stands still.
    let mut arrows = Shape::default();
    for z in [-2.0, -0.7, 0.6, 1.9] {
        arrows.face(&[v(-0.5, 0.056, z), v(0.0, 0.056, z + 0.5), v(0.5, 0.056, z)]);
    }
    let arrows = builder.mesh("Arrows", arrows, Color::WHITE, false);
    builder.graph.link_nodes(arrows, body);
    let body = builder.block("Ice", v(-16.0, 0.0, 19.5), v(-6.0, 0.02, 23.5), ICE);
    builder.graph[body].add_script(ice);
}

/// Beyond the floor's end: a beach at the near side, and an edge to climb out by all round.
pub fn pool(builder: &mut LevelBuilder) {
    const DEPTH: f32 = 3.2;
    const WATER_LINE: f32 = -0.35;
    let (low, high) = (v(LANE_MIN_X, -DEPTH, 24.0), v(-13.0, 0.0, 35.0));
    builder.group("Pool");
    builder.block(
        "Pool floor",
        low - v(2.0, 0.5, 0.0),
        v(high.x + 2.0, low.y, high.z + 2.0),
        FLOOR,
    );
    builder.block(
        "Pool side",
        low - Vec3::x() * 2.0,
        v(low.x, 0.0, high.z),
        STONE,
    );
    builder.block(
        "Pool side",
        v(high.x, low.y, low.z),
        high + Vec3::x() * 2.0,
        STONE,
    );
    builder.block(
        "Pool end",
        v(low.x - 2.0, low.y, high.z),
        high + v(2.0, 0.0, 2.0),
        STONE,
    );
    let side = [Vec3::zeros(), v(0.0, DEPTH, 0.0), v(0.0, 0.0, 6.0)];
    builder.solid(
        "Beach",
        low,
        Shape::prism(&side, Vec3::x() * (high.x - low.x)),
        None,
        SAND,
    );

    let half = (v(high.x, WATER_LINE, high.z) - low) / 2.0;
    let sensor = ColliderBuilder::new(named("Sensor", Vec3::zeros()))
        .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
        .with_sensor(true)
        .build(builder.graph);
    let base = named("Water", low + half)
        .with_child(sensor)
        .with_script(Water::default());
    let body = builder.add(
        RigidBodyBuilder::new(base)
            .with_body_type(RigidBodyType::Static)
            .build_node(),
    );
    let mut sheet = Shape::default();
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    let mut corners = corners.map(|(x, z)| v(x, 1.0, z).component_mul(&half));
    sheet.face(&corners);
    corners.reverse();
    sheet.face(&corners);
    let mesh = builder.mesh("Mesh", sheet, WATER, false);
    builder.graph[mesh]
        .as_mesh_mut()
        .set_render_path(RenderPath::Forward);
    builder.graph.link_nodes(mesh, body);
}
