//! The steps in docs/install.md are the installer's.

use crate::sandbox::*;
use std::collections::BTreeMap;

/// The lines of the code blocks under "By hand", for each file that a comment above them names.
fn manual_steps() -> BTreeMap<String, Vec<String>> {
    let page = include_str!("../../../docs/install.md");
    let section = page
        .split("\n## ")
        .find(|section| section.starts_with("By hand"))
        .unwrap();
    let mut steps = BTreeMap::<_, Vec<_>>::new();
    for block in section.split("```").skip(1).step_by(2) {
        let mut files = Vec::new();
        for line in block.lines().skip(1) {
            if line.starts_with(['#', '/']) {
                let is_file = |word: &&str| word.ends_with(".toml") || word.ends_with(".rs");
                files.extend(line.split([' ', ',', ':']).filter(is_file));
            } else if line.is_empty() {
                files.clear();
            } else {
                for file in &files {
                    steps
                        .entry(file.to_string())
                        .or_default()
                        .push(line.to_owned());
                }
            }
        }
    }
    steps
}

#[test]
fn the_installer_adds_the_manuals_lines_and_reports_each_file() {
    let game = Sandbox::new();
    let before = game.files();
    let report = game.install();

    let mut added = BTreeMap::new();
    for (file, text) in game.files() {
        let is_changed = before.get(&file) != Some(&text);
        assert_eq!(
            report.lines().any(|line| line == file),
            is_changed,
            "{file} in {report}"
        );
        if is_changed && file != "Cargo.lock" {
            added.insert(file.clone(), added_lines(&before[&file], &text));
        }
    }
    assert_eq!(added, manual_steps());
    assert_eq!(game.plugins_of("executor"), ["Game", "SurefootPlugin"]);
    assert_eq!(
        game.plugins_of("editor"),
        ["Game", "SurefootPlugin", "SurefootEditorPlugin"]
    );
}
