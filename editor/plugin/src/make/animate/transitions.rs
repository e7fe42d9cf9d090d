//! Which state leads to which, and when.
//!
//! ```text
//!                   fall
//!
//!   idle          walk          run          sprint
//!
//!   crouch_idle   crouch_walk
//! ```
//!
//! In a row, each state leads to its neighbours. Each upright state also leads to the fall and to a
//! crouched state, and each crouched state back up. The fall leads to the idle and to the run.
//! Other changes pass through these, at one tick for each, which the animator's blending hides.

use crate::make::Role::{self, *};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Grounded,
    Moving,
    Crouching,
    Running,
    Sprinting,
}

/// Rules, each with the value that it is tested for.
#[derive(Clone, Debug)]
pub enum Condition {
    All(Vec<(Rule, bool)>),
    Any(Vec<(Rule, bool)>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub from: Role,
    pub to: Role,
    pub condition: Condition,
}

/// The column and the row of a role's state, as drawn above. No two arrows cross.
pub fn cell(role: Role) -> (f32, f32) {
    match role {
        Idle => (0.0, 1.0),
        Walk => (1.0, 1.0),
        Run => (2.0, 1.0),
        Sprint => (3.0, 1.0),
        CrouchIdle => (0.0, 2.0),
        CrouchWalk => (1.0, 2.0),
        JumpStart | Jump | Fall | Land => (1.5, 0.0),
    }
}

/// The rule that takes a character into `row[index]` from the state before it.
fn threshold(row: &[Role], index: usize) -> Rule {
    match row[index] {
        // The slowest gait starts with any movement, so a missing walk is covered by the run.
        _ if index == 1 => Rule::Moving,
        Sprint => Rule::Sprinting,
        _ => Rule::Running,
    }
}

/// The transitions between the states that a machine `has`. Of those from one state, the first that
/// holds wins. That order only shortens the way: any other ends in the same state.
pub fn transitions(has: impl Fn(Role) -> bool) -> Vec<Link> {
    use Condition::{All, Any};
    let row = |roles: &[Role]| Vec::from_iter(roles.iter().copied().filter(|role| has(*role)));
    let upright = row(&[Idle, Walk, Run, Sprint]);
    let crouched = row(&[CrouchIdle, CrouchWalk]);
    let mut links = Vec::new();
    let mut link = |from, to, condition| {
        links.push(Link {
            from,
            to,
            condition,
        })
    };
    let (on_ground, in_air) = ((Rule::Grounded, true), (Rule::Grounded, false));
    let (mut crouches, mut stands) = (
        vec![(Rule::Crouching, true)],
        vec![(Rule::Crouching, false)],
    );

    if has(Fall) {
        for &from in &upright {
            link(from, Fall, All(vec![in_air]));
        }
        match upright.iter().rposition(|role| matches!(role, Walk | Run)) {
            Some(gait) => {
                let rule = threshold(&upright, gait);
                link(Fall, Idle, All(vec![on_ground, (rule, false)]));
                link(Fall, upright[gait], All(vec![on_ground, (rule, true)]));
            }
            None => link(Fall, Idle, All(vec![on_ground])),
        }
        // A crouched character reaches the fall by way of an upright state.
        crouches.push(on_ground);
        stands.push(in_air);
    }
    for (row, other, condition) in [
        (&upright, &crouched, All(crouches)),
        (&crouched, &upright, Any(stands)),
    ] {
        for (index, &from) in row.iter().enumerate() {
            if let Some(&to) = other.get(index).or(other.last()) {
                link(from, to, condition.clone());
            }
        }
        for index in 1..row.len() {
            let (slower, faster, rule) = (row[index - 1], row[index], threshold(row, index));
            link(slower, faster, All(vec![(rule, true)]));
            link(faster, slower, All(vec![(rule, false)]));
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::{Rule::*, *};

    const STATES: [Role; 7] = [Idle, Walk, Run, Sprint, CrouchIdle, CrouchWalk, Fall];

    fn subsets<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
        let subset = |bits: usize| {
            let chosen = (0..items.len()).filter(|index| bits >> index & 1 == 1);
            chosen.map(|index| items[index]).collect()
        };
        (0..1 << items.len()).map(subset).collect()
    }

    fn machines() -> impl Iterator<Item = (Vec<Role>, Vec<Link>)> {
        let casts = subsets(&STATES).into_iter();
        casts.filter(|cast| cast.contains(&Idle)).map(|cast| {
            let links = transitions(|role| cast.contains(&role));
            (cast, links)
        })
    }

    /// The states that are entered until the machine rests, while `rules` are the true ones.
    fn way(links: &[Link], mut state: Role, rules: &[Rule]) -> Vec<Role> {
        let test = |(rule, value): &(Rule, bool)| rules.contains(rule) == *value;
        let holds = |link: &Link| match &link.condition {
            Condition::All(tests) => tests.iter().all(test),
            Condition::Any(tests) => tests.iter().any(test),
        };
        let mut way = Vec::new();
        while let Some(link) = links.iter().find(|link| link.from == state && holds(link)) {
            state = link.to;
            assert!(!way.contains(&state), "a cycle: {way:?} with {rules:?}");
            way.push(state);
        }
        way
    }

    /// What should be seen, best first.
    fn preferences(rules: &[Rule]) -> Vec<Role> {
        let is = |rule| rules.contains(&rule);
        let air: &[Role] = if is(Grounded) { &[] } else { &[Fall] };
        let crouched: &[Role] = match (is(Crouching), is(Moving)) {
            (false, _) => &[],
            (true, false) => &[CrouchIdle, CrouchWalk],
            (true, true) => &[CrouchWalk, CrouchIdle],
        };
        let upright: &[Role] = match (is(Moving), is(Running), is(Sprinting)) {
            (false, ..) => &[],
            (true, false, _) => &[Walk, Run, Sprint],
            (true, true, false) => &[Run, Walk, Sprint],
            (true, true, true) => &[Sprint, Run, Walk],
        };
        [air, crouched, upright, &[Idle]].concat()
    }

    #[test]
    fn no_cast_has_over_twenty_transitions() {
        for cast in subsets(&Role::ALL)
            .iter()
            .filter(|cast| cast.contains(&Idle))
        {
            let links = transitions(|role| cast.contains(&role));
            assert!(links.len() <= 20, "{} for {cast:?}", links.len());
            for role in links.iter().flat_map(|link| [link.from, link.to]) {
                assert!(cast.contains(&role) && !role.plays_once(), "{role:?}");
            }
        }
    }

    #[test]
    fn every_machine_comes_to_rest_in_the_right_state_within_four_ticks() {
        for (cast, links) in machines() {
            let reversed = Vec::from_iter(links.iter().rev().cloned());
            for rules in subsets(&[Grounded, Moving, Crouching, Running, Sprinting]) {
                let implies = |a, b| !rules.contains(&a) || rules.contains(&b);
                let can_happen = implies(Sprinting, Running) && implies(Running, Moving);
                let right = preferences(&rules)
                    .into_iter()
                    .find(|role| cast.contains(role));
                for &start in &cast {
                    let ways = [&links, &reversed].map(|links| way(links, start, &rules));
                    let case = format!("{cast:?} from {start:?} with {rules:?}: {ways:?}");
                    // The longest is from a crouch on the spot to a sprint, which no body does at once.
                    assert!(ways[0].len() <= 4, "{case}");
                    for way in ways.iter().filter(|_| can_happen) {
                        assert_eq!(Some(*way.last().unwrap_or(&start)), right, "{case}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_common_change_passes_through_one_other_state_at_most() {
        let standing = &[Grounded][..];
        let walking = &[Grounded, Moving][..];
        let running = &[Grounded, Moving, Running][..];
        let sprinting = &[Grounded, Moving, Running, Sprinting][..];
        let crouching = &[Grounded, Crouching][..];
        let creeping = &[Grounded, Crouching, Moving][..];
        let mut changes = vec![
            (standing, running),
            (standing, crouching),
            (walking, creeping),
            (crouching, creeping),
        ];
        // The first rule is `Grounded`, so the rest are the same motion in the air.
        changes.extend([standing, walking, running, sprinting, crouching].map(|on| (on, &on[1..])));
        changes.extend(changes.clone().into_iter().map(|(a, b)| (b, a)));
        changes.extend([
            (running, creeping),
            (sprinting, creeping),
            (creeping, &creeping[1..]),
        ]);
        for (cast, links) in machines() {
            for (before, after) in &changes {
                let start = way(&links, Idle, before).pop().unwrap_or(Idle);
                let way = way(&links, start, after);
                assert!(
                    way.len() <= 2,
                    "{cast:?} from {start:?} with {after:?}: {way:?}"
                );
            }
        }
    }

    #[test]
    fn no_two_arrows_cross() {
        let side = |link: &Link, role| {
            let (a, b, point) = (cell(link.from), cell(link.to), cell(role));
            (b.0 - a.0) * (point.1 - a.1) - (b.1 - a.1) * (point.0 - a.0)
        };
        let parts = |a: &Link, b: &Link| side(a, b.from) * side(a, b.to) < 0.0;
        for (cast, links) in machines() {
            for (a, b) in links.iter().flat_map(|a| links.iter().map(move |b| (a, b))) {
                assert!(!(parts(a, b) && parts(b, a)), "{cast:?}: {a:?} and {b:?}");
            }
        }
    }
}
