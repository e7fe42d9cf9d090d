//! Each kind of FBX that Fyrox misreads.

use super::{
    fbx_file::{integer, vector, FbxFile, BONES, CUBIC, LINEAR},
    image_file, shown,
    truth::Truth,
    Project,
};
use crate::import::Opened;
use base64::Engine;
use fyrox::{graph::SceneGraph, scene::mesh::Mesh};
use image::ImageFormat;

const NAMES: [&str; 3] = ["Hips", "Spine", "Head"];
const MISREAD: &str = "bones have curves or settings that Fyrox misreads";

#[track_caller]
fn assert_repaired(repairs: &[&str], file: &FbxFile) -> Opened {
    let text = file.text();
    Project::new().assert_shows("Hero.fbx", &text, repairs, &Truth::of_fbx(text.as_bytes()))
}

/// The skinned column, with a take of a second whose keys are up to `add_keys`.
fn with_keys(mut file: FbxFile, add_keys: impl FnOnce(&mut FbxFile, u32)) -> FbxFile {
    file.skinned_strip("Body", 0.0);
    let (_, layer) = file.take("Move", 0.0, 1.0);
    add_keys(&mut file, layer);
    file
}

/// The bending column, with a strip that is skinned by `add_skin`.
fn with_skin(add_skin: impl FnOnce(&mut FbxFile, u32)) -> FbxFile {
    let mut file = FbxFile::plain_skeleton();
    let (_, geometry) = file.strip("Body", 0.0);
    add_skin(&mut file, geometry);
    let (_, layer) = file.take("Bend", 0.0, 1.0);
    file.bend(layer, 0.0, 1.0, 60.0);
    file
}

#[test]
fn pivots_pre_rotations_and_an_empty_take_need_no_copy() {
    let turned =
        vector("PreRotation", [10.0, 20.0, 30.0]) + &vector("PostRotation", [5.0, 0.0, 40.0]);
    let pivoted = vector("RotationPivot", [3.0, 9.0, 0.0])
        + &vector("ScalingPivot", [0.0, 4.0, 7.0])
        + &vector("Lcl Scaling", [2.0; 3]);
    let mut file = FbxFile::skeleton(NAMES, [&turned, &pivoted, ""]).finished();
    file.take("Take 001", 0.0, 3.0);
    assert_repaired(&[], &file);
    assert_repaired(&["Z is up"], &file.z_up());
}

#[test]
fn only_the_top_nodes_of_a_z_up_file_are_turned() {
    let opened = assert_repaired(&["Z is up"], &FbxFile::plain_skeleton().finished().z_up());
    let graph = shown::instance(&opened);
    let (_, spine) = graph.find_by_name_from_root("Spine").unwrap();
    assert_eq!(
        spine.local_transform().position().as_slice(),
        [0.0, 50.0, 0.0]
    );
    assert_eq!(spine.local_transform().rotation().angle(), 0.0);
}

#[test]
fn each_take_is_a_clip() {
    let mut file = FbxFile::plain_skeleton().finished();
    let (_, layer) = file.take("Bow", 2.0, 4.0);
    file.bend(layer, 2.0, 4.0, -40.0);
    let opened = assert_repaired(&["it has 2 takes"], &file);
    let clips = shown::clips(&shown::instance(&opened));
    let clips = Vec::from_iter(clips.iter().map(|clip| (clip.name(), clip.length())));
    assert_eq!(clips, [("Bend", 1.0), ("Bow", 2.0)]);
}

#[test]
fn layers_are_added_up() {
    let file = with_keys(FbxFile::plain_skeleton(), |file, layer| {
        file.bend(layer, 0.0, 1.0, 30.0);
        let second = file.layer(layer - 1);
        file.bend(second, 0.0, 1.0, 20.0);
    });
    assert_repaired(&["the take has several layers"], &file);
}

#[test]
fn a_clip_is_only_its_take() {
    let file = with_keys(FbxFile::plain_skeleton(), |file, layer| {
        file.bend(layer, -1.0, 3.0, 90.0)
    });
    assert_repaired(&["it has keys outside the take"], &file);
    let mut file = FbxFile::plain_skeleton();
    let (_, layer) = file.take("Late", 5.0, 6.0);
    file.bend(layer, 5.0, 6.0, 60.0);
    assert_repaired(&["the take does not start at 0"], &file);
}

#[test]
fn a_long_capture_is_not_cut_to_the_range_that_maya_starts_with() {
    let mut file = FbxFile::plain_skeleton();
    let (_, layer) = file.take("Take 001", 1.0 / 24.0, 1.0);
    file.bend(layer, 0.0, 12.0, 60.0);
    let project = Project::new();
    let opened = project.open("Walk.fbx", file.text()).unwrap();
    assert_eq!(shown::clips(&shown::instance(&opened))[0].length(), 12.0);
}

