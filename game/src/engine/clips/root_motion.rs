//! Takes the travel and the turn out of a clip, for the character to make them instead.

use super::{
    tracks::{apply_track, for_each_track, track_of},
    ClipTravel, TravelTrack, KEY_RATE,
};
use crate::{
    engine::{nodes, rig::Instance},
    geometry::{direction, turn_about, Vec3},
};
use fyrox::{
    core::{algebra::UnitQuaternion, math::lerpf, pool::Handle},
    generic_animation::value::ValueBinding,
    graph::SceneGraph,
    scene::{
        animation::{Animation, Track},
        graph::Graph,
        node::Node,
        transform::Transform,
    },
};
use std::{
    f32::consts::{PI, TAU},
    ops::Range,
};

/// Radians. A body that ends less turned than this has only shifted its stance.
const LEAST_TURN: f32 = 0.26;
/// The share of the hips' turn by which the head or a foot may end differently turned.
const SAME_TURN: f32 = 0.5;
/// The cosine of the tilt past which hips that end so have fallen rather than turned: 35°.
const UPRIGHT: f32 = 0.82;
/// The cosine of the tilt past which hips have no heading, as in a roll: 100°.
const OVERTURNED: f32 = -0.17;
/// The most keys in such a track.
const MOST_KEYS: f32 = 2000.0;

/// Times are seconds from the clip's start. In a cycle they may run past its end.
#[derive(Clone, Debug)]
pub struct RootMotion {
    /// The tracks that keep the clip on the spot, in place of its own.
    pub tracks: Vec<(Handle<Node>, Track)>,
    travel: Option<TravelTrack>,
    /// Radians turned about the up axis, at even steps from the start to the end. Empty for no turn.
    headings: Vec<f32>,
    start: f32,
    length: f32,
    is_cycle: bool,
}

/// Reads one node's transforms from a clip.
struct NodeTracks {
    rest: Transform,
    tracks: Vec<Track>,
}

impl NodeTracks {
    fn of(graph: &Graph, clip: &Animation, node: Handle<Node>) -> Self {
        let mut tracks = Vec::new();
        for_each_track(clip, |other, track| {
            tracks.extend((other == node).then(|| track.clone()))
        });
        Self {
            rest: graph[node].local_transform().clone(),
            tracks,
        }
    }

    fn at(&self, time: f32) -> Transform {
        let mut transform = self.rest.clone();
        self.tracks
            .iter()
            .for_each(|track| apply_track(track, time, &mut transform));
        transform
    }
}

/// How a node has turned in the world since the clip's start, at each of the `times`.
fn turns(
    graph: &Graph,
    body: Handle<Node>,
    clip: &Animation,
    node: Handle<Node>,
    times: &[f32],
) -> Vec<UnitQuaternion<f32>> {
    let under_body = nodes::ancestry(graph, node).take_while(|(node, _)| *node != body);
    let chain = Vec::from_iter(under_body.map(|(node, _)| NodeTracks::of(graph, clip, node)));
    let frame = nodes::world_matrix(graph, body);
    let rotation = |time: f32| {
        let matrix = chain
            .iter()
            .rev()
            .fold(frame, |above, node| above * node.at(time).matrix());
        nodes::without_scale(&matrix).rotation
    };
    let undo_first = rotation(clip.time_slice().start).inverse();
    times
        .iter()
        .map(|time| rotation(*time) * undo_first)
        .collect()
}

/// The part of a turn that is about `up`, from -π to π.
fn heading(turn: &UnitQuaternion<f32>, up: Vec3) -> f32 {
    wrapped(2.0 * turn.imag().dot(&up).atan2(turn.w))
}

fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// The hips, and then the other bones that turn with a whole body.
fn witnesses(model: Option<&Instance>, travel: Option<&ClipTravel>) -> Vec<Handle<Node>> {
    let Some((model, body)) = model.and_then(|model| Some((model, model.skeleton().humanoid()?)))
    else {
        return Vec::from_iter(travel.map(|travel| travel.track.node));
    };
    let feet = body
        .legs
        .iter()
        .map(|leg| leg.end.or(leg.lower).unwrap_or(leg.upper));
    let trunk = [body.spine.first(), body.neck.last()]
        .into_iter()
        .flatten()
        .copied();
    trunk.chain(feet).map(|bone| model.handle(bone)).collect()
}

impl RootMotion {
    /// `None` for a clip that neither travels nor turns. `size` is the character's, in metres.
    pub fn take_from(
        graph: &Graph,
        body: Handle<Node>,
        model: Option<&Instance>,
        clip: &Animation,
        is_cycle: bool,
        size: f32,
        up: Vec3,
    ) -> Option<Self> {
        let travel = ClipTravel::of(graph, clip, size, up);
        let mut witnesses = witnesses(model, travel.as_ref());
        witnesses.retain(|node| graph.is_valid_handle(*node));
        let on_the_spot =
            |travel: &ClipTravel| travel.tracks_on_the_spot(graph, clip, is_cycle, up);
        let mut motion = Self {
            tracks: travel.as_ref().map(on_the_spot).unwrap_or_default(),
            travel: travel.map(|travel| travel.track),
            headings: Vec::new(),
            start: clip.time_slice().start,
            length: clip.length(),
            is_cycle,
        };
        motion.take_turn(graph, body, clip, &witnesses, up);
        (!motion.tracks.is_empty()).then_some(motion)
    }

