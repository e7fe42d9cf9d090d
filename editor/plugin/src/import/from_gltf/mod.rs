//! Reads glTF and VRM files with `gltf`, noting on the way what Fyrox would get wrong.

mod accessors;
mod channels;
pub mod document;
mod hierarchy;
mod materials;
mod meshes;

use super::{
    content::{Content, Node, Vec3},
    limits::{self, Budget},
    repair::{names, stray_weights},
    sources::{has_extension, Sources},
    Cause, Repairs,
};
use accessors::Accessors;
use fyrox::core::algebra::UnitQuaternion;
use hierarchy::Hierarchy;

pub fn read(sources: &mut Sources, repairs: &mut Repairs) -> Result<Content, Cause> {
    if has_extension(sources.path(), "vrm") {
        repairs.add("Fyrox has no loader for .vrm");
    }
    let file = document::read(sources, repairs)?;
    let hierarchy = Hierarchy::of(&file, repairs)?;
    let budget = Budget::default();
    let accessors = Accessors::new(&file.buffers, &budget);

    let mut content = Content::default();
    let uv_maps = materials::read(&file, sources, &mut content, repairs)?;
    let meshes = meshes::Reader {
        json: &file.json,
        accessors: &accessors,
        hierarchy: &hierarchy,
        uv_maps: &uv_maps,
    };
    for (source, parent) in &hierarchy.nodes {
        let mut node = without_mesh(source, *parent, repairs)?;
        if hierarchy.is_shown(source) {
            node.mesh = meshes.read(source, repairs)?;
        }
        content.nodes.push(node);
    }
    for animation in file.document.animations() {
        let clip = channels::read(&animation, &accessors, &hierarchy, &content.nodes, repairs)?;
        content.clips.push(clip);
    }

    stray_weights::inspect(&content, repairs);
    let names = content.nodes.iter().map(|node| &*node.name);
    names::inspect(names, !content.clips.is_empty(), repairs);
    // Fyrox lists a mesh for each node that has one, and then looks in that list by the mesh's number.
    let listed = file.document.nodes().filter_map(|node| node.mesh());
    let listed: Vec<_> = listed.map(|mesh| mesh.index()).collect();
    if listed.iter().any(|mesh| listed.get(*mesh) != Some(mesh)) {
        repairs.add("its meshes are in another order than their nodes");
    }
    if repairs.0.is_empty() && !document::is_valid(sources.bytes()) {
        repairs.add("it breaks a rule of glTF that Fyrox insists on");
    }
    Ok(content)
}

fn without_mesh(
    node: &gltf::Node,
    parent: Option<usize>,
    repairs: &mut Repairs,
) -> Result<Node, Cause> {
    let (position, rotation, scale) = node.transform().decomposed();
    if !position.iter().chain(&scale).all(|part| part.is_finite()) {
        return Err(limits::damaged("a node's transform is not a number"));
    }
    // A matrix that scales a node to nothing has no rotation.
    let rotation = UnitQuaternion::try_new(rotation.into(), f32::EPSILON);
    let rotation = rotation.filter(|rotation| rotation.coords.sum().is_finite());
    if rotation.is_none() {
        repairs.add("a node has no valid rotation");
    }
    Ok(Node {
        name: node.name().unwrap_or_default().into(),
        parent,
        position: Vec3::from(position),
        rotation: rotation.unwrap_or_default(),
        scale: Vec3::from(scale),
        mesh: None,
    })
}
