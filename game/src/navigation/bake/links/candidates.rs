//! Proposes crossings from a point on the mesh's border, and rules out by arithmetic and rays those
//! that are not worth a simulation.
//!
//! Lengths are in metres for a person.

use super::{
    floor::{Border, Stretch},
    Site,
};
use crate::{
    geometry::{direction, horizontal, turn_about, Vec3},
    navigation::{Link, Skills, Spot},
};

/// Between the points of a border that crossings are tried from.
const SPACING: f32 = 0.6;
/// Radians from straight out at which they are tried.
const ANGLES: [f32; 3] = [0.0, 0.7, -0.7];
/// Metres that a crossing is ranked as longer by, for each radian.
const SLANT: f32 = 1.0;
/// A crossing that is nearer than this to a corner is ranked as longer, by a share of the rest.
const ROOM: f32 = 1.2;
const CRAMPED: f32 = 0.25;
/// The most floors along one line that are tried.
const MOST_FLOORS: usize = 3;
/// No gap is wider, whatever the character's speed.
const WIDEST_GAP: f32 = 12.0;
/// Before the border, where there is room.
const RUN_UP: f32 = 0.7;
/// Past the far border, where there is room, and the same for a lower floor.
const LANDING: f32 = 0.45;
const DROP_LANDING: f32 = 0.9;
/// Radii from an edge at which a body clears it.
const CLEAR_OF_EDGE: f32 = 1.7;
/// The longest gap in the mesh that may be a plain walk.
const LONGEST_WALK: f32 = 2.5;
/// Before the border: where a jump begins, and where one onto something higher does.
const TAKE_OFF: f32 = 0.1;
const EARLY_TAKE_OFF: f32 = 0.5;
/// What the capsule's width and the mesh's margins add to a jump.
const JUMP_SLACK: f32 = 0.6;
/// The share of its range from which a running jump may need a sprint.
const MAY_NEED_SPRINT: f32 = 0.7;
/// Shares of the character's height: where it has room if it has any, and between two rays.
const WAIST: f32 = 0.5;
const RAY_SPACING: f32 = 0.4;

/// A point on the border.
#[derive(Clone, Copy)]
pub struct Sample {
    pub spot: Spot,
    pub outward: Vec3,
    /// Metres to the nearer end of its stretch of border.
    pub room: f32,
}

