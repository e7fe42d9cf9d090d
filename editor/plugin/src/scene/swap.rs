//! Replaces a model in a scene by an instance of another file of it, and keeps the user's work on it.

use crate::scene::{
    edits::Edits,
    nodes::{self, all, local_point, Vec3},
};
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::{SceneGraph, SceneGraphNode},
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        animation::{absm::AnimationBlendingStateMachine, AnimationPlayer, AnimationPlayerBuilder},
        base::{Base, BaseBuilder},
        graph::Graph,
        node::Node,
        Scene,
    },
};
use std::{collections::HashMap, f32::consts::FRAC_PI_4};

/// Two files whose sizes differ by less than this factor are in the same unit. The nearest two
/// units, centimetres and inches, differ by 2.54.
const SAME_UNIT: f32 = 1.5;

/// A node of the old model, and its counterpart in the new one.
type Pair = (Handle<Node>, Handle<Node>);

/// Adds an instance of a file to the scene, at `position` in world space.
pub fn place(
    scene: &mut Scene,
    edits: &mut Edits,
    file: &ModelResource,
    scene_root: Handle<Node>,
    position: Vec3,
) -> Handle<Node> {
    let model = file.instantiate(scene);
    let graph = &mut scene.graph;
    graph.link_nodes(model, scene_root);
    let position = local_point(graph, scene_root, position);
    graph[model].local_transform_mut().set_position(position);
    edits.note_added(model);
    model
}

/// Replaces the instance whose root is `old`, and returns the new one's root.
pub fn replace(
    scene: &mut Scene,
    edits: &mut Edits,
    file: &ModelResource,
    scene_root: Handle<Node>,
    old: Handle<Node>,
) -> Handle<Node> {
    let new = file.instantiate(scene);
    let graph = &mut scene.graph;
    edits.note_added(new);
    let imported = imported_nodes(graph, old);
    let mut pairs = pair_by_name(graph, &imported, new);

    edits.keep_place(graph, new);
    let parent = graph[old].parent();
    let index = graph[parent].child_position(old).unwrap_or_default();
    graph.link_nodes(new, parent);
    graph[parent].set_child_position(new, index);
    let growth = stand_as_before(graph, (old, new), &pairs);
    keep_name(graph, (old, new));

    pairs.push((old, new));
    for &pair in &pairs {
        keep_settings(graph, edits, pair);
    }
    let counterparts = HashMap::<_, _>::from_iter(pairs.iter().copied());
    for &node in &imported {
        let mut children = graph[node].children().to_vec();
        children.retain(|child| !imported.contains(child));
        for child in children {
            match counterparts.get(&node) {
                Some(home) => move_child(graph, edits, child, *home, growth),
                None => move_in_place(graph, edits, child, new),
            }
        }
    }
    for (from, to) in &mut pairs {
        if let Some(player) = keep_driven_clips(graph, edits, scene_root, *from, parent) {
            *to = player;
        }
    }
    edits.remove(graph, old);
    edits.redirect(graph, scene_root, pairs);
    new
}

/// The nodes that came from the same file as `root`, which is first. The rest are the user's.
fn imported_nodes(graph: &Graph, root: Handle<Node>) -> Vec<Handle<Node>> {
    let file = graph[root].resource();
    let is_imported = |node: &Node| node.resource() == file && !node.is_resource_instance_root();
    let (mut imported, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        imported.push(node);
        let children = graph[node].children().iter();
        waiting.extend(children.filter(|child| is_imported(&graph[**child])));
    }
    imported
}

/// Each node is in one pair at most, and the roots are in none.
fn pair_by_name(graph: &Graph, imported: &[Handle<Node>], new: Handle<Node>) -> Vec<Pair> {
    let new_nodes = graph.traverse_iter(new).skip(1);
    let mut unpaired = HashMap::<_, _>::from_iter(new_nodes.map(|(h, node)| (node.name(), h)));
    let old_nodes = imported.iter().skip(1);
    let pairs = old_nodes.filter_map(|old| Some((*old, unpaired.remove(graph[*old].name())?)));
    pairs.collect()
}

