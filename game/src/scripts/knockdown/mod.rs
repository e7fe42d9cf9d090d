//! The knockdown script: its settings, its methods and its place in the engine's tick.

mod checks;
mod events;
mod fall;
mod fallen;
mod get_up;
mod rising;
mod tick;

pub use events::{KnockdownEvent, KnockdownMessage};

use super::shared::{checked::reports_twin, scene_link::SceneLink};
use crate::{
    engine::{inherit_settings, rig::Tracker, KnownGood, PoseStage, Reported, Saved},
    fit::ragdoll::Hit,
    geometry::{finite_within, saved_fields, visit_as_saved, Vec3},
    present::{fall::Model, FallEdits},
    sim::SPEED_LIMIT,
    SlopeMovement,
};
use fallen::Fallen;
use fyrox::{
    core::{
        algebra::Vector3, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::node::Node,
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use rising::Rising;
use smart_default::SmartDefault;
use std::mem::take;

/// The most hits that are kept for one update. Any more are added to the last.
const MOST_HITS: usize = 16;

/// Lets a humanoid fall as a ragdoll, and get up again.
///
/// Put it on the body, beside a [`SlopeMovement`]. It makes the ragdoll from the model as the
/// character falls, or uses the character's own `Ragdoll` node.
///
/// ```
/// use fyrox::core::algebra::Vector3;
/// use surefoot::Knockdown;
///
/// fn each_tick(knockdown: &mut Knockdown, blow: Option<Vector3<f32>>, is_alive: bool) {
///     if let Some(velocity) = blow {
///         knockdown.fall(velocity);
///     } else if knockdown.is_at_rest() && is_alive {
///         knockdown.get_up();
///     }
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "c41f7a92-6b3d-4e58-8a07-d25e9b1c63f4")]
#[visit(optional)]
pub struct Knockdown {
    /// Gets up once it has come to rest. Off stays down until your code calls `get_up`.
    pub gets_up_by_itself: InheritableVariable<bool>,
    /// How long it lies at rest before it gets up by itself, in seconds (0 to 600).
    #[reflect(min_value = 0.0, max_value = 600.0, step = 0.1)]
    #[default(0.3.into())]
    pub get_up_delay: InheritableVariable<f32>,
    /// A landing at this speed or more knocks it down, in m/s (0 to 1000). At 0 none does.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
    pub landing_speed: InheritableVariable<f32>,
    /// A knockback of this speed or more knocks it down, in m/s (0 to 1000). At 0 none does.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
    pub knockback_speed: InheritableVariable<f32>,
    /// Being squeezed between two things knocks it down.
    pub falls_when_crushed: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[component(include)]
    edits: FallEdits,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// The running state. A saved game and a copy go on with it.
#[derive(Debug, Clone, Default)]
struct Live {
    // What game code has asked for.
    hits: Vec<Hit>,
    wants_up: bool,
    wants_reset: bool,

    /// At most one of these two is there.
    fallen: Option<Fallen>,
    rising: Option<Rising>,
    events: Vec<KnockdownEvent>,
    /// The character's up, when it last stood.
    up: Option<Vec3>,
    /// Seconds.
    last_dt: f32,
    tracker: Tracker,

    /// `None` while the character stands.
    model: Option<Model>,
    /// The scene's tick of the last update. Zero before the first.
    updated_in: u64,
    /// Whether physics has run since a load, with no script.
    has_drifted: bool,
    known_good: KnownGood<[f32; 3]>,
    reported: Reported<Knockdown>,
}

saved_fields!(
    Live: hits, wants_up, wants_reset, fallen, rising, events, up, last_dt, tracker;
    model, updated_in, has_drifted, known_good, reported
);
visit_as_saved!(Live);

/// Commands take world space, and act in the next update.
impl Knockdown {
    /// Goes limp, with a blow to the chest that adds this velocity to the body as a whole, in m/s. Zero
    /// lets it collapse. A body that is down takes the blow too, and stays down.
    pub fn fall(&mut self, velocity: Vector3<f32>) {
        self.hit(velocity, None);
    }

    /// As [`fall`](Self::fall), with the blow at this point. A low blow sweeps the legs away.
    pub fn fall_at(&mut self, velocity: Vector3<f32>, point: Vector3<f32>) {
        self.hit(velocity, Some(point).filter(|it| it.norm().is_finite()));
    }

