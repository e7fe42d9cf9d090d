//! Ice, mud, belts and ladders.

use super::checked::{report_once, Checked, Round};
use crate::{
    engine::{self, FaultKind, KnownGood, Named, Reported, Reporter},
    geometry::{approach, finite_within, level, Vec3},
    sim::{Material, Rules, SurfaceTag, SLOPE_TOLERANCE, SPEED_LIMIT},
    SlopeMovement,
};
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{collider::Collider, graph::Graph, node::Node, rigidbody::RigidBody},
    script::{ScriptContext, ScriptTrait},
};
use std::mem::take;

/// Metres per second squared at which a belt brings a prop up to its speed. It is well over what
/// friction takes, since to physics the belt stands still.
const BELT_PULL: f32 = 30.0;
/// The cosine of 60°. A prop that touches a steeper face of a belt is beside it, not on it.
const RESTING: f32 = 0.5;

/// Says what a collider is like to walk on and to climb. Attach it to the collider, or to its body
/// for all of that body's colliders that have none of their own.
///
/// ```
/// use fyrox::scene::node::Node;
/// use surefoot::Surface;
///
/// fn freeze(pond: &mut Node) {
///     let mut ice = Surface::default();
///     *ice.grip = 0.05;
///     *ice.tag = "ice".into();
///     pond.add_script(ice);
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "91e4b7c2-6d35-4f8a-a0c9-3b72d58e1f64")]
#[visit(optional)]
pub struct Surface {
    /// Multiplies the character's acceleration and braking (0 to 10). Ice is about 0.05.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.05)]
    pub grip: InheritableVariable<f32>,
    /// Multiplies the character's speed (0 to 10). Mud is about 0.5.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.1)]
    pub speed_factor: InheritableVariable<f32>,
    /// The velocity at which it carries characters and props, in m/s, in this node's own axes.
    pub conveyor: InheritableVariable<Vector3<f32>>,
    /// A character with a Traversal climbs its walls, as a ladder.
    pub climbable: InheritableVariable<bool>,
    /// Nobody mantles onto it, vaults it or hangs from it.
    pub no_mantling: InheritableVariable<bool>,
    /// Uses the Max Slope Angle here in place of the character's.
    pub has_slope_limit: InheritableVariable<bool>,
    /// The steepest of it that can be walked on, inclusive, in degrees (0 to 85).
    #[reflect(min_value = 0.0, max_value = 85.0, step = 1.0)]
    pub max_slope_angle: InheritableVariable<f32>,
    /// What the ground and footsteps report, such as "grass", in up to 32 bytes.
    pub tag: InheritableVariable<String>,

    /// The settings in range, which characters read.
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    material: Material,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

#[derive(Debug, Clone, Default)]
struct Live {
    known_good: KnownGood<[f32; 3]>,
    reported: Reported<Surface>,
    /// The props on a belt, and the normals under them.
    load: Vec<(Handle<Node>, Vec3)>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            grip: 1.0.into(),
            speed_factor: 1.0.into(),
            conveyor: Default::default(),
            climbable: false.into(),
            no_mantling: false.into(),
            has_slope_limit: false.into(),
            max_slope_angle: 40.0.into(),
            tag: Default::default(),
            material: Default::default(),
            live: Default::default(),
        }
    }
}

/// The node itself, or those under it, that are solid colliders.
fn colliders(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = &Collider> {
    engine::colliders_at(graph, node)
        .map(|(_, collider)| collider)
        .filter(|collider| !collider.is_sensor())
}

impl Surface {
    pub(crate) fn rules(&self) -> Rules {
        let limit = (*self.max_slope_angle + SLOPE_TOLERANCE).to_radians().cos();
        Rules {
            min_upness: if *self.has_slope_limit { limit } else { 0.0 },
            is_climbable: *self.climbable,
            forbids_mantling: *self.no_mantling,
            has_material: true,
        }
    }

    fn carry_props(&mut self, graph: &mut Graph, node: Handle<Node>, dt: f32) {
        let (up, load) = (engine::up(graph), &mut self.live.load);
        load.clear();
        for collider in colliders(graph, node) {
            let is_own = collider.handle() == node || !collider.has_script::<Self>();
            for pair in collider.active_contacts(&graph.physics).filter(|_| is_own) {
                let other = graph.try_get_node(pair.other(collider.handle().transmute()).to_base());
                let body = other.map_or(Handle::NONE, |other| other.parent());
                let mut normals = pair.manifolds.iter().map(|manifold| manifold.normal);
                let normal = normals.find(|normal| normal.dot(&up).abs() > RESTING);
                let is_prop =
                    engine::is_dynamic(graph, body) && !graph[body].has_script::<SlopeMovement>();
                if is_prop && load.iter().all(|(known, _)| *known != body) {
                    load.extend(normal.map(|normal| (body, normal)));
                }
            }
        }
        let belt = engine::nodes::world_pose(graph, node).rotation * self.material.conveyor;
        for (body, normal) in load {
            if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(*body) {
                let missing = level(belt - body.lin_vel(), *normal);
                body.set_lin_vel(body.lin_vel() + approach(Vec3::zeros(), missing, BELT_PULL * dt));
                body.wake_up();
            }
        }
    }
}

impl Checked for Surface {
    fn check_needs(&self, _: &Graph, _: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, _: Round, reporter: &mut Reporter) {
        if colliders(graph, node).next().is_none() {
            let message =
                "there is no solid collider for it to be the surface of. Put this script on \
                           a collider whose Is Sensor is off, or on that collider's body.";
            reporter.fault(FaultKind::NoCollider, message);
        }
        if !self.conveyor.iter().all(|part| part.is_finite()) {
            reporter.warn("`conveyor` is not finite; using none. Give it a velocity in m/s.");
        }
        if self.tag.len() > SurfaceTag::CAPACITY {
            reporter
                .warn("`tag` is over 32 bytes long, so only its start is reported. Shorten it.");
        }
    }
}

impl ScriptTrait for Surface {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (graph, node, mut live) = (&mut ctx.scene.graph, ctx.handle, take(&mut self.live));
        let reporter = &mut live.reported.on(&graph[node]);
        report_once(graph, node, self, reporter);
        let numbers = [*self.grip, *self.speed_factor, *self.max_slope_angle];
        let settings = live.known_good.in_range(self, numbers, reporter);
        self.material = Material {
            grip: *settings.grip,
            speed_factor: *settings.speed_factor,
            conveyor: finite_within(*self.conveyor, SPEED_LIMIT),
            tag: SurfaceTag::new(&self.tag),
            rules: settings.rules(),
        };
        self.live = live;
        let is_running = self.material.conveyor != Vec3::zeros() && !engine::is_paused(graph);
        if let Some(dt) = engine::step_time(graph, ctx.dt).filter(|_| is_running) {
            self.carry_props(graph, node, dt);
        }
        Ok(())
    }
}

impl Named for Surface {
    const NAME: &'static str = "Surface";
}
