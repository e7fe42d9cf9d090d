//! What `fyrox-surefoot-editor` shares with the scripts, so that it shows and builds what they will
//! find. It is no part of the API, and may change in any version.

pub use super::edges::{climbable_edges, Edge};
pub use crate::{
    anim::{built_in, Hands},
    engine::{
        clips::{
            apply_track, channels, complete, edit_positions, linear_curve, only, own_copy,
            pose_count, repair_rotations, replace_tracks, track_of, tracks_of, with_tracks,
            ClipTravel, HumanoidRig, ReferenceSkeleton, Region, KEY_RATE,
        },
        collider_pose,
        find::{has_skin, model},
        nodes::{ancestry, is_within, world_matrix, world_position},
        readable, triangles, up,
    },
    geometry::{angle_about, direction, horizontal, Chain, Knee, HUMAN_HEIGHT},
    navigation::bake::BakeProgress,
    present::animation::machine::{played_clips, reads},
    present::locomotion::FASTEST_PLAYBACK,
    scripts::level::{
        navmesh::{BakeJob, Baked},
        surface::surface_of,
    },
    scripts::shared::keeper::is_character,
    sim::{SLOPE_TOLERANCE, STATURE},
};

use crate::{
    engine::{
        self, find,
        rig::{Instance, RestMemory, Search},
    },
    geometry::Capsule,
    scripts::level::navmesh::skills_of,
    AnimatorParameters, BakedNavmesh, DynamicCapsule, FrontAxis, PathFollower, SlopeMovement,
};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{
        animation::absm::Machine, collider::Collider, graph::Graph, navmesh::NavigationalMesh,
        node::Node,
    },
};

/// The capsule that the scripts on `body` use.
pub fn capsule(graph: &Graph, body: Handle<Node>) -> Option<Handle<Node>> {
    let node = graph.try_get_node(body).ok()?;
    let moved = node
        .try_get_script::<SlopeMovement>()
        .map(|script| *script.collider);
    let fitted = node
        .try_get_script::<DynamicCapsule>()
        .map(|script| *script.collider);
    find::capsule_of(graph, body, moved.or(fitted).unwrap_or_default())
}

/// The up that the character on `body` stands by.
pub fn standing_up(graph: &Graph, body: Handle<Node>) -> Vector3<f32> {
    engine::standing_up(graph, body, capsule(graph, body).unwrap_or_default(), None)
}

/// The navmesh that is assigned to the follower on `body`, or else those that suit its size best.
pub fn navmeshes_for(graph: &Graph, body: Handle<Node>) -> Vec<Handle<Node>> {
    let is_navmesh =
        |node: &Node| node.cast::<NavigationalMesh>().is_some() && node.is_globally_enabled();
    let Ok(follower) = graph.try_get_script_of::<PathFollower>(body) else {
        return Vec::new();
    };
    if graph.try_get_node(*follower.navmesh).is_ok_and(is_navmesh) {
        return vec![*follower.navmesh];
    }
    let shape = capsule(graph, body).and_then(|it| Capsule::read(graph, it, up(graph)));
    let (Some((_, shape)), Some(movement)) = (shape, graph[body].try_get_script::<SlopeMovement>())
    else {
        return Vec::new();
    };
    let skills = skills_of(&movement.config(), graph[body].try_get_script());
    let misfit = |node: &Node| BakedNavmesh::misfit(node, shape.radius, shape.length(), &skills);
    let all = || graph.pair_iter().filter(|(_, node)| is_navmesh(node));
    let least = all().map(|(_, node)| misfit(node)).fold(f32::MAX, f32::min);
    let best = all().filter(|(_, node)| misfit(node) <= least);
    best.map(|(handle, _)| handle).collect()
}

/// The animator's parameters that `machine` has under their usual names. `None` if there are none.
pub fn usual_parameters(machine: &Machine) -> Option<AnimatorParameters> {
    AnimatorParameters::usual_in(machine.parameters())
}

/// The unit vector along `axis`.
pub fn front_vector(axis: FrontAxis) -> Vector3<f32> {
    axis.vector()
}

/// Whether the groups of `other` let it stop `capsule`, or one with the default groups.
pub fn blocks(capsule: Option<&Collider>, other: &Collider) -> bool {
    let collision = capsule.map(Collider::collision_groups).unwrap_or_default();
    let solver = capsule.map(Collider::solver_groups).unwrap_or_default();
    engine::blocks(collision, solver, other, other.solver_groups())
}

/// The bones of one leg.
#[derive(Clone, Debug)]
pub struct LegChain {
    /// From the thigh to the shin.
    pub bones: Vec<Handle<Node>>,
    /// It may hang from the root.
    pub foot: Option<Handle<Node>>,
}

impl LegChain {
    /// The legs that `FootPlacement` would find under `model`.
    pub fn all(graph: &Graph, model: Handle<Node>) -> Vec<Self> {
        let search = Search::of_model(graph, model, up(graph));
        let Ok((instance, _)) = Instance::read(&search, &mut RestMemory::default()) else {
            return Vec::new();
        };
        let legs = instance.skeleton().legs.iter().map(|leg| Self {
            bones: leg
                .bones
                .iter()
                .map(|bone| instance.handle(*bone))
                .collect(),
            foot: leg.foot.map(|foot| instance.handle(foot)),
        });
        legs.collect()
    }
}
