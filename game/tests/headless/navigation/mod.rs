//! Baking navmeshes, and crossing their links.

mod abilities;
mod baking;
mod creases;
mod links;
mod queues;
mod real_levels;
mod stale;
pub mod trips;

use crate::lab::*;

/// The height of each storey of a navmesh at a place.
fn heights_at(lab: &Lab, navmesh: Handle<Node>, x: f32, z: f32) -> Vec<f32> {
    let node = lab
        .node(navmesh)
        .cast::<fyrox::scene::navmesh::NavigationalMesh>();
    let mesh = node.unwrap().navmesh_ref();
    let over = mesh.triangles().iter().filter_map(|triangle| {
        let [a, b, c] = triangle
            .0
            .map(|index| lab.setting.to_case(mesh.vertices()[index as usize]));
        let side = |p: Vec3, q: Vec3| (q.x - p.x) * (z - p.z) - (q.z - p.z) * (x - p.x);
        let weights = [side(b, c), side(c, a), side(a, b)];
        let sum: f32 = weights.iter().sum();
        let is_inside = sum != 0.0 && weights.iter().all(|weight| weight / sum >= 0.0);
        is_inside.then(|| (a.y * weights[0] + b.y * weights[1] + c.y * weights[2]) / sum)
    });
    over.collect()
}

/// What keeps a character at z = 0 from the goal beyond it. Each is as wide as the level.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Obstacle {
    Drop,
    Slide,
    Gap,
    WideGap,
    Step,
    Ledge,
    HighLedge,
    Fence,
    LadderUp,
    LadderDown,
    Pool,
}

impl Obstacle {
    const PLAIN: [Self; 5] = [
        Self::Drop,
        Self::Slide,
        Self::Gap,
        Self::WideGap,
        Self::Step,
    ];
    const WITH_MOVES: [Self; 6] = [
        Self::Ledge,
        Self::HighLedge,
        Self::Fence,
        Self::LadderUp,
        Self::LadderDown,
        Self::Pool,
    ];

    /// Builds it from z = 3 on, and returns the goal.
    fn build(self, lab: &mut Lab) -> Vec3 {
        let slab =
            |near: f32, far: f32, top: f32| Block::between(v(-4.0, -14.0, near), v(4.0, top, far));
        let (far_floor, height) = match self {
            Self::Drop => (3.0, -2.5),
            Self::Slide => (3.0, -6.0),
            Self::Gap => (5.2, 0.0),
            Self::WideGap => (7.2, 0.0),
            Self::Step => (3.0, 0.8),
            Self::Ledge => (3.0, 2.0),
            Self::HighLedge => (3.0, 3.0),
            Self::Fence => (3.0, 0.0),
            Self::LadderUp => (3.0, 6.0),
            Self::LadderDown => (3.0, -12.0),
            Self::Pool => (11.0, 0.0),
        };
        let mut blocks = vec![slab(-6.0, 3.0, 0.0), slab(far_floor, 18.0, height)];
        match self {
            Self::Slide => {
                let face = Block::between(v(-4.0, -1.0, 3.0), v(4.0, 0.0, 12.0));
                blocks.push(face.turned(Vec3::x() * 50.0, v(0.0, 0.0, 3.0)));
            }
            Self::Fence => blocks.push(Block::between(v(-4.0, 0.0, 3.0), v(4.0, 1.22, 3.1))),
            Self::LadderUp => _ = lab.ladder(Block::between(v(1.2, 0.0, 2.9), v(1.7, 6.0, 3.0))),
            Self::LadderDown => {
                _ = lab.ladder(Block::between(v(1.2, -12.0, 3.0), v(1.7, 0.0, 3.1)))
            }
            Self::Pool => {
                blocks.push(slab(3.0, 11.0, -4.0));
                lab.water(v(-4.0, -4.0, 3.0), v(4.0, -0.3, 11.0));
            }
            _ => {}
        }
        lab.blocks(&blocks);
        v(-1.0, height, 14.0)
    }

    fn kind(self) -> LinkKind {
        match self {
            Self::Drop | Self::Slide => LinkKind::Drop,
            Self::Gap | Self::WideGap | Self::Step => LinkKind::Jump,
            Self::Ledge | Self::HighLedge => LinkKind::Mantle,
            Self::Fence => LinkKind::Vault,
            Self::LadderUp | Self::LadderDown => LinkKind::Climb,
            Self::Pool => LinkKind::Swim,
        }
    }
}

/// A follower before an obstacle, the navmesh that is baked for it, and the goal.
fn course(obstacle: Obstacle, setting: Setting, has_moves: bool) -> (Lab, Handle<Node>, Vec3) {
    let mut lab = Lab::new(setting);
    let goal = obstacle.build(&mut lab);
    lab.follower_at(v(-2.0, 0.0, -2.0), has_moves);
    let navmesh = lab.bake();
    (lab, navmesh, goal)
}
