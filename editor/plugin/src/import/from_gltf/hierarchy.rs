//! Puts a glTF's nodes in order, and leaves out those that its default scene does not use.

use super::document::{index, items, File};
use crate::import::{
    limits::{self, damaged, MAX_DEPTH},
    Cause, Repairs,
};

pub struct Hierarchy<'a> {
    /// Each with its parent's place in this list, which is before its own.
    pub nodes: Vec<(gltf::Node<'a>, Option<usize>)>,
    /// By the file's numbers for the nodes: the place in that list.
    places: Vec<Option<usize>>,
    /// By the file's numbers for the nodes.
    in_scene: Vec<bool>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(file: &'a File, repairs: &mut Repairs) -> Result<Self, Cause> {
        let all: Vec<_> = file.document.nodes().collect();
        let tops = tops(&all)?;
        let in_scene = in_scene(file, &all, &tops, repairs);
        // A skin's bones are needed wherever they are.
        let mut is_needed = in_scene.clone();
        let shown = all.iter().filter(|node| in_scene[node.index()]);
        for skin in shown.filter_map(gltf::Node::skin) {
            for joint in skin.joints() {
                is_needed[tops[joint.index()]] = true;
            }
        }

        let mut hierarchy = Self {
            nodes: Vec::new(),
            places: vec![None; all.len()],
            in_scene,
        };
        let is_kept_top =
            |node: &&gltf::Node| tops[node.index()] == node.index() && is_needed[node.index()];
        for top in all.iter().filter(is_kept_top) {
            hierarchy.add(top.clone(), None);
        }
        Ok(hierarchy)
    }

    fn add(&mut self, node: gltf::Node<'a>, parent: Option<usize>) {
        if self.place_of(&node).is_none() {
            let place = Some(self.nodes.len());
            self.places[node.index()] = place;
            self.nodes.push((node.clone(), parent));
            for child in node.children() {
                self.add(child, place);
            }
        }
    }

    pub fn place_of(&self, node: &gltf::Node) -> Option<usize> {
        self.places[node.index()]
    }

    pub fn is_shown(&self, node: &gltf::Node) -> bool {
        self.in_scene[node.index()]
    }
}

/// The topmost ancestor of each node.
fn tops(nodes: &[gltf::Node]) -> Result<Vec<usize>, Cause> {
    let mut parents = vec![None; nodes.len()];
    for node in nodes {
        for child in node.children() {
            let other = parents[child.index()].replace(node.index());
            if other.is_some_and(|other| other != node.index()) {
                return Err(damaged("a node has two parents"));
            }
        }
    }
    let top = |node: usize| {
        let mut top = node;
        for _ in 0..MAX_DEPTH {
            match parents[top] {
                None => return Ok(top),
                Some(parent) if parent == node => {
                    return Err(damaged("a node is its own ancestor"))
                }
                Some(parent) => top = parent,
            }
        }
        let mut ancestors = std::iter::successors(Some(top), |node| parents[*node]);
        Err(match ancestors.nth(nodes.len()) {
            Some(_) => damaged("a node is its own ancestor"),
            None => limits::too_deep(),
        })
    };
    (0..nodes.len()).map(top).collect()
}

/// Fyrox shows every node. So does the copy, if the default scene has nothing to show.
fn in_scene(file: &File, nodes: &[gltf::Node], tops: &[usize], repairs: &mut Repairs) -> Vec<bool> {
    let scenes = &file.json["scenes"];
    if items(scenes).iter().any(|scene| scene["nodes"].is_null()) {
        repairs.add("a scene has no nodes");
    }
    let mut is_listed = vec![false; nodes.len()];
    let default = &scenes[index(&file.json["scene"]).unwrap_or(0)];
    for top in items(&default["nodes"])
        .iter()
        .filter_map(|node| tops.get(index(node)?))
    {
        is_listed[*top] = true;
    }
    let in_scene: Vec<_> = tops.iter().map(|top| is_listed[*top]).collect();
    let with_mesh = nodes.iter().filter(|node| node.mesh().is_some());
    let shown = with_mesh
        .clone()
        .filter(|node| in_scene[node.index()])
        .count();
    if shown == 0 || shown == with_mesh.count() {
        return vec![true; nodes.len()];
    }
    repairs.add("it has meshes outside its default scene");
    in_scene
}
