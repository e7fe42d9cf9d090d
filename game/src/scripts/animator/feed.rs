//! One tick of the animator.

use super::{checks, CharacterAnimator, Live};
use crate::{
    engine,
    geometry::{angle_about, direction, level, Capsule, Vec3},
    present::{
        animation::{
            machine, Character, GaitSettings, OverlayStack, ReactionInput, ReactionSettings, MOVING,
        },
        Edits,
    },
    scripts::{movement::find_character, shared::checked::report_once},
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
    /// In the order of [`AnimatorParameters::all`](super::AnimatorParameters::all).
    values: [Parameter; 10],
    /// Over the ground, or as asked for if root motion moves it.
    velocity: Vec3,
    /// Degrees to the right of its front that it moves by, unless it turns to face its motion.
    angle: Option<f32>,
    reaction: ReactionInput,
    /// False while game code has the body, and so the animation too.
    is_active: bool,
    up: Vec3,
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
        // Under a move's clip the machine is kept ready for what follows: standing, or running on.
        let is_covered = live.moves.is_shown();
        if is_covered && !grounded {
            (grounded, relative) = (movement.cue().is_some(), movement.wanted_velocity());
        }
        // On ice the legs do what input asks, whatever the body does.
        relative = relative.lerp(&movement.wanted_velocity(), movement.slip());
        // Root motion must not be fed its own speed, or it would never start or never settle.
        let velocity = match (*self.root_motion, grounded) {
            (true, _) => movement.wanted_velocity(),
            (false, true) if movement.is_on_its_feet() => relative,
            (false, _) => level(relative, up),
        };
        let unheard = std::mem::replace(&mut live.was_blending, is_blending);
        let impact = movement.events().iter().find_map(|event| match event {
            MovementEvent::Landed { impact_speed } if !is_covered => Some(*impact_speed),
            _ => None,
        });
        live.jump_start = movement.events().contains(&MovementEvent::Jumped)
            || live.jump_start && unheard && !grounded;
        live.landed = impact.is_some() || live.landed && unheard && grounded;
        live.pace
            .update(velocity, movement.wanted_velocity(), *self.run_speed, dt);
        let capsule = graph[body].try_get_script::<DynamicCapsule>();
        let is_falling = !grounded && relative.dot(&up) < 0.0;
        let values = [
            Parameter::Rule(grounded),
            Parameter::Rule(live.pace.is_moving),
            Parameter::Weight(velocity.norm()),
            Parameter::Weight(relative.dot(&up)),
            Parameter::Rule(
                movement.is_crouching() || capsule.is_some_and(DynamicCapsule::is_stooped),
            ),
            Parameter::Rule(live.landed),
            Parameter::Rule(live.jump_start),
            Parameter::Rule(live.pace.is_running),
            Parameter::Rule(live.pace.is_running && movement.is_sprinting()),
            Parameter::Rule(is_falling),
        ];

        let is_active = movement.is_active();
        let strafes = is_active && !self.directional_clips.is_empty();
        let front = strafes.then(|| movement.held_front()).flatten();
        // The legs keep their way while a stop blends into standing.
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

    fn set_parameters(&self, machine: &mut StateMachine, values: &[Parameter]) {
        let parameters = machine
            .machine_mut()
            .get_value_mut_silent()
            .parameters_mut();
        let named = self.parameters.all().into_iter().zip(values);
        for ((name, _), value) in named.filter(|((name, _), _)| !name.is_empty()) {
            match parameters.get_mut(name) {
                Some(slot) if discriminant(slot) == discriminant(value) => *slot = *value,
                _ => {}
            }
        }
    }

    /// Ground and air have no rule of this kind: `grounded` tells them apart.
    fn report_mode(&self, live: &mut Live, machine: &mut StateMachine, mode: &'static str) {
        let prefix = &*self.mode_prefix;
        let changes = [(live.ruled_mode.as_str(), false), (mode, true)].into_iter();
        let is_told = |(name, _): &(&str, bool)| !["", "ground", "air"].contains(name);
        for (name, is_on) in changes.filter(is_told).filter(|_| !prefix.is_empty()) {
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
    fn overlay(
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
        live.actions
            .update(&Character { body, height, up }, stack, dt)
    }

    /// `None` if there is nothing to animate.
    pub(super) fn animate(
        &self,
        live: &mut Live,
        edits: &mut Edits,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<()> {
        let mut reporter = live.reported.on(&graph[node]);
        if let Some((kind, message)) = live.actions.fault.take() {
            reporter.fault(kind, &message);
        }
        let settings = engine::in_range(self, &mut reporter);
        let body = find_character(graph, node, &mut reporter)?;
        let (assigned, known) = (*self.state_machine, live.machine);
        let handle = checks::find_state_machine(graph, body, assigned, known, &mut reporter);
        if handle.is_some() {
            report_once(graph, node, self, &mut reporter);
        }
        if handle.unwrap_or_default() != known {
            // The old model may be put on again in another mode.
            if let Ok(old) = graph.try_get_mut_of_type(known) {
                self.report_mode(live, old, "");
            }
            live.change_machine(graph, handle.unwrap_or_default());
        }
        live.note_machine(graph, body);
        let (mut acted, mut machine_says) = (None, None);
        let mode = graph[body].try_get_script::<SlopeMovement>()?.mode();
        live.mode = mode;
        match graph.try_get_mut_of_type(live.machine) {
            Ok(machine) if live.ruled_mode != mode => self.report_mode(live, machine, mode),
            _ => {}
        }
        if let Ok(state_machine) = graph.try_get_of_type::<StateMachine>(live.machine) {
            let is_blending = machine::is_blending(state_machine.machine());
            let reading = settings.read(live, graph, body, is_blending, dt)?;
            let vetoed = machine::is_in_any(state_machine.machine(), &self.no_jump_states);
            live.root_velocity = self.root_motion.then(|| {
                let measured = machine::root_velocity(graph, state_machine, live.past_dts[0]);
                let velocity = measured.or(live.root_velocity).unwrap_or_default();
                // Directional clips play on the spot, in step with the forward one.
                let way = reading.angle.and(direction(reading.velocity));
                way.map_or(velocity, |way| {
                    way * velocity.norm() * (1.0 + live.directions.extra_stride)
                })
            });
            live.past_dts = [live.past_dts[1], dt];
            machine_says = Some((vetoed, live.root_velocity));
            if reading.is_active {
                self.set_parameters(
                    graph.try_get_mut_of_type(live.machine).ok()?,
                    &reading.values,
                );
            }
            let mut overlays = take(&mut live.overlays);
            acted = OverlayStack::of(graph, body, live.machine, &mut overlays).map(|mut stack| {
                stack.begin_tick();
                live.moves
                    .update(&self.move_clips, &mut stack, body, edits, dt);
                let velocity = settings.overlay(live, &mut stack, body, &reading, dt);
                stack.end_tick(dt);
                live.playback.record(stack.graph, stack.animated(), dt);
                velocity
            });
            live.overlays = overlays;
        }

        if live.actions.is_shown() {
            if let Some(capsule) = graph[body].try_get_script_mut::<DynamicCapsule>() {
                capsule.note_action();
            }
        }
        let (vetoed, root_velocity) = machine_says.unwrap_or_default();
        let velocity = acted.flatten().or(root_velocity);
        let was_moving_it = std::mem::replace(&mut live.was_moving_it, velocity.is_some());
        let movement = graph[body].try_get_script_mut::<SlopeMovement>()?;
        if machine_says.is_some() || was_moving_it {
            movement.set_jump_vetoed_by_animation(vetoed || acted.flatten().is_some());
        }
        if velocity.is_some() || was_moving_it {
            movement.set_root_motion(velocity);
        }
        acted.map(|_| ())
    }
}
