//! The mode API, as a game uses it.

mod calls;
mod examples;
mod own_modes;
