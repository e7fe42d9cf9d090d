//! One scene's store of the geometry that the engine bakes: meshes, terrain and polyhedra.
//!
//! It is read from physics itself, a cube at a time as characters come near, so it never depends on
//! the nodes that a collider was made from. It is thrown away when the engine bakes anew.

mod cells;

mod volumes;

use crate::{
    engine::quirks::{
        query_filters::for_each_collider_in, shape_probe::Probe, shape_reader::Reader, sync_flags,
    },
    geometry::Piece,
};
use cells::Cells;
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
    },
};
use parry3d::bounding_volume::Aabb;
use std::cell::RefCell;
use volumes::Volumes;

/// Ticks for which a collider, or a part of a large collider, is kept once nobody is near it. A kept
/// collider costs a check in every tick.
const KEPT_FOR: u32 = 600;
/// How many emptied stores are kept for their memory.
const SPARES: usize = 8;

struct BakedCollider {
    cells: Cells,
    is_polyhedron: bool,
    /// The step before which the collider was first seen with its present shape.
    known_since: u64,
    /// The region of the world in which physics last showed the collider.
    seen_in: Aabb,
    unseen_for: u32,
    /// Whether physics is known to have the collider now, and to keep it unchanged through the coming
    /// step.
    is_lasting: bool,
}

#[derive(Default)]
pub struct BakedGeometry {
    colliders: FxHashMap<Handle<Node>, BakedCollider>,
    /// How many steps there have been.
    steps: u64,
    spares: Vec<Cells>,
    probe: Probe,
    volumes: RefCell<Volumes>,
    /// Scratch memory for [`Self::watch`].
    regions: Vec<(Handle<Node>, Aabb)>,
}

/// False for a collider that the coming step will bake again, or leave out.
fn keeps_its_shape(graph: &Graph, collider: Handle<Node>) -> bool {
    let collider = graph.try_get_of_type::<Collider>(collider);
    collider
        .is_ok_and(|c| c.is_globally_enabled() && !sync_flags::awaits_sync(c, sync_flags::SHAPE))
}

impl BakedGeometry {
    /// Notes that physics has a baked collider in this `region` of the world.
    pub fn note(&mut self, collider: Handle<Node>, shape: &ColliderShape, region: Aabb) {
        let baked = self
            .colliders
            .entry(collider)
            .or_insert_with(|| BakedCollider {
                cells: self.spares.pop().unwrap_or_default(),
                is_polyhedron: matches!(shape, ColliderShape::Polyhedron(_)),
                known_since: self.steps,
                seen_in: region,
                unseen_for: 0,
                is_lasting: false,
            });
        baked.seen_in = region;
        baked.unseen_for = 0;
    }

    /// Cubic metres, for a collider that is baked from meshes.
    pub fn volume_of(&self, graph: &Graph, collider: &Collider) -> f32 {
        self.volumes.borrow_mut().of(graph, collider)
    }

    /// For a noted collider, a number that changes when it may have been baked again.
    pub fn known_since(&self, collider: Handle<Node>) -> Option<u64> {
        Some(self.colliders.get(&collider)?.known_since)
    }

    /// Calls `found` with each piece of a noted collider that may reach into `region`, which is in
    /// the collider's space.
    pub fn for_each_piece(
        &mut self,
        graph: &Graph,
        collider: Handle<Node>,
        region: &Aabb,
        mut found: impl FnMut(&Piece),
    ) {
        let is_sound = (region.mins + region.maxs).length().is_finite();
        let Some(baked) = self.colliders.get_mut(&collider).filter(|_| is_sound) else {
            return;
        };
        let mut reader = Reader {
            graph,
            collider,
            is_polyhedron: baked.is_polyhedron,
            seen_in: &baked.seen_in,
            probe: &mut self.probe,
            pose: None,
        };
        baked.cells.for_each(&mut reader, region, &mut found);
    }

    /// Finds out which colliders the coming step will leave as they are. The engine bakes a collider
    /// again after `set_shape`, and after it has been out of physics: linked anew, or disabled.
    pub fn watch(&mut self, graph: &Graph) {
        self.volumes.get_mut().watch(graph);
        self.regions.clear();
        for (collider, baked) in &mut self.colliders {
            baked.is_lasting = false;
            self.regions.push((*collider, baked.seen_in));
        }
        for (collider, region) in &self.regions {
            if !self.colliders[collider].is_lasting {
                for_each_collider_in(graph, region, |present| {
                    if let Some(baked) = self.colliders.get_mut(&present) {
                        baked.is_lasting = true;
                    }
                });
            }
        }
        for (handle, baked) in &mut self.colliders {
            baked.is_lasting &= keeps_its_shape(graph, *handle);
        }
    }

    /// Call after each step. Without `was_watched`, anything may have been baked again.
    pub fn drop_outdated(&mut self, was_watched: bool) {
        self.steps += 1;
        let outdated = self.colliders.extract_if(|_, baked| {
            baked.unseen_for += 1;
            baked.cells.end_step();
            !(was_watched && baked.is_lasting && baked.unseen_for <= KEPT_FOR)
        });
        for (_, BakedCollider { mut cells, .. }) in outdated {
            if self.spares.len() < SPARES && cells.is_small() {
                cells.clear();
                self.spares.push(cells);
            }
        }
    }
}
