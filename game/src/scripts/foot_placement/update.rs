//! Finds the legs, and gives the placer what it needs for one tick.

use super::{FootPlacement, Footstep, Layout, LegBones, Live};
use crate::{
    engine::{
        self, nodes,
        rig::{Instance, RestMemory},
        FaultKind, Named, Nearby, Reporter, SceneState, Time,
    },
    fit::{LegPose, LegRig},
    geometry::{plain, Vec3},
    present::{footwork, BodyGround, Placer, PlacerInput},
    scripts::{capsule::search_skin, movement::movement_beside, shared::checked::Checked},
    sim::{BodyKind, Solid},
    skeleton::Unfit,
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Seconds after which a pose that is fading back to the clip's pose has arrived.
const FADED: f32 = 1.0;
/// The cosine of 65°. The feet slide down a face that is less steep, and fall beside any other.
const WALL: f32 = 0.42;
/// Metres. A capsule that makes room for itself moves the body by less.
const MOVED_AWAY: f32 = 2.0;

/// True if game code has moved the body far since its update, as a shift of the world's origin does.
/// Physics then has the level elsewhere until its next step.
fn has_left_its_level(graph: &Graph, body: Handle<Node>) -> bool {
    let movement = graph[body].try_get_script::<SlopeMovement>();
    let start = movement.and_then(SlopeMovement::start_of_move);
    start.is_some_and(|start| (nodes::world_position(graph, body) - start).norm() > MOVED_AWAY)
}

fn report_no_skeleton(body: &Node, reporter: &mut Reporter) {
    // The capsule's script says so already.
    if !body.has_script::<DynamicCapsule>() {
        reporter.fault(
            FaultKind::NoSkeleton,
            "no skeleton was found. Put a rigged model under the body, or remove this script.",
        );
    }
}

impl Layout {
    fn of(model: &Instance, named: &[LegBones], reporter: &mut Reporter) -> Self {
        let ends = |leg: &LegBones| Some([model.index_of(leg.thigh)?, model.index_of(leg.foot)?]);
        let ends: Vec<_> = named.iter().map(ends).collect();
        let (rig, bad) = LegRig::new(model.skeleton(), model.floor, &ends);
        if let Some(index) = bad {
            let message = format_args!(
                "item {index} of `legs` is not a leg of its own, so it is ignored. Assign a thigh under this body, \
                 with a knee below it, and its foot; or remove the item."
            );
            reporter.fault_about(FaultKind::WrongNode, "legs", message);
        }
        // A person with stiff legs has none to list.
        if rig.legs.is_empty() && model.skeleton().humanoid().is_none() {
            reporter.fault(
                FaultKind::NoLegs,
                "the model has no legs that can bend, so it is only tilted with the ground. If it has legs with \
                 knees, list them in `legs`.",
            );
        }
        let handle = |bone: usize| model.handle(rig.bones[bone].node);
        let found = rig.legs.iter().map(|leg| LegBones {
            thigh: handle(leg.bones[0]),
            foot: handle(leg.foot.unwrap_or(leg.bones[leg.bones.len() - 1])),
        });
        Self {
            named: named.to_vec(),
            found: found.collect(),
            rig,
        }
    }
}

impl FootPlacement {
    pub(super) fn update(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        dt: f32,
    ) {
        self.live.footsteps.clear();
        let dt = engine::step_time(graph, dt);
        if has_left_its_level(graph, body) && self.live.missed == 0.0 {
            self.live.missed = dt.unwrap_or(0.0);
            return self.edits.repeat(graph);
        }
        let dt = dt.map(|dt| dt + take(&mut self.live.missed));
        self.edits.forget_undone();

        let settings = self.checked_settings(&graph[body]);
        let live = &mut *self.live;
        let Some(movement) = movement_beside(&graph[body], &mut live.reported.on(&graph[body]))
        else {
            return;
        };
        // A move places the whole pose, until its clip has faded.
        let is_on = *self.enabled && movement.is_active() && !movement.holds_capsule();
        live.off_for = if is_on {
            0.0
        } else {
            live.off_for + dt.unwrap_or(0.0)
        };
        if live.off_for > FADED || !is_on && !live.placer.has_planned() {
            live.placer = Placer::default();
            return;
        }

        let up = movement.up().unwrap_or(live.placer.up());
        let mut pose = take(&mut scene.leg_pose);
        live.read_pose(graph, body, up, &self.legs, dt.unwrap_or(0.0), &mut pose);
        if live.layout.is_some() && pose.is_sound() {
            // In a pause, the last plan stands.
            if let Some(dt) = dt.filter(|_| scene.has_stepped) {
                let mut input = placer_input(graph, body, movement, &settings, up, is_on, dt);
                let footwork = footwork(graph, scene, body);
                input.is_striding = footwork.is_striding;
                input.lean *= 1.0 - footwork.steadiness;
                let mut legs = live.layout.iter().flat_map(|layout| &layout.found);
                input.planted_leg = legs.position(|leg| leg.thigh == footwork.planted_thigh);
                live.plan(graph, scene, movement, &pose, &input);
                live.list_footsteps(graph, body, input.position);
            }
            if let Some((layout, model)) = live.layout.as_ref().zip(live.tracker.instance()) {
                live.placer
                    .apply(graph, model, &layout.rig, &pose, &mut self.edits);
            }
        } else {
            live.placer = Placer::default();
        }
        scene.leg_pose = pose;
    }

    /// Warns of any setting that is out of its range.
    fn checked_settings(&mut self, body: &Node) -> Settings {
        let mut known_good = take(&mut self.live.known_good);
        let mut reported = take(&mut self.live.reported);
        let checked = known_good.in_range(self, [*self.lean, *self.tilt], &mut reported.on(body));
        let settings = Settings {
            locks_feet: *self.hold_feet,
            lean: *checked.lean,
            tilt: *checked.tilt,
        };
        self.live.known_good = known_good;
        self.live.reported = reported;
        settings
    }
}

/// The script's settings, each within its range.
struct Settings {
    locks_feet: bool,
    lean: f32,
    tilt: f32,
}

/// Unless the script `is_on`, the body is given no ground, so that the feet fade back to the clip.
fn placer_input(
    graph: &Graph,
    body: Handle<Node>,
    movement: &SlopeMovement,
    settings: &Settings,
    up: Vec3,
    is_on: bool,
    dt: f32,
) -> PlacerInput {
    let ground = movement
        .ground()
        .filter(|ground| is_on && (movement.is_grounded() || ground.normal.dot(&up) > WALL));
    let ground = ground.and_then(|ground| {
        let collider = graph.try_get_node(ground.collider.to_base()).ok()?;
        Some(BodyGround {
            point: ground.point,
            normal: ground.normal,
            body: collider.parent().into(),
        })
    });
    PlacerInput {
        position: nodes::world_position(graph, body),
        up,
        velocity: movement.relative_velocity(),
        ground,
        was_teleported: movement.was_teleported(),
        origin_shift: movement.origin_shift(),
        max_step: movement.step_height(),
        // On a steep face, on ice and on a belt, the feet do not stay where they were put.
        locks_feet: settings.locks_feet && movement.is_grounded() && movement.has_firm_footing(),
        is_striding: false,
        planted_leg: None,
        lean: settings.lean,
        tilt: settings.tilt,
        dt,
    }
}

impl Live {
    /// Reads the clip's pose into `pose`, after laying out the legs of a model that is new. With no
    /// skeleton to read, the layout is left `None`.
    fn read_pose(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        up: Vec3,
        legs: &[LegBones],
        dt: f32,
        pose: &mut LegPose,
    ) {
        let reporter = &mut self.reported.on(&graph[body]);
        let search = search_skin(graph, body, up);
        let posed = self.tracker.follow(&search, dt, |posed, is_new| {
            let old = self.layout.as_ref();
            if is_new || old.is_none_or(|old| old.named != legs) {
                let new = Layout::of(posed.instance, legs, reporter);
                // A sword that is drawn leaves the feet where they are.
                if old.is_some_and(|old| old.found != new.found) {
                    self.placer = Placer::default();
                }
                self.layout = Some(new);
            }
            // The feet must meet the ground with the shifts of step smoothing.
            let rig = &self.layout.as_ref()?.rig;
            rig.pose(&posed.with_shifts(), pose).ok()
        });
        if let Err(unfit) = posed {
            // A model that is shrunk to nothing is only hidden.
            if unfit != Unfit::Shapeless {
                report_no_skeleton(&graph[body], reporter);
            }
            self.layout = None;
        }
    }

    fn plan(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        movement: &SlopeMovement,
        pose: &LegPose,
        input: &PlacerInput,
    ) {
        let Some(layout) = &self.layout else {
            return;
        };
        // A can that is kicked along is no ground, but a crate that is stood on is.
        let groups = movement.ground.groups.0;
        let stood_on = input.ground.map(|ground| ground.body);
        let is_ground = |solid: &Solid| {
            solid.groups & groups != 0
                && (solid.kind == BodyKind::Level || stood_on == Some(solid.body))
        };
        let nearby = Nearby::new(
            graph,
            scene,
            movement.capsule(),
            input.position,
            Time::Still,
        );
        let world = nearby.world(pose.size).only(&is_ground);
        self.placer.plan(graph, world, &layout.rig, pose, input);
    }

    /// `position` is the body's, in world space.
    fn list_footsteps(&mut self, graph: &Graph, body: Handle<Node>, position: Vec3) {
        let Some(layout) = &self.layout else {
            return;
        };
        self.footsteps.reserve(layout.found.len());
        for (leg, step) in layout.found.iter().zip(self.placer.footsteps()) {
            let Some(step) = step else { continue };
            let material = engine::material_of(graph, step.collider.into());
            self.footsteps.push(Footstep {
                character: body,
                foot: leg.foot,
                point: position + plain(step.point),
                normal: plain(step.normal),
                collider: step.collider.into(),
                tag: material.unwrap_or_default().tag,
            });
        }
    }
}

impl Named for FootPlacement {
    const NAME: &'static str = "FootPlacement";
}

impl Checked for FootPlacement {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if movement_beside(&graph[node], reporter).is_some() && *self.enabled {
            let capsule = engine::find::capsule_of(graph, node, Handle::NONE).unwrap_or_default();
            let up = engine::standing_up(graph, node, capsule, None);
            match Instance::read(&search_skin(graph, node, up), &mut RestMemory::default()) {
                Ok((model, _)) => drop(Layout::of(&model, &self.legs, reporter)),
                Err(_) => report_no_skeleton(&graph[node], reporter),
            }
        }
    }
}
