//! Clips as they are exported, named and filed.

use super::{bare_model, Character, STILL};
use crate::common::{download::Gltf, project::mannequin};
use fyrox::{
    graph::SceneGraph,
    scene::animation::{AnimationPlayer, BoundValueCollectionExt},
};
use serde_json::json;
use std::f32::consts::TAU;

/// It starts a metre up, and falls for a third of its length.
fn falling(clip: &str) -> Gltf {
    Gltf::clip(clip, STILL).with_keys(|node, path, share, value| {
        if (node, path) == ("hips", "translation") {
            value[1] += (1.0 - 3.0 * share).max(0.0);
        }
    })
}

#[test]
fn a_landing_starts_at_its_touchdown_and_a_hard_one_is_kept_for_drops() {
    let hard = || ("Hard Landing", falling("hard_land"));
    let both = Character::of(
        "landings",
        bare_model(),
        vec![hard(), ("Falling To Landing", falling("land"))],
    );
    for (row, clip) in [
        ("jumping", "Falling To Landing"),
        ("landing hard", "Hard Landing"),
    ] {
        assert_eq!(both.row(row).clip, clip);
        assert!(both.row(row).soles.unwrap() < 0.03);
    }
    let only_hard = Character::of("hard landing", bare_model(), vec![hard()]);
    assert_eq!(only_hard.row("jumping").clip, "Built-in: land");
}

#[test]
fn a_strafe_goes_the_way_that_its_feet_do_whatever_its_name() {
    let run = || Gltf::clip("run", STILL);
    let clips = vec![
        ("Running", run()),
        ("Run Forward Left", run().turned(45.0)),
        (
            "Jog Forward Diagonal",
            Gltf::clip("run", [0.0, 4.0]).turned(-45.0),
        ),
        ("Strafe Left", Gltf::clip("run_right", STILL)),
        ("Running With Sword Left", run()),
    ];
    let mut character = Character::of("strafes", bare_model(), clips);
    assert_eq!(character.angle("Run Forward Left"), Some(-45.0));
    assert_eq!(character.angle("Jog Forward Diagonal"), Some(45.0));
    assert_eq!(character.angle("Strafe Left"), Some(90.0));
    assert_eq!(character.angle("Running With Sword Left"), None);
    assert_eq!(character.row("strafing left").clip, "Built-in: run_left");
}

/// With no mesh, for a skeleton this many times as large.
fn resized(clip: &str, factor: f32) -> Gltf {
    let mut file = Gltf::clip(clip, STILL).with_keys(|_, path, _, value| {
        if path == "translation" {
            value.iter_mut().for_each(|part| *part *= factor);
        }
    });
    for node in file.nodes() {
        for part in node["translation"].as_array_mut().into_iter().flatten() {
            *part = json!(part.as_f64().unwrap() * f64::from(factor));
        }
    }
    file
}

fn assert_plays_all(test: &str, clip: impl Fn(&str) -> Gltf) {
    let rows = [
        ("standing", "idle"),
        ("walking", "walk"),
        ("running", "run"),
        ("crouching", "crouch_idle"),
    ];
    let clips = rows.map(|(_, name)| (name, clip(name)));
    let character = Character::of(test, bare_model(), clips.into());
    for (row, name) in rows {
        assert_eq!(character.row(row).clip, name);
        assert!(character.row(row).soles.unwrap().abs() < 0.02);
    }
}

#[test]
fn clips_with_no_mesh_fit_whatever_their_size_or_unit() {
    assert_plays_all("smaller", |clip| resized(clip, 0.9));
    assert_plays_all("centimetres", |clip| resized(clip, 100.0));
}

#[test]
fn so_do_another_skeletons_that_were_left_in_mid_stride() {
    assert_plays_all("strangers", |clip| {
        let mut file = resized(clip, 1.2);
        for (bone, radians) in [("thigh_l", -1.2f32), ("shin_l", 1.5), ("spine", 0.5)] {
            let (sin, cos) = (radians / 2.0).sin_cos();
            file.node(bone)["rotation"] = json!([sin, 0.0, 0.0, cos]);
        }
        for (index, node) in file.nodes().iter_mut().enumerate() {
            node["name"] = json!(format!("joint {index}"));
        }
        file
    });
}

