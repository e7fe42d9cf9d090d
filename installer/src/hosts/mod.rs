//! Finds the hosts, which are the executors and the editor, and adds Surefoot's plugins to them.

mod finder;
mod names;
mod tokens;

use crate::{
    engine::{EDITOR, ENGINE},
    files::{Edit, TextFile},
    manifest::Manifest,
    workspace::Workspace,
};
use anyhow::{bail, ensure, Context, Result};
use finder::Helper;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, PartialEq)]
pub enum HostKind {
    Executor,
    Editor,
}

#[derive(Clone, Copy, PartialEq)]
enum Plugin {
    Game,
    Editor,
}

impl Plugin {
    fn type_name(self) -> &'static str {
        match self {
            Self::Game => "SurefootPlugin",
            Self::Editor => "SurefootEditorPlugin",
        }
    }
}

/// A variable that holds an executor or the editor.
struct Host {
    kind: HostKind,
    variable: String,
    is_mutable: bool,
    missing: Vec<Plugin>,
    /// The byte at which the statement ends that the plugins should follow.
    offset: usize,
}

impl Host {
    fn new_lines(&self, library: &str, editor_plugin: &str) -> Vec<String> {
        let variable = &self.variable;
        let mut lines = Vec::new();
        if !self.is_mutable && !self.missing.is_empty() {
            lines.push(format!("let mut {variable} = {variable};"));
        }
        for plugin in &self.missing {
            let name = plugin.type_name();
            lines.push(match (plugin, self.kind) {
                (Plugin::Game, HostKind::Executor) => {
                    format!("{variable}.add_plugin({library}::{name});")
                }
                (Plugin::Game, HostKind::Editor) => {
                    format!("{variable}.add_game_plugin({library}::{name});")
                }
                (Plugin::Editor, _) => {
                    format!("{variable}.add_editor_plugin({editor_plugin}::{name}::default());")
                }
            });
        }
        lines
    }
}

/// The hosts in one package.
#[derive(Default)]
pub struct Hosts {
    files: Vec<(TextFile, Vec<Host>)>,
    /// Those that are in no variable, in files to which the user has added the plugin.
    set_up_by_hand: Vec<HostKind>,
}

impl Hosts {
    pub fn has(&self, kind: HostKind) -> bool {
        let mut hosts = self.files.iter().flat_map(|(_, hosts)| hosts);
        self.set_up_by_hand.contains(&kind) || hosts.any(|host| host.kind == kind)
    }

    pub fn is_empty(&self) -> bool {
        !self.has(HostKind::Executor) && !self.has(HostKind::Editor)
    }

    /// Takes the names by which the package knows Surefoot's two crates.
    pub fn add_plugins(self, library: &str, editor_plugin: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (file, mut hosts) in self.files {
            let (mut new_text, mut changes) = (file.text.clone(), Vec::new());
            // From the end, so that the other offsets stay true.
            hosts.sort_by_key(|host| std::cmp::Reverse(host.offset));
            for host in hosts {
                let lines = host.new_lines(library, editor_plugin);
                insert_statements(&mut new_text, host.offset, &lines);
                changes.splice(..0, lines.iter().map(|line| format!("added {line}")));
            }
            if !changes.is_empty() {
                edits.push(Edit {
                    file,
                    new_text,
                    changes,
                });
            }
        }
        edits
    }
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

/// What the whole game says about the meaning of each file.
pub struct Scanner {
    /// The names by which the game's code knows the engine and the editor.
    engine_crates: BTreeSet<String>,
    helpers: Vec<Helper>,
}

impl Scanner {
    pub fn new(game: &Workspace) -> Result<Self> {
        let mut engine_crates = BTreeSet::new();
        for name in [ENGINE, EDITOR, "fyrox-impl"] {
            engine_crates.insert(name.replace('-', "_"));
            for manifest in &game.manifests {
                let entries = game.entries_for(manifest, name);
                engine_crates.extend(entries.iter().map(|found| found.key.replace('-', "_")));
            }
        }
        let mut helpers = Vec::new();
        for package in game.packages() {
            for file in rust_files(package.source_roots(), &["Surefoot"])? {
                if let Ok(syntax) = syn::parse_file(&file.text) {
                    helpers.extend(finder::helpers(syntax));
                }
            }
        }
        Ok(Self {
            engine_crates,
            helpers,
        })
    }

    pub fn hosts_in(&self, package: &Manifest) -> Result<Hosts> {
        let mut hosts = Hosts::default();
        let mut unexplained = None;
        for file in rust_files(
            package.source_roots(),
            &["Executor", "Editor", "add_plugin"],
        )? {
            let path = file.path.display();
            let syntax = match syn::parse_file(&file.text) {
                Ok(syntax) => syntax,
                Err(_) if !tokens::mentions(&file.text, &["Executor", "Editor"]) => continue,
                Err(error) => bail!("{path} is not valid Rust: {error}. Correct it first."),
            };
            let found = finder::find(syntax, &file.text, self).with_context(|| {
                format!("{path} has syntax that this program cannot edit. Follow the manual steps in docs/install.md.")
            })?;
            ensure!(
                found.unbound.is_empty() || found.has_plugin,
                "{path} makes an executor or an editor without putting it in a variable. Write it as \
                 `let mut executor = Executor::new(..);` outside any macro, or add \
                 `surefoot::SurefootPlugin` there by hand. Then run this again."
            );
            // A program with a loop of its own may keep its engine anywhere.
            match found
                .adds_plugins_to
                .filter(|_| found.hosts.is_empty() && package.is_program())
            {
                Some(kind) if found.has_plugin => hosts.set_up_by_hand.push(kind),
                Some(_) => unexplained = Some(file.path.clone()),
                None => {}
            }
            hosts.set_up_by_hand.extend(found.unbound);
            hosts.files.push((file, found.hosts));
        }
        if let Some(path) = unexplained.filter(|_| hosts.is_empty()) {
            bail!(
                "{} adds plugins to an engine that is not in a variable of its own. Add \
                 `surefoot::SurefootPlugin` there by hand, and run this again.",
                path.display()
            );
        }
        Ok(hosts)
    }
}

/// Whether a package that is not installed into looks like an executor or an editor.
pub fn may_hold_a_host(folder: &Path) -> bool {
    let files = rust_files(vec![folder.join("src")], &["Executor::", "Editor::"]);
    files.is_ok_and(|files| !files.is_empty())
}

/// The Rust files under some folders that contain one of some words.
fn rust_files(roots: Vec<PathBuf>, words: &[&str]) -> Result<Vec<TextFile>> {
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
    let mut files = Vec::new();
    for path in paths {
        let file = TextFile::read(&path)?;
        if words.iter().any(|word| file.text.contains(word)) {
            files.push(file);
        }
    }
    Ok(files)
}
