//! Copies what a bake needs of the scene: the colliders that stay put, the water and the gravity.

use crate::{
    engine::{self, in_range_quietly, nodes, triangles, Filling, Pool, Pull, Zones},
    geometry::{finite_within, Piece, Vec3},
    navigation::{Media, Part, Triangle},
    sim::{BodyKind, Immersion, Solid, SPEED_LIMIT},
    GravityZone, SlopeMovement, Surface, Water,
};
use fyrox::{
    core::{algebra::Isometry3, parking_lot::Mutex, pool::Handle, visitor::prelude::*},
    fxhash::FxHashSet,
    graph::SceneGraph,
    scene::{
        animation::AnimationPlayer,
        collider::{Collider, InteractionGroups},
        graph::Graph,
        node::Node,
        ragdoll::Ragdoll,
        rigidbody::{RigidBody, RigidBodyType},
    },
    script::Script,
};

/// The least faces round a curved shape.
const SEGMENTS: u32 = 12;

/// The groups of a character's capsule, which decide what stops it.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Filter {
    collision: InteractionGroups,
    solver: InteractionGroups,
}

impl Filter {
    pub fn of(graph: &Graph, capsule: Handle<Node>) -> Option<Self> {
        let capsule = graph.try_get_of_type::<Collider>(capsule).ok()?;
        Some(Self {
            collision: engine::authored_collision_groups(capsule),
            solver: engine::authored_solver_groups(capsule),
        })
    }
}

/// The colliders that would stop the character, and that nothing is known to move.
pub fn fixed_colliders<'a>(
    graph: &'a Graph,
    filter: &'a Filter,
) -> impl Iterator<Item = (Handle<Node>, &'a Collider)> {
    let animated = animated_nodes(graph);
    let colliders = graph.pair_iter();
    let colliders = colliders.filter_map(|(handle, node)| Some((handle, node.cast::<Collider>()?)));
    colliders.filter(move |(handle, collider)| {
        engine::blocks(
            filter.collision,
            filter.solver,
            collider,
            collider.solver_groups(),
        ) && nodes::is_enabled(graph, *handle)
            && stays_put(graph, collider.parent(), &animated)
    })
}

fn animated_nodes(graph: &Graph) -> FxHashSet<Handle<Node>> {
    let players = graph
        .linear_iter()
        .filter_map(|node| node.cast::<AnimationPlayer>());
    let clips = players.flat_map(|player| player.animations().iter());
    let bindings = clips.flat_map(|clip| clip.track_bindings().values());
    bindings.map(|binding| binding.target()).collect()
}

/// A kinematic body counts unless it has a speed, a clip or a script that could move it: a door
/// that was baked shut would stay so.
fn stays_put(graph: &Graph, handle: Handle<Node>, animated: &FxHashSet<Handle<Node>>) -> bool {
    let Ok(body) = graph.try_get_of_type::<RigidBody>(handle) else {
        return false;
    };
    let is_character =
        |node: &Node| node.has_script::<SlopeMovement>() || node.cast::<Ragdoll>().is_some();
    if nodes::ancestry(graph, handle).any(|(_, node)| is_character(node)) {
        return false;
    }
    let may_move_it = |script: &Script| {
        script.cast::<Surface>().is_none()
            && script.cast::<Water>().is_none()
            && script.cast::<GravityZone>().is_none()
    };
    match body.body_type() {
        RigidBodyType::Static => true,
        RigidBodyType::Dynamic => false,
        _ => {
            body.lin_vel() == Vec3::zeros()
                && body.ang_vel() == Vec3::zeros()
                && !body.scripts().any(may_move_it)
                && !nodes::ancestry(graph, handle).any(|(node, _)| animated.contains(&node))
                && !engine::ragdoll::is_limb(graph, handle)
        }
    }
}

/// The sound triangles of a collider, in world space. Those of a polyhedron are its mesh's.
pub fn triangles_of(graph: &Graph, collider: &Collider) -> Vec<Triangle> {
    let mut sound = Vec::new();
    triangles::for_each_triangle(graph, collider, SEGMENTS, |corners, _| {
        if corners.iter().all(|corner| corner.sum().is_finite()) {
            sound.push(corners);
        }
    });
    sound
}

