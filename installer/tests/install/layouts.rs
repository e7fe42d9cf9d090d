//! Games whose packages are not the template's.

use crate::sandbox::*;
use std::fs;

#[test]
fn packages_may_be_deleted_renamed_and_found_by_patterns() {
    let game = Sandbox::new();
    for folder in ["executor-wasm", "executor-android", "game-dylib", "editor"] {
        fs::remove_dir_all(game.path(folder)).unwrap();
    }
    fs::create_dir(game.path("hosts")).unwrap();
    fs::rename(game.path("executor"), game.path("hosts/desktop")).unwrap();
    game.replace("hosts/desktop/Cargo.toml", "../game", "../../game");
    game.replace("hosts/desktop/Cargo.toml", "\"executor\"", "\"play\"");
    game.write("tool/Cargo.toml", manifest("tool", "1.0.0", ""));
    let tool = "fn main() { let mut app = App::new(); app.add_plugin(Log); }";
    game.write("tool/src/main.rs", tool);
    game.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['hosts/*', 'tool']\ndependencies.fyrox = '1'\n",
    );

    // From a member's folder.
    let report = succeed(
        game.command(INSTALLER)
            .args(["game", "--path", "../surefoot"]),
    );
    assert_eq!(game.plugins_of("play"), ["Game", "SurefootPlugin"]);
    assert!(
        report.contains("the editor's tools were left out"),
        "{report}"
    );
    assert!(game.read("game/Cargo.toml").contains("fyrox-surefoot"));
    assert!(!game.read("tool/Cargo.toml").contains("surefoot"));
    assert_eq!(game.read("tool/src/main.rs"), tool);
    assert!(!game.read("Cargo.toml").contains("surefoot-editor"));
    assert!(
        report.contains("export-cli is not in the workspace"),
        "{report}"
    );
}

#[test]
fn a_game_may_be_one_package() {
    let game = Sandbox::new();
    game.write(
        "Cargo.toml",
        manifest("solo", "1.0.0", "[dependencies]\nfyrox = '1'"),
    );
    game.write(
        "src/main.rs",
        "fn main() {\n\tlet mut e = fyrox::engine::executor::Executor::new();\n\te.add_plugin(());\n\te.run()\n}",
    );
    game.install();
    assert_eq!(game.plugins_of("solo"), ["()", "SurefootPlugin"]);
    assert!(game
        .read("src/main.rs")
        .contains("\n\te.add_plugin(surefoot"));
}

#[test]
fn the_clone_may_lie_inside_the_game() {
    let game = Sandbox::new();
    game.write_clone("vendor/surefoot");
    game.install_with(&["--path", "vendor/surefoot"]);
    assert!(game
        .read("Cargo.toml")
        .contains("exclude = [\"vendor/surefoot\"]"));
}

#[test]
fn a_lock_file_that_this_rust_cannot_build_is_mended() {
    let game = Sandbox::new();
    game.lock_engine("1.0.0", "1");
    let report = game.install();
    assert!(
        report.contains("moved platform from 0.3.5 to 0.3.3"),
        "{report}"
    );
    assert!(
        report.contains("moved fyrox from 1.0.0 to 1.0.1"),
        "{report}"
    );
    assert_eq!(game.plugins_of("editor").len(), 3);
}
