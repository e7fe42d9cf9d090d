//! What the path followers of one scene share.

use super::navmeshes::Navmeshes;
use crate::{
    engine::SceneState,
    navigation::{Axes, Chasers, Crowd, Member, Planner, Queues},
};

/// Radii per second. A character that is slower, and has no input, stands.
const STANDING: f32 = 1.0;

#[derive(Default)]
pub struct Shared {
    pub navmeshes: Navmeshes,
    pub planner: Planner,
    pub queues: Queues,
    pub chasers: Chasers,
    pub crowd: Crowd,
    is_crowd_filled: bool,
    /// The scene's tick in which a follower last ran.
    tick: u64,
}

impl Shared {
    /// Brings the crowd up to date, at most once in a tick of `dt` seconds.
    pub fn fill_crowd(&mut self, scene: &SceneState, axes: Axes, dt: f32) {
        if std::mem::replace(&mut self.is_crowd_filled, true) {
            return;
        }
        let members = scene
            .neighbours
            .active(scene.tick, dt)
            .map(|(body, character, stance)| {
                let speed = character
                    .velocity
                    .norm()
                    .max(character.wanted_velocity.norm());
                Member {
                    id: body.index(),
                    feet: stance.feet,
                    radius: stance.radius,
                    height: stance.height,
                    velocity: character.velocity,
                    is_walking: speed > STANDING * stance.radius,
                    swerves: self.chasers.includes(body.index()),
                }
            });
        self.crowd.fill(members, axes);
    }
}

/// Lends the followers' state out of the scene's, so that `work` can use both.
pub fn with<T>(scene: &mut SceneState, work: impl FnOnce(&mut Shared, &mut SceneState) -> T) -> T {
    let held = scene
        .navigation
        .take()
        .and_then(|held| held.downcast::<Shared>().ok());
    let mut shared = held.unwrap_or_default();
    if std::mem::replace(&mut shared.tick, scene.tick) != scene.tick {
        shared.planner.begin_tick();
        shared.chasers.begin_tick();
        shared.is_crowd_filled = false;
        shared.queues.begin_tick();
    }
    let result = work(&mut shared, scene);
    scene.navigation = Some(shared);
    result
}
