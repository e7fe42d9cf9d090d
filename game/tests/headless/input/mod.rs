//! `PlayerInput`.

pub mod companions;
pub mod controls;
