//! Runs the installer on small games, against stand-ins for the engine and for Surefoot. No test
//! uses the network. `scripts/check-install` tries the real ones.

mod hosts;
mod layouts;
mod manual;
mod refusals;
mod sandbox;
mod sources;
