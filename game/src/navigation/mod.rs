//! Finding a path across a navmesh, and following it.

mod journey;
mod mesh;
#[cfg(test)]
mod tests;

pub use journey::{Journey, PathStatus, Traveller};
pub use mesh::NavigationMesh;
