//! Where the engine puts an opened file's nodes and skin.

use super::truth::{Frame, Truth};
use crate::import::{content::Vec3, Opened};
use fyrox::{
    resource::{model::ModelResourceExtension, texture::TextureKind},
    scene::{
        animation::{Animation, AnimationPlayer, AnimationPoseExt},
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage as Usage, VertexReadTrait},
            Mesh,
        },
        Scene,
    },
};

/// Seconds by which a clip's length may be off: a frame at 24 a second.
const LENGTH_TOLERANCE: f32 = 0.05;
/// The vertices of a frame that are looked for in the other.
const SAMPLES: usize = 300;

/// The largest distances from the truth, as shares of the model's size.
#[derive(Debug, Default)]
pub struct Errors {
    pub nodes: f32,
    pub skin: f32,
}

pub fn instance(opened: &Opened) -> Graph {
    let mut scene = Scene::new();
    opened.resource.instantiate(&mut scene);
    scene.graph
}

pub fn clips(graph: &Graph) -> Vec<Animation> {
    let players = graph
        .linear_iter()
        .filter_map(|node| node.cast::<AnimationPlayer>());
    players
        .flat_map(|player| player.animations().iter().cloned())
        .collect()
}

/// The width of each surface's colour texture, or 0 if it has none.
pub fn texture_widths(opened: &Opened) -> Vec<u32> {
    let graph = instance(opened);
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    let surfaces = meshes.flat_map(Mesh::surfaces);
    let textures = surfaces.map(|surface| surface.material().data_ref().texture("diffuseTexture"));
    let loaded = textures.map(|texture| fyrox::core::futures::executor::block_on(texture?).ok());
    let widths = loaded.map(
        |texture| match texture.map(|texture| texture.data_ref().kind()) {
            Some(TextureKind::Rectangle { width, .. }) => width,
            _ => 0,
        },
    );
    widths.collect()
}

/// Panics if a clip is missing or of the wrong length.
pub fn errors(opened: &Opened, truth: &Truth) -> Errors {
    let points = || {
        truth
            .rest
            .nodes
            .iter()
            .map(|(_, at)| at)
            .chain(&truth.rest.skin)
    };
    let extent = |axis: usize| {
        let along = || points().map(|at| at[axis]);
        along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
    };
    let size = extent(0).max(extent(1)).max(extent(2));
    let mut errors = Errors::default();
    let mut compare = |shown: Frame, meant: &Frame| {
        errors.nodes = errors.nodes.max(node_error(&shown, meant) / size);
        let skin = furthest(&shown.skin, &meant.skin).max(furthest(&meant.skin, &shown.skin));
        errors.skin = errors.skin.max(skin / size);
    };
    // A file with no mesh rests in its bind pose.
    if !truth.rest.skin.is_empty() || truth.clips.is_empty() {
        compare(frame(&mut instance(opened)), &truth.rest);
    }
    for meant in &truth.clips {
        let mut graph = instance(opened);
        let mut clips = clips(&graph).into_iter();
        // Fyrox gives an FBX's one clip this name.
        let clip = clips.find(|clip| clip.name() == meant.name || clip.name() == "Animation");
        let mut clip = clip.unwrap_or_else(|| panic!("no clip \"{}\"", meant.name));
        let start = if opened.repairs.is_empty() {
            meant.start
        } else {
            0.0
        };
        let excess = clip.length() - meant.length;
        assert!(
            meant.length == 0.0 || excess.abs() < LENGTH_TOLERANCE,
            "{} is {excess} s too long",
            meant.name
        );
        for (time, meant) in &meant.frames {
            clip.set_loop(false).set_time_position(start + time);
            clip.tick(0.0);
            clip.pose().apply(&mut graph);
            compare(frame(&mut graph), meant);
        }
    }
    errors
}

/// A node that was renamed starts with its old name.
fn node_error(shown: &Frame, meant: &Frame) -> f32 {
    let errors = meant.nodes.iter().map(|(name, meant)| {
        let namesakes = shown
            .nodes
            .iter()
            .filter(|(other, _)| other.starts_with(name.trim()));
        namesakes
            .map(|(_, at)| (at - meant).norm())
            .fold(f32::INFINITY, f32::min)
    });
    errors.fold(0.0, f32::max)
}

/// How far some point of `from` is from all of `to`.
fn furthest(from: &[Vec3], to: &[Vec3]) -> f32 {
    let samples = from.iter().step_by(from.len() / SAMPLES + 1);
    let nearest = |from: &Vec3| {
        let distances = to.iter().map(|to| (to - from).norm_squared());
        distances.fold(f32::INFINITY, f32::min)
    };
    samples.map(nearest).fold(0.0, f32::max).sqrt()
}

/// Skins as the engine's shader does.
pub fn frame(graph: &mut Graph) -> Frame {
    graph.update_hierarchical_data();
    let mut frame = Frame::default();
    for node in graph.linear_iter() {
        frame
            .nodes
            .push((node.name_owned(), node.global_position()));
        for surface in node.cast::<Mesh>().iter().flat_map(|mesh| mesh.surfaces()) {
            let bones = surface.bones().iter().map(|bone| &graph[*bone]);
            let bones = bones.map(|bone| bone.global_transform() * bone.inv_bind_pose_transform());
            let bones: Vec<_> = bones.collect();
            let data = surface.data();
            let data = data.data_ref();
            let drawn = data.geometry_buffer.iter().flat_map(|triangle| triangle.0);
            for index in std::collections::BTreeSet::from_iter(drawn) {
                let vertex = data.vertex_buffer.get(index as usize).unwrap();
                let position = vertex.read_3_f32(Usage::Position).unwrap().push(1.0);
                let mut matrix = node.global_transform();
                if !bones.is_empty() {
                    let joints = vertex.read_4_u8(Usage::BoneIndices).unwrap();
                    let weights = vertex.read_4_f32(Usage::BoneWeight).unwrap();
                    matrix = (0..4)
                        .map(|i| bones[usize::from(joints[i])] * weights[i])
                        .sum();
                }
                frame.skin.push((matrix * position).xyz());
            }
        }
    }
    frame
}
