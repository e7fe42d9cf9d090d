//! Reads the character, its destination and the navmesh from the scene, and steers.

use super::{Live, PathFollower};
use crate::{
    engine::{self, find, nodes, Directory, FaultKind, Named, Reporter},
    geometry::{direction, horizontal, Capsule, Vec3},
    navigation::{Agent, Journey, NavigationMesh, PathStatus},
    scripts::{movement::movement_beside, shared::checked::Checked},
    ContactKind, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, navmesh::NavigationalMesh, node::Node},
};

/// The cosine of 35°. A bystander or a prop that is met more squarely than this is walked round.
const IN_THE_WAY: f32 = 0.82;
/// How far to the side the character aims for each metre ahead. More would count as intent to go off a ledge.
const SIDESTEP: f32 = 0.2;
/// The share of its speed under which a character is held up.
const HELD_UP: f32 = 0.3;

impl PathFollower {
    /// The direction for the movement script, or `None` to stand.
    pub(super) fn update(
        &self,
        live: &mut Live,
        graph: &Graph,
        directory: &Directory,
        body: Handle<Node>,
        dt: f32,
    ) -> Option<Vec3> {
        let reporter = &mut live.reported.on(&graph[body]);
        let settings = live.known_good.in_range(self, self.number(), reporter);
        let movement = movement_beside(&graph[body], reporter)?;
        if self.target.is_none() && self.point.is_none() {
            live.journey = Journey::default();
            return None;
        }
        let Some(goal) = self.destination(graph, body, reporter) else {
            live.journey.give_up();
            return None;
        };
        if live.journey.status == PathStatus::Idle {
            live.journey.redirect();
        }
        let up = movement.up().filter(|_| *self.enabled)?;
        let (foot, shape) = Capsule::read(graph, movement.capsule(), up)?;
        let under = horizontal(foot + shape.middle(), up) + up * (foot.dot(&up) - shape.radius);
        let wanted = movement.wanted_velocity();
        let agent = Agent {
            feet: nodes::world_position(graph, body) + under,
            up,
            radius: shape.radius,
            height: shape.length(),
            braking: movement.braking(),
            stopping_distance: *settings.stopping_distance,
            follows_node: self.target.is_some(),
            is_held_up: touched(graph, movement).next().is_some()
                && movement.relative_velocity().dot(&wanted) < HELD_UP * wanted.norm_squared(),
            meets_target: touched(graph, movement).any(|(node, _)| node == *self.target),
            meets_crowd: touched(graph, movement)
                .filter_map(|(_, node)| node.try_get_script::<Self>())
                .any(|other| other.waits_at(goal, shape.radius)),
        };
        let nearest = &mut live.navmesh;
        // A path that falls short may be on the wrong navmesh.
        let is_in_doubt = live.journey.falls_short;
        let mut plan = || {
            let find_nearest = || {
                if is_in_doubt || navmesh_at(graph, *nearest).is_none() {
                    *nearest = nearest_navmesh(graph, directory.navmeshes(), agent.feet);
                }
                *nearest
            };
            let navmesh = self.find_navmesh(graph, find_nearest, reporter);
            navmesh.and_then(|navmesh| find_path(navmesh, &agent, goal))
        };
        let dt = if movement.was_simulated() { dt } else { 0.0 };
        let velocity = live
            .journey
            .advance(&agent, goal, dt, || plan().unwrap_or_default())?;
        let share = (velocity.norm() / movement.top_speed()).min(1.0);
        Some(past_bystanders(movement, direction(velocity)?, up) * share)
    }

    fn destination(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        reporter: &mut Reporter,
    ) -> Option<Vec3> {
        let fits = || !nodes::is_within(graph, *self.target, body);
        let wanted = "a node outside this character";
        let target = find::assigned(graph, "target", *self.target, wanted, fits, reporter);
        let goal = target
            .map(|node| nodes::world_position(graph, node))
            .or(self.point)?;
        if !goal.norm().is_finite() {
            reporter.warn("the destination is not finite. Give `go_to` a point in the level.");
            return None;
        }
        Some(goal)
    }

