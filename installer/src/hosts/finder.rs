//! Finds the hosts in one file's syntax tree.

use super::{
    names::Imports,
    tokens::{self, words},
    Host, HostKind, Plugin, Scanner,
};
use quote::ToTokens;
use syn::{
    visit_mut::{self, VisitMut},
    Attribute, Block, Expr, ImplItemFn, Item, ItemFn, Pat, Stmt,
};

const CONSTRUCTORS: [&str; 3] = ["new", "from_params", "new_with_settings"];
const ADD_PLUGIN: [&str; 5] = [
    "add_plugin",
    "add_game_plugin",
    "add_editor_plugin",
    "add_dynamic_plugin",
    "add_dynamic_plugin_custom",
];
/// Goes into the tree, with a host's number after it, where that host's plugins belong.
const MARKER: &str = "__surefoot_host_";

pub struct Found {
    pub hosts: Vec<Host>,
    /// Hosts that are made but not put in a variable.
    pub unbound: Vec<HostKind>,
    /// Whether the file's code names `SurefootPlugin`.
    pub has_plugin: bool,
    /// The kind of host that the file adds plugins to, if it adds any.
    pub adds_plugins_to: Option<HostKind>,
}

/// `None` if the tree cannot be matched with the text.
pub fn find(mut syntax: syn::File, text: &str, game: &Scanner) -> Option<Found> {
    let mut finder = Finder {
        game,
        imports: Imports::of(&mut syntax),
        found: Found {
            hosts: Vec::new(),
            unbound: Vec::new(),
            has_plugin: false,
            adds_plugins_to: None,
        },
    };
    finder.find_in(&mut syntax.items);
    let mut found = finder.found;

    let ends = tokens::terminator_ends(text);
    let mut terminators = 0;
    for word in words(&syntax) {
        if tokens::is_terminator(&word) {
            terminators += 1;
        } else if let Some(number) = word.strip_prefix(MARKER) {
            found.hosts.get_mut(number.parse::<usize>().ok()?)?.offset =
                *ends.get(terminators - 1)?;
        }
    }
    (found.hosts.is_empty() || terminators == ends.len()).then_some(found)
}

struct Finder<'a> {
    game: &'a Scanner,
    imports: Imports,
    found: Found,
}

/// A call such as `Executor::new`.
struct Constructor {
    kind: HostKind,
    /// If not, it makes a host only if plugins are added to what it makes: it may be the game's
    /// own `Editor`, or a bare `Engine` in a tool.
    is_certain: bool,
}

