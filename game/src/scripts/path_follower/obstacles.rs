//! The outlines of the things that a character has walked into.

use crate::{
    engine::nodes,
    geometry::{direction, horizontal, Piece, Round, Vec3},
    navigation::{Agent, Obstacle},
    Contact, ContactKind,
};
use fyrox::{
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph},
};

/// The cosine of 60°. Something that is met less squarely is slid along.
const IN_THE_WAY: f32 = 0.5;
/// The cosine of 10°. A cylinder or a capsule that leans less is round when seen from above.
const UPRIGHT: f32 = 0.985;
/// Radii to either side of a contact for which a mesh or a hull is taken to go on.
const FELT_WIDTH: f32 = 1.5;

/// `None` unless the `contact` is with a wall or a prop that is in the way of the `heading`.
pub fn outline(graph: &Graph, contact: &Contact, agent: &Agent, heading: Vec3) -> Option<Obstacle> {
    let up = agent.axes.up;
    let is_thing = matches!(contact.kind, ContactKind::Wall | ContactKind::Prop);
    let normal = direction(horizontal(contact.normal, up));
    let normal = normal.filter(|normal| is_thing && -normal.dot(&heading) > IN_THE_WAY)?;
    let on_floor = |point: Vec3| agent.feet + horizontal(point - agent.feet, up);
    let felt = Obstacle {
        middle: on_floor(contact.point),
        spans: [
            up.cross(&normal) * (FELT_WIDTH * agent.radius),
            Vec3::zeros(),
        ],
        radius: 0.0,
    };

    let node = contact.collider.to_base();
    let collider = graph.try_get_of_type::<Collider>(node).ok()?;
    let (middle, half) = match Piece::of(collider.shape()) {
        Some(Piece::Round(Round::Capsule(capsule))) => {
            let half = Vec3::from(capsule.segment.scaled_direction()).abs() / 2.0;
            (capsule.center().into(), half.add_scalar(capsule.radius))
        }
        Some(piece @ (Piece::Box(_) | Piece::Round(_))) => (Vec3::zeros(), piece.half_extents()),
        _ => return Some(felt),
    };
    let pose = nodes::world_pose(graph, collider.parent()) * nodes::local_pose(collider);
    let middle = on_floor(pose.translation.vector + pose * middle);
    let is_upright = (pose * Vec3::y()).dot(&up).abs() > UPRIGHT;
    let is_round = match Round::of(collider.shape()) {
        Some(Round::Ball(_)) => true,
        Some(_) => is_upright && half.x == half.z,
        None => false,
    };
    let outline = if is_round {
        Obstacle::disc(middle, half.x)
    } else {
        let mut spans =
            [Vec3::x() * half.x, Vec3::y() * half.y, Vec3::z() * half.z].map(|span| pose * span);
        let steepness = |span: &Vec3| direction(*span).map_or(0.0, |way| way.dot(&up).abs());
        spans.sort_unstable_by(|a, b| steepness(a).total_cmp(&steepness(b)));
        Obstacle {
            middle,
            spans: [spans[0], spans[1]].map(|span| horizontal(span, up)),
            radius: 0.0,
        }
    };
    // The outline of something that leans, such as a ramp, may be far from where it is met.
    let gap = outline.gap(felt.middle, felt.middle, &agent.axes);
    Some(if gap.abs() < agent.radius {
        outline
    } else {
        felt
    })
}
