//! One update: measure the pose, choose a capsule for it, and ask for that.

use super::{model::measure, DynamicCapsule, Live};
use crate::{
    engine::{
        self, find, nodes,
        rig::{report_unfit, Instance, Search},
        Nearby, Reporter, SceneState, Time, BLIND_TICKS,
    },
    fit::{FitConfig, Fitter, Posture, Stature},
    geometry::{Capsule, Fit, Vec3},
    present::prepare_pose,
    scripts::{
        movement::{ask_for_shape, find_capsule, SlopeMovement},
        shared::checked::report_once,
    },
    sim::{self, ShapeAnswer, ShapeRequest},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// Metres per second under which a body that no movement script holds stands still.
const STILL: f32 = 0.05;

impl DynamicCapsule {
    pub(super) fn config(&self) -> FitConfig {
        FitConfig {
            height_padding: *self.height_padding,
            radius_padding: *self.radius_padding,
            untuck_speed: *self.untuck_speed,
            max_tuck: *self.max_tuck,
            keep_upright: *self.keep_upright,
            min_height: *self.min_height,
            max_height: *self.max_height,
            min_radius: *self.min_radius,
            max_radius: *self.max_radius,
        }
    }

    /// `self` has its settings in range. `None` if the capsule is left as it is.
    pub(super) fn update(
        &self,
        live: &mut Live,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        dt: f32,
    ) -> Option<ShapeAnswer> {
        if scene.has_stepped {
            live.age = live.age.saturating_add(1);
        }
        if scene.joint_index.has_fallen(body) {
            return None;
        }
        let reporter = &mut live.reported.on(&graph[body]);
        report_once(graph, body, self, reporter);
        let capsule = find_capsule(graph, body, *self.collider, reporter)?;
        let moved_up = graph[body].try_get_script().and_then(SlopeMovement::up);
        let up = moved_up.unwrap_or_else(|| unmoved_up(graph, body, capsule, live.up));
        live.up = Some(up);
        prepare_pose(graph, scene, body);
        let request = self.request(live, graph, scene, [body, capsule], up, dt)?;

        if std::mem::replace(&mut live.weightless, capsule) != capsule {
            engine::make_weightless(graph, body, capsule);
        }
        engine::row::follow(graph, capsule);
        ask_for_shape(graph, scene, capsule, request, dt)
    }

    fn request(
        &self,
        live: &mut Live,
        graph: &Graph,
        scene: &mut SceneState,
        [body, capsule]: [Handle<Node>; 2],
        up: Vec3,
        dt: f32,
    ) -> Option<ShapeRequest> {
        let (foot, shape) = Capsule::read(graph, capsule, up)?;
        let node = graph.try_get_of_type::<RigidBody>(body).ok()?;
        let movement = node
            .try_get_script::<SlopeMovement>()
            .filter(|movement| movement.is_active());
        let is_grounded = match movement {
            Some(movement) => movement.is_on_its_feet(),
            None => {
                let now = Fit::of(foot, shape, up, live.is_row);
                let origin = nodes::world_position(graph, body);
                let nearby = Nearby::new(graph, scene, capsule, origin, Time::Still);
                sim::stands(&nearby.world(shape.length()), &now, node.lin_vel(), up)
            }
        };

        let search = self.search(graph, body, up);
        let measured = measure(
            &mut live.tracker,
            &search,
            &mut scene.pose,
            !is_grounded,
            dt,
        );
        let reporter = &mut live.reported.on(&graph[body]);
        self.check(&search, live.tracker.instance(), reporter);
        let bounds = measured
            .inspect_err(|fault| report_unfit(*fault, reporter))
            .ok()?;
        let model = live.tracker.instance()?.model();
        if live.model.replace(model).is_some_and(|last| last != model) {
            live.stature = Stature::default();
            live.fitter = Fitter::default();
        }
        live.is_row = bounds.animal_axis.is_some() && !*self.keep_upright;
        let is_blind = live.age <= BLIND_TICKS;
        let was_stooped = live.is_stooped;
        let dt = if is_blind { 0.0 } else { dt };

        let is_idle = match node.try_get_script::<SlopeMovement>() {
            Some(movement) => movement.is_idle(),
            None => is_grounded && node.lin_vel().norm() < STILL,
        };
        if live.stature.watch(&bounds, is_idle && !was_stooped, dt) {
            live.tracker.forget_rest();
        }

        let mut config = self.config();
        // A move's pose is shown elsewhere than it is measured.
        config.keep_upright |= movement.is_some_and(SlopeMovement::holds_capsule);
        let posture = Posture {
            grounded: is_grounded,
            is_idle,
            bottom: Fit::of(foot, shape, up, live.is_row).bottom,
            dt,
        };
        live.standing_height = config.height(live.stature.standing_height(&bounds.rest));
        let lift_speed = (!live.fitter.is_settling()).then_some(*self.untuck_speed);
        Some(ShapeRequest {
            wanted: live.fitter.next(&config, bounds, posture),
            up,
            floor: bounds.floor,
            standing_height: live.standing_height,
            size: bounds.rest.length,
            lift_speed,
            is_grounded,
            is_lying: live.fitter.is_lying,
            was_stooped,
            is_blind,
            is_dynamic: engine::is_dynamic(graph, body),
        })
    }

    /// Reports the faults that do not stop the fit.
    fn check(&self, search: &Search, model: Option<&Instance>, reporter: &mut Reporter) {
        find::skeleton_root(search.graph, search.body, *self.skeleton_root, reporter);
        let least_height = self.min_height.max(2.0 * *self.min_radius);
        if least_height > *self.max_height || *self.min_radius > *self.max_radius {
            reporter.warn(
                "the bounds contradict each other, and the maximum wins. Lower `min_height` and \
                 `min_radius`, or raise `max_height` and `max_radius`.",
            );
        }
        let broken_mesh =
            model.and_then(|model| Some(model.handle(model.skeleton().parts.broken_mesh?)));
        if let Some(mesh) = broken_mesh.and_then(|mesh| search.graph.try_get_node(mesh).ok()) {
            reporter.warn_about(
                "shuffled",
                format_args!(
                    "the mesh \"{}\" has bones but no weights, so the importer has shuffled this \
                     model's meshes. Use Make Character on it, which repairs the file.",
                    mesh.name()
                ),
            );
        }
    }
}

/// The up of a body that no movement script holds. `before` is the last update's up.
fn unmoved_up(
    graph: &Graph,
    body: Handle<Node>,
    capsule: Handle<Node>,
    before: Option<Vec3>,
) -> Vec3 {
    let movement = graph[body].try_get_script::<SlopeMovement>();
    // A movement script in a later slot is about to right a body that leans, with its model and its capsule.
    if before.is_none() && movement.is_some_and(|movement| *movement.enabled) {
        let head = engine::head_axis(graph, body, capsule, engine::up(graph));
        return nodes::world_pose(graph, body) * head;
    }
    engine::standing_up(graph, body, capsule, before)
}
