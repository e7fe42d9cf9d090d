//! The foot placement script: its settings, its events and its place in the engine's tick.

mod update;

use super::shared::{checked::reports_twin, scene_link::SceneLink};
use crate::{
    engine::{inherit_settings, rig::Tracker, KnownGood, PoseStage, Reported, Saved},
    fit::LegRig,
    geometry::{saved_fields, visit_as_saved},
    present::{take_back_copied_fall, Edits, Placer},
    SlopeMovement, SurfaceTag,
};
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{collider::Collider, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use smart_default::SmartDefault;

/// Stands the model's feet on the ground, and tells when each comes down.
///
/// Put it on the body, beside a [`SlopeMovement`]. It finds the legs by itself. It changes only
/// what is drawn: the capsule and the movement are the same without it.
///
/// ```
/// use fyrox::scene::node::Node;
/// use surefoot::FootPlacement;
///
/// fn kick_up_dust(character: &Node) {
///     for step in character.try_get_script().map_or(&[][..], FootPlacement::footsteps) {
///         println!("{} came down on {} at {}", step.foot, step.collider, step.point);
///     }
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "6f2c9b41-8d7e-4a35-b1c8-e05a73d94f26")]
#[visit(optional)]
pub struct FootPlacement {
    /// Off fades back to the clip's own pose, and ends the footsteps.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// Keeps a planted foot where it was put through starts, stops and turns, and steps to catch up.
    #[default(true.into())]
    pub hold_feet: InheritableVariable<bool>,
    /// How much the body leans into acceleration and turns (0 to 3). At 0 it does not.
    #[reflect(min_value = 0.0, max_value = 3.0, step = 0.1)]
    #[default(1.0.into())]
    pub lean: InheritableVariable<f32>,
    /// The share of the ground's slope that an animal, or a rig with no legs to bend, tilts by (0 to 1).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.1)]
    #[default(1.0.into())]
    pub tilt: InheritableVariable<f32>,
    /// The legs to place. Empty: the limbs that reach the floor in the model's rest pose.
    pub legs: InheritableVariable<Vec<LegBones>>,

    #[reflect(hidden)]
    #[component(include)]
    edits: Edits,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// One leg, by the bones at its ends.
#[derive(Visit, Reflect, Debug, Clone, Copy, Default, PartialEq, TypeUuidProvider)]
#[type_uuid(id = "a83d5e17-42c9-4b6f-9e08-7c1f2b6d50e4")]
#[visit(optional)]
pub struct LegBones {
    /// The highest bone that is to turn.
    pub thigh: Handle<Node>,
    /// The bone that stands on the ground. It may hang from the leg or from the root.
    pub foot: Handle<Node>,
}

/// A foot has come down. It is also a script message, from a character that
/// [sends messages](SlopeMovement::set_sends_messages).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// The character's body.
    pub character: Handle<Node>,
    /// The foot's bone, or the last bone of a leg that has none.
    pub foot: Handle<Node>,
    /// Where it meets the ground, in world space.
    pub point: Vector3<f32>,
    /// The ground's unit normal there.
    pub normal: Vector3<f32>,
    /// What it has come down on.
    pub collider: Handle<Collider>,
    /// The tag of its [`Surface`](crate::Surface).
    pub tag: SurfaceTag,
}

impl ScriptMessagePayload for Footstep {}

/// The running state. A saved game and a copy go on with it.
#[derive(Debug, Clone, Default)]
struct Live {
    tracker: Tracker,
    layout: Option<Layout>,
    placer: Placer,
    /// Seconds for which the script or the movement has been off.
    off_for: f32,
    /// Seconds of the ticks since the last plan in which the level could not be seen.
    missed: f32,
    footsteps: Vec<Footstep>,
    sends_messages: bool,
    known_good: KnownGood<[f32; 2]>,
    reported: Reported<FootPlacement>,
}

saved_fields!(
    Live: tracker, placer, off_for, missed; layout, footsteps, sends_messages, known_good, reported
);

visit_as_saved!(Live);

/// The legs of one model.
#[derive(Debug, Clone)]
struct Layout {
    rig: LegRig,
    /// The `legs` setting that the rig was laid out for.
    named: Vec<LegBones>,
    /// The legs that the rig has.
    found: Vec<LegBones>,
}

impl FootPlacement {
    /// The feet that came down in the last tick. Read it once a tick to see each once.
    pub fn footsteps(&self) -> &[Footstep] {
        &self.live.footsteps
    }

    /// The legs that are being placed, as of the last tick. A leg with no foot has its last bone for one.
    pub fn found_legs(&self) -> impl Iterator<Item = LegBones> + '_ {
        let layouts = self.live.layout.iter();
        layouts.flat_map(|layout| layout.found.iter().copied())
    }
}

impl ScriptTrait for FootPlacement {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let live = &mut *self.live;
        // A copy has come with its original's handles and warnings.
        live.tracker.restart();
        live.placer.restart();
        live.layout = None;
        live.footsteps.clear();
        live.known_good = KnownGood::default();
        live.reported = Reported::default();
        self.live
            .report_damage(|live| live.reported.on(&ctx.scene.graph[ctx.handle]));
        take_back_copied_fall(&mut ctx.scene.graph, ctx.handle);
        self.edits
            .undo_under(&mut ctx.scene.graph, ctx.handle, |_| None);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        // By then every platform has moved, and the model has been turned and posed.
        self.link.update_posing(ctx, ctx.handle, PoseStage::Feet);
        self.edits.undo(&mut ctx.scene.graph);
        self.live.sends_messages = ctx.scene.graph[ctx.handle]
            .try_get_script()
            .is_some_and(SlopeMovement::sends_messages);
        if self.live.sends_messages {
            // The engine warns of each message that has no subscriber. This subscriber is no node.
            ctx.message_dispatcher
                .subscribe_to::<Footstep>(Handle::NONE);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        let Some(scene) = self.link.late(message) else {
            return Ok(());
        };
        let (graph, body) = (&mut ctx.scene.graph, ctx.handle);
        if reports_twin(&graph[body], ctx.script_index, &mut self.live.reported) {
            return Ok(());
        }
        self.update(graph, &mut scene.lock(), body, ctx.dt);
        if self.live.sends_messages {
            for footstep in &self.live.footsteps {
                ctx.message_sender.send_global(*footstep);
            }
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        if ctx.scene.graph.is_valid_handle(ctx.node_handle) {
            take_back_copied_fall(&mut ctx.scene.graph, ctx.node_handle);
            self.edits
                .undo_under(&mut ctx.scene.graph, ctx.node_handle, |_| None);
        }
        Ok(())
    }
}