/// The mean of the nodes' places in the space of `root`, and their mean distance from that.
fn middle_and_spread(
    graph: &Graph,
    root: Handle<Node>,
    nodes: impl Iterator<Item = Handle<Node>>,
) -> (Vec3, f32) {
    let place = |node| local_point(graph, root, nodes::world_position(graph, node));
    let places: Vec<_> = nodes.map(place).collect();
    let count = places.len().max(1) as f32;
    let middle = places.iter().sum::<Vec3>() / count;
    let distances = places.iter().map(|place| (place - middle).norm());
    (middle, distances.sum::<f32>() / count)
}

/// Gives the new root the old one's transform, less what the user did to make up for a wrong unit or
/// up axis. Returns how many times larger than the old model the new one is in the world.
fn stand_as_before(graph: &mut Graph, (old, new): Pair, pairs: &[Pair]) -> f32 {
    let (old_middle, old_spread) = middle_and_spread(graph, old, pairs.iter().map(|pair| pair.0));
    let (new_middle, new_spread) = middle_and_spread(graph, new, pairs.iter().map(|pair| pair.1));
    let mut transform = graph[old].local_transform().clone();

    let mut growth = new_spread / old_spread;
    if !growth.is_normal() || (1.0 / SAME_UNIT..SAME_UNIT).contains(&growth) {
        growth = 1.0;
    } else if **transform.scale() != Vec3::repeat(1.0) {
        transform.set_scale(**transform.scale() / growth);
        growth = 1.0;
    }

    let is_tilted = (**transform.rotation() * Vec3::y()).angle(&Vec3::y()) > FRAC_PI_4;
    if is_tilted && old_middle.angle(&new_middle) > FRAC_PI_4 {
        // Standing a model up turns it about its own X axis, so that still shows its heading.
        let side = **transform.rotation() * Vec3::x();
        transform.set_rotation(UnitQuaternion::new(Vec3::y() * f32::atan2(-side.z, side.x)));
    }
    graph[new].set_local_transform(transform);
    growth
}

/// A root that is named after its file goes on being so. The engine finds a model's nodes in its file
/// by name, and warns at every load of a root that has another.
fn keep_name(graph: &mut Graph, (old, new): Pair) {
    let name = graph[old].name_owned();
    let is_files_name = graph[old].resource().is_some_and(|file| {
        let mut file = file.state();
        let source = file.data().map(|model| &model.get_scene().graph);
        source.is_some_and(|source| source[source.get_root()].name() == name)
    });
    if !is_files_name {
        graph[new].set_name(name);
    }
}

/// What is left alone goes on following the file.
fn keep_settings(graph: &mut Graph, edits: &mut Edits, (old, new): Pair) {
    if graph[old].has_scripts_assigned() {
        edits.copy_scripts(graph, old, new);
    }
    let (old, new) = (Base::clone(&graph[old]), &mut graph[new]);
    if old.visibility() != new.visibility() {
        new.set_visibility(old.visibility());
    }
    if old.is_enabled() != new.is_enabled() {
        new.set_enabled(old.is_enabled());
    }
    if old.tag() != new.tag() {
        new.set_tag(old.tag_owned());
    }
    if old.properties.is_modified() {
        new.set_properties(old.properties.to_vec());
    }
}

/// Hangs one of the user's nodes from `home`, at the same size beside the model.
fn move_child(
    graph: &mut Graph,
    edits: &mut Edits,
    child: Handle<Node>,
    home: Handle<Node>,
    growth: f32,
) {
    let size = |node| nodes::world_scale(graph, node).norm();
    let factor = growth * size(graph[child].parent()) / size(home);
    edits.keep_place(graph, child);
    graph.link_nodes(child, home);
    if factor.is_normal() && !(1.0 / SAME_UNIT..SAME_UNIT).contains(&factor) {
        let transform = graph[child].local_transform_mut();
        transform.set_position(**transform.position() * factor);
        transform.set_scale(**transform.scale() * factor);
    }
}

/// Hangs one of the user's nodes from `home`, where it is in the world. For one whose bone has no
/// counterpart, as a bone with no name has not.
fn move_in_place(graph: &mut Graph, edits: &mut Edits, child: Handle<Node>, home: Handle<Node>) {
    let position = local_point(graph, home, nodes::world_position(graph, child));
    let rotation =
        nodes::world_rotation(graph, home).inverse() * nodes::world_rotation(graph, child);
    let scale = nodes::world_scale(graph, child).component_div(&nodes::world_scale(graph, home));
    edits.keep_place(graph, child);
    graph.link_nodes(child, home);
    let transform = graph[child].local_transform_mut();
    let rotation = transform.pre_rotation().inverse() * rotation;
    transform
        .set_position(position)
        .set_rotation(rotation)
        .set_scale(scale);
}

