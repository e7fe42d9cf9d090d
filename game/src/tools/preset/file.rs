//! Gets a preset's text from and to the disk.

use super::PresetError;
use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

/// A preset is about 1 kB, so anything larger than this is some other file.
const MAX_BYTES: usize = 1_000_000;

pub fn check_size(bytes: usize) -> Result<(), PresetError> {
    if bytes > MAX_BYTES {
        let cause = "it is over 1 MB, which is too large to be a preset";
        return Err(PresetError::new(None, cause));
    }
    Ok(())
}

/// Without this, the error would be "operation not supported on this platform".
fn check_disk() -> Result<(), PresetError> {
    if cfg!(target_arch = "wasm32") {
        return Err(PresetError::new(
            None,
            "a game in a browser cannot reach the disk",
        ));
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<String, PresetError> {
    check_disk()?;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| PresetError::new(None, format!("it cannot be read: {error}")))?;
    check_size(bytes.len())?;
    // A byte order mark chooses UTF-16. Only comments can hold anything but ASCII, so no value is
    // lost by replacing what does not decode.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn write(path: &Path, text: &str) -> Result<(), PresetError> {
    check_disk()?;
    replace(path, text)
        .map_err(|error| PresetError::new(None, format!("it cannot be written: {error}")))
}

/// Writes a file beside `path` and renames it, so that `path` is always whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link is followed, or the rename would replace the link itself.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // The draft gets the usual permissions. By default only its owner could read a temporary file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    if let Ok(old) = fs::metadata(&path) {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    Ok(())
}