    fn take_turn(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        clip: &Animation,
        witnesses: &[Handle<Node>],
        up: Vec3,
    ) {
        let at_end = |node| turns(graph, body, clip, node, &[self.start + self.length])[0];
        let Some(hips) = witnesses.first().map(|hips| at_end(*hips)) else {
            return;
        };
        let total = heading(&hips, up);
        let has_turned = |node: &Handle<Node>| {
            wrapped(heading(&at_end(*node), up) - total).abs() < SAME_TURN * total.abs()
        };
        if total.abs() < LEAST_TURN
            || (hips * up).dot(&up) < UPRIGHT
            || !witnesses.iter().all(has_turned)
        {
            return;
        }
        // The turn is taken out of the highest bones that make it.
        let highest = |node: &Handle<Node>| {
            let above = nodes::ancestry(graph, *node).map(|(node, _)| node);
            above
                .take_while(|node| *node != body)
                .filter(has_turned)
                .last()
        };
        let mut turners = Vec::from_iter(witnesses.iter().filter_map(highest));
        turners.sort();
        turners.dedup();

        let count = (self.length * KEY_RATE).ceil().clamp(1.0, MOST_KEYS);
        let shares = (0..=count as usize).map(|key| key as f32 / count);
        let times = Vec::from_iter(shares.clone().map(|share| self.start + self.length * share));
        let path = turns(
            graph,
            body,
            clip,
            highest(&witnesses[0]).unwrap_or(witnesses[0]),
            &times,
        );
        self.headings =
            if self.is_cycle || path.iter().any(|turn| (turn * up).dot(&up) < OVERTURNED) {
                shares.map(|share| total * share).collect()
            } else {
                let unwrap = |last: &mut f32, turn| {
                    *last += wrapped(heading(turn, up) - *last);
                    Some(*last)
                };
                path.iter().scan(0.0, unwrap).collect()
            };
        for node in turners {
            self.turn_back(graph, body, clip, node, &times, up);
        }
    }

    /// Gives `node` tracks that are turned back about the body's axis.
    fn turn_back(
        &mut self,
        graph: &Graph,
        body: Handle<Node>,
        clip: &Animation,
        node: Handle<Node>,
        times: &[f32],
        up: Vec3,
    ) {
        let mut own = NodeTracks::of(graph, clip, node);
        let on_the_spot = self.tracks.extract_if(.., |(other, _)| *other == node);
        own.tracks.extend(on_the_spot.map(|(_, track)| track));
        let to_parent = nodes::world_to_parent(graph, node);
        // A mirror turns things the other way round.
        let axis = direction(to_parent.transform_vector(&up)).unwrap_or(up)
            * to_parent.determinant().signum();
        let centre = to_parent
            .transform_point(&nodes::world_position(graph, body).into())
            .coords;
        let turned = times.iter().zip(&self.headings).map(|(time, heading)| {
            let (mut transform, turn) = (own.at(*time), turn_about(axis, -heading));
            let before = **transform.pre_rotation();
            let rotation = before.inverse() * turn * before * **transform.rotation();
            let position = centre + turn * (**transform.position() - centre);
            transform.set_rotation(rotation).set_position(position);
            transform
        });
        let turned = Vec::from_iter(turned);
        let keys = Vec::from_iter(times.iter().copied().zip(&turned));
        for binding in [ValueBinding::Position, ValueBinding::Rotation] {
            self.tracks
                .extend(track_of(&binding, &keys).map(|track| (node, track)));
        }
    }

    pub fn travels(&self) -> bool {
        self.travel.is_some()
    }

    /// Radians that the clip has turned by at this time.
    fn heading_at(&self, time: f32) -> f32 {
        let Some(&total) = self.headings.last() else {
            return 0.0;
        };
        if self.is_cycle {
            return total * time / self.length;
        }
        let steps = self.headings.len() - 1;
        let place = (time / self.length).clamp(0.0, 1.0) * steps as f32;
        let step = (place as usize).min(steps - 1);
        lerpf(
            self.headings[step],
            self.headings[step + 1],
            place - step as f32,
        )
    }

    pub fn turn(&self, times: Range<f32>) -> f32 {
        self.heading_at(times.end) - self.heading_at(times.start)
    }

    /// The horizontal travel in world axes, for a model that has made the clip's turn up to `now`.
    pub fn travel(&self, graph: &Graph, now: f32, times: Range<f32>, up: Vec3) -> Vec3 {
        let Some(track) = &self.travel else {
            return Vec3::zeros();
        };
        let between =
            |from: f32, to: f32| track.between(graph, self.start + from, self.start + to, up);
        let travel = if self.is_cycle {
            between(0.0, self.length) * (times.end - times.start) / self.length
        } else {
            between(times.start, times.end)
        };
        turn_about(up, -self.heading_at(now)) * travel
    }
}
