//! Gives the characters that are bound for one destination a place each, in rings round it.
//!
//! One that is alone walks straight at the destination. Otherwise each that comes near claims the nearest
//! free place of the innermost ring that has one. A ring's places are spread evenly over it, however
//! few there are to fill it.

use crate::{
    geometry::{angle_about, direction, horizontal, turn_about, Vec3},
    navigation::{Agent, NavigationMesh, Spot},
};
use fyrox::{core::visitor::prelude::*, fxhash::FxHashMap};
use std::f32::consts::{PI, TAU};

/// Radii of gap between two places, and between a place and the target.
const GAP: f32 = 0.35;
/// Radii round each end of a ladder that are left free for those who follow.
const LADDER_ROOM: f32 = 4.0;
/// Those who find no place in this many rings gather behind the others.
const RINGS: u32 = 4;
/// How many places of a very wide ring are tried.
const MOST_TRIED: f32 = 32.0;
/// Radii from its place at which a character has got there.
const AT_PLACE: f32 = 0.25;
/// Radii outside the first ring at which a character claims a place,
const CLAIMING: f32 = 16.0;
/// and at which it has been left behind and gives its place up.
const LEFT_BEHIND: f32 = 24.0;
/// Radii by which the destination must move for a place to be looked at again.
const MOVED: f32 = 2.0;
/// A character tries to get to its place for this many times as long as the walk round would take
/// with nobody in the way. Then it gathers behind the others.
const PATIENCE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Destination {
    pub point: Vec3,
    /// The radius of the character that stands there, or zero.
    pub radius: f32,
}

/// A character's share of the room round its destination.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Place {
    /// Horizontal, from the destination. `None` for a character that has no place.
    offset: Option<Vec3>,
    ring: u32,
    /// True if the character walks straight at the destination, and only keeps others off its place.
    is_direct: bool,
    /// Where the destination was when the place was last looked at.
    checked_at: Vec3,
    /// How many were bound for the destination when the place was claimed.
    chasers: u32,
    /// Seconds for which the character has been on its way since it was last looked at.
    seconds: f32,
}

impl Place {
    /// From the destination to the point that the character is to walk to.
    pub fn detour(&self) -> Option<Vec3> {
        self.offset.filter(|_| !self.is_direct)
    }

    /// How near to its [`Self::detour`] a character of this radius is to stop.
    pub fn stopping_distance(radius: f32) -> f32 {
        AT_PLACE * radius
    }

    pub fn shift(&mut self, shift: Vec3) {
        self.checked_at += shift;
    }
}

/// A character that is bound for somewhere.
#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
pub struct Chaser {
    pub goal: Vec3,
    pub radius: f32,
    pub place: Option<Place>,
    /// Whether it has come as near as it will.
    pub is_there: bool,
}

/// The chasers of a scene, by their ids.
#[derive(Debug, Default)]
pub struct Chasers {
    /// Each with whether it has been heard of since the last tick began.
    all: FxHashMap<u32, (Chaser, bool)>,
    /// Whether one has gone or has a new destination, in this tick and in the last.
    has_lost_one: [bool; 2],
    /// The places round one destination: each one's offset, ring and radius.
    taken: Vec<(Vec3, u32, f32)>,
}

impl Chasers {
    pub fn begin_tick(&mut self) {
        let count = self.all.len();
        self.all.retain(|_, (_, is_fresh)| std::mem::take(is_fresh));
        self.has_lost_one = [self.all.len() < count, self.has_lost_one[0]];
    }

    pub fn publish(&mut self, id: u32, chaser: Chaser) {
        if let Some((before, _)) = self.all.insert(id, (chaser, true)) {
            self.has_lost_one[0] |= before.place.is_some() && chaser.place.is_none();
        }
    }

    pub fn includes(&self, id: u32) -> bool {
        self.all.contains_key(&id)
    }

    /// Whether the character `id` has come as near as it will to within `distance` of the `goal`.
    pub fn waits_at(&self, id: u32, goal: Vec3, distance: f32) -> bool {
        let chaser = self.all.get(&id);
        chaser.is_some_and(|(it, _)| it.is_there && (it.goal - goal).norm() <= distance)
    }

    /// Notes the places that others have round a destination. Returns how many are bound for it.
    fn gather(&mut self, agent: &Agent, to: Destination) -> u32 {
        self.taken.clear();
        let mut count = 1;
        for (other, (chaser, _)) in &self.all {
            if *other != agent.id && (chaser.goal - to.point).norm() <= agent.radius.max(to.radius)
            {
                count += 1;
                let place = chaser
                    .place
                    .and_then(|place| Some((place.offset?, place.ring, chaser.radius)));
                self.taken.extend(place);
            }
        }
        count
    }

