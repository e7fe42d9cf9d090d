//! Planets and gravity rooms.

use super::falling;
use crate::{
    engine::{self, Filling, Named, Props, Pull, Reported, Reporter, SceneState},
    geometry::{direction, finite_within, Piece, Vec3},
    present::Pen,
    scripts::shared::{
        checked::{check_sensor, report_once, Checked, Round},
        scene_link::SceneLink,
    },
    sim::BodyKind,
};
use fyrox::{
    core::{
        algebra::Vector3, color::Color, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        variable::InheritableVariable, visitor::prelude::*,
    },
    plugin::error::GameResult,
    scene::{debug::SceneDrawingContext, graph::Graph, node::Node},
    script::{ScriptContext, ScriptTrait},
};
use smart_default::SmartDefault;
use std::mem::take;
use strum_macros::{AsRefStr, EnumString, VariantNames};

const ARROW_COLOR: Color = Color::opaque(230, 40, 255);

/// Gives the inside of a sensor collider a gravity of its own. Attach it to the sensor, or to its
/// body. On a ball it makes a planet, and on a box a room whose floor is the box's own bottom.
///
/// A character is in the zone while the middle of its capsule is. Of zones that overlap, the
/// smallest counts.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "c41f8d27-95b3-4e6a-8a70-2b6d3f19e5c8")]
#[visit(optional)]
pub struct GravityZone {
    /// Where things fall. By Shape: to the centre of a ball, and along Direction in any other.
    pub pull: InheritableVariable<GravityPull>,
    /// The way things fall, in the sensor's own axes, so that it turns with it.
    #[default(Vec3::new(0.0, -1.0, 0.0).into())]
    pub direction: InheritableVariable<Vector3<f32>>,
    /// The acceleration, in m/s² (-1000 to 1000). At 0 things float. Below 0 they fall the other
    /// way, as on the inside of a hollow ball.
    #[reflect(min_value = -1000.0, max_value = 1000.0, step = 0.1)]
    #[default(9.81.into())]
    pub strength: InheritableVariable<f32>,
    /// Dynamic bodies fall this way too, and not only characters.
    #[default(true.into())]
    pub pulls_props: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[visit(skip)]
    #[component(include)]
    link: SceneLink,
    #[reflect(hidden)]
    has_props: HasProps,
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

/// Whether any body was in the zone in its last update. Only `true` is saved.
#[derive(Debug, Clone, Default)]
struct HasProps(bool);

impl Visit for HasProps {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        match visitor.is_reading() || self.0 {
            true => self.0.visit(name, visitor),
            false => Ok(()),
        }
    }
}

#[derive(Debug, Clone, Default)]
struct Live {
    reported: Reported<GravityZone>,
    /// The settings that `pull` was made from.
    settings: Option<(GravityPull, Vec3, f32)>,
    pull: Filling<Pull>,
    props: Props,
}

impl GravityZone {
    pub(super) fn as_pull(&self) -> Pull {
        Pull {
            is_ball_central: *self.pull != GravityPull::Direction,
            is_other_central: *self.pull == GravityPull::Centre,
            down: self.down().unwrap_or(-Vec3::y()),
            strength: *self.strength,
        }
    }

    /// The settings that [`Self::as_pull`] reads.
    fn pull_settings(&self) -> (GravityPull, Vec3, f32) {
        // The pattern names every field, so that the compiler points here when one is added.
        let Self {
            pull,
            direction,
            strength,
            pulls_props: _,
            link: _,
            has_props: _,
            live: _,
        } = self;
        (**pull, **direction, **strength)
    }

    /// Hands the scene any setting that has changed.
    fn publish_settings(&mut self, graph: &Graph, node: Handle<Node>) {
        let settings = self.pull_settings();
        if self.live.settings.replace(settings) != Some(settings) {
            self.live.props.expire();
            let mut reported = take(&mut self.live.reported);
            let reporter = &mut reported.on(&graph[node]);
            self.check_needs(graph, node, reporter);
            let pull = engine::in_range(self, reporter).as_pull();
            *self.live.pull.lock() = pull;
            self.live.reported = reported;
        }
    }

