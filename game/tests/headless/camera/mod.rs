//! `FollowCamera`.

mod following;
mod switching;
