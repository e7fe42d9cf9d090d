//! Finds out whether a clip takes the model away from where it stands.

use super::{
    replace_tracks,
    tracks::{for_each_track, thinned, vector_track},
    KEY_RATE,
};
use crate::{
    engine::nodes,
    geometry::{horizontal, Vec3},
};
use fyrox::{
    core::pool::Handle,
    generic_animation::{
        track::Track,
        value::{TrackValue, ValueBinding},
    },
    graph::SceneGraph,
    scene::{animation::Animation, graph::Graph, node::Node},
};

/// A clip travels if it ends this share of the character's height from where it began. Sway in a
/// cycle comes back, and the slowest sneak covers twice this.
const LEAST: f32 = 0.15;

/// The way that a clip carries a model over the ground.
#[derive(Clone, Debug)]
pub struct ClipTravel {
    /// The nodes that travel, none of them under another: the hips or the root, and any feet that
    /// hang beside the hips.
    pub nodes: Vec<Handle<Node>>,
    /// From the start to the end, horizontally, in world space.
    pub offset: Vec3,
    /// The track of the travelling node that has the most descendants.
    pub track: TravelTrack,
}

/// The positions of one node in a clip.
#[derive(Clone, Debug)]
pub struct TravelTrack {
    pub node: Handle<Node>,
    track: Track,
}

impl TravelTrack {
    pub fn of(clip: &Animation, node: Handle<Node>) -> Option<Self> {
        let mut found = None;
        for_each_track(clip, |other, track| {
            if other == node && *track.value_binding() == ValueBinding::Position {
                found.get_or_insert_with(|| track.clone());
            }
        });
        found.map(|track| Self { node, track })
    }

    /// How far the node goes horizontally between two times of the clip, in world space as the model
    /// is turned now.
    pub fn between(&self, graph: &Graph, from: f32, to: f32, up: Vec3) -> Vec3 {
        let change = position(&self.track, to) - position(&self.track, from);
        if graph.is_valid_handle(self.node) {
            horizontal(to_world(graph, self.node, change), up)
        } else {
            Vec3::zeros()
        }
    }
}

fn position(track: &Track, time: f32) -> Vec3 {
    match track.data_container().fetch(time) {
        Some(TrackValue::Vector3(position)) => position,
        _ => Vec3::zeros(),
    }
}

fn to_world(graph: &Graph, node: Handle<Node>, vector: Vec3) -> Vec3 {
    nodes::world_matrix(graph, graph[node].parent()).transform_vector(&vector)
}

impl ClipTravel {
    /// `None` for a clip that plays on the spot. `height` is the character's, in metres.
    pub fn of(graph: &Graph, clip: &Animation, height: f32, up: Vec3) -> Option<Self> {
        let slice = clip.time_slice();
        let mut found = Vec::new();
        for_each_track(clip, |node, track| {
            if *track.value_binding() != ValueBinding::Position || !graph.is_valid_handle(node) {
                return;
            }
            let change = position(track, slice.end) - position(track, slice.start);
            if change == Vec3::zeros() {
                return;
            }
            let offset = horizontal(to_world(graph, node, change), up);
            if offset.norm() > LEAST * height {
                found.push((node, offset, track.clone()));
            }
        });
        let mut nodes: Vec<_> = found.iter().map(|(node, ..)| *node).collect();
        let all = nodes.clone();
        nodes.retain(|node| {
            !all.iter()
                .any(|other| other != node && nodes::is_within(graph, *node, *other))
        });
        let size = |node: Handle<Node>| graph.traverse_iter(node).count();
        let (node, offset, track) = found.into_iter().max_by_key(|(node, ..)| size(*node))?;
        // A thrown prop or an IK handle goes by itself.
        let mut carries_body = graph[node].children().len() > 1;
        for_each_track(clip, |other, _| {
            carries_body |= other != node && nodes::is_within(graph, other, node)
        });
        carries_body.then_some(Self {
            nodes,
            offset,
            track: TravelTrack { node, track },
        })
    }

    /// The clip on the spot. A cycle keeps its sway about the steady travel, and any other clip loses
    /// all of its horizontal motion.
    pub fn taken_from(
        &self,
        graph: &Graph,
        clip: &Animation,
        is_cycle: bool,
        up: Vec3,
    ) -> Animation {
        replace_tracks(clip, self.tracks_on_the_spot(graph, clip, is_cycle, up))
    }

    /// The tracks that [`Self::taken_from`] replaces.
    pub fn tracks_on_the_spot(
        &self,
        graph: &Graph,
        clip: &Animation,
        is_cycle: bool,
        up: Vec3,
    ) -> Vec<(Handle<Node>, Track)> {
        let start = clip.time_slice().start;
        shifted_tracks(graph, clip, &self.nodes, |time, _| {
            if is_cycle {
                -self.offset * (time - start) / clip.length()
            } else {
                -self.track.between(graph, start, time, up)
            }
        })
    }
}

/// A copy of `clip` in which `movers` are shifted. `shift` takes a time and the node's offset from
/// its present place at that time. Both vectors are in world space.
pub fn edit_positions(
    graph: &Graph,
    clip: &Animation,
    movers: &[Handle<Node>],
    shift: impl Fn(f32, Vec3) -> Vec3,
) -> Animation {
    replace_tracks(clip, shifted_tracks(graph, clip, movers, shift))
}

fn shifted_tracks(
    graph: &Graph,
    clip: &Animation,
    movers: &[Handle<Node>],
    shift: impl Fn(f32, Vec3) -> Vec3,
) -> Vec<(Handle<Node>, Track)> {
    let start = clip.time_slice().start;
    let count = (clip.length() * KEY_RATE).ceil().max(1.0);
    let times = (0..=count as usize).map(|key| start + clip.length() * key as f32 / count);
    let tracks = movers.iter().map(|&node| {
        let given = TravelTrack::of(clip, node).map(|given| given.track);
        let now = **graph[node].local_transform().position();
        let to_parent = nodes::world_to_parent(graph, node);
        let keys = times.clone().map(|time| {
            let at = given.as_ref().map_or(now, |track| position(track, time));
            let shift = shift(time, to_world(graph, node, at - now));
            (time, at + to_parent.transform_vector(&shift))
        });
        (
            node,
            thinned(vector_track(ValueBinding::Position, keys), 1.0),
        )
    });
    tracks.collect()
}
