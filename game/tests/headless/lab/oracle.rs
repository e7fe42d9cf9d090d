//! The tests' own copy of every solid in the scene, and a capsule's distance to them.
//!
//! It shares no code with the library. Baked colliders are copied from their source nodes just
//! before the engine bakes them, and distances come from parry's point queries.

use super::*;
use fyrox::{
    core::{algebra::Matrix4, reflect::Reflect, variable::VariableFlags},
    scene::{
        collider::InteractionGroups,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            Mesh,
        },
        terrain::Terrain,
    },
    utils::raw_mesh::{RawMeshBuilder, RawVertex},
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    shape::{Cuboid, Shape, SharedShape},
};
use std::collections::HashMap;

/// Metres from the capsule beyond which nothing is measured.
const REACH: f32 = 0.2;
/// How far up a solid must push to be ground rather than wall: 72° from level at most.
const GROUND: f32 = 0.3;
/// The same for the edge of a step, which a round foot climbs from the side.
const UNDERFOOT: f32 = 0.1;
/// Metres over the middle of the foot from which that is judged, since an edge may be level with it.
const OVER_THE_EDGE: f32 = 0.05;

/// Metres from a capsule to the solids around it, or [`REACH`] if that is less.
#[derive(Clone, Copy, Debug)]
pub struct Gaps {
    /// To the nearest of all. Negative inside it.
    pub any: f32,
    /// To the nearest that it could rest on.
    pub ground: f32,
    /// The same, but an edge under the side of the foot counts by its height alone.
    pub underfoot: f32,
}

#[derive(Default)]
pub struct Oracle {
    /// In each collider's space.
    baked: HashMap<Handle<Node>, Option<SharedShape>>,
    /// The insides of meshes and terrain, which to physics are hollow.
    pub fillings: Vec<Block>,
    /// Bodies that a character may be inside of, such as one that crushes it.
    pub ignored: Vec<Handle<Node>>,
}

pub fn lineage(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = &Node> {
    let first = graph.try_get_node(node).ok();
    std::iter::successors(first, |node| graph.try_get_node(node.parent()).ok())
}

fn world_matrix(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    let above = lineage(graph, node).map(|node| node.local_transform().matrix());
    above.fold(Matrix4::identity(), |below, local| local * below)
}

fn collider_pose(graph: &Graph, collider: &Node) -> Isometry3<f32> {
    let turns = lineage(graph, collider.parent()).map(|node| **node.local_transform().rotation());
    let turn = turns.fold(UnitQuaternion::identity(), |below, local| local * below);
    let place = world_matrix(graph, collider.parent()).column(3).xyz();
    let local = collider.local_transform();
    Isometry3::from_parts(place.into(), turn)
        * Isometry3::from_parts((**local.position()).into(), **local.rotation())
}

fn is_enabled(graph: &Graph, node: Handle<Node>) -> bool {
    lineage(graph, node).all(|node| node.is_enabled())
}

fn has_new_shape(collider: &Collider) -> bool {
    let mut flags = VariableFlags::NONE;
    collider.field("shape", &mut |shape| {
        shape
            .unwrap()
            .as_inheritable_variable(&mut |variable| flags = variable.unwrap().flags())
    });
    flags.contains(VariableFlags::NEED_SYNC)
}

fn mesh_corners(graph: &Graph, collider: Handle<Node>, source: Handle<Node>) -> Vec<Vec3> {
    let to_collider = graph.isometric_global_transform(collider).try_inverse();
    let matrix = to_collider.unwrap() * world_matrix(graph, source);
    let mesh = graph.try_get_of_type::<Mesh>(source);
    let mut corners = Vec::new();
    for surface in mesh.map_or(&[][..], Mesh::surfaces) {
        let data = surface.data_ref().data_ref();
        corners.extend(data.geometry_buffer.iter().flat_map(|t| t.0).map(|index| {
            let vertex = data.vertex_buffer.get(index as usize).unwrap();
            let point = vertex.read_3_f32(VertexAttributeUsage::Position).unwrap();
            matrix.transform_point(&point.into()).coords
        }));
    }
    corners
}

/// The engine centres a terrain on its collider.
fn terrain_corners(terrain: &Terrain) -> Vec<Vec3> {
    let (columns, rows) = (terrain.width_chunks(), terrain.length_chunks());
    let middle = [columns.start + columns.end, rows.start + rows.end].map(|sum| sum as f32 / 2.0);
    let (cells, size) = (terrain.hole_mask_size(), terrain.chunk_size());
    let mut corners = Vec::new();
    for chunk in terrain.chunks_ref() {
        let heights = chunk.heightmap_owned();
        let holes = chunk.hole_mask().filter(|_| terrain.holes_enabled());
        let holes = holes.map(|mask| mask.data_ref().data().to_vec());
        let corner = |[x, z]: [u32; 2]| {
            let along = |axis: usize, cell: u32| {
                let chunks = chunk.grid_position()[axis] as f32 - middle[axis];
                (chunks + cell as f32 / cells[axis] as f32) * size[axis]
            };
            // A height map has a margin of one pixel all round.
            let height = heights[((z + 1) * (cells.x + 3) + x + 1) as usize];
            v(along(0, x), height, along(1, z)).component_mul(terrain.local_transform().scale())
        };
        for (x, z) in (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| (x, z))) {
            let is_solid = |holes: &Vec<u8>| holes[(z * cells.x + x) as usize] >= 128;
            if holes.as_ref().is_none_or(is_solid) {
                let [a, b, c, d] = [[x, z], [x, z + 1], [x + 1, z], [x + 1, z + 1]];
                corners.extend([a, b, c, b, d, c].map(corner));
            }
        }
    }
    corners
}