#[test]
fn every_rotation_order_is_followed() {
    for order in 1..=5 {
        let order = integer("RotationOrder", order);
        let file = FbxFile::skeleton(NAMES, [&order; 3]).finished();
        assert_repaired(&["bones have other rotation orders than XYZ"], &file);
    }
}

#[test]
fn a_bone_can_ignore_the_scale_of_its_parent() {
    let ignores = integer("InheritType", 2);
    assert_repaired(&[], &FbxFile::skeleton(NAMES, [&ignores; 3]).finished());
    let file = with_keys(FbxFile::skeleton(NAMES, [&ignores; 3]), |file, layer| {
        file.bend(layer, 0.0, 1.0, 40.0);
        file.keys(
            layer,
            BONES[0],
            "Lcl Scaling",
            LINEAR,
            &[(0.0, [1.0; 3]), (1.0, [2.0; 3])],
        );
    });
    assert_repaired(&["bones do not inherit scale in the usual way"], &file);
}

#[test]
fn sparse_cubic_keys_keep_their_curve() {
    let file = with_keys(FbxFile::plain_skeleton(), |file, layer| {
        file.keys(
            layer,
            BONES[0],
            "Lcl Rotation",
            CUBIC,
            &[(0.0, [0.0; 3]), (1.0, [90.0, 0.0, 0.0])],
        );
    });
    assert_repaired(&[MISREAD], &file);
}

#[test]
fn a_bone_with_only_position_keys_keeps_its_rotation() {
    let turned = vector("Lcl Rotation", [0.0, 0.0, 30.0]);
    let file = with_keys(
        FbxFile::skeleton(NAMES, [&turned, "", ""]),
        |file, layer| {
            file.keys(
                layer,
                BONES[0],
                "Lcl Translation",
                LINEAR,
                &[(0.0, [0.0; 3]), (1.0, [40.0; 3])],
            );
        },
    );
    assert_repaired(&[MISREAD], &file);
}

#[test]
fn an_angle_that_wraps_between_frames_does_not_flick() {
    let file = with_keys(FbxFile::plain_skeleton(), |file, layer| {
        let keys = [(0.0, [178.0, 0.0, 0.0]), (0.04, [-178.0, 0.0, 0.0])];
        file.keys(layer, BONES[0], "Lcl Rotation", LINEAR, &keys);
    });
    let meant = with_keys(FbxFile::plain_skeleton(), |file, layer| {
        let keys = [(0.0, [178.0, 0.0, 0.0]), (0.04, [182.0, 0.0, 0.0])];
        file.keys(layer, BONES[0], "Lcl Rotation", LINEAR, &keys);
    });
    let truth = Truth::of_fbx(meant.text().as_bytes());
    Project::new().assert_shows(
        "Hero.fbx",
        file.text(),
        &["angles flip between frames"],
        &truth,
    );
}

#[test]
fn the_heaviest_weights_are_kept_and_add_up() {
    const ALL: &[u32] = &[0, 1, 2, 3, 4, 5];
    let five = with_skin(|file, geometry| {
        let light = ["A", "B", "C", "D"].map(|name| (file.spare_bone(name), ALL, 0.0005));
        file.skin(geometry, 0.0, &[&light[..], &[(2, ALL, 0.998)]].concat());
    });
    assert_repaired(&["vertices have over 4 weights"], &five);
    let halves = with_skin(|file, geometry| file.skin(geometry, 0.0, &[(2, ALL, 0.5)]));
    assert_repaired(&["weights do not add up to 1"], &halves);
}

#[test]
fn a_vertex_with_no_weights_follows_the_nearest_bone() {
    let file = with_skin(|file, geometry| {
        file.skin(
            geometry,
            0.0,
            &[(1, &[0, 1], 1.0), (2, &[2, 3], 1.0), (3, &[4], 1.0)],
        );
    });
    let truth = Truth::of_fbx(FbxFile::plain_skeleton().finished().text().as_bytes());
    Project::new().assert_shows(
        "Hero.fbx",
        file.text(),
        &["vertices have no weights"],
        &truth,
    );
}

#[test]
fn meshes_that_bind_a_bone_differently_come_to_share_its_bind() {
    let mut file = FbxFile::plain_skeleton().finished();
    file.skinned_strip("Cape", 70.0);
    let opened = assert_repaired(&["meshes bind a bone differently"], &file);
    let graph = shown::instance(&opened);
    assert!(graph.linear_iter().all(|node| !node.name().contains(':')));
}

#[test]
fn a_mesh_with_300_bones_is_cut_down_to_those_that_it_uses() {
    let file = with_skin(|file, geometry| {
        let mut clusters = vec![(2, &[0, 1, 2, 3, 4, 5][..], 1.0)];
        let idle = (0..300).map(|index| (file.spare_bone(&format!("{index} idle")), &[0][..], 0.0));
        clusters.extend(idle);
        file.skin(geometry, 0.0, &clusters);
    });
    let graph = shown::instance(&assert_repaired(&["a mesh has over 255 bones"], &file));
    let mesh = graph.linear_iter().find_map(|node| node.cast::<Mesh>());
    assert_eq!(mesh.unwrap().surfaces()[0].bones().len(), 1);
}

