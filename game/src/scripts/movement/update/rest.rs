//! Lets an idle character sleep.
//!
//! A tick that changed nothing will change nothing the next time either, as long as all that goes
//! into it is the same. So a sleeping character only checks that, and is where it would be awake.

use super::{Borrowed, Live, Settings};
use crate::{
    engine::{self, Nearby, SceneState, Signature, Time},
    geometry::{Capsule, Vec3},
    sim::{Config, Mover, Source, State, World, TOUCHING},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Rest {
    /// Whether the last tick left everything as it was.
    pub is_settled: bool,
    /// The signatures of the character itself and of its surroundings, as that tick began.
    own: u64,
    shape: u64,
    surroundings: Option<u64>,
    /// Whether the tick before began with the same surroundings. What the first finds underfoot acts in the second.
    is_confirmed: bool,
}

fn shape_signature(capsule: &Collider) -> u64 {
    let mut signature = Signature::default();
    signature.add_shape(capsule.shape());
    signature.finish()
}

impl Rest {
    /// Lets the rest go on with the shape that the capsule has just been given.
    pub fn accept_shape(&mut self, graph: &Graph, capsule: Handle<Node>) {
        if let Ok(capsule) = graph.try_get_of_type(capsule) {
            self.shape = shape_signature(capsule);
        }
    }
}

/// Whether a capsule has only grown or shrunk at its top, and touches nothing there, as that of a character
/// who breathes. A tick is then the same with either shape. `foot` is measured from the world's origin.
pub fn has_only_nodded(world: World, foot: Vec3, before: &State, now: &State) -> bool {
    let (old, new, up) = (before.shape, now.shape, now.up);
    let as_tall = Capsule {
        spine: new.spine + up * (old.spine - new.spine).dot(&up),
        ..new
    };
    let is_clear = || {
        let growth = Capsule::new(new.spine - old.spine, new.radius);
        let margin = TOUCHING * world.contact_gap();
        world.overlap(growth, foot + old.spine, margin).is_none()
    };
    before.has_shape(now.foot_offset, as_tall)
        && before.position == now.position
        && !now.is_row
        && !old.leans(up)
        && is_clear()
}

impl Live {
    /// Returns whether resting has taken the place of a whole update up to presenting.
    pub(super) fn rests(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        settings: &Settings,
        borrowed: &Borrowed,
        dt: f32,
    ) -> bool {
        let before = std::mem::take(&mut self.rest);
        if !(before.is_settled
            && scene.has_stepped
            && settings.is_enabled
            && self.command.is_idle())
        {
            return false;
        }
        let Ok(capsule) = graph.try_get_of_type::<Collider>(self.control.capsule) else {
            return false;
        };
        let own = self.own_signature(graph, capsule, settings);
        let surroundings = self.surroundings_signature(graph, scene);
        self.rest = Rest {
            is_settled: false,
            own,
            shape: shape_signature(capsule),
            surroundings,
            is_confirmed: surroundings.is_some() && surroundings == before.surroundings,
        };
        let is_same = self.rest.is_confirmed
            && before.is_confirmed
            && (own, self.rest.shape) == (before.own, before.shape);
        let (true, Some(dt), Some(original)) =
            (is_same, engine::step_time(graph, dt), borrowed.settings)
        else {
            return false;
        };
        self.config = Config {
            mass: self.config.mass,
            gravity_scale: self.config.gravity_scale,
            ..settings.config
        };
        if self.has_eager_mode(graph, scene, dt)
            || !self
                .control
                .let_rest(graph, scene, &original, settings.may_sleep)
        {
            return false;
        }
        self.state.sleep(&self.config, dt);
        self.motion_tracker.repeat_tick();
        self.rest.is_settled = true;
        self.dt = dt;
        self.take_command();
        true
    }

    /// A mode may want to start for a reason of its own, so each tick asks.
    fn has_eager_mode(&self, graph: &Graph, scene: &mut SceneState, dt: f32) -> bool {
        let (state, config) = (&self.state, &self.config);
        let modes = self.modes.list();
        !modes.is_empty() && {
            let nearby = Nearby::new(
                graph,
                scene,
                self.control.capsule,
                state.foot(),
                Time::Still,
            );
            let mover = Mover::new(config, nearby.world(state.size()), state);
            modes.would_start(
                &mover,
                config,
                &self.command,
                state,
                self.status.gravity,
                dt,
            )
        }
    }

    fn own_signature(&self, graph: &Graph, capsule: &Collider, settings: &Settings) -> u64 {
        let (config, smoothing) = (&settings.config, &settings.smoothing);
        let has_feet = self.presenter.visuals.has_feet();
        Signature::of_all_but_shape(graph, self.control.capsule, capsule)
            .numbers(&[
                config.max_slope_angle,
                config.max_step_height,
                config.ground_reach,
            ])
            .add((config.ground_groups, settings.collider, settings.draws))
            .add((self.command.crouch, self.state.fitted.is_some()))
            .add((smoothing.plants_feet, smoothing.lowers_camera, has_feet))
            .finish()
    }

    /// `None` if gravity has changed.
    fn surroundings_signature(&self, graph: &Graph, scene: &mut SceneState) -> Option<u64> {
        let (state, foot) = (&self.state, self.state.foot());
        let nearby = Nearby::new(graph, scene, self.control.capsule, foot, Time::Still);
        let gravity = self.command.gravity;
        let gravity = gravity.unwrap_or_else(|| nearby.gravity(foot + state.shape.middle()));
        (gravity == self.status.gravity).then(|| {
            let mut signature = Signature::default();
            signature
                .add(nearby.signature(state.shape))
                .vectors([state.position])
                .finish()
        })
    }
}
