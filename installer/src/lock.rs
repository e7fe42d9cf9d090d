//! Has Cargo resolve the game's dependencies, to versions that the game's Rust can build.

use crate::{
    engine::{self, ENGINE},
    files::{TextFile, Transaction},
    manifest::{self, Manifest},
};
use anyhow::{anyhow, ensure, Context, Result};
use semver::{Version, VersionReq};
use std::{fs, path::Path, process::Command};
use toml_edit::{DocumentMut, Item};

pub const FILE_NAME: &str = "Cargo.lock";

/// A package in the lock file.
pub struct Locked {
    pub name: String,
    pub version: Version,
}

/// Resolver 3 is resolver 2, but passes over versions that need a later Rust. Some of the engine's
/// dependencies have those, and the next `cargo update` would take them.
pub fn prefer_compatible_versions(root: &mut Manifest) {
    let resolver = root
        .document
        .get_mut("workspace")
        .and_then(Item::as_table_like_mut);
    let resolver = resolver.and_then(|workspace| workspace.get_mut("resolver")?.as_value_mut());
    if let Some(resolver) = resolver.filter(|value| value.as_str() == Some("2")) {
        let decor = resolver.decor().clone();
        *resolver = "3".into();
        *resolver.decor_mut() = decor;
        root.changes.push(
            "set resolver = \"3\", so that Cargo picks versions that your Rust can build".into(),
        );
    }
}

pub fn read(root: &Path) -> Result<Vec<Locked>> {
    let path = root.join(FILE_NAME);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let lock: DocumentMut = TextFile::read(&path)?.text.parse().map_err(|_| {
        anyhow!(
            "{} is not valid TOML. Restore it or delete it.",
            path.display()
        )
    })?;
    let packages = lock.get("package").and_then(Item::as_array_of_tables);
    let packages = packages.into_iter().flatten().filter_map(|package| {
        Some(Locked {
            name: package.get("name")?.as_str()?.to_owned(),
            version: package.get("version")?.as_str()?.parse().ok()?,
        })
    });
    Ok(packages.collect())
}

/// Brings the lock file up to date, and returns a line for the user about each change.
pub fn resolve(root: &Path, transaction: &mut Transaction) -> Result<Vec<String>> {
    let path = root.join(FILE_NAME);
    transaction.remember(&path)?;
    let (old_file, old) = (fs::read(&path).ok(), read(root)?);

    eprintln!("Resolving the game's dependencies...");
    let too_new = resolve_and_list_too_new(root)?;
    if !too_new.is_empty() {
        let specs = too_new
            .iter()
            .map(|package| format!("{}@{}", package.name, package.version));
        cargo(root, ["update".to_owned()].into_iter().chain(specs))?;
    }
    let new = read(root)?;
    engine::check_single_copy(root, &new)?;

    let mut changes = Vec::new();
    if old_file != fs::read(&path).ok() {
        changes.push(
            if old_file.is_some() {
                "updated"
            } else {
                "created"
            }
            .to_owned(),
        );
    }
    let has = |lock: &[Locked], package: &Locked| {
        lock.iter()
            .any(|other| other.name == package.name && other.version == package.version)
    };
    for was in old
        .iter()
        .filter(|was| !has(&new, was) && (was.name == ENGINE || has(&too_new, was)))
    {
        if let Some(now) = new
            .iter()
            .find(|now| now.name == was.name && !has(&old, now))
        {
            changes.push(format!(
                "moved {} from {} to {}",
                was.name, was.version, now.version
            ));
        }
    }
    Ok(changes)
}

/// The registry's packages that need a later Rust. An earlier build may have locked some.
fn resolve_and_list_too_new(root: &Path) -> Result<Vec<Locked>> {
    let about = cargo(root, ["-vV".to_owned()])?;
    let field = |name| {
        let value = about.lines().find_map(|line| line.strip_prefix(name));
        value.with_context(|| format!("`cargo -vV` printed no `{name}`"))
    };
    let mut rust: Version = field("release: ")?.parse()?;
    rust.pre = semver::Prerelease::EMPTY;

    let arguments = [
        "metadata",
        "--format-version=1",
        "--filter-platform",
        field("host: ")?,
    ];
    let metadata: serde_json::Value =
        serde_json::from_str(&cargo(root, arguments.map(str::to_owned))?)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let too_new = packages.filter_map(|package| {
        let needed = VersionReq::parse(package["rust_version"].as_str()?).ok()?;
        let is_from_registry = package["source"].as_str()?.starts_with("registry+");
        let locked = Locked {
            name: package["name"].as_str()?.to_owned(),
            version: package["version"].as_str()?.parse().ok()?,
        };
        (is_from_registry && !needed.matches(&rust)).then_some(locked)
    });
    Ok(too_new.collect())
}

fn cargo(root: &Path, arguments: impl IntoIterator<Item = String>) -> Result<String> {
    let mut command = Command::new("cargo");
    command.current_dir(root).arg("--quiet").args(arguments);
    command.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    // `cargo run` passes its toolchain on, and the game may have chosen another.
    if root.join("rust-toolchain.toml").exists() || root.join("rust-toolchain").exists() {
        command.env_remove("RUSTUP_TOOLCHAIN");
    }
    let output = command
        .output()
        .context("cannot run `cargo`. Put it on the PATH")?;
    ensure!(
        output.status.success(),
        "Cargo cannot resolve {} with Surefoot in it. Put right what it says, and run this again:\n{}",
        root.join(manifest::FILE_NAME).display(),
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8(output.stdout)?)
}
