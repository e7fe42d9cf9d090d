//! Each kind of glTF that Fyrox misreads.

use super::{
    gltf_file::{each, push, remove, GltfFile, HEAD, SKIN},
    image_file, shown, Project,
};
use crate::import::{copy, Opened};
use base64::Engine;
use fyrox::{
    graph::SceneGraph,
    scene::mesh::{
        buffer::{VertexAttributeUsage, VertexReadTrait},
        Mesh,
    },
};
use image::ImageFormat;
use serde_json::json;

/// The changed mannequin must get these repairs, and look as the specification says.
#[track_caller]
pub fn assert_repaired(repairs: &[&str], change: impl FnOnce(&mut GltfFile)) -> Opened {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    change(&mut file);
    project.assert_shows("Hero.glb", file.glb(), repairs, &file.truth(&project))
}

/// The changed mannequin must get these repairs, and look as it did before.
#[track_caller]
pub fn assert_unchanged(repairs: &[&str], change: impl FnOnce(&mut GltfFile)) -> Opened {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    let truth = file.truth(&project);
    change(&mut file);
    project.assert_shows("Hero.glb", file.glb(), repairs, &truth)
}

fn data_uri(bytes: &[u8]) -> String {
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:application/octet-stream;base64,{text}")
}

#[test]
fn a_sound_file_gets_no_copy() {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    file.embed(&image_file(4, ImageFormat::Png));
    let opened = project.open("Hero.glb", file.glb()).unwrap();
    assert!(opened.repairs.is_empty());
    assert_eq!(shown::texture_widths(&opened), [4, 0, 0]);
    assert!(!copy::path_for("data/Hero.glb".as_ref()).exists());
}

#[test]
fn base64_buffers_and_images_are_read() {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    file.paint(json!({ "uri": data_uri(&image_file(4, ImageFormat::Jpeg)) }));
    let (text, truth) = (file.text(&data_uri(&file.buffer)), file.truth(&project));
    let opened = project.assert_shows(
        "Hero.gltf",
        text,
        &["its data is embedded as base64"],
        &truth,
    );
    assert_eq!(shown::texture_widths(&opened), [4, 0, 0]);
}

#[test]
fn files_with_encoded_names_are_found_and_their_textures_show() {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    file.paint(json!({ "uri": "my%20skin.png" }));
    project.write("Textures/My Skin.PNG", image_file(8, ImageFormat::Png));
    project.write("hero/my hero.bin", &file.buffer);
    let repairs = [
        "the names of its files are encoded",
        "its textures are separate files",
    ];
    let (text, truth) = (file.text("my%20hero.bin"), file.truth(&project));
    let opened = project.assert_shows("hero/Hero.gltf", text, &repairs, &truth);
    assert_eq!(shown::texture_widths(&opened), [8, 0, 0]);
}

#[test]
fn a_model_loads_without_the_textures_that_are_missing_or_broken() {
    let missing = assert_unchanged(&["a texture is missing"], |file| {
        file.paint(json!({ "uri": "gone.png" }))
    });
    let cut_short = assert_unchanged(&["Fyrox cannot load it"], |file| {
        let image = image_file(64, ImageFormat::Png);
        file.embed(&image[..image.len() / 2]);
    });
    let basis = assert_unchanged(
        &[
            "it requires KHR_texture_basisu",
            "Fyrox cannot decode a texture",
        ],
        |file| {
            file.embed(b"\xABKTX 20\xBB\r\n\x1A\n");
            file.json["textures"] =
                json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
            file.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        },
    );
    for opened in [missing, cut_short, basis] {
        assert_eq!(shown::texture_widths(&opened), [0, 0, 0]);
    }
}

#[test]
fn webp_and_specular_textures_show() {
    let webp = assert_unchanged(
        &[
            "it requires EXT_texture_webp",
            "Fyrox cannot decode a texture",
        ],
        |file| {
            file.embed(&image_file(4, ImageFormat::WebP));
            file.json["textures"] =
                json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
            file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
        },
    );
    let specular = assert_unchanged(&["its materials are of the specular kind"], |file| {
        file.embed(&image_file(4, ImageFormat::Png));
        let glossy = json!({ "diffuseTexture": { "index": 0 } });
        file.json["materials"][0] =
            json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
    });
    for opened in [webp, specular] {
        assert_eq!(shown::texture_widths(&opened), [4, 0, 0]);
    }
}

