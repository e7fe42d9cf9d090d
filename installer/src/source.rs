//! Where a game takes Surefoot from.

use crate::{
    dependencies::{Package, LIBRARY},
    files,
    manifest::Manifest,
};
use anyhow::{ensure, Context, Result};
use percent_encoding::percent_decode_str;
use std::{
    fmt,
    path::{Path, PathBuf},
};
use toml_edit::{DocumentMut, Item};

/// The keys of a dependency that say where it comes from.
pub const SOURCE_KEYS: [&str; 6] = ["version", "path", "git", "branch", "tag", "rev"];

pub enum Source {
    /// The root folder of a clone.
    Clone(PathBuf),
    Git {
        url: String,
        reference: Option<GitReference>,
    },
    /// A version requirement.
    Published(String),
}

pub struct GitReference {
    /// `branch`, `tag` or `rev`.
    pub key: String,
    pub name: String,
}

impl Source {
    pub fn clone_at(folder: &Path) -> Result<Self> {
        let library = Manifest::open(&folder.join(LIBRARY.folder));
        ensure!(
            library.is_ok_and(|manifest| manifest.package_name() == Some(LIBRARY.name)),
            "{} is not a clone of Surefoot. Give --path the folder that holds Surefoot's README.md",
            folder.display()
        );
        Ok(Self::Clone(dunce::canonicalize(folder)?))
    }

    pub fn git(url: String) -> Result<Self> {
        ensure!(
            url.contains("://"),
            "`{url}` is not a URL. Start it with https://, ssh:// or file://, or use --path for a folder"
        );
        Ok(Self::Git {
            url,
            reference: None,
        })
    }

    pub fn published() -> Self {
        Self::Published(env!("CARGO_PKG_VERSION").to_owned())
    }

    /// What `cargo install` took this program from, or else the clone that it was built in.
    pub fn of_this_program() -> Result<Self> {
        // `cargo run` names the folder anew, in case the clone has moved since the build.
        let run_from = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let mut folders = run_from
            .into_iter()
            .chain([env!("CARGO_MANIFEST_DIR").into()]);
        let built_in = || folders.find_map(|folder| Self::clone_at(folder.parent()?).ok());
        Self::installed_from().or_else(built_in).context(
            "the clone that this program was built in is gone. Say where the game should take \
             Surefoot from, with --path, --git or --published.",
        )
    }

    /// `cargo install` lists its packages beside its `bin` folder, as `NAME VERSION (KIND+URL)`.
    fn installed_from() -> Option<Self> {
        let program = std::env::current_exe().ok()?;
        let list = program.parent()?.parent()?.join(".crates.toml");
        let list: DocumentMut = std::fs::read_to_string(list).ok()?.parse().ok()?;
        let this_program = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
        let mut packages = list.get("v1")?.as_table()?.iter();
        let origin =
            packages.find_map(|(id, _)| id.strip_prefix(this_program)?.strip_suffix(')'))?;
        match origin.split_once('+')? {
            ("registry" | "sparse", _) => Some(Self::published()),
            ("git", location) => {
                let (location, _commit) = location.split_once('#')?;
                let (url, query) = location.split_once('?').unwrap_or((location, ""));
                let reference = query.split_once('=').map(|(key, name)| GitReference {
                    key: key.to_owned(),
                    name: percent_decode_str(name).decode_utf8_lossy().into_owned(),
                });
                Some(Self::Git {
                    url: url.to_owned(),
                    reference,
                })
            }
            _ => None,
        }
    }

    /// The source that an entry for the library names, unless that is a clone which is gone.
    pub fn of_entry(entry: &Item, manifest_folder: &Path) -> Option<Self> {
        let text = |key: &str| entry.get(key)?.as_str().map(str::to_owned);
        if let Some(path) = text("path") {
            return Self::clone_at(&manifest_folder.join(path).join("..")).ok();
        }
        if let Some(url) = text("git") {
            let reference = ["branch", "tag", "rev"].into_iter().find_map(|key| {
                Some(GitReference {
                    key: key.to_owned(),
                    name: text(key)?,
                })
            });
            return Some(Self::Git { url, reference });
        }
        let version = entry
            .as_str()
            .map(str::to_owned)
            .or_else(|| text("version"));
        version.map(Self::Published)
    }

    /// The keys and values that name this source in a manifest.
    pub fn fields(&self, package: &Package, manifest_folder: &Path) -> Vec<(&str, String)> {
        match self {
            Self::Clone(root) => {
                vec![(
                    "path",
                    files::relative(&root.join(package.folder), manifest_folder),
                )]
            }
            Self::Git { url, reference } => {
                let mut fields = vec![("git", url.clone())];
                if let Some(reference) = reference {
                    fields.push((&reference.key, reference.name.clone()));
                }
                fields
            }
            Self::Published(version) => vec![("version", version.clone())],
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clone(root) => write!(f, "the clone at {}", root.display()),
            Self::Git {
                url,
                reference: None,
            } => write!(f, "{url}"),
            Self::Git {
                url,
                reference: Some(GitReference { key, name }),
            } => {
                write!(f, "{url} at {key} {name}")
            }
            Self::Published(version) => write!(f, "the published version {version}"),
        }
    }
}
