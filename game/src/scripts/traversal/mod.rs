//! The traversal script. It adds its moves to the movement script, as a game adds modes of its own.

mod moves;
mod settings;

pub use settings::{
    ClimbSettings, HangSettings, MantleSettings, SlideSettings, SwimSettings, VaultSettings,
};

use super::{movement::movement_beside, shared::checked::Checked};
use crate::{
    engine::{self, KnownGood, Named, Reported, Reporter},
    traversal::{Climb, Crawl, Hang, Mantle, Slide, Swim, Vault},
    Mode, SlopeMovement,
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{ScriptContext, ScriptDeinitContext, ScriptTrait},
};
use moves::Moves;
use smart_default::SmartDefault;
use std::mem::take;

/// Lets a character mantle, vault, hang, slide, climb ladders and swim, on a level with no markup.
///
/// Put it on the body, beside a [`SlopeMovement`], whose direction, jump and crouch drive it. Sizes
/// are for a character of 1.8 m, and scale with its height. Each move is a [`Mode`](crate::Mode).
///
/// ```
/// use surefoot::{MovementEvent, SlopeMovement, Traversal};
///
/// fn splashes(movement: &SlopeMovement) -> bool {
///     let entry = MovementEvent::MoveStarted { mode: Traversal::SWIM_MODE };
///     movement.events().contains(&entry)
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5b8e2c74-f3a6-4d19-87b0-c6d41e92a357")]
#[visit(optional)]
pub struct Traversal {
    /// Off starts no move, and ends any that is under way.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// Climbing onto a ledge.
    pub mantle: MantleSettings,
    /// Going over a low, thin obstacle on the run.
    pub vault: VaultSettings,
    /// Hanging from a high ledge.
    pub hang: HangSettings,
    /// Sliding out of a sprint, and crawling.
    pub slide: SlideSettings,
    /// Ladders and climbable walls.
    pub climb: ClimbSettings,
    /// Wading and swimming.
    pub swim: SwimSettings,

    #[reflect(hidden)]
    #[visit(skip)]
    known_good: KnownGood<Moves>,
    /// The moves as the movement script has them.
    #[reflect(hidden)]
    #[visit(skip)]
    added: Option<Moves>,
    #[reflect(hidden)]
    #[visit(skip)]
    reported: Reported<Traversal>,
}

/// What [`SlopeMovement::mode`] and its events call the moves.
impl Traversal {
    /// Climbing onto a ledge, and off the top of a ladder or out of water.
    pub const MANTLE_MODE: &'static str = Mantle::NAME;
    /// Going over an obstacle.
    pub const VAULT_MODE: &'static str = Vault::NAME;
    /// Hanging and shimmying.
    pub const HANG_MODE: &'static str = Hang::NAME;
    /// On a ladder or a climbable wall.
    pub const CLIMB_MODE: &'static str = Climb::NAME;
    /// Sliding out of a sprint.
    pub const SLIDE_MODE: &'static str = Slide::NAME;
    /// Under something too low to crouch under.
    pub const CRAWL_MODE: &'static str = Crawl::NAME;
    /// Floating, swimming and diving.
    pub const SWIM_MODE: &'static str = Swim::NAME;
}

impl Checked for Traversal {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        movement_beside(&graph[node], reporter);
    }
}

impl ScriptTrait for Traversal {
    /// A character that is loaded in a move needs that move in its very first update.
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        self.on_update(ctx)
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (body, mut moves) = (&mut ctx.scene.graph[ctx.handle], self.moves());
        if !self.known_good.holds(&moves) {
            let (mut known_good, mut reported) =
                (take(&mut self.known_good), take(&mut self.reported));
            moves = known_good
                .in_range(self, moves, &mut reported.on(body))
                .moves();
            self.known_good = known_good;
            self.reported = reported;
        }
        match body.try_get_script_mut::<SlopeMovement>() {
            Some(movement) if self.added == Some(moves) && Moves::are_in(movement) => {}
            Some(movement) => {
                moves.add_to(movement);
                self.added = Some(moves);
            }
            None => _ = movement_beside(body, &mut self.reported.on(body)),
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        let body = ctx.scene.graph.try_get_node_mut(ctx.node_handle).ok();
        if let Some(movement) = body.and_then(|body| body.try_get_script_mut::<SlopeMovement>()) {
            Moves::remove_from(movement);
        }
        Ok(())
    }
}

impl Named for Traversal {
    const NAME: &'static str = "Traversal";
}
