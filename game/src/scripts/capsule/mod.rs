//! The capsule script: its settings and its place in the engine's tick.

mod checks;
mod model;
mod preview;
mod update;

pub use model::{search_model, search_skin, search_under};
pub use preview::{FitPreview, PoseFit};

use crate::{
    engine::{self, nodes, rig::Tracker, KnownGood, Reported, Saved},
    fit::{FitConfig, Fitter, Stature},
    geometry::{is_unit, saved_fields, Vec3, VisitState},
    present::Sketch,
    scripts::shared::scene_link::SceneLink,
    SlopeMovement,
};
use fyrox::{
    core::{
        color::Color, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    plugin::error::GameResult,
    scene::node::Node,
    script::{ScriptContext, ScriptDeinitContext, ScriptTrait},
};
use smart_default::SmartDefault;

/// Fits the body's capsule collider to the animated pose.
///
/// On the ground the capsule's bottom stays at the feet; in the air it follows them. It shrinks
/// freely, grows only into free space, and lies down along a body that does. An animal gets a row
/// of capsules, which follows the slope.
///
/// ```
/// use fyrox::{core::pool::Handle, scene::node::Node};
/// use surefoot::DynamicCapsule;
///
/// fn fit_all_but(tail: Handle<Node>, body: &mut Node) {
///     let mut capsule = DynamicCapsule::default();
///     capsule.ignored_nodes.push(tail);
///     *capsule.max_radius = 0.35;
///     body.add_script(capsule);
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "4e8a91d6-0c37-4b62-a5f1-d92c6e3b78a4")]
#[visit(optional)]
pub struct DynamicCapsule {
    /// Added above the top of the pose, in metres (-1 to 1).
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.01)]
    #[default(0.0.into())]
    pub height_padding: InheritableVariable<f32>,
    /// Added to the radius, in metres (-1 to 1). Raise it to keep the shoulders out of walls.
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.01)]
    #[default(0.02.into())]
    pub radius_padding: InheritableVariable<f32>,
    /// Off leaves the capsule as it is.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// Draws the capsule, in red while it has no room to grow, and the points measured on each bone.
    pub debug_draw: InheritableVariable<bool>,
    /// How fast the bottom returns to the feet after a landing with tucked legs, in m/s (0.1 to 20).
    #[reflect(min_value = 0.1, max_value = 20.0, step = 0.1)]
    #[default(2.5.into())]
    pub untuck_speed: InheritableVariable<f32>,
    /// Only this node and those under it are measured. Unassigned: every skeleton under the body.
    pub skeleton_root: InheritableVariable<Handle<Node>>,
    /// Nodes to leave out, with all that is under them: a cape, a tail, wings.
    pub ignored_nodes: InheritableVariable<Vec<Handle<Node>>>,
    /// The capsule to fit. Unassigned: the tallest solid capsule directly under the body.
    pub collider: InheritableVariable<Handle<Node>>,
    /// Fits to the joints and not to the skin. The top joint is well under the top of the head, so
    /// add Height Padding.
    pub joints_only: InheritableVariable<bool>,
    /// Never lets the capsule lie down, even for a crawl, a swim, a death or a quadruped.
    pub keep_upright: InheritableVariable<bool>,
    /// The least distance from the capsule's bottom to its top, in metres (0.04 to 100).
    #[reflect(min_value = 0.04, max_value = 100.0, step = 0.05)]
    #[default(0.1.into())]
    pub min_height: InheritableVariable<f32>,
    /// The greatest distance from the capsule's bottom to its top, in metres (0.04 to 100).
    #[reflect(min_value = 0.04, max_value = 100.0, step = 0.05)]
    #[default(100.0.into())]
    pub max_height: InheritableVariable<f32>,
    /// The smallest radius, in metres (0.02 to 50). A very thin capsule slips into cracks.
    #[reflect(min_value = 0.02, max_value = 50.0, step = 0.01)]
    #[default(0.05.into())]
    pub min_radius: InheritableVariable<f32>,
    /// The largest radius, in metres (0.02 to 50). Keep it under half of your narrowest door.
    #[reflect(min_value = 0.02, max_value = 50.0, step = 0.01)]
    #[default(50.0.into())]
    pub max_radius: InheritableVariable<f32>,
    /// The most that tucked legs raise the capsule's bottom in the air, in metres (0 to 100). No clip
    /// then lets a jump reach a ledge higher than the jump plus this.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.05)]
    #[default(100.0.into())]
    pub max_tuck: InheritableVariable<f32>,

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
    tracker: Tracker,
    /// The node that the bones hang from, which `stature` and `fitter` were measured on.
    model: Option<Handle<Node>>,
    stature: Stature,
    /// In metres, as of the last update.
    standing_height: f32,
    fitter: Fitter,
    /// The number of updates so far, not counting those in a pause.
    age: u8,
    /// The up that the last pose was measured by.
    up: Option<Vec3>,
    /// Whether the model is an animal that gets a row of capsules.
    is_row: bool,
    is_blocked: bool,
    is_stooped: bool,
    /// The capsule that has been made weightless.
    weightless: Handle<Node>,
    known_good: KnownGood<FitConfig>,
    reported: Reported<DynamicCapsule>,
    sketch: Sketch,
}

