//! Knowledge runs one way through the library's folders.

use std::{fs, path::Path};

/// `Traversal`'s moves, compiled outside the crate. They can use nothing but what it exports.
#[allow(dead_code, unused_imports, reason = "that it compiles is the test")]
#[path = "../../../src/traversal/mod.rs"]
mod traversal;

/// The plain vector maths that those moves use besides.
#[allow(dead_code, reason = "the moves use only some of it")]
#[path = "../../../src/geometry/vectors.rs"]
mod geometry;

/// A layer may use those that come before it here.
const LAYERS: [&str; 11] = [
    "geometry",
    "skeleton",
    "anim",
    "fit",
    "sim",
    "navigation",
    "traversal",
    "engine",
    "present",
    "scripts",
    "tools",
];

/// What is in `scripts/` besides the two core scripts and what they share with the others: each
/// module, and each script in it.
const OPTIONAL: [&str; 20] = [
    "animator",
    "CharacterAnimator",
    "camera",
    "FollowCamera",
    "foot_placement",
    "FootPlacement",
    "input",
    "PlayerInput",
    "knockdown",
    "Knockdown",
    "level",
    "GravityZone",
    "MovingPlatform",
    "Surface",
    "Water",
    "path_follower",
    "PathFollower",
    "plugin",
    "traversal",
    "Traversal",
];

/// The name of each file in a folder and under it, and its code without comments.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().map(|line| line.split("//").next().unwrap());
        (
            path.display().to_string(),
            code.collect::<Vec<_>>().join("\n"),
        )
    };
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![read(&path)]
            }
        })
        .collect()
}

/// The names that follow `root::` in paths, with a group such as `root::{a::b, c}` opened.
fn named_under<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
    };
    let mut names = Vec::new();
    for rest in code.split(&format!("{root}::")).skip(1) {
        names.push(word(rest));
        let mut depth = 0;
        for (index, letter) in rest.char_indices() {
            depth += match letter {
                '{' => 1,
                '}' => -1,
                _ => 0,
            };
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

fn layer(name: &str) -> Vec<(String, String)> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name))
}

#[test]
fn a_layer_uses_only_those_below_it() {
    assert_eq!(
        named_under("use crate::{a::{b, c}, d}; crate::e::f(g, h)", "crate"),
        ["a", "d", "e"]
    );
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for name in LAYERS {
        for (file, code) in layer(name) {
            for used in named_under(&code, "crate") {
                // What the crate exports by name is a script, or made for one.
                let used_rank = rank(used).or(rank("scripts"));
                assert!(used_rank <= rank(name), "{file} uses crate::{used}");
            }
            let is_a_client = name == "traversal";
            assert!(
                is_a_client || named_under(&code, "surefoot").is_empty(),
                "{file}"
            );
        }
    }
}

#[test]
fn every_folder_is_a_layer_and_none_has_much_over_a_dozen_entries() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut folders = vec![source.clone()];
    while let Some(folder) = folders.pop() {
        let entries = fs::read_dir(&folder).unwrap();
        let entries: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        assert!(entries.len() <= 14, "{}", folder.display());
        for inner in entries.into_iter().filter(|path| path.is_dir()) {
            let is_layer = LAYERS.iter().any(|name| inner.ends_with(name));
            assert!(folder != source || is_layer, "{}", inner.display());
            folders.push(inner);
        }
    }
}

#[test]
fn the_simulation_names_none_of_the_moves() {
    for (file, code) in layer("sim") {
        for name in ["mantle", "vault", "hang", "climb", "slide", "crawl", "swim"] {
            assert!(!code.contains(&format!("\"{name}\"")), "{file}: {name}");
        }
    }
}

#[test]
fn the_two_core_scripts_import_no_optional_one() {
    let core = ["scripts/movement", "scripts/capsule", "scripts/shared"];
    for (file, code) in core.into_iter().flat_map(layer) {
        let roots = ["crate", "scripts", "super"].into_iter();
        for used in roots.flat_map(|root| named_under(&code, root)) {
            assert!(!OPTIONAL.contains(&used), "{file} uses {used}");
        }
    }
}

#[test]
fn nothing_below_the_engine_layer_knows_the_scene_or_logs() {
    let below = LAYERS.into_iter().take_while(|name| *name != "engine");
    for (file, code) in below.flat_map(layer) {
        for used in named_under(&code, "fyrox") {
            assert!(
                ["core", "fxhash"].contains(&used),
                "{file} uses fyrox::{used}"
            );
        }
        assert!(!code.contains("Log::"), "{file} logs");
    }
}

#[test]
fn no_state_hides_in_a_thread() {
    for (file, code) in layer("") {
        // A browser's gamepads, which belong to no character, cannot leave their thread.
        let is_allowed = file.ends_with("devices.rs");
        assert!(is_allowed || !code.contains("thread_local!"), "{file}");
    }
}
