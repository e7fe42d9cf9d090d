//! What the character does, as the animation needs it.

use super::{parameters::ParameterValues, CharacterAnimator, Live};
use crate::{
    engine,
    geometry::{angle_about, glam, horizontal, turn_about, Capsule, Vec3, HUMAN_HEIGHT},
    present::{
        animation::{CourseInput, ReactionInput, MOVING},
        locomotion::LocomotionInput,
    },
    DynamicCapsule, GroundState, MovementEvent, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

pub struct Reading {
    pub values: ParameterValues,
    /// The velocity over the ground. With root motion, the velocity that input asks for.
    pub velocity: Vec3,
    pub reaction: ReactionInput,
    pub locomotion: LocomotionInput,
    pub course: CourseInput,
    /// False while game code has the body, and so the animation too.
    pub is_active: bool,
}

impl CharacterAnimator {
    pub(super) fn read(
        &self,
        live: &mut Live,
        graph: &Graph,
        body: Handle<Node>,
        is_blending: bool,
        has_fallen: bool,
        dt: f32,
    ) -> Option<Reading> {
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let up = movement.up().unwrap_or_else(|| engine::up(graph));
        let (is_active, wanted) = (movement.is_active(), movement.wanted_velocity());
        let (mut grounded, mut relative) = (movement.is_grounded(), movement.relative_velocity());
        // Under a mode's clip the machine is kept ready for what follows: standing, or running on.
        let is_covered = live.cues.is_shown();
        if is_covered && !grounded {
            grounded = movement.cue().is_some();
            relative = wanted;
        }
        // Under a fall it stands idle, so that no gait's signals fire.
        grounded |= has_fallen;
        // On ice the legs do what input asks, whatever the body does.
        relative = relative.lerp(&wanted, movement.slip());
        // Root motion must not be fed its own speed, or it would never start or never settle.
        let velocity = match (*self.root_motion, grounded) {
            (true, _) => wanted,
            (false, true) if movement.is_on_its_feet() => relative,
            (false, _) => horizontal(relative, up),
        };
        // A machine that is between two states ignores its rules, so an event is held for it.
        let was_blending = std::mem::replace(&mut live.was_blending, is_blending);
        let impact = movement.events().iter().find_map(|event| match event {
            MovementEvent::Landed { impact_speed } if !is_covered => Some(*impact_speed),
            _ => None,
        });
        let has_jumped = movement.events().contains(&MovementEvent::Jumped);
        live.jump_start = has_jumped || live.jump_start && was_blending && !grounded;
        live.landed = impact.is_some() || live.landed && was_blending && grounded;
        live.pace.update(velocity, wanted, *self.run_speed, dt);
        let capsule = graph[body].try_get_script::<DynamicCapsule>();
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
            falling: !grounded && relative.dot(&up) < 0.0,
        };

        let held_front = movement.held_front().filter(|_| is_active);
        let front = held_front.filter(|_| !self.directional_clips.is_empty());
        // The legs keep their direction while a stop blends into standing.
        if velocity.norm() > MOVING || front.is_none() {
            live.angle = front.map(|front| -angle_about(front, velocity, up).to_degrees());
        }
        let reaction = ReactionInput {
            has_jumped,
            impact,
            is_grounded: grounded && is_active,
            is_airborne: is_active && !grounded && movement.mode() == "air",
            is_falling: values.falling,
            is_moving: values.moving,
            is_crouching: values.crouching,
            is_sliding: values.falling && movement.ground_state() == GroundState::Steep,
        };
        let front = movement.front().unwrap_or_default();
        let shape = Capsule::read(graph, movement.capsule(), up).filter(|_| !grounded);
        let scale = (movement.size() / HUMAN_HEIGHT).max(f32::MIN_POSITIVE);
        let locomotion = LocomotionInput {
            up: glam(up),
            velocity: glam(horizontal(movement.relative_velocity(), up)),
            wanted_velocity: glam(wanted),
            vertical_speed: values.vertical_speed,
            braking: movement.braking(),
            front: glam(front),
            way: glam(turn_about(up, -live.angle.unwrap_or(0.0).to_radians()) * front),
            is_strafing: held_front.is_some(),
            steered: if movement.cue().is_some() {
                0.0
            } else {
                movement.steered() + live.action_steering
            },
            is_grounded: is_active && movement.is_grounded() && !is_covered,
            is_airborne: reaction.is_airborne && !reaction.is_sliding,
            has_firm_footing: movement.has_firm_footing() && !*self.root_motion,
            is_running: values.running && !values.crouching,
            has_jumped: has_jumped && *self.leaps,
            impact,
            bottom: shape.map(|(foot, shape)| foot.dot(&up) - shape.radius),
            unit: live.model.unit,
            scale,
            dt,
        };
        Some(Reading {
            values,
            velocity,
            reaction,
            locomotion,
            course: CourseInput {
                position: movement.planned_position(),
                front: movement.front(),
                steered: movement.steered(),
                is_grounded: movement.is_grounded(),
                is_in_move: is_covered,
                origin_shift: movement.origin_shift(),
                scale,
            },
            is_active,
        })
    }
}
