//! Takes the character along with what moves.
//!
//! The character makes its own move as seen from one body, its [`Frame`]: the ground, or in the air
//! the body that it is about to meet. That body's motion is added before and after.

use super::props::grip_on;
use crate::{
    geometry::{level, Vec3},
    sim::{
        mover::Phase, BodyKind, Config, Id, Motion, MovementEvent, Output, Solid, State, Support,
        Walker,
    },
};
use fyrox::core::arrayvec::ArrayVec;

/// Metres per second by which a rider must outrun its lift to be thrown.
const THROWING_SPEED: f32 = 0.5;
/// The character's heights within which a vehicle that it has jumped from is still looked for.
const VEHICLE_REACH: f32 = 1.5;
/// Metres per second: the fastest vehicle that is caught up with after being held still.
const FASTEST_VEHICLE: f32 = 40.0;
/// The most moving bodies that are tried as a vehicle.
const MAX_CANDIDATES: usize = 64;

/// The body from which the character's own move is seen. The default stands still.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    body: Id,
    /// How far it had taken the character before this update, and how far it will during the step.
    moved: Vec3,
    coming: Vec3,
    /// Whether `moved` is this tick's travel, rather than the error of the last one's prediction.
    moves_first: bool,
    is_placed_by_hand: bool,
    /// Its velocity in this tick, and what of that the character keeps on leaving it, in m/s.
    pub velocity: Vec3,
    pub kept_velocity: Vec3,
    /// The upward speed with which a lift that stops lets go of its rider, in m/s.
    pub throw: Option<f32>,
    pub crushed_by: Option<Id>,
}

impl Frame {
    /// The motion of `body` at `point`, which is in world space.
    fn of(
        walker: &Walker,
        config: &Config,
        body: Id,
        motion: &Motion,
        point: Vec3,
        dt: f32,
    ) -> Self {
        let (grip, kept) = grip_on(walker, config, body);
        let gripped = |motion: Vec3| motion - level(motion, walker.up) * (1.0 - grip);
        let moved = gripped(motion.missed(point));
        let now = point + moved;
        let coming = gripped(motion.coming(now));
        let steady = f32::from(!motion.is_sudden);
        let moves_first = motion.has_moved && !motion.has_teleported;
        Self {
            body,
            moved,
            coming,
            moves_first,
            is_placed_by_hand: motion.is_placed_by_hand,
            velocity: if moves_first { moved } else { coming } * steady / dt,
            kept_velocity: motion.course.of(now) * kept * steady / dt,
            ..Default::default()
        }
    }

    pub fn is_still(&self) -> bool {
        self.moved == Vec3::zeros() && self.coming == Vec3::zeros()
    }
}

/// The point of the ground that the character turns about, in world space.
fn anchor(walker: &Walker, state: &State, foot: Vec3) -> Vec3 {
    walker.world.origin + foot
        - level(state.foot_offset, walker.up)
        - walker.up * walker.clearance()
}

