//! The capsule script: its settings and its place in the engine's tick.

mod fit;
mod room;
mod skeleton;
mod skin;

use crate::{
    late_update,
    math::Vec3,
    nodes,
    physics::{self, Meshes, Nearby, Pill},
    setup::{self, Reported},
    sketch::Sketch,
    SlopeMovement,
};
use fit::{Bounds, Fit, Fitter};
use fyrox::{
    core::{
        algebra::Matrix4, color::Color, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use room::Room;
use skeleton::{Search, Skeleton};
use std::mem::take;

const NAME: &str = "DynamicCapsule";
/// Metres: the arms of the cross that marks each measured point.
const POINT_MARK: f32 = 0.008;

/// Fits the body's capsule collider to the animated pose.
///
/// On the ground the capsule's bottom stays at the feet; in the air it follows them. It shrinks
/// freely and grows only into free space.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "4e8a91d6-0c37-4b62-a5f1-d92c6e3b78a4")]
#[visit(optional)]
pub struct DynamicCapsule {
    /// Added above the top of the pose, in metres (-1 to 1).
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.01)]
    pub height_padding: InheritableVariable<f32>,
    /// Added to the radius, in metres (-1 to 1). Raise it to keep the shoulders out of walls.
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.01)]
    pub radius_padding: InheritableVariable<f32>,
    /// Off leaves the capsule as it is.
    pub enabled: InheritableVariable<bool>,
    /// Draws the capsule, in red while it has no room to grow, and the points measured on each bone.
    pub debug_draw: InheritableVariable<bool>,
    /// How fast the bottom returns to the feet after a landing with tucked legs, in m/s (0.1 to 20).
    #[reflect(min_value = 0.1, max_value = 20.0, step = 0.1)]
    pub untuck_speed: InheritableVariable<f32>,
    /// Only this node and those under it are measured. Unassigned: every skeleton under the body.
    pub skeleton_root: InheritableVariable<Handle<Node>>,
    /// Nodes to leave out, with all that is under them: a cape, a tail, wings.
    pub ignored_nodes: InheritableVariable<Vec<Handle<Node>>>,
    /// The capsule to fit. Unassigned: the tallest solid capsule directly under the body.
    pub collider: InheritableVariable<Handle<Node>>,

    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

/// State that is neither shown nor saved.
#[derive(Debug, Clone, Default)]
struct Live {
    skeleton: Skeleton,
    fitter: Option<Fitter>,
    blocked: bool,
    meshes: Meshes,
    /// The capsule's foot in the world and its shape, for drawing.
    fitted: Option<(Vec3, Pill)>,
    reported: Reported,
    sketch: Sketch,
}

impl Default for DynamicCapsule {
    fn default() -> Self {
        Self {
            height_padding: 0.01.into(),
            radius_padding: 0.02.into(),
            enabled: true.into(),
            debug_draw: false.into(),
            untuck_speed: 2.5.into(),
            skeleton_root: Default::default(),
            ignored_nodes: Default::default(),
            collider: Default::default(),
            live: Default::default(),
        }
    }
}

impl DynamicCapsule {
    /// True if, in the last update, the pose was larger than the space around the capsule.
    pub fn is_growth_blocked(&self) -> bool {
        self.live.blocked
    }

    fn fit(&self, live: &mut Live, graph: &mut Graph, body: Handle<Node>, dt: f32) -> Option<()> {
        let mut reporter = live.reported.on(NAME, &graph[body]);
        let settings = setup::in_range(self, &mut reporter);
        let capsule = setup::find_capsule(graph, body, *self.collider, &mut reporter)?;
        let up = physics::up(graph);
        let (foot, pill) = Pill::read(graph, capsule, up)?;
        let movement = graph[body].try_get_script::<SlopeMovement>();

        // World axes, measured from the body's origin.
        let mut frame = nodes::world_matrix(graph, body);
        let position = frame.column(3).xyz();
        frame.set_column(3, &Matrix4::identity().column(3));

        let search = Search {
            body,
            frame,
            root: *self.skeleton_root,
            ignored: &self.ignored_nodes,
            up,
        };
        let pose = live.skeleton.pose(graph, &search, &mut reporter)?;
        let bounds = Bounds::of(&pose, up)?;

        let movement = movement.filter(|movement| movement.is_active());
        let velocity = graph.try_get_of_type::<RigidBody>(body).ok()?.lin_vel();
        // Room is looked for where the body is about to be.
        let coming_move = movement.map_or(Vec3::zeros(), |movement| movement.coming_move());
        let limbs = movement.map_or(&[][..], |movement| movement.limbs());
        let nearby = Nearby::new(graph, capsule, limbs, position + coming_move, &live.meshes);
        let room = Room {
            solids: nearby.solids(),
            up,
        };
        let now = Fit::of(foot, pill, up);
        let is_first = live.fitter.is_none();
        let grounded = match movement {
            Some(movement) => movement.is_supported(),
            None => is_first || room.stands(&now, velocity),
        };
        let crouching = movement.is_some_and(|movement| movement.is_crouching());
        let fitter = live.fitter.get_or_insert_with(Fitter::default);
        let wanted = fitter.next(&settings, &bounds, &now, grounded, crouching, dt);
        let standing_height = fitter.standing_height;
        // The first fit replaces whatever was authored, before anything has come to rest on it.
        let growth = match is_first {
            true => room::Growth::free(wanted),
            false => room.grow(&now, &wanted, grounded),
        };

        drop(nearby);
        live.blocked = growth.blocked;
        let (foot, pill) = growth.fit.shape(up);
        live.fitted = Some((position + foot, pill));
        if growth.fit.differs_from(&now) {
            pill.write(graph, capsule, foot);
            if growth.lift > 0.0 {
                nodes::shift_in_world(graph, body, up * growth.lift);
            }
        }
        if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
            movement.note_fit(standing_height, up * growth.lift);
        }
        Some(())
    }
}

impl ScriptTrait for DynamicCapsule {
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        self.live = Live::default();
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        late_update::request(ctx);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if !late_update::is_due(message, ctx) {
            return Ok(());
        }
        let mut live = take(&mut self.live);
        let graph = &mut ctx.scene.graph;
        (live.blocked, live.fitted) = (false, None);
        if *self.enabled {
            let dt = physics::step_time(graph, ctx.dt).unwrap_or(0.0);
            self.fit(&mut live, graph, ctx.handle, dt);
        }

        let canvas = &mut ctx.scene.drawing_context;
        live.sketch.erase(canvas);
        if let Some((foot, pill)) = live.fitted.filter(|_| *self.debug_draw) {
            let position = nodes::world_pose(graph, ctx.handle).translation.vector;
            let color = if live.blocked {
                Color::RED
            } else {
                Color::opaque(0, 220, 255)
            };
            live.sketch.draw(canvas, |pen| {
                pen.capsule(foot, pill, color);
                for point in live.skeleton.points() {
                    pen.cross(position + point, POINT_MARK, Color::opaque(255, 230, 0));
                }
            });
        }
        self.live = live;
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.live.sketch.erase(&mut ctx.scene.drawing_context);
        Ok(())
    }
}
