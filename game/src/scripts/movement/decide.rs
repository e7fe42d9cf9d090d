//! Decides where the body ends this tick. Nothing here changes the scene.
//!
//! Positions are those of the capsule's foot, measured from where it is as the tick begins.

use super::{
    air::Velocity,
    avoidance::{self, Progress},
    contacts::Touches,
    crouch::Stance,
    feedback::{Feedback, Outcome},
    footing::{Support, Walker},
    ground::Foothold,
    motor::{Drive, Path, MAX_OBSTACLES},
    props::{Presence, Pushes, MAX_PUSHES},
    tick::Tick,
};
use crate::{
    engine::{self, BodyMotion, Nearby, SceneState, Surroundings, BLIND_TICKS, CONTACT_GAP},
    geometry::{level, Capsule, Vec3, TINY},
};
use fyrox::{
    core::{arrayvec::ArrayVec, pool::Handle},
    scene::{graph::Graph, node::Node},
};

/// Seconds. A longer tick is taken in several steps, so that it changes nothing.
const LONGEST_STEP: f32 = 1.0 / 59.0;
/// Bounds the work after a freeze; steps then grow longer, and are still swept.
const MAX_STEPS: f32 = 64.0;
/// Degrees added to the slope limit, so that a slope of exactly that angle is walkable.
const SLOPE_TOLERANCE: f32 = 0.1;
/// Metres. A larger correction moves the body at once: as a velocity it would knock props away.
const WARP_DISTANCE: f32 = CONTACT_GAP;
/// Metres per second upwards over which a body that is taken over is not pulled to the ground.
const RISING: f32 = 0.5;
/// The share of its speed that a character must make along a wall to face along it.
const SLIDING_ALONG: f32 = 0.3;

/// The body as the tick begins.
pub struct Sensed {
    pub position: Vec3,
    pub velocity: Vec3,
    /// From the body's origin to the capsule's foot.
    pub foot_offset: Vec3,
    pub shape: Capsule,
    pub up: Vec3,
    /// A metre up, in the body's space.
    pub body_up: Vec3,
    pub gravity_scale: f32,
    /// Downward acceleration, in m/s².
    pub gravity: f32,
    /// The mass that props feel, in kg.
    pub mass: f32,
    pub dt: f32,
}

#[derive(Default)]
pub struct Decision {
    /// How far to move the body before the step.
    pub warp: Vec3,
    /// How far it is to move during the step.
    pub motion: Vec3,
    pub has_gravity: bool,
    pub shape: Capsule,
    pub pushes: Pushes,
    /// The way the model should face; zero to leave it.
    pub heading: Vec3,
}

/// The ground under a body that has just been put somewhere. A lift that it was put on may have
/// sunk while the script could not yet see it.
fn first_ground(drive: &Drive, foot: Vec3, dt: f32) -> Option<Support> {
    let (walker, reach) = (&drive.walker, *drive.settings.ground.reach);
    let graph = walker.solids.graph;
    let below = walker.probe_within(foot, drive.snap() + reach)?;
    let lift = BodyMotion::of(graph, engine::body_of(graph, below.hit.collider))?;
    let sunk = walker.height(-lift.velocity).max(0.0) * dt * f32::from(BLIND_TICKS);
    walker.probe_within(foot, reach + sunk)
}

