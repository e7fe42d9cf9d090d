//! Reads a model file and finds the buffers and textures that it names.

use super::{has_model_extension, limits, Cause};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

const LFS_POINTER: &[u8] = b"version https://git-lfs";
/// How far under the model's folder, and under the one above it, a texture is looked for.
const SEARCH_DEPTH: usize = 2;
/// The most files and folders that such a search looks at.
const MAX_SEARCHED: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Buffer,
    Texture,
}

pub struct Sources {
    path: PathBuf,
    bytes: Arc<[u8]>,
    /// Each other file that was asked for, under the name that the model gives it.
    named: BTreeMap<(Kind, String), Option<Arc<[u8]>>>,
    nearby: OnceLock<Vec<PathBuf>>,
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    let own = path.extension();
    own.is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Changes whenever the bytes do.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{}-{:08x}", bytes.len(), crc32fast::hash(bytes))
}

/// The last part of a path that was written on any system.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn read_file(path: &Path, bytes_so_far: usize) -> Result<Arc<[u8]>, Cause> {
    let unreadable = |error| format!("cannot be read: {error}.");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a file.".into());
    }
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limits::check_file_size(size.saturating_add(bytes_so_far))?;
    let bytes = fs::read(path).map_err(unreadable)?;
    if bytes.is_empty() {
        return Err("is empty. Download or export it again.".into());
    }
    if bytes.starts_with(LFS_POINTER) {
        return Err("is a Git LFS pointer. Run \"git lfs pull\" to get the file itself.".into());
    }
    Ok(bytes.into())
}

impl Sources {
    pub fn of(path: &Path) -> Result<Self, Cause> {
        if !has_model_extension(path) {
            return Err("is not an FBX, glTF or VRM file. Export it as one of those.".into());
        }
        Ok(Self {
            path: path.into(),
            bytes: read_file(path, 0)?,
            named: BTreeMap::new(),
            nearby: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// Each other file that was asked for, and its fingerprint if it could be read.
    pub fn fingerprints(&self) -> impl Iterator<Item = (Kind, &str, Option<String>)> {
        let named = self.named.iter();
        named.map(|((kind, name), bytes)| (*kind, &**name, bytes.as_deref().map(fingerprint)))
    }

    /// Reads a file that the model names, and notes that the copy depends on it.
    pub fn read(&mut self, kind: Kind, name: &str) -> Result<Arc<[u8]>, Cause> {
        let key = (kind, name.to_owned());
        if let Some(Some(bytes)) = self.named.get(&key) {
            return Ok(bytes.clone());
        }
        let bytes = self.peek(kind, name);
        self.named.insert(key, bytes.clone().ok());
        bytes
    }

    /// Reads a file that the model names.
    pub fn peek(&self, kind: Kind, name: &str) -> Result<Arc<[u8]>, Cause> {
        let path = match kind {
            Kind::Buffer => Some(self.folder().join(name)).filter(|path| path.exists()),
            Kind::Texture => self.find_texture(name),
        };
        let path = path.ok_or("is missing. Put it beside the model, or export one .glb file.")?;
        let others = self.named.values().flatten().map(|bytes| bytes.len());
        let used = self.bytes.len() + others.sum::<usize>();
        read_file(&path, used)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Looks as Fyrox does: in the model's folder, and then in each one above it.
    pub fn find_upwards(&self, name: &str) -> Option<PathBuf> {
        let mut paths = self.folder().ancestors().map(|folder| folder.join(name));
        paths.find(|path| path.is_file())
    }

    pub fn find_texture(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let bare = file_name(&name);
        // An absolute path is of the artist's machine, and would differ between checkouts.
        let as_written = Some(&name).filter(|name| Path::new(name).is_relative());
        let exact = as_written.and_then(|name| self.find_upwards(name));
        exact.or_else(|| self.find_upwards(bare)).or_else(|| {
            let mut nearby = self.nearby.get_or_init(|| self.list_nearby()).iter();
            let is_it = |path: &&PathBuf| {
                let name = path.file_name();
                name.is_some_and(|name| name.eq_ignore_ascii_case(bare)) && path.is_file()
            };
            nearby.find(is_it).cloned()
        })
    }

    /// Nearest first. The project's own folder is left out, since it holds the build's output.
    fn list_nearby(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for top in self.folder().ancestors().take(2) {
            let mut level = vec![top.to_owned()];
            for _ in 0..=SEARCH_DEPTH {
                let entries = level.iter().flat_map(fs::read_dir).flatten().flatten();
                let room = MAX_SEARCHED - found.len();
                level = entries.take(room).map(|entry| entry.path()).collect();
                level.sort();
                found.extend_from_slice(&level);
            }
        }
        found
    }
}
