//! What a check finds.

use fyrox::{core::pool::Handle, scene::node::Node};
use std::fmt::{self, Display};

/// One mistake in a set-up. It displays as a message that names the script, the node and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The node whose script found the mistake, or the level's body that has the mistake.
    pub node: Handle<Node>,
    message: String,
}

/// The mistakes that are checked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The script needs a rigid body and is on another kind of node.
    NotOnRigidBody,
    /// The body is static or kinematic.
    WrongBodyType,
    /// The body's translation is locked.
    TranslationLocked,
    /// The body has no enabled capsule collider with a size.
    NoCapsule,
    /// The capsule hangs further down, where physics ignores it.
    CapsuleNotDirectChild,
    /// The capsule is a sensor, so nothing stops it.
    SensorCapsule,
    /// The body, or a node above it, is scaled or mirrored.
    ScaledBody,
    /// There is no pose to fit the capsule to.
    NoSkeleton,
    /// A setting points to a node that no longer exists.
    DeadHandle,
    /// A setting points to a node of the wrong kind, or in the wrong place.
    WrongNode,
    /// No collider is in the groups that can be stood on.
    GroundMaskMatchesNothing,
    /// Nothing solid is under a character, so it falls out of the level.
    NothingUnder,
    /// The step height is over the capsule's height.
    StepTallerThanCapsule,
    /// A companion script finds no character.
    NoCharacter,
    /// The animator finds no state machine, or the machine no animation player.
    NoStateMachine,
    /// The animator sets a parameter that the state machine lacks or never reads.
    UnusedParameter,
    /// The animator names a state or a clip that does not exist, or finds no root motion.
    MissingAnimation,
    /// A number is out of its range.
    BadValue,
    /// The body's rotation is not locked, so it falls over whenever the script is switched off.
    Topples,
    /// Physics puts a body of the level at another angle than its node, as it does after a half
    /// turn. [`fix_rotation`](crate::checks::fix_rotation) cures it.
    MisreadRotation,
    /// A zone has no sensor collider that has an inside.
    NoSensor,
    /// Water, a gravity zone or a ladder is on a dynamic body that nothing holds up.
    FallingVolume,
    /// Foot placement finds no legs that it can bend.
    NoLegs,
    /// A clip carries the model away from its body, since it plays with no root motion.
    TravellingClip,
    /// A surface has no solid collider.
    NoCollider,
    /// The level has changed since a navmesh was baked.
    StaleNavmesh,
    /// A path follower has somewhere to go, and the scene has no navigational mesh.
    NoNavmesh,
    /// A knockdown finds no model that stands on two legs and has two arms.
    NotHumanoid,
    /// A path follower stands far from every navigational mesh that it may use.
    OffNavmesh,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, script: &str, node: &Node, advice: impl Display) -> Self {
        Self {
            kind,
            node: node.handle(),
            message: super::text::brief(&format!("{script} on \"{}\": {advice}", node.name())),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
