//! Rotation keys of opposite sign, which the engine blends through zero.

use crate::lab::*;
use fyrox::{
    core::math::curve::{Curve, CurveKey, CurveKeyKind},
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::{TrackValue, ValueBinding},
    },
    scene::animation::{Animation, AnimationPlayer, AnimationPlayerBuilder},
};
use std::f32::consts::TAU;

const KEYS: u8 = 30;

/// A whole turn about Z in a second, so that its last key is its first one's opposite.
fn turn_at(time: f32) -> UnitQuaternion<f32> {
    UnitQuaternion::from_euler_angles(0.4 * (TAU * time).sin(), 0.0, TAU * time)
}

#[derive(Clone, Copy, Debug)]
enum Keys {
    Linear,
    Stepped,
    /// With a file's tangents, in changes for each second.
    Cubic,
    /// Each part thinned by itself, as by the glTF importer.
    Imported,
}

/// Keeps the keys that are needed to stay within the importer's error.
fn thinned(keys: &[CurveKey]) -> Vec<CurveKey> {
    let ends = vec![keys[0].clone(), keys[keys.len() - 1].clone()];
    let line = Curve::from(ends.clone());
    let miss = |index: &usize| (line.value_at(keys[*index].location) - keys[*index].value).abs();
    let worst = (0..keys.len()).max_by(|a, b| miss(a).total_cmp(&miss(b)));
    match worst.filter(|worst| miss(worst) >= 1f32.to_radians()) {
        Some(worst) => [&thinned(&keys[..=worst]), &thinned(&keys[worst..])[1..]].concat(),
        None => ends,
    }
}

fn spin(node: Handle<Node>, keys: Keys, is_flipped: fn(u8) -> bool) -> Animation {
    let mut data = TrackDataContainer::new(TrackValueKind::UnitQuaternion);
    for (part, curve) in data.curves_mut().iter_mut().enumerate() {
        let key = |index: u8| {
            let time = f32::from(index) / f32::from(KEYS);
            let sign = if is_flipped(index) { -1.0 } else { 1.0 };
            let value = |time| sign * turn_at(time).coords[part];
            let slope = (value(time + 0.01) - value(time - 0.01)) / 0.02;
            let kind = match keys {
                Keys::Linear | Keys::Imported => CurveKeyKind::Linear,
                Keys::Stepped => CurveKeyKind::Constant,
                Keys::Cubic => CurveKeyKind::Cubic {
                    left_tangent: slope,
                    right_tangent: slope,
                },
            };
            CurveKey::new(time, value(time), kind)
        };
        let all = Vec::from_iter((0..=KEYS).map(key));
        *curve = Curve::from(match keys {
            Keys::Imported => thinned(&all),
            _ => all,
        });
    }
    let mut clip = Animation::default();
    let track = Track::new(data, ValueBinding::Rotation);
    clip.add_track_with_binding(TrackBinding::new(node), track);
    clip.set_time_slice(0.0..1.0);
    clip.set_speed(0.83);
    clip
}

fn clips(lab: &mut Lab, player: Handle<Node>) -> &mut fyrox::scene::animation::AnimationContainer {
    let player: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
    player.animations_mut().get_value_mut_silent()
}

/// A bone under `parent`, the tip of its 1 m limb, and a player with no clips.
fn limb(lab: &mut Lab, parent: Handle<Node>) -> [Handle<Node>; 3] {
    let bone = lab.add_pivot(parent, Vec3::y());
    let player = AnimationPlayerBuilder::new(BaseBuilder::new()).build_node();
    [
        bone,
        lab.add_pivot(bone, Vec3::y()),
        lab.attach(bone, player),
    ]
}

/// How far apart two limbs come, under one parent, of which one has flipped keys.
fn worst_gap(lab: &mut Lab, parent: Handle<Node>, keys: Keys, is_flipped: fn(u8) -> bool) -> f32 {
    let limbs = [limb(lab, parent), limb(lab, parent)];
    lab.run_unchecked(3);
    for ([bone, _, player], is_flipped) in limbs.into_iter().zip([is_flipped, |_| false]) {
        clips(lab, player).add(spin(bone, keys, is_flipped));
    }
    let gaps = (0..180).map(|_| {
        lab.run_unchecked(1);
        (lab.shown_at(limbs[0][1]) - lab.shown_at(limbs[1][1])).norm()
    });
    gaps.fold(0.0, f32::max)
}

#[test]
fn the_engine_throws_a_bone_aside_between_keys_of_opposite_sign() {
    let mut lab = Lab::on_floor(Setting::default());
    let scenery = lab.graph().get_root();
    let gap = worst_gap(&mut lab, scenery, Keys::Linear, |key| key % 2 == 1);
    expect("the leap of a limb that is no character's", gap, 0.5..);
}

#[test]
fn a_characters_clip_plays_the_same_whichever_of_its_keys_are_flipped() {
    let patterns: [fn(u8) -> bool; 4] = [
        |key| key % 2 == 1,
        |key| key == 0,
        |key| key % 7 > 3,
        // As exporters that keep the fourth part positive do. It passes through zero there.
        |key| turn_at(f32::from(key) / f32::from(KEYS)).w < 0.0,
    ];
    // The importer alone moves each of the two by up to 4 cm.
    let kinds = [
        (Keys::Linear, 1.0e-4),
        (Keys::Stepped, 1.0e-4),
        (Keys::Cubic, 0.002),
        (Keys::Imported, 0.08),
    ];
    for (keys, bound) in kinds {
        for pattern in patterns {
            let mut lab = Lab::on_floor(Setting::default());
            let body = lab.body;
            let gap = worst_gap(&mut lab, body, keys, pattern);
            expect(&format!("the gap with {keys:?} keys"), gap, ..bound);
        }
    }
}

