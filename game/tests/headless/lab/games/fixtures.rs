//! Opens the files that earlier versions saved.

use super::*;
use std::{fs, path::PathBuf, sync::Once};

pub fn fixture(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", file]
        .iter()
        .collect()
}

/// A lab with the fixture in it, and the fixture's root.
pub fn open_fixture(file: &str) -> (Lab, Handle<Node>) {
    static COPIED: Once = Once::new();
    let mut lab = Lab::default();
    COPIED.call_once(|| {
        // This enters the scratch folder. The copy appears at once, as other tests scan `data`.
        lab.load("player.rgs");
        fs::create_dir("draft").unwrap();
        for entry in fs::read_dir(fixture("")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), PathBuf::from("draft").join(entry.file_name())).unwrap();
        }
        fs::rename("draft", "data/fixtures").unwrap();
    });
    let root = lab.instantiate(&format!("fixtures/{file}"));
    (lab, root)
}
