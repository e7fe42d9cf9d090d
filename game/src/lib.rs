//! Character movement for the Fyrox game engine.
//!
//! Attach the scripts to a dynamic rigid body that has a capsule collider as a direct child:
//!
//! - [`SlopeMovement`] walks, climbs steps, jumps and rides platforms.
//! - [`DynamicCapsule`] fits the capsule to the animated pose.
//!
//! [`PlayerInput`], [`FollowCamera`], [`CharacterAnimator`] and [`MovingPlatform`] are optional.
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

mod capsule;
pub mod checks;
mod companions;
mod engine;
mod geometry;
mod late_update;
mod math;
mod movement;
mod nodes;
mod plugin;
pub mod preset;
mod scene_link;
mod setup;
mod sketch;
pub mod tuning;

pub use capsule::{DynamicCapsule, FitPreview, PoseFit};
pub use companions::{
    AnimatorParameters, CharacterAnimator, ClipSpeed, FollowCamera, MovingPlatform, PlayerInput,
};
pub use movement::{
    AirSettings, Contact, ContactKind, ContactMessage, FacingSettings, FrontAxis, Ground,
    GroundSettings, GroundState, JumpSettings, MovementEvent, MovementMessage, PropSettings,
    SlopeMovement, SpeedSettings,
};
pub use plugin::{register, SurefootPlugin};
