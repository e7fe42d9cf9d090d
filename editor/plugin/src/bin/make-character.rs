//! Makes or checks whole folders of characters. `--help` says how.

fn main() -> std::process::ExitCode {
    surefoot_editor::command_line()
}
