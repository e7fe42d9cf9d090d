//! Finds the nodes that a script needs, holds its settings to their ranges, and tells the user once
//! about each mistake in a set-up.

pub mod fault;
pub mod find;
pub mod ranges;
pub mod report;
pub mod text;
