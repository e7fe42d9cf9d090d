//! Finds the mistakes in a character's set-up.
//!
//! The scripts log each one once at run time. [`check`] lists the same ones for a graph whose
//! scripts have never run, as in the editor.
//!
//! ```
//! use fyrox::scene::{base::BaseBuilder, graph::Graph, pivot::PivotBuilder};
//! use surefoot::{checks, SlopeMovement};
//!
//! let mut graph = Graph::new();
//! let hero = BaseBuilder::new().with_name("Hero").with_script(SlopeMovement::default());
//! let hero = PivotBuilder::new(hero).build(&mut graph).to_base();
//!
//! let faults = checks::check(&graph, hero);
//! assert_eq!(faults[0].kind, checks::FaultKind::NotOnRigidBody);
//! assert!(faults[0].to_string().starts_with("SlopeMovement on \"Hero\""));
//! ```

mod animation;
mod body;
mod ground;
mod handles;
mod level;
mod scripts;

pub use crate::engine::{Fault, FaultKind};
pub(crate) use animation::find_state_machine;
pub(crate) use body::{can_move, check_upright, find_capsule};
pub(crate) use handles::{
    facing_node, find_camera_target, find_character, input_camera, skeleton_root,
};
pub(crate) use level::report_level;
pub use level::{check_level, fix_rotation};

use crate::{
    engine::{Reported, Reporter},
    CharacterAnimator, DynamicCapsule, FollowCamera, MovingPlatform, PlayerInput, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
    script::ScriptTrait,
};

pub(crate) const NO_SKELETON: &str = "no skeleton was found, so the capsule stays as it is. Put a \
                                      rigged model under the body, or remove this script.";

/// The tick of the first round. By then a DynamicCapsule has replaced the authored capsule.
const FIRST_ROUND: u32 = crate::engine::BLIND_TICKS as u32 + 2;
/// Ticks between later rounds: about half a second, and too seldom to show in a crowd's time.
const ROUND_PERIOD: u32 = 32;

/// Every fault of the scripts and the bodies on `node` and under it. The root checks the whole scene.
pub fn check(graph: &Graph, node: Handle<Node>) -> Vec<Fault> {
    let mut faults = Vec::new();
    if graph.is_valid_handle(node) {
        for (node, _) in graph.traverse_iter(node) {
            list::<SlopeMovement>(graph, node, &mut faults);
            list::<DynamicCapsule>(graph, node, &mut faults);
            list::<PlayerInput>(graph, node, &mut faults);
            list::<CharacterAnimator>(graph, node, &mut faults);
            list::<FollowCamera>(graph, node, &mut faults);
            list::<MovingPlatform>(graph, node, &mut faults);
            faults.extend(level::check_rotation(graph, node));
        }
    }
    faults
}

fn list<T: Checked>(graph: &Graph, node: Handle<Node>, faults: &mut Vec<Fault>) {
    for script in graph[node].try_get_scripts::<T>() {
        let mut reported = Reported::default();
        let mut reporter = reported.on(T::NAME, &graph[node]).listing_in(faults);
        script.check_needs(graph, node, &mut reporter);
        script.check_rest(graph, node, Round::Listing, &mut reporter);
    }
}

/// Logs the faults that a script does not meet in its own work. Call it once every tick: on nearly
/// all of them it only counts.
pub(crate) fn report_once<T: Checked>(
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Round {
    /// For [`check`]: the scripts may never have run.
    Listing,
    First,
    /// Only what is cheap, and cannot be upset by play such as a crouch.
    Later,
}

pub(crate) trait Checked: ScriptTrait {
    const NAME: &'static str;

    /// Makes the calls that the script itself makes each tick to find what it works on.
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter);

    /// Looks for the faults that the script would not notice.
    fn check_rest(&self, _: &Graph, _node: Handle<Node>, _: Round, _: &mut Reporter) {}
}
