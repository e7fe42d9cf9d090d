//! One rig's clips on another, judged by joints that are known by name and by the skin.

use crate::lab::*;
use fyrox::scene::{
    animation::{Animation, AnimationPlayer},
    mesh::Mesh,
};

/// A rig, and its left shoulder, elbow, wrist, hip, knee and ankle.
type Named = (&'static Actor, [&'static str; 6]);

#[rustfmt::skip]
const RIGS: [Named; 5] = [
    (&OWN, ["arm_l", "forearm_l", "hand_l", "thigh_l", "shin_l", "foot_l"]),
    (&REALISTIC, ["DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L", "DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"]),
    (&KNIGHT, ["upperarm.l", "lowerarm.l", "wrist.l", "upperleg.l", "lowerleg.l", "foot.l"]),
    (&CYBERPUNK, ["UpperArm.L", "LowerArm.L", "Hand.L", "UpperLeg.L", "LowerLeg.L", "LowerLeg.L_end"]),
    (&MANNEQUINY, ["upperarm.l", "lowerarm.l", "hand.l", "thigh.l", "calf.l", "foot.l"]),
];

/// The model under a body that stays where it is.
fn stand(actor: &Actor, turn: f32) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    lab.stand_at(Vec3::zeros());
    *lab.movement().ground.plant_feet = false;
    let model = lab.wear(actor.file, actor.scale);
    let rotation = UnitQuaternion::new(Vec3::y() * turn.to_radians());
    lab.graph()[model]
        .local_transform_mut()
        .set_rotation(rotation);
    (lab, model)
}

/// Keeps the pose, but moves some of each bone's turn into the two rotations that an FBX file from
/// Maya or Mixamo has round it.
fn split_rotations(lab: &mut Lab, model: Handle<Node>) {
    for (index, bone) in Vec::from_iter(lab.graph().traverse_handle_iter(model).enumerate().skip(1))
    {
        let [pre, post] = [v(0.3, -0.2, 0.1), v(0.0, 0.1, 0.2)]
            .map(|axis| UnitQuaternion::new(axis * index as f32));
        let transform = lab.graph()[bone].local_transform_mut();
        let (matrix, rotation) = (
            transform.matrix(),
            pre.inverse() * **transform.rotation() * post,
        );
        transform
            .set_pre_rotation(pre)
            .set_post_rotation(post)
            .set_rotation(rotation);
        assert!((transform.matrix() - matrix).norm() < 1.0e-4);
    }
}

/// The ways that the halves of the four limbs point.
fn limbs(lab: &Lab, joints: [&str; 6]) -> Vec<Vec3> {
    let mirrored = |name: &str| {
        name.replace("_l", "_r")
            .replace(".l", ".r")
            .replace(".L", ".R")
    };
    let sides = [joints.map(String::from), joints.map(mirrored)];
    let places = sides.map(|side| side.map(|name| lab.shown_at(lab.bone(&name))));
    places
        .iter()
        .flat_map(|at| [0, 1, 3, 4].map(|joint| at[joint + 1] - at[joint]))
        .collect()
}

fn soles(lab: &Lab, actor: &Actor) -> Vec<f32> {
    let floor = lab.shown_at(lab.body).y;
    actor
        .soles(lab)
        .iter()
        .map(|sole| extent(sole, Vec3::y()).0 - floor)
        .collect()
}

/// Between two keys of opposite sign the engine throws a bone aside, which the copy leaves out.
fn is_thrown_aside(clip: &Animation) -> bool {
    let (shown, tracks) = (
        clip.time_position() - 2.0 / 60.0,
        clip.tracks_data().data_ref(),
    );
    let mut rotations = tracks
        .tracks
        .iter()
        .map(|track| track.data_container().curves_ref());
    rotations.any(|parts| {
        parts.len() == 4
            && parts
                .iter()
                .map(|part| part.value_at(shown).powi(2))
                .sum::<f32>()
                < 0.9
    })
}

/// The worst miss of a limb, in degrees, and of a planted foot, in metres.
fn misses(
    (from, from_joints): Named,
    (to, to_joints): Named,
    clips: &[&str],
    turn: f32,
) -> (f32, f32) {
    let (mut limb, mut foot) = (0.0f32, 0.0f32);
    let ((mut source, source_model), (mut target, model)) = (stand(from, 0.0), stand(to, turn));
    if turn != 0.0 {
        split_rotations(&mut target, model);
    }
    for name in clips {
        let clip = animation_player(&mut source)
            .animations()
            .find_by_name_ref(name)
            .unwrap()
            .1
            .clone();
        let mut copy = retarget(
            &clip,
            (source.graph(), source_model),
            (target.graph(), model),
        )
        .unwrap();
        copy.set_name(format!("lent {name}"));
        animation_player(&mut target).animations_mut().add(copy);
        source.play_clip(name);
        target.play_clip(&format!("lent {name}"));
        let turned = UnitQuaternion::new(Vec3::y() * turn.to_radians());
        for _ in 0..(clip.length().min(1.5) * 30.0) as usize {
            [&mut source, &mut target]
                .into_iter()
                .for_each(|lab| lab.run_unchecked(2));
            if is_thrown_aside(
                animation_player(&mut source)
                    .animations()
                    .find_by_name_ref(name)
                    .unwrap()
                    .1,
            ) {
                continue;
            }
            let pairs = limbs(&source, from_joints)
                .into_iter()
                .zip(limbs(&target, to_joints));
            limb = pairs
                .map(|(a, b)| degrees(turned * a, b))
                .fold(limb, f32::max);
            let planted = soles(&source, from)
                .into_iter()
                .zip(soles(&target, to))
                .filter(|(given, _)| given.abs() < 0.005);
            foot = planted.map(|(_, height)| height.abs()).fold(foot, f32::max);
        }
        println!(
            "{} on {}, up to {name}: {limb:.1}°, {:.1} cm",
            from.file,
            to.file,
            foot * 100.0
        );
    }
    (limb, foot)
}

