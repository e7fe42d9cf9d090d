//! Answers the one request for a shape that may be made in a tick, and gives the capsule the answer.
//!
//! On a body that movement holds, the answer always comes after that tick's move, so the order of the
//! scripts on the node makes no difference to the path.

use super::{rest::has_only_nodded, script_on, LastMove, Rest, SlopeMovement};
use crate::{
    engine::{self, nodes, BodyControl, Nearby, SceneState, Time},
    geometry::{Capsule, Fit, Vec3},
    present::{Presenter, Shifts},
    sim::{self, ShapeAnswer, ShapeRequest, State},
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Asks for a new shape for `capsule`. Returns the latest answer: the last tick's, if the character has
/// yet to move in this one.
pub fn ask_for_shape(
    graph: &mut Graph,
    scene: &mut SceneState,
    capsule: Handle<Node>,
    request: ShapeRequest,
    dt: f32,
) -> Option<ShapeAnswer> {
    let body = graph[capsule].parent();
    let Some(script) = script_on(graph, body).filter(|script| script.live.control.holds()) else {
        return answer_for_bare_body(graph, scene, capsule, &request, dt);
    };
    let live = &mut script.live;
    if live.updated_in != scene.tick {
        // A command from the network may have brought a request of its own.
        live.command.shape.get_or_insert(request);
    }
    if live.updated_in != scene.tick || live.last_command.shape.is_some() {
        return live.shape_answer;
    }
    // The script is in the graph, so what changes is taken out of it meanwhile.
    let mut character = script.take_for_reshaping();
    let answer = character.answer(graph, scene, &request);
    script_on(graph, body)?.put_back(character, request, answer);
    answer
}

impl SlopeMovement {
    /// Call at the end of an update.
    pub(in crate::scripts::movement) fn answer_waiting_request(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
    ) {
        let waiting = self.live.command.shape.take();
        if let Some(request) = waiting.filter(|_| self.live.control.holds()) {
            let mut character = self.take_for_reshaping();
            let answer = character.answer(graph, scene, &request);
            self.put_back(character, request, answer);
        }
    }

    fn take_for_reshaping(&mut self) -> Reshaping {
        let live = &mut self.live;
        Reshaping {
            control: live.control.clone(),
            state: live.state,
            presenter: take(&mut live.presenter),
            shifts: self.borrowed.shifts,
            rest: live.rest,
            last_move: live.last_move,
            dt: live.dt,
        }
    }

    fn put_back(
        &mut self,
        character: Reshaping,
        request: ShapeRequest,
        answer: Option<ShapeAnswer>,
    ) {
        let live = &mut self.live;
        live.control = character.control;
        live.state = character.state;
        live.rest = character.rest;
        live.presenter = character.presenter;
        self.borrowed.shifts = character.shifts;
        live.last_command.shape = Some(request);
        live.shape_answer = answer;
    }
}

/// The parts of a character that an answer reads and changes.
struct Reshaping {
    control: BodyControl,
    state: State,
    presenter: Presenter,
    shifts: Shifts,
    rest: Rest,
    last_move: LastMove,
    dt: f32,
}

impl Reshaping {
    fn answer(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        request: &ShapeRequest,
    ) -> Option<ShapeAnswer> {
        let (state, capsule) = (&mut self.state, self.control.capsule);
        let (foot, shape) = Capsule::read(graph, capsule, state.up)?;
        let resting = self.rest.is_settled.then_some(*state);
        state.adopt_shape(state.attitude.rotation, foot, shape);
        let origin = state.position - self.last_move.carry;
        let nearby = Nearby::resume(graph, scene, capsule, origin, Time::Still);
        let world = nearby.world(request.size);
        let answer = sim::reshape(request, world, state, self.last_move.own, self.dt);
        if answer.is_new {
            let foot = state.foot() - origin;
            let may_rest =
                resting.is_some_and(|before| has_only_nodded(world, foot, &before, state));
            state.shape.write(graph, capsule, state.foot_offset);
            if may_rest {
                self.rest.accept_shape(graph, capsule);
            }
        }
        self.control.shift(graph, answer.shift);
        // A row that turns on a slope is lifted clear of it, and its model must not hop.
        let (body, lift) = (self.control.body, answer.shift.dot(&state.up));
        if state.is_row && lift != 0.0 {
            self.presenter
                .absorb(graph, body, &mut self.shifts, state.up, lift);
        }
        Some(answer)
    }
}

/// For a body that no movement script holds, and that so has no state but its nodes.
fn answer_for_bare_body(
    graph: &mut Graph,
    scene: &mut SceneState,
    capsule: Handle<Node>,
    request: &ShapeRequest,
    dt: f32,
) -> Option<ShapeAnswer> {
    let (foot, shape) = Capsule::read(graph, capsule, request.up)?;
    let body = graph[capsule].parent();
    let origin = nodes::world_position(graph, body);
    let nearby = Nearby::resume(graph, scene, capsule, origin, Time::Still);
    let world = nearby.world(request.size);
    let answer = request.answer(world, foot, shape, Vec3::zeros(), None, dt);
    if answer.is_new {
        let (foot, shape) = answer.fit.shape(request.up);
        shape.write(graph, capsule, foot);
    }
    if answer.shift != Vec3::zeros() {
        nodes::shift_in_world(graph, body, answer.shift);
        if answer.fit.bottom < Fit::of(foot, shape, request.up, false).bottom {
            // This body touches the floor, and would sink back to where its old shape did.
            engine::renew_collider(graph, capsule);
        }
    }
    Some(answer)
}
