//! One tick: finds the character, has the rig place the camera, and says what that means for the character.

use super::{
    camera_mut,
    effects::{Effects, Facing},
    find_camera_target,
    lock::lock_point,
    FollowCamera, Live,
};
use crate::{
    engine::{
        self, nodes,
        rig::{Posed, Tracker},
        RagdollState, SceneState,
    },
    geometry::{finite_within, Vec3},
    present::camera::{
        BodyView, Bones, Framing, Lens, Posture, Shot, Step, Subject, TrunkJoints, Viewpoint,
    },
    scripts::{capsule::search_under, movement::find_capsule},
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, mesh::Mesh, node::Node, rigidbody::RigidBody},
};

/// The gap from the camera to the capsule, as a share of the character's height, under which the
/// model fills the view.
const HIDE_GAP: f32 = 0.16;
/// The gap over which a hidden model is shown again. It is wider, so that the model does not flicker.
const SHOW_GAP: f32 = 0.2;
/// m/s. A plain body's velocity is cut to this, since game code may give it any.
const FASTEST: f32 = 1000.0;

impl FollowCamera {
    /// `None` with no character to follow.
    pub(super) fn follow(
        &self,
        live: &mut Live,
        scene: &mut SceneState,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<Effects> {
        let lens = camera_mut(graph, node).map(|camera| live.rig.kick.apply(camera, dt));
        let mut reporter = live.reported.on(&graph[node]);
        for message in live.complaints.drain(..) {
            reporter.warn(message);
        }
        let settings = engine::in_range(self, &mut reporter);
        let players = scene.directory.players().iter().copied();
        let target = find_camera_target(graph, node, *self.target, players, &mut reporter)?;
        let capsule = find_capsule(graph, target, Handle::NONE, &mut reporter)?;
        let lock_target = self.find_lock_target(graph, node, target, &mut reporter);

        let viewpoint = if *self.first_person {
            Viewpoint::FirstPerson
        } else if live.rig.is_aiming && !live.capture.is_lent() {
            Viewpoint::Aiming
        } else {
            Viewpoint::Behind
        };
        let mut subject = subject(graph, scene, target, capsule, dt);
        let up = live.rig.subject_up(graph, &subject);
        let wants_body = *self.first_person && *self.hide_model && *self.show_body;
        let model = (wants_body || subject.is_limp || live.rig.is_down())
            .then(|| read_model(&mut live.model, graph, target, up, dt));
        let (bones, joints) = model.flatten().unzip();
        subject.joints = joints;
        subject.lock_point = lock_target.and_then(|target| lock_point(graph, target, up));

        let body_view = bones.filter(|_| wants_body);
        let body_view = body_view.and_then(|bones| view_of_body(graph, node, bones));
        let framing = settings.framing(viewpoint, body_view.is_some(), lens.unwrap_or_default());
        let shot = live.rig.place(graph, scene, node, &subject, &framing, dt)?;

        let least_gap = if self.hider.is_hiding() {
            SHOW_GAP
        } else {
            HIDE_GAP
        };
        let is_pressed = shot.gap < least_gap * shot.subject_height;
        Some(Effects {
            target,
            facing: facing(viewpoint, &shot).filter(|_| !live.rig.is_down()),
            body_view: body_view.filter(|_| shot.sees_body),
            hides_model: *self.hide_model && (is_pressed || *self.first_person),
        })
    }

    fn framing(&self, viewpoint: Viewpoint, shows_body: bool, lens: Lens) -> Framing {
        Framing {
            viewpoint,
            distance: *self.distance,
            min_distance: *self.min_distance,
            max_distance: *self.max_distance,
            shoulder_offset: *self.shoulder_offset,
            aim_distance: *self.aim_distance,
            aim_shoulder_offset: *self.aim_shoulder_offset,
            focus_height: *self.focus_height,
            wall_clearance: *self.wall_clearance,
            lag: *self.lag,
            recentre_speed: *self.recentre_speed,
            recentre_delay: *self.recentre_delay,
            shows_body,
            lens,
        }
    }
}

/// The way that the character is to face, unless that is left to it.
fn facing(viewpoint: Viewpoint, shot: &Shot) -> Option<Facing> {
    let (heading, view) = match viewpoint {
        Viewpoint::Behind => (shot.to_target?, None),
        Viewpoint::Aiming | Viewpoint::FirstPerson => (shot.heading, Some(shot.forward)),
    };
    Some(Facing { heading, view })
}

fn read_model(
    tracker: &mut Tracker,
    graph: &Graph,
    body: Handle<Node>,
    up: Vec3,
    dt: f32,
) -> Option<(Bones, TrunkJoints)> {
    // An outer `None` has the model looked for again, since a bone is gone.
    let read = |posed: Posed, _| match Bones::of(posed.instance) {
        Some(bones) => Some(Some((bones, bones.joints(graph, body)?))),
        None => Some(None),
    };
    let search = search_under(graph, body, up);
    tracker.follow(&search, dt, read).ok().flatten()
}

/// `None` for a model whose head cannot be left out. Meshes under the camera's `node` are taken to be
/// first-person arms, which replace the model's.
fn view_of_body(graph: &Graph, node: Handle<Node>, bones: Bones) -> Option<BodyView> {
    let is_shown_mesh = |node: &Node| node.cast::<Mesh>().is_some() && node.global_visibility();
    let has_own_arms = nodes::contains(graph, node, is_shown_mesh);
    Some(BodyView {
        neck: bones.neck?,
        arms: bones.arms.filter(|_| has_own_arms),
    })
}

/// What the scripts on `body` tell of the character. A plain body has none.
fn subject(
    graph: &Graph,
    scene: &SceneState,
    body: Handle<Node>,
    capsule: Handle<Node>,
    dt: f32,
) -> Subject {
    let movement = graph[body].try_get_script::<SlopeMovement>();
    let (own_velocity, ground_velocity) = match movement.filter(|it| it.is_active()) {
        Some(it) => (
            it.relative_velocity(),
            it.velocity() - it.relative_velocity(),
        ),
        None => {
            let velocity = graph[body].cast().map_or(Vec3::zeros(), RigidBody::lin_vel);
            (finite_within(velocity, FASTEST), Vec3::zeros())
        }
    };
    let seconds = engine::step_time(graph, dt).filter(|_| !engine::is_paused(graph));
    let is_held = movement.is_some_and(SlopeMovement::holds_capsule);
    let fitter = graph[body].try_get_script::<DynamicCapsule>();
    let fitter = fitter.filter(|fitter| *fitter.enabled && !is_held);
    Subject {
        body,
        capsule,
        up: movement.and_then(SlopeMovement::up),
        ground_turn: movement.map_or(0.0, SlopeMovement::ground_turn),
        step: Step {
            own_velocity,
            ground_velocity,
            seconds: seconds.unwrap_or(0.0),
        },
        origin_shift: movement.map_or(Vec3::zeros(), SlopeMovement::origin_shift),
        was_teleported: movement.is_some_and(|it| it.is_active() && it.was_teleported()),
        is_limp: scene.joint_index.ragdoll(body) == RagdollState::Limp,
        joints: None,
        lock_point: None,
        correction: movement.map_or(Vec3::zeros(), SlopeMovement::correction_offset),
        posture: fitter.map(|fitter| Posture {
            standing_height: fitter.standing_height(),
            is_crouching: fitter.is_stooped() || movement.is_some_and(SlopeMovement::is_crouching),
            is_on_its_feet: movement.is_none_or(SlopeMovement::is_on_its_feet),
        }),
    }
}
