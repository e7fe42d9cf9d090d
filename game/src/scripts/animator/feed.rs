//! One tick of the animator.

use super::{checks, parameters::ParameterValues, reading::Reading, CharacterAnimator, Live};
use crate::{
    engine::{self, RagdollState, SceneState},
    geometry::{direction, ease, plain, Vec3},
    present::{
        animation::{machine, Character, Course, OverlayStack, Rank, ReactionSettings},
        locomotion::{GaitSettings, Legs},
        LegWriter, Pipeline,
    },
    scripts::{movement::find_character, shared::checked::report_once},
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::Parameter,
    graph::SceneGraph,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
};
use std::mem::{discriminant, take};

/// Seconds in which root motion goes over to that of a state that has been cut to.
const ROOT_MOTION_BLEND: f32 = 0.06;

/// What the animation tells the movement script.
#[derive(Default)]
struct Output {
    machine_vetoes_jump: bool,
    /// The root motion of the machine. An action's course takes its place.
    machine_velocity: Option<Vec3>,
    course: Option<Course>,
}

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
        let settings = engine::in_range(self, &mut reporter);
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
        let reading = self.read(live, graph, body, is_blending, dt)?;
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
        if reading.is_active {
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
        if pose.stages.is_limp() {
            live.upper_body.skip();
        } else {
            self.draw(live, pose, graph, scene, body, &reading);
        }
        pose.stages.steadiness = live.upper_body.steadiness();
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

    /// The stages of the pose that come after the capsule's measure, in their order.
    fn draw(
        &self,
        live: &mut Live,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        reading: &Reading,
    ) {
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return;
        };
        let upper = self.upper_body_input(live, &pose.stages.overlays, movement, reading);
        let dt = reading.locomotion.dt;
        if let Some(model) = live.model.tracker.instance() {
            live.upper_body
                .note_chest(graph, model, &upper, &mut pose.edits, dt);
        }
        pose.draw(graph);
        let is_covered = pose.stages.overlays.cover(&[Rank::Move, Rank::WholeAction]) > 0.0;
        pose.stages.footwork.is_striding =
            reading.is_active && live.gaits.is_playing() && !is_covered;
        let input = &reading.locomotion;
        if live.locomotion.has_work() || live.model.unit == 0.0 {
            let leg_pose = &mut scene.leg_pose;
            live.follow_model(
                &mut pose.stages,
                graph,
                body,
                plain(input.up),
                Some(leg_pose),
                0.0,
            );
            let model = live.model.legs.as_ref().zip(live.model.tracker.instance());
            if let Some((legs, model)) = model.filter(|_| leg_pose.is_sound()) {
                live.model.unit = leg_pose.unit;
                let writer = LegWriter {
                    graph,
                    model,
                    rig: &legs.rig,
                    pose: leg_pose,
                    edits: &mut pose.edits,
                    carriage: Default::default(),
                };
                live.locomotion.pose(legs, writer, input);
                if let Some(side) = live.locomotion.braking_side() {
                    pose.stages.footwork.planted_thigh = model.handle(legs.thigh(side));
                }
            }
        }
        live.pose_upper_body(pose, graph, scene, body, &upper, dt);
        live.cues.place_hands(graph, &mut pose.edits);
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

    fn set_parameters(&self, machine: &mut StateMachine, values: &ParameterValues) {
        let parameters = machine
            .machine_mut()
            .get_value_mut_silent()
            .parameters_mut();
        let named = self.parameters.with_values(values).into_iter();
        for (name, value) in named.filter(|(name, _)| !name.is_empty()) {
            match parameters.get_mut(name) {
                Some(slot) if discriminant(slot) == discriminant(&value) => *slot = value,
                _ => {}
            }
        }
    }

    /// Clears the rule of the last mode and sets the rule of `mode`. Ground and air have no such rule:
    /// `grounded` tells them apart.
    fn set_mode_rule(&self, live: &mut Live, machine: &mut StateMachine, mode: &'static str) {
        let prefix = &*self.mode_prefix;
        let changes = [(live.ruled_mode.as_str(), false), (mode, true)].into_iter();
        let has_rule = |(name, _): &(&str, bool)| !["", "ground", "air"].contains(name);
        for (name, is_on) in changes.filter(has_rule).filter(|_| !prefix.is_empty()) {
            let parameters = machine
                .machine_mut()
                .get_value_mut_silent()
                .parameters_mut();
            if let Some(Parameter::Rule(rule)) = parameters.get_mut(&format!("{prefix}{name}")) {
                *rule = is_on;
            }
        }
        mode.clone_into(&mut live.ruled_mode);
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

impl Live {
    /// Finds the world velocity that the machine's root motion gives the character.
    fn follow_root_motion(
        &mut self,
        graph: &Graph,
        machine: &StateMachine,
        reading: &Reading,
        has_changed_state: bool,
        dt: f32,
    ) {
        let Some(mut velocity) = machine::root_velocity(graph, machine, self.past_dts[0]) else {
            self.root_velocity.get_or_insert_default();
            return;
        };
        // Directional clips play on the spot, in step with the forward clip.
        if let Some(heading) = self.angle.and(direction(reading.velocity)) {
            velocity = heading * velocity.norm() * (1.0 + self.directions.extra_stride);
        }
        // A new state's root motion comes a tick after the change, and is whole a tick after that.
        if self.ticks_in_state < 2 {
            self.root_lag = self.root_velocity.unwrap_or_default() - velocity;
        }
        let is_cut = has_changed_state && !machine::is_blending(machine.machine());
        self.ticks_in_state = if is_cut {
            0
        } else {
            self.ticks_in_state.saturating_add(1)
        };
        self.root_lag *= 1.0 - ease(dt, ROOT_MOTION_BLEND);
        self.root_velocity = Some(velocity + self.root_lag);
    }

    /// Leaves the movement script alone while there is nothing to tell it, so that game code may set
    /// the root motion itself.
    fn drive_movement(&mut self, body: &mut Node, output: Option<&Output>) {
        let course = output.and_then(|output| output.course);
        self.action_steering = course.map_or(0.0, |course| course.steering);
        let held = course.filter(|course| course.ignores_input);
        let velocity = held
            .and_then(|course| course.velocity)
            .or(output.and_then(|output| output.machine_velocity));
        let gave_root_motion = std::mem::replace(&mut self.gave_root_motion, velocity.is_some());
        let was_feeding = std::mem::replace(&mut self.is_feeding, output.is_some());
        let Some(movement) = body.try_get_script_mut::<SlopeMovement>() else {
            return;
        };
        if output.is_some() || was_feeding {
            let machine_vetoes = output.is_some_and(|output| output.machine_vetoes_jump);
            movement.set_jump_vetoed_by_animation(machine_vetoes || held.is_some());
            movement.hold_course(held.is_some(), course.and_then(|course| course.turn));
        }
        if velocity.is_some() || gave_root_motion {
            movement.set_root_motion(velocity);
        }
    }

    /// Takes back all that the movement script has been told.
    pub(super) fn release_movement(&mut self, body: &mut Node) {
        self.drive_movement(body, None);
    }
}
