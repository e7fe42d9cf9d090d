//! Writes every test's paths to the folder in `SUREFOOT_PATHS`, so that `diff` shows which of them
//! a change to the library has moved.

use super::Vec3;
use std::{fmt::Write as _, fs, io::Write as _, path::PathBuf, sync::LazyLock};

static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os("SUREFOOT_PATHS").map(PathBuf::from));

/// A line for each tick. It is added to its test's file when it is dropped.
#[derive(Default)]
pub struct Path(String);

impl Path {
    pub fn add(&mut self, place: Vec3) {
        if FOLDER.is_some() {
            writeln!(self.0, "{} {} {}", place.x, place.y, place.z).unwrap();
        }
    }
}

impl Drop for Path {
    fn drop(&mut self) {
        if let (Some(folder), Some(test)) = (&*FOLDER, std::thread::current().name()) {
            fs::create_dir_all(folder).unwrap();
            let file = folder.join(test.replace("::", "."));
            let file = fs::File::options().create(true).append(true).open(file);
            writeln!(file.unwrap(), "{}", self.0).unwrap();
        }
    }
}
