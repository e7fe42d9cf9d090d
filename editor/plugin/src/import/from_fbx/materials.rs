//! Reads an FBX's materials and finds their textures.

use crate::import::{
    content::{Content, Material, Texture},
    repair::images,
    sources::{file_name, Kind, Sources},
    Cause, Repairs,
};
use serde_json::json;
use std::{collections::HashMap, sync::Arc};

/// For the materials that give none: cloth and skin.
const USUAL_ROUGHNESS: f32 = 0.8;
/// glTF's numbers for the wrap modes.
const REPEAT: u32 = 10497;
const CLAMP: u32 = 33071;

pub fn inspect(scene: &ufbx::Scene, sources: &Sources, repairs: &mut Repairs) -> Result<(), Cause> {
    let embedded = scene.textures.iter().map(|texture| &*texture.content);
    let embedded = embedded.filter(|bytes| !bytes.is_empty());
    images::check_total(embedded.clone())?;
    for bytes in embedded {
        if scene.metadata.ascii || !images::is_readable(bytes) {
            repairs.add("Fyrox cannot decode an embedded texture");
        }
    }
    for material in &scene.materials {
        let color = file_texture(&material.pbr.base_color);
        if let Some(texture) = color.filter(|texture| texture.content.is_empty()) {
            let is_found = sources
                .find_upwards(file_name(&texture.relative_filename))
                .is_some();
            if !is_found && sources.find_texture(name_of(texture)).is_some() {
                repairs.add("its textures are in another folder");
            }
        }
    }
    Ok(())
}

/// Looks through layers and shader nodes.
fn file_texture(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_ref()?;
    Some(texture.file_textures.first().unwrap_or(texture))
}

fn name_of(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() {
        &texture.absolute_filename
    } else {
        &texture.relative_filename
    }
}

pub fn read(scene: &ufbx::Scene, sources: &mut Sources, content: &mut Content) {
    let mut by_name = HashMap::new();
    for source in &scene.materials {
        let mut material = without_textures(source);
        let pbr = &source.pbr;
        let slots = [
            ("baseColorTexture", &pbr.base_color),
            ("normalTexture", &pbr.normal_map),
            ("emissiveTexture", &pbr.emission_color),
            ("occlusionTexture", &pbr.ambient_occlusion),
        ];
        for (slot, map) in slots {
            let Some(texture) = file_texture(map) else {
                continue;
            };
            // A file that several textures use is embedded in only one of them.
            let key = (
                name_of(texture),
                name_of(texture)
                    .is_empty()
                    .then_some(texture.element.typed_id),
            );
            let image = *by_name.entry(key).or_insert_with(|| {
                content.images.push(bytes_of(scene, texture, sources));
                content.images.len() - 1
            });
            // In FBX a texture takes the colour's place, and in glTF the two are multiplied.
            match slot {
                _ if content.images[image].is_empty() => continue,
                "baseColorTexture" => material.color = [1.0; 4],
                "emissiveTexture" => material.emission = [1.0; 3],
                _ => (),
            }
            let [s, t] = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
                ufbx::WrapMode::Repeat => REPEAT,
                ufbx::WrapMode::Clamp => CLAMP,
            });
            let sampler = json!({ "wrapS": s, "wrapT": t });
            material.textures.push(Texture {
                slot,
                image,
                sampler,
            });
        }
        content.materials.push(material);
    }
}

/// Empty if the file is nowhere.
fn bytes_of(scene: &ufbx::Scene, texture: &ufbx::Texture, sources: &mut Sources) -> Arc<[u8]> {
    let file = scene.texture_files.get(texture.file_index as usize);
    let embedded = [Some(&texture.content), file.map(|file| &file.content)];
    match embedded
        .into_iter()
        .flatten()
        .find(|bytes| !bytes.is_empty())
    {
        Some(bytes) => Arc::from(&**bytes),
        None => sources
            .read(Kind::Texture, name_of(texture))
            .unwrap_or_default(),
    }
}

fn without_textures(source: &ufbx::Material) -> Material {
    let share = |value: f64| {
        if value.is_nan() {
            0.0
        } else {
            value.clamp(0.0, 1.0) as f32
        }
    };
    let value = |map: &ufbx::MaterialMap| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        map.has_value.then(|| [x, y, z].map(share))
    };
    let pbr = &source.pbr;
    let [red, green, blue] = value(&pbr.base_color).unwrap_or([1.0; 3]);
    // What `ufbx` makes of an older material's shininess looks like wet plastic.
    let is_physical = source.features.pbr.enabled;
    let physical = |map| value(map).filter(|_| is_physical).map(|[value, ..]| value);
    Material {
        name: source.element.name.to_string(),
        color: [red, green, blue, 1.0],
        metallic: physical(&pbr.metalness).unwrap_or(0.0),
        roughness: physical(&pbr.roughness).unwrap_or(USUAL_ROUGHNESS),
        emission: [0.0; 3],
        textures: Vec::new(),
    }
}
