//! The mistakes in a path follower's set-up.

use super::{navmeshes::navmesh_at, PathFollower};
use crate::{
    engine::{self, find, nodes, FaultKind, Named, Reporter, Stance},
    geometry::Vec3,
    navigation::{locate_unindexed, Axes},
    scripts::{movement::movement_beside, shared::checked::Checked},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// A character is off a navmesh when it is more than this many radii to the side of it,
const OFF_TO_THE_SIDE: f32 = 4.0;
/// or this share of its height under it. It may be any height over it, until it has landed.
const OFF_IN_HEIGHT: f32 = 0.6;

impl PathFollower {
    /// The `target`, if it is to be used.
    pub(super) fn checked_target(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        reporter: &mut Reporter,
    ) -> Option<Handle<Node>> {
        let fits = || !nodes::is_within(graph, *self.target, body);
        let wanted = "a node outside this character";
        find::assigned(graph, "target", *self.target, wanted, fits, reporter)
    }

    /// The `navmesh`, if it is to be used.
    pub(super) fn checked_navmesh(
        &self,
        graph: &Graph,
        reporter: &mut Reporter,
    ) -> Option<Handle<Node>> {
        let fits = || navmesh_at(graph, *self.navmesh).is_some();
        let wanted = "an enabled Navigational Mesh with triangles";
        find::assigned(graph, "navmesh", *self.navmesh, wanted, fits, reporter)
    }

    pub(super) fn report_no_navmesh(&self, reporter: &mut Reporter) {
        if self.navmesh.is_none() {
            let message =
                "the scene has no navmesh to walk on. Bake one for this character, or add \
                           a Navigational Mesh node that covers the floor.";
            reporter.fault(FaultKind::NoNavmesh, message);
        }
    }
}

pub fn finite_goal(goal: Vec3, reporter: &mut Reporter) -> Option<Vec3> {
    if !goal.norm().is_finite() {
        reporter.warn("the destination is not finite. Give `go_to` a point in the level.");
        return None;
    }
    Some(goal)
}

/// Whether a character is off the navmesh on which `nearest` is its place.
pub fn is_off(stance: Stance, nearest: Vec3, axes: &Axes, has_landed: bool) -> bool {
    let offset = nearest - stance.feet;
    let (under, range) = (axes.height(offset), OFF_IN_HEIGHT * stance.height);
    axes.flat(offset).norm() > OFF_TO_THE_SIDE * stance.radius
        || under > range
        || has_landed && -under > range
}

pub fn report_off_navmesh(metres: f32, reporter: &mut Reporter) {
    let message = format_args!(
        "the character is {metres:.1} m off the navmesh, and knows no way from where it stands. \
         Move it onto the navmesh, or bake or draw one that covers this floor."
    );
    reporter.fault_about(FaultKind::OffNavmesh, "off the navmesh", message);
}

impl Named for PathFollower {
    const NAME: &'static str = "PathFollower";
}

impl Checked for PathFollower {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        let movement = movement_beside(&graph[node], reporter);
        let target = self.checked_target(graph, node, reporter);
        let goal = target
            .map(|target| nodes::world_position(graph, target))
            .or(self.point);
        let has_goal = goal.and_then(|goal| finite_goal(goal, reporter)).is_some();

        let assigned = self.checked_navmesh(graph, reporter);
        let all = graph.pair_iter().map(|(handle, _)| handle);
        let usable = all.filter(|handle| assigned.is_none_or(|assigned| assigned == *handle));
        let navmeshes: Vec<_> = usable
            .filter(|handle| navmesh_at(graph, *handle).is_some())
            .collect();
        // A prefab has no navmesh, and needs none until it has somewhere to go.
        if navmeshes.is_empty() && has_goal {
            self.report_no_navmesh(reporter);
        }
        let capsule =
            movement.and_then(|movement| find::capsule_of(graph, node, *movement.collider));
        if let Some(metres) =
            capsule.and_then(|capsule| metres_off(graph, node, capsule, &navmeshes))
        {
            report_off_navmesh(metres, reporter);
        }
    }
}

/// How far a character is from the nearest of some navmeshes, if it is off them all.
fn metres_off(
    graph: &Graph,
    body: Handle<Node>,
    capsule: Handle<Node>,
    navmeshes: &[Handle<Node>],
) -> Option<f32> {
    let axes = Axes::new(engine::standing_up(graph, body, capsule, None));
    let stance = Stance::read(graph, body, capsule, axes.up)?;
    let mut least = None;
    for navmesh in navmeshes.iter().filter_map(|node| navmesh_at(graph, *node)) {
        let navmesh = navmesh.navmesh_ref();
        let corner = |index: u32| navmesh.vertices().get(index as usize).copied();
        let triangles = navmesh.triangles().iter().filter_map(|triangle| {
            let [a, b, c] = triangle.0.map(corner);
            Some([a?, b?, c?])
        });
        let nearest = locate_unindexed(triangles, stance.feet, &axes)?;
        if !is_off(stance, nearest, &axes, false) {
            return None;
        }
        least = Some(
            (nearest - stance.feet)
                .norm()
                .min(least.unwrap_or(f32::MAX)),
        );
    }
    least
}
