//! One update: gather, reconcile, simulate, apply and present.

mod exchange;
mod gather;
mod origin;
mod present;
mod rest;
mod shape;

pub use rest::Rest;
pub use shape::ask_for_shape;

use super::{find_capsule, script_on, status::Status, Borrowed, LastMove, Live, SlopeMovement};
use crate::{
    engine::{self, Drive, Nearby, SceneState, Stance, Time, BLIND_TICKS},
    geometry::{Vec3, TINY},
    present::{Smoothing, Trace, Turn},
    sim::{
        self, Command, Config, ModeFault, Modes, MovementEvent, Mover, Output, State, World,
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
        if !self.waiting_pushes.is_empty() && !engine::is_paused(graph) {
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
}
