//! Chooses what makes up the body: skin if there is any, then rigid meshes, then bare joints.

use super::{anatomy::Anatomy, support_points, SupportPoints, Tree};
use crate::geometry::Vec3;
use fyrox::fxhash::FxHashSet;
use std::sync::{Arc, LazyLock};

/// Skin that spans less than this share of the joints' height, such as a robot's gloves, is not the
/// body. Meshes that are fixed to the bones then count too; otherwise they are things held or worn.
const SKIN_COVERAGE: f32 = 0.7;
/// Joints that move nothing count towards the joints' height only when all the joints span more than
/// this many times the height of the deforming joints.
const MOST_OVERHANG: f32 = 2.0;
/// Fewer bare nodes than this are not taken for a skeleton.
const MIN_JOINTS: usize = 3;
/// Within this share of the height of the lowest point, a thing is on the floor.
pub const ON_FLOOR: f32 = 0.05;
/// A bare joint whose child is this share of the height above it is a root on the floor, not a foot.
const ROOT_GAP: f32 = 0.35;
/// A mesh in a hand is a weapon if it is thin, and longer than this share of the body's height.
const WEAPON_LENGTH: f32 = 0.25;
/// A mesh is thin if its thickness is under this share of its own length.
const WEAPON_THICKNESS: f32 = 0.35;
/// A hand has at least this many parts of the body above it: a torso and an arm.
const HAND_DEPTH: usize = 2;
/// A mesh on the head that is more than this many times as long as the head is no hat.
const LARGEST_HAT: f32 = 3.0;

static JOINT: LazyLock<Option<Arc<SupportPoints>>> =
    LazyLock::new(|| SupportPoints::around(&[Vec3::zeros()], |_| Default::default()).map(Arc::new));

/// Points that follow one node of the tree.
#[derive(Clone, Debug)]
pub struct Part {
    pub node: usize,
    pub points: Arc<SupportPoints>,
    /// The mesh that the points are from. `None` for a bare joint.
    pub mesh: Option<usize>,
    /// An index into [`Parts::palettes`].
    pub palette: usize,
}

impl Part {
    fn is_rigid(&self) -> bool {
        self.mesh == Some(self.node)
    }

    /// The joint that moves the part. A rigid mesh with nothing under it is no joint of its own. Nor
    /// is the copy that the importer hangs on a bone for each further skin that uses the bone.
    pub fn bone(&self, tree: &Tree) -> usize {
        let node = &tree.nodes[self.node];
        let is_copy = self.mesh.is_some() && node.matrix == tree.nodes[node.parent].matrix;
        let is_no_joint = if self.is_rigid() {
            tree.is_leaf(self.node)
        } else {
            is_copy && !tree.carries_bone(self.node)
        };
        if is_no_joint {
            node.parent
        } else {
            self.node
        }
    }

    /// The middle of its points.
    pub fn centre(&self, tree: &Tree) -> Vec3 {
        let matrix = &tree.nodes[self.node].matrix;
        matrix.transform_point(&self.points.centre.into()).coords
    }

    /// Across its widest direction.
    pub fn length(&self, tree: &Tree) -> f32 {
        self.points.widths.1 * tree.nodes[self.node].scale()
    }
}

#[derive(Default)]
pub struct Parts {
    pub all: Vec<Part>,
    /// The node that the skeleton hangs from, which no clip moves.
    pub model: usize,
    /// For each surface, the node of each of its bones. `None` for a bone that is outside the
    /// skeleton root.
    pub palettes: Vec<Vec<Option<usize>>>,
    /// A mesh that has bones but no weights.
    pub broken_mesh: Option<usize>,
}

/// The lowest and highest of the parts' points along `axis`.
pub fn extent<'a>(
    tree: &Tree,
    parts: impl IntoIterator<Item = &'a Part>,
    axis: Vec3,
) -> (f32, f32) {
    parts
        .into_iter()
        .fold((f32::MAX, f32::MIN), |(low, high), part| {
            let in_bone = tree.nodes[part.node].matrix.tr_mul(&axis.push(0.0));
            let (near, far) = support_points::extent(&part.points.quads, in_bone.xyz());
            (low.min(near + in_bone.w), high.max(far + in_bone.w))
        })
}

/// The longest side of the box round the parts.
pub fn longest_side<'a>(tree: &Tree, parts: impl Iterator<Item = &'a Part> + Clone) -> f32 {
    let sides = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| extent(tree, parts.clone(), axis));
    let lengths = sides.iter().map(|(low, high)| high - low);
    lengths.fold(0.0, f32::max)
}

