//! A ragdoll from one physics step to the next: `catch_up` after a step, and `prepare_step` before one.

use super::{
    safe_pace, Drag, FloorFriction, Flow, Friction, LimbMotion, Limbs, Rest, Step, Support,
    Timeless, LONGEST_STEP,
};
use crate::{
    engine::{is_simulated, Nearby, SceneState, Time},
    fit::ragdoll::Hit,
    geometry::{direction, horizontal, is_unit, saved_fields, Vec3, HUMAN_HEIGHT},
    sim::{BodyKind, Solid},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// Seconds between looks at the level.
const LOOK_PERIOD: f32 = 0.1;
/// The share of the body's height under the hips within which a support is looked for, and within which
/// the body is on the ground.
const SUPPORT_REACH: f32 = 0.7;
const ON_THE_GROUND: f32 = 0.35;
/// Metres per second squared by which gravity must change to wake the limbs.
const WAKING_CHANGE: f32 = 0.1;
/// Metres per second, for a person, that a limb may gain in a step that is slowed.
const MOST_GAIN: f32 = 0.6;

/// Where and when a ragdoll is updated.
pub struct Site<'a> {
    pub graph: &'a mut Graph,
    pub scene: &'a mut SceneState,
    /// The character's, whose groups say what is solid.
    pub capsule: Handle<Node>,
    /// The character's when it stands, in metres.
    pub height: f32,
    /// Seconds of the coming step.
    pub dt: f32,
}

impl Site<'_> {
    pub(super) fn nearby(&mut self, origin: Vec3) -> Nearby<'_> {
        Nearby::new(self.graph, self.scene, self.capsule, origin, Time::Still).without_limbs()
    }

    fn scale(&self) -> f32 {
        self.height / HUMAN_HEIGHT
    }
}

#[derive(Clone, Debug, Default)]
pub struct RagdollMotion {
    /// Against gravity.
    pub up: Vec3,
    gravity: Vec3,
    /// The limbs as they went into the last step, at their full velocities.
    before: Vec<LimbMotion>,
    /// The share of that step that they made, if not all, and the velocity that it was measured against.
    slowed: Option<(f32, Vec3)>,
    timeless: Timeless,
    pub rest: Rest,
    pub support: Support,
    /// The velocity of the water that it floats in.
    water: Option<Vec3>,
    /// `None` unless it is on the ground.
    ground_normal: Option<Vec3>,
    drag: Drag,
    friction: Friction,
    /// Seconds. At zero the level is looked at in the next tick.
    until_look: f32,

    pub limbs: Limbs,
    /// False until it has prepared a step of its own, which a loaded one has not.
    has_prepared: bool,
}

saved_fields!(
    RagdollMotion: up, gravity, before, slowed, timeless, rest, support, water, ground_normal, drag, friction, until_look; limbs, has_prepared
);

impl RagdollMotion {
    pub fn new(limbs: Limbs, up: Vec3) -> Self {
        Self {
            limbs,
            up,
            ..Default::default()
        }
    }

    /// Goes on with these limbs. False if they are not those that the state was saved for. A scene that
    /// `has_drifted` has been stepped since it was loaded, by however long the loading took.
    pub fn resume(&mut self, graph: &mut Graph, limbs: Limbs, has_drifted: bool) -> bool {
        (self.limbs, self.support.body) = (limbs, Handle::NONE);
        self.has_prepared = false;
        let is_sound = self.before.len() == self.limbs.list.len() && is_unit(self.up);
        if is_sound && has_drifted {
            self.go_back(graph);
        }
        self.limbs.renew_motors(graph);
        is_sound
    }

    /// Puts the limbs as they were before the last step.
    fn go_back(&mut self, graph: &mut Graph) {
        for (limb, before) in self.limbs.list.iter_mut().zip(&self.before) {
            limb.motion = *before;
        }
        self.limbs.write(graph, false);
        self.slowed = None;
    }

    pub fn hips(&self) -> Vec3 {
        self.limbs.pelvis().centre()
    }

