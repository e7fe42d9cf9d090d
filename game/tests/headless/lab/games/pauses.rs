//! The ways in which a game stops time.

use super::*;

pub type Pause = fn(&mut Lab, bool);

/// Each way to stop time, switched on or off.
pub const PAUSES: [Pause; 5] = [
    |lab, is_on| lab.switches.paused = is_on,
    |lab, is_on| lab.switches.physics = !is_on,
    |lab, is_on| lab.switches.physics_dt = !is_on,
    |lab, is_on| *lab.graph().physics.enabled = !is_on,
    |lab, is_on| *lab.engine.scenes[lab.scene].enabled = !is_on,
];
