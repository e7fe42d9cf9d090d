//! Writes a repaired copy again when its original changes.
//!
//! The engine's file watcher tells only of files that it has loaded, and an original seldom is one.

use crate::{host::assets::file_name, import};
use fyrox::{
    asset::manager::ResourceManager,
    core::{log::Log, SafeLock},
};
use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

/// Between two looks at the originals.
const POLL: Duration = Duration::from_secs(1);

/// When a file was last changed, and its size in bytes.
type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The project's repaired copies, each with its original.
fn copies(resources: &ResourceManager) -> Vec<(PathBuf, PathBuf)> {
    let registry = resources.state().resource_registry.clone();
    let paths: Vec<_> = registry.safe_lock().inner().values().cloned().collect();
    let pairs = paths
        .into_iter()
        .map(|path| (import::original_of(&path), path));
    let copies = pairs.filter(|(original, path)| original != path);
    copies.map(|(original, copy)| (copy, original)).collect()
}

fn refresh(copy: &Path, original: &Path, resources: &ResourceManager) {
    let (before, name, copy_name) = (stamp(copy), file_name(original), file_name(copy));
    match import::open(original, resources) {
        Err(refusal) => Log::warn(format!(
            "Surefoot: {refusal} \"{copy_name}\" stays as it was."
        )),
        Ok(_) if stamp(copy) != before => Log::info(format!(
            "Surefoot: \"{name}\" has changed, so \"{copy_name}\" was written again. To get its \
             new clips, use Make Character with \"Import the clips again\"."
        )),
        Ok(_) => {}
    }
}

#[derive(Default)]
pub struct CopyWatcher {
    last_look: Option<Instant>,
    /// Each original, as it was when its copy was last brought up to date.
    seen: HashMap<PathBuf, Stamp>,
}

impl CopyWatcher {
    /// Call every frame. True if a copy may have been loaded again.
    pub fn update(&mut self, resources: &ResourceManager) -> bool {
        if self.last_look.is_some_and(|last| last.elapsed() < POLL) {
            return false;
        }
        let mut has_refreshed = false;
        for (copy, original) in copies(resources) {
            let (Some(now), Some(written)) = (stamp(&original), stamp(&copy)) else {
                continue;
            };
            let may_be_stale = match self.seen.get(&original) {
                Some(seen) => *seen != now,
                // A file that is put in the original's place may be older than the copy. That takes
                // reading to find out, which is left until the copy is in use.
                None => now.0 > written.0 || resources.state().find_by_path(&copy).is_some(),
            };
            if may_be_stale {
                refresh(&copy, &original, resources);
                self.seen.insert(original, now);
                has_refreshed = true;
            }
        }
        self.last_look = Some(Instant::now());
        has_refreshed
    }
}
