//! Divides a humanoid into the parts that fall as one piece each.

use super::{axes, Posture};
use crate::{
    geometry::{direction, horizontal, Vec3},
    skeleton::{
        humanoid::{Limb, Mark},
        legs, Humanoid, Skeleton,
    },
};
use fyrox::core::algebra::UnitQuaternion;

/// The trunk bends at the bone nearest to this share of the way from the hips to the shoulders.
const WAIST: f32 = 0.35;
/// The sine of 15°. An elbow that is bent by more at rest shows which way it bends.
const BENT: f32 = 0.26;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Pelvis,
    Chest,
    Head,
    UpperArm,
    /// With the hand.
    Forearm,
    Thigh,
    Shin,
    Foot,
}

impl Role {
    /// About a person's. Hands and feet are heavier, which the solver needs.
    pub(super) fn mass_share(self) -> f32 {
        match self {
            Self::Pelvis => 0.2,
            Self::Chest => 0.24,
            Self::Head => 0.08,
            Self::UpperArm => 0.035,
            Self::Forearm => 0.03,
            Self::Thigh => 0.095,
            Self::Shin => 0.05,
            Self::Foot => 0.03,
        }
    }

    pub fn is_trunk(self) -> bool {
        matches!(self, Self::Pelvis | Self::Chest)
    }
}

/// What one collider is fitted to. Places and directions are at rest.
#[derive(Clone, Debug)]
pub struct Skin {
    /// The node that `along` and `front` turn with.
    pub bone: usize,
    pub along: Vec3,
    pub front: Vec3,
    /// The points of the skin, and the joints inside it.
    pub marks: Vec<Mark>,
    /// The joints of fingers and toes, which a shape must take in whatever it leaves out.
    pub digits: Vec<Mark>,
}

impl Skin {
    pub fn axes(&self, posture: Posture) -> UnitQuaternion<f32> {
        let [along, front] = [self.along, self.front].map(|way| posture.way(self.bone, way));
        axes(along, front)
    }
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub role: Role,
    /// An index into the segments.
    pub parent: Option<usize>,
    /// Where it turns at rest.
    pub joint: Vec3,
    /// The unit vector from the body's middle to its side, at rest.
    pub outward: Vec3,
    /// The first is that of the bone which carries the segment. A hand has a second.
    pub skins: Vec<Skin>,
}

impl Segment {
    pub fn bone(&self) -> usize {
        self.skins[0].bone
    }

    pub fn axes(&self, posture: Posture) -> UnitQuaternion<f32> {
        self.skins[0].axes(posture)
    }

    /// The joints of an arm or a leg, from the shoulder or the hip to the wrist or the ankle.
    pub fn joints<'a>(limb: &'a [Self], posture: Posture<'a>) -> impl Iterator<Item = Vec3> + 'a {
        let bones = limb.iter().filter(|it| it.role != Role::Foot);
        let ends = bones.map(move |it| posture.point(it.bone(), it.joint + it.skins[0].along));
        std::iter::once(posture.point(limb[0].bone(), limb[0].joint)).chain(ends)
    }
}

#[derive(Clone, Debug)]
pub struct Segments {
    /// The pelvis is first, and a parent comes before its children.
    pub list: Vec<Segment>,
    /// The index of the segment that carries the arms.
    pub chest: usize,
}

impl Segments {
    /// The segments of each arm and each leg, from the trunk outwards.
    pub fn limbs(&self) -> impl Iterator<Item = &[Segment]> {
        let is_lower = |it: &Segment| matches!(it.role, Role::Forearm | Role::Shin | Role::Foot);
        let runs = self.list.chunk_by(move |_, next| is_lower(next));
        runs.filter(|run| matches!(run[0].role, Role::UpperArm | Role::Thigh))
    }

    pub fn of(skeleton: &Skeleton, body: &Humanoid) -> Self {
        let origin = |node: usize| body.tree.nodes[node].origin();
        let left = body.up.cross(&body.front);
        let mut segments = Self {
            list: Vec::new(),
            chest: 0,
        };
        segments.add(body, Role::Pelvis, None, body.base, body.up, left);
        segments.list[0].joint = body.pelvis();

        let shoulders = (origin(body.arms[0].upper) + origin(body.arms[1].upper)) / 2.0;
        let off_waist =
            |bone: &usize| (origin(*bone) - body.pelvis().lerp(&shoulders, WAIST)).norm();
        let over_hips = body.spine.iter().copied();
        let over_hips = over_hips.filter(|bone| body.waist().is_some_and(|waist| *bone >= waist));
        if let Some(bone) = over_hips.min_by(|a, b| off_waist(a).total_cmp(&off_waist(b))) {
            segments.chest = segments.add(body, Role::Chest, Some(0), bone, body.up, left);
        }
        if let Some(&neck) = body.neck.first() {
            segments.add(body, Role::Head, Some(segments.chest), neck, body.up, left);
        }
        for (side, outward) in [left, -left].into_iter().enumerate() {
            segments.add_arm(body, &body.arms[side], outward);
            segments.add_leg(body, &body.legs[side], outward);
        }
        segments.add_marks(skeleton, body);
        segments
    }

