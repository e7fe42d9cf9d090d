//! What a character is made to do in its trial, and the level for it.

use crate::scene::nodes::Vec3;
use fyrox::{
    core::algebra::UnitQuaternion,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, ColliderBuilder, ColliderShape, InteractionGroups},
        graph::Graph,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
        Scene,
    },
};

/// Metres: a ledge that the default settings mantle.
const LEDGE: f32 = 1.8;
const SLOPE_DEGREES: f32 = 25.0;
/// Metres from the start to the middle of the slope, and to the ledge's face.
const SLOPE_AT: Vec3 = Vec3::new(60.0, 10.0, 0.0);
const LEDGE_AT: Vec3 = Vec3::new(-60.0, 0.0, 0.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exercise {
    Stand,
    Walk,
    Run,
    Sprint,
    /// At the usual speed, this many degrees to the right of the way that it looks.
    Strafe(i16),
    Crouch,
    CrouchWalk,
    Slope,
    Jump,
    Drop,
    Mantle,
}

impl Exercise {
    pub const ALL: [Self; 15] = [
        Self::Stand,
        Self::Walk,
        Self::Run,
        Self::Sprint,
        Self::Strafe(-90),
        Self::Strafe(90),
        Self::Strafe(180),
        Self::Strafe(45),
        Self::Strafe(-135),
        Self::Crouch,
        Self::CrouchWalk,
        Self::Slope,
        Self::Jump,
        Self::Drop,
        Self::Mantle,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stand => "standing",
            Self::Walk => "walking",
            Self::Run => "running",
            Self::Sprint => "sprinting",
            Self::Strafe(-90) => "strafing left",
            Self::Strafe(90) => "strafing right",
            Self::Strafe(180) => "backpedalling",
            Self::Strafe(45) => "strafing diagonally",
            Self::Strafe(_) => "backing diagonally",
            Self::Crouch => "crouching",
            Self::CrouchWalk => "walking crouched",
            Self::Slope => "standing on a slope",
            Self::Jump => "jumping",
            Self::Drop => "landing hard",
            Self::Mantle => "mantling",
        }
    }

    pub fn is_gait(self) -> bool {
        matches!(
            self,
            Self::Walk | Self::Run | Self::Sprint | Self::Strafe(_) | Self::CrouchWalk
        )
    }

    /// The floor's normal.
    pub fn normal(self) -> Vec3 {
        match self {
            Self::Slope => slope() * Vec3::y(),
            _ => Vec3::y(),
        }
    }

    /// A point on the floor, where it begins.
    pub fn start(self) -> Vec3 {
        match self {
            Self::Slope => SLOPE_AT,
            Self::Mantle => LEDGE_AT - Vec3::z(),
            _ => Vec3::zeros(),
        }
    }
}

/// It rises along +Z.
fn slope() -> UnitQuaternion<f32> {
    UnitQuaternion::new(Vec3::x() * -SLOPE_DEGREES.to_radians())
}

fn add_block(graph: &mut Graph, top: Vec3, rotation: UnitQuaternion<f32>, half: Vec3) {
    let everything = InteractionGroups::new(BitMask(u32::MAX), BitMask(u32::MAX));
    let collider = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(ColliderShape::cuboid(half.x, half.y, half.z))
        .with_collision_groups(everything)
        .build(graph);
    let transform = TransformBuilder::new()
        .with_local_position(top - rotation * Vec3::y() * half.y)
        .with_local_rotation(rotation);
    let base = BaseBuilder::new().with_local_transform(transform.build());
    RigidBodyBuilder::new(base.with_child(collider))
        .with_body_type(RigidBodyType::Static)
        .build(graph);
}

pub fn level() -> Scene {
    let (mut scene, flat) = (Scene::new(), UnitQuaternion::identity());
    let graph = &mut scene.graph;
    add_block(graph, Vec3::zeros(), flat, Vec3::new(40.0, 1.0, 40.0));
    add_block(graph, SLOPE_AT, slope(), Vec3::new(10.0, 1.0, 10.0));
    add_block(graph, LEDGE_AT, flat, Vec3::new(10.0, 1.0, 10.0));
    let top = LEDGE_AT + Vec3::new(0.0, LEDGE, 5.0);
    add_block(graph, top, flat, Vec3::new(5.0, 1.0, 5.0));
    scene
}
