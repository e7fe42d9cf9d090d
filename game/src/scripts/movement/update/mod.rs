//! One update: gather, reconcile, simulate, apply and present.

mod gather;
mod origin;
mod rest;
mod shape;

pub use rest::Rest;
pub use shape::ask_for_shape;

use super::{find_capsule, script_on, status::Status, Borrowed, LastMove, Live, SlopeMovement};
use crate::{
    engine::{self, find, Drive, Feedback, Nearby, SceneState, Stance, Time, BLIND_TICKS},
    geometry::{horizontal, rounding_at, Vec3, TINY},
    present::{Smoothing, Trace, Turn},
    sim::{
        self, Command, Config, ModeFault, Modes, MovementEvent, Mover, Output, Push, State, World,
        DATA_LIMIT,
    },
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// The script's settings for one update, each in its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub is_enabled: bool,
    pub draws: bool,
    pub may_sleep: bool,
    pub collider: Handle<Node>,
    pub config: Config,
    pub smoothing: Smoothing,
    pub turn: Turn,
}

impl SlopeMovement {
    pub(super) fn update(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        settings: Settings,
        dt: f32,
    ) {
        let (live, borrowed) = (&mut self.live, &mut self.borrowed);
        let last_update = std::mem::replace(&mut live.updated_in, scene.tick);
        let has_missed_ticks = (1..scene.tick - 1).contains(&last_update);
        live.begin(graph, scene.has_stepped);
        if live.presenter.facing.cut_to.is_some() {
            live.cut_facing(graph, borrowed, &settings);
        }
        if live.rests(graph, scene, &settings, borrowed, dt) {
            return live.present(graph, borrowed, &settings, Vec3::zeros());
        }
        if !live.take_body(graph, scene, &settings, borrowed) {
            live.give_back(graph, borrowed);
            live.last_command.knockback = live.command.knockback;
            let ended = live
                .ended_mode
                .take()
                .map(|mode| MovementEvent::MoveEnded { mode });
            live.status.events.extend(ended);
            return live.command.clear_presses();
        }

        let dt = engine::step_time(graph, dt);
        let Some((position, config)) = live.gather(graph, scene, borrowed, settings.config) else {
            return;
        };
        match has_missed_ticks {
            true => live.wake_at(graph, scene, position),
            false => live.follow_origin(graph, scene, position),
        }
        // No time passes in a pause.
        let (Some(dt), Some(original)) = (dt, borrowed.settings) else {
            return;
        };
        live.config = config;
        live.dt = dt;
        if let Some(unmade) = live.control.pending(graph, position, scene.has_stepped) {
            let drive = Drive {
                start: position,
                dt,
                ..unmade
            };
            return live.control.drive(graph, &original, drive);
        }
        let planned = live.state.position;
        live.state.adopt_position(position);
        if live.must_wait(graph, dt) {
            let stand_still = Drive {
                start: position,
                is_stuck: true,
                dt,
                ..Default::default()
            };
            live.control.drive(graph, &original, stand_still);
            return live.present(graph, borrowed, &settings, Vec3::zeros());
        }

        let feedback = live.reconcile(graph, scene, position);
        if live.stands_firm(&feedback) {
            live.state.position = planned;
            live.state.solver_error = None;
        }
        live.take_command();
        let mut output = Output::default();
        live.simulate(graph, scene, &settings, &mut output);
        let drive = live.apply(graph, position, &output, &feedback);
        live.control.drive(graph, &original, drive);
        borrowed.crouch.standing_height = live.state.crouch.standing_height;
        live.present(graph, borrowed, &settings, output.move_result.heading);
    }
}

/// What a tick of the simulation reads and changes, whether it is live or replayed.
pub(super) struct Simulation<'a> {
    pub config: &'a Config,
    pub modes: &'a Modes,
    pub state: &'a mut State,
    pub status: &'a mut Status,
}