fn bake(graph: &Graph, handle: Handle<Node>, shape: &ColliderShape) -> Option<SharedShape> {
    let corners = match shape {
        ColliderShape::Trimesh(shape) => {
            let sources = shape.sources.iter();
            let corners = sources.flat_map(|source| mesh_corners(graph, handle, source.0));
            corners.collect()
        }
        ColliderShape::Heightfield(shape) => {
            terrain_corners(graph.try_get_of_type(shape.geometry_source.0).ok()?)
        }
        ColliderShape::Polyhedron(shape) => {
            let mut welded = RawMeshBuilder::<RawVertex>::new(0, 0);
            for corner in mesh_corners(graph, handle, shape.geometry_source.0) {
                welded.insert(corner.into());
            }
            let mesh = welded.build();
            let points: Vec<_> = mesh
                .vertices
                .iter()
                .map(|p| [p.x, p.y, p.z].into())
                .collect();
            let triangles: Vec<_> = mesh.triangles.iter().map(|triangle| triangle.0).collect();
            return (!points.is_empty())
                .then(|| SharedShape::convex_decomposition(&points, &triangles));
        }
        _ => return None,
    };
    let triangles = (0..corners.len() as u32)
        .step_by(3)
        .map(|i| [i, i + 1, i + 2]);
    let corners = corners.into_iter().map(Into::into);
    SharedShape::trimesh(corners.collect(), triangles.collect()).ok()
}

/// Whether a plain body with this capsule would be stopped by `other`, joints aside.
pub fn blocks(graph: &Graph, capsule: &Collider, other: &Collider) -> bool {
    let meet = |a: InteractionGroups, b: InteractionGroups| {
        a.memberships.0 & b.filter.0 != 0 && b.memberships.0 & a.filter.0 != 0
    };
    // The library takes a capsule out of the solver while it is stuck, which is no excuse.
    let solver_groups = |collider: &Collider| match collider.solver_groups() {
        groups
            if groups.memberships.0 == 0
                && graph[collider.parent()].has_script::<SlopeMovement>() =>
        {
            InteractionGroups::default()
        }
        groups => groups,
    };
    !other.is_sensor()
        && graph[other.parent()].is_rigid_body()
        && meet(capsule.collision_groups(), other.collision_groups())
        && meet(solver_groups(capsule), solver_groups(other))
        && is_enabled(graph, other.handle())
        && lineage(graph, other.handle()).all(|node| node.handle() != capsule.parent())
}

/// A capsule in the space of one solid.
struct Measure<'a> {
    ends: [Vec3; 2],
    radius: f32,
    up: Vec3,
    scale: f32,
    gaps: &'a mut Gaps,
}

impl Measure<'_> {
    fn region(&self) -> Aabb {
        Aabb::from_points(self.ends.map(Into::into)).loosened(self.radius + REACH * self.scale)
    }

    fn convex(&mut self, shape: &dyn Shape) {
        if !shape.compute_local_aabb().intersects(&self.region()) {
            return;
        }
        let [a, b] = self.ends;
        // From the surface to the axis, and how far that is: negative inside.
        let at = |share: f32| {
            let point = a.lerp(&b, share);
            let projection = shape.project_local_point(point.into(), false);
            let out = point - Vec3::from(projection.point);
            // Parry says that every point over a triangle is inside it.
            let is_inside = projection.is_inside && shape.as_triangle().is_none();
            (out, out.norm() * if is_inside { -1.0 } else { 1.0 })
        };
        // The distance to a convex solid has one minimum along a line.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..20 {
            let third = (high - low) / 3.0;
            if at(low + third).1 < at(high - third).1 {
                high -= third;
            } else {
                low += third;
            }
        }
        let lower_end = f32::from((b - a).dot(&self.up) < 0.0);
        let (gaps, up) = (&mut *self.gaps, self.up);
        for share in [low, lower_end] {
            let (out, distance) = at(share);
            gaps.any = gaps.any.min(distance - self.radius);
            if out.dot(&up) > GROUND * out.norm() {
                gaps.ground = gaps.ground.min(distance - self.radius);
            }
            let point = a.lerp(&b, share);
            let over = point + up * OVER_THE_EDGE * self.scale;
            let from_over = over - Vec3::from(shape.project_local_point(over.into(), true).point);
            if from_over.dot(&up) > UNDERFOOT * from_over.norm() {
                let (gap, height) = (distance - self.radius, out.dot(&up));
                let is_under = (out - up * height).norm() < self.radius;
                let by_height = if is_under { height - self.radius } else { gap };
                gaps.underfoot = gaps.underfoot.min(gap).min(by_height.abs());
            }
        }
    }

    fn any(&mut self, shape: &dyn Shape) {
        if let Some(mesh) = shape.as_trimesh() {
            for index in mesh.bvh().intersect_aabb(&self.region()) {
                self.convex(&mesh.triangle(index));
            }
        } else if let Some(parts) = shape.as_compound() {
            parts
                .shapes()
                .iter()
                .for_each(|(_, part)| self.convex(&**part));
        } else {
            self.convex(shape);
        }
    }
}

