//! One tick of the animator.

use super::{checks, drive::Output, reading::Reading, CharacterAnimator, Live};
use crate::{
    engine::{self, RagdollState, SceneState},
    present::{
        animation::{machine, Character, OverlayStack, Rank, ReactionSettings},
        locomotion::{GaitSettings, Legs},
        Pipeline,
    },
    scripts::{movement::find_character, shared::checked::report_once},
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
};
use std::mem::take;

impl CharacterAnimator {
    /// Runs one tick. Returns false if there is nothing to animate.
    pub(super) fn animate(
        &self,
        live: &mut Live,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        node: Handle<Node>,
        dt: f32,
    ) -> bool {
        let mut reporter = live.reported.on(&graph[node]);
        if let Some((kind, message)) = live.actions.fault.take() {
            reporter.fault(kind, &message);
        }
        let settings = live.known_good.in_range(
            self,
            [*self.run_speed, *self.hard_landing_speed],
            &mut reporter,
        );
        let Some(body) = find_character(graph, node, &mut reporter) else {
            return false;
        };
        let handle = checks::find_state_machine(
            graph,
            body,
            *self.state_machine,
            live.machine,
            &mut reporter,
        );
        if handle.is_some() {
            report_once(graph, node, self, &mut reporter);
        }
        self.follow_machine(live, pose, graph, body, handle.unwrap_or_default());
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return false;
        };
        let mode = movement.mode();
        live.mode = mode;
        match graph.try_get_mut_of_type(live.machine) {
            Ok(machine) if live.ruled_mode != mode => self.set_mode_rule(live, machine, mode),
            _ => {}
        }
        pose.stages.dt = dt;
        pose.stages
            .set_limp(scene.joint_index.ragdoll(body) == RagdollState::Limp);

        let output = settings.play_over_machine(live, pose, graph, scene, body, dt);
        if pose.stages.overlays.cover(&Rank::ACTIONS) > 0.0 {
            if let Some(capsule) = graph[body].try_get_script_mut::<DynamicCapsule>() {
                capsule.note_action();
            }
        }
        if output.is_none() || !engine::is_paused(graph) {
            live.drive_movement(&mut graph[body], output.as_ref());
        }
        output.is_some()
    }

    /// Feeds the machine, plays the overlays and poses what is drawn. `None` with no machine or no clips.
    fn play_over_machine(
        &self,
        live: &mut Live,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        tick_length: f32,
    ) -> Option<Output> {
        let dt = if engine::is_paused(graph) {
            0.0
        } else {
            tick_length
        };
        let state_machine = graph.try_get_of_type::<StateMachine>(live.machine).ok()?;
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let (capsule, size) = (movement.capsule(), movement.size());
        let up = movement
            .up()
            .unwrap_or_else(|| engine::standing_up(graph, body, capsule, None));
        live.up = Some(up);
        live.follow_model(&mut pose.stages, graph, body, up, None, dt);

        let is_blending = machine::is_blending(state_machine.machine());
        let has_fallen = scene.joint_index.has_fallen(body);
        let reading = self.read(live, graph, body, is_blending, has_fallen, dt)?;
        let states = machine::states_signature(state_machine);
        let has_changed_state = live
            .states
            .replace(states)
            .is_some_and(|last| last != states);
        if has_changed_state {
            pose.stages.inertia.cut();
        }
        if *self.root_motion {
            live.follow_root_motion(graph, state_machine, &reading, has_changed_state, dt);
        } else {
            live.root_velocity = None;
        }
        live.past_dts = [live.past_dts[1], tick_length];
        let mut output = Output {
            machine_vetoes_jump: machine::is_in_any(state_machine.machine(), &self.no_jump_states),
            machine_velocity: live.root_velocity,
            course: None,
        };
        if reading.is_active || has_fallen {
            self.set_parameters(
                graph.try_get_mut_of_type(live.machine).ok()?,
                &reading.values,
            );
        }

        // The model is lent to the stack, which the rest of the state works on.
        let model = take(&mut live.model);
        let character = Character {
            body,
            size,
            up,
            model: model.tracker.instance(),
        };
        let has_clips =
            OverlayStack::of(graph, character, live.machine, &mut pose.stages).map(|mut stack| {
                self.play_gaits(live, &mut stack, model.legs.as_ref(), &reading, dt);
                self.play_cues(live, &mut stack, scene, dt);
                live.reactions
                    .update(&self.reaction_settings(), &reading.reaction, &mut stack, dt);
                output.course =
                    live.actions
                        .update(&reading.course, &self.clip_speeds, &mut stack, dt);
                stack.end_tick(dt);
                live.playback
                    .record(stack.graph, stack.animated, tick_length);
            });
        live.model = model;
        live.upper_body.follow_origin(reading.course.origin_shift);
        if pose.stages.is_limp() {
            live.upper_body.skip();
        } else {
            self.draw(live, pose, graph, scene, body, &reading);
        }
        has_clips.map(|()| output)
    }

    fn play_gaits(
        &self,
        live: &mut Live,
        stack: &mut OverlayStack,
        legs: Option<&Legs>,
        reading: &Reading,
        dt: f32,
    ) {
        let settings = GaitSettings {
            clip_speeds: &self.clip_speeds,
            directional_clips: &self.directional_clips,
            has_root_motion: *self.root_motion,
            run_speed: *self.run_speed,
        };
        live.directions.steer(&settings, live.angle, stack, dt);
        if reading.is_active {
            let speed = reading.velocity.norm() / (1.0 + live.directions.extra_stride);
            live.gaits.follow_machine(&settings, legs, stack, dt);
            live.gaits
                .match_speed(&settings, speed, reading.locomotion.unit, stack, dt);
        } else {
            live.gaits.stride = 1.0;
        }
        if legs.is_none() {
            live.locomotion = Default::default();
        } else if dt > 0.0 {
            live.locomotion
                .update(&reading.locomotion, &settings, &mut live.gaits, stack);
        }
        live.directions.play(&settings, stack);
    }

    fn reaction_settings(&self) -> ReactionSettings<'_> {
        ReactionSettings {
            take_off_clip: &self.take_off_clip,
            jump_clip: &self.jump_clip,
            landing_clip: &self.landing_clip,
            hard_landing_clip: &self.hard_landing_clip,
            hard_landing_speed: *self.hard_landing_speed,
            slide_clip: &self.slide_clip,
            grounded_rule: &self.parameters.grounded,
        }
    }

    /// Changes over to `machine`, if the character had another until now.
    fn follow_machine(
        &self,
        live: &mut Live,
        pose: &mut Pipeline,
        graph: &mut Graph,
        body: Handle<Node>,
        machine: Handle<Node>,
    ) {
        if machine != live.machine {
            // The old model may be put on again in another mode.
            if let Ok(old) = graph.try_get_mut_of_type(live.machine) {
                self.set_mode_rule(live, old, "");
            }
            live.change_machine(pose, graph, machine);
        }
        live.note_machine(graph, body);
    }
}
