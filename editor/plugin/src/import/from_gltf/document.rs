//! Opens a glTF's JSON and buffers, and mends the JSON until `gltf` accepts it.

use crate::import::{
    limits::{self, damaged},
    sources::{Kind, Sources},
    Cause, Repairs,
};
use base64::Engine;
use gltf::json::validation::Error as Invalid;
use serde_json::{json, Value};
use std::sync::Arc;

/// The bytes of a binary glTF's header: its signature, version and length.
const HEADER: usize = 12;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// The extensions that hide a file's geometry, and their names in exporters.
const COMPRESSIONS: [(&str, &str); 3] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];
const PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];

pub struct File {
    /// As it was written. Materials and scenes are read from here, where nothing is insisted on.
    pub json: Value,
    /// The nodes, meshes, skins and clips, whose references are all sound.
    pub document: gltf::Document,
    pub buffers: Vec<Arc<[u8]>>,
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn items_mut<'a>(owner: &'a mut Value, list: &str) -> &'a mut [Value] {
    let list = owner.get_mut(list).and_then(Value::as_array_mut);
    list.map_or(&mut [], Vec::as_mut_slice)
}

pub fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// Whether Fyrox, which uses the same reader, gets past the file's JSON.
pub fn is_valid(bytes: &[u8]) -> bool {
    gltf::Gltf::from_slice(bytes).is_ok()
}

pub fn read(sources: &mut Sources, repairs: &mut Repairs) -> Result<File, Cause> {
    let (json, chunk) = unpack(sources.bytes())?;
    check_readable(&json, repairs)?;
    let mut buffers = Vec::new();
    for buffer in items(&json["buffers"]) {
        buffers.push(match buffer["uri"].as_str() {
            Some(uri) => read_uri(uri, Kind::Buffer, sources, repairs)?,
            None => chunk.clone(),
        });
    }
    let document = validated(geometry_of(&json, repairs))?;
    Ok(File {
        json,
        document,
        buffers,
    })
}

fn version_1() -> Cause {
    "is glTF 1, which is no longer read. Export it as glTF 2.0.".into()
}

/// The JSON, and the buffer that follows it in a binary file.
fn unpack(bytes: &[u8]) -> Result<(Value, Arc<[u8]>), Cause> {
    let parse = |text: &[u8]| {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        // Some exporters pad the JSON with zeros.
        let end = text
            .iter()
            .rposition(|byte| *byte != 0)
            .map_or(0, |last| last + 1);
        let json = serde_json::from_slice(&text[..end])
            .ok()
            .filter(Value::is_object);
        json.ok_or_else(|| damaged("it is cut short, or is not a glTF file"))
    };
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes)?, Arc::default()));
    }
    match split_binary(bytes) {
        Some(Ok(glb)) => Ok((parse(&glb.json)?, glb.bin.unwrap_or_default().into())),
        Some(Err(gltf::Error::Binary(gltf::binary::Error::Version(1)))) => Err(version_1()),
        _ => Err(damaged("it is cut short")),
    }
}

/// None if the file claims to be shorter than its header, at which `gltf` panics.
pub fn split_binary(bytes: &[u8]) -> Option<gltf::Result<gltf::Glb<'_>>> {
    let length = u32::from_le_bytes(*bytes.get(..HEADER)?.last_chunk()?);
    (length as usize >= HEADER).then(|| gltf::Glb::from_slice(bytes))
}

fn check_readable(json: &Value, repairs: &mut Repairs) -> Result<(), Cause> {
    let version = json["asset"]["version"].as_str().unwrap_or_default();
    if version.starts_with('1') || json["nodes"].is_object() {
        return Err(version_1());
    }
    for required in items(&json["extensionsRequired"]) {
        if let Some((_, name)) = COMPRESSIONS.iter().find(|(known, _)| required == known) {
            return Err(format!(
                "has meshes that are compressed with {name}. Export it again with compression \
                 off: in Blender, that is Data > Compression, and in gltfpack, leave out -c."
            ));
        }
        let name = required.as_str().unwrap_or("an extension");
        if !gltf::json::extensions::ENABLED_EXTENSIONS.contains(&name) {
            repairs.add(&format!("it requires {name}"));
        }
    }
    if items(&json["nodes"]).is_empty() {
        return Err("holds no nodes. Select the character, and export it again.".into());
    }
    limits::check_node_count(items(&json["nodes"]).len())
}

