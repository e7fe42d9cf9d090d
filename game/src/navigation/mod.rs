//! Finding a path across a navmesh, and following it.

mod journey;
mod mesh;
#[cfg(test)]
mod tests;

pub use journey::{Agent, Journey, PathStatus};
pub use mesh::NavigationMesh;
