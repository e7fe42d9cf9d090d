//! Shifts and turns the nodes that are seen.

use super::{Borrowed, Live, Settings};
use crate::{
    engine::{self, find},
    geometry::Vec3,
    present::Turn,
};
use fyrox::scene::graph::Graph;

impl Live {
    pub(super) fn present(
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
    pub(super) fn cut_facing(
        &mut self,
        graph: &mut Graph,
        borrowed: &mut Borrowed,
        settings: &Settings,
    ) {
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
