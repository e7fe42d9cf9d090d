//! Every model file under the folder in `SUREFOOT_ASSETS`.

use super::{refusals::QUICKLY, shown, truth::Truth, Project};
use crate::import::{has_model_extension, open, sources::has_extension};
use fyrox::rand::{rngs::StdRng, Rng, SeedableRng};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

/// As a share of a model's size. Frames are joined by straight lines, and a vertex keeps four weights.
const TOLERANCE: f32 = 0.015;

fn copy_folder(from: &Path, to: &Path, models: &mut Vec<PathBuf>) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let path = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &path, models);
        } else {
            fs::write(&path, fs::read(entry.path()).unwrap()).unwrap();
            if has_model_extension(&path) {
                models.push(path);
            }
        }
    }
}

#[test]
#[ignore = "needs third-party files"]
fn real_files_look_as_their_readers_say() {
    let assets = std::env::var_os("SUREFOOT_ASSETS").expect("SUREFOOT_ASSETS is not set");
    let project = Project::new();
    let mut models = Vec::new();
    for folder in ["characters", "rigs"] {
        let from = Path::new(&assets).join(folder);
        copy_folder(&from, &Path::new("data").join(folder), &mut models);
    }
    models.sort();
    let mut wrong = Vec::new();
    for path in &models {
        let start = Instant::now();
        let opened = open(path, &project.resources);
        print!("{}: {} ms, ", path.display(), start.elapsed().as_millis());
        let Ok(opened) = opened.inspect_err(|refusal| println!("{refusal}")) else {
            wrong.push(path);
            continue;
        };
        let errors = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let truth = if has_extension(path, "fbx") {
                Truth::of_fbx(&fs::read(path).unwrap())
            } else {
                Truth::of_gltf(path)
            };
            shown::errors(&opened, &truth)
        }));
        println!("{errors:.4?}, {:?}", opened.repairs);
        // Skin that a reader leaves behind on the root is meant to differ.
        let is_reweighted = opened
            .repairs
            .iter()
            .any(|repair| repair.contains("outside the body"));
        let is_right = |errors: shown::Errors| {
            errors.nodes < TOLERANCE && (errors.skin < TOLERANCE || is_reweighted)
        };
        if !errors.is_ok_and(is_right) {
            wrong.push(path);
        }
        project.resources.state().destroy_unused_resources();
    }
    assert!(!models.is_empty());
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs third-party files"]
fn corrupted_binary_fbx_files_open_or_are_refused() {
    let assets = std::env::var_os("SUREFOOT_ASSETS").expect("SUREFOOT_ASSETS is not set");
    let project = Project::new();
    let read = |name| fs::read(Path::new(&assets).join("rigs").join(name)).unwrap();
    let files = ["mannequin.fbx", "mannequin-jog.fbx"].map(read);
    let mut random = StdRng::seed_from_u64(1);
    let mut opened = 0;
    for round in 0..400 {
        let mut bytes = files[round % files.len()].clone();
        for _ in 0..random.gen_range(1..4) {
            let place = random.gen_range(0..bytes.len());
            bytes[place] = random.gen();
        }
        let start = Instant::now();
        if project.open(&format!("{round}.fbx"), bytes).is_ok() {
            opened += 1;
        }
        assert!(start.elapsed() < QUICKLY, "round {round}");
        project.resources.state().destroy_unused_resources();
    }
    assert!((1..400).contains(&opened), "{opened} opened");
}
