//! The lines round the selected character.

use crate::scene::nodes::{self, direction, Vec3};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{
        debug::{Line, SceneDrawingContext},
        graph::Graph,
        node::Node,
    },
};
use std::f32::consts::{PI, TAU};
use surefoot::{DynamicCapsule, FitPreview, SlopeMovement, Traversal};

pub const CAPSULE: Color = Color::opaque(0, 220, 255);
pub const PROBE: Color = Color::opaque(255, 255, 255);
pub const STEP: Color = Color::opaque(255, 90, 170);
pub const SLOPE: Color = Color::opaque(150, 100, 255);
/// The reach from the floor and the edges within it, and the edges that take a jump or a ladder.
pub const REACH: Color = Color::opaque(20, 60, 255);
pub const HIGH: Color = Color::opaque(15, 15, 15);

/// Lines in an arc.
const SEGMENTS: usize = 24;
/// The length of the ramp and the depth of the step, as shares of the capsule's height.
const RAMP_LENGTH: f32 = 0.5;
const STEP_DEPTH: f32 = 0.2;

/// The capsule in world space.
#[derive(Clone, Copy)]
struct Capsule {
    ends: [Vec3; 2],
    radius: f32,
    /// From it to the highest of an animal's row.
    stack: Vec3,
}

/// The numbers that the lines stand for, in metres and degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    /// The capsule's length from tip to tip, and its radius.
    pub capsule: Option<(f32, f32)>,
    /// The probe's reach, the step height and the slope limit.
    pub movement: Option<[f32; 3]>,
    /// The highest ledge that is mantled, and the highest obstacle that is vaulted.
    pub reach: Option<[f32; 2]>,
}

struct Pen<'a>(&'a mut SceneDrawingContext, Color);

impl Pen<'_> {
    fn path(&mut self, points: &[Vec3]) {
        for pair in points.windows(2) {
            let (begin, end, color) = (pair[0], pair[1], self.1);
            self.0.add_line(Line { begin, end, color });
        }
    }

    /// From `centre + from`, turning towards `centre + towards`.
    fn arc(&mut self, centre: Vec3, from: Vec3, towards: Vec3, radians: f32) {
        self.path(&std::array::from_fn::<_, { SEGMENTS + 1 }, _>(|index| {
            let (sin, cos) = (radians * index as f32 / SEGMENTS as f32).sin_cos();
            centre + from * cos + towards * sin
        }));
    }

    /// Half of a ball, whose pole is at `centre + pole`.
    fn dome(&mut self, centre: Vec3, pole: Vec3, [a, b]: [Vec3; 2]) {
        self.arc(centre, a, b, TAU);
        self.arc(centre, a, pole, PI);
        self.arc(centre, b, pole, PI);
    }

    /// An outline, pushed out by `half_width` either way.
    fn prism(&mut self, outline: &[Vec3], half_width: Vec3) {
        for side in [half_width, -half_width] {
            let corners = outline.iter().chain(outline.first());
            self.path(&corners.map(|corner| corner + side).collect::<Vec<_>>());
        }
        for corner in outline {
            self.path(&[corner - half_width, corner + half_width]);
        }
    }
}

/// The collider as it is, for a character whose capsule does not follow the pose.
fn draw_collider(graph: &Graph, body: Handle<Node>, mut pen: Pen) -> Option<Capsule> {
    let (handle, _, shape) = nodes::capsule(graph, body)?;
    let origin = nodes::world_position(graph, handle);
    let ends =
        [shape.begin, shape.end].map(|end| origin + nodes::world_rotation(graph, handle) * end);
    let axis = direction(ends[1] - ends[0]).unwrap_or_else(Vec3::y);
    let side = nodes::heading(Vec3::x(), axis) * shape.radius;
    let across = [side, axis.cross(&side)];
    pen.dome(ends[0], -axis * shape.radius, across);
    pen.dome(ends[1], axis * shape.radius, across);
    for edge in across.into_iter().flat_map(|way| [way, -way]) {
        pen.path(&ends.map(|end| end + edge));
    }
    let (radius, stack) = (shape.radius, Vec3::zeros());
    Some(Capsule {
        ends,
        radius,
        stack,
    })
}

