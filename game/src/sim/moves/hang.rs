//! Hanging from a ledge, and shimmying along it.

use super::{
    ledge::{Ledge, Wall},
    names, Act, FULL_REACH, SQUARE_ENOUGH,
};
use crate::{
    geometry::{direction, level, Capsule, Vec3},
    sim::{influences::grip::Grip, wire, Mode, ModeContext, ModeFlow},
};
use serde::{Deserialize, Serialize};

/// How far under the edge the feet hang.
const DEPTH: f32 = 2.0;
/// The heights over the feet between which an edge is caught. A lower one is mantled.
const CATCH: (f32, f32) = (1.75, FULL_REACH);
/// The least room under the feet. A ledge that is in reach from the floor is mantled at once.
const DANGLE: f32 = 0.29;
/// How far an edge may rise, fall or turn away from one step to the next.
const UNEVENNESS: f32 = 0.25;
/// How far the body may be kept from its place before the hands come off.
const STRETCH: f32 = 0.8;
/// Metres per second at which the body goes to its place.
const SETTLING_SPEED: f32 = 3.5;
/// Seconds that it hangs for before pushing on climbs up or pulling back lets go.
const PAUSE: f32 = 0.3;
/// The cosine of 30°. Input that has turned by less since a shimmy began carries it on round corners.
const SAME_INPUT: f32 = 0.866;
/// The cosine of 120°. A shimmy stops rather than go this far against the input.
const BACKWARDS: f32 = -0.5;
/// Metres per second away from the wall in a jump off it.
const KICK: f32 = 3.5;

pub struct Hang;

#[derive(Default, Serialize, Deserialize)]
pub struct Hanging {
    found: Option<Grip>,
    /// Seconds so far.
    time: f32,
    /// The input that began a shimmy, and whether that was to the right.
    shimmy: Option<(Vec3, bool)>,
}

impl ModeContext<'_> {
    /// Where the foot hangs.
    fn under(&self, grip: &Grip) -> Vec3 {
        let clearance = self.mover.clearance();
        grip.point + grip.normal * self.climber().edge_clearance()
            - self.up() * (DEPTH * self.scale() - clearance)
    }

    /// The ledge that is held, as found from `offset` beside the character. It goes by the nearest point
    /// of the wall, whose normal turns with a corner.
    fn ledge_near(&self, grip: &Grip, offset: Vec3) -> Option<Ledge> {
        let (mover, mut climber) = (self.mover, self.climber());
        let (edge, slack) = (mover.height(grip.point), UNEVENNESS * climber.scale);
        climber.foot += offset;
        let centre = mover.at_height(climber.foot, edge - slack / 4.0);
        let ball = Capsule::ball(mover.shape.radius);
        let (_, hit) = mover.world.overlap(ball, centre, STRETCH * climber.scale)?;
        // A hit's own normal sticks to its face until well past the corner.
        let normal = direction(level(centre - hit.point, mover.up))?;
        let wall = Wall {
            normal,
            ..Wall::of(&hit, mover.up)?
        };
        let is_level = |ledge: &Ledge| mover.height(ledge.grip.point) > edge - slack;
        climber.ledge(&wall, edge + slack, |ledge| Some(ledge).filter(is_level))
    }

    /// Off a wall, and as high as a jump from the ground.
    pub(super) fn kick_off(&mut self, grip: &Grip) -> ModeFlow {
        let rise = (2.0 * self.gravity.max(0.0) * self.config.jump_height).sqrt();
        self.travel.let_go();
        self.travel.reaching = grip.normal;
        self.face(grip.normal);
        self.jump(grip.normal * KICK * self.scale().sqrt() + self.up() * rise);
        ModeFlow::End
    }

    /// Lets go, with none of the climb's speed.
    pub(super) fn drop_off(&mut self) -> ModeFlow {
        if self.travel.grip.is_some() {
            self.set_velocity(Vec3::zeros());
            self.travel.reaching = Vec3::zeros();
        }
        ModeFlow::End
    }
}

impl Hanging {
    pub(super) fn is_sound(&self) -> bool {
        self.found.is_none_or(|grip| grip.is_sound())
            && wire::is_time(self.time)
            && self.shimmy.is_none_or(|(began, _)| wire::is_unit(began))
    }

