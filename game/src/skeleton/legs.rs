//! Finds the legs: the limbs that reach the floor in the rest pose.
//!
//! ```text
//!   hip   o            o          o  hip
//!          \            \          \
//!   knee    o            o          o---o
//!          /            /                \
//!   ankle o__.         '   o__.           \  tip
//!      a foot on     a foot that hangs    no foot
//!      the leg       from the root
//! ```

use super::{
    anatomy::Anatomy,
    parts::{extent, Part},
    Tree,
};
use crate::geometry::{horizontal, Vec3, MAX_BONES};

/// Within this share of the body's height of the lowest point, a limb is on the floor.
const ON_FLOOR: f32 = 0.08;
/// Parts whose lowest points are within this share of the body's height are equally low.
const AS_LOW: f32 = 0.002;
/// A branch that is shorter than this share of the body's height is a toe or a foot, not a leg.
const SHORTEST_LEG: f32 = 0.2;
/// A joint is low enough to be an ankle within this share of the leg's length from the floor.
const ANKLE_HEIGHT: f32 = 0.3;
/// In a leg of many bones, a joint within this smaller share is preferred. An animal's hock is no
/// ankle.
const LOW_ANKLE: f32 = 0.2;
/// A foot that hangs from another node belongs to a leg if it is within this share of the leg's
/// length from the leg's end.
const ANKLE_GAP: f32 = 0.25;
/// On a mesh with long edges the gap may be this share of the hip's height, if the foot is nearer to
/// no other limb.
const TALL_FOOT: f32 = 0.4;

/// Indices are into the tree.
#[derive(Clone, Debug)]
pub struct Limb {
    /// From the thigh to the shin: at least two.
    pub bones: Vec<usize>,
    pub foot: Option<usize>,
}

/// `tree` is at rest.
pub fn find(tree: &Tree, parts: &[Part], anatomy: &Anatomy, up: Vec3) -> Vec<Limb> {
    let nodes = &tree.nodes;
    let (floor, top) = extent(tree, parts, up);
    let height = top - floor;
    let lowest = |part: &Part| extent(tree, [part], up).0;
    let limb_parts = || parts.iter().filter(|part| anatomy.is_limb[part.node]);
    // The part under each node that is lowest, and how many long branches part there.
    let mut lowest_part = vec![None::<(&Part, f32)>; nodes.len()];
    for part in limb_parts() {
        let low = lowest(part);
        for node in tree
            .lineage(part.bone(tree))
            .take_while(|node| anatomy.is_limb[*node])
        {
            // A heel's vertices are often shared by the shin and the foot.
            let is_lower = |(known, known_low): (&Part, f32)| {
                let is_further = tree.is_within(part.node, known.node);
                low < known_low || is_further && low < known_low + AS_LOW * height
            };
            if lowest_part[node].is_none_or(is_lower) {
                lowest_part[node] = Some((part, low));
            }
        }
    }
    let span = |node: usize| {
        let own = (nodes[node].origin() - nodes[nodes[node].parent].origin()).norm();
        anatomy.reaches[node].unwrap_or(0.0) - own
    };
    let is_long = |node: usize| lowest_part[node].is_some() && span(node) > SHORTEST_LEG * height;
    let mut long_children = vec![0; nodes.len()];
    for node in (1..nodes.len()).filter(|node| is_long(*node)) {
        long_children[nodes[node].parent] += 1;
    }
    let is_fork = |node: usize| !anatomy.is_limb[node] || long_children[node] > 1;
    let is_down = |low: f32| low < floor + ON_FLOOR * height;
    let starts = (1..nodes.len()).filter(|node| {
        lowest_part[*node].is_some() && is_fork(nodes[*node].parent) && !is_fork(*node)
    });
    let (loose_feet, limbs): (Vec<_>, Vec<_>) = starts.partition(|node| {
        nodes[*node].origin().dot(&up) < floor + SHORTEST_LEG * height
            && anatomy
                .hips
                .is_some_and(|hips| !tree.is_within(*node, hips))
    });

    // From the lowest skin of a limb to the bone or the skin of a foot.
    let gap = |limb: usize, foot: usize| {
        let on_foot = limb_parts().filter(|part| tree.is_within(part.node, foot));
        let on_foot = on_foot
            .flat_map(|part| points(tree, part))
            .chain([nodes[foot].origin()]);
        let gaps = on_foot.flat_map(|point| {
            let ends = lowest_part[limb]
                .iter()
                .flat_map(|(part, _)| points(tree, part));
            ends.map(move |end| (end - point).norm())
        });
        gaps.fold(f32::MAX, f32::min)
    };
    let leg = |start: usize| {
        let (part, low) = lowest_part[start]?;
        let mut bones: Vec<_> = tree
            .lineage(part.bone(tree))
            .take_while(|node| *node >= start)
            .collect();
        bones.reverse();
        let length = span(start);
        let nearest = loose_feet
            .iter()
            .copied()
            .min_by(|a, b| gap(start, *a).total_cmp(&gap(start, *b)));
        let loose_foot = nearest.filter(|foot| {
            let own = gap(start, *foot);
            let hip_height = nodes[start].origin().dot(&up) - floor;
            let is_nearest = || limbs.iter().all(|other| gap(*other, *foot) >= own);
            (own < ANKLE_GAP * length || own < TALL_FOOT * hip_height && is_nearest())
                && lowest_part[*foot].is_some_and(|(_, low)| is_down(low))
        });
        if loose_foot.is_none() && !is_down(low) {
            return None;
        }
        let foot = loose_foot.or_else(|| {
            let under = |share: f32| {
                (2..bones.len()).find(|i| nodes[bones[*i]].origin().dot(&up) < low + share * length)
            };
            let ankle = under(LOW_ANKLE)
                .filter(|_| bones.len() > 4)
                .or(under(ANKLE_HEIGHT))?;
            // A tall boot's ankle is high, and its first low joint is at the toes. That joint ends a
            // horizontal bone under an upright shin, where a spider's whole leg slants.
            let lies = |i: usize| is_horizontal(bone(tree, &bones, i), up);
            let is_toe = ankle > 2 && lies(ankle - 1) && !lies(ankle - 2);
            let ankle = if is_toe { ankle - 1 } else { ankle };
            bones.drain(ankle..).next()
        });
        Limb::new(tree, bones, foot, up)
    };
    limbs.iter().copied().filter_map(leg).collect()
}

