//! Reads the engine's animation state machine.

use crate::{
    engine::{find, nodes, Signature},
    geometry::Vec3,
};
use fyrox::{
    core::{math::lerpf, pool::Handle},
    generic_animation::machine::{transition::LogicNode, Parameter, PoseWeight},
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine, Machine, MachineLayer, PoseNode},
            Animation, AnimationPlayer,
        },
        graph::Graph,
        node::Node,
    },
};

/// Metres per second. The engine reports a leap in root motion when a clip starts or rewinds, and
/// no gait is this fast.
const ROOT_MOTION_LEAP: f32 = 20.0;

/// The first state machine at or under `node`.
pub fn first_under(graph: &Graph, node: Handle<Node>) -> Option<Handle<Node>> {
    first_matching(graph, node, |_| true)
}

fn first_matching(
    graph: &Graph,
    node: Handle<Node>,
    fits: impl Fn(Handle<Node>) -> bool,
) -> Option<Handle<Node>> {
    let found = graph.find(node, &mut |node| {
        node.cast::<AnimationBlendingStateMachine>().is_some() && fits(node.handle())
    });
    found.map(|(handle, _)| handle)
}

/// The names of the nodes between a machine and its character's body. They tell the machine from a
/// weapon's or another model's in a copy or a saved game, where handles cannot.
pub fn path(
    graph: &Graph,
    body: Handle<Node>,
    machine: Handle<Node>,
) -> impl Iterator<Item = &str> {
    nodes_between(graph, body, machine).map(|node| node.name())
}

/// The first state machine that has this [`path`]. A machine whose model is shown is preferred.
pub fn find_by_path(graph: &Graph, body: Handle<Node>, wanted: &[String]) -> Option<Handle<Node>> {
    let fits = |machine| path(graph, body, machine).eq(wanted);
    first_matching(graph, body, |machine| {
        fits(machine) && is_model_shown(graph, body, machine)
    })
    .or_else(|| first_matching(graph, body, fits))
}

fn is_model_shown(graph: &Graph, body: Handle<Node>, machine: Handle<Node>) -> bool {
    nodes_between(graph, body, machine).all(find::is_shown)
}

/// `machine`, unless its model has been disabled or hidden in favour of another model with a machine.
pub fn or_replacement(graph: &Graph, body: Handle<Node>, machine: Handle<Node>) -> Handle<Node> {
    let is_model_shown = |machine| is_model_shown(graph, body, machine);
    if is_model_shown(machine) {
        return machine;
    }
    let model = find::model(graph, body);
    let replacement = model.and_then(|model| first_matching(graph, model, is_model_shown));
    replacement.unwrap_or(machine)
}

/// The nodes between a machine and its character's body.
fn nodes_between(
    graph: &Graph,
    body: Handle<Node>,
    machine: Handle<Node>,
) -> impl Iterator<Item = &Node> {
    let above = nodes::ancestry(graph, machine).skip(1);
    above.map_while(move |(handle, node)| (handle != body).then_some(node))
}

/// Takes off the layers and clips with which a game that was saved by 09366b3 played its overlays.
pub fn remove_saved_overlays(graph: &mut Graph, machine: Handle<Node>) {
    let is_overlay = |name: &str| name.starts_with("Surefoot overlay ");
    let Ok(node) = graph.try_get_mut_of_type::<AnimationBlendingStateMachine>(machine) else {
        return;
    };
    let (player, machine) = (
        node.animation_player(),
        node.machine_mut().get_value_mut_silent(),
    );
    while let Some(index) = machine
        .layers()
        .iter()
        .position(|layer| is_overlay(layer.name()))
    {
        machine.remove_layer(index);
    }
    if let Ok(player) = graph.try_get_mut(player) {
        let clips = player.animations_mut().get_value_mut_silent();
        clips.retain(|clip| !is_overlay(clip.name()));
    }
}

/// A number that changes whenever the machine starts or stops playing any state.
pub fn states_signature(node: &AnimationBlendingStateMachine) -> u64 {
    let mut signature = Signature::default();
    signature.add(node.is_globally_enabled());
    for layer in node.machine().layers() {
        signature.add((layer.active_state(), layer.active_transition()));
        signature.add((layer.weight() > 0.0, layer.weight() < 1.0));
    }
    signature.finish()
}

/// The share of a node's pose that the further layers leave to the first, as when arms hold a gun.
pub fn first_layer_share(machine: &Machine, node: Handle<Node>) -> f32 {
    let further = machine.layers().iter().skip(1);
    let posing = further.filter(|layer| layer.pose().poses().contains_key(&node));
    posing
        .map(|layer| 1.0 - layer.weight().clamp(0.0, 1.0))
        .product()
}

/// The clips of all the machine's states.
pub fn played_clips(machine: &Machine) -> impl Iterator<Item = Handle<Animation>> + '_ {
    let nodes = machine
        .layers()
        .iter()
        .flat_map(|layer| layer.nodes().iter());
    nodes.filter_map(|node| match node {
        PoseNode::PlayAnimation(play) => Some(play.animation),
        _ => None,
    })
}

/// How much of the pose comes from states that play `clip`, from 0 to 1.
pub fn share_of(machine: &Machine, clip: Handle<Animation>) -> f32 {
    let shares = machine.layers().iter().map(|layer| {
        let share_in = |state| {
            let state = layer.states().try_borrow(state);
            state.map_or(0.0, |state| share_under(machine, layer, state.root, clip))
        };
        match layer.transitions().try_borrow(layer.active_transition()) {
            Ok(blend) => lerpf(
                share_in(blend.source()),
                share_in(blend.dest()),
                blend.blend_factor(),
            ),
            Err(_) => share_in(layer.active_state()),
        }
    });
    shares.fold(0.0, f32::max)
}

