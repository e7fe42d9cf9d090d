//! `CharacterAnimator`, and clips.

pub mod animation;
pub mod flipped_keys;
pub mod own_machines;
pub mod retargeting;