impl Oracle {
    /// Call before each step.
    pub fn follow(&mut self, graph: &Graph) {
        self.baked
            .retain(|collider, _| graph.is_valid_handle(*collider) && is_enabled(graph, *collider));
        for (handle, node) in graph.pair_iter() {
            let Some(collider) = node.cast::<Collider>().filter(|c| !is_primitive(c.shape()))
            else {
                continue;
            };
            if is_enabled(graph, handle)
                && (has_new_shape(collider) || !self.baked.contains_key(&handle))
            {
                self.baked
                    .insert(handle, bake(graph, handle, collider.shape()));
            }
        }
    }

    /// The engine bakes a collider again when it is linked, and gives no sign of it.
    pub fn forget(&mut self, collider: Handle<Node>) {
        self.baked.remove(&collider);
    }

    /// For a character `scale` times the usual size, in that many metres.
    pub fn gaps(&self, graph: &Graph, capsule: Handle<Node>, scale: f32) -> Gaps {
        let own: &Collider = graph[capsule].cast().unwrap();
        let ColliderShape::Capsule(shape) = own.shape() else {
            panic!("the collider is no longer a capsule");
        };
        let own_pose = collider_pose(graph, &graph[capsule]);
        let up = (-*graph.physics.gravity)
            .try_normalize(0.0)
            .unwrap_or(Vec3::y());
        let mut gaps = Gaps {
            any: REACH * scale,
            ground: REACH * scale,
            underfoot: REACH * scale,
        };
        let mut measure = |pose: Isometry3<f32>, solid: &dyn Shape| {
            let within = pose.inv_mul(&own_pose);
            let ends =
                [shape.begin, shape.end].map(|end| within.transform_point(&end.into()).coords);
            let (radius, up) = (shape.radius, pose.inverse_transform_vector(&up));
            Measure {
                ends,
                radius,
                up,
                scale,
                gaps: &mut gaps,
            }
            .any(solid);
        };
        for block in &self.fillings {
            measure(block.pose, &Cuboid::new(block.half.into()));
        }
        for (handle, node) in graph.pair_iter() {
            let is_solid = |other: &&Collider| {
                !self.ignored.contains(&other.parent()) && blocks(graph, own, other)
            };
            let Some(other) = node.cast::<Collider>().filter(is_solid) else {
                continue;
            };
            let baked = || self.baked.get(&handle).cloned().flatten();
            if let Some(solid) = primitive(other.shape()).or_else(baked) {
                measure(collider_pose(graph, node), &*solid);
            }
        }
        Gaps {
            any: gaps.any / scale,
            ground: gaps.ground / scale,
            underfoot: gaps.underfoot / scale,
        }
    }
}

fn is_primitive(shape: &ColliderShape) -> bool {
    use ColliderShape::{Heightfield, Polyhedron, Trimesh};
    !matches!(shape, Trimesh(_) | Heightfield(_) | Polyhedron(_))
}

fn primitive(shape: &ColliderShape) -> Option<SharedShape> {
    Some(match shape {
        ColliderShape::Ball(s) => SharedShape::ball(s.radius),
        ColliderShape::Cylinder(s) => SharedShape::cylinder(s.half_height, s.radius),
        ColliderShape::Cone(s) => SharedShape::cone(s.half_height, s.radius),
        ColliderShape::Cuboid(s) => SharedShape::new(Cuboid::new(s.half_extents.into())),
        ColliderShape::Capsule(s) => SharedShape::capsule(s.begin.into(), s.end.into(), s.radius),
        ColliderShape::Segment(s) => SharedShape::segment(s.begin.into(), s.end.into()),
        ColliderShape::Triangle(s) => SharedShape::triangle(s.a.into(), s.b.into(), s.c.into()),
        _ => return None,
    })
}