impl Finder<'_> {
    fn find_in(&mut self, items: &mut [Item]) {
        for item in items {
            match item {
                Item::Use(_) => {}
                Item::Fn(function) if is_test(&function.attrs) => {}
                Item::Mod(module) if is_test(&module.attrs) => {}
                Item::Mod(module) => {
                    if let Some((_, items)) = &mut module.content {
                        self.find_in(items);
                    }
                }
                _ => {
                    let code = words(item);
                    self.note_plugins(&code);
                    // Each variable that is found takes its constructors off this list again.
                    let made = self
                        .constructors(&code)
                        .into_iter()
                        .filter(|made| made.is_certain);
                    self.found.unbound.extend(made.map(|made| made.kind));
                    self.visit_item_mut(item);
                }
            }
        }
    }

    fn note_plugins(&mut self, code: &[String]) {
        self.found.has_plugin |= names_plugin(code, Plugin::Game, &self.imports);
        let calls = |method| {
            code.windows(2)
                .any(|pair| pair[0] == "." && pair[1] == method)
        };
        if calls("add_game_plugin") {
            self.found.adds_plugins_to = Some(HostKind::Editor);
        } else if calls("add_plugin") {
            self.found.adds_plugins_to = Some(HostKind::Executor);
        }
    }

    fn constructors(&self, code: &[String]) -> Vec<Constructor> {
        let ends = (0..code.len()).filter(|&end| CONSTRUCTORS.contains(&code[end].as_str()));
        ends.filter_map(|end| self.constructor(&path_before(code, end)))
            .collect()
    }

    fn constructor(&self, type_path: &[&str]) -> Option<Constructor> {
        let path = self.imports.resolve(type_path);
        let is_engine_crate = |name: &str| self.game.engine_crates.contains(name);
        let (kind, is_always_a_host) = match *path.last()? {
            "Executor" => (HostKind::Executor, true),
            "Editor" => (HostKind::Editor, true),
            "Engine" => (HostKind::Executor, false),
            _ => return None,
        };
        let is_its_module = |module: &Vec<String>| match (kind, module.as_slice()) {
            (HostKind::Executor, [.., engine, executor]) => {
                engine == "engine" && executor == "executor"
            }
            (HostKind::Editor, [editor]) => is_engine_crate(editor),
            _ => false,
        };
        let is_from_engine = match path.as_slice() {
            [_] => self.imports.globs.iter().any(is_its_module),
            path => path.iter().any(|name| is_engine_crate(name)),
        };
        Some(Constructor {
            kind,
            is_certain: is_always_a_host && is_from_engine,
        })
    }

    /// The variable that a statement declares, if it gets a constructor's result.
    fn declaration(&self, statement: &Stmt) -> Option<Declaration> {
        let Stmt::Local(local) = statement else {
            return None;
        };
        let pattern = match &local.pat {
            Pat::Type(typed) => &typed.pat,
            other => other,
        };
        let Pat::Ident(variable) = pattern else {
            return None;
        };
        let mut constructors = Vec::new();
        for result in results(&local.init.as_ref()?.expr) {
            if let Expr::Call(call) = result {
                constructors.extend(self.constructors(&words(&call.func)));
            }
        }
        Some(Declaration {
            kind: constructors.first()?.kind,
            variable: variable.ident.to_string(),
            is_mutable: variable.mutability.is_some(),
            certain_constructors: constructors.iter().filter(|made| made.is_certain).count(),
        })
    }

    /// The last statement that sets the host up before it is run or handed on, so that Surefoot's
    /// plugins come after the game's.
    fn last_set_up(&self, statements: &[Stmt], declared_at: usize, variable: &str) -> usize {
        let mut last = declared_at;
        for (index, statement) in statements.iter().enumerate().skip(declared_at + 1) {
            let code = words(statement);
            let is_result =
                index + 1 == statements.len() && matches!(statement, Stmt::Expr(_, None));
            if is_result || uses_up(&code, variable) {
                break;
            }
            // Another declaration, as under another `cfg`.
            let is_declared_again = self
                .declaration(statement)
                .is_some_and(|other| other.variable == variable);
            if is_declared_again || adds_plugin(&code, variable) {
                last = index;
            }
        }
        last
    }

    fn missing_plugins(&self, kind: HostKind, code: &[String]) -> Vec<Plugin> {
        let mut plugins = match kind {
            HostKind::Executor => vec![Plugin::Game],
            HostKind::Editor => vec![Plugin::Game, Plugin::Editor],
        };
        plugins.retain(|&plugin| {
            let is_added_by = |helper: &Helper| {
                helper.plugin == plugin
                    && code
                        .windows(2)
                        .any(|pair| pair[0] == helper.name && pair[1] == "(")
            };
            !names_plugin(code, plugin, &self.imports) && !self.game.helpers.iter().any(is_added_by)
        });
        plugins
    }
}

struct Declaration {
    kind: HostKind,
    variable: String,
    is_mutable: bool,
    certain_constructors: usize,
}

impl VisitMut for Finder<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut markers = Vec::new();
        for (index, statement) in block.stmts.iter().enumerate() {
            let Some(declared) = self.declaration(statement) else {
                continue;
            };
            let later = block.stmts[index + 1..]
                .iter()
                .filter(|later| !matches!(later, Stmt::Item(_)));
            let later: Vec<_> = later.flat_map(words).collect();
            if declared.certain_constructors == 0 && !adds_plugin(&later, &declared.variable) {
                continue;
            }
            for _ in 0..declared.certain_constructors {
                let unbound = &mut self.found.unbound;
                if let Some(place) = unbound.iter().rposition(|&kind| kind == declared.kind) {
                    unbound.remove(place);
                }
            }
            let after = self.last_set_up(&block.stmts, index, &declared.variable);
            if markers.iter().all(|&(other, _)| other != after) {
                markers.push((after, self.found.hosts.len()));
                self.found.hosts.push(Host {
                    kind: declared.kind,
                    missing: self.missing_plugins(declared.kind, &later),
                    variable: declared.variable,
                    is_mutable: declared.is_mutable,
                    offset: 0,
                });
            }
        }
        visit_mut::visit_block_mut(self, block);

        markers.sort();
        for (after, number) in markers.into_iter().rev() {
            let marker = quote::format_ident!("{MARKER}{number}").into_token_stream();
            block
                .stmts
                .insert(after + 1, Stmt::Expr(Expr::Verbatim(marker), None));
        }
    }
}

