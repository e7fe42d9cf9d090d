//! Makes a navmesh and its links for one character, from a [`StillLevel`].
//!
//! `mesh/` finds where the character can walk. `links/` then proposes crossings at the mesh's
//! borders, and keeps those that the character completes in simulation.

mod links;
mod mesh;
mod progress;

pub use mesh::{Grid, TooLarge, Triangles, MOST_COLUMNS};
pub use progress::{BakeProgress, Failure};

use super::{Link, MoveSet, Skills, StillLevel, Triangle};
use crate::{
    geometry::{Capsule, Vec3},
    sim::{Config, Modes, STATURE},
};

/// The share of a bake's progress that making the mesh stands for.
const MESH_SHARE: f32 = 0.3;

/// Whom a navmesh is for. Lengths are in metres.
pub struct Character {
    pub radius: f32,
    pub height: f32,
    pub up: Vec3,
    pub config: Config,
    pub modes: Modes,
    /// The move that the mode of this name is.
    pub move_named: fn(&str) -> MoveSet,
    pub skills: Skills,
    /// The height over its feet of the highest ledge that it takes hold of.
    pub reach: f32,
    /// How far under the water line its feet are as it floats. `None` if it does not swim.
    pub float_depth: Option<f32>,
    /// No link is made with a longer fall.
    pub max_drop: f32,
}

impl Character {
    fn capsule(&self) -> Capsule {
        Capsule::upright(self.height, self.radius, self.up)
    }

    /// Multiplies a length that is written for a person.
    fn scale(&self) -> f32 {
        self.height / STATURE
    }

    /// The depth of water at its feet, if it swims and there is any.
    fn depth_at(&self, level: &StillLevel, feet: Vec3) -> Option<f32> {
        self.float_depth?;
        Some(level.media.water(feet, self.up, self.height)?.depth)
    }
}

/// The mesh and its links. `water` has the surfaces of the volumes of water, wound as a
/// primitive's are.
pub fn bake(
    level: &StillLevel,
    water: &[Triangle],
    character: &Character,
    grid: &Grid,
    progress: &BakeProgress,
) -> Result<(Triangles, Vec<Link>), Failure> {
    let mesh = mesh::build(
        level,
        water,
        character,
        grid,
        progress.part(0.0..MESH_SHARE),
    )?;
    let links = links::find(level, character, &mesh, progress.part(MESH_SHARE..1.0))?;
    Ok((mesh, links))
}
