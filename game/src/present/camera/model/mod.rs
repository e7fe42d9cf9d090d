//! What a camera knows and draws of its own character's model.

mod bones;
mod hider;
mod stand_in;

pub use bones::{Bones, TrunkJoints};
pub use hider::ModelHider;
pub use stand_in::{BodyView, HiddenModel, StandIn};