/// Draws the capsule, the probe under it, the tallest step on its left, the steepest ramp ahead, and on
/// its right the highest ledge, with the largest obstacle to vault behind.
pub fn draw(
    graph: &Graph,
    body: Handle<Node>,
    fitter: &mut FitPreview,
    canvas: &mut SceneDrawingContext,
) -> Readings {
    let mut readings = Readings::default();
    let Ok(node) = graph.try_get_node(body) else {
        return readings;
    };
    let settings = node.try_get_script::<DynamicCapsule>();
    let fit = settings.filter(|settings| *settings.enabled);
    let capsule = match fit.and_then(|settings| fitter.fit(settings, graph, body)) {
        Some(fit) => {
            fit.draw(canvas);
            let (ends, radius, stack) = ([fit.begin, fit.end], fit.radius, fit.stack);
            Some(Capsule {
                ends,
                radius,
                stack,
            })
        }
        None => draw_collider(graph, body, Pen(canvas, CAPSULE)),
    };
    let Some(Capsule {
        ends,
        radius,
        stack,
    }) = capsule
    else {
        return readings;
    };
    readings.capsule = Some(((ends[1] - ends[0]).norm() + 2.0 * radius, radius));
    let Some(movement) = node.try_get_script::<SlopeMovement>() else {
        return readings;
    };
    let (reach, step) = (*movement.ground.reach, *movement.max_step_height);
    readings.movement = Some([reach, step, *movement.max_slope_angle]);

    let up = surefoot::editor::standing_up(graph, body);
    let rise = (ends[1] - ends[0]).dot(&up);
    let spine = nodes::horizontal(ends[1] - ends[0], up);
    let foot = (ends[0] + ends[1]) / 2.0 - up * rise.abs() / 2.0;
    let (ground, height) = (foot - up * radius, rise.abs() + stack.norm() + 2.0 * radius);
    let ahead = nodes::heading(nodes::world_rotation(graph, body) * Vec3::z(), up);
    let side = up.cross(&ahead);
    let across = [ahead * radius, side * radius];
    let clear_of = |way: Vec3| ground + way * (radius + spine.dot(&way).abs() / 2.0);

    let mut pen = Pen(canvas, PROBE);
    pen.path(&[ground, ground - up * reach]);
    pen.dome(foot - up * reach, -up * radius, across);

    let mut pen = Pen(canvas, STEP);
    let (riser, tread) = (clear_of(side), side * height * STEP_DEPTH);
    let top = riser + up * step;
    pen.prism(&[riser, top, top + tread, riser + tread], across[0]);
    pen.arc(ground + up * step, across[0], across[1], TAU);

    let mut pen = Pen(canvas, SLOPE);
    let (toe, length) = (clear_of(ahead), height * RAMP_LENGTH);
    let angle = movement.max_slope_angle.to_radians();
    let heel = toe + ahead * length * angle.cos();
    pen.prism(&[toe, heel + up * length * angle.sin(), heel], across[1]);

    if let Some(moves) = node
        .try_get_script::<Traversal>()
        .filter(|moves| *moves.enabled)
    {
        let mut pen = Pen(canvas, REACH);
        let scale = height / surefoot::editor::STATURE;
        let ledge = if *moves.mantle.allowed {
            *moves.mantle.max_height * scale
        } else {
            0.0
        };
        let obstacle = if *moves.vault.allowed {
            *moves.vault.max_height * scale
        } else {
            0.0
        };
        let blocks = [
            (-side, ledge, height * STEP_DEPTH, across[0]),
            (-ahead, obstacle, *moves.vault.max_depth * scale, across[1]),
        ];
        for (way, rise, depth, half_width) in blocks.into_iter().filter(|block| block.1 > 0.0) {
            let (base, top) = (clear_of(way), clear_of(way) + up * rise);
            pen.prism(
                &[base, top, top + way * depth, base + way * depth],
                half_width,
            );
        }
        readings.reach = Some([ledge, obstacle]);
    }
    readings
}
