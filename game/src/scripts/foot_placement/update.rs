//! Finds the legs, and gives the placer what it needs for one tick.

use super::{FootPlacement, Footstep, LegBones};
use crate::{
    engine::{self, nodes, Detail, FaultKind, Named, Nearby, Reporter, SceneState, Search, Time},
    fit::{LegPose, LegRig, Parts},
    geometry::{plain, Vec3},
    present::{Placer, Stand},
    scripts::{checked::Checked, movement::movement_beside},
    sim::{BodyKind, Solid},
    DynamicCapsule,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Seconds after which a pose that is fading back to the clip's is there.
const FADED: f32 = 1.0;
/// The cosine of 65°. The feet slide down a face that is less steep, and fall beside any other.
const WALL: f32 = 0.42;

/// With the engine's default lens, a person counts as small at 20 m.
const DETAIL: Detail = Detail {
    small: 0.0587,
    intervals: [1.0 / 30.0, 1.0 / 20.0],
};

pub fn legs_of(rig: &LegRig) -> impl Iterator<Item = LegBones> + '_ {
    let handle = |bone: usize| rig.bones[bone].handle.into();
    rig.legs.iter().map(move |leg| LegBones {
        thigh: handle(leg.bones[0]),
        foot: handle(leg.foot.unwrap_or(leg.bones[leg.bones.len() - 1])),
    })
}

/// The skeleton that the capsule is fitted to, where there is such a script.
fn search(graph: &Graph, body: Handle<Node>, up: Vec3) -> Search<'_> {
    match graph[body].try_get_script::<DynamicCapsule>() {
        Some(fitter) => Search::new(
            graph,
            body,
            *fitter.skeleton_root,
            &fitter.ignored_nodes,
            false,
            up,
        ),
        None => Search::new(graph, body, body, &[], false, up),
    }
}

