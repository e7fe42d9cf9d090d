//! Lets an idle character sleep.
//!
//! A tick that changed nothing will change nothing the next time either, as long as all that goes
//! into it is the same. So a sleeping character only checks that, and is where it would be awake.

use super::{update::Settings, Live};
use crate::{
    engine::{Nearby, SceneState, Signature, Time},
    sim::Source,
};
use fyrox::scene::graph::Graph;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rest {
    /// Whether the last tick that was simulated left everything as it was.
    pub is_settled: bool,
    /// The signatures of the character itself and of its surroundings, as that tick began.
    own: u64,
    surroundings: Option<u64>,
}

impl Live {
    /// Whether this tick needs no simulating. Call once the body has been read and reconciled.
    pub(super) fn sleeps(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        settings: &Settings,
    ) -> bool {
        let before = std::mem::take(&mut self.rest);
        // A mode of the user's may want to start at any time, and a replay needs every tick's view.
        let may_sleep = before.is_settled
            && self.command.is_idle()
            && self.state.is_at_rest()
            && !self.modes.has_added()
            && !self.sightings.keeps_history();
        if !may_sleep {
            return false;
        }
        self.rest.own = self.signature(settings);
        if self.rest.own != before.own {
            return false;
        }
        let (state, foot) = (&self.state, self.state.foot());
        let nearby = Nearby::new(graph, scene, self.control.capsule, foot, Time::Still);
        let gravity = self.command.gravity;
        let gravity = gravity.unwrap_or_else(|| nearby.gravity(foot + state.shape.middle()));
        let bottom = foot - state.up * state.shape.radius;
        let is_wet = || {
            nearby
                .water(bottom, state.up, state.shape.length())
                .is_some()
        };
        if gravity != self.status.gravity || self.modes.moves.is_enabled && is_wet() {
            return false;
        }
        self.rest.surroundings = Some(nearby.signature(state.shape));
        self.rest.is_settled = self.rest.surroundings == before.surroundings;
        self.rest.is_settled
    }

    fn signature(&self, settings: &Settings) -> u64 {
        let (state, config, smoothing) = (&self.state, &self.config, &settings.smoothing);
        let (shape, has_feet) = (state.shape, self.presenter.visuals.has_feet());
        Signature::default()
            .vectors([state.position, state.foot_offset, shape.spine, shape.stack])
            .numbers(state.attitude.rotation.coords.as_slice())
            .numbers(&[shape.radius, config.max_slope_angle, config.max_step_height])
            .numbers(&[config.ground_reach, config.gravity_scale])
            .add((
                config.ground_groups,
                self.command.crouch,
                state.fitted.is_some(),
            ))
            .add((smoothing.plants_feet, smoothing.lowers_camera, has_feet))
            .add((settings.draws, self.modes.moves.is_enabled))
            .finish()
    }
}
