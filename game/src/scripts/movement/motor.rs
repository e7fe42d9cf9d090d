//! Advances the character by one short step of time: steer, maybe jump, then walk or fly.

use super::{
    air::Velocity,
    footing::{Support, Walker, STEP_TOLERANCE},
    input::{Input, Wish},
    jump::JumpClock,
    status::Events,
    MovementEvent, SlopeMovement,
};
use crate::{
    engine::{Hit, CONTACT_GAP},
    geometry::{approach, direction, level, rise, Vec3, TINY},
};
use fyrox::core::arrayvec::ArrayVec;

/// The share of the jump speed by which a jump always outruns the slope that it is made on.
const UPHILL_CLEARANCE: f32 = 0.3;
/// Aiming for less than this share of the present speed is braking; a turn at full speed is not.
const SLOWING: f32 = 0.99;
/// Metres per second upwards at which a shove lifts the character off the ground.
const LIFT_OFF_SPEED: f32 = 0.5;

pub const MAX_OBSTACLES: usize = 12;

/// What stays the same through the steps of one tick.
pub struct Drive<'a> {
    pub walker: Walker<'a>,
    pub settings: &'a SlopeMovement,
    pub input: &'a Input,
    pub wish: Wish,
    /// Downward acceleration, in m/s².
    pub gravity: f32,
}

impl Drive<'_> {
    /// Metres that the ground is followed down by.
    pub fn snap(&self) -> f32 {
        let step = self.walker.max_step + STEP_TOLERANCE;
        step.max(*self.settings.ground.reach)
    }
}

/// What happened during the steps of one tick.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub foot: Vec3,
    /// Metres of height that steps, rather than slopes, account for.
    pub jolt: f32,
    /// The velocity at the end, relative to the ground.
    pub velocity: Vec3,
    /// The latest of what it ran into.
    pub obstacles: ArrayVec<Hit, MAX_OBSTACLES>,
    /// The last of those in the step under way.
    met: Option<Hit>,
    pub events: Events,
}

impl Path {
    fn meet(&mut self, hits: &[Hit]) {
        for hit in hits {
            if self.obstacles.is_full() {
                self.obstacles.remove(0);
            }
            self.obstacles.push(*hit);
            self.met = Some(*hit);
        }
    }

    fn note(&mut self, event: MovementEvent) {
        // Only a freeze of many seconds could hold more.
        let _ = self.events.try_push(event);
    }

