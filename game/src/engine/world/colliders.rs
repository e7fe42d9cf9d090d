//! Reads the shape and the place of a collider node.

use crate::{
    engine::{nodes, quirks::half_turns, row},
    geometry::{Capsule, Piece, Round, Vec3},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};
use parry3d::shape::{Ball, Cone, Cylinder, Segment};

/// The colliders that a script on `node` applies to: the node itself and its children.
pub fn colliders_at(
    graph: &Graph,
    node: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    let near = std::iter::once(node).chain(graph[node].children().iter().copied());
    near.filter_map(|handle| Some((handle, graph.try_get_of_type(handle).ok()?)))
}

impl Round {
    pub fn of(shape: &ColliderShape) -> Option<Self> {
        use ColliderShape as S;
        Some(match shape {
            S::Ball(s) => Self::Ball(Ball::new(s.radius)),
            S::Cone(s) => Self::Cone(Cone::new(s.half_height, s.radius)),
            S::Cylinder(s) => Self::Cylinder(Cylinder {
                half_height: s.half_height.abs(),
                radius: s.radius.abs(),
            }),
            S::Capsule(s) => Self::Capsule(parry3d::shape::Capsule::new(
                s.begin.into(),
                s.end.into(),
                s.radius,
            )),
            S::Segment(s) => Self::Segment(Segment::new(s.begin.into(), s.end.into())),
            _ => return None,
        })
    }
}

impl Piece {
    /// `None` for a shape that the engine bakes from other nodes, and for one with no area.
    pub fn of(shape: &ColliderShape) -> Option<Self> {
        match shape {
            ColliderShape::Cuboid(s) => Some(Self::Box(s.half_extents.abs())),
            ColliderShape::Triangle(s) => Self::triangle([s.a, s.b, s.c]),
            other => Round::of(other).map(Self::Round),
        }
    }
}

impl Capsule {
    /// A capsule collider's foot, measured from its body's origin, and its shape, in world axes.
    pub fn read(graph: &Graph, collider: Handle<Node>, up: Vec3) -> Option<(Vec3, Self)> {
        let node = graph.try_get_of_type::<Collider>(collider).ok()?;
        let ColliderShape::Capsule(capsule) = node.shape() else {
            return None;
        };
        let (_, placement) = placement(graph, node);
        let [a, b] = [capsule.begin, capsule.end].map(|end| placement.transform_point(&end.into()));
        let mut shape = Self::new(b - a, capsule.radius);
        shape.stack = placement * row::stack(graph, node, capsule);
        Some(shape.foot_down(a.coords, up))
    }

    /// The inverse of [`Self::read`]. The collider's own transform is left as authored.
    pub fn write(&self, graph: &mut Graph, collider: Handle<Node>, foot: Vec3) {
        let Ok(node) = graph.try_get_of_type::<Collider>(collider) else {
            return;
        };
        let (_, placement) = placement(graph, node);
        let [begin, end] = [foot, foot + self.spine]
            .map(|end| placement.inverse_transform_point(&end.into()).coords);
        if let Ok(node) = graph.try_get_mut_of_type::<Collider>(collider) {
            node.set_shape(ColliderShape::capsule(begin, end, self.radius));
        }
        let above = self.row().skip(1).map(|offset| {
            let offset = placement.inverse_transform_vector(&offset);
            ColliderShape::capsule(begin + offset, end + offset, self.radius)
        });
        row::set(graph, collider, above);
    }
}

/// A collider's pose in world space, as physics has it.
pub fn collider_pose(graph: &Graph, collider: &Collider) -> Isometry3<f32> {
    let (position, mut pose) = placement(graph, collider);
    pose.translation.vector += position;
    pose
}

/// The position of a collider's body, and the collider's pose in world axes, measured from the body.
/// Physics ignores scale.
pub fn placement(graph: &Graph, collider: &Collider) -> (Vec3, Isometry3<f32>) {
    let matrix = nodes::world_matrix(graph, collider.parent());
    let body = half_turns::read_by_physics(graph, collider.parent(), &matrix);
    (
        body.translation.vector,
        body.rotation * nodes::local_pose(collider),
    )
}
