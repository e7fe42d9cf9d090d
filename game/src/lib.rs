//! A 3D character controller for the Fyrox game engine.
//!
//! A character is a dynamic rigid body with a capsule collider as a direct child. Two scripts go on
//! the body, and each works without the other:
//!
//! - [`SlopeMovement`] walks, climbs steps, jumps and rides platforms.
//! - [`DynamicCapsule`] fits the capsule to the animated pose of the model under the body.
//!
//! # Getting started
//!
//! Add [`SurefootPlugin`] to your editor and to each executor. An executor that lacks it drops the
//! scripts as it loads a scene. Most characters are then made in the editor, with the Make Character
//! dialog of `fyrox-surefoot-editor`. This builds one in code, and drives it:
//!
//! ```
//! use fyrox::core::{algebra::Vector3, pool::Handle};
//! use fyrox::scene::collider::{ColliderBuilder, ColliderShape};
//! use fyrox::scene::{base::BaseBuilder, graph::Graph, node::Node, rigidbody::RigidBodyBuilder};
//! use surefoot::SlopeMovement;
//!
//! /// A character 1.8 m tall.
//! fn spawn(graph: &mut Graph) -> Handle<Node> {
//!     let capsule = ColliderBuilder::new(BaseBuilder::new())
//!         .with_shape(ColliderShape::capsule_y(0.6, 0.3))
//!         .build(graph);
//!     let base = BaseBuilder::new()
//!         .with_child(capsule)
//!         .with_script(SlopeMovement::default());
//!     let body = RigidBodyBuilder::new(base).with_locked_rotations(true);
//!     body.build(graph).to_base()
//! }
//!
//! /// Call from your own script or plugin.
//! fn hop_along_x(character: &mut Node) {
//!     if let Some(movement) = character.try_get_script_mut::<SlopeMovement>() {
//!         movement.set_move_direction(Vector3::x());
//!         if movement.is_grounded() {
//!             movement.jump();
//!         }
//!     }
//! }
//! # let mut graph = Graph::new();
//! # let body = spawn(&mut graph);
//! # hop_along_x(&mut graph[body]);
//! ```
//!
//! A game that hot-reloads its code should load characters from scenes or prefabs instead, since a
//! script that the game's library creates does not survive a reload.
//!
//! A script's settings are its public fields. They are the engine's `InheritableVariable`s, so set
//! one through `*`, as in `*movement.move_speed = 6.0`. Lengths are in metres, times in seconds and
//! angles in degrees.
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Control a player | [`PlayerInput`], [`FollowCamera`] |
//! | React to jumps, landings and touches | [`SlopeMovement::events`], [`SlopeMovement::contacts`] |
//! | Animate, attack and aim | [`CharacterAnimator`], [`Action`], [`find_bone`], [`retarget`] |
//! | Stand feet on the ground, and hear footsteps | [`FootPlacement`] |
//! | Climb, vault, slide and swim | [`Traversal`] |
//! | Fall as a ragdoll and get up | [`Knockdown`] |
//! | Send an NPC somewhere | [`PathFollower`], [`bake_navigation`] |
//! | Build a level | [`Surface`], [`Water`], [`MovingPlatform`], [`GravityZone`] |
//! | Add a way of moving, such as a zip line | [`Mode`], [`ModeContext`] |
//! | Make checkpoints, or predict over a network | [`snapshot`], [`replay`], [`Command`] |
//! | Find mistakes in a set-up | [`checks`] |
//! | Tune settings in play, and keep them in files | [`tuning`], [`preset`] |
//!
//! The manual, with tutorials and recipes, is in the repository's `docs` folder.
//!
//! # Features
//!
//! - `gamepad` lets [`PlayerInput`] read gamepads. On Linux it needs the udev headers.
//! - `default` links the engine statically, and `dylib-engine` dynamically.

#![deny(missing_docs)]

// Lets `traversal` name the crate as a game's own modes do.
extern crate self as surefoot;

mod anim;
mod engine;
mod fit;
mod geometry;
mod navigation;
mod present;
mod scripts;
mod sim;
mod skeleton;
mod tools;
mod traversal;

pub use anim::built_in::moves::MoveClip;
pub use engine::clips::NotHumanoid;
pub use engine::rig::HumanoidBone;
pub use navigation::{Link, LinkKind, PathStatus};
pub use present::{
    animation::{Action, ActionEnd, BodyPart, ClipSignal, DirectionalClip, MoveClips},
    locomotion::ClipSpeed,
};
#[cfg(feature = "gamepad")]
pub use scripts::input::gamepads::Gamepads;
pub use scripts::{
    animator::{find_bone, AnimatorParameters, CharacterAnimator},
    camera::FollowCamera,
    capsule::{DynamicCapsule, FitPreview, PoseFit},
    foot_placement::{FootPlacement, Footstep, LegBones},
    input::{GamepadSettings, InputAction, PadButton, PlayerInput},
    knockdown::{Knockdown, KnockdownEvent, KnockdownMessage},
    level::{
        gravity_zone::{GravityPull, GravityZone},
        navmesh::{bake_navigation, BakeError, BakedNavmesh},
        platform::MovingPlatform,
        surface::Surface,
        water::Water,
    },
    movement::{
        replay, snapshot, AirSettings, Contact, ContactMessage, FacingSettings, FrontAxis, Ground,
        GroundSettings, JumpSettings, MovementMessage, PropSettings, SlopeMovement, SpeedSettings,
    },
    path_follower::PathFollower,
    plugin::{register, SurefootPlugin},
    traversal::{
        ClimbSettings, HangSettings, MantleSettings, SlideSettings, SwimSettings, Traversal,
        VaultSettings,
    },
};
pub use sim::{
    BodySize, Command, Config as MovementConfig, ContactKind, Cue, Fly, GroundState, Handhold,
    Immersion, Mode, ModeContext, ModeFlow, ModeHit, MovementEvent, Placement, Skim, Snapshot,
    SurfaceTag, Surroundings, SweepShape, Timing,
};
#[doc(hidden)]
pub use tools::editor;
pub use tools::{checks, preset, retarget::retarget, tuning};