/// A clip whose bones have other names, with `count` more at the end of each of the `chains`. Those are a
/// bone and the offset of each new one.
fn with_leaves(clip: &str, suffix: &str, count: usize, chains: [(&str, [f32; 3]); 2]) -> Gltf {
    let mut file = Gltf::clip(clip, STILL);
    for (chain, (bone, offset)) in chains.into_iter().enumerate() {
        let mut last = bone.to_owned();
        for _ in 0..count {
            let leaf = format!("{chain}{last}{suffix}");
            file.add_node(&leaf, &last, offset);
            last = leaf;
        }
    }
    for node in file.nodes() {
        node["name"] = json!(format!("other {}", node["name"].as_str().unwrap()));
    }
    file
}

#[test]
fn long_bones_on_the_head_of_a_clips_skeleton_are_not_its_arms() {
    let chains = [0.001, -0.001].map(|x| ("neck", [x, 0.3, 0.0]));
    let clips = vec![("Idle", with_leaves("idle", " feeler", 4, chains))];
    let character = Character::of("feelers", bare_model(), clips);
    assert_eq!(character.row("standing").clip, "Idle");
    assert!(character.report.height < 1.85, "an arm is over its head");
}

#[test]
fn the_leaf_bones_of_further_trips_through_blender_do_not_lengthen_the_feet() {
    let run = |count: usize| {
        let chains = ["toes_l", "toes_r"].map(|toes| (toes, [0.0, 0.0, 0.07]));
        let clips = vec![("Running", with_leaves("run", "_end", count, chains))];
        let character = Character::of(&format!("{count} leaves"), bare_model(), clips);
        character.row("running").clone()
    };
    let (once, often) = (run(1), run(6));
    assert_eq!(often.clip, "Running");
    assert!((often.steps.unwrap() - once.steps.unwrap()).abs() < 0.05);
    assert!((often.slide.unwrap() - once.slide.unwrap()).abs() < 0.01);
}

#[test]
fn clips_are_found_in_a_folder_of_animations_beside_the_models() {
    let clips = vec![("../Animations/Locomotion/Running", Gltf::clip("run", STILL))];
    assert_eq!(
        Character::of("folders", bare_model(), clips)
            .row("running")
            .clip,
        "Running"
    );
}

#[test]
fn clips_whose_names_say_nothing_are_cast_by_how_they_move() {
    let mut model = Gltf::read(&mannequin());
    let clips = model.document["animations"].as_array_mut().unwrap();
    clips.retain(|clip| {
        ["idle", "walk", "run", "run_left"]
            .iter()
            .any(|name| clip["name"] == *name)
    });
    for (index, clip) in clips.iter_mut().enumerate() {
        clip["name"] = json!(format!("Take 00{index}"));
    }
    let character = Character::of("takes", model, Vec::new());
    for (row, clip) in [
        ("standing", "Take 000"),
        ("walking", "Take 001"),
        ("running", "Take 002"),
    ] {
        assert!(character.row(row).clip.starts_with(clip), "{row}");
    }
}

#[test]
fn the_upper_and_lower_halves_of_a_clip_play_together() {
    let mut model = Gltf::read(&mannequin());
    let nodes = model.nodes().clone();
    let is_low = |channel: &serde_json::Value| {
        let name = &nodes[channel["target"]["node"].as_u64().unwrap() as usize]["name"];
        let parts = ["root", "hips", "thigh", "shin", "foot", "toe"];
        parts
            .iter()
            .any(|part| name.as_str().unwrap().starts_with(part))
    };
    let clips = model.document["animations"].as_array_mut().unwrap();
    let run = clips.remove(clips.iter().position(|clip| clip["name"] == "run").unwrap());
    for (name, is_lower) in [("run-upper", false), ("run-lower", true)] {
        let mut half = run.clone();
        half["name"] = json!(name);
        let channels = half["channels"].as_array_mut().unwrap();
        channels.retain(|channel| is_low(channel) == is_lower);
        clips.push(half);
    }
    let character = Character::of("halves", model, Vec::new());
    let (graph, name) = (&character.scene.graph, &character.row("running").clip);
    assert!(name.starts_with("run-lower"), "{name}");
    let (_, player) = graph.find_by_name_from_root("Clips").unwrap();
    let clips = player.cast::<AnimationPlayer>().unwrap().animations();
    let clip = clips.find_by_name_ref(name);
    let (mut clip, arm) = (
        clip.unwrap().1.clone(),
        graph.find_by_name_from_root("arm_l").unwrap(),
    );
    let [early, late] = [0.0, 0.5].map(|share| {
        let mut node = arm.1.clone();
        clip.set_time_position(share * clip.length()).tick(0.0);
        clip.pose().poses()[&arm.0].values.apply(&mut node);
        **node.local_transform().rotation()
    });
    // A runner's upper arm swings by 31° in all.
    assert!(early.angle_to(&late) > 0.3, "the arms do not swing");
}

