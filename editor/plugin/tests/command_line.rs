//! The `make-character` program, as it is run in a game's folder.

use std::{fs, path::Path, process::Command};

/// Whether it has succeeded, and what it has printed.
fn run(game: &Path, arguments: &[&str]) -> (bool, String) {
    let program = env!("CARGO_BIN_EXE_make-character");
    let output = Command::new(program)
        .args(arguments)
        .current_dir(game)
        .output()
        .unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[test]
fn a_folder_is_made_measured_drawn_and_saved() {
    let game = tempfile::tempdir().unwrap();
    let (game, mannequin) = (
        game.path(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/mannequin.glb"),
    );
    assert!(run(game, &["data"])
        .1
        .contains("Run it in the game's folder"));
    fs::create_dir_all(game.join("data/cast/hero")).unwrap();
    fs::copy(mannequin, game.join("data/cast/hero/Hero.glb")).unwrap();

    let (has_passed, printed) = run(game, &["data/cast", "--sheets", "sheets", "--save"]);
    assert!(
        has_passed && printed.contains("1 of 1 characters look right"),
        "{printed}"
    );
    let running = printed
        .lines()
        .find(|line| line.starts_with("running"))
        .unwrap();
    assert_eq!(running.split_whitespace().nth(1), Some("4.0"));
    let sheet = image::open(game.join("sheets/cast-hero-Hero.glb.png"))
        .unwrap()
        .into_rgb8();
    let left_half = sheet
        .pixels()
        .filter(|pixel| pixel[2] / 2 > pixel[0])
        .count();
    assert!(left_half > 10_000, "{left_half} blue pixels");
    let prefab = fs::read(game.join("data/cast/hero/Hero.player.rgs")).unwrap();

    fs::write(game.join("data/cast/Broken.glb"), "no model").unwrap();
    let (has_passed, printed) = run(game, &["data/cast", "--save"]);
    assert!(
        !has_passed && printed.contains("Broken.glb\" is damaged"),
        "{printed}"
    );
    assert!(printed.contains("is there already"), "{printed}");
    assert_eq!(
        fs::read(game.join("data/cast/hero/Hero.player.rgs")).unwrap(),
        prefab
    );
}