fn is_test(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        matches!(
            words(&attribute.meta).concat().as_str(),
            "test" | "cfg(test)"
        )
    })
}

/// The names of the path that leads up to a word: `a` and `B` for the `new` of `a::B::new`.
fn path_before(code: &[String], mut end: usize) -> Vec<&str> {
    let mut path = Vec::new();
    while end >= 2 && code[end - 1] == "::" && code[end - 2].starts_with(char::is_alphabetic) {
        end -= 2;
        path.insert(0, code[end].as_str());
    }
    path
}

/// The expressions whose value an expression can have.
fn results(expression: &Expr) -> Vec<&Expr> {
    fn of_block(block: &Block) -> Vec<&Expr> {
        match block.stmts.last() {
            Some(Stmt::Expr(result, None)) => results(result),
            _ => Vec::new(),
        }
    }
    match expression {
        Expr::Block(inner) => of_block(&inner.block),
        Expr::If(choice) => {
            let otherwise = choice
                .else_branch
                .iter()
                .flat_map(|(_, branch)| results(branch));
            of_block(&choice.then_branch)
                .into_iter()
                .chain(otherwise)
                .collect()
        }
        Expr::Match(choice) => choice
            .arms
            .iter()
            .flat_map(|arm| results(&arm.body))
            .collect(),
        Expr::Try(inner) => results(&inner.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            results(&call.receiver)
        }
        other => vec![other],
    }
}

fn adds_plugin(code: &[String], variable: &str) -> bool {
    code.windows(3)
        .any(|call| call[0] == variable && call[1] == "." && ADD_PLUGIN.contains(&call[2].as_str()))
}

/// Whether code runs a variable or moves it. A false yes only puts the plugins earlier.
fn uses_up(code: &[String], variable: &str) -> bool {
    let word = |index: usize| code.get(index).map_or("", String::as_str);
    (0..code.len())
        .filter(|&index| code[index] == variable)
        .any(
            |index| match (word(index.wrapping_sub(1)), word(index + 1)) {
                ("." | "::", _) | (_, "::") => false,
                (_, ".") => word(index + 2).starts_with("run"),
                (before, _) => !matches!(before, "&" | "mut" | "let"),
            },
        )
}

fn names_plugin(code: &[String], plugin: Plugin, imports: &Imports) -> bool {
    code.iter()
        .any(|word| imports.resolve(&[word]).last() == Some(&plugin.type_name()))
}

/// A function of the game's that adds one of Surefoot's plugins to a host that it is given.
pub struct Helper {
    name: String,
    plugin: Plugin,
}

pub fn helpers(mut syntax: syn::File) -> Vec<Helper> {
    let mut finder = HelperFinder {
        imports: Imports::of(&mut syntax),
        helpers: Vec::new(),
    };
    finder.visit_file_mut(&mut syntax);
    finder.helpers
}

struct HelperFinder {
    imports: Imports,
    helpers: Vec<Helper>,
}

impl HelperFinder {
    fn check(&mut self, signature: &syn::Signature, body: &Block) {
        let takes_a_host = words(&signature.inputs).iter().any(|word| {
            matches!(
                self.imports.resolve(&[word]).last(),
                Some(&("Executor" | "Editor" | "Engine"))
            )
        });
        for plugin in [Plugin::Game, Plugin::Editor] {
            if takes_a_host && names_plugin(&words(body), plugin, &self.imports) {
                self.helpers.push(Helper {
                    name: signature.ident.to_string(),
                    plugin,
                });
            }
        }
    }
}

impl VisitMut for HelperFinder {
    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        self.check(&function.sig, &function.block);
    }

    fn visit_impl_item_fn_mut(&mut self, function: &mut ImplItemFn) {
        self.check(&function.sig, &function.block);
    }
}