saved_fields!(
    Live: tracker, stature, standing_height, fitter, age, up, is_row, is_blocked, is_stooped;
    model, weightless, known_good, reported, sketch
);

impl Visit for Live {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.visit_saved(name, visitor)?;
        self.up.take_if(|up| !is_unit(*up));
        Ok(())
    }
}

impl DynamicCapsule {
    /// True if, in the last update, the character had no room to be as large as its pose, or to
    /// stand up.
    pub fn is_growth_blocked(&self) -> bool {
        self.live.is_blocked
    }

    /// In metres. The height follows the model and its scale, but not its pose.
    pub(crate) fn standing_height(&self) -> f32 {
        self.live.standing_height
    }

    /// Call in each tick in which an action shapes the pose, so that no standing height is learnt from it.
    pub(crate) fn note_action(&mut self) {
        self.live.stature.drop_reading();
    }

    /// True from when a roof stops the pose from standing up until there is room for it.
    pub fn is_stooped(&self) -> bool {
        self.live.is_stooped
    }
}

impl ScriptTrait for DynamicCapsule {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let live = &mut *self.live;
        // A copy has come with its original's handles, lines and warnings.
        live.tracker.restart();
        live.model = None;
        live.weightless = Handle::NONE;
        live.known_good = KnownGood::default();
        live.reported = Reported::default();
        live.sketch = Sketch::default();
        self.live
            .report_damage(|live| live.reported.on(&ctx.scene.graph[ctx.handle]));
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let scene = self.link.update(ctx);
        let scene = &mut *scene.lock();
        let mut live = std::mem::take(&mut *self.live);
        let (graph, body) = (&mut ctx.scene.graph, ctx.handle);
        let answer = self.enabled.then(|| {
            let reporter = &mut live.reported.on(&graph[body]);
            let settings = live.known_good.in_range(self, self.config(), reporter);
            let dt = engine::step_time(graph, ctx.dt).unwrap_or(0.0);
            settings.update(&mut live, graph, scene, body, dt)
        });
        let answer = answer.flatten();
        let is_held_down = || {
            graph[body]
                .try_get_script()
                .is_some_and(SlopeMovement::is_held_down)
        };
        live.is_blocked = answer.is_some_and(|answer| answer.is_blocked || is_held_down());
        live.is_stooped = answer.is_some_and(|answer| answer.is_stooped);

        let canvas = &mut ctx.scene.drawing_context;
        live.sketch.erase(canvas);
        if let Some((answer, up)) = answer.zip(live.up).filter(|_| *self.debug_draw) {
            let position = nodes::world_position(graph, body);
            let (foot, shape) = answer.fit.shape(up);
            let color = if live.is_blocked {
                Color::RED
            } else {
                preview::FREE_COLOR
            };
            live.sketch.draw(canvas, |pen| {
                pen.capsule(position + foot, shape, color);
                scene
                    .pose
                    .points()
                    .for_each(|point| preview::mark_point(pen, position + point));
            });
        }
        *self.live = live;
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.live.sketch.erase(&mut ctx.scene.drawing_context);
        Ok(())
    }
}
