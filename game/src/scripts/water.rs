//! Pools, lakes and rivers.

use super::{
    checked::{check_sensor, Checked},
    scene_link::SceneLink,
};
use crate::{
    engine::{self, Named, Pool, Reported, Reporter},
    geometry::{finite_within, Vec3},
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

/// Metres per second. Water that changes its speed by more in a tick has been teleported.
const SUDDEN: f32 = 20.0;

/// Fills a sensor collider with water, in which a character with a [`Traversal`](crate::Traversal)
/// wades and swims. Attach it to the sensor, or to its body. The collider's top is the water line.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "2d7a6f93-1c48-4b0e-9f25-8e3b5a07c6d1")]
#[visit(optional)]
pub struct Water {
    /// The velocity that a swimmer drifts at, in m/s, in the sensor's own axes.
    pub current: InheritableVariable<Vector3<f32>>,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

#[derive(Debug, Clone, Default)]
struct Live {
    /// The node's place in the last tick, and its velocity: a pool may be on a ship.
    motion: Option<(Vec3, Vec3)>,
    reported: Reported<Water>,
}

impl Checked for Water {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        check_sensor(graph, node, reporter);
        if !self.current.iter().all(|part| part.is_finite()) {
            reporter.warn("`current` is not finite; using none. Give it a velocity in m/s.");
        }
    }
}

impl ScriptTrait for Water {
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        self.live = Live::default();
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (scene, mut live) = (self.link.update(ctx), std::mem::take(&mut self.live));
        let (scene, graph, node) = (&mut *scene.lock(), &ctx.scene.graph, ctx.handle);
        self.check_needs(graph, node, &mut live.reported.on(&graph[node]));
        let place = engine::nodes::world_position(graph, node);
        let (before, earlier) = live.motion.unwrap_or((place, Vec3::zeros()));
        let dt = engine::step_time(graph, ctx.dt).filter(|_| scene.has_stepped);
        let seen = dt.map(|dt| (place - before) / dt);
        let carried = seen
            .filter(|seen| (seen - earlier).norm() < SUDDEN)
            .unwrap_or(earlier);
        live.motion = Some((place, carried));
        for (sensor, volume) in engine::volumes(graph, node) {
            let velocity = carried + volume.pose * finite_within(*self.current, SPEED_LIMIT);
            scene
                .pools
                .publish(sensor, Pool { volume, velocity }, scene.tick);
        }
        self.live = live;
        Ok(())
    }
}

impl Named for Water {
    const NAME: &'static str = "Water";
}
