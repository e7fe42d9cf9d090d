//! Takes the character along with what moves.
//!
//! The character makes its own move as seen from one body, its [`Frame`]: the ground, what it holds
//! on to, or in the air the body that it is about to meet. That body's motion is added before and after.

use super::{
    attachment::Attachment,
    props::{light_prop, slips_on},
};
use crate::{
    geometry::{horizontal, rounding_at, Vec3},
    sim::{
        mover::Phase, BodyKind, Config, Id, Motion, MovementEvent, Mover, Output, Solid, State,
        Support,
    },
};
use fyrox::core::arrayvec::ArrayVec;

/// Metres per second by which a rider must outrun its lift to be thrown.
const THROWING_SPEED: f32 = 0.5;
/// The character's heights within which a vehicle that it has jumped from is still looked for.
const VEHICLE_REACH: f32 = 1.5;
/// Metres per second: the fastest vehicle that is caught up with after being held still.
const FASTEST_VEHICLE: f32 = 40.0;
/// Metres per second. A larger change of speed in one tick tears a ledge from the hands.
const TEARING_SPEED: f32 = 6.0;
/// The most moving bodies that are tried as a vehicle.
const MAX_CANDIDATES: usize = 64;

/// The body from which the character's own move is seen. The default stands still.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    body: Id,
    /// How far the body has taken the character before this update.
    moved: Vec3,
    /// How far the body will take the character during the physics step.
    coming: Vec3,
    /// Whether `moved` is this tick's travel, rather than the error of the last one's prediction.
    moves_first: bool,
    is_placed_by_hand: bool,
    /// The body's velocity in this tick, in m/s.
    pub velocity: Vec3,
    /// The velocity that the character keeps on leaving the body.
    pub kept_velocity: Vec3,
    /// The velocity that game code is told.
    ground_velocity: Vec3,
    /// Radians that the body has turned the character by.
    turn: f32,
    /// The upward speed with which a lift that stops lets go of its rider, in m/s.
    pub throw: Option<f32>,
    pub crushed_by: Option<Id>,
}

impl Frame {
    /// The motion of `body` under a `foot` that has yet to be moved by it.
    fn of(
        mover: &Mover,
        config: &Config,
        state: &State,
        body: Id,
        motion: &Motion,
        foot: Vec3,
        dt: f32,
    ) -> Self {
        let point = anchor(mover, state, foot);
        let moved = motion.missed(point);
        let (coming, course) = (
            motion.coming(point + moved),
            motion.course.of(point + moved),
        );

        let moves_first = motion.has_moved && !motion.has_teleported;
        let mut frame = Self {
            body,
            moved,
            coming,
            moves_first,
            is_placed_by_hand: motion.is_placed_by_hand,

            ground_velocity: course / dt,
            turn: mover.height(motion.last.turn.scaled_axis()),
            ..Default::default()
        };
        // A single move by hand pushes the character, but gives it no speed.
        if !motion.is_sudden {
            frame.velocity = if moves_first { moved } else { coming } / dt;
            frame.kept_velocity = course / dt;
        }
        // A light prop cannot throw a heavy character, but the vehicle that both are on can.
        if let Some(prop) = light_prop(mover, config, body) {
            let (_, vehicle) = vehicle_like(mover, config, foot, course);
            let mut passed_on = prop.mass / config.mass;
            if state.move_state.is_slipping {
                frame.moved -= horizontal(moved, mover.up);
                frame.coming -= horizontal(coming - vehicle, mover.up);
                frame.turn = 0.0;
                passed_on = 0.0;
            }
            frame.velocity = frame.coming / dt;
            frame.ground_velocity = frame.velocity;
            frame.kept_velocity = vehicle.lerp(&course, passed_on) / dt;
        }
        frame
    }

    fn still(body: Id) -> Self {
        Self {
            body,
            ..Default::default()
        }
    }

    pub fn is_still(&self) -> bool {
        self.moved == Vec3::zeros() && self.coming == Vec3::zeros()
    }
}

/// The point of the ground that the character turns about, in world space.
fn anchor(mover: &Mover, state: &State, foot: Vec3) -> Vec3 {
    mover.world.origin + foot
        - horizontal(state.foot_offset, mover.up)
        - mover.up * mover.clearance()
}

