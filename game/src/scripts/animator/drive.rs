//! What the animation tells the movement script: root motion, an action's course, and when not to jump.

use super::{reading::Reading, Live};
use crate::{
    geometry::{direction, ease, Vec3},
    present::animation::{machine, Course},
    SlopeMovement,
};
use fyrox::scene::{
    animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
};

/// Seconds in which root motion goes over to that of a state that has been cut to.
const ROOT_MOTION_BLEND: f32 = 0.06;

/// What the animation tells the movement script.
#[derive(Default)]
pub struct Output {
    pub machine_vetoes_jump: bool,
    /// The root motion of the machine. An action's course takes its place.
    pub machine_velocity: Option<Vec3>,
    pub course: Option<Course>,
}

impl Live {
    /// Finds the world velocity that the machine's root motion gives the character.
    pub(super) fn follow_root_motion(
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
    pub(super) fn drive_movement(&mut self, body: &mut Node, output: Option<&Output>) {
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
