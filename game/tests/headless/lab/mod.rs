//! A headless engine with one character in it, and all that the tests share.
//!
//! The benchmarks include this module by its path, so it names nothing through `crate`.

mod engine;
pub mod figures;
mod files;
mod games;
pub mod inspector;
mod levels;
mod measures;
mod models;
pub mod oracle;
mod seeds;
mod setting;
#[path = "../../../examples/fit_report/skinning.rs"]
pub mod skinning;

pub use engine::{logged_engine, warnings_about};
pub use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, Collider, ColliderBuilder, ColliderShape, InteractionGroups},
        graph::{Graph, GraphUpdateSwitches},
        node::Node,
        pivot::PivotBuilder,
        rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
    },
};
pub use games::*;
pub use headless_engine::step;
pub use levels::*;
pub use measures::*;
pub use models::*;
pub use seeds::{for_each_seed, rate_for};
pub use setting::{sweep, sweep_worlds, Setting};
pub use surefoot::*;

use fyrox::{core::algebra::Vector3, engine::Engine, scene::Scene};

pub type Vec3 = Vector3<f32>;

pub const HEIGHT: f32 = 1.8;
pub const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 4.0;
/// The scene's default gravity, in m/s².
pub const G: f32 = 9.81;
/// Deeper than this inside a solid would show, in metres.
pub const VISIBLY_INSIDE: f32 = 0.02;

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The horizontal direction this many degrees from +Z towards +X.
pub fn heading(degrees: f32) -> Vec3 {
    v(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos())
}

pub fn up_of(lab: &Lab, node: Handle<Node>) -> Vec3 {
    lab.node(node).up_vector().normalize()
}

pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(&b).norm().atan2(a.dot(&b)).to_degrees()
}

pub fn tan(degrees: f32) -> f32 {
    degrees.to_radians().tan()
}

pub fn at(position: Vec3) -> BaseBuilder {
    let transform = TransformBuilder::new().with_local_position(position);
    BaseBuilder::new().with_local_transform(transform.build())
}

pub fn groups(memberships: u32, filter: u32) -> InteractionGroups {
    InteractionGroups::new(BitMask(memberships), BitMask(filter))
}

/// Asserts that a measurement is in a range, and shows both if it is not.
#[track_caller]
pub fn expect(what: &str, value: f32, range: impl std::ops::RangeBounds<f32> + std::fmt::Debug) {
    assert!(
        range.contains(&value),
        "{what} is {value}, not in {range:?}"
    );
}

#[track_caller]
pub fn expect_near(what: &str, value: f32, target: f32, tolerance: f32) {
    expect(what, value, target - tolerance..=target + tolerance);
}

pub struct Lab {
    pub engine: Engine,
    pub scene: Handle<Scene>,
    pub setting: Setting,
    pub body: Handle<Node>,
    pub capsule: Handle<Node>,
    pub oracle: oracle::Oracle,
    /// What the engine is told to leave out of each update.
    pub switches: GraphUpdateSwitches,
    /// Metres that a solid moves in the next tick in a way that no script can know of beforehand.
    /// That one tick's gaps are allowed as much.
    pub unforeseen: f32,
    path: paths::Path,
}

impl Default for Lab {
    fn default() -> Self {
        Self::new(Setting::default())
    }
}

impl Lab {
    pub fn new(setting: Setting) -> Self {
        let mut engine = logged_engine();
        let mut scene = Scene::new();
        *scene.graph.physics.gravity = setting.turn * *scene.graph.physics.gravity * setting.scale;
        let scene = headless_engine::play(&mut engine, scene);
        Self {
            engine,
            scene,
            setting,
            body: Handle::NONE,
            capsule: Handle::NONE,
            oracle: Default::default(),
            switches: Default::default(),
            unforeseen: 0.0,
            path: Default::default(),
        }
    }

    /// A character that stands at the origin of a floor.
    pub fn on_floor(setting: Setting) -> Self {
        let mut lab = Self::new(setting);
        lab.floor();
        lab.stand_at(Vec3::zeros());
        lab
    }

    pub fn graph(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }

    pub fn node(&self, node: Handle<Node>) -> &Node {
        &self.engine.scenes[self.scene].graph[node]
    }

    pub fn rigid_body(&mut self, node: Handle<Node>) -> &mut RigidBody {
        self.graph()[node].cast_mut().unwrap()
    }

