//! Gives every node a name of its own, since the engine ties instances and clips to nodes by name.
//!
//! A new name depends only on the node's place in the hierarchy, so a model and its clip files get
//! the same ones whatever the order of their nodes, and with or without their meshes.

use crate::import::{content::Content, Repairs};
use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

/// The engine gives this name to a node of its own.
const PLAYER: &str = "AnimationPlayer";

/// The engine tells names apart by this hash alone, and some that differ in a few digits share it.
fn key(name: &str) -> u64 {
    fyrox::fxhash::hash64(name)
}

pub fn inspect<'a>(names: impl Iterator<Item = &'a str>, has_clips: bool, repairs: &mut Repairs) {
    let mut taken = HashSet::new();
    for name in names {
        if name.trim().is_empty() {
            repairs.add("nodes have no names");
        } else if !taken.insert(key(name)) || (has_clips && name == PLAYER) {
            repairs.add("nodes share a name");
        }
    }
}

pub fn make_unique(content: &mut Content) {
    let order = by_importance(content);
    let places = places(content, &order);
    let mut taken = HashSet::from([key(PLAYER)]);
    let mut unnamed = Vec::new();
    for index in order {
        let name = &content.nodes[index].name;
        if name.trim().is_empty() || !taken.insert(key(name)) {
            unnamed.push(index);
        }
    }
    for index in unnamed {
        let node = &mut content.nodes[index];
        let stem = match node.name.trim() {
            "" => "Node",
            name => name,
        };
        let mut number = places[index];
        while !taken.insert(key(&format!("{stem} {number}"))) {
            number = number.wrapping_add(1);
        }
        node.name = format!("{stem} {number}");
    }
}

/// Bones before meshes, and large branches before small ones. The first with a name keeps it.
fn by_importance(content: &Content) -> Vec<usize> {
    let nodes = &content.nodes;
    let mut bones_below = vec![0_usize; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            bones_below[parent] += bones_below[index];
            if node.mesh.is_none() {
                bones_below[parent] += 1;
            }
        }
    }
    let mut order: Vec<_> = (0..nodes.len()).collect();
    order.sort_by_key(|i| (Reverse(bones_below[*i]), nodes[*i].mesh.is_some()));
    order
}

/// A number for each node, from its parent's, its name and its rank among siblings of that name.
fn places(content: &Content, order: &[usize]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    let mut counts = HashMap::new();
    for index in order {
        let node = &content.nodes[*index];
        let count = counts.entry((node.parent, &node.name)).or_insert(0);
        ranks[*index] = *count;
        *count += 1;
    }
    let mut places: Vec<u32> = Vec::new();
    for (node, rank) in content.nodes.iter().zip(ranks) {
        let parent = node.parent.map_or(0, |parent| places[parent]);
        let place = format!("{parent}/{}/{rank}", node.name);
        places.push(crc32fast::hash(place.as_bytes()));
    }
    places
}