impl Simulation<'_> {
    /// The world's origin must be at the capsule's foot, and `output` must be new.
    #[inline]
    pub fn tick(self, command: &Command, world: World, output: &mut Output, dt: f32) {
        let (config, state) = (self.config, self.state);
        sim::simulate(config, self.modes, command, world, state, output, dt);
        if output.has_turned {
            // Keeps the body off the rotations that the engine misreads.
            state.set_rotation(engine::readable(state.attitude.rotation, state.own_up()));
        }
        let mover = Mover::new(config, world, state);
        self.status.record(&mover, state, output);
    }
}

impl Live {
    pub(super) fn warn(&mut self, graph: &Graph, message: &str) {
        self.reported.on(&graph[self.control.body]).warn(message);
    }

    /// Tells the scene's other characters of this one.
    pub(super) fn publish(&self, scene: &mut SceneState) {
        let neighbour = self.status.as_neighbour(&self.last_move, self.dt);
        let stance = Stance::new(self.state.foot(), &self.state.shape, self.state.up);
        scene
            .neighbours
            .publish(self.control.body, neighbour, stance, scene.tick);
    }

    /// Forgets what was news for one update, and makes any teleport: that works in a pause too.
    fn begin(&mut self, graph: &mut Graph, has_stepped: bool) {
        self.age = self.age.saturating_add(has_stepped.into());
        self.status.events.clear();
        if !engine::is_paused(graph) {
            self.waiting_pushes.clear();
        }
        self.status.ground_turn = 0.0;
        self.presenter.facing.steered = 0.0;
        self.origin_shift = std::mem::take(&mut self.shift_before_start);
        self.last_command = Command::default();
        match self.command.teleport.take() {
            Some(position) if position.norm().is_finite() => {
                self.control.teleport(graph, position);
                self.state.teleport(position);
                self.forget_motion();
                self.last_command.teleport = Some(position);
            }
            Some(_) => self.warn(
                graph,
                "`teleport` was ignored. Give it a position that is finite.",
            ),
            None => {}
        }
    }

    /// Whether the body is held still, because physics cannot show the floor yet or the game has yet to
    /// add the mode that the character is in.
    fn must_wait(&mut self, graph: &Graph, dt: f32) -> bool {
        if self.age <= BLIND_TICKS {
            self.state.wait(self.control.velocity(graph), dt);
            return true;
        }
        self.waits_for_mode(dt)
    }

    fn ground_body(&self) -> Handle<Node> {
        let support = self.state.move_state.support;
        support.map_or(Handle::NONE, |support| support.hit.owner.body.into())
    }

    /// Turns what the solver and game code did to the body into a knockback and a correction.
    fn reconcile(&mut self, graph: &Graph, scene: &SceneState, position: Vec3) -> Feedback {
        /// Seconds for which the velocity must be written in most ticks. Now and then, it is a
        /// knockback. A hitch counts for a tenth of this at most.
        const PATIENCE: f32 = 0.5;
        let up = self.state.up;
        let feedback = self.control.feedback(
            graph,
            scene,
            position,
            self.ground_body(),
            self.config.mass,
            up,
        );
        self.state.solver_error = feedback.solver_error;
        if self.state.move_state.is_placed {
            self.command.add_knockback(feedback.shove);
            self.command.is_forced |= feedback.is_forced;
        } else {
            self.state.wait(self.control.velocity(graph), 0.0);
        }

        let change =
            self.dt.min(PATIENCE / 10.0) * if feedback.was_overwritten { 1.0 } else { -1.0 };
        self.overwritten_for = (self.overwritten_for + change).max(0.0);
        if self.overwritten_for > PATIENCE {
            let message = "other code keeps setting this body's velocity, and the two fight. Call \
                           `set_move_velocity` or `knock_back` there instead, or switch `enabled` \
                           off while that code moves the body.";
            self.warn(graph, message);
        }
        feedback
    }

