//! Finds the crossings whose end cannot be guessed, such as a ladder's or a slide's, by walking
//! straight on in simulation until the character is on the mesh again.

use super::{
    candidates::{Candidate, Sample},
    runner::Runner,
    Site,
};
use crate::{
    geometry::{direction, horizontal, Capsule, Vec3},
    navigation::{pilot::FLOOR_TOLERANCE, Spot},
    sim::Solid,
};

const TICK: f32 = 1.0 / 30.0;
/// Seconds: enough for a ladder of 100 m, and for a walk along a beam.
const LONGEST_CLIMB: f32 = 60.0;
const LONGEST_WALK: f32 = 4.0;
/// Seconds in which the character must move by a radius.
const PATIENCE: f32 = 0.5;
/// Radii from the border within which a ladder is looked for.
const LADDER_REACH: f32 = 3.0;
/// The cosine of 60°. A ladder that is further round is taken from another part of the border.
const FACING: f32 = 0.5;
/// Radii for which the character walks on, once it is on the mesh.
const WALK_ON: f32 = 1.0;

impl Site<'_> {
    /// The way to the face of a ladder that is beside the border.
    pub fn ladder_ahead(&self, sample: &Sample) -> Option<Vec3> {
        let character = self.character;
        let (up, radius) = (character.up, character.radius);
        let is_climbable = |solid: &Solid| solid.rules.is_climbable;
        let trunk = Capsule::new(up * character.height / 2.0, 0.0);
        let waist = sample.spot.point + up * character.height / 2.0;
        let (_, hit) = self.level.seen_from(waist, character.height, |world| {
            let ladders = world.only(&is_climbable);
            ladders.overlap(trunk, Vec3::zeros(), LADDER_REACH * radius)
        })?;
        direction(horizontal(-hit.normal, up)).filter(|way| way.dot(&sample.outward) >= FACING)
    }

    /// Whether there is something to come down on past the border, and no wall in the way.
    pub fn has_way_on(&self, sample: &Sample) -> bool {
        let character = self.character;
        let waist = sample.spot.point + character.up * character.height / 2.0;
        let ahead = waist + sample.outward * LADDER_REACH * character.radius;
        let bottom = ahead - character.up * (character.max_drop + character.height);
        self.is_clear(waist, ahead) && !self.is_clear(ahead, bottom)
    }

    pub fn explore(&self, sample: &Sample, heading: Vec3, is_by_ladder: bool) -> Option<Candidate> {
        let (character, start) = (self.character, self.start_behind(sample, heading)?);
        let end = self.walk_on(start, heading)?;
        let edge = (sample.spot.point - start.point).dot(&heading);
        let length = horizontal(end.point - start.point, character.up).norm();
        Some(Candidate {
            start,
            end,
            heading,
            edge,
            gap: (length - edge - WALK_ON * character.radius).max(0.0),
            rank: 0.0,
            is_by_ladder,
        })
    }

    fn walk_on(&self, start: Spot, heading: Vec3) -> Option<Spot> {
        let character = self.character;
        let (radius, pace) = (character.radius, character.config.move_speed);
        let mut runner = Runner::at(self, start.point, pace, TICK);
        let (mut moved_to, mut moved_at) = (start.point, 0.0);
        let (mut held_at, mut reached) = (0.0, None::<(Vec3, Spot)>);
        loop {
            let (body, now) = (runner.body(), runner.record.seconds);
            let spot =
                self.floor
                    .locate(body.feet, radius / 3.0, FLOOR_TOLERANCE * character.height);
            let spot = spot.filter(|_| body.is_settled);
            match (spot, &mut reached) {
                (Some(spot), Some((first, last)))
                    if (spot.point - *first).norm() < WALK_ON * radius =>
                {
                    *last = spot
                }
                (_, Some((_, last))) => return Some(*last),
                (Some(spot), None) if !self.floor.is_short_walk(start, spot, radius) => {
                    reached = Some((spot.point, spot))
                }
                _ => {}
            }
            if (body.feet - moved_to).norm() > radius {
                (moved_to, moved_at) = (body.feet, now);
            }
            if body.hold.is_some() {
                held_at = now;
            }
            let is_over = now - moved_at > PATIENCE || now - held_at > LONGEST_WALK;
            if is_over || now > LONGEST_CLIMB || runner.record.drop > character.max_drop {
                return reached.map(|(_, last)| last);
            }
            // Slowly once in the air or on the far side, or a small landing would be overshot.
            let has_left = runner.record.has_fallen && body.hold.is_none();
            runner.tick(heading * if has_left { pace / 2.0 } else { pace }, false);
        }
    }
}