fn lay_out(search: &Search, legs: &[LegBones], reporter: &mut Reporter) -> Option<LegRig> {
    let named: Vec<_> = legs
        .iter()
        .map(|leg| [leg.thigh.into(), leg.foot.into()])
        .collect();
    let (rig, bad) = search.walk().map_or((None, None), |tree| {
        LegRig::new(
            &tree,
            &Parts::choose(&tree, false, search.up),
            &named,
            search.up,
        )
    });
    if let Some(index) = bad {
        let message = format_args!(
            "item {index} of `legs` is not a leg of its own, so it is ignored. Assign a thigh under this body, \
             with a knee below it, and its foot; or remove the item."
        );
        reporter.fault_about(FaultKind::WrongNode, "legs", message);
    }
    match &rig {
        Some(rig) if rig.legs.is_empty() => reporter.fault(
            FaultKind::NoLegs,
            "the model has no legs that can bend, so it is only tilted with the ground. If it has legs with \
             knees, list them in `legs`.",
        ),
        Some(_) => {}
        // The capsule's script says so already.
        None if search.graph[search.body].has_script::<DynamicCapsule>() => {}
        None => reporter.fault(
            FaultKind::NoSkeleton,
            "no skeleton was found. Put a rigged model under the body, or remove this script.",
        ),
    }
    rig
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
        let (live, dt) = (&mut self.live, engine::step_time(graph, dt));
        if let Some((size, dt)) = live.size.zip(dt).filter(|_| !*self.always_full_rate) {
            if scene.has_stepped && live.throttle.skips(graph, scene, body, (size, DETAIL), dt) {
                return self.edits.repeat(graph);
            }
        }
        let dt = dt.map(|dt| live.throttle.take_time(dt));
        live.size = None;
        self.edits.forget_undone();
        let mut pose = std::mem::take(&mut scene.leg_pose);
        if self.plan(graph, scene, &mut pose, body, dt).is_some() {
            if let Some(rig) = &self.live.rig {
                self.live.size = Some(pose.size);
                self.live.placer.apply(graph, rig, &pose, &mut self.edits);
            }
        }
        scene.leg_pose = pose;
    }

    /// `None` if the pose is to be left as it is.
    fn plan(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        pose: &mut LegPose,
        body: Handle<Node>,
        dt: Option<f32>,
    ) -> Option<()> {
        let (mut known_good, mut reported) = (
            std::mem::take(&mut self.live.known_good),
            std::mem::take(&mut self.live.reported),
        );
        let settings = known_good.in_range(
            self,
            [*self.lean, *self.tilt],
            &mut reported.on(&graph[body]),
        );
        let (lean, tilt) = (*settings.lean, *settings.tilt);
        let live = &mut self.live;
        (live.known_good, live.reported) = (known_good, reported);
        let reporter = &mut live.reported.on(&graph[body]);
        let movement = movement_beside(&graph[body], reporter)?;
        // A move places the whole pose, until its clip has faded.
        let is_on = *self.enabled && movement.is_active() && !movement.holds_capsule();
        live.off_for = if is_on {
            0.0
        } else {
            live.off_for + dt.unwrap_or(0.0)
        };
        if live.off_for > FADED || !is_on && live.rig.is_none() {
            live.placer = Placer::default();
            return None;
        }

        let up = movement.up().unwrap_or(live.placer.up());
        let search = search(graph, body, up);
        let is_stale =
            live.watch.has_changed(&search, dt.unwrap_or(0.0)) || live.named != *self.legs;
        if is_stale
            || live
                .rig
                .as_ref()
                .is_some_and(|rig| rig.pose(&search, pose).is_none())
        {
            live.watch.note(&search);
            live.named.clone_from(&self.legs);
            let rig = lay_out(&search, &self.legs, reporter);
            // A sword that is drawn leaves the feet where they are.
            if !rig
                .as_ref()
                .zip(live.rig.as_ref())
                .is_some_and(|(new, old)| new.has_legs_of(old))
            {
                live.placer = Placer::default();
            }
            let before = std::mem::replace(&mut live.rig, rig);
            if let Some((rig, before)) = live.rig.as_mut().zip(before) {
                rig.keep_floor_of(&before);
            }
            live.rig.as_ref()?.pose(&search, pose)?;
        }
        let rig = live.rig.as_ref()?;
        if !pose.is_sound() {
            live.placer = Placer::default();
            return None;
        }
        // In a pause, the last plan stands.
        let Some(dt) = dt.filter(|_| scene.has_stepped) else {
            return Some(());
        };

        let ground = movement
            .ground()
            .filter(|ground| is_on && (movement.is_grounded() || ground.normal.dot(&up) > WALL));
        let ground = ground.and_then(|ground| {
            let owner = graph.try_get_node(ground.collider.to_base()).ok()?.parent();
            Some((ground.point, ground.normal, owner.into()))
        });
        let position = nodes::world_position(graph, body);
        let stand = Stand {
            position,
            up,
            velocity: movement.relative_velocity(),
            ground,
            max_step: movement.step_height(),
            // On a steep face, on ice and on a belt, the feet do not stay where they were put.
            holds_feet: *self.hold_feet && movement.is_grounded() && movement.has_firm_footing(),
            lean,
            tilt,
            dt,
        };
        // A can that is kicked along is no ground, but a crate that is stood on is.
        let groups = movement.ground.groups.0;
        let is_ground = |solid: &Solid| {
            solid.groups & groups != 0
                && (solid.kind == BodyKind::Level
                    || ground.is_some_and(|(.., body)| body == solid.body))
        };
        let nearby = Nearby::new(graph, scene, movement.capsule(), position, Time::Still);
        live.placer.plan(
            graph,
            nearby.world(pose.size).only(&is_ground),
            rig,
            pose,
            &stand,
        );
        live.footsteps.reserve(rig.legs.len());
        for (leg, step) in legs_of(rig).zip(live.placer.footsteps()) {
            live.footsteps.extend(step.map(|step| {
                Footstep {
                    character: body,
                    foot: leg.foot,
                    point: position + plain(step.point),
                    normal: plain(step.normal),
                    collider: step.collider.into(),
                    tag: engine::material_of(graph, step.collider.into())
                        .unwrap_or_default()
                        .tag,
                }
            }));
        }
        Some(())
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
            lay_out(&search(graph, node, up), &self.legs, reporter);
        }
    }
}
