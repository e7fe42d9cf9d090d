//! Checks, presets, the tuning panel and the manual's code.

pub mod checks;
pub mod presets;
pub mod recipes;
pub mod reference;
pub mod setup;
pub mod tuning;
