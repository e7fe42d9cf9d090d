//! What the engine saves, and how a node is known again.

pub mod added_scripts;
pub mod instance_ids;
pub mod silent_projection;
pub mod visitor_text;
