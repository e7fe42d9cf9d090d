//! `PlayerInput`.

mod companions;
mod controls;
