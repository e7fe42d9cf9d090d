//! A folder with a game, a clone of Surefoot and a registry in it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

pub const INSTALLER: &str = env!("CARGO_BIN_EXE_fyrox-surefoot-install");
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const EXECUTOR: &str = "executor/src/main.rs";
pub const EDITOR: &str = "editor/src/main.rs";
pub const PLUGIN_LINE: &str = "executor.add_plugin(surefoot::SurefootPlugin);";

/// Prints each plugin that it is given.
const ENGINE_CODE: &str = r#"
pub mod engine { pub mod executor {
    pub struct Executor;
    impl Executor {
        pub fn new() -> Self { Self }
        pub fn from_params() -> Self { Self }
        pub fn add_plugin<P>(&mut self, _: P) { println!("{}", std::any::type_name::<P>()) }
        pub fn run(self) {}
    }
} }"#;

const EDITOR_CODE: &str = r#"
pub struct Editor;
impl Editor {
    pub fn new() -> Self { Self }
    pub fn add_game_plugin<P>(&mut self, _: P) { println!("{}", std::any::type_name::<P>()) }
    pub fn add_editor_plugin<P>(&mut self, _: P) { println!("{}", std::any::type_name::<P>()) }
    pub fn run(self) {}
}"#;

const GAME_ROOT: &str = r#"# My game
[workspace]
members = ["editor", "executor", "executor-wasm", "executor-android", "export-cli", "game", "game-dylib"]
resolver = "2"

[workspace.dependencies.fyrox]
version = " 1.0.1" # as the template spells it
[workspace.dependencies.fyroxed_base]
version = " 1.0.1"

# Stays with the profile.
[profile.dev]
debug = false
"#;

const EXECUTOR_MAIN: &str = "use fyrox::engine::executor::Executor;

fn main() {
    let mut executor = Executor::new();
    #[cfg(not(test))]
    {
        executor.add_plugin(my_game::Game);
    }

    executor.run()
}
";

const EDITOR_MAIN: &str = "use fyroxed_base::Editor;

fn main() {
    let mut editor = Editor::new();
    editor.add_game_plugin(my_game::Game);
    editor.run()
}
";

pub fn manifest(name: &str, version: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2021\"\n{rest}")
}

pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    /// The game has the packages that `fyrox-template` makes.
    pub fn new() -> Self {
        let sandbox = Self {
            folder: tempfile::Builder::new()
                .prefix("my games é")
                .tempdir()
                .unwrap(),
        };
        sandbox.write_registry();
        sandbox.write_clone("../surefoot");
        sandbox.write("Cargo.toml", GAME_ROOT);

        let engine = "\n[dependencies]\nfyrox = { workspace = true }\n";
        let game = "my_game = { path = \"../game\" }\n";
        let dynamic = "\n[lib]\ncrate-type = [\"cdylib\"]\n";
        let editor = format!("{engine}fyroxed_base = {{ workspace = true }}\n{game}");
        for (folder, rest, file, code) in [
            ("editor", editor, "main", EDITOR_MAIN),
            ("executor", format!("{engine}{game}"), "main", EXECUTOR_MAIN),
            (
                "export-cli",
                format!("{engine}{game}"),
                "main",
                EXECUTOR_MAIN,
            ),
            (
                "executor-wasm",
                format!("{dynamic}{engine}{game}"),
                "lib",
                EXECUTOR_MAIN,
            ),
            (
                "executor-android",
                format!("{dynamic}{engine}{game}"),
                "lib",
                EXECUTOR_MAIN,
            ),
            (
                "game-dylib",
                format!("{dynamic}\n[dependencies]\n{game}"),
                "lib",
                "",
            ),
            ("game", engine.to_owned(), "lib", "pub struct Game;\n"),
        ] {
            let name = if folder == "game" { "my_game" } else { folder };
            sandbox.write(
                &format!("{folder}/Cargo.toml"),
                manifest(name, "0.1.0", &rest),
            );
            sandbox.write(&format!("{folder}/src/{file}.rs"), code);
        }
        sandbox
    }

    fn write_registry(&self) {
        let config =
            "[source.crates-io]\nreplace-with = 'local'\n[source.local]\ndirectory = 'registry'\n";
        self.write("../cargo-home/config.toml", config);
        for version in ["0.36.2", "1.0.0", "1.0.1"] {
            self.publish("fyrox", version, "", ENGINE_CODE);
            self.publish(
                "fyroxed_base",
                version,
                "[dependencies]\nplatform = '0.3'",
                EDITOR_CODE,
            );
        }
        self.publish("platform", "0.3.3", "", "");
        self.publish("platform", "0.3.5", "rust-version = '1.999'", "");
    }

    pub fn publish(&self, name: &str, version: &str, rest: &str, code: &str) {
        let folder = format!("../registry/{name}-{version}");
        self.write(
            &format!("{folder}/Cargo.toml"),
            manifest(name, version, rest),
        );
        self.write(&format!("{folder}/src/lib.rs"), code);
        self.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files":{}}"#);
    }

    pub fn write_clone(&self, folder: &str) {
        let library =
            "[lib]\nname = 'surefoot'\n[features]\ngamepad = []\n[dependencies]\nfyrox = '~1.0.1'";
        let editor = "[lib]\nname = 'surefoot_editor'\n[dependencies]\nfyroxed_base = '~1.0.1'\n\
                      fyrox-surefoot = { path = '../../game' }";
        let root = "[workspace]\nmembers = ['game', 'editor/plugin']\nresolver = '2'";
        for (file, text) in [
            ("Cargo.toml", root),
            (
                "game/Cargo.toml",
                &manifest("fyrox-surefoot", VERSION, library),
            ),
            ("game/src/lib.rs", "pub struct SurefootPlugin;"),
            (
                "editor/plugin/Cargo.toml",
                &manifest("fyrox-surefoot-editor", VERSION, editor),
            ),
            (
                "editor/plugin/src/lib.rs",
                "#[derive(Default)] pub struct SurefootEditorPlugin;",
            ),
        ] {
            self.write(&format!("{folder}/{file}"), text);
        }
    }

    /// Makes the clone a repository with the branch `next/one`, and returns its URL.
    pub fn commit_clone(&self) -> String {
        let commit = "-c user.name=test -c user.email= -c commit.gpgsign=false commit -m Start";
        for arguments in ["init", "add --all", commit, "branch next/one"] {
            let mut git = Command::new("git");
            succeed(
                git.current_dir(self.path("../surefoot"))
                    .args(arguments.split(' ')),
            );
        }
        let folder = dunce::canonicalize(self.path("../surefoot")).unwrap();
        let folder = folder.to_str().unwrap().replace('\\', "/");
        let escaped =
            percent_encoding::utf8_percent_encode(&folder, percent_encoding::NON_ALPHANUMERIC);
        let escaped = escaped.to_string().replace("%2F", "/").replace("%3A", ":");
        format!("file:///{}", escaped.trim_start_matches('/'))
    }

    /// Paths start in the game's folder.
    pub fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix("../") {
            Some(beside) => self.folder.path().join(beside),
            None => self.folder.path().join("my_game").join(path),
        }
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, text.replace(old, new));
    }

    pub fn append(&self, path: &str, lines: &str) {
        self.write(path, self.read(path) + lines);
    }

    pub fn files(&self) -> BTreeMap<String, String> {
        let root = self.path("");
        let entries = walkdir::WalkDir::new(&root)
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let name = |path: &Path| {
            path.strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        };
        let text = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        entries
            .filter(|path| path.is_file())
            .map(|path| (name(&path), text(&path)))
            .collect()
    }

    /// A command that runs in the game's folder, and knows only the sandbox's registry.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("CARGO_HOME", self.path("../cargo-home"));
        command
            .env("CARGO_TARGET_DIR", self.path("../target"))
            .env_remove("CARGO_BUILD_BUILD_DIR");
        command
    }

    /// Locks the engine at a version, and then leaves the game asking for `requirement`.
    pub fn lock_engine(&self, version: &str, requirement: &str) {
        self.replace("Cargo.toml", " 1.0.1", &format!("={version}"));
        succeed(self.command("cargo").arg("generate-lockfile"));
        self.replace("Cargo.toml", &format!("={version}"), requirement);
    }

    pub fn install(&self) -> String {
        self.install_with(&["--path", "../surefoot"])
    }

    /// Returns the installer's report, after checking that a second run changes nothing.
    pub fn install_with(&self, options: &[&str]) -> String {
        let report = succeed(self.command(INSTALLER).arg(".").args(options));
        let files = self.files();
        let second = succeed(self.command(INSTALLER).arg("."));
        assert!(second.starts_with("Nothing to change."), "{second}");
        assert_eq!(self.files(), files);
        report
    }

    pub fn assert_refused(&self, options: &[&str], words: &[&str]) {
        let before = self.files();
        let output = self.command(INSTALLER).args(options).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).replace('\\', "/");
        assert!(matches!(output.status.code(), Some(1 | 2)), "{message}");
        for word in words {
            assert!(message.contains(word), "no `{word}` in: {message}");
        }
        assert_eq!(self.files(), before);
    }

    /// Builds and runs one of the game's programs, and returns the plugins that it was given.
    pub fn plugins_of(&self, program: &str) -> Vec<String> {
        let printed = succeed(
            self.command("cargo")
                .args(["run", "--locked", "--bin", program]),
        );
        printed
            .lines()
            .map(|name| name.rsplit("::").next().unwrap().to_owned())
            .collect()
    }
}

pub fn succeed(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(
        status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap()
}

/// The lines that a text has gained. It must have lost none but the resolver's.
pub fn added_lines(before: &str, after: &str) -> Vec<String> {
    let mut old = before
        .lines()
        .filter(|line| *line != "resolver = \"2\"")
        .peekable();
    let added = after.lines().filter(|line| old.next_if_eq(line).is_none());
    let added = added
        .map(|line| line.trim().to_owned())
        .filter(|line| !line.is_empty())
        .collect();
    assert_eq!(old.next(), None, "a line was lost or changed in:\n{after}");
    added
}
