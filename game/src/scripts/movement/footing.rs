//! Checks that there is something under a character for it to land on.

use super::SlopeMovement;
use crate::{
    engine::{self, find, nodes, FaultKind, Reporter},
    geometry::{direction, Capsule, Piece, Vec3},
    scripts::shared::scene_link::SceneLink,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{Collider, InteractionGroups},
        graph::Graph,
        mesh::{Mesh, RenderPath},
        node::Node,
        terrain::Terrain,
    },
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    query::{Ray, RayCast},
};

/// Metres per second, which take a fall of 10 to 20 m. A level that is streamed in has come by then.
const LONG_FALL_SPEED: f32 = 20.0;

/// The line that a capsule falls along. Things are judged by their bounds, so that a doubt is
/// never a fault.
struct FallLine {
    centre: Vec3,
    down: Vec3,
    radius: f32,
}

impl FallLine {
    fn meets(&self, bounds: &Aabb, way: Vec3) -> bool {
        let ray = Ray::new(self.centre.into(), way.into());
        let bounds = bounds.loosened(self.radius);
        bounds.intersects_local_ray(&ray, f32::MAX)
    }

    fn lands_on(&self, bounds: &Aabb) -> bool {
        self.meets(bounds, self.down)
    }

    /// A character that is in play may have fallen through already.
    fn passes_through(&self, bounds: &Aabb) -> bool {
        self.lands_on(bounds) || self.meets(bounds, -self.down)
    }
}

/// The world bounds of a mesh or a terrain. `None` for any other node.
fn drawn_bounds(graph: &Graph, handle: Handle<Node>) -> Option<Aabb> {
    let node = graph.try_get_node(handle).ok()?;
    if node.cast::<Mesh>().is_none() && node.cast::<Terrain>().is_none() {
        return None;
    }
    let local = Some(node.local_bounding_box()).filter(|bounds| bounds.is_valid())?;
    let world = local.transform(&nodes::world_matrix(graph, handle));
    Some(Aabb::new(world.min.into(), world.max.into()))
}

/// The forward path draws what can be seen through: water, effects, and the editor's grid and gizmos.
fn looks_solid(graph: &Graph, handle: Handle<Node>) -> bool {
    let mesh = graph[handle].cast::<Mesh>();
    mesh.is_none_or(|mesh| mesh.render_path() == RenderPath::Deferred)
        && nodes::ancestry(graph, handle).all(|(_, node)| node.visibility())
        && !find::has_skin(graph, handle)
}

fn collider_bounds(graph: &Graph, collider: &Collider) -> Vec<Aabb> {
    if let Some(piece) = Piece::of(collider.shape()) {
        let pose = engine::collider_pose(graph, collider).into();
        return Vec::from_iter(piece.bounds_at(&pose));
    }
    let sources = engine::triangles::sources(collider).into_iter();
    sources
        .filter_map(|source| drawn_bounds(graph, source))
        .collect()
}

/// Whether `other` can end the fall of `capsule`: it is solid, or it is water or a gravity zone.
fn can_hold(graph: &Graph, capsule: &Collider, other: &Collider) -> bool {
    let body = &graph[other.parent()];
    if !body.is_rigid_body() {
        return false;
    }
    if other.is_sensor() {
        return other.try_get_script_component::<SceneLink>().is_some()
            || body.try_get_script_component::<SceneLink>().is_some();
    }
    // In play the capsule's solver groups are not the user's own, so they are not judged.
    let any = InteractionGroups::default();
    engine::blocks(capsule.collision_groups(), any, other, any)
}

/// What the level has in place of a floor.
enum Lack {
    /// The character falls through this mesh or terrain.
    Collider(Handle<Node>),
    /// All that is solid is somewhere else.
    Floor,
}

/// `None` if the character will land, and where there is no level to judge by, as in a prefab.
fn find_lack(graph: &Graph, capsule: &Collider, line: &FallLine) -> Option<Lack> {
    let mut has_solids = false;
    // Each with whether it is still below the character.
    let mut drawn = Vec::new();
    let mut pending = vec![graph.get_root()];
    while let Some(handle) = pending.pop() {
        let node = &graph[handle];
        // A script that is running is not on its node.
        let is_character = handle == capsule.parent() || node.has_script::<SlopeMovement>();
        if !node.is_enabled() || is_character || find::is_camera(node) {
            continue;
        }
        pending.extend(node.children());
        if let Some(collider) = node.cast().filter(|other| can_hold(graph, capsule, other)) {
            let bounds = collider_bounds(graph, collider);
            if bounds.iter().any(|bounds| line.lands_on(bounds)) {
                return None;
            }
            has_solids |= !collider.is_sensor() && !engine::is_dynamic(graph, collider.parent());
        } else if let Some(bounds) = drawn_bounds(graph, handle) {
            if line.passes_through(&bounds) && looks_solid(graph, handle) {
                drawn.push((handle, line.lands_on(&bounds)));
            }
        }
    }
    // What is overhead may well be solid, unless nothing is.
    let below = drawn.iter().find(|(_, is_below)| *is_below);
    match below.or(drawn.first().filter(|_| !has_solids)) {
        Some((handle, _)) => Some(Lack::Collider(*handle)),
        None => has_solids.then_some(Lack::Floor),
    }
}

impl SlopeMovement {
    /// For a character that may never have run.
    pub(super) fn list_footing(&self, graph: &Graph, body: Handle<Node>, reporter: &mut Reporter) {
        let gravity = match self.is_active() {
            true => self.gravity(),
            false => engine::falling_acceleration(graph, body),
        };
        if *self.enabled && !self.is_on_its_feet() {
            self.check_footing(graph, body, gravity, reporter);
        }
    }

    /// Call in each tick until it returns true. Only a character that has never landed is checked,
    /// so walking off the world's edge is no fault.
    pub(super) fn watch_first_fall(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        reporter: &mut Reporter,
    ) -> bool {
        let down = direction(self.gravity()).unwrap_or_default();
        let has_fallen_far = self.velocity().dot(&down) > LONG_FALL_SPEED;
        if has_fallen_far {
            self.check_footing(graph, body, self.gravity(), reporter);
        }
        has_fallen_far || self.is_on_its_feet()
    }

    fn check_footing(
        &self,
        graph: &Graph,
        body: Handle<Node>,
        gravity: Vec3,
        reporter: &mut Reporter,
    ) {
        let lack = || {
            let down = direction(gravity)?;
            let capsule = find::capsule_of(graph, body, *self.collider)?;
            let (foot, shape) = Capsule::read(graph, capsule, -down)?;
            let line = FallLine {
                centre: nodes::world_position(graph, body) + foot + shape.middle(),
                down,
                radius: shape.radius,
            };
            let line = Some(line).filter(|line| line.centre.norm().is_finite())?;
            find_lack(graph, graph[capsule].cast()?, &line)
        };
        let advice = match lack() {
            None => return,
            Some(Lack::Collider(drawn)) => format!(
                "\"{}\" has no collider that stops it. Select the level and click Make Solid, or \
                 give it a static Rigid Body with a Collider.",
                graph[drawn].name()
            ),
            Some(Lack::Floor) => "Move it over a floor, or make the floor solid.".to_owned(),
        };
        let message = format_args!("nothing solid is under it, so it falls for ever. {advice}");
        reporter.fault_about(FaultKind::NothingUnder, "footing", message);
    }
}
