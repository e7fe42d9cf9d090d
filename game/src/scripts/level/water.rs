//! Pools, lakes and rivers.

use super::falling;
use crate::{
    engine::{inherit_settings, Filling, Named, Pool, Reported, Reporter},
    geometry::{finite_within, Vec3},
    scripts::shared::{
        checked::{check_sensor, report_once, Checked, Round},
        scene_link::SceneLink,
    },
    sim::SPEED_LIMIT,
};
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{ScriptContext, ScriptTrait},
};

/// Fills a sensor collider with water, in which a character with a [`Traversal`](crate::Traversal)
/// wades and swims. Attach it to the sensor, or to its body. The collider's top is the water line.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "2d7a6f93-1c48-4b0e-9f25-8e3b5a07c6d1")]
#[visit(optional)]
pub struct Water {
    /// The velocity that a swimmer drifts at, in m/s, in the sensor's own axes.
    pub current: InheritableVariable<Vector3<f32>>,
    /// Keeps the water of larger volumes out of this one, as for the inside of a ship's hull.
    pub dry: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    pool: Filling<Pool>,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

#[derive(Debug, Clone, Default)]
struct Live {
    /// The settings as the pool has them.
    current: Option<Vec3>,
    is_dry: Option<bool>,
    reported: Reported<Water>,
}

/// Only its motion is saved, and only once it has run.
impl Visit for Filling<Pool> {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let track = &mut self.lock().track;
        match visitor.is_reading() || track.is_some() {
            true => track.visit(name, visitor),
            false => Ok(()),
        }
    }
}

impl Water {
    fn fill_pool(&mut self) {
        if self.live.current.replace(*self.current) != Some(*self.current) {
            self.pool.lock().current = finite_within(*self.current, SPEED_LIMIT);
        }
        if self.live.is_dry.replace(*self.dry) != Some(*self.dry) {
            self.pool.lock().is_dry = *self.dry;
        }
    }
}

impl Checked for Water {
    /// Nothing is looked for in each tick, so that idle water costs little.
    fn check_needs(&self, _: &Graph, _: Handle<Node>, _: &mut Reporter) {}

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        check_sensor(graph, node, reporter);
        falling::check_volume(graph, node, round, reporter);
        if !self.current.iter().all(|part| part.is_finite()) {
            reporter.warn("`current` is not finite; using none. Give it a velocity in m/s.");
        }
    }
}

impl ScriptTrait for Water {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        self.live = Live::default();
        self.fill_pool();
        let scene = self.link.join(&mut ctx.scene.graph);
        scene.lock().pools.join(ctx.handle, &self.pool);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.fill_pool();
        let (graph, node) = (&ctx.scene.graph, ctx.handle);
        let mut reported = std::mem::take(&mut self.live.reported);
        report_once(graph, node, self, &mut reported.on(&graph[node]));
        self.live.reported = reported;
        Ok(())
    }
}

impl Named for Water {
    const NAME: &'static str = "Water";
}
