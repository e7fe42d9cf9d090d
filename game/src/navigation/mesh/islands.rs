//! Which parts of a mesh lead to which, so that no search has to flood one to find that out.

use super::{NavigationMesh, PlacedLink, Side};
use crate::navigation::Abilities;

/// An island is a set of triangles that are joined by their edges.
#[derive(Debug)]
pub(super) struct Islands {
    /// For each triangle.
    island: Vec<u32>,
    /// For each island, the indices of the links that lead from it to another.
    exits: Vec<Vec<u32>>,
}

impl Islands {
    pub fn new(next_side: &[Side]) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut island = vec![UNSEEN; next_side.len() / 3];
        let mut count = 0;
        let mut front = Vec::new();
        for first in 0..island.len() {
            if island[first] != UNSEEN {
                continue;
            }
            front.push(first);
            while let Some(triangle) = front.pop() {
                if std::mem::replace(&mut island[triangle], count) == UNSEEN {
                    let sides = &next_side[3 * triangle..][..3];
                    front.extend(sides.iter().map(|side| *side as usize / 3));
                }
            }
            count += 1;
        }
        let exits = vec![Vec::new(); count as usize];
        Self { island, exits }
    }

    pub fn join(&mut self, links: &[PlacedLink]) {
        for (index, link) in (0..).zip(links) {
            let from = self.of(link.start.triangle);
            if from != self.of(link.end.triangle) {
                self.exits[from as usize].push(index);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.exits.len()
    }

    pub fn of(&self, triangle: u32) -> u32 {
        self.island[triangle as usize]
    }
}

/// The islands that a character can get to from one of them. It is kept to reuse its memory.
#[derive(Debug, Default)]
pub struct Reach {
    is_reached: Vec<bool>,
    reached: Vec<u32>,
}

impl Reach {
    /// Floods from the island `from` until it gets to the island `to`, and says whether it did.
    pub fn flood(
        &mut self,
        mesh: &NavigationMesh,
        from: u32,
        to: u32,
        abilities: &Abilities,
    ) -> bool {
        for island in self.reached.drain(..) {
            self.is_reached[island as usize] = false;
        }
        self.is_reached.resize(mesh.islands.count(), false);
        self.add(from);
        let mut next = 0;
        while let Some(island) = self.reached.get(next).filter(|_| !self.includes(to)) {
            for exit in &mesh.islands.exits[*island as usize] {
                let placed = mesh.link(*exit);
                if abilities.allow(&placed.link) {
                    self.add(mesh.island_of(placed.end.triangle));
                }
            }
            next += 1;
        }
        self.includes(to)
    }

    fn add(&mut self, island: u32) {
        if !std::mem::replace(&mut self.is_reached[island as usize], true) {
            self.reached.push(island);
        }
    }

    pub fn includes(&self, island: u32) -> bool {
        self.is_reached[island as usize]
    }

    /// How many islands the last flood got to.
    pub fn count(&self) -> usize {
        self.reached.len()
    }
}

impl NavigationMesh {
    pub fn island_of(&self, triangle: u32) -> u32 {
        self.islands.of(triangle)
    }
}
