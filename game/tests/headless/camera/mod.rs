//! `FollowCamera`.

mod following;
mod obstacles;
mod switching;