#[test]
fn links_that_go_round_do_not_reach_the_engine() {
    let mut textures = FbxFile::plain_skeleton().finished();
    let material = textures.add("Material", "Cloth", "", "Properties70:  {\n}\n");
    let [first, second] = ["A", "B"].map(|name| textures.add("Texture", name, "", ""));
    textures.connect(first, material, Some("DiffuseColor"));
    textures.connect(first, second, None);
    textures.connect(second, first, None);
    assert_repaired(&["parts of it are damaged"], &textures);

    let mut bones = FbxFile::plain_skeleton().finished();
    bones.connect(BONES[1], BONES[2], None);
    match Project::new().open("Hero.fbx", bones.text()) {
        Ok(opened) => assert_eq!(opened.repairs, ["parts of it are damaged"]),
        Err(refusal) => assert!(refusal.0.contains("is damaged"), "{refusal}"),
    }
}

#[test]
fn empty_and_shared_names_are_replaced() {
    let file = FbxFile::skeleton(["Bone", "Bone", ""], [""; 3]).finished();
    let opened = assert_repaired(&["nodes share a name", "nodes have no names"], &file);
    let graph = shown::instance(&opened);
    let mut names = Vec::from_iter(graph.linear_iter().map(|node| node.name()));
    names.sort();
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
}

#[test]
fn text_that_fyrox_fails_on_is_read() {
    let text = FbxFile::plain_skeleton().finished().text();
    let truth = Truth::of_fbx(text.as_bytes());
    // Fyrox stops at an array that goes on after a line break and a comma.
    let text = text.replace("a: 1,0,0,0,", "a: 1,0,0,0\n,");
    Project::new().assert_shows("Hero.fbx", text, &["Fyrox cannot load it"], &truth);
}

#[test]
fn version_6_is_read() {
    let text = r#"; FBX 6.1.0 project file
FBXHeaderExtension:  {
    FBXVersion: 6100
}
Objects:  {
    Model: "Model::Body", "Mesh" {
        Properties60:  {
            Property: "Lcl Translation", "Lcl Translation", "A+",0,5,0
        }
        Vertices: 0,0,0,10,0,0,0,10,0
        PolygonVertexIndex: 0,1,-3
    }
}
Connections:  {
    Connect: "OO", "Model::Body", "Model::Scene"
}
"#;
    let truth = Truth::of_fbx(text.as_bytes());
    assert_eq!(truth.rest.skin.len(), 3);
    Project::new().assert_shows("Old.fbx", text, &["it is older than FBX 7.1"], &truth);
}

#[test]
fn a_copy_keeps_textures_and_blend_shapes() {
    let base64 = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    let (project, mut file) = (Project::new(), FbxFile::plain_skeleton());
    project.write("hero/maps/cape.tga", image_file(8, ImageFormat::Tga));
    let textures = [
        ("body.png", base64(&image_file(4, ImageFormat::Png))),
        (r"C:\Art\cape.tga", String::new()),
        ("hat.psd", base64(b"8BPS and so on")),
    ];
    for (name, content) in textures {
        let (node, geometry) = file.skinned_strip(&name.replace(r"C:\Art\", ""), 0.0);
        file.paint(node, name, &content);
        file.blend_shape(geometry, "Smile");
    }
    let repairs = [
        "Fyrox cannot decode an embedded texture",
        "its textures are in another folder",
    ];
    let text = file.text();
    let opened = project.assert_shows(
        "hero/Hero.fbx",
        &text,
        &repairs,
        &Truth::of_fbx(text.as_bytes()),
    );
    assert_eq!(shown::texture_widths(&opened), [4, 8, 0]);
    let graph = shown::instance(&opened);
    let mesh = graph
        .linear_iter()
        .find_map(|node| node.cast::<Mesh>())
        .unwrap();
    assert_eq!(mesh.blend_shapes()[0].name, "Smile");
}

#[test]
fn a_file_with_no_mesh_rests_in_its_bind_pose() {
    let mut file = FbxFile::plain_skeleton();
    file.bind_pose(40.0);
    for name in ["Bend", "Bow"] {
        let (_, layer) = file.take(name, 0.0, 1.0);
        file.bend(layer, 0.0, 1.0, 60.0);
    }
    let opened = assert_repaired(&["it has 2 takes"], &file);
    let nodes = shown::frame(&mut shown::instance(&opened)).nodes;
    assert!(
        nodes.contains(&("Head".into(), [0.0, 120.0, 0.0].into())),
        "{nodes:?}"
    );
}
