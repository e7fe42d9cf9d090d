//! `FollowCamera`.

pub mod following;
pub mod obstacles;
pub mod switching;
