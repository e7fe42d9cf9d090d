//! The engine leaves a channel that a clip lacks as the last clip had it, and blends it with nothing. We
//! give the clip a still track for the channel.

use crate::engine::clips::{channels, still_tracks, tracks_of, with_tracks, Channel};
use fyrox::scene::{animation::Animation, graph::Graph};

/// Gives `clip` a still track for each of the `wanted` channels that it lacks.
pub fn complete(graph: &Graph, clip: &mut Animation, wanted: &[Channel]) {
    let had = channels(clip);
    let still = still_tracks(
        graph,
        wanted.iter().filter(|channel| !had.contains(channel)),
    );
    if !still.is_empty() {
        *clip = with_tracks(clip, [tracks_of(clip), still].concat());
    }
}