    pub fn starting_at(foot: Vec3) -> Self {
        Self {
            foot,
            ..Default::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Motor {
    /// On the ground, `own` and `thrown` are speeds along it and the other parts are zero.
    pub speed: Velocity,
    pub support: Option<Support>,
    pub steep: Option<Hit>,
    /// The velocity of the ground stood on, as far as it is kept on leaving.
    pub ground_velocity: Vec3,
    pub jump: JumpClock,
    /// Metres that the body may yet sink before a drop becomes a fall.
    pub drop_left: Option<f32>,
    /// Whether `LeftGround` or a fall from the start awaits its `Landed`.
    pub falling: bool,
    /// The vertical speed of the ground that a jump, which may still be cut short, came from.
    jump_base: Option<f32>,
    /// The speed that a jump out of root motion is steered at.
    take_off_speed: f32,
    /// The horizontal normal of what blocked the last step.
    blocked_by: Option<Vec3>,
}

impl Motor {
    pub fn is_grounded(&self) -> bool {
        self.support.is_some() || self.drop_left.is_some()
    }

    pub fn step(&mut self, drive: &Drive, path: &mut Path, dt: f32) {
        let before = self.speed.own;
        let velocity = match self.steer(drive, dt) {
            Some(exact) => exact,
            // The mean makes the distance covered the same at any tick rate.
            None => (before + self.speed.own) / 2.0,
        };
        self.jump(drive, path, dt);

        let time_on_ground = match self.support {
            Some(_) => dt,
            None => self.fly(drive, path, velocity, dt),
        };
        if let Some(ground) = self.support.filter(|_| time_on_ground > 0.0) {
            let velocity = velocity.cap_magnitude(before.norm().max(self.speed.own.norm()));
            self.walk(drive, path, &ground, velocity, time_on_ground);
        }
        let obstacle = path.met.take();
        self.blocked_by = obstacle.and_then(|hit| direction(level(hit.normal, drive.walker.up)));
    }

    /// Adds a velocity from outside.
    pub fn shove(&mut self, velocity: Vec3, up: Vec3, path: &mut Path) {
        let lift = velocity.dot(&up);
        if lift >= LIFT_OFF_SPEED {
            self.take_off(up, path);
        }
        self.speed.thrown += level(velocity, up);
        if self.support.is_none() {
            self.speed.vertical += lift;
        }
    }

    pub fn launch(&mut self, velocity: Vec3, up: Vec3, path: &mut Path) {
        self.speed = Velocity::default();
        self.ground_velocity = Vec3::zeros();
        self.shove(velocity, up, path);
    }

    /// Changes the character's own velocity. Returns it if it was set rather than approached.
    fn steer(&mut self, drive: &Drive, dt: f32) -> Option<Vec3> {
        let (wish, settings) = (&drive.wish, drive.settings);
        let own = &mut self.speed.own;
        // Pressing on a wall keeps the speed, so that it is all there once past the corner. It
        // must not delay turning away.
        if let Some(wall) = self.blocked_by.filter(|w| wish.velocity.dot(w) >= 0.0) {
            *own -= wall * own.dot(&wall).min(0.0);
        }
        let grounded = self.support.is_some() || self.drop_left.is_some();
        let exact = wish.exact_on_ground;
        if let Some(exact) = exact.filter(|_| grounded || wish.exact_in_air && self.steep.is_none())
        {
            *own = exact;
            return Some(exact);
        }
        let mut target = wish.velocity;
        let has_input = target.norm() > TINY;
        let rate = match (grounded, has_input) {
            (true, _) if target.norm() < own.norm() * SLOWING => *settings.speed.braking,
            (true, _) => *settings.speed.acceleration,
            (false, true) => *settings.air.control,
            (false, false) if exact.is_some() => 0.0,
            (false, false) => *settings.air.braking,
        };
        if exact.is_some() && !wish.exact_in_air && self.take_off_speed > TINY {
            target *= self.take_off_speed / wish.top_speed.max(TINY);
        }
        // On a steep face input steers across it and away, and does not hold the slide back.
        let face = self.steep.map(|hit| level(hit.normal, drive.walker.up));
        if let Some(downhill) = face.and_then(direction) {
            if self.speed.vertical <= 0.0 {
                let slide = downhill * (own.dot(&downhill) - target.dot(&downhill)).max(0.0);
                target = (target + slide).cap_magnitude(own.norm().max(target.norm()));
            }
        }
        *own = approach(*own, target, rate * dt);
        None
    }

    fn jump(&mut self, drive: &Drive, path: &mut Path, dt: f32) {
        let (rules, input, up) = (&drive.settings.jumping, drive.input, drive.walker.up);
        let jump_speed = (2.0 * drive.gravity.max(0.0) * *drive.settings.jump_height).sqrt();
        let allowed = jump_speed > 0.0 && !input.jump_vetoed && !input.jump_vetoed_by_animation;
        if self.jump.advance(rules, self.is_grounded(), allowed, dt) {
            let ground = self.support.map(|support| support.normal);
            let climb = ground.map_or(0.0, |normal| -self.speed.own.dot(&normal));
            // A rising lift adds to a jump, but a sinking one does not swallow it.
            let base = ground.map_or(0.0, |_| self.ground_velocity.dot(&up).max(0.0));
            path.note(MovementEvent::Jumped);
            self.take_off(up, path);
            let uphill = climb / ground.map_or(1.0, |normal| normal.dot(&up));
            self.speed.vertical = base + jump_speed.max(uphill + UPHILL_CLEARANCE * jump_speed);
            self.jump_base = Some(base);
        }
        if let Some(base) = self.jump_base.take_if(|_| input.jump_released) {
            let upward = (self.speed.vertical - base).max(0.0);
            self.speed.vertical -= upward * (1.0 - *rules.release_factor);
        }
    }

    fn take_off(&mut self, up: Vec3, path: &mut Path) {
        self.leave_ground(up);
        self.start_falling(path);
        self.jump.end_coyote_time();
        self.jump_base = None;
    }

    fn leave_ground(&mut self, up: Vec3) {
        if self.support.take().is_some() {
            self.speed.inherited = level(self.ground_velocity, up);
            self.speed.vertical = self.ground_velocity.dot(&up);
            self.take_off_speed = self.speed.own.norm();
            self.drop_left = Some(0.0);
        }
    }

    fn start_falling(&mut self, path: &mut Path) {
        if self.drop_left.take().is_some() {
            path.note(MovementEvent::LeftGround);
        }
        self.falling = true;
    }

    /// The ground is gone from under the character: a fall, unless there is more just below.
    pub fn lose_ground(&mut self, drive: &Drive, path: &mut Path) {
        let walker = &drive.walker;
        self.leave_ground(walker.up);
        let threshold = *drive.settings.air.fall_threshold;
        let reach = threshold + 2.0 * CONTACT_GAP;
        match walker.floor_gap(path.foot, path.foot, reach) {
            Some(_) => self.drop_left = Some(reach),
            None => self.start_falling(path),
        }
    }

    pub fn land(&mut self, drive: &Drive, support: Support, path: &mut Path) {
        if self.falling {
            let impact_speed = -self.speed.vertical;
            path.note(MovementEvent::Landed { impact_speed });
            self.jump.land();
        }
        // Speed gained by sliding, or from the last platform, would skid across this ground.
        let top_speed = drive.wish.top_speed.max(drive.wish.velocity.norm());
        self.speed = Velocity {
            own: self.speed.own.cap_magnitude(top_speed),
            thrown: self.speed.thrown,
            ..Default::default()
        };
        self.support = Some(support);
        (self.steep, self.drop_left, self.jump_base) = (None, None, None);
        self.falling = false;
    }

    fn walk(&mut self, drive: &Drive, path: &mut Path, ground: &Support, own: Vec3, dt: f32) {
        let walker = &drive.walker;
        let thrown = self.speed.thrown;
        let braking = *drive.settings.speed.knockback_braking * dt;
        self.speed.thrown = approach(thrown, Vec3::zeros(), braking);
        let motion = (own + (thrown + self.speed.thrown) / 2.0) * dt;

        let stride = walker.walk(path.foot, ground, motion, drive.snap());
        let travel = level(stride.foot - path.foot, walker.up);
        let normal = stride.support.map_or(ground.normal, |next| next.normal);
        path.velocity = (travel + walker.up * rise(travel, normal, walker.up)) / dt;
        path.foot = stride.foot;
        path.jolt += stride.jolt;
        for hit in &stride.obstacles {
            if let Some(wall) = direction(level(hit.normal, walker.up)) {
                self.speed.thrown -= wall * self.speed.thrown.dot(&wall).min(0.0);
            }
        }
        path.meet(&stride.obstacles);
        match stride.support {
            Some(support) => self.support = Some(support),
            None => self.lose_ground(drive, path),
        }
    }

    /// Returns the seconds left after a landing.
    fn fly(&mut self, drive: &Drive, path: &mut Path, own: Vec3, dt: f32) -> f32 {
        let walker = &drive.walker;
        // Half of gravity before the move and half after it give the exact arc.
        self.fall(drive, dt / 2.0);
        let speed = Velocity { own, ..self.speed };
        // A slide gathers speed, but a fall that clips an edge is not shot sideways.
        let is_sliding = self.steep.is_some() && !self.is_grounded();
        let gain = drive.gravity.abs() * drive.settings.air.fall_multiplier.max(1.0) * dt;
        let fastest = (own.norm() + if is_sliding { gain } else { 0.0 }).max(drive.wish.top_speed);
        let flight = walker.fly(path.foot, speed, dt, self.steep, fastest);
        let sunk = walker.height(path.foot - flight.slide.foot);
        path.foot = flight.slide.foot;
        path.meet(&flight.slide.hits);
        if let Some((support, share_left)) = flight.landing {
            self.land(drive, support, path);
            path.velocity = self.speed.own + self.speed.thrown;
            return share_left * dt;
        }
        // Only a slide changes the character's own velocity; walls leave the intent as it is.
        let slides = flight.steep.is_some() && self.speed.vertical <= 0.0;
        let own = if slides {
            flight.speed.own
        } else {
            self.speed.own
        };
        self.speed = Velocity {
            own,
            ..flight.speed
        };
        self.steep = flight.steep;
        self.fall(drive, dt / 2.0);
        path.velocity = flight.speed.own + self.speed.thrown + walker.up * self.speed.vertical;
        self.drop_left = self.drop_left.map(|left| left - sunk.abs());
        if self.drop_left.is_none_or(|left| left <= 0.0) {
            self.start_falling(path);
        }
        0.0
    }

    fn fall(&mut self, drive: &Drive, dt: f32) {
        let air = &drive.settings.air;
        let mut vertical = self.speed.vertical - drive.gravity * dt;
        if vertical < 0.0 && drive.gravity > 0.0 {
            let gained_going_down = self.speed.vertical.min(0.0) - vertical;
            vertical -= gained_going_down * (*air.fall_multiplier - 1.0);
        }
        // Game code may throw the body down faster than it can fall.
        let fastest = air.max_fall_speed.max(-self.speed.vertical);
        self.speed.vertical = vertical.max(-fastest);
    }
}
