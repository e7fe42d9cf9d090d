//! What the engine saves, and how a node is known again.

mod instance_ids;
mod loaded_rotations;
mod unsaved_playback;
