//! What several scripts use. Nothing here imports an optional script.

pub mod checked;
pub mod cursor;
pub mod keeper;
pub mod reload;
pub mod scene_link;
