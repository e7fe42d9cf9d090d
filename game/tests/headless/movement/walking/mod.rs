//! Walking, jumping and falling.

pub mod course;
pub mod faults;
pub mod feel;
pub mod forces;
pub mod gravity;
pub mod random_walk;
pub mod sleeping;
pub mod time;
