//! Finds the hosts in one file. A host is known by its use: it is a local variable that gets plugins.

use super::{
    tokens::{contains, statements, Word},
    HostKind,
};

/// Only the editor has these.
const EDITOR_METHODS: [&str; 2] = ["add_game_plugin", "add_editor_plugin"];
const OTHER_METHODS: [&str; 3] = [
    "add_plugin",
    "add_dynamic_plugin",
    "add_dynamic_plugin_custom",
];

/// A variable that holds an executor, an engine or the editor.
pub struct Host {
    pub kind: HostKind,
    /// The statements that would add the plugins that it lacks.
    pub new_lines: Vec<String>,
    /// The byte at which the statement ends that those should follow.
    pub offset: usize,
}

/// In the order of their offsets.
pub fn hosts(code: &[Word]) -> Vec<Host> {
    let declarations = (0..code.len()).filter(|&index| code[index].text == "let");
    let mut hosts: Vec<_> = declarations
        .filter_map(|start| declared_host(&code[start..]))
        .collect();
    // One variable may be declared several times, each under another `cfg`.
    hosts.sort_by_key(|host| host.offset);
    hosts.dedup_by_key(|host| host.offset);
    hosts
}

/// Takes the code from a `let` on. Surefoot's plugins go after the game's, and before the host runs.
fn declared_host(code: &[Word]) -> Option<Host> {
    let variable = code[1..].iter().find(|word| word.text != "mut")?.text;
    let set_up: Vec<_> = statements(code)
        .enumerate()
        .take_while(|&(index, statement)| index == 0 || !uses_up(statement, variable))
        .map(|(_, statement)| statement)
        .collect();
    let (declaration, set_up) = set_up.split_first()?;
    let calls = |statement: &[Word], methods: &[&str]| {
        (methods.iter()).any(|method| contains(statement, &format!("{variable} . {method}")))
    };
    let last = (set_up.iter())
        .rfind(|statement| calls(statement, &EDITOR_METHODS) || calls(statement, &OTHER_METHODS))?;

    let is_editor = contains(declaration, "Editor : :")
        || (set_up.iter()).any(|statement| calls(statement, &EDITOR_METHODS));
    let (kind, method) = if is_editor {
        (HostKind::Editor, "add_game_plugin")
    } else {
        (HostKind::Executor, "add_plugin")
    };
    let lacks = |plugin| !set_up.iter().any(|statement| contains(statement, plugin));
    let mut new_lines = Vec::new();
    if lacks("SurefootPlugin") {
        new_lines.push(format!("{variable}.{method}(surefoot::SurefootPlugin);"));
    }
    if is_editor && lacks("SurefootEditorPlugin") {
        new_lines.push(format!(
            "{variable}.add_editor_plugin(surefoot_editor::SurefootEditorPlugin::default());"
        ));
    }
    Some(Host {
        kind,
        new_lines,
        offset: last.last()?.end,
    })
}

/// Whether code runs a variable or moves it. A false yes only puts the plugins earlier.
fn uses_up(code: &[Word], variable: &str) -> bool {
    let word = |index: usize| code.get(index).map_or("", |word| word.text);
    let mut mentions = (0..code.len()).filter(|&index| word(index) == variable);
    mentions.any(
        |index| match (word(index.wrapping_sub(1)), word(index + 1)) {
            // A field or a module of the same name.
            (".", _) | (_, ":") => false,
            (_, ".") => word(index + 2).starts_with("run"),
            (before, _) => !matches!(before, "&" | "mut" | "let"),
        },
    )
}

/// The kind of host that code makes or gives plugins to, whether or not that is in a variable.
pub fn mentioned_host(code: &[Word]) -> Option<HostKind> {
    let has = |phrase| contains(code, phrase);
    // Other crates have an `Executor` or an `Editor` too, so the engine's module must be named.
    let makes_editor = has("fyroxed_base") && has("Editor : : new");
    let makes_executor =
        has("executor : :") && (has("Executor : : new") || has("Executor : : from_params"));
    if makes_editor || has(". add_game_plugin") {
        Some(HostKind::Editor)
    } else if makes_executor || has(". add_plugin") {
        Some(HostKind::Executor)
    } else {
        None
    }
}
