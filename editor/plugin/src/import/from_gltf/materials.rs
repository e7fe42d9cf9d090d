//! Reads a glTF's materials and images, from its JSON since their extensions are many.

use super::document::{index, items, read_uri, File};
use crate::import::{
    content::{Content, Material, Texture},
    limits,
    repair::images,
    sources::{Kind, Sources},
    Cause, Repairs,
};
use fyrox::core::algebra::{Matrix3, Point2, Vector2};
use serde_json::{json, Value};
use std::sync::Arc;

/// glTF's numbers for each setting of a sampler.
const SAMPLER_SETTINGS: [(&str, &[u64]); 4] = [
    ("magFilter", &[9728, 9729]),
    ("minFilter", &[9728, 9729, 9984, 9985, 9986, 9987]),
    ("wrapS", &[10497, 33071, 33648]),
    ("wrapT", &[10497, 33071, 33648]),
];

/// Where a material's colour is looked up. Fyrox always uses the first coordinates as they are.
#[derive(Clone, Copy, PartialEq)]
pub struct UvMap {
    pub set: u32,
    transform: Matrix3<f32>,
}

impl Default for UvMap {
    fn default() -> Self {
        Self {
            set: 0,
            transform: Matrix3::identity(),
        }
    }
}

impl UvMap {
    fn of(reference: &Value) -> Self {
        let change = &reference["extensions"]["KHR_texture_transform"];
        let offset = Vector2::from(numbers(&change["offset"], [0.0; 2]));
        let scale = Vector2::from(numbers(&change["scale"], [1.0; 2]));
        let turn = Matrix3::new_rotation(-number(&change["rotation"], 0.0));
        let set = index(&change["texCoord"]).or(index(&reference["texCoord"]));
        Self {
            set: set.unwrap_or(0) as u32,
            transform: turn
                .prepend_nonuniform_scaling(&scale)
                .append_translation(&offset),
        }
    }

    pub fn apply(&self, uv: [f32; 2]) -> [f32; 2] {
        self.transform.transform_point(&Point2::from(uv)).into()
    }
}

fn number(value: &Value, default: f32) -> f32 {
    let number = value.as_f64().map(|number| number as f32);
    number
        .filter(|number| number.is_finite())
        .unwrap_or(default)
}

fn numbers<const N: usize>(list: &Value, defaults: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], defaults[index]))
}

/// Returns a map for each material.
pub fn read(
    file: &File,
    sources: &mut Sources,
    content: &mut Content,
    repairs: &mut Repairs,
) -> Result<Vec<UvMap>, Cause> {
    let mut total = 0;
    for image in items(&file.json["images"]) {
        let bytes = image_bytes(image, file, sources, repairs);
        if bytes.is_none() {
            repairs.add("a texture is missing");
        } else if !bytes.as_deref().is_some_and(images::is_readable) {
            repairs.add("Fyrox cannot decode a texture");
        }
        let bytes = bytes.unwrap_or_default();
        total += bytes.len();
        limits::check_file_size(total)?;
        content.images.push(bytes);
    }
    // The engine decodes an image once for each texture that uses it.
    let used = items(&file.json["textures"]).iter();
    let used = used.filter_map(|texture| content.images.get(index(&texture["source"])?));
    images::check_total(used.map(|bytes| &**bytes))?;

    let mut uv_maps = Vec::new();
    for json in items(&file.json["materials"]) {
        let (material, uv_map) = material(json, &file.json, repairs);
        content.materials.push(material);
        uv_maps.push(uv_map);
    }
    Ok(uv_maps)
}

fn image_bytes(
    image: &Value,
    file: &File,
    sources: &mut Sources,
    repairs: &mut Repairs,
) -> Option<Arc<[u8]>> {
    if let Some(uri) = image["uri"].as_str() {
        let bytes = read_uri(uri, Kind::Texture, sources, repairs).ok()?;
        if !uri.starts_with("data:") {
            // Fyrox loads such a texture, and then forgets to give it to the material.
            repairs.add("its textures are separate files");
        }
        return Some(bytes);
    }
    let view = file.document.views().nth(index(&image["bufferView"])?)?;
    let bytes = file.buffers[view.buffer().index()].get(view.offset()..)?;
    Some(bytes.get(..view.length())?.into())
}

fn material(json: &Value, root: &Value, repairs: &mut Repairs) -> (Material, UvMap) {
    let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let strength = number(
        &extensions["KHR_materials_emissive_strength"]["emissiveStrength"],
        1.0,
    );
    let mut material = Material {
        name: json["name"].as_str().unwrap_or_default().into(),
        color: numbers(&pbr["baseColorFactor"], [1.0; 4]),
        metallic: number(&pbr["metallicFactor"], 1.0),
        roughness: number(&pbr["roughnessFactor"], 1.0),
        emission: numbers(&json["emissiveFactor"], [0.0; 3]).map(|part| part * strength),
        textures: Vec::new(),
    };
    let mut color_texture = &pbr["baseColorTexture"];
    let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
    if glossy.is_object() && color_texture.is_null() {
        repairs.add("its materials are of the specular kind");
        color_texture = &glossy["diffuseTexture"];
        material.color = numbers(&glossy["diffuseFactor"], [1.0; 4]);
        material.metallic = 0.0;
    }
    // Toon materials leave this at glTF's default, which is bare metal.
    let is_vrm_0 = root["extensions"]["VRM"].is_object();
    let toons = ["KHR_materials_unlit", "VRMC_materials_mtoon"];
    if (is_vrm_0 && pbr["metallicFactor"].is_null())
        || toons.iter().any(|toon| extensions[toon].is_object())
    {
        material.metallic = 0.0;
    }
    // Fyrox cuts away whatever is under half opaque, in any mode.
    if json["alphaMode"].as_str().unwrap_or("OPAQUE") == "OPAQUE" {
        material.color[3] = 1.0;
    }

    let slots = [
        ("baseColorTexture", color_texture),
        ("metallicRoughnessTexture", &pbr["metallicRoughnessTexture"]),
        ("normalTexture", &json["normalTexture"]),
        ("emissiveTexture", &json["emissiveTexture"]),
        ("occlusionTexture", &json["occlusionTexture"]),
    ];
    let textures = slots
        .iter()
        .filter_map(|(slot, reference)| texture(slot, reference, root));
    material.textures = textures.collect();
    let uv_map = UvMap::of(color_texture);
    if uv_map != UvMap::default() {
        repairs.add("a texture has coordinates of its own");
    }
    (material, uv_map)
}

fn texture(slot: &'static str, reference: &Value, root: &Value) -> Option<Texture> {
    let texture = &root["textures"][index(&reference["index"])?];
    let webp = &texture["extensions"]["EXT_texture_webp"];
    let image = index(&texture["source"]).or(index(&webp["source"]));
    let image = image.filter(|image| *image < items(&root["images"]).len())?;
    let mut sampler = json!({});
    if let Some(source) = index(&texture["sampler"]).map(|index| &root["samplers"][index]) {
        for (setting, valid) in SAMPLER_SETTINGS {
            if let Some(value) = source[setting]
                .as_u64()
                .filter(|value| valid.contains(value))
            {
                sampler[setting] = json!(value);
            }
        }
    }
    Some(Texture {
        slot,
        image,
        sampler,
    })
}
