//! Checks on a character's body and its ground, and how other scripts find it.

use super::SlopeMovement;
use crate::{
    engine::{self, find, nodes, BodySettings, FaultKind, Named, RagdollState, Reporter},
    geometry::{Capsule, Vec3},
    present::animation::check_travel,
    scripts::shared::checked::{Checked, Round},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        collider::{BitMask, Collider},
        graph::Graph,
        node::Node,
        ragdoll::Ragdoll,
    },
};

fn check_mask(
    graph: &Graph,
    body: Handle<Node>,
    mask: BitMask,
    round: Round,
    reporter: &mut Reporter,
) {
    if mask.0 == 0 || mask.0 != u32::MAX && misses_the_level(graph, body, mask, round) {
        reporter.fault(
            FaultKind::GroundMaskMatchesNothing,
            "no collider is in `ground.groups`, so there is nothing to stand on. Switch on a \
             group that is among the level's collision group memberships.",
        );
    }
}

/// False where there is no level to judge by, as in a prefab.
fn misses_the_level(graph: &Graph, body: Handle<Node>, mask: BitMask, round: Round) -> bool {
    let is_character =
        |(handle, node): (_, &Node)| handle == body || node.has_script::<SlopeMovement>();
    let mut has_level = false;
    // Backwards first. In play, an earlier character with the same mask answers for this one, so
    // that a whole crowd costs one walk of the graph and gets one message.
    for index in (0..body.index())
        .rev()
        .chain(body.index()..graph.capacity())
    {
        let handle = graph.handle_from_index(index);
        let Ok(node) = graph.try_get_node(handle) else {
            continue;
        };
        if !matches!(round, Round::Listing(_)) && index < body.index() {
            let other = node.try_get_script::<SlopeMovement>();
            if other.is_some_and(|other| *other.ground.groups == mask && node.is_globally_enabled())
            {
                return false;
            }
        }
        let Some(solid) = node.cast::<Collider>().filter(|c| !c.is_sensor()) else {
            continue;
        };
        if !nodes::ancestry(graph, handle).any(is_character) {
            if solid.collision_groups().memberships.0 & mask.0 != 0 {
                return false;
            }
            has_level = true;
        }
    }
    has_level
}

impl Named for SlopeMovement {
    const NAME: &'static str = "SlopeMovement";
}

impl Checked for SlopeMovement {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        let capsule = find_capsule(graph, node, *self.collider, reporter);
        if let Some(authored) = capsule.and_then(|capsule| {
            self.borrowed
                .settings
                .or_else(|| BodySettings::authored(graph, node, capsule))
        }) {
            find::check_upright(graph, node, &authored, reporter);
        }
        if *self.enabled && graph[node].is_rigid_body() {
            let has_ragdoll = || {
                let mut ragdolls = graph.linear_iter().filter_map(Node::cast::<Ragdoll>);
                engine::ragdoll::holder_of(graph, node).is_some()
                    || ragdolls.any(|ragdoll| {
                        ragdoll.character_rigid_body.to_base() == node
                            && RagdollState::of(ragdoll) != RagdollState::None
                    })
            };
            find::can_move(graph, node, has_ragdoll, reporter);
        }
        find::facing_node(graph, node, *self.facing.node, reporter);
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        check_scale(graph, node, reporter);
        if matches!(round, Round::Later) {
            return;
        }
        // One that stands on something has its answer, with no search of the graph.
        if !self.is_grounded() {
            check_mask(graph, node, *self.ground.groups, round, reporter);
        }
        if matches!(round, Round::Listing(_)) {
            self.list_footing(graph, node, reporter);
        }
        let Some(capsule) = find::capsule_of(graph, node, *self.collider) else {
            return;
        };
        let now = || Capsule::read(graph, capsule, Vec3::y()).map(|(_, shape)| shape.length());
        let fitted = match round {
            Round::Listing(fitted_height) => fitted_height(),
            _ => None,
        };
        if let Some(height) = fitted.or_else(now) {
            find::check_step(*self.max_step_height, height, reporter);
            check_travel(graph, node, height, reporter);
        }
    }
}

/// A fault of the body is told once: by its SlopeMovement, or else by whichever script meets it.
fn speaks_for(graph: &Graph, body: Handle<Node>, reporter: &Reporter) -> bool {
    reporter.script() == SlopeMovement::NAME || !graph[body].has_script::<SlopeMovement>()
}

pub fn check_scale(graph: &Graph, body: Handle<Node>, reporter: &mut Reporter) {
    if speaks_for(graph, body, reporter) {
        find::check_scale(graph, body, reporter);
    }
}

/// The capsule collider of the rigid body `body`, or `None` after saying why there is none.
pub fn find_capsule(
    graph: &Graph,
    body: Handle<Node>,
    assigned: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let Some(capsule) = find::capsule_of(graph, body, assigned) else {
        if speaks_for(graph, body, reporter) {
            find::explain_no_capsule(graph, body, reporter);
        }
        return None;
    };
    let wanted = "a solid capsule directly under this body";
    let fits = || capsule == assigned;
    find::assigned(graph, "collider", assigned, wanted, fits, reporter);
    Some(capsule)
}

/// The nearest node at or above `node` that has a [`SlopeMovement`].
pub fn character_at(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    let found = nodes::ancestry(graph, node).find(|(_, node)| node.has_script::<SlopeMovement>());
    found.map(|(handle, _)| handle)
}

/// The character that a companion on `node` belongs to.
pub fn find_character(
    graph: &Graph,
    node: Handle<Node>,
    reporter: &mut Reporter,
) -> Option<Handle<Node>> {
    let character = character_at(graph, node);
    if character.is_none() {
        reporter.fault(
            FaultKind::NoCharacter,
            "neither this node nor one above it has a SlopeMovement. Put this script on the \
             character's body, beside one.",
        );
    }
    character
}

/// For a script that belongs on the body.
pub fn movement_beside<'a>(node: &'a Node, reporter: &mut Reporter) -> Option<&'a SlopeMovement> {
    let movement = node.try_get_script();
    if movement.is_none() {
        let message =
            "this node has no SlopeMovement. Put this script on the character's body, beside one.";
        reporter.fault(FaultKind::NoCharacter, message);
    }
    movement
}
