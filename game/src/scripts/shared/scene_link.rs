//! A script's hold on the state that all scripts of its scene share.
//!
//! The scripts own that state between them, so it needs no plugin and goes with the scene.

use super::keeper;
use crate::{
    engine::{PoseStage, SceneState},
    present::take_back_falls,
};
use fyrox::{
    core::{parking_lot::Mutex, pool::Handle},
    scene::{graph::Graph, node::Node},
    script::{ScriptContext, ScriptMessagePayload},
};
use std::{fmt, sync::Arc};

pub type Shared = Arc<Mutex<SceneState>>;

/// Comes to `on_message` after every script's `on_update`, and before physics and animation. So the
/// slot of a script that needs this tick's movement makes no difference.
#[derive(Debug)]
pub struct LateUpdate;

impl ScriptMessagePayload for LateUpdate {}

/// A script offers its link as a component, so that a new script can find the shared state.
#[derive(Default)]
pub struct SceneLink(Option<Shared>);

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

impl SceneLink {
    pub(super) fn to(shared: Shared) -> Self {
        Self(Some(shared))
    }

    /// Finds the shared state without beginning the tick. Call from `on_start`.
    pub fn join(&mut self, graph: &mut Graph) -> Shared {
        let shared = self.0.get_or_insert_with(|| keeper::shared_state(graph));
        shared.clone()
    }

    /// Call from `on_update`.
    pub fn update(&mut self, ctx: &mut ScriptContext) -> Shared {
        let graph = &mut ctx.scene.graph;
        let shared = self.join(graph);
        let is_first = shared.lock().begin_tick(graph, ctx.elapsed_time, ctx.dt);
        if is_first {
            keeper::replace_if_gone(graph, &shared);
            shared.lock().directory.refresh(graph);
            take_back_falls(graph, &mut shared.lock());
        }
        shared
    }

    /// As [`Self::update`], and asks for a [`LateUpdate`] in this tick.
    pub fn update_late(&mut self, ctx: &mut ScriptContext) -> Shared {
        let shared = self.update(ctx);
        let script = (ctx.handle, ctx.script_index);
        shared.lock().late_updates.add(script);
        shared
    }

    /// As [`Self::update_late`] for a script that writes the bones under `body`.
    pub fn update_posing(
        &mut self,
        ctx: &mut ScriptContext,
        body: Handle<Node>,
        stage: PoseStage,
    ) -> Shared {
        let shared = self.update(ctx);
        let script = (ctx.handle, ctx.script_index);
        shared.lock().late_updates.add_posing(script, body, stage);
        shared
    }

    /// `None` before the script has joined.
    pub fn shared(&self) -> Option<Shared> {
        self.0.clone()
    }

    /// The state, if the message is a [`LateUpdate`].
    pub fn late(&self, message: &dyn ScriptMessagePayload) -> Option<Shared> {
        message.downcast_ref::<LateUpdate>().and(self.shared())
    }

    /// True if no other script holds the state.
    pub(super) fn is_last(&self) -> bool {
        self.0.as_ref().is_none_or(|s| Arc::strong_count(s) == 1)
    }
}
