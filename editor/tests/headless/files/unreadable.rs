//! Files that cannot be read get one message, and the editor goes on.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        download::{folder, Gltf},
        project::mannequin,
        user::texts,
    },
};
use serde_json::{json, Value};
use std::{fs, path::PathBuf};

fn edited(name: &str, edit: impl FnOnce(&mut Value)) -> PathBuf {
    let mut file = Gltf::read(&mannequin());
    edit(&mut file.document);
    file.write(folder("bad").join(name))
}

fn with_bytes(name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder("bad").join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Selects each file, and drags each in. The inspector and then a window must say the cause, and the
/// scene stay as it is.
fn assert_refused(test: &str, files: &[(PathBuf, &str)]) {
    let paths = Vec::from_iter(files.iter().map(|(path, _)| path.clone()));
    let mut bench = Bench::new(test, &paths, |_| {});
    let (before, mut notes) = (bench.save(), Vec::new());
    for (path, cause) in files {
        let name = path.file_name().unwrap().to_str().unwrap();
        bench.click(name);
        let mut shown = bench.editor.ask(texts).into_iter();
        let note = shown.find(|text| text.starts_with('"') && text.contains(name));
        let note = note.expect(name);
        assert!(note.contains(cause), "{note}");
        notes.push((name, note));
    }
    for (name, note) in notes {
        bench.try_dragging(name);
        assert_eq!(bench.editor.complaints(&note).len(), 1, "{note}");
        bench.click("OK");
    }
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn a_file_that_is_no_model_is_refused_with_the_cause() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a2146\nsize 856260\n";
    let whole = fs::read(mannequin()).unwrap();
    let compressed = edited("Draco.glb", |file| {
        file["extensionsUsed"] = json!(["KHR_draco_mesh_compression"]);
        file["extensionsRequired"] = file["extensionsUsed"].clone();
    });
    let files = [
        (with_bytes("LFS.fbx", pointer.as_bytes()), "LFS"),
        (with_bytes("Cut.glb", &whole[..whole.len() / 2]), "again"),
        (with_bytes("Empty.fbx", b""), "again"),
        (compressed, "ompress"),
    ];
    assert_refused("no_model", &files);
}

#[test]
fn a_file_that_breaks_the_engines_loader_is_refused_too() {
    let looped = edited("Loop.glb", |file| file["nodes"][5]["children"] = json!([0]));
    let deep = edited("Deep.glb", |file| {
        let nodes = file["nodes"].as_array_mut().unwrap();
        let first = nodes.len();
        nodes[5]["children"] = json!([first]);
        let link = |next: usize| json!({ "name": next.to_string(), "children": [next] });
        nodes.extend((first + 1..first + 10_000).map(link));
        nodes.push(json!({ "name": "last" }));
    });
    let sparse = edited("Vast.glb", |file| {
        let positions = &mut file["accessors"][0];
        let view = positions.as_object_mut().unwrap().remove("bufferView");
        positions["count"] = json!(4_000_000_000_u64);
        positions["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": view, "componentType": 5121 },
            "values": { "bufferView": view },
        });
    });
    // The loader panics over a mesh with no vertices.
    let hollow = edited("None.glb", |file| file["accessors"][0]["count"] = json!(0));
    let files = [
        (looped, "damaged"),
        (hollow, "damaged"),
        (deep, "nested"),
        (sparse, "too large"),
    ];
    assert_refused("breaks_loader", &files);
}
