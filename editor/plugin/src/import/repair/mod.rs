//! The repairs that a file's content gets, whatever its format.

pub mod clips;
pub mod images;
pub mod names;
pub mod skins;
pub mod stray_weights;
