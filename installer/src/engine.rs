//! Checks that a game is on the engine that Surefoot is made for.

use crate::{
    lock::{self, Locked},
    manifest::{Dependency, Manifest},
    workspace::Workspace,
};
use anyhow::{bail, ensure, Result};
use semver::{Version, VersionReq};
use std::path::Path;

pub const ENGINE: &str = "fyrox";
pub const EDITOR: &str = "fyroxed_base";

/// The library asks for this version, or a later patch of it.
const OLDEST: Version = Version::new(1, 0, 1);
/// More patches than any release of the engine has had.
const LAST_PATCH: u64 = 99;

pub fn check_requirements(game: &Workspace) -> Result<()> {
    let locked = lock::read(game.root().folder())?;
    let mut uses_engine = false;
    for manifest in &game.manifests {
        for name in [ENGINE, EDITOR] {
            for dependency in manifest.entries_for(name) {
                uses_engine = true;
                check_origin(game, manifest, name, &dependency)?;
                check_version(game, manifest, name, &dependency, &locked)?;
            }
        }
    }
    ensure!(
        uses_engine,
        "{} is not a Fyrox game: none of its packages depends on `{ENGINE}`. Give your game's folder.",
        game.root().path().display()
    );
    Ok(())
}

/// Surefoot takes the engine from the registry. A game with another copy must send it there too.
fn check_origin(
    game: &Workspace,
    manifest: &Manifest,
    name: &str,
    dependency: &Dependency,
) -> Result<()> {
    let is_patched = game.root().get(&["patch", "crates-io", name]).is_some();
    for key in ["path", "git"] {
        if dependency.entry.get(key).is_some() && !is_patched {
            bail!(
                "{} takes `{name}` from a `{key}`, and Surefoot needs the released Fyrox {OLDEST}. \
                 Replace that `{key}` with `version = \"{OLDEST}\"` for each of the engine's packages. \
                 If your copy is a {OLDEST}, you can name it under `[patch.crates-io]` instead.",
                manifest.path().display()
            );
        }
    }
    Ok(())
}

fn check_version(
    game: &Workspace,
    manifest: &Manifest,
    name: &str,
    dependency: &Dependency,
    locked: &[Locked],
) -> Result<()> {
    // Cargo reports a requirement that cannot be read.
    let Some(Ok(wanted)) = dependency.version().map(VersionReq::parse) else {
        return Ok(());
    };
    ensure!(
        (OLDEST.patch..=LAST_PATCH).any(|patch| wanted.matches(&Version { patch, ..OLDEST })),
        "{} asks for `{name}` {}, and this Surefoot needs Fyrox {OLDEST}. Move the game to that \
         version first.",
        manifest.path().display(),
        dependency.version().unwrap_or_default().trim()
    );
    for Locked { version, .. } in locked.iter().filter(|package| package.name == name) {
        let is_same_release = (version.major, version.minor) == (OLDEST.major, OLDEST.minor);
        ensure!(
            is_same_release || !wanted.matches(version),
            "{} has `{name}` {version}, and this Surefoot needs Fyrox {OLDEST}. Move the game to \
             that version first, with `cargo update {name} --precise {OLDEST}`.",
            game.root().folder().join(lock::FILE_NAME).display()
        );
    }
    Ok(())
}

/// With two copies of the engine, Surefoot's types would not be the game's.
pub fn check_single_copy(root: &Path, locked: &[Locked]) -> Result<()> {
    for name in [ENGINE, EDITOR] {
        let copies = locked.iter().filter(|package| package.name == name);
        let versions: Vec<_> = copies.map(|package| package.version.to_string()).collect();
        ensure!(
            versions.len() <= 1,
            "{} would get more than one `{name}`: {}. Have every package and `[patch]` of the game \
             use the same Fyrox {OLDEST}.",
            root.join(lock::FILE_NAME).display(),
            versions.join(" and ")
        );
    }
    Ok(())
}