    fn add(
        &mut self,
        body: &Humanoid,
        role: Role,
        parent: Option<usize>,
        bone: usize,
        along: Vec3,
        outward: Vec3,
    ) -> usize {
        self.list.push(Segment {
            role,
            parent,
            joint: body.tree.nodes[bone].origin(),
            outward,
            skins: vec![Skin {
                bone,
                along,
                front: body.front,
                marks: Vec::new(),
                digits: Vec::new(),
            }],
        });
        self.list.len() - 1
    }

    /// Adds a limb's two bones, or the one of a stiff limb. Returns the last.
    fn add_limb(
        &mut self,
        body: &Humanoid,
        limb: &Limb,
        roles: [Role; 2],
        parent: usize,
        outward: Vec3,
    ) -> usize {
        let origin = |node: usize| body.tree.nodes[node].origin();
        let bend = limb.lower.map_or(limb.tip, origin);
        let along = bend - origin(limb.upper);
        let mut last = self.add(body, roles[0], Some(parent), limb.upper, along, outward);
        if let Some(lower) = limb.lower {
            last = self.add(body, roles[1], Some(last), lower, limb.tip - bend, outward);
        }
        let skin = &mut self.list[last].skins[0];
        skin.marks.push((skin.bone, limb.tip));
        last
    }

    fn add_arm(&mut self, body: &Humanoid, arm: &Limb, outward: Vec3) {
        let roles = [Role::UpperArm, Role::Forearm];
        let last = self.add_limb(body, arm, roles, self.chest, outward);
        if arm.lower.is_some() {
            let [upper, lower] = [last - 1, last]
                .map(|index| direction(self.list[index].skins[0].along).unwrap_or(outward));
            let bend = horizontal(lower, upper);
            if bend.norm() > BENT {
                self.list[last - 1].skins[0].front = bend;
                self.list[last].skins[0].front = -horizontal(upper, lower);
            }
        }
        if let Some(hand) = arm.end {
            let skins = &mut self.list[last].skins;
            skins.push(Skin {
                bone: hand,
                marks: Vec::new(),
                digits: Vec::new(),
                ..skins[0]
            });
        }
    }

    fn add_leg(&mut self, body: &Humanoid, leg: &Limb, outward: Vec3) {
        let last = self.add_limb(body, leg, [Role::Thigh, Role::Shin], 0, outward);
        if let Some(foot) = leg.end {
            self.add(body, Role::Foot, Some(last), foot, -body.up, outward);
        }
    }

    /// Gives each point to the skin of the nearest bone above it. A cape, a tail or a plait is no flesh.
    fn add_marks(&mut self, skeleton: &Skeleton, body: &Humanoid) {
        let tree = &*body.tree;
        let parts = skeleton.parts.all.iter();
        let sound = parts.filter(|_| skeleton.parts.broken_mesh.is_none());
        let flesh = sound.map(|part| {
            (
                part.node,
                part.bone(tree),
                legs::points(tree, part).collect(),
            )
        });
        let bones = (0..tree.nodes.len()).filter(|node| body.is_bone[*node] || tree.is_bone(*node));
        let joints = bones.map(|node| (node, node, vec![tree.nodes[node].origin()]));
        let carries_limb = |bone: usize| {
            let mut limbs = body.arms.iter().chain(&body.legs);
            limbs.any(|limb| tree.is_within(limb.upper, bone))
        };
        for (node, bone, points) in flesh.chain(joints) {
            let owner = tree.lineage(node).find_map(|above| {
                let mut segments = self.list.iter().enumerate();
                segments.find_map(|(index, segment)| {
                    Some((index, segment.skins.iter().position(|it| it.bone == above)?))
                })
            });
            let Some((index, skin)) = owner else {
                continue;
            };
            let segment = &mut self.list[index];
            let is_on_head = body.neck.contains(&bone) || skeleton.anatomy.is_head[bone];
            let is_flesh = match segment.role {
                Role::Pelvis | Role::Chest => carries_limb(bone) || is_on_head,
                Role::Head => is_on_head,
                _ => true,
            };
            // A root on the floor may carry the legs, and is no part of the pelvis.
            let is_joint = points.len() == 1;
            let is_bare_root = node == body.base && is_joint;
            let is_end = matches!(segment.role, Role::Forearm | Role::Foot);
            if is_joint && is_end && node != segment.skins[skin].bone {
                segment.skins[skin].digits.push((node, points[0]));
            }
            if is_flesh && !is_bare_root {
                let marks = points.into_iter().map(|point| (node, point));
                segment.skins[skin].marks.extend(marks);
            }
        }
        // A segment with no skin still spans its own joint and its children's.
        for index in 0..self.list.len() {
            let Segment { joint, parent, .. } = self.list[index];
            for owner in parent.into_iter().chain([index]) {
                let is_shoulder = owner != index && self.list[index].role == Role::UpperArm;
                let skin = &mut self.list[owner].skins[0];
                if !is_shoulder || skeleton.parts.broken_mesh.is_some() {
                    skin.marks.push((skin.bone, joint));
                }
            }
        }
    }
}
