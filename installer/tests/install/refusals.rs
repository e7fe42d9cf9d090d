//! Each of these gets a message with the file and the fix, and leaves every file as it was.

use crate::sandbox::*;
use std::fs;

const FROM_CLONE: &[&str] = &[".", "--path", "../surefoot"];

#[test]
fn another_engine() {
    for (requirement, words) in [
        ("version = '0.36'", "asks for `fyrox` 0.36"),
        ("version = '=1.0.0'", "asks for `fyrox` =1.0.0"),
        ("version = '2.0.0-rc.1'", "asks for `fyrox` 2.0.0-rc.1"),
        ("path = '../Fyrox/fyrox'", "version = \"1.0.1\""),
    ] {
        let game = Sandbox::new();
        game.replace("Cargo.toml", "version = \" 1.0.1\"", requirement);
        game.assert_refused(FROM_CLONE, &["my_game/Cargo.toml", "Fyrox 1.0.1", words]);
    }

    let game = Sandbox::new();
    game.lock_engine("0.36.2", "*");
    game.assert_refused(
        FROM_CLONE,
        &["Cargo.lock has `fyrox` 0.36.2", "cargo update"],
    );
}

#[test]
fn a_second_copy_of_the_engine() {
    let game = Sandbox::new();
    game.publish("old-addon", "1.0.0", "[dependencies]\nfyrox = '0.36'", "");
    game.append("game/Cargo.toml", "old-addon = '1'\n");
    game.assert_refused(
        FROM_CLONE,
        &["more than one `fyrox`", "0.36.2", "Nothing was changed"],
    );
}

#[test]
fn an_executor_that_cannot_be_followed() {
    let game = Sandbox::new();
    let file = "executor-wasm/src/lib.rs";
    for code in [
        "fn main() { Executor::new().run() }",
        "fn main() { let mut e = Executor::new(); set_up(&mut e); e.run() }",
        "fn main() { app().engine.add_plugin(Game) }",
        "fn main() { let mut e = Executor::new() e.add_plugin(Game); e.run() }",
    ] {
        game.write(
            file,
            format!("use fyrox::engine::executor::Executor;\n{code}"),
        );
        game.assert_refused(FROM_CLONE, &[file, "by hand"]);
    }

    // The fix works.
    game.write(
        file,
        "fn main() { app().engine.add_plugin(surefoot::SurefootPlugin) }",
    );
    game.install();
    assert!(game
        .read("executor-wasm/Cargo.toml")
        .contains("fyrox-surefoot"));
}

#[test]
fn surefoot_under_another_name() {
    let game = Sandbox::new();
    let entry = "feet = { package = 'fyrox-surefoot', path = '../../surefoot/game' }\n";
    game.append("executor/Cargo.toml", entry);
    game.assert_refused(FROM_CLONE, &["executor/Cargo.toml", "its own name"]);
}

#[test]
fn damaged_files() {
    for (file, content, fix) in [
        ("game/Cargo.toml", &b"[package\n"[..], "not valid TOML"),
        ("Cargo.lock", b"<<<<<<< HEAD", "Restore it or delete it"),
        (EDITOR, b"// caf\xe9", "Save it as UTF-8"),
    ] {
        let game = Sandbox::new();
        game.write(file, content);
        game.assert_refused(FROM_CLONE, &[file, fix]);
    }

    let game = Sandbox::new();
    fs::remove_dir_all(game.path("executor-android")).unwrap();
    game.assert_refused(
        FROM_CLONE,
        &["executor-android", "Take it out of `members`"],
    );
}

#[test]
fn a_failure_on_the_way_puts_back_what_was_written() {
    let game = Sandbox::new();
    let missing = game.commit_clone() + "-missing";
    let arguments = [".", "--git", &missing];
    game.assert_refused(&arguments, &["Cargo cannot resolve", "Nothing was changed"]);

    let last = game.path("export-cli/src/main.rs");
    let mut permissions = fs::metadata(&last).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&last, permissions).unwrap();
    game.assert_refused(
        FROM_CLONE,
        &["export-cli/src/main.rs is read-only", "Nothing was changed"],
    );
}

#[test]
fn wrong_arguments() {
    let game = Sandbox::new();
    game.write("../other/Cargo.toml", manifest("other", "1.0.0", ""));
    for (arguments, words) in [
        (&[][..], "give the game's folder"),
        (&["nowhere"], "nowhere is not a game's folder"),
        (&["../other"], "is not a Fyrox game"),
        (&["../surefoot"], "Surefoot itself"),
        (&[".", "--path", "."], "is not a clone of Surefoot"),
        (&[".", "--git", "../surefoot"], "use --path for a folder"),
        (&[".", "--tag", "v1"], "--tag needs --git"),
        (
            &[".", "--published", "--path", "../surefoot"],
            "only one of",
        ),
    ] {
        game.assert_refused(arguments, &[words]);
    }
}
