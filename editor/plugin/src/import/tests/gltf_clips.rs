//! Each kind of glTF clip that Fyrox misreads.

use super::{
    gltf::{assert_repaired, assert_unchanged},
    gltf_file::{push, remove, GltfFile},
    scanned_resources, shown, Project,
};
use crate::import::content::Vec3;
use fyrox::core::futures::executor::block_on;
use serde_json::json;

/// As a share of a model's size: what is lost as the engine's importer thins a copy's keys.
const THINNED: f32 = 0.005;

/// Replaces the clip with one that moves the root along X.
fn slide(file: &mut GltfFile, interpolation: &str, times: &[f32], values: &[f32]) {
    let values = values.iter().map(|x| Vec3::x() * *x);
    let values: Vec<_> = values.flat_map(<[f32; 3]>::from).collect();
    let input = file.add_floats(times, 1);
    file.json["accessors"][input.as_u64().unwrap() as usize]["max"] = json!([times.last()]);
    let output = file.add_floats(&values, 3);
    file.json["animations"] = json!([{
        "name": "slide",
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
    }]);
}

#[test]
fn splines_and_steps_keep_their_shape() {
    assert_repaired(&["clips are cubic splines"], |file| {
        slide(
            file,
            "CUBICSPLINE",
            &[0.0, 2.0],
            &[0.0, 0.0, 3.0, -2.0, 0.0, 0.0],
        );
    });
    assert_repaired(&["clips have stepped keys"], |file| {
        slide(file, "STEP", &[0.0, 1.0, 2.0, 3.0], &[0.0, 1.0, 2.0, 3.0]);
    });
}

#[test]
fn a_clip_starts_at_its_first_key_and_ends_at_its_last() {
    assert_repaired(&["clips do not start at 0"], |file| {
        slide(file, "LINEAR", &[5.0, 6.0], &[0.0, 1.0])
    });
    assert_repaired(&["clips do not state their length"], |file| {
        slide(file, "LINEAR", &[0.0, 1.0], &[0.0, 1.0]);
        let input = file.json["animations"][0]["samplers"][0]["input"].as_u64();
        remove(&mut file.json["accessors"][input.unwrap() as usize], "max");
    });
}

#[test]
fn a_small_move_under_a_scaled_armature_is_kept_with_no_copy() {
    // The engine's importer drops any move of under 0.001.
    for middle in [0.0009, 0.01] {
        assert_repaired(&[], |file| {
            let armature = json!({ "name": "Armature", "scale": [100, 100, 100], "children": [0] });
            file.json["scenes"][0]["nodes"][0] = json!(push(&mut file.json["nodes"], armature));
            file.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
            slide(
                file,
                "LINEAR",
                &[0.0, 0.37, 0.81, 1.0],
                &[0.0, middle, 0.0009, 0.0],
            );
        });
    }
}

#[test]
fn a_copy_plays_closely_without_the_plugin() {
    let (project, file) = (Project::new(), GltfFile::mannequin());
    let mut opened = project.open("Hero.vrm", file.glb()).unwrap();
    let loading = scanned_resources().request("data/Hero.vrm.repaired.glb");
    opened.resource = block_on(loading).unwrap();
    let errors = shown::errors(&opened, &file.truth(&project));
    assert!(errors.nodes.max(errors.skin) < THINNED, "{errors:?}");
}

#[test]
fn a_channel_with_no_target_is_left_out_and_flipped_keys_are_made_continuous() {
    assert_unchanged(&["channels have no target node"], |file| {
        let channel = json!({ "sampler": 0, "target": { "path": "pointer" } });
        push(&mut file.json["animations"][0]["channels"], channel);
        let hips = file.json["animations"][0]["samplers"][1]["output"].clone();
        let mut keys = file.floats(&hips);
        keys.chunks_mut(4)
            .step_by(2)
            .flatten()
            .for_each(|part| *part = -*part);
        file.json["animations"][0]["samplers"][1]["output"] = file.add_floats(&keys, 4);
    });
}