/// Chooses the frame, and moves `foot` by what that has done since the last tick.
pub fn catch_up(
    walker: &Walker,
    config: &Config,
    state: &mut State,
    foot: &mut Vec3,
    gravity: f32,
    dt: f32,
) -> Frame {
    if !state.travel.is_placed {
        return board(walker, config, state, foot, dt);
    }
    let point = anchor(walker, state, *foot);
    let Some(support) = state.travel.support else {
        let body = frame_in_air(walker, config, state, *foot, gravity, dt);
        let motion = walker
            .world
            .source
            .motion(body)
            .filter(|m| !m.has_teleported);
        let mut frame = motion.map_or_else(Frame::default, |motion| {
            Frame::of(walker, config, body, &motion, point, dt)
        });
        frame.moved *= f32::from(frame.moves_first);
        frame.crushed_by = walker.drift(foot, frame.moved, frame.body, Phase::Moved);
        return frame;
    };

    // A snapshot does not say which body the ground is.
    let body = match support.hit.owner.body {
        body if body.is_some() => body,
        _ => {
            let shift = |motion: &Motion| motion.missed(point);
            let found = moving_ground(walker, *foot, shift, dt, walker.snap(config));
            found.map_or(Id::none(), |(_, support)| support.hit.owner.body)
        }
    };
    let is_left_behind = |motion: &Motion| {
        motion.was_taken || motion.has_teleported && grip_on(walker, config, body).1 < 1.0
    };
    let motion = walker.world.source.motion(body);
    if motion.is_some() {
        state.travel.foothold = None;
    }
    let motion = motion.filter(|motion| !is_left_behind(motion));
    let mut frame = motion.map_or(
        Frame {
            body,
            ..Default::default()
        },
        |motion| Frame::of(walker, config, body, &motion, point, dt),
    );

    let (rise, free_rise) = (
        walker.height(frame.kept_velocity),
        &mut state.travel.free_rise,
    );
    *free_rise = rise.max(*free_rise - gravity * dt);
    if config.thrown_by_lifts && *free_rise - rise.max(0.0) > THROWING_SPEED * walker.unit {
        frame.throw = Some(*free_rise);
        frame.moved -= walker.up * walker.height(frame.moved).min(0.0);
    }
    if motion.is_some_and(|motion| motion.has_teleported) {
        *foot += frame.moved;
    } else {
        frame.crushed_by = walker.drift(foot, frame.moved, body, Phase::Moved);
    }
    frame
}

/// The body that a character in the air is about to meet, or else the one that it flies along with.
/// The choice changes how it collides, and never its arc.
fn frame_in_air(
    walker: &Walker,
    config: &Config,
    state: &State,
    foot: Vec3,
    gravity: f32,
    dt: f32,
) -> Id {
    let (world, velocity) = (&walker.world, &state.travel.velocity);
    let has_left_vehicle = velocity.inherited != Vec3::zeros();
    let reach = VEHICLE_REACH * walker.shape.length() * f32::from(has_left_vehicle);
    if !world.any_near(walker.shape, foot, reach, Solid::moves) {
        return Id::none();
    }
    let mut heavy = moving_bodies(walker, foot, reach);
    heavy.retain(|body| grip_on(walker, config, *body).1 == 1.0);
    let is_vehicle = |solid: &Solid| match solid.kind {
        BodyKind::Level => !solid.is_sudden,
        BodyKind::Prop => heavy.contains(&solid.body),
        BodyKind::Character => false,
    };
    let travel = |solid: &Solid| solid.moved + solid.coming;
    let course = |solid: &Solid| is_vehicle(solid).then(|| (-solid.moved, travel(solid)));
    let flight = (velocity.total(walker.up) - walker.up * gravity * dt) * dt;
    if let Some((_, hit, _)) = world.sweep_among(walker.shape, foot, flight, course) {
        return hit.owner.body;
    }
    let inherited = velocity.inherited * dt;
    let mut likest = (inherited.norm(), Id::none());
    world.for_each_near(walker.shape, foot, reach, |solid| {
        let difference = (travel(solid) - inherited).norm();
        if difference < likest.0 && is_vehicle(solid) {
            likest = (difference, solid.body);
        }
    });
    likest.1
}

fn moving_bodies(walker: &Walker, foot: Vec3, reach: f32) -> ArrayVec<Id, MAX_CANDIDATES> {
    let mut bodies = ArrayVec::new();
    walker
        .world
        .for_each_near(walker.shape, foot, reach, |solid| {
            if solid.moves() && !bodies.contains(&solid.body) {
                let _ = bodies.try_push(solid.body);
            }
        });
    bodies
}

