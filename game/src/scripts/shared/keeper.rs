//! The one node that Surefoot adds to a running scene. It runs the late updates and ends each tick.
//!
//! The only hook between the scripts' updates and physics is a script message, and the engine gives
//! a message to every script on its node. So that message goes to a node with no script of the
//! game's. The node also keeps working while every character is disabled. It is a [`StandIn`], so
//! that drawing the shadows of hidden models takes no second node.

use super::scene_link::{LateUpdate, SceneLink, Shared};
use crate::{
    engine::{clips::ScenePlayback, nodes, Directory, Saved, SavedNavmeshes, SceneState, Slot},
    present::camera::StandIn,
    DynamicCapsule, SlopeMovement,
};
use fyrox::{
    core::{
        log::Log, parking_lot::Mutex, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{
        base::{BaseBuilder, SceneNodeId},
        graph::Graph,
        node::Node,
    },
    script::{Script, ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use std::{
    mem::{swap, take},
    sync::Arc,
};

/// The engine looks a node up by its id with no search.
const ID: SceneNodeId = SceneNodeId(uuid!("0f6b1c52-7d3e-4a98-b2c4-5e81d9a7f306"));

/// Messages are delivered in order, so each round lets through the game's messages of the round
/// before, which may change the scene. By this round, the messages sent in `on_update` and their
/// replies have been delivered.
const LATE_ROUND: u8 = 4;
/// By this round, the messages sent in the late updates have been delivered.
const LAST_ROUND: u8 = 6;

/// Empty, so that boxing it allocates nothing.
#[derive(Debug)]
struct NextRound;

impl ScriptMessagePayload for NextRound {}

/// Surefoot adds this by itself, to a node of its own. Do not attach it.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "8d41e7a3-52c6-4f1b-9e08-a63f7c2b5d94")]
#[visit(optional)]
pub struct Keeper {
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    playback: Saved<ScenePlayback>,
    #[reflect(hidden)]
    navmeshes: Saved<SavedNavmeshes>,
    #[reflect(hidden)]
    #[visit(skip)]
    round: u8,
    /// The scripts to update late. The list is kept to reuse its memory.
    #[reflect(hidden)]
    #[visit(skip)]
    late_scripts: Vec<Slot>,
    /// Fills the slot of a script that is taken out of its node for a late update.
    #[reflect(hidden)]
    #[visit(skip)]
    placeholder: Option<Script>,
}

/// Work that a camera's script needs done in every tick, even while its node is disabled and the
/// engine does not run it. The script offers this as a component. One call serves all cameras.
#[derive(Clone, Copy, Debug)]
pub struct CameraCleanup(pub fn(&mut Graph, &Directory));

fn clean_up_cameras(graph: &mut Graph, directory: &Directory) {
    // The script may be on a pivot that carries the camera.
    let cleanup = directory
        .cameras()
        .iter()
        .flat_map(|camera| nodes::ancestry(graph, *camera))
        .find_map(|(_, node)| node.try_get_script_component::<CameraCleanup>().copied());
    if let Some(CameraCleanup(clean_up)) = cleanup {
        clean_up(graph, directory);
    }
}

/// Whether the node has one of the two core scripts.
pub fn is_character(node: &Node) -> bool {
    node.has_script::<SlopeMovement>() || node.has_script::<DynamicCapsule>()
}

fn state_held_by(node: &Node) -> Option<Shared> {
    let mut scripts = node.scripts();
    scripts.find_map(|script| script.query_component_ref::<SceneLink>()?.shared())
}

/// Searches the graph only for the first script of a scene.
pub fn shared_state(graph: &mut Graph) -> Shared {
    let keeper = graph.id_to_node_handle(ID);
    if let Some(shared) = keeper.and_then(|node| state_held_by(graph.try_get_node(*node).ok()?)) {
        return shared;
    }
    let held = graph.linear_iter().find_map(state_held_by);
    let shared = held.unwrap_or_else(|| Arc::new(Mutex::new(SceneState::new(graph))));
    add_keeper(graph, &shared);
    shared
}

/// Game code that clears a level may remove or disable the keeper with it.
pub fn replace_if_gone(graph: &mut Graph, shared: &Shared) {
    let keeper = graph.try_get_node(shared.lock().keeper);
    if !keeper.is_ok_and(|keeper| keeper.is_globally_enabled()) {
        add_keeper(graph, shared);
    }
}

/// Adds a keeper in place of any other, such as one that has come with a saved game or a copy.
fn add_keeper(graph: &mut Graph, shared: &Shared) {
    let others = graph.pair_iter().filter(|(_, n)| n.instance_id() == ID);
    for other in others.map(|(handle, _)| handle).collect::<Vec<_>>() {
        let script = graph[other].try_get_script_mut::<Keeper>();
        if let Some(copied) = script.filter(|script| script.link.shared().is_none()) {
            take(copied).hand_over(graph, other, &mut shared.lock());
        }
        remove(graph, other);
    }
    let keeper = Keeper {
        link: SceneLink::to(shared.clone()),
        ..Default::default()
    };
    let base = BaseBuilder::new().with_name("Surefoot").with_script(keeper);
    let mut node = StandIn::node(base.build_base());
    crate::engine::set_instance_id(&mut node, ID);
    shared.lock().keeper = graph.add_node(node);
}

/// Game code may have put every root node under one parent, or anything under the keeper.
fn remove(graph: &mut Graph, keeper: Handle<Node>) {
    let parent = graph[keeper].parent();
    for child in graph[keeper].children().to_vec() {
        graph.link_nodes_keep_global_transform(child, parent);
    }
    graph.remove_node(keeper);
}

impl Keeper {
    /// Gives the scene the saved state of a keeper that has come with a saved game or a copy, on `node`.
    fn hand_over(&self, graph: &mut Graph, node: Handle<Node>, scene: &mut SceneState) {
        let has_drifted = scene.has_run_unscripted(graph);
        self.playback.resume(graph, node, has_drifted);
        if scene.tick == 0 {
            scene.directory.resume(graph, &self.navmeshes);
        }
    }

    /// Lends each script from its node for the call, as the engine does.
    fn update_late(&mut self, shared: &Shared, ctx: &mut ScriptMessageContext) {
        shared
            .lock()
            .late_updates
            .take_due(&ctx.scene.graph, &mut self.late_scripts);
        let lent = self
            .placeholder
            .get_or_insert_with(|| Script::new(Self::default()));
        let own_slot = (ctx.handle, ctx.script_index);
        for slot in self.late_scripts.drain(..) {
            if swap_script(&mut ctx.scene.graph, slot, lent) {
                (ctx.handle, ctx.script_index) = slot;
                Log::verify(lent.on_message(&mut LateUpdate, ctx));
                swap_script(&mut ctx.scene.graph, slot, lent);
            }
        }
        (ctx.handle, ctx.script_index) = own_slot;
    }
}

/// False if the script has been removed since its update.
fn swap_script(graph: &mut Graph, (node, index): Slot, other: &mut Script) -> bool {
    let node = graph.try_get_node_mut(node).ok();
    let slot = node.and_then(|node| node.script_mut(index));
    slot.map(|script| swap(script, other)).is_some()
}

impl ScriptTrait for Keeper {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (graph, node) = (&mut ctx.scene.graph, ctx.handle);
        if self.link.shared().is_some() {
            return Ok(());
        }
        // This keeper has come with a saved game or a copy, or has been attached by hand.
        if graph[node].instance_id() == ID {
            remove(graph, node);
        } else {
            graph[node].remove_script(ctx.script_index);
        }
        let shared = shared_state(graph);
        self.hand_over(graph, node, &mut shared.lock());
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        if self.link.shared().is_some() {
            self.link.update(ctx);
            self.round = 0;
            ctx.message_dispatcher.subscribe_to::<NextRound>(ctx.handle);
            ctx.message_sender.send_to_target(ctx.handle, NextRound);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        _: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        let is_last = self.link.is_last();
        let Some(shared) = self.link.shared() else {
            return Ok(());
        };
        self.round += 1;
        if self.round == LATE_ROUND {
            shared.lock().repair_clips(&ctx.scene.graph, is_character);
            clean_up_cameras(&mut ctx.scene.graph, &shared.lock().directory);
            self.update_late(&shared, ctx);
        }
        if self.round < LAST_ROUND {
            ctx.message_sender.send_to_target(ctx.handle, NextRound);
            return Ok(());
        }
        let scene = &mut *shared.lock();
        let graph = &mut ctx.scene.graph;
        scene.end_tick(graph);
        let unrecorded = scene.clips.unrecorded(graph);
        self.playback.record(graph, ctx.handle, unrecorded, ctx.dt);
        scene.directory.record(&mut self.navmeshes);
        if is_last {
            remove(&mut ctx.scene.graph, ctx.handle);
        }
        Ok(())
    }
}
