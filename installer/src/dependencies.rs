//! Surefoot's entries in the game's manifests.
//!
//! A new entry is inherited from the workspace, which names the source once. An entry that a
//! package has already stays where it is, and is brought into line.

use crate::{
    files,
    manifest::{Dependency, Manifest, DEPENDENCIES, WORKSPACE_DEPENDENCIES},
    source::{Source, SOURCE_KEYS},
    workspace::{self, Workspace},
};
use anyhow::{ensure, Context, Result};
use semver::{Version, VersionReq};
use toml_edit::{value, Array, InlineTable, Item, Table, TableLike};

/// One of Surefoot's packages.
#[derive(PartialEq)]
pub struct Package {
    pub name: &'static str,
    /// In a clone.
    pub folder: &'static str,
}

pub const LIBRARY: Package = Package {
    name: "fyrox-surefoot",
    folder: "game",
};

pub const EDITOR_PLUGIN: Package = Package {
    name: "fyrox-surefoot-editor",
    folder: "editor/plugin",
};

const GAMEPAD: &str = "gamepad";

/// What one of the game's packages must depend on.
pub struct Needs {
    pub library: bool,
    pub editor_plugin: bool,
}

/// Where the game takes Surefoot from now.
pub fn source(game: &Workspace) -> Option<Source> {
    library_entries(game)
        .find_map(|(manifest, found)| Source::of_entry(found.entry, manifest.folder()))
}

/// Whether the game has gamepads now, if it has Surefoot.
pub fn gamepad(game: &Workspace) -> Option<bool> {
    let choices = library_entries(game).map(|(_, found)| has_gamepad(found.entry));
    choices.reduce(|a, b| a || b)
}

fn library_entries(game: &Workspace) -> impl Iterator<Item = (&Manifest, Dependency<'_>)> {
    game.manifests.iter().flat_map(|manifest| {
        let entries = manifest.entries_for(LIBRARY.name);
        entries.into_iter().map(move |found| (manifest, found))
    })
}

fn has_gamepad(entry: &Item) -> bool {
    let features = entry.get("features").and_then(Item::as_array);
    features
        .into_iter()
        .flatten()
        .any(|feature| feature.as_str() == Some(GAMEPAD))
}

fn has_entry(manifest: &Manifest, table: &[&str], package: &Package) -> bool {
    (manifest.entries_for(package.name).iter()).any(|found| found.table == table)
}

/// `needs` is in the order of the game's packages.
pub fn add(game: &mut Workspace, needs: &[Needs], source: &Source, gamepad: bool) -> Result<()> {
    let first_package = game.manifests.len() - needs.len();
    for (package, gamepad) in [(&LIBRARY, gamepad), (&EDITOR_PLUGIN, false)] {
        let wanted = Wanted {
            package,
            source,
            gamepad,
        };
        for manifest in &mut game.manifests {
            // The lines that add the plugins call the crates by their own names.
            ensure!(
                (manifest.entries_for(package.name).iter()).all(|found| found.key == package.name),
                "{} gives `{}` another name. Give it its own name back, or install by hand.",
                manifest.path().display(),
                package.name
            );
            wanted.update_entries(manifest);
        }
        for (index, needs) in (first_package..).zip(needs) {
            let is_needed = if *package == LIBRARY {
                needs.library
            } else {
                needs.editor_plugin
            };
            if is_needed && !has_entry(&game.manifests[index], DEPENDENCIES, package) {
                wanted.add_entry(game, index)?;
            }
        }
    }
    exclude_inner_clone(game.root_mut(), source)
}

/// What the entries for one of Surefoot's packages should say.
struct Wanted<'a> {
    package: &'a Package,
    source: &'a Source,
    gamepad: bool,
}

impl Wanted<'_> {
    fn add_entry(&self, game: &mut Workspace, index: usize) -> Result<()> {
        let name = self.package.name;
        if !game.root().is_workspace() {
            let entry = self.new_entry(game.root());
            return insert(game.root_mut(), DEPENDENCIES, name, entry);
        }
        if !has_entry(game.root(), WORKSPACE_DEPENDENCIES, self.package) {
            let entry = self.new_entry(game.root());
            insert(game.root_mut(), WORKSPACE_DEPENDENCIES, name, entry)?;
        }
        let inherited = InlineTable::from_iter([("workspace", true)]);
        insert(&mut game.manifests[index], DEPENDENCIES, name, inherited)
    }

    fn new_entry(&self, manifest: &Manifest) -> InlineTable {
        let mut entry = InlineTable::from_iter(self.source.fields(self.package, manifest.folder()));
        // The game's own features then choose between static and dynamic linking.
        entry.insert("default-features", false.into());
        if self.gamepad {
            entry.insert("features", Array::from_iter([GAMEPAD]).into());
        }
        entry
    }

    fn update_entries(&self, manifest: &mut Manifest) {
        let entries = manifest.entries_for(self.package.name);
        let places: Vec<Vec<String>> = (entries.iter())
            .map(|found| {
                found
                    .table
                    .iter()
                    .chain([&found.key])
                    .map(|key| key.to_string())
                    .collect()
            })
            .collect();
        let fields = self.source.fields(self.package, manifest.folder());
        for keys in places {
            let entry = keys
                .iter()
                .fold(manifest.document.as_item_mut(), |item, key| &mut item[key]);
            for change in self.update_entry(entry, &fields) {
                manifest
                    .changes
                    .push(format!("{}: {change}", self.package.name));
            }
        }
    }

    fn update_entry(&self, entry: &mut Item, fields: &[(&str, String)]) -> Vec<String> {
        if let Some(version) = entry.as_value_mut().filter(|version| version.is_str()) {
            let mut table =
                InlineTable::from_iter([("version", version.as_str().unwrap_or_default())]);
            *table.decor_mut() = version.decor().clone();
            *version = table.into();
        }
        let had_gamepad = has_gamepad(entry);
        let Some(table) = entry.as_table_like_mut() else {
            return Vec::new();
        };

        let mut changes = Vec::new();
        let is_inherited = table.contains_key("workspace");
        if !is_inherited {
            changes.extend(set_source(table, fields));
            if table.get("default-features").and_then(Item::as_bool) != Some(false) {
                table.insert("default-features", value(false));
                changes.push("set default-features = false".to_owned());
            }
        }
        if had_gamepad && !self.gamepad {
            remove_gamepad(table);
            changes.push("removed the gamepad feature".to_owned());
        } else if !had_gamepad && self.gamepad && !is_inherited {
            let features = table.entry("features").or_insert(value(Array::new()));
            features
                .as_array_mut()
                .into_iter()
                .for_each(|features| features.push(GAMEPAD));
            changes.push("added the gamepad feature".to_owned());
        }

        // Mends the spaces round the commas, except in a table of several lines, which may hold comments.
        if let Some(inline) = entry.as_inline_table_mut() {
            if !changes.is_empty() && !inline.to_string().contains('\n') {
                inline.fmt();
            }
        }
        changes
    }
}

