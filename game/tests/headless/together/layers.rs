//! Knowledge runs one way through the library's folders.

use std::{fs, path::Path};

/// Each layer, and the others that it may use.
const LAYERS: [(&str, &[&str]); 8] = [
    ("geometry", &[]),
    ("skeleton", &["geometry"]),
    ("sim", &["geometry"]),
    ("fit", &["geometry", "skeleton"]),
    ("engine", &["geometry", "skeleton", "sim", "fit"]),
    ("present", &["geometry", "skeleton", "sim", "fit", "engine"]),
    (
        "scripts",
        &["geometry", "skeleton", "sim", "fit", "engine", "present"],
    ),
    (
        "tools",
        &[
            "geometry", "skeleton", "sim", "fit", "engine", "present", "scripts",
        ],
    ),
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
            depth += i32::from(letter == '{') - i32::from(letter == '}');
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
    for (name, below) in LAYERS {
        for (file, code) in layer(name) {
            for used in named_under(&code, "crate") {
                // What the crate exports by name is a script, or made for one.
                let is_export = LAYERS.iter().all(|(layer, _)| *layer != used)
                    && used.starts_with(char::is_uppercase);
                let may_use = used == name
                    || below.contains(&used)
                    || is_export && below.contains(&"present");
                assert!(may_use, "{file} uses crate::{used}");
            }
        }
    }
}

#[test]
fn nothing_below_the_engine_layer_knows_the_scene_or_logs() {
    for (file, code) in ["geometry", "skeleton", "sim", "fit"]
        .into_iter()
        .flat_map(layer)
    {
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
