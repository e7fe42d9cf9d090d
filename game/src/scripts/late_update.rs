//! An update that runs after every script's `on_update` and before physics and animation.
//!
//! The engine delivers script messages at that point, so a script that needs this tick's movement
//! sends itself one. Its slot on the node then makes no difference.

use fyrox::script::{ScriptContext, ScriptMessagePayload};

/// Empty, so that boxing it allocates nothing.
#[derive(Debug)]
struct Wake;

impl ScriptMessagePayload for Wake {}

#[derive(Debug, Clone, Default)]
pub struct LateUpdate {
    /// Every script on the node hears every message, and must act on only one.
    is_requested: bool,
}

impl LateUpdate {
    /// Call from `on_update`.
    pub fn request(&mut self, ctx: &mut ScriptContext) {
        // Every tick, because removing any script from a node drops all of the node's subscriptions.
        ctx.message_dispatcher.subscribe_to::<Wake>(ctx.handle);
        ctx.message_sender.send_to_target(ctx.handle, Wake);
        self.is_requested = true;
    }

    /// Call from `on_message`: true once for each request.
    pub fn is_due(&mut self, message: &dyn ScriptMessagePayload) -> bool {
        message.downcast_ref::<Wake>().is_some() && std::mem::take(&mut self.is_requested)
    }
}
