//! The order in which a character's pose is made, whatever the slots of its scripts:
//!
//! ```text
//! engine             state machine
//! Pipeline::prepare  strafes, jumps and landings -> inertialization -> moves and actions
//!                    [the capsule measures]
//! late updates       leap -> legs -> upper body -> hands -> feet -> fall
//! ```
//!
//! Every stage writes through [`Edits`], and the next tick starts by taking all of them back.

use super::{Bones, Edits, FallEdits, Inertia, Local};
use crate::{
    engine::{self, rig::Instance, Saved, SceneState},
    present::animation::{machine, ClipSignal, Overlays, Pass},
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
};
use std::mem::take;

/// The stages up to the capsule's measure. The script that animates offers it as a component.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    /// Of every stage but the feet.
    pub edits: Edits,
    pub stages: Saved<Stages>,
}

#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct Stages {
    pub overlays: Overlays,
    pub inertia: Inertia,
    /// The seconds by which the next pose is later than the last.
    pub dt: f32,
    /// Whether a ragdoll makes the next pose.
    is_limp: bool,
    /// The skeleton's bones. A copy finds its own bones by their places in this list.
    handles: Vec<Handle<Node>>,
    #[visit(skip)]
    pub bones: Bones,
    /// Whether those have this tick's pose.
    #[visit(skip)]
    are_bones_read: bool,
    #[visit(skip)]
    pub machine: Handle<Node>,
    #[visit(skip)]
    pub footwork: Footwork,
    /// The scene's tick for which the pose has been prepared.
    #[visit(skip)]
    tick: u64,
}

/// What the earlier stages tell foot placement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footwork {
    /// Whether the pose is a gait whose stride has been fitted to the speed.
    pub is_striding: bool,
    /// The thigh of a leg whose foot is being planted, and must not be lifted.
    pub planted_thigh: Handle<Node>,
    /// How much a look, an aim, a push or a move holds the trunk, from 0 to 1. A lean would take it off its mark.
    pub steadiness: f32,
}

/// The edits are saved under the field's own name, and the rest beside them.
impl Visit for Pipeline {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.stages.visit("Pose", visitor)?;
        self.edits.visit(name, visitor)
    }
}

impl Pipeline {
    /// Takes the last tick's edits back, and blends this tick's overlays and inertia into the
    /// machine's pose. Only the first call in a tick does anything.
    pub fn prepare(&mut self, graph: &mut Graph, body: Handle<Node>, tick: u64) {
        if std::mem::replace(&mut self.stages.tick, tick) == tick {
            return;
        }
        self.take_back(graph, body);
        let stages = &mut *self.stages;
        stages.footwork = Footwork::default();

        let dt = if engine::is_paused(graph) {
            0.0
        } else {
            stages.dt
        };
        if stages.is_limp {
            stages.inertia.stop();
        }
        let has_overlays = [Pass::Locomotion, Pass::Covering]
            .into_iter()
            .any(|pass| stages.overlays.has_any(pass));
        stages.are_bones_read = has_overlays || stages.inertia.is_active();
        if !stages.are_bones_read {
            // Most ticks only note the machine's pose, for a cut that may follow.
            let nodes = stages.handles.iter().map(|bone| graph.try_get_node(*bone));
            let pose = nodes.map(|node| {
                node.map_or(Local::default(), |node| Local::of(node.local_transform()))
            });
            return stages.inertia.remember(pose, dt);
        }
        stages.bones.read(graph);
        // Only what is under the moves and the actions is cut. They fade, and keep their own timing.
        // But a ragdoll's pose has to go over into theirs too.
        let is_from_ragdoll = stages.inertia.is_from_ragdoll();
        stages.blend(graph, Pass::Locomotion);
        if !is_from_ragdoll {
            stages.inertia.apply(&mut stages.bones, dt);
        }
        stages.blend(graph, Pass::Covering);
        if is_from_ragdoll {
            stages.inertia.apply(&mut stages.bones, dt);
        }
        stages.bones.write(graph, &mut self.edits);
    }

    /// Blends in the overlays that are drawn, but that the capsule does not follow.
    pub fn draw(&mut self, graph: &mut Graph) {
        let stages = &mut *self.stages;
        if stages.overlays.has_any(Pass::Drawn) {
            if !stages.are_bones_read {
                stages.bones.read(graph);
            }
            stages.blend(graph, Pass::Drawn);
            stages.bones.write(graph, &mut self.edits);
        }
    }

    /// Takes back all edits of the body's pose.
    pub fn take_back(&mut self, graph: &mut Graph, body: Handle<Node>) {
        take_back_feet(graph, body);
        self.edits.undo(graph);
    }

    /// Takes up the state of a saved game or a copy, whose bones may have other handles.
    pub fn resume(&mut self, graph: &mut Graph, body: Handle<Node>, model: Option<&Instance>) {
        take_back_copied_fall(graph, body);
        if let Some(mut feet) = feet_edits(graph, body).map(take) {
            feet.undo_under(graph, body, |_| None);
        }
        let stages = &mut *self.stages;
        stages.tick = 0;
        stages.bones = model.map_or_else(Bones::default, |model| Bones::of(graph, model));
        let old = stages.note_handles();
        let new = Some(&stages.handles).filter(|new| new.len() == old.len());
        let counterpart = |bone| Some(new?[old.iter().position(|old| *old == bone)?]);
        self.edits.undo_under(graph, body, counterpart);
    }
}

