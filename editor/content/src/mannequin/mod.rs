//! A skinned, animated mannequin, 1.8 m tall, that looks along +Z with its left hand at +X.

mod body;
mod gltf;

use surefoot::editor::built_in::{clips, skeleton};

/// The whole model as a binary glTF file.
pub fn glb() -> Vec<u8> {
    gltf::write(&body::parts(), &clips::all())
}
