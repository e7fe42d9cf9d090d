//! Walk or jump into the rope, and climb it as it is carried along: `cargo run --example rope`.

#[path = "../playable/mod.rs"]
mod playable;
mod rope;

fn main() {
    playable::window::play(rope::set_up);
}
