//! Files that cannot be read.

use super::{
    fbx_file::FbxFile,
    gltf_file::{push, GltfFile, HEAD},
    Project,
};
use crate::import::open;
use fyrox::rand::{rngs::StdRng, Rng, SeedableRng};
use serde_json::json;
use std::{
    fs,
    time::{Duration, Instant},
};

/// Far more than any of these small files needs, even on a busy machine.
pub const QUICKLY: Duration = Duration::from_secs(10);

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let project = Project::new();
    let start = Instant::now();
    let refusal = project.open(name, bytes).unwrap_err().to_string();
    assert!(
        refusal.contains(name) && refusal.contains(words),
        "{refusal}"
    );
    assert!(start.elapsed() < QUICKLY);
}

fn changed(change: impl FnOnce(&mut GltfFile)) -> Vec<u8> {
    let mut file = GltfFile::mannequin();
    change(&mut file);
    file.glb()
}

#[test]
fn compressed_meshes_name_the_setting_to_change() {
    for (extension, name) in [
        ("KHR_draco_mesh_compression", "Draco"),
        ("EXT_meshopt_compression", "meshopt"),
    ] {
        let file = changed(|file| file.json["extensionsRequired"] = json!([extension]));
        assert_refused(
            "Hero.glb",
            file,
            &format!("{name}. Export it again with compression off"),
        );
    }
}

#[test]
fn a_file_that_is_not_all_there_says_so() {
    let (glb, fbx) = (changed(|_| ()), FbxFile::plain_skeleton().finished().text());
    assert_refused("Hero.glb", &glb[..glb.len() / 2], "cut short");
    assert_refused("Hero.fbx", &fbx[..fbx.len() / 2], "cut short");
    assert_refused("Hero.fbx", "", "is empty");
    assert_refused(
        "Hero.fbx",
        "version https://git-lfs.github.com/spec/v1\n",
        "git lfs pull",
    );
    assert_refused(
        "Hero.gltf",
        GltfFile::mannequin().text("hero.bin"),
        "\"hero.bin\", which is missing",
    );
}

#[test]
fn other_formats_name_the_one_to_export() {
    assert_refused(
        "Hero.gltf",
        r#"{ "asset": { "version": "1.0" } }"#,
        "glTF 2.0",
    );
    assert_refused("Hero.glb", b"glTF\x01\0\0\0\x0c\0\0\0", "glTF 2.0");
    assert_refused("Hero.blend", "BLENDER", "not an FBX, glTF or VRM");
}

#[test]
fn absurd_hierarchies_are_refused() {
    let cycle = changed(|file| file.json["nodes"][HEAD]["children"] = json!([0]));
    assert_refused("Hero.glb", cycle, "its own ancestor");
    let shared = changed(|file| file.json["nodes"][HEAD]["children"] = json!([7]));
    assert_refused("Hero.glb", shared, "two parents");
    let deep = changed(|file| {
        let mut parent = HEAD;
        for _ in 0..1000 {
            let child = push(&mut file.json["nodes"], json!({}));
            file.json["nodes"][parent]["children"] = json!([child]);
            parent = child;
        }
    });
    assert_refused("Hero.glb", deep, "nested over 256 deep");
}

#[test]
fn a_small_file_cannot_claim_all_memory() {
    let vast = changed(|file| {
        file.json["accessors"][0] =
            json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64 });
    });
    assert_refused("Hero.glb", vast, "too large");
    let mut endless = FbxFile::plain_skeleton();
    let (_, layer) = endless.take("Wait", 0.0, 1.0e7);
    endless.bend(layer, 0.0, 1.0e7, 60.0);
    assert_refused("Hero.fbx", endless.text(), "over an hour");
}

#[test]
fn a_file_outside_the_data_folder_or_a_copy_that_cannot_be_written_is_refused() {
    let project = Project::new();
    let text = FbxFile::plain_skeleton().finished().z_up().text();
    fs::write("Hero.fbx", &text).unwrap();
    let refusal = open("Hero.fbx".as_ref(), &project.resources).unwrap_err();
    assert!(
        refusal.0.contains("outside the project's data folder"),
        "{refusal}"
    );
    // A folder in the copy's place stops even a user whom permissions do not.
    fs::create_dir("data/Hero.fbx.repaired.glb").unwrap();
    let refusal = project.open("Hero.fbx", &text).unwrap_err();
    assert!(refusal.0.contains("Make its folder writable"), "{refusal}");
    let mut names = fs::read_dir("data")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    assert!(names.all(|path| path.extension().is_none_or(|extension| extension != "tmp")));
}

#[test]
fn corrupted_files_open_or_are_refused_and_the_engine_goes_on() {
    let project = Project::new();
    let sound = GltfFile::mannequin().glb();
    // A copy holds nothing that is unused, so every change lands on something that is read.
    project.open("Small.vrm", &sound).unwrap();
    let fbx = FbxFile::plain_skeleton().finished();
    let files = [
        ("glb", fs::read("data/Small.vrm.repaired.glb").unwrap()),
        ("fbx", fbx.text().into_bytes()),
        ("fbx", fbx.z_up().text().into_bytes()),
    ];
    let mut random = StdRng::seed_from_u64(1);
    let (mut opened, mut refused) = (0, 0);
    for round in 0..300 {
        let (extension, mut bytes) = files[round % files.len()].clone();
        // Digits are changed to digits, which mostly leaves the text well formed and its meaning not.
        let digits = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at].is_ascii_digit()));
        for _ in 0..random.gen_range(1..4) {
            bytes[digits[random.gen_range(0..digits.len())]] = random.gen_range(b'0'..=b'9');
        }
        let anywhere = random.gen_range(0..bytes.len());
        bytes[anywhere] = if random.gen_bool(0.3) {
            random.gen()
        } else {
            bytes[anywhere]
        };
        let start = Instant::now();
        match project.open(&format!("{round}.{extension}"), bytes) {
            Ok(_) => opened += 1,
            Err(_) => refused += 1,
        }
        assert!(start.elapsed() < QUICKLY, "round {round}");
    }
    assert!(
        opened > 0 && refused > 0,
        "{opened} opened, {refused} refused"
    );
    assert!(project.open("Sound.glb", sound).is_ok());
    assert_eq!(project.resources.state().count_pending_resources(), 0);
}