#[test]
fn a_vrm_keeps_its_textures_and_blend_shapes() {
    let (project, mut file) = (Project::new(), GltfFile::mannequin());
    let truth = file.truth(&project);
    file.embed(&image_file(4, ImageFormat::Png));
    file.json["extensions"] = json!({ "VRM": { "specVersion": "0.0" } });
    let normals = file.attribute("NORMAL");
    file.primitive(0)["targets"] = json!([{ "POSITION": normals, "TANGENT": -1 }]);
    file.primitive(0)["extras"] = json!({ "targetNames": ["Smile"] });
    let opened = project.assert_shows(
        "Hero.VRM",
        file.glb(),
        &["Fyrox has no loader for .vrm"],
        &truth,
    );
    assert_eq!(shown::texture_widths(&opened), [4, 0, 0]);
    let graph = shown::instance(&opened);
    let mesh = graph
        .linear_iter()
        .find_map(|node| node.cast::<Mesh>())
        .unwrap();
    assert_eq!(mesh.blend_shapes()[0].name, "Smile");
}

#[test]
fn only_the_default_scene_shows() {
    assert_unchanged(&["a scene has no nodes"], |file| {
        _ = push(&mut file.json["scenes"], json!({}))
    });
    assert_unchanged(&["it has meshes outside its default scene"], |file| {
        let prop = file.add_prop("Statue", 0);
        file.json["nodes"][prop]["translation"] = json!([3, 0, 0]);
    });
}

#[test]
fn each_node_gets_its_own_mesh() {
    assert_repaired(
        &["its meshes are in another order than their nodes"],
        |file| {
            let [unused, hat, mask] = [("Unused", 0), ("Hat", 1), ("Mask", 2)]
                .map(|(name, part)| file.add_prop(name, part));
            file.json["nodes"][HEAD]["children"] = json!([unused, hat, mask]);
            file.json["nodes"][unused]["mesh"] = json!(3);
            file.json["nodes"][mask]["mesh"] = json!(2);
            file.json["nodes"][unused]["translation"] = json!([1, 0, 0]);
        },
    );
}

#[test]
fn parts_with_no_material_normals_or_indices_show() {
    assert_repaired(&["a mesh has no material"], |file| {
        remove(file.primitive(0), "material")
    });
    assert_repaired(&["a mesh has no normals"], |file| {
        remove(&mut file.primitive(2)["attributes"], "NORMAL");
        remove(file.primitive(2), "indices");
        file.primitive(2)["mode"] = json!(5);
    });
}

#[test]
fn a_model_and_its_clip_file_get_the_same_names() {
    let project = Project::new();
    let mut model = GltfFile::mannequin();
    each(&mut model.json["nodes"])
        .iter_mut()
        .for_each(|node| remove(node, "name"));
    let mut clips = model.clone();
    each(&mut clips.json["nodes"]).pop();
    clips.json["scenes"][0]["nodes"] = json!([0]);
    model.json["scenes"][0]["nodes"] = json!([SKIN, 0]);
    let [model, clips] = [("Hero.glb", model), ("Run.glb", clips)].map(|(name, file)| {
        let opened = project.assert_shows(
            name,
            file.glb(),
            &["nodes have no names"],
            &file.truth(&project),
        );
        shown::frame(&mut shown::instance(&opened)).nodes
    });
    let bones = Vec::from_iter(clips.iter().filter(|(name, _)| name.starts_with("Node")));
    assert_eq!(bones.len(), SKIN);
    assert!(bones.iter().all(|bone| model.contains(bone)));
}

#[test]
fn a_bone_keeps_the_name_that_it_shares_with_a_mesh() {
    let opened = assert_repaired(&["nodes share a name"], |file| {
        file.json["nodes"][SKIN]["name"] = json!("head")
    });
    let graph = shown::instance(&opened);
    let (_, head) = graph.find_by_name_from_root("head").unwrap();
    assert_eq!(graph[head.parent()].name(), "neck");
}

#[test]
fn quantized_and_sparse_vertices_are_read() {
    let repairs = [
        "it requires KHR_mesh_quantization",
        "its vertices are quantized",
    ];
    assert_unchanged(&repairs, |file| {
        file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        // Positions are halved to fit within 1, and the binds make up for that.
        for part in 0..3 {
            let accessor = file.primitive(part)["attributes"]["POSITION"].clone();
            let positions = file.floats(&accessor);
            let shorts = positions.iter().map(|x| (x / 2.0 * 32767.0) as i16);
            let bytes: Vec<_> = shorts.flat_map(i16::to_le_bytes).collect();
            let count = positions.len() / 3;
            let order: Vec<_> = (0..count as u16).flat_map(u16::to_le_bytes).collect();
            let sparse = json!({
                "count": count,
                "indices": { "bufferView": file.add_view(&order), "componentType": 5123 },
                "values": { "bufferView": file.add_view(&bytes) },
            });
            file.json["accessors"][accessor.as_u64().unwrap() as usize] = json!({
                "componentType": 5122, "normalized": true, "type": "VEC3", "count": count, "sparse": sparse,
            });
        }
        let mut binds = file.floats(&file.json["skins"][0]["inverseBindMatrices"].clone());
        binds
            .chunks_mut(16)
            .flat_map(|bind| &mut bind[..12])
            .for_each(|x| *x *= 2.0);
        file.json["skins"][0]["inverseBindMatrices"] = file.add_floats(&binds, 16);
    });
}

