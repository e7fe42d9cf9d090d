//! Gives a loaded glTF back the keys that the engine's importer drops.
//!
//! The importer thins every curve by fixed amounts: 2° of rotation, a tenth of scale, and 0.001 of a
//! bone's own unit of length, which is 10 cm under an armature that is scaled by 100. No file can
//! avoid that. A character stores its clips in the scene, so mending them here reaches the game.

use super::{
    content::{Clip, Content, Property, Track as Keys},
    from_gltf,
    repair::clips::{is_still, with_even_turns},
    sources::Sources,
    Cause, Repairs,
};
use fyrox::{
    core::{
        math::curve::{CurveKey, CurveKeyKind},
        pool::Handle,
        reflect::ResolvePath,
        Uuid,
    },
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::ValueBinding,
    },
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        node::Node,
        Scene,
    },
};
use std::{collections::HashMap, path::Path};

/// The id of each restored curve's first key. The engine's own ids are random, and slow to make.
const FIRST_KEY: Uuid = Uuid::from_u128(1);

/// Changes the tracks in place, since the model's instances share them.
pub fn restore(path: &Path, resource: &ModelResource) -> Result<(), Cause> {
    let is_thinned = |graph: &Graph| {
        let players = graph
            .linear_iter()
            .filter_map(|node| node.cast::<AnimationPlayer>());
        let mut clips = players
            .flat_map(|player| player.animations().iter())
            .peekable();
        clips.peek().is_some() && !clips.any(is_restored)
    };
    if !(resource.state().data()).is_some_and(|model| is_thinned(&model.get_scene().graph)) {
        return Ok(());
    }
    let content = from_gltf::read(&mut Sources::of(path)?, &mut Repairs::default())?;
    if let Some(model) = resource.state().data() {
        // A model has no other way to change its scene.
        model.get_resolve_path_mut::<Scene>("scene", &mut |scene| {
            if let Ok(scene) = scene {
                restore_graph(&mut scene.graph, &content);
            }
        });
    }
    Ok(())
}

fn is_restored(clip: &Animation) -> bool {
    let mut state = clip.tracks_data().state();
    let tracks = state.data().into_iter().flat_map(|data| &data.tracks);
    let mut curves = tracks.flat_map(|track| track.data_container().curves_ref());
    curves.any(|curve| curve.keys.first().is_some_and(|key| key.id == FIRST_KEY))
}

fn restore_graph(graph: &mut Graph, content: &Content) {
    let by_name = graph
        .pair_iter()
        .map(|(handle, node)| (node.name(), handle));
    let by_name: HashMap<_, _> = by_name.collect();
    let handles = content
        .nodes
        .iter()
        .map(|node| by_name.get(&*node.name).copied());
    let handles: Vec<_> = handles.collect();
    let players = graph
        .linear_iter_mut()
        .filter_map(|node| node.cast_mut::<AnimationPlayer>());
    for player in players {
        // The engine keeps the file's order, but leaves out a clip that it cannot read.
        let mut sources = content.clips.iter();
        for clip in player.animations_mut().get_value_mut_silent().iter_mut() {
            if let Some(source) = sources.find(|source| source.name == clip.name()) {
                restore_clip(clip, source, content, &handles);
            }
        }
    }
}

fn restore_clip(
    clip: &mut Animation,
    source: &Clip,
    content: &Content,
    handles: &[Option<Handle<Node>>],
) {
    let mut dropped = Vec::new();
    let mut state = clip.tracks_data().state();
    let Some(data) = state.data() else {
        return;
    };
    let mut places: HashMap<Handle<Node>, Vec<usize>> = HashMap::new();
    for (place, track) in data.tracks.iter().enumerate() {
        if let Some(binding) = clip.track_bindings().get(&track.id()) {
            places.entry(binding.target()).or_default().push(place);
        }
    }
    for keys in &source.tracks {
        let (Some(node), Some((binding, curves))) =
            (handles[keys.node], curves_of(keys, source.start))
        else {
            continue;
        };
        let mut places = places.get(&node).into_iter().flatten();
        match places.find(|place| *data.tracks[**place].value_binding() == binding) {
            Some(place) => _ = data.tracks[*place].set_data_container(curves),
            None if is_at_rest(keys, content) => (),
            None => dropped.push((TrackBinding::new(node), Track::new(curves, binding))),
        }
    }
    drop(state);
    for (binding, track) in dropped {
        clip.add_track_with_binding(binding, track);
    }
}

fn is_at_rest(keys: &Keys, content: &Content) -> bool {
    let node = &content.nodes[keys.node];
    let rest = match keys.property {
        Property::Position => node.position.as_slice(),
        Property::Rotation => node.rotation.coords.as_slice(),
        _ => node.scale.as_slice(),
    };
    let part = |part: usize| keys.values.iter().skip(part).step_by(rest.len());
    (0..rest.len()).all(|index| is_still(rest[index], part(index)))
}

/// None for blend shapes, which the importer thins by little.
fn curves_of(keys: &Keys, start: f32) -> Option<(ValueBinding, TrackDataContainer)> {
    let even;
    let (binding, kind, keys) = match keys.property {
        Property::Position => (ValueBinding::Position, TrackValueKind::Vector3, keys),
        Property::Scale => (ValueBinding::Scale, TrackValueKind::Vector3, keys),
        Property::Rotation => {
            even = with_even_turns(keys, 1.0);
            (
                ValueBinding::Rotation,
                TrackValueKind::UnitQuaternion,
                &even,
            )
        }
        Property::ShapeWeights => return None,
    };
    let mut curves = TrackDataContainer::new(kind);
    let width = keys.value(0).len();
    for (part, curve) in curves.curves_mut().iter_mut().enumerate() {
        let values = keys.values.iter().skip(part).step_by(width);
        let count = if is_still(keys.values[part], values.clone()) {
            1
        } else {
            keys.times.len()
        };
        let numbered = (FIRST_KEY.as_u128()..).zip(keys.times.iter().zip(values));
        curve
            .keys
            .extend(numbered.take(count).map(|(id, (time, value))| CurveKey {
                id: Uuid::from_u128(id),
                location: start + time,
                value: *value,
                kind: CurveKeyKind::Linear,
            }));
    }
    Some((binding, curves))
}
