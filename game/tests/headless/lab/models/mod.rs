//! What the character wears and plays.

mod beast;
mod cast;
mod characters;
mod clips;
mod rig;

pub use cast::*;
pub use characters::*;
pub use clips::*;
pub use rig::Rig;

use super::*;
