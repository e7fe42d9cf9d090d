//! What a game's own code does with a character.

mod game_code;
mod meddling;

mod pausing;
mod replay;
mod retrofit;
mod touching;
mod wire;
