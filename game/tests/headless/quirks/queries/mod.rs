//! Asking physics what is where.

mod query_filters;
mod shape_casts;
