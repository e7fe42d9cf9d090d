//! What a game's own code does with a character.

pub mod game_code;
pub mod meddling;
pub mod modes;
pub mod pausing;
pub mod replay;
pub mod retrofit;
pub mod touching;
pub mod wire;
