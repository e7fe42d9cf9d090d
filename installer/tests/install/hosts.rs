//! The ways in which games write their executors.

use crate::sandbox::*;

/// Each must get the game's plugin and then Surefoot's, once.
const EXECUTORS: &[&str] = &[
    // Comments and literals that look like code.
    r##"//! Ends in executor.run(); }
    use fyrox::engine::executor::Executor;
    /* let mut executor = Executor::new(); /* } */ ; */
    fn main() {
        let _ = ("executor.run(); é }", ';', '}', b'}', r#"" ; SurefootPlugin"#);
        let mut executor = Executor::new();
        // executor.add_plugin(surefoot::SurefootPlugin);
        // executor.run()
        executor.add_plugin(my_game::Game); // then executor.run()
        executor.run()
    }"##,
    // Other names, on one line.
    "use fyrox::engine::executor::Executor as Host;
    fn main() { let mut app: Host = Host::from_params(); app.add_plugin(my_game::Game); app.run() }",
    // Made in a function.
    "use fyrox::engine::executor::*;
    fn make() -> Executor {
        let mut made = Executor::new();
        made.add_plugin(my_game::Game);
        made
    }
    fn main() { make().run() }",
    // Made and run in more ways than one.
    "use fyrox::engine::{executor::{self}};
    fn main() {
        #[cfg(any())]
        let mut executor = executor::Executor::new();
        #[cfg(all())]
        let mut executor = if true { executor::Executor::new() } else { executor::Executor::from_params() };
        executor
            .add_plugin(my_game::Game);
        if true {
            return executor.run();
        }
        executor.add_plugin(());
        executor.run();
    }",
    // In a macro, and given its plugin by an expression that goes on after its braces.
    "macro_rules! start { ($($code:tt)*) => { $($code)* } }
    start! { fn main() {
        let mut executor = fyrox::engine::executor::Executor::new();
        let _ = if true { Some(executor.add_plugin(my_game::Game)) } else { None }.is_some();
        executor.run()
    } }",
    // Never run, as in an exporter, and known through the game's own prelude.
    "mod prelude { pub use fyrox::engine::executor::*; }
    use prelude::*;
    fn main() {
        let mut executor = crate::prelude::Executor::new();
        executor.add_plugin(my_game::Game); /* a comment
        of two lines */
        let _: &Executor = &executor;
    }",
    // Installed by hand, in a function of the game's.
    "use fyrox::engine::executor::Executor;
    use surefoot::SurefootPlugin as Movement;
    fn add_plugins(executor: &mut Executor) {
        executor.add_plugin(my_game::Game);
        executor.add_plugin(Movement);
    }
    fn main() {
        let mut executor = Executor::new();
        add_plugins(&mut executor);
        executor.run()
    }",
];

#[test]
fn every_form_of_executor_gets_the_plugin_once() {
    let game = Sandbox::new();
    for (index, code) in EXECUTORS.iter().enumerate() {
        game.write(&format!("executor/src/bin/form{index}.rs"), code);
    }
    game.install();
    for (index, code) in EXECUTORS.iter().enumerate() {
        assert_eq!(
            game.plugins_of(&format!("form{index}")),
            ["Game", "SurefootPlugin"],
            "{code}"
        );
    }
    let after_its_comment = format!("// then executor.run()\n        {PLUGIN_LINE}\n");
    assert!(game
        .read("executor/src/bin/form0.rs")
        .contains(&after_its_comment));
}

#[test]
fn code_that_is_no_host_is_left_alone() {
    let game = Sandbox::new();
    let code = "pub struct Game;
        pub struct Editor;
        fn tools() { let mut editor = Editor::new(); editor.run(); let executor = smol::Executor::new(); }
        #[cfg(test)]
        mod tests { fn start() { fyrox::engine::executor::Executor::new().add_plugin(Game) } }";
    game.write("game/src/lib.rs", code);
    game.write("game/src/._lib.rs", b"\0\xff");
    game.write("game/src/unfinished.rs", "// For the Editor\nfn draft( {");
    game.install();
    assert_eq!(game.read("game/src/lib.rs"), code);
}

#[test]
fn a_game_loop_of_its_own_gets_the_plugin() {
    let game = Sandbox::new();
    let code = "use fyrox::engine::Engine;
        fn main() {
            let mut engine = Engine::new(params()).unwrap();
            engine.add_plugin(my_game::Game);
            loop { engine.update() }
        }";
    game.write(EXECUTOR, code);
    game.install();
    assert_eq!(
        added_lines(code, &game.read(EXECUTOR)),
        ["engine.add_plugin(surefoot::SurefootPlugin);"]
    );
}

#[test]
fn windows_files_keep_their_line_endings_and_marks() {
    let (windows, unix) = (Sandbox::new(), Sandbox::new());
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (file, text) in windows.files() {
        windows.write(&file, as_on_windows(&text));
    }
    unix.replace(EDITOR, "Editor;\n", "Editor;\r\n");
    windows.install();
    unix.install();

    assert_eq!(unix.read(EDITOR).matches('\r').count(), 1);
    for (file, text) in unix
        .files()
        .into_iter()
        .filter(|(file, _)| file != "Cargo.lock")
    {
        assert_eq!(windows.read(&file), as_on_windows(&text.replace('\r', "")));
    }
}
