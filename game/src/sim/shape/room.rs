//! Lets the capsule grow only into free space.

use crate::{
    geometry::{direction, horizontal, Fit, Vec3, NEGLIGIBLE},
    sim::World,
};

/// Metres under the capsule within which a body with no movement script counts as standing.
const STANDING_REACH: f32 = 0.04;
/// Metres per second. A body that rises faster does not count as standing.
const RISING: f32 = 0.5;
/// Metres of growth that must be refused before it is reported.
const NOTICEABLE: f32 = 0.002;
/// The share of the contact gap that growth leaves to a wall. Any nearer, and its seams would catch the capsule.
const LEAST_GAP: f32 = 0.8;
/// Metres by which a shape that is read back may differ from the one written.
const ROUNDING: f32 = 1.0e-5;
/// A corner of a room takes three pushes to get out of.
const MAX_PUSHES: usize = 4;
/// The cosine of 50°. A capsule that swings into a flatter surface rises over it.
const RAMP: f32 = 0.64;
/// The share of the contact gap that no new shape comes nearer to a solid than: just outside the solver's contact range.
const SOLVER_GAP: f32 = 0.25;
/// The most steps of a turn in one tick. The rest of the turn waits for the next.
const MAX_TURN_STEPS: usize = 16;
/// The shares of a change of shape that are tried in turn.
const SHARES: [f32; 4] = [1.0, 0.5, 0.25, 0.125];

pub struct Room<'a> {
    pub world: World<'a>,
    pub up: Vec3,
    /// True while physics may not know the level yet, so that no space counts as free.
    pub is_blind: bool,
    pub grounded: bool,
    /// False where game code places the body, and may not let a shift stand.
    pub is_dynamic: bool,
    /// The most that the body may be lifted in this tick, in metres.
    pub max_lift: f32,
    /// Metres that a turn may push the body in this tick before the rest of it has to wait.
    pub max_push: f32,
    /// Where the body is as the step begins, from where it will end. Room is found at the end.
    pub start: Vec3,
}

pub struct Growth {
    pub fit: Fit,
    /// How far to move the body: up, so that a bottom that grows down stays on the ground, or
    /// aside, so that a lying capsule can turn.
    pub shift: Vec3,
    /// Metres of height that a roof refused.
    pub refused_height: f32,
    pub is_walled_in: bool,
}

impl Growth {
    pub fn is_blocked(&self) -> bool {
        self.is_walled_in || self.refused_height > NOTICEABLE
    }
}

pub fn stands(world: &World, fit: &Fit, velocity: Vec3, up: Vec3) -> bool {
    let (foot, shape) = fit.shape(up);
    let (gap, reach) = (world.contact_gap(), world.fine(STANDING_REACH));
    let ground = world.sweep(shape.sole(up).widened(-gap), foot, -up, reach);
    // Speed along a slope is not a jump, so rising is measured from the ground itself.
    ground.is_some_and(|(_, hit)| velocity.dot(&hit.normal) < RISING)
}

