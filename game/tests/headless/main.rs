//! Every test here runs the real engine, headless, and judges by where things end up.

mod lab;

mod animator;
mod camera;
mod capsule;
mod feet;
mod input;
mod knockdown;
mod level;
mod movement;
mod navigation;
mod path_follower;
mod quirks;
mod saving;
mod together;
mod tools;
mod traversal;
