//! Ice, mud, belts and ladders.

use super::{falling, is_of_character};
use crate::{
    engine::{self, BodyMotion, FaultKind, KnownGood, Named, Reported, Reporter},
    geometry::{approach, finite_within, horizontal, Vec3},
    scripts::shared::checked::{report_once, Checked, Round},
    sim::{Material, Rules, SurfaceTag, SLOPE_TOLERANCE, SPEED_LIMIT},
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
    last_props: FxHashMap<Handle<Node>, Carried>,
    props: FxHashMap<Handle<Node>, Carried>,
}

/// A prop on a belt, as a step begins.
#[derive(Debug, Clone, Copy, Default)]
struct Carried {
    /// The normal of the belt's face under the prop.
    normal: Vec3,
    position: Vec3,
    /// The velocity that the prop was given, in m/s.
    velocity: Vec3,
    /// The part of `velocity` that friction is expected to take away.
    friction_loss: Vec3,
    /// The step's length, in seconds.
    dt: f32,
}

impl Carried {
    /// How far the prop's mean velocity over the step fell short of `velocity`, now that the prop is
    /// at `position`. A shortfall that a belt could not make up for is a blow or a teleport.
    fn shortfall(&self, position: Vec3) -> Vec3 {
        let shortfall = horizontal(
            self.velocity - (position - self.position) / self.dt,
            self.normal,
        );
        match shortfall.norm() <= BELT_PULL * self.dt {
            true => shortfall,
            false => self.friction_loss,
        }
    }
}

/// The node itself, or those under it, that are solid colliders.
fn colliders(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = &Collider> {
    engine::colliders_at(graph, node)
        .map(|(_, collider)| collider)
        .filter(|collider| !collider.is_sensor())
}

/// The [`Surface`] of a collider: its own, or else its body's.
pub fn surface_of(graph: &Graph, collider: Handle<Node>) -> Option<&Surface> {
    find_surface(graph, collider).map(|(_, surface)| surface)
}

/// The same, with the node that it is on.
fn find_surface(graph: &Graph, collider: Handle<Node>) -> Option<(Handle<Node>, &Surface)> {
    let (node, _) = engine::find_material(graph, collider)?;
    Some((node, graph[node].try_get_script()?))
}

impl Surface {
    /// A collider's material by the settings of its `Surface`, which may never have run. The conveyor is
    /// in world axes.
    pub(super) fn authored_material(graph: &Graph, collider: Handle<Node>) -> Option<Material> {
        let (node, surface) = find_surface(graph, collider)?;
        let mut material = engine::in_range_quietly(surface, &graph[node]).as_material();
        material.conveyor = engine::nodes::world_pose(graph, node).rotation * material.conveyor;
        Some(material)
    }

    /// `self` must be in range.
    fn as_material(&self) -> Material {
        Material {
            grip: *self.grip,
            speed_factor: *self.speed_factor,
            conveyor: finite_within(*self.conveyor, SPEED_LIMIT),
            tag: SurfaceTag::new(&self.tag),
            rules: self.rules(),
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        let limit = (*self.max_slope_angle + SLOPE_TOLERANCE).to_radians().cos();
        Rules {
            min_up_dot: if *self.has_slope_limit { limit } else { 0.0 },
            is_climbable: *self.climbable,
            forbids_mantling: *self.no_mantling,
            has_material: true,
        }
    }

    /// The settings that have a range.
    fn numbers(&self) -> [f32; 3] {
        // The pattern names every field, so that the compiler points here when one is added.
        let Self {
            grip,
            speed_factor,
            max_slope_angle,
            conveyor: _,
            climbable: _,
            no_mantling: _,
            has_slope_limit: _,
            tag: _,
            material: _,
            live: _,
        } = self;
        [**grip, **speed_factor, **max_slope_angle]
    }

    /// Puts the settings where characters read them.
    fn refresh_material(&mut self, graph: &Graph, node: Handle<Node>) {
        let mut known_good = take(&mut self.live.known_good);
        let mut reported = take(&mut self.live.reported);
        let settings = known_good.in_range(self, self.numbers(), &mut reported.on(&graph[node]));
        self.material = settings.as_material();
        self.live.known_good = known_good;
        self.live.reported = reported;
    }

    fn find_props(&mut self, graph: &Graph, node: Handle<Node>) {
        let up = engine::up(graph);
        let live = &mut self.live;
        swap(&mut live.props, &mut live.last_props);
        live.props.clear();
        for collider in colliders(graph, node) {
            let is_own = collider.handle() == node || !collider.has_script::<Self>();
            for pair in collider.active_contacts(&graph.physics).filter(|_| is_own) {
                let other = graph.try_get_node(pair.other(collider.handle().transmute()).to_base());
                let body = other.map_or(Handle::NONE, |other| other.parent());
                let mut normals = pair.manifolds.iter().map(|manifold| manifold.normal);
                let normal = normals.find(|normal| normal.dot(&up).abs() > RESTING);
                let is_prop = engine::is_dynamic(graph, body) && !is_of_character(graph, body);
                if let Some(normal) = normal.filter(|_| is_prop) {
                    live.props.entry(body).or_insert(Carried {
                        normal,
                        position: engine::nodes::world_position(graph, body),
                        ..Default::default()
                    });
                }
            }
        }
    }

    /// To physics the belt stands still, so each prop starts a step faster by what friction took
    /// in the last step.
    fn carry_props(&mut self, graph: &mut Graph, node: Handle<Node>, dt: f32) {
        self.find_props(graph, node);
        let belt = engine::nodes::world_pose(graph, node).rotation * self.material.conveyor;
        let owner = match graph[node].is_rigid_body() {
            true => node,
            false => graph[node].parent(),
        };
        let vehicle = engine::is_simulated(graph, owner).then(|| BodyMotion::of(graph, owner));
        for (handle, prop) in &mut self.live.props {
            let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(*handle) else {
                continue;
            };
            let before = self.live.last_props.get(handle);
            prop.friction_loss =
                before.map_or(Vec3::zeros(), |before| before.shortfall(prop.position));
            let carried = vehicle.flatten().map_or(Vec3::zeros(), |vehicle| {
                vehicle.velocity + vehicle.spin.cross(&(prop.position - vehicle.centre))
            });
            let missing = horizontal(
                carried + belt + prop.friction_loss - body.lin_vel(),
                prop.normal,
            );
            let change = approach(Vec3::zeros(), missing, BELT_PULL * dt);
            prop.velocity = body.lin_vel() + change;
            prop.dt = dt;
            body.set_lin_vel(prop.velocity);
            body.wake_up();
        }
    }
}

impl Checked for Surface {
    fn check_needs(&self, _: &Graph, _: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        if colliders(graph, node).next().is_none() {
            let message =
                "there is no solid collider for it to be the surface of. Put this script on \
                           a collider whose Is Sensor is off, or on that collider's body.";
            reporter.fault(FaultKind::NoCollider, message);
        }
        if *self.climbable {
            falling::check_ladder(graph, node, round, reporter);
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
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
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
