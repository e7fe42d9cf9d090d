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

/// Later ones cover earlier ones.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Rank {
    /// Holds still what only overlays move, which would be left as the last of them had it.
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
    /// In place of the clip's own for the same channels.
    pub tracks: Vec<(Handle<Node>, Track)>,
    /// The nodes that it leaves alone.
    pub spared: Vec<Handle<Node>>,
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
    /// The name of the clip that it is a copy of.
    pub source: String,
    is_loop: bool,
    tracks: Vec<NamedTrack>,
    spared: Vec<NodeName>,
    /// As of the end of the last update.
    pub time: f32,
    pub speed: f32,
    pub weight: f32,
    /// None until it has been put back after a load.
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
            spared: self.spared.iter().filter_map(find).collect(),
        }
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Overlays {
    /// In the order of their layers.
    pub entries: Vec<Entry>,
    /// The seconds by which the engine has advanced their clips since the last update.
    pub dt: f32,
    /// Whether the bones have lost the saved pose, so that each must be shown as it is put back.
    #[visit(skip)]
    pub has_drifted: bool,
    last_name: u32,
}

impl Overlays {
    /// Returns its index.
    pub fn add(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        source: &str,
        options: &OverlayOptions,
    ) -> usize {
        let name = |node: &Handle<Node>| NodeName::of(graph, body, *node);
        let tracks = options.tracks.iter().filter_map(|(node, track)| {
            let (node, track) = (name(node)?, track.clone());
            Some(NamedTrack { node, track })
        });
        self.last_name = self.last_name.wrapping_add(1);
        let entry = Entry {
            overlay: Overlay(self.last_name),
            rank: options.rank,
            source: source.to_owned(),
            is_loop: options.is_loop,
            tracks: tracks.collect(),
            spared: options.spared.iter().filter_map(name).collect(),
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