impl Tick<'_> {
    pub fn decide(
        &mut self,
        graph: &Graph,
        scene: &mut SceneState,
        sensed: &Sensed,
        surroundings: &mut Surroundings,
    ) -> Decision {
        let origin = sensed.position + sensed.foot_offset;
        let memory = &self.memory;
        let others_move = |body| avoidance::coming_move(graph, body, sensed.dt);
        let ridden = memory.ride.map_or(Handle::NONE, |ride| ride.track.body);
        let feedback = self.feedback(graph, sensed, ridden, scene.ties.is_jointed(self.body));
        let nearby = Nearby::new(graph, scene, memory.capsule, origin, surroundings)
            .foreseeing(&others_move)
            .riding(ridden);
        let slope_limit = *self.settings.max_slope_angle + SLOPE_TOLERANCE;
        let mut walker = Walker {
            solids: nearby.solids(),
            shape: sensed.shape,
            up: sensed.up,
            min_upness: slope_limit.to_radians().cos(),
            max_step: *self.settings.max_step_height,
            ground_groups: self.settings.ground.groups.0,
        };
        let presence = Presence {
            origin,
            up: sensed.up,
            radius: sensed.shape.radius,
            axis: -level(sensed.foot_offset, sensed.up),
            mass: sensed.mass,
            dt: sensed.dt,
        };
        self.memory
            .step_smoothing
            .publish(*self.settings.crouch_lowers_camera);

        self.watch_for_rival(graph, feedback.was_overwritten, sensed.dt);
        let mut touches = Touches::default();
        let (start, platform) = self.correct(&walker, &presence, &feedback, &mut touches);
        walker.shape = self.crouch(&walker, start);
        let is_fixed = platform.is_some_and(|track| track.is_still());
        let known = self.memory.foothold.take().filter(|_| is_fixed);
        let ground = known.and_then(|foothold| foothold.support_at(&walker, start));
        let mut path = self.travel(walker, sensed, start, ground, feedback.shove);
        self.memory.foothold = self
            .memory
            .motor
            .support
            .map(|support| Foothold::new(&walker, path.foot, support));
        let carried = self.carry(&walker, &presence, platform, &mut path);
        let pushes = self.lean_on_props(graph, &presence, &path, sensed.gravity);
        self.record(&walker, sensed, &path, &touches);

        let warp = if start.norm() > WARP_DISTANCE {
            start
        } else {
            Vec3::zeros()
        };
        self.memory.coming_move = path.foot - warp;
        let mut motion = carried - warp;
        let is_supported = self.memory.motor.support.is_some();
        if motion.norm() > TINY {
            // On the ground, the probe has already made up for any height that was lost.
            motion += if is_supported {
                level(feedback.lost, sensed.up)
            } else {
                feedback.lost
            };
        }
        Decision {
            warp,
            motion,
            has_gravity: !is_supported,
            shape: walker.shape,
            pushes,
            heading: self.heading(&path),
        }
    }

    fn feedback(
        &self,
        graph: &Graph,
        sensed: &Sensed,
        ground: Handle<Node>,
        is_jointed: bool,
    ) -> Feedback {
        let outcome = Outcome {
            position: sensed.position,
            velocity: sensed.velocity,
            capsule: self.memory.capsule,
            ground,
            is_jointed,
            mass: sensed.mass,
            up: sensed.up,
        };
        let plan = self.memory.plan.as_ref();
        plan.map_or_else(Feedback::default, |plan| plan.compare(graph, &outcome))
    }

    fn crouch(&mut self, walker: &Walker, foot: Vec3) -> Capsule {
        let stance = Stance {
            wants_to_crouch: self.input.crouch,
            was_crouching: self.status.crouching,
            crouch_height: *self.settings.crouch_height,
            fitted_height: self.memory.fitted_height.take(),
        };
        let (crouching, shape) = self.borrowed.crouch.update(walker, foot, &stance);
        self.status.crouching = crouching;
        shape
    }

    /// The character's own motion, with the world held still. `ground` is what it is known to stand on.
    fn travel(
        &mut self,
        walker: Walker,
        sensed: &Sensed,
        foot: Vec3,
        ground: Option<Support>,
        shove: Vec3,
    ) -> Path {
        let (up, memory) = (sensed.up, &mut *self.memory);
        let mut wish = self.input.wish(self.settings, self.status.crouching, up);
        self.status.wanted_velocity = wish.velocity;
        wish.velocity = memory.avoidance.adjust(wish.velocity, up);
        wish.exact_on_ground = wish.exact_on_ground.map(|v| memory.avoidance.adjust(v, up));
        let drive = Drive {
            walker,
            settings: self.settings,
            input: self.input,
            wish,
            gravity: sensed.gravity,
        };
        let mut path = Path::starting_at(foot);

        let motor = &mut memory.motor;
        if !std::mem::replace(&mut memory.placed, true) {
            motor.speed = Velocity {
                own: motor.speed.own + level(sensed.velocity, up),
                vertical: sensed.velocity.dot(&up),
                ..Default::default()
            };
            let below = first_ground(&drive, foot, sensed.dt);
            motor.support = below.filter(|_| motor.speed.vertical < RISING);
            if motor.support.is_some() {
                motor.speed.vertical = 0.0;
            }
        } else if motor.support.is_some() {
            match ground.or_else(|| walker.probe_within(foot, drive.snap())) {
                Some(support) => motor.support = Some(support),
                None => motor.lose_ground(&drive, &mut path),
            }
        }
        if let Some(velocity) = self.input.launch {
            motor.launch(velocity, up, &mut path);
        }
        motor.shove(shove + self.input.knockback, up, &mut path);
        if self.input.jump_pressed {
            motor.jump.press();
        }

        // Short enough for the foot to meet every stair.
        let speed = level(motor.speed.total(up), up)
            .norm()
            .max(wish.velocity.norm());
        let by_distance = speed * sensed.dt / (walker.shape.radius / 2.0);
        let steps = (sensed.dt / LONGEST_STEP)
            .max(by_distance)
            .ceil()
            .min(MAX_STEPS);
        for _ in 0..steps as usize {
            motor.step(&drive, &mut path, sensed.dt / steps);
        }
        let progress = Progress {
            body: self.body,
            obstacles: &path.obstacles,
            wanted: self.status.wanted_velocity,
            made: path.velocity,
        };
        memory
            .avoidance
            .note(walker.solids.graph, &progress, up, sensed.dt);
        path
    }

    fn lean_on_props(
        &mut self,
        graph: &Graph,
        who: &Presence,
        path: &Path,
        gravity: f32,
    ) -> Pushes {
        let motor = &self.memory.motor;
        let ground = motor.support.as_ref().map(|support| &support.hit);
        let weight = self.memory.weight.press(graph, who, ground, gravity);
        let velocity = motor.speed.own + motor.speed.thrown + self.status.ground_velocity;
        // Pushing what it stands on would move the character by its own bootstraps.
        let mut done: ArrayVec<_, { MAX_OBSTACLES + 1 }> = ground
            .iter()
            .map(|hit| engine::body_of(graph, hit.collider))
            .collect();
        let pushes = path.obstacles.iter().rev().filter_map(|hit| {
            let body = engine::body_of(graph, hit.collider);
            if done.contains(&body) {
                return None;
            }
            done.push(body);
            who.push(graph, hit, velocity, *self.settings.props.push_force)
        });
        weight.into_iter().chain(pushes).take(MAX_PUSHES).collect()
    }

    /// The way it is asked to go, or along the wall that turns it.
    fn heading(&self, path: &Path) -> Vec3 {
        let wanted = self.status.wanted_velocity;
        let is_turned = !path.obstacles.is_empty()
            && self.input.root_motion.is_none()
            && self.memory.motor.support.is_some()
            && path.velocity.dot(&wanted) > SLIDING_ALONG.powi(2) * wanted.norm_squared();
        if is_turned {
            path.velocity
        } else {
            wanted
        }
    }
}