#[test]
fn weights_are_gathered_and_made_to_add_up() {
    let scale_weights = |file: &mut GltfFile, factor: f32| {
        let accessor = file.attribute("WEIGHTS_0");
        let weights: Vec<_> = file.floats(&accessor).iter().map(|x| x * factor).collect();
        file.add_floats(&weights, 4)
    };
    assert_unchanged(&["weights do not add up to 1"], |file| {
        file.primitive(0)["attributes"]["WEIGHTS_0"] = scale_weights(file, 0.5);
    });
    assert_unchanged(&["vertices have over 4 weights"], |file| {
        file.primitive(0)["attributes"]["JOINTS_1"] = file.attribute("JOINTS_0");
        file.primitive(0)["attributes"]["WEIGHTS_1"] = file.attribute("WEIGHTS_0");
        file.primitive(0)["attributes"]["WEIGHTS_0"] = scale_weights(file, 0.0);
    });
}

#[test]
fn a_skin_ignores_its_node_and_needs_no_copy_for_that() {
    assert_repaired(&[], |file| {
        file.json["nodes"][SKIN]["translation"] = json!([1, 2, 3])
    });
}

#[test]
fn a_texture_transform_is_applied_to_the_vertices() {
    let mut stored = 0.0;
    let opened = assert_unchanged(&["a texture has coordinates of its own"], |file| {
        file.embed(&image_file(4, ImageFormat::Png));
        let change = json!({ "KHR_texture_transform": { "offset": [5, 0], "scale": [2, 2] } });
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            change;
        let uvs = file.attribute("TEXCOORD_0");
        stored = file.floats(&uvs)[0];
    });
    let graph = shown::instance(&opened);
    let mesh = graph.linear_iter().find_map(|node| node.cast::<Mesh>());
    let data = mesh.unwrap().surfaces()[0].data();
    let data = data.data_ref();
    let vertex = data.vertex_buffer.get(0).unwrap();
    assert_eq!(
        vertex
            .read_2_f32(VertexAttributeUsage::TexCoord0)
            .unwrap()
            .x,
        2.0 * stored + 5.0
    );
}

#[test]
fn a_rigid_part_of_a_skinned_mesh_follows_its_node() {
    assert_repaired(&["a part of a skinned mesh has no weights"], |file| {
        file.json["nodes"][SKIN]["translation"] = json!([1, 0, 0]);
        remove(&mut file.primitive(2)["attributes"], "JOINTS_0");
        remove(&mut file.primitive(2)["attributes"], "WEIGHTS_0");
    });
}

#[test]
fn a_mesh_with_400_bones_is_split() {
    // Among so many numbered names are some that the engine takes for one another.
    let opened = assert_repaired(
        &["a mesh has over 255 bones", "nodes share a name"],
        |file| {
            // Each bone gets 19 helpers that lie a little apart, and the vertices are shared among them.
            let binds = file.floats(&file.json["skins"][0]["inverseBindMatrices"].clone());
            for helper in SKIN..400 {
                let node = json!({ "name": format!("helper {helper}"), "translation": [helper as f32 / 2000.0, 0, 0] });
                let node = push(&mut file.json["nodes"], node);
                push(
                    &mut file.json["nodes"][helper % SKIN]["children"],
                    json!(node),
                );
                push(&mut file.json["skins"][0]["joints"], json!(node));
            }
            file.json["skins"][0]["inverseBindMatrices"] = file.add_floats(&binds.repeat(20), 16);
            let accessor = file.attribute("JOINTS_0");
            let joints = file.bytes(&accessor).iter().enumerate();
            let joints =
                joints.map(|(slot, joint)| u16::from(*joint) + (slot / 4 % 20 * SKIN) as u16);
            let bytes: Vec<_> = joints.flat_map(u16::to_le_bytes).collect();
            let accessor =
                json!({ "componentType": 5123, "type": "VEC4", "count": bytes.len() / 8 });
            file.primitive(0)["attributes"]["JOINTS_0"] = file.add_accessor(&bytes, accessor);
        },
    );
    let graph = shown::instance(&opened);
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    let counts = Vec::from_iter(meshes.map(|mesh| mesh.surfaces()[0].bones().len()));
    assert!(
        counts.len() > 1 && counts.iter().all(|count| *count <= 255),
        "{counts:?}"
    );
}
