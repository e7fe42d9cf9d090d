//! Finds a navmesh's links.
//!
//! The mesh's border is cut into samples, and those are dealt into patches that are searched in
//! parallel. In a patch, ladders come first, then the crossings that lines from the samples suggest,
//! and last a walk off any edge that still has no link. A crossing is tried only where neither the
//! mesh nor an earlier link does its job.

mod candidates;
mod explore;
mod floor;
mod runner;
mod trial;

use super::{progress::BakeStage, Character, Failure, Triangles};
use crate::{
    geometry::Vec3,
    navigation::{Link, LinkKind, MoveSet, Spot, StillLevel},
};
use candidates::{Candidate, Sample};
use floor::Floor;
use std::collections::BTreeMap;

/// The lengths here are in metres for a person. This is a patch's side.
const PATCH: f32 = 12.0;
/// No link is made where there is a way round within this much to spare, and this much more for
/// each metre of its rank: a long or a slanted leap must save a long way.
const DETOUR: f32 = 1.5;
const DETOUR_PER_RANK: f32 = 1.5;
/// An edge is not walked off this near to a link that does so.
const LINK_SPACING: f32 = 3.0;
/// Between two crossings of which the second would fail as the first has.
const RETRY_SPACING: f32 = 0.5;
/// What each metre of a gap adds to that.
const RETRY_SPACING_PER_GAP: f32 = 0.25;
/// Between two walks off an edge.
const EXPLORING_SPACING: f32 = 1.5;
/// The cosine of 60°. Two headings that differ by more lead off different edges.
const SAME_WAY: f32 = 0.5;
/// Samples for each usual one, at a ladder.
const LADDER_SAMPLES: f32 = 4.0;
/// The share of the floating depth from which the mesh is in water.
const AFLOAT: f32 = 0.95;
/// The cosine of 10°.
const UPRIGHT: f32 = 0.985;

/// What the search reads.
pub struct Site<'a> {
    level: &'a StillLevel,
    character: &'a Character,
    floor: Floor,
}

impl Site<'_> {
    fn is_afloat(&self, feet: Vec3) -> bool {
        let depth = self.character.depth_at(self.level, feet);
        let depths = depth.zip(self.character.float_depth);
        depths.is_some_and(|(depth, floating)| depth >= AFLOAT * floating)
    }
}

#[derive(Default)]
struct Patch {
    samples: Vec<Sample>,
    /// Each with the way to its ladder.
    at_ladders: Vec<(Sample, Vec3)>,
}

pub fn find(
    level: &StillLevel,
    character: &Character,
    mesh: &Triangles,
    stage: BakeStage,
) -> Result<Vec<Link>, Failure> {
    let floor = Floor::new(mesh, character.up, character.radius / 10.0);
    let site = &Site {
        level,
        character,
        floor,
    };
    let found = stage.run(&site.patches(), |patch| {
        let mut search = Search {
            site,
            links: Vec::new(),
            failures: Vec::new(),
        };
        search.run(patch, &stage);
        Vec::from_iter(search.links.into_iter().map(|found| found.link))
    })?;
    Ok(found.concat())
}

impl Site<'_> {
    fn patches(&self) -> Vec<Patch> {
        let (character, scale) = (self.character, self.character.scale());
        let has_ladders = character.skills.moves.includes(MoveSet::CLIMB)
            && self
                .level
                .parts()
                .iter()
                .any(|part| part.solid.rules.is_climbable);
        let mut patches = BTreeMap::<[i32; 3], Patch>::new();
        // Off the origin, where so many floors lie.
        let key = |sample: &Sample| {
            let place = sample.spot.point / (PATCH * scale);
            place.map(|at| (at + 0.4).floor() as i32).into()
        };
        for border in self.floor.borders() {
            for sample in border.samples(scale) {
                patches
                    .entry(key(&sample))
                    .or_default()
                    .samples
                    .push(sample);
            }
            for sample in border
                .samples(scale / LADDER_SAMPLES)
                .filter(|_| has_ladders)
            {
                if let Some(heading) = self.ladder_ahead(&sample) {
                    let patch = patches.entry(key(&sample)).or_default();
                    patch.at_ladders.push((sample, heading));
                }
            }
        }
        patches.into_values().collect()
    }
}

struct Found {
    candidate: Candidate,
    link: Link,
    /// Whether a plain jump seemed enough. Where one has turned out to take hands, the next would too.
    seemed_plain: bool,
}

/// The search of one patch.
struct Search<'a> {
    site: &'a Site<'a>,
    links: Vec<Found>,
    failures: Vec<Candidate>,
}