    pub fn collider(&mut self, node: Handle<Node>) -> &mut Collider {
        self.graph()[node].cast_mut().unwrap()
    }

    /// A body's first collider.
    pub fn collider_of(&self, body: Handle<Node>) -> Handle<Node> {
        self.node(body).children()[0]
    }

    pub fn script<T: fyrox::script::ScriptTrait>(&mut self, node: Handle<Node>) -> &mut T {
        self.graph()[node].try_get_script_mut().unwrap()
    }

    pub fn movement(&mut self) -> &mut SlopeMovement {
        self.script(self.body)
    }

    /// A body with one collider, at a place in the case's own coordinates.
    pub fn add_body(
        &mut self,
        kind: RigidBodyType,
        shape: ColliderShape,
        place: Vec3,
        mass: f32,
    ) -> Handle<Node> {
        let (base, shape) = (at(self.setting.to_world(place)), self.setting.scaled(shape));
        let graph = self.graph();
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(shape)
            .with_friction(0.5)
            .build(graph);
        let body = RigidBodyBuilder::new(base.with_child(collider));
        body.with_body_type(kind)
            .with_mass(mass)
            .build(graph)
            .to_base()
    }

    /// Adds a character with its origin at its feet, and makes it the one that is watched.
    pub fn spawn(&mut self, feet: Vec3) -> Handle<Node> {
        let shape =
            ColliderShape::capsule(v(0.0, RADIUS, 0.0), v(0.0, HEIGHT - RADIUS, 0.0), RADIUS);
        let body = self.add_body(RigidBodyType::Dynamic, shape, feet, 70.0);
        let setting = self.setting;
        self.graph()[body].add_script(setting.movement());
        self.graph()[body]
            .local_transform_mut()
            .set_rotation(setting.turn);
        (self.body, self.capsule) = (body, self.node(body).children()[0]);
        body
    }

    /// Spawns a character and lets it settle.
    pub fn stand_at(&mut self, feet: Vec3) -> Handle<Node> {
        self.spawn(feet);
        self.run(0.5);
        self.body
    }

    pub fn add_pivot(&mut self, parent: Handle<Node>, place: Vec3) -> Handle<Node> {
        self.attach(parent, PivotBuilder::new(at(place)).build_node())
    }

    pub fn attach(&mut self, parent: Handle<Node>, node: Node) -> Handle<Node> {
        let node = self.graph().add_node(node);
        self.graph().link_nodes(node, parent);
        node
    }

    /// Where a node at the top of the graph is now, in the case's own coordinates.
    pub fn place_of(&self, node: Handle<Node>) -> Vec3 {
        self.setting
            .to_case(**self.node(node).local_transform().position())
    }

    /// Where a node would be drawn.
    pub fn shown_at(&self, node: Handle<Node>) -> Vec3 {
        self.setting.to_case(self.node(node).global_position())
    }

    pub fn position(&self) -> Vec3 {
        self.place_of(self.body)
    }

    /// The ends of the capsule's axis in the body's space, and its radius.
    pub fn capsule_shape(&self) -> (Vec3, Vec3, f32) {
        self.shape_of(self.capsule)
    }

    pub fn shape_of(&self, capsule: Handle<Node>) -> (Vec3, Vec3, f32) {
        let collider: &Collider = self.node(capsule).cast().unwrap();
        let ColliderShape::Capsule(shape) = collider.shape() else {
            panic!("the collider is no longer a capsule");
        };
        let offset = **collider.local_transform().position();
        (shape.begin + offset, shape.end + offset, shape.radius)
    }

    /// The heights of the capsule's bottom and top over the body's origin.
    pub fn capsule_span(&self) -> (f32, f32) {
        let ends = self.capsules().into_iter().flat_map(|capsule| {
            let (a, b, radius) = self.shape_of(capsule);
            [a, b].map(|end| [end - Vec3::y() * radius, end + Vec3::y() * radius])
        });
        extent(&ends.flatten().collect::<Vec<_>>(), Vec3::y())
    }

    /// How far a point in the body's space is outside the capsule: negative inside.
    pub fn outside_capsule(&self, point: Vec3) -> f32 {
        let outside = |capsule| {
            let (a, b, radius) = self.shape_of(capsule);
            let share = (point - a).dot(&(b - a)) / (b - a).norm_squared().max(f32::EPSILON);
            (point - a.lerp(&b, share.clamp(0.0, 1.0))).norm() - radius
        };
        self.capsules()
            .into_iter()
            .map(outside)
            .fold(f32::MAX, f32::min)
    }

