//! Bodies that move: platforms, props and other characters.

mod crowds;
mod masses;
mod own_bodies;
mod props;
mod riding;
mod vehicles;
