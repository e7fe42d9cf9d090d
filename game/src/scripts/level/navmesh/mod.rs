//! Baking a navmesh, and what a bake adds to the engine's navmesh node.

mod bake;
mod character;
mod level;
mod outline;
mod polyhedron;

pub use bake::{bake_navigation, BakeError, BakeJob, Baked};
pub(crate) use character::skills_of;
pub(crate) use level::part_of;

use crate::{
    engine::{FaultKind, Named, Reported, Reporter},
    geometry::Vec3,
    navigation::{Link, Skills},
    scripts::shared::checked::{report_once, Checked, Round},
};
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{base::SceneNodeId, graph::Graph, navmesh::NavigationalMesh, node::Node},
    script::{ScriptContext, ScriptTrait},
};
use level::Filter;
use outline::Outline;

/// The share by which two sizes may differ and be served by one navmesh.
const SAME_SIZE: f32 = 0.15;
/// How much worse a navmesh suits a character that is too large for it than one that is too small,
/// and one with other skills than one with the same.
const TOO_LARGE: f32 = 4.0;
const OTHER_SKILLS: f32 = 0.1;
/// Metres by which two vertices may have moved differently in a shift of the origin.
const RIGID: f32 = 0.01;

/// Holds the links of a baked navmesh, and tells when its level has changed. It has no settings:
/// [`bake_navigation`] puts it on the node.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5b0e7d14-93ac-4f62-8e37-c41a6d92f0b5")]
#[visit(optional)]
pub struct BakedNavmesh {
    #[reflect(hidden)]
    links: Vec<Link>,
    #[reflect(hidden)]
    subject: Subject,
    /// The level as it was.
    #[reflect(hidden)]
    outline: Outline,
    /// The mesh's first and last vertex as baked, which tell how far the origin has been shifted since.
    #[reflect(hidden)]
    anchors: [Vec3; 2],

    #[reflect(hidden)]
    #[visit(skip)]
    reported: Reported<BakedNavmesh>,
}

/// The character that a navmesh was baked for.
#[derive(Visit, Debug, Clone, Default)]
#[visit(optional)]
struct Subject {
    id: SceneNodeId,
    /// These three are in metres.
    radius: f32,
    height: f32,
    step_height: f32,
    /// Degrees.
    slope_limit: f32,
    skills: Skills,
    filter: Filter,
}

impl Subject {
    /// Whether one navmesh does for both.
    fn is_like(&self, other: &Self) -> bool {
        let is_near = |a: f32, b: f32| (a - b).abs() <= SAME_SIZE * a.max(b);
        is_near(self.radius, other.radius)
            && is_near(self.height, other.height)
            && (self.step_height, self.slope_limit) == (other.step_height, other.slope_limit)
            && (self.skills, self.filter) == (other.skills, other.filter)
    }
}

fn anchors_of(navmesh: &Node) -> Option<[Vec3; 2]> {
    let mesh = navmesh.cast::<NavigationalMesh>()?.navmesh_ref();
    Some([*mesh.vertices().first()?, *mesh.vertices().last()?])
}

impl BakedNavmesh {
    /// The links of a navmesh node, in world space. A hand-drawn one has none.
    pub fn links_of(navmesh: &Node) -> Vec<Link> {
        let Some(baked) = navmesh.try_get_script::<Self>() else {
            return Vec::new();
        };
        let shift = baked.shift(navmesh);
        let links = baked.links.iter().filter(|link| link.is_sound());
        links.map(|link| link.shifted(shift)).collect()
    }

    /// The metres that a navmesh's border keeps from walls. Zero for a hand-drawn one.
    pub(crate) fn inset_of(navmesh: &Node) -> f32 {
        let baked = navmesh.try_get_script::<Self>();
        baked.map_or(0.0, |baked| baked.subject.radius)
    }

    /// How badly a navmesh suits a character: the least is the one to use. A hand-drawn one suits any
    /// as well as one that was baked for about its size.
    pub(crate) fn misfit(navmesh: &Node, radius: f32, height: f32, skills: &Skills) -> f32 {
        let Some(Self { subject, .. }) = navmesh.try_get_script() else {
            return 2.0 * SAME_SIZE + OTHER_SKILLS;
        };
        let off = |own: f32, baked: f32| {
            let ratio = (own / baked).ln();
            ratio.abs() + TOO_LARGE * (ratio - SAME_SIZE).max(0.0)
        };
        let unskilled = if subject.skills == *skills {
            0.0
        } else {
            OTHER_SKILLS
        };
        off(radius, subject.radius) + off(height, subject.height) + unskilled
    }

    /// How far the mesh has been moved as a whole since the bake.
    fn shift(&self, navmesh: &Node) -> Vec3 {
        let Some([first, last]) = anchors_of(navmesh) else {
            return Vec3::zeros();
        };
        let (shift, other) = (first - self.anchors[0], last - self.anchors[1]);
        if (shift - other).norm() <= RIGID {
            shift
        } else {
            Vec3::zeros()
        }
    }
}

impl Checked for BakedNavmesh {
    fn check_needs(&self, _: &Graph, _: Handle<Node>, _: &mut Reporter) {}

    /// It reads the whole level, so a game does it once. A level that changes in play is meant to.
    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        if matches!(round, Round::Later) || !graph[node].is_globally_enabled() {
            return;
        }
        let now = Outline::of(graph, &self.subject.filter);
        if let Some(change) = self.outline.change(&now, self.shift(&graph[node])) {
            let what = match change.and_then(|collider| graph.try_get_node(collider).ok()) {
                Some(collider) => format!("\"{}\" is new or different", collider.name()),
                None => "a collider is gone".to_owned(),
            };
            let message = format!(
                "the level has changed since this navmesh was baked: {what}. Select the character \
                 and click Bake navigation, or call `bake_navigation` again."
            );
            reporter.fault(FaultKind::StaleNavmesh, &message);
        }
    }
}

impl ScriptTrait for BakedNavmesh {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (graph, node) = (&ctx.scene.graph, ctx.handle);
        let mut reported = std::mem::take(&mut self.reported);
        report_once(graph, node, self, &mut reported.on(&graph[node]));
        self.reported = reported;
        Ok(())
    }
}

impl Named for BakedNavmesh {
    const NAME: &'static str = "BakedNavmesh";
}
