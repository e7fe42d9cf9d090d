//! One short move over the ground: along slopes, up steps and along walls.

use super::{probe::Below, Footing, Mover, Support};
use crate::{
    geometry::{clip, direction, horizontal, onto_plane, rise, Vec3, TINY},
    sim::Hit,
};
use fyrox::core::arrayvec::ArrayVec;

/// Enough for a slope, two steps and a corner in one move.
const MAX_LEGS: usize = 8;
/// Metres. A raise smaller than this gets the foot nowhere.
const USEFUL_RAISE: f32 = 0.001;
/// Metres that a standing character may be off its rest before it is moved. Positions are rounded.
const DEAD_BAND: f32 = 0.002;

pub type Obstacles = ArrayVec<Hit, MAX_LEGS>;

/// Where a move ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    pub foot: Vec3,
    /// `None` if it walked off the ground.
    pub support: Option<Support>,
    /// Metres of height gained that the slope does not account for.
    pub stepped_up: f32,
}

impl Stride {
    pub(super) fn none(foot: Vec3, ground: &Support) -> Self {
        Self {
            foot,
            support: Some(*ground),
            stepped_up: 0.0,
        }
    }
}

/// A move before it is set down on the ground.
struct Advance {
    foot: Vec3,
    /// The last step that the foot was raised for.
    step: Option<Support>,
}

