//! Character movement for the Fyrox game engine.
//!
//! Attach the scripts to a dynamic rigid body that has a capsule collider as a direct child:
//!
//! - [`SlopeMovement`] walks, climbs steps, jumps and rides platforms.
//! - [`DynamicCapsule`] fits the capsule to the animated pose.
//!
//! [`FootPlacement`], [`Traversal`], [`PlayerInput`], [`FollowCamera`], [`CharacterAnimator`],
//! [`Knockdown`] and [`PathFollower`] are optional, as are [`Surface`], [`Water`], [`MovingPlatform`] and
//! [`GravityZone`] for the level.
//! A [`Mode`] adds a way of moving, and [`snapshot`] and [`replay`] serve
//! networked games. [`bake_navigation`] makes a navmesh for a character. [`retarget`] plays one humanoid's clips on another.
//! Add [`SurefootPlugin`] to the editor and the executor, or call [`register`].
//! [`checks`] finds mistakes in a set-up, [`preset`] keeps settings in files, and [`tuning`] edits
//! them while the game runs.
//!
//! ```
//! use fyrox::{core::algebra::Vector3, scene::node::Node};
//! use surefoot::SlopeMovement;
//!
//! fn hop_east(character: &mut Node) {
//!     if let Some(movement) = character.try_get_script_mut::<SlopeMovement>() {
//!         movement.set_move_direction(Vector3::x());
//!         if movement.is_grounded() {
//!             movement.jump();
//!         }
//!     }
//! }
//! ```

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
