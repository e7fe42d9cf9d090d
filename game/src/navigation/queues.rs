//! Takes turns at links, so that two never meet on a ladder or in mid-air.
//!
//! ```text
//!        ║ 0      0 climbs, and 1 follows once it is a body's height on.
//!        ║        2 and 3 wait further back, which leaves room for one who comes down.
//!   3 2  1
//! ```

use super::{Body, Link, LinkKind};
use crate::{geometry::Vec3, sim::Id};

/// Radii from the start: where the first in a queue waits, and what each one ahead adds.
const FIRST_PLACE: f32 = 5.0;
const PLACE: f32 = 2.0;
/// Radii. Those who are further than this behind their place have yet to join the queue.
const JOINING: f32 = 4.0;
/// Radii within which two links' ends are in each other's way.
const SAME_END: f32 = 4.0;
/// Radii that one who has set out must be from the start before the next does. On a ladder it is
/// its height.
const HEADWAY: f32 = 4.0;
/// Seconds by which those at the far end must have waited longer, to break into a line that is crossing.
const LONGEST_TURN: f32 = 4.0;

/// One follower's wish to use a link, or its use of it.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    follower: Id,
    link: Link,
    radius: f32,
    state: ClaimState,
}

#[derive(Clone, Copy, Debug)]
enum ClaimState {
    Waiting { metres: f32, seconds: f32 },
    Crossing { is_clear_of_start: bool },
}

impl Claim {
    /// `metres` from the start, after `seconds` in the queue.
    pub fn waiting(follower: Id, link: Link, body: &Body, metres: f32, seconds: f32) -> Self {
        Self::new(
            follower,
            link,
            body,
            ClaimState::Waiting { metres, seconds },
        )
    }

    pub fn crossing(follower: Id, link: Link, body: &Body) -> Self {
        let offset = body.feet - link.start;
        let is_clear_of_start = match link.kind {
            LinkKind::Climb => offset.dot(&body.up).abs() >= body.height,
            _ => offset.dot(&link.heading) > 0.0 && offset.norm() >= HEADWAY * body.radius,
        };
        Self::new(
            follower,
            link,
            body,
            ClaimState::Crossing { is_clear_of_start },
        )
    }

    fn new(follower: Id, link: Link, body: &Body, state: ClaimState) -> Self {
        Self {
            follower,
            link,
            radius: body.radius,
            state,
        }
    }

    fn is_near(&self, a: Vec3, b: Vec3) -> bool {
        (a - b).norm() <= SAME_END * self.radius
    }

    fn starts_with(&self, other: &Self) -> bool {
        self.is_near(self.link.start, other.link.start)
    }

    fn is_against(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.link, &other.link);
        let middles = (own.start + own.end - theirs.start - theirs.end) / 2.0;
        let is_opposite = (own.end - own.start).dot(&(theirs.end - theirs.start)) < 0.0;
        is_opposite && self.is_near(middles, Vec3::zeros())
    }

    /// The greater goes first, and no two are equal.
    fn seniority(&self, seconds: f32) -> (f32, u32) {
        (seconds, self.follower.index())
    }
}

/// The claims of a scene's followers. Each is judged by those of the last tick, so the order of the
/// followers' updates does not matter, and there is nothing to save or to clean up.
#[derive(Default)]
pub struct Queues {
    last: Vec<Claim>,
    now: Vec<Claim>,
}

impl Queues {
    pub fn begin_tick(&mut self) {
        std::mem::swap(&mut self.last, &mut self.now);
        self.now.clear();
    }

    pub fn post(&mut self, claim: Claim) {
        self.now.push(claim);
    }

    /// Puts a follower that is near enough to its link in the queue, and says whether it may go.
    pub fn turn_of(&mut self, claim: Claim) -> Turn {
        let ClaimState::Waiting { metres, .. } = claim.state else {
            return Turn::Go;
        };
        // As the others see it.
        let known = self.last.iter().find(|it| it.follower == claim.follower);
        let survey = self.survey(known.unwrap_or(&claim));
        // A queue spreads sideways as it grows.
        let place = (FIRST_PLACE + PLACE * (survey.ahead as f32).sqrt()) * claim.radius;
        if metres > place + JOINING * claim.radius {
            return Turn::Far;
        }
        self.post(claim);
        let (mut own_side, far_side) = (survey.own_side, survey.far_side);
        if survey.is_in_use {
            own_side.0 += LONGEST_TURN;
        }
        match survey.is_taken || survey.ahead > 0 || far_side.is_some_and(|it| it > own_side) {
            true => Turn::WaitAt(place),
            false => Turn::Go,
        }
    }

