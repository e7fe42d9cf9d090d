//! Where Surefoot comes from, and games that have it already.

use crate::sandbox::*;
use std::fs;

fn count(game: &Sandbox, text: &str) -> usize {
    let files = game
        .files()
        .into_iter()
        .filter(|(file, _)| file != "Cargo.lock");
    files
        .map(|(_, content)| content.matches(text).count())
        .sum()
}

/// As `cargo add` and the README of 0.1 left a game, with its web and Android executors forgotten.
fn install_by_hand(game: &Sandbox, url: &str) {
    let source = format!("git = \"{url}\", version = \"0.1.0\", default-features = false");
    for package in ["game", "executor", "editor"] {
        let entry = format!("fyrox-surefoot = {{ {source}, features = [\"gamepad\"] }} # legs\n");
        game.append(&format!("{package}/Cargo.toml"), &entry);
    }
    game.append(
        "editor/Cargo.toml",
        &format!("fyrox-surefoot-editor = {{ {source} }}\n"),
    );
    game.replace(
        EXECUTOR,
        "    executor.run",
        &format!("    {PLUGIN_LINE}\n    executor.run"),
    );
    game.replace(
        EDITOR,
        "editor.run",
        "editor.add_game_plugin(surefoot::SurefootPlugin);\n    editor.run",
    );
}

#[test]
fn an_install_by_hand_is_finished_and_keeps_its_source() {
    let game = Sandbox::new();
    let url = game.commit_clone();
    install_by_hand(&game, &url);
    let executor = game.read(EXECUTOR);
    game.install_with(&[]);

    assert_eq!(game.read(EXECUTOR), executor);
    assert_eq!(count(&game, PLUGIN_LINE), 4);
    assert_eq!(count(&game, &url), 5);
    assert_eq!(count(&game, "] } # legs"), 3);
    assert_eq!(
        game.plugins_of("editor"),
        ["Game", "SurefootPlugin", "SurefootEditorPlugin"]
    );
}

#[test]
fn the_source_and_the_gamepad_change_in_every_package() {
    let game = Sandbox::new();
    let url = game.commit_clone();
    install_by_hand(&game, &url);
    game.install_with(&["--git", &url, "--branch", "next/one", "--no-gamepad"]);
    assert_eq!(
        (
            count(&game, "branch = \"next/one\""),
            count(&game, "gamepad")
        ),
        (5, 0)
    );

    game.install_with(&["--path", "../surefoot", "--gamepad"]);
    assert_eq!(
        (
            count(&game, "git ="),
            count(&game, "branch ="),
            count(&game, "gamepad")
        ),
        (0, 0, 4)
    );
    assert!(game
        .read("game/Cargo.toml")
        .contains("path = \"../../surefoot/game\""));

    fs::rename(game.path("../surefoot"), game.path("../moved")).unwrap();
    game.install_with(&["--path", "../moved"]);
    assert_eq!(count(&game, "../moved/"), 5);
    assert_eq!(game.plugins_of("executor"), ["Game", "SurefootPlugin"]);
}

/// Runs the installer as `cargo install` would have left it, and returns the game's root manifest.
fn run_installed(game: &Sandbox, origin: &str) -> String {
    // Beside the build, since a hard link cannot leave its disk.
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = home.path().join("bin/install.exe");
    fs::create_dir(home.path().join("bin")).unwrap();
    fs::hard_link(INSTALLER, &program).unwrap();
    let list = format!("[v1]\n\"fyrox-surefoot-install {VERSION} ({origin})\" = []");
    fs::write(home.path().join(".crates.toml"), list).unwrap();
    succeed(game.command(program).arg("."));
    game.read("Cargo.toml")
}

#[test]
fn a_program_installed_from_git_gives_the_game_that_repository() {
    let game = Sandbox::new();
    let url = game.commit_clone();
    let root = run_installed(&game, &format!("git+{url}?branch=next%2Fone#0123abc"));
    assert!(
        root.contains(&format!("git = \"{url}\"\nbranch = \"next/one\"\n")),
        "{root}"
    );
}

#[test]
fn a_program_installed_from_the_registry_gives_the_game_its_version() {
    let game = Sandbox::new();
    game.publish("fyrox-surefoot", VERSION, "[features]\ngamepad = []", "");
    game.publish("fyrox-surefoot-editor", VERSION, "", "");
    let root = run_installed(&game, "registry+file:///registry");
    assert_eq!(
        root.matches(&format!("version = \"{VERSION}\"")).count(),
        2,
        "{root}"
    );
}