impl Parts {
    pub fn choose(tree: &Tree, joints_only: bool, up: Vec3) -> Self {
        // A first-person game hides the whole model, and still wants it measured.
        let [shown, hidden] = [true, false].map(|shown| Meshes::scan(tree, shown));
        let is_skin = |meshes: &Meshes| meshes.parts.iter().any(|part| !part.is_rigid());
        let meshes = if shown.parts.is_empty() || is_skin(&hidden) && !is_skin(&shown) {
            hidden
        } else {
            shown
        };
        let mut joints = meshes.joints;
        let model = match (joints.iter().min(), meshes.parts.first()) {
            (Some(first), _) => holder(tree, *first, &joints, up),
            (None, part) => {
                let is_pivot = |i: &usize| {
                    let node = &tree.nodes[*i];
                    node.counts && node.is_pivot
                };
                joints.extend((1..tree.nodes.len()).filter(is_pivot));
                let first = part.map(|part| part.node).or(joints.first().copied());
                // The highest node of the model, or the only mesh.
                let above = tree.lineage(first.unwrap_or(0));
                let highest = above.filter(|i| joints.binary_search(i).is_ok()).last();
                highest.or(first).unwrap_or(0)
            }
        };
        let (rigid, skin): (Vec<_>, Vec<_>) = meshes.parts.into_iter().partition(Part::is_rigid);
        if joints_only {
            keep_deforming(&mut joints, tree, &skin, &rigid);
        }
        joints.sort_unstable();
        joints.dedup();
        let bare = bare_joints(tree, &joints, up);
        let span = |parts: &[Part]| {
            let (low, high) = extent(tree, parts, up);
            (high - low).max(0.0)
        };
        // Each trip through Blender's FBX exporter adds a bone to the end of every chain.
        let mut deforming = joints.clone();
        keep_deforming(&mut deforming, tree, &skin, &rigid);
        let needed = span(&bare_joints(tree, &deforming, up)).max(span(&bare) / MOST_OVERHANG);
        let covers = |parts: &[Part]| !parts.is_empty() && span(parts) >= SKIN_COVERAGE * needed;
        let both = [&skin[..], &rigid].concat();
        let all = if joints_only {
            bare
        } else if covers(&skin) {
            with_helmets(tree, without_weapons(tree, skin, up), rigid, up)
        } else if covers(&both) {
            without_weapons(tree, both, up)
        } else if joints.len() >= MIN_JOINTS {
            [both, bare].concat()
        } else {
            Vec::new()
        };
        Self {
            all,
            model,
            palettes: meshes.palettes,
            broken_mesh: meshes.broken,
        }
    }
}

#[derive(Default)]
struct Meshes {
    parts: Vec<Part>,
    /// Every bone that a surface lists.
    joints: Vec<usize>,
    palettes: Vec<Vec<Option<usize>>>,
    broken: Option<usize>,
}

impl Meshes {
    fn scan(tree: &Tree, shown: bool) -> Self {
        let nodes = || tree.nodes.iter().enumerate();
        let counted = |node: Option<usize>| node.filter(|node| tree.nodes[*node].counts);
        let mut found = Self::default();
        // A skin is often a sibling of its skeleton, so it need not be under the root itself.
        for (mesh, node) in nodes().filter(|(_, node)| node.is_shown == shown) {
            for surface in &node.surfaces {
                let palette: Vec<_> = surface.bones.iter().map(|bone| counted(*bone)).collect();
                found.joints.extend(palette.iter().flatten());
                let Some(scan) = &surface.scan else {
                    continue;
                };
                if scan.lacks_weights {
                    found.broken = Some(mesh);
                }
                found
                    .parts
                    .extend(scan.parts.iter().filter_map(|(bone, points)| {
                        Some(Part {
                            node: bone.map_or(counted(Some(mesh)), |bone| palette[bone])?,
                            points: points.clone(),
                            mesh: Some(mesh),
                            palette: found.palettes.len(),
                        })
                    }));
                found.palettes.push(palette);
            }
        }
        found
    }
}

/// The node that the skeleton hangs from. A skin need not list the hips, if no vertex follows them, so
/// a node that is well up among the `joints` is taken for a bone too.
fn holder(tree: &Tree, first: usize, joints: &[usize], up: Vec3) -> usize {
    let height = |node: usize| tree.nodes[node].origin().dot(&up);
    let heights = || joints.iter().map(|joint| height(*joint));
    let (low, high) = (
        heights().fold(f32::MAX, f32::min),
        heights().fold(f32::MIN, f32::max),
    );
    let parent = tree.nodes[first].parent;
    let mut above = tree.lineage(parent).take_while(|node| *node >= tree.top);
    let holder = above.find(|node| height(*node) < low + ROOT_GAP * (high - low));
    holder.unwrap_or(parent)
}

