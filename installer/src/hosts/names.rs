//! What the names in a file stand for, going by its `use` lines.

use std::collections::HashMap;
use syn::{visit_mut::VisitMut, ItemUse, UseTree};

#[derive(Default)]
pub struct Imports {
    paths: HashMap<String, Vec<String>>,
    /// The modules that are imported with `*`.
    pub globs: Vec<Vec<String>>,
}

impl Imports {
    pub fn of(file: &mut syn::File) -> Self {
        let mut imports = Self::default();
        imports.visit_file_mut(file);
        imports
    }

    /// A path with its first name replaced by what that was imported as.
    pub fn resolve<'a>(&'a self, path: &[&'a str]) -> Vec<&'a str> {
        match path.first().and_then(|first| self.paths.get(*first)) {
            Some(start) => start
                .iter()
                .map(String::as_str)
                .chain(path[1..].iter().copied())
                .collect(),
            None => path.to_vec(),
        }
    }

    fn add(&mut self, tree: &UseTree, mut path: Vec<String>) {
        let (original, name) = match tree {
            UseTree::Path(next) => {
                path.push(next.ident.to_string());
                return self.add(&next.tree, path);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.add(item, path.clone()));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if original != "self" {
            path.push(original.to_string());
        }
        if let Some(name) = name.or_else(|| path.last().cloned()) {
            self.paths.insert(name, path);
        }
    }
}

impl VisitMut for Imports {
    fn visit_item_use_mut(&mut self, item: &mut ItemUse) {
        self.add(&item.tree, Vec::new());
    }
}