/// The moving body that is within `reach` under `foot`, once that is shifted as the body has been
/// in the last `seconds`. Returns the shifted foot.
fn moving_ground(
    walker: &Walker,
    foot: Vec3,
    shift: impl Fn(&Motion) -> Vec3,
    seconds: f32,
    reach: f32,
) -> Option<(Vec3, Support)> {
    let bodies = moving_bodies(walker, foot, FASTEST_VEHICLE * seconds + reach);
    bodies.into_iter().find_map(|body| {
        let foot = foot + shift(&walker.world.source.motion(body)?);
        let support = walker.probe_within(foot, reach)?;
        (support.hit.owner.body == body).then_some((foot, support))
    })
}

/// Puts a character that has just arrived on a vehicle back where it was, since the vehicle has
/// gone on while the body was held still.
fn board(walker: &Walker, config: &Config, state: &mut State, foot: &mut Vec3, dt: f32) -> Frame {
    let (arrival, point) = (state.travel.arrival, anchor(walker, state, *foot));
    let shift = |motion: &Motion| {
        let ticks = arrival.waited / dt + f32::from(motion.has_moved && arrival.waited > 0.0);
        motion.course.of(point) * ticks
    };
    // One that comes with a velocity may have been saved in a jump over its vehicle.
    let jump_reach =
        VEHICLE_REACH * walker.shape.length() * f32::from(arrival.velocity != Vec3::zeros());
    let reach = config.ground_reach.max(jump_reach);
    let found = moving_ground(walker, *foot, shift, arrival.waited, reach).and_then(
        |(shifted, support)| {
            let body = support.hit.owner.body;
            let motion = walker.world.source.motion(body)?;
            let frame = Frame::of(walker, config, body, &motion, point, dt);
            let keeps_pace =
                (arrival.velocity - frame.kept_velocity).norm() < arrival.velocity.norm();
            let stands = walker.probe_within(shifted, config.ground_reach).is_some();
            (keeps_pace || stands).then_some((shifted, frame, keeps_pace))
        },
    );
    let Some((shifted, frame, keeps_pace)) = found else {
        return Frame::default();
    };
    if keeps_pace {
        state.travel.arrival.velocity -= frame.kept_velocity;
    }
    state.travel.velocity.inherited = frame.kept_velocity;
    *foot = shifted;
    frame
}

/// Works out where the ground, and any wall that moves, take the character from the end of its path.
pub fn carry(
    walker: &Walker,
    config: &Config,
    state: &mut State,
    frame: &Frame,
    output: &mut Output,
    dt: f32,
) {
    let path = &mut output.path;
    let (mut motion, mut carrier) = (frame.coming, frame.body);
    output.ground_velocity = state.travel.velocity.inherited;
    (output.ground_moves_first, output.is_carried_at_once) =
        (frame.moves_first, frame.is_placed_by_hand);
    if let Some(support) = state.travel.support {
        let (body, point) = (support.hit.owner.body, anchor(walker, state, path.foot));
        let mut ground = Frame::default();
        if let Some(motion) = walker.world.source.motion(body) {
            let (grip, _) = grip_on(walker, config, body);
            ground = Frame::of(
                walker,
                config,
                body,
                &motion,
                point - motion.missed(point),
                dt,
            );
            let full = motion.course.of(point) / dt;
            output.ground_velocity = full - level(full, walker.up) * (1.0 - grip);
            (output.ground_moves_first, output.is_carried_at_once) =
                (ground.moves_first, ground.is_placed_by_hand);
            if body == frame.body {
                output.ground_turn = walker.height(motion.last.turn.scaled_axis()) * grip;
            }
        }
        if body != frame.body {
            state.travel.free_rise = walker.height(ground.kept_velocity);
        }
        for event in &mut path.events {
            if let MovementEvent::Landed { impact_speed } = event {
                *impact_speed = (*impact_speed + walker.height(output.ground_velocity)).max(0.0);
            }
        }
        (motion, carrier) = (ground.coming.lerp(&frame.coming, path.air_time / dt), body);
    }
    let mut foot = path.foot;
    let crusher = walker.drift(&mut foot, motion, carrier, Phase::Coming);
    output.crushed_by = crusher.or(output.crushed_by);
    output.carry = foot - path.foot;
}
