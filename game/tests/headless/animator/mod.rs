//! `CharacterAnimator`, and clips.

mod actions;
mod animation;
mod flipped_keys;
mod get_up;
mod locomotion;
mod own_machines;
mod retargeting;
mod root_motion;
mod upper_body;
