//! Feeds a character's movement to its animation state machine.

mod actions;
mod checks;
mod cues;
mod draw;
mod drive;
mod model;
mod parameters;
mod reading;
mod resume;
mod tick;
mod upper_body;

pub use parameters::AnimatorParameters;
pub use upper_body::find_bone;

use super::movement::character_at;
use crate::{
    engine::{clips::Playback, inherit_settings, KnownGood, PoseStage, Reported, Saved},
    geometry::Vec3,
    present::{
        animation::{Actions, CuePlayer, DirectionalClip, Directions, MoveClips, Pace, Reactions},
        locomotion::{ClipSpeed, Gaits, Locomotion},
        take_back_copied_fall, CameraAim, Pipeline, UpperBody,
    },
    scripts::shared::scene_link::SceneLink,
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use model::Model;
use smart_default::SmartDefault;
use std::mem::take;

/// Sets the parameters of the state machine under a character, fits its gaits to the character's speed,
/// and plays strafes, jumps, landings, slides, the clips that modes ask for and actions over it.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e3b94f07-8a61-4c2d-97e5-4f0d1a6b2c83")]
#[visit(optional)]
pub struct CharacterAnimator {
    /// The clips whose rate and stride follow the character's speed, so that feet do not skate.
    pub clip_speeds: InheritableVariable<Vec<ClipSpeed>>,
    /// The speed over which the Running rule is true, in m/s (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    #[default(2.4.into())]
    pub run_speed: InheritableVariable<f32>,
    /// Moves the character by the state machine's root motion. Clips then play at their own speed,
    /// and the parameters report the speed that input asks for.
    pub root_motion: InheritableVariable<bool>,
    /// The names of the states in which the character cannot jump.
    pub no_jump_states: InheritableVariable<Vec<String>>,
    /// The state machine. Unassigned: the first under the character.
    pub state_machine: InheritableVariable<Handle<Node>>,
    /// The clips that are blended into each gait while the character moves sideways or backwards.
    pub directional_clips: InheritableVariable<Vec<DirectionalClip>>,
    /// The clip that plays once as a jump starts. An empty name leaves that to the state machine.
    pub take_off_clip: InheritableVariable<String>,
    /// The clip that plays once after that, for the jump's flight. An empty name has none.
    pub jump_clip: InheritableVariable<String>,
    /// A humanoid leaps with a long stride of its run, in a running jump and in a jump in the air.
    #[default(true.into())]
    pub leaps: InheritableVariable<bool>,
    /// The clip that plays after a landing on the spot. An empty name has none.
    pub landing_clip: InheritableVariable<String>,
    /// The clip that plays after a hard landing, even on the move. An empty name has none.
    pub hard_landing_clip: InheritableVariable<String>,
    /// The speed of a fall from which its landing is hard, in m/s (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.5)]
    #[default(8.0.into())]
    pub hard_landing_speed: InheritableVariable<f32>,
    /// The clip that plays while sliding down a steep face. An empty name has none.
    pub slide_clip: InheritableVariable<String>,
    /// The clips for a Traversal's moves.
    pub move_clips: MoveClips,
    /// The state machine's names for its parameters. An empty one is unused.
    pub parameters: AnimatorParameters,
    /// Starts the names of rules that are true in one mode each, such as "mode_swim" and "mode_fly".
    #[default("mode_".to_owned().into())]
    pub mode_prefix: InheritableVariable<String>,

    #[reflect(hidden)]
    #[visit(rename = "Edits")]
    #[component(include)]
    pose: Pipeline,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[component(include)]
    camera_aim: Saved<CameraAim>,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// What lasts from tick to tick, and through a save or a copy.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Live {
    playback: Playback,
    model: Model,
    /// The character's up in the last update.
    up: Option<Vec3>,
    /// Tells a change of the machine's states.
    states: Option<u64>,
    gaits: Gaits,
    locomotion: Locomotion,
    /// The values of the two rules that stay true until the machine is free to act on them.
    jump_start: bool,
    landed: bool,
    pace: Pace,
    /// Degrees to the right of its front that the character last moved by, while it strafes.
    angle: Option<f32>,
    directions: Directions,
    reactions: Reactions,
    actions: Actions,
    cues: CuePlayer,
    upper_body: UpperBody,
    #[visit(skip)]
    known_good: KnownGood<[f32; 2]>,
    #[visit(skip)]
    mode: &'static str,
    /// The mode whose rule was last set in the machine.
    ruled_mode: String,
    /// Whether the machine was between states when it was last fed.
    was_blending: bool,
    /// The lengths of the tick before last, and of the last. A clip is posed before it is advanced,
    /// so the root motion that can be read now is that of the tick before last.
    past_dts: [f32; 2],
    root_velocity: Option<Vec3>,
    /// The part of that velocity which is left from the last state, and the ticks since that ended.
    root_lag: Vec3,
    ticks_in_state: u8,
    /// Radians that an action has asked to have the model steered by.
    action_steering: f32,
    /// Whether the last update had a machine, and so told the movement script what it allows.
    is_feeding: bool,
    /// Whether the character was last moved by the root motion of the machine or of an action.
    #[visit(rename = "WasMovingIt")]
    gave_root_motion: bool,
    #[visit(skip)]
    machine: Handle<Node>,
    /// Finds the machine again after a load or in a copy.
    machine_path: Option<Vec<String>>,
    #[visit(skip)]
    reported: Reported<CharacterAnimator>,
}

impl CharacterAnimator {
    /// The character's [mode](crate::SlopeMovement::mode) as of the last update, and empty before the first.
    pub fn mode(&self) -> &'static str {
        self.live.mode
    }

    /// Takes up the state that the script on `node` has come with, in a saved game or a copy.
    fn resume(&mut self, graph: &mut Graph, node: Handle<Node>, has_drifted: bool) {
        let body = character_at(graph, node).unwrap_or(node);
        let (mut live, mut pose) = (take(&mut self.live), take(&mut self.pose));
        live.resume(&mut pose, graph, body, self, has_drifted);
        (self.live, self.pose) = (live, pose);
    }
}

