//! One `Cargo.toml`, which keeps its formatting and comments through edits.

use crate::files::{Edit, TextFile};
use anyhow::{anyhow, Result};
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item};

pub const FILE_NAME: &str = "Cargo.toml";
pub const DEPENDENCIES: &[&str] = &["dependencies"];
pub const WORKSPACE_DEPENDENCIES: &[&str] = &["workspace", "dependencies"];

pub struct Manifest {
    file: TextFile,
    pub document: DocumentMut,
    /// A line for the user about each edit of `document`.
    pub changes: Vec<String>,
}

/// An entry in one of a manifest's tables of dependencies.
pub struct Dependency<'a> {
    /// The keys that lead to the table.
    pub table: Vec<&'a str>,
    pub key: &'a str,
    pub entry: &'a Item,
}

impl Dependency<'_> {
    /// The package's name, which the entry may give another.
    pub fn package(&self) -> &str {
        let renamed = self.entry.get("package").and_then(Item::as_str);
        renamed.unwrap_or(self.key)
    }

    pub fn version(&self) -> Option<&str> {
        self.entry.get("version").unwrap_or(self.entry).as_str()
    }
}

impl Manifest {
    pub fn open(folder: &Path) -> Result<Self> {
        let file = TextFile::read(&folder.join(FILE_NAME))?;
        let document = file.text.parse().map_err(|error| {
            anyhow!(
                "{} is not valid TOML. Correct it first.\n{error}",
                file.path.display()
            )
        })?;
        Ok(Self {
            file,
            document,
            changes: Vec::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(self.path())
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter()
            .try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// The strings of an array, or none if it is missing.
    pub fn strings(&self, keys: &[&str]) -> Vec<&str> {
        let array = self.get(keys).and_then(Item::as_array);
        array
            .into_iter()
            .flatten()
            .filter_map(|value| value.as_str())
            .collect()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get(&["package", "name"])?.as_str()
    }

    pub fn is_workspace(&self) -> bool {
        self.get(&["workspace"]).is_some()
    }

    pub fn is_dynamic_library(&self) -> bool {
        let types = self.strings(&["lib", "crate-type"]);
        types.contains(&"cdylib") || types.contains(&"dylib")
    }

    /// The folders and files that hold the package's code, but for its tests.
    pub fn source_roots(&self) -> Vec<PathBuf> {
        let mut targets: Vec<&Item> = self.get(&["lib"]).into_iter().collect();
        for kind in ["bin", "example"] {
            targets.extend((0..).map_while(|index: usize| self.get(&[kind])?.get(index)));
        }
        let paths = targets
            .into_iter()
            .filter_map(|target| target.get("path")?.as_str());
        let roots = ["src", "examples"].into_iter().chain(paths);
        roots.map(|path| self.folder().join(path)).collect()
    }

    /// The entries of every table: the workspace's, and the package's of each kind and platform.
    pub fn dependencies(&self) -> Vec<Dependency<'_>> {
        let mut tables = vec![WORKSPACE_DEPENDENCIES.to_vec()];
        for kind in ["dependencies", "dev-dependencies", "build-dependencies"] {
            tables.push(vec![kind]);
            let platforms = self.entries(&["target"]);
            tables.extend(
                platforms
                    .into_iter()
                    .map(|(platform, _)| vec!["target", platform, kind]),
            );
        }
        let mut dependencies = Vec::new();
        for table in tables {
            for (key, entry) in self.entries(&table) {
                dependencies.push(Dependency {
                    table: table.clone(),
                    key,
                    entry,
                });
            }
        }
        dependencies
    }

    /// The entries for the package of that name.
    pub fn entries_for(&self, package: &str) -> Vec<Dependency<'_>> {
        let mut entries = self.dependencies();
        entries.retain(|entry| entry.package() == package);
        entries
    }

    /// Whether this manifest's own package depends on the one of that name.
    pub fn uses(&self, package: &str) -> bool {
        (self.entries_for(package).iter()).any(|entry| entry.table != WORKSPACE_DEPENDENCIES)
    }

    fn entries(&self, keys: &[&str]) -> Vec<(&str, &Item)> {
        let table = self.get(keys).and_then(Item::as_table_like);
        table.into_iter().flat_map(|table| table.iter()).collect()
    }

    pub fn edit(&self) -> Option<Edit> {
        (!self.changes.is_empty()).then(|| Edit {
            file: self.file.clone(),
            new_text: self.document.to_string(),
            changes: self.changes.clone(),
        })
    }
}
