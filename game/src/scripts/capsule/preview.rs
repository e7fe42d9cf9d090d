//! The fit for one pose, for tools that run no scripts.

use super::{model::measure, DynamicCapsule};
use crate::{
    engine::{self, find, nodes, rig::Tracker, Reported},
    fit::{Fitter, Pose, Posture},
    geometry::{Capsule, Vec3},
    present::Pen,
};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{debug::SceneDrawingContext, graph::Graph, node::Node},
};

/// Metres: the arms of the cross that marks each measured point.
const POINT_MARK: f32 = 0.008;
pub const FREE_COLOR: Color = Color::opaque(0, 220, 255);

pub fn mark_point(pen: &mut Pen, point: Vec3) {
    pen.cross(point, POINT_MARK, Color::opaque(255, 230, 0));
}

/// Works out the capsule for a pose without changing the scene. Keep one for each character.
///
/// ```
/// use fyrox::{core::pool::Handle, scene::{graph::Graph, node::Node}};
/// use surefoot::{DynamicCapsule, FitPreview};
///
/// fn radius(graph: &Graph, body: Handle<Node>) -> Option<f32> {
///     let fit = FitPreview::default().fit(&DynamicCapsule::default(), graph, body)?;
///     Some(fit.radius)
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct FitPreview {
    tracker: Tracker,
    pose: Pose,
    /// The model's place under the body, from which the floor was found.
    placed_at: Option<Matrix4<f32>>,
    reported: Reported<DynamicCapsule>,
}

/// The capsule for a pose, in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoseFit {
    /// The centre of the lower ball.
    pub begin: Vector3<f32>,
    /// The centre of the upper ball. For a body that lies, it is as high as the other.
    pub end: Vector3<f32>,
    /// In metres.
    pub radius: f32,
    /// For an animal, from this capsule to the highest of the row that stands on it. Otherwise zero.
    pub stack: Vector3<f32>,
    /// The points that were measured.
    pub points: Vec<Vector3<f32>>,
    /// The bones and rigid meshes that shape the capsule, each once.
    pub used: Vec<Handle<Node>>,
    /// Those of them that are the head and the trunk, which the capsule's sides are fitted to.
    pub trunk: Vec<Handle<Node>>,
}

fn each_once(nodes: impl Iterator<Item = Handle<Node>>) -> Vec<Handle<Node>> {
    let mut nodes: Vec<_> = nodes.collect();
    nodes.sort_by_key(|handle| handle.index());
    nodes.dedup();
    nodes
}

impl FitPreview {
    /// The capsule that `settings` give the model under `body` as it is posed now, standing on the
    /// ground with room all round. `None` if there is no skeleton, or it has no size.
    pub fn fit(
        &mut self,
        settings: &DynamicCapsule,
        graph: &Graph,
        body: Handle<Node>,
    ) -> Option<PoseFit> {
        let mut reporter = self.reported.on(graph.try_get_node(body).ok()?);
        let settings = engine::in_range(settings, &mut reporter);
        let capsule = find::capsule_of(graph, body, *settings.collider).unwrap_or_default();
        let search = settings.search(graph, body, engine::standing_up(graph, body, capsule, None));
        let position = nodes::world_position(graph, body);
        let placed_at = |tracker: &Tracker| Some(search.placement(tracker.instance()?.model()));
        if placed_at(&self.tracker) != self.placed_at {
            self.tracker.forget_rest();
        }
        let bounds = measure(&mut self.tracker, &search, &mut self.pose, true, f32::MAX).ok()?;
        self.placed_at = placed_at(&self.tracker);
        let model = self.tracker.instance()?;
        let rig = model.rig();
        let standing = Posture {
            grounded: true,
            is_idle: true,
            bottom: bounds.floor,
            dt: 0.0,
        };
        let fit = Fitter::default().next(&settings.config(), bounds, standing);
        let (foot, shape) = fit.shape(search.up);
        let points = self.pose.points().map(|point| position + point).collect();

        Some(PoseFit {
            begin: position + foot,
            end: position + foot + shape.spine,
            radius: shape.radius,
            stack: shape.stack,
            points,
            used: each_once(rig.used().map(|node| model.handle(node))),
            trunk: each_once(rig.trunk().map(|node| model.handle(node))),
        })
    }
}

impl PoseFit {
    /// Adds the capsule's outline and its points to `canvas`.
    pub fn draw(&self, canvas: &mut SceneDrawingContext) {
        let shape = Capsule {
            spine: self.end - self.begin,
            radius: self.radius,
            stack: self.stack,
        };
        let pen = &mut Pen(canvas);
        pen.capsule(self.begin, shape, FREE_COLOR);
        self.points.iter().for_each(|point| mark_point(pen, *point));
    }
}
