//! Tries a crossing in simulation, as ticks of other lengths and a sloppier approach would vary it.

use super::{
    runner::{Record, Runner},
    Site,
};
use crate::{
    geometry::Vec3,
    navigation::{
        pilot::{Order, Pilot, START_TOLERANCE},
        Link, LinkKind, MoveSet, Skills,
    },
};

/// Seconds with no progress that end a trial. A hang pauses for 0.3 s.
const PATIENCE: f32 = 0.45;
/// Seconds in which a character must come to rest at the end, and still be on its feet.
const STOPPING_TIME: f32 = 0.1;
/// The share of its speed at which a crossing must work to be taken at any speed.
const SLOWLY: f32 = 0.35;
/// Radii from its end within which a jump must come down.
const NEAR_END: f32 = 4.0;
/// Metres for a person that any link counts as longer by, so that a walk which is nearly as short
/// is preferred. Each metre of a fall adds the share.
const RELUCTANCE: f32 = 1.0;
const DROP_RELUCTANCE: f32 = 0.5;

struct Variation {
    hertz: f32,
    /// Radii to the right of the link's line.
    beside: f32,
    /// Radii short of the start at which the character sets out.
    behind: f32,
    /// Seconds by which the jump is late.
    delay: f32,
    /// Whether a link with no speed of its own is taken slowly.
    is_slow: bool,
    /// Whether the character is already running at the start.
    is_running: bool,
}

/// The cheapest come first, since most crossings that fail do so at once.
const VARIATIONS: [Variation; 3] = [
    Variation {
        hertz: 30.0,
        beside: 0.0,
        behind: 0.0,
        delay: 0.0,
        is_slow: false,
        is_running: false,
    },
    Variation {
        hertz: 30.0,
        beside: -START_TOLERANCE,
        behind: START_TOLERANCE / 2.0,
        delay: 0.015,
        is_slow: true,
        is_running: false,
    },
    Variation {
        hertz: 144.0,
        beside: START_TOLERANCE,
        behind: 0.0,
        delay: -0.025,
        is_slow: false,
        is_running: true,
    },
];

impl Site<'_> {
    /// The link with what it takes filled in, if the character completes it in every variation.
    pub fn verify(&self, mut link: Link) -> Option<Link> {
        let mut records = Vec::new();
        for variation in &VARIATIONS {
            let record = self.run(&link, variation).or_else(|| {
                if !variation.is_slow || link.needs.speed > 0.0 {
                    return None;
                }
                link.needs.speed = self.character.config.move_speed;
                self.run(&link, variation)
            });
            let record = record.filter(|record| record.drop <= self.character.max_drop)?;
            // A ledge that is caught in one run and cleared in another is a near thing.
            if records
                .first()
                .is_some_and(|first: &Record| first.moves != record.moves)
            {
                return None;
            }
            records.push(record);
        }
        let link = self.described(link, &records);
        // To step into a gap and catch its far side is no way to cross it.
        (link.jumps || !link.takes_hands()).then_some(link)
    }

    fn run(&self, link: &Link, variation: &Variation) -> Option<Record> {
        let character = self.character;
        let own_pace = character.config.move_speed * if variation.is_slow { SLOWLY } else { 1.0 };
        let pace = if link.needs.speed > 0.0 {
            link.needs.speed
        } else {
            own_pace
        };
        let aside = link.heading.cross(&character.up) * variation.beside * character.radius;
        let varied = Link {
            edge: link.edge + pace * variation.delay,
            ..*link
        };
        let dt = 1.0 / variation.hertz;
        let behind = link.heading * variation.behind * character.radius;
        let mut runner = Runner::at(self, link.start + aside - behind, pace, dt);
        if variation.is_running {
            runner.set_velocity(link.heading * pace);
        }
        let mut pilot = Pilot::default();
        loop {
            let body = runner.body();
            // A gravity zone has turned the character away from its navmesh.
            if body.up.dot(&character.up) < super::UPRIGHT {
                return None;
            }
            // One that scrambles to the end has been lucky.
            let Record {
                landings, starts, ..
            } = runner.record;
            let is_short = (link.end - body.feet).norm() > NEAR_END * character.radius;
            if landings > 1
                || starts > 1
                || link.jumps && landings == 1 && body.is_settled && is_short
            {
                return None;
            }
            match pilot.advance(&varied, &body, PATIENCE, dt) {
                Order::Move { steering, jumps } => {
                    runner.tick(steering.velocity.cap_magnitude(steering.limit / dt), jumps)
                }
                Order::Done => break,
                Order::Failed => return None,
            }
        }
        let record = runner.record;
        for _ in 0..(STOPPING_TIME / dt).round() as usize {
            runner.tick(Vec3::zeros(), false);
        }
        runner.body().is_settled.then_some(record)
    }

    fn described(&self, link: Link, records: &[Record]) -> Link {
        let (character, skills) = (self.character, self.character.skills);
        let any = |test: fn(&Record) -> bool| records.iter().any(test);
        let mut moves = records[0].moves;
        if self.is_afloat(link.start) || self.is_afloat(link.end) {
            moves = moves.with(MoveSet::SWIM);
        }
        let kinds = [
            (LinkKind::Climb, moves.includes(MoveSet::CLIMB)),
            (LinkKind::Swim, moves.includes(MoveSet::SWIM)),
            (LinkKind::Vault, moves.includes(MoveSet::VAULT)),
            (LinkKind::Mantle, moves != MoveSet::NONE),
            (LinkKind::Jump, link.jumps),
            (LinkKind::Drop, any(|record| record.has_fallen)),
        ];
        let kind = kinds.into_iter().find(|(_, is_it)| *is_it);
        let drop = records.iter().map(|record| record.drop).fold(0.0, f32::max);
        let walked = records[0].seconds * character.config.move_speed;
        let reluctance = RELUCTANCE * character.scale() + DROP_RELUCTANCE * drop;
        let if_needed = |is_needed: bool, value: f32| if is_needed { value } else { 0.0 };
        let needs = Skills {
            moves,
            jump_height: if_needed(any(|record| record.has_jumped), skills.jump_height),
            speed: link.needs.speed,
            mantle_height: if_needed(moves.includes(MoveSet::MANTLE), skills.mantle_height),
            vault_height: if_needed(moves.includes(MoveSet::VAULT), skills.vault_height),
        };
        Link {
            kind: kind.map_or(LinkKind::Walk, |(kind, _)| kind),
            drop,
            cost: walked.max((link.end - link.start).norm()) + reluctance,
            needs,
            ..link
        }
    }
}
