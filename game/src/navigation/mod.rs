//! Making a navmesh, finding a path across it, and following that path.

mod axes;
pub mod bake;
mod crowd;
mod journey;
mod level;
mod link;
mod mesh;
mod pilot;
mod queues;
mod search;

pub use axes::Axes;
pub use crowd::{Chaser, Chasers, Crowd, Destination, Member, Obstacle, Place};
pub use journey::{Agent, Course, Journey, NearbyCrowd, PathStatus, ORDINARY_TICK};
pub use level::{bounds_of, Media, Part, StillLevel, Triangle};
pub use link::{Abilities, Link, LinkKind, MoveSet, Skills};
pub use mesh::{locate_unindexed, NavigationMesh, Spot};
pub use pilot::{Body, Order, Pilot};
pub use queues::{Claim, Queues, Turn};
pub use search::{Level, Planner, Request, Route};
