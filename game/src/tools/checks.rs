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

use crate::{
    engine::Reported,
    scripts::shared::checked::{Checked, Round},
    BakedNavmesh, CharacterAnimator, DynamicCapsule, FollowCamera, FootPlacement, GravityZone,
    Knockdown, MovingPlatform, PathFollower, PlayerInput, SlopeMovement, Surface, Traversal, Water,
};
pub use crate::{
    engine::{Fault, FaultKind},
    scripts::level::checks::{check_level, fix_rotation},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Every fault of the scripts on `node` and under it. The root checks the whole scene.
pub fn check(graph: &Graph, node: Handle<Node>) -> Vec<Fault> {
    let mut faults = Vec::new();
    if graph.is_valid_handle(node) {
        for (node, _) in graph.traverse_iter(node) {
            list::<SlopeMovement>(graph, node, &mut faults);
            list::<DynamicCapsule>(graph, node, &mut faults);
            list::<FootPlacement>(graph, node, &mut faults);
            list::<PlayerInput>(graph, node, &mut faults);
            list::<CharacterAnimator>(graph, node, &mut faults);
            list::<FollowCamera>(graph, node, &mut faults);
            list::<MovingPlatform>(graph, node, &mut faults);
            list::<GravityZone>(graph, node, &mut faults);
            list::<Traversal>(graph, node, &mut faults);
            list::<Surface>(graph, node, &mut faults);
            list::<Water>(graph, node, &mut faults);
            list::<PathFollower>(graph, node, &mut faults);
            list::<Knockdown>(graph, node, &mut faults);
            list::<BakedNavmesh>(graph, node, &mut faults);
        }
    }
    faults
}

fn list<T: Checked + Default>(graph: &Graph, node: Handle<Node>, faults: &mut Vec<Fault>) {
    for script in graph[node].try_get_scripts::<T>() {
        let mut reported = Reported::<T>::default();
        let mut reporter = reported.on(&graph[node]).listing_in(faults);
        script.check_needs(graph, node, &mut reporter);
        let fitter = graph[node].try_get_script::<DynamicCapsule>();
        let fitted_height = || fitter?.preview_height(graph, node);
        script.check_rest(graph, node, Round::Listing(&fitted_height), &mut reporter);
    }
}
