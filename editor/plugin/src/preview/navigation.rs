//! Draws navmeshes and their links.

use super::outlines::arrow_head;
use crate::scene::nodes::{self, horizontal, Vec3};
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{debug::Line, graph::Graph, navmesh::NavigationalMesh, node::Node},
    utils::navmesh::Navmesh,
};
use surefoot::{BakedNavmesh, Link, LinkKind};

pub const FACE: Color = Color::from_rgba(0, 170, 255, 70);
const BORDER: Color = Color::opaque(0, 90, 160);

/// Each kind of link, with its name and its colour.
pub const KINDS: [(LinkKind, &str, Color); 7] = [
    (LinkKind::Walk, "Walk", Color::WHITE),
    (LinkKind::Drop, "Drop", Color::opaque(255, 70, 50)),
    (LinkKind::Jump, "Jump", Color::opaque(255, 225, 0)),
    (LinkKind::Mantle, "Mantle", Color::opaque(170, 90, 255)),
    (LinkKind::Vault, "Vault", Color::opaque(255, 150, 0)),
    (LinkKind::Climb, "Climb", Color::opaque(40, 255, 90)),
    (LinkKind::Swim, "Swim", Color::opaque(0, 255, 230)),
];

/// Metres by which all is raised. A baked face may be a little under the floor that it stands for.
const LIFT: f32 = 0.05;
/// The straight pieces of an arc.
const ARC_PIECES: usize = 8;
/// The height of an arc over its higher end, as a share of its horizontal length.
const ARC_RISE: f32 = 0.3;
/// Metres that a link is drawn to its right, so that it does not cover the one that leads back.
const SIDE: f32 = 0.04;

/// Navmeshes, in world space.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NavigationDrawing {
    /// Their triangles, anticlockwise seen from above.
    pub faces: Vec<[Vector3<f32>; 3]>,
    /// The edges that only one triangle has.
    pub borders: Vec<Line>,
    /// An arrow for each link, in the colour of its kind.
    pub links: Vec<Line>,
}

impl NavigationDrawing {
    pub(super) fn of(graph: &Graph, navmeshes: &[Handle<Node>]) -> Self {
        let (mut drawing, up) = (Self::default(), nodes::up(graph));
        for &handle in navmeshes {
            if let Ok(node) = graph.try_get_of_type::<NavigationalMesh>(handle) {
                drawing.add_mesh(&node.navmesh_ref(), up);
                for link in BakedNavmesh::links_of(&graph[handle]) {
                    drawing.add_link(&link, up);
                }
            }
        }
        drawing
    }

    fn add_mesh(&mut self, navmesh: &Navmesh, up: Vec3) {
        let corner = |index: u32| Some(navmesh.vertices().get(index as usize)? + up * LIFT);
        let mut uses = FxHashMap::<_, u32>::default();
        for triangle in navmesh.triangles() {
            let [Some(a), Some(b), Some(c)] = triangle.0.map(corner) else {
                continue;
            };
            let faces_up = (b - a).cross(&(c - a)).dot(&up) >= 0.0;
            self.faces
                .push(if faces_up { [a, b, c] } else { [a, c, b] });
            for edge in triangle.edges() {
                *uses
                    .entry([edge.a.min(edge.b), edge.a.max(edge.b)])
                    .or_default() += 1;
            }
        }
        for (edge, count) in uses {
            if let ([Some(begin), Some(end)], 1) = (edge.map(corner), count) {
                self.borders.push(Line {
                    begin,
                    end,
                    color: BORDER,
                });
            }
        }
    }

    /// A curve that is pulled towards a point over the lower end, so that it passes the ledge between
    /// the two ends on the outside, as the character does.
    fn add_link(&mut self, link: &Link, up: Vec3) {
        let known = KINDS.iter().find(|(kind, ..)| *kind == link.kind);
        let color = known.map_or(Color::WHITE, |(_, _, color)| *color);
        let across = horizontal(link.end - link.start, up);
        let right = nodes::direction(across.cross(&up)).unwrap_or_default();
        let shift = up * LIFT + right * SIDE;
        let (start, end) = (link.start + shift, link.end + shift);
        let (low, high) = match (end - start).dot(&up) > 0.0 {
            true => (start, end),
            false => (end, start),
        };
        let is_flat = matches!(link.kind, LinkKind::Walk | LinkKind::Swim);
        let rise = if is_flat {
            0.0
        } else {
            ARC_RISE * across.norm()
        };
        let over = |point: Vec3| point + up * ((high - point).dot(&up) + rise);
        let controls = [
            start,
            over(start.lerp(&low, 0.3)),
            over(end.lerp(&low, 0.3)),
            end,
        ];
        let point = |piece: usize| bezier(controls, piece as f32 / ARC_PIECES as f32);
        self.links.extend((0..ARC_PIECES).map(|piece| Line {
            begin: point(piece),
            end: point(piece + 1),
            color,
        }));
        self.links
            .extend(arrow_head(point(ARC_PIECES - 1), end, color));
    }
}

fn bezier([a, b, c, d]: [Vec3; 4], share: f32) -> Vec3 {
    let mix = |from: Vec3, to: Vec3| from.lerp(&to, share);
    let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
    mix(mix(ab, bc), mix(bc, cd))
}
