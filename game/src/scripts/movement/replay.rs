//! Snapshots and replay, for games that predict on a client and correct from a server.

use super::{script_on, update::Simulation, LastMove, Live, SlopeMovement};
use crate::{
    engine::{self, nodes, Drive, Nearby, SceneState, Time},
    geometry::{finite_within, shortest_turn, Capsule, Vec3},
    sim::{self, Command, Mover, Output, Snapshot, State, SPEED_LIMIT},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// The state of the character on `body` after its last update and the physics step that follows.
/// `None` if it has no [`SlopeMovement`], or that does not hold the body.
///
/// ```
/// use fyrox::{core::pool::Handle, scene::{graph::Graph, node::Node}};
///
/// fn state_for_the_client(graph: &Graph, body: Handle<Node>) -> Option<String> {
///     ron::to_string(&surefoot::snapshot(graph, body)?).ok()
/// }
/// ```
pub fn snapshot(graph: &Graph, body: Handle<Node>) -> Option<Snapshot> {
    let live = &graph
        .try_get_node(body)
        .ok()?
        .try_get_script::<SlopeMovement>()?
        .live;
    live.motion_tracker.keep_history();
    let state = live.state_after_step(graph, body);
    (live.control.holds() && state.position.norm().is_finite()).then(|| live.snapshot_of(state))
}

/// Restores `snapshot`, runs `commands` of `dt` seconds each at once, and leaves the body where they
/// end. With no commands it only restores, the facing too, as a checkpoint needs. The model and the cameras ease across to the new place.
///
/// The commands are taken to be those of the character's latest updates. So platforms, props and
/// other characters are where it saw them in each of those updates, for up to 256. A replay moves
/// nothing but the character, and reports no event. A command from a longer tick than `dt` runs for
/// its own [duration](Command::duration).
///
/// A character that is not [active](SlopeMovement::is_active), as in its first two ticks, is only
/// given the snapshot's position and velocity. So is one that would grow to over four times its size.
///
/// ```
/// use fyrox::{core::pool::Handle, scene::{graph::Graph, node::Node}};
/// use surefoot::{Command, Snapshot};
///
/// /// `unconfirmed` are the commands that the server had not yet run when it took the snapshot.
/// fn correct(graph: &mut Graph, body: Handle<Node>, truth: &Snapshot, unconfirmed: &[Command]) {
///     surefoot::replay(graph, body, truth, unconfirmed, 1.0 / 60.0);
/// }
/// ```
pub fn replay(
    graph: &mut Graph,
    body: Handle<Node>,
    snapshot: &Snapshot,
    commands: &[Command],
    dt: f32,
) {
    let Some(script) = script_on(graph, body) else {
        return;
    };
    let turns_model = *script.facing.enabled;
    // The script is in the graph, so what changes is taken out of it meanwhile.
    let (mut live, mut borrowed) = (take(&mut script.live), take(&mut script.borrowed));
    let mut scene = script.link.shared().filter(|_| live.status.active);
    live.control.body = body;
    if scene.is_some() && !live.state.can_replay(snapshot, commands) {
        let message = "`replay` only took the position and the velocity, since the capsule that it \
                       was given is over four times this one's size. Resize the character at both ends.";
        live.warn(graph, message);
        scene = None;
    }
    live.motion_tracker.keep_history();
    let facing = &mut live.presenter.facing;
    let is_steered = facing.node().is_some_and(|(_, is_steered)| is_steered);
    if commands.is_empty() && snapshot.front.is_some() && turns_model && !is_steered {
        facing.cut_to = snapshot.front;
        facing.front = snapshot.front;
    }
    match scene.zip(borrowed.settings) {
        Some((scene, original)) => {
            let (scene, was_at) = (
                &mut *scene.lock(),
                live.state_after_step(graph, body).position,
            );
            live.rerun(graph, scene, snapshot, commands, dt);
            live.place_body(graph);
            live.presenter
                .step_smoothing
                .ease_from(was_at - live.state.position, live.state.size());
            borrowed.crouch.standing_height = live.state.crouch.standing_height;
            let (start, dt) = (live.state.position, live.dt);
            if scene.is_in_tick(live.updated_in) {
                // This tick's move has been made already, and its physics step is still to come.
                live.control.drive(
                    graph,
                    &original,
                    Drive {
                        start,
                        dt,
                        ..Default::default()
                    },
                );
            } else {
                live.status.events.clear();
                live.control.assume(
                    graph,
                    start,
                    finite_within(live.status.velocity(), SPEED_LIMIT),
                    dt,
                );
            }
        }
        None => {
            live.state.teleport(snapshot.position());
            live.control.teleport(graph, snapshot.position());
            live.control
                .assume(graph, snapshot.position(), snapshot.velocity(), dt);
        }
    }
    if let Some(script) = script_on(graph, body) {
        script.live = live;
        script.borrowed = borrowed;
    }
}

impl Live {
    /// The state, with the body where it is once physics has made the last update's move.
    fn state_after_step(&self, graph: &Graph, body: Handle<Node>) -> State {
        let (mut state, position) = (self.state, nodes::world_position(graph, body));
        if self.control.pending(graph, position, true).is_none() {
            state.adopt_position(position);
        }
        state
    }

    pub(super) fn snapshot_of(&self, state: State) -> Snapshot {
        let status = &self.status;
        let mut snapshot = Snapshot::new(state, status.relative_velocity, status.ground_velocity);
        snapshot.front = self.presenter.facing.front;
        snapshot
    }

    /// The one way back to a state, for a replay, a saved game and a copy alike.
    pub(super) fn restore(&mut self, graph: &Graph, scene: &mut SceneState, snapshot: &Snapshot) {
        let state = State {
            weight: self.state.weight,
            ..snapshot.state
        };
        let nearby = Nearby::new(
            graph,
            scene,
            self.control.capsule,
            state.foot(),
            Time::Still,
        );
        let mover = Mover::new(&self.config, nearby.world(state.size()), &state);
        self.status.restore(snapshot, &mover, &self.config);
        self.state = state;
        self.rest = Default::default();
        self.mode_wait = 0.0;
    }

    fn rerun(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        snapshot: &Snapshot,
        mut commands: &[Command],
        dt: f32,
    ) {
        let dt = engine::step_length(graph, dt).unwrap_or_else(|| {
            if !take(&mut commands).is_empty() {
                let message = "`replay` only restored the snapshot. Give it a `dt` above zero, in \
                               seconds.";
                self.warn(graph, message);
            }
            self.dt
        });
        let events = take(&mut self.status.events);
        self.restore(graph, scene, snapshot);
        // What was shown of a mode belongs to the state that has been left.
        self.status.cue.take_if(|_| self.state.mode.is_none());

        let mut ticks_ago = commands.iter().filter(|it| it.was_simulated).count();
        for command in commands {
            if let Some(position) = command.teleport {
                self.state.teleport(position);
            }
            if command.was_simulated {
                ticks_ago -= 1;
                self.rerun_tick(graph, scene, command, ticks_ago, dt.max(command.duration));
            }
        }
        scene.forget_search();
        self.status.events = events;
        self.last_move = LastMove::default();
    }

    /// Runs a tick in the world as the character saw it `ticks_ago`.
    fn rerun_tick(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        command: &Command,
        ticks_ago: usize,
        dt: f32,
    ) {
        let tracker = &self.motion_tracker;
        let time = || match tracker.ago(ticks_ago) {
            Some(view) => Time::Past {
                view,
                latest: &tracker.now,
            },
            None => Time::Still,
        };
        let (capsule, state) = (self.control.capsule, &mut self.state);
        let nearby = Nearby::new(graph, scene, capsule, state.foot(), time());
        let (world, mut output) = (nearby.world(state.size()), Output::default());
        let simulation = Simulation {
            config: &self.config,
            modes: &self.modes,
            state,
            status: &mut self.status,
        };
        simulation.tick(command, world, &mut output, dt);
        if let Some(request) = &command.shape {
            let origin = state.position - output.carry;
            let nearby = Nearby::resume(graph, scene, capsule, origin, time());
            sim::reshape(
                request,
                nearby.world(request.size),
                state,
                output.own_move,
                dt,
            );
        }
        self.report(graph, output.move_result.mode_fault);
    }

    /// The body takes the state's tilt but keeps its heading, which game code may be steering.
    fn place_body(&mut self, graph: &mut Graph) {
        let (body, capsule, state) = (self.control.body, self.control.capsule, &mut self.state);
        let (now, attitude) = (nodes::world_pose(graph, body).rotation, state.attitude);
        let [from, to] = [now, attitude.rotation].map(|rotation| rotation * attitude.head_axis);
        let rotation = engine::readable(
            shortest_turn(from, to, now * Vec3::z()) * now,
            state.own_up(),
        );
        state.set_rotation(rotation);
        engine::put_back(
            graph,
            body,
            &Isometry3::from_parts(state.position.into(), rotation),
        );

        graph.update_hierarchical_data_for_descendants(body);

        if !Capsule::read(graph, capsule, state.up)
            .is_some_and(|(foot, shape)| state.has_shape(foot, shape))
        {
            state.shape.write(graph, capsule, state.foot_offset);
        }
    }
}