/// A state machine knows its clips by their places in its player, and the new model's player has
/// others. If `node` is such a player, its clips go into a new one under `parent`, which is returned.
fn keep_driven_clips(
    graph: &mut Graph,
    edits: &mut Edits,
    scene_root: Handle<Node>,
    node: Handle<Node>,
    parent: Handle<Node>,
) -> Option<Handle<Node>> {
    let player = graph[node].cast::<AnimationPlayer>()?;
    all::<AnimationBlendingStateMachine>(graph, scene_root)
        .find(|(_, machine)| node == machine.animation_player())?;
    let kept = AnimationPlayerBuilder::new(BaseBuilder::new().with_name("Clips"))
        .with_animations((**player.animations()).clone())
        .with_auto_apply(false);
    Some(edits.add(graph, kept.build_node(), parent))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::{
        graph::NodeMapping,
        resource::model::Model,
        scene::{pivot::PivotBuilder, transform::TransformBuilder},
    };
    use std::f32::consts::FRAC_PI_2;

    /// Hips at `step`, and a head at twice that.
    fn file(step: Vec3) -> ModelResource {
        let mut scene = Scene::new();
        let bone = |name| {
            let transform = TransformBuilder::new().with_local_position(step).build();
            BaseBuilder::new()
                .with_name(name)
                .with_local_transform(transform)
        };
        let head = PivotBuilder::new(bone("head")).build(&mut scene.graph);
        PivotBuilder::new(bone("hips").with_child(head)).build(&mut scene.graph);
        ModelResource::new_embedded(Model::new(NodeMapping::UseNames, scene))
    }

    /// Replaces a model in centimetres with Z up by one in metres with Y up. Returns the new root's
    /// rotation, and the heights of the head and of a hat that was 20 cm over it.
    fn replaced(scale: f32, rotation: UnitQuaternion<f32>) -> (UnitQuaternion<f32>, f32, f32) {
        let mut scene = Scene::new();
        let old = file(Vec3::z() * 80.0).instantiate(&mut scene);
        let graph = &mut scene.graph;
        let transform = graph[old].local_transform_mut();
        transform
            .set_scale(Vec3::repeat(scale))
            .set_rotation(rotation);
        let hat = PivotBuilder::new(BaseBuilder::new()).build(graph);
        graph[hat]
            .local_transform_mut()
            .set_position(Vec3::y() * 20.0);
        let head = |graph: &Graph| graph.find_by_name_from_root("head").unwrap().0;
        graph.link_nodes(hat, head(graph));

        let (root, mut edits) = (graph.get_root(), Edits::default());
        let new = replace(&mut scene, &mut edits, &file(Vec3::y() * 0.8), root, old);
        let graph = &mut scene.graph;
        edits.forget(graph);
        let height = |node| nodes::world_position(graph, node).y;
        (
            nodes::world_rotation(graph, new),
            height(head(graph)),
            height(hat.to_base()),
        )
    }

    #[test]
    fn a_model_that_the_user_stood_up_and_scaled_keeps_its_heading_and_its_size() {
        let heading = UnitQuaternion::new(Vec3::y());
        let stood_up = heading * UnitQuaternion::new(Vec3::x() * -FRAC_PI_2);
        let (rotation, head, hat) = replaced(0.02, stood_up);
        assert!(rotation.angle_to(&heading) < 0.01);
        assert!(
            (head - 3.2).abs() < 0.01 && (hat - 3.6).abs() < 0.01,
            "{head} {hat}"
        );
    }

    #[test]
    fn a_model_that_was_only_dropped_in_takes_the_size_of_its_copy() {
        let (_, head, hat) = replaced(1.0, UnitQuaternion::identity());
        assert!(
            (head - 1.6).abs() < 0.01 && (hat - 1.8).abs() < 0.01,
            "{head} {hat}"
        );
    }
}
