//! Makes a clip for the playground's mannequin. A game would import its clips instead.

use super::Vec3;
use fyrox::{
    core::{
        math::curve::{Curve, CurveKey, CurveKeyKind},
        pool::Handle,
    },
    generic_animation::track::{Track, TrackBinding},
    graph::SceneGraph,
    scene::{
        animation::{Animation, AnimationContainer, AnimationPlayerBuilder},
        base::BaseBuilder,
        graph::Graph,
        node::Node,
    },
};

const KEYS: usize = 16;

/// Gives the mannequin on `body` a clip of one second, in an animation player of its own.
///
/// `pose` gives the degrees about each axis for a bone, by its name without the side, at a share of
/// the clip. It poses the left side. The right is its mirror image, `lag` of the clip later.
pub fn add_clip(
    graph: &mut Graph,
    body: Handle<Node>,
    name: &str,
    lag: f32,
    pose: fn(&str, f32) -> Vec3,
) {
    let (hips, _) = graph.find_by_name(body, "hips").expect("the mannequin");
    let mut clip = Animation::default();
    for (bone, node) in graph.traverse_iter(hips) {
        let degrees = |share: f32| match node.name().split_once('_') {
            Some((part, "r")) => {
                let left = pose(part, (share + lag) % 1.0);
                Vec3::new(left.x, -left.y, -left.z)
            }
            Some((part, _)) => pose(part, share),
            None => pose(node.name(), share),
        };
        let turn = with_keys(Track::new_rotation(), |at| degrees(at).map(f32::to_radians));
        clip.add_track_with_binding(TrackBinding::new(bone), turn);
    }
    let rest = **graph[hips].local_transform().position();
    let still = with_keys(Track::new_position(), |_| rest);
    clip.add_track_with_binding(TrackBinding::new(hips), still);
    clip.set_name(name);
    clip.set_time_slice(0.0..1.0);
    // Only a cue plays it.
    clip.set_enabled(false);

    let mut clips = AnimationContainer::new();
    clips.add(clip);
    let player = AnimationPlayerBuilder::new(BaseBuilder::new()).with_animations(clips);
    let player = player.build(graph);
    graph.link_nodes(player, body);
}

fn with_keys(mut track: Track, value: impl Fn(f32) -> Vec3) -> Track {
    for (axis, curve) in track
        .data_container_mut()
        .curves_mut()
        .iter_mut()
        .enumerate()
    {
        let times = (0..=KEYS).map(|key| key as f32 / KEYS as f32);
        let keys = times.map(|time| CurveKey::new(time, value(time)[axis], CurveKeyKind::Linear));
        let mut keys: Vec<_> = keys.collect();
        if keys.iter().all(|key| key.value == keys[0].value) {
            keys.truncate(1);
        }
        *curve = Curve::from(keys);
    }
    track
}
