//! Looking, aiming and flinching as game code asks for them, and what they need to know of a tick.

use super::{reading::Reading, CharacterAnimator, Live};
use crate::{
    engine::{
        self,
        rig::{Instance, RestMemory},
        SceneState,
    },
    geometry::{plain, Vec3},
    present::{
        animation::{Overlays, Rank},
        Pipeline, UpperBodyInput,
    },
    scripts::capsule::search_under,
    ContactKind, HumanoidBone, SlopeMovement,
};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// These change only what is drawn, and need a humanoid. All take world space.
impl CharacterAnimator {
    /// Turns the head to a point, and the spine as needed, until told otherwise. `None` eases back to
    /// the clip, and so does a point that is not finite.
    pub fn look_at(&mut self, point: Option<Vector3<f32>>) {
        self.live.upper_body.look_at(point);
    }

    /// Turns the chest and the arms so that what the clip points ahead points at `point`, until told
    /// otherwise. With `None`, or a point that is not finite, they follow the view of a
    /// [`FollowCamera`](crate::FollowCamera) that aims or is in first person.
    pub fn aim_at(&mut self, point: Option<Vector3<f32>>) {
        self.live.upper_body.aim_at(point);
    }

    /// Throws the upper body the way that a hit goes, for about half a second. The length of `hit` is
    /// its strength: 1 for a punch, and 3 at most. One that is not finite counts as zero.
    pub fn flinch(&mut self, hit: Vector3<f32>) {
        self.live.upper_body.add_hit(hit);
    }
}

/// A bone of the humanoid under a character's `body`, found by the skeleton's shape. `None` if there
/// is no humanoid. It needs no script and works before the first update. It reads the whole model,
/// so keep the handle.
///
/// ```
/// use fyrox::{core::pool::Handle, graph::SceneGraph, scene::{graph::Graph, node::Node}};
/// use surefoot::{find_bone, HumanoidBone};
///
/// fn equip(graph: &mut Graph, body: Handle<Node>, sword: Handle<Node>) {
///     if let Some(hand) = find_bone(graph, body, HumanoidBone::RightHand) {
///         graph.link_nodes(sword, hand);
///     }
/// }
/// ```
pub fn find_bone(graph: &Graph, body: Handle<Node>, role: HumanoidBone) -> Option<Handle<Node>> {
    let movement = graph.try_get_node(body).ok()?.try_get_script();
    let up = movement.and_then(SlopeMovement::up).unwrap_or_else(|| {
        let capsule = engine::find::capsule_of(graph, body, Handle::NONE).unwrap_or_default();
        engine::standing_up(graph, body, capsule, None)
    });
    let search = search_under(graph, body, up);
    let (model, _) = Instance::read(&search, &mut RestMemory::default()).ok()?;
    model.bone(role)
}

/// The normal of the prop that is most in the character's way.
fn prop_normal(movement: &SlopeMovement) -> Option<Vec3> {
    let contacts = movement.contacts().iter();
    let props = contacts.filter(|contact| contact.kind == ContactKind::Prop);
    let ahead = |normal: &Vec3| -normal.dot(&movement.wanted_velocity());
    let normals = props.map(|contact| contact.normal);
    normals
        .filter(|normal| ahead(normal) > 0.0)
        .max_by(|a, b| ahead(a).total_cmp(&ahead(b)))
}

impl CharacterAnimator {
    pub(super) fn upper_body_input(
        &self,
        live: &Live,
        overlays: &Overlays,
        movement: &SlopeMovement,
        reading: &Reading,
    ) -> UpperBodyInput {
        let is_covered = overlays.cover(&[Rank::Move, Rank::WholeAction]) > 0.0;
        let up = reading.locomotion.up;
        UpperBodyInput {
            capsule: movement.capsule(),
            machine: live.machine,
            up: plain(up),
            view: self.camera_aim.view,
            is_free: !is_covered && !movement.holds_capsule(),
            action_weight: overlays.cover(&[Rank::UpperAction]),
            wanted_velocity: match movement.is_grounded() {
                true => movement.wanted_velocity(),
                false => Vec3::zeros(),
            },
            prop_normal: prop_normal(movement),
            twist: live.locomotion.twist(up),
            bend: plain(live.locomotion.bend()),
        }
    }
}

impl Live {
    pub(super) fn pose_upper_body(
        &mut self,
        pose: &mut Pipeline,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        input: &UpperBodyInput,
        dt: f32,
    ) {
        let Some(model) = self.model.tracker.instance() else {
            return self.upper_body.skip();
        };
        if self.upper_body.is_asked() && model.skeleton().humanoid().is_none() {
            self.reported.on(&graph[body]).warn(
                "`look_at`, `aim_at` and `flinch` do nothing, since the model is not a humanoid. \
                 They need one that stands on two legs and has two arms.",
            );
        }
        self.upper_body
            .update(graph, scene, model, input, &mut pose.edits, dt);
    }
}