    /// How what the body lies on or floats in moves, as physics has it.
    fn flow(&self, graph: &Graph) -> Flow {
        self.water
            .map_or_else(|| self.support.flow(graph), Flow::even)
    }

    /// The velocity of that at the hips, however it is moved.
    pub fn drift(&self, graph: &Graph) -> Vec3 {
        self.flow(graph).at(self.hips()) + self.support.carry_velocity
    }

    /// The speed of the hips against that. `None` in the air.
    pub fn hip_speed(&self, graph: &Graph) -> Option<f32> {
        let is_borne = self.support.body.is_some() || self.water.is_some();
        is_borne.then(|| self.limbs.hip_speed(&self.flow(graph)))
    }

    /// Whether it is over something that physics does not move.
    pub fn is_carried(&self, graph: &Graph) -> bool {
        self.support.body.is_some() && !is_simulated(graph, self.support.body)
    }

    /// Takes in what a step of `last_dt` seconds has done to the limbs, which have just been read. False if it
    /// took no time after all, and is still to come.
    pub fn catch_up(&mut self, site: &mut Site, last_dt: f32) -> bool {
        if self.has_prepared
            && self
                .timeless
                .watch(site.graph, &self.limbs, &self.before, last_dt)
        {
            self.go_back(site.graph);
            return false;
        }
        self.speed_up(site.scale());
        self.until_look -= site.dt;
        if self.until_look < 0.0 {
            self.look_round(site);
        } else if !self.has_prepared {
            self.find_support(site);
        }
        self.support.carry(site.graph, &mut self.limbs, site.dt);
        self.support.convey(site, &mut self.limbs);
        self.settle(site, last_dt);
        true
    }

    /// Gives the limbs their full velocities again after a step that was slowed.
    fn speed_up(&mut self, scale: f32) {
        let Some((pace, flow)) = self.slowed.take().filter(|(pace, _)| *pace > 0.0) else {
            return;
        };
        self.limbs.scale_motion(&Flow::even(flow), pace.recip());
        // A push that the step has given a limb was not slowed, and must not be sped up.
        let speeds = self.before.iter().map(|it| (it.velocity - flow).norm());
        let fastest = speeds.fold(0.0, f32::max) + MOST_GAIN * scale;
        for limb in &mut self.limbs.list {
            limb.motion.velocity = flow + (limb.motion.velocity - flow).cap_magnitude(fastest);
        }
    }

    /// Finds what the body lies on, and frees any limb that is caught in the level.
    pub fn look_round(&mut self, site: &mut Site) {
        self.find_support(site);
        self.until_look = LOOK_PERIOD;
        if !self.rest.is_held() {
            let (height, support) = (site.height, self.support.body);
            let nearby = site.nearby(self.hips());
            self.limbs
                .rescue(nearby.world(height).only(&|solid| is_firm(solid, support)));
        }
    }

    fn find_support(&mut self, site: &mut Site) {
        // The graph is read meanwhile, which `Site::nearby` would not allow.
        let (graph, hips, height) = (&*site.graph, self.hips(), site.height);
        let nearby =
            Nearby::new(graph, site.scene, site.capsule, hips, Time::Still).without_limbs();
        let world = nearby.world(height).without_characters();
        let floor_under = |point: Vec3| world.ray(point - hips, -self.up, SUPPORT_REACH * height);
        let floor = floor_under(hips);
        self.friction.note_floors(&self.limbs, |limb| {
            let collider = floor_under(limb.centre())?.owner.collider;
            let node = graph.try_get_of_type::<Collider>(collider.into()).ok()?;
            Some(FloorFriction {
                grip: world.source.material(collider).unwrap_or_default().grip,
                friction: node.friction(),
            })
        });
        let body = floor.map_or(Handle::NONE, |floor| floor.owner.body.into());
        let under = floor.filter(|it| it.distance < ON_THE_GROUND * height);
        self.ground_normal = under.map(|it| it.normal);
        let material = floor.and_then(|it| world.source.material(it.owner.collider));
        let belt = floor
            .zip(material)
            .map(|(it, material)| horizontal(material.conveyor, it.normal));
        if body.is_some() {
            self.support.recognize(site.graph, body, site.dt);
        }
        self.support
            .change_to(body, belt.unwrap_or_default(), &mut self.limbs);
        self.friction.match_floors(site.graph, &self.limbs);
    }

