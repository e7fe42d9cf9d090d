//! The watched character's animation clips.

use super::*;
use fyrox::{
    core::math::curve::{Curve, CurveKey, CurveKeyKind},
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::ValueBinding,
        AnimationSignal,
    },
    scene::animation::{Animation, AnimationPlayer},
};

pub fn animation_player(lab: &mut Lab) -> &mut AnimationPlayer {
    let player = lab.find::<AnimationPlayer>();
    lab.graph()[player].cast_mut().unwrap()
}

pub fn clip<'a>(lab: &'a mut Lab, name: &str) -> &'a mut Animation {
    animation_player(lab)
        .animations_mut()
        .find_by_name_mut(name)
        .unwrap()
        .1
}

/// Puts a signal on the character's clip, at this share of its length.
pub fn add_signal(lab: &mut Lab, clip_name: &str, name: &str, share: f32) {
    let clip = clip(lab, clip_name);
    clip.add_signal(AnimationSignal {
        name: name.into(),
        time: clip.time_slice().start + clip.length() * share,
        enabled: true,
        ..Default::default()
    });
}

/// The clip and the name of each signal that the animator reports.
pub fn signals(lab: &mut Lab, seconds: f32) -> Vec<String> {
    let mut heard = Vec::new();
    lab.run_with(seconds, |lab, _| {
        let signals = lab.animator().signals().iter();
        heard.extend(signals.map(|signal| format!("{} {}", signal.clip, signal.name)));
    });
    heard
}

/// The clip, with its hips going `metres` along +Z.
pub fn travelling(lab: &mut Lab, name: &str, metres: f32) -> Animation {
    let (clip, hips) = (clip(lab, name).clone(), lab.bone("hips"));
    editor::edit_positions(lab.graph(), &clip, &[hips], |time, _| {
        Vec3::z() * metres * time / clip.length()
    })
}

/// Gives the character a clip of this name that travels 3 m.
pub fn add_roll(lab: &mut Lab, name: &str) {
    let mut roll = travelling(lab, "hard_land", 3.0);
    roll.set_name(name);
    animation_player(lab).animations_mut().add(roll);
}

/// A clip of one second, in which each node goes from the origin along X by its number of metres.
pub fn sliding_clip(moves: &[(Handle<Node>, f32)]) -> Animation {
    let mut clip = Animation::default();
    for &(node, metres) in moves {
        let mut data = TrackDataContainer::new(TrackValueKind::Vector3);
        let keys = [0.0, 1.0].map(|time| CurveKey::new(time, time * metres, CurveKeyKind::Linear));
        data.curves_mut()[0] = Curve::from(keys.to_vec());
        let track = Track::new(data, ValueBinding::Position);
        clip.add_track_with_binding(TrackBinding::new(node), track);
    }
    clip.set_time_slice(0.0..1.0);
    clip
}