/// Drops the IK, pole and control bones: those with nothing to be seen on or under them.
fn keep_deforming(joints: &mut Vec<usize>, tree: &Tree, skin: &[Part], rigid: &[Part]) {
    let mut deforms = vec![skin.is_empty() && rigid.is_empty(); tree.nodes.len()];
    for part in skin.iter().chain(rigid) {
        tree.lineage(part.node).for_each(|i| deforms[i] = true);
    }
    joints.retain(|joint| deforms[*joint]);
}

/// The joints' own positions, without the roots that stay on the floor.
fn bare_joints(tree: &Tree, joints: &[usize], up: Vec3) -> Vec<Part> {
    let height = |index: usize| tree.nodes[index].origin().dot(&up);
    let heights = || joints.iter().map(|joint| height(*joint));
    let (low, high) = (
        heights().fold(f32::MAX, f32::min),
        heights().fold(f32::MIN, f32::max),
    );
    let mut bears_weight = vec![false; tree.nodes.len()];
    for &joint in joints.iter().rev() {
        if height(joint) > low + ROOT_GAP * (high - low) && !bears_weight[joint] {
            tree.lineage(joint).for_each(|i| bears_weight[i] = true);
        }
    }
    let is_root =
        |joint: usize| bears_weight[joint] && height(joint) < low + ON_FLOOR * (high - low);
    let kept = joints.iter().filter(|joint| !is_root(**joint));
    let part = |&node: &usize| {
        let points = JOINT.clone()?;
        let mesh = None;
        Some(Part {
            node,
            points,
            mesh,
            palette: 0,
        })
    };
    kept.filter_map(part).collect()
}

/// Adds the `rigid` meshes that are worn on the head.
fn with_helmets(tree: &Tree, mut skin: Vec<Part>, mut rigid: Vec<Part>, up: Vec3) -> Vec<Part> {
    let Some(Anatomy { is_head, .. }) = Anatomy::of(tree, &skin, up).filter(|_| !rigid.is_empty())
    else {
        return skin;
    };
    let on_head = skin.iter().filter(|part| is_head[part.node]);
    if let Some(skull) = on_head.max_by(|a, b| a.length(tree).total_cmp(&b.length(tree))) {
        let centre = skull.centre(tree);
        let length = skull.length(tree);
        rigid.retain(|part| {
            // A name plate or a marker floats clear of it.
            let touches = (part.centre(tree) - centre).norm()
                < (length + part.points.widths.0 * tree.nodes[part.node].scale()) / 2.0;
            touches
                && part.length(tree) < LARGEST_HAT * length
                && tree.lineage(part.node).any(|node| node == skull.bone(tree))
        });
        skin.append(&mut rigid);
    }
    skin
}

/// Drops each long, thin mesh that follows a single node at the end of a limb.
fn without_weapons(tree: &Tree, parts: Vec<Part>, up: Vec3) -> Vec<Part> {
    let mut meshes_on = vec![FxHashSet::default(); tree.nodes.len()];
    let mut nodes_of = meshes_on.clone();
    for (part, mesh) in parts.iter().filter_map(|part| Some((part, part.mesh?))) {
        meshes_on[part.bone(tree)].insert(mesh);
        nodes_of[mesh].insert(part.node);
    }
    let mut leads_on = vec![false; tree.nodes.len()];
    for node in (1..tree.nodes.len()).rev() {
        leads_on[tree.nodes[node].parent] |= leads_on[node] || !meshes_on[node].is_empty();
    }
    let joint_height = |part: &Part| tree.nodes[part.bone(tree)].origin().dot(&up);
    let heights = || parts.iter().map(joint_height);
    let (lowest, highest) = (
        heights().fold(f32::MAX, f32::min),
        heights().fold(f32::MIN, f32::max),
    );
    let looks_held = |part: &Part| {
        let bone = part.bone(tree);
        let (thickness, length) = part.points.widths;
        let above = tree.lineage(bone).skip(1);
        part.mesh.is_some_and(|mesh| nodes_of[mesh].len() == 1)
            && thickness < WEAPON_THICKNESS * length
            // An arm is long and thin too, but is all there is between its joint and the next.
            && (!leads_on[bone] || meshes_on[bone].len() > 1)
            // So is a shin with no foot, but no joint is lower than its knee.
            && joint_height(part) > lowest + ON_FLOOR * (highest - lowest)
            && above.filter(|i| !meshes_on[*i].is_empty()).count() >= HAND_DEPTH
    };
    let (low, high) = extent(tree, parts.iter().filter(|part| !looks_held(part)), up);
    let is_weapon =
        |part: &Part| looks_held(part) && part.length(tree) > WEAPON_LENGTH * (high - low);
    parts
        .iter()
        .filter(|part| !is_weapon(part))
        .cloned()
        .collect()
}