    fn settle(&mut self, site: &mut Site, last_dt: f32) {
        // A body that a long tick has hardly moved is not at rest for that.
        let [last_dt, dt] = [last_dt, site.dt].map(|dt| dt.min(LONGEST_STEP));
        let step = Step {
            dt: last_dt,
            gravity: self.gravity.norm(),
            flow: self.flow(site.graph),
            scale: site.scale(),
            grip: self.friction.grip(&self.limbs),
        };
        if self.water.is_some() {
            self.rest.watch(&self.limbs, &step);
        } else {
            self.rest.hold(site, &mut self.limbs, &step);
        }
        if self.rest.time().is_some() {
            self.drag = Drag::default();
        } else if let Some(normal) = self.ground_normal.filter(|_| self.water.is_none()) {
            self.drag.apply(&mut self.limbs, &step, normal, self.up, dt);
        } else if self.support.body.is_some() {
            self.drag.bounce(dt);
        }
    }

    /// `chest` is where a hit with no point lands.
    pub fn take(&mut self, graph: &mut Graph, hit: &Hit, chest: Vec3, height: f32) {
        let limbs: Vec<_> = self
            .limbs
            .list
            .iter()
            .map(|it| (it.centre(), it.mass))
            .collect();
        for (limb, share) in self
            .limbs
            .list
            .iter_mut()
            .zip(hit.shares(&limbs, chest, height))
        {
            limb.motion.velocity += share;
        }
        if self.rest.is_held() {
            self.limbs.prepare_return(graph);
        }
        (self.rest, self.drag) = Default::default();
    }

    /// For limbs that are to be given back to their owner.
    pub fn restore_friction(&mut self, graph: &mut Graph) {
        self.friction.restore(graph, &self.limbs);
    }

    /// For a body that has been teleported.
    pub fn stop(&mut self, graph: &mut Graph) {
        self.limbs.scale_motion(&Flow::default(), 0.0);
        self.limbs.write(graph, false);
        self.slowed = None;
        (self.rest, self.support, self.until_look) = Default::default();
    }

    /// Gives the limbs their gravity and their velocities for the coming step.
    pub fn prepare_step(&mut self, site: &mut Site, gravity: Vec3) {
        if (gravity - self.gravity).norm() > WAKING_CHANGE {
            self.gravity = gravity;
            self.limbs.wake(site.graph);
            self.drag = Drag::default();
        }
        self.up = direction(-gravity).unwrap_or(self.up);
        let (flow, height, dt) = (self.flow(site.graph).at(self.hips()), site.height, site.dt);
        let nearby = site.nearby(self.hips());
        let is_firm = |solid: &Solid| is_firm(solid, self.support.body);
        let pace = safe_pace(
            &self.limbs,
            nearby.world(height).only(&is_firm),
            flow,
            gravity,
            dt,
        );
        self.water = self.limbs.float(site.scene, gravity, self.up, dt * pace);
        self.has_prepared = true;
        self.before.clear();
        self.before
            .extend(self.limbs.list.iter().map(|limb| limb.motion));
        if pace < 1.0 {
            self.limbs.scale_motion(&Flow::even(flow), pace);
            self.slowed = Some((pace, flow));
        }
        self.limbs.pull(site.graph, gravity * pace * pace);
        self.limbs.write(site.graph, self.rest.is_held());
    }
}

/// Whether a limb cannot shove the solid aside.
fn is_firm(solid: &Solid, support: Handle<Node>) -> bool {
    solid.kind == BodyKind::Level || support == Handle::<Node>::from(solid.body)
}
