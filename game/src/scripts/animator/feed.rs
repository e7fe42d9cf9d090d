//! One tick of the animator.

use super::{checks, parameters::ParameterValues, CharacterAnimator, Live};
use crate::{
    engine,
    geometry::{angle_about, direction, horizontal, Capsule, Vec3},
    present::{
        animation::{
            machine, Character, GaitSettings, OverlayStack, ReactionInput, ReactionSettings, MOVING,
        },
        Edits,
    },
    scripts::{capsule::search_model, movement::find_character, shared::checked::report_once},
    DynamicCapsule, GroundState, MovementEvent, SlopeMovement,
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

/// What the character does, as the animation needs it.
struct Reading {
    values: ParameterValues,
    /// The velocity over the ground. With root motion, the velocity that input asks for.
    velocity: Vec3,
    /// Degrees to the right of its front that the character moves by. `None` if it faces its motion.
    angle: Option<f32>,
    reaction: ReactionInput,
    /// False while game code has the body, and so the animation too.
    is_active: bool,
    up: Vec3,
}

/// What the animation tells the movement script.
#[derive(Default)]
struct Output {
    /// `None` if there is no state machine.
    machine_vetoes_jump: Option<bool>,
    /// The root motion of the machine, and that of an action, which takes its place.
    machine_velocity: Option<Vec3>,
    action_velocity: Option<Vec3>,
}

impl CharacterAnimator {
    fn read(
        &self,
        live: &mut Live,
        graph: &Graph,
        body: Handle<Node>,
        is_blending: bool,
        dt: f32,
    ) -> Option<Reading> {
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let up = movement.up().unwrap_or_else(|| engine::up(graph));
        let (mut grounded, mut relative) = (movement.is_grounded(), movement.relative_velocity());
        // Under a mode's clip the machine is kept ready for what follows: standing, or running on.
        let is_covered = live.cues.is_shown();
        if is_covered && !grounded {
            grounded = movement.cue().is_some();
            relative = movement.wanted_velocity();
        }
        // On ice the legs do what input asks, whatever the body does.
        relative = relative.lerp(&movement.wanted_velocity(), movement.slip());
        // Root motion must not be fed its own speed, or it would never start or never settle.
        let velocity = match (*self.root_motion, grounded) {
            (true, _) => movement.wanted_velocity(),
            (false, true) if movement.is_on_its_feet() => relative,
            (false, _) => horizontal(relative, up),
        };
        // A machine that is between two states ignores its rules, so an event is held for it.
        let was_blending = std::mem::replace(&mut live.was_blending, is_blending);
        let impact = movement.events().iter().find_map(|event| match event {
            MovementEvent::Landed { impact_speed } if !is_covered => Some(*impact_speed),
            _ => None,
        });
        live.jump_start = movement.events().contains(&MovementEvent::Jumped)
            || live.jump_start && was_blending && !grounded;
        live.landed = impact.is_some() || live.landed && was_blending && grounded;
        live.pace
            .update(velocity, movement.wanted_velocity(), *self.run_speed, dt);
        let capsule = graph[body].try_get_script::<DynamicCapsule>();
        let is_falling = !grounded && relative.dot(&up) < 0.0;
        let values = ParameterValues {
            grounded,
            moving: live.pace.is_moving,
            speed: velocity.norm(),
            vertical_speed: relative.dot(&up),
            crouching: movement.is_crouching() || capsule.is_some_and(DynamicCapsule::is_stooped),
            landed: live.landed,
            jump_start: live.jump_start,
            running: live.pace.is_running,
            sprinting: live.pace.is_running && movement.is_sprinting(),
            falling: is_falling,
        };

        let is_active = movement.is_active();
        let strafes = is_active && !self.directional_clips.is_empty();
        let front = strafes.then(|| movement.held_front()).flatten();
        // The legs keep their direction while a stop blends into standing.
        if velocity.norm() > MOVING || front.is_none() {
            live.angle = front.map(|front| -angle_about(front, velocity, up).to_degrees());
        }
        Some(Reading {
            values,
            velocity,
            angle: live.angle,
            reaction: ReactionInput {
                impact,
                is_grounded: grounded && is_active,
                is_moving: live.pace.is_moving,
                is_sliding: is_falling && movement.ground_state() == GroundState::Steep,
            },
            is_active,
            up,
        })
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

    /// Plays what goes over the machine's pose. Returns the velocity of an action's travel.
    fn play_overlays(
        &self,
        live: &mut Live,
        stack: &mut OverlayStack,
        body: Handle<Node>,
        reading: &Reading,
        dt: f32,
    ) -> Option<Vec3> {
        let gaits = GaitSettings {
            clip_speeds: &self.clip_speeds,
            directional_clips: &self.directional_clips,
            has_root_motion: *self.root_motion,
        };
        let reactions = ReactionSettings {
            hard_landing_clip: &self.hard_landing_clip,
            hard_landing_speed: *self.hard_landing_speed,
            slide_clip: &self.slide_clip,
        };
        if reading.is_active {
            gaits.match_playback(stack, reading.velocity.norm());
        }
        live.directions.update(&gaits, reading.angle, stack, dt);
        live.reactions
            .update(&reactions, &reading.reaction, stack, dt);
        let up = reading.up;
        let capsule = stack.graph[body]
            .try_get_script::<SlopeMovement>()?
            .capsule();
        let shape = live
            .actions
            .current()
            .and_then(|_| Capsule::read(stack.graph, capsule, up));
        let height = shape.map_or(1.0, |(_, shape)| shape.length());
        let character = Character {
            body,
            height,
            up,
            search: search_model,
        };
        live.actions.update(&character, stack, dt)
    }

    /// Runs one tick. Returns false if there is nothing to animate.
    pub(super) fn animate(
        &self,
        live: &mut Live,
        edits: &mut Edits,
        graph: &mut Graph,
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
        self.follow_machine(live, graph, body, handle.unwrap_or_default());
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return false;
        };
        let mode = movement.mode();
        live.mode = mode;
        match graph.try_get_mut_of_type(live.machine) {
            Ok(machine) if live.ruled_mode != mode => self.set_mode_rule(live, machine, mode),
            _ => {}
        }

        let mut output = Output::default();
        let mut has_animated = false;
        if let Ok(state_machine) = graph.try_get_of_type::<StateMachine>(live.machine) {
            let is_blending = machine::is_blending(state_machine.machine());
            let Some(reading) = settings.read(live, graph, body, is_blending, dt) else {
                return false;
            };
            let vetoes_jump = machine::is_in_any(state_machine.machine(), &self.no_jump_states);
            live.root_velocity = self
                .root_motion
                .then(|| live.measure_root_motion(graph, state_machine, &reading));
            live.past_dts = [live.past_dts[1], dt];
            output.machine_vetoes_jump = Some(vetoes_jump);
            output.machine_velocity = live.root_velocity;
            if reading.is_active {
                if let Ok(machine) = graph.try_get_mut_of_type(live.machine) {
                    self.set_parameters(machine, &reading.values);
                }
            }
            let mut overlays = take(&mut live.overlays);
            if let Some(mut stack) = OverlayStack::of(graph, body, live.machine, &mut overlays) {
                stack.begin_tick();
                self.play_cues(live, &mut stack, body, edits, dt);
                output.action_velocity =
                    settings.play_overlays(live, &mut stack, body, &reading, dt);
                stack.end_tick(dt);
                live.playback.record(stack.graph, stack.animated(), dt);
                has_animated = true;
            }
            live.overlays = overlays;
        }

        if live.actions.is_shown() {
            if let Some(capsule) = graph[body].try_get_script_mut::<DynamicCapsule>() {
                capsule.note_action();
            }
        }
        live.drive_movement(&mut graph[body], &output);
        has_animated
    }

    /// Changes over to `machine`, if the character had another until now.
    fn follow_machine(
        &self,
        live: &mut Live,
        graph: &mut Graph,
        body: Handle<Node>,
        machine: Handle<Node>,
    ) {
        if machine != live.machine {
            // The old model may be put on again in another mode.
            if let Ok(old) = graph.try_get_mut_of_type(live.machine) {
                self.set_mode_rule(live, old, "");
            }
            live.change_machine(graph, machine);
        }
        live.note_machine(graph, body);
    }
}

impl Live {
    /// The world velocity that the machine's root motion gives the character.
    fn measure_root_motion(
        &self,
        graph: &Graph,
        machine: &StateMachine,
        reading: &Reading,
    ) -> Vec3 {
        let measured = machine::root_velocity(graph, machine, self.past_dts[0]);
        let velocity = measured.or(self.root_velocity).unwrap_or_default();
        // Directional clips play on the spot, in step with the forward clip.
        match reading.angle.and(direction(reading.velocity)) {
            Some(heading) => heading * velocity.norm() * (1.0 + self.directions.extra_stride),
            None => velocity,
        }
    }

    /// Leaves the movement script alone while there is nothing to tell it, so that game code may set
    /// the root motion itself.
    fn drive_movement(&mut self, body: &mut Node, output: &Output) {
        let velocity = output.action_velocity.or(output.machine_velocity);
        let gave_root_motion = std::mem::replace(&mut self.gave_root_motion, velocity.is_some());
        let Some(movement) = body.try_get_script_mut::<SlopeMovement>() else {
            return;
        };
        if output.machine_vetoes_jump.is_some() || gave_root_motion {
            let is_vetoed =
                output.machine_vetoes_jump == Some(true) || output.action_velocity.is_some();
            movement.set_jump_vetoed_by_animation(is_vetoed);
        }
        if velocity.is_some() || gave_root_motion {
            movement.set_root_motion(velocity);
        }
    }
}
