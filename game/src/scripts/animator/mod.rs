//! Feeds a character's movement to its animation state machine.

mod checks;
mod cues;
mod feed;

mod parameters;
mod resume;

pub use parameters::AnimatorParameters;

use super::movement::character_at;
use crate::{
    engine::{clips::Playback, Reported, Saved},
    geometry::Vec3,
    present::{
        animation::{
            ActionEnd, Actions, BodyPart, ClipSpeed, CuePlayer, DirectionalClip, Directions,
            MoveClips, Overlays, Pace, Reactions,
        },
        Edits,
    },
    scripts::shared::scene_link::SceneLink,
    SlopeMovement,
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
use smart_default::SmartDefault;
use std::mem::take;

/// Sets the parameters of the state machine under a character and the speed of its clips, and plays
/// strafing, landings, slides, the clips that modes ask for and actions over it.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e3b94f07-8a61-4c2d-97e5-4f0d1a6b2c83")]
#[visit(optional)]
pub struct CharacterAnimator {
    /// The clips whose playback follows the character's speed, so that feet do not skate.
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
    edits: Edits,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// What lasts from tick to tick, and through a save or a copy.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Live {
    playback: Playback,
    overlays: Overlays,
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
    /// Plays a clip once over whatever the state machine shows, in place of any other action. The
    /// clip may be in any animation player under the character. On the whole body, a clip that
    /// travels moves the character, which cannot jump meanwhile.
    ///
    /// ```
    /// use surefoot::{BodyPart, CharacterAnimator};
    ///
    /// fn each_tick(animator: &mut CharacterAnimator, wants_to_roll: bool) {
    ///     if wants_to_roll && animator.action().is_none() {
    ///         animator.play_action("Roll", BodyPart::Whole);
    ///     }
    ///     for end in animator.ended_actions() {
    ///         println!("{} is over", end.clip);
    ///     }
    /// }
    /// ```
    pub fn play_action(&mut self, clip: &str, part: BodyPart) {
        self.live.actions.request(Some((clip, part)));
    }

    /// The character's [mode](SlopeMovement::mode) as of the last update, and empty before the first.
    pub fn mode(&self) -> &'static str {
        self.live.mode
    }

    /// Fades the action out early.
    pub fn stop_action(&mut self) {
        self.live.actions.request(None);
    }

    /// The clip of the action that is playing, or is about to.
    pub fn action(&self) -> Option<&str> {
        self.live.actions.current()
    }

    /// The actions that ended in the last update. Read it once a tick: every action is in it once,
    /// even one that could not be played.
    pub fn ended_actions(&self) -> &[ActionEnd] {
        &self.live.actions.ended
    }

    /// Takes up the state that the script on `node` has come with, in a saved game or a copy.
    fn resume(&mut self, graph: &mut Graph, node: Handle<Node>, has_drifted: bool) {
        let body = character_at(graph, node).unwrap_or(node);
        self.edits.undo_under(graph, body);
        self.live
            .resume(graph, body, *self.state_machine, has_drifted);
    }
}

impl ScriptTrait for CharacterAnimator {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let has_drifted = self.link.join(graph).lock().has_run_unscripted(graph);
        self.resume(graph, ctx.handle, has_drifted);
        self.live
            .report_damage(|live| live.reported.on(&graph[ctx.handle]));
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        if self.link.shared().is_none() {
            // A copy that has never started still has its original's handles.
            if !graph.is_valid_handle(ctx.node_handle) {
                return Ok(());
            }
            self.resume(graph, ctx.node_handle, false);
        }
        self.edits.undo(graph);
        self.live.change_machine(graph, Handle::NONE);
        let character = character_at(graph, ctx.node_handle).filter(|_| self.live.gave_root_motion);
        if let Some(movement) =
            character.and_then(|body| graph[body].try_get_script_mut::<SlopeMovement>())
        {
            movement.set_root_motion(None);
            movement.set_jump_vetoed_by_animation(false);
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.edits.undo(&mut ctx.scene.graph);
        self.link.update_late(ctx);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(scene) = self.link.late(message) {
            let graph = &mut ctx.scene.graph;
            let mut live = take(&mut self.live);
            let mut edits = take(&mut self.edits);
            live.actions.begin_tick();
            let has_animated = self.animate(&mut live, &mut edits, graph, ctx.handle, ctx.dt);
            if !has_animated {
                live.actions.abandon();
            }
            if let Ok(machine) = graph.try_get_of_type::<StateMachine>(live.machine) {
                scene.lock().clips.note_recorded(machine.animation_player());
            }
            self.live = live;
            self.edits = edits;
        }
        Ok(())
    }
}
