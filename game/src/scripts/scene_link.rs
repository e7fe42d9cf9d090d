//! A script's hold on the state that all scripts of its scene share.
//!
//! The scripts own that state between them, so it needs no plugin and goes with the scene.

use super::level_checks;
use crate::engine::SceneState;
use fyrox::{
    core::parking_lot::Mutex,
    scene::graph::Graph,
    script::{
        Script, ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload,
    },
};
use std::{fmt, sync::Arc};

/// How often the end of a tick is put off. Messages are delivered in order, so each time lets
/// through one more round of the game's messages and their replies, which may change the scene.
const ROUNDS: u8 = 4;

/// Empty, so that boxing it allocates nothing.
#[derive(Debug)]
struct EndOfTick;

impl ScriptMessagePayload for EndOfTick {}

pub type Shared = Arc<Mutex<SceneState>>;

#[derive(Default)]
pub struct SceneLink {
    shared: Option<Shared>,
    /// Above zero while this script is to end the tick.
    rounds_left: u8,
}

/// A copy of a script may be in another scene.
impl Clone for SceneLink {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for SceneLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SceneLink")
    }
}

/// Each script that has a link offers it as a component.
fn shared_by(script: &Script) -> Option<Shared> {
    script.query_component_ref::<SceneLink>()?.shared()
}

fn find_or_make(graph: &mut Graph) -> Shared {
    let held = graph
        .linear_iter()
        .find_map(|node| node.scripts().find_map(shared_by));
    held.unwrap_or_else(|| Arc::new(Mutex::new(SceneState::new(graph))))
}

impl SceneLink {
    /// Call from `on_update`.
    pub fn update(&mut self, ctx: &mut ScriptContext) -> Shared {
        let graph = &mut ctx.scene.graph;
        let shared = self.shared.get_or_insert_with(|| find_or_make(graph));
        let mut scene = shared.lock();
        if scene.begin_tick(graph, ctx.elapsed_time, ctx.dt) {
            level_checks::report_level(graph, &scene.new_nodes, ctx.handle);
            // Every tick, because removing any script from a node drops all of its subscriptions.
            ctx.message_dispatcher.subscribe_to::<EndOfTick>(ctx.handle);
            ctx.message_sender.send_to_target(ctx.handle, EndOfTick);
            self.rounds_left = ROUNDS;
        }
        shared.clone()
    }

    /// `None` before the first update.
    pub fn shared(&self) -> Option<Shared> {
        self.shared.clone()
    }

    /// Call from `on_message`.
    pub fn hear(&mut self, message: &dyn ScriptMessagePayload, ctx: &mut ScriptMessageContext) {
        if self.rounds_left == 0 || message.downcast_ref::<EndOfTick>().is_none() {
            return;
        }
        self.rounds_left -= 1;
        if self.rounds_left > 0 {
            ctx.message_sender.send_to_target(ctx.handle, EndOfTick);
        } else if let Some(shared) = &self.shared {
            shared.lock().end_tick(&mut ctx.scene.graph);
        }
    }

    /// Call from `on_deinit`. This script may have been the one to end the tick, or the last of all.
    pub fn leave(&mut self, ctx: &mut ScriptDeinitContext) {
        if let Some(shared) = self.shared.take() {
            let (mut scene, graph) = (shared.lock(), &mut ctx.scene.graph);
            if !scene.began_at(ctx.elapsed_time) {
                scene.begin_tick(graph, ctx.elapsed_time, 0.0);
            }
            scene.end_tick(graph);
        }
    }
}