    pub fn gaps_of(&self, capsule: Handle<Node>) -> oracle::Gaps {
        self.oracle.gaps(
            &self.engine.scenes[self.scene].graph,
            capsule,
            self.setting.scale,
        )
    }

    fn step(&mut self, dt: f32) {
        let scene = &self.engine.scenes[self.scene];
        if *scene.enabled && !self.switches.paused {
            self.oracle.follow(&scene.graph);
        }
        let switches =
            (self.switches != Default::default()).then(|| (self.scene, self.switches.clone()));
        headless_engine::step_with(&mut self.engine, dt, switches);
        if let Ok(body) = self.engine.scenes[self.scene].graph.try_get_node(self.body) {
            self.path.add(**body.local_transform().position());
        }
    }

    /// Asserts that the body ends the tick in no solid.
    pub fn tick_by(&mut self, dt: f32) -> Sample {
        self.step(dt);
        let position = self.position();
        assert!(position.norm().is_finite(), "the body is at {position:?}");
        let mut gaps = self.gaps_of(self.capsule);
        for other in self
            .capsules()
            .into_iter()
            .filter(|other| *other != self.capsule)
        {
            gaps.any = gaps.any.min(self.gaps_of(other).any);
        }
        let allowed = std::mem::take(&mut self.unforeseen);
        gaps.any += allowed;
        gaps.ground -= allowed;
        gaps.underfoot -= allowed;
        assert!(
            gaps.any > -VISIBLY_INSIDE,
            "{} m inside a solid at {position:?}",
            -gaps.any
        );
        let movement = self.node(self.body).try_get_script::<SlopeMovement>();
        Sample {
            position,
            gaps,
            state: movement.map(|m| m.ground_state()).unwrap_or_default(),
            mode: movement.map_or("", |m| m.mode()),
            events: movement.map_or(Vec::new(), |m| m.events().to_vec()),
        }
    }

    pub fn tick(&mut self) -> Sample {
        self.tick_by(1.0 / self.setting.hertz)
    }

    pub fn run(&mut self, seconds: f32) -> Recording {
        self.run_with(seconds, |_, _| {})
    }

    /// Calls `before_tick` with the time so far.
    pub fn run_with(
        &mut self,
        seconds: f32,
        mut before_tick: impl FnMut(&mut Self, f32),
    ) -> Recording {
        let dt = 1.0 / self.setting.hertz;
        let mut recording = Recording {
            start: self.position(),
            dt,
            samples: Vec::new(),
        };
        for tick in 0..(seconds / dt).round() as usize {
            before_tick(self, tick as f32 * dt);
            recording.samples.push(self.tick());
        }
        recording
    }

    /// Ticks until `is_done`, which must be within that many `seconds`.
    #[track_caller]
    pub fn run_until(&mut self, seconds: f32, is_done: impl Fn(&Sample) -> bool) -> Recording {
        let mut recording = self.run(0.0);
        while recording.samples.last().is_none_or(|last| !is_done(last)) {
            let is_late = recording.samples.len() as f32 * recording.dt > seconds;
            assert!(!is_late, "still waiting at {:?}", recording.samples.last());
            recording.samples.push(self.tick());
        }
        recording
    }

    /// Ticks with no check that the body is clear of the level.
    pub fn run_unchecked(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.step(1.0 / self.setting.hertz);
        }
    }

    /// Ticks the engine alone, for measuring it. The lab's own geometry may fall behind.
    pub fn run_engine(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| step(&mut self.engine, 1.0 / self.setting.hertz));
    }

    pub fn steer(&mut self, direction: Vec3) {
        let direction = self.setting.turn * direction;
        self.movement().set_move_direction(direction);
    }

    pub fn walk(&mut self, direction: Vec3, seconds: f32) -> Recording {
        self.steer(direction);
        self.run(seconds)
    }

    pub fn stop(&mut self, seconds: f32) -> Recording {
        self.walk(Vec3::zeros(), seconds)
    }

    pub fn jump(&mut self, seconds: f32) -> Recording {
        self.movement().jump();
        self.run(seconds)
    }
}
