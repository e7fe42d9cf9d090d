//! What a mode can ask and do.

use super::Running;
use crate::{
    geometry::{direction, finite_within, level, Vec3},
    sim::{
        command::Wish, crouch::BodySize, influences::platforms::Frame, mover::Velocity,
        state::MoveState, Command, Config, ContactKind, Hit, Material, MoveResult, MovementEvent,
        Mover, Moves, SPEED_LIMIT,
    },
};
use std::cell::OnceCell;

/// Metres. No query looks further.
const MAX_REACH: f32 = 1000.0;

/// What stays the same through the steps of one tick.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub config: &'a Config,
    pub command: &'a Command,
    pub wish: Wish,
    /// Downward acceleration, in m/s².
    pub gravity: f32,
    pub frame: &'a Frame,
    pub build: &'a BodySize,
    pub moves: &'a Moves,
}

/// The character, as a [`Mode`](crate::Mode) sees it for one step.
///
/// Points and directions are in world space. Velocities are in m/s and relative to the vehicle that
/// the character is on or beside, so a mode works on a train as it does on the spot. A vector that
/// is not finite counts as zero.
pub struct ModeContext<'a> {
    pub(in crate::sim) mover: &'a Mover<'a>,
    pub(in crate::sim) config: &'a Config,
    pub(in crate::sim) command: &'a Command,
    pub(in crate::sim) wish: Wish,
    /// What input asked for, if `wish` has been changed to get past other characters.
    pub(super) unsteered: Option<Vec3>,
    pub(in crate::sim) gravity: f32,
    pub(in crate::sim) frame: &'a Frame,
    pub(in crate::sim) travel: &'a mut MoveState,
    pub(in crate::sim) path: &'a mut MoveResult,
    pub(in crate::sim) build: &'a BodySize,
    pub(in crate::sim) moves: &'a Moves,
    /// The height that a move wants the capsule to have, and the move that is to follow it at once.
    pub(in crate::sim) held_height: Option<f32>,
    pub(in crate::sim) successor: Option<Running>,
    /// Whether there is anything to catch in this step, once a move has looked.
    pub(in crate::sim) has_solid_ahead: OnceCell<bool>,
    foot_offset: Vec3,
    pub(in crate::sim) dt: f32,
    /// Seconds of this step in which the character has not yet moved.
    pub(super) time_left: f32,
    /// Its own velocity over this step and the most that it reaches, once input has steered it.
    pub(super) steered: Option<(Vec3, f32)>,
    pub(super) facing: Option<Vec3>,
}

/// Where a ray, a sweep or a move meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModeHit {
    /// What it is to the character.
    pub kind: ContactKind,
    /// Metres that the ray or the capsule goes before it.
    pub distance: f32,
    /// A point on its surface.
    pub point: Vec3,
    /// The unit normal there, towards the character.
    pub normal: Vec3,
}

/// What a mode can ask.
impl ModeContext<'_> {
    /// The length of this step, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The unit vector against gravity.
    pub fn up(&self) -> Vec3 {
        self.mover.up
    }

    /// The strength of gravity, in m/s².
    pub fn gravity(&self) -> f32 {
        self.gravity
    }

    /// The body's origin.
    pub fn position(&self) -> Vec3 {
        self.mover.world.origin + self.path.foot - self.foot_offset
    }

    /// The capsule's radius, in metres.
    pub fn radius(&self) -> f32 {
        self.mover.shape.radius
    }

    /// The capsule's height, in metres.
    pub fn height(&self) -> f32 {
        self.mover.shape.height(self.up())
    }

    /// The velocity, with any knockback.
    pub fn velocity(&self) -> Vec3 {
        self.velocity_in_frame().total(self.up())
    }

    /// True on walkable ground.
    pub fn is_grounded(&self) -> bool {
        self.travel.is_grounded()
    }

    /// The level velocity that input asks for.
    pub fn wanted_velocity(&self) -> Vec3 {
        self.wish.velocity
    }

    /// The move direction as it was given: up to 1 long, and not levelled.
    pub fn move_direction(&self) -> Vec3 {
        self.command.direction
    }

    /// True while crouching is asked for.
    pub fn wants_to_crouch(&self) -> bool {
        self.command.crouch
    }

    /// True from a press of the jump button until it is let go.
    pub fn is_jump_held(&self) -> bool {
        self.command.jump_held
    }

    /// What the capsule would meet if it moved by `motion`.
    pub fn sweep(&self, motion: Vec3) -> Option<ModeHit> {
        let (mover, motion) = (self.mover, finite_within(motion, MAX_REACH));
        let stop = mover.world.sweep(
            mover.shape,
            self.path.foot,
            direction(motion)?,
            motion.norm(),
        );
        stop.map(|(distance, hit)| self.mode_hit(distance, &hit))
    }

    /// The first solid on the line from `from` to `from + reach`, within a kilometre.
    pub fn ray(&self, from: Vec3, reach: Vec3) -> Option<ModeHit> {
        let (world, reach) = (&self.mover.world, finite_within(reach, MAX_REACH));
        let from = Some(from - world.origin).filter(|from| from.norm() <= MAX_REACH)?;
        let ray = world.ray(from, direction(reach)?, reach.norm())?;
        let hit = Hit {
            owner: ray.owner,
            point: ray.point,
            normal: ray.normal,
            on_face: true,
        };
        Some(self.mode_hit(ray.distance, &hit))
    }

    fn mode_hit(&self, distance: f32, hit: &Hit) -> ModeHit {
        ModeHit {
            kind: ContactKind::of(self.mover, hit),
            distance,
            point: self.mover.world.origin + hit.point,
            normal: hit.normal,
        }
    }
}

