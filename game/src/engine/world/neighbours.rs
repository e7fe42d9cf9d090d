//! What the characters of a scene know of each other.

use crate::{
    engine::{is_dynamic, nodes},
    geometry::{Capsule, Vec3},
    sim::{BodyKind, Neighbour},
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{graph::Graph, node::Node},
};

/// Where a character's capsule stands.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// The ground under its middle, in world space.
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Stance {
    /// For a capsule whose `foot` is in world space.
    pub fn new(foot: Vec3, shape: &Capsule, up: Vec3) -> Self {
        Self {
            feet: shape.feet(foot, up),
            radius: shape.radius,
            height: shape.length(),
        }
    }

    pub fn read(
        graph: &Graph,
        body: Handle<Node>,
        capsule: Handle<Node>,
        up: Vec3,
    ) -> Option<Self> {
        let (foot, shape) = Capsule::read(graph, capsule, up)?;
        Some(Self::new(
            nodes::world_position(graph, body) + foot,
            &shape,
            up,
        ))
    }
}

/// What a character tells of itself after its update.
#[derive(Clone, Copy)]
struct Published {
    character: Neighbour,
    /// Where that update takes it.
    stance: Stance,
    tick: u64,
}

/// Each character by its body.
#[derive(Default)]
pub struct Neighbours {
    all: FxHashMap<Handle<Node>, Published>,
    /// It stays on, since a replay may see a shove that is over.
    has_seen_shove: bool,
}

impl Neighbours {
    pub fn publish(&mut self, body: Handle<Node>, character: Neighbour, stance: Stance, tick: u64) {
        self.has_seen_shove |= character.shove.velocity != Vec3::zeros();
        self.all.insert(
            body,
            Published {
                character,
                stance,
                tick,
            },
        );
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.all.retain(|_, published| published.tick >= tick);
    }

    /// The characters that their scripts move, where they were as the `tick` of `dt` seconds began.
    pub fn active(
        &self,
        tick: u64,
        dt: f32,
    ) -> impl Iterator<Item = (Handle<Node>, &Neighbour, Stance)> {
        let active = self
            .all
            .iter()
            .filter(|(_, published)| published.character.is_active);
        active.map(move |(body, published)| {
            let (character, mut stance) = (&published.character, published.stance);
            if published.tick == tick {
                stance.feet -= (character.mean_velocity + character.ground_velocity) * dt;
            }
            (*body, character, stance)
        })
    }

    /// Whether any character has ever shoved in this scene.
    pub fn has_seen_shove(&self) -> bool {
        self.has_seen_shove
    }

    /// The velocity at which the character on `body` shoves others.
    pub fn shove_of(&self, body: Handle<Node>) -> Vec3 {
        self.all.get(&body).map_or(Vec3::zeros(), |published| {
            published.character.shove.velocity
        })
    }

    /// The character on `body` as the character `from` sees it, and the tick of its last update.
    pub fn get(&self, body: Handle<Node>, from: Handle<Node>) -> Option<(Neighbour, u64)> {
        let Published {
            character, tick, ..
        } = *self.all.get(&body)?;
        // Any fixed order will do.
        let has_right_of_way = body.index() < from.index();
        Some((
            Neighbour {
                has_right_of_way,
                ..character
            },
            tick,
        ))
    }

    /// True for a dynamic body that no movement script is moving.
    pub fn is_loose(&self, graph: &Graph, body: Handle<Node>) -> bool {
        is_dynamic(graph, body)
            && self
                .all
                .get(&body)
                .is_none_or(|published| !published.character.is_active)
    }

    pub fn kind_of(&self, graph: &Graph, body: Handle<Node>) -> BodyKind {
        if !is_dynamic(graph, body) {
            BodyKind::Level
        } else if self.all.contains_key(&body) {
            BodyKind::Character
        } else {
            BodyKind::Prop
        }
    }
}
