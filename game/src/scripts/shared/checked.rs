//! How a script checks its own set-up: in play, and for [`check`](crate::checks::check).

use crate::engine::{sensors, FaultKind, Named, Reported, Reporter, Volume, BLIND_TICKS};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
    script::ScriptTrait,
};

/// The tick of the first round. By then a DynamicCapsule has replaced the authored capsule.
const FIRST_ROUND: u32 = BLIND_TICKS as u32 + 2;
/// Ticks between later rounds: about half a second, and too seldom to show in a crowd's time.
const ROUND_PERIOD: u32 = 32;

/// Logs the faults that a script does not meet in its own work. Call it once every tick. In nearly
/// all ticks it only counts.
pub fn report_once<T: Checked>(
    graph: &Graph,
    node: Handle<Node>,
    script: &T,
    reporter: &mut Reporter,
) {
    match reporter.count_tick() {
        FIRST_ROUND => script.check_rest(graph, node, Round::First, reporter),
        tick if tick % ROUND_PERIOD == 0 => script.check_rest(graph, node, Round::Later, reporter),
        _ => {}
    }
}

/// The warning for a script that a body has twice.
pub const TWIN: &str = "the body has two of these, and only the first works. Remove one.";

/// Whether an earlier slot of the body has the same kind of script as this `slot`. Says so if it has.
pub fn reports_twin<T: Checked>(body: &Node, slot: usize, reported: &mut Reported<T>) -> bool {
    let mut earlier = body.scripts().take(slot);
    let has_twin = earlier.any(|script| script.cast::<T>().is_some());
    if has_twin {
        reported.on(body).warn(TWIN);
    }
    has_twin
}

/// For a script that works inside a sensor.
pub fn check_sensor(graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
    if !sensors(graph, node).any(|(sensor, _)| Volume::of(graph, sensor).is_some()) {
        let message = "there is no sensor to be inside of. Put this script on a collider under \
                       a rigid body, or on that body, switch the collider's Is Sensor on, and \
                       give it a ball, box, capsule, cylinder or cone as its shape.";
        reporter.fault(FaultKind::NoSensor, message);
    }
}

/// The occasion on which a script is checked.
#[derive(Clone, Copy)]
pub enum Round<'a> {
    /// The scripts may never have run. The function gives the height that the capsule will be fitted to.
    Listing(&'a dyn Fn() -> Option<f32>),
    /// The first checks in play.
    First,
    /// Only the checks that are cheap, and cannot be upset by play such as a crouch.
    Later,
}

pub trait Checked: ScriptTrait + Named {
    /// Makes the calls that the script itself makes each tick to find what it works on.
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter);

    /// Looks for the faults that the script would not notice.
    fn check_rest(&self, _: &Graph, _node: Handle<Node>, _: Round, _: &mut Reporter) {}
}