    fn survey(&self, claim: &Claim) -> Survey {
        let (metres, seconds) = match claim.state {
            ClaimState::Waiting { metres, seconds } => (metres, seconds),
            ClaimState::Crossing { .. } => (0.0, 0.0),
        };
        let place = (metres, claim.follower.index());
        let mut survey = Survey {
            own_side: claim.seniority(seconds),
            ..Default::default()
        };
        let senior = |a: (f32, u32), b| if b > a { b } else { a };
        for other in self.last.iter().filter(|it| it.follower != claim.follower) {
            match other.state {
                ClaimState::Crossing { .. } if claim.is_against(other) => survey.is_taken = true,
                ClaimState::Crossing { is_clear_of_start } if claim.starts_with(other) => {
                    survey.is_in_use = true;
                    survey.is_taken |= !is_clear_of_start;
                }
                ClaimState::Waiting { seconds, .. } if claim.is_against(other) => {
                    let theirs = other.seniority(seconds);
                    survey.far_side = Some(senior(survey.far_side.unwrap_or(theirs), theirs));
                }
                ClaimState::Waiting { metres, seconds } if claim.starts_with(other) => {
                    if (metres, other.follower.index()) < place {
                        survey.ahead += 1;
                    }
                    survey.own_side = senior(survey.own_side, other.seniority(seconds));
                }
                _ => {}
            }
        }
        survey
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// The follower has yet to reach the queue.
    Far,
    /// It is to come no nearer to the start than these metres.
    WaitAt(f32),
    Go,
}

/// Who else wants one link.
#[derive(Default)]
struct Survey {
    /// How many at this end are nearer to it.
    ahead: usize,
    /// Whether one is in the way on it, and whether any is crossing it from this end.
    is_taken: bool,
    is_in_use: bool,
    /// The greatest seniority at each end. The end that has waited longer goes first.
    own_side: (f32, u32),
    far_side: Option<(f32, u32)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(follower: u32, goes_up: bool, state: ClaimState) -> Claim {
        let mut ends = [Vec3::zeros(), Vec3::new(0.0, 6.0, 1.0)];
        if !goes_up {
            ends.reverse();
        }
        let [start, end] = ends;
        Claim {
            follower: Id::new(follower, 1),
            link: Link {
                start,
                end,
                ..Default::default()
            },
            radius: 0.3,
            state,
        }
    }

    fn waiting(follower: u32, goes_up: bool, metres: f32, seconds: f32) -> Claim {
        claim(follower, goes_up, ClaimState::Waiting { metres, seconds })
    }

    /// Those of the waiting `claims` that may go.
    fn free(claims: &[Claim]) -> Vec<u32> {
        let mut queues = Queues::default();
        claims.iter().for_each(|claim| queues.post(*claim));
        queues.begin_tick();
        let waiting = claims
            .iter()
            .filter(|it| matches!(it.state, ClaimState::Waiting { .. }));
        let free = waiting.filter(|claim| queues.turn_of(**claim) == Turn::Go);
        free.map(|claim| claim.follower.index()).collect()
    }

    #[test]
    fn just_one_goes_and_it_is_the_nearest_at_the_end_that_has_waited_longest() {
        let up = [waiting(1, true, 1.0, 0.5), waiting(2, true, 2.0, 3.0)];
        let down = [waiting(3, false, 1.0, 1.0), waiting(4, false, 2.0, 2.0)];
        assert_eq!(free(&[up, down].concat()), [1]);
        let tied = [waiting(1, true, 1.0, 0.0), waiting(2, false, 1.0, 0.0)];
        assert_eq!(free(&tied).len(), 1);
    }

    #[test]
    fn a_line_follows_its_leader_until_the_far_end_has_waited_too_long() {
        let leader = |is_clear_of_start| claim(9, true, ClaimState::Crossing { is_clear_of_start });
        let next = waiting(1, true, 1.0, 1.0);
        assert!(free(&[leader(false), next]).is_empty());
        assert_eq!(
            free(&[leader(true), next, waiting(2, false, 1.0, 2.0)]),
            [1]
        );
        assert!(free(&[leader(true), next, waiting(2, false, 1.0, 9.0)]).is_empty());
    }
}
