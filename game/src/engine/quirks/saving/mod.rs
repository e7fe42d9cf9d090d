//! What the engine saves, and how a node is known again.

pub mod instance_ids;
pub mod visitor_text;
