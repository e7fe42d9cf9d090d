//! Turns a tick's outcome into what game code reads and what is shown.

use super::{
    contacts::Touches, debug::Trace, decide::Sensed, footing::Walker, motor::Path,
    step_smoothing::Stand, tick::Tick, Ground, GroundState,
};
use crate::geometry::Vec3;

impl Tick<'_> {
    pub fn record(&mut self, walker: &Walker, sensed: &Sensed, path: &Path, touches: &Touches) {
        let (status, memory) = (&mut *self.status, &mut *self.memory);
        let (motor, origin) = (&memory.motor, walker.solids.origin);
        status.active = true;
        status.state = match (motor.is_grounded(), motor.steep) {
            (true, _) => GroundState::Walkable,
            (false, Some(_)) => GroundState::Steep,
            (false, None) => GroundState::InAir,
        };
        let stood_on = motor.support.map(|support| (support.hit, support.normal));
        let surface = stood_on.or(motor.steep.map(|hit| (hit, hit.normal)));
        let ground = surface.map(|(hit, normal)| Ground {
            normal,
            point: origin + hit.point,
            collider: hit.collider.transmute(),
            velocity: stood_on.map_or(Vec3::zeros(), |_| status.ground_velocity),
            slope_angle: normal.angle(&sensed.up).to_degrees(),
        });
        // Through a small drop the character counts as grounded, on the ground that it left.
        status.ground = ground.or(status.ground.filter(|_| motor.is_grounded()));
        status.relative_velocity = path.velocity;
        status.velocity = path.velocity + status.ground_velocity;
        status.events.clone_from(&path.events);
        status.contacts = touches.list(walker, stood_on, &path.obstacles);

        let standing = self.borrowed.crouch.standing_height;
        let stand = Stand {
            path,
            support: motor.support.as_ref().filter(|_| memory.visuals.has_feet()),
            origin: path.foot - sensed.foot_offset,
            crouched_by: standing.map_or(0.0, |height| height - walker.shape.height(walker.up)),
        };
        memory
            .step_smoothing
            .update(walker, self.settings, &stand, sensed.dt);
        memory.trace = Trace {
            foot: origin,
            shape: walker.shape,
            probe_end: origin - sensed.up * *self.settings.ground.reach,
            ground: status.ground.map(|ground| (ground.point, ground.normal)),
            grounded: motor.is_grounded(),
            rejected: path
                .obstacles
                .last()
                .map(|hit| (origin + hit.point, hit.normal)),
        };
    }
}