fn expect_alike(from: Named, to: Named, clips: &[&str], turn: f32) {
    let (limb, foot) = misses(from, to, clips, turn);
    expect(&format!("a limb of {}", to.0.file), limb, ..9.0);
    expect(&format!("a planted foot of {}", to.0.file), foot, ..0.02);
}

const OWN_CLIPS: [&str; 8] = [
    "idle",
    "walk",
    "run",
    "sprint",
    "crouch_walk",
    "run_left",
    "hard_land",
    "tucked_air",
];

#[test]
fn a_clip_comes_through_onto_a_model_that_looks_another_way_and_has_pre_rotations() {
    expect_alike(RIGS[0], RIGS[0], &["run", "crouch_walk"], 90.0);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_mannequins_clips_suit_other_rigs() {
    RIGS[1..]
        .iter()
        .for_each(|to| expect_alike(RIGS[0], *to, &OWN_CLIPS, 0.0));
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_realistic_mannequins_clips_suit_other_rigs() {
    let clips = [
        "Idle_Loop",
        "Walk_Loop",
        "Jog_Fwd_Loop",
        "Crouch_Fwd_Loop",
        "Jump_Land",
    ];
    for to in [0, 2, 3, 4] {
        expect_alike(RIGS[1], RIGS[to], &clips, 0.0);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_body_with_no_knees_crouches_onto_the_floor_and_not_into_it() {
    let ((mut source, from), (mut target, to)) = (stand(&OWN, 0.0), stand(&KENNEY, 0.0));
    let clips = animation_player(&mut source).animations();
    let clip = clips.find_by_name_ref("crouch_walk").unwrap().1.clone();
    let copy = retarget(&clip, (source.graph(), from), (target.graph(), to)).unwrap();
    animation_player(&mut target).animations_mut().add(copy);
    target.play_clip("crouch_walk");
    target.run_unchecked(2);
    for _ in 0..25 {
        target.run_unchecked(2);
        let lowest = extent(&target.skin(|_| true), Vec3::y()).0 - target.shown_at(target.body).y;
        expect("the skin's lowest", lowest, -0.02..0.02);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn an_animal_is_refused_by_name() {
    let (mut source, source_model) = stand(&OWN, 0.0);
    let clip = animation_player(&mut source)
        .animations()
        .iter()
        .next()
        .unwrap()
        .clone();
    for animal in ANIMALS {
        let (mut target, model) = stand(animal, 0.0);
        let refusal = retarget(
            &clip,
            (source.graph(), source_model),
            (target.graph(), model),
        );
        assert!(
            refusal.is_err_and(|refusal| refusal.to_string().contains(animal.file)),
            "{}",
            animal.file
        );
    }
}

#[test]
fn a_node_with_no_skeleton_is_refused() {
    let (mut lab, model) = stand(&OWN, 0.0);
    let clip = animation_player(&mut lab)
        .animations()
        .iter()
        .next()
        .unwrap()
        .clone();
    let nodes = [lab.capsule, lab.find::<Mesh>(), Handle::NONE];
    let graph = &*lab.graph();
    for node in nodes {
        assert!(retarget(&clip, (graph, model), (graph, node)).is_err());
    }
}

/// The clip with its rotations keyed afresh 30 times a second, and every other key's sign as given.
fn rekeyed(clip: &Animation, odd_sign: f32) -> Animation {
    use fyrox::{
        core::math::curve::{Curve, CurveKey, CurveKeyKind},
        generic_animation::value::ValueBinding,
    };
    let mut data = clip.tracks_data().data_ref().clone();
    let tracks = data.tracks.iter_mut();
    for track in tracks.filter(|track| *track.value_binding() == ValueBinding::Rotation) {
        for curve in track.data_container_mut().curves_mut() {
            let keys = (0..=(clip.length() * 30.0).ceil() as usize).map(|key| {
                let (time, sign) = (key as f32 / 30.0, [1.0, odd_sign][key % 2]);
                CurveKey::new(time, sign * curve.value_at(time), CurveKeyKind::Linear)
            });
            *curve = Curve::from(keys.collect::<Vec<_>>());
        }
    }
    let mut copy = clip.clone();
    copy.set_tracks_data(fyrox::asset::Resource::new_embedded(data));
    copy
}

#[test]
fn keys_of_opposite_sign_leave_no_trace_in_a_retargeted_clip() {
    let [sound, flipped] = [1.0, -1.0].map(|sign| {
        let mut lab = Lab::on_floor(Setting::default());
        let model = lab.wear(OWN.file, 1.0);
        let player = lab.find::<AnimationPlayer>();
        let graph = &*lab.graph();
        let clips = graph[player]
            .cast::<AnimationPlayer>()
            .unwrap()
            .animations();
        let run = rekeyed(clips.find_by_name_ref("run").unwrap().1, sign);
        let mut clip = retarget(&run, (graph, model), (graph, model)).unwrap();
        clip.set_name("lent");
        let clips = lab.graph()[player].cast_mut::<AnimationPlayer>().unwrap();
        clips.animations_mut().add(clip);
        lab.play_clip("lent");
        let poses = (0..40).flat_map(|_| {
            lab.run_engine(1);
            lab.pose_on_body()
        });
        poses.collect::<Vec<_>>()
    });
    expect("the difference", furthest(&sound, &flipped), ..0.002);
}