/// Chooses the frame, and moves `foot` by what that has done since the last tick.
pub fn catch_up(
    mover: &Mover,
    config: &Config,
    state: &mut State,
    foot: &mut Vec3,
    gravity: f32,
    dt: f32,
) -> Frame {
    if !state.move_state.is_placed {
        return board(mover, config, state, foot, dt);
    }
    if let Some(attachment) = state.move_state.attachment {
        match hold_on(mover, config, state, attachment, foot, dt) {
            Some(frame) => return frame,
            None => state.move_state.detach(),
        }
    }
    let point = anchor(mover, state, *foot);
    let Some(mut support) = state.move_state.support else {
        let body = frame_in_air(mover, config, state, *foot, gravity, dt);
        let motion = mover
            .world
            .source
            .motion(body)
            .filter(|m| !m.has_teleported);
        let mut frame = motion.map_or_else(Frame::default, |motion| {
            Frame::of(mover, config, state, body, &motion, *foot, dt)
        });
        // A vehicle that changes speed leaves the flight as it is. A vehicle that is only rounded off its
        // course takes the character along, since that adds up over a jump.
        let is_rounding = frame.moved.norm() <= rounding_at(point);
        if !(frame.moves_first || is_rounding) {
            frame.moved = Vec3::zeros();
        }
        frame.crushed_by = mover.drift(foot, frame.moved, frame.body, Phase::Moved);
        return frame;
    };

    // A snapshot does not say which body the ground is.
    if support.hit.owner.body.is_none() {
        let (shift, reach) = (|motion: &Motion| motion.missed(point), mover.snap(config));
        let moving = moving_ground(mover, *foot, shift, dt, reach).map(|(_, found)| found);
        let touched = || state.move_state.ground_cache?.solid_under(mover, &support);
        let probed = || mover.probe_within(*foot, reach).map(|found| found.hit);
        let found = moving
            .map(|found| found.hit)
            .or_else(touched)
            .or_else(probed);
        support.hit.owner = found.map(|hit| hit.owner).unwrap_or_default();
        state.move_state.support = Some(support);
    }
    let body = support.hit.owner.body;
    let is_left_behind = |motion: &Motion| {
        motion.was_taken || motion.has_teleported && light_prop(mover, config, body).is_some()
    };
    let motion = mover.world.source.motion(body);
    if motion.is_some() {
        state.move_state.ground_cache = None;
    }
    let motion = motion.filter(|motion| !is_left_behind(motion));
    let mut frame = motion.map_or(Frame::still(body), |motion| {
        Frame::of(mover, config, state, body, &motion, *foot, dt)
    });

    let (rise, free_rise) = (
        mover.height(frame.kept_velocity),
        &mut state.move_state.free_rise,
    );
    *free_rise = rise.max(*free_rise - gravity * dt);
    if config.thrown_by_lifts && *free_rise - rise.max(0.0) > THROWING_SPEED * mover.unit {
        frame.throw = Some(*free_rise);
        frame.moved -= mover.up * mover.height(frame.moved).min(0.0);
    }
    if motion.is_some_and(|motion| motion.has_teleported) {
        *foot += frame.moved;
    } else {
        frame.crushed_by = mover.drift(foot, frame.moved, body, Phase::Moved);
    }
    frame
}

/// The frame of what is held. `None` if that cannot be held any longer.
fn hold_on(
    mover: &Mover,
    config: &Config,
    state: &mut State,
    mut attachment: Attachment,
    foot: &mut Vec3,
    dt: f32,
) -> Option<Frame> {
    let (source, from) = (mover.world.source, *foot);
    let held = from + attachment.offset;
    let missed = |motion: &Motion| motion.missed(mover.world.origin + held);
    // A snapshot does not say which body it is.
    if attachment.body.is_none() {
        let bodies = moving_bodies(mover, from, attachment.offset.norm(), |_| true);
        let found = bodies.into_iter().find_map(|(body, _)| {
            let point = held + missed(&source.motion(body)?);
            Attachment::body_at(mover, point, |solid| solid.body == body)
        });
        attachment.body = found.unwrap_or_default();
    }
    let (body, motion) = (attachment.body, source.motion(attachment.body));
    let mut frame = motion.map_or(Frame::still(body), |motion| {
        Frame::of(mover, config, state, body, &motion, from, dt)
    });
    let jerk = (frame.velocity - state.move_state.velocity.inherited).norm();
    if jerk > TEARING_SPEED * mover.world.scale
        || motion.is_some_and(|m| m.has_teleported || m.is_sudden || m.was_taken)
    {
        return None;
    }
    frame.crushed_by = mover.drift(foot, frame.moved, body, Phase::Moved);
    let gain = motion.map_or(Vec3::zeros(), |motion| missed(&motion)) - (*foot - from);
    attachment.follow(gain, frame.turn, mover.up);
    state.move_state.attachment = Some(attachment);
    Some(frame)
}