#[test]
fn a_dynamic_capsule_alone_repairs_them() {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].remove_all_scripts();
    lab.graph()[body].add_script(DynamicCapsule::default());
    let gap = worst_gap(&mut lab, body, Keys::Linear, |key| key % 2 == 1);
    expect("the gap", gap, ..1.0e-4);
}

/// The most that the bone turns by in a tick, in degrees.
fn worst_turn(lab: &mut Lab, bone: Handle<Node>, ticks: usize) -> f32 {
    let rotation = |lab: &Lab| **lab.node(bone).local_transform().rotation();
    let turns = (0..ticks).map(|_| {
        let before = rotation(lab);
        lab.run_unchecked(1);
        before.angle_to(&rotation(lab)).to_degrees()
    });
    turns.fold(0.0, f32::max)
}

#[test]
fn a_model_that_is_put_on_later_and_a_player_outside_the_character_are_repaired() {
    for is_player_outside in [false, true] {
        let mut lab = Lab::on_floor(Setting::default());
        let (root, body) = (lab.graph().get_root(), lab.body);
        let [bone, _, player] = limb(&mut lab, root);
        clips(&mut lab, player).add(spin(bone, Keys::Linear, |key| key % 2 == 1));
        expect("the turn before", worst_turn(&mut lab, bone, 70), 45.0..);
        lab.graph().link_nodes(bone, body);
        if is_player_outside {
            lab.graph().link_nodes(player, root);
        }
        lab.run_unchecked(1);
        expect("the turn", worst_turn(&mut lab, bone, 180), 4.0..6.0);
    }
}

#[test]
fn an_action_blends_in_and_out_the_same_with_flipped_keys() {
    let patterns: [fn(u8) -> bool; 2] = [|key| key % 2 == 0, |_| false];
    let [flipped, plain] = patterns.map(|pattern| {
        let mut lab = Lab::with_player();
        let mut clip = spin(lab.bone("arm_l"), Keys::Linear, pattern);
        clip.set_name("windmill");
        let player = lab.find::<AnimationPlayer>();
        clips(&mut lab, player).add(clip);
        lab.script::<CharacterAnimator>(lab.body)
            .play_action("windmill", BodyPart::Upper);
        let mut path = Vec::new();
        lab.run_with(1.6, |lab, _| path.push(lab.shown_at(lab.bone("hand_l"))));
        path
    });
    let (low, high) = extent(&plain, Vec3::y());
    expect("the swing", high - low, 0.8..);
    expect("the gap", furthest(&flipped, &plain), ..0.001);
}

fn rotation_at(track: &Track, time: f32) -> UnitQuaternion<f32> {
    match track.data_container().fetch(time) {
        Some(TrackValue::UnitQuaternion(rotation)) => rotation,
        other => panic!("{other:?}"),
    }
}

fn rotation_tracks(lab: &mut Lab, model: Handle<Node>) -> Vec<Track> {
    let nodes = lab.graph().traverse_iter(model);
    let players = nodes.filter_map(|(_, node)| node.cast::<AnimationPlayer>());
    let clips = players.flat_map(|player| player.animations().iter());
    let tracks = clips.flat_map(|clip| clip.tracks_data().data_ref().tracks.clone());
    tracks
        .filter(|track| track.data_container().value_kind() == TrackValueKind::UnitQuaternion)
        .collect()
}

/// Degrees by which `track` strays from the short way between the poses at the keys of `keyed`.
fn stray(track: &Track, keyed: &Track) -> f32 {
    let curves = keyed.data_container().curves_ref().iter();
    let mut times = Vec::from_iter(curves.flat_map(|c| &c.keys).map(|key| key.location));
    times.sort_by(f32::total_cmp);
    times.dedup();
    let strays = times.windows(2).flat_map(|pair| {
        let [from, to] = [pair[0], pair[1]].map(|time| rotation_at(keyed, time));
        [0.0, 0.25, 0.45, 0.5, 0.55, 0.75].map(|share| {
            let shown = rotation_at(track, pair[0] + (pair[1] - pair[0]) * share);
            (from.angle_to(&shown) + shown.angle_to(&to) - from.angle_to(&to)) / 2.0
        })
    });
    strays.fold(0.0, f32::max).to_degrees()
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn no_bone_is_thrown_aside_in_any_clip_of_any_gltf_file() {
    let folder = std::path::PathBuf::from(std::env::var_os("SUREFOOT_ASSETS").unwrap());
    let files = std::fs::read_dir(folder.join("rigs")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut faulty_files = 0;
    for file in files.filter(|file| file.ends_with(".glb") || file.ends_with(".gltf")) {
        let mut lab = Lab::on_floor(Setting::default());
        let model = lab.wear(&file, 1.0);
        let before = rotation_tracks(&mut lab, model);
        lab.run_unchecked(1);
        let after = rotation_tracks(&mut lab, model);
        let [was, is] = [&before, &after].map(|tracks| {
            let strays = tracks.iter().zip(&before).map(|(a, b)| stray(a, b));
            strays.fold(0.0, f32::max)
        });
        let [had, has] = [&before, &after].map(|tracks| {
            let curves = tracks.iter().flat_map(|t| t.data_container().curves_ref());
            curves.map(|curve| curve.keys.len()).sum::<usize>()
        });
        println!("{file}: from {was:.1}° to {is:.1}°, and from {had} keys to {has}");
        faulty_files += usize::from(was > 45.0);
        expect(&format!("the stray in {file}"), is, ..4.0);
        assert!(has <= had + had / 200);
    }
    assert!(faulty_files > 0);
}
