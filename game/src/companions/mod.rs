//! Small optional scripts that drive or follow a character.

mod animator;
mod camera;
pub(crate) mod cursor;
mod input;
pub mod machine;
mod platform;

pub use animator::{AnimatorParameters, CharacterAnimator, ClipSpeed};
pub use camera::FollowCamera;
pub use input::PlayerInput;
pub use platform::MovingPlatform;