/// The body that a character in the air is about to meet, or else the one that it flies along with.
/// The choice changes how it collides, and never its arc.
fn frame_in_air(
    mover: &Mover,
    config: &Config,
    state: &State,
    foot: Vec3,
    gravity: f32,
    dt: f32,
) -> Id {
    let velocity = &state.move_state.velocity;
    if mover.world.any_near(mover.shape, foot, 0.0, Solid::moves) {
        let vehicles = vehicles(mover, config, foot, 0.0);
        let course = |solid: &Solid| {
            let is_level = solid.kind == BodyKind::Level && !solid.moves();
            let counts = is_level || vehicles.iter().any(|(body, _)| *body == solid.body);
            counts.then(|| (-solid.moved, solid.moved + solid.coming))
        };
        let flight = (velocity.total(mover.up) - mover.up * gravity * dt) * dt;
        if let Some((_, hit, _)) = mover.world.sweep_among(mover.shape, foot, flight, course) {
            return hit.owner.body;
        }
    }
    vehicle_like(mover, config, foot, velocity.inherited * dt).0
}

/// Bodies, and how far each goes in this tick.
type MovingBodies = ArrayVec<(Id, Vec3), MAX_CANDIDATES>;

fn moving_bodies(
    mover: &Mover,
    foot: Vec3,
    reach: f32,
    test: impl Fn(&Solid) -> bool,
) -> MovingBodies {
    let mut moving_bodies = MovingBodies::new();
    mover
        .world
        .for_each_near(mover.shape, foot, reach, |solid| {
            if solid.moves()
                && test(solid)
                && moving_bodies.iter().all(|(body, _)| *body != solid.body)
            {
                let _ = moving_bodies.try_push((solid.body, solid.moved + solid.coming));
            }
        });
    moving_bodies
}

/// The moving bodies that are steady and heavy enough to take the character along.
fn vehicles(mover: &Mover, config: &Config, foot: Vec3, reach: f32) -> MovingBodies {
    let mut moving_bodies = moving_bodies(mover, foot, reach, |solid| {
        solid.kind != BodyKind::Character && !solid.is_sudden
    });
    moving_bodies.retain(|(body, _)| light_prop(mover, config, *body).is_none());
    moving_bodies
}

/// The vehicle nearby whose travel in this tick is most like `displacement`, or the still world.
fn vehicle_like(mover: &Mover, config: &Config, foot: Vec3, displacement: Vec3) -> (Id, Vec3) {
    let still = (Id::none(), Vec3::zeros());
    if displacement == Vec3::zeros() {
        return still;
    }
    let vehicles = vehicles(mover, config, foot, VEHICLE_REACH * mover.shape.length());
    let difference = |(_, other): &(Id, Vec3)| (other - displacement).norm();
    vehicles.into_iter().fold(still, |a, b| {
        if difference(&b) < difference(&a) {
            b
        } else {
            a
        }
    })
}

/// The moving body that is within `reach` under `foot`, once that is shifted as the body has been
/// in the last `seconds`. Returns the shifted foot.
fn moving_ground(
    mover: &Mover,
    foot: Vec3,
    shift: impl Fn(&Motion) -> Vec3,
    seconds: f32,
    reach: f32,
) -> Option<(Vec3, Support)> {
    let bodies = moving_bodies(mover, foot, FASTEST_VEHICLE * seconds + reach, |_| true);
    bodies.into_iter().find_map(|(body, _)| {
        let foot = foot + shift(&mover.world.source.motion(body)?);
        let support = mover.probe_within(foot, reach)?;
        (support.hit.owner.body == body).then_some((foot, support))
    })
}

