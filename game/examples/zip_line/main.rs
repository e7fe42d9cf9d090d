//! Run off the tower and jump to ride the line: `cargo run --example zip_line`.

mod line;
#[path = "../playable/mod.rs"]
mod playable;

fn main() {
    playable::window::play(line::set_up);
}