    /// Whether the feet hold against the force of the last step. Physics knows of no feet, and has
    /// moved the body a little all the same.
    fn stands_firm(&self, feedback: &Feedback) -> bool {
        let (up, shove) = (self.state.up, feedback.shove);
        let braking = self.config.knockback_braking * self.status.grip;
        let weight = self.status.gravity.norm() * self.config.gravity_scale;
        feedback.is_forced
            && feedback.solver_error.is_some()
            && self.state.move_state.support.is_some()
            && self.state.move_state.velocity.knockback == Vec3::zeros()
            && horizontal(shove, up).norm() <= braking * self.dt
            && shove.dot(&up) <= weight * self.dt
    }

    /// Makes what game code has asked for this update's command.
    pub(super) fn take_command(&mut self) {
        self.last_command = Command {
            jump_vetoed: self.command.jump_vetoed || self.is_jump_vetoed_by_animation,
            teleport: self.last_command.teleport,
            shape: None,
            was_simulated: true,
            duration: self.dt.min(sim::LONGEST_TICK),
            ..self.command
        };
        if let Some(sprint) = self.forced_sprint.take() {
            (self.last_command.sprint, self.last_command.crouch) = (sprint, false);
        }
        if let Some(metres) = self.travel_limit.take() {
            let is_crouching = self.state.crouch.is_crouching;
            let at_full_input = self.last_command.top_speed(&self.config, is_crouching) * self.dt;
            let direction = &mut self.last_command.direction;
            *direction = direction.cap_magnitude(metres / at_full_input.max(TINY));
        }
        if self.ignores_input || self.is_getting_up {
            self.last_command.direction = Vec3::zeros();
            self.last_command.velocity = None;
        }
        if self.is_getting_up {
            self.last_command.jump_vetoed = true;
            self.last_command.root_motion = None;
        }
        self.command.clear_presses();
        self.command.mode = None;
    }

    fn simulate(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        settings: &Settings,
        output: &mut Output,
    ) {
        let (origin, ground, size) = (self.state.foot(), self.ground_body(), self.state.size());
        self.motion_tracker
            .begin_tick(*graph.physics.gravity, self.dt);
        let time = Time::Live {
            motion_tracker: &mut self.motion_tracker,
            ground,
        };
        let nearby = Nearby::new(graph, scene, self.control.capsule, origin, time);
        let (world, config) = (nearby.world(size), &self.config);
        let simulation = Simulation {
            config,
            modes: &self.modes,
            state: &mut self.state,
            status: &mut self.status,
        };
        simulation.tick(&self.last_command, world, output, self.dt);

        let mover = Mover::new(config, world, &self.state);
        let shown = self.presenter.step_smoothing;
        self.presenter.step_smoothing.update(
            &mover,
            &settings.smoothing,
            &self.state,
            &output.move_result,
            self.presenter.visuals.has_feet(),
            self.dt,
        );
        self.rest.is_settled = output.is_uneventful()
            && self.state.is_at_rest()
            && self.state.crouch.is_crouching == self.last_command.crouch
            && self.presenter.step_smoothing == shown;
        if settings.draws {
            self.trace = Trace::of(&mover, config, &self.state, &output.move_result);
        }
        self.report(graph, output.move_result.mode_fault);
    }

    pub(super) fn report(&mut self, graph: &Graph, fault: Option<ModeFault>) {
        match fault {
            None => {}
            Some(ModeFault::Unknown) => {
                let message = "a command, a snapshot or a saved game names a mode that this \
                               character does not have, so it is ignored. Call `add_mode` with it \
                               as the character starts, and at both ends of a network.";
                self.warn(graph, message);
            }
            Some(ModeFault::Data(name)) => {
                let message = format!(
                    "the mode \"{name}\" has ended, since its data cannot be stored. Keep its `Data` \
                     within {DATA_LIMIT} bytes and free of NaN, with serde's plain derives."
                );
                self.warn(graph, &message);
            }
        }
    }