/// Puts a character that has just arrived on a vehicle back where it was, since the vehicle has
/// gone on while the body was held still.
fn board(mover: &Mover, config: &Config, state: &mut State, foot: &mut Vec3, dt: f32) -> Frame {
    let (arrival, point) = (state.move_state.arrival, anchor(mover, state, *foot));
    let shift = |motion: &Motion| {
        let mut ticks = arrival.waited / dt;
        if motion.has_moved && arrival.waited > 0.0 {
            ticks += 1.0;
        }
        motion.course.of(point) * ticks
    };
    let mut reach = config.ground_reach;
    // A character that comes with a velocity may have been saved in a jump over its vehicle.
    if arrival.velocity != Vec3::zeros() {
        reach = reach.max(VEHICLE_REACH * mover.shape.length());
    }
    let found =
        moving_ground(mover, *foot, shift, arrival.waited, reach).and_then(|(shifted, support)| {
            let body = support.hit.owner.body;
            let motion = mover.world.source.motion(body)?;
            let frame = Frame::of(mover, config, state, body, &motion, *foot, dt);
            let keeps_pace =
                (arrival.velocity - frame.kept_velocity).norm() < arrival.velocity.norm();
            let stands = mover.probe_within(shifted, config.ground_reach).is_some();
            (keeps_pace || stands).then_some((shifted, frame, keeps_pace))
        });
    let Some((shifted, frame, keeps_pace)) = found else {
        return Frame::default();
    };
    if keeps_pace {
        state.move_state.arrival.velocity -= frame.kept_velocity;
    }
    state.move_state.velocity.inherited = frame.kept_velocity;
    *foot = shifted;
    frame
}

/// Works out where the ground, and any wall that moves, take the character from the end of its path.
pub fn carry(
    mover: &Mover,
    config: &Config,
    state: &mut State,
    frame: &Frame,
    output: &mut Output,
    dt: f32,
) {
    let move_result = &mut output.move_result;
    let (mut carrier, mut motion) = (*frame, frame.coming);
    output.ground_velocity = state.move_state.velocity.inherited;
    let slips = |support: Support| slips_on(mover, config, &support, state.move_state.is_slipping);
    state.move_state.is_slipping = state.move_state.support.is_some_and(slips);
    let (attachment, ground) = (state.move_state.attachment, state.move_state.support);
    let body = ground.map(|support| support.hit.owner.body);
    if let Some(body) = body.or(attachment.map(|attachment| attachment.body)) {
        carrier = mover
            .world
            .source
            .motion(body)
            .map_or(Frame::still(body), |motion| {
                let before = move_result.foot - motion.missed(mover.world.origin);
                Frame::of(mover, config, state, body, &motion, before, dt)
            });
        output.ground_velocity = carrier.ground_velocity + move_result.conveyor;
        if body == frame.body {
            output.ground_turn = carrier.turn;
        } else {
            state.move_state.free_rise = mover.height(carrier.kept_velocity);
        }
        for event in &mut move_result.events {
            if let MovementEvent::Landed { impact_speed } = event {
                *impact_speed = (*impact_speed + mover.height(carrier.ground_velocity)).max(0.0);
            }
        }
        let in_air = match attachment {
            Some(_) => 0.0,
            None => move_result.air_time / dt,
        };
        motion = carrier.coming.lerp(&frame.coming, in_air);
    }
    output.ground_moves_first = carrier.moves_first;
    output.is_carried_at_once = carrier.is_placed_by_hand;
    let mut foot = move_result.foot;
    let crusher = mover.drift(&mut foot, motion, carrier.body, Phase::Coming);
    output.crushed_by = crusher.or(output.crushed_by);
    output.carry = foot - move_result.foot;
    if let Some(attachment) = &mut state.move_state.attachment {
        let held = mover.world.origin + move_result.foot + attachment.offset;
        let coming = mover
            .world
            .source
            .motion(attachment.body)
            .map(|m| m.coming(held));
        attachment.follow(coming.unwrap_or_default() - output.carry, 0.0, mover.up);
    }
}
