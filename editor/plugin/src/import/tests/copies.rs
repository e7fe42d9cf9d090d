//! When a copy is written, and how the engine comes to know it.

use super::{
    fbx_file::FbxFile, gltf_file::GltfFile, image_file, scanned_resources, shown, Project,
};
use crate::import::{needed_repairs, open, original_of, Opened};
use fyrox::{core::futures::executor::block_on, graph::SceneGraph};
use image::ImageFormat;
use serde_json::json;
use std::{fs, path::Path, time::SystemTime};

const COPY: &str = "data/Hero.fbx.repaired.glb";

fn hero(head: &str) -> FbxFile {
    FbxFile::skeleton(["Hips", "Spine", head], [""; 3]).finished()
}

fn has_node(opened: &Opened, name: &str) -> bool {
    shown::instance(opened)
        .find_by_name_from_root(name)
        .is_some()
}

#[test]
fn asking_writes_nothing_and_opening_leaves_the_original_alone() {
    let project = Project::new();
    let text = hero("Head").z_up().text();
    let path = project.write("Hero.fbx", &text);
    assert_eq!(needed_repairs(&path).unwrap(), ["Z is up"]);
    assert!(!Path::new(COPY).exists());
    open(&path, &project.resources).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(original_of(COPY.as_ref()), path);
    assert_eq!(original_of(&path), path);
}

#[test]
fn a_new_engine_finds_the_copy_by_its_uuid() {
    let project = Project::new();
    for (name, file) in [
        ("Hero.fbx", hero("Head").z_up()),
        ("Plain.FBX", hero("Head")),
    ] {
        let uuid = project
            .open(name, file.text())
            .unwrap()
            .resource
            .resource_uuid();
        let loading = scanned_resources().state().request_uuid(uuid);
        assert!(block_on(loading).is_ok(), "{name}");
    }
}

#[test]
fn a_copy_is_written_again_only_when_the_original_has_other_bytes() {
    let project = Project::new();
    let first = project
        .open("Hero.fbx", hero("Head").z_up().text())
        .unwrap();
    let copy = fs::File::options().write(true).open(COPY).unwrap();
    copy.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project
        .open("Hero.fbx", hero("Head").z_up().text())
        .unwrap();
    assert_eq!(
        fs::metadata(COPY).unwrap().modified().unwrap(),
        SystemTime::UNIX_EPOCH
    );

    project.write("Hero.fbx", hero("Face").z_up().text());
    let second = open(COPY.as_ref(), &project.resources).unwrap();
    assert_eq!(second.resource, first.resource);
    assert!(has_node(&first, "Face"));
}

#[test]
fn a_copy_follows_an_original_that_no_longer_needs_it() {
    let project = Project::new();
    let copy = project
        .open("Hero.fbx", hero("Head").z_up().text())
        .unwrap();
    let original = project.open("Hero.fbx", hero("Face").text()).unwrap();
    assert!(original.repairs.is_empty() && original.resource != copy.resource);
    assert!(has_node(&copy, "Face"));
}

#[test]
fn a_copy_follows_its_buffer_and_textures() {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    file.paint(json!({ "uri": "skin.png" }));
    project.write("hero.bin", &file.buffer);
    let path = project.write("Hero.gltf", file.text("hero.bin"));
    let open = || open(&path, &project.resources).unwrap();
    assert_eq!(shown::texture_widths(&open())[0], 0);
    for side in [4, 8] {
        project.write("skin.png", image_file(side, ImageFormat::Png));
        assert_eq!(shown::texture_widths(&open())[0], side);
    }
    let positions = file.attribute("POSITION");
    file.bytes(&positions)[..4].copy_from_slice(&7.0_f32.to_le_bytes());
    project.write("hero.bin", &file.buffer);
    let skin = shown::frame(&mut shown::instance(&open())).skin;
    assert!(skin.iter().any(|at| at.x > 6.0));
}

#[test]
fn a_damaged_copy_or_one_from_another_version_is_replaced() {
    let project = Project::new();
    let text = hero("Head").z_up().text();
    project.open("Hero.fbx", &text).unwrap();
    let sound = fs::read(COPY).unwrap();
    let stamp = br#""version":"#;
    let is_ours = |bytes: &[u8]| bytes.starts_with(stamp) && bytes[stamp.len()].is_ascii_digit();
    let mut older = sound.clone();
    older[sound.windows(stamp.len() + 1).position(is_ours).unwrap() + stamp.len()] = b'0';
    for bytes in [&sound[..sound.len() / 2], &older] {
        fs::write(COPY, bytes).unwrap();
        project.open("Hero.fbx", &text).unwrap();
        assert!(fs::read(COPY).unwrap() == sound);
    }
}

#[test]
fn a_copy_outlives_its_original() {
    let project = Project::new();
    project
        .open("Hero.fbx", hero("Head").z_up().text())
        .unwrap();
    fs::remove_file("data/Hero.fbx").unwrap();
    assert_eq!(needed_repairs(COPY.as_ref()).unwrap(), ["Z is up"]);
    for path in [COPY, "data/Hero.fbx"] {
        let opened = open(path.as_ref(), &scanned_resources()).unwrap();
        assert_eq!(opened.repairs, ["Z is up"]);
        assert!(has_node(&opened, "Head"));
    }
}

#[test]
fn every_spelling_of_a_path_gives_one_resource() {
    let project = Project::new();
    let first = project
        .open("Hero.fbx", hero("Head").z_up().text())
        .unwrap();
    let absolute = project.folder.path().join("data/Hero.fbx");
    for path in [&absolute, Path::new("./data/../data/Hero.fbx")] {
        assert_eq!(
            open(path, &project.resources).unwrap().resource,
            first.resource
        );
    }
}

#[test]
fn many_threads_open_files_at_once() {
    let project = Project::new();
    let resources = &project.resources;
    let paths = Vec::from_iter((0..16).map(|index| {
        let file = hero(&format!("Head {index}"));
        let file = if index % 2 == 0 { file.z_up() } else { file };
        project.write(&format!("{index}.fbx"), file.text())
    }));
    std::thread::scope(|scope| {
        for (index, path) in paths.iter().enumerate() {
            scope.spawn(move || {
                assert!(has_node(
                    &open(path, resources).unwrap(),
                    &format!("Head {index}")
                ))
            });
        }
    });
}