    fn hit(&mut self, velocity: Vec3, point: Option<Vec3>) {
        let (live, velocity) = (&mut *self.live, finite_within(velocity, SPEED_LIMIT));
        live.wants_up = false;
        match live.hits.get_mut(MOST_HITS - 1) {
            Some(last) => last.velocity = finite_within(last.velocity + velocity, SPEED_LIMIT),
            None => live.hits.push(Hit {
                velocity,
                point,
                is_taken: false,
            }),
        }
    }

    /// Gets up as soon as the body has stopped tumbling and has room. It does nothing unless it is down.
    pub fn get_up(&mut self) {
        self.live.wants_up = self.live.fallen.is_some() || !self.live.hits.is_empty();
    }

    /// Stands at once wherever the body is, with no clip and no search for room: for a respawn, with
    /// [`teleport`](SlopeMovement::teleport), or for a character out of a pool.
    pub fn reset(&mut self) {
        let live = &mut *self.live;
        live.hits.clear();
        (live.wants_up, live.wants_reset) = (false, true);
    }

    /// True from a call of [`fall`](Self::fall) until the character is back on its feet.
    pub fn is_down(&self) -> bool {
        let live = &self.live;
        let was_down = live.fallen.is_some() || live.rising.is_some();
        was_down && !live.wants_reset || !live.hits.is_empty()
    }

    /// True while the body lies still on whatever carries it.
    pub fn is_at_rest(&self) -> bool {
        self.live.hits.is_empty() && self.live.fallen.as_ref().is_some_and(Fallen::is_at_rest)
    }

    /// True from the start of getting up to its end.
    pub fn is_getting_up(&self) -> bool {
        self.live.rising.is_some()
    }

    /// What happened in the last update. Read it once a tick to see each event once.
    pub fn events(&self) -> &[KnockdownEvent] {
        &self.live.events
    }

    /// The ragdoll's rigid bodies, with the pelvis first. There are none unless the character is limp.
    pub fn limbs(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        let limbs = self.live.fallen.iter().flat_map(|it| &it.motion.limbs.list);
        limbs.map(|limb| limb.body)
    }
}

impl ScriptTrait for Knockdown {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let (graph, body) = (&mut ctx.scene.graph, ctx.handle);
        let scene = self.link.join(graph);
        let scene = &mut *scene.lock();
        let has_drifted = scene.has_run_unscripted(graph);
        if self.live.fallen.is_some() && scene.tick == 0 {
            // The scene has been loaded or cloned, and the ragdoll must see the level at once.
            scene.show_to_physics(graph, |_, _| true);
        }
        self.edits.0.undo_under(graph, body, |_| None);
        self.live.restart();
        self.live.has_drifted = has_drifted;
        self.live
            .report_damage(|live| live.reported.on(&graph[body]));
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.edits.0.undo(&mut ctx.scene.graph);
        self.link.update_posing(ctx, ctx.handle, PoseStage::Fall);
        if self.sends_messages(&ctx.scene.graph[ctx.handle]) {
            // The engine warns of each message that has no subscriber. This subscriber is no node.
            ctx.message_dispatcher
                .subscribe_to::<KnockdownMessage>(Handle::NONE);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        let Some(scene) = self.link.late(message) else {
            return Ok(());
        };
        let (graph, character) = (&mut ctx.scene.graph, ctx.handle);
        if reports_twin(&graph[character], ctx.script_index, &mut self.live.reported) {
            return Ok(());
        }
        self.update(graph, &mut scene.lock(), character, ctx.dt);
        if self.sends_messages(&graph[character]) {
            for &event in &self.live.events {
                ctx.message_sender
                    .send_global(KnockdownMessage { character, event });
            }
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        let (graph, body) = (&mut ctx.scene.graph, ctx.node_handle);
        if graph.is_valid_handle(body) && (self.live.fallen.is_some() || self.is_getting_up()) {
            self.edits.0.undo_under(graph, body, |_| None);
            let scene = self.link.join(graph);
            take(&mut *self.live).stand_at_once(graph, &mut scene.lock(), body);
        }
        Ok(())
    }
}

impl Knockdown {
    fn sends_messages(&self, body: &Node) -> bool {
        body.try_get_script()
            .is_some_and(SlopeMovement::sends_messages)
    }
}

impl Live {
    /// A copy has come with its original's handles and warnings.
    fn restart(&mut self) {
        self.tracker.restart();
        self.model = None;
        self.fallen
            .iter_mut()
            .for_each(|it| it.motion.limbs = Default::default());
        self.updated_in = 0;
        self.known_good = KnownGood::default();
        self.reported = Reported::default();
    }
}
