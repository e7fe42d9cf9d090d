//! Bodies that move: platforms, props and other characters.

pub mod crowds;
pub mod masses;
pub mod own_bodies;
pub mod props;
pub mod riding;
pub mod vehicles;
