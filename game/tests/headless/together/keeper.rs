//! The node that Surefoot adds to a running scene stays out of the game's way.

use crate::lab::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    scene::camera::Camera,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};

#[derive(Debug)]
struct Ping;

impl ScriptMessagePayload for Ping {}

/// Sends itself one message a tick, and counts all that it gets.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "3c9a5e10-74bd-4f26-8d31-e5b0a7c4f982")]
struct Listener {
    calls: u32,
}

impl ScriptTrait for Listener {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Ping>(ctx.handle);
        ctx.message_sender.send_to_target(ctx.handle, Ping);
        Ok(())
    }

    fn on_message(
        &mut self,
        _: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.calls += 1;
        Ok(())
    }
}

fn keepers(lab: &mut Lab) -> Vec<Handle<Node>> {
    let named = lab
        .graph()
        .pair_iter()
        .filter(|(_, node)| node.name() == "Surefoot");
    named.map(|(handle, _)| handle).collect()
}

#[test]
fn a_script_gets_only_the_messages_that_it_has_subscribed_to() {
    let mut lab = Lab::with_player();
    let nodes = [lab.body, lab.find::<Camera>(), lab.graph().get_root()];
    nodes
        .iter()
        .for_each(|node| lab.graph()[*node].add_script(Listener::default()));
    lab.run_engine(10);
    assert_eq!(
        nodes.map(|node| lab.script::<Listener>(node).calls),
        [10; 3]
    );
}

#[test]
fn an_item_that_the_only_character_drops_while_disabled_lands() {
    let mut lab = Lab::on_floor(Setting::default());
    let (body, item) = (lab.body, lab.item(v(0.0, 1.0, 0.3)));
    pick_up(lab.graph(), item, body);
    lab.run(0.2);
    lab.graph()[body].set_enabled(false);
    lab.run_engine(5);
    put_down(lab.graph(), item, v(3.0, 1.0, 0.0), RigidBodyType::Dynamic);
    // The engine takes it for disabled still.
    lab.graph().update_hierarchical_data_for_descendants(item);
    lab.run_engine(120);
    expect("the item's height", lab.place_of(item).y, 0.0..0.5);
}

#[test]
fn there_is_one_however_the_scene_is_treated_and_none_once_the_scripts_are_gone() {
    let mut lab = Lab::default();
    lab.floor();
    let bare = lab.graph().node_count();
    lab.stand_at(Vec3::zeros());
    type Treatment = fn(&mut Lab, Handle<Node>);
    let treatments: [Treatment; 5] = [
        |lab, keeper| lab.graph().remove_node(keeper),
        |lab, keeper| _ = lab.graph()[keeper].set_enabled(false),
        |lab, keeper| _ = lab.graph().copy_node_inplace(keeper, &mut |_, _| true),
        |lab, _| *lab = lab.reloaded(),
        |lab, _| *lab = lab.cloned(false),
    ];
    for (index, treat) in treatments.into_iter().enumerate() {
        let keeper = keepers(&mut lab)[0];
        treat(&mut lab, keeper);
        expect("the walk", lab.walk(Vec3::x(), 0.5).moved().x, 1.7..2.1);
        assert_eq!(keepers(&mut lab).len(), 1, "after treatment {index}");
    }
    let body = lab.body;
    lab.graph().remove_node(body);
    lab.run_engine(2);
    assert_eq!(lab.graph().node_count(), bare);
}
