//! The game's packages. They are read here and not through `cargo metadata`, which fails on a game
//! whose clone of Surefoot has moved.

use crate::{
    dependencies::LIBRARY,
    files::Edit,
    manifest::{Manifest, FILE_NAME},
};
use anyhow::{ensure, Context, Result};
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// The root's comes first. It may or may not be a package's too.
    pub manifests: Vec<Manifest>,
}

impl Workspace {
    /// Takes the game's folder, the folder of one of its packages, or the manifest in either.
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = if path.is_file() {
            path.to_owned()
        } else {
            path.join(FILE_NAME)
        };
        ensure!(
            manifest.is_file() && manifest.ends_with(FILE_NAME),
            "{} is not a game's folder. Give the one that holds the game's {FILE_NAME}.",
            path.display()
        );
        let folder = dunce::canonicalize(std::path::absolute(manifest)?.with_file_name(""))?;
        let game = Self::containing(&folder)?;
        ensure!(
            game.packages().all(|package| package.package_name() != Some(LIBRARY.name)),
            "{} holds Surefoot itself among its members. Give your game's folder, or move Surefoot \
             from `members` to `exclude`.",
            game.root().path().display()
        );
        Ok(game)
    }

    fn containing(folder: &Path) -> Result<Self> {
        for above in folder
            .ancestors()
            .filter(|above| above.join(FILE_NAME).is_file())
        {
            let root = Manifest::open(above)?;
            if root.is_workspace() {
                let workspace = Self::with_members(root)?;
                if workspace.has(folder) {
                    return Ok(workspace);
                }
            }
        }
        Ok(Self {
            manifests: vec![Manifest::open(folder)?],
        })
    }

    fn with_members(root: Manifest) -> Result<Self> {
        let mut folders = listed_members(&root)?;
        folders.extend(path_dependencies(&root, &root));
        let mut workspace = Self {
            manifests: vec![root],
        };
        while let Some(folder) = folders.pop() {
            if !workspace.has(&folder) {
                let member = Manifest::open(&folder)?;
                folders.extend(path_dependencies(&member, workspace.root()));
                workspace.manifests.push(member);
            }
        }
        workspace.manifests[1..].sort_by(|a, b| a.path().cmp(b.path()));
        Ok(workspace)
    }

    fn has(&self, folder: &Path) -> bool {
        self.manifests
            .iter()
            .any(|manifest| manifest.folder() == folder)
    }

    pub fn root(&self) -> &Manifest {
        &self.manifests[0]
    }

    pub fn root_mut(&mut self) -> &mut Manifest {
        &mut self.manifests[0]
    }

    pub fn packages(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests
            .iter()
            .filter(|manifest| manifest.package_name().is_some())
    }

    /// The folders of packages that lie beside the members, but are not members.
    pub fn outside_packages(&self) -> Vec<PathBuf> {
        let entries = self
            .root()
            .folder()
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let folders = entries.map(|entry| entry.path());
        folders
            .filter(|folder| folder.join(FILE_NAME).is_file() && !self.has(folder))
            .collect()
    }

    pub fn edits(&self) -> Vec<Edit> {
        self.manifests.iter().filter_map(Manifest::edit).collect()
    }
}

fn listed_members(root: &Manifest) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for member in root.strings(&["workspace", "members"]) {
        if member.contains(['*', '?', '[']) {
            let base = glob::Pattern::escape(&root.folder().to_string_lossy());
            let matches = glob::glob(&format!("{base}/{member}")).with_context(|| {
                format!("{} has a bad member `{member}`", root.path().display())
            })?;
            let packages = matches
                .flatten()
                .filter(|folder| folder.join(FILE_NAME).is_file());
            folders.extend(packages.filter(|folder| !is_excluded(folder, root)));
        } else {
            let folder = root.folder().join(member);
            ensure!(
                folder.join(FILE_NAME).is_file(),
                "{} lists `{member}`, which is missing. Take it out of `members`.",
                root.path().display()
            );
            folders.push(folder);
        }
    }
    Ok(folders
        .iter()
        .map(dunce::canonicalize)
        .collect::<Result<_, _>>()?)
}

/// Cargo makes a member of each dependency that lies inside the workspace.
fn path_dependencies(manifest: &Manifest, root: &Manifest) -> Vec<PathBuf> {
    let dependencies = manifest.dependencies();
    (dependencies.iter())
        .filter(|dependency| !dependency.package().starts_with(LIBRARY.name))
        .filter_map(|dependency| dependency.entry.get("path")?.as_str())
        .filter_map(|path| dunce::canonicalize(manifest.folder().join(path)).ok())
        .filter(|folder| folder.starts_with(root.folder()) && !is_excluded(folder, root))
        .collect()
}

pub fn is_excluded(folder: &Path, root: &Manifest) -> bool {
    let excluded = root.strings(&["workspace", "exclude"]);
    excluded
        .iter()
        .any(|path| folder.starts_with(root.folder().join(path)))
}
