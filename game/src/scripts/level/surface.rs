//! Ice, mud, belts and ladders.

use crate::{
    engine::{self, BodyMotion, FaultKind, KnownGood, Named, Reported, Reporter},
    geometry::{approach, finite_within, level, Vec3},
    scripts::shared::checked::{report_once, Checked, Round},
    sim::{Material, Rules, SurfaceTag, SLOPE_TOLERANCE, SPEED_LIMIT},
    SlopeMovement,
};
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    fxhash::FxHashMap,
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{collider::Collider, graph::Graph, node::Node, rigidbody::RigidBody},
    script::{ScriptContext, ScriptTrait},
};
use smart_default::SmartDefault;
use std::mem::{swap, take};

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
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "91e4b7c2-6d35-4f8a-a0c9-3b72d58e1f64")]
#[visit(optional)]
pub struct Surface {
    /// Multiplies the character's acceleration and braking (0 to 10). Ice is about 0.05.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.05)]
    #[default(1.0.into())]
    pub grip: InheritableVariable<f32>,
    /// Multiplies the character's speed (0 to 10). Mud is about 0.5.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.1)]
    #[default(1.0.into())]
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
    #[default(40.0.into())]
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
    /// The props on a belt, in the last tick and in this one.
    load_before: FxHashMap<Handle<Node>, Carried>,
    load: FxHashMap<Handle<Node>, Carried>,
}

/// A prop on a belt, as a step begins.
#[derive(Debug, Clone, Copy, Default)]
struct Carried {
    /// Of the face under it.
    normal: Vec3,
    position: Vec3,
    /// The velocity that it was given, and how much of that is for friction to take, in m/s.
    velocity: Vec3,
    lead: Vec3,
    /// The step's length, in seconds.
    dt: f32,
}

impl Carried {
    /// By how much its mean velocity over the step fell short of what it was given, now that it is
    /// at `position`. More than a belt could make up for is a blow or a teleport.
    fn shortfall(&self, position: Vec3) -> Vec3 {
        let shortfall = level(
            self.velocity - (position - self.position) / self.dt,
            self.normal,
        );
        match shortfall.norm() <= BELT_PULL * self.dt {
            true => shortfall,
            false => self.lead,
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
            min_up_dot: if *self.has_slope_limit { limit } else { 0.0 },
            is_climbable: *self.climbable,
            forbids_mantling: *self.no_mantling,
            has_material: true,
        }
    }

    /// Puts the settings where characters read them.
    fn refresh_material(&mut self, graph: &Graph, node: Handle<Node>) {
        let mut known_good = take(&mut self.live.known_good);
        let mut reported = take(&mut self.live.reported);
        let numbers = [*self.grip, *self.speed_factor, *self.max_slope_angle];
        let settings = known_good.in_range(self, numbers, &mut reported.on(&graph[node]));
        self.material = Material {
            grip: *settings.grip,
            speed_factor: *settings.speed_factor,
            conveyor: finite_within(*self.conveyor, SPEED_LIMIT),
            tag: SurfaceTag::new(&self.tag),
            rules: settings.rules(),
        };
        (self.live.known_good, self.live.reported) = (known_good, reported);
    }

    fn find_load(&mut self, graph: &Graph, node: Handle<Node>) {
        let (up, live) = (engine::up(graph), &mut self.live);
        swap(&mut live.load, &mut live.load_before);
        live.load.clear();
        for collider in colliders(graph, node) {
            let is_own = collider.handle() == node || !collider.has_script::<Self>();
            for pair in collider.active_contacts(&graph.physics).filter(|_| is_own) {
                let other = graph.try_get_node(pair.other(collider.handle().transmute()).to_base());
                let body = other.map_or(Handle::NONE, |other| other.parent());
                let mut normals = pair.manifolds.iter().map(|manifold| manifold.normal);
                let normal = normals.find(|normal| normal.dot(&up).abs() > RESTING);
                let is_prop =
                    engine::is_dynamic(graph, body) && !graph[body].has_script::<SlopeMovement>();
                if let Some(normal) = normal.filter(|_| is_prop) {
                    live.load.entry(body).or_insert(Carried {
                        normal,
                        position: engine::nodes::world_position(graph, body),
                        ..Default::default()
                    });
                }
            }
        }
    }

    /// To physics the belt stands still, so each prop starts a step faster by what friction took
    /// in the last.
    fn carry_props(&mut self, graph: &mut Graph, node: Handle<Node>, dt: f32) {
        self.find_load(graph, node);
        let belt = engine::nodes::world_pose(graph, node).rotation * self.material.conveyor;
        let owner = match graph[node].is_rigid_body() {
            true => node,
            false => graph[node].parent(),
        };
        let vehicle = engine::is_simulated(graph, owner).then(|| BodyMotion::of(graph, owner));
        for (handle, prop) in &mut self.live.load {
            let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(*handle) else {
                continue;
            };
            let before = self.live.load_before.get(handle);
            prop.lead = before.map_or(Vec3::zeros(), |before| before.shortfall(prop.position));
            let carried = vehicle.flatten().map_or(Vec3::zeros(), |vehicle| {
                vehicle.velocity + vehicle.spin.cross(&(prop.position - vehicle.centre))
            });
            let missing = level(carried + belt + prop.lead - body.lin_vel(), prop.normal);
            let change = approach(Vec3::zeros(), missing, BELT_PULL * dt);
            (prop.velocity, prop.dt) = (body.lin_vel() + change, dt);
            body.set_lin_vel(prop.velocity);
            body.wake_up();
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
    /// A character that is updated before this script must find it ready.
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.live = Live::default();
        self.refresh_material(&ctx.scene.graph, ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (graph, node) = (&mut ctx.scene.graph, ctx.handle);
        let mut reported = take(&mut self.live.reported);
        report_once(graph, node, self, &mut reported.on(&graph[node]));
        self.live.reported = reported;
        self.refresh_material(graph, node);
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
