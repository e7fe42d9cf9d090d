//! The one description of a model: what it is made of, how it stands, and which bones are which.
//!
//! It is worked out from the model's file, its bind pose and its skin, and never from what the model
//! is doing. It names nodes by their places in a [`Tree`], so every copy of a model can share it.
//!
//! Its *rest space* has the origin and the axes of the model's top node, and the units of the file.

mod anatomy;
pub mod humanoid;
pub mod legs;
mod parts;
mod rest_pose;
pub mod support_points;
mod tree;

pub use anatomy::Anatomy;
pub use humanoid::Humanoid;
pub use parts::{extent, Part, Parts};
pub use support_points::{Blend, Influence, SupportPoints};
pub use tree::{Scan, Skin, Tree, TreeNode};

use crate::geometry::Vec3;
use rest_pose::PoseHeights;
use std::sync::{Arc, OnceLock};

/// Why there is nothing to describe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unfit {
    #[default]
    NoSkeleton,
    TooLarge,
    /// Scaled to nothing, or not finite.
    Shapeless,
}

/// Lengths and directions are in the rest space.
pub struct Skeleton {
    /// In the bind pose, standing on the floor.
    pub tree: Arc<Tree>,
    pub parts: Parts,
    pub anatomy: Anatomy,
    pub up: Vec3,
    stance: PoseHeights,
    /// From the soles to the crown.
    pub height: f32,
    /// The height of the crown.
    pub top: f32,
    /// The body's longest side. A person's spread arms do not count.
    pub size: f32,
    pub legs: Vec<legs::Limb>,
    /// For an animal, the horizontal direction from its tail to its head.
    pub animal_axis: Option<Vec3>,
    /// Only retargeting and the moves ask for it.
    humanoid: OnceLock<Option<Arc<Humanoid>>>,
}

impl Skeleton {
    /// `filed` has each node where its file puts it.
    pub fn of(filed: &Tree, joints_only: bool, up: Vec3) -> Result<Self, Unfit> {
        let model = Parts::choose(filed, joints_only, up).model;
        let mut tree = filed.in_bind_pose(model);
        let parts = Parts::choose(&tree, joints_only, up);
        if parts.all.is_empty() {
            return Err(Unfit::NoSkeleton);
        }
        // A skin that was built in code has no file, and its first pose may be anything.
        let stance = if filed.has_loose_bones() {
            PoseHeights::of(&tree, &parts, up)
        } else {
            PoseHeights::of(filed, &parts, up)
        };
        tree.stand_as(filed, &stance, &parts, up);

        let anatomy = Anatomy::of(&tree, &parts.all, up).ok_or(Unfit::Shapeless)?;
        let legs = legs::find(&tree, &parts.all, &anatomy, up);
        let animal_axis = legs::animal_axis(&tree, &parts.all, &anatomy, legs.len(), up);
        let (low, top) = extent(&tree, &parts.all, up);
        let height = top - low.max(stance.floor());
        let trunk = parts.all.iter().filter(|part| !anatomy.is_limb[part.node]);
        let size = if animal_axis.is_none() && legs.len() == 2 {
            parts::longest_side(&tree, trunk).max(height)
        } else {
            anatomy.size
        };
        Ok(Self {
            tree: Arc::new(tree),
            parts,
            anatomy,
            up,
            stance,
            height,
            top,
            size,
            legs,
            animal_axis,
            humanoid: OnceLock::new(),
        })
    }

    /// The node that says where the model has been put: the top node, or else the node that the bones
    /// hang from.
    pub fn anchor(&self) -> usize {
        match self.tree.top {
            0 => self.parts.model,
            top => top,
        }
    }

    /// The height of the plane that the model stands on, under a body whose origin is at this height.
    /// `None` if no origin marks a floor.
    pub fn marked_floor(&self, body_origin: f32) -> Option<f32> {
        self.stance.nearest_origin([body_origin])
    }

    /// The floor's height for the model alone. If no origin marks a floor, it is the lowest point.
    pub fn floor(&self) -> f32 {
        self.stance.floor()
    }

    /// `None` unless the model stands upright on two legs and has two arms.
    pub fn humanoid(&self) -> Option<&Arc<Humanoid>> {
        // The joints alone still show it where the engine has shuffled the meshes.
        let by_joints = || Humanoid::of(&Self::of(&self.tree.as_filed(), true, self.up).ok()?);
        self.humanoid
            .get_or_init(|| Humanoid::of(self).or_else(by_joints).map(Arc::new))
            .as_ref()
    }
}