    fn find_navmesh<'a>(
        &self,
        graph: &'a Graph,
        nearest: impl FnOnce() -> Handle<Node>,
        reporter: &mut Reporter,
    ) -> Option<&'a NavigationalMesh> {
        let fits = || navmesh_at(graph, *self.navmesh).is_some();
        let wanted = "an enabled Navigational Mesh with triangles";
        let assigned = find::assigned(graph, "navmesh", *self.navmesh, wanted, fits, reporter);
        let found = navmesh_at(graph, assigned.unwrap_or_else(nearest));
        if found.is_none() && self.navmesh.is_none() {
            let message = "the scene has no navmesh to walk on. Add a Navigational Mesh node that \
                           covers the floor.";
            reporter.fault(FaultKind::NoNavmesh, message);
        }
        found
    }

    /// Whether this character has arrived within `distance` of the `goal`.
    fn waits_at(&self, goal: Vec3, distance: f32) -> bool {
        let journey = &self.live.journey;
        journey.status == PathStatus::Arrived && journey.is_for(goal, distance)
    }
}

/// The colliders that the character touches, except its floor, and all their ancestors.
fn touched<'a>(
    graph: &'a Graph,
    movement: &'a SlopeMovement,
) -> impl Iterator<Item = (Handle<Node>, &'a Node)> {
    let beside = movement
        .contacts()
        .iter()
        .filter(|contact| contact.kind != ContactKind::Floor);
    beside.flat_map(|contact| nodes::ancestry(graph, contact.collider.to_base()))
}

fn navmesh_at(graph: &Graph, node: Handle<Node>) -> Option<&NavigationalMesh> {
    let navmesh = graph.try_get_of_type::<NavigationalMesh>(node).ok()?;
    (navmesh.is_globally_enabled() && !navmesh.navmesh_ref().triangles().is_empty())
        .then_some(navmesh)
}

fn nearest_navmesh(
    graph: &Graph,
    among: impl Iterator<Item = Handle<Node>>,
    point: Vec3,
) -> Handle<Node> {
    let distances = among.filter_map(|handle| {
        let (nearest, _) = navmesh_at(graph, handle)?
            .navmesh_ref()
            .query_closest(point)?;
        Some((handle, (nearest - point).norm()))
    });
    let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map_or(Handle::NONE, |(handle, _)| handle)
}

/// The path, and whether it leads to the part of the navmesh that is nearest to the `goal`.
/// The engine keeps a navmesh's vertices in world space, whatever its node's transform.
fn find_path(node: &NavigationalMesh, agent: &Agent, goal: Vec3) -> Option<(Vec<Vec3>, bool)> {
    let navmesh = node.navmesh_ref();
    let start = navmesh.query_closest(agent.feet)?;
    let goal = navmesh.query_closest(goal)?;
    let triangles = navmesh
        .triangles()
        .iter()
        .map(|triangle| triangle.0)
        .collect();
    let mesh = NavigationMesh::new(navmesh.vertices(), triangles, agent.up);
    let path = mesh.path(start, goal, agent.radius);
    let is_connected = path.last() == Some(&goal.0);
    Some((path, is_connected))
}

/// Bends `heading` round a prop or a character that is in the way. The movement script steers only
/// round characters that walk, since a player may mean to lean on anything else.
fn past_bystanders(movement: &SlopeMovement, heading: Vec3, up: Vec3) -> Vec3 {
    let contacts = movement.contacts().iter();
    let loose = contacts.filter(|c| matches!(c.kind, ContactKind::Character | ContactKind::Prop));
    let mut normals = loose.filter_map(|contact| direction(horizontal(contact.normal, up)));
    let Some(away) = normals.find(|away| -away.dot(&heading) > IN_THE_WAY) else {
        return heading;
    };
    let side = direction(horizontal(heading, away)).unwrap_or(heading.cross(&up));
    (heading + side * SIDESTEP).normalize()
}

impl Live {
    /// Leaves the movement script alone while the character stands, so that game code may steer.
    pub(super) fn steer(&mut self, graph: &mut Graph, body: Handle<Node>, course: Option<Vec3>) {
        let was_steering = std::mem::replace(&mut self.is_steering, course.is_some());
        let node = graph
            .try_get_node_mut(body)
            .ok()
            .filter(|_| was_steering || course.is_some());
        if let Some(movement) = node.and_then(|node| node.try_get_script_mut::<SlopeMovement>()) {
            movement.steer(course.unwrap_or_default());
        }
    }
}

impl Named for PathFollower {
    const NAME: &'static str = "PathFollower";
}

impl Checked for PathFollower {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        movement_beside(&graph[node], reporter);
        // A prefab has no navmesh, and needs none until it has somewhere to go.
        if self.destination(graph, node, reporter).is_some() || self.navmesh.is_some() {
            let all = graph.pair_iter().map(|(handle, _)| handle);
            self.find_navmesh(
                graph,
                || nearest_navmesh(graph, all, Vec3::zeros()),
                reporter,
            );
        }
    }
}
