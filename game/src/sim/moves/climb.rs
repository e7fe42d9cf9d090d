//! Ladders and climbable walls.

use super::{ledge::Wall, names, swim::Swim, Act, FULL_REACH, SQUARE_ENOUGH};
use crate::{
    geometry::{direction, ease, finite_within, level, Capsule, Vec3},
    sim::{influences::grip::Grip, Hit, Mode, ModeContext, ModeFlow, World},
};
use serde::{Deserialize, Serialize};

/// The gap within which a climbable face is taken hold of, and within which it is kept.
const REACH: (f32, f32) = (0.1, 0.35);
/// How far to each side of the capsule's axis the hands are.
const HANDS: f32 = 0.2;
/// How far a hand may be past the face's side before the body moves over.
const OVERHANG: f32 = 0.04;
/// The height of the hands over the feet. A top that is no higher is mantled onto.
const HAND_HEIGHT: f32 = 1.5;
/// The deepest top of a ladder or a fence that is climbed over.
const THICKNESS: f32 = 0.4;
/// Seconds after walking off an edge in which a ladder under it is caught, and how far down it may end.
const FROM_ABOVE: (f32, f32) = (0.25, 0.5);
/// Seconds in which the body makes up most of its distance from its place, and its facing.
const FOLLOW_TIME: f32 = 0.08;
/// The cosine of 40°. A flatter face is no longer climbed.
const FLOOR: f32 = 0.766;

pub struct Climb;

#[derive(Default, Serialize, Deserialize)]
pub struct Climbing {
    found: Option<Grip>,
    /// True while it lets itself down over the edge that it holds.
    is_lowering: bool,
}

impl Climbing {
    pub(super) fn is_sound(&self) -> bool {
        self.found.is_none_or(|grip| grip.is_sound())
    }
}

fn climbable<'a>(world: &World<'a>) -> World<'a> {
    world.only(&|solid| solid.rules.is_climbable)
}

impl ModeContext<'_> {
    /// The gap to the nearest climbable face within `reach` of `shape`, `offset` from the foot.
    fn face_near(&self, shape: Capsule, offset: Vec3, reach: f32) -> Option<(f32, Hit, Grip)> {
        let world = climbable(&self.mover.world);
        let (mut nearest, up) = (None::<(f32, Hit)>, self.up());
        let reach = reach * self.scale();
        world.for_each_within(shape, self.path.foot + offset, reach, |gap, hit| {
            if hit.normal.dot(&up).abs() < FLOOR && nearest.is_none_or(|(least, _)| gap < least) {
                nearest = Some((gap, hit));
            }
        });
        let (gap, hit) = nearest?;
        let grip = Grip {
            body: hit.owner.body,
            point: hit.point,
            normal: direction(level(hit.normal, up))?,
        };
        Some((gap, hit, grip))
    }

    /// The one that input pushes at.
    pub(super) fn ladder_ahead(&self) -> Option<Climbing> {
        let (.., grip) = self.face_near(self.mover.shape, Vec3::zeros(), REACH.0)?;
        let is_met = -self.pushing()?.dot(&grip.normal) >= SQUARE_ENOUGH;
        let may = self.moves.climbs && !self.wants_to_crouch();
        (is_met && may && self.has_handhold(&grip, HAND_HEIGHT / 2.0)).then_some(Climbing {
            found: Some(grip),
            is_lowering: false,
        })
    }

    /// The one under the edge that has just been left along `heading`.
    pub(super) fn ladder_below(&self, heading: Vec3) -> Option<Climbing> {
        let (climber, ball) = (self.climber(), Capsule::ball(self.radius()));
        let down = -self.up() * FROM_ABOVE.1 * climber.scale;
        let (gap, hit, grip) = self.face_near(ball, down, REACH.1)?;
        let (mover, drop) = (self.mover, HAND_HEIGHT * climber.scale);
        let is_behind = gap > -ball.radius / 2.0 && heading.dot(&grip.normal) >= SQUARE_ENOUGH;
        // Nobody turns round to climb down what can be stepped off.
        let out = climber.foot + grip.normal * ball.radius;
        if !is_behind || mover.world.ray(out, -mover.up, drop).is_some() {
            return None;
        }
        let wall = Wall::of(&hit, mover.up)?;
        let edge = climber.ledge(&wall, climber.limit(FROM_ABOVE.1), |ledge| Some(ledge.grip));
        Some(Climbing {
            found: edge.or(Some(grip)),
            is_lowering: edge.is_some(),
        })
    }

    /// Whether the face goes on at this height over the feet.
    fn has_handhold(&self, grip: &Grip, height: f32) -> bool {
        let (mover, scale, radius) = (self.mover, self.scale(), self.radius());
        let from = self.path.foot + mover.up * height * scale;
        // A face that leans is further away up there.
        let reach = (REACH.1 + height) * scale;
        let stop = climbable(&mover.world).sweep(Capsule::ball(radius), from, -grip.normal, reach);
        stop.is_some()
    }

    /// The face's level normal from hand to hand, and how far each hand is past its side, in metres.
    fn feel(&self, grip: &Grip) -> (Option<Vec3>, [f32; 2]) {
        let (up, right) = (self.up(), grip.right(self.up()));
        let hands = [-1.0, 1.0].map(|side| {
            let offset = right * side * HANDS * self.scale();
            let found = self.face_near(self.mover.shape, offset, REACH.1 + HANDS);
            let point = found.map_or(grip.point, |(_, hit, _)| hit.point);
            (point, (self.path.foot + offset - point).dot(&right) * side)
        });
        let span = level(hands[1].0 - hands[0].0, up);
        let normal = direction(span.cross(&up)).filter(|_| span.dot(&right) > HANDS * self.scale());
        let past = hands.map(|(_, past)| (past - OVERHANG * self.scale()).max(0.0));
        (normal, past)
    }

    /// Onto the top, or else over it.
    fn leave_at_top(&mut self, hit: &Hit, grip: &Grip, is_at_end: bool) -> Option<ModeFlow> {
        let climber = self.climber();
        let wall = Wall {
            owner: hit.owner,
            point: hit.point,
            normal: grip.normal,
        };
        let reach = if is_at_end { FULL_REACH } else { HAND_HEIGHT };
        let heights = (climber.bottom(), climber.limit(reach));
        if let Some(plan) = self.plan_mantle(&wall, heights) {
            return Some(self.mantle(plan));
        }
        let plan =
            is_at_end.then(|| climber.route_over(&wall, -grip.normal, heights, THICKNESS))??;
        Some(self.climb_over(plan))
    }

    fn lower(&mut self, grip: &Grip, climb: &mut Climbing) -> ModeFlow {
        let out = (self.path.foot - grip.point).dot(&grip.normal);
        let missing = self.climber().edge_clearance() - out;
        let speed = self.moves.climb_speed.min(self.top_speed() / 2.0);
        let velocity =
            (grip.normal * missing / FOLLOW_TIME).cap_magnitude(speed) - self.up() * speed;
        let from = self.path.foot;
        self.slide(velocity);
        let is_moving = (self.path.foot - from).norm() > speed * self.dt / 4.0;
        climb.is_lowering =
            is_moving && self.climber().rise_to(grip.point) < HAND_HEIGHT * self.scale();
        self.face(-grip.normal);
        self.perform(Act::Lower, self.build.standing);
        ModeFlow::Continue
    }
}