impl ScriptTrait for CharacterAnimator {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let (graph, node) = (&mut ctx.scene.graph, ctx.handle);
        let scene = self.link.join(graph);
        let has_drifted = scene.lock().has_run_unscripted(graph);
        if let Some(body) = character_at(graph, node).filter(|body| *body != node) {
            scene.lock().animators.insert(body, node);
        }
        self.resume(graph, node, has_drifted);
        let reported = &mut self.live.reported;
        self.pose
            .stages
            .report_damage(|_| reported.on(&graph[node]));
        self.live
            .report_damage(|live| live.reported.on(&graph[node]));
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        let (graph, node) = (&mut ctx.scene.graph, ctx.node_handle);
        if self.link.shared().is_none() {
            // A copy that has never started still has its original's handles.
            if !graph.is_valid_handle(node) {
                return Ok(());
            }
            self.resume(graph, node, false);
        }
        let body = character_at(graph, node);
        take_back_copied_fall(graph, body.unwrap_or(node));
        self.pose.take_back(graph, body.unwrap_or(node));
        if let Some((body, scene)) = body.zip(self.link.shared()) {
            scene.lock().animators.remove(&body);
        }
        if let Some(body) = body {
            self.live.release_movement(&mut graph[body]);
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let body = character_at(&ctx.scene.graph, ctx.handle).unwrap_or(ctx.handle);
        let scene = self.link.update_posing(ctx, body, PoseStage::Animator);
        let tick = scene.lock().tick;
        self.pose.prepare(&mut ctx.scene.graph, body, tick);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(scene) = self.link.late(message) {
            let (graph, scene) = (&mut ctx.scene.graph, &mut *scene.lock());
            let (mut live, mut pose) = (take(&mut self.live), take(&mut self.pose));
            live.actions.ended.clear();
            pose.stages.overlays.signals.clear();
            if !self.animate(&mut live, &mut pose, graph, scene, ctx.handle, ctx.dt) {
                live.actions.abandon();
                pose.stages.overlays.clear();
            }
            if let Ok(machine) = graph.try_get_of_type::<StateMachine>(live.machine) {
                scene.clips.note_recorded(machine.animation_player());
            }
            (self.live, self.pose) = (live, pose);
        }
        Ok(())
    }
}
