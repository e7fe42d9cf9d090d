//! Files of each kind, opened in the real engine and judged by where their nodes and skin are.

mod copies;
mod fbx;
mod fbx_file;
mod gltf;
mod gltf_clips;
mod gltf_file;
mod real_files;
mod refusals;
mod shown;
mod truth;

use super::{open, Opened};
use crate::Refusal;
use fyrox::asset::manager::ResourceManager;
use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
};
use tempfile::TempDir;
use truth::Truth;

/// As a share of a model's size: 4 mm on a person.
const TOLERANCE: f32 = 0.002;

/// The engine works from the process's working directory, so there is one project at a time.
struct Project {
    resources: ResourceManager,
    folder: TempDir,
    _only: MutexGuard<'static, ()>,
}

/// A new engine's, as at the start of the editor or a game.
fn scanned_resources() -> ResourceManager {
    let resources = headless_engine::start(|_| ()).resource_manager.clone();
    resources.update_or_load_registry();
    resources
}

impl Project {
    fn new() -> Self {
        static ONLY: Mutex<()> = Mutex::new(());
        let only = ONLY.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("data")).unwrap();
        std::env::set_current_dir(folder.path()).unwrap();
        Self {
            resources: scanned_resources(),
            folder,
            _only: only,
        }
    }

    /// Adds a file, of which the registry knows nothing.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = Path::new("data").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn open(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Opened, Refusal> {
        open(&self.write(name, bytes), &self.resources)
    }

    /// Opens a file, which must get just these repairs and then look as `truth` says.
    #[track_caller]
    fn assert_shows(
        &self,
        name: &str,
        bytes: impl AsRef<[u8]>,
        repairs: &[&str],
        truth: &Truth,
    ) -> Opened {
        let opened = self.open(name, bytes).unwrap();
        assert_eq!(opened.repairs, repairs, "{name}");
        let errors = shown::errors(&opened, truth);
        assert!(
            errors.nodes.max(errors.skin) < TOLERANCE,
            "{name}: {errors:?}"
        );
        opened
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    }
}

/// A square of one colour.
fn image_file(side: u32, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_pixel(side, side, image::Rgb([200, 40, 40]));
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
