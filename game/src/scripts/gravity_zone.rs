//! Planets and gravity rooms.

use super::{
    checked::{check_sensor, Checked},
    scene_link::SceneLink,
};
use crate::{
    engine::{self, sensors, Field, Named, Reported, Reporter, SceneState, Zone},
    geometry::{direction, finite_within, Piece, Round, Vec3},
    present::Pen,
};
use fyrox::{
    core::{
        algebra::Vector3, color::Color, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{debug::SceneDrawingContext, graph::Graph, node::Node, rigidbody::RigidBody},
    script::{ScriptContext, ScriptTrait},
};
use std::mem::take;
use strum_macros::{AsRefStr, EnumString, VariantNames};

const ARROW_COLOR: Color = Color::opaque(230, 40, 255);
/// Metres per second squared by which a pull must change to wake a prop.
const WAKING_CHANGE: f32 = 0.1;

/// Gives the inside of a sensor collider a gravity of its own. Attach it to the sensor, or to its
/// body. On a ball it makes a planet, and on a box a room whose floor is the box's own bottom.
///
/// A character is in the zone while the middle of its capsule is. Of zones that overlap, the
/// smallest counts.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "c41f8d27-95b3-4e6a-8a70-2b6d3f19e5c8")]
#[visit(optional)]
pub struct GravityZone {
    /// Where things fall. By Shape: to the centre of a ball, and along Direction in any other.
    pub pull: InheritableVariable<GravityPull>,
    /// The way things fall, in the sensor's own axes, so that it turns with it.
    pub direction: InheritableVariable<Vector3<f32>>,
    /// The acceleration, in m/s² (-1000 to 1000). At 0 things float. Below 0 they fall the other
    /// way, as on the inside of a hollow ball.
    #[reflect(min_value = -1000.0, max_value = 1000.0, step = 0.1)]
    pub strength: InheritableVariable<f32>,
    /// Dynamic bodies fall this way too, and not only characters.
    pub pulls_props: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

/// Where a [`GravityZone`] makes things fall.
#[derive(
    Visit,
    Reflect,
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    AsRefStr,
    EnumString,
    VariantNames,
    TypeUuidProvider,
)]
#[type_uuid(id = "7b2e5c90-d4a1-4f38-b6e7-90c3a8f1d425")]
#[non_exhaustive]
pub enum GravityPull {
    /// To the centre if the sensor is a ball, and otherwise along the direction.
    #[default]
    ByShape,
    /// Along the zone's `direction`.
    Direction,
    /// To the sensor's origin.
    Centre,
}

#[derive(Debug, Clone, Default)]
struct Live {
    reported: Reported<GravityZone>,
    /// The props in the zone and what it added to the scene's gravity for each, in the last tick
    /// and in this one.
    pulled: [Vec<(Handle<Node>, Vec3)>; 2],
}

impl Default for GravityZone {
    fn default() -> Self {
        Self {
            pull: Default::default(),
            direction: Vec3::new(0.0, -1.0, 0.0).into(),
            strength: 9.81.into(),
            pulls_props: true.into(),
            link: Default::default(),
            live: Default::default(),
        }
    }
}

impl GravityZone {
    fn zones<'a>(
        &'a self,
        graph: &'a Graph,
        node: Handle<Node>,
    ) -> impl Iterator<Item = Zone> + 'a {
        engine::volumes(graph, node).map(|(collider, volume)| {
            let field = match (*self.pull, &volume.piece) {
                (GravityPull::Centre, _) | (GravityPull::ByShape, Piece::Round(Round::Ball(_))) => {
                    Field::Towards {
                        centre: volume.pose.translation.vector,
                        strength: *self.strength,
                    }
                }
                _ => {
                    Field::Uniform(volume.pose * self.down().unwrap_or(-Vec3::y()) * *self.strength)
                }
            };
            Zone {
                collider,
                volume,
                field,
            }
        })
    }

    fn down(&self) -> Option<Vec3> {
        direction(finite_within(*self.direction, 1.0))
    }

    /// Adds arrows to `canvas` that show which way things fall in the zone on `node`.
    pub fn draw(&self, graph: &Graph, node: Handle<Node>, canvas: &mut SceneDrawingContext) {
        let mut pen = Pen(canvas);
        for zone in self.zones(graph, node) {
            let half = zone.volume.piece.half_extents();
            let length = half.min() * 0.3;
            let ways = (0..27).map(|i| {
                Vec3::new((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32).add_scalar(-1.0)
            });
            for way in ways {
                let place = match zone.volume.piece {
                    Piece::Box(_) => way * 0.7,
                    _ => direction(way).unwrap_or_default() * 0.85,
                };
                let middle = zone
                    .volume
                    .pose
                    .transform_point(&place.component_mul(&half).into())
                    .coords;
                if let Some(down) = direction(zone.field.at(middle)) {
                    pen.arrow(middle - down * length / 2.0, down * length, ARROW_COLOR);
                }
            }
        }
    }
}

impl Live {
    /// Physics has only the scene's gravity, so each prop gets a force that makes up the difference.
    fn pull_props(&mut self, graph: &mut Graph, scene: &SceneState, node: Handle<Node>) {
        self.pulled.swap(0, 1);
        let [before, now] = &mut self.pulled;
        now.clear();
        for (sensor, collider) in sensors(graph, node) {
            for pair in collider
                .intersects(&graph.physics)
                .filter(|pair| pair.has_any_active_contact)
            {
                let other = graph.try_get_node(pair.other(sensor.transmute()).to_base());
                let body = other.map_or(Handle::NONE, |other| other.parent());
                let is_new = now.iter().all(|(known, _)| *known != body);
                if is_new && scene.neighbours.is_loose(graph, body) {
                    let place = engine::nodes::world_position(graph, body);
                    let zone = scene.zones.at(place).filter(|zone| zone.collider == sensor);
                    now.extend(
                        zone.map(|zone| (body, zone.field.at(place) - *graph.physics.gravity)),
                    );
                }
            }
        }
        for (handle, pull) in now.iter() {
            let mass = engine::mass_of(graph, *handle);
            let is_same =
                |(known, last): &(_, Vec3)| known == handle && (pull - last).norm() < WAKING_CHANGE;
            if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(*handle) {
                body.apply_force(finite_within(pull * body.gravity_scale() * mass, f32::MAX));
                if !before.iter().any(is_same) {
                    body.wake_up();
                }
            }
        }
    }
}

impl Checked for GravityZone {
    fn check_needs(&self, graph: &Graph, node: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        check_sensor(graph, node, reporter);
        if self.down().is_none() {
            reporter.warn("`direction` is zero or not finite; using (0, -1, 0). Point it the way things fall.");
        }
    }
}

impl ScriptTrait for GravityZone {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (scene, mut live) = (self.link.update(ctx), take(&mut self.live));
        let (scene, graph) = (&mut *scene.lock(), &mut ctx.scene.graph);
        let reporter = &mut live.reported.on(&graph[ctx.handle]);
        self.check_needs(graph, ctx.handle, reporter);
        for zone in engine::in_range(self, reporter).zones(graph, ctx.handle) {
            scene.zones.publish(zone.collider, zone, scene.tick);
        }
        if *self.pulls_props && scene.has_stepped {
            live.pull_props(graph, scene, ctx.handle);
        }
        self.live = live;
        Ok(())
    }
}

impl Named for GravityZone {
    const NAME: &'static str = "GravityZone";
}
