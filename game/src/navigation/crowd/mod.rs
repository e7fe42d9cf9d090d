//! Getting round other characters and things that the navmesh does not show.

mod obstacle;
mod places;
mod skirt;
mod swerve;
#[cfg(test)]
mod tests;

pub use obstacle::Obstacle;
pub use places::{Chaser, Chasers, Destination, Place};
pub use skirt::{skirt, Leg, Skirt};
pub use swerve::swerve;

use super::{Agent, Axes};
use crate::geometry::Vec3;
use fyrox::{core::arrayvec::ArrayVec, fxhash::FxHashMap};

/// How many of the nearest characters one character looks at.
pub const MAX_NEAR: usize = 12;
/// The side of a cell of the grid, in the mean radii of the crowd.
const CELL: f32 = 10.0;
/// The most cells from its own at which a character looks.
const MAX_CELLS: f32 = 3.0;

/// A character, as the others see it.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub id: u32,
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
    pub velocity: Vec3,
    /// False for one that stands, and does not mean to move.
    pub is_walking: bool,
    /// Whether it does its share of the swerving.
    pub swerves: bool,
}

pub type Near = ArrayVec<Member, MAX_NEAR>;

/// The characters of a scene, in a grid. Its memory is reused from tick to tick.
#[derive(Debug, Default)]
pub struct Crowd {
    /// Each with the index of the one before it in its cell.
    members: Vec<(Member, Option<u32>)>,
    /// The index of the last member of each cell.
    cells: FxHashMap<[i32; 2], u32>,
    /// The grid's axes, and the metres along a cell's side.
    grid: Option<(Axes, f32)>,
}

impl Crowd {
    pub fn fill(&mut self, members: impl Iterator<Item = Member>, axes: Axes) {
        self.members.clear();
        self.cells.clear();
        self.members.extend(members.map(|member| (member, None)));
        let radii: f32 = self.members.iter().map(|(member, _)| member.radius).sum();
        let side = CELL * radii / self.members.len() as f32;
        self.grid = (side > 0.0).then_some((axes, side));
        for (index, (member, before)) in (0..).zip(&mut self.members) {
            let cell = (axes.flat(member.feet) / side).map(|along| along.floor() as i32);
            *before = self.cells.insert(cell.into(), index);
        }
    }

    /// The others on the floor of a character within `range` metres, the nearest first.
    pub fn near(&self, agent: &Agent, range: f32) -> Near {
        let Some((axes, side)) = self.grid else {
            return Near::new();
        };
        let middle = axes.flat(agent.feet) / side;
        let cells = |along: f32| {
            let reach = (range / side).min(MAX_CELLS);
            (along - reach).floor() as i32..=(along + reach).floor() as i32
        };
        let mut nearest = ArrayVec::<(f32, u32), MAX_NEAR>::new();
        let mut limit = range * range;
        for cell in cells(middle.x).flat_map(|x| cells(middle.y).map(move |y| [x, y])) {
            let mut next = self.cells.get(&cell).copied();
            while let Some(index) = next {
                let (member, before) = &self.members[index as usize];
                next = *before;
                let offset = member.feet - agent.feet;
                let distance = offset.norm_squared();
                if distance >= limit || member.id == agent.id {
                    continue;
                }
                if (-member.height..agent.height).contains(&agent.axes.height(offset)) {
                    nearest.truncate(MAX_NEAR - 1);
                    let rank = nearest.partition_point(|(other, _)| *other <= distance);
                    nearest.insert(rank, (distance, index));
                    if nearest.is_full() {
                        limit = nearest[MAX_NEAR - 1].0;
                    }
                }
            }
        }
        nearest
            .iter()
            .map(|(_, index)| self.members[*index as usize].0)
            .collect()
    }
}
