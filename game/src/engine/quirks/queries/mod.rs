//! Asking physics what is where.

pub mod query_filters;
pub mod shape_probe;
pub mod shape_reader;
