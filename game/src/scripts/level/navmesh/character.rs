//! Reads the size and the abilities of the character that a navmesh is baked for.

use super::{Filter, Subject};
use crate::{
    engine::{self, find, in_range_quietly, BodySettings},
    geometry::Capsule,
    navigation::{bake::Character, MoveSet, Skills},
    sim::{Config, Modes, STATURE},
    traversal::{FLOATS, FULL_REACH},
    DynamicCapsule, FitPreview, PathFollower, SlopeMovement, Traversal,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Metres for a person. Falls up to this long get links, whatever the character's own `max_drop`,
/// since others may share the navmesh.
const BAKED_DROP: f32 = 20.0;

/// What a character with these settings can do.
pub fn skills_of(config: &Config, traversal: Option<&Traversal>) -> Skills {
    let plain = Skills {
        jump_height: config.jump_height,
        speed: config.move_speed.max(config.sprint_speed),
        ..Default::default()
    };
    let Some(traversal) = traversal.filter(|traversal| *traversal.enabled) else {
        return plain;
    };
    let moves = [
        (MoveSet::MANTLE, *traversal.mantle.allowed),
        (MoveSet::HANG, *traversal.hang.allowed),
        (MoveSet::VAULT, *traversal.vault.allowed),
        (MoveSet::SWIM, *traversal.swim.allowed),
        (MoveSet::CLIMB, *traversal.climb.allowed),
    ];
    let allowed = moves.into_iter().filter(|(_, is_allowed)| *is_allowed);
    Skills {
        moves: allowed.fold(MoveSet::NONE, |all, (one, _)| all.with(one)),
        mantle_height: *traversal.mantle.max_height,
        vault_height: *traversal.vault.max_height,
        ..plain
    }
}

fn move_named(mode: &str) -> MoveSet {
    match mode {
        Traversal::MANTLE_MODE => MoveSet::MANTLE,
        Traversal::HANG_MODE => MoveSet::HANG,
        Traversal::VAULT_MODE => MoveSet::VAULT,
        Traversal::SWIM_MODE => MoveSet::SWIM,
        Traversal::CLIMB_MODE => MoveSet::CLIMB,
        _ => MoveSet::NONE,
    }
}

/// The character, what the navmesh is to remember of it, and the cell size that it asks for. An
/// error says what is wrong and the fix.
pub fn read(
    graph: &Graph,
    body: Handle<Node>,
) -> Result<(Character, Subject, Option<f32>), &'static str> {
    let node = &graph[body];
    let movement = node.try_get_script::<SlopeMovement>();
    let movement = movement.ok_or("it has no SlopeMovement. Pass the body that has one.")?;
    let no_capsule = "it has no capsule collider as a direct child. Add one.";
    let capsule = find::capsule_of(graph, body, *movement.collider).ok_or(no_capsule)?;
    let (radius, height) = size(graph, body, movement, capsule).ok_or(no_capsule)?;

    let mut config = in_range_quietly(movement, node).config();
    let authored = || Some(BodySettings::authored(graph, body, capsule)?.gravity_scale);
    // In play, the script switches the body's gravity on and off.
    let gravity_scale = movement
        .running()
        .map(|(_, config)| config.gravity_scale)
        .or_else(authored);
    config.gravity_scale = gravity_scale
        .filter(|scale| scale.is_normal())
        .unwrap_or(1.0);

    let traversal = node
        .try_get_script::<Traversal>()
        .map(|it| in_range_quietly(it, node));
    let follower = node
        .try_get_script::<PathFollower>()
        .map(|it| in_range_quietly(it, node));
    let (skills, scale) = (skills_of(&config, traversal.as_ref()), height / STATURE);
    let reach_of = |one: MoveSet, reach: f32| {
        if skills.moves.includes(one) {
            reach
        } else {
            0.0
        }
    };
    let reach = reach_of(MoveSet::MANTLE, skills.mantle_height)
        .max(reach_of(MoveSet::VAULT, skills.vault_height))
        .max(reach_of(MoveSet::HANG, FULL_REACH));
    let mut modes = Modes::default();
    if let Some(traversal) = traversal {
        traversal.moves().add_to(&mut modes);
    }
    let own_drop = follower.as_ref().map_or(0.0, |follower| *follower.max_drop);
    let character = Character {
        radius,
        height,
        up: engine::up(graph),
        config,
        modes,
        move_named,
        skills,
        reach: reach * scale,
        float_depth: skills
            .moves
            .includes(MoveSet::SWIM)
            .then_some(FLOATS * height),
        max_drop: own_drop.max(BAKED_DROP * scale),
    };
    let subject = Subject {
        id: node.instance_id(),
        radius,
        height,
        step_height: config.max_step_height,
        slope_limit: config.max_slope_angle,
        skills,
        filter: Filter::of(graph, capsule).ok_or(no_capsule)?,
    };
    let cell = follower.map(|follower| *follower.bake_cell_size);
    Ok((character, subject, cell.filter(|cell| *cell > 0.0)))
}

/// The radius and the height of the capsule as the character stands, in metres.
fn size(
    graph: &Graph,
    body: Handle<Node>,
    movement: &SlopeMovement,
    capsule: Handle<Node>,
) -> Option<(f32, f32)> {
    let (node, up) = (
        &graph[body],
        engine::standing_up(graph, body, capsule, None),
    );
    let fitter = node
        .try_get_script::<DynamicCapsule>()
        .filter(|it| *it.enabled);
    let fit =
        fitter.and_then(|it| FitPreview::default().fit(&in_range_quietly(it, node), graph, body));
    let shape = match fit {
        Some(fit) => Capsule {
            stack: fit.stack,
            ..Capsule::new(fit.end - fit.begin, fit.radius)
        },
        None => Capsule::read(graph, capsule, up)?.1,
    };
    let crouched = movement
        .running()
        .and_then(|(state, _)| state.crouch.standing_height);
    let height = crouched.unwrap_or(shape.height(up)).max(2.0 * shape.radius);
    (shape.radius.is_normal() && shape.radius > 0.0 && height.is_finite())
        .then_some((shape.radius, height))
}
