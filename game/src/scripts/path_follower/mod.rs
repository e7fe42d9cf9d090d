//! The path following script: its settings, its methods and its place in the engine's tick.

mod checks;
mod links;
mod navmeshes;
mod obstacles;
mod senses;
mod shared;
mod update;

use crate::{
    engine::{inherit_settings, nodes, Directory, KnownGood, Reported, Saved},
    geometry::Vec3,
    navigation::{Chaser, Journey, PathStatus, Place},
    present::Sketch,
    scripts::shared::scene_link::SceneLink,
};
use fyrox::{
    core::{
        algebra::Vector3, color::Color, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{graph::Graph, node::Node},
    script::{
        ScriptContext, ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait,
    },
};
use links::LinkUse;
use smart_default::SmartDefault;
use update::Order;

/// Metres. A body that is this far from where it was in its last update has been put there.
const MOVED_AWAY: f32 = 1.0;
/// Metres. A point that is given nearer than this to the last is the same point, which moves.
const ANOTHER_POINT: f32 = 0.5;

/// Walks the character to a point or a node, along the scene's navigational mesh.
///
/// Put it on the body, beside a [`SlopeMovement`](crate::SlopeMovement), whose speeds it uses.
///
/// ```
/// use fyrox::core::algebra::Vector3;
/// use surefoot::{PathFollower, PathStatus};
///
/// /// Call once a tick. `next` is the index of the next post.
/// fn patrol(follower: &mut PathFollower, posts: &[Vector3<f32>], next: &mut usize) {
///     if follower.status() != PathStatus::Walking {
///         follower.go_to(posts[*next % posts.len()]);
///         *next += 1;
///     }
/// }
/// ```
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "8c3f6a52-b7d1-4e94-a260-5f1e9d47c3b8")]
#[visit(optional)]
pub struct PathFollower {
    /// Off stands still, and keeps the destination.
    #[default(true.into())]
    pub enabled: InheritableVariable<bool>,
    /// The node to walk to, and after it if it moves. Unassigned: your code gives the destination.
    pub target: InheritableVariable<Handle<Node>>,
    /// How near to the destination the character stops, in metres (0.01 to 100).
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.1)]
    #[default(0.2.into())]
    pub stopping_distance: InheritableVariable<f32>,
    /// The navigational mesh to walk on. Unassigned: the one under the character that suits its size best.
    pub navmesh: InheritableVariable<Handle<Node>>,
    /// The longest fall that the character takes on its way, in metres (0 to 1000).
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
    #[default(10.0.into())]
    pub max_drop: InheritableVariable<f32>,
    /// The size of a cell when a navmesh is baked for this character, in metres (0 to 10). Smaller
    /// finds narrower ways and takes longer. 0: chosen from the character's radius and the level's size.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.05)]
    pub bake_cell_size: InheritableVariable<f32>,
    /// Draws the path, in red if it falls short of the destination.
    pub debug_draw: InheritableVariable<bool>,

    /// Saved, so that a loaded game walks on.
    #[reflect(hidden)]
    #[default(None)]
    point: Option<Vec3>,
    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    live: Saved<Live>,
}

/// What lasts from tick to tick, and through a save or a copy.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Live {
    journey: Journey,
    link_use: LinkUse,
    /// Its share of the room round the destination, once it is near.
    place: Option<Place>,
    /// What the other followers were told of it in the last update.
    chaser: Option<Chaser>,
    /// The navmesh that the path is on. It is checked before each use.
    navmesh: Handle<Node>,
    /// The fingerprint of the scene's navmeshes as of the last update. `None` after a shift.
    navmeshes: Option<u64>,
    /// Whether the `target` has been found. One that is then removed is no mistake.
    has_found_target: bool,
    /// Whether the movement script has been given a direction, which must be taken back.
    is_steering: bool,
    /// Where the body was in the last update.
    position: Option<Vec3>,
    /// How far the scene's navmeshes had been shifted by the last update.
    navmesh_shift: Option<Vec3>,
    /// The point as of the last update. A point that is given after a shift needs no shifting.
    last_point: Option<Vec3>,

    /// The `target` that the journey is to.
    #[visit(skip)]
    followed: Handle<Node>,
    #[visit(skip)]
    known_good: KnownGood<[f32; 3]>,
    #[visit(skip)]
    reported: Reported<PathFollower>,
    #[visit(skip)]
    sketch: Sketch,
}

impl PathFollower {
    /// Walks to a point in world space, in place of any target. It may be called in every tick.
    pub fn go_to(&mut self, point: Vector3<f32>) {
        let before = self.point.replace(point);
        if before.is_none_or(|before| (point - before).norm() > ANOTHER_POINT) {
            self.live.place = None;
        }
        let detour = self.live.place.and_then(|place| place.detour());
        if !self
            .live
            .journey
            .is_for(point + detour.unwrap_or_default(), *self.stopping_distance)
        {
            self.live.journey.redirect();
        }
        self.set_target(Handle::NONE);
    }

    /// Walks to a node, and after it whenever it moves away. This sets `target`.
    pub fn follow(&mut self, node: Handle<Node>) {
        self.point = None;
        self.set_target(node);
    }

    /// Forgets the destination, and stands still.
    pub fn stop(&mut self) {
        self.follow(Handle::NONE);
        self.live.journey = Journey::default();
    }

