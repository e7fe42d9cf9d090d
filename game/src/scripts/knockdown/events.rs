//! The stages of a knockdown, as game code hears of them.

use crate::geometry::VisitState;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::node::Node,
    script::ScriptMessagePayload,
};

/// Something that happened to a [`Knockdown`](super::Knockdown) in one update.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KnockdownEvent {
    /// It went limp.
    #[default]
    Fell,
    /// It has stopped moving. That happens again after each further hit.
    CameToRest,
    /// It is to get up, and has room neither to stand nor to crouch. It gets up once it has.
    NoRoom,
    /// The ragdoll is gone, and the character begins to rise.
    StartedGettingUp {
        /// Whether it lay on its back.
        is_face_up: bool,
        /// Whether it has room only to crouch.
        is_crouching: bool,
    },
    /// It is back under control.
    GotUp,
}

impl VisitState for KnockdownEvent {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.visit(name, visitor)
    }
}

/// Sent for each [`KnockdownEvent`] of a character that
/// [sends messages](crate::SlopeMovement::set_sends_messages).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KnockdownMessage {
    /// The character's body.
    pub character: Handle<Node>,
    /// What happened.
    pub event: KnockdownEvent,
}

impl ScriptMessagePayload for KnockdownMessage {}
