//! Events and new contacts as script messages.

use super::{status::Status, Contact};
use crate::sim::MovementEvent;
use fyrox::{
    core::pool::Handle,
    scene::node::Node,
    script::{ScriptContext, ScriptMessagePayload},
};

/// Sent for each event of a character that [sends messages](super::SlopeMovement::set_sends_messages).
///
/// ```
/// use fyrox::script::{ScriptContext, ScriptMessagePayload};
/// use surefoot::{MovementEvent, MovementMessage};
///
/// fn on_start(ctx: &mut ScriptContext) {
///     ctx.message_dispatcher.subscribe_to::<MovementMessage>(ctx.handle);
/// }
///
/// fn on_message(message: &mut dyn ScriptMessagePayload) {
///     if let Some(MovementMessage { character, event, .. }) = message.downcast_ref() {
///         if let MovementEvent::Landed { impact_speed } = event {
///             println!("{character} landed at {impact_speed} m/s");
///         }
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovementMessage {
    /// The character's body.
    pub character: Handle<Node>,
    /// What happened.
    pub event: MovementEvent,
}

/// Sent when a character that [sends messages](super::SlopeMovement::set_sends_messages) begins to
/// touch something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactMessage {
    /// The character's body.
    pub character: Handle<Node>,
    /// What it touches.
    pub contact: Contact,
}

impl ScriptMessagePayload for MovementMessage {}
impl ScriptMessagePayload for ContactMessage {}

/// `before` is what the character touched in the update before this one.
pub fn send(ctx: &mut ScriptContext, status: &Status, before: &[Contact]) {
    let character = ctx.handle;
    for &event in &status.events {
        send_to_all(ctx, MovementMessage { character, event });
    }
    for (index, &contact) in status.contacts.iter().enumerate() {
        let mut known = before.iter().chain(&status.contacts[..index]);
        if !known.any(|earlier| contact.continues(earlier)) {
            send_to_all(ctx, ContactMessage { character, contact });
        }
    }
}

fn send_to_all<T: ScriptMessagePayload>(ctx: &mut ScriptContext, message: T) {
    // The engine warns of each message that has no subscriber. This one is no node, so nobody
    // hears a message that they did not ask for.
    ctx.message_dispatcher.subscribe_to::<T>(Handle::NONE);
    ctx.message_sender.send_global(message);
}
