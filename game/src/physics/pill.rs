//! A capsule as plain data.

use crate::math::{level, Vec3, TINY};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};

/// A capsule's shape. Its place is given apart, as its "foot": the centre of its lower ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pill {
    /// From the foot to the centre of the upper ball.
    pub spine: Vec3,
    pub radius: f32,
}

impl Pill {
    pub fn ball(radius: f32) -> Self {
        let spine = Vec3::zeros();
        Self { spine, radius }
    }

    pub fn upright(height: f32, radius: f32, up: Vec3) -> Self {
        let spine = up * (height - 2.0 * radius).max(0.0);
        Self { spine, radius }
    }

    pub fn height(&self, up: Vec3) -> f32 {
        self.spine.dot(&up).abs() + 2.0 * self.radius
    }

    /// True unless it is upright.
    pub fn leans(&self, up: Vec3) -> bool {
        /// Metres between the ends, horizontally. Rounding alone never gives this much.
        const LEAN: f32 = 0.005;
        level(self.spine, up).norm_squared() > LEAN * LEAN
    }

    /// The part that can touch the ground: the lower ball, or all of a capsule that leans.
    pub fn sole(self, up: Vec3) -> Self {
        match self.leans(up) {
            true => self,
            false => Self::ball(self.radius),
        }
    }

    pub fn widened(self, by: f32) -> Self {
        let radius = self.radius + by;
        Self { radius, ..self }
    }

    /// The point on the capsule's axis that is closest to `point`.
    pub fn axis_near(&self, foot: Vec3, point: Vec3) -> Vec3 {
        let share = (point - foot).dot(&self.spine) / self.spine.norm_squared().max(TINY);
        foot + self.spine * share.clamp(0.0, 1.0)
    }

    /// The distance from the capsule to a plane: negative when it reaches through.
    pub fn gap(&self, foot: Vec3, point: Vec3, normal: Vec3) -> f32 {
        (foot - point).dot(&normal) + self.spine.dot(&normal).min(0.0) - self.radius
    }

    /// A capsule collider's foot, measured from its body's origin, and its shape, in world axes.
    pub fn read(graph: &Graph, collider: Handle<Node>, up: Vec3) -> Option<(Vec3, Self)> {
        let node = graph.try_get_of_type::<Collider>(collider).ok()?;
        let ColliderShape::Capsule(capsule) = node.shape() else {
            return None;
        };
        let (_, placement) = placement(graph, node);
        let [a, b] = [capsule.begin, capsule.end].map(|end| placement.transform_point(&end.into()));
        let (foot, head) = if (b - a).dot(&up) >= 0.0 {
            (a, b)
        } else {
            (b, a)
        };
        let (spine, radius) = (head - foot, capsule.radius);
        Some((foot.coords, Self { spine, radius }))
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
    }
}

/// The position of a collider's body, and the collider's pose in world axes, measured from there.
/// Physics ignores scale.
pub(super) fn placement(graph: &Graph, collider: &Collider) -> (Vec3, Isometry3<f32>) {
    let (body, local) = (
        super::rotation::in_physics(graph, collider.parent()),
        collider.local_transform(),
    );
    let local = Isometry3::from_parts((**local.position()).into(), **local.rotation());
    (body.translation.vector, body.rotation * local)
}
