//! At the seam of a loop, the engine's root motion reads a clip's first position track, whichever node
//! it has been given. We put a rewritten track first.

use crate::engine::clips::{tracks_of, with_tracks};
use fyrox::{
    core::pool::Handle,
    generic_animation::track::Track,
    scene::{animation::Animation, node::Node},
};

/// The clip with these tracks in place of any for the same channels.
pub fn replace_tracks(clip: &Animation, new: Vec<(Handle<Node>, Track)>) -> Animation {
    let mut tracks = tracks_of(clip);
    for (node, track) in new {
        tracks
            .retain(|(other, old)| *other != node || old.value_binding() != track.value_binding());
        tracks.insert(0, (node, track));
    }
    with_tracks(clip, tracks)
}
