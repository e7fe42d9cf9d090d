//! `FollowCamera`.

pub mod following;
pub mod switching;
