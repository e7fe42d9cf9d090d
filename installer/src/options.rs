//! The command line.

use crate::source::{GitReference, Source};
use anyhow::{bail, ensure, Context, Result};
use lexopt::prelude::*;
use std::path::{Path, PathBuf};

const HELP: &str = "\
Adds Surefoot to a Fyrox game. It is safe to run again.

Usage: fyrox-surefoot-install [OPTIONS] GAME_FOLDER

Options:
  --path FOLDER   Take Surefoot from a clone on this computer
  --git URL       Take it from a git repository, at --branch, --tag or --rev if one is given
  --published     Take this version of it from Cargo's registry
  --no-gamepad    Leave out gamepads, which need the udev headers on Linux
  --gamepad       Put them back
  -V, --version
  -h, --help

With no option, a game that has Surefoot keeps its choices. Any other game gets gamepads, and takes
Surefoot from where this program came from.";

pub struct Options {
    pub game: PathBuf,
    pub source: Option<Source>,
    pub gamepad: Option<bool>,
}

impl Options {
    /// Exits after `--help` and `--version`.
    pub fn from_command_line() -> Result<Self> {
        let (mut game, mut gamepad) = (None, None);
        let (mut sources, mut references) = (Vec::new(), Vec::new());
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("path") => sources.push(Source::clone_at(Path::new(&parser.value()?))?),
                Long("git") => sources.push(Source::git(parser.value()?.string()?)?),
                Long("published") => sources.push(Source::published()),
                Long(key @ ("branch" | "tag" | "rev")) => references.push(GitReference {
                    key: key.to_owned(),
                    name: parser.value()?.string()?,
                }),
                Long("gamepad") => gamepad = Some(true),
                Long("no-gamepad") => gamepad = Some(false),
                Short('V') | Long("version") => print_and_exit(concat!(
                    env!("CARGO_PKG_NAME"),
                    " ",
                    env!("CARGO_PKG_VERSION")
                )),
                Short('h') | Long("help") => print_and_exit(HELP),
                Value(folder) if game.is_none() => game = Some(PathBuf::from(folder)),
                _ => return Err(argument.unexpected().into()),
            }
        }

        ensure!(
            sources.len() <= 1,
            "give only one of --path, --git and --published"
        );
        ensure!(
            references.len() <= 1,
            "give only one of --branch, --tag and --rev"
        );
        let mut source = sources.pop();
        if let Some(wanted) = references.pop() {
            let Some(Source::Git { reference, .. }) = &mut source else {
                bail!("--{} needs --git URL", wanted.key);
            };
            *reference = Some(wanted);
        }
        Ok(Self {
            game: game.context("give the game's folder, such as ../my_game")?,
            source,
            gamepad,
        })
    }
}

fn print_and_exit(text: &str) -> ! {
    println!("{text}");
    std::process::exit(0)
}
