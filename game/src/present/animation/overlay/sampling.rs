//! Samples a clip's tracks, and blends them into the bones.

use super::{stack::ClipHandle, Overlay, Rank};
use crate::{
    engine::clips::RootMotion,
    geometry::glam,
    present::pose::{quat, Bone, Bones},
};
use fyrox::{
    asset::Resource,
    core::pool::Handle,
    generic_animation::{
        value::{TrackValue, ValueBinding},
        AnimationSignal, AnimationTracksData,
    },
    graph::SceneGraph,
    scene::{
        animation::{absm::AnimationBlendingStateMachine as StateMachine, Animation, Track},
        graph::Graph,
        node::Node,
    },
};
use parry3d::glamx::{Quat, Vec3A};

/// A track of the clip, and the node that it moves.
#[derive(Clone, Copy, Debug)]
struct Channel {
    /// An index into the clip's tracks, or past those into the tracks of its root motion.
    track: usize,
    node: Handle<Node>,
    /// An index into the bones.
    bone: usize,
}

/// A clip that is tied to a character's bones.
#[derive(Clone, Debug)]
pub struct BoundClip {
    tracks: Resource<AnimationTracksData>,
    track_count: usize,
    /// The positions, rotations and scales.
    channels: Vec<Channel>,
    /// All else that the clip sets, such as blend shapes.
    properties: Vec<Channel>,
    /// Where the clip starts on its tracks, and its length, in seconds.
    start: f32,
    pub length: f32,
    pub signals: Vec<AnimationSignal>,
    pub original: ClipHandle,
    pub root_motion: Option<RootMotion>,
}

impl BoundClip {
    /// Call [`Self::bind`] before it is blended.
    pub fn new(clip: &Animation, original: ClipHandle, root_motion: Option<RootMotion>) -> Self {
        let state = clip.tracks_data().state();
        let tracks = state.data_ref().map_or(&[][..], |data| &data.tracks);
        let on_the_spot = root_motion.as_ref().map_or(&[][..], |root| &root.tracks);
        let channel = |track, node| Channel {
            track,
            node,
            bone: 0,
        };
        let (mut channels, mut properties) = (Vec::with_capacity(tracks.len()), Vec::new());
        for (index, track) in tracks.iter().enumerate() {
            let bound = clip.track_bindings().get(&track.id());
            let Some(node) = bound.filter(|it| it.enabled).map(|it| it.target) else {
                continue;
            };
            let binding = track.value_binding();
            let replaces =
                |(other, track): &(_, Track)| *other == node && track.value_binding() == binding;
            if matches!(binding, ValueBinding::Property { .. }) {
                properties.push(channel(index, node));
            } else if !on_the_spot.iter().any(replaces) {
                channels.push(channel(index, node));
            }
        }
        let replacements = (tracks.len()..).zip(on_the_spot);
        channels.extend(replacements.map(|(index, (node, _))| channel(index, *node)));
        Self {
            tracks: clip.tracks_data().clone(),
            track_count: tracks.len(),
            channels,
            properties,
            start: clip.time_slice().start,
            length: clip.length(),
            signals: clip.signals().to_vec(),
            original,
            root_motion,
        }
    }

    /// Whether this was made from `clip` as that is now.
    pub fn is_of(&self, clip: &Animation, original: ClipHandle) -> bool {
        let bound = clip
            .track_bindings()
            .values()
            .filter(|binding| binding.enabled);
        (self.original, self.tracks.key()) == (original, clip.tracks_data().key())
            && (self.start, self.length) == (clip.time_slice().start, clip.length())
            && self.channels.len() + self.properties.len() == bound.count()
            && self.signals == clip.signals()
    }

    pub fn bind(&mut self, graph: &Graph, bones: &mut Bones) {
        for channel in &mut self.channels {
            channel.bone = bones.index_of(graph, channel.node);
        }
    }

    /// A signal's seconds from the clip's start.
    pub fn time_of(&self, signal: &AnimationSignal) -> f32 {
        signal.time - self.start
    }

    fn track<'a>(&'a self, tracks: &'a [Track], channel: &Channel) -> Option<&'a Track> {
        match channel.track.checked_sub(self.track_count) {
            Some(index) => Some(&self.root_motion.as_ref()?.tracks[index].1),
            None => tracks.get(channel.track),
        }
    }

    /// Gives the bones the clip's pose at this many seconds from its start.
    pub fn sample(&self, time: f32, bones: &mut Bones) {
        let mut whole = Overlay {
            time,
            weight: 1.0,
            ..Default::default()
        };
        whole.options.rank = Rank::Move;
        self.blend(&whole, 1.0, bones);
    }