/// From one of a chain's joints to the next.
fn bone(tree: &Tree, chain: &[usize], i: usize) -> Vec3 {
    tree.nodes[chain[i + 1]].origin() - tree.nodes[chain[i]].origin()
}

/// Whether a bone is nearer to horizontal than to upright.
fn is_horizontal(bone: Vec3, up: Vec3) -> bool {
    horizontal(bone, up).norm() > bone.dot(&up).abs()
}

/// The part's support points, in the tree's space.
pub fn points<'a>(tree: &'a Tree, part: &'a Part) -> impl Iterator<Item = Vec3> + 'a {
    let matrix = tree.nodes[part.node].matrix;
    let quads = part.points.quads.iter();
    let points = quads.flat_map(|quad| quad.points());
    points.map(move |point| matrix.transform_point(&point.into()).coords)
}

impl Limb {
    /// `None` if there is no knee to bend. Leaves out a shoulder or a half of the pelvis: a first
    /// bone that is short or horizontal.
    fn new(tree: &Tree, mut bones: Vec<usize>, foot: Option<usize>, up: Vec3) -> Option<Self> {
        if bones.len() > 2 {
            let (first, second) = (bone(tree, &bones, 0), bone(tree, &bones, 1));
            if is_horizontal(first, up) || first.norm() < second.norm() / 2.0 {
                bones.remove(0);
            }
        }
        bones.drain(..bones.len().saturating_sub(MAX_BONES));
        (bones.len() >= 2).then_some(Self { bones, foot })
    }
}

/// The leg from `hip` down to `foot`, which the user has named. A foot that hangs elsewhere gets
/// the bones from the hip down to the lowest flesh under it.
pub fn named(tree: &Tree, parts: &[Part], hip: usize, foot: usize, up: Vec3) -> Option<Limb> {
    let shin = if tree.is_within(foot, hip) {
        tree.nodes[foot].parent
    } else {
        let under = parts.iter().filter(|part| tree.is_within(part.node, hip));
        let lowest = |part: &&Part| extent(tree, [*part], up).0;
        under
            .min_by(|a, b| lowest(a).total_cmp(&lowest(b)))?
            .bone(tree)
    };
    let mut bones: Vec<_> = tree.lineage(shin).take_while(|node| *node >= hip).collect();
    bones.reverse();
    let is_sound = (2..=MAX_BONES).contains(&bones.len()) && !tree.is_within(hip, foot);
    is_sound.then_some(Limb {
        bones,
        foot: Some(foot),
    })
}

/// The horizontal direction from the tail to the head of a body that goes on all fours, or that
/// carries its trunk horizontally on two legs. `None` for a body that stands up as a person does.
pub fn animal_axis(
    tree: &Tree,
    parts: &[Part],
    anatomy: &Anatomy,
    legs: usize,
    up: Vec3,
) -> Option<Vec3> {
    /// The tangent of 55°. A hunched person leans less.
    const HORIZONTAL_TRUNK: f32 = 1.43;
    let hips = anatomy.hips?;
    let head = parts
        .iter()
        .filter(|part| anatomy.is_head[part.node] && part.mesh.is_some());
    let trunk = parts
        .iter()
        .filter(|part| !anatomy.is_limb[part.node] && part.mesh.is_some());
    let from_hips = |part: &Part| part.centre(tree) - tree.nodes[hips].origin();
    let longest = |a: &Vec3, b: &Vec3| a.norm().total_cmp(&b.norm());
    let spine = head
        .map(from_hips)
        .max_by(longest)
        .or_else(|| trunk.map(from_hips).max_by(longest))?;
    let lean = horizontal(spine, up).norm() / spine.dot(&up).abs();
    let least = if legs >= 4 { 0.5 } else { HORIZONTAL_TRUNK };
    (legs >= 2 && lean > least).then(|| horizontal(spine, up).normalize())
}
