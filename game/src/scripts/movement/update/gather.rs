//! Takes the body over and reads it into the state, or gives it back.

use super::{find_capsule, Borrowed, Live, Settings, Status};
use crate::{
    engine::{self, nodes, BodySettings, SceneState},
    geometry::{direction, Capsule, Vec3},
    present::Shifts,
    sim::{Attitude, Config, State},
};
use fyrox::scene::graph::Graph;

/// Beyond this multiple of gravity, a gravity scale is a mistake.
const MAX_GRAVITY_SCALE: f32 = 1000.0;

impl Live {
    pub fn forget_motion(&mut self) {
        self.state.move_state = Default::default();
        self.last_move = Default::default();
        self.rest = Default::default();
        self.presenter.forget_motion();
    }

    pub(super) fn take_body(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        settings: &Settings,
        borrowed: &mut Borrowed,
    ) -> bool {
        let body = self.control.body;
        let reporter = &mut self.reported.on(&graph[body]);
        let Some(capsule) = find_capsule(graph, body, settings.collider, reporter) else {
            return false;
        };
        if self.control.capsule.is_some() && self.control.capsule != capsule {
            self.give_back(graph, borrowed);
        }
        self.control.capsule = capsule;
        if scene.has_grown(body) {
            self.presenter.visuals.expire();
        }
        self.control.take(
            graph,
            scene,
            settings.is_enabled,
            &mut borrowed.settings,
            &mut self.reported,
        )
    }

    /// Returns the body to game code.
    pub fn give_back(&mut self, graph: &mut Graph, borrowed: &mut Borrowed) {
        let (body, capsule) = (self.control.body, self.control.capsule);
        if let Some(height) = borrowed.crouch.standing_height.take() {
            let held = self
                .control
                .holds()
                .then(|| self.state.attitude.rotation * self.state.attitude.head_axis);
            let up = held.unwrap_or_else(|| engine::standing_up(graph, body, capsule, None));
            if let Some((foot, shape)) = Capsule::read(graph, capsule, up) {
                Capsule::upright(height, shape.radius, up).write(graph, capsule, foot);
            }
        }
        self.control
            .give_back(graph, &mut borrowed.settings, self.status.velocity());
        self.forget_motion();
        if borrowed.shifts != Shifts::default() {
            self.presenter
                .shift(graph, body, &mut borrowed.shifts, self.state.up, 0.0);
        }
        self.motion_tracker.lose_sight();
        self.state.crouch = Default::default();
        self.command.shape = None;
        self.shape_answer = None;
        self.status = Status::default();
    }

    /// Reads the body's shape into the state. Returns where it is, and the completed settings.
    pub(super) fn gather(
        &mut self,
        graph: &mut Graph,
        scene: &SceneState,
        borrowed: &Borrowed,
        config: Config,
    ) -> Option<(Vec3, Config)> {
        let capsule = self.control.capsule;
        if !self.control.holds() {
            self.state = self.first_state(graph, scene);
            self.state.crouch.standing_height = borrowed.crouch.standing_height;
            self.state.crouch.is_crouching =
                self.is_getting_up && borrowed.crouch.standing_height.is_some();
        }
        let pose = self.control.readable_pose(graph, self.state.own_up());
        let (foot, shape) = Capsule::read(graph, capsule, self.state.up)?;
        self.state.adopt_shape(pose.rotation, foot, shape);
        if !(pose.translation.vector + foot).norm().is_finite() {
            self.warn(
                graph,
                "the body's position is not finite. Teleport it somewhere.",
            );
            return None;
        }
        let config = self.completed(graph, scene, config, &borrowed.settings?);
        Some((pose.translation.vector, config))
    }

    /// `config` with the body's mass and gravity scale.
    pub fn completed(
        &mut self,
        graph: &Graph,
        scene: &SceneState,
        mut config: Config,
        original: &BodySettings,
    ) -> Config {
        config.mass = engine::mass_of(graph, scene, self.control.body).max(config.mass);
        config.gravity_scale = original.gravity_scale;
        if !(-MAX_GRAVITY_SCALE..=MAX_GRAVITY_SCALE).contains(&config.gravity_scale) {
            self.warn(
                graph,
                "the body's Gravity Scale is out of range; using 1. Set it near 1.",
            );
            config.gravity_scale = 1.0;
        }
        config
    }

    /// For a body that has just been taken over, and may have to be stood up.
    fn first_state(&self, graph: &Graph, scene: &SceneState) -> State {
        let (body, capsule) = (self.control.body, self.control.capsule);
        let pose = nodes::world_pose(graph, body);
        let zone = scene.zones.at(pose.translation.vector);
        let gravity = self
            .command
            .gravity
            .or(zone.map(|zone| zone.field.at(pose.translation.vector)));
        let up = gravity.and_then(|gravity| direction(-gravity));
        let up = up.unwrap_or_else(|| engine::up(graph));
        let attitude = Attitude {
            rotation: pose.rotation,
            head_axis: engine::head_axis(graph, body, capsule, up),
            turn_speed: Some(0.0),
            aim: up,
        };
        State {
            up,
            attitude,
            mode: self.state.mode,
            ..Default::default()
        }
    }
}