impl Stages {
    /// Call when the model's nodes have changed. `None` is a model with no skeleton.
    pub fn change_model(&mut self, graph: &Graph, model: Option<&Instance>) {
        let mut bones = model.map_or_else(Bones::default, |model| Bones::of(graph, model));
        self.inertia.carry_over(&self.bones, &bones);
        self.overlays.bind_again(graph, &mut bones);
        for bone in &mut bones.list {
            let old = self.bones.list.iter().find(|old| old.handle == bone.handle);
            (bone.uncovered, bone.unlayered) =
                old.map_or((1.0, 1.0), |it| (it.uncovered, it.unlayered));
        }
        self.bones = bones;
        self.note_handles();
    }

    /// Returns the handles that were noted before.
    fn note_handles(&mut self) -> Vec<Handle<Node>> {
        let skeleton = &self.bones.list[..self.bones.skeleton_count];
        let handles = skeleton.iter().map(|bone| bone.handle);
        std::mem::replace(&mut self.handles, handles.collect())
    }

    pub fn is_limp(&self) -> bool {
        self.is_limp
    }

    /// Says whether a ragdoll makes the next pose, which is then left as it is.
    pub fn set_limp(&mut self, is_limp: bool) {
        let was_limp = std::mem::replace(&mut self.is_limp, is_limp);
        if was_limp && !is_limp {
            self.inertia.leave_ragdoll();
        }
    }

    fn blend(&mut self, graph: &mut Graph, pass: Pass) {
        if self.is_limp || !self.overlays.has_any(pass) {
            return;
        }
        if let Ok(node) = graph.try_get_of_type::<StateMachine>(self.machine) {
            for bone in &mut self.bones.list {
                bone.unlayered = machine::first_layer_share(node.machine(), bone.handle);
            }
        }
        self.overlays
            .blend(graph, self.machine, &mut self.bones, pass);
    }
}

fn fall_edits(graph: &mut Graph, body: Handle<Node>) -> Option<&mut Edits> {
    let node = graph.try_get_node_mut(body).ok()?;
    Some(&mut node.try_get_script_component_mut::<FallEdits>()?.0)
}

/// A fall is posed last, and so is taken back before any script's update.
pub fn take_back_falls(graph: &mut Graph, scene: &mut SceneState) {
    for body in scene.fallen_poses.drain(..) {
        if let Some(mut edits) = fall_edits(graph, body).map(take) {
            edits.undo(graph);
            // The script gets the emptied list back, to reuse its memory.
            fall_edits(graph, body)
                .into_iter()
                .for_each(|it| *it = take(&mut edits));
        }
    }
}

/// The same outside a tick, when the edits may have come with a saved game or a copy.
pub fn take_back_copied_fall(graph: &mut Graph, body: Handle<Node>) {
    if let Some(mut edits) = fall_edits(graph, body).map(take) {
        edits.undo_under(graph, body, |_| None);
    }
}

/// The edits of the first script on `body` that places the feet.
fn feet_edits(graph: &mut Graph, body: Handle<Node>) -> Option<&mut Edits> {
    let offered = graph
        .try_get_node_mut(body)
        .ok()?
        .try_get_script_component_mut::<Edits>();
    offered.filter(|edits| !edits.is_empty())
}

/// The feet are placed last, and so are taken back first.
fn take_back_feet(graph: &mut Graph, body: Handle<Node>) {
    let Some(mut edits) = feet_edits(graph, body).map(take) else {
        return;
    };
    edits.undo(graph);
    // The script gets the emptied list back, to reuse its memory.
    if let Some(offered) = graph[body].try_get_script_component_mut::<Edits>() {
        *offered = edits;
    }
}

/// What the body's animator tells of this tick's pose.
pub fn footwork(graph: &Graph, scene: &SceneState, body: Handle<Node>) -> Footwork {
    let node = graph.try_get_node(scene.animator_of(body)).ok();
    let pipeline = node.and_then(|node| node.try_get_script_component::<Pipeline>());
    pipeline.map_or_else(Footwork::default, |pipeline| pipeline.stages.footwork)
}

/// Adds to the signals of the body's animator, which has had its late update.
pub fn add_signals(
    graph: &mut Graph,
    scene: &SceneState,
    body: Handle<Node>,
    signals: Vec<ClipSignal>,
) {
    let node = graph.try_get_node_mut(scene.animator_of(body)).ok();
    if let Some(pipeline) = node.and_then(|node| node.try_get_script_component_mut::<Pipeline>()) {
        pipeline.stages.overlays.signals.extend(signals);
    }
}

/// Gives the skeleton under `body` the pose that the capsule is fitted to.
pub fn prepare_pose(graph: &mut Graph, scene: &SceneState, body: Handle<Node>) {
    let node = scene.animator_of(body);
    let offered = |graph: &mut Graph| -> Option<Pipeline> {
        let pipeline = graph
            .try_get_node_mut(node)
            .ok()?
            .try_get_script_component_mut::<Pipeline>()?;
        (pipeline.stages.tick != scene.tick).then(|| take(pipeline))
    };
    match offered(graph) {
        Some(mut pipeline) => {
            pipeline.prepare(graph, body, scene.tick);
            if let Some(offered) = graph[node].try_get_script_component_mut::<Pipeline>() {
                *offered = pipeline;
            }
        }
        None => take_back_feet(graph, body),
    }
}
