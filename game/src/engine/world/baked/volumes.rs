//! The volumes of mesh and polyhedron colliders, from which physics works out their mass.

use super::{keeps_its_shape, KEPT_FOR};
use crate::{
    engine::{
        nodes,
        quirks::{shape_probe::Probe, shape_reader::Reader},
    },
    geometry::Vec3,
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, GeometrySource},
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            Mesh,
        },
        node::Node,
    },
    utils::raw_mesh::{RawMeshBuilder, RawVertex},
};
use parry3d::{
    bounding_volume::{Aabb, BoundingVolume},
    mass_properties::MassProperties,
    math::Vector,
};

/// Metres round a polyhedron's origin in which its parts are looked for, if its mesh is gone.
const WIDEST: f32 = 100.0;

struct Measured {
    /// Cubic metres.
    volume: f32,
    unused_for: u32,
}

#[derive(Default)]
pub struct Volumes {
    known: FxHashMap<Handle<Node>, Measured>,
    probe: Probe,
}

impl Volumes {
    /// Cubic metres. Zero for any other kind of collider.
    pub fn of(&mut self, graph: &Graph, collider: &Collider) -> f32 {
        if let Some(known) = self.known.get_mut(&collider.handle()) {
            known.unused_for = 0;
            return known.volume;
        }
        let volume = match collider.shape() {
            ColliderShape::Trimesh(shape) => {
                Triangles::of(graph, collider, &shape.sources).volume()
            }
            ColliderShape::Polyhedron(shape) => {
                let mesh = Triangles::of(graph, collider, &[shape.geometry_source]);
                match self.parts_volume(graph, collider, &mesh) {
                    Some(volume) => volume,
                    // Physics has yet to cut it into parts.
                    None => return mesh.volume(),
                }
            }
            _ => return 0.0,
        };
        let unused_for = 0;
        self.known
            .insert(collider.handle(), Measured { volume, unused_for });
        volume
    }

    /// The engine cuts a mesh into convex parts, which fill its hollows and may overlap.
    fn parts_volume(
        &mut self,
        graph: &Graph,
        collider: &Collider,
        mesh: &Triangles,
    ) -> Option<f32> {
        let origin = nodes::world_position(graph, collider.handle());
        let corners = mesh.corners.iter().map(|corner| corner.length());
        let reach = corners.reduce(f32::max).unwrap_or(WIDEST);
        let region = Aabb::new(Vector::ZERO, Vector::ZERO).loosened(reach);
        let mut reader = Reader {
            graph,
            collider: collider.handle(),
            is_polyhedron: true,
            seen_in: &region.translated(origin.into()),
            probe: &mut self.probe,
            pose: None,
        };
        let count = reader.select(region);
        let parts = (0..count).filter_map(|part| reader.hull(part));
        (count > 0).then(|| parts.map(|part| part.volume()).sum())
    }

    /// Call before each step. Forgets the colliders that it will bake again.
    pub fn watch(&mut self, graph: &Graph) {
        self.known.retain(|handle, known| {
            known.unused_for += 1;
            known.unused_for <= KEPT_FOR && keeps_its_shape(graph, *handle)
        });
    }
}

/// A collider's source meshes as the engine joins them, in world axes from the collider's origin.
/// Physics cannot be asked for them, since its queries do not tell which way a triangle faces.
struct Triangles {
    corners: Vec<Vector>,
    indices: Vec<[u32; 3]>,
}

impl Triangles {
    fn of(graph: &Graph, collider: &Collider, sources: &[GeometrySource]) -> Self {
        let origin = nodes::world_position(graph, collider.handle());
        let mut joined = RawMeshBuilder::<RawVertex>::new(0, 0);
        for source in sources {
            if let Ok(mesh) = graph.try_get_of_type::<Mesh>(source.0) {
                let matrix = nodes::world_matrix(graph, source.0).append_translation(&-origin);
                add_mesh(&mut joined, mesh, &matrix);
            }
        }
        let joined = joined.build();
        let corners = joined.vertices.iter().map(|v| Vector::new(v.x, v.y, v.z));
        Self {
            corners: corners.collect(),
            indices: joined.triangles.iter().map(|triangle| triangle.0).collect(),
        }
    }

    fn volume(&self) -> f32 {
        if self.indices.is_empty() {
            return 0.0;
        }
        let volume = MassProperties::from_trimesh(1.0, &self.corners, &self.indices).mass();
        if volume.is_finite() {
            volume
        } else {
            0.0
        }
    }
}

fn add_mesh(joined: &mut RawMeshBuilder<RawVertex>, mesh: &Mesh, matrix: &Matrix4<f32>) {
    for surface in mesh.surfaces().iter().filter(|it| it.data_ref().is_ok()) {
        let data = surface.data_ref().data_ref();
        let corner = |index: u32| -> Option<Vec3> {
            let vertex = data.vertex_buffer.get(index as usize)?;
            let position = vertex.read_3_f32(VertexAttributeUsage::Position).ok()?;
            Some(matrix.transform_point(&position.into()).coords)
        };
        for triangle in data.geometry_buffer.iter() {
            if let [Some(a), Some(b), Some(c)] = triangle.0.map(corner) {
                for corner in [a, b, c] {
                    joined.insert(corner.into());
                }
            }
        }
    }
}