fn set_source(entry: &mut dyn TableLike, fields: &[(&str, String)]) -> Option<String> {
    let says = |key: &str, text: &str| entry.get(key).and_then(Item::as_str) == Some(text);
    let is_wanted = |key: &str| fields.iter().any(|(wanted, _)| *wanted == key);
    // `cargo add` writes a version beside a path or a URL. That is harmless until it is out of date.
    let is_harmless = |key: &str| key == "version" && allows_this_version(entry.get(key));
    let is_right = fields.iter().all(|(key, text)| says(key, text))
        && (SOURCE_KEYS.into_iter())
            .all(|key| !entry.contains_key(key) || is_wanted(key) || is_harmless(key));
    if is_right {
        return None;
    }

    for key in SOURCE_KEYS.into_iter().filter(|key| !is_wanted(key)) {
        entry.remove(key);
    }
    for (key, text) in fields {
        let field = entry.entry(key).or_insert(value(text));
        let decor = field.as_value().map(|old| old.decor().clone());
        let mut new = toml_edit::Value::from(text);
        *new.decor_mut() = decor.unwrap_or_default();
        *field = Item::Value(new);
    }
    let fields: Vec<_> = fields
        .iter()
        .map(|(key, text)| format!("{key} = {text:?}"))
        .collect();
    Some(format!("set the source to {}", fields.join(", ")))
}

fn allows_this_version(requirement: Option<&Item>) -> bool {
    let requirement = requirement.and_then(Item::as_str).map(VersionReq::parse);
    match (requirement, Version::parse(env!("CARGO_PKG_VERSION"))) {
        (Some(Ok(requirement)), Ok(version)) => requirement.matches(&version),
        _ => false,
    }
}

fn remove_gamepad(entry: &mut dyn TableLike) {
    if let Some(features) = entry.get_mut("features").and_then(Item::as_array_mut) {
        features.retain(|feature| feature.as_str() != Some(GAMEPAD));
        if features.is_empty() {
            entry.remove("features");
        }
    }
}

/// Adds an entry in the style of its neighbours: on one line, or under a header of its own.
fn insert(manifest: &mut Manifest, table: &[&str], key: &str, entry: InlineTable) -> Result<()> {
    let header = table.join(".");
    let not_a_table = format!(
        "`{header}` in {} is not a table. Correct it first.",
        manifest.path().display()
    );
    let mut item = manifest.document.as_item_mut();
    for key in table {
        let parent = item.as_table_like_mut().context(not_a_table.clone())?;
        item = parent.entry(key).or_insert(Item::Table(Table::new()));
    }
    let has_headers = item
        .as_table()
        .is_some_and(|table| table.is_implicit() && !table.is_dotted());
    let entry = if has_headers {
        Item::Table(entry.into_table())
    } else {
        value(entry)
    };
    item.as_table_like_mut()
        .context(not_a_table)?
        .insert(key, entry);
    manifest.changes.push(format!("added {key} to [{header}]"));
    Ok(())
}

/// Cargo would take a clone inside the game's folder for a part of the game's workspace.
fn exclude_inner_clone(root: &mut Manifest, source: &Source) -> Result<()> {
    let Source::Clone(clone) = source else {
        return Ok(());
    };
    if root.is_workspace()
        && clone.starts_with(root.folder())
        && !workspace::is_excluded(clone, root)
    {
        let folder = files::relative(clone, root.folder());
        let not_a_list = format!(
            "`exclude` in {} is not a list. Correct it first.",
            root.path().display()
        );
        let excluded = root.document["workspace"]["exclude"].or_insert(value(Array::new()));
        excluded.as_array_mut().context(not_a_list)?.push(&folder);
        root.changes
            .push(format!("added {folder} to the workspace's `exclude`"));
    }
    Ok(())
}
