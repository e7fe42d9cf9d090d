//! Engine behaviour that the library works around, laid out as `src/engine/quirks` is. When one of these
//! tests fails after an upgrade, its workaround needs another look.

mod animation;
mod bodies;
mod messages;
mod queries;
mod saving;
mod stepping;
mod transforms;
