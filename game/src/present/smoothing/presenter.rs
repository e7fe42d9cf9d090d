//! Shifts and turns the model and the cameras of one character.

use super::{facing::Facing, step_smoothing::StepSmoothing, visuals::Visuals, Shifts, Turn};
use crate::geometry::Vec3;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::{graph::Graph, node::Node},
};

#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub struct Presenter {
    #[visit(skip)]
    pub visuals: Visuals,
    pub step_smoothing: StepSmoothing,
    pub facing: Facing,
}

impl Presenter {
    /// `shifts` is what the body's children have been shifted by so far.
    pub fn shift(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        shifts: &mut Shifts,
        up: Vec3,
        dt: f32,
    ) {
        self.visuals.refresh(graph, body, *shifts, dt);
        let wanted = self.step_smoothing.shifts(graph, body, up);
        self.visuals.shift(graph, shifts, wanted);
    }

    /// Keeps the model and the cameras in place for now, when the body has just been put `rise` metres higher.
    pub fn absorb(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        shifts: &mut Shifts,
        up: Vec3,
        rise: f32,
    ) {
        self.step_smoothing.absorb(rise);
        self.shift(graph, body, shifts, up, 0.0);
    }

    /// Turns the model, unless the `turn` names another node.
    pub fn turn(&mut self, graph: &mut Graph, turn: Turn, yaw: &mut f32) {
        let assigned = Some(turn.node).filter(|node| node.is_some());
        if let Some(node) = assigned.or(self.visuals.model) {
            self.facing.update(graph, Turn { node, ..turn }, yaw);
        }
    }

    /// The next shift puts everything back on the body. The model keeps facing the way it does.
    pub fn forget_motion(&mut self) {
        self.step_smoothing = StepSmoothing::default();
        self.facing.forget_target();
    }
}
