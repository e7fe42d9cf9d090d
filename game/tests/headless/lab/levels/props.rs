//! What a game hangs on a character or leaves in its way.

use super::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    scene::ragdoll::{Limb, RagdollBuilder},
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use std::sync::{Arc, Mutex};

type Job = Box<dyn FnOnce(&mut Graph) + Send>;

#[derive(Debug)]
struct Errand;

impl ScriptMessagePayload for Errand {}

/// Game code that acts once, in the last round of messages that a reply can be in.
#[derive(Visit, Reflect, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5b0c7f0e-8c53-4c0b-a1f4-73d2b6a9e014")]
struct LateGameCode {
    #[visit(skip)]
    #[reflect(hidden)]
    job: Arc<Mutex<Option<Job>>>,
    has_replied: bool,
}

impl std::fmt::Debug for LateGameCode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("LateGameCode")
    }
}

impl ScriptTrait for LateGameCode {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Errand>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_sender.send_to_target(ctx.handle, Errand);
        Ok(())
    }

    fn on_message(
        &mut self,
        _: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if !std::mem::replace(&mut self.has_replied, true) {
            ctx.message_sender.send_to_target(ctx.handle, Errand);
        } else if let Some(job) = self.job.lock().unwrap().take() {
            job(&mut ctx.scene.graph);
            ctx.scene.graph.remove_node(ctx.handle);
        }
        Ok(())
    }
}

impl Lab {
    /// Does `job` in the next tick after the characters have moved, as a message handler would.
    pub fn later(&mut self, job: impl FnOnce(&mut Graph) + Send + 'static) {
        let script = LateGameCode {
            job: Arc::new(Mutex::new(Some(Box::new(job)))),
            has_replied: false,
        };
        PivotBuilder::new(BaseBuilder::new().with_script(script)).build(self.graph());
    }

    /// A kinematic box of 30 cm.
    pub fn item(&mut self, place: Vec3) -> Handle<Node> {
        let shape = ColliderShape::cuboid(0.15, 0.15, 0.15);
        self.add_body(RigidBodyType::KinematicPositionBased, shape, place, 1.0)
    }

    /// Gives the character a ragdoll beside it in the graph, whose one limb has default groups.
    /// Returns the ragdoll and the limb.
    pub fn add_ragdoll(&mut self, body: Handle<Node>) -> [Handle<Node>; 2] {
        let hips = self.add_pivot(body, v(0.05, 0.5, 0.0));
        let limb = self.item(self.place_of(body) + v(0.05, 0.5, 0.0));
        let ragdoll = RagdollBuilder::new(BaseBuilder::new().with_child(limb))
            .with_character_rigid_body(body.transmute())
            .with_root_limb(Limb {
                bone: hips,
                physical_bone: limb.transmute(),
                children: Vec::new(),
            })
            .with_active(false);
        [ragdoll.build(self.graph()).to_base(), limb]
    }

    pub fn solver_groups_of(&mut self, body: Handle<Node>) -> InteractionGroups {
        self.collider(self.collider_of(body)).solver_groups()
    }
}

/// Puts an item in a character's hands, which is half inside its capsule.
pub fn pick_up(graph: &mut Graph, item: Handle<Node>, holder: Handle<Node>) {
    graph.link_nodes(item, holder);
    graph[item].set_position(v(0.1, 1.0, 0.3));
}

pub fn put_down(graph: &mut Graph, item: Handle<Node>, place: Vec3, kind: RigidBodyType) {
    graph.unlink_node(item);
    graph[item].set_position(place);
    graph[item].as_rigid_body_mut().set_body_type(kind);
}
