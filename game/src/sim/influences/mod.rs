//! What other bodies do to a character whatever mode it is in, and it to them.

pub mod avoidance;
pub mod grip;
pub mod parting;
pub mod platforms;
pub mod props;
