//! Outlines each ladder, water, gravity zone and moving platform, and shows a platform's travel.

use crate::scene::nodes::{self, all, direction, Vec3};
use fyrox::{
    core::{algebra::Matrix4, color::Color, math::aabb::AxisAlignedBoundingBox, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        debug::{Line, SceneDrawingContext},
        graph::Graph,
        node::Node,
    },
};
use surefoot::editor::triangles;
use surefoot::{editor, GravityZone, MovingPlatform, Water};

const LADDER: Color = Color::opaque(40, 255, 90);
const WATER: Color = Color::opaque(60, 150, 255);
const ZONE: Color = Color::opaque(230, 40, 255);
const PLATFORM: Color = Color::opaque(255, 190, 0);

/// The straight pieces of a circle.
const SIDES: usize = 24;
/// Metres: the length of an arrow's head, and how far its barbs spread.
const HEAD: f32 = 0.2;
const SPREAD: f32 = 0.07;

/// The barbs at the `tip` of a line that comes from `from`.
pub fn arrow_head(from: Vec3, tip: Vec3, color: Color) -> [Line; 4] {
    let way = direction(tip - from).unwrap_or_default();
    let side = direction(way.cross(&Vec3::ith(way.iamin(), 1.0))).unwrap_or_default();
    let other = way.cross(&side);
    [side, -side, other, -other].map(|out| Line {
        begin: tip - way * HEAD + out * SPREAD,
        end: tip,
        color,
    })
}

/// A shape that is made from meshes is drawn as their bounds.
fn outline(
    graph: &Graph,
    collider: &Collider,
    shift: Vec3,
    color: Color,
    canvas: &mut SceneDrawingContext,
) {
    let shift = Matrix4::new_translation(&shift);
    let pose = shift * editor::collider_pose(graph, collider).to_homogeneous();
    match collider.shape() {
        ColliderShape::Cuboid(it) => {
            let bounds = AxisAlignedBoundingBox::from_min_max(-it.half_extents, it.half_extents);
            canvas.draw_oob(&bounds, pose, color);
        }
        ColliderShape::Ball(it) => {
            canvas.draw_wire_sphere(pose.column(3).xyz(), it.radius, SIDES, color)
        }
        ColliderShape::Cylinder(it) => {
            canvas.draw_cylinder(SIDES, it.radius, 2.0 * it.half_height, false, pose, color);
        }
        ColliderShape::Cone(it) => {
            canvas.draw_cone(SIDES, it.radius, 2.0 * it.half_height, pose, color, false);
        }
        ColliderShape::Capsule(it) => {
            canvas.draw_segment_capsule(
                it.begin,
                it.end,
                it.radius,
                SIDES / 4,
                SIDES / 2,
                pose,
                color,
            );
        }
        _ => {
            for source in triangles::sources(collider) {
                if let Ok(mesh) = graph.try_get_node(source) {
                    canvas.draw_oob(
                        &mesh.local_bounding_box(),
                        shift * mesh.global_transform(),
                        color,
                    );
                }
            }
        }
    }
}

fn color_of(graph: &Graph, handle: Handle<Node>, collider: &Collider) -> Option<Color> {
    let body = &graph[collider.parent()];
    let has = |test: fn(&Node) -> bool| test(&graph[handle]) || test(body);
    if collider.is_sensor() && has(|node| node.has_script::<Water>()) {
        Some(WATER)
    } else if collider.is_sensor() && has(|node| node.has_script::<GravityZone>()) {
        Some(ZONE)
    } else if collider.is_sensor() {
        None
    } else if editor::surface_of(graph, handle).is_some_and(|surface| *surface.climbable) {
        Some(LADDER)
    } else {
        body.has_script::<MovingPlatform>().then_some(PLATFORM)
    }
}

/// A platform is outlined at both ends of its travel, with an arrow between them.
pub fn draw(graph: &Graph, root: Handle<Node>) -> Vec<Line> {
    let mut canvas = SceneDrawingContext::default();
    for (handle, collider) in all::<Collider>(graph, root) {
        let body = collider.parent();
        if !collider.is_globally_enabled()
            || !graph.try_get_node(body).is_ok_and(Node::is_rigid_body)
        {
            continue;
        }
        let Some(color) = color_of(graph, handle, collider) else {
            continue;
        };
        outline(graph, collider, Vec3::zeros(), color, &mut canvas);
        let platform = graph[body].try_get_script::<MovingPlatform>();
        if let Some(travel) = platform
            .map(|it| *it.travel)
            .filter(|it| *it != Vec3::zeros())
        {
            outline(graph, collider, travel, color, &mut canvas);
            let begin = nodes::world_position(graph, body);
            let end = begin + travel;
            canvas.add_line(Line {
                begin,
                end,
                color: PLATFORM,
            });
            canvas.lines.extend(arrow_head(begin, end, PLATFORM));
        }
    }
    canvas
        .lines
        .retain(|line| (line.begin + line.end).sum().is_finite());
    canvas.lines
}