    fn down(&self) -> Option<Vec3> {
        direction(finite_within(*self.direction, 1.0))
    }

    /// Adds arrows to `canvas` that show which way things fall in the zone on `node`.
    pub fn draw(&self, graph: &Graph, node: Handle<Node>, canvas: &mut SceneDrawingContext) {
        let mut pen = Pen(canvas);
        for volume in engine::volumes(graph, node) {
            let half = volume.piece.half_extents();
            let field = self.as_pull().field_in(&volume);
            let length = half.min() * 0.3;
            // A grid of 3 by 3 by 3 points, from -1 to 1.
            let grid = (0..27).map(|i| {
                Vec3::new((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32).add_scalar(-1.0)
            });
            for point in grid {
                let place = match volume.piece {
                    Piece::Box(_) => point * 0.7,
                    _ => direction(point).unwrap_or_default() * 0.85,
                };
                let middle = volume
                    .pose
                    .transform_point(&place.component_mul(&half).into())
                    .coords;
                if let Some(down) = direction(field.at(middle)) {
                    pen.arrow(middle - down * length / 2.0, down * length, ARROW_COLOR);
                }
            }
        }
    }
}

/// Until its first update the scene takes a character for a prop, so its script is looked for too.
fn is_prop(graph: &Graph, scene: &SceneState, body: Handle<Node>) -> bool {
    match scene.neighbours.kind_of(graph, body) {
        BodyKind::Prop => !super::is_of_character(graph, body),
        _ => scene.neighbours.is_loose(graph, body),
    }
}

impl Checked for GravityZone {
    fn check_needs(&self, _: &Graph, _: Handle<Node>, reporter: &mut Reporter) {
        engine::in_range(self, reporter);
        if self.down().is_none() {
            reporter.warn("`direction` is zero or not finite; using (0, -1, 0). Point it the way things fall.");
        }
    }

    fn check_rest(&self, graph: &Graph, node: Handle<Node>, round: Round, reporter: &mut Reporter) {
        check_sensor(graph, node, reporter);
        falling::check_volume(graph, node, round, reporter);
    }
}

impl ScriptTrait for GravityZone {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        engine::inherit_settings(self, &ctx.scene.graph, ctx.handle);
        self.live = Live::default();
        self.publish_settings(&ctx.scene.graph, ctx.handle);
        let scene = self.link.join(&mut ctx.scene.graph);
        let mut scene = scene.lock();
        scene.zones.join(ctx.handle, &self.live.pull);
        if self.has_props.0 && scene.tick == 0 {
            // The scene has been loaded or cloned. Physics must list the props in the zone before they fall.
            scene.show_to_physics(&mut ctx.scene.graph, |_, _| true);
        }
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (graph, node) = (&ctx.scene.graph, ctx.handle);
        self.publish_settings(graph, node);
        let mut reported = take(&mut self.live.reported);
        report_once(graph, node, self, &mut reported.on(&graph[node]));
        self.live.reported = reported;

        let scene = self.link.update(ctx);
        let scene = scene.lock();
        let graph = &mut ctx.scene.graph;
        if *self.pulls_props && scene.zones.may_hold_bodies(node) {
            self.live.props.find(graph, node);
        } else if !self.live.props.is_empty() {
            self.live.props = Props::default();
        }
        self.has_props.0 = !self.live.props.is_empty();
        if self.has_props.0 && scene.has_stepped {
            let is_prop = |graph: &Graph, body| is_prop(graph, &scene, body);
            self.live.props.pull(graph, &scene, is_prop);
        }
        Ok(())
    }
}

impl Named for GravityZone {
    const NAME: &'static str = "GravityZone";
}
