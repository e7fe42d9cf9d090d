//! Which state leads to which, and when.

use crate::make::Role::{self, *};

/// Seconds that each kind of blend takes. No rule is heard during one, so they are short.
const TAKE_OFF: f32 = 0.05;
const WALK_OFF: f32 = 0.15;
const CHANGE_GAIT: f32 = 0.13;
const TOUCH_DOWN: f32 = 0.08;
const CONTINUE: f32 = 0.08;
const START_FALLING: f32 = 0.2;
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Grounded,
    Moving,
    Crouching,
    Jumped,
    Running,
    Sprinting,
    Falling,
    /// The clip of the state that is left has played.
    Ended,
}

/// Rules, each with the value that it must have.
pub type Condition = Vec<(Rule, bool)>;

/// The states on the ground, with conditions of which exactly one holds there. A role with no clip
/// is covered by its neighbour.
fn on_ground(has: impl Fn(Role) -> bool) -> Vec<(Role, Condition)> {
    let upright = [
        (Idle, None),
        (Walk, Some(Rule::Moving)),
        (Run, Some(Rule::Running)),
        (Sprint, Some(Rule::Sprinting)),
    ];
    let crouched = [(CrouchIdle, None), (CrouchWalk, Some(Rule::Moving))];
    let mut states = Vec::new();
    for (ladder, is_crouched) in [(&upright[..], false), (&crouched[..], true)] {
        let rungs: Vec<_> = ladder.iter().filter(|(role, _)| has(*role)).collect();
        // The slowest gait starts with any movement.
        let start = |index: usize| match index {
            0 => None,
            1 => Some(Rule::Moving),
            _ => rungs[index].1,
        };
        for (index, (role, _)) in rungs.iter().enumerate() {
            let mut condition = vec![(Rule::Grounded, true)];
            if has(CrouchIdle) || has(CrouchWalk) {
                condition.push((Rule::Crouching, is_crouched));
            }
            condition.extend(start(index).map(|rule| (rule, true)));
            if index + 1 < rungs.len() {
                condition.extend(start(index + 1).map(|rule| (rule, false)));
            }
            states.push((*role, condition));
        }
    }
    states
}

/// (from, to, seconds, condition), where the first that holds wins.
pub fn transitions(has: impl Fn(Role) -> bool) -> Vec<(Role, Role, f32, Condition)> {
    let ground = on_ground(&has);
    let air: Vec<_> = [JumpStart, Jump, Fall]
        .into_iter()
        .filter(|role| has(*role))
        .collect();
    let take_off = |from| {
        let to = air.first().filter(|to| **to != from && **to != Fall)?;
        Some((from, *to, TAKE_OFF, vec![(Rule::Jumped, true)]))
    };
    let mut all = Vec::new();
    let landing = has(Land).then_some(Land);
    for from in ground.iter().map(|(role, _)| *role).chain(landing) {
        all.extend(take_off(from));
        let airborne = vec![(Rule::Grounded, false)];
        all.extend(air.last().map(|to| (from, *to, WALK_OFF, airborne)));
        for (to, condition) in ground.iter().filter(|(to, _)| *to != from) {
            let condition = match (from, *to) {
                (Land, Idle) => vec![(Rule::Ended, true)],
                _ => condition.clone(),
            };
            all.push((from, *to, CHANGE_GAIT, condition));
        }
    }
    for &from in &air {
        all.extend(take_off(from));
        for (to, condition) in &ground {
            let to = landing.filter(|_| *to == Idle).unwrap_or(*to);
            all.push((from, to, TOUCH_DOWN, condition.clone()));
        }
    }
    for pair in air.windows(2) {
        let (seconds, condition) = match pair {
            [Jump, _] => (
                START_FALLING,
                vec![(Rule::Ended, true), (Rule::Falling, true)],
            ),
            [_, Jump] => (CONTINUE, vec![(Rule::Ended, true)]),
            _ => (START_FALLING, vec![(Rule::Ended, true)]),
        };
        all.push((pair[0], pair[1], seconds, condition));
    }
    all
}