/// The bytes of a buffer or an image.
pub fn read_uri(
    uri: &str,
    kind: Kind,
    sources: &mut Sources,
    repairs: &mut Repairs,
) -> Result<Arc<[u8]>, Cause> {
    if uri.starts_with("data:") {
        repairs.add("its data is embedded as base64");
        let (_, text) = uri.split_once(',').unwrap_or_default();
        let text = text.trim_end_matches('=');
        let standard = &base64::engine::general_purpose::STANDARD_NO_PAD;
        let url_safe = || base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(text);
        let bytes = standard.decode(text).or_else(|_| url_safe());
        return Ok(bytes
            .map_err(|_| damaged("its base64 is not valid"))?
            .into());
    }
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let name = decoded.replace('\\', "/");
    if name != uri {
        // Some exporters write a name as it is, even with a % in it.
        if let Ok(bytes) = sources.read(kind, &name) {
            repairs.add("the names of its files are encoded");
            return Ok(bytes);
        }
    }
    let bytes = sources.read(kind, uri);
    bytes.map_err(|cause| format!("needs \"{name}\", which {cause}"))
}

/// The lists that `gltf` is to read, without what it would refuse and Fyrox has no use for.
fn geometry_of(json: &Value, repairs: &mut Repairs) -> Value {
    let mut geometry = json!({ "asset": { "version": "2.0" } });
    for list in [
        "accessors",
        "animations",
        "bufferViews",
        "meshes",
        "nodes",
        "skins",
    ] {
        geometry[list] = json!(items(&json[list]));
    }
    geometry["buffers"] = items(&json["buffers"])
        .iter()
        .map(|_| json!({ "byteLength": 1 }))
        .collect();
    geometry["materials"] = items(&json["materials"])
        .iter()
        .map(|_| json!({}))
        .collect();
    for node in items_mut(&mut geometry, "nodes") {
        if let Some(node) = node.as_object_mut() {
            node.retain(|key, _| key != "camera" && key != "extensions");
        }
    }
    for animation in items_mut(&mut geometry, "animations") {
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            let count = channels.len();
            channels.retain(|channel| {
                let target = &channel["target"];
                let node = index(&target["node"]).and_then(|node| json["nodes"].get(node));
                node.is_some() && PATHS.iter().any(|path| target["path"] == *path)
            });
            if channels.len() < count {
                repairs.add("channels have no target node");
            }
        }
    }
    let is_read = |name: &str| {
        let starts = [
            "POSITION",
            "NORMAL",
            "TANGENT",
            "TEXCOORD_",
            "JOINTS_",
            "WEIGHTS_",
        ];
        starts.iter().any(|start| name.starts_with(start))
    };
    for mesh in items_mut(&mut geometry, "meshes") {
        for primitive in items_mut(mesh, "primitives") {
            let attributes = primitive
                .get_mut("attributes")
                .and_then(Value::as_object_mut);
            if let Some(attributes) = attributes {
                attributes.retain(|name, _| is_read(name));
            }
            // VRM exporters write -1 for what is not there.
            for target in items_mut(primitive, "targets")
                .iter_mut()
                .flat_map(Value::as_object_mut)
            {
                target.retain(|_, accessor| accessor.is_u64());
            }
            if let Some(primitive) = primitive.as_object_mut() {
                primitive.retain(|_, value| *value != -1);
            }
        }
    }
    geometry
}

fn validated(geometry: Value) -> Result<gltf::Document, Cause> {
    use gltf::json::validation::Validate;
    let root: gltf::json::Root =
        serde_json::from_value(geometry).map_err(|error| damaged(&error.to_string()))?;
    // `gltf` panics at this instead of reporting it.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(damaged("a mesh has lost its vertices"));
    }
    let mut fault = None;
    root.validate(&root, gltf::json::Path::new, &mut |path, error| {
        // Bounds are worked out anew, and an accessor with no data stands for zeros.
        let path = path().to_string();
        let is_bound = path.ends_with(".min") || path.ends_with(".max");
        if error != Invalid::Missing && !is_bound {
            fault.get_or_insert(format!("{path} is not valid"));
        }
    });
    match fault {
        Some(fault) => Err(damaged(&fault)),
        None => Ok(gltf::Document::from_json_without_validation(root)),
    }
}
