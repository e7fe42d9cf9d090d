//! Finds the hosts, which are the executors and the editor, and adds Surefoot's plugins to them.

mod finder;
mod tokens;

use crate::{
    files::{Edit, TextFile},
    manifest::Manifest,
};
use anyhow::{ensure, Result};
use finder::Host;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, PartialEq)]
pub enum HostKind {
    Executor,
    Editor,
}

/// The hosts in one package.
#[derive(Default)]
pub struct Hosts {
    pub kinds: Vec<HostKind>,
    /// These give every host the plugins that it lacks.
    pub edits: Vec<Edit>,
}

impl Hosts {
    /// Fails on a host that cannot be edited, since a game would silently lose its scripts there.
    pub fn of(package: &Manifest) -> Result<Self> {
        let mut all = Self::default();
        for file in rust_files(package.source_roots())? {
            let code = tokens::words(&file.text);
            let hosts = finder::hosts(&code);
            if let Some(kind) = finder::mentioned_host(&code).filter(|_| hosts.is_empty()) {
                ensure!(
                    tokens::contains(&code, "SurefootPlugin"),
                    "{} sets up an executor or an editor in a way that this program cannot follow. \
                     Add `surefoot::SurefootPlugin` there by hand, beside the game's own plugin, and \
                     run this again.",
                    file.path.display()
                );
                all.kinds.push(kind);
            }
            all.kinds.extend(hosts.iter().map(|host| host.kind));
            all.edits.extend(add_plugins(file, &hosts));
        }
        Ok(all)
    }
}

fn add_plugins(file: TextFile, hosts: &[Host]) -> Option<Edit> {
    let mut new_text = file.text.clone();
    // From the end, so that the other offsets stay true.
    for host in hosts.iter().rev() {
        insert_statements(&mut new_text, host.offset, &host.new_lines);
    }
    let lines = hosts.iter().flat_map(|host| &host.new_lines);
    let changes: Vec<_> = lines.map(|line| format!("added {line}")).collect();
    (!changes.is_empty()).then_some(Edit {
        file,
        new_text,
        changes,
    })
}

/// Puts statements on lines of their own after the one that ends at `offset`, and after its comment.
fn insert_statements(text: &mut String, offset: usize, statements: &[String]) {
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = text[offset..]
        .find('\n')
        .map_or(text.len(), |newline| offset + newline);
    let rest_of_line = text[offset..line_end].trim();
    let (place, separator) = if rest_of_line.is_empty() || rest_of_line.starts_with("//") {
        let next_line = text[line_end..]
            .lines()
            .find(|line| !line.trim().is_empty());
        let next_statement = next_line.filter(|line| !line.trim_start().starts_with('}'));
        let model = next_statement.unwrap_or(&text[line_start..line_end]);
        let indent = &model[..model.len() - model.trim_start().len()];
        (line_end, format!("\n{indent}"))
    } else {
        (offset, " ".to_owned())
    };
    for statement in statements.iter().rev() {
        text.insert_str(place, &format!("{separator}{statement}"));
    }
}

/// Whether a package that is not installed into looks like an executor or an editor.
pub fn may_hold_a_host(folder: &Path) -> bool {
    let files = rust_files(vec![folder.join("src")]).unwrap_or_default();
    (files.iter()).any(|file| finder::mentioned_host(&tokens::words(&file.text)).is_some())
}

/// The Rust files under some folders.
fn rust_files(roots: Vec<PathBuf>) -> Result<Vec<TextFile>> {
    let mut paths = BTreeSet::new();
    for root in roots.iter().filter(|root| root.exists()) {
        // Text editors and macOS leave hidden files beside the code.
        let is_shown =
            |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        for entry in walkdir::WalkDir::new(root)
            .into_iter()
            .filter_entry(is_shown)
        {
            let path = entry?.into_path();
            if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
                paths.insert(dunce::canonicalize(path)?);
            }
        }
    }
    paths.iter().map(|path| TextFile::read(path)).collect()
}
