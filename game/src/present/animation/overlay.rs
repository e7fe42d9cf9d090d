//! What is known of the clips that play over a state machine: enough to put each back after a load.

use crate::engine::NodeName;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::{
        animation::{Animation, Track},
        graph::Graph,
        node::Node,
    },
};

/// The order of the overlays. A later rank covers an earlier rank.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Rank {
    /// Holds at rest the bones that only overlays move. They would otherwise keep the last overlay's pose.
    #[default]
    Rest,
    Direction,
    Reaction,
    Move,
    Action,
}

/// Names a clip that plays on a layer of its own. The name lasts through a save or a copy.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlay(u32);

/// How to play a clip as an overlay.
#[derive(Default)]
pub struct OverlayOptions {
    pub rank: Rank,
    pub is_loop: bool,
    pub speed: f32,
    /// Tracks that replace the clip's own tracks for the same channels.
    pub tracks: Vec<(Handle<Node>, Track)>,
    /// The nodes that the overlay leaves alone.
    pub masked: Vec<Handle<Node>>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct NamedTrack {
    node: NodeName,
    track: Track,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Entry {
    pub overlay: Overlay,
    pub rank: Rank,
    /// The name of the clip that the overlay copies.
    pub source: String,
    is_loop: bool,
    tracks: Vec<NamedTrack>,
    #[visit(rename = "Spared")]
    masked: Vec<NodeName>,
    /// The time, speed and weight are as of the end of the last update.
    pub time: f32,
    pub speed: f32,
    pub weight: f32,
    /// The copy of the clip. After a load it is `NONE` until the overlay is restored.
    #[visit(skip)]
    pub copy: Handle<Animation>,
}

impl Entry {
    pub fn options(&self, graph: &Graph, body: Handle<Node>) -> OverlayOptions {
        let find = |node: &NodeName| node.find(graph, body);
        let tracks = self.tracks.iter();
        let tracks = tracks.filter_map(|named| Some((find(&named.node)?, named.track.clone())));
        OverlayOptions {
            rank: self.rank,
            is_loop: self.is_loop,
            speed: self.speed,
            tracks: tracks.collect(),
            masked: self.masked.iter().filter_map(find).collect(),
        }
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Overlays {
    /// In the order of their layers.
    pub entries: Vec<Entry>,
    /// The seconds by which the engine has advanced the overlays' clips since the last update.
    pub dt: f32,
    /// Whether the bones have lost the saved pose, so that restoring an overlay must also pose them.
    #[visit(skip)]
    pub has_drifted: bool,
    last_name: u32,
}

impl Overlays {
    /// Returns the new entry's index.
    pub fn add(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        source: &str,
        options: &OverlayOptions,
    ) -> usize {
        let name = |node: &Handle<Node>| NodeName::of(graph, body, *node);
        let tracks = options.tracks.iter().filter_map(|(node, track)| {
            Some(NamedTrack {
                node: name(node)?,
                track: track.clone(),
            })
        });
        self.last_name = self.last_name.wrapping_add(1);
        let entry = Entry {
            overlay: Overlay(self.last_name),
            rank: options.rank,
            source: source.to_owned(),
            is_loop: options.is_loop,
            tracks: tracks.collect(),
            masked: options.masked.iter().filter_map(name).collect(),
            ..Default::default()
        };
        let index = self
            .entries
            .partition_point(|under| under.rank <= options.rank);
        self.entries.insert(index, entry);
        index
    }

    pub fn index_of(&self, overlay: Overlay) -> Option<usize> {
        let mut entries = self.entries.iter();
        entries.position(|entry| entry.overlay == overlay)
    }
}
