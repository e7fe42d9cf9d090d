//! Finds how the chest should face before it is aimed: as its own clip has it, whatever the legs do.
//!
//! | The chest is posed by | What is taken out |
//! |---|---|
//! | An action | Nothing. The overlay has put the chest over the action's own hips |
//! | A masked layer of the machine | How the hips differ from those of that layer's clip |
//! | The machine's first layer | The yaw that a strafe adds |

use super::{
    writer::{part_of, BodyWriter, Rotation},
    UpperBodyInput,
};
use crate::geometry::{angle_about, ease, turn_about, Vec3};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    generic_animation::value::{TrackValue, ValueBinding},
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine as StateMachine, MachineLayer},
            AnimationPose,
        },
        graph::Graph,
        node::Node,
    },
};

/// A layer with more weight than this is seen more than what is under it.
const PREVAILS: f32 = 0.5;
/// Seconds over which what is read from the machine is smoothed, since its poses cut from state to state.
const CUT_TIME: f32 = 0.06;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct SteadyChest {
    /// The orientation of the hips in the masked layer's clip, as an axis as long as its angle.
    layer_hips: Vec3,
    layer_weight: f32,
    /// Radians to the left from the chest to the first layer's chest.
    strafe_yaw: f32,
}

impl SteadyChest {
    /// The orientation for the chest. Call with the pose as the overlays have left it.
    pub fn find(&mut self, bones: &BodyWriter, input: &UpperBodyInput, dt: f32) -> Rotation {
        let (chest, share) = (bones.orientation(bones.chest()), ease(dt, CUT_TIME));
        let layers = layers(bones.graph, input.machine);
        if let Some(first) = layers.first() {
            let own = bones.orientation_with(bones.chest(), |it| rotation_in(first.pose(), it));
            let yaw = angle_about(chest * Vec3::x(), own * Vec3::x(), Vec3::y());
            self.strafe_yaw += (yaw - self.strafe_yaw) * share;
        }

        let poses = |layer: &MachineLayer, bone| rotation_in(layer.pose(), bones.handle(bone));
        let mut further = layers.iter().skip(1);
        let layer = further.rfind(|it| it.weight() > 0.0 && poses(it, bones.chest()).is_some());
        // A mask may take in some of the spine too.
        let mut below = bones.body.spine.iter().rev().copied();
        let hips = layer.and_then(|layer| below.find(|bone| poses(layer, *bone).is_none()));
        let hips = hips.unwrap_or(bones.hips());
        if let Some(own) = layer.and_then(|layer| unmasked_orientation(bones, layer, hips)) {
            self.layer_hips = self.layer_hips.lerp(&own.scaled_axis(), share);
        }
        let weight = layer.map_or(0.0, |layer| layer.weight().min(1.0));
        self.layer_weight += (weight - self.layer_weight) * share;

        let by_layer = Rotation::new(self.layer_hips) * bones.orientation(hips).inverse();
        let by_strafe = turn_about(Vec3::y(), self.strafe_yaw * (1.0 - self.layer_weight));
        let turn = part_of(by_layer, self.layer_weight) * by_strafe;
        part_of(turn, 1.0 - input.action_weight) * chest
    }
}

/// Whether a layer above the first poses an arm, as one that carries a weapon does.
pub fn layer_holds_an_arm(bones: &BodyWriter, machine: Handle<Node>) -> bool {
    let arms = bones.body.arms.each_ref();
    let arms = arms.map(|arm| bones.handle(arm.upper));
    let poses = |layer: &MachineLayer, arm| rotation_in(layer.pose(), arm).is_some();
    let mut further = layers(bones.graph, machine).iter().skip(1);
    further.any(|layer| layer.weight() > PREVAILS && arms.iter().any(|arm| poses(layer, *arm)))
}

fn layers(graph: &Graph, machine: Handle<Node>) -> &[MachineLayer] {
    let machine = graph.try_get_of_type::<StateMachine>(machine);
    machine.map_or(&[], |machine| machine.machine().layers())
}

fn rotation_in(pose: &AnimationPose, bone: Handle<Node>) -> Option<Rotation> {
    let mut values = pose.poses().get(&bone)?.values.values.iter();
    values.find_map(|value| match (&value.binding, &value.value) {
        (ValueBinding::Rotation, TrackValue::UnitQuaternion(rotation)) => Some(*rotation),
        _ => None,
    })
}

/// How the layer would turn a bone that it masks out. The poses of its states still have that bone.
fn unmasked_orientation(bones: &BodyWriter, layer: &MachineLayer, bone: usize) -> Option<Rotation> {
    let in_state = |state| {
        let state = layer.states().try_borrow(state).ok()?;
        let pose = state.pose(layer.nodes()).ok()?;
        Some(bones.orientation_with(bone, |node| rotation_in(&pose, node)))
    };
    let orientation = match layer.transitions().try_borrow(layer.active_transition()) {
        Ok(transition) => {
            let (from, to) = (in_state(transition.source())?, in_state(transition.dest())?);
            part_of(to * from.inverse(), transition.blend_factor()) * from
        }
        Err(_) => in_state(layer.active_state())?,
    };
    orientation.coords.sum().is_finite().then_some(orientation)
}
