//! The workarounds for the engine, one in each file. Each is pinned by a test that fails when the engine
//! changes: in the file itself, or under the same path in `tests/headless/quirks/`.
//!
//! These workarounds are too much a part of other code to be moved here:
//!
//! | The engine | Workaround | Test, in `tests/headless/quirks/` |
//! |---|---|---|
//! | Its shape casts are millimetres off, or miss | All of `geometry` | `queries/shape_casts.rs` |
//! | A body that is moved by its transform reports no velocity | `world/motion_tracker/` | `transforms/unreported_velocity.rs` |
//! | It normalizes a rotation as it loads one | `geometry/visit.rs` | `saving/loaded_rotations.rs` |
//! | It warns of each script message that has no subscriber | `scripts/` subscribes a handle of no node | `messages.rs` |
//! | It gives a script message to every script on the node | `scripts/shared/keeper.rs` | `messages.rs` |
//! | It tells nobody of a hot reload | `scripts/shared/reload.rs` | The executor's `tests/reload.rs` |
//! | It saves only a part of a state machine's playback | `clips/playback.rs` | `saving/unsaved_playback.rs` |

mod animation;
mod bodies;
mod queries;
mod saving;
mod stepping;
mod transforms;

pub use animation::*;
pub use bodies::*;
pub use queries::*;
pub use saving::*;
pub use stepping::*;
pub use transforms::*;
