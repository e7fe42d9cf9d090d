//! What a game's own code does with a character.

mod game_code;
mod meddling;
mod modes;
mod pausing;
mod replay;
mod retrofit;
mod touching;
mod wire;
