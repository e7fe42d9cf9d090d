//! Answers the one request for a shape that may be made in a tick. The answer always comes after
//! that tick's move, so the order of the scripts on the node makes no difference to the path.

use super::{LastMove, SlopeMovement};
use crate::{
    engine::{BodyControl, Nearby, SceneState, Time},
    geometry::Capsule,
    sim::{self, ShapeAnswer, ShapeRequest, State},
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Asks the movement script that holds `body`. Returns its latest answer: the last tick's, if it has
/// yet to move in this one.
pub fn ask_for_shape(
    graph: &mut Graph,
    scene: &mut SceneState,
    body: Handle<Node>,
    request: ShapeRequest,
) -> Option<ShapeAnswer> {
    let live = &mut graph[body].try_get_script_mut::<SlopeMovement>()?.live;
    if live.updated_in != scene.tick {
        // A command from the network may have brought a request of its own.
        live.command.shape.get_or_insert(request);
    } else if live.last_command.shape.is_none() {
        // The script is in the graph, so what changes is taken out of it meanwhile.
        let (mut control, mut state) = (live.control.clone(), live.state);
        let step = (live.last_move, live.dt);
        let answer = answer(graph, scene, &request, &mut control, &mut state, step);
        let live = &mut graph[body].try_get_script_mut::<SlopeMovement>()?.live;
        (live.control, live.state) = (control, state);
        (live.last_command.shape, live.shape_answer) = (Some(request), answer);
        if let Some(lift) = row_lift(&state, answer) {
            let script = graph[body].try_get_script_mut::<SlopeMovement>()?;
            let (mut presenter, mut shifts) =
                (take(&mut script.live.presenter), script.borrowed.shifts);
            presenter.absorb(graph, body, &mut shifts, state.up, lift);
            let script = graph[body].try_get_script_mut::<SlopeMovement>()?;
            (script.live.presenter, script.borrowed.shifts) = (presenter, shifts);
        }
        return answer;
    }
    live.shape_answer
}

impl SlopeMovement {
    /// Call at the end of an update.
    pub(super) fn answer_waiting_request(&mut self, graph: &mut Graph, scene: &mut SceneState) {
        let live = &mut self.live;
        if let Some(request) = live.command.shape.take().filter(|_| live.control.holds()) {
            let step = (live.last_move, live.dt);
            live.shape_answer = answer(
                graph,
                scene,
                &request,
                &mut live.control,
                &mut live.state,
                step,
            );
            live.last_command.shape = Some(request);
            if let Some(lift) = row_lift(&live.state, live.shape_answer) {
                live.presenter.absorb(
                    graph,
                    live.control.body,
                    &mut self.borrowed.shifts,
                    live.state.up,
                    lift,
                );
            }
        }
    }
}

/// A row that turns on a slope is lifted clear of it, by this many metres. Its model must not hop.
fn row_lift(state: &State, answer: Option<ShapeAnswer>) -> Option<f32> {
    Some(answer?.shift.dot(&state.up)).filter(|lift| state.is_row && *lift != 0.0)
}

fn answer(
    graph: &mut Graph,
    scene: &mut SceneState,
    request: &ShapeRequest,
    control: &mut BodyControl,
    state: &mut State,
    (last_move, dt): (LastMove, f32),
) -> Option<ShapeAnswer> {
    state.adopt_shape(
        state.attitude.rotation,
        Capsule::read(graph, control.capsule, state.up)?,
    );
    let origin = state.position - last_move.carry;
    let nearby = Nearby::resume(graph, scene, control.capsule, origin, Time::Still);
    let answer = sim::reshape(
        request,
        nearby.world(request.size),
        state,
        last_move.own,
        dt,
    );
    if answer.is_new {
        state.shape.write(graph, control.capsule, state.foot_offset);
    }
    control.shift(graph, answer.shift);
    Some(answer)
}
