//! What changes the capsule: crouching, a mode, the slope under an animal, and the pose.

mod crouch;
pub mod pitch;
mod request;
mod room;
mod size;
mod standing_room;

pub use crouch::Crouch;
pub use request::{reshape, ShapeAnswer, ShapeRequest};
pub use room::stands;
pub use size::{BodySize, CROUCHED_POSE, STATURE};
pub use standing_room::RoomSearch;
