//! A humanoid's bones by what they are, whatever they are named.

use super::Instance;
use crate::skeleton::humanoid::Limb;
use fyrox::{core::pool::Handle, scene::node::Node};

/// A part of a humanoid, for [`find_bone`](crate::find_bone). Left and right are the character's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HumanoidBone {
    /// The bone at the base of the spine.
    Hips,
    /// The bone that carries the arms.
    Chest,
    /// The skull, or the chest of a model that has no head of its own.
    Head,
    /// The left hand, or the last bone of an arm that has none.
    LeftHand,
    /// The same on the right.
    RightHand,
    /// The left foot, or the last bone of a leg that has none.
    LeftFoot,
    /// The same on the right.
    RightFoot,
}

impl Instance {
    /// `None` unless the model is a humanoid.
    pub fn bone(&self, role: HumanoidBone) -> Option<Handle<Node>> {
        let body = self.skeleton().humanoid()?;
        let end = |limb: &Limb| limb.end.or(limb.lower).unwrap_or(limb.upper);
        let index = match role {
            HumanoidBone::Hips => body.hips()?,
            HumanoidBone::Chest => *body.spine.last()?,
            HumanoidBone::Head => *body.neck.last().or(body.spine.last())?,
            HumanoidBone::LeftHand => end(&body.arms[0]),
            HumanoidBone::RightHand => end(&body.arms[1]),
            HumanoidBone::LeftFoot => end(&body.legs[0]),
            HumanoidBone::RightFoot => end(&body.legs[1]),
        };
        Some(self.handle(index))
    }
}
