//! What the feet know of the ground: its height at a place, its shape under a sole, and its motion.

mod anchor;
mod patch;
mod probe;
mod survey;

pub use anchor::{Anchor, GroundMove};
pub use patch::{extent, Edge, Facet, Patch};
pub use probe::GroundProbe;

/// Metres by which two planes may differ and still count as one.
const FLUSH: f32 = 0.004;
/// Metres that a riser is taken to stand out by, since skin bulges between the points of a sole.
const BULGE: f32 = 0.012;
/// The cosine of 2.5°. Ground that slopes less counts as horizontal.
pub const HORIZONTAL: f32 = 0.999;
