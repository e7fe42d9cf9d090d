//! One update: what knocks the character down, and the way from each stage to the next.
//!
//! ```text
//! standing --fall--> fallen --get_up--> rising --> standing
//!                      ^------fall--------'
//! ```

use super::{Knockdown, KnockdownEvent, Live};
use crate::{
    engine::{
        self,
        ragdoll::{self, Site},
        SceneState, BLIND_TICKS,
    },
    fit::ragdoll::Hit,
    geometry::Vec3,
    present::{fall::Model, Edits},
    MovementEvent, SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// The share of a hard landing's speed that the body goes on down with. The legs have taken the rest.
const CRUMPLE: f32 = 0.35;

/// The script's settings, each in its range.
#[derive(Clone, Copy)]
pub struct Settings {
    /// `None` if it does not get up by itself.
    pub get_up_delay: Option<f32>,
    landing_speed: f32,
    knockback_speed: f32,
    falls_when_crushed: bool,
}

/// What the stages work with in one update.
pub struct Tick<'a> {
    pub graph: &'a mut Graph,
    pub scene: &'a mut SceneState,
    pub edits: &'a mut Edits,
    pub body: Handle<Node>,
    /// Seconds of the coming step. Zero in a pause.
    pub dt: f32,
}

impl Tick<'_> {
    pub fn site(&mut self, model: &Model) -> Site<'_> {
        Site {
            graph: self.graph,
            scene: self.scene,
            capsule: model.capsule,
            height: model.height,
            dt: self.dt,
        }
    }

    pub fn movement(&self) -> Option<&SlopeMovement> {
        self.graph[self.body].try_get_script()
    }

    pub fn movement_mut(&mut self) -> Option<&mut SlopeMovement> {
        self.graph[self.body].try_get_script_mut()
    }
}

impl Knockdown {
    pub(super) fn update(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
        dt: f32,
    ) {
        let settings = self.checked_settings(&graph[body]);
        let movement = graph[body].try_get_script::<SlopeMovement>();
        let is_paused =
            !scene.has_stepped || movement.is_some_and(|it| it.is_active() && !it.was_simulated());
        let dt = engine::step_time(graph, dt).filter(|_| !is_paused);
        let tick = &mut Tick {
            graph,
            scene,
            edits: &mut self.edits.0,
            body,
            dt: dt.unwrap_or(0.0),
        };
        self.live.update(tick, &settings);
        if !tick.edits.is_empty() {
            tick.scene.fallen_poses.push(body);
        }
    }

    fn checked_settings(&mut self, body: &Node) -> Settings {
        let mut known_good = take(&mut self.live.known_good);
        let mut reported = take(&mut self.live.reported);
        let numbers = [
            *self.get_up_delay,
            *self.landing_speed,
            *self.knockback_speed,
        ];
        let checked = known_good.in_range(self, numbers, &mut reported.on(body));
        let settings = Settings {
            get_up_delay: self.gets_up_by_itself.then_some(*checked.get_up_delay),
            landing_speed: *checked.landing_speed,
            knockback_speed: *checked.knockback_speed,
            falls_when_crushed: *self.falls_when_crushed,
        };
        (self.live.known_good, self.live.reported) = (known_good, reported);
        settings
    }
}

impl Settings {
    /// The hit with which the last move has knocked the character down, if it has.
    fn hit_from(&self, movement: &SlopeMovement) -> Option<Hit> {
        let is_over = |speed: f32, setting: f32| setting > 0.0 && speed >= setting;
        if is_over(movement.last_knockback().norm(), self.knockback_speed) {
            return Some(Hit {
                is_taken: movement.is_active(),
                ..Hit::at_chest(movement.last_knockback())
            });
        }
        let landing = movement.events().iter().find_map(|event| match *event {
            MovementEvent::Landed { impact_speed } if is_over(impact_speed, self.landing_speed) => {
                Some(Hit::at_chest(-movement.up()? * impact_speed * CRUMPLE))
            }
            _ => None,
        });
        let is_crushed = self.falls_when_crushed && movement.is_crushed();
        landing.or(is_crushed.then(Hit::default))
    }
}

impl Live {
    fn update(&mut self, tick: &mut Tick, settings: &Settings) {
        self.events.clear();
        let last_update = std::mem::replace(&mut self.updated_in, tick.scene.tick);
        if last_update == 0 || last_update + 1 != tick.scene.tick {
            self.resume(tick);
        }
        // By then the model stands as it will, so it is read now and not in the midst of a fight.
        let age = self.reported.on(&tick.graph[tick.body]).count_tick();
        if age == u32::from(BLIND_TICKS) + 2 && self.model.is_none() {
            self.find_model(tick.graph, tick.body);
        }
        let has_lost_model = self
            .model
            .as_ref()
            .is_some_and(|it| !it.bones.is_whole(tick.graph));
        if take(&mut self.wants_reset) || has_lost_model {
            self.stand_at_once(tick.graph, tick.scene, tick.body);
        }

        if self.fallen.is_some() {
            self.lie(tick, settings);
        } else {
            self.rise(tick);
            if let Some(hit) = tick.movement().and_then(|it| settings.hit_from(it)) {
                self.hits.push(hit);
            }
            if !self.hits.is_empty() && tick.dt > 0.0 {
                self.fall(tick);
            }
        }
        if tick.dt > 0.0 {
            self.last_dt = tick.dt;
        }
    }

    /// Finds the nodes again after a load, in a copy, or after the character has been disabled.
    fn resume(&mut self, tick: &mut Tick) {
        let has_drifted = take(&mut self.has_drifted);
        let holder = ragdoll::holder_of(tick.graph, tick.body);
        if self.fallen.is_none() && self.rising.is_none() && holder.is_none() {
            return self.stand_at_once(tick.graph, tick.scene, tick.body);
        }
        self.model = self.find_model(tick.graph, tick.body);
        let goes_on = match (&self.model, &mut self.fallen, &mut self.rising, holder) {
            (Some(model), Some(fallen), None, Some(holder)) => {
                fallen.resume(tick, model, holder, has_drifted)
            }
            (Some(model), None, Some(rising), None) => rising.resume(tick, model),
            _ => false,
        };
        if !goes_on {
            self.stand_at_once(tick.graph, tick.scene, tick.body);
        }
    }

    /// Ends any stage, and leaves nothing of it.
    pub(super) fn stand_at_once(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        body: Handle<Node>,
    ) {
        let (fallen, rising) = (self.fallen.take(), self.rising.take());
        if fallen.is_some() || rising.is_some() {
            self.events.push(KnockdownEvent::GotUp);
        }
        if fallen.is_some() || ragdoll::holder_of(graph, body).is_some() {
            fallen
                .unwrap_or_default()
                .end(graph, scene, body, Vec3::zeros());
        }
        if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
            movement.set_getting_up(false);
        }
        self.model = None;
    }
}
