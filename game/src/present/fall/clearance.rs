//! Keeps a pose that gets up out of the level. A clip knows nothing of stairs or of a big head, and the
//! way from where an arm lies to where the clip has it may be through the floor. This shapes the pose that
//! the limbs make for, and `sweep` takes them there.

use super::Model;
use crate::{
    fit::ragdoll::{Posture, Role, Segment},
    geometry::{direction, glam, horizontal, plain, turn_between, Chain, Knee, Vec3},
    sim::World,
};
use fyrox::scene::graph::Graph;
use parry3d::glamx::Quat;

// These are shares of the body's height.
/// The most that the trunk and the head are lifted by. What is higher is beside them, not under them.
const MOST_LIFT: f32 = 0.25;
/// How deep skin may be in the ground.
const GIVE: f32 = 0.008;
/// How far a knee or an elbow is kept from a surface.
const JOINT_RADIUS: f32 = 0.02;
/// How far a straight limb's middle is taken to be bent its own way.
const BEND_BIAS: f32 = 0.02;

/// How far a knee or an elbow goes outwards for each metre that it is raised. A limb that points straight
/// into the ground would otherwise not know which way round to go.
const SPLAY: f32 = 0.7;

#[derive(Default)]
pub struct Clearance {
    /// Metres that the trunk and the head are in the ground.
    pub depth: f32,
    /// Nodes of the tree, parents first, and the turn that each needs in world axes.
    pub turns: Vec<(usize, Quat)>,
}

/// The skin's lowest point.
fn lowest(segment: &Segment, posture: Posture, up: Vec3) -> Option<Vec3> {
    let marks = segment.skins.iter().flat_map(|skin| &skin.marks);
    let points = marks.map(|(node, at)| posture.point(*node, *at));
    points.min_by(|a, b| a.dot(&up).total_cmp(&b.dot(&up)))
}

/// The push that keeps `to` this far from the first surface on the way there.
fn way_out(world: World, from: Vec3, to: Vec3, margin: f32) -> Option<Vec3> {
    let hit = world.ray(
        from,
        direction(to - from)?,
        (to - from).norm() + 2.0 * margin.max(0.0),
    )?;
    let depth = (hit.point - to).dot(&hit.normal) + margin;
    (hit.distance > 0.0 && depth > 0.0).then(|| hit.normal * depth)
}

impl Clearance {
    /// For the model's pose once it has been raised by `lift`. The world's origin is the body's.
    pub fn of(world: World, graph: &Graph, model: &Model, up: Vec3, lift: f32) -> Self {
        let (matrices, segments) = (model.posture(graph), &model.segments.list);
        let (posture, reach) = (Posture(&matrices), MOST_LIFT * model.height);
        let mut clearance = Self::default();
        let is_lifted = |it: &&Segment| it.role.is_trunk() || it.role == Role::Head;
        for segment in segments.iter().filter(is_lifted) {
            let ground =
                lowest(segment, posture, up).and_then(|it| world.ray(it + up * reach, -up, reach));
            let depth = ground
                .filter(|it| it.distance > 0.0)
                .map_or(0.0, |it| reach - it.distance);
            clearance.depth = clearance.depth.max(depth - GIVE * model.height);
        }
        for limb in model.segments.limbs() {
            clearance.bend(world, model, posture, limb, up * lift, up);
        }
        clearance
    }

    /// Swings a limb until its knee is clear, and then bends it until its end is.
    fn bend(
        &mut self,
        world: World,
        model: &Model,
        posture: Posture,
        limb: &[Segment],
        lift: Vec3,
        up: Vec3,
    ) {
        let bones = limb.iter().filter(|it| it.role != Role::Foot);
        let joints: Vec<_> = Segment::joints(limb, posture).map(|it| it + lift).collect();
        let (top, middle, end) = (joints[0], joints[1], joints[joints.len() - 1]);
        let outward = posture.way(model.humanoid.base, limb[0].outward);

        let push = way_out(world, top, middle, JOINT_RADIUS * model.height).unwrap_or_default();
        let normal = direction(push).unwrap_or(up);
        let aside = horizontal(middle - top + outward * push.norm() * SPLAY, normal);
        let rise = (middle + push - top).dot(&normal);
        let run = ((middle - top).norm_squared() - rise * rise)
            .max(0.0)
            .sqrt();
        let clear = normal * rise + direction(aside).unwrap_or(outward) * run;
        let swing = turn_between(glam(middle - top), glam(clear));
        let swung = |point: Vec3| top + plain(swing * glam(point - top));

        let mut chain = Chain::new(joints.iter().map(|it| glam(swung(*it))));
        let tip = lowest(&limb[limb.len() - 1], posture, up).map_or(end, |it| it + lift);
        let points = [(swung(end), JOINT_RADIUS), (swung(end) + tip - end, -GIVE)];
        let from = swung(joints[joints.len() - 2]);
        let pushes = points
            .into_iter()
            .filter_map(|(to, it)| way_out(world, from, to, it * model.height));
        if let Some(push) = pushes.max_by(|a, b| a.norm().total_cmp(&b.norm())) {
            let forward = limb[0].axes(posture) * Vec3::z() * BEND_BIAS * model.height;
            let bias = swing
                * glam(if limb[0].role == Role::Thigh {
                    forward
                } else {
                    -forward
                });
            chain.reach(chain.ankle() + glam(push), Knee { joint: 1, bias }, 0.0);
        }
        let turns = bones
            .zip(chain.turns)
            .map(|(bone, turn)| (bone.bone(), turn * swing));
        self.turns.extend(turns);
        // A hand or a foot stays as flat as it was.
        let ends = limb.iter().flat_map(|it| &it.skins).skip(joints.len() - 1);
        self.turns
            .extend(ends.map(|skin| (skin.bone, Quat::IDENTITY)));
    }
}