    /// Writes the tick's outcome to the scene, and returns what is left for physics to do.
    fn apply(
        &mut self,
        graph: &mut Graph,
        position: Vec3,
        output: &Output,
        feedback: &Feedback,
    ) -> Drive {
        let state = &self.state;
        if output.has_turned {
            self.control.turn_to(graph, state.attitude.rotation);
        }
        if output.is_resized {
            state
                .shape
                .write(graph, self.control.capsule, state.foot_offset);
        }
        let ahead = match output.is_carried_at_once {
            true => output.carry,
            false => Vec3::zeros(),
        };
        self.control.shift(graph, output.warp + ahead);
        for push in &output.pushes {
            engine::apply_push(graph, push);
        }
        self.waiting_pushes.clone_from(&output.pushes);
        // What has knocked against the character goes through its feet, as its own pushes do.
        let ground = self.ground_body();
        let mut pushes = self.waiting_pushes.iter_mut();
        let weight = pushes.find(|push| ground == Handle::<Node>::from(push.body));
        if let Some(weight) = weight.filter(|_| !state.move_state.is_slipping) {
            let force = feedback.impulse / self.dt;
            engine::apply_push(graph, &Push { force, ..*weight });
            weight.force += force;
        }
        self.last_move = LastMove {
            own: output.own_move,
            carry: output.carry,
            ahead,
        };

        let start = position + output.warp + ahead;
        // A body at rest is left alone, or it would tremble over its position's last digit.
        let is_at_rest = (output.own_move + output.carry).norm() <= TINY
            && (state.position - start).norm() <= rounding_at(start);
        let motion = match is_at_rest {
            true => Vec3::zeros(),
            false => state.position - start,
        };
        let is_supported = state.move_state.support.is_some();
        let falls =
            !is_supported && state.mode.is_none() && output.gravity == *graph.physics.gravity;
        Drive {
            start,
            motion,
            gravity_scale: falls.then_some(self.config.gravity_scale),
            is_stuck: output.bypass_solver,
            may_sleep: false,
            dt: self.dt,
        }
    }

    /// Shifts and turns the nodes that are seen.
    fn present(
        &mut self,
        graph: &mut Graph,
        borrowed: &mut Borrowed,
        settings: &Settings,
        heading: Vec3,
    ) {
        let body = self.control.body;
        let answer = self.shape_answer.as_mut();
        let give_way = answer.map(|answer| std::mem::take(&mut answer.give_way));
        self.presenter
            .step_smoothing
            .give_way(give_way.unwrap_or_default(), self.dt);
        self.presenter
            .shift(graph, body, &mut borrowed.shifts, self.state.up, self.dt);
        let is_free = heading == Vec3::zeros() && !self.ignores_input;
        let idle_facing = self.idle_facing.take().filter(|_| is_free);
        let towards = self.command.facing.or(idle_facing).unwrap_or(heading);
        let turn = Turn {
            towards: if self.is_getting_up {
                Vec3::zeros()
            } else {
                towards
            },
            with_ground: self.status.ground_turn,
            up: self.state.attitude.yaw_axis(self.state.up),
            dt: self.dt,
            ..self.bare_turn(graph, settings)
        };
        self.presenter.turn(graph, turn, &mut borrowed.yaw);
    }

    /// Makes the turn that `turn_to` has asked for. That works in a pause too, and while switched off.
    fn cut_facing(&mut self, graph: &mut Graph, borrowed: &mut Borrowed, settings: &Settings) {
        let (body, up) = (
            self.control.body,
            self.state.attitude.yaw_axis(self.state.up),
        );
        self.presenter
            .visuals
            .refresh(graph, body, borrowed.shifts, 0.0);
        let turn = Turn {
            up: if self.control.holds() {
                up
            } else {
                engine::standing_up(graph, body, self.control.capsule, None)
            },
            ..self.bare_turn(graph, settings)
        };
        self.presenter.turn(graph, turn, &mut borrowed.yaw);
        self.presenter.facing.cut_to = None;
    }

    /// A turn that takes no time and goes nowhere.
    fn bare_turn(&mut self, graph: &Graph, settings: &Settings) -> Turn {
        let body = self.control.body;
        let reporter = &mut self.reported.on(&graph[body]);
        Turn {
            body,
            node: find::facing_node(graph, body, settings.turn.node, reporter).unwrap_or_default(),
            ..settings.turn
        }
    }
}
