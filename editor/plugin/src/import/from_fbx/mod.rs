//! Reads FBX files with `ufbx`.

mod inspect;
mod materials;
mod meshes;
mod pose;
mod prediction;
mod takes;

use super::{
    content::{Content, Node},
    limits::{self, Budget, MAX_DEPTH, MAX_UNPACKED_BYTES},
    sources::Sources,
    Cause, Repairs,
};
use pose::{Pose, Skeleton};
use ufbx::ErrorType;

pub fn inspect(sources: &Sources, repairs: &mut Repairs) -> Result<(), Cause> {
    let scene = parse(sources.bytes())?;
    inspect::scene(&scene, sources, repairs)
}

pub fn read(sources: &mut Sources) -> Result<Content, Cause> {
    let scene = parse(sources.bytes())?;
    let skeleton = Skeleton::of(&scene);
    let budget = Budget::default();
    let unanimated = skeleton.unanimated();
    let rest = if scene.meshes.is_empty() {
        skeleton.bind_pose(&unanimated)
    } else {
        unanimated.clone()
    };

    let mut content = Content::default();
    for (index, pose) in skeleton.upright(rest.clone()).into_iter().enumerate() {
        let node = skeleton.nodes[index];
        let Pose {
            position,
            rotation,
            scale,
        } = pose.checked()?;
        content.nodes.push(Node {
            name: node.element.name.to_string(),
            parent: skeleton.parents[index],
            position: position.cast(),
            rotation: rotation.cast(),
            scale: scale.cast(),
            mesh: meshes::read(node, &skeleton, &budget)?,
        });
    }
    materials::read(&scene, sources, &mut content);

    // A node that was moved to its bind pose needs tracks to put it back where the takes have it.
    let is_moved = |(a, b): (&Pose, &Pose)| !a.is_same(b);
    let moved: Vec<_> = rest.iter().zip(&unanimated).map(is_moved).collect();
    for take in takes::all(&scene)? {
        content.clips.push(take.clip(&skeleton, &moved, &budget)?);
    }
    Ok(content)
}

fn parse(bytes: &[u8]) -> Result<ufbx::SceneRoot, Cause> {
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: MAX_UNPACKED_BYTES,
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH as u32,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::TruncatedFile => limits::damaged("it is cut short"),
        ErrorType::NodeDepthLimit => limits::too_deep(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            limits::too_large("it unpacks to over 1 GB")
        }
        _ => limits::damaged("it is cut short, or is not an FBX file"),
    })?;
    limits::check_node_count(scene.nodes.len())?;
    if scene.nodes.iter().all(|node| node.is_root) {
        return Err("holds no nodes. Select the character, and export it again.".into());
    }
    Ok(scene)
}
