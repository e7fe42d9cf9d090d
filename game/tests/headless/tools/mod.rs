//! Checks, presets, the tuning panel and the manual's code.

mod checks;
mod presets;
mod recipes;
mod reference;
mod setup;
mod tuning;
