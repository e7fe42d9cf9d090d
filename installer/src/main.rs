//! Adds Surefoot to a Fyrox game: the dependencies, and the plugins in every executor and the editor.
//!
//! Every edit is worked out in memory first. The files are then written, and put back if Cargo
//! cannot resolve the result.

mod dependencies;
mod engine;
mod files;
mod hosts;
mod lock;
mod manifest;
mod options;
mod source;
mod workspace;

use anyhow::{ensure, Result};
use dependencies::{Needs, EDITOR_PLUGIN};
use engine::{EDITOR, ENGINE};
use files::{Edit, Transaction};
use hosts::{HostKind, Hosts};
use manifest::Manifest;
use options::Options;
use source::Source;
use std::{
    io::Write,
    process::{Command, ExitCode},
};
use workspace::Workspace;

fn main() -> ExitCode {
    let options = match Options::from_command_line() {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error:#}. `--help` lists the options.");
            return ExitCode::from(2);
        }
    };
    match install(options) {
        Ok(report) => {
            // The work is done, even if whoever reads the report has left.
            let _ = writeln!(std::io::stdout(), "{}", report.join("\n"));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Returns the lines of a report for the user.
fn install(options: Options) -> Result<Vec<String>> {
    let mut game = Workspace::open(&options.game)?;
    engine::check_requirements(&game)?;
    let source = match options.source.or_else(|| dependencies::source(&game)) {
        Some(source) => source,
        None => Source::of_this_program()?,
    };
    let gamepad = options.gamepad.or_else(|| dependencies::gamepad(&game));
    let gamepad = gamepad.unwrap_or(true);

    let edits = plan(&mut game, &source, gamepad)?;
    let root = game.root().folder();
    let mut transaction = Transaction::default();
    let lock_changes = transaction
        .write(&edits)
        .and_then(|()| lock::resolve(root, &mut transaction))
        .map_err(|error| transaction.roll_back(error))?;

    let mut report = Vec::new();
    for edit in &edits {
        list_changes(
            &mut report,
            files::relative(&edit.file.path, root),
            &edit.changes,
        );
    }
    list_changes(&mut report, lock::FILE_NAME.to_owned(), &lock_changes);
    if report.is_empty() {
        report.push("Nothing to change.".to_owned());
    }
    report.push(format!("{} has Surefoot, from {source}.", root.display()));
    report.extend(notes(&game, gamepad));
    Ok(report)
}

fn plan(game: &mut Workspace, source: &Source, gamepad: bool) -> Result<Vec<Edit>> {
    let mut hosts = Vec::new();
    for package in game.packages() {
        // A tool with no engine may have plugins of another kind.
        hosts.push(if package.uses(ENGINE) || package.uses(EDITOR) {
            Hosts::of(package)?
        } else {
            Hosts::default()
        });
    }
    ensure!(
        (hosts.iter()).any(|found| found.kinds.contains(&HostKind::Executor)),
        "{} has no executor: none of its packages calls `add_plugin`. Add the executor's package \
         to `members`.",
        game.root().path().display()
    );

    let programs: Vec<_> = (game.packages().zip(&hosts))
        .filter(|(package, found)| !found.kinds.is_empty() || package.is_dynamic_library())
        .map(|(package, _)| package)
        .collect();
    let needs: Vec<_> = (game.packages().zip(&hosts))
        .map(|(package, found)| Needs {
            library: !found.kinds.is_empty() || is_game_code(package, &programs),
            editor_plugin: found.kinds.contains(&HostKind::Editor),
        })
        .collect();
    dependencies::add(game, &needs, source, gamepad)?;
    lock::prefer_compatible_versions(game.root_mut());

    let mut edits = game.edits();
    edits.extend(hosts.into_iter().flat_map(|found| found.edits));
    Ok(edits)
}

/// Whether a package is the game's own code: one that a program loads, and that uses the engine
/// but not the editor.
fn is_game_code(package: &Manifest, programs: &[&Manifest]) -> bool {
    let name = package.package_name().unwrap_or_default();
    package.uses(ENGINE)
        && !package.uses(EDITOR)
        && programs.iter().any(|program| program.uses(name))
}

fn list_changes(report: &mut Vec<String>, file: String, changes: &[String]) {
    if !changes.is_empty() {
        report.push(file);
        report.extend(changes.iter().map(|change| format!("    {change}")));
    }
}

fn notes(game: &Workspace, gamepad: bool) -> Vec<String> {
    let mut notes = Vec::new();
    for folder in game.outside_packages() {
        if hosts::may_hold_a_host(&folder) {
            notes.push(format!(
                "note: {} is not in the workspace's `members` and was left alone. Before you ship \
                 it, add it there and run this again.",
                folder.display()
            ));
        }
    }
    if !game
        .packages()
        .any(|package| package.uses(EDITOR_PLUGIN.name))
    {
        notes.push(
            "note: no package sets up an editor, so the editor's tools were left out.".to_owned(),
        );
    }
    if gamepad && cfg!(target_os = "linux") && !has_udev_headers() {
        notes.push(
            "note: gamepads need the udev headers, and `pkg-config` does not find them. Install \
             them (libudev-dev on Debian and Ubuntu), or run this again with --no-gamepad."
                .to_owned(),
        );
    }
    notes
}

fn has_udev_headers() -> bool {
    let status = Command::new("pkg-config")
        .args(["--exists", "libudev"])
        .status();
    status.is_ok_and(|status| status.success())
}
