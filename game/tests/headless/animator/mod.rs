//! `CharacterAnimator`, and clips.

mod animation;
mod flipped_keys;
mod own_machines;
mod retargeting;