impl Mover<'_> {
    /// Walks the length of the horizontal `motion` along the ground, which is followed down by up
    /// to `snap` metres. `obstacles` is left with what rejected a part of the move.
    pub fn walk(
        &self,
        from: Vec3,
        ground: &Support,
        motion: Vec3,
        snap: f32,
        obstacles: &mut Obstacles,
    ) -> Stride {
        let stride = [true, false].into_iter().find_map(|may_step| {
            obstacles.clear();
            let advance = self.advance(from, ground, motion, may_step, obstacles);
            self.set_down(from, ground, advance, snap)
        });
        stride.unwrap_or(Stride::none(from, ground))
    }

    fn advance(
        &self,
        from: Vec3,
        ground: &Support,
        motion: Vec3,
        may_step: bool,
        obstacles: &mut Obstacles,
    ) -> Advance {
        let mut advance = Advance {
            foot: from,
            step: None,
        };
        let mut plane = ground.normal;
        let mut share_left = 1.0;
        for _ in 0..MAX_LEGS {
            let walls = obstacles.iter();
            let walls = walls.filter_map(|hit| self.wall_normal(hit, plane));
            let allowed = clip(motion, &walls.collect::<ArrayVec<_, MAX_LEGS>>()) * share_left;
            // Projecting along the up axis keeps the heading; along the normal would bend it.
            let Some(heading) = direction(onto_plane(allowed, plane, self.up)) else {
                break;
            };
            let length = allowed.norm();
            let stop = self.world.sweep(self.shape, advance.foot, heading, length);
            let Some((free, hit)) = stop else {
                advance.foot += heading * length;
                break;
            };
            advance.foot += heading * free;
            share_left *= 1.0 - free / length;
            match self.footing(advance.foot, hit) {
                Some(next) if next.footing == Footing::Slope && next.normal != plane => {
                    plane = next.normal;
                    continue;
                }
                Some(step) if may_step && step.footing != Footing::Slope => {
                    if let Some(raised) = self.raise(advance.foot, ground, &step) {
                        let climbs = step.normal.dot(&allowed) < 0.0;
                        plane = if climbs { step.normal } else { self.up };
                        (advance.foot, advance.step) = (raised, Some(step));
                        continue;
                    }
                }
                _ => {}
            }
            obstacles.push(hit);
        }
        advance
    }

    /// The horizontal normal of the line where an obstacle meets the ground `plane`.
    fn wall_normal(&self, hit: &Hit, plane: Vec3) -> Option<Vec3> {
        let tilt = hit.normal.dot(&self.up) / plane.dot(&self.up);
        direction(horizontal(hit.normal - plane * tilt, self.up))
    }

    /// The foot lifted clear of `step`, or as far as the roof allows.
    fn raise(&self, foot: Vec3, ground: &Support, step: &Support) -> Option<Vec3> {
        let out_of_reach = step.top - ground.top > self.max_step + self.step_tolerance();
        if step.footing == Footing::Perch && out_of_reach {
            return None;
        }
        let wanted = self.rest_on_top(step) - self.height(foot) + self.world.fine(USEFUL_RAISE);
        if wanted <= self.world.fine(USEFUL_RAISE) {
            return None;
        }
        let room = self.world.room(self.shape, foot, self.up, wanted);
        (room > self.world.fine(USEFUL_RAISE)).then(|| foot + self.up * room)
    }

    /// Puts the foot on whatever is under it. `None` rejects the move: it climbed steep ground.
    fn set_down(&self, from: Vec3, ground: &Support, mut to: Advance, snap: f32) -> Option<Stride> {
        let travel = horizontal(to.foot - from, self.up);
        let start = self.height(from);
        // Over a crest, the way up and the way down can both be as steep as is allowed.
        let lowest = start.min(self.height(to.foot))
            - snap.max(travel.norm() * self.steepest() + self.gap());
        let reach = self.height(to.foot) - lowest + self.shape.radius / 2.0;
        let mut below = self.probe(to.foot, reach);
        // A steep face that the foot has slid along hides what is under it: ground, or a drop.
        let is_brushed = |face: &Below| face.support.is_none() && face.rest > start + TINY;
        if let Some(face) = below.filter(|face| to.step.is_none() && is_brushed(face)) {
            to.foot = self.clear_of(to.foot, &face);
            below = self.probe(to.foot, reach);
        }

        let mut landing = below.and_then(|below| {
            let support = below.support?;
            Some((self.rest_height(start, below.rest, &support), support))
        });
        // Until the foot is over the edge of a tall step, the probe passes it by.
        if let Some(step) = to.step {
            let over = self.rest_beside(to.foot, &step);
            let is_higher = |over: &f32| below.is_none_or(|below| *over > below.rest + self.gap());
            landing = over.filter(is_higher).map(|over| (over, step)).or(landing);
        }
        let mut stride = Stride {
            foot: to.foot,
            ..Default::default()
        };
        let Some((rest, support)) = landing.filter(|(rest, _)| *rest >= lowest) else {
            let reached = start.max(self.height(to.foot));
            let climbed = below.is_some_and(|below| below.rest > reached + TINY);
            return (!climbed && to.step.is_none()).then_some(stride);
        };

        let mut change = rest - self.height(to.foot);
        let off_by = change.abs() * support.hit.normal.dot(&self.up);
        if travel.norm() < TINY && to.step.is_none() && off_by < self.world.fine(DEAD_BAND) {
            change = 0.0;
        } else if change > self.world.fine(DEAD_BAND) {
            change = self.world.room(self.shape, to.foot, self.up, change);
        }
        stride.foot += self.up * change;
        stride.support = Some(support);
        // A move from one slope to another may gain any height between what the two would give.
        let [a, b] = [ground.normal, support.normal].map(|n| rise(travel, n, self.up));
        let gain = self.height(stride.foot) - start;
        stride.stepped_up = gain - gain.clamp(a.min(b), a.max(b));
        Some(stride)
    }

    /// The foot moved level until it is just outside the contact gap of a steep `face`.
    fn clear_of(&self, foot: Vec3, face: &Below) -> Vec3 {
        let depth = (face.rest - self.height(foot)).max(0.0) * self.height(face.hit.normal);
        let outward = horizontal(face.hit.normal, self.up);
        let way_out =
            outward * (depth + self.world.fine(DEAD_BAND)) / outward.norm_squared().max(TINY);
        self.slide(foot, way_out, &[]).foot
    }

    /// The height of a foot that is within a contact gap of a step's upright riser.
    fn rest_beside(&self, foot: Vec3, step: &Support) -> Option<f32> {
        let outward = direction(horizontal(step.hit.normal, self.up))?;
        let aside = self.shape.sole(self.up).gap(foot, step.hit.point, outward) + self.shape.radius;
        let is_beside = (self.shape.radius - self.gap()..self.clearance()).contains(&aside);
        is_beside.then(|| (step.top + self.height_over_edge(aside)).min(self.height(foot)))
    }
}