impl Border {
    /// `scale` multiplies the spacing.
    pub fn samples(&self, scale: f32) -> impl Iterator<Item = Sample> + '_ {
        let length = (self.ends[1] - self.ends[0]).norm();
        let count = (length / (SPACING * scale)).ceil();
        (0..count as usize).map(move |index| Sample {
            spot: Spot {
                point: self.ends[0].lerp(&self.ends[1], (index as f32 + 0.5) / count),
                triangle: self.triangle,
            },
            outward: self.outward,
            room: (index as f32 + 0.5).min(count - index as f32 - 0.5) / count * length,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub start: Spot,
    pub end: Spot,
    pub heading: Vec3,
    /// Metres from the start to where its floor ends.
    pub edge: f32,
    /// Metres from there to where the far floor begins, measured level.
    pub gap: f32,
    /// The lowest are tried first.
    pub rank: f32,
    pub is_by_ladder: bool,
}

impl Candidate {
    /// The same way back.
    pub fn reversed(&self, up: Vec3) -> Self {
        let length = horizontal(self.end.point - self.start.point, up).norm();
        Self {
            start: self.end,
            end: self.start,
            heading: -self.heading,
            edge: (length - self.edge - self.gap).max(0.0),
            ..*self
        }
    }

    fn link(&self, edge: f32, jumps: bool, speed: f32) -> Link {
        Link {
            start: self.start.point,
            end: self.end.point,
            heading: self.heading,
            edge,
            jumps,
            needs: Skills {
                speed,
                ..Default::default()
            },
            ..Default::default()
        }
    }
}

impl Site<'_> {
    /// Seconds in the air, for a leap this high that comes down to `rise`.
    fn air_time(&self, at: Vec3, leap: f32, rise: f32) -> f32 {
        let config = &self.character.config;
        let gravity = self.level.media.gravity(at).norm() * config.gravity_scale;
        let fall = (leap - rise).max(0.0) / config.fall_multiplier;
        (2.0 * leap / gravity).sqrt() + (2.0 * fall / gravity).sqrt()
    }

    /// Where to start from, to leave the mesh at `sample` along `heading`.
    pub fn start_behind(&self, sample: &Sample, heading: Vec3) -> Option<Spot> {
        let (scale, point) = (self.character.scale(), sample.spot.point);
        let (along, heights) = (-2.0 * RUN_UP * scale..=0.0, -scale..=scale);
        let stretches = self.floor.stretches(point, heading, along, heights);
        let own = stretches.iter().find(|it| self.ends_at(it, point))?;
        Some(own.at(own.from().max(-2.0 * RUN_UP * scale) / 2.0))
    }

    fn ends_at(&self, stretch: &Stretch, point: Vec3) -> bool {
        (stretch.at(stretch.to()).point - point).norm() < self.character.radius / 3.0
    }

    pub fn candidates(&self, sample: &Sample, found: &mut Vec<Candidate>) {
        let (character, point) = (self.character, sample.spot.point);
        let (scale, up, leap) = (
            character.scale(),
            character.up,
            character.config.jump_height,
        );
        let range = character.skills.speed * self.air_time(point, leap, -character.reach);
        let range = (range + JUMP_SLACK * scale).min(WIDEST_GAP * scale);
        let along = 0.0..=range.max(LONGEST_WALK * scale);
        let heights = -character.max_drop..=leap + character.reach + character.height / 2.0;
        for angle in ANGLES {
            let heading = turn_about(up, angle) * sample.outward;
            let Some(start) = self.start_behind(sample, heading) else {
                continue;
            };
            let floors = self
                .floor
                .stretches(point, heading, along.clone(), heights.clone());
            let reached = floors.iter().filter_map(|floor| {
                let is_lower =
                    (floor.at(0.0).point - point).dot(&up) < -character.config.max_step_height;
                let clear = if is_lower {
                    CLEAR_OF_EDGE * character.radius
                } else {
                    0.0
                };
                let gap = floor.from().max(clear);
                let landing = if is_lower { DROP_LANDING } else { LANDING } * scale;
                let candidate = Candidate {
                    start,
                    end: floor.at(gap + landing.min((floor.to() - gap) / 2.0)),
                    heading,
                    edge: (point - start.point).dot(&heading),
                    gap,
                    rank: gap
                        + SLANT * scale * angle.abs()
                        + (ROOM * scale - sample.room).max(0.0) * CRAMPED,
                    is_by_ladder: false,
                };
                (gap > 0.0 && gap < floor.to()).then_some((candidate, floor.from() < 0.0))
            });
            for (candidate, runs_underneath) in reached.take(MOST_FLOORS) {
                found.push(candidate);
                // That floor has no border here to find the way up from.
                if runs_underneath {
                    found.push(candidate.reversed(up));
                }
            }
        }
    }

    /// The ways of crossing that may work, the plainest first.
    pub fn styles(&self, candidate: &Candidate, wants_jump: impl Fn() -> bool) -> Vec<Link> {
        let (character, config) = (self.character, &self.character.config);
        let (start, edge, gap) = (candidate.start.point, candidate.edge, candidate.gap);
        let (scale, rise) = (
            character.scale(),
            (candidate.end.point - start).dot(&character.up),
        );
        let walk = candidate.link(edge, false, 0.0);
        let jump =
            |before: f32, speed| candidate.link((edge - before * scale).max(0.0), true, speed);
        if candidate.is_by_ladder || self.is_afloat(start) {
            return vec![walk];
        }
        let mut styles = Vec::new();
        let fall_range = config.move_speed * self.air_time(start, 0.0, rise);
        let may_walk = match rise > config.max_step_height {
            true => gap <= LONGEST_WALK * scale && rise <= gap + config.max_step_height,
            false => gap <= (LONGEST_WALK * scale).max(fall_range) && -rise <= character.max_drop,
        };
        if may_walk
            && self.is_open_at(
                candidate,
                rise.max(0.0) + config.max_step_height + scale / 10.0,
            )
        {
            styles.push(walk);
        }
        let leap = config.jump_height;
        let air_time = self.air_time(start, leap, rise - character.reach);
        let is_in_range = |speed: f32| gap <= speed * air_time + JUMP_SLACK * scale;
        let may_jump = leap > 0.0
            && rise <= leap + character.reach + config.max_step_height
            && -rise <= character.max_drop
            && is_in_range(character.skills.speed);
        if may_jump && wants_jump() && self.is_open_overhead(candidate, rise) {
            if is_in_range(config.move_speed) {
                styles.push(jump(TAKE_OFF, config.move_speed));
                if rise > config.max_step_height && edge > TAKE_OFF * scale {
                    styles.push(jump(EARLY_TAKE_OFF, config.move_speed));
                }
            }
            let plain_range = config.move_speed * self.air_time(start, leap, rise);
            if character.skills.speed > config.move_speed && gap > MAY_NEED_SPRINT * plain_range {
                styles.push(jump(TAKE_OFF, character.skills.speed));
            }
        }
        styles
    }

    pub fn is_level(&self, candidate: &Candidate) -> bool {
        let rise = (candidate.end.point - candidate.start.point).dot(&self.character.up);
        rise.abs() <= self.character.height / 2.0
    }

    /// Whether a jump could do with no hands, if nothing is in its way.
    pub fn is_plain_jump(&self, candidate: &Candidate) -> bool {
        let (character, start) = (self.character, candidate.start.point);
        let (leap, rise) = (
            character.config.jump_height,
            (candidate.end.point - start).dot(&character.up),
        );
        let range = character.skills.speed * self.air_time(start, leap, rise);
        rise <= leap && candidate.gap <= range && self.is_open_at(candidate, leap)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let size = self.character.height;
        direction(to - from).is_none_or(|heading| {
            self.level.seen_from(from, size, |world| {
                world
                    .ray(Vec3::zeros(), heading, (to - from).norm())
                    .is_none()
            })
        })
    }

    /// Whether a line leads up from the start to this height over it, across, and down to the end.
    fn is_open_at(&self, candidate: &Candidate, height: f32) -> bool {
        let (start, end, up) = (
            candidate.start.point,
            candidate.end.point,
            self.character.up,
        );
        let over_start = start + up * height;
        let over_end = over_start + horizontal(end - start, up);
        let waist = up * WAIST * self.character.height;
        self.is_clear(over_start, over_end)
            && self.is_clear(start + waist, over_start)
            && self.is_clear(end + waist, over_end)
    }

    /// Whether there is a straight way, or one over whatever is between the ends.
    fn is_open_overhead(&self, candidate: &Candidate, rise: f32) -> bool {
        let character = self.character;
        let waist = WAIST * character.height;
        let [start, end] =
            [candidate.start, candidate.end].map(|it| it.point + character.up * waist);
        let highest = character.config.jump_height + character.reach + 2.0 * waist;
        let heights =
            (0..).map(|ray| rise.max(0.0) + waist + ray as f32 * RAY_SPACING * character.height);
        let mut heights =
            heights.take_while(|height| *height <= highest.min(rise.max(0.0) + 6.0 * waist));
        self.is_clear(start, end) || heights.any(|height| self.is_open_at(candidate, height))
    }
}