/// What a mode can do. It moves once in a step, by [`slide`](Self::slide) or [`walk`](Self::walk).
impl ModeContext<'_> {
    /// Leaves the ground and moves at `velocity` for this step, along whatever is in the way.
    /// Gravity is left to the mode. Returns the first thing met.
    pub fn slide(&mut self, velocity: Vec3) -> Option<ModeHit> {
        let (velocity, dt) = (finite_within(velocity, SPEED_LIMIT), self.take_time());
        self.take_off();
        let (from, slide) = (
            self.path.foot,
            self.mover.slide(self.path.foot, velocity * dt, &[]),
        );
        self.path.foot = slide.foot;
        self.path.air_time += dt;
        self.path.meet(&slide.hits);
        self.set_velocity(slide.clip(velocity));
        slide
            .hits
            .first()
            .map(|hit| self.mode_hit((slide.foot - from).norm(), hit))
    }

    /// Moves at the level `velocity` for this step, over slopes and steps as usual. False, with no
    /// move, if there is no ground under the feet.
    pub fn walk(&mut self, velocity: Vec3) -> bool {
        let Some(ground) = self.travel.support else {
            return false;
        };
        let own = level(finite_within(velocity, SPEED_LIMIT), self.up());
        self.travel.velocity.own = own;
        self.stride(&ground, own);
        true
    }

    /// Uses up a press of the jump button, if one is waiting.
    pub fn take_jump_press(&mut self) -> bool {
        self.travel.jump.take_press()
    }

    /// Sets off at `velocity` and reports a jump. End the mode next, and the air takes over.
    pub fn jump(&mut self, velocity: Vec3) {
        self.path.note(MovementEvent::Jumped);
        self.take_off();
        self.set_velocity(finite_within(velocity, SPEED_LIMIT));
    }

    /// Turns the model this way, rather than the way that input asks for.
    pub fn face(&mut self, direction: Vec3) {
        self.facing = Some(finite_within(direction, 1.0));
    }
}

impl<'a> ModeContext<'a> {
    pub(super) fn new(
        mover: &'a Mover<'a>,
        input: Input<'a>,
        travel: &'a mut MoveState,
        path: &'a mut MoveResult,
        foot_offset: Vec3,
    ) -> Self {
        let avoiding = travel.avoid(mover, path.foot, input.wish);
        let wish = avoiding.unwrap_or(input.wish);
        path.steered_velocity = wish.velocity;
        Self {
            mover,
            config: input.config,
            command: input.command,
            wish,
            unsteered: avoiding.map(|_| input.wish.velocity),
            gravity: input.gravity,
            frame: input.frame,
            build: input.build,
            moves: input.moves,
            held_height: None,
            successor: None,
            has_solid_ahead: OnceCell::new(),
            travel,
            path,
            foot_offset,
            dt: 0.0,
            time_left: 0.0,
            steered: None,
            facing: None,
        }
    }

    pub(super) fn begin_step(&mut self, dt: f32) {
        (self.dt, self.time_left, self.steered) = (dt, dt, None);
        self.has_solid_ahead.take();
    }

    /// Does for any other mode what steering does on the ground and in the air.
    pub(super) fn end_custom_step(&mut self) {
        self.travel.jump.wait(self.config, self.dt);
        self.travel.blocked_by = None;
        if self.time_left > 0.0 {
            self.path.velocity = Vec3::zeros();
        }
    }

    pub(in crate::sim) fn take_time(&mut self) -> f32 {
        std::mem::take(&mut self.time_left)
    }

    /// Up, where there is no ground.
    pub(in crate::sim) fn floor_normal(&self) -> Vec3 {
        self.travel
            .support
            .map_or(self.up(), |support| support.normal)
    }

    /// That of the ground, if it has a `Surface`.
    #[inline]
    pub(in crate::sim) fn underfoot(&self) -> Option<Material> {
        self.mover
            .material(&self.travel.support.as_ref()?.hit.owner)
    }

    /// What is left of the velocity inherited from the last ground, as seen from the frame.
    pub(super) fn momentum(&self) -> Vec3 {
        match self.travel.support {
            Some(_) => Vec3::zeros(),
            None => self.travel.velocity.inherited - self.frame.velocity,
        }
    }

    pub(in crate::sim) fn velocity_in_frame(&self) -> Velocity {
        let (momentum, velocity) = (self.momentum(), self.travel.velocity);
        Velocity {
            inherited: level(momentum, self.up()),
            vertical: velocity.vertical + self.mover.height(momentum),
            ..velocity
        }
    }

    pub(in crate::sim) fn set_velocity(&mut self, in_frame: Vec3) {
        self.travel.velocity = Velocity {
            own: level(in_frame, self.up()),
            knockback: Vec3::zeros(),
            inherited: self.frame.velocity,
            vertical: self.mover.height(in_frame),
        };
        (self.travel.steep, self.path.steep) = (None, None);
        self.path.velocity = in_frame;
    }
}
