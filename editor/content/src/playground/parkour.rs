//! A lane with something for each move, which runs along +Z on the playground's far right.

use super::{site::Site, FLOOR, MACHINE, STONE, WOOD};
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

/// Metres: the x of the lane's sides, the heights of its two stages, and the z of the tower's back.
const LANE: (f32, f32) = (-20.0, -16.5);
const STAGE: f32 = 2.0;
const TOWER: f32 = 4.9;
const BACK: f32 = 14.0;

fn across(
    site: &mut Site,
    name: &str,
    (low, high): (f32, f32),
    (near, far): (f32, f32),
    color: Color,
) -> Handle<Node> {
    site.block(name, v(LANE.0, low, near), v(LANE.1, high, far), color)
}

pub fn run(site: &mut Site) {
    site.group("Parkour");
    across(site, "Wall to vault", (0.0, 1.1), (-6.0, -5.6), STONE);
    across(site, "Bar to slide under", (0.95, 2.4), (1.5, 2.0), WOOD);
    for x in [LANE.0, LANE.1 - 0.2] {
        site.block("Post", v(x, 0.0, 1.5), v(x + 0.2, 0.95, 2.0), WOOD);
    }
    across(site, "Stage to mantle", (0.0, STAGE), (7.0, 11.0), STONE);
    across(
        site,
        "Tower to hang from",
        (0.0, TOWER),
        (11.0, BACK),
        STONE,
    );
    ladder(site, v((LANE.0 + LANE.1) / 2.0, 0.0, BACK));
}

/// One box to climb, which is not seen, and rails and rungs that are only seen.
fn ladder(site: &mut Site, foot: Vec3) {
    const SPACING: f32 = 0.28;
    let half = v(0.3, TOWER / 2.0, 0.05);
    let collider = ColliderBuilder::new(named("Collider", Vec3::zeros()))
        .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
        .build(site.graph);
    let mut surface = Surface::default();
    *surface.climbable = true;
    let base = named("Ladder", foot + v(0.0, half.y, half.z))
        .with_child(collider)
        .with_script(surface);
    let body = site.add(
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
    for rung in 0..(TOWER / SPACING) as usize {
        let middle = v(0.0, half.y - 0.02 - SPACING * rung as f32, half.z - 0.02);
        bars.add_box(middle, v(half.x - 0.05, 0.02, 0.02));
    }
    let mesh = site.mesh("Mesh", bars, WOOD, true);
    site.graph.link_nodes(mesh, body);
}

pub fn surfaces(site: &mut Site) {
    site.group("Surfaces");
    let (mut belt, mut ice) = (Surface::default(), Surface::default());
    (*belt.conveyor, *belt.tag) = (Vec3::z() * 2.0, "belt".into());
    (*ice.grip, *ice.tag) = (0.05, "ice".into());
    let body = site.block("Belt", v(-19.25, 0.0, 17.0), v(-17.25, 0.1, 22.5), MACHINE);
    site.graph[body].add_script(belt);
    // Arrows, since the belt's mesh stands still.
    let mut arrows = Shape::default();
    for z in [-2.0, -0.7, 0.6, 1.9] {
        arrows.face(&[v(-0.5, 0.056, z), v(0.0, 0.056, z + 0.5), v(0.5, 0.056, z)]);
    }
    let arrows = site.mesh("Arrows", arrows, Color::WHITE, false);
    site.graph.link_nodes(arrows, body);
    let body = site.block("Ice", v(-16.0, 0.0, 19.5), v(-6.0, 0.02, 23.5), ICE);
    site.graph[body].add_script(ice);
}

/// Beyond the floor's end: a beach at the near side, and an edge to climb out by all round.
pub fn pool(site: &mut Site) {
    const DEPTH: f32 = 3.2;
    const WATER_LINE: f32 = -0.35;
    let (low, high) = (v(LANE.0, -DEPTH, 24.0), v(-13.0, 0.0, 35.0));
    site.group("Pool");
    site.block(
        "Pool floor",
        low - v(2.0, 0.5, 0.0),
        v(high.x + 2.0, low.y, high.z + 2.0),
        FLOOR,
    );
    site.block(
        "Pool side",
        low - Vec3::x() * 2.0,
        v(low.x, 0.0, high.z),
        STONE,
    );
    site.block(
        "Pool side",
        v(high.x, low.y, low.z),
        high + Vec3::x() * 2.0,
        STONE,
    );
    site.block(
        "Pool end",
        v(low.x - 2.0, low.y, high.z),
        high + v(2.0, 0.0, 2.0),
        STONE,
    );
    let side = [Vec3::zeros(), v(0.0, DEPTH, 0.0), v(0.0, 0.0, 6.0)];
    site.solid(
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
        .build(site.graph);
    let base = named("Water", low + half)
        .with_child(sensor)
        .with_script(Water::default());
    let body = site.add(
        RigidBodyBuilder::new(base)
            .with_body_type(RigidBodyType::Static)
            .build_node(),
    );
    let (mut sheet, corners) = (
        Shape::default(),
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)],
    );
    let mut corners = corners.map(|(x, z)| v(x, 1.0, z).component_mul(&half));
    sheet.face(&corners);
    corners.reverse();
    sheet.face(&corners);
    let mesh = site.mesh("Mesh", sheet, WATER, false);
    site.graph[mesh]
        .as_mesh_mut()
        .set_render_path(RenderPath::Forward);
    site.graph.link_nodes(mesh, body);
}
