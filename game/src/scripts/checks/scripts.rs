//! Which checks each script gets.

use super::{animation, body, ground, handles, Checked, FaultKind, Round, NO_SKELETON};
use crate::{
    engine::{self, RagdollState, Reported, Reporter},
    geometry::Capsule,
    CharacterAnimator, DynamicCapsule, FitPreview, FollowCamera, MovingPlatform, PlayerInput,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, ragdoll::Ragdoll},
};

impl Checked for SlopeMovement {
    const NAME: &'static str = "SlopeMovement";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        let capsule = body::find_capsule(graph, node, *self.collider, reporter);
        if let Some(authored) = capsule.and_then(|capsule| self.authored(graph, node, capsule)) {
            body::check_upright(graph, node, &authored, reporter);
        }
        if *self.enabled && graph[node].is_rigid_body() {
            let has_ragdoll = || {
                let mut ragdolls = graph.linear_iter().filter_map(Node::cast::<Ragdoll>);
                ragdolls.any(|ragdoll| {
                    ragdoll.character_rigid_body.to_base() == node
                        && RagdollState::of(ragdoll) != RagdollState::None
                })
            };
            super::can_move(graph, node, has_ragdoll, reporter);
        }
        super::facing_node(graph, node, *self.facing.node, reporter);
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        body::check_scale(graph, node, reporter);
        if round == Round::Later {
            return;
        }
        ground::check_mask(graph, node, *self.ground.groups, round, reporter);
        let Some(capsule) = body::capsule_of(graph, node, *self.collider) else {
            return;
        };
        let up = engine::up(graph);
        let now = Capsule::read(graph, capsule, up).map(|(_, shape)| shape);
        let fitter = graph[node].try_get_script::<DynamicCapsule>();
        let fitter = fitter.filter(|fitter| *fitter.enabled && round == Round::Listing);
        if let Some(shape) = fitter.and_then(|f| fitted(graph, node, f)).or(now) {
            body::check_step(*self.max_step_height, shape.height(up), reporter);
        }
    }
}

/// The capsule that the script will make of the pose.
fn fitted(graph: &Graph, body: Handle<Node>, script: &DynamicCapsule) -> Option<Capsule> {
    // Mended here, or the preview would log what is being listed.
    let (mut reported, mut unheard) = (Reported::default(), Vec::new());
    let reporter = reported.on(DynamicCapsule::NAME, &graph[body]);
    let settings = engine::in_range(script, &mut reporter.listing_in(&mut unheard));
    let fit = FitPreview::default().fit(&settings, graph, body)?;
    let (spine, radius) = (fit.end - fit.begin, fit.radius);
    Some(Capsule { spine, radius })
}

impl Checked for DynamicCapsule {
    const NAME: &'static str = "DynamicCapsule";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        if !*self.enabled {
            return;
        }
        engine::in_range(self, reporter);
        if body::find_capsule(graph, node, *self.collider, reporter).is_some() {
            super::skeleton_root(graph, node, *self.skeleton_root, reporter);
            if fitted(graph, node, self).is_none() {
                reporter.fault(FaultKind::NoSkeleton, NO_SKELETON);
            }
        }
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        if !*self.enabled {
            return;
        }
        body::check_scale(graph, node, reporter);
        // A cape that is deleted during play is no mistake.
        if round != Round::Later {
            handles::check_ignored_nodes(graph, &self.ignored_nodes, reporter);
        }
    }
}

impl Checked for PlayerInput {
    const NAME: &'static str = "PlayerInput";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        handles::find_character(graph, node, reporter);
        handles::input_camera(graph, *self.camera, reporter);
    }
}

impl Checked for CharacterAnimator {
    const NAME: &'static str = "CharacterAnimator";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if let Some(character) = handles::find_character(graph, node, reporter) {
            let (assigned, known) = (*self.state_machine, Handle::NONE);
            animation::find_state_machine(graph, character, assigned, known, reporter);
        }
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        let machine = handles::find_character(graph, node, reporter).and_then(|character| {
            let (assigned, known) = (*self.state_machine, Handle::NONE);
            animation::find_state_machine(graph, character, assigned, known, reporter)
        });
        if let Some(machine) = machine.and_then(|handle| graph.try_get_of_type(handle).ok()) {
            animation::check_names(graph, self, machine, reporter);
            if round != Round::Later {
                animation::check_parameters_are_read(self, machine, reporter);
            }
        }
    }
}

impl Checked for FollowCamera {
    const NAME: &'static str = "FollowCamera";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if let Some(target) = handles::find_camera_target(graph, node, *self.target, reporter) {
            body::find_capsule(graph, target, Handle::NONE, reporter);
        }
    }
}

impl Checked for MovingPlatform {
    const NAME: &'static str = "MovingPlatform";

    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if !graph[node].is_rigid_body() {
            let message = "this node is not a rigid body. Move the script to the platform's body.";
            reporter.fault(FaultKind::NotOnRigidBody, message);
        }
        if !self.travel.norm().is_finite() {
            reporter.warn("`travel` is not finite, so the platform stays. Set it in metres.");
        }
    }
}
