//! Walking, jumping and falling.

mod course;
mod faults;
mod feel;
mod forces;
mod gravity;
mod random_walk;
mod sleeping;
mod time;
