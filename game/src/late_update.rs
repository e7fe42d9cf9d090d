//! An update that runs after every script's `on_update` and before physics and animation.
//!
//! The engine delivers script messages at that point, so a script that needs this tick's movement
//! sends itself one. Its slot on the node then makes no difference.

use fyrox::script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload};

#[derive(Debug)]
struct LateUpdate {
    script_index: usize,
}

impl ScriptMessagePayload for LateUpdate {}

/// Call from `on_update`.
pub fn request(ctx: &mut ScriptContext) {
    // Every tick, because removing any script from a node drops all of the node's subscriptions.
    ctx.message_dispatcher
        .subscribe_to::<LateUpdate>(ctx.handle);
    let script_index = ctx.script_index;
    ctx.message_sender
        .send_to_target(ctx.handle, LateUpdate { script_index });
}

/// Call from `on_message`: true for the message that this script asked for.
pub fn is_due(message: &dyn ScriptMessagePayload, ctx: &ScriptMessageContext) -> bool {
    message
        .downcast_ref::<LateUpdate>()
        .is_some_and(|update| update.script_index == ctx.script_index)
}
