//! What acts on a character from outside: gravity, platforms, props and other characters.

pub mod attachment;
pub mod attitude;
pub mod avoidance;
pub mod gravity;
pub mod parting;
pub mod platforms;
pub mod props;
pub mod shoving;