#[test]
fn a_capture_loses_its_reference_pose_and_is_brought_to_the_origin_and_the_front() {
    let captured = |clip: &str, speed: f32| {
        let file = Gltf::clip(clip, [0.0, speed]).with_keys(|node, path, share, value| {
            match (node, path) {
                ("hips", "translation") => value[0] += 3.0,
                ("arm_l", _) if share == 0.0 => value.copy_from_slice(&[0.0, 0.0, 0.707, 0.707]),
                ("arm_r", _) if share == 0.0 => value.copy_from_slice(&[0.0, 0.0, -0.707, 0.707]),
                (_, "rotation") if share == 0.0 => value.copy_from_slice(&[0.0, 0.0, 0.0, 1.0]),
                _ => {}
            }
        });
        file.turned(110.0)
    };
    let clips = vec![
        ("Running", captured("run", 4.0)),
        ("Walking", captured("walk", 1.5)),
    ];
    let character = Character::of("capture", bare_model(), clips);
    let run = character.row("running");
    assert!(
        run.clip == "Running" && run.flick < 0.1 && run.stray < 0.2,
        "{run:?}"
    );
}

#[test]
fn a_gait_that_eases_and_drags_its_feet_is_planted() {
    let run = Gltf::clip("run", STILL).with_times(|share| share + 0.05 * (2.0 * TAU * share).sin());
    // The toes point down all the time, through the floor.
    let walk = Gltf::clip("walk", STILL).with_keys(|node, _, share, value| {
        if node == "foot_l" && share > 0.7 && share < 0.9 {
            value.copy_from_slice(&[0.4, 0.0, 0.0, 0.917]);
        }
    });
    let character = Character::of(
        "eased",
        bare_model(),
        vec![("Running", run), ("Walking", walk)],
    );
    assert!(character.row("running").slide.unwrap() < 0.3);
    assert!(character.row("walking").soles.unwrap().abs() < 0.015);
}

#[test]
fn feet_that_slip_sideways_are_held() {
    let run = Gltf::clip("run", STILL).turned(10.0);
    let character = Character::of("slipping", bare_model(), vec![("Running", run)]);
    let run = character.row("running");
    assert!(
        run.clip == "Running" && run.slide.unwrap() < 0.35,
        "{run:?}"
    );
}

#[test]
fn a_single_pose_is_put_on_the_floor_too() {
    let mut model = Gltf::clip_with_skin("crouch_idle", STILL).with_keys(|node, path, _, value| {
        if (node, path) == ("hips", "translation") {
            value[1] += 0.4;
        }
    });
    let clip = &mut model.document["animations"][0];
    clip["name"] = json!("Crouching");
    for sampler in clip["samplers"].as_array().unwrap().clone() {
        let accessors = &mut model.document["accessors"];
        accessors[sampler["output"].as_u64().unwrap() as usize]["count"] = json!(1);
        let times = &mut accessors[sampler["input"].as_u64().unwrap() as usize];
        times["count"] = json!(1);
        times["max"] = json!([0.0]);
    }
    let character = Character::of("pose", model, Vec::new());
    assert!(character.row("crouching").clip.starts_with("Crouching"));
}