/// How much of a pose node's pose comes from `clip`.
fn share_under(
    machine: &Machine,
    layer: &MachineLayer,
    node: Handle<PoseNode>,
    clip: Handle<Animation>,
) -> f32 {
    let share = |node| share_under(machine, layer, node, clip);
    let parameter = |name: &str| machine.parameters().get(name).copied();
    // The engine takes the first pose whole, and blends each further pose into the result.
    let blend = |under: Option<f32>, (node, weight)| {
        Some(under.map_or(share(node), |under| lerpf(under, share(node), weight)))
    };
    let found = match layer.nodes().try_borrow(node) {
        Ok(PoseNode::PlayAnimation(play)) => (play.animation == clip).then_some(1.0),
        Ok(PoseNode::BlendAnimations(node)) => {
            let weight = |weight: &PoseWeight| match weight {
                PoseWeight::Constant(weight) => *weight,
                PoseWeight::Parameter(name) => match parameter(name) {
                    Some(Parameter::Weight(weight)) => weight,
                    _ => 0.0,
                },
            };
            let sources = node.pose_sources.iter();
            sources
                .map(|source| (source.pose_source, weight(&source.weight)))
                .fold(None, blend)
        }
        Ok(PoseNode::BlendAnimationsByIndex(node)) => match parameter(&node.index_parameter) {
            Some(Parameter::Index(index)) => node
                .inputs
                .get(index as usize)
                .map(|input| share(input.pose_source)),
            _ => None,
        },
        Ok(PoseNode::BlendSpace(space)) => match parameter(space.sampling_parameter()) {
            Some(Parameter::SamplingPoint(point)) => {
                let corners = space.fetch_weights(point).into_iter().flatten();
                corners
                    .map(|(index, weight)| (space.points()[index].pose_source, weight))
                    .fold(None, blend)
            }
            _ => None,
        },
        Err(_) => None,
    };
    found
        .filter(|share| *share > 0.0)
        .map_or(0.0, |share| share.min(1.0))
}

/// True if a transition or a blend depends on the parameter.
pub fn reads(machine: &Machine, name: &str) -> bool {
    let uses_as_weight = |node: &PoseNode| match node {
        PoseNode::BlendAnimations(blend) => {
            let mut sources = blend.pose_sources.iter();
            sources.any(|source| matches!(&source.weight, PoseWeight::Parameter(p) if p == name))
        }
        _ => false,
    };
    machine.layers().iter().any(|layer| {
        let mut transitions = layer.transitions().iter();
        transitions.any(|transition| mentions(transition.condition(), name))
            || layer.nodes().iter().any(uses_as_weight)
    })
}

fn mentions(condition: &LogicNode<Handle<Node>>, name: &str) -> bool {
    match condition {
        LogicNode::Parameter(parameter) => parameter == name,
        LogicNode::And(and) => mentions(&and.lhs, name) || mentions(&and.rhs, name),
        LogicNode::Or(or) => mentions(&or.lhs, name) || mentions(&or.rhs, name),
        LogicNode::Xor(xor) => mentions(&xor.lhs, name) || mentions(&xor.rhs, name),
        LogicNode::Not(not) => mentions(&not.lhs, name),
        LogicNode::IsAnimationEnded(_) => false,
    }
}

/// True while any layer is between two states, during which that layer ignores the rules.
pub fn is_blending(machine: &Machine) -> bool {
    let mut layers = machine.layers().iter();
    layers.any(|layer| layer.active_transition().is_some())
}

pub fn has_state(machine: &Machine, name: &str) -> bool {
    let mut layers = machine.layers().iter();
    layers.any(|layer| layer.find_state_by_name_ref(name).is_some())
}

/// True if a layer is in, or on its way into, a state with one of these names.
pub fn is_in_any(machine: &Machine, names: &[String]) -> bool {
    machine.layers().iter().any(|layer| {
        let transition = layer.transitions().try_borrow(layer.active_transition());
        let state = transition.map_or(layer.active_state(), |transition| transition.dest());
        let state = layer.states().try_borrow(state);
        state.is_ok_and(|state| names.contains(&state.name))
    })
}

/// The bone from which the clips take their root motion.
pub fn root_bone(graph: &Graph, player: Handle<AnimationPlayer>) -> Option<Handle<Node>> {
    let mut clips = graph.try_get(player).ok()?.animations().iter();
    let bone = clips.find_map(|clip| clip.root_motion_settings_ref())?.node;
    graph.is_valid_handle(bone).then_some(bone)
}

/// The world velocity of the machine's last root motion, which spans `dt` seconds. `None` if there
/// is no root motion, or it cannot be trusted.
pub fn root_velocity(
    graph: &Graph,
    machine: &AnimationBlendingStateMachine,
    dt: f32,
) -> Option<Vec3> {
    let bone = root_bone(graph, machine.animation_player())?;
    if machine.machine().pose().poses().is_empty() {
        return None;
    }
    // The machine's own result is blended towards every layer, even one that leaves the bone alone.
    let step = machine
        .machine()
        .layers()
        .iter()
        .filter(|layer| layer.pose().poses().contains_key(&bone))
        .map(|layer| {
            let step = layer
                .pose()
                .root_motion()
                .map(|motion| motion.delta_position);
            (step.unwrap_or_default(), layer.weight())
        })
        .reduce(|(below, _), (step, weight)| (below.lerp(&step, weight), weight))
        .map_or(Vec3::zeros(), |(step, _)| step);
    let velocity = nodes::world_matrix(graph, graph[bone].parent()).transform_vector(&step) / dt;
    (velocity.norm() < ROOT_MOTION_LEAP).then_some(velocity)
}