/// A collider with these `triangles`. With no `piece`, they are its shape.
pub fn part_of(
    graph: &Graph,
    collider: &Collider,
    piece: Option<Piece>,
    triangles: Vec<Triangle>,
) -> Part {
    let material = Surface::authored_material(graph, collider.handle());
    let solid = Solid {
        collider: collider.handle().into(),
        body: collider.parent().into(),
        kind: BodyKind::Level,
        groups: collider.collision_groups().memberships.0,
        rules: material.unwrap_or_default().rules,
        pose: match piece {
            Some(_) => engine::collider_pose(graph, collider),
            None => Isometry3::identity(),
        },
        piece,
        moved: Vec3::zeros(),
        coming: Vec3::zeros(),
        is_sudden: false,
        is_foreseen: false,
    };
    Part {
        solid,
        triangles,
        material,
    }
}

pub fn parts(graph: &Graph, filter: &Filter) -> Vec<Part> {
    let parts = fixed_colliders(graph, filter).map(|(_, collider)| {
        let triangles = triangles_of(graph, collider);
        let piece = Piece::of(collider.shape()).filter(|it| !matches!(it, Piece::Triangle(..)));
        part_of(graph, collider, piece, triangles)
    });
    parts.filter(|part| !part.triangles.is_empty()).collect()
}

/// The sensors of the volumes that hold water.
pub fn pools(graph: &Graph) -> impl Iterator<Item = (Handle<Node>, &Collider)> {
    let is_wet = |node: &Node| {
        node.try_get_script::<Water>()
            .is_some_and(|water| !*water.dry)
    };
    let pools = graph.pair_iter().filter(move |(_, node)| is_wet(node));
    let sensors = pools.flat_map(|(pool, _)| engine::sensors(graph, pool));
    sensors.filter(|(sensor, _)| nodes::is_enabled(graph, *sensor))
}

/// A copy of the zones that the scripts of one kind would make.
struct CopiedZones<T> {
    /// A search marks the zones that it finds.
    zones: Mutex<Zones<T>>,
    /// The zones last as long as these do.
    _contents: Vec<Filling<T>>,
}

impl<T: engine::Contents + Default> CopiedZones<T> {
    /// `None` if there are none, which spares each query the lock.
    fn of(graph: &Graph, contents: impl Fn(&Node) -> Option<T>) -> Option<Self> {
        let (mut zones, mut fillings) = (Zones::default(), Vec::new());
        for (handle, node) in graph.pair_iter() {
            if let Some(contents) = contents(node) {
                let filling = Filling::default();
                *filling.lock() = contents;
                zones.join(handle, &filling);
                fillings.push(filling);
            }
        }
        zones.catch_up(graph);
        (!fillings.is_empty()).then(|| Self {
            zones: Mutex::new(zones),
            _contents: fillings,
        })
    }
}

pub struct SceneMedia {
    gravity: Vec3,
    pulls: Option<CopiedZones<Pull>>,
    pools: Option<CopiedZones<Pool>>,
}

impl SceneMedia {
    pub fn of(graph: &Graph) -> Self {
        let pull = |node: &Node| {
            Some(in_range_quietly(node.try_get_script::<GravityZone>()?, node).as_pull())
        };
        let pool = |node: &Node| {
            node.try_get_script::<Water>().map(|water| Pool {
                current: finite_within(*water.current, SPEED_LIMIT),
                is_dry: *water.dry,
                track: None,
            })
        };
        Self {
            gravity: *graph.physics.gravity,
            pulls: CopiedZones::of(graph, pull),
            pools: CopiedZones::of(graph, pool),
        }
    }
}

impl Media for SceneMedia {
    fn gravity(&self, point: Vec3) -> Vec3 {
        let zone = self.pulls.as_ref().and_then(|it| it.zones.lock().at(point));
        zone.map_or(self.gravity, |zone| zone.field.at(point))
    }

    fn water(&self, point: Vec3, up: Vec3, reach: f32) -> Option<Immersion> {
        self.pools.as_ref()?.zones.lock().at(point, up, reach)
    }
}