impl Mode for Climb {
    const NAME: &'static str = names::CLIMB;
    const CAN_CROUCH: bool = false;
    type Data = Climbing;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Climbing> {
        let travel = &character.travel;
        let has_walked_off = travel.support.is_none() && travel.jump.since_ground() < FROM_ABOVE.0;
        let is_beside = has_walked_off || travel.blocked_by.is_some();
        if !(is_beside && character.moves.climbs && character.can_grip()) {
            return None;
        }
        let below = || {
            let heading = direction(travel.velocity.own).or(character.pushing());
            let may = has_walked_off && !character.wants_to_crouch();
            character.ladder_below(heading.filter(|_| may)?)
        };
        character.ladder_ahead().or_else(below)
    }

    fn step(&self, character: &mut ModeContext, climb: &mut Climbing) -> ModeFlow {
        let grip = character.grip(&mut climb.found);
        let Some(held) = grip.filter(|_| character.moves.climbs && !character.wants_to_crouch())
        else {
            return character.drop_off();
        };
        if character.take_jump_press() {
            return character.kick_off(&held);
        } else if climb.is_lowering {
            return character.lower(&held, climb);
        }
        let (mover, up) = (character.mover, character.up());
        let Some((gap, hit, mut grip)) = character.face_near(mover.shape, Vec3::zeros(), REACH.1)
        else {
            character.set_down(character.radius());
            return character.drop_off();
        };
        let (normal, past) = character.feel(&held);
        let turned = held.normal.lerp(
            &normal.unwrap_or(grip.normal),
            ease(character.dt, FOLLOW_TIME),
        );
        grip.normal = direction(level(turned, up)).unwrap_or(grip.normal);
        character.travel.grip = Some(grip);

        // Towards the face is up and away from it is down.
        let (right, push) = (
            grip.right(up),
            character.wanted_velocity() / character.wish.top_speed,
        );
        let push = finite_within(push, 1.0);
        let mut side = push.dot(&right);
        side *= f32::from(past[usize::from(side > 0.0)] == 0.0);
        // On a ladder, all of a slanted push goes into climbing.
        let mut rise = -push.dot(&grip.normal);
        rise = (rise / SQUARE_ENOUGH)
            .abs()
            .min((push.norm_squared() - side * side).max(0.0).sqrt())
            .copysign(rise);
        if rise > 0.0 {
            let is_at_end = !character.has_handhold(
                &grip,
                HAND_HEIGHT - 2.0 * character.radius() / character.scale(),
            );
            if let Some(flow) = character.leave_at_top(&hit, &grip, is_at_end) {
                return flow;
            }
            rise *= f32::from(!is_at_end);
        } else if character.set_down(3.0 * mover.gap()) {
            return ModeFlow::End;
        } else if character.is_out_of_its_depth() && rise < 0.0 {
            character.travel.let_go();
            return character.hand_over(Swim, false);
        }
        let along = direction(level(up, hit.normal))
            .filter(|_| hit.on_face)
            .unwrap_or(up);
        let speed = character.moves.climb_speed.min(character.top_speed() / 2.0);
        let missing = right * (past[0] - past[1]) - grip.normal * (gap - 2.0 * mover.gap());
        let correction = (missing / FOLLOW_TIME.max(character.dt)).cap_magnitude(speed);
        character.slide((along * rise + right * side) * speed + correction);
        character.face(-grip.normal);
        character.perform(Act::Climb, character.build.standing);
        ModeFlow::Continue
    }
}
