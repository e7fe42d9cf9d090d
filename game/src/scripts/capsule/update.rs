//! One update: measure the pose, choose a capsule for it, and ask for that.

use super::{DynamicCapsule, Live};
use crate::{
    engine::{self, find, nodes, Detail, Nearby, Reporter, SceneState, Search, Time, BLIND_TICKS},
    fit::{FitConfig, Fitter, Posture, Rig},
    geometry::{Capsule, Fit, Vec3},
    scripts::{
        checked::report_once,
        foot_placement::restore_pose,
        movement::{ask_for_shape, find_capsule, SlopeMovement},
    },
    sim::{self, ShapeAnswer, ShapeRequest},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// With the engine's default lens, a person counts as small at 8 m.
const DETAIL: Detail = Detail {
    small: 0.147,
    intervals: [1.0 / 20.0, 1.0 / 10.0],
};

impl DynamicCapsule {
    pub(super) fn search<'a>(
        &'a self,
        graph: &'a Graph,
        body: Handle<Node>,
        up: Vec3,
    ) -> Search<'a> {
        Search::new(
            graph,
            body,
            *self.skeleton_root,
            &self.ignored_nodes,
            *self.joints_only,
            up,
        )
    }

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
        live.age = live.age.saturating_add(scene.has_stepped.into());
        let reporter = &mut live.reported.on(&graph[body]);
        report_once(graph, body, self, reporter);
        let capsule = find_capsule(graph, body, *self.collider, reporter)?;
        let moved_up = graph[body].try_get_script().and_then(SlopeMovement::up);
        let up = moved_up.unwrap_or_else(|| engine::standing_up(graph, body, capsule, live.up));
        live.up = Some(up);
        if let Some(request) = self.repeated_request(live, graph, scene, body, dt) {
            return ask_for_shape(graph, scene, body, request);
        }
        restore_pose(graph, body);
        let elapsed = live.throttle.take_time(dt);
        live.asked = None;
        let request = self.request(live, graph, scene, [body, capsule], up, elapsed)?;
        let crouches = graph[body]
            .try_get_script()
            .map(SlopeMovement::is_crouching);
        live.asked = crouches.map(|crouches| (request, crouches));

        if std::mem::replace(&mut live.weightless, capsule) != capsule {
            engine::make_weightless(graph, body, capsule);
        }
        engine::row::follow(graph, capsule);
        match moved_up {
            Some(_) => ask_for_shape(graph, scene, body, request),
            None => resize_alone(graph, scene, [body, capsule], &request, dt),
        }
    }

    /// The last request, if a distant character can do with that for one more tick. It cannot in
    /// the air, under a roof or in a move, where the capsule decides where it can go.
    fn repeated_request(
        &self,
        live: &mut Live,
        graph: &Graph,
        scene: &SceneState,
        body: Handle<Node>,
        dt: f32,
    ) -> Option<ShapeRequest> {
        let (request, was_crouching) = live.asked.filter(|_| scene.is_crowded())?;
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let is_plain = request.is_grounded
            && request.lift_speed.is_some()
            && movement.is_on_its_feet()
            && movement.up() == Some(request.up)
            && movement.is_crouching() == was_crouching
            && !(movement.holds_capsule() || live.is_blocked);
        let may_skip = is_plain && !*self.always_full_rate && !*self.debug_draw;
        (may_skip
            && live
                .throttle
                .skips(graph, scene, body, (request.size, DETAIL), dt))
        .then_some(request)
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
        let (now, node) = (
            Fit::of(
                foot,
                shape,
                up,
                live.skeleton.rig().is_some_and(Rig::is_animal) && !*self.keep_upright,
            ),
            graph.try_get_of_type::<RigidBody>(body).ok()?,
        );
        let movement = node
            .try_get_script::<SlopeMovement>()
            .filter(|movement| movement.is_active());
        let is_grounded = match movement {
            Some(movement) => movement.is_on_its_feet(),
            None => {
                let origin = nodes::world_position(graph, body);
                let nearby = Nearby::new(graph, scene, capsule, origin, Time::Still);
                sim::stands(&nearby.world(shape.length()), &now, node.lin_vel(), up)
            }
        };

        let search = self.search(graph, body, up);
        let measured = live
            .skeleton
            .measure(&search, &mut scene.pose, !is_grounded, dt);
        let reporter = &mut live.reported.on(&graph[body]);
        self.check(&search, live.skeleton.broken_mesh, reporter);
        let bounds = measured.inspect_err(|fault| fault.report(reporter)).ok()?;
        let rig = live.skeleton.rig()?;
        live.fitter.take_if(|(model, _)| *model != rig.model());
        let (_, fitter) = live
            .fitter
            .get_or_insert_with(|| (rig.model(), Fitter::default()));
        let (is_blind, was_stooped) = (live.age <= BLIND_TICKS, live.is_stooped);
        // A move's pose is shown elsewhere than it is measured, and says nothing of how the character stands.
        let is_held = movement.is_some_and(SlopeMovement::holds_capsule);
        let mut config = self.config();
        config.keep_upright |= is_held;
        let posture = Posture {
            grounded: is_grounded,
            crouching: was_stooped || is_held || movement.is_some_and(SlopeMovement::is_crouching),
            bottom: now.bottom,
            size: rig.size,
            dt: if is_blind { 0.0 } else { dt },
        };
        let lift_speed = (!fitter.is_settling()).then_some(*self.untuck_speed);
        Some(ShapeRequest {
            wanted: fitter.next(&config, bounds, posture),
            up,
            floor: bounds.floor,
            standing_height: fitter.standing_height,
            size: rig.size,
            lift_speed,
            is_grounded,
            is_lying: fitter.is_lying,
            was_stooped,
            is_blind,
            is_dynamic: engine::is_dynamic(graph, body),
        })
    }

    /// The faults that do not stop the fit.
    fn check(&self, search: &Search, broken_mesh: Option<Handle<Node>>, reporter: &mut Reporter) {
        find::skeleton_root(search.graph, search.body, *self.skeleton_root, reporter);
        let least_height = self.min_height.max(2.0 * *self.min_radius);
        if least_height > *self.max_height || *self.min_radius > *self.max_radius {
            reporter.warn(
                "the bounds contradict each other, and the maximum wins. Lower `min_height` and \
                 `min_radius`, or raise `max_height` and `max_radius`.",
            );
        }
        if let Some(mesh) = broken_mesh.and_then(|mesh| search.graph.try_get_node(mesh).ok()) {
            reporter.warn_about(
                "shuffled",
                format_args!(
                    "the mesh \"{}\" has bones but no weights, so the importer has shuffled this \
                     model's meshes. Export it again with its meshes in the order of its nodes.",
                    mesh.name()
                ),
            );
        }
    }
}

/// Answers the script's own request, on a body that no movement script holds.
fn resize_alone(
    graph: &mut Graph,
    scene: &mut SceneState,
    [body, capsule]: [Handle<Node>; 2],
    request: &ShapeRequest,
    dt: f32,
) -> Option<ShapeAnswer> {
    let (foot, shape) = Capsule::read(graph, capsule, request.up)?;
    let origin = nodes::world_position(graph, body);
    let nearby = Nearby::resume(graph, scene, capsule, origin, Time::Still);
    let answer = request.answer(
        nearby.world(request.size),
        foot,
        shape,
        Vec3::zeros(),
        None,
        dt,
    );
    if answer.is_new {
        let (foot, shape) = answer.fit.shape(request.up);
        shape.write(graph, capsule, foot);
    }
    if answer.shift != Vec3::zeros() {
        nodes::shift_in_world(graph, body, answer.shift);
        if answer.fit.bottom < Fit::of(foot, shape, request.up, false).bottom {
            // This body touches the floor, and would sink back to where its old shape did.
            engine::renew_collider(graph, capsule);
        }
    }
    Some(answer)
}