    /// `legs_share` is how much an action on the whole body may move what is below the waist.
    pub fn blend(&self, overlay: &Overlay, legs_share: f32, bones: &mut Bones) {
        let state = self.tracks.state();
        let tracks = state.data_ref().map_or(&[][..], |data| &data.tracks);
        let (rank, time) = (overlay.options.rank, self.start + overlay.time);
        let is_upper = overlay.options.is_upper && bones.has_waist();
        for channel in &self.channels {
            let bone = &mut bones.list[channel.bone];
            let share = match rank {
                _ if is_upper && !bone.is_upper => continue,
                Rank::Direction | Rank::Reaction => bone.unlayered,
                Rank::Leap => bone.unlayered * bone.uncovered,
                Rank::WholeAction if !bone.is_upper => legs_share,
                _ => 1.0,
            };
            let (track, weight) = (self.track(tracks, channel), overlay.weight * share);
            let Some(track) = track.filter(|_| weight > 0.0) else {
                continue;
            };
            let (binding, data) = (track.value_binding(), track.data_container());
            let Some(value) = data.fetch(time).filter(is_finite) else {
                continue;
            };
            bone.is_changed = true;
            if rank == Rank::AdditiveAction {
                add(
                    bone,
                    binding,
                    value,
                    data.fetch(self.start).filter(is_finite),
                    weight,
                );
                continue;
            }
            mix(bone, binding, value, weight);
            let covers = matches!(rank, Rank::Move | Rank::WholeAction | Rank::UpperAction);
            if covers && *binding == ValueBinding::Rotation {
                bone.uncovered *= 1.0 - weight;
            }
        }
        if is_upper && rank == Rank::UpperAction {
            self.keep_chest(tracks, time, overlay.weight * legs_share, bones);
        }
    }

    /// Bends the spine so that the chest points as it does over the clip's own hips, however the legs'
    /// clip has turned those. This is blending in mesh space.
    fn keep_chest(&self, tracks: &[Track], time: f32, weight: f32, bones: &mut Bones) {
        let mut own_hips = Quat::IDENTITY;
        for bone in bones.split_spine().0 {
            let channels = self.channels.iter().filter(|it| it.bone == bone.index);
            let mut values =
                channels.filter_map(|it| self.track(tracks, it)?.data_container().fetch(time));
            let own = values.find_map(|value| match value {
                TrackValue::UnitQuaternion(own) if is_finite(&value) => Some(quat(&own)),
                _ => None,
            });
            let now = bones.list[bone.index].local.rotation;
            own_hips *= bone.before * own.unwrap_or(now) * bone.after;
        }
        bones.keep_chest_over(own_hips, weight);
    }

    /// A property is blended with the state machine's value, if the machine sets it too.
    pub fn set_properties(&self, overlay: &Overlay, graph: &mut Graph, machine: Handle<Node>) {
        for channel in &self.properties {
            let state = self.tracks.state();
            let track = state
                .data_ref()
                .and_then(|data| data.tracks.get(channel.track));
            let Some(mut own) = track.and_then(|track| track.fetch(self.start + overlay.time))
            else {
                continue;
            };
            let machine = graph.try_get_of_type::<StateMachine>(machine).ok();
            let posed = machine.and_then(|it| it.machine().pose().poses().get(&channel.node));
            let mut values = posed.iter().flat_map(|pose| &pose.values.values);
            if let Some(under) = values.find(|value| value.binding == own.binding) {
                own.blend_with(under, 1.0 - overlay.weight);
            }
            let node = graph.try_get_node_mut(channel.node);
            if let (Ok(node), ValueBinding::Property { name, value_type }) = (node, &own.binding) {
                own.apply_to_object(node, name, *value_type);
            }
        }
    }
}

fn is_finite(value: &TrackValue) -> bool {
    match value {
        TrackValue::UnitQuaternion(turn) => turn.coords.sum().is_finite(),
        TrackValue::Vector3(vector) => vector.sum().is_finite(),
        _ => false,
    }
}

fn mix(bone: &mut Bone, binding: &ValueBinding, value: TrackValue, weight: f32) {
    let local = &mut bone.local;
    match (binding, value) {
        (ValueBinding::Rotation, TrackValue::UnitQuaternion(turn)) => {
            local.rotation = local.rotation.lerp(quat(&turn), weight)
        }
        (ValueBinding::Position, TrackValue::Vector3(at)) => {
            local.position = local.position.lerp(glam(at), weight)
        }
        (ValueBinding::Scale, TrackValue::Vector3(scale)) => {
            bone.scale = bone.scale.lerp(glam(scale), weight)
        }
        _ => {}
    }
}

/// Adds how far the track has gone since its `first` value.
fn add(
    bone: &mut Bone,
    binding: &ValueBinding,
    value: TrackValue,
    first: Option<TrackValue>,
    weight: f32,
) {
    let change = |from, to| -> Vec3A { glam(to - from) * weight };
    match (binding, first, value) {
        (
            ValueBinding::Rotation,
            Some(TrackValue::UnitQuaternion(from)),
            TrackValue::UnitQuaternion(to),
        ) => {
            let turn = Quat::IDENTITY.lerp(quat(&from).inverse() * quat(&to), weight);
            bone.local.rotation = (bone.local.rotation * turn).normalize();
        }
        (ValueBinding::Position, Some(TrackValue::Vector3(from)), TrackValue::Vector3(to)) => {
            bone.local.position += change(from, to)
        }
        (ValueBinding::Scale, Some(TrackValue::Vector3(from)), TrackValue::Vector3(to)) => {
            bone.scale += change(from, to)
        }
        _ => {}
    }
}