    /// From -1 for left to 1 for right.
    fn shimmy(&mut self, character: &ModeContext, grip: &Grip) -> f32 {
        let (right, push) = (grip.right(character.up()), character.pushing());
        let is_same =
            |(began, _): &(Vec3, bool)| push.is_some_and(|way| way.dot(began) > SAME_INPUT);
        let sideways = push.filter(|way| way.dot(&grip.normal).abs() < SQUARE_ENOUGH);
        self.shimmy = self
            .shimmy
            .filter(is_same)
            .or(sideways.map(|way| (way, way.dot(&right) > 0.0)));
        self.shimmy.map_or(0.0, |(began, is_right)| {
            let side = if is_right { 1.0 } else { -1.0 };
            let effort = character.wanted_velocity().norm() / character.wish.top_speed;
            side * effort.min(1.0) * f32::from(began.dot(&right) * side > BACKWARDS)
        })
    }
}

impl Mode for Hang {
    const NAME: &'static str = names::HANG;
    const CAN_CROUCH: bool = false;
    type Data = Hanging;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Hanging> {
        let may = !character.is_grounded() && character.moves.hangs && !character.wants_to_crouch();
        let heading =
            (may && character.can_grip()).then(|| direction(character.travel.reaching))??;
        let (climber, mover) = (character.climber(), character.mover);
        let wall = character.wall_jumped_at(heading, CATCH.1, Default::default())?;
        let found = climber.ledge(&wall, climber.limit(CATCH.1), |Ledge { grip, .. }| {
            let is_high =
                mover.height(grip.point) > climber.limit(CATCH.0).max(character.jump_clears());
            let sinking = mover.height(climber.foot - character.under(&grip));
            let room = (sinking + DANGLE * climber.scale).max(0.0);
            let dangles = || mover.world.room(mover.shape, climber.foot, -mover.up, room) >= room;
            (is_high && dangles()).then_some(grip)
        });
        found.is_some().then(|| Hanging {
            found,
            ..Default::default()
        })
    }

    fn step(&self, character: &mut ModeContext, hang: &mut Hanging) -> ModeFlow {
        let grip = character.grip(&mut hang.found);
        let Some(mut grip) = grip.filter(|_| character.moves.hangs && !character.wants_to_crouch())
        else {
            return character.drop_off();
        };
        let (dt, scale) = (character.dt, character.scale());
        hang.time += dt;
        let side = hang.shimmy(character, &grip);
        let push = character.pushing().filter(|_| hang.shimmy.is_none());
        let inwards = push.map_or(0.0, |way| -way.dot(&grip.normal));
        let (jumps, is_settled) = (character.take_jump_press(), hang.time > PAUSE);
        if inwards < 0.0 && jumps {
            return character.kick_off(&grip);
        } else if inwards < 0.0 && is_settled {
            return character.drop_off();
        } else if jumps || inwards > 0.0 && is_settled {
            let ledge = character.ledge_near(&grip, Vec3::zeros());
            if let Some(plan) = ledge.and_then(|ledge| character.climber().route_onto(&ledge)) {
                return character.mantle(plan);
            }
        }
        if side != 0.0 {
            let step = grip.right(character.up()) * side * character.moves.shimmy_speed * dt;
            // A ray that grazes the very corner may miss it.
            let ledge = [1.0, 2.0]
                .into_iter()
                .find_map(|steps| character.ledge_near(&grip, step * steps));
            grip = ledge.map_or(grip, |ledge| ledge.grip);
            character.travel.grip = Some(grip);
        }
        let missing = character.under(&grip) - character.path.foot;
        if missing.norm() > STRETCH * scale + character.build.tuck + character.radius() {
            return character.drop_off();
        }
        let speed = (SETTLING_SPEED * scale.sqrt()).max(character.moves.shimmy_speed);
        character.slide((missing / dt).cap_magnitude(speed.min(character.top_speed())));
        character.face(-grip.normal);
        character.perform(Act::Hang, character.build.standing);
        ModeFlow::Continue
    }
}
