//! Finds the model files on which the engine's loaders overflow their stack or ask for more memory
//! than there is. Either ends the process, and cannot be caught.
//!
//! It is more lenient than `import`, since every model in a project goes through it, levels too.

use std::{collections::BTreeSet, path::Path};

/// Levels of nodes. The engine's loaders overflow at a few thousand, and a skeleton has about 20.
const MOST_DEPTH: usize = 512;
/// Vertices, indices or keys in one glTF accessor. A sparse one can claim any number in a few bytes.
const MOST_ELEMENTS: u64 = 100_000_000;

/// Whether the engine may be given this file. Only its structure is read, which is quick.
pub fn is_safe(path: &Path, bytes: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("fbx") {
        is_safe_fbx(bytes)
    } else {
        is_safe_gltf(bytes)
    }
}

/// `ufbx` reads far more than the engine does, so what it refuses is no loss.
fn is_safe_fbx(bytes: &[u8]) -> bool {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_all_content: true,
        node_depth_limit: MOST_DEPTH as u32,
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).is_ok()
}

fn is_safe_gltf(bytes: &[u8]) -> bool {
    // The engine uses the same reader, and will say what is wrong.
    let Ok(file) = gltf::Gltf::from_slice_without_validation(bytes) else {
        return true;
    };
    let document = file.document.into_json();
    let mut accessors = document.accessors.iter();
    accessors.all(|accessor| accessor.count.0 <= MOST_ELEMENTS) && is_shallow(&document.nodes)
}

/// Goes down from all nodes at once, one generation at a time. A loop never ends, and so counts as deep.
fn is_shallow(nodes: &[gltf::json::Node]) -> bool {
    let mut level = BTreeSet::from_iter(0..nodes.len());
    for _ in 0..MOST_DEPTH {
        let parents = level.iter().filter_map(|index| nodes.get(*index));
        let children = parents.flat_map(|node| node.children.iter().flatten());
        level = children.map(|child| child.value()).collect();
    }
    level.is_empty()
}
