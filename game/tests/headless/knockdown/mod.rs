//! `Knockdown`, judged by where the bones and the skin are drawn.

mod anywhere;
mod clearance;
mod falling;
mod getting_up;
mod lifetime;
mod own_ragdoll;
mod surroundings;
