//! How the engine delivers script messages.

use crate::lab::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};

#[derive(Debug)]
struct Heard;
#[derive(Debug)]
struct SentWithNoSubscriber;
#[derive(Debug)]
struct SentWithAnEmptySubscriber;

impl ScriptMessagePayload for Heard {}
impl ScriptMessagePayload for SentWithNoSubscriber {}
impl ScriptMessagePayload for SentWithAnEmptySubscriber {}

/// Counts the messages that it gets. A speaker also subscribes to `Heard`, and sends one of each kind.
#[derive(Visit, Reflect, Clone, Debug, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5d0c7f0e-31b6-4c57-9a53-0b8f6e2d41a7")]
struct Listener {
    is_speaker: bool,
    count: u32,
}

impl ScriptTrait for Listener {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        if self.is_speaker {
            ctx.message_dispatcher.subscribe_to::<Heard>(ctx.handle);
            ctx.message_dispatcher
                .subscribe_to::<SentWithAnEmptySubscriber>(Handle::NONE);
            ctx.message_sender.send_global(Heard);
            ctx.message_sender.send_global(SentWithNoSubscriber);
            ctx.message_sender.send_global(SentWithAnEmptySubscriber);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        _: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.count += 1;
        Ok(())
    }
}

/// Returns how many messages a script beside the speaker gets.
fn speak() -> u32 {
    let mut lab = Lab::default();
    let root = lab.graph().get_root();
    let node = lab.add_pivot(root, Vec3::zeros());
    for is_speaker in [false, true] {
        lab.graph()[node].add_script(Listener {
            is_speaker,
            count: 0,
        });
    }
    lab.run_engine(3);
    lab.script::<Listener>(node).count
}

#[test]
fn a_script_gets_the_messages_that_another_on_its_node_subscribed_to() {
    assert_eq!(speak(), 1);
}

#[test]
fn a_message_logs_a_warning_unless_it_has_a_subscriber_even_an_empty_handle() {
    speak();
    assert!(!warnings_about("SentWithNoSubscriber").is_empty());
    assert_eq!(warnings_about("SentWithAnEmptySubscriber"), [""; 0]);
}