    /// Claims, keeps or gives up a character's `place`. While the character is on its way, `approach`
    /// is the metres that it has to go, and the point from which it comes at the destination.
    pub fn update_place(
        &mut self,
        place: &mut Option<Place>,
        agent: &Agent,
        mesh: &NavigationMesh,
        to: Destination,
        approach: Option<(f32, Vec3)>,
        dt: f32,
    ) {
        let (radius, up) = (agent.radius, agent.axes.up);
        let first_ring = ring_radius(agent, to, 0);
        let distance = (agent.feet - to.point).norm();
        place.take_if(|_| distance > first_ring + LEFT_BEHIND * radius);
        let Some(held) = place else {
            if let Some((_, from)) =
                approach.filter(|(metres, _)| *metres < first_ring + CLAIMING * radius)
            {
                *place = Some(self.claim(agent, mesh, to, from));
            }
            return;
        };
        held.seconds += if approach.is_some() { dt } else { 0.0 };
        if held.is_direct && distance < first_ring + radius {
            let bearing = direction(horizontal(agent.feet - to.point, up));
            held.offset = bearing.map(|bearing| bearing * first_ring).or(held.offset);
        }
        let walk_round = CLAIMING * radius + PI * ring_radius(agent, to, held.ring);
        let has_moved = (to.point - held.checked_at).norm() > MOVED * radius;
        let is_outside = held.ring > 0 || held.offset.is_none();
        let may_move_in = is_outside
            && (has_moved || self.has_lost_one[1] && self.gather(agent, to) < held.chasers);
        let is_off_mesh = || {
            held.detour().is_some_and(|offset| {
                !Room::round(agent, mesh, to).is_some_and(|room| room.has(offset))
            })
        };
        if may_move_in && distance < ring_radius(agent, to, RINGS) || has_moved && is_off_mesh() {
            *held = self.claim(agent, mesh, to, agent.feet);
        } else if has_moved {
            (held.checked_at, held.seconds) = (to.point, 0.0);
        } else if held.seconds * agent.top_speed > PATIENCE * walk_round && !held.is_direct {
            held.offset = None;
        }
    }

    fn claim(
        &mut self,
        agent: &Agent,
        mesh: &NavigationMesh,
        to: Destination,
        from: Vec3,
    ) -> Place {
        let chasers = self.gather(agent, to);
        let axes = &agent.axes;
        let bearing = direction(horizontal(from - to.point, axes.up)).unwrap_or(axes.first);
        let mut place = Place {
            checked_at: to.point,
            chasers,
            ..Default::default()
        };
        if chasers == 1 {
            place.offset = Some(bearing * ring_radius(agent, to, 0));
            place.is_direct = true;
        } else if let Some(room) = Room::round(agent, mesh, to) {
            let free = (0..RINGS)
                .find_map(|ring| Some((self.free_place(&room, to, ring, bearing, chasers)?, ring)));
            if let Some((offset, ring)) = free {
                (place.offset, place.ring) = (Some(offset), ring);
            }
        }
        place
    }

    /// The free place of a ring that is nearest to a `bearing`.
    fn free_place(
        &self,
        room: &Room,
        to: Destination,
        ring: u32,
        bearing: Vec3,
        chasers: u32,
    ) -> Option<Vec3> {
        let (agent, up) = (room.agent, room.agent.axes.up);
        let radius = ring_radius(agent, to, ring);
        let spacing = (2.0 + GAP) * agent.radius;
        let fitting = (PI / (spacing / (2.0 * radius)).min(1.0).asin()).floor();
        let further_in = self
            .taken
            .iter()
            .filter(|(_, other, _)| *other < ring)
            .count();
        let even = fitting.min(chasers as f32 - further_in as f32).max(1.0);

        let in_ring = self.taken.iter().filter(|(_, other, _)| *other == ring);
        let angles = in_ring.map(|(offset, ..)| angle_about(bearing, *offset, up));
        let neighbour = angles.min_by(|a, b| (a.abs().total_cmp(&b.abs())).then(a.total_cmp(b)));
        let is_free = |offset: &Vec3| {
            let is_apart = |(other, _, width): &(Vec3, u32, f32)| {
                (other - offset).norm() >= agent.radius * (1.0 + GAP / 2.0) + width
            };
            self.taken.iter().all(is_apart) && room.has(*offset)
        };
        // Evenly spread if the mesh allows, and otherwise wherever there is room.
        [even, 2.0 * fitting.min(MOST_TRIED)]
            .into_iter()
            .find_map(|count| {
                let step = TAU / count;
                let first = neighbour.map_or(0.0, |angle| angle - step * (angle / step).round());
                let towards = -first.signum();
                let angles = (0..count as u32).map(|index| {
                    let hand = if index % 2 == 1 { towards } else { -towards };
                    first + hand * step * index.div_ceil(2) as f32
                });
                angles
                    .map(|angle| turn_about(up, angle) * bearing * radius)
                    .find(is_free)
            })
    }
}

/// Metres from a destination.
fn ring_radius(agent: &Agent, to: Destination, ring: u32) -> f32 {
    let touching = match to.radius > 0.0 {
        true => to.radius + (1.0 + GAP) * agent.radius,
        false => 0.0,
    };
    let first = touching.max(agent.stopping_distance - AT_PLACE * agent.radius);
    first + ring as f32 * (2.0 + GAP) * agent.radius
}

/// The mesh round a destination.
struct Room<'a> {
    agent: &'a Agent,
    mesh: &'a NavigationMesh,
    point: Vec3,
    spot: Spot,
}

impl<'a> Room<'a> {
    fn round(agent: &'a Agent, mesh: &'a NavigationMesh, to: Destination) -> Option<Self> {
        let spot = mesh.locate(to.point, &agent.axes)?;
        let point = to.point;
        Some(Self {
            agent,
            mesh,
            point,
            spot,
        })
    }

    /// Whether a character can stand at this offset, in sight of the destination.
    fn has(&self, offset: Vec3) -> bool {
        let axes = &self.agent.axes;
        let place = self.mesh.trace(self.spot, self.point + offset, axes);
        // The border of a mesh that was drawn by hand may be at the wall itself.
        let margin = (self.agent.radius - self.mesh.inset()).max(0.0);
        let has_margin = |way: Vec3| {
            self.mesh
                .trace(place.end, place.end.point + way * margin, axes)
                .share
                == 1.0
        };
        place.share == 1.0
            && !self
                .mesh
                .is_at_ladder(place.end.point, LADDER_ROOM * self.agent.radius)
            && axes.height(place.end.point - self.spot.point).abs() < self.agent.height / 2.0
            && [axes.first, axes.second, -axes.first, -axes.second]
                .into_iter()
                .all(has_margin)
    }
}
