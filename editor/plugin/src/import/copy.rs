//! The repaired copy on disk: its name, and the stamp that tells whether it is out of date.

use super::{
    from_gltf::document::split_binary,
    has_model_extension,
    limits::MAX_FILE_BYTES,
    sources::{fingerprint, Kind, Sources},
    Cause,
};
use fyrox::core::Uuid;
use serde_json::{json, Value};
use std::{
    fs,
    path::{Path, PathBuf},
};

const SUFFIX: &str = ".repaired.glb";
/// Raise it when the converter's output changes, so that every copy is written again.
const VERSION: u32 = 1;

pub fn path_for(original: &Path) -> PathBuf {
    let mut path = original.as_os_str().to_owned();
    path.push(SUFFIX);
    path.into()
}

pub fn original_of(copy: &Path) -> Option<PathBuf> {
    let name = copy.file_name()?.to_str()?.strip_suffix(SUFFIX)?;
    let original = copy.with_file_name(name);
    has_model_extension(&original).then_some(original)
}

/// A reader sees the old copy or the new one, and never a part of either.
pub fn write(copy: &Path, bytes: &[u8]) -> Result<(), Cause> {
    let draft = copy.with_file_name(format!(".{}.tmp", Uuid::new_v4()));
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, copy));
    written.map_err(|error| {
        _ = fs::remove_file(&draft);
        format!(
            "needs a repaired copy, but \"{}\" cannot be written: {error}. \
             Make its folder writable, or move the file to one that is.",
            copy.display()
        )
    })
}

/// What a copy was made from. It is kept inside the copy, so the two cannot part.
pub struct Stamp {
    pub repairs: Vec<String>,
    made_from: Value,
}

impl Stamp {
    pub fn new(sources: &Sources, repairs: &[String]) -> Self {
        let mut made_from = json!({
            "version": VERSION,
            "original": fingerprint(sources.bytes()),
            "buffers": {},
            "textures": {},
        });
        for (kind, name, fingerprint) in sources.fingerprints() {
            made_from[list_of(kind)][name] = json!(fingerprint);
        }
        Self {
            repairs: repairs.into(),
            made_from,
        }
    }

    pub fn to_json(&self) -> Value {
        json!({ "repairs": self.repairs, "madeFrom": self.made_from })
    }

    pub fn of(copy: &Path) -> Option<Self> {
        // A copy's images and keys may be less tightly packed than the original's.
        let metadata = fs::metadata(copy).ok()?;
        if !metadata.is_file() || metadata.len() > 4 * MAX_FILE_BYTES as u64 {
            return None;
        }
        let bytes = fs::read(copy).ok()?;
        let glb = split_binary(&bytes)?.ok()?;
        let document: Value = serde_json::from_slice(&glb.json).ok()?;
        let stamp = &document["asset"]["extras"];
        Some(Self {
            repairs: serde_json::from_value(stamp["repairs"].clone()).ok()?,
            made_from: stamp["madeFrom"].clone(),
        })
    }

    /// The stamp of a file's copy, if it has one and nothing that went into it has changed.
    pub fn if_current(sources: &Sources) -> Option<Self> {
        let stamp = Self::of(&path_for(sources.path()))?;
        let made_from = &stamp.made_from;
        if made_from["version"] != VERSION || made_from["original"] != fingerprint(sources.bytes())
        {
            return None;
        }
        for kind in [Kind::Buffer, Kind::Texture] {
            for (name, then) in made_from[list_of(kind)].as_object()? {
                let now = sources.peek(kind, name).ok();
                if then.as_str() != now.as_deref().map(fingerprint).as_deref() {
                    return None;
                }
            }
        }
        Some(stamp)
    }
}

fn list_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Buffer => "buffers",
        Kind::Texture => "textures",
    }
}