impl Room<'_> {
    /// As much of the change from `now` to `wanted` as there is room for.
    pub fn grow(&self, now: &Fit, wanted: &Fit) -> Growth {
        let in_place = |fit| Growth {
            fit,
            shift: Vec3::zeros(),
            refused_height: 0.0,
            is_walled_in: false,
        };
        if self.is_blind {
            return in_place(self.shrink(now, wanted));
        }
        if self.is_plainly_free(now, wanted) {
            return in_place(*wanted);
        }
        let shrunk = self.shrink(now, wanted);
        let growth = self.expand(shrunk, wanted);
        if self.is_safe(now, &growth.fit, growth.shift) {
            return growth;
        }
        let is_safe = |fit: &Fit| self.is_safe(now, fit, Vec3::zeros());
        Growth {
            fit: Some(shrunk).filter(is_safe).unwrap_or(*now),
            shift: Vec3::zeros(),
            ..growth
        }
    }

    /// Whether `fit` is clear of the level at both ends of the step, or no worse off than `now`.
    /// If it began the step in a solid, the solver would push it off its swept path.
    fn is_safe(&self, now: &Fit, fit: &Fit, shift: Vec3) -> bool {
        let solver_gap = SOLVER_GAP * self.world.contact_gap();
        let gap = |fit: &Fit, place: Vec3| {
            let (foot, shape) = fit.shape(self.up);
            let nearest = self.world.overlap(shape, foot + place, solver_gap);
            nearest.map_or(solver_gap, |(gap, _)| gap)
        };
        let start = Some(self.start).filter(|start| start.norm() > solver_gap);
        start.into_iter().chain([Vec3::zeros()]).all(|place| {
            let left = gap(fit, place + shift);
            left >= solver_gap || left >= gap(now, place) - ROUNDING
        })
    }

    /// Grows `fit` towards `wanted`, one way at a time.
    fn expand(&self, mut fit: Fit, wanted: &Fit) -> Growth {
        let down = fit.bottom - wanted.bottom;
        let free = self.free(&fit, -self.up, down);
        fit.bottom -= free;
        let lifts = down - free > NEGLIGIBLE && (self.grounded || !self.is_dynamic);
        let lift = if lifts {
            (down - free).min(self.max_lift)
        } else {
            0.0
        };
        let rise = (wanted.top - fit.top).max(0.0);
        let headroom = self.free(&fit, self.up, lift + rise);
        let lift = lift.min(headroom);
        fit.top += headroom - lift;
        let refused_height = wanted.top - fit.top;

        let mut shift = self.up * lift;
        // A body that game code places grows into the gap in the next tick, if it is still there.
        if self.is_dynamic {
            fit.bottom -= lift;
        }
        let reach = fit.reach;
        let is_walled_in = !self.reshape(&mut fit, wanted, &mut shift);
        if fit.row_slope.is_some() && fit.reach != reach && self.is_dynamic {
            shift += self.up * self.lift_off_ramp(&fit, shift);
        }
        Growth {
            fit,
            shift,
            refused_height,
            is_walled_in,
        }
    }

    /// As much of the change as needs no new space.
    fn shrink(&self, now: &Fit, wanted: &Fit) -> Fit {
        // A pose can leave the old capsule altogether; its nearer end is then the place to grow from.
        let least = now.radius.min(wanted.radius);
        let bottom = wanted.bottom.min(now.top - least).max(now.bottom);
        let top = wanted.top.max(bottom + least).min(now.top);
        let shrunk = Fit {
            bottom,
            top,
            radius: least.min((top - bottom) / 2.0),
            centre: now.centre,
            reach: now.reach.cap_magnitude(wanted.reach.norm()),
            row_slope: now.row_slope,
        };
        if now.row_slope.is_some() && wanted.row_slope.is_none() {
            return Fit {
                reach: Vec3::zeros(),
                row_slope: None,
                ..shrunk
            };
        }
        // The ends of a leaning capsule leave it when they move in or down.
        let leans = !now.is_horizontal() && now.reach.norm() > NEGLIGIBLE;
        match leans && self.way_out(&shrunk, Vec3::zeros(), false) != Some(Vec3::zeros()) {
            true => {
                // Its own middle is always inside it.
                let middle = (now.bottom + now.top) / 2.0;
                let (bottom, top, reach) = (middle - least, middle + least, Vec3::zeros());
                Fit {
                    bottom,
                    top,
                    reach,
                    radius: least,
                    ..*now
                }
            }
            false => shrunk,
        }
    }

    /// The usual case, which seldom takes more than one query: an upright capsule in the open, that changes
    /// too little to get through anything.
    fn is_plainly_free(&self, now: &Fit, wanted: &Fit) -> bool {
        let outward = (wanted.centre - now.centre).norm() + wanted.radius - now.radius;
        let growth = outward.max(wanted.top - now.top);
        // On level ground it began the step with its full gap. Coming off an edge, it may have had less.
        let slack = match self.start.dot(&self.up).abs() < NEGLIGIBLE {
            true => (LEAST_GAP - SOLVER_GAP) * self.world.contact_gap(),
            false => ROUNDING,
        };
        wanted.reach == Vec3::zeros()
            && now.reach.norm() < NEGLIGIBLE
            && wanted.bottom > now.bottom - ROUNDING
            && growth < now.radius / 2.0
            && (growth < ROUNDING || self.way_out(wanted, Vec3::zeros(), false).is_some())
            && (growth < slack || self.is_safe(now, wanted, Vec3::zeros()))
    }

    /// How much of `length` the capsule can move along `heading`.
    pub fn free(&self, fit: &Fit, heading: Vec3, length: f32) -> f32 {
        if length <= 0.0 {
            return 0.0;
        }
        let (foot, shape) = fit.shape(self.up);
        self.world.room(shape, foot, heading, length)
    }

    /// Moves, widens, lengthens and turns the capsule. False if walls refuse its size.
    fn reshape(&self, fit: &mut Fit, wanted: &Fit, shift: &mut Vec3) -> bool {
        let length = fit.reach.norm();
        let turned = direction(wanted.reach).map_or(fit.reach, |way| way * length);
        if (turned - fit.reach).norm() > NEGLIGIBLE {
            self.turn(fit, wanted, turned, shift);
        }
        let offset = wanted.centre - fit.centre;
        if let Some(heading) = direction(offset).filter(|_| offset.norm() > NEGLIGIBLE) {
            let (foot, shape) = self.clear_of_ground(fit).shape(self.up);
            let free = self
                .world
                .room(shape, foot + *shift, heading, offset.norm());
            fit.centre += heading * free;
        }

        let widening = wanted.radius.min((fit.top - fit.bottom) / 2.0) - fit.radius;
        let way = direction(fit.reach).or(direction(wanted.reach));
        let stretch = way.unwrap_or_default() * (wanted.reach.norm() - length);
        let mut has_room = true;
        for (widening, stretch) in [(widening, Vec3::zeros()), (0.0, stretch)] {
            let change = widening.max(stretch.norm());
            let grown = |share: f32| Fit {
                radius: fit.radius + widening * share,
                reach: fit.reach + stretch * share,
                ..*fit
            };
            let mut shares = SHARES
                .into_iter()
                .take_while(|share| change * share > NEGLIGIBLE);
            let fitting =
                shares.find_map(|share| Some((share, self.way_out(&grown(share), *shift, false)?)));
            let share;
            (share, *shift) = fitting.unwrap_or((0.0, *shift));
            has_room &= change * (1.0 - share) <= NOTICEABLE;
            *fit = grown(share);
        }
        has_room
    }

    /// A lying capsule that turns beside a wall pushes the body away from it. With no room for
    /// that, as in a corridor, it stays as it lies.
    fn turn(&self, fit: &mut Fit, wanted: &Fit, reach: Vec3, shift: &mut Vec3) {
        // Either end may lead, so it never has more than a quarter of a turn to make up.
        let reach = if reach.dot(&fit.reach) < 0.0 && fit.is_horizontal() {
            -reach
        } else {
            reach
        };
        // In steps short enough that no end gets through a thin wall, and no push is a jump.
        let length = (reach - fit.reach).norm() + (wanted.centre - fit.centre).norm();
        let steps = (2.0 * length / fit.radius.min(self.max_push)).ceil();
        let (from, lifted) = (*fit, *shift);
        for step in (1..=steps as usize).take(MAX_TURN_STEPS) {
            if (*shift - lifted).norm() > self.max_push {
                return;
            }
            let share = step as f32 / steps;
            let way = direction(from.reach.lerp(&reach, share)).unwrap_or_default();
            let turned = Fit {
                centre: from.centre.lerp(&wanted.centre, share),
                reach: way * reach.norm(),
                ..from
            };
            match self.way_out(&turned, *shift, self.is_dynamic) {
                Some(out) => (*fit, *shift) = (turned, out),
                None => return,
            }
        }
    }

    /// Where the body must be shifted to, from `shift`, for `fit` to be clear of every wall. A lying
    /// capsule rises over a ramp; it moves aside only if it `may_push`.
    fn way_out(&self, fit: &Fit, mut shift: Vec3, may_push: bool) -> Option<Vec3> {
        let clear = self.clear_of_ground(fit);
        let (foot, shape) = clear.shape(self.up);
        let (start, mut raised) = (shift, Vec3::zeros());
        for _ in 0..MAX_PUSHES {
            let place = foot + shift + raised;
            let Some((gap, hit)) =
                self.world
                    .overlap(shape, place, LEAST_GAP * self.world.contact_gap())
            else {
                if raised != Vec3::zeros() {
                    // It was the lifted capsule that came clear of the ramp.
                    raised += self.up * (clear.bottom - fit.bottom);
                }
                let is_near = (shift + raised - start).norm() <= shape.radius;
                return is_near.then_some(shift + raised);
            };
            let up_dot = hit.normal.dot(&self.up);
            if up_dot > RAMP && self.is_dynamic && fit.reach != Vec3::zeros() {
                raised += self.up * (self.world.contact_gap() - gap) / up_dot;
            } else if may_push {
                let aside = horizontal(hit.normal, self.up);
                shift += aside * (self.world.contact_gap() - gap)
                    / aside.norm_squared().max(RAMP * RAMP);
            } else {
                return None;
            }
        }
        None
    }

    /// Metres that give `fit` its gap over a ramp again. [`Self::way_out`] overlooks what is that near the ground.
    fn lift_off_ramp(&self, fit: &Fit, shift: Vec3) -> f32 {
        let ((foot, shape), full) = (fit.shape(self.up), self.world.contact_gap());
        let nearest = self.world.overlap(shape, foot + shift, LEAST_GAP * full);
        let ramp = nearest.filter(|(_, hit)| hit.normal.dot(&self.up) > RAMP);
        ramp.map_or(0.0, |(gap, hit)| (full - gap) / hit.normal.dot(&self.up))
    }

    /// `fit` with its bottom lifted off the ground that it rests on, which would otherwise count as
    /// being in the way.
    fn clear_of_ground(&self, fit: &Fit) -> Fit {
        let lift = if self.grounded {
            2.0 * self.world.contact_gap()
        } else {
            0.0
        };
        // The whole of a level capsule rises, or it would get thinner.
        let height = (fit.top - fit.bottom - lift).max(2.0 * fit.radius);
        Fit {
            bottom: fit.bottom + lift,
            top: fit.bottom + lift + height,
            ..*fit
        }
    }
}