    /// As of the last update. A new destination makes it [`PathStatus::Walking`] at once.
    pub fn status(&self) -> PathStatus {
        self.live.journey.status
    }

    /// The corners that are still to be walked through, in world space. The last is where it ends.
    /// Both ends of each link are among them.
    pub fn path(&self) -> &[Vector3<f32>] {
        self.live.journey.corners()
    }

    /// Takes the journey along if the character and the navmesh have been shifted together. Returns
    /// how far the character has moved besides.
    fn follow_origin(
        &mut self,
        graph: &mut Graph,
        directory: &mut Directory,
        body: Handle<Node>,
    ) -> Vec3 {
        let live = &mut *self.live;
        let position = nodes::world_position(graph, body);
        let mut moved = position - live.position.replace(position).unwrap_or(position);
        if moved.norm() >= MOVED_AWAY {
            // A script may have shifted the level since this tick began.
            directory.refresh(graph);
        }
        let navmesh_shift = directory.navmesh_shift();
        let before = live.navmesh_shift.replace(navmesh_shift);
        let shift = navmesh_shift - before.unwrap_or(navmesh_shift);
        if (moved - shift).norm() < shift.norm() / 2.0 {
            moved -= shift;
            live.journey.shift(shift);
            live.link_use.shift(shift);
            live.place.iter_mut().for_each(|place| place.shift(shift));
            live.navmeshes = None;
            if self.point == live.last_point {
                self.point = self.point.map(|point| point + shift);
            }
        }
        live.last_point = self.point.filter(|point| point.norm().is_finite());
        moved
    }

    /// The settings that have a range.
    fn numbers(&self) -> [f32; 3] {
        // The pattern names every field, so that the compiler points here when one is added.
        let Self {
            stopping_distance,
            max_drop,
            bake_cell_size,
            enabled: _,
            target: _,
            navmesh: _,
            debug_draw: _,
            point: _,
            link: _,
            live: _,
        } = self;
        [**stopping_distance, **max_drop, **bake_cell_size]
    }

    fn set_target(&mut self, node: Handle<Node>) {
        if *self.target != node {
            *self.target = node;
        }
        if std::mem::replace(&mut self.live.followed, node) != node && node.is_some() {
            self.point = None;
            self.live.has_found_target = false;
            self.live.place = None;
            self.live.journey.redirect();
        }
    }
}

impl ScriptTrait for PathFollower {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        inherit_settings(self, &ctx.scene.graph, ctx.handle);
        let graph = &mut ctx.scene.graph;
        let has_run = self.live.position.is_some();
        let scene = self.link.join(graph);
        let moved = self.follow_origin(graph, &mut scene.lock().directory, ctx.handle);
        let mut copied = std::mem::take(&mut *self.live);
        self.live.is_steering = copied.is_steering;
        if has_run && moved.norm() < MOVED_AWAY {
            self.live.journey = copied.journey;
            self.live.link_use = copied.link_use;
            self.live.place = copied.place;
            // Followers that are updated first must not claim this one's place.
            if let Some(chaser) = copied.chaser {
                let id = ctx.handle.index();
                shared::with(&mut scene.lock(), |shared, _| {
                    shared.chasers.publish(id, chaser)
                });
            }
            self.live.navmesh = copied.navmesh;
            self.live.navmeshes = copied.navmeshes;
            self.live.has_found_target = copied.has_found_target;
            if self.point.is_none() {
                self.live.followed = *self.target;
            }
        } else {
            copied.link_use.abandon(graph, ctx.handle);
        }
        self.live
            .report_damage(|live| live.reported.on(&graph[ctx.handle]));
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let scene = self.link.update_late(ctx);
        let scene = &mut *scene.lock();
        let (graph, body) = (&mut ctx.scene.graph, ctx.handle);
        self.follow_origin(graph, &mut scene.directory, body);
        self.set_target(*self.target);
        let mut live = std::mem::take(&mut *self.live);
        let order = shared::with(scene, |shared, scene| {
            // Even with nowhere to go, so that a level is indexed as it starts and not in play.
            shared.navmeshes.refresh(graph, scene);
            self.update(&mut live, graph, scene, shared, body, ctx.dt)
        });
        live.obey(graph, body, order);

        let canvas = &mut ctx.scene.drawing_context;
        let journey = &live.journey;
        live.sketch.erase(canvas);
        if *self.debug_draw {
            let color = match journey.falls_short {
                true => Color::RED,
                false => Color::GREEN,
            };
            live.sketch.draw(canvas, |pen| {
                let mut from = graph[body].global_position();
                for corner in journey.corners() {
                    pen.line(from, *corner, color);
                    from = *corner;
                }
            });
        }
        *self.live = live;
        Ok(())
    }

    /// Notes a point that a later script has given, in case the origin is shifted before the next update.
    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if self.point == self.live.last_point {
            return Ok(());
        }
        if let Some(scene) = self.link.late(message) {
            let directory = &mut scene.lock().directory;
            self.follow_origin(&mut ctx.scene.graph, directory, ctx.handle);
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.live.sketch.erase(&mut ctx.scene.drawing_context);
        let (graph, body) = (&mut ctx.scene.graph, ctx.node_handle);
        if graph.is_valid_handle(body) {
            self.live.link_use.abandon(graph, body);
            self.live.obey(graph, body, Order::Stand);
        }
        Ok(())
    }
}