impl Search<'_> {
    fn run(&mut self, patch: &Patch, stage: &BakeStage) {
        let (site, scale) = (self.site, self.site.character.scale());
        self.try_ladders(patch.at_ladders.clone(), stage);

        let mut candidates = Vec::new();
        for sample in &patch.samples {
            site.candidates(sample, &mut candidates);
        }
        candidates.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        for candidate in candidates.iter().take_while(|_| !stage.is_cancelled()) {
            self.try_candidate(candidate);
        }

        let mut explored = Vec::<Sample>::new();
        for sample in patch.samples.iter().take_while(|_| !stage.is_cancelled()) {
            let is_near = |spot: Spot, way: Vec3, spacing: f32| {
                way.dot(&sample.outward) > SAME_WAY
                    && self.are_near(spot, sample.spot, spacing * scale)
            };
            let mut plain = self
                .links
                .iter()
                .filter(|found| !found.link.jumps)
                .map(|found| &found.candidate);
            let is_served = plain.any(|it| is_near(it.start, it.heading, LINK_SPACING))
                || explored
                    .iter()
                    .any(|it| is_near(it.spot, it.outward, EXPLORING_SPACING));
            if !is_served && site.has_way_on(sample) {
                explored.push(*sample);
                if let Some(found) = site.explore(sample, sample.outward, false) {
                    self.try_candidate(&Candidate { gap: 0.0, ..found });
                }
            }
        }
    }

    /// Those that face a ladder most squarely come first.
    fn try_ladders(&mut self, mut samples: Vec<(Sample, Vec3)>, stage: &BakeStage) {
        let (site, character) = (self.site, self.site.character);
        let squareness = |(sample, heading): &(Sample, Vec3)| {
            let beside = heading.cross(&character.up) * character.radius / 2.0;
            let faces = [beside, -beside].into_iter().filter_map(|offset| {
                let mut shifted = *sample;
                shifted.spot.point += offset;
                site.ladder_ahead(&shifted)
            });
            faces.map(|way| way.dot(heading)).sum::<f32>() + sample.outward.dot(heading)
        };
        samples.sort_by_cached_key(|sample| (-1000.0 * squareness(sample)) as i32);
        for (sample, heading) in samples.iter().take_while(|_| !stage.is_cancelled()) {
            let is_near =
                |spot| self.are_near(spot, sample.spot, EXPLORING_SPACING * character.scale());
            let known = || self.links.iter().map(|found| &found.candidate);
            let is_served =
                known().any(|it| is_near(it.start)) && known().any(|it| is_near(it.end));
            if is_served {
                continue;
            }
            if let Some(up) = site.explore(sample, *heading, true) {
                self.try_candidate(&up);
                self.try_candidate(&up.reversed(character.up));
            }
        }
    }

    fn are_near(&self, a: Spot, b: Spot, spacing: f32) -> bool {
        (a.point - b.point).norm() <= spacing && self.site.floor.is_short_walk(a, b, spacing / 4.0)
    }

    fn try_candidate(&mut self, candidate: &Candidate) {
        let (site, scale) = (self.site, self.site.character.scale());
        let (start, end) = (candidate.start, candidate.end);
        let spacing = RETRY_SPACING * scale + RETRY_SPACING_PER_GAP * candidate.gap;
        let is_repeat = |failed: &Candidate| {
            let apart = [
                failed.start.point - start.point,
                failed.end.point - end.point,
            ];
            !failed.is_by_ladder && apart.iter().all(|it| it.norm() < spacing)
        };
        let is_served = |jumps: bool| {
            let stand_ins = self.stand_ins(candidate, jumps);
            let detour = DETOUR * scale + DETOUR_PER_RANK * candidate.rank;
            // A wide chasm gets a row of straight links, so that nobody runs far along it.
            let is_straight = candidate.rank == candidate.gap && site.is_level(candidate);
            match is_straight {
                true => {
                    site.floor.is_short_walk(start, end, detour)
                        || site
                            .floor
                            .is_short_way(start, end, DETOUR * scale, &stand_ins)
                }
                false => site.floor.is_short_way(start, end, detour, &stand_ins),
            }
        };
        if is_served(false) || self.failures.iter().any(is_repeat) {
            return;
        }
        let styles = site.styles(candidate, || !is_served(true));
        if !styles.is_empty() {
            let seemed_plain = site.is_plain_jump(candidate);
            let mut verified = styles.into_iter().filter_map(|style| site.verify(style));
            let mut link = verified.next();
            // A faster or an earlier jump may do with no hands, and so serves every follower.
            if seemed_plain && link.is_some_and(|link| link.takes_hands()) {
                link = verified.find(|link| !link.takes_hands()).or(link);
            }
            match link.filter(|link| !self.repeats_ladder(candidate, link)) {
                Some(link) => self.links.push(Found {
                    candidate: *candidate,
                    link,
                    seemed_plain,
                }),
                None => self.failures.push(*candidate),
            }
        }
    }

    /// A drop or a jump beside a ladder may turn out to take that ladder.
    fn repeats_ladder(&self, candidate: &Candidate, link: &Link) -> bool {
        let ladders = self
            .links
            .iter()
            .filter(|it| it.link.kind == LinkKind::Climb);
        let ladders = Vec::from_iter(ladders.map(|it| [it.candidate.start, it.candidate.end]));
        let detour = DETOUR * self.site.character.scale();
        link.kind == LinkKind::Climb
            && self
                .site
                .floor
                .is_short_way(candidate.start, candidate.end, detour, &ladders)
    }

    /// The links that could do a candidate's job between them. They must take no more than it
    /// would, since some followers can do less, and must not lead down through a pit.
    fn stand_ins(&self, candidate: &Candidate, jumps: bool) -> Vec<[Spot; 2]> {
        let (site, up) = (self.site, self.site.character.up);
        let (start, end) = (candidate.start.point, candidate.end.point);
        let lowest = start.dot(&up).min(end.dot(&up)) - site.character.height / 4.0;
        let takes_moves = jumps && !site.is_plain_jump(candidate);
        let is_wet = site.is_afloat(start) || site.is_afloat(end);
        let fits = |found: &&Found| {
            let (known, link) = (&found.candidate, &found.link);
            let is_as_easy = match link.kind {
                LinkKind::Walk | LinkKind::Drop => !candidate.is_by_ladder,
                LinkKind::Jump => jumps,
                LinkKind::Mantle | LinkKind::Vault => takes_moves || jumps && found.seemed_plain,
                LinkKind::Swim => is_wet,
                LinkKind::Climb => !known.is_by_ladder || candidate.is_by_ladder || takes_moves,
            };
            is_as_easy && link.end.dot(&up) >= lowest
        };
        let links = self.links.iter().filter(fits);
        links
            .map(|it| [it.candidate.start, it.candidate.end])
            .collect()
    }
}
